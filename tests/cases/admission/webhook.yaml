# The webhooks that updates store have no rules, so a server would never call them.
base:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: checks}
  webhooks:
    - &hook
      name: check.example.com
      clientConfig: {service: {namespace: hooks, name: check}}
      sideEffects: None
      admissionReviewVersions: [v1]
cases:
  - name: it fails closed, and waits ten seconds
    contains:
      webhooks:
        - {failurePolicy: Fail, matchPolicy: Equivalent, timeoutSeconds: 10, clientConfig: {service: {port: 443}}}
  - name: a webhook has a name, an address, side effects and versions
    object: {webhooks: [{}]}
    errors:
      - webhooks[0].name Required
      - webhooks[0].clientConfig Required
      - webhooks[0].sideEffects Required
      - webhooks[0].admissionReviewVersions Required
  - name: a name has three parts
    object: {webhooks: {"0": {name: example.com}}}
    errors: ["webhooks[0].name Invalid"]
  - name: a name comes once
    object: {webhooks: [*hook, *hook]}
    errors: ["webhooks[1].name Duplicate"]
  - name: it may wait 30 seconds
    object: {webhooks: {"0": {timeoutSeconds: 30}}}
  - name: but no longer, and its policies are known
    object: {webhooks: {"0": {timeoutSeconds: 31, failurePolicy: Retry, matchPolicy: "", sideEffects: Some}}}
    errors:
      - webhooks[0].timeoutSeconds Invalid
      - webhooks[0].failurePolicy NotSupported
      - webhooks[0].matchPolicy NotSupported
      - webhooks[0].sideEffects NotSupported
  - name: versions are distinct labels, and one is understood
    object: {webhooks: {"0": {admissionReviewVersions: [v2, V1, v2]}}}
    errors:
      - webhooks[0].admissionReviewVersions Invalid
      - webhooks[0].admissionReviewVersions[1] Invalid
      - webhooks[0].admissionReviewVersions[2] Invalid
  - name: selectors are checked
    object: {webhooks: {"0": {namespaceSelector: {matchLabels: {a b: c}}, objectSelector: {matchLabels: {a b: c}}}}}
    errors: ["webhooks[0].namespaceSelector.matchLabels Invalid", "webhooks[0].objectSelector.matchLabels Invalid"]

  - name: it has a service or a URL
    object: {webhooks: {"0": {clientConfig: {url: "https://hooks.example.com"}}}}
    errors: ["webhooks[0].clientConfig Required"]
  - name: a missing namespace is reported at the name
    object: {webhooks: {"0": {clientConfig: {service: {namespace: null, port: 65536}}}}}
    errors: ["webhooks[0].clientConfig.service.name Required: no namespace", "webhooks[0].clientConfig.service.port Invalid"]
  - name: a path may end with a slash
    object: {webhooks: {"0": {clientConfig: {service: {path: /v1/check.pods/}}}}}
  - name: its segments are lower-case names
    object: {webhooks: {"0": {clientConfig: {service: {path: /v1/checkPods}}}}}
    errors: ["webhooks[0].clientConfig.service.path Invalid: segment 2"]
  - name: a URL may have an IPv6 host, a port and escapes
    object: {webhooks: {"0": {clientConfig: {service: null, url: "HTTPS://[2001:db8::1]:8443/a%20b?"}}}}
  - name: a URL is https
    object: {webhooks: {"0": {clientConfig: {service: null, url: "hooks.example.com:443"}}}}
    errors: ["webhooks[0].clientConfig.url Invalid: https"]
  - name: a URL has no password
    object: {webhooks: {"0": {clientConfig: {service: null, url: "https://a:b@hooks.example.com"}}}}
    errors: ["webhooks[0].clientConfig.url Invalid: password"]
  - name: a URL has no query
    object: {webhooks: {"0": {clientConfig: {service: null, url: "https://hooks.example.com?a=b"}}}}
    errors: ["webhooks[0].clientConfig.url Invalid: query"]
  - name: an unreadable URL counts as missing
    object: {webhooks: {"0": {clientConfig: {service: null, url: "https://hooks.example.com:port"}}}}
    errors: ["webhooks[0].clientConfig.url Required"]
  - name: brackets hold an IPv6 address
    object: {webhooks: {"0": {clientConfig: {service: null, url: "https://hooks[1].example.com"}}}}
    errors: ["webhooks[0].clientConfig.url Required"]

  - name: a rule lists operations, groups, versions and resources
    object: {webhooks: {"0": {rules: [{scope: Global}]}}}
    errors:
      - webhooks[0].rules[0].operations Required
      - webhooks[0].rules[0].apiGroups Required
      - webhooks[0].rules[0].apiVersions Required
      - webhooks[0].rules[0].resources Required
      - webhooks[0].rules[0].scope NotSupported
  - name: a wildcard stands alone
    object: {webhooks: {"0": {rules: [{operations: ["*", PATCH], apiGroups: ["*", ""], apiVersions: [""], resources: ["*", pods]}]}}}
    errors:
      - webhooks[0].rules[0].operations Invalid
      - webhooks[0].rules[0].operations[1] NotSupported
      - webhooks[0].rules[0].apiGroups Invalid
      - webhooks[0].rules[0].apiVersions[0] Required
      - webhooks[0].rules[0].resources Invalid
  - name: a wildcard may follow what it covers
    object:
      webhooks: {"0": {rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/log, pods/*, "*"]}]}}
  - name: but not come before it
    object:
      webhooks:
        "0": {rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods/*, pods/log, "*/scale", a/scale]}]}
    errors: ["webhooks[0].rules[0].resources[1] Invalid", "webhooks[0].rules[0].resources[3] Invalid"]

  - name: there may be 64 conditions
    object: {webhooks: {"0": {matchConditions: {$repeat: 64, item: {name: c$i, expression: "true"}}}}}
  - name: but not 65
    object: {webhooks: {"0": {matchConditions: {$repeat: 65, item: {name: c$i, expression: "true"}}}}}
    errors: ["webhooks[0].matchConditions TooMany"]
  - name: a condition has a name of its own, and compiles
    object: {webhooks: {"0": {matchConditions: [{expression: " "}, {name: a, expression: "true"}, {name: a, expression: "1 +"}]}}}
    errors:
      - webhooks[0].matchConditions[0].name Required
      - webhooks[0].matchConditions[0].expression Required
      - webhooks[0].matchConditions[2].name Duplicate
      - webhooks[0].matchConditions[2].expression Invalid

  - name: an update cannot bring in side effects
    old: {}
    object: {webhooks: {"0": {sideEffects: Unknown}}}
    errors: ["webhooks[0].sideEffects NotSupported"]
  - name: but may keep what v1beta1 allowed
    unconfirmed: only a server before 1.22 could store the old object
    old: &beta
      webhooks:
        - *hook
        - name: check.example.com
          clientConfig: {service: {namespace: hooks, name: check}}
          sideEffects: Unknown
          admissionReviewVersions: [v1alpha1]
          objectSelector: {matchExpressions: [{key: a, operator: In, values: [a b]}]}
    object: *beta
---
base:
  apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: fixes}
  webhooks:
    - name: fix.example.com
      clientConfig: {service: {namespace: hooks, name: fix}}
      sideEffects: NoneOnDryRun
      admissionReviewVersions: [v1beta1]
cases:
  - name: it is called once
    contains: {webhooks: [{reinvocationPolicy: Never, failurePolicy: Fail}]}
  - name: it has the rules of a validating webhook, and a policy of its own
    object: {webhooks: {"0": {timeoutSeconds: 0, reinvocationPolicy: Always}}}
    errors: ["webhooks[0].timeoutSeconds Invalid", "webhooks[0].reinvocationPolicy NotSupported"]
  - name: an update starts a generation
    old: {}
    object: {webhooks: {"0": {reinvocationPolicy: IfNeeded}}}
    contains: {metadata: {generation: 2}}
