base:
  apiVersion: extensions/v1beta1
  kind: Ingress
  metadata: {name: shop}
  spec:
    backend: &shop {serviceName: shop, servicePort: 65535}
options: {kubernetesVersion: "1.1"}
cases:
  - name: a default backend is enough
  - name: nothing is routed
    object: {spec: {backend: null}}
    errors: [spec.rules Invalid]
  - name: hosts
    object: {spec: {rules: [{host: shop.example.com}, {}, {host: "*.example.com"}, {host: 192.0.2.1, http: {}}]}}
    errors: ["spec.rules[2].host Invalid", "spec.rules[3].host Invalid: IP address", "spec.rules[3].http.paths Required"]
  - name: backends
    object:
      spec:
        rules:
          - http:
              paths:
                - backend: {serviceName: shop, servicePort: {$repeat: 15, text: a}}
                - backend: {resource: {kind: Bucket, name: assets}}
                - backend: {}
                - backend: {serviceName: 1shop, servicePort: {$repeat: 16, text: a}}
                - backend: {serviceName: shop, servicePort: 65536}
                - backend: {serviceName: shop}
    errors:
      - spec.rules[0].http.paths[2].backend.serviceName Required
      - spec.rules[0].http.paths[3].backend.serviceName Invalid
      - spec.rules[0].http.paths[3].backend.servicePort Invalid
      - spec.rules[0].http.paths[4].backend.servicePort Invalid
      - spec.rules[0].http.paths[5].backend.servicePort Invalid
  - name: POSIX expressions
    object:
      spec:
        rules:
          - http:
              paths:
                - {path: '/(a|b|)+()', backend: *shop}
                - {path: '/a**.*?^*', backend: *shop}
                - {path: '/a{1000}b{2,}c{0,1000}', backend: *shop}
                - {path: '/(a{10}b){100}', backend: *shop}
                - {path: '/a{,5}{x}{01}{', backend: *shop}
                - {path: '/[]a-][^]][-a][[]', backend: *shop}
                - {path: '/[[:alpha:][:^digit:]][[:a]', backend: *shop}
                - {path: '/\.\_\t\x41\x{10FFFF}\0\12[\x41-\132]', backend: *shop}
  - name: faulty expressions
    object:
      spec:
        rules:
          - http:
              paths:
                - {path: '/(a', backend: *shop}
                - {path: '/a)', backend: *shop}
                - {path: '/[a', backend: *shop}
                - {path: '/[]', backend: *shop}
                - {path: '/(?i)a', backend: *shop}
                - {path: '/a|*', backend: *shop}
                - {path: '/a{1001}', backend: *shop}
                - {path: '/(a{10}b){101}', backend: *shop}
                - {path: '/a{2,1}', backend: *shop}
                - {path: '/[z-a]', backend: *shop}
                - {path: '/[a-c-e]', backend: *shop}
                - {path: '/[[:letter:]]', backend: *shop}
                - {path: '/a\', backend: *shop}
                - {path: '/\d', backend: *shop}
                - {path: '/(a)\1', backend: *shop}
                - {path: '/\x4', backend: *shop}
                - {path: '/\x{110000}', backend: *shop}
                - {path: 'a', backend: *shop}
    errors:
      - "spec.rules[0].http.paths[0].path Invalid: close each"
      - "spec.rules[0].http.paths[1].path Invalid: open each"
      - "spec.rules[0].http.paths[2].path Invalid: close each"
      - "spec.rules[0].http.paths[3].path Invalid: close each"
      - "spec.rules[0].http.paths[4].path Invalid: something to repeat"
      - "spec.rules[0].http.paths[5].path Invalid: something to repeat"
      - "spec.rules[0].http.paths[6].path Invalid: 1000"
      - "spec.rules[0].http.paths[7].path Invalid: 1000"
      - "spec.rules[0].http.paths[8].path Invalid: lower number"
      - "spec.rules[0].http.paths[9].path Invalid: low to high"
      - "spec.rules[0].http.paths[10].path Invalid: first or last"
      - "spec.rules[0].http.paths[11].path Invalid: known class"
      - "spec.rules[0].http.paths[12].path Invalid: final backslash"
      - "spec.rules[0].http.paths[13].path Invalid: punctuation"
      - "spec.rules[0].http.paths[14].path Invalid: punctuation"
      - "spec.rules[0].http.paths[15].path Invalid: punctuation"
      - "spec.rules[0].http.paths[16].path Invalid: punctuation"
      - "spec.rules[0].http.paths[17].path Invalid: start it with"
  - name: a sound status, whatever the spec
    old: {}
    subresource: status
    object: {spec: null, status: {loadBalancer: {ingress: [{ip: "2001:db8::1"}, {hostname: lb.example.com}]}}}
  - name: an address and a name in each other's place
    old: {}
    subresource: status
    object: {status: {loadBalancer: {ingress: [{ip: lb.example.com, hostname: 192.0.2.1}]}}}
    errors: ["status.loadBalancer.ingress[0].ip Invalid", "status.loadBalancer.ingress[0].hostname Invalid"]
