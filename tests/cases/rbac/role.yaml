base:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: "team:Reader"}
  rules: [{verbs: [get], apiGroups: [""], resources: [pods]}]
cases:
  - name: verbs and resources are not looked up
    object: {rules: {"0": {verbs: [frobnicate], resources: [widgets]}}}
  - name: a name fits in a URL
    object: {metadata: {name: team/reader, generateName: "."}}
    errors: [metadata.name Invalid, metadata.generateName Invalid]
  - name: a rule has verbs, groups and resources
    object: {rules: [{}]}
    errors: ["rules[0].verbs Required", "rules[0].apiGroups Required: core group", "rules[0].resources Required"]
  - name: a Role grants no URLs
    object: {rules: [{verbs: [get], nonResourceURLs: [/healthz]}]}
    errors: ["rules[0].nonResourceURLs Invalid: ClusterRole"]
  - name: rules may change
    old: {}
    object: {rules: null}
---
base:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: "team:prober"}
  rules: [{verbs: [get], nonResourceURLs: [/healthz]}]
cases:
  - name: a ClusterRole grants URLs, and gathers other roles
    object: {aggregationRule: {clusterRoleSelectors: [{matchLabels: {team: web}}]}}
  - name: a rule grants URLs or resources
    object: {rules: {"0": {resourceNames: [web]}}}
    errors: ["rules[0].nonResourceURLs Invalid: split"]
  - name: gathering needs a selector
    object: {aggregationRule: {}}
    errors: [aggregationRule.clusterRoleSelectors Required]
  - name: a bad selector is reported twice, on update too
    old: {}
    object: {aggregationRule: {clusterRoleSelectors: [{matchLabels: {team: a b}}]}}
    errors: ["aggregationRule.clusterRoleSelectors[0].matchLabels Invalid", "aggregationRule.clusterRoleSelectors[0] Invalid"]
