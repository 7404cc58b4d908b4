# A Kubernetes API server behind the guard.
#
#   kubeverdict serve --fixed-state --kubernetes-version 1.34
#   traefik --configFile traefik.yaml
#
# It needs gateway.crt and gateway.key for its own name, and the cluster's authority in cluster-ca.crt.
# The guard is no access control, so requests pass while kubeverdict is down. That takes Traefik 3.7 or later.
global: {checkNewVersion: false, sendAnonymousUsage: false}

entryPoints:
  kubernetes:
    address: 127.0.0.1:9104
    http: {tls: {}}
    transport:
      # For exec and port-forward.
      respondingTimeouts: {readTimeout: 0s}
  # Only Traefik itself calls this one.
  guard:
    address: 127.0.0.1:9105
    forwardedHeaders: {trustedIPs: [127.0.0.1]}

# It answers in place of the guard.
ping: {entryPoint: guard, manualRouting: true, terminatingStatusCode: 200}

providers:
  file: {filename: traefik-routes.yaml}
