base: {apiVersion: apps.openshift.io/v1, kind: DeploymentConfigRollback, name: storefront}
cases:
  - name: to the last revision
    object: {apiVersion: v1}
  - name: of nothing
    object: {name: null}
    errors: [name Required]
  - name: a bad name and revision
    object: {name: Storefront, spec: {revision: -1}}
    errors: [name Invalid, spec.revision Invalid]
  - name: the deprecated form
    object: {name: null, spec: {revision: -1, from: {name: storefront-1}}}
    contains: {spec: {from: {kind: ReplicationController}}}
  - name: the deprecated form, to something else
    object: {name: null, spec: {from: {kind: ReplicaSet}}}
    errors: [spec.from.name Required, spec.from.kind Invalid]
---
base: {apiVersion: apps.openshift.io/v1, kind: DeploymentLogOptions}
cases:
  - name: at the limits
    object: {apiVersion: v1, tailLines: 0, limitBytes: 1, sinceSeconds: 1, version: 1}
  - name: beyond the limits
    object: {tailLines: -1, limitBytes: 0, sinceSeconds: 0, version: 0}
    errors: [tailLines Invalid, limitBytes Invalid, sinceSeconds Invalid, version Invalid]
  - name: two starts and two rollouts
    object: {sinceSeconds: 0, sinceTime: "2016-06-01T00:00:00Z", previous: true, version: 2}
    errors: [sinceTime Forbidden, previous Invalid]
