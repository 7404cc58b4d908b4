unconfirmed: it needs Gatekeeper
options: {admission: true, stateIsComplete: true}
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: web, labels: {app: web}}
  spec:
    automountServiceAccountToken: false
    containers:
      - {name: app, image: "example.com/team/app:1", args: [-v, -x]}
      - {name: log, image: log, securityContext: {runAsUser: 7}}
policy:
  apiVersion: mutations.gatekeeper.sh/v1
  kind: Assign
  metadata: {name: change}
  spec:
    applyTo: &pods [{groups: [""], versions: [v1], kinds: [Pod]}]
    location: "spec.containers[name: *].securityContext.runAsUser"
    parameters: {assign: {value: 1000}}
cases:
  - name: Assign writes to each item, and makes the way there
    contains: {spec: {containers: [{securityContext: {runAsUser: 1000}}, {securityContext: {runAsUser: 1000}}]}}
  - name: only where it is missing
    policy: {spec: {parameters: {pathTests: [{subPath: "spec.containers[name: *].securityContext.runAsUser", condition: MustNotExist}]}}}
    contains: {spec: {containers: [{securityContext: {runAsUser: 1000}}, {securityContext: {runAsUser: 7}}]}}
  - name: only below what exists
    policy: {spec: {parameters: {pathTests: [{subPath: "spec.containers[name: *].securityContext", condition: MustExist}]}}}
    contains: {spec: {containers: [{securityContext: null}, {securityContext: {runAsUser: 1000}}]}}
  - name: an item is added, and gets its defaults
    policy: {spec: {location: "spec.containers[name: 'side'].image", parameters: {assign: {value: "side:2"}}}}
    contains: {spec: {containers: [{}, {}, {name: side, imagePullPolicy: IfNotPresent}]}}
  - name: an item is replaced
    policy: {spec: {location: "spec.containers[name: log]", parameters: {assign: {value: {name: log, image: "log:3"}}}}}
    contains: {spec: {containers: [{}, {image: "log:3", securityContext: null}]}}
  - name: a key may be a number
    policy: {spec: {location: "spec.containers[name: app].ports[containerPort: 80].name", parameters: {assign: {value: null, fromMetadata: {field: name}}}}}
    contains: {spec: {containers: [{ports: [{containerPort: 80, name: web, protocol: TCP}]}, {}]}}
  - name: what it writes is validated
    policy: {spec: {location: spec.hostname, parameters: {assign: {value: Not_A_Host}}}}
    errors: [spec.hostname Invalid]
  - name: an unknown field is dropped
    policy: {spec: {location: spec.colour}}
    contains: {spec: {colour: null}}
  - name: a value of the wrong type fails
    policy: {spec: {location: spec.hostname}}
    errors: [spec.hostname Internal]
  - name: and so does a location that does not fit
    policy: {spec: {location: spec.containers.image}}
    errors: [" Internal: leads to a list where it needs a map"]
  - name: it is for one kind and operation
    each:
      - {groups: [""], versions: [v1], kinds: [Service]}
      - {groups: [""], versions: [v2], kinds: [Pod]}
      - {groups: [""], versions: [v1], kinds: [Pod], operations: [UPDATE]}
    policy: {spec: {applyTo: [$each]}}
    contains: {spec: {containers: [{securityContext: null}, {}]}}
  - name: the Config exempts a namespace
    state:
      - apiVersion: config.gatekeeper.sh/v1alpha1
        kind: Config
        metadata: {name: config, namespace: gatekeeper-system}
        spec: {match: [{excludedNamespaces: [default], processes: [mutation-webhook]}]}
    contains: {spec: {containers: [{securityContext: null}, {}]}}
  - name: AssignMetadata only adds
    policy: {kind: AssignMetadata, spec: {applyTo: null, location: metadata.labels.app, parameters: {assign: {value: other}}}}
    contains: {metadata: {labels: {app: web}}}
  - name: what one mutator adds can make another match
    policy: {spec: {match: {labelSelector: {matchLabels: {example.com/home: default}}}}}
    state:
      - apiVersion: mutations.gatekeeper.sh/v1
        kind: AssignMetadata
        metadata: {name: home}
        spec: {location: 'metadata.labels."example.com/home"', parameters: {assign: {fromMetadata: {field: namespace}}}}
    contains: {spec: {containers: [{securityContext: {runAsUser: 1000}}, {}]}}
  - name: the later name has the last word
    state: [{apiVersion: mutations.gatekeeper.sh/v1, kind: Assign, metadata: {name: z}, spec: {applyTo: *pods, location: "spec.containers[name: app].securityContext.runAsUser", parameters: {assign: {value: 5}}}}]
    contains: {spec: {containers: [{securityContext: {runAsUser: 5}}, {securityContext: {runAsUser: 1000}}]}}
  - name: two that key one list differently are both left out
    state: [{apiVersion: mutations.gatekeeper.sh/v1, kind: Assign, metadata: {name: z}, spec: {applyTo: *pods, location: "spec.containers[image: *].tty", parameters: {assign: {value: true}}}}]
    contains: {spec: {containers: [{securityContext: null, tty: null}, {}]}}
  - name: AssignImage
    policy:
      apiVersion: mutations.gatekeeper.sh/v1alpha1
      kind: AssignImage
      spec: {location: "spec.containers[name: *].image", parameters: {assign: null, assignDomain: "mirror.example.com:5000"}}
    contains: {spec: {containers: [{image: "mirror.example.com:5000/team/app:1"}, {image: "mirror.example.com:5000/log"}]}}
  - name: ModifySet merges
    policy: {kind: ModifySet, spec: {location: "spec.containers[name: *].args", parameters: {assign: null, values: {fromList: [-x, -y]}}}}
    contains: {spec: {containers: [{args: [-v, -x, -y]}, {args: [-x, -y]}]}}
  - name: and prunes
    policy: {kind: ModifySet, spec: {location: "spec.containers[name: *].args", parameters: {assign: null, operation: prune, values: {fromList: [-x]}}}}
    contains: {spec: {containers: [{args: [-v]}, {args: null}]}}
  - name: the plugins run again on what was changed
    object: {spec: {automountServiceAccountToken: null}}
    policy: {spec: {location: spec.serviceAccountName, parameters: {assign: {value: absent}}}}
    errors: [spec.serviceAccountName NotFound]
