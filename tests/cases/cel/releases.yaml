# What differs between releases. First, what a new expression may use.
base:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: releases}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [widgets], operations: [CREATE]}]
    validations: [{expression: $each}]
cases:
  - name: addresses
    needs: CelNetworkLibraryInNewExpressions
    each:
      - "isIP(object.a)"
      - "type(object.a) == net.IP"
  - name: addresses, before
    without: CelNetworkLibraryInNewExpressions
    each:
      - "isIP(object.a)"
      - "type(object.a) == net.IP"
    errors:
      - "spec.validations[0].expression Invalid: from Kubernetes"
  - name: named formats
    needs: CelFormatLibraryInNewExpressions
    each:
      - "format.named('a').hasValue()"
  - name: named formats, before
    without: CelFormatLibraryInNewExpressions
    each:
      - "format.named('a').hasValue()"
    errors:
      - "spec.validations[0].expression Invalid: from Kubernetes"
  - name: two variables
    needs: CelTwoVariableMacrosInNewExpressions
    each:
      - "object.all(key, value, true)"
  - name: two variables, before
    without: CelTwoVariableMacrosInNewExpressions
    each:
      - "object.all(key, value, true)"
    errors:
      - "spec.validations[0].expression Invalid: from Kubernetes"
  - name: versions
    needs: CelSemverLibraryInNewExpressions
    each:
      - "isSemver(object.a)"
  - name: versions, before
    without: CelSemverLibraryInNewExpressions
    each:
      - "isSemver(object.a)"
    errors:
      - "spec.validations[0].expression Invalid: from Kubernetes"
  - name: the list extension
    needs: CelListExtensionInNewExpressions
    each:
      - "object.a.sort() == []"
      - "object.a.sortBy(x, x) == []"
      - "lists.range(1) == []"
  - name: the list extension, before
    without: CelListExtensionInNewExpressions
    each:
      - "object.a.sort() == []"
      - "object.a.sortBy(x, x) == []"
      - "lists.range(1) == []"
    errors:
      - "spec.validations[0].expression Invalid: from Kubernetes"
  - name: the ends of a list
    needs: CelOptionalItems
    each:
      - "object.a.first().hasValue()"
  - name: the ends of a list, before
    without: CelOptionalItems
    each:
      - "object.a.first().hasValue()"
    errors:
      - "spec.validations[0].expression Invalid: from Kubernetes"
  - name: selectors of the authorizer
    needs: AuthorizeWithSelectors
    each:
      - "authorizer.requestResource.labelSelector('a=b').check('get').allowed()"
  - name: selectors of the authorizer, before
    without: AuthorizeWithSelectors
    each:
      - "authorizer.requestResource.labelSelector('a=b').check('get').allowed()"
    errors:
      - "spec.validations[0].expression Invalid: from Kubernetes"
  - name: names in backticks
    needs: CelQuotedFields
    each:
      - "object.`a-b` == 1"
  - name: names in backticks, before
    without: CelQuotedFields
    each:
      - "object.`a-b` == 1"
    errors:
      - "spec.validations[0].expression Invalid: from Kubernetes"
  - name: a template is checked
    needs: CelTemplateChecks
    each:
      - "'%d'.format(['a']) == ''"
    errors:
      - "spec.validations[0].expression Invalid"
  - name: a template is checked, before
    without: CelTemplateChecks
    each:
      - "'%d'.format(['a']) == ''"
  - name: an update keeps what only stored expressions may use
    needs: CelIncludes
    unconfirmed: only a later release can store the old object
    old: {}
    each: [object.a.includes(1)]
  - name: but cannot bring it in
    needs: CelIncludes
    without: CelIncludesInNewExpressions
    old: {spec: {validations: [{expression: "true"}]}}
    each: [object.a.includes(1)]
    errors: ["spec.validations[0].expression Invalid: from Kubernetes 1.38 on"]
