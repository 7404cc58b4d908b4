unconfirmed: it needs Gatekeeper
options: {admission: true, stateIsComplete: true}
base: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop-a, labels: {tier: web}}}
state:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop-a, labels: {stage: live}}}
policy:
  apiVersion: templates.gatekeeper.sh/v1
  kind: ConstraintTemplate
  metadata: {name: needslabel}
  spec:
    crd:
      spec:
        names: {kind: NeedsLabel}
        validation: {openAPIV3Schema: {type: object, default: {}, properties: {key: {type: string, default: team}}}}
    targets:
      - target: admission.k8s.gatekeeper.sh
        rego: |
          package needslabel
          violation[{"msg": sprintf("add %v to the labels", [input.parameters.key])}] {
            not input.review.object.metadata.labels[input.parameters.key]
          }
binding:
  apiVersion: constraints.gatekeeper.sh/v1beta1
  kind: NeedsLabel
  metadata: {name: owned}
  spec: {match: $each}
cases:
  - name: it matches
    errors: ['metadata.labels Forbidden: the constraint "owned" (NeedsLabel) denies this: add team']
    each:
      - {}
      - {kinds: [{apiGroups: [apps], kinds: ["*"]}, {kinds: [ConfigMap]}]}
      - {scope: Namespaced, source: Original}
      - {namespaces: [shop-*], excludedNamespaces: ["*-b"]}
      - {name: "*ttin*"}
      - {labelSelector: {matchLabels: {tier: web}}}
      - {namespaceSelector: {matchExpressions: [{key: stage, operator: In, values: [live]}]}}
  - name: it does not
    warnings: []
    each:
      - {kinds: [{apiGroups: [apps], kinds: [ConfigMap]}]}
      - {scope: Cluster}
      - {source: Generated}
      - {namespaces: [shop]}
      - {excludedNamespaces: ["*-a"]}
      - {name: "*ttin"}
      - {labelSelector: {matchLabels: {tier: db}}}
      - {namespaceSelector: {matchExpressions: [{key: stage, operator: DoesNotExist}]}}
  - name: a Namespace is its own namespace
    object: {kind: Namespace, metadata: {name: shop-b, namespace: null}}
    each: [{namespaces: [shop-b]}, {scope: Cluster, namespaceSelector: {matchLabels: {tier: web}}}]
    errors: [metadata.labels Forbidden]
  - name: what has no namespace is in any
    object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {namespace: null}}
    each: [{namespaces: [shop-b], namespaceSelector: {matchLabels: {a: b}}}]
    errors: [metadata.labels Forbidden]
  - name: a parameter holds over its default
    binding: {spec: {match: null, parameters: {key: tier}}}
    warnings: []
  - name: it is enough that the old object matches
    old: {metadata: {labels: {tier: db, team: a}}}
    each: [{labelSelector: {matchLabels: {tier: db}}}]
    errors: [metadata.labels Forbidden]
  - name: a template may be for creates alone
    old: {}
    policy: {spec: {targets: {"0": {operations: [CREATE]}}}}
    each: [{}]
  - name: warn
    binding: {spec: {match: null, enforcementAction: warn}}
    warnings: [metadata.labels policy-warning]
  - name: dryrun
    binding: {spec: {match: null, enforcementAction: dryrun}}
    warnings: []
  - name: only the webhook's scoped action counts
    binding:
      spec:
        match: null
        enforcementAction: scoped
        scopedEnforcementActions:
          - {action: deny, enforcementPoints: [{name: audit.gatekeeper.sh}, {name: vap.k8s.io}]}
          - {action: warn, enforcementPoints: [{name: validation.gatekeeper.sh}]}
    warnings: [metadata.labels policy-warning]
  - name: the Config exempts a namespace
    binding: {spec: {match: null}}
    each: [webhook, "*"]
    state: &exempting
      - apiVersion: config.gatekeeper.sh/v1alpha1
        kind: Config
        metadata: {name: config, namespace: gatekeeper-system}
        spec: {match: [{excludedNamespaces: [shop-*], processes: [$each]}]}
  - name: but not from another process
    binding: {spec: {match: null}}
    each: [audit, mutation-webhook]
    state: *exempting
    errors: [metadata.labels Forbidden]
  - name: Gatekeeper's own namespace is exempt
    object: {metadata: {namespace: gatekeeper-system}}
    state: [{apiVersion: v1, kind: Namespace, metadata: {name: gatekeeper-system}}]
    each: [{}]
  - name: a template defines the kind of its constraints
    object: {apiVersion: constraints.gatekeeper.sh/v1beta1, kind: NeedsLabel, metadata: {namespace: null}, spec: {parameters: {key: 1}}}
    each: [{scope: Namespaced}]
    errors: [spec.parameters.key TypeInvalid]
  - name: a constraint has a known action
    object: {apiVersion: constraints.gatekeeper.sh/v1beta1, kind: NeedsLabel, metadata: {namespace: null}, spec: {enforcementAction: block}}
    each: [{scope: Namespaced}]
    errors: [spec.enforcementAction NotSupported]
