options: {admission: true}
state:
  - {apiVersion: v1, kind: Namespace, metadata: {name: team}}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: share, namespace: team}
    spec: {hard: {limits.memory: 1Gi, requests.storage: 5Gi}}
base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: team}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: web, image: "web:1", resources: {limits: {memory: 512Mi}}}]}
cases:
  - name: replicas that just fit leave no room for a rollout
    warnings: [spec.strategy.rollingUpdate.maxSurge no-room-for-surge]
  - name: unless it adds no Pod
    each: [{type: Recreate}, {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}, {rollingUpdate: {maxSurge: 0%}}]
    object: {spec: {strategy: $each}}
    warnings: []
  - name: room for one more is enough
    object: {spec: {replicas: 1, strategy: {rollingUpdate: {maxSurge: 3}}}}
    warnings: []
  - name: one more does not
    object: {spec: {replicas: 3}}
    warnings: ["spec.template.spec.containers[0].resources.limits[memory] dependent-refused"]
  - name: nor do as many as there can be
    unconfirmed: the controller would go on trying
    object: {spec: {replicas: 2147483647}}
    warnings: ["spec.template.spec.containers[0].resources.limits[memory] dependent-refused"]
  - name: an init container needs the limits that the quota counts
    object: {spec: {template: {spec: {initContainers: [{name: setup, image: "setup:1"}]}}}}
    warnings: ["spec.template.spec.initContainers[0].resources.limits[memory] dependent-refused"]
  - name: each replica of a StatefulSet has its own claim
    object:
      kind: StatefulSet
      spec:
        podManagementPolicy: Parallel
        volumeClaimTemplates:
          - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}
    warnings: ["spec.volumeClaimTemplates[0].spec.resources.requests.storage dependent-refused"]
  - name: and each Pod its own ephemeral claim
    object:
      spec:
        template:
          spec:
            volumes:
              - name: scratch
                ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}}
    warnings: ["spec.template.spec.volumes[0].ephemeral.volumeClaimTemplate.spec.resources.requests.storage dependent-refused"]
  - name: a Job needs room for the Pods that run at once
    object: {apiVersion: batch/v1, kind: Job, spec: {replicas: null, selector: null, parallelism: 9, completions: 2, template: {spec: {restartPolicy: Never}}}}
    warnings: []
  - name: an update gets back what its old Pods use
    unconfirmed: needs Pods that run
    state:
      - {apiVersion: v1, kind: ResourceQuota, metadata: {name: share, namespace: team}, spec: {hard: {limits.memory: 1Gi}}, status: {used: {limits.memory: 1Gi}}}
    old: {}
    object: {spec: {template: {spec: {containers: {"0": {image: "web:2"}}}}}}
    warnings: [spec.strategy.rollingUpdate.maxSurge no-room-for-surge]
  - name: smaller Pods would leave room, but the first starts beside the old ones
    unconfirmed: needs Pods that run
    state:
      - {apiVersion: v1, kind: ResourceQuota, metadata: {name: share, namespace: team}, spec: {hard: {limits.memory: 1Gi}}, status: {used: {limits.memory: 1Gi}}}
    old: {}
    object: {spec: {template: {spec: {containers: {"0": {resources: {limits: {memory: 128Mi}}}}}}}}
    warnings: [spec.strategy.rollingUpdate.maxSurge no-room-for-surge]
  - name: scaling down starts no rollout
    unconfirmed: needs Pods that run
    state:
      - {apiVersion: v1, kind: ResourceQuota, metadata: {name: share, namespace: team}, spec: {hard: {limits.memory: 1Gi}}, status: {used: {limits.memory: 1Gi}}}
    old: {}
    object: {spec: {replicas: 1}}
    warnings: []
  - name: but no more than the quota counts as used
    unconfirmed: needs Pods that run
    old: {}
    object: {spec: {replicas: 3}}
    warnings: ["spec.template.spec.containers[0].resources.limits[memory] dependent-refused"]
