base:
  apiVersion: networking.k8s.io/v1
  kind: ServiceCIDR
  metadata: {name: extra}
  spec: {cidrs: [198.51.100.0/24]}
cases:
  - name: one range of each family
    object: {spec: {cidrs: ["2001:db8::/112", 198.51.100.0/24]}}
  - name: none
    object: {spec: {cidrs: null}}
    errors: [spec.cidrs Required]
  - name: three
    object: {spec: {cidrs: [a, b, c]}}
    errors: [spec.cidrs Invalid]
  - name: two of one family
    object: {spec: {cidrs: [198.51.100.0/24, 203.0.113.0/24]}}
    errors: [spec.cidrs Invalid]
  - name: ranges are canonical
    object: {spec: {cidrs: [198.51.100.1/24, "2001:DB8::/112"]}}
    errors: ['spec.cidrs[0] Invalid: "198.51.100.0/24"', "spec.cidrs[1] Invalid"]
  - name: an update may add the other family
    old: {}
    object: {spec: {cidrs: [198.51.100.0/24, "2001:db8::/112"]}}
  - name: but not change a range
    old: {}
    object: {spec: {cidrs: [198.51.100.0/25]}}
    errors: ["spec.cidrs[0] Invalid"]
  - name: or remove one
    old: {spec: {cidrs: [198.51.100.0/24, "2001:db8::/112"]}}
    errors: [spec.cidrs Invalid]
