unconfirmed: it needs Kyverno
options: {admission: true, stateIsComplete: true}
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: web, labels: {app: web}}
  spec: {automountServiceAccountToken: false, containers: [{name: web, image: "web:1"}]}
policy:
  apiVersion: policies.kyverno.io/v1
  kind: MutatingPolicy
  metadata: {name: sidecar}
  spec:
    matchConstraints: &pods {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]}
    mutations:
      - &sidecar
        patchType: JSONPatch
        jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/containers/-', value: {'name': 'log', 'image': 'log'}}]"}
cases:
  - name: what it adds is defaulted
    contains: {spec: {containers: [{name: web}, {name: log, imagePullPolicy: Always}]}}
  - name: and validated
    object: {spec: {containers: {"0": {name: log}}}}
    errors: ["spec.containers[1].name Duplicate"]
  - name: and seen by validating policies
    state:
      - apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: alone}
        spec: {matchConstraints: *pods, validations: [{expression: size(object.spec.containers) == 1}]}
    errors: [spec.containers Forbidden]
  - name: the built-in plugins run again after it, and it does not
    each: [Never, IfNeeded]
    object: {spec: {automountServiceAccountToken: null}}
    policy: {spec: {reinvocationPolicy: $each}}
    contains: {spec: {containers: [{name: web}, {name: log, volumeMounts: [{readOnly: true}]}]}}
  - name: a mutation sees the one before it without defaults, and a variable keeps its value
    policy:
      spec:
        variables: [{name: count, expression: size(object.spec.containers)}]
        matchConditions: [{name: c, expression: variables.count == 1}]
        mutations:
          - *sidecar
          - patchType: ApplyConfiguration
            applyConfiguration:
              expression: >-
                Object{metadata: Object.metadata{labels: {
                  'before': string(variables.count), 'policy': string(object.spec.containers[1].?imagePullPolicy.orValue('none'))}}}
    contains: {metadata: {labels: {before: "1", policy: none}}}
  - name: a mutation that fails denies
    policy: {spec: {mutations: &failing [*sidecar, {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/volumes'}]"}}]}}
    errors: ["spec.volumes Forbidden: does not apply"]
  - name: or undoes the whole policy where failures are ignored
    policy: {spec: {failurePolicy: Ignore, mutations: *failing}}
    contains: {spec: {containers: [{name: web}]}}
  - name: a failed test drops only its own patch
    policy: {spec: {mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'test', path: '/kind', value: 'Job'}]"}}, *sidecar]}}
    contains: {spec: {containers: [{name: web}, {name: log}]}}
  - name: an unknown field of a JSON patch is dropped
    policy: {spec: {mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/colour', value: 'red'}]"}}]}}
    contains: {spec: {colour: null}}
  - name: one of an apply configuration fails
    policy: {spec: {mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{colour: 'red'}}"}}]}}
    errors: [spec.colour Forbidden]
  - name: a value of the wrong type is refused under any failure policy
    policy:
      spec:
        failurePolicy: Ignore
        mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/hostPID', value: 'no'}]"}}]
    errors: [spec.hostPID Forbidden]
  - name: an apply configuration may not set what is replaced whole
    policy:
      spec:
        mutations: &whole
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{nodeSelector: {'disk': 'ssd'}}}"}}
    errors: [spec.nodeSelector Forbidden]
  - name: unless it asks for server-side apply
    policy: {spec: {evaluation: {useServerSideApply: true}, mutations: *whole}}
    contains: {spec: {nodeSelector: {disk: ssd}}}
  - name: an update is mutated too
    old: {}
    object: {metadata: {labels: {app: cart}}}
    policy:
      spec:
        mutations:
          - patchType: JSONPatch
            jsonPatch:
              expression: >-
                [JSONPatch{op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('example.com/was'), value: oldObject.metadata.labels.app}]
    contains: {metadata: {labels: {example.com/was: web}}}
  - name: an exception spares the object
    state:
      - apiVersion: policies.kyverno.io/v1
        kind: PolicyException
        metadata: {name: all, namespace: default}
        spec: {policyRefs: [{kind: MutatingPolicy, name: sidecar}]}
    contains: {spec: {containers: [{name: web}]}}
  - name: a policy for other targets leaves it alone
    policy: {spec: {targetMatchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets]}]}}}
    contains: {spec: {containers: [{name: web}]}}
  - name: a mutation that needs a Secret is not applied
    policy:
      spec:
        mutations:
          - patchType: JSONPatch
            jsonPatch:
              expression: "[JSONPatch{op: 'add', path: '/spec/hostname', value: resource.Get('v1', 'secrets', 'default', 'a').data.b}]"
    warnings: [" unevaluated-rule"]
    unconfirmed: Kyverno reads the Secret
