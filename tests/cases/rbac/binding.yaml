base:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: readers}
  roleRef: {kind: Role, name: reader}
  subjects: [{kind: User, name: any name}, {kind: ServiceAccount, name: bot}]
cases:
  - name: the groups have defaults
    contains:
      roleRef: {apiGroup: rbac.authorization.k8s.io}
      subjects: [{apiGroup: rbac.authorization.k8s.io}, {apiGroup: null}]
  - name: the role is an RBAC role with a name
    object: {roleRef: {apiGroup: rbac, kind: role, name: null}}
    errors: [roleRef.apiGroup NotSupported, roleRef.kind NotSupported, roleRef.name Required]
  - name: the role's name fits in a URL
    object: {roleRef: {name: a/b}}
    errors: [roleRef.name Invalid]
  - name: a subject has a kind and a name
    object: {subjects: [{apiGroup: other}]}
    errors: ["subjects[0].kind NotSupported", "subjects[0].name Required"]
  - name: each kind of subject has its group
    object: {subjects: {"0": {apiGroup: other}, "1": {apiGroup: rbac.authorization.k8s.io, name: Bot}}}
    errors: ["subjects[0].apiGroup NotSupported", "subjects[1].apiGroup NotSupported: core", "subjects[1].name Invalid"]
  - name: the subjects may change
    old: {}
    object: {subjects: [{kind: Group, name: everyone}]}
  - name: the role may not
    old: {}
    object: {roleRef: {name: writer}}
    errors: ["roleRef Invalid: roleRef.name"]
---
base:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: "team:probers"}
  roleRef: {kind: ClusterRole, name: prober}
  subjects: [{kind: ServiceAccount, name: bot, namespace: shop}]
cases:
  - name: it binds an account of any namespace
  - name: it binds no Role, and assumes no namespace
    object: {roleRef: {kind: Role}, subjects: {"0": {namespace: null}}}
    errors: [roleRef.kind NotSupported, "subjects[0].namespace Required"]
  - name: the role may not change
    old: {}
    object: {roleRef: {name: admin}}
    errors: [roleRef Invalid]
