base:
  apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: edge}
  spec: {controller: example.com/edge, parameters: {kind: Settings, name: edge}}
cases:
  - name: defaults
    contains: {spec: {parameters: {scope: Cluster}}}
  - name: the controller is required
    object: {spec: {controller: null}}
    errors: [spec.controller Required]
  - name: it has a domain
    object: {spec: {controller: edge}}
    errors: [spec.controller Invalid]
  - name: the longest controller
    object: {spec: {controller: {$repeat: 245, text: a, before: a.io/}}}
  - name: one that is too long
    object: {spec: {controller: {$repeat: 246, text: a, before: a.io/}}}
    errors: [spec.controller TooLong]
  - name: bad parameters
    object: {spec: {parameters: {apiGroup: A, kind: null, name: .., scope: Global}}}
    errors:
      - spec.parameters.apiGroup Invalid
      - spec.parameters.kind Required
      - spec.parameters.name Invalid
      - spec.parameters.scope NotSupported
  - name: parameters in a namespace
    object: {spec: {parameters: {scope: Namespace, namespace: edge}}}
  - name: the namespace is then required
    object: {spec: {parameters: {scope: Namespace}}}
    errors: [spec.parameters.namespace Required]
  - name: and otherwise forbidden
    object: {spec: {parameters: {namespace: edge}}}
    errors: [spec.parameters.namespace Forbidden]
  - name: the parameters may change
    old: {}
    object: {spec: {parameters: null}}
  - name: the controller may not
    old: {}
    object: {spec: {controller: example.com/inner}}
    errors: [spec.controller Invalid]
