unconfirmed: it needs Kyverno
options: {admission: true, stateIsComplete: true}
base:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings, namespace: shop}
  data: {mode: fast}
state:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tier: gold}}}
policy:
  apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicy
  metadata: {name: modes}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}]}
    validations: [{expression: "object.data.mode == 'safe'", message: go slowly}]
cases:
  - name: a policy denies unless it says otherwise
    errors: ['data.mode Forbidden: the policy "modes" denies this: go slowly']
  - name: what it asks for passes
    object: {data: {mode: safe}}
    warnings: []
  - name: it may only warn
    policy: {spec: {validationActions: [Audit, Warn]}}
    warnings: [data.mode policy-warning]
  - name: or only audit
    policy: {spec: {validationActions: [Audit]}}
    warnings: []
  - name: or keep out of admission
    policy: {spec: {evaluation: {admission: {enabled: false}}}}
    warnings: []
  - name: a message is computed, and put on one line
    policy: {spec: {validations: {"0": {messageExpression: "'not\\n' + object.data.mode"}}}}
    errors: ["data.mode Forbidden: not fast"]
  - name: a message tells the field where the expression reads none
    policy: {spec: {validations: [{expression: "request.name == 'other'", message: leave data.mode alone}]}}
    errors: [data.mode Forbidden]
  - name: a validation that fails denies under any failure policy
    each: [Fail, Ignore]
    policy: {spec: {failurePolicy: $each, validations: [{expression: "object.data.speed == 'low'"}]}}
    errors: ["data.speed Forbidden: gives no answer"]
  - name: a validation may rely on an earlier one
    policy: {spec: {validations: [{expression: has(object.binaryData)}, {expression: "object.binaryData.a.size() > 0"}]}}
    errors: ["binaryData Forbidden: is false"]
  - name: an audit annotation that fails denies
    each: [string(object.data.speed), "null"]
    object: {data: {mode: safe}}
    policy: {spec: {auditAnnotations: [{key: speed, valueExpression: $each}]}}
    errors: [" Forbidden"]
  - name: a false condition spares the object
    each: ["object.metadata.name == 'other'", "namespaceObject.metadata.labels.tier == 'iron'", "sha1('a') == ''"]
    policy: {spec: {matchConditions: [{name: c, expression: $each}]}}
    warnings: []
  - name: a condition sees the Namespace
    policy: {spec: {matchConditions: [{name: c, expression: "namespaceObject.metadata.labels.tier == 'gold'"}]}}
    errors: [data.mode Forbidden]
  - name: a condition that fails in the API server refuses even for an audit
    policy: {spec: {validationActions: [Audit], matchConditions: [{name: c, expression: "object.data.speed == 'low'"}]}}
    errors: [" Forbidden: fails in the API server"]
  - name: one that fails in Kyverno does not
    policy: {spec: {validationActions: [Audit], matchConditions: [{name: c, expression: "sha1(object.data.speed) == ''"}]}}
  - name: a condition that fails is ignored on request
    each: ["object.data.speed == 'low'", "sha1(object.data.speed) == ''"]
    policy: {spec: {failurePolicy: Ignore, matchConditions: [{name: c, expression: $each}]}}
  - name: a selector of namespaces narrows it
    policy: {spec: {matchConstraints: {namespaceSelector: {matchLabels: {tier: iron}}}}}
  - name: so does one of objects
    policy: {spec: {matchConstraints: {objectSelector: {matchLabels: {app: shop}}}}}
  - name: and an exclusion
    policy:
      spec:
        matchConstraints:
          excludeResourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: ["*"], resourceNames: [settings]}]
  - name: a namespaced policy holds in its namespace
    policy: {kind: NamespacedValidatingPolicy, metadata: {namespace: shop}}
    errors: [data.mode Forbidden]
  - name: and nowhere else
    policy: {kind: NamespacedValidatingPolicy, metadata: {namespace: default}}
  - name: the old object of a create is empty, and null only in the request
    policy: {spec: {validations: [{expression: "oldObject != null && oldObject == {} && request.oldObject == null && request.operation == 'CREATE'"}]}}
    warnings: []
  - name: an update is compared with the old object
    old: {data: {mode: slow}}
    policy: {spec: {validations: [{expression: "oldObject.data.mode == object.data.mode"}]}}
    errors: [data.mode Forbidden]
  - name: the request has both objects
    old: {data: {mode: slow}}
    policy: {spec: {validations: [{expression: "request.oldObject.data.mode == 'slow' && request.object.data.mode == 'fast'"}]}}
    warnings: []
  - name: an update that leaves a fault alone is denied too
    old: {}
    object: {data: {more: "1"}}
    errors: [data.mode Forbidden]
  - name: a policy on creates lets an update through
    old: {data: {mode: safe}}
    policy: {spec: {matchConstraints: {resourceRules: {"0": {operations: [CREATE]}}}}}
  - name: a user who is not known is not guessed
    policy: {spec: {validations: [{expression: "parseServiceAccount(request.userInfo.username).Name == 'deployer'"}]}}
    warnings: [" unevaluated-rule"]
    unconfirmed: a server always knows the user
  - name: nothing outside the cluster is asked
    each:
      - http.Get('https://example.com').ok == true
      - http.Client('').post('https://example.com', 1).ok == true
      - image.GetMetadata('nginx').config.User != ''
      - globalContext.Get('teams', '').size() > 0
      - time.now() > timestamp('2020-01-01T00:00:00Z')
      - random() != ''
      - "resource.Post('authorization.k8s.io/v1', 'subjectaccessreviews', {'a': 1}).status.allowed == true"
    policy: {spec: {validations: [{expression: $each}]}}
    warnings: [" unevaluated-rule"]
    unconfirmed: Kyverno would call out
  - name: a stored policy that does not compile may be for a newer Kyverno
    policy: {spec: {validations: [{expression: tomorrow(object)}]}}
    warnings: [" unevaluated-rule"]
    unconfirmed: Kyverno refuses the policy
  - name: where Kyverno has made an admission policy of it, only that one answers
    policy: {spec: {autogen: {validatingAdmissionPolicy: {enabled: true}}}}
    state:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: vpol-modes}
        spec:
          matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]}
          validations: [{expression: "object.data.mode == 'safe'"}]
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata: {name: vpol-modes-binding}
        spec: {policyName: vpol-modes, validationActions: [Deny]}
    errors: [data.mode Invalid]
    unconfirmed: it needs Kyverno with generation on
---
unconfirmed: it needs Kyverno
options: {admission: true, stateIsComplete: true}
base:
  apiVersion: v1
  kind: Secret
  metadata: {name: login}
  data: {password: aHVudGVyMg==}
policy:
  apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicy
  metadata: {name: passwords}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE]}]}
    validations:
      - expression: size(base64.decode(object.data.password)) > 12
        message: too short
        messageExpression: "'too weak: ' + string(base64.decode(object.data.password))"
cases:
  - name: a message does not give a Secret away
    errors: ["data.password Forbidden: too short"]
