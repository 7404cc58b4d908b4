base: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: storefront}}
cases:
  - name: a removed API names its release and its replacement
    object: {apiVersion: networking.k8s.io/v1beta1}
    errors: ['apiVersion NotSupported: Kubernetes 1.22 removed this API of Ingress; use "networking.k8s.io/v1"']
    unconfirmed: &unserved the server has no path for it
  - name: it is never skipped
    options: {skipUnknownKinds: true}
    object: {apiVersion: policy/v1beta1, kind: PodSecurityPolicy}
    errors: ["apiVersion NotSupported: 1.25 removed this API of PodSecurityPolicy; use Pod Security admission"]
    unconfirmed: *unserved
  - name: one that an earlier release can judge names that too
    object: {apiVersion: extensions/v1beta1}
    errors: ['apiVersion NotSupported: use "networking.k8s.io/v1", or choose Kubernetes version 1.1 ']
    unconfirmed: *unserved
  - name: a kind of a later release
    options: {kubernetesVersion: "1.1", skipUnknownKinds: true}
    errors: ['apiVersion NotSupported: use "extensions/v1beta1", or choose Kubernetes version 1.34 ']
    unconfirmed: needs another release
  - name: a missing group
    object: {apiVersion: v1}
    errors: ['apiVersion NotSupported: use "networking.k8s.io/v1"']
    unconfirmed: *unserved
  - name: a misspelt group
    object: {apiVersion: networking.k8.io/v1}
    errors: ['apiVersion NotSupported: use "networking.k8s.io/v1"']
    unconfirmed: *unserved
  - name: a misspelt kind
    object: {kind: Ingres}
    errors: ['kind NotSupported: did you mean "Ingress"']
    unconfirmed: *unserved
  - name: a custom kind with a built-in name
    object: {apiVersion: serving.knative.dev/v1, kind: Service}
    errors: ["kind NotSupported: --crds"]
    unconfirmed: *unserved
  - name: a custom kind with nearly such a name
    object: {apiVersion: example.com/v1, kind: Egress}
    errors: ["kind NotSupported: --crds"]
    unconfirmed: *unserved
  - name: an old API that never had the kind advises by kind
    each: [v1beta1, v1beta3, extensions/v1beta1, batch/v1beta1, apps/v1beta2]
    object: {apiVersion: $each, kind: StatefulSet}
    errors: ['apiVersion NotSupported: use "apps/v1"']
    unconfirmed: *unserved
  - name: and not by its own replacement
    object: {apiVersion: apps/v1beta1}
    errors: ['apiVersion NotSupported: use "networking.k8s.io/v1"']
    unconfirmed: *unserved
  - name: an apiVersion that no cluster could serve is not skipped
    options: {skipUnknownKinds: true}
    each: [networking/v1, networking.k8.io/v1, networking.k8s.io/v2, Example.com/v1, example.com/v1/x, example.com/]
    object: {apiVersion: $each}
    errors: [apiVersion NotSupported]
    unconfirmed: *unserved
  - name: nor is such a kind
    options: {skipUnknownKinds: true}
    each:
      - {apiVersion: networking.k8s.io/v1, kind: Ingres}
      - {apiVersion: networking.k8s.io/v1, kind: Widget}
      - {apiVersion: widgets/v1, kind: Widget}
      - {apiVersion: example.com/v1, kind: Big Widget}
    object: $each
    errors: [kind NotSupported]
    unconfirmed: *unserved
