base:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: worker-1-links}
  spec: {driver: net.example.com, nodeName: worker-1, pool: {name: worker-1, resourceSliceCount: 1}, devices: [{name: link-0}]}
cases:
  - name: an attribute can be a list
    needs: DRAListTypeAttributes
    object: {spec: {devices: {"0": {attributes: {a: {ints: [1, 2]}, b: {bools: [true]}, c: {strings: [a]}, d: {versions: [1.2.3]}}}}}}
    warnings: []
  - name: whose items are judged as single values are
    needs: DRAListTypeAttributes
    object: {spec: {devices: {"0": {attributes: {a: {strings: [a, {$repeat: 65, text: a}]}, b: {versions: [v1]}}}}}}
    errors: ["spec.devices[0].attributes[a].strings[1] TooLong", "spec.devices[0].attributes[b].versions[0] Invalid"]
  - name: a list has items, and stands alone
    needs: DRAListTypeAttributes
    object: {spec: {devices: {"0": {attributes: {a: {ints: []}, b: {string: a, strings: [a]}}}}}}
    errors: ["spec.devices[0].attributes[a] Invalid", "spec.devices[0].attributes[a].ints Invalid", "spec.devices[0].attributes[b] Invalid"]
  - name: a device has 48 values
    needs: DRAListTypeAttributes
    object: {spec: {devices: {"0": {attributes: {a: {strings: {$repeat: 47, item: a$i}}, b: {int: 1}}}}}}
  - name: and no more
    needs: DRAListTypeAttributes
    object: {spec: {devices: {"0": {attributes: {a: {strings: {$repeat: 48, item: a$i}}, b: {int: 1}}}}}}
    errors: ["spec.devices[0] Invalid"]
  - name: lists leave room for 64 devices
    needs: DRAListTypeAttributes
    object: {spec: {devices: {$repeat: 65, item: {name: link-$i, attributes: {a: {ints: [1]}}}}}}
    errors: [spec.devices TooMany]
  - name: a name has one slash, and a version's numbers have 18 digits
    needs: TightenedDeviceRules
    object: &loose
      spec:
        devices:
          "0":
            attributes: {a/b/c: {int: 1}, firmware: {version: 1.1234567890123456789.0}, board: {version: 123456789012345678.0.0}}
            capacity: {a/b/c: {value: 1}}
    errors: ["spec.devices[0].attributes Invalid", "spec.devices[0].capacity Invalid", "spec.devices[0].attributes[firmware].version Invalid"]
  - name: neither was so before
    without: TightenedDeviceRules
    object: *loose
  - name: and an update may keep both
    old: *loose
    object: *loose
    unconfirmed: only an earlier release stores the old object
  - name: a device selects its nodes by one term
    needs: TightenedDeviceRules
    object:
      spec:
        nodeName: null
        perDeviceNodeSelection: true
        devices: {"0": {nodeSelector: {nodeSelectorTerms: [&term {matchExpressions: [{key: rack, operator: Exists}]}, *term]}}}
    errors: ["spec.devices[0].nodeSelector.nodeSelectorTerms Invalid"]
  - name: a device says how much it consumes
    needs: [CounterRequirements, TightenedDeviceRules]
    object: &vague {spec: {devices: {"0": {consumesCounters: [{counterSet: port, counters: {a: {}, b: {value: -1}}}]}}}}
    errors: ["spec.devices[0].consumesCounters[0].counters[a] Invalid", "spec.devices[0].consumesCounters[0].counters[b].value Invalid"]
  - name: before, nothing meant 0
    needs: [DRAPartitionableDevices, SeparateCounterSlices]
    without: CounterRequirements
    object: *vague
    contains: {spec: {devices: [{consumesCounters: [{counters: {a: {value: "0"}}}]}]}}
  - name: a closed gate drops where the amount comes from
    object: {spec: {devices: {"0": {consumesCounters: [{counterSet: port, counters: {a: {value: 1, valueFrom: {capacityName: speed}}}}]}}}}
    contains: {spec: {devices: [{consumesCounters: [{counters: {a: {valueFrom: null}}}]}]}}
  - name: only a shared counter has a policy
    needs: CounterRequirements
    object: {spec: {devices: {"0": {consumesCounters: [{counterSet: port, counters: {a: {value: 1, consumptionPolicy: {}}}}]}}}}
    errors: ["spec.devices[0].consumesCounters[0].counters[a].consumptionPolicy UnknownField"]
  - name: and its amount comes from nowhere else
    needs: CounterRequirements
    object: {spec: {devices: null, sharedCounters: [{name: port, counters: {a: {value: 1, valueFrom: {capacityName: speed}}}}]}}
    errors: ["spec.sharedCounters[0].counters[a].valueFrom UnknownField"]
  - name: operations on the node can be skipped
    needs: DRAOptionalNodeOperations
    each: [["*"], [NodeUnprepareResources], [NodePrepareResources, NodeUnprepareResources], [NodePrepareResources, "*"]]
    object: {spec: {skipNodeOperations: $each}}
    warnings: []
  - name: those that exist, once each, and not the first alone
    needs: DRAOptionalNodeOperations
    object: {spec: {skipNodeOperations: [NodePrepareResources, NodePrepareResources, Prepare]}}
    errors: [spec.skipNodeOperations Invalid, "spec.skipNodeOperations[1] Duplicate", "spec.skipNodeOperations[2] NotSupported"]
---
base:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: worker-1-cores}
  spec:
    driver: cpu.example.com
    nodeName: worker-1
    pool: {name: worker-1, resourceSliceCount: 1}
    devices: [{name: socket-0, allowMultipleAllocations: true, capacity: {cores: {value: 8, requestPolicy: $each}}}]
needs: [DRAConsumableCapacity, DRAFractionalCapacityRange]
cases:
  - name: a policy can count in fractions
    each:
      - {default: 500m, validValues: [250m, 500m, 1]}
      - {default: 750m, validRange: {min: 250m, max: 2, step: 250m}}
    warnings: []
  - name: which the steps must meet
    each:
      - {default: 600m, validRange: {min: 250m, step: 250m}}
      - {default: 1500m, validRange: {min: 1, step: 1}}
    errors: ["spec.devices[0].capacity[cores].requestPolicy.validRange.step Invalid"]
  - name: down to thousandths
    each: [{default: 1, validRange: {min: 100u}}]
    errors: ["spec.devices[0].capacity[cores].requestPolicy.validRange.min Invalid"]
