base:
  apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.widgets.example.com}
  spec: {group: widgets.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
cases:
  - name: a local one is available at once
    contains: {status: {conditions: [{type: Available, status: "True"}]}}
  - name: a service listens on 443
    object: {spec: {service: {namespace: widgets, name: api}}}
    contains: {spec: {service: {port: 443}}, status: null}
  - name: it is named after its version and group
    object: {metadata: {name: widgets}}
    errors: ["metadata.name Invalid: v1.widgets.example.com"]
  - name: only v1 has no group
    object: {metadata: {name: v2.}, spec: {group: null, version: v2}}
    errors: [spec.group Required]
  - name: the group is a domain, and the version starts with a letter
    object: {metadata: {name: 1.Widgets}, spec: {group: Widgets, version: "1"}}
    errors: [spec.group Invalid, spec.version Invalid]
  - name: the priorities may reach 20000 and 1000
    object: {spec: {groupPriorityMinimum: 20000, versionPriority: 1000}}
  - name: but not pass them
    object: {spec: {groupPriorityMinimum: 20001, versionPriority: 1001}}
    errors: &priorities [spec.groupPriorityMinimum Invalid, spec.versionPriority Invalid]
  - name: nor be left out
    object: {spec: {groupPriorityMinimum: null, versionPriority: null}}
    errors: *priorities
  - name: a local one has no TLS settings
    object: {spec: {caBundle: aGk=, insecureSkipTLSVerify: true}}
    errors: [spec.caBundle Invalid, spec.insecureSkipTLSVerify Invalid]
  - name: a service is named in full, and is verified or not
    object: {spec: {service: {port: 0}, caBundle: aGk=, insecureSkipTLSVerify: true}}
    errors:
      - spec.service.namespace Required
      - spec.service.name Required
      - spec.service.port Invalid
      - spec.insecureSkipTLSVerify Invalid
  - name: an update cannot move it to another version
    unconfirmed: a stored APIService would change what the server serves
    old: {}
    object: {spec: {version: v2}}
    errors: [metadata.name Invalid]
