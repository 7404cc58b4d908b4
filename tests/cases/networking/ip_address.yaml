base:
  apiVersion: networking.k8s.io/v1
  kind: IPAddress
  metadata: {name: 192.0.2.7}
  spec: {parentRef: {resource: services, namespace: default, name: shop}}
cases:
  - name: an IPv6 address
    object: {metadata: {name: "2001:db8::7"}}
  - name: the name is canonical
    object: {metadata: {name: "2001:db8:0::7"}}
    errors: ['metadata.name Invalid: "2001:db8::7"']
  - name: a generated name gets no suffix
    object: {metadata: {name: null, generateName: 192.0.2.8}}
    contains: {metadata: {name: 192.0.2.8}}
  - name: the parent is required
    object: {spec: {parentRef: null}}
    errors: [spec.parentRef Required]
  - name: a bad parent
    object: {spec: {parentRef: {group: A, resource: null, namespace: a/b, name: .}}}
    errors:
      - spec.parentRef.group Invalid
      - spec.parentRef.resource Required
      - spec.parentRef.namespace Invalid
      - spec.parentRef.name Invalid
  - name: the parent cannot change
    old: {}
    object: {spec: {parentRef: {name: cart}}}
    errors: ["spec.parentRef Invalid: spec.parentRef.name"]
