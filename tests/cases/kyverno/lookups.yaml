unconfirmed: it needs Kyverno
options: {admission: true, stateIsComplete: true}
base:
  apiVersion: v1
  kind: ServiceAccount
  metadata: {name: web, namespace: shop}
state:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tier: gold}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: accounts, namespace: shop, labels: {list: allowed}}, data: {names: "web,cart"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: more, namespace: default, labels: {list: allowed}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: other, namespace: shop}}
  - {apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, data: {password: aHVudGVyMg==}}
policy:
  apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicy
  metadata: {name: accounts}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [serviceaccounts], operations: [CREATE, UPDATE]}]}
    variables: [{name: allowed, expression: "resource.Get('v1', 'configmaps', request.namespace, 'accounts').data.names.split(',')"}]
    validations: [{expression: object.metadata.name in variables.allowed}]
cases:
  - name: a lookup allows
    warnings: []
  - name: and denies
    object: {metadata: {name: admin}}
    errors: ["metadata.name Forbidden: is false"]
  - name: it holds
    policy: {spec: {validations: [{expression: $each}]}}
    warnings: []
    each:
      - resource.get('v1', 'namespaces', '', 'shop').metadata.labels.tier == 'gold'
      - resource.Get(resource.ToGVR('v1', 'ConfigMap'), 'shop', 'other').kind == 'ConfigMap'
      - resource.Get('v1', 'secrets', 'shop', 'login').type == 'Opaque'
      - dyn(resource.List('v1', 'configmaps', 'shop').items).map(it, it.metadata.name) == ['accounts', 'other']
      - "dyn(resource.List('v1', 'configmaps', '', {'list': 'allowed'}).items).map(it, it.metadata.namespace) == ['default', 'shop']"
      - resource.list(resource.toGVR('apps/v1', 'Deployment'), 'shop').items == []
      - "!dyn(resource.List('v1', 'serviceaccounts', 'shop').items).exists(it, it.metadata.name == 'web')"
      - dyn(resource.Get('v1', 'configmaps', 'shop', 'absent')) == null
  - name: it gives no answer
    policy: {spec: {validations: [{expression: $each}]}}
    errors: [" Forbidden: gives no answer"]
    each:
      - resource.Get('v1', 'configmaps', 'shop', 'absent').kind != ''
      - resource.Get('v1', 'configmaps', '', 'other').kind != ''
      - resource.Get('v1', 'namespaces', 'shop', 'shop').kind != ''
  - name: a namespaced policy looks in its own namespace
    policy:
      kind: NamespacedValidatingPolicy
      metadata: {namespace: shop}
      spec:
        variables: [{name: allowed, expression: "resource.Get('v1', 'configmaps', 'accounts').data.names.split(',')"}]
        validations: [{expression: "'web' in variables.allowed && size(resource.List('v1', 'configmaps', {'list': 'allowed'}).items) == 1"}]
    warnings: []
  - name: a message does not give away a Secret that was looked up
    policy:
      spec:
        validations:
          - {expression: "false", message: plain, messageExpression: "string(resource.Get('v1', 'secrets', 'shop', 'login').data.password)"}
    errors: [" Forbidden: plain"]
  - name: an open state answers for what it holds
    options: {stateIsComplete: false}
    warnings: []
  - name: but not for what it lacks
    options: {stateIsComplete: false}
    policy: {spec: {validations: [{expression: $each}]}}
    each:
      - resource.Get('v1', 'configmaps', 'shop', 'absent').kind == ''
      - resource.List('v1', 'configmaps', 'shop').items == []
      - resource.List('example.com/v1', 'widgets', 'shop').items == []
      - resource.Get('v1', 'configmaps', 'shop', 'other').metadata.uid == ''
    warnings: [" unevaluated-rule"]
    unconfirmed: a cluster is never open
