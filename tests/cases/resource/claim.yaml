base:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: gpu}
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
cases:
  - name: a request is for one device by default, and its gated capacity is dropped
    without: [DRAConsumableCapacity, ClaimGatesDropAll]
    object: {spec: {devices: {requests: {"0": {exactly: {tolerations: [{key: hot}], capacity: {requests: {memory: 1Gi}}}}}}}}
    contains:
      spec: {devices: {requests: [{exactly: {allocationMode: ExactCount, count: 1, tolerations: [{operator: Equal}], capacity: null}}]}}
  - name: a claim may be empty
    object: {spec: null}
  - name: administrative access depends on the namespace, which is not checked
    object: {spec: {devices: {requests: {"0": {exactly: {adminAccess: true}}}}}}
    unconfirmed: the server looks up the labels of the namespace
  - name: a request has a name of its own and one form
    without: DeclaredDeviceRules
    object: {spec: {devices: {requests: [{name: a}, {name: a, exactly: {deviceClassName: c}, firstAvailable: [{name: b}]}, {exactly: {}}]}}}
    errors:
      - spec.devices.requests[0] Required
      - spec.devices.requests[1] Invalid
      - spec.devices.requests[1].firstAvailable[0].deviceClassName Required
      - spec.devices.requests[1].name Duplicate
      - spec.devices.requests[2].name Invalid
      - spec.devices.requests[2].exactly.deviceClassName Required
  - name: the count fits the mode
    object:
      spec:
        devices:
          requests:
            - name: gpu
              firstAvailable:
                - {name: a, deviceClassName: c, allocationMode: All}
                - {name: b, deviceClassName: c, allocationMode: All, count: 1}
                - {name: c, deviceClassName: c, count: -1}
                - {name: d, deviceClassName: c, allocationMode: Some}
    errors:
      - spec.devices.requests[0].firstAvailable[1].count Invalid
      - spec.devices.requests[0].firstAvailable[2].count Invalid
      - spec.devices.requests[0].firstAvailable[3].allocationMode NotSupported
  - name: tolerations are well formed
    options: {featureGates: {DRADeviceTaints: true}}
    object: {spec: {devices: {requests: {"0": {exactly: {tolerations: [{key: "-", value: "-"}, {operator: Exists, value: a, effect: PreferNoSchedule}]}}}}}}
    errors:
      - spec.devices.requests[0].exactly.tolerations[0].key Invalid
      - spec.devices.requests[0].exactly.tolerations[0].value Invalid
      - spec.devices.requests[0].exactly.tolerations[1].value Invalid
      - spec.devices.requests[0].exactly.tolerations[1].effect NotSupported
  - name: tolerations are not counted
    object: {spec: {devices: {requests: {"0": {exactly: {tolerations: {$repeat: 17, item: {key: k$i}}}}}}}}
  - name: the lists at their limits
    object:
      spec:
        devices:
          requests: {$repeat: 32, item: {name: r$i, firstAvailable: {$repeat: 8, item: {name: s$i, deviceClassName: c}}}}
          constraints: {$repeat: 32, item: {matchAttribute: example.com/numa, requests: {$repeat: 32, item: r$i/s8}}}
          config: {$repeat: 32, item: {opaque: {driver: example.com, parameters: {}}}}
  - name: the lists past their limits
    object:
      spec:
        devices:
          requests: {$repeat: 33, item: {name: r$i, exactly: {deviceClassName: c}}}
          constraints: {$repeat: 33, item: {matchAttribute: example.com/numa}}
          config: {$repeat: 33, item: {opaque: {driver: example.com, parameters: {}}}}
    errors: [spec.devices.requests TooMany, spec.devices.constraints TooMany, spec.devices.config TooMany]
  - name: nine alternatives
    object: {spec: {devices: {requests: [{name: gpu, firstAvailable: {$repeat: 9, item: {name: s$i, deviceClassName: c}}}]}}}
    errors: ["spec.devices.requests[0].firstAvailable TooMany"]
  - name: a reference names a request of the claim, once
    object: {spec: {devices: {config: [{requests: [gpu, gpu, cpu, gpu/big]}]}}}
    errors:
      - spec.devices.config[0].requests[1] Duplicate
      - spec.devices.config[0].requests[2] Invalid
      - spec.devices.config[0].requests[3] Invalid
      - spec.devices.config[0].opaque Required
  - name: of two requests with one name, a reference means the last
    without: DeclaredDeviceRules
    object:
      spec:
        devices:
          requests: [{name: a, firstAvailable: [{name: big, deviceClassName: c}]}, {name: a, exactly: {deviceClassName: c}}]
          constraints: [{requests: [a/big], matchAttribute: example.com/numa}]
    errors: ["spec.devices.requests[1].name Duplicate", "spec.devices.constraints[0].requests[0] Invalid"]
  - name: a constraint names an attribute with its domain
    without: DeclaredDeviceRules
    object:
      spec:
        devices:
          constraints:
            - {}
            - matchAttribute: numa
            - distinctAttribute: /numa
            - matchAttribute: {$repeat: 32, text: a, before: Example.com/}
            - matchAttribute: {$repeat: 33, text: a, before: example.com/}
            - matchAttribute: example.com/
            - matchAttribute: a/b/c
            - {matchAttribute: example.com/numa, distinctAttribute: "-"}
    errors:
      - spec.devices.constraints[0].matchAttribute Required
      - spec.devices.constraints[1].matchAttribute Invalid
      - spec.devices.constraints[2].distinctAttribute Required
      - spec.devices.constraints[4].matchAttribute TooLong
      - spec.devices.constraints[5].matchAttribute Required
  - name: labels may change
    old: {}
    object: {metadata: {labels: {team: render}}}
  - name: the spec cannot
    old: {}
    object: {spec: {devices: {requests: {"0": {exactly: {count: 2}}}}}}
    errors: ["spec Invalid: spec.devices.requests[0].exactly.count"]
  - name: a changed spec is checked too
    without: DeclaredDeviceRules
    old: {}
    object: {metadata: {finalizers: [cleanup]}, spec: {devices: {requests: {"0": {exactly: {count: -1}}}}}}
    errors: [spec Invalid, "spec.devices.requests[0].exactly.count Invalid", "metadata.finalizers[0] Invalid"]
  - name: a repeat is reported at its item, and a request in both forms is not looked into
    needs: DeclaredDeviceRules
    object: {spec: {devices: {requests: [{name: a}, {name: a, exactly: {count: -1}, firstAvailable: [{name: B, deviceClassName: c}]}]}}}
    errors: ["spec.devices.requests[0] Required", "spec.devices.requests[1] Duplicate", "spec.devices.requests[1] Invalid"]
  - name: but for what the API declares
    needs: DeclaredDeviceRulesGoOn
    object:
      spec:
        devices:
          requests: {"0": {firstAvailable: [{name: b, allocationMode: Some}]}}
          constraints: [{matchAttribute: example.com/numa, distinctAttribute: numa}]
    errors:
      - spec.devices.requests[0] Invalid
      - spec.devices.requests[0].firstAvailable[0].deviceClassName Required
      - spec.devices.requests[0].firstAvailable[0].allocationMode NotSupported
      - spec.devices.constraints[0].distinctAttribute Invalid
  - name: a constraint has one of two forms
    needs: [DRAConsumableCapacity, DeclaredDeviceRules]
    object: {spec: {devices: {constraints: [{}, {distinctAttribute: /numa}, {matchAttribute: example.com/}]}}}
    errors:
      - spec.devices.constraints[0] Required
      - spec.devices.constraints[1].distinctAttribute Invalid
      - spec.devices.constraints[2].matchAttribute Invalid
  - name: a closed gate drops tolerations
    needs: ClaimGatesDropAll
    without: DRADeviceTaints
    object: {spec: {devices: {requests: {"0": {exactly: {tolerations: [{key: "-"}]}}}}}}
    contains: {spec: {devices: {requests: [{exactly: {tolerations: null}}]}}}
  - name: a changed spec is only refused
    needs: DeclaredDeviceRules
    old: {}
    object: {spec: {devices: {requests: {"0": {exactly: {count: -1}}}}}}
    errors: [spec Invalid]
