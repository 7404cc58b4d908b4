# Every option at once, for the tests.
maxReplicas: 10
rbac:
  secrets: true
  extraRules: [{apiGroups: [example.com], resources: [limits], verbs: [list, watch]}]
clusters:
  kubeconfigSecret: clusters
  watch: {staging: staging}
tls: {secretName: kubeverdict-tls}
webhook: {enabled: true, denies: true}
serviceMonitor: {enabled: true, labels: {release: prometheus}}
decisionLog: true
extraArgs: [--guard-only-warns]
