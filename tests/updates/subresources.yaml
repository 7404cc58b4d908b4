base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: till}
  spec:
    selector: {matchLabels: {app: till}}
    template:
      metadata: {labels: {app: till}}
      spec:
        containers: [{name: app, image: till:1}]
cases:
  - name: a Scale replaces the count
    subresource: scale
    old: {}
    object: {apiVersion: autoscaling/v1, kind: Scale, spec: {selector: null, template: null, replicas: 3}}
    contains: {kind: Scale, spec: {replicas: 3}}
  - name: it has no other field
    subresource: scale
    old: {}
    object: {apiVersion: autoscaling/v1, kind: Scale, spec: {template: null}}
    errors: [spec.selector UnknownField]
  - name: a patch sees the Scale, not its owner
    subresource: scale
    patch: {json: [{op: test, path: /kind, value: Scale}, {op: test, path: /spec, value: {replicas: 1}}]}
  - name: the count is not negative
    subresource: scale
    patch: {merge: {spec: {replicas: -1}}}
    errors: [spec.replicas Invalid]
  - name: nor is the name another
    subresource: scale
    patch: {merge: {metadata: {name: other}}}
    errors: [metadata.name Invalid]
---
base: {apiVersion: pottery.example.com/v1, kind: Kiln, metadata: {name: east}, spec: {fuel: Gas}}
crds: [kilns.yaml]
cases:
  - name: a custom kind says where its count is
    subresource: scale
    patch: {json: [{op: test, path: /spec/replicas, value: 2}, {op: replace, path: /spec/replicas, value: 5}]}
  - name: and its own rules judge it
    subresource: scale
    patch: {merge: {spec: {replicas: -1}}}
    errors: [.spec.shelves Invalid]
---
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: till}
  spec:
    initContainers:
      - {name: setup, image: setup:1, resources: {requests: {cpu: 1}}}
      - {name: proxy, image: proxy:1, restartPolicy: Always, resources: {requests: {cpu: 1}}}
    containers: [{name: app, image: till:1, resources: {requests: {cpu: 1, memory: 1Gi}, limits: {memory: 2Gi}}}]
needs: [ResizeSubresource, InPlacePodVerticalScaling]
cases:
  - name: a resize changes the amounts, and nothing else
    subresource: resize
    patch: {strategic: {metadata: {labels: {a: b}}, spec: {containers: [{name: app, image: till:2, resources: {requests: {cpu: 2}}}]}}}
    contains: {metadata: {labels: null}, spec: {containers: [{image: till:1, resources: {requests: {cpu: "2"}}}]}}
  - name: the name's prefix is written too
    needs: PodPartsWritePrefix
    subresource: resize
    patch: {merge: {metadata: {generateName: Not_A_Name}}}
    errors: [metadata.generateName Invalid]
  - name: the usual rules hold
    subresource: resize
    old: {}
    object: {spec: {containers: {"0": {resources: {requests: {memory: 3Gi}}}}}}
    errors: ["spec.containers[0].resources.requests Invalid"]
  - name: no amount is removed
    subresource: resize
    old: {}
    object: {spec: {containers: {"0": {resources: {limits: null}}}}}
    errors: ["spec.containers[0].resources.limits Forbidden: memory"]
  - name: only cpu and memory change
    subresource: resize
    old: {}
    object: {spec: {containers: {"0": {resources: {requests: {ephemeral-storage: 1Gi}}}}}}
    errors: [spec Forbidden]
  - name: nor does the resize policy
    subresource: resize
    old: {}
    object: {spec: {containers: {"0": {resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}}}}
    errors: ["spec Forbidden: resizePolicy"]
  - name: though a list that was empty may get anything
    subresource: resize
    old: {spec: {initContainers: {"1": {resources: {requests: {ephemeral-storage: 1Gi}}}}}}
    object: {spec: {initContainers: {"1": {resources: {requests: {ephemeral-storage: 1Gi}, limits: {ephemeral-storage: 1Gi}}}}}}
  - name: the class of service stays
    subresource: resize
    old: {spec: {initContainers: null, containers: {"0": {resources: null}}}}
    object: {spec: {initContainers: null, containers: {"0": {resources: {limits: null}}}}}
    errors: ["spec Invalid: BestEffort"]
  - name: the containers stay
    subresource: resize
    old: {}
    object: {spec: {initContainers: null}}
    errors: [spec.initContainers Forbidden]
  - name: a sidecar is resized
    subresource: resize
    old: {}
    object: {spec: {initContainers: {"1": {resources: {requests: {cpu: 2}}}}}}
  - name: another init container is not
    without: InPlacePodVerticalScalingInitContainers
    subresource: resize
    old: {}
    object: &setup {spec: {initContainers: {"0": {resources: {requests: {cpu: 2}}}}}}
    errors: [spec Forbidden]
  - name: until it is
    needs: InPlacePodVerticalScalingInitContainers
    subresource: resize
    old: {}
    object: *setup
  - name: a memory limit is lowered
    without: MemoryLimitOnlyGrows
    subresource: resize
    old: {}
    object: &lowered {spec: {containers: {"0": {resources: {limits: {memory: 1500Mi}}}}}}
  - name: or not
    needs: MemoryLimitOnlyGrows
    subresource: resize
    old: {}
    object: *lowered
    errors: ["spec.containers[0].resources.limits[memory] Forbidden"]
  - name: a Windows pod is not resized
    subresource: resize
    old: {spec: {os: {name: windows}}}
    errors: [" Forbidden: Windows"]