---
unconfirmed: it needs Gatekeeper
options: {admission: true, stateIsComplete: true}
base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "web:1"}]}}
policy:
  apiVersion: templates.gatekeeper.sh/v1
  kind: ConstraintTemplate
  metadata: {name: limit}
  spec:
    crd: {spec: {names: {kind: Limit}, validation: {openAPIV3Schema: {type: object, properties: {max: {type: integer}}}}}}
    targets:
      - target: admission.k8s.gatekeeper.sh
        rego: 'package limit violation[{"msg": "the Rego is not run"}] { true }'
        code:
          - engine: K8sNativeValidation
            source:
              variables: [{name: wanted, expression: variables.anyObject.spec.replicas}]
              validations: [{expression: variables.wanted <= variables.params.max, message: too many}]
binding:
  apiVersion: constraints.gatekeeper.sh/v1beta1
  kind: Limit
  metadata: {name: small}
  spec: {match: {kinds: [{kinds: [Deployment]}]}, parameters: {max: 2}}
cases:
  - name: CEL holds over Rego
    errors: ["spec.replicas Forbidden: too many"]
  - name: and may pass
    object: {spec: {replicas: 2}}
    warnings: []
  - name: an error denies
    binding: {spec: {parameters: null}}
    errors: ["spec.replicas Forbidden: gives no answer"]
  - name: unless it is to be ignored
    binding: {spec: {parameters: null}}
    policy: {spec: {targets: {"0": {code: {"0": {source: {failurePolicy: Ignore}}}}}}}
  - name: a condition that is false
    policy: {spec: {targets: {"0": {code: {"0": {source: {matchCondition: [{name: big, expression: variables.wanted > 5}]}}}}}}}
  - name: conditions under the plural are not read
    policy: {spec: {targets: {"0": {code: {"0": {source: {matchConditions: [{name: never, expression: "false"}]}}}}}}}
    errors: [spec.replicas Forbidden]
  - name: an update sees the old object
    old: {spec: {replicas: 4}}
    policy: {spec: {targets: {"0": {code: {"0": {source: {validations: [{expression: oldObject.spec.replicas <= object.spec.replicas}]}}}}}}}
    errors: [spec.replicas Forbidden]
  - name: and so does Rego
    old: {spec: {replicas: 4}}
    policy:
      spec:
        targets:
          "0":
            code: null
            rego: 'package limit violation[{"msg": "keep the replicas"}] { input.review.oldObject.spec.replicas > input.review.object.spec.replicas }'
    errors: ["spec.replicas Forbidden: keep the replicas"]
  - name: a constraint on Pods warns of a workload's
    policy: &pinned
      spec:
        targets:
          "0":
            code: null
            rego: 'package limit violation[{"msg": sprintf("pin %v", [c.image])}] { c := input.review.object.spec.containers[_]; endswith(c.image, ":1") }'
    binding: &on_pods {spec: {match: {kinds: [{kinds: [Pod]}]}}}
    warnings: ["spec.template.spec.containers[0].image dependent-refused"]
  - name: and with an expansion refuses the workload
    policy: *pinned
    binding: *on_pods
    state:
      - &expansion
        apiVersion: expansion.gatekeeper.sh/v1alpha1
        kind: ExpansionTemplate
        metadata: {name: pods}
        spec:
          applyTo: [{groups: [apps], versions: [v1], kinds: [Deployment]}]
          templateSource: spec.template
          generatedGVK: {group: "", version: v1, kind: Pod}
    errors: ["spec.template.spec.containers[0].image Forbidden: pin web:1"]
  - name: unless a mutator mends what is expanded
    policy: *pinned
    binding: *on_pods
    state:
      - *expansion
      - apiVersion: mutations.gatekeeper.sh/v1alpha1
        kind: AssignImage
        metadata: {name: pin}
        spec: {applyTo: [{groups: [""], versions: [v1], kinds: [Pod]}], location: "spec.containers[name: *].image", parameters: {assignTag: ":1.0"}}
    warnings: []
