image: {repository: registry.example/shop/service, tag: 1.0.0}
replicas: 2
port: 8080
settings: {LOG_LEVEL: info, REGION: north}
resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 256Mi}
