base:
  apiVersion: v1
  kind: LimitRange
  metadata: {name: bounds}
  spec: {limits: [{type: Container, min: {cpu: 100m}, max: {cpu: 1}}]}
cases:
  - name: a container's defaults follow from its bounds
    object: {spec: {limits: {"0": {min: {memory: 1Mi}}}}}
    contains: {spec: {limits: [{default: {cpu: "1", memory: null}, defaultRequest: {cpu: "1", memory: 1Mi}}]}}
  - name: it needs no name
    object: {metadata: {name: null}}
  - name: a type is known or has a domain, and comes once
    object: {spec: {limits: [{type: pod}, {type: example.com/Widget}, {type: example.com/Widget}]}}
    errors: ['spec.limits[0].type Invalid: did you mean "Pod"', "spec.limits[2].type Duplicate"]
  - name: a container has no storage
    object: {spec: {limits: {"0": {min: {storage: 1}}}}}
    errors: ["spec.limits[0].min[storage] Invalid", "spec.limits[0].defaultRequest[storage] Invalid"]
  - name: the bounds may meet
    object: {spec: {limits: {"0": {min: {cpu: 1000m}}}}}
  - name: but not cross
    object: {spec: {limits: {"0": {type: Pod, min: {cpu: 1001m}}}}}
    errors: ["spec.limits[0].min[cpu] Invalid: max of 1"]
  - name: the defaults lie between the bounds
    object: {spec: {limits: {"0": {default: {cpu: 1001m}, defaultRequest: {cpu: 99m}}}}}
    errors: ["spec.limits[0].default[cpu] Invalid: max", "spec.limits[0].defaultRequest[cpu] Invalid: min"]
  - name: the default request is within the default limit
    object: {spec: {limits: {"0": {default: {cpu: 200m}, defaultRequest: {cpu: 201m}}}}}
    errors: ["spec.limits[0].defaultRequest[cpu] Invalid: default of 200m"]
  - name: and equals it for a device
    object: {spec: {limits: {"0": {default: {example.com/gpu: 2}, defaultRequest: {example.com/gpu: 1}}}}}
    errors: ["spec.limits[0].defaultRequest[example.com/gpu] Invalid"]
  - name: a pod has no defaults
    object: {spec: {limits: {"0": {type: Pod, default: {cpu: 9}, defaultRequest: {cpu: 10}}}}}
    errors: ["spec.limits[0].default Forbidden", "spec.limits[0].defaultRequest Forbidden"]
  - name: a claim's limit bounds its storage
    object: {spec: {limits: [{type: PersistentVolumeClaim}]}}
    errors: ["spec.limits[0].limits Required"]
  - name: one bound will do
    object: {spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1Gi}}]}}
  - name: a ratio runs from 1 to max over min
    object: {spec: {limits: {"0": {maxLimitRequestRatio: {cpu: 10, memory: 1}}}}}
  - name: and no further
    object: {spec: {limits: {"0": {maxLimitRequestRatio: {cpu: 10001m, memory: 999m}}}}}
    errors: ["spec.limits[0].maxLimitRequestRatio[cpu] Invalid", "spec.limits[0].maxLimitRequestRatio[memory] Invalid"]
  - name: a min of zero allows any ratio
    object: {spec: {limits: {"0": {min: {cpu: 0}, maxLimitRequestRatio: {cpu: 1M}}}}}
  - name: the bounds may change
    old: {}
    object: {spec: {limits: {"0": {max: {cpu: 2}, default: {cpu: 2}, defaultRequest: {cpu: 1}}}}}
