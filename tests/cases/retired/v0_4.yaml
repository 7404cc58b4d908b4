base:
  apiVersion: v1beta1
  kind: ContainerManifest
  version: v1beta1
  containers: [{name: app, image: shop}]
options: {kubernetesVersion: "0.4"}
cases:
  - name: defaults
    object:
      volumes: [{name: cache}]
      containers:
        "0": {ports: [{containerPort: 80}], env: [{key: MODE}], volumeMounts: [{name: cache, path: /cache}]}
    contains:
      restartPolicy: {always: {}}
      volumes: [{source: {emptyDir: {}}}]
      containers: [{ports: [{protocol: TCP}], env: [{name: MODE}], volumeMounts: [{mountPath: /cache}]}]
  - name: no containers, and a version in any case
    object: {apiVersion: v1beta2, version: V1Beta2, containers: null}
  - name: no version
    object: {version: null}
    errors: [version Required]
  - name: an unknown version
    object: {version: v1}
    errors: [version NotSupported]
  - name: one restart policy
    object: {restartPolicy: {never: {}}}
    contains: {restartPolicy: {always: null}}
  - name: two restart policies
    object: {restartPolicy: {never: {}, onFailure: {}}}
    errors: [restartPolicy Invalid]
  - name: sound volumes
    object:
      volumes:
        - {name: {$repeat: 63, text: a}, source: {hostDir: {path: /var}}}
        - {name: disk, source: {persistentDisk: {pdName: disk, fsType: ext4, partition: 255}}}
        - {name: code, source: {gitRepo: {}}}
  - name: faulty volumes
    object:
      volumes:
        - {}
        - {name: {$repeat: 64, text: a}, source: {}}
        - {name: cache}
        - {name: cache, source: {emptyDir: {}, hostDir: {}}}
        - {name: disk, source: {persistentDisk: {partition: 256}}}
    errors:
      - volumes[0].name Required
      - volumes[1].name Invalid
      - volumes[1].source Invalid
      - volumes[3].name Duplicate
      - volumes[3].source Invalid
      - volumes[3].source.hostDir.path NotFound
      - volumes[4].source.persistentDisk.pdName Invalid
      - volumes[4].source.persistentDisk.fsType Invalid
      - volumes[4].source.persistentDisk.partition Invalid
  - name: a faulty volume cannot be mounted
    object:
      volumes: [{name: logs, source: {hostDir: {}}}]
      containers: {"0": {volumeMounts: [{name: logs, mountPath: /logs}, {}]}}
    errors:
      - volumes[0].source.hostDir.path NotFound
      - containers[0].volumeMounts[0].name NotFound
      - containers[0].volumeMounts[1].name Required
      - containers[0].volumeMounts[1].mountPath Required
  - name: faulty containers
    object: {containers: [{}, {name: App, image: a}, {name: app, image: a}, {name: app, image: a}]}
    errors:
      - containers[0].name Required
      - containers[0].image Required
      - containers[1].name Invalid
      - containers[3].name Duplicate
  - name: a privileged container
    object: {containers: {"0": {privileged: true}}}
  - name: a refused container does not take its name
    options: {cluster: {denyPrivileged: true}}
    object: {containers: [{name: app, image: a, privileged: true}, {name: app, image: a}]}
    errors: ["containers[0].privileged Forbidden"]
  - name: sound handlers
    object: {containers: {"0": {lifecycle: {postStart: {exec: {command: [warm]}, httpGet: {}}, preStop: {tcpSocket: {}}}}}}
  - name: faulty handlers
    object:
      containers:
        - {name: a, image: a, lifecycle: {postStart: {exec: {}}, preStop: {httpGet: {}}}}
        - {name: b, image: b, lifecycle: {preStop: {}}}
    errors:
      - containers[0].lifecycle.postStart.exec.command Required
      - containers[0].lifecycle.preStop.httpGet.path Required
      - containers[1].lifecycle.preStop Invalid
  - name: ports at their limits
    object: {containers: {"0": {ports: [{containerPort: 1, hostPort: 65535, protocol: udp}, {containerPort: 65535}]}}}
  - name: faulty ports
    object:
      containers:
        - {name: a, image: a, ports: [{name: web, hostPort: 80}, {name: web, containerPort: 65536, hostPort: 65536}]}
        - {name: b, image: b, ports: [{name: web, containerPort: 1, hostPort: 80, protocol: SCTP}, {name: W, containerPort: 1}]}
    errors:
      - containers[0].ports[0].containerPort Required
      - containers[0].ports[1].name Duplicate
      - containers[0].ports[1].containerPort Invalid
      - containers[0].ports[1].hostPort Invalid
      - containers[1].ports[0].hostPort Duplicate
      - containers[1].ports[0].protocol NotSupported
      - containers[1].ports[1].name Invalid
  - name: a variable is blamed where it is named
    object: {containers: {"0": {env: [{}, {name: a.b}, {key: 1st}]}}}
    errors:
      - containers[0].env[0].name Required
      - containers[0].env[0].name Invalid
      - containers[0].env[1].name Invalid
      - containers[0].env[2].key Invalid
