base: {apiVersion: v1, kind: Namespace, metadata: {name: team-web}}
cases:
  - name: it is active, labelled with its name, and waits for its content
    object: {metadata: {labels: {kubernetes.io/metadata.name: not this}}, status: {phase: Terminating}}
    contains:
      metadata: {labels: {kubernetes.io/metadata.name: team-web}}
      spec: {finalizers: [kubernetes]}
      status: {phase: Active}
  - name: a generated name becomes the label too
    object: {metadata: {name: null, generateName: team-}}
    contains: {metadata: {labels: {kubernetes.io/metadata.name: team-xxxxx}}}
  - name: the name has no dots
    object: {metadata: {name: team.web}}
    errors: [metadata.name Invalid]
  - name: the name may have 63 characters
    object: {metadata: {name: {$repeat: 63, text: a}}}
  - name: a longer one does not fit the label either
    object: {metadata: {name: {$repeat: 64, text: a}}}
    errors: [metadata.name Invalid, metadata.labels Invalid]
  - name: a finalizer has a domain
    object: {spec: {finalizers: [example.com/cleanup, cleanup]}}
    errors: [spec.finalizers Invalid]
  - name: an update cannot touch the finalizers
    old: {metadata: {name: team-finalized}}
    object: {metadata: {name: team-finalized}, spec: {finalizers: [cleanup]}}
    contains: {spec: {finalizers: [kubernetes]}}
