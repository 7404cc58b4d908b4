base: {apiVersion: v1, kind: Node, metadata: {name: worker-1}}
cases:
  - name: a create keeps the status, and all capacity is allocatable
    object: {spec: {configSource: {}}, status: {capacity: {cpu: 1500u}}}
    contains: {spec: {configSource: null}, status: {allocatable: {cpu: 2m}}}
    warnings: []
  - name: capacity is not negative, and pods are whole
    object: {status: {capacity: {cpu: -1}, allocatable: {pods: 1.5}}}
    errors: [status.capacity.cpu Invalid, status.allocatable.pods Invalid]
  - name: bad capacity is also reported as allocatable
    object: {status: {capacity: {cpu: -1}}}
    errors: [status.capacity.cpu Invalid, status.allocatable.cpu Invalid]
  - name: unless that is spelled out as empty
    object: {status: {capacity: {cpu: -1}, allocatable: {}}}
    errors: [status.capacity.cpu Invalid]
  - name: swap has a size
    object: {status: {nodeInfo: {swap: {capacity: 0}}}}
    errors: [metadata.nodeSwapStatus.capacity Invalid]

  - name: a taint has a key and an effect
    object: {spec: {taints: [{value: a b}, {key: gpu, effect: Never}]}}
    errors:
      - metadata.taints[0].key Invalid
      - metadata.taints[0].value Invalid
      - metadata.taints[0].effect Required
      - metadata.taints[1].effect NotSupported
  - name: a key has each effect once
    object:
      spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoExecute}, {key: gpu, value: x, effect: NoSchedule}]}
    errors: ["metadata.taints[2] Duplicate"]
  - name: taints in the old annotation are checked, in any letter case
    object: {metadata: {annotations: {scheduler.alpha.kubernetes.io/taints: '[{"KEY": "gpu", "note": 1}]'}}}
    errors: ["metadata.annotations.scheduler.alpha.kubernetes.io/taints[0].effect Required"]
  - name: the old annotations are JSON
    object:
      metadata: {annotations: {scheduler.alpha.kubernetes.io/taints: "[] []", scheduler.alpha.kubernetes.io/preferAvoidPods: "[]"}}
    errors: [metadata.annotations Invalid, metadata.annotations.AvoidPods Invalid]
  - name: pods to avoid are named by their controller
    object:
      metadata:
        annotations:
          scheduler.alpha.kubernetes.io/preferAvoidPods: >
            {"preferAvoidPods": [{}, {"podSignature": {"podController": {"controller": false}}}]}
    errors:
      - metadata.annotations.scheduler.alpha.kubernetes.io/preferAvoidPods[0].PodSignature Required
      - metadata.annotations.scheduler.alpha.kubernetes.io/preferAvoidPods[1].PodSignature.PodController.Controller Invalid

  - name: pods may have a range of each family
    object: {spec: {podCIDRs: [10.1.0.0/24, "fd00::/64"]}}
    contains: {spec: {podCIDR: 10.1.0.0/24}}
  - name: but not two of one
    object: {spec: {podCIDRs: [10.1.0.0/24, 10.2.0.0/24]}}
    errors: [spec.podCIDRs Invalid]
  - name: podCIDR wins over a list that disagrees
    object: {spec: {podCIDR: 10.1.0.0/24, podCIDRs: [nonsense]}}
    contains: {spec: {podCIDRs: [10.1.0.0/24]}}
  - name: a malformed range hides the families
    object: {spec: {podCIDRs: [10.1.0.0, "fd00::/64"]}}
    errors: ["spec.podCIDRs[0] Invalid", spec.podCIDRs Internal, spec.podCIDRs Invalid]
  - name: host bits and an externalID only warn
    needs: AddressWarnings
    without: StrictIPCIDRValidation
    object: {spec: {podCIDR: 10.1.0.1/24, externalID: i-1}}
    warnings: ["spec.podCIDRs[0] ambiguous-cidr", spec.externalID deprecated-field]

  - name: an update may set the range and the provider, and leaves the status
    old: {status: {capacity: {cpu: 2}}}
    object: {spec: {podCIDR: 10.1.0.0/24, providerID: "cloud://1"}, status: {capacity: {cpu: -1}}}
    contains: {status: {capacity: {cpu: "2"}}}
  - name: but not change them
    without: ProviderChangesInvalid
    old: {spec: {podCIDRs: [10.1.0.0/24], providerID: "cloud://1"}}
    object: {spec: {podCIDRs: [10.1.0.0/24, "fd00::/64"], providerID: "cloud://2", externalID: i-1}}
    errors: [spec.podCIDRs Forbidden, spec.providerID Forbidden, spec.externalID Forbidden]
  - name: a manifest inherits them from the live node
    unconfirmed: the server leaves this merge to kubectl apply
    old: {metadata: {uid: one}, spec: {podCIDR: 10.1.0.0/24, providerID: "cloud://1"}}
    contains: {spec: {podCIDRs: [10.1.0.0/24], providerID: "cloud://1"}}
  - name: but not from another manifest
    without: ProviderChangesInvalid
    old: {spec: {providerID: "cloud://1"}}
    errors: [spec.providerID Forbidden]
  - name: a lost provider is Invalid
    needs: ProviderChangesInvalid
    old: {spec: {providerID: "cloud://1"}}
    errors: [spec.providerID Invalid]
  - name: a repeated address blocks every update
    old: {status: {addresses: [{type: Hostname, address: a}, {type: Hostname, address: a}]}}
    errors: ["status.addresses[1] Duplicate"]
  - name: a repeated range was a duplicate too
    needs: RepeatedPodRangeErrors
    object: {spec: {podCIDRs: [192.0.2.0/24, 192.0.2.0/24]}}
    errors: [spec.podCIDRs Invalid, "spec.podCIDRs[1] Duplicate"]
  - name: a strict range has no host bits
    needs: StrictIPCIDRValidation
    object: {spec: {podCIDRs: [192.0.2.1/24, "2001:db8::/64"]}}
    errors: ["spec.podCIDRs[0] Invalid"]
  - name: declared features are names in order
    needs: NodeDeclaredFeatures
    object: &features {status: {declaredFeatures: [Swap/limited, Resize, Resize, Zone-a]}}
    errors: ["status.declaredFeatures[1] Invalid", "status.declaredFeatures[2] Duplicate", "status.declaredFeatures[3] Invalid"]
  - name: or are dropped
    without: NodeDeclaredFeatures
    object: *features
  - name: later a change of provider is invalid
    needs: ProviderChangesInvalid
    old: {spec: {providerID: "cloud://1"}}
    object: {spec: {providerID: "cloud://2"}}
    errors: [spec.providerID Invalid]