---
# What a run gives. The rule runs on the default.
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: samples.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Sample, plural: samples}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties: {blank: {type: string, nullable: true}, namespace: {type: integer}}
                default: {blank: null, namespace: 1}
                x-kubernetes-validations: [{rule: $each}]
cases:
  - name: a search past the end
    needs: CelSearchPastEnd
    each:
      - "'ab'.indexOf('a', 2) == -1"
      - "''.indexOf('a') == -1"
      - "'ab'.lastIndexOf('a', 5) == -1"
  - name: a search past the end, before
    without: CelSearchPastEnd
    each:
      - "'ab'.indexOf('a', 2) == -1"
      - "''.indexOf('a') == -1"
      - "'ab'.lastIndexOf('a', 5) == -1"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].default Invalid"
  - name: a search in an empty string
    needs: CelSearchOfEmptyString
    each:
      - "''.lastIndexOf('a') == -1"
  - name: a search in an empty string, before
    without: CelSearchOfEmptyString
    each:
      - "''.lastIndexOf('a') == -1"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].default Invalid"
  - name: a search for an empty string
    needs: CelSearchForEmptyString
    each:
      - "'ab'.indexOf('', 9) == 2"
      - "'ab'.lastIndexOf('', 9) == 2"
  - name: a search for an empty string, before
    without: CelSearchForEmptyString
    each:
      - "'ab'.indexOf('', 9) == 2"
      - "'ab'.lastIndexOf('', 9) == 2"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].default Invalid"
  - name: a null property
    needs: CelNullPropertiesCompare
    each:
      - "self == oldSelf"
  - name: a null property, before
    without: CelNullPropertiesCompare
    each:
      - "self == oldSelf"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].default Invalid"
  - name: a leading dot
    needs: CelDotSkipsLocals
    each:
      - "[1].all(self, has(.self.__namespace__))"
  - name: a leading dot, before
    without: CelDotSkipsLocals
    each:
      - "[1].all(self, has(.self.__namespace__))"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].default Invalid"
  - name: long names of classes
    needs: UnicodeClassAliases
    each:
      - "'a'.matches(r'\\p{Letter}')"
      - "'a'.matches(r'\\p{latin}')"
  - name: long names of classes, before
    without: UnicodeClassAliases
    each:
      - "'a'.matches(r'\\p{Letter}')"
      - "'a'.matches(r'\\p{latin}')"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].default Invalid"
  - name: an inner range
    needs: CelContainsInnerRanges
    each: ["cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')"]
  - name: an inner range, before
    without: CelContainsInnerRanges
    each: ["cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')"]
    errors: ["spec.validation.openAPIV3Schema.properties[spec].default Invalid: breaks the rule"]
  - name: a reserved word as a property
    needs: CelReservedPropertyNamesInNewExpressions
    each: [self.namespace == 1]
  - name: in its first release it runs on the default, and is then refused
    needs: CelReservedPropertyNames
    without: CelReservedPropertyNamesInNewExpressions
    each: [self.namespace == 1]
    errors: ["spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule Invalid: __namespace__"]
  - name: unless the old definition has it
    needs: CelReservedPropertyNames
    unconfirmed: only a later release can store the old object
    old: {}
    each: [self.namespace == 1]
  - name: the list extension
    needs: CelListExtensionInNewExpressions
    each:
      - "[3, 1, 2].sort() == [1, 2, 3] && ['bb', 'a', 'c'].sortBy(s, s.size()) == ['a', 'c', 'bb']"
      - "[1, 2, 1].distinct() == [1, 2] && [1, 2].reverse() == [2, 1] && [1, 2, 3].slice(1, 2) == [2]"
      - "[[1], [2, 3]].flatten() == [1, 2, 3] && [[[1]], [[2]]].flatten(2) == [1, 2] && lists.range(3) == [0, 1, 2]"
      - "[2.0, double('NaN'), 1.0].sort().size() == 3 && lists.range(700).sort().size() == 700"
  - name: its errors
    needs: CelListExtension
    each:
      - "[dyn(2), dyn(1.5)].sort().size() == 2"
      - "[1, 2].slice(2, 1) == []"
      - "[[1]].flatten(-1) == [1]"
      - lists.range(720).sort().size() > 0
      - "[1].sortBy(n, [n]) == [1]"
    errors: ["spec.validation.openAPIV3Schema.properties[spec].default Invalid"]
  - name: includes
    needs: CelIncludes
    each: ["[1].includes(2) || 'ab'.includes('a') || !1.includes(1.0) || ![1].includes(1)"]
    errors: ["spec.validation.openAPIV3Schema.properties[spec].default Invalid: breaks the rule"]
