# A Kubernetes API server behind the guard, once by each of Envoy's three ways. Keep the listener that you want.
#
#   kubeverdict serve --watch default=CONTEXT
#   envoy --config-path envoy.yaml
#
# It needs gateway.crt and gateway.key for its own name, and the cluster's authority in cluster-ca.crt.
# The guard is no access control, so requests pass while kubeverdict is down.
static_resources:
  listeners:
    - name: ext_proc
      address: {socket_address: {address: 127.0.0.1, port_value: 9101}}
      # The most that ext_proc buffers. An API server takes up to 3 MiB.
      per_connection_buffer_limit_bytes: 3500000
      filter_chains:
        - transport_socket: &tls
            name: tls
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
              common_tls_context:
                alpn_protocols: [h2, http/1.1]
                tls_certificates: [{certificate_chain: {filename: gateway.crt}, private_key: {filename: gateway.key}}]
          filters:
            - name: http
              typed_config:
                "@type": &http type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: ext_proc
                # For watches, exec and port-forward.
                stream_idle_timeout: 0s
                upgrade_configs: &upgrades [{upgrade_type: websocket}, {upgrade_type: SPDY/3.1}]
                route_config:
                  virtual_hosts:
                    - name: kubernetes
                      domains: ["*"]
                      routes: [&all {match: {prefix: /}, route: &kubernetes {cluster: kubernetes, timeout: 0s}}]
                http_filters:
                  - name: kubeverdict
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.ext_proc.v3.ExternalProcessor
                      grpc_service:
                        envoy_grpc: {cluster_name: kubeverdict-grpc}
                        # Which of kubeverdict's clusters this is. Over HTTP, the path names it.
                        initial_metadata: &cluster [{key: x-kubeverdict-cluster, value: default}]
                      processing_mode: {request_header_mode: SEND, request_body_mode: BUFFERED, response_header_mode: SEND}
                      message_timeout: 10s
                      failure_mode_allow: true
                      # kubeverdict has no use for the caller's credentials.
                      forward_rules:
                        disallowed_headers: &credentials {patterns: [{exact: authorization}, {exact: sec-websocket-protocol}]}
                  - &router
                    name: router
                    typed_config: {"@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router}

    - name: ext_authz_grpc
      address: {socket_address: {address: 127.0.0.1, port_value: 9102}}
      filter_chains:
        - transport_socket: *tls
          filters:
            - name: http
              typed_config:
                "@type": *http
                stat_prefix: ext_authz_grpc
                stream_idle_timeout: 0s
                upgrade_configs: *upgrades
                route_config: &ext_authz_routes
                  virtual_hosts:
                    - name: kubernetes
                      domains: ["*"]
                      routes:
                        # What follows an upgrade is no body, and never ends, so the filter must not wait for it.
                        - match: {prefix: /, headers: [{name: upgrade, present_match: true}]}
                          route: *kubernetes
                          typed_per_filter_config:
                            kubeverdict:
                              "@type": type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthzPerRoute
                              check_settings: {disable_request_body_buffering: true}
                        - *all
                http_filters:
                  - name: kubeverdict
                    typed_config:
                      "@type": &ext_authz type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthz
                      grpc_service: {envoy_grpc: {cluster_name: kubeverdict-grpc}, timeout: 10s, initial_metadata: *cluster}
                      with_request_body: &body {max_request_bytes: 3500000, allow_partial_message: true, pack_as_bytes: true}
                      failure_mode_allow: true
                      disallowed_headers: *credentials
                  - *router

    - name: ext_authz_http
      address: {socket_address: {address: 127.0.0.1, port_value: 9103}}
      filter_chains:
        - transport_socket: *tls
          filters:
            - name: http
              typed_config:
                "@type": *http
                stat_prefix: ext_authz_http
                stream_idle_timeout: 0s
                upgrade_configs: *upgrades
                route_config: *ext_authz_routes
                http_filters:
                  - name: kubeverdict
                    typed_config:
                      "@type": *ext_authz
                      http_service:
                        server_uri: {uri: "http://kubeverdict", cluster: kubeverdict-http, timeout: 10s}
                        path_prefix: /v1/clusters/default/guard
                        authorization_response:
                          allowed_client_headers_on_success: {patterns: [{exact: warning}]}
                      with_request_body: *body
                      failure_mode_allow: true
                      allowed_headers:
                        patterns:
                          - {exact: content-type}
                          - {exact: x-envoy-auth-partial-body}
                          - {exact: x-request-id}
                          - {exact: traceparent}
                      disallowed_headers: *credentials
                  - *router

  clusters:
    - name: kubernetes
      load_assignment:
        cluster_name: kubernetes
        endpoints: [{lb_endpoints: [{endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 6443}}}}]}]
      transport_socket:
        name: tls
        typed_config:
          "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
          common_tls_context:
            validation_context:
              trusted_ca: {filename: cluster-ca.crt}
              match_typed_subject_alt_names: [{san_type: DNS, matcher: {exact: kubernetes}}]
    - name: kubeverdict-grpc
      load_assignment:
        cluster_name: kubeverdict-grpc
        endpoints: [{lb_endpoints: [{endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 50051}}}}]}]
      typed_extension_protocol_options:
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          explicit_http_config: {http2_protocol_options: {}}
    - name: kubeverdict-http
      load_assignment:
        cluster_name: kubeverdict-http
        endpoints: [{lb_endpoints: [{endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 8080}}}}]}]
