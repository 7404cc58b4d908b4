base: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
cases:
  - name: it may be worth a billion, and preempts
    object: {value: 1000000000}
    contains: {preemptionPolicy: PreemptLowerPriority}
  - name: it may not be worth more
    object: {value: 1000000001}
    errors: [value Forbidden]
  - name: the policy is known
    object: {preemptionPolicy: Always}
    errors: [preemptionPolicy NotSupported]
  - name: the policy is not empty
    object: {preemptionPolicy: ""}
    errors: [preemptionPolicy Required]
  - name: the system's names are reserved
    object: {metadata: {name: system-urgent}}
    errors: ["metadata.name Forbidden: reserved"]
  - name: a built-in class has its own value
    object: {metadata: {name: system-node-critical}}
    errors: ["metadata.name Forbidden: 2000001000"]
  - name: with that value it is valid
    unconfirmed: every cluster already has it
    object: {metadata: {name: system-node-critical}, value: 2000001000}
  - name: the description may change
    old: {}
    object: {description: for outages}
    contains: {metadata: {generation: 1}}
  - name: the value and the policy may not
    old: {}
    object: {value: 1001, preemptionPolicy: Never}
    errors: [value Forbidden, preemptionPolicy Invalid]
