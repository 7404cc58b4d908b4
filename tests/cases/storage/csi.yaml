base: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}}
cases:
  - name: a driver has defaults
    contains:
      spec:
        attachRequired: true
        podInfoOnMount: false
        requiresRepublish: false
        seLinuxMount: false
        storageCapacity: false
        fsGroupPolicy: ReadWriteOnceWithFSType
        volumeLifecycleModes: [Persistent]
  - name: its own name may be longer than a reference to it
    object: {metadata: {name: {$repeat: 64, text: a}}}
  - name: policy and modes are among the choices
    object: {spec: {fsGroupPolicy: Always, volumeLifecycleModes: [Inline]}}
    errors: [spec.fsGroupPolicy NotSupported, spec.volumeLifecycleModes NotSupported]
  - name: tokens have distinct audiences and last ten minutes or more
    object: {spec: {tokenRequests: [{expirationSeconds: 600}, {expirationSeconds: 1}, {audience: a, expirationSeconds: 599}]}}
    errors: ["spec.tokenRequests[1].audience Duplicate", "spec.tokenRequests[2].expirationSeconds Invalid"]
  - name: the gated update period is dropped
    without: MutableCSINodeAllocatableCount
    object: {spec: {nodeAllocatableUpdatePeriodSeconds: 1}}
    contains: {spec: {nodeAllocatableUpdatePeriodSeconds: null}}
  - name: most settings may change
    old: {}
    object: {spec: {podInfoOnMount: true, fsGroupPolicy: File, storageCapacity: true}}
    contains: {metadata: {generation: 1}}
  - name: attaching and the modes cannot
    old: {}
    object: {spec: {attachRequired: false, volumeLifecycleModes: [Ephemeral]}}
    errors: ["spec.attachedRequired Invalid: attachRequired", spec.volumeLifecycleModes Invalid]
  - name: an update does not check generateName
    old: {}
    object: {metadata: {generateName: Not_A_Name}}
  - name: a driver that asks for tokens should say how it takes them
    needs: CSIServiceAccountTokenSecrets
    object: &tokens {spec: {tokenRequests: [{audience: vault}]}}
    warnings: [spec.serviceAccountTokenInSecrets exposed-token]
  - name: which is not repeated while the requests stay
    old: *tokens
    object: *tokens
    warnings: []
  - name: and it says so only then
    needs: CSIServiceAccountTokenSecrets
    object: {spec: {serviceAccountTokenInSecrets: false}}
    errors: [spec.serviceAccountTokenInSecrets Invalid]
  - name: a node's limit is refreshed every ten seconds at most
    needs: MutableCSINodeAllocatableCount
    object: {spec: {nodeAllocatableUpdatePeriodSeconds: 9}}
    errors: [spec.nodeAllocatableUpdatePeriodSeconds Invalid]
  - name: by default a missing driver keeps no Pod from a node
    needs: VolumeLimitScaling
    contains: {spec: {preventPodSchedulingIfMissing: false}}
---
base:
  apiVersion: storage.k8s.io/v1
  kind: CSINode
  metadata: {name: worker-1}
  spec: {drivers: [{name: disk.example.com, nodeID: n1}]}
cases:
  - name: a node's ID may have 256 bytes
    object: {spec: {drivers: {"0": {nodeID: {$repeat: 256, text: a}, allocatable: {count: 0}}}}}
  - name: but no more, and its count is not negative
    object: {spec: {drivers: {"0": {nodeID: {$repeat: 257, text: a}, allocatable: {count: -1}}}}}
    errors: ["spec.drivers[0].nodeID Invalid", "spec.drivers[0].allocatable.count Invalid"]
  - name: a driver's name is lowered letter by letter
    object: {spec: {drivers: {"0": {name: "D\u0130SK"}}}}
  - name: drivers are distinct
    object: {spec: {drivers: [{name: a, nodeID: n1}, {name: a}]}}
    errors: ["spec.drivers[1].name Duplicate", "spec.drivers[1].nodeID Required"]
  - name: topology keys are distinct label keys
    object: {spec: {drivers: {"0": {topologyKeys: [zone, zone, ""]}}}}
    errors: ["spec.drivers[0] Duplicate", "spec.drivers[0] Required", "spec.drivers[0] Invalid"]
  - name: drivers may come and go
    old: {}
    object: {spec: {drivers: [{name: other, nodeID: n2}]}}
  - name: one that stays cannot change
    needs: CSINodeDriversPath
    without: MutableCSINodeAllocatableCount
    old: {}
    object: {spec: {drivers: {"0": {allocatable: {count: 8}}}}}
    errors: ["spec.drivers Invalid: spec.drivers[0].allocatable.count"]
  - name: a driver's limit may change
    needs: MutableCSINodeAllocatableCount
    old: {}
    object: {spec: {drivers: {"0": {allocatable: {count: 8}}}}}
  - name: at first a change was reported at the name of a type
    without: CSINodeDriversPath
    old: {}
    object: {spec: {drivers: {"0": {nodeID: n2}}}}
    errors: [CSINodeDriver Invalid]
  - name: a missing name is only missing
    needs: EmptyDriverNameIsOnlyRequired
    object: {spec: {drivers: {"0": {name: null}}}}
    errors: ["spec.drivers[0].name Required"]
---
base: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: zone-a}, storageClassName: quick}
cases:
  - name: a capacity may be zero, and the largest volume is not checked
    object: {capacity: 0, maximumVolumeSize: -1}
  - name: class, topology and capacity are well formed
    object: {storageClassName: Quick, capacity: -1, nodeTopology: {matchLabels: {a: "-"}}}
    errors: [storageClassName Invalid, capacity Invalid, nodeTopology.matchLabels Invalid]
  - name: a class is named
    needs: CapacityClassRequired
    object: {storageClassName: null}
    errors: [storageClassName Required]
  - name: a class is named, before
    without: CapacityClassRequired
    object: {storageClassName: null}
    errors: [storageClassName Invalid]
  - name: a beta label gets a warning
    object: {nodeTopology: {matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}}
    warnings: ["nodeTopology.matchExpressions[0].key deprecated-node-label"]
  - name: only the amounts may change
    old: {}
    object: {capacity: 1Ti, storageClassName: other, nodeTopology: {}}
    errors: [storageClassName Invalid, nodeTopology Invalid]
