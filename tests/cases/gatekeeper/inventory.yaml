unconfirmed: it needs Gatekeeper
options: {admission: true, stateIsComplete: true}
base: {apiVersion: v1, kind: ConfigMap, metadata: {name: mine, namespace: default}, data: {port: "80"}}
state:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs, namespace: shop}, data: {port: "80"}}
policy:
  apiVersion: templates.gatekeeper.sh/v1
  kind: ConstraintTemplate
  metadata: {name: uniqueport}
  spec:
    crd: {spec: {names: {kind: UniquePort}}}
    targets:
      - target: admission.k8s.gatekeeper.sh
        rego: |
          package uniqueport
          violation[{"msg": sprintf("%v/%v has this port", [namespace, name])}] {
            port := input.review.object.data.port
            other := data.inventory.namespace[namespace]["v1"].ConfigMap[name]
            other.data.port == port
            [other.metadata.namespace, name] != [input.review.namespace, input.review.name]
          }
binding:
  apiVersion: constraints.gatekeeper.sh/v1beta1
  kind: UniquePort
  metadata: {name: ports}
cases:
  - name: what is not synced is not seen
    warnings: []
  - name: the Config syncs a kind
    state:
      - &config
        apiVersion: config.gatekeeper.sh/v1alpha1
        kind: Config
        metadata: {name: config, namespace: gatekeeper-system}
        spec: {sync: &sync {syncOnly: [{group: "", version: v1, kind: ConfigMap}]}}
    errors: ["data.port Forbidden: shop/theirs has this port"]
  - name: another port is free
    state: [*config]
    object: {data: {port: "81"}}
    warnings: []
  - name: an update does not clash with its old self
    state: [*config]
    old: {metadata: {name: theirs, namespace: shop}}
    object: {metadata: {name: theirs, namespace: shop, labels: {a: b}}}
    warnings: []
  - name: a SyncSet syncs too
    state:
      - {apiVersion: syncset.gatekeeper.sh/v1alpha1, kind: SyncSet, metadata: {name: maps}, spec: {gvks: [{version: v1, kind: ConfigMap}]}}
    errors: [data.port Forbidden]
  - name: a namespace may be left out of the sync
    state:
      - apiVersion: config.gatekeeper.sh/v1alpha1
        kind: Config
        metadata: {name: config, namespace: gatekeeper-system}
        spec: {sync: *sync, match: [{excludedNamespaces: [shop], processes: [sync]}]}
    warnings: []
  - name: objects without a namespace
    state:
      - apiVersion: config.gatekeeper.sh/v1alpha1
        kind: Config
        metadata: {name: config, namespace: gatekeeper-system}
        spec: {sync: {syncOnly: [{version: v1, kind: Namespace}]}}
    policy:
      spec:
        targets:
          "0":
            rego: 'package p violation[{"msg": "no"}] { data.inventory.cluster.v1.Namespace.shop.metadata.name == "shop" }'
    errors: [" Forbidden"]
  - name: an open state may lack what is read
    options: {stateIsComplete: false}
    state: [*config]
    warnings: [data.port unevaluated-rule]
  - name: which is no matter until it is read
    options: {stateIsComplete: false}
    object: {data: null}
    warnings: []
