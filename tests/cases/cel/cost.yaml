# The estimate that a definition is judged by.
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: samples.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Sample, plural: samples}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                x-kubernetes-validations: [{rule: $each}]
                properties:
                  text: {type: string}
                  texts: {type: array, items: {type: string}}
                  short: {type: array, maxItems: 100, items: {type: string, maxLength: 100}}
                  count: {type: integer}
                  fitting: {type: array, maxItems: 2499999, items: {type: boolean}}
                  longer: {type: array, maxItems: 2500000, items: {type: boolean}}
cases:
  - name: within the limit
    each:
      - self.text.matches('^[a-z]+$')
      - self.texts.all(text, text != '')
      - self.short.all(one, self.short.exists_one(other, one == other))
      - self.fitting.all(flag, flag)
  - name: over the limit
    each:
      - self.longer.all(flag, flag)
      - self.short.all(a, self.short.all(b, self.short.all(c, a == c)))
    errors: ["spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule Forbidden: maxItems"]
  - name: over the limit of the whole schema too
    each:
      - self.texts.all(text, text.contains('a'))
      - self.text == 'n' + string(self.count)
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule Forbidden"
      - "spec.validation.openAPIV3Schema Forbidden"
---
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: samples.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Sample, plural: samples}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: array
                items: {type: string, maxLength: 100, x-kubernetes-validations: [{rule: "self.contains('a')"}]}
cases:
  - name: a rule counts for each item that fits in a request
    errors: ["spec.validation.openAPIV3Schema.properties[spec].items.x-kubernetes-validations[0].rule Forbidden"]
  - name: or for each that its list allows
    object: {spec: {versions: {"0": {schema: {openAPIV3Schema: {properties: {spec: {maxItems: 1000}}}}}}}}
---
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: samples.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Sample, plural: samples}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: integer
                x-kubernetes-validations: [{rule: self > 0, messageExpression: $each}]
cases:
  - name: a cheap message
    each:
      - "'%d is too low'.format([self])"
  - name: a number has no known length as a string
    each:
      - string(self) + ' is too low'
    errors:
      - "spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].messageExpression Forbidden"
      - "spec.validation.openAPIV3Schema Forbidden"
---
# The cost of a run, on the default.
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: samples.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Sample, plural: samples}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: array
                maxItems: 1200
                items: {type: integer}
                default: {$repeat: 1200, item: $i}
                x-kubernetes-validations: [{rule: $each}]
cases:
  - name: cheap enough
    each:
      - self.all(n, n > 0) && self.filter(n, n <= 400).all(n, n in self)
  - name: too costly
    each:
      - self.all(n, n in self)
      - self.all(a, self.all(b, true)) || true
    errors: ["spec.validation.openAPIV3Schema.properties[spec].default Invalid: costs too much"]
---
# Values that grow without a cost to match. The server would run out of memory or time on these.
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: samples.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Sample, plural: samples}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: integer
                default: 1
                x-kubernetes-validations: [{rule: $each}]
cases:
  - name: growth is cut short
    options: {kubernetesVersion: "1.34"} # It takes seconds, and no release differs.
    unconfirmed: the server does not bound it
    each:
      - {$repeat: 12, text: ".map(s, s.replace('a', s))", before: "['aaaaaaaa']", after: ".size() == 1"}
      - {$repeat: 28, text: ".map(l, l + l)", before: "[[self]]", after: ".size() == 1"}
      - {$repeat: 28, text: ".map(l, dyn([l, l]))", before: "[dyn(self)]", after: ".all(l, l == l)"}
    errors: ["spec.validation.openAPIV3Schema.properties[spec].default Invalid: costs too much"]
---
base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: links.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {plural: links, kind: Link}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              target: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: $each}]}
cases:
  - name: a part of a URL is no larger than the URL
    needs: CelUrlPartSizes
    each: &parts ["url(self).getHostname().matches('^a')", "url(self).getEscapedPath().matches('^/a')"]
  - name: before, it had no bound
    without: CelUrlPartSizes
    each: *parts
    errors:
      - spec.validation.openAPIV3Schema.properties[target].x-kubernetes-validations[0].rule Forbidden
      - spec.validation.openAPIV3Schema.properties[target].x-kubernetes-validations[0].rule Forbidden
      - spec.validation.openAPIV3Schema Forbidden
