base:
  apiVersion: extensions/v1beta1
  kind: HorizontalPodAutoscaler
  metadata: {name: shop}
  spec: {maxReplicas: 1, scaleRef: {kind: ReplicationController, name: shop, subresource: scale}}
options: {kubernetesVersion: "1.1"}
cases:
  - name: defaults
    contains: {spec: {minReplicas: 1, cpuUtilization: {targetPercentage: 80}}}
  - name: below 1
    object: {spec: {minReplicas: 0, maxReplicas: 0, cpuUtilization: {}}}
    errors: [spec.minReplicas Invalid, spec.maxReplicas Invalid, spec.cpuUtilization.targetPercentage Invalid]
  - name: the maximum below the minimum
    object: {spec: {minReplicas: 2}}
    errors: ["spec.maxReplicas Invalid: minReplicas"]
  - name: another subresource
    object: {spec: {scaleRef: {subresource: status}}}
    errors: [spec.scaleRef.subresource NotSupported]
  - name: a malformed reference hides that
    object: {spec: {scaleRef: {kind: null, name: a/b, subresource: status}}}
    errors: [spec.scaleRef.kind Required, spec.scaleRef.name Invalid]
  - name: counts in the status
    old: {}
    subresource: status
    object: {status: {currentReplicas: -1, desiredReplicas: -1}}
    errors: [status.currentReplicas Invalid, status.desiredReplicas Invalid]
---
base: {apiVersion: extensions/v1beta1, kind: Scale, metadata: {name: shop}}
options: {kubernetesVersion: "1.1"}
cases:
  - name: no replicas
  - name: fewer than none
    object: {metadata: {name: Shop}, spec: {replicas: -1}}
    errors: [metadata.name Invalid, spec.replicas Invalid]
---
base:
  apiVersion: extensions/v1beta1
  kind: ClusterAutoscaler
  metadata: {name: ClusterAutoscaler}
  spec: {target: [{resource: CpuRequest, value: 1}]}
options: {kubernetesVersion: "1.1"}
cases:
  - name: at the limits
  - name: there is only one
    object: {metadata: {name: nodes, namespace: kube-system}}
    errors: [metadata.name Invalid, metadata.namespace Invalid]
  - name: beyond the limits
    object: {spec: {minNodes: -1, maxNodes: -2, target: [{value: 1.01}, {resource: MemoryRequest}]}}
    errors:
      - spec.minNodes Invalid
      - spec.maxNodes Invalid
      - spec.target[0].resource Required
      - spec.target[0].value Invalid
      - spec.target[1].value Invalid
  - name: no target
    object: {spec: {target: null}}
    errors: [spec.target Required]
---
base: {apiVersion: extensions/v1beta1, kind: ThirdPartyResource, metadata: {name: backup.example.com}}
options: {kubernetesVersion: "1.1"}
cases:
  - name: defaults
    object: {versions: [{name: v1}, {name: v2, apiGroup: stable}]}
    contains: {versions: [{apiGroup: extensions}, {apiGroup: stable}]}
  - name: versions have names of their own
    object: {versions: [{name: v1}, {name: v1}, {}]}
    errors: ["versions[1].name Duplicate", "versions[2].name Invalid"]
---
base: {apiVersion: extensions/v1beta1, kind: ThirdPartyResourceData, metadata: {name: Any/Text}}
options: {kubernetesVersion: "1.1"}
cases:
  - name: any name
  - name: no name
    object: {metadata: {name: null}}
    errors: [metadata.name Invalid]
---
base: {apiVersion: v1, kind: Event, metadata: {namespace: shop.eu}, involvedObject: {kind: Pod, namespace: shop.eu}}
options: {kubernetesVersion: "1.1"}
cases:
  - name: it needs no name
    unconfirmed: today's server has other rules
  - name: a node has no namespace
    object: {involvedObject: {kind: Node, namespace: null}}
    unconfirmed: today's server has other rules
  - name: a bad namespace, and another one
    object: {metadata: {namespace: Shop}}
    errors: [metadata.namespace Invalid, involvedObject.namespace Invalid]
    unconfirmed: today's server has other rules
---
base: {apiVersion: v1, kind: ListOptions}
options: {kubernetesVersion: "1.1"}
cases:
  - {name: no version, contains: {resourceVersion: "0"}}
  - {name: version 0, object: {resourceVersion: "0"}, contains: {resourceVersion: "0"}}
  - {name: another spelling of 0, object: {resourceVersion: "00"}, contains: {resourceVersion: "1"}}
  - name: the highest version
    object: {resourceVersion: "18446744073709551614"}
    contains: {resourceVersion: "18446744073709551615"}
  - {name: a version with no next, object: {resourceVersion: "18446744073709551615"}, errors: [resourceVersion Invalid]}
  - {name: a sign, object: {resourceVersion: "+1"}, errors: [resourceVersion Invalid]}
