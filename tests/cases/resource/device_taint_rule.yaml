base:
  apiVersion: resource.k8s.io/v1
  kind: DeviceTaintRule
  metadata: {name: drain}
  spec: {taint: {key: example.com/maintenance, effect: NoSchedule}}
cases:
  - name: a rule may select by driver, pool and device
    object: {spec: {deviceSelector: {driver: gpu.example.com, pool: rack-1/worker-1, device: gpu-0}}}
    contains: {metadata: {generation: 1}}
  - name: it has a taint
    object: {spec: null}
    errors: [spec.taint.key Invalid, spec.taint.effect Required]
  - name: with an effect that devices have
    object: {spec: {taint: {value: "-", effect: PreferNoSchedule}}}
    errors: [spec.taint.value Invalid, spec.taint.effect NotSupported]
  - name: what the selector sets is not empty
    object: {spec: {deviceSelector: {driver: "", pool: "", device: ""}}}
    errors: [spec.deviceSelector.driver Required, spec.deviceSelector.pool Required, spec.deviceSelector.device Invalid]
  - name: an update may change all, and does not check the name's prefix
    old: {}
    object: {metadata: {generateName: Not_A_Name}, spec: {taint: {effect: None}, deviceSelector: {}}}
  - name: an empty selector is warned of
    needs: EmptyDeviceSelectorWarning
    object: {spec: {deviceSelector: {}}}
    warnings: [spec.deviceSelector empty-device-selector]
  - name: unless it says that all devices are meant
    object: {spec: {deviceSelector: {all: true}}}
    warnings: []
  - name: which is not said in part
    each: [{all: false}, {all: true, driver: gpu.example.com}]
    object: {spec: {deviceSelector: $each}}
    errors: [spec.deviceSelector.all Invalid]