---
base: {apiVersion: v1, kind: Pod, metadata: {name: till}, spec: {containers: [{name: app, image: till:1}]}}
cases:
  - name: an older cluster has no resize
    without: InPlacePodVerticalScaling
    subresource: resize
    old: {}
    errors: [" Forbidden: no resize subresource"]
  - name: an ephemeral container is added, and nothing else changes
    subresource: ephemeralcontainers
    old: {}
    object: {spec: {hostPID: true, ephemeralContainers: [{name: look, image: shell:1, targetContainerName: app}]}}
    contains: {spec: {hostPID: null, ephemeralContainers: [{name: look}]}}
  - name: but for the name's prefix
    needs: PodPartsWritePrefix
    subresource: ephemeralcontainers
    patch: {merge: {metadata: {generateName: Not_A_Name}}}
    errors: [metadata.generateName Invalid]
  - name: which at first stayed too
    without: PodPartsWritePrefix
    subresource: ephemeralcontainers
    patch: {merge: {metadata: {generateName: Not_A_Name}}}
  - name: a new container has the rules of one
    subresource: ephemeralcontainers
    patch: {strategic: {spec: {ephemeralContainers: [{name: app, image: shell:1, ports: [{containerPort: 80}]}]}}}
    errors: ["spec.ephemeralContainers[0].name Duplicate", "spec.ephemeralContainers[0].ports Forbidden"]
  - name: and stays as it is
    each: [[], [{name: look, image: shell:2}]]
    subresource: ephemeralcontainers
    old: {metadata: {uid: u}, spec: {ephemeralContainers: [{name: look, image: shell:1}]}}
    object: {spec: {ephemeralContainers: $each}}
    errors: [spec.ephemeralContainers Forbidden]
  - name: a mirror pod gets none
    subresource: ephemeralcontainers
    old: {metadata: {annotations: {kubernetes.io/config.mirror: x}}, spec: {nodeName: one}}
    errors: [" Forbidden: mirror"]
---
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: cache}
  spec:
    containers: [{name: app, image: cache:1}]
    volumes: [{name: shm, emptyDir: {medium: Memory, sizeLimit: 1Gi}}, {name: disk, emptyDir: {sizeLimit: 1Gi}}]
needs: InPlacePodVerticalScalingMemoryBackedVolumes
cases:
  - name: a volume in memory is resized
    subresource: resize
    old: {}
    object: {spec: {volumes: {"0": {emptyDir: {sizeLimit: 2Gi}}}}}
    contains: {spec: {volumes: [{emptyDir: {sizeLimit: 2Gi}}, {name: disk}]}}
  - name: or loses its limit
    needs: MemoryVolumeLimitsComeAndGo
    subresource: resize
    old: {}
    object: {spec: {volumes: {"0": {emptyDir: {sizeLimit: null}}}}}
  - name: one on disk is not
    subresource: resize
    old: {}
    object: {spec: {volumes: {"1": {emptyDir: {sizeLimit: 2Gi}}}}}
    errors: ["spec.volumes[1].emptyDir.sizeLimit Forbidden"]
  - name: volumes keep their names and all else
    subresource: resize
    old: {}
    object: {spec: {volumes: {"0": {name: memory}, "1": {emptyDir: {medium: Memory}}}}}
    errors: ["spec.volumes[0].name Forbidden", "spec.volumes[1] Forbidden"]
  - name: and their number
    subresource: resize
    old: {}
    object: {spec: {volumes: null}}
    errors: [spec.volumes Forbidden]
