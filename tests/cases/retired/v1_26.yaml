base:
  apiVersion: resource.k8s.io/v1alpha1
  kind: ResourceClaim
  metadata: {name: gpu}
  spec: {resourceClassName: gpu.example.com}
options: {kubernetesVersion: "1.26"}
cases:
  - name: defaults
    contains: {spec: {allocationMode: WaitForFirstConsumer}}
  - name: a faulty spec
    object: {spec: {resourceClassName: null, allocationMode: Later, parametersRef: {}}}
    errors:
      - spec.resourceClassName Invalid
      - spec.allocationMode NotSupported
      - spec.parametersRef.kind Required
      - spec.parametersRef.name Required
  - name: the spec may not change
    old: {}
    object: {spec: {allocationMode: Immediate}}
    errors: ["spec Invalid: spec.allocationMode"]
  - name: a reservation needs an allocation
    old: {}
    subresource: status
    object: {status: {reservedFor: [{resource: pods, name: a, uid: a}]}}
    errors: [status.reservedFor Forbidden]
  - name: so does a deallocation
    old: {}
    subresource: status
    object: {status: {deallocationRequested: true}}
    errors: [status Forbidden]
---
base:
  apiVersion: resource.k8s.io/v1alpha1
  kind: ResourceClaim
  metadata: {name: gpu}
  spec: {resourceClassName: gpu.example.com}
  status:
    driverName: GPU.example.com
    allocation: {shareable: true}
    reservedFor: [{resource: pods, name: a, uid: a}]
options: {kubernetesVersion: "1.26"}
cases:
  - name: a status at its limits
    old: {}
    subresource: status
    object:
      status:
        driverName: {$repeat: 63, text: a}
        allocation: {resourceHandle: {$repeat: 16384, text: a}}
        reservedFor: {$repeat: 32, item: {resource: pods, name: p$i, uid: u$i}}
  - name: a status beyond its limits
    old: {}
    subresource: status
    object:
      status:
        driverName: {$repeat: 64, text: a}
        allocation: {resourceHandle: {$repeat: 16385, text: a}}
        reservedFor: {$repeat: 33, item: {resource: pods, name: p$i, uid: u$i}}
    errors: [status.driverName TooLong, status.allocation.resourceHandle TooLong, "status.reservedFor TooLong: 33 items"]
  - name: a faulty allocation
    old: {}
    subresource: status
    object: {status: {driverName: null, allocation: {availableOnNodes: {}}}}
    errors: [status.driverName Required, status.allocation.availableOnNodes.nodeSelectorTerms Required]
  - name: faulty consumers of a claim that is not shared
    old: {}
    subresource: status
    object: {status: {allocation: {shareable: false}, reservedFor: [{}, {}]}}
    errors:
      - status.reservedFor[0].resource Required
      - status.reservedFor[0].name Required
      - status.reservedFor[0].uid Required
      - status.reservedFor[1].uid Duplicate
      - "status.reservedFor Forbidden: shareable"
  - name: a claim that is being deleted keeps its consumers
    old: {metadata: {deletionTimestamp: "2023-01-01T00:00:00Z"}}
    subresource: status
  - name: but gains none
    old: {metadata: {deletionTimestamp: "2023-01-01T00:00:00Z"}}
    subresource: status
    object: {status: {reservedFor: {"0": {name: b}}}}
    errors: ["status.reservedFor Forbidden: only be removed"]
  - name: deallocation of a free claim
    old: {}
    subresource: status
    object: {status: {deallocationRequested: true, reservedFor: null}}
  - name: deallocation of a claim in use
    old: {}
    subresource: status
    object: {status: {deallocationRequested: true}}
    errors: ["status.deallocationRequested Forbidden: in use"]
  - name: deallocation ends with the allocation
    old: {status: {deallocationRequested: true}}
    subresource: status
    object: {status: null}
  - name: and cannot be called off
    old: {status: {deallocationRequested: true}}
    subresource: status
    errors: [status.deallocationRequested Forbidden]
---
base:
  apiVersion: resource.k8s.io/v1alpha1
  kind: ResourceClaimTemplate
  metadata: {name: gpu}
  spec: {metadata: {labels: {team: ml}}, spec: {resourceClassName: gpu.example.com}}
options: {kubernetesVersion: "1.26"}
cases:
  - name: defaults
    contains: {spec: {spec: {allocationMode: WaitForFirstConsumer}}}
  - name: a faulty template
    object: {spec: {metadata: {name: gpu, uid: a, labels: {team: a b}}, spec: {resourceClassName: GPU}}}
    errors:
      - spec.metadata.name Forbidden
      - spec.metadata.uid Forbidden
      - spec.metadata.labels Invalid
      - spec.spec.resourceClassName Invalid
  - name: the template may not change
    old: {}
    object: {spec: {metadata: {labels: {team: web}}}}
    errors: [spec Invalid]
---
base: {apiVersion: resource.k8s.io/v1alpha1, kind: ResourceClass, metadata: {name: gpu}, driverName: gpu.example.com}
options: {kubernetesVersion: "1.26"}
cases:
  - name: it has no namespace
    object: {metadata: {namespace: ml}}
    contains: {metadata: {namespace: null}}
  - name: a faulty class
    object: {driverName: null, suitableNodes: {}, parametersRef: {namespace: a.b}}
    errors:
      - driverName Required
      - driverName Invalid
      - suitableNodes.nodeSelectorTerms Required
      - parametersRef.kind Required
      - parametersRef.name Required
      - parametersRef.namespace Invalid
  - name: the driver may change
    old: {}
    object: {driverName: tpu.example.com}
---
base: {apiVersion: resource.k8s.io/v1alpha1, kind: PodScheduling, metadata: {name: trainer}}
options: {kubernetesVersion: "1.26"}
cases:
  - name: the most nodes
    object: {spec: {selectedNode: Not Checked, potentialNodes: {$repeat: 128, item: node-$i}}}
  - name: too many nodes
    object: {spec: {potentialNodes: {$repeat: 129, item: node-$i}}}
    errors: [spec.potentialNodes TooLong]
  - name: a repeat is not judged again
    object: {spec: {potentialNodes: [Node, Node]}}
    errors: ["spec.potentialNodes[0] Invalid", "spec.potentialNodes[1] Duplicate"]
  - name: a faulty status
    old: {}
    subresource: status
    object: {status: {resourceClaims: [{name: gpu}, {name: gpu, unsuitableNodes: [Node]}]}}
    errors: ["status.resourceClaims[1] Duplicate", "status.resourceClaims[1].unsuitableNodes[0] Invalid"]
