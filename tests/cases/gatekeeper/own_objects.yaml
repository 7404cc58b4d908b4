unconfirmed: it needs Gatekeeper
options: {admission: true}
base:
  apiVersion: templates.gatekeeper.sh/v1
  kind: ConstraintTemplate
  metadata: {name: probe}
  spec:
    crd: {spec: {names: {kind: Probe}}}
    targets: [{target: admission.k8s.gatekeeper.sh, rego: 'package p violation[{"msg": "no"}] { false }'}]
cases:
  - name: a template
  - name: is named by its kind
    object: {metadata: {name: other}}
    errors: [metadata.name Invalid]
  - name: has one target
    object: {spec: {targets: []}}
    errors: [spec.targets Required]
  - name: has a structural schema
    object: {spec: {crd: {spec: {validation: {openAPIV3Schema: {type: object, properties: {max: {minimum: 1}}}}}}}}
    errors: ["spec.crd.spec.validation.openAPIV3Schema.properties[max].type Required"]
  - name: but not before v1
    object: {apiVersion: templates.gatekeeper.sh/v1beta1, spec: {crd: {spec: {validation: {openAPIV3Schema: {properties: {max: {minimum: 1}}}}}}}}
  # Gatekeeper takes these, and tells the fault in their status.
  - name: Rego that does not compile
    object: {spec: {targets: {"0": {rego: $each}}}}
    errors: ["spec.targets[0].rego Invalid: line 2 of this Rego"]
    each:
      - "package p\nviolation[{\"msg\": \"no\"}] { 1 + }"
      - "package p\nviolation[{\"msg\": \"no\"}] { startswiht(\"a\", \"b\") }"
      - "package p\nviolation[{\"msg\": \"no\"}] { count() }"
      - "package p\nviolation[{\"msg\": msg}] { true }"
      - "package p\nviolation[{\"msg\": \"no\"}] { data.other.x }"
  - name: Rego without the rule
    object: {spec: {targets: {"0": {rego: "package p deny { false }"}}}}
    errors: ["spec.targets[0].rego Invalid: a rule named violation"]
  - name: a library outside lib
    object: {spec: {targets: {"0": {libs: ["package helpers x := 1"]}}}}
    errors: ["spec.targets[0].libs[0] Invalid"]
  - name: CEL that does not compile
    object: {spec: {targets: {"0": {code: [{engine: K8sNativeValidation, source: {validations: [{expression: "true"}, {expression: "objet.x"}]}}]}}}}
    errors: ["spec.targets[0].code[0].source.validations[1].expression Invalid"]
---
unconfirmed: it needs Gatekeeper
options: {admission: true}
base:
  apiVersion: mutations.gatekeeper.sh/v1
  kind: Assign
  metadata: {name: change}
  spec:
    applyTo: [{groups: [""], versions: [v1], kinds: [Pod]}]
    location: spec.hostname
    parameters: {assign: {value: a}}
cases:
  - name: a mutator
  - name: has a location that it may write to
    object: {spec: {location: $each}}
    each: ["", spec., "spec.containers[name]", spec.1st, metadata.name, "spec.containers[name: *]", "spec.containers[name: a].name"]
    errors: [spec.location Invalid]
  - name: tests only the way to it
    object: {spec: {parameters: {pathTests: [{subPath: spec.subdomain, condition: MustExist}]}}}
    errors: ["spec.parameters.pathTests[0].subPath Invalid"]
  - name: says what it is for
    object: {spec: {applyTo: null}}
    errors: [spec.applyTo Required]
  - name: has one source
    object: {spec: {parameters: {assign: {fromMetadata: {field: name}}}}}
    errors: [spec.parameters.assign Required]
  - name: a tag has its mark
    object: {apiVersion: mutations.gatekeeper.sh/v1alpha1, kind: AssignImage, spec: {parameters: {assign: null, assignTag: latest}}}
    errors: [spec.parameters.assignTag Invalid]
