base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: moulds.pottery.example.com}
  spec:
    group: pottery.example.com
    scope: Namespaced
    names: {kind: Mould, plural: moulds}
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
cases:
  - name: the root is an object, and neither null nor a map
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {type: string, nullable: true, additionalProperties: true}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.type Invalid
      - spec.validation.openAPIV3Schema.nullable Forbidden
      - spec.validation.openAPIV3Schema.additionalProperties Forbidden
  - name: each field has a type, and each list a schema for its items
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {}, b: {type: array}, c: {type: text}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].type Required
      - spec.validation.openAPIV3Schema.properties[b].items Required
      - spec.validation.openAPIV3Schema.properties[c].type NotSupported
  - name: unless it says that it has none
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {x-kubernetes-int-or-string: true}, b: {x-kubernetes-preserve-unknown-fields: true}}}}}}}}
  - name: but not in both ways
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {x-kubernetes-int-or-string: true, x-kubernetes-preserve-unknown-fields: true}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].x-kubernetes-preserve-unknown-fields Invalid
  - name: unsupported keywords
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {id: a, $ref: a, uniqueItems: true, dependencies: {}, definitions: {a: {}}, items: [{}]}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.id Forbidden
      - spec.validation.openAPIV3Schema.$ref Forbidden
      - spec.validation.openAPIV3Schema.uniqueItems Forbidden
      - spec.validation.openAPIV3Schema.dependencies Forbidden
      - spec.validation.openAPIV3Schema.definitions Forbidden
      - spec.validation.openAPIV3Schema.items Forbidden
  - name: $schema
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema: {$schema: a}}}}}}
    errors:
      - spec.validation.openAPIV3Schema Invalid
  - name: preserving cannot be false
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: false}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.x-kubernetes-preserve-unknown-fields Invalid
  - name: a map has no properties
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: object, properties: {b: {type: string}}, additionalProperties: false}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].additionalProperties Forbidden
  - name: unknown keywords inside items are not noticed
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: array, items: {type: string, colour: red}}}}}}}}}
  - name: a pattern has Go's syntax
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema: {properties: {a: {type: string, pattern: "(?=a)"}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].pattern Invalid
  - name: the schema of metadata may limit the name
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {metadata: {type: object, properties: {name: {type: string, maxLength: 9}}}}}}}}}}
  - name: and nothing else
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {kind: {type: integer}, metadata: {type: object, required: [name]}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[kind].type Invalid
      - spec.validation.openAPIV3Schema.properties[metadata] Forbidden
  - name: an embedded resource is an object with properties
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: string, x-kubernetes-embedded-resource: true}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].type Invalid
      - spec.validation.openAPIV3Schema.properties[a].properties Required
  - name: clauses only limit values
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {anyOf: [{type: object, description: a}], not: {x-kubernetes-map-type: atomic}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.anyOf[0].type Forbidden
      - spec.validation.openAPIV3Schema.anyOf[0].description Forbidden
      - spec.validation.openAPIV3Schema.not.x-kubernetes-map-type Forbidden
      - spec.validation.openAPIV3Schema.not.type Required
  - name: of declared fields
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema: {oneOf: [{properties: {a: {minimum: 1}}}]}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a] Required
  - name: but may spell out int-or-string
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}}}}}}}}
  - name: with an example
    without: ExamplesAreStructural
    object: &example {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {x-kubernetes-int-or-string: true, anyOf: [{type: integer, example: 1}, {type: string}]}}}}}}}}
  - name: which later spoils the form
    needs: ExamplesAreStructural
    object: *example
    errors:
      - spec.validation.openAPIV3Schema.properties[a].anyOf[0].type Forbidden
      - spec.validation.openAPIV3Schema.properties[a].anyOf[1].type Forbidden
  - name: items that are no schema are not stored
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema: {items: 1}}}}}}
    contains: {spec: {versions: [{schema: {openAPIV3Schema: {items: null}}}]}}
  - name: a list type is for a list
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {x-kubernetes-list-type: bag, x-kubernetes-list-map-keys: [a]}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.type Invalid
      - spec.validation.openAPIV3Schema.x-kubernetes-list-type NotSupported
      - spec.validation.openAPIV3Schema.x-kubernetes-list-type Invalid
  - name: the items of a set are atomic and not null
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: array, x-kubernetes-list-type: set, items: {type: object, nullable: true}}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].items.x-kubernetes-map-type Invalid
      - spec.validation.openAPIV3Schema.properties[a].items.nullable Forbidden
  - name: a map list has keys and object items
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: array, x-kubernetes-list-type: map, items: {type: string}}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].x-kubernetes-list-map-keys Required
      - spec.validation.openAPIV3Schema.properties[a].items.type Invalid
  - name: its keys are scalar properties that are always there
    object:
      spec:
        versions:
          "0":
            schema:
              openAPIV3Schema:
                properties:
                  a:
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [b, c]
                    items: {type: object, properties: {b: {type: object, nullable: true}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].x-kubernetes-list-map-keys Invalid
      - spec.validation.openAPIV3Schema.properties[a].items.properties[b].type Invalid
      - spec.validation.openAPIV3Schema.properties[a].items.properties[b].default Required
      - spec.validation.openAPIV3Schema.properties[a].items.properties[b].nullable Forbidden
  - name: a default fits its schema
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: array, items: {type: integer}, default: [b]}, b: {type: object, default: {c: 1}}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].default.[0] TypeInvalid
      - spec.validation.openAPIV3Schema.properties[b].default Invalid
  - name: without the defaults inside it
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: object, required: [b], properties: {b: {type: integer, default: 1}}, default: {}}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].default.b Required
  - name: the type of an int-or-string default is not checked
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {x-kubernetes-int-or-string: true, default: true}}}}}}}}
  - name: but no rule can read one of another type
    each: [true, {}, [], 1.5]
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {x-kubernetes-int-or-string: true, default: $each, x-kubernetes-validations: [{rule: self == self}]}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].default Invalid
  - name: a default passes the rules
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: integer, default: 0, x-kubernetes-validations: [{rule: self > 0}]}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].default Invalid
  - name: the root's kind takes no default
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {kind: {type: string, default: Mould}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[kind].default Forbidden
  - name: a default in embedded metadata makes valid metadata
    object:
      spec:
        versions:
          "0":
            schema:
              openAPIV3Schema:
                properties:
                  a:
                    type: object
                    x-kubernetes-embedded-resource: true
                    properties: {metadata: {type: object, properties: {name: {type: string, default: a/b}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].properties[metadata].properties[name].default Invalid
  - name: the texts of a rule
    object:
      spec:
        versions:
          "0":
            schema:
              openAPIV3Schema:
                x-kubernetes-validations:
                  - {rule: " ", reason: Wrong, fieldPath: .a, messageExpression: " "}
                  - {rule: "true\n|| false"}
                  - {rule: "true", message: "a\nb"}
    errors:
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[0].rule Required
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[0].reason NotSupported
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[0].fieldPath Invalid
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[0].messageExpression Required
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[1].message Required
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[2].message Invalid
  - name: a path is followed inside a clause too
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {not: {x-kubernetes-validations: [{rule: "true", fieldPath: a}]}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.not.x-kubernetes-validations Forbidden
      - spec.validation.openAPIV3Schema.not.x-kubernetes-validations[0].fieldPath Invalid
  - name: rules compile
    object:
      spec:
        versions:
          "0":
            schema:
              openAPIV3Schema:
                x-kubernetes-validations:
                  - {rule: self.missing, messageExpression: "1"}
                  - {rule: "true", messageExpression: "1", optionalOldSelf: true}
    errors:
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[0].rule Invalid
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[1].messageExpression Invalid
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[1].optionalOldSelf Invalid
  - name: a rule that is too deep to compile here is held to what its text shows
    object:
      spec:
        versions:
          "0":
            schema:
              openAPIV3Schema:
                properties:
                  oldSelf: {type: integer}
                  list:
                    type: array
                    maxItems: 1
                    items:
                      type: integer
                      x-kubernetes-validations: [{rule: {$repeat: 210, text: "1 + ", after: oldSelf > 0}}]
                x-kubernetes-validations:
                  - {rule: {$repeat: 210, text: "1 + ", after: self.oldSelf > 0}, optionalOldSelf: true}
                  - {rule: {$repeat: 210, text: "1 + ", after: 1 > 0 || oldSelf.hasValue()}, optionalOldSelf: true}
                  - {rule: {$repeat: 210, text: "1 + ", after: 1 > 0}, messageExpression: "1"}
    errors:
      - spec.validation.openAPIV3Schema.properties[list].items.x-kubernetes-validations[0].rule Invalid
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[0].optionalOldSelf Invalid
      - spec.validation.openAPIV3Schema.x-kubernetes-validations[2].messageExpression Invalid
  - name: once their schema is sound
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {uniqueItems: true, x-kubernetes-validations: [{rule: (}]}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.uniqueItems Forbidden
  - name: the items of a plain list have no oldSelf
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: array, items: {type: boolean, x-kubernetes-validations: [{rule: self == oldSelf}]}}}}}}}}}
    errors:
      - spec.validation.openAPIV3Schema.properties[a].items.x-kubernetes-validations[0].rule Invalid
  - name: with a status subresource, the root takes no clause
    object: {spec: {versions: {"0": {subresources: {status: {}}, schema: {openAPIV3Schema: {allOf: [{}]}}}}}}
    errors: ["spec.validation.openAPIV3Schema Invalid: allOf"]
  - name: an unknown format of a string warns
    needs: UnknownFormatWarnings
    without: FormatsByType
    object: &formats
      {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: string, format: colour}, b: {type: integer, format: size}}}}}}}}
    warnings: ["spec.versions[0].schema.openAPIV3Schema.properties[a].format unknown-format"]
  - name: later, that of any type does
    needs: FormatsByType
    object: *formats
    warnings:
      - "spec.versions[0].schema.openAPIV3Schema.properties[a].format unknown-format"
      - "spec.versions[0].schema.openAPIV3Schema.properties[b].format unknown-format"
  - name: and earlier, none
    without: UnknownFormatWarnings
    object: *formats
    warnings: []
  - name: a default is held against the format of a name
    needs: NameFormatsInDefaults
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {properties: {a: {type: string, format: k8s-short-name, default: A_}}}}}}}}
    errors: ["spec.validation.openAPIV3Schema.properties[a].default TypeInvalid"]
  - name: a clause may close a map
    needs: ClosedMapsInClauses
    object: &closing {spec: {versions: {"0": {schema: {openAPIV3Schema: {allOf: [{additionalProperties: false}]}}}}}}
  - name: but not at first
    without: ClosedMapsInClauses
    object: *closing
    errors: ["spec.validation.openAPIV3Schema.allOf[0].additionalProperties Forbidden"]
  - name: optionalOldSelf goes with ratcheting
    options: {featureGates: {CRDValidationRatcheting: false}}
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema:
      {x-kubernetes-validations: [{rule: "true", optionalOldSelf: true}]}}}}}}
---
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: dials.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {plural: dials, kind: Dial}
    versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {unit: {type: text, default: mm}}}}}
cases:
  - name: no default fits a type that does not exist
    errors:
      - spec.validation.openAPIV3Schema.properties[unit].type NotSupported
      - spec.validation.openAPIV3Schema.properties[unit].default TypeInvalid
