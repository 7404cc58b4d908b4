# Optional functions on dynamic values, which only a run can tell from optional ones.
options: {admission: true, stateIsComplete: true}
base: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}, immutable: true}
policy:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: optionals}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
    validations: [{expression: $each}]
binding:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: optionals}
  spec: {policyName: optionals, validationActions: [Deny]}
cases:
  - name: a fallback gives a plain value back
    without: CelFallbackNeedsOptional
    each:
      - "object.data.mode.orValue('slow') == 'fast'"
      - "object.data.mode.or(optional.of('a')).orValue('b') == 'fast'"
      - "object.data.orValue({}).size() == 1 && object.immutable.orValue(1 / 0 == 1)"
      - "dyn(oldObject.orValue('a')) == null"
    warnings: []
  - name: or fails on it
    needs: CelFallbackNeedsOptional
    each: ["object.data.mode.orValue('slow') == 'fast'"]
    errors: [data.mode Invalid]
  - name: a scalar has no items
    each:
      - "![object.data.mode[?'a'], object.immutable[?0], object.data.?mode[0]].exists(item, item.hasValue())"
    warnings: []
  - name: the other functions fail on a plain value, and a conversion on another type than the fallback's
    each:
      - >-
        object.data.mode.hasValue() || object.data.mode.value() == 'fast' ||
        object.data.mode.optMap(mode, 1).hasValue() || object.data.mode.optFlatMap(mode, optional.of(1)).hasValue() ||
        string(object.immutable.orValue('')) == 'true' || !object.data[?object.data].hasValue()
    errors: [data.mode Invalid]
  - name: so does an optional item or entry
    each: ["size([?object.data.mode]) == 1 || size({?'a': object.data.mode}) == 1"]
    errors: [data.mode Invalid]
    unconfirmed: the server drops the connection when it is sent such a policy
