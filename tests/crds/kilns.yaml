# One field for each keyword of a schema, and no rules.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kilns.pottery.example.com}
spec:
  group: pottery.example.com
  scope: Namespaced
  names: {kind: Kiln, plural: kilns}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.shelves, statusReplicasPath: .status.shelves, labelSelectorPath: .status.selector}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata:
              type: object
              properties:
                name: {type: string, maxLength: 12}
            spec:
              type: object
              required: [fuel]
              properties:
                fuel: {type: string, enum: [Electric, Gas, Wood]}
                shelves: {type: integer, default: 2}
                cone: {type: integer, minimum: 1, maximum: 14}
                ramp: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 10, exclusiveMaximum: true}
                step: {type: integer, multipleOf: 5}
                tolerance: {type: number, multipleOf: 0.1}
                share: {type: number, multipleOf: 0.01}
                phases: {type: integer, enum: [1, 3]}
                vented: {type: boolean}
                serial: {type: string, minLength: 2, maxLength: 4, pattern: '^[a-z]\w*$'}
                hold: {x-kubernetes-int-or-string: true}
                note: {type: string, nullable: true}
                door:
                  type: object
                  default: {}
                  properties:
                    hinge: {type: string, default: left}
                cones:
                  type: array
                  minItems: 1
                  maxItems: 3
                  x-kubernetes-list-type: set
                  items: {type: integer, default: 6}
                probes:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [zone, depth]
                  items:
                    type: object
                    required: [zone]
                    properties:
                      zone: {type: string}
                      depth: {type: integer, default: 1}
                      offset: {type: integer, maximum: 9}
                log: {type: array, items: {type: string, maxLength: 3}}
                glazes:
                  type: object
                  minProperties: 1
                  maxProperties: 2
                  additionalProperties: {type: integer}
                closed: {type: object, additionalProperties: false}
                open: {type: object, additionalProperties: true}
                extra:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    known: {type: object}
                template:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
                supply:
                  type: object
                  properties:
                    volts: {type: integer}
                    bar: {type: integer}
                  oneOf: [{required: [volts]}, {required: [bar], properties: {bar: {maximum: 5}}}]
                address: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
                mark: {type: string, allOf: [{minLength: 2}], not: {enum: [none]}}
            status:
              type: object
              properties:
                heat: {type: integer, minimum: 0}
                shelves: {type: integer}
                selector: {x-kubernetes-int-or-string: true}
