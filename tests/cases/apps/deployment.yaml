base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: storefront}
  spec:
    selector: {matchLabels: {app: shop}}
    template:
      metadata: {labels: {app: shop}}
      spec: {containers: [{name: app, image: "shop:1"}]}
cases:
  - name: defaults
    warnings: []
    contains:
      metadata: {generation: 1}
      spec:
        replicas: 1
        revisionHistoryLimit: 10
        progressDeadlineSeconds: 600
        strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
        template: {spec: {restartPolicy: Always}}
  - name: counts may be 0
    object: {spec: {replicas: 0, minReadySeconds: 0, revisionHistoryLimit: 0, progressDeadlineSeconds: 1}}
  - name: counts may not be negative
    object: {spec: {replicas: -1, minReadySeconds: -1, revisionHistoryLimit: -1, progressDeadlineSeconds: -1}}
    errors:
      - spec.replicas Invalid
      - spec.minReadySeconds Invalid
      - spec.revisionHistoryLimit Invalid
      - spec.progressDeadlineSeconds Invalid
  - name: ready just before the deadline
    object: {spec: {minReadySeconds: 599}}
  - name: ready only at the deadline
    object: {spec: {minReadySeconds: 600}}
    errors: ["spec.progressDeadlineSeconds Invalid: minReadySeconds"]
  - name: a name with dots makes odd host names
    object: {metadata: {name: shop.front}}
    warnings: [metadata.name name-not-dns-label]
  - name: no selector
    object: {spec: {selector: null}}
    errors: [spec.selector Required, spec.template.metadata.labels Invalid]
  - name: a selector of everything
    object: {spec: {selector: {matchLabels: null}}}
    errors: ["spec.selector Invalid: every pod"]
  - name: a selector of other labels
    object: {spec: {selector: {matchLabels: {app: cart}}}}
    errors: ['spec.template.metadata.labels Invalid: "app" to be "cart"']
  - name: an expression that the labels fail
    object: {spec: {selector: {matchExpressions: [{key: tier, operator: Exists}]}}}
    errors: ["spec.template.metadata.labels Invalid: matchExpressions"]
  - name: an unusable selector hides the template's errors
    object: {spec: {selector: {matchLabels: {app: "a b"}}, template: {spec: {restartPolicy: Never}}}}
    errors: [spec.selector.matchLabels Invalid, spec.selector Invalid]
  - name: pods must keep running
    object: {spec: {template: {spec: {restartPolicy: OnFailure, activeDeadlineSeconds: 60}}}}
    errors: [spec.template.spec.restartPolicy NotSupported, spec.template.spec.activeDeadlineSeconds Forbidden]
  - name: Recreate gets no rolling defaults
    object: {spec: {strategy: {type: Recreate}}}
    contains: {spec: {strategy: {rollingUpdate: null}}}
  - name: Recreate does not roll
    object: {spec: {strategy: {type: Recreate, rollingUpdate: {}}}}
    errors: [spec.strategy.rollingUpdate Forbidden]
  - name: an unknown strategy
    object: {spec: {strategy: {type: recreate}}}
    errors: ['spec.strategy NotSupported: did you mean "Recreate"']
  - name: all may be unavailable, and the surge has no limit
    object: {spec: {strategy: {rollingUpdate: {maxUnavailable: 100%, maxSurge: 300%}}}}
  - name: more than all, and a negative surge
    object: {spec: {strategy: {rollingUpdate: {maxUnavailable: 101%, maxSurge: -1}}}}
    errors: [spec.strategy.rollingUpdate.maxUnavailable Invalid, spec.strategy.rollingUpdate.maxSurge Invalid]
  - name: a standstill
    object: {spec: {strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 0%}}}}
    errors: ["spec.strategy.rollingUpdate.maxUnavailable Invalid: no pod could be replaced"]
  - name: a number in quotes is refused, but is no standstill
    object: {spec: {strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: "2"}}}}
    errors: ["spec.strategy.rollingUpdate.maxSurge Invalid: without quotes"]
  - name: a rollback by annotation
    object: {metadata: {annotations: {deprecated.deployment.rollback.to: "0"}}}
  - name: a rollback to a negative revision
    object: {metadata: {annotations: {deprecated.deployment.rollback.to: "-1"}}}
    errors: [spec.rollback.version Invalid]
  - name: a rollback to no number
    object: {metadata: {annotations: {deprecated.deployment.rollback.to: last}}}
    errors: ["metadata.annotations[deprecated.deployment.rollback.to] Invalid"]
  - name: the template may change
    old: {}
    object: {spec: {replicas: 3, template: {spec: {containers: {"0": {image: "shop:2"}}}}}}
    contains: {metadata: {generation: 2}}
  - name: an annotation starts a generation too
    old: {}
    object: {metadata: {annotations: {note: new}}}
    contains: {metadata: {generation: 2}}
  - name: the selector may not change
    old: {}
    object: {spec: {selector: {matchLabels: {app: cart}}, template: {metadata: {labels: {app: cart}}}}}
    errors: ["spec.selector Invalid: spec.selector.matchLabels[app]"]
  - name: an update does not check generateName
    old: {}
    object: {metadata: {generateName: Shop_}}
  - name: an update checks finalizers
    old: {}
    object: {metadata: {finalizers: [cleanup]}}
    errors: ["metadata.finalizers[0] Invalid"]
  - name: an untouched template is not warned about again
    old: {spec: {template: {spec: {nodeSelector: {beta.kubernetes.io/os: linux}}}}}
    object: {metadata: {labels: {team: web}}, spec: {template: {spec: {nodeSelector: {beta.kubernetes.io/os: linux}}}}}
    warnings: []
