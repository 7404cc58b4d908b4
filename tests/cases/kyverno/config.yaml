unconfirmed: it needs Kyverno
options: {admission: true, stateIsComplete: true, user: {name: admin, groups: ["system:masters"]}}
base:
  apiVersion: v1
  kind: ServiceAccount
  metadata: {name: web, namespace: shop, labels: {app: web}}
state:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: owners, namespace: shop}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: owner}
    subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: admin}]
policy:
  apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicy
  metadata: {name: nothing}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [serviceaccounts, namespaces], operations: [CREATE]}]
    validations: [{expression: "false"}]
cases:
  - name: without its ConfigMap, Kyverno is as its chart installs it
    each: [kube-system, kube-public, kube-node-lease]
    object: {metadata: {namespace: $each}}
  - name: the ConfigMap spares it
    state: &config [{apiVersion: v1, kind: ConfigMap, metadata: {name: kyverno, namespace: kyverno}, data: $each}]
    warnings: []
    each:
      - {resourceFilters: "[Pod,*,*] [ServiceAccount,sh*,w?b]"}
      - {resourceFilters: "[*/*,shop,*]"}
      - {resourceFilters: "[v1/ServiceAccount,*,*]"}
      - {excludeUsernames: "robot, adm*"}
      - {excludeGroups: "system:authenticated"}
      - {excludeRoles: "shop:owner"}
      - {webhooks: '{"objectSelector": {"matchLabels": {"app": "cart"}}}'}
      - {webhooks: '{"namespaceSelector": {"matchLabels": {"guarded": "yes"}}}'}
  - name: or does not
    state: *config
    errors: [" Forbidden"]
    each:
      - {resourceFilters: "[ServiceAccount,shop]"}
      - {resourceFilters: "[ServiceAccount/?*,*,*][apps/v1/ServiceAccount,*,*][*,other,*]"}
      - {excludeGroups: "system:masters", excludeUsernames: "!admin"}
      - {excludeClusterRoles: "owner"}
      - {webhooks: '{"objectSelector": {"matchLabels": {"app": "web"}}}'}
  - name: a ConfigMap replaces the usual filters
    object: {metadata: {namespace: kube-public}}
    state: *config
    each: [{excludeGroups: "system:nodes"}]
    errors: [" Forbidden"]
  - name: a filter for a namespace covers the Namespace
    object: {kind: Namespace, metadata: {name: sandbox, namespace: null}}
    state: *config
    each: [{resourceFilters: "[*,sandbox,other]"}]
