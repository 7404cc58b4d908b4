base:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: pod-template}
  template: {spec: {containers: [{name: app, image: "app:1"}]}}
cases:
  - name: a template gets fewer defaults than a pod
    object: {template: {spec: {hostNetwork: true, containers: {"0": {ports: [{containerPort: 80}], resources: {limits: {cpu: 1}}}}}}}
    contains:
      template:
        spec: {restartPolicy: Always, enableServiceLinks: null, containers: [{ports: [{hostPort: null}], resources: {requests: null}}]}
  - name: a template's image may have space around it
    object: {template: {spec: {containers: {"0": {image: " "}}}}}
  - name: a template's labels and annotations are reported without metadata
    object: {template: {metadata: {labels: {"a b": c}, annotations: {kubernetes.io/config.mirror: x}}}}
    errors: [template.labels Invalid, "template.annotations[kubernetes.io/config.mirror] Invalid"]
  - name: a template has no ephemeral containers
    object: {template: {spec: {ephemeralContainers: [{name: debug, image: a}]}}}
    errors: [template.spec.ephemeralContainers Forbidden]
  - name: a template's AppArmor annotation is warned about
    object: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: unconfined}}}}
    contains: {template: {spec: {containers: [{securityContext: null}]}}}
    warnings: ["template.metadata.annotations[container.apparmor.security.beta.kubernetes.io/app] deprecated-annotation"]
  - name: a template's AppArmor annotation may not contradict the pod's field
    object:
      template:
        metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: unconfined}}
        spec: {securityContext: {appArmorProfile: {type: RuntimeDefault}}}
    errors: ["template.spec.containers[0].securityContext.appArmorProfile.type Forbidden"]
  - name: a template may change, and is then warned about
    old: {}
    object: {template: {spec: {terminationGracePeriodSeconds: -1}}}
    warnings: [template.spec.terminationGracePeriodSeconds negative-grace-period]
  - name: an unchanged template is not
    old: {template: {spec: {terminationGracePeriodSeconds: -1}}}
    object: {metadata: {labels: {a: b}}, template: {spec: {terminationGracePeriodSeconds: -1}}}
    warnings: []
  - name: an update's finalizers have a domain
    old: {}
    object: {metadata: {finalizers: [cleanup]}}
    errors: ["metadata.finalizers[0] Invalid"]
  - name: a stored policy for SELinux opens the gated one
    old: {template: {spec: {securityContext: {seLinuxChangePolicy: Recursive}}}}
    object: {template: {spec: {securityContext: {seLinuxChangePolicy: MountOption}}}}
  - name: faults that an older release stored may stay
    old: &faulty
      template:
        metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: high}}
        spec:
          hostNetwork: true
          securityContext: {sysctls: [{name: net.core.somaxconn}]}
          overhead: {cpu: 1, hugepages-2Mi: 1Mi}
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms: [{matchExpressions: &bad-value [{key: a, operator: In, values: ["a b"]}]}]
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchExpressions: *bad-value}}]
          topologySpreadConstraints:
            - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: *bad-value}}
    object: *faulty
    unconfirmed: this release cannot store the old object
  - name: gated fields that the stored object uses are kept, and judged
    old:
      metadata: {uid: 5b1f0c9e-0000-4000-8000-000000000002}
      template:
        spec:
          hostnameOverride: a
          containers: {"0": {restartPolicy: Never, lifecycle: {stopSignal: SIGHUP}, env: [{name: A, valueFrom: {fileKeyRef: {}}}]}}
    object:
      template:
        spec:
          hostnameOverride: A
          containers:
            "0":
              restartPolicyRules: [{action: Restart}]
              lifecycle: {stopSignal: SIGHUP}
              env: [{name: A, valueFrom: {fileKeyRef: {volumeName: env, key: A}}}]
    errors:
      - template.spec.hostnameOverride Invalid
      - template.spec.containers[0].restartPolicy Required
      - template.spec.containers[0].restartPolicyRules[0].exitCodes Required
      - template.spec.containers[0].lifecycle.stopSignal Forbidden
      - template.spec.containers[0].env[0].valueFrom.fileKeyRef.path Required
      - template.spec.containers[0].env[0].valueFrom.fileKeyRef.volumeName NotFound
    unconfirmed: with its gates closed the server cannot store the old object
---
base:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: pod-template-probes}
  template: {spec: {containers: [{name: app, image: "app:1", livenessProbe: {httpGet: {port: 80}}}]}}
cases:
  - name: a template's probes get no protocol
    contains: {template: {spec: {containers: [{livenessProbe: {httpGet: {scheme: HTTP, protocol: null}}}]}}}
