base:
  apiVersion: v1
  kind: Pod
  metadata: {name: pod-probes}
  spec: {containers: [{name: app, image: "app:1"}]}
cases:
  - name: a Pod's probes and hooks speak HTTP1 by default
    needs: H2CContainerProbe
    object: {spec: {containers: {"0": {livenessProbe: {httpGet: {port: 80}}, lifecycle: {preStop: {httpGet: {port: 80}}}}}}}
    contains: {spec: {containers: [{livenessProbe: {httpGet: {protocol: HTTP1}}, lifecycle: {preStop: {httpGet: {protocol: HTTP1}}}}]}}
  - name: HTTP2 to the pod, and gRPC with TLS
    needs: [H2CContainerProbe, GRPCContainerProbeTLS]
    object: &newer {spec: {containers: {"0": {livenessProbe: {httpGet: {port: 80, protocol: HTTP2}}, startupProbe: {grpc: {port: 81, mode: TLS}}}}}}
    contains: {spec: {containers: [{livenessProbe: {httpGet: {protocol: HTTP2}}, startupProbe: {grpc: {mode: TLS}}}]}}
    warnings: []
  - name: closed gates drop both
    without: [H2CContainerProbe, GRPCContainerProbeTLS]
    object: *newer
    contains: {spec: {containers: [{livenessProbe: {httpGet: {protocol: null}}, startupProbe: {grpc: {mode: null}}}]}}
  - name: HTTP2 has no TLS and no host, and there is no HTTP3
    needs: H2CContainerProbe
    object:
      spec:
        containers:
          "0":
            livenessProbe: {httpGet: {port: 80, protocol: HTTP2, scheme: HTTPS}}
            readinessProbe: {httpGet: {port: 80, protocol: HTTP2, host: example.com}}
            startupProbe: {httpGet: {port: 80, protocol: HTTP3}}
    errors:
      - spec.containers[0].livenessProbe.httpGet.protocol Invalid
      - spec.containers[0].readinessProbe.httpGet.host Invalid
      - spec.containers[0].startupProbe.httpGet.protocol NotSupported
  - name: the modes of gRPC
    needs: GRPCContainerProbeTLS
    object: {spec: {containers: {"0": {startupProbe: {grpc: {port: 81, mode: tls}}}}}}
    errors: ["spec.containers[0].startupProbe.grpc.mode NotSupported"]
---
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: pod-signals}
  spec: {os: {name: linux}, containers: [{name: app, image: "app:1", lifecycle: {stopSignal: SIGTERM}}]}
needs: ContainerStopSignals
cases:
  - name: the signals of Linux
    each: [SIGHUP, SIGUSR1, SIGRTMIN+15, SIGRTMAX-14]
    object: {spec: {containers: {"0": {lifecycle: {stopSignal: $each}}}}}
    warnings: []
  - name: and what it lacks
    each: [TERM, sigterm, SIGRTMIN+16, ""]
    object: {spec: {containers: {"0": {lifecycle: {stopSignal: $each}}}}}
    errors: ["spec.containers[0].lifecycle.stopSignal NotSupported"]
  - name: Windows has two
    object: {spec: {os: {name: windows}, containers: {"0": {lifecycle: {stopSignal: SIGHUP}}}}}
    errors: ["spec.containers[0].lifecycle.stopSignal NotSupported"]
  - name: a signal needs a system
    object: {spec: {os: null}}
    errors: ["spec.containers[0].lifecycle.stopSignal Forbidden"]
  - name: an init container that is no sidecar has no lifecycle to look into
    object: {spec: {initContainers: [{name: setup, image: "setup:1", lifecycle: {stopSignal: TERM}}]}}
    errors: ["spec.initContainers[0].lifecycle Forbidden"]