---
base: {apiVersion: v1, kind: Node, metadata: {name: worker-2}}
cases:
  - name: pod ranges cannot be cleared
    needs: ClearedPodRangesInvalid
    old: &ranged {metadata: {resourceVersion: "1"}, spec: {podCIDRs: [10.1.0.0/24]}}
    object: {metadata: {resourceVersion: "1"}}
    errors: [spec.podCIDRs Invalid]
  - name: pod ranges cannot be cleared, before
    without: ClearedPodRangesInvalid
    old: *ranged
    object: {metadata: {resourceVersion: "1"}}
    errors: [spec.podCIDRs Forbidden]
  - name: those who turn off preemption have distinct label keys
    needs: InPlacePodVerticalScalingSchedulerPreemption
    object: {spec: {podPreemptionPolicy: {disableResizePreemption: [example.com/scaler, "a b", example.com/scaler]}}}
    errors: ["spec.podPreemptionPolicy.disableResizePreemption[1] Invalid", "spec.podPreemptionPolicy.disableResizePreemption[2] Duplicate"]
  - name: and are twenty at most
    needs: InPlacePodVerticalScalingSchedulerPreemption
    object: {spec: {podPreemptionPolicy: {disableResizePreemption: {$repeat: 21, item: owner-$i}}}}
    errors: [spec.podPreemptionPolicy.disableResizePreemption TooMany]
  - name: a closed gate drops a runtime's support of cgroup namespaces
    object: {status: {runtimeHandlers: [{name: runc, features: {userNamespaces: true, cgroupNamespaces: true}}]}}
    contains: {status: {runtimeHandlers: [{features: {userNamespaces: true, cgroupNamespaces: null}}]}}
