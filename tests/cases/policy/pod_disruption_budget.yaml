base: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: budget}, spec: {minAvailable: 1}}
cases:
  - name: all pods may have to stay
    object: {spec: {minAvailable: 100%, unhealthyPodEvictionPolicy: AlwaysAllow}}
    contains: {metadata: {generation: 1}}
  - name: but no more
    object: {spec: {minAvailable: 101%}}
    errors: [spec.minAvailable Invalid]
  - name: a number has no quotes
    object: {spec: {minAvailable: null, maxUnavailable: "1"}}
    errors: [spec.maxUnavailable Invalid]
  - name: there is one bound
    object: {spec: {maxUnavailable: 0}}
    errors: [spec Invalid]
  - name: the eviction policy is known
    object: {spec: {unhealthyPodEvictionPolicy: ""}}
    errors: [spec.unhealthyPodEvictionPolicy NotSupported]
  - name: the whole spec may change
    old: {}
    object: {spec: {minAvailable: null, maxUnavailable: 1, selector: {}}}
    contains: {metadata: {generation: 2}}
