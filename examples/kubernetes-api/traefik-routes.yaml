http:
  routers:
    # Buffering would hold back a watch or an exec, so only plain writes go by the guard.
    writes:
      entryPoints: [kubernetes]
      rule: (Method(`POST`) || Method(`PUT`) || Method(`PATCH`)) && !HeaderRegexp(`Upgrade`, `.`)
      priority: 2
      middlewares: [bounded-body, guard]
      service: kubernetes
    others:
      entryPoints: [kubernetes]
      rule: PathPrefix(`/`)
      priority: 1
      service: kubernetes
    # forwardAuth refuses a request when its server is down. So it asks Traefik, which can answer 200 instead.
    guard:
      entryPoints: [guard]
      rule: Path(`/v1/guard`)
      service: guard-or-pass

  middlewares:
    # An API server takes up to 3 MiB.
    bounded-body:
      buffering: {maxRequestBodyBytes: 3500000, memRequestBodyBytes: 3500000}
    # Traefik adds X-Forwarded-Method and X-Forwarded-Uri.
    guard:
      forwardAuth:
        address: http://127.0.0.1:9105/v1/guard
        forwardBody: true
        trustForwardHeader: false
        authRequestHeaders: [Content-Type, Traceparent, X-Request-Id]

  services:
    kubernetes:
      loadBalancer:
        servers: [{url: "https://127.0.0.1:6443"}]
        serversTransport: cluster
    guard-or-pass:
      failover:
        service: kubeverdict
        fallback: ping@internal
        # Overloaded, failing, unreachable or silent.
        errors: {status: ["429", "500-599"], maxRequestBodyBytes: 3500000}
    kubeverdict:
      loadBalancer:
        servers: [{url: "http://127.0.0.1:8080"}]
        serversTransport: kubeverdict

  serversTransports:
    cluster:
      serverName: kubernetes
      rootCAs: [cluster-ca.crt]
      # SPDY upgrades need HTTP/1.
      disableHTTP2: true
    kubeverdict:
      forwardingTimeouts: {dialTimeout: 1s, responseHeaderTimeout: 10s}

tls:
  stores:
    default:
      defaultCertificate: {certFile: gateway.crt, keyFile: gateway.key}
