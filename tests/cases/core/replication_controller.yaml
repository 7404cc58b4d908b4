base:
  apiVersion: v1
  kind: ReplicationController
  metadata: {name: storefront}
  spec:
    template:
      metadata: {labels: {app: shop}}
      spec: {containers: [{name: app, image: "shop:1"}]}
cases:
  - name: the template's labels are the default selector and labels
    contains: {metadata: {labels: {app: shop}}, spec: {replicas: 1, selector: {app: shop}}}
  - name: no replicas
    object: {spec: {replicas: 0}}
  - name: counts may not be negative
    object: {spec: {replicas: -1, minReadySeconds: -1}}
    errors: [spec.replicas Invalid, spec.minReadySeconds Invalid]
  - name: no template
    object: {spec: {template: null}}
    errors: [spec.selector Required, spec.template Required]
  - name: a selector of other labels
    object: {spec: {selector: {app: cart}}}
    errors: [spec.template.metadata.labels Invalid]
  - name: a bad label is copied to the metadata
    object: {spec: {template: {metadata: {labels: {app: "a b"}}}}}
    errors: [metadata.labels Invalid, spec.template.labels Invalid]
  - name: pods must keep running
    object: {spec: {template: {spec: {restartPolicy: Never, activeDeadlineSeconds: 1}}}}
    errors: [spec.template.spec.restartPolicy NotSupported, spec.template.spec.activeDeadlineSeconds Forbidden]
  - name: a name with dots makes odd host names
    object: {metadata: {name: shop.front}}
    warnings: [metadata.name name-not-dns-label]
  - name: the selector may change
    old: {}
    object: {metadata: {labels: {app: cart}}, spec: {selector: {app: cart}, template: {metadata: {labels: {app: cart}}}}}
  - name: a selector that was marked as lost may not
    old: {metadata: {annotations: {non-convertible.kubernetes.io/spec.selector: x}}}
    object: {spec: {selector: {app: cart}, template: {metadata: {labels: {app: cart}}}}}
    errors: [spec.selector Invalid]
  - name: any other lost field blocks every update
    old: {metadata: {annotations: {non-convertible.kubernetes.io/spec.other: x}}}
    errors: [spec.other NotFound]
  - name: an update checks generateName
    without: ControllerPrefixUnchecked
    old: {}
    object: {metadata: {generateName: Not_A_Name}}
    errors: [metadata.generateName Invalid]
  - name: an update that brings a fault in is warned about
    needs: ControllerWarnsOfNewTemplate
    old: {}
    object: {spec: {template: {spec: {imagePullSecrets: [{}]}}}}
    warnings: ["spec.template.spec.imagePullSecrets[0].name empty-pull-secret"]
  - name: before, it was not
    without: ControllerWarnsOfNewTemplate
    old: {}
    object: {spec: {template: {spec: {imagePullSecrets: [{}]}}}}
    warnings: []
  - name: an update that keeps one is
    old: {spec: {template: {spec: {imagePullSecrets: [{}]}}}}
    object: {spec: {replicas: 2, template: {spec: {imagePullSecrets: [{}]}}}}
    warnings: ["spec.template.spec.imagePullSecrets[0].name empty-pull-secret"]
