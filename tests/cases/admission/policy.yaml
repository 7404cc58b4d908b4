base:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: few-replicas}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [widgets], operations: [CREATE]}]
    validations: [{expression: object.spec.replicas < 5}]
cases:
  - name: defaults
    contains:
      metadata: {generation: 1}
      spec: {failurePolicy: Fail, matchConstraints: {matchPolicy: Equivalent, resourceRules: [{scope: "*"}]}}
  - name: a policy needs constraints and something to do
    object: {metadata: {name: Few}, spec: {matchConstraints: null, validations: null, failurePolicy: fail}}
    errors:
      - metadata.name Invalid
      - spec.failurePolicy NotSupported
      - spec.matchConstraints Required
      - spec.validations Required
      - spec.auditAnnotations Required
  - name: constraints need a resource rule
    object: {spec: {matchConstraints: {resourceRules: null, matchPolicy: Loose}}}
    errors: [spec.matchConstraints.resourceRules Required, spec.matchConstraints.matchPolicy NotSupported]
  - name: a kind of parameters declares params everywhere
    object:
      spec:
        paramKind: {apiVersion: v1, kind: ConfigMap}
        matchConditions: [{name: ready, expression: params != null}]
        variables: [{name: most, expression: int(params.data.most)}]
        validations: [{expression: has(params.data), messageExpression: string(params.data.why)}]
        auditAnnotations: [{key: most, valueExpression: string(params.data.most)}]
  - name: without one there are no params
    object: {spec: {matchConditions: [{name: ready, expression: params != null}], validations: [{expression: has(params.data)}]}}
    errors: ["spec.matchConditions[0].expression Invalid", "spec.validations[0].expression Invalid: \"params\""]
  - name: a kind of parameters is complete
    object: {spec: {paramKind: {}}}
    errors: [spec.paramKind.apiVersion Required, spec.paramKind.kind Required]
  - name: a kind of parameters is well-formed
    each: [a/b/c, example.com/, Example.com/v1, "1", /]
    object: {spec: {paramKind: {apiVersion: $each, kind: Config.Map}}}
    errors: [spec.paramKind.apiVersion Invalid, spec.paramKind.kind Invalid]
  - name: variables build on earlier ones, and keep their types
    object:
      spec:
        variables: [{name: names, expression: "['a', 'b']"}, {name: hasA, expression: "'a' in variables.names"}]
        validations: [{expression: variables.hasA, messageExpression: "variables.names[0]"}]
  - name: a variable cannot use a later one, and a condition cannot use any
    object:
      spec:
        variables: [{name: first, expression: variables.second}, {name: second, expression: "true"}]
        matchConditions: [{name: early, expression: variables.second}]
        validations: [{expression: variables.secnod}]
    errors:
      - spec.variables[0].expression Invalid
      - spec.matchConditions[0].expression Invalid
      - "spec.validations[0].expression Invalid: did you mean \"second\"?"
  - name: without variables there is no such name
    object: {spec: {validations: [{expression: variables != null}]}}
    errors: ["spec.validations[0].expression Invalid"]
  - name: a variable is named by an identifier
    object: {spec: {variables: [{name: " ", expression: " "}, {name: a-b, expression: "1"}, {name: namespace, expression: "1"}]}}
    errors:
      - spec.variables[0].name Required
      - spec.variables[0].expression Required
      - spec.variables[1].name Invalid
      - spec.variables[2].name Invalid
  - name: the parts of a validation
    object:
      spec:
        validations:
          - {expression: " ", message: " ", messageExpression: " ", reason: Unauthorized}
          - {expression: "true", message: "two\nlines", messageExpression: "1", reason: Forbidden}
          - {expression: "true\n&& true", message: "one line\n", messageExpression: "authorizer.path('/').check('get').reason()"}
    errors:
      - spec.validations[0].expression Required
      - spec.validations[0].message Invalid
      - spec.validations[0].messageExpression Invalid
      - spec.validations[0].reason NotSupported
      - spec.validations[1].message Invalid
      - spec.validations[1].messageExpression Invalid
      - spec.validations[2].messageExpression Invalid
  - name: twenty audit annotations are enough without validations
    object: {spec: {validations: null, auditAnnotations: {$repeat: 20, item: {key: k$i, valueExpression: "null"}}}}
  - name: one more is too many
    object: {spec: {auditAnnotations: {$repeat: 21, item: {key: k$i, valueExpression: "null"}}}}
    errors: [spec.auditAnnotations Invalid]
  - name: the parts of an audit annotation
    object:
      spec:
        auditAnnotations:
          - {key: a/b, valueExpression: "1"}
          - {key: same, valueExpression: {$repeat: 5118, text: a, before: "'", after: "'"}}
          - {key: same, valueExpression: {$repeat: 5119, text: a, before: "'", after: "'"}}
          - {}
    errors:
      - spec.auditAnnotations[0].key Invalid
      - spec.auditAnnotations[0].valueExpression Invalid
      - spec.auditAnnotations[2].key Duplicate
      - spec.auditAnnotations[2].valueExpression Required
      - spec.auditAnnotations[3].key Invalid
      - spec.auditAnnotations[3].valueExpression Required
  - name: an update may change anything
    old: {}
    object: {spec: {failurePolicy: Ignore, validations: [{expression: "false"}]}}
  - name: conditions are checked again when the parameters go
    old: {spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, matchConditions: [{name: ready, expression: params != null}]}}
    object: {spec: {matchConditions: [{name: ready, expression: params != null}]}}
    errors: ["spec.matchConditions[0].expression Invalid"]
