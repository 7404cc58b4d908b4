options: {admission: true, stateIsComplete: true}
base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: shop, namespace: gilded, labels: {app: shop}}
  spec:
    replicas: 3
    selector: {matchLabels: {app: shop}}
    template:
      metadata: {labels: {app: shop}}
      spec:
        containers:
          - {name: web, image: "web:1", resources: {limits: {cpu: "0.5"}}}
          - {name: cache, image: "cache:latest"}
          - {name: log, image: "log:1"}
state:
  - {apiVersion: v1, kind: Namespace, metadata: {name: gilded, labels: {tier: gold}}}
policy:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: house-rules}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}]
    validations: [{expression: "object.spec.replicas <= 2"}]
binding:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: house-rules}
  spec: {policyName: house-rules, validationActions: [Deny]}
cases:
  - name: a validation that holds
    object: {spec: {replicas: 2}}
    warnings: []
  - name: a false one is quoted
    errors: ["spec.replicas Invalid: `object.spec.replicas <= 2` is false"]
  - name: the author's message and reason
    policy: {spec: {validations: {"0": {message: two are enough, reason: Forbidden}}}}
    errors: ['spec.replicas Forbidden: the policy "house-rules" denies this: two are enough']
  - name: the reason can be a size
    policy: {spec: {validations: {"0": {reason: RequestEntityTooLarge}}}}
    errors: [spec.replicas Invalid]
  - name: a computed message wins
    policy: {spec: {validations: {"0": {message: plain, messageExpression: "string(object.spec.replicas) + ' is a crowd'"}}}}
    errors: ["spec.replicas Invalid: 3 is a crowd"]
  - name: unless it fails, is blank or has two lines
    each: ["string(object.nothing)", "' '", "'a\\nb'"]
    policy: {spec: {validations: {"0": {message: plain, messageExpression: $each}}}}
    errors: ["spec.replicas Invalid: plain"]
  - name: a binding may only warn
    binding: {spec: {validationActions: [Warn, Audit]}}
    warnings: [spec.replicas policy-warning]
  - name: or only audit
    binding: {spec: {validationActions: [Audit]}}
    warnings: []
  - name: a binding without its policy does nothing
    binding: {spec: {policyName: other}}
    warnings: []
  - name: an invalid object never meets a policy
    object: {spec: {minReadySeconds: -1}}
    errors: [spec.minReadySeconds Invalid]

  - name: the object is the server's, with defaults and empty structs
    each:
      - object.spec.strategy.type == 'RollingUpdate' && object.metadata.generation == 1
      - object.spec.template.spec.containers.all(c, has(c.resources)) && object.status == {}
      - object.spec.template.spec.containers[0].resources.limits.cpu == '500m'
      - "!has(object.spec.paused) && !has(object.spec.replicas.x) && !(1 in object.metadata.labels)"
      - oldObject == null && !has(oldObject.spec) && !oldObject[?'spec'].hasValue()
      - request.operation == 'CREATE' && request.name == 'shop' && request.namespace == 'gilded'
      - request.kind.kind == 'Deployment' && request.resource.resource == 'deployments' && !has(request.subResource)
      - namespaceObject.metadata.labels.tier == 'gold' && namespaceObject.status.phase == 'Active'
      - namespaceObject.metadata.labels['kubernetes.io/metadata.name'] == 'gilded'
    policy: {spec: {validations: [{expression: $each}]}}
    warnings: []
  - name: an update has its old object
    old: {spec: {replicas: 2}}
    policy: {spec: {validations: [{expression: "oldObject == null || oldObject.spec.replicas == object.spec.replicas"}]}}
    errors: [spec.replicas Invalid]

  - name: the finding is at the item that decides
    each:
      - object.spec.template.spec.containers.all(c, !c.image.endsWith(':latest'))
      - "!object.spec.template.spec.containers.exists(c, ['cache', 'db'].exists(bad, c.image.startsWith(bad)))"
      - size(object.spec.template.spec.containers.filter(c, c.image.contains('latest'))) == 0
      - object.spec.template.spec.containers.map(c, c.image).all(image, image.endsWith(':1'))
    policy: {spec: {validations: [{expression: $each}]}}
    errors: ["spec.template.spec.containers[1].image Invalid"]
  - name: or at the list that lacks one
    policy: {spec: {validations: [{expression: "object.spec.template.spec.containers.exists(c, c.name == 'proxy')"}]}}
    errors: [spec.template.spec.containers Invalid]
  - name: or at the field that is missing
    each:
      - object.spec.template.spec.containers.all(c, has(c.resources.limits))
      - object.spec.template.spec.containers.all(c, c.resources.limits.cpu != '')
    policy: {spec: {validations: [{expression: $each}]}}
    errors: ["spec.template.spec.containers[1].resources.limits Invalid"]

  - name: variables are worked out only if they are read
    policy:
      spec:
        variables:
          - {name: pod, expression: object.spec.template.spec}
          - {name: broken, expression: object.nothing}
          - {name: images, expression: "variables.pod.containers.map(c, c.image)"}
        validations:
          - {expression: "has(variables.pod) && variables.?images.hasValue() && (variables.broken == 1 || true)"}
          - {expression: "variables.images.all(image, !image.endsWith(':latest'))"}
          - {expression: "has(variables.pod.priorityClassName)"}
    errors: ["spec.template.spec.containers[1].image Invalid", spec.template.spec.priorityClassName Invalid]
  - name: an error denies, and not for the validation's reason
    policy: {spec: {validations: [{expression: "object.spec.paused == false", reason: Forbidden}]}}
    errors: ['spec.paused Invalid: gives no answer: it reads "paused", which is not set']
  - name: unless failures are ignored
    policy: {spec: {failurePolicy: Ignore, validations: [{expression: "object.spec.paused == false"}]}}
    warnings: []
  - name: an error in an audit annotation denies, whatever the actions
    policy: {spec: {auditAnnotations: [{key: paused, valueExpression: string(object.spec.paused)}]}}
    binding: {spec: {validationActions: [Audit]}}
    errors: [" Invalid: gives no answer"]

  - name: a false condition wins over one that fails
    policy: {spec: {matchConditions: [{name: a, expression: "object.nothing == 1"}, {name: b, expression: "false"}]}}
    warnings: []
  - name: a condition that fails denies
    object: {spec: {replicas: 1}}
    policy: {spec: {matchConditions: [{name: a, expression: "object.nothing == 1"}]}}
    errors: [" Invalid: `object.nothing == 1` gives no answer"]
  - name: conditions get no Namespace
    policy: {spec: {matchConditions: [{name: a, expression: "namespaceObject == null"}]}}
    errors: [spec.replicas Invalid]

  - name: an expression may cost a million
    object: {metadata: {annotations: {text: {$repeat: 20000, text: a}}}}
    policy: {spec: {validations: [{expression: &costly "string(object.metadata.annotations.text).contains(string(object.metadata.annotations.text))"}]}}
    errors: ["metadata.annotations.text Invalid: costs more"]
  - name: and past that it fails like any other
    object: {metadata: {annotations: {text: {$repeat: 10100, text: a}}}}
    policy: {spec: {failurePolicy: Ignore, validations: [{expression: *costly}, {expression: "object.spec.replicas <= 2"}]}}
    errors: [spec.replicas Invalid]
  - name: a policy may cost ten million
    object: {metadata: {annotations: {text: {$repeat: 9000, text: a}}}}
    policy: {spec: {validations: {$repeat: 12, item: {expression: *costly}}}}
    warnings: []
  - name: and no more
    object: {metadata: {annotations: {text: {$repeat: 9000, text: a}}}}
    policy: {spec: {validations: {$repeat: 13, item: {expression: *costly}}}}
    errors: [" Invalid: together cost more"]
  - name: and its conditions a quarter of that
    object: {metadata: {annotations: {text: {$repeat: 9000, text: a}}}, spec: {replicas: 1}}
    policy: {spec: {matchConditions: {$repeat: 4, item: {name: c$i, expression: *costly}}}}
    errors: [" Invalid: together cost more"]
  - name: a variable counts for each policy that reads it, also where another has worked it out
    object: {metadata: {annotations: {text: {$repeat: 9000, text: a}}}}
    state:
      - {apiVersion: v1, kind: Namespace, metadata: {name: gilded, labels: {tier: gold}}}
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: earlier}
        spec:
          matchConstraints: &deployments
            resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE]}]
          variables: [{name: found, expression: *costly}]
          validations: [&found {expression: "variables.found == true"}]
      - &earlier
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata: {name: earlier}
        spec: {policyName: earlier, validationActions: [Deny]}
    policy:
      spec:
        variables: [{name: found, expression: *costly}]
        validations: [*found, &c {expression: *costly}, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
    errors: [" Invalid: together cost more"]
  - name: variables of one name in two policies have their own values
    state:
      - {apiVersion: v1, kind: Namespace, metadata: {name: gilded, labels: {tier: gold}}}
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: earlier}
        spec:
          matchConstraints: *deployments
          variables: [{name: found, expression: "object.spec.replicas == 3"}]
          validations: [*found]
      - *earlier
    policy: {spec: {variables: [{name: found, expression: "object.spec.replicas == 2"}], validations: [*found]}}
    errors: ['spec.replicas Invalid: "house-rules"']

  - name: the user is the option's, with the group that all users have
    options: {user: {name: admin, groups: ["system:masters"]}}
    policy:
      spec:
        validations: [{expression: "request.userInfo.username == 'admin' && 'system:authenticated' in request.userInfo.groups"}]
    warnings: []
  - name: what cannot be known is not guessed
    each:
      - request.userInfo.username == 'admin'
      - authorizer.group('apps').resource('deployments').check('scale').allowed()
      - request.options.fieldValidation == 'Strict'
    policy: {spec: {validations: [{expression: $each}]}}
    warnings: [" unevaluated-rule"]
    unconfirmed: the server knows
  - name: nor is what only the server fills in
    policy: {spec: {validations: [{expression: "size(object.metadata.managedFields) > 0"}]}}
    warnings: [metadata.managedFields unevaluated-rule]
    unconfirmed: the server knows
  - name: it does not matter where the rest decides
    policy: {spec: {validations: [{expression: "request.userInfo.username == 'nobody' || object.spec.replicas == 3"}]}}
    warnings: []
  - name: an unknown condition turns a denial into a warning
    policy: {spec: {matchConditions: [{name: people, expression: "!('system:nodes' in request.userInfo.groups)"}]}}
    warnings: [spec.replicas unevaluated-rule]
    unconfirmed: the server knows the user
  - name: and says nothing of an object that passes
    object: {spec: {replicas: 1}}
    policy: {spec: {matchConditions: [{name: people, expression: "!('system:nodes' in request.userInfo.groups)"}]}}
    warnings: []
  - name: an unknown Namespace has only its name
    options: {stateIsComplete: false}
    object: {metadata: {namespace: elsewhere}}
    policy:
      spec:
        validations:
          - {expression: "namespaceObject.metadata.name == 'elsewhere'"}
          - {expression: "has(namespaceObject.metadata.labels.tier)"}
    warnings: [" unevaluated-rule"]
    unconfirmed: the server knows its namespaces
