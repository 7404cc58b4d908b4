base:
  apiVersion: extensions/v1beta1
  kind: Job
  metadata: {name: migrate}
  spec:
    template:
      metadata: {labels: {app: db}}
      spec: {restartPolicy: Never, containers: [{name: task, image: "task:1"}]}
options: {kubernetesVersion: "1.1"}
cases:
  - name: defaults
    contains: {metadata: {labels: {app: db}}, spec: {completions: 1, parallelism: 1, selector: {matchLabels: {app: db}}}}
  - name: parallelism follows completions
    object: {spec: {completions: 0}}
    contains: {spec: {parallelism: 0}}
  - name: negative counts, and the default restart policy
    object: {spec: {completions: -1, template: {spec: {restartPolicy: null}}}}
    errors: [spec.completions Invalid, spec.parallelism Invalid, spec.template.spec.restartPolicy NotSupported]
  - name: no labels to select
    object: {spec: {template: {metadata: null}}}
    errors: [spec.selector Required, spec.template.metadata.labels Invalid]
  - name: an automatic selector
    object: {spec: {autoSelector: true, template: {metadata: null}}}
  - name: faulty expressions are all Invalid, and match nothing
    object:
      spec:
        selector:
          matchExpressions: [{key: a, operator: In}, {key: a, operator: Exists, values: [b]}, {key: a b, operator: Is}]
    errors:
      - spec.selector.matchExpressions[0].values Invalid
      - spec.selector.matchExpressions[1].values Invalid
      - spec.selector.matchExpressions[2].key Invalid
      - spec.selector.matchExpressions[2].operator Invalid
  - name: a value that no label can have is no error
    object: {spec: {selector: {matchExpressions: [{key: app, operator: In, values: [a b]}]}}}
  - name: parallelism may change
    old: {}
    object: {spec: {parallelism: 5}}
  - name: the rest may not
    old: {}
    object: {spec: {completions: 2, template: {metadata: {labels: {app: other}}}}}
    errors: [spec.completions Invalid, spec.selector Invalid, spec.template Invalid]
  - name: counts in the status
    old: {}
    subresource: status
    object: {status: {active: 0, succeeded: -1, failed: -1}}
    errors: [status.succeeded Invalid, status.failed Invalid]
---
base:
  apiVersion: extensions/v1beta1
  kind: DaemonSet
  metadata: {name: log-shipper}
  spec:
    template:
      metadata: {labels: {app: logs}}
      spec: {containers: [{name: app, image: "logs:1"}]}
options: {kubernetesVersion: "1.1"}
cases:
  - name: defaults
    contains: {metadata: {labels: {app: logs}}, spec: {selector: {matchLabels: {app: logs}}}}
  - name: a plain map
    object: {spec: {selector: {app: logs}}}
  - name: a selector of everything
    object: {spec: {selector: {}}}
  - name: a plain map of other labels
    object: {spec: {selector: {app: metrics}}}
    errors: [spec.template.metadata.labels Invalid]
  - name: a bad label in a plain map
    object: {spec: {selector: {app: a b}}}
    errors: [spec.selector Invalid]
  - name: a bad label in a label selector
    object: {spec: {selector: {matchLabels: {app: a b}}}}
    errors: [spec.selector.matchLabels Invalid]
  - name: both forms at once
    object: {spec: {selector: {app: logs, matchLabels: {app: logs}}}}
    errors: [spec.selector Invalid]
  - name: a list is neither form
    object: {spec: {selector: {matchExpressions: [[app, Exists, []]]}}}
    errors: [spec.selector Invalid]
  - name: no labels to select
    object: {spec: {template: {metadata: null}}}
    errors: [spec.template.metadata.labels Invalid]
  - name: no template
    object: {spec: {template: null}}
    errors: [spec.template Required]
  - name: a disk to write to, and pods that end
    object:
      spec:
        template:
          spec:
            restartPolicy: Never
            volumes: [{name: a, gcePersistentDisk: {pdName: a, readOnly: true}}, {name: b, gcePersistentDisk: {pdName: b}}]
    errors: [spec.template.spec.restartPolicy NotSupported, "spec.template.spec.volumes[1].gcePersistentDisk.readOnly Invalid"]
  - name: the choice of nodes may change
    old: {}
    object: {spec: {template: {spec: {nodeName: node-1, nodeSelector: {pool: web}}}}}
  - name: the image may not
    old: {}
    object: {spec: {template: {spec: {containers: {"0": {image: "logs:2"}}}}}}
    errors: ["spec.template.spec Invalid: containers[0].image"]
  - name: counts in the status
    old: {}
    subresource: status
    object: {status: {currentNumberScheduled: -1, numberMisscheduled: -1, desiredNumberScheduled: -1, numberReady: -1}}
    errors: [status.currentNumberScheduled Invalid, status.numberMisscheduled Invalid, status.desiredNumberScheduled Invalid]
---
base:
  apiVersion: extensions/v1beta1
  kind: Deployment
  metadata: {name: storefront}
  spec:
    template:
      metadata: {labels: {app: shop}}
      spec:
        containers: [{name: app, image: "shop:1"}]
        volumes: [{name: disk, gcePersistentDisk: {pdName: disk}}]
options: {kubernetesVersion: "1.1"}
cases:
  - name: defaults, also for a blank selector
    object: {spec: {selector: {}}}
    contains:
      spec:
        replicas: 1
        selector: {matchLabels: {app: shop}}
        uniqueLabelKey: deployment.kubernetes.io/podTemplateHash
        strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}
  - name: a selector without requirements
    object: {spec: {selector: {matchLabels: {}}}}
    errors: [spec.selector Required]
  - name: a selector of other labels
    object: {spec: {selector: {matchExpressions: [{key: app, operator: DoesNotExist}]}}}
    errors: [spec.template.metadata.labels Invalid]
  - name: two replicas cannot write to one disk
    object: {spec: {replicas: 2}}
    errors: ["spec.template.spec.volumes[0].gcePersistentDisk.readOnly Invalid"]
  - name: negative counts
    object: {spec: {replicas: -1, strategy: {rollingUpdate: {minReadySeconds: -1}}}}
    errors: [spec.replicas Invalid, spec.strategy.rollingUpdate.minReadySeconds Invalid]
  - name: all may be unavailable
    object: {spec: {strategy: {rollingUpdate: {maxUnavailable: 100%, maxSurge: 0}}}}
  - name: more than all
    object: {spec: {strategy: {rollingUpdate: {maxUnavailable: 101%}}}}
    errors: [spec.strategy.rollingUpdate.maxUnavailable Invalid]
  - name: a number in quotes counts as 0
    object: {spec: {strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: "2"}}}}
    errors: [spec.strategy.rollingUpdate.maxUnavailable Invalid, spec.strategy.rollingUpdate.maxSurge Invalid]
  - name: Recreate does not roll
    object: {spec: {strategy: {type: Recreate, rollingUpdate: {}}}}
    errors: [spec.strategy.rollingUpdate Forbidden]
  - name: a status update keeps the name
    old: {}
    subresource: status
    object: {metadata: {name: other}, status: {replicas: -1}}
    errors: [metadata.name Invalid]