---
# The estimate. Each rule is too costly in one era, and cheap in the other.
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: samples.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Sample, plural: samples}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  items: {type: array, maxItems: 100, items: {type: integer}}
                  text: {type: string}
                  port: {x-kubernetes-int-or-string: true, maxLength: 9}
                  inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                x-kubernetes-validations: [{rule: $each}]
cases:
  - name: quantities are compared
    needs: CelLibraryEqualityCost
    each:
      - "quantity('1') == quantity('2')"
  - name: quantities are compared, before
    without: CelLibraryEqualityCost
    each:
      - "quantity('1') == quantity('2')"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule Forbidden"
      - "spec.validation.openAPIV3Schema Forbidden"
  - name: sizes are followed
    needs: CelEstimateFollowsSizes
    each:
      - "dyn(self.items).all(n, true)"
      - "self.items[?0] == optional.of(1)"
  - name: sizes are followed, before
    without: CelEstimateFollowsSizes
    each:
      - "dyn(self.items).all(n, true)"
      - "self.items[?0] == optional.of(1)"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule Forbidden"
      - "spec.validation.openAPIV3Schema Forbidden"
  - name: the length of an int-or-string
    needs: CelIntOrStringLength
    each:
      - "self.items.all(n, self.port.matches('a'))"
  - name: the length of an int-or-string, before
    without: CelIntOrStringLength
    each:
      - "self.items.all(n, self.port.matches('a'))"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule Forbidden"
  - name: the length of a name
    needs: CelResourceNameLength
    each:
      - "self.items.all(n, self.inner.metadata.name.matches('a'))"
  - name: the length of a name, before
    without: CelResourceNameLength
    each:
      - "self.items.all(n, self.inner.metadata.name.matches('a'))"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule Forbidden"
  - name: matches as a function
    needs: CelGlobalMatchesCost
    each:
      - "self.items.all(n, matches(self.text, 'a'))"
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule Forbidden"
  - name: matches as a function, before
    without: CelGlobalMatchesCost
    each:
      - "self.items.all(n, matches(self.text, 'a'))"
---
base:
  apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata: {name: releases}
  spec: {selectors: [{cel: {expression: $each}}]}
cases:
  - name: shared devices
    needs: DRAConsumableCapacity
    each:
      - "device.allowMultipleAllocations"
  - name: shared devices, before
    without: DRAConsumableCapacity
    each:
      - "device.allowMultipleAllocations"
    errors:
      - "spec.selectors[0].cel.expression Invalid"
  - name: a selector within its cost
    each:
      - device.attributes['a'].model.matches('^a')
      - cel.bind(own, device.attributes['a'], own.all(name, own[name] != own.model))
      - device.attributes.all(a, device.attributes.all(b, device.attributes.all(c, device.driver.matches('aaaaaaaaaaaa'))))
  - name: a selector over it
    each:
      - device.attributes.a.model.matches('^a')
      - device.attributes.all(a, device.attributes.all(b, device.attributes.all(c, device.driver.matches('aaaaaaaaaaaaa'))))
    errors: ["spec.selectors[0].cel.expression Forbidden"]
