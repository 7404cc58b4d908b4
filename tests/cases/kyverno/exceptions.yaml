unconfirmed: it needs Kyverno
options: {admission: true, stateIsComplete: true}
base:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings}
  data: {mode: fast}
policy:
  apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicy
  metadata: {name: modes}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]}
    validations: [{expression: "object.data.mode in ['safe'] + exceptions.allowedValues + exceptions.allowedImages"}]
binding:
  apiVersion: policies.kyverno.io/v1
  kind: PolicyException
  metadata: {name: settings, namespace: default}
  spec:
    policyRefs: [{kind: ValidatingPolicy, name: modes}]
    matchConditions: [{name: c, expression: "object.metadata.name == 'settings'"}]
cases:
  - name: an exception spares what it matches
    warnings: []
  - name: and nothing else
    object: {metadata: {name: other}}
    errors: [data.mode Forbidden]
  - name: without conditions it matches all, in any namespace
    binding: {metadata: {namespace: kube-public}, spec: {matchConditions: null}}
  - name: it is for the policies that it names
    each: [{kind: ValidatingPolicy, name: other}, {kind: MutatingPolicy, name: modes}]
    binding: {spec: {policyRefs: [$each]}}
    errors: [data.mode Forbidden]
  - name: with values, it only hands those to the policy
    binding: {spec: {allowedValues: [slow]}}
    errors: [data.mode Forbidden]
  - name: which may allow them
    binding: {spec: {allowedValues: [fast]}}
  - name: the same for images
    binding: {spec: {images: [fast]}}
  - name: an exception that fails denies what the policy would allow
    object: {data: {mode: safe}}
    binding: {spec: {matchConditions: [{name: c, expression: "object.data.speed == 'low'"}]}}
    errors: [" Forbidden: in an exception"]
  - name: unless failures are ignored
    object: {data: {mode: safe}}
    policy: {spec: {failurePolicy: Ignore}}
    binding: {spec: {matchConditions: [{name: c, expression: "object.data.speed == 'low'"}]}}
  - name: one that expires needs the clock
    binding: {spec: {expiresAt: "2099-01-01T00:00:00Z"}}
    warnings: [data.mode unevaluated-rule]
    unconfirmed: Kyverno has a clock
  - name: the controller's flags may keep it from counting
    each: [[--enablePolicyException=false], [-v=2], [--enablePolicyException, --exceptionNamespace=policies]]
    state: &controller
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: kyverno-admission-controller, namespace: policies}
        spec: {template: {spec: {containers: [{name: kyverno, args: $each}]}}}
    errors: [data.mode Forbidden]
    unconfirmed: it needs Kyverno with these flags
  - name: or let it
    each: [[--enablePolicyException=true, --exceptionNamespace=*], [--enablePolicyException, --exceptionNamespace=default]]
    state: *controller
    unconfirmed: it needs Kyverno with these flags
