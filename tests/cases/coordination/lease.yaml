base: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}, spec: {holderIdentity: a}}
cases:
  - name: it may last a second, and never have changed hands
    object: {spec: {leaseDurationSeconds: 1, leaseTransitions: 0}}
  - name: but no less
    object: &too-low {spec: {leaseDurationSeconds: 0, leaseTransitions: -1}}
    errors: &both [spec.leaseDurationSeconds Invalid, spec.leaseTransitions Invalid]
  - name: nor after an update
    old: {}
    object: *too-low
    errors: *both
  - name: coordinated election is dropped
    object: {spec: {strategy: Fastest, preferredHolder: b}}
    contains: {spec: {strategy: null, preferredHolder: null}}
  - name: unless the old Lease has it
    unconfirmed: only a server with the CoordinatedLeaderElection gate could store the old object
    old: {metadata: {uid: one}, spec: {strategy: OldestEmulationVersion, preferredHolder: a}}
    object: {spec: {strategy: "", preferredHolder: b}}
    errors: [spec.strategy NotSupported, spec.preferredHolder Forbidden]
