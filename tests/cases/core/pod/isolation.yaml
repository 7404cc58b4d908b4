# The members of a pod that keep it from its node and from the cluster, while no release opens their gates.
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: pod-isolation}
  spec: {containers: [{name: app, image: "app:1"}]}
cases:
  - name: closed gates drop the settings of cgroups, and the default network
    object:
      spec:
        podNetwork: Default
        containers: {"0": {hostCgroupNamespace: true, securityContext: {cgroupOptions: {mountMode: ReadWrite}}}}
    contains: {spec: {podNetwork: null, containers: [{hostCgroupNamespace: null, securityContext: {cgroupOptions: null}}]}}
    warnings: []
  - name: isolation is refused, and not dropped
    object: {spec: {podNetwork: Isolated}}
    errors: ["spec.podNetwork Forbidden: NetworkIsolatedPods"]
  - name: so is a network that does not exist
    object: {spec: {podNetwork: Bridge}}
    errors: [spec.podNetwork Forbidden, spec.podNetwork NotSupported]
  - name: an open gate allows it
    options: &isolation {featureGates: {NetworkIsolatedPods: true}}
    object: {spec: {podNetwork: Isolated}}
    warnings: [spec.podNetwork unevaluated-rule]
  - name: but not beside the host's network
    options: *isolation
    object: {spec: {podNetwork: Default, hostNetwork: true}}
    errors: ["spec.podNetwork Forbidden: hostNetwork"]
  - name: nothing reaches an isolated pod
    options: *isolation
    object:
      spec:
        podNetwork: Isolated
        containers:
          "0":
            ports: [{containerPort: 80}, {containerPort: 81, hostPort: 81}]
            livenessProbe: {httpGet: {port: 80}}
            readinessProbe: {grpc: {port: 80}}
            startupProbe: {tcpSocket: {port: 80}}
            lifecycle: {postStart: {exec: {command: [date]}}, preStop: {httpGet: {port: 80}}}
    errors:
      - spec.containers[0].ports[1].hostPort Forbidden
      - spec.containers[0].livenessProbe.httpGet Forbidden
      - spec.containers[0].readinessProbe.grpc Forbidden
      - spec.containers[0].startupProbe.tcpSocket Forbidden
      - spec.containers[0].lifecycle.preStop.httpGet Forbidden
  - name: a limit on processes
    options: {featureGates: {PerPodPIDLimit: true}}
    object: {spec: {resources: {limits: {pids: 512}}}}
    warnings: [spec.resources unevaluated-rule]
---
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: pod-pulled-profile}
  spec:
    containers: [{name: app, image: "app:1"}]
    securityContext:
      seccompProfile: {type: OCI, oci: {ref: "example.com/profile@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}}
needs: OciProfileRules
cases:
  - name: the type is unknown while the gate is closed
    errors: [spec.securityContext.seccompProfile.type NotSupported]
  - name: and no other type takes a reference
    object: {spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}}}
    errors: [spec.securityContext.seccompProfile.oci Invalid]
  - name: references that are whole
    options: &pulled {featureGates: {SecurityProfileOCI: true}}
    each:
      - localhost/profile@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
      - docker.io/library/profile@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    object: {spec: {securityContext: {seccompProfile: {oci: {ref: $each, baseProfile: {type: Localhost, localhostProfile: base.json}}}}}}
    warnings: [spec.securityContext.seccompProfile.oci unevaluated-rule]
  - name: references that a runtime would complete, or that can move
    options: *pulled
    each:
      - team/profile@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
      - docker.io/profile@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
      - example.com/profile:1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
      - example.com/profile
    object: {spec: {securityContext: {seccompProfile: {oci: {ref: $each}}}}}
    errors: [spec.securityContext.seccompProfile.oci.ref Invalid]
  - name: the type needs its reference
    options: *pulled
    object: {spec: {securityContext: {seccompProfile: {oci: null}}}}
    errors: [spec.securityContext.seccompProfile.oci Invalid]
  - name: a reference and a base have their members
    options: *pulled
    object: {spec: {securityContext: {seccompProfile: {oci: {ref: null, baseProfile: {}}}}}}
    errors: [spec.securityContext.seccompProfile.oci.ref Required, spec.securityContext.seccompProfile.oci.baseProfile.type Required]
  - name: and their limits
    options: *pulled
    object:
      spec:
        securityContext:
          seccompProfile: {oci: {ref: {$repeat: 1025, text: a}, baseProfile: {type: Localhost, localhostProfile: {$repeat: 4097, text: a}}}}
    errors: [spec.securityContext.seccompProfile.oci.ref TooLong, spec.securityContext.seccompProfile.oci.baseProfile.localhostProfile TooLong]
  - name: a base on the node has a path inside the folder of profiles, and no other base has one
    options: *pulled
    each:
      - {type: Localhost}
      - {type: Localhost, localhostProfile: ../base.json}
      - {type: RuntimeDefault, localhostProfile: base.json}
    object: {spec: {securityContext: {seccompProfile: {oci: {baseProfile: $each}}}}}
    errors: [spec.securityContext.seccompProfile.oci.baseProfile.localhostProfile Invalid]
