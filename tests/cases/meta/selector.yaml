base:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: selecting}
  spec:
    selector:
      matchLabels: {app: web}
      matchExpressions: [{key: example.com/tier, operator: In, values: [front, ""]}]
cases:
  - name: labels and expressions go together
  - name: matchLabels are labels
    object: {spec: {selector: {matchLabels: {app: -web}}}}
    errors: [spec.selector.matchLabels Invalid]
  - name: In needs values
    object: {spec: {selector: {matchExpressions: {"0": {values: null}}}}}
    errors: ["spec.selector.matchExpressions[0].values Required"]
  - name: Exists takes none
    object: {spec: {selector: {matchExpressions: {"0": {operator: Exists}}}}}
    errors: ["spec.selector.matchExpressions[0].values Forbidden"]
  - name: an operator is one of four
    object: {spec: {selector: {matchExpressions: {"0": {operator: notin}}}}}
    errors: ['spec.selector.matchExpressions[0].operator Invalid: did you mean "NotIn"']
  - name: keys and values are those of labels
    object: {spec: {selector: {matchExpressions: {"0": {key: "", values: [front, a b]}}}}}
    errors: ["spec.selector.matchExpressions[0].key Invalid", "spec.selector.matchExpressions[0].values[1] Invalid"]
  - name: an update cannot bring in a malformed value
    old: {}
    object: {spec: {selector: {matchExpressions: {"0": {values: [a b]}}}}}
    errors: ["spec.selector.matchExpressions[0].values[0] Invalid"]
  - name: but may keep one
    unconfirmed: only a server before 1.27 could store the old object
    old: {spec: {selector: {matchExpressions: {"0": {values: [a b]}}}}}
    object: {spec: {selector: {matchExpressions: {"0": {values: [a b, c]}}}}}
