base:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: ledger}
  spec:
    selector: {matchLabels: {app: ledger}}
    template:
      metadata: {labels: {app: ledger}}
      spec: {containers: [{name: db, image: "db:1", volumeMounts: [{name: data, mountPath: /data}]}]}
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
cases:
  - name: defaults
    warnings: []
    contains:
      spec:
        replicas: 1
        revisionHistoryLimit: 10
        podManagementPolicy: OrderedReady
        updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
        persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
        template: {spec: {volumes: null}}
        volumeClaimTemplates:
          - {apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeMode: Filesystem}, status: {phase: Pending}}
  - name: a written type gets no rollingUpdate
    object: {spec: {updateStrategy: {type: RollingUpdate}}}
    contains: {spec: {updateStrategy: {rollingUpdate: null}}}
  - name: the longest names
    object: {metadata: {name: {$repeat: 63, text: a}}, spec: {serviceName: {$repeat: 63, text: a}}}
  - name: names are labels
    needs: StatefulSetServiceNameRule
    object: {metadata: {name: led.ger}, spec: {serviceName: {$repeat: 64, text: a}}}
    errors: [metadata.name Invalid, spec.serviceName Invalid]
  - name: the service's name was free
    without: StatefulSetServiceNameRule
    object: {metadata: {name: led.ger}, spec: {serviceName: {$repeat: 64, text: a}}}
    errors: [metadata.name Invalid]
  - name: counts may not be negative
    object:
      spec: {replicas: -1, minReadySeconds: -1, ordinals: {start: -1}, updateStrategy: {rollingUpdate: {partition: -1}}}
    errors:
      - spec.replicas Invalid
      - spec.minReadySeconds Invalid
      - spec.ordinals.start Invalid
      - spec.updateStrategy.rollingUpdate.partition Invalid
  - name: a negative history limit is only warned about
    needs: StatefulSetHistoryRules
    object: {spec: {revisionHistoryLimit: -1}}
    warnings: [spec.revisionHistoryLimit unlimited-history]
  - name: unknown policies
    object:
      spec:
        podManagementPolicy: parallel
        updateStrategy: {type: Replace}
        persistentVolumeClaimRetentionPolicy: {whenDeleted: Keep, whenScaled: Drop}
    errors:
      - 'spec.podManagementPolicy Invalid: did you mean "Parallel"'
      - spec.updateStrategy Invalid
      - spec.persistentVolumeClaimRetentionPolicy.whenDeleted NotSupported
      - spec.persistentVolumeClaimRetentionPolicy.whenScaled NotSupported
  - name: OnDelete does not roll
    object: {spec: {updateStrategy: {type: OnDelete, rollingUpdate: {}}}}
    errors: [spec.updateStrategy.rollingUpdate Invalid]
  - name: maxUnavailable is behind a closed gate
    without: MaxUnavailableStatefulSet
    object: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}}
    contains: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: null}}}}
  - name: with the gate open it cannot be zero
    needs: MaxUnavailableStatefulSet
    object: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}}
    errors: [spec.updateStrategy.rollingUpdate.maxUnavailable Invalid]
  - name: a stored maxUnavailable is judged
    old: {metadata: {uid: stored}, spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 2}}}}
    object: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}}
    errors: [spec.updateStrategy.rollingUpdate.maxUnavailable Invalid]
    unconfirmed: only a server with the gate open stores the old object
  - name: a mount needs a claim or a volume
    needs: StatefulSetPodSpecRules
    object: {spec: {volumeClaimTemplates: null}}
    errors: ["spec.template.spec.containers[0].volumeMounts[0].name NotFound"]
  - name: a claim replaces a faulty volume of its name
    object: {spec: {template: {spec: {volumes: [{name: data, hostPath: {path: ""}}]}}}}
  - name: claims count before the volumes
    needs: StatefulSetPodSpecRules
    object: {spec: {template: {spec: {volumes: [{name: logs, hostPath: {path: ""}}]}}}}
    errors: ["spec.template.spec.volumes[1].hostPath.path Required"]
  - name: the controller sets the host name
    object: {spec: {template: {spec: {hostname: Not_A_Host, subdomain: Not_A_Host}}}}
  - name: a claim's spec is judged
    needs: StatefulSetPodSpecRules
    object: {spec: {volumeClaimTemplates: {"0": {spec: {accessModes: null}}}}}
    errors: ["spec.volumeClaimTemplates[0].spec.accessModes Required"]
  - name: a claim's spec was not judged
    without: StatefulSetPodSpecRules
    object: {spec: {volumeClaimTemplates: {"0": {spec: {accessModes: null}}}}}
  - name: pods must keep running, even under an unusable selector
    object: {spec: {selector: {matchLabels: {app: "a b"}}, template: {spec: {restartPolicy: Never}}}}
    errors: [spec.selector.matchLabels Invalid, spec.selector Invalid, spec.template.spec.restartPolicy NotSupported]
  - name: what may change
    needs: StatefulSetHistoryRules
    old: {}
    object:
      spec:
        replicas: 3
        minReadySeconds: 5
        revisionHistoryLimit: 2
        ordinals: {start: 1}
        updateStrategy: {rollingUpdate: {partition: 1}}
        persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}
        template: {spec: {containers: {"0": {image: "db:2"}}}}
  - name: a claim may not grow
    without: StatefulSetChangesByField
    old: {}
    object: {spec: {volumeClaimTemplates: {"0": {spec: {resources: {requests: {storage: 2Gi}}}}}}}
    errors: ["spec Forbidden: spec.volumeClaimTemplates[0].spec.resources.requests[storage]"]
  - name: a grown claim is reported at the list
    needs: StatefulSetChangesByField
    old: {}
    object: {spec: {volumeClaimTemplates: {"0": {spec: {resources: {requests: {storage: 2Gi}}}}}}}
    errors: [spec.volumeClaimTemplates Invalid]
  - name: the same size in another spelling, with a type
    old: {}
    object:
      spec: {volumeClaimTemplates: {"0": {kind: PersistentVolumeClaim, spec: {resources: {requests: {storage: 1024Mi}}}}}}
  - name: the service may not change
    without: StatefulSetChangesByField
    old: {}
    object: {spec: {serviceName: Other_Name}}
    errors: ["spec Forbidden: spec.serviceName"]
  - name: a changed service is reported at its field
    needs: StatefulSetChangesByField
    old: {}
    object: {spec: {serviceName: Other_Name}}
    errors: [spec.serviceName Invalid]
  - name: the order of pods may not change
    without: StatefulSetChangesByField
    old: {}
    object: {spec: {podManagementPolicy: Parallel}}
    errors: ["spec Forbidden: spec.podManagementPolicy"]
  - name: a sound template may not become faulty
    needs: StatefulSetPodSpecRules
    old: {}
    object: {spec: {template: {spec: {containers: {"0": {name: D_B}}}}}}
    errors: ["spec.template.spec.containers[0].name Invalid"]
  - name: a faulty template may stay so, but for its metadata
    old: {spec: {template: {spec: {containers: {"0": {name: D_B}}}}}}
    object: {spec: {template: {metadata: {labels: {tier: "a b"}}, spec: {containers: {"0": {name: D_B}}}}}}
    errors: [spec.template.labels Invalid]
    unconfirmed: only an older server stores the old object