---
options: {admission: true, stateIsComplete: true}
base: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}
policy:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: long-passwords}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: ["*"]}]}
    validations: [{expression: "object.data.all(key, size(object.data[key]) > 16)", message: too short}]
binding:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: long-passwords}
  spec: {policyName: long-passwords, validationActions: [Deny]}
cases:
  - name: a message may name a Secret
    policy: {spec: {validations: {"0": {messageExpression: "'weak: ' + object.metadata.name"}}}}
    errors: ["data.password Invalid: weak: login"]
  - name: but not show its values
    each: ["'weak: ' + string(object.data.password)", "'%s'.format([object])"]
    policy: {spec: {validations: {"0": {messageExpression: $each}}}}
    errors: ["data.password Invalid: denies this: too short"]
---
options: {admission: true, stateIsComplete: true}
base: {apiVersion: v1, kind: Service, metadata: {generateName: web-}, spec: {ports: [{port: 80}]}}
policy:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: services}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [services], operations: ["*"]}]}
binding:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: services}
  spec: {policyName: services, validationActions: [Deny]}
cases:
  - name: by now the server has chosen a name and an address
    policy: {spec: {validations: [{expression: "size(request.name) == 9 && object.spec.clusterIP != 'None'"}]}}
    warnings: []
  - name: though not which
    policy: {spec: {validations: [{expression: "object.spec.clusterIP.startsWith('10.')"}]}}
    warnings: [spec.clusterIP unevaluated-rule]
    unconfirmed: the server knows the address
