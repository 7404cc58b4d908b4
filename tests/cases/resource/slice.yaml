base:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: worker-1-gpus}
  spec:
    driver: gpu.example.com
    nodeName: worker-1
    pool: {name: rack-1/worker-1, resourceSliceCount: 1}
    devices: [{name: gpu-0}]
cases:
  - name: gated fields are dropped
    without: [DRAPartitionableDevices, DRADeviceTaints, DRADeviceBindingConditions, DRAConsumableCapacity]
    object:
      spec:
        perDeviceNodeSelection: true
        sharedCounters: [{}]
        devices:
          - name: gpu-0
            taints: [{}]
            allNodes: false
            consumesCounters: [{}]
            bindingConditions: ["-"]
            allowMultipleAllocations: true
            capacity: {memory: {value: 1Gi, requestPolicy: {}}}
    contains:
      spec:
        perDeviceNodeSelection: null
        sharedCounters: null
        devices: [{taints: null, allNodes: null, bindingConditions: null, capacity: {memory: {requestPolicy: null}}}]
  - name: an empty list of devices is not stored
    object: {spec: {devices: []}}
    contains: {spec: {devices: null}}
  - name: a slice needs a driver, a pool and nodes
    without: EmptyDriverNameIsOnlyRequired
    object: {spec: null}
    errors: [spec Required, spec.driver Required, spec.driver Invalid, spec.pool.name Required, spec.pool.resourceSliceCount Invalid]
  - name: a pool's name may have 253 bytes
    object: {spec: {pool: {name: {$repeat: 126, text: a/, after: a}}}}
  - name: but no more, nor an empty part
    object: {spec: {pool: {name: {$repeat: 127, text: a/}, generation: -1}}}
    errors: [spec.pool.name TooLong, spec.pool.name Invalid, spec.pool.generation Invalid]
  - name: nodes are chosen in one way
    object: {spec: {allNodes: true}}
    errors: [spec Invalid]
  - name: false and empty choose none
    object: {spec: {allNodes: false, nodeName: ""}}
    errors: [spec Required, spec.allNodes Invalid, spec.nodeName Invalid]
  - name: a node selector has one term
    object: {spec: {nodeName: null, nodeSelector: {nodeSelectorTerms: [{}, {}]}}}
    errors: [spec.nodeSelector.nodeSelectorTerms Invalid]
  - name: a capacity without a value is zero
    object: {spec: {devices: {"0": {capacity: {memory: {}}}}}}
    contains: {spec: {devices: [{capacity: {memory: {value: "0"}}}]}}
  - name: an owner is dropped when it repeats any earlier one
    object:
      metadata:
        ownerReferences:
          - {apiVersion: v1, kind: Node, name: a, uid: u}
          - {apiVersion: v1, kind: Node, name: b, uid: u}
          - {apiVersion: v1, kind: Node, name: a, uid: u}
    contains: {metadata: {ownerReferences: [{name: a}, {name: b}]}}
    warnings: [metadata.ownerReferences duplicate-owner]
  - name: 128 devices
    object: {spec: {devices: {$repeat: 128, item: {name: gpu-$i}}}}
  - name: 129 devices
    object: {spec: {devices: {$repeat: 129, item: {name: gpu-$i}}}}
    errors: [spec.devices TooMany]
  - name: devices have distinct labels for names
    without: DeclaredDeviceRules
    object: {spec: {devices: [{name: a}, {name: a}, {name: A}]}}
    errors: ["spec.devices[1].name Duplicate", "spec.devices[2].name Invalid"]
  - name: a device has up to 32 attributes and capacities
    object:
      spec:
        devices:
          - {name: a, attributes: {$repeat: 31, key: a$i, value: {int: 0}}, capacity: {memory: {value: 1}}}
          - {name: b, attributes: {$repeat: 32, key: a$i, value: {int: 0}}, capacity: {memory: {value: 1}}}
    errors: ["spec.devices[1] Invalid"]
  - name: an attribute has an identifier and one short value
    without: DeclaredDeviceRules
    object:
      spec:
        devices:
          "0":
            attributes:
              none: {}
              two: {int: 1, bool: false}
              fits: {string: {$repeat: 64, text: a}}
              long: {string: {$repeat: 65, text: a}}
              a-b: {bool: true}
            capacity: {a_b/memory: {value: 1}}
    errors:
      - spec.devices[0].attributes[none] Required
      - spec.devices[0].attributes[two] Invalid
      - spec.devices[0].attributes[long].string TooLong
      - spec.devices[0].attributes[a-b] Invalid
      - spec.devices[0].capacity[a_b/memory] Invalid
  - name: the path of a long key is cut in the middle
    without: DeviceKeysReportedAtMap
    object:
      spec:
        devices:
          "0":
            capacity:
              a123456789b123456789c123456789d123456789e123456789f123456789g123456789h123456789i123456789j123456: {value: 1}
    errors:
      - spec.devices[0].capacity[a123456789b123456789c123456789d123456789e123456...123456789g123456789h123456789i123456789j123456] TooLong
  - name: versions are semantic
    object:
      spec:
        devices:
          "0":
            attributes:
              full: {version: 1.0.999999999999999999-rc-1.0.0a+007.x}
              short: {version: "1.0"}
              prefixed: {version: v1.0.0}
              padded: {version: 1.0.0-01}
    errors:
      - spec.devices[0].attributes[short].version Invalid
      - spec.devices[0].attributes[prefixed].version Invalid
      - spec.devices[0].attributes[padded].version Invalid
  - name: devices may change
    old: {}
    object: {spec: {pool: {generation: 1}, devices: [{name: gpu-1}]}}
  - name: an update does not check the name's prefix
    old: {}
    object: {metadata: {generateName: Not_A_Name}}
  - name: driver, pool and node cannot
    old: {}
    object: {spec: {driver: other, nodeName: worker-2, pool: {name: other}}}
    errors: [spec.driver Invalid, spec.nodeName Invalid, spec.pool.name Invalid]
  - name: later a bad key is reported at its map, and a repeat at its item
    needs: [DeviceKeysReportedAtMap, DeclaredDeviceRules]
    object: {spec: {devices: [{name: a, attributes: {a-b: {}}}, {name: a, capacity: {example.com/: {value: 1}}}]}}
    errors:
      - spec.devices[0].attributes Invalid
      - spec.devices[0].attributes[a-b] Invalid
      - spec.devices[1] Duplicate
      - spec.devices[1].capacity Invalid
  - name: a driver's capital letter warns
    needs: DriverCaseWarning
    object: {spec: {driver: GPU.example.com}}
    warnings: [spec.driver upper-case-driver]