---
base:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: journal}
  spec:
    selector: {matchLabels: {app: journal}}
    template:
      metadata: {labels: {app: journal}}
      spec: {containers: [{name: db, image: "db:1"}]}
cases:
  - name: all pods can be replaced at once
    needs: StatefulSetRecreateStrategy
    object: &recreate {spec: {updateStrategy: {type: Recreate}}}
    warnings: []
  - name: but not while the gate is closed
    without: StatefulSetRecreateStrategy
    object: *recreate
    errors: [spec.updateStrategy Invalid]
  - name: and then nothing rolls
    needs: StatefulSetRecreateStrategy
    object: {spec: {updateStrategy: {type: Recreate, rollingUpdate: {partition: 1}}}}
    errors: [spec.updateStrategy.rollingUpdate Invalid]
  - name: where a template can have ephemeral containers, they are warned of as the others are
    without: StatefulSetPodSpecRules
    object:
      spec:
        template:
          metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/debug: runtime/default}}
          spec:
            ephemeralContainers:
              - name: debug
                image: "debug:1"
                env: [{name: A, value: a}, {name: A, value: b}]
                ports: [{containerPort: 80, hostIP: 10.0.0.1}]
                resources: {limits: {memory: 100m}, requests: {ephemeral-storage: 100m}}
    warnings:
      - spec.template.metadata.annotations[container.seccomp.security.alpha.kubernetes.io/debug] deprecated-annotation
      - spec.template.spec.ephemeralContainers[0].env[1] duplicate-env-name
      - spec.template.spec.ephemeralContainers[0].ports[0] host-ip-without-port
      - spec.template.spec.ephemeralContainers[0].resources.limits[memory] fractional-bytes
      - spec.template.spec.ephemeralContainers[0].resources.requests[ephemeral-storage] fractional-bytes
  - name: and so are their AppArmor annotations
    needs: AppArmorFields
    without: StatefulSetPodSpecRules
    object:
      spec:
        template:
          metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/debug: runtime/default}}
          spec: {ephemeralContainers: [{name: debug, image: "debug:1"}]}
    warnings: ["spec.template.metadata.annotations[container.apparmor.security.beta.kubernetes.io/debug] deprecated-annotation"]
