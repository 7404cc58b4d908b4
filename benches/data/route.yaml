apiVersion: routing.example.com/v1
kind: WebRoute
metadata:
  name: storefront
  namespace: shop
  labels: {app.kubernetes.io/name: storefront, app.kubernetes.io/instance: shop}
spec:
  listeners: [{name: public, namespace: edge, section: https}]
  hosts: [shop.example.com, "*.shop.example.com"]
  rules:
    - matches: [{path: {type: Prefix, value: /api/catalogue}, headers: [{name: X-Canary, value: "true"}]}]
      filters: [{type: Rewrite, rewrite: {prefix: /}}, {type: Headers, setHeaders: [{name: X-Route, value: canary}]}]
      backends: [{name: catalogue, port: 7000, weight: 90}, {name: catalogue-next, port: 7000, weight: 10}]
      timeouts: {request: 10s, backend: 2s}
    - backends: [{name: storefront, port: 80}]