---
base:
  apiVersion: v1beta1
  kind: Pod
  id: Any Text
  desiredState: {manifest: {version: v1beta1, containers: [{name: app, image: shop}]}}
options: {kubernetesVersion: "0.4"}
cases:
  - name: defaults
    object: {apiVersion: v1beta2}
    contains: {namespace: default, desiredState: {manifest: {restartPolicy: {always: {}}}}, currentState: null}
  - name: the namespace of the request
    options: {namespace: shop}
    contains: {namespace: shop}
  - name: the longest namespace
    object: {namespace: {$repeat: 253, text: a}}
  - name: no id, too long a namespace and a faulty manifest
    object: {id: null, namespace: {$repeat: 254, text: a}, desiredState: {manifest: {version: null}}}
    errors: [id Required, namespace Invalid, desiredState.manifest.version Required]
  - name: images and what lies outside the manifest may change
    old: {}
    object: {labels: {track: new}, desiredState: {host: node-2, manifest: {volumes: [], containers: {"0": {image: "shop:2"}}}}}
  - name: the rest may not
    old: {}
    object: {id: other, desiredState: {manifest: {hostNetwork: true, containers: {"0": {workingDir: /srv}}}}}
    errors:
      - id Invalid
      - desiredState.manifest.hostNetwork Invalid
      - "desiredState.manifest.containers Invalid: containers[0].workingDir"
  - name: a lost container hides other changes
    old: {}
    object: {desiredState: {manifest: {hostNetwork: true, containers: []}}}
    errors: [desiredState.manifest.containers Invalid]
---
base: {apiVersion: v1beta1, kind: BoundPod, id: shop.node-1, spec: {containers: [{name: app, image: shop}]}}
options: {kubernetesVersion: "0.4"}
cases:
  - name: it needs no version
    object: {apiVersion: v1beta2}
    contains: {namespace: default, spec: {restartPolicy: {always: {}}}}
  - name: its id is a subdomain
    object: {id: null, spec: {containers: {"0": {image: null}}}}
    errors: [id Invalid, "spec.containers[0].image Required"]
---
base: {apiVersion: v1beta1, kind: Service, id: shop, port: 65535, selector: {app: shop}}
options: {kubernetesVersion: "0.4"}
cases:
  - name: the longest id
    object: {apiVersion: v1beta2, id: {$repeat: 24, text: a}}
    contains: {namespace: default, protocol: TCP}
  - name: beyond the limits
    object: {id: {$repeat: 25, text: a}, port: 65536, protocol: SCTP}
    errors: ["id Invalid: 24", port Invalid, protocol NotSupported]
  - name: nothing is set
    object: {id: null, port: null, selector: null}
    errors: [id Required, port Invalid, selector Required]
  - name: a list of ports stands in for the port
    object: {port: null, ports: [{port: 1}]}
    contains: {ports: [{protocol: TCP}]}
  - name: the list is judged too
    object: {ports: [{protocol: SCTP}]}
    errors: ["ports[0].port Invalid", "ports[0].protocol NotSupported"]
---
base:
  apiVersion: v1beta1
  kind: ReplicationController
  id: shop
  desiredState:
    replicaSelector: {app: shop}
    podTemplate:
      labels: {app: shop, track: stable}
      desiredState:
        manifest:
          version: v1beta1
          volumes: [{name: disk, source: {persistentDisk: {pdName: disk, fsType: ext4, readOnly: true}}}]
options: {kubernetesVersion: "0.4"}
cases:
  - name: no replicas
    object: {apiVersion: v1beta2}
    contains: {desiredState: {podTemplate: {desiredState: {manifest: {restartPolicy: {always: {}}}}}}}
  - name: nothing to go by
    object: {id: null, desiredState: {replicas: -1, replicaSelector: null}}
    errors: [id Required, desiredState.replicas Invalid, desiredState.replicaSelector Required]
  - name: a selector of other labels
    object: {desiredState: {replicaSelector: {track: canary}}}
    errors: [desiredState.podTemplate.labels Invalid]
  - name: a disk to write to
    object: {desiredState: {podTemplate: {desiredState: {manifest: {volumes: {"0": {source: {persistentDisk: {readOnly: false}}}}}}}}}
    errors: ["desiredState.podTemplate.desiredState.manifest.volumes[0].source.persistentDisk.readOnly Invalid"]
