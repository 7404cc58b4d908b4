image:
  # No image is published. Build the Dockerfile, push it to your registry, and name it here.
  repository: kubeverdict
  # The chart's appVersion if empty.
  tag: ""
  pullSecrets: []

replicas: 2
# With more than `replicas` here, an autoscaler adds replicas by their use of CPU.
maxReplicas: 0
# Peak memory grows with them.
threads: 2
resources:
  requests: {cpu: 250m, memory: 128Mi}
  limits: {memory: 1Gi}

rbac:
  # Only the names of Secrets are asked for, but RBAC cannot say so: this lets the account read every Secret.
  # Without it, a reference to a missing Secret goes unreported.
  secrets: false
  # For the kinds that your policies take as parameters, or that your quotas count. They need `list` and `watch`.
  extraRules: []

# The cluster that it runs in is `default`. Further ones are followed by a kubeconfig.
clusters:
  # A Secret with the key `kubeconfig`. The image has no exec plugins, so its users need tokens or certificates.
  kubeconfigSecret: ""
  # The context of each cluster, by its name, such as {prod: prod-eu-1}.
  watch: {}

tls:
  # A Secret of the type kubernetes.io/tls for NAME.NAMESPACE.svc. Both ports then speak only TLS.
  secretName: ""

# Warns the users of kubectl of what the next release will refuse, and of Pods that will never be made. It needs `tls`.
webhook:
  enabled: false
  # Deny a request that brings such a problem in.
  denies: false
  # The certificate's authority in PEM. Or leave it to cert-manager, by `cert-manager.io/inject-ca-from` below.
  caBundle: ""
  annotations: {}

# For the Prometheus Operator.
serviceMonitor:
  enabled: false
  labels: {}

# A line of JSON on standard output for each refusal.
decisionLog: false

# More flags of `kubeverdict serve`, such as --guard-only-warns, or --cluster=lab=/snapshots/lab.yaml with a volume.
extraArgs: []
extraVolumes: []
extraVolumeMounts: []
nodeSelector: {}
tolerations: []