---
base:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata: {name: gpu}
  spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}}
cases:
  - name: a template gets a claim's defaults
    contains: {spec: {spec: {devices: {requests: [{exactly: {count: 1}}]}}}}
  - name: it has a claim's rules, and no name inside
    object: {spec: {metadata: {name: a, labels: {team: render}}, spec: {devices: {requests: [{name: gpu}]}}}}
    errors: [spec.metadata.name Forbidden, "spec.spec.devices.requests[0] Required"]
  - name: even an empty list counts as set in its metadata
    object: {spec: {metadata: {finalizers: [], ownerReferences: [], managedFields: [], creationTimestamp: null}}}
    errors: [spec.metadata.finalizers Forbidden, spec.metadata.ownerReferences Forbidden, spec.metadata.managedFields Forbidden]
  - name: its spec cannot change
    old: {}
    object: {spec: {metadata: {labels: {team: render}}}}
    errors: ["spec Invalid: spec.metadata.labels[team]"]
  - name: a changed template is checked too
    old: {}
    object: {metadata: {finalizers: [cleanup]}, spec: {metadata: {name: a}}}
    errors: [spec Invalid, spec.metadata.name Forbidden, "metadata.finalizers[0] Invalid"]
---
base:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata: {name: share}
  spec:
    spec:
      devices:
        requests:
          - {name: a, exactly: {deviceClassName: gpu, capacity: {requests: {video-memory: 1Gi}}}}
          - {name: b, firstAvailable: [{name: c, deviceClassName: gpu, capacity: {requests: {memory: -1}}}]}
        constraints: [{matchAttribute: a/b/c}]
needs: DRAConsumableCapacity
cases:
  - name: a claim asks for capacity by a name that a device can have, and for none below 0
    needs: TightenedDeviceRules
    errors:
      - spec.spec.devices.requests[0].exactly.capacity.requests Invalid
      - spec.spec.devices.requests[1].firstAvailable[0].capacity.requests[memory] Invalid
      - spec.spec.devices.constraints[0].matchAttribute Invalid
  - name: before, none of that was checked
    without: TightenedDeviceRules
  - name: and an update may keep it
    old: {}
    object: {metadata: {labels: {team: video}}}
    unconfirmed: only an earlier release stores the old object
