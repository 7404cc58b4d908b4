# The ways in which a rule can stand in a schema and report.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: firings.pottery.example.com}
spec:
  group: pottery.example.com
  scope: Namespaced
  names: {kind: Firing, plural: firings}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: self.metadata.name != 'reserved'
          properties:
            range:
              type: object
              properties:
                low: {type: integer}
                high: {type: integer, maximum: 1400}
              x-kubernetes-validations:
                - rule: self.low <= self.high
                  fieldPath: .low
                  reason: FieldValueForbidden
                  message: keep low under high
                  messageExpression: "self.low > 100 ? 'far too hot' : ''"
            kiln:
              type: string
              maxLength: 8
              x-kubernetes-validations:
                - {rule: self == oldSelf, message: cannot move to another kiln}
            attempt:
              type: integer
              x-kubernetes-validations:
                - {rule: "oldSelf.hasValue() ? self >= oldSelf.value() : self == 1", optionalOldSelf: true}
            loads:
              type: object
              maxProperties: 8
              additionalProperties:
                type: integer
                x-kubernetes-validations:
                  - {rule: self > 0, reason: FieldValueRequired}
              x-kubernetes-validations:
                - {rule: "!('a.b' in self)", fieldPath: "['a.b']", reason: FieldValueDuplicate}
            stages:
              type: array
              maxItems: 8
              x-kubernetes-list-type: map
              x-kubernetes-list-map-keys: [name]
              items:
                type: object
                required: [name]
                properties:
                  name: {type: string, maxLength: 8}
                  heat:
                    type: integer
                    x-kubernetes-validations:
                      - rule: self >= oldSelf
            pauses:
              type: array
              maxItems: 8
              items:
                type: integer
                nullable: true
                x-kubernetes-validations:
                  - rule: self > 0
