unconfirmed: it needs Kyverno
options: {admission: true, stateIsComplete: true}
base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, labels: {team: shop}}
  spec:
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: web, image: "web:latest"}]}
policy:
  apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicy
  metadata: {name: tags}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]}
    variables: [{name: containers, expression: object.spec.containers}]
    validations: [{expression: "variables.containers.all(it, !it.image.endsWith(':latest'))"}]
cases:
  - name: a policy on Pods refuses their workload
    errors: ["spec.template.spec.containers[0].image Forbidden"]
  - name: and a CronJob
    object:
      apiVersion: batch/v1
      kind: CronJob
      spec:
        selector: null
        template: null
        schedule: "@daily"
        jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: web, image: "web:latest"}]}}}}
    errors: ["spec.jobTemplate.spec.template.spec.containers[0].image Forbidden"]
  - name: a ReplicaSet is filtered, so only its Pods are refused
    object: {kind: ReplicaSet}
    warnings: &pods_refused ["spec.template.spec.containers[0].image dependent-refused"]
  - name: the same for a workload that is not listed
    each: [[], [statefulsets, cronjobs], [none]]
    policy: {spec: {autogen: {podControllers: {controllers: $each}}}}
    warnings: *pods_refused
  - name: and under a selector of objects
    policy: {spec: {matchConstraints: {objectSelector: {matchLabels: {app: web}}}}}
    warnings: *pods_refused
  - name: and under a rule on more than Pods
    policy: {spec: {matchConstraints: {resourceRules: {"0": {resources: [pods, pods/ephemeralcontainers]}}}}}
    warnings: *pods_refused
  - name: labels are the template's
    policy: {spec: {validations: [{expression: has(object.metadata.labels.team)}]}}
    errors: [spec.template.metadata.labels.team Forbidden]
  - name: the namespace is the workload's
    policy: {spec: {validations: [{expression: "object.metadata.namespace == 'default'"}]}}
    warnings: []
  - name: the name is the template's, which has none
    policy: {spec: {validations: [{expression: "object.metadata.name != ''"}]}}
    errors: ["spec.template.metadata.name Forbidden: gives no answer"]
  - name: an optional path is not rewritten
    policy: {spec: {validations: [{expression: "object.?spec.containers.hasValue()"}]}}
    errors: [spec.containers Forbidden]
  - name: an update compares the templates
    old: {spec: {template: {spec: {containers: {"0": {image: "web:1"}}}}}}
    policy: {spec: {validations: [{expression: "oldObject.spec.containers[0].image == object.spec.containers[0].image"}]}}
    errors: ["spec.template.spec.containers[0].image Forbidden"]
  - name: an exception meets the workload as it is, and then each Pod
    state:
      - apiVersion: policies.kyverno.io/v1
        kind: PolicyException
        metadata: {name: shop, namespace: default}
        spec:
          policyRefs: [{kind: ValidatingPolicy, name: tags}]
          matchConditions: [{name: c, expression: has(object.metadata.labels.team)}]
    warnings: *pods_refused
  - name: an apply configuration moves into the template
    policy:
      kind: MutatingPolicy
      spec:
        variables: null
        validations: null
        mutations:
          - patchType: ApplyConfiguration
            applyConfiguration:
              expression: >-
                Object{metadata: Object.metadata{labels: {'seen': 'yes'}}, spec: Object.spec{hostname: object.spec.containers[0].name}}
    errors: [" Forbidden: Object.metadata{}"]
  - name: if it writes no metadata
    policy:
      kind: MutatingPolicy
      spec:
        variables: null
        validations: null
        mutations:
          - patchType: ApplyConfiguration
            applyConfiguration: {expression: "Object{spec: Object.spec{hostname: object.spec.containers[0].name}}"}
    contains: {spec: {template: {spec: {hostname: web}}}}
  - name: a JSON patch stays as it is
    policy:
      kind: MutatingPolicy
      spec:
        variables: null
        validations: null
        mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/labels/seen', value: 'yes'}]"}}]
    contains: {metadata: {labels: {seen: "yes"}}, spec: {template: {metadata: {labels: {seen: null}}}}}
