# A routing resource in the manner of the Gateway API: nested lists, defaults, patterns, and CEL rules at every level.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: webroutes.routing.example.com}
spec:
  group: routing.example.com
  scope: Namespaced
  names: {kind: WebRoute, plural: webroutes}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                listeners:
                  type: array
                  maxItems: 16
                  x-kubernetes-validations:
                    - rule: >-
                        self.all(a, self.exists_one(b, a.name == b.name
                        && (has(a.__namespace__) ? has(b.__namespace__) && a.__namespace__ == b.__namespace__ : !has(b.__namespace__))
                        && (has(a.section) ? has(b.section) && a.section == b.section : !has(b.section))))
                      message: name each listener once
                    - rule: self.all(a, self.all(b, a.name != b.name || has(a.section) == has(b.section)))
                      message: give every reference to one gateway a section, or none
                  items:
                    type: object
                    required: [name]
                    properties:
                      kind: {type: string, default: Gateway, maxLength: 63, pattern: "^[A-Z][A-Za-z0-9]*$"}
                      name: {type: string, minLength: 1, maxLength: 253}
                      namespace: {type: string, maxLength: 63, pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"}
                      section: {type: string, maxLength: 63, pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"}
                hosts:
                  type: array
                  maxItems: 16
                  items: {type: string, maxLength: 253, pattern: "^(\\*\\.)?[a-z0-9-]+(\\.[a-z0-9-]+)*$"}
                rules:
                  type: array
                  maxItems: 16
                  x-kubernetes-validations:
                    - rule: self.map(r, r.matches.size()).sum() <= 64
                      message: keep to 64 matches in all
                  items:
                    type: object
                    x-kubernetes-validations:
                      - rule: "!has(self.backends) || !has(self.filters) || self.filters.all(f, !has(f.redirect))"
                        message: a redirect leaves nothing for backends
                      - rule: >-
                          !has(self.filters) || !self.filters.exists(f, has(f.rewrite) && has(f.rewrite.prefix))
                          || (self.matches.size() == 1 && self.matches[0].path.type == 'Prefix')
                        message: a prefix rewrite needs exactly one prefix match
                    properties:
                      matches:
                        type: array
                        maxItems: 16
                        default: [{path: {type: Prefix, value: /}}]
                        items:
                          type: object
                          properties:
                            method: {type: string, enum: [GET, HEAD, POST, PUT, PATCH, DELETE]}
                            path:
                              type: object
                              default: {type: Prefix, value: /}
                              x-kubernetes-validations:
                                - {rule: "self.type == 'Pattern' || self.value.startsWith('/')", message: start with a slash}
                                - {rule: "self.type == 'Pattern' || !self.value.contains('//')", message: no empty segment}
                                - {rule: "self.type == 'Pattern' || !self.value.contains('/./')", message: no dot segment}
                                - {rule: "self.type == 'Pattern' || !self.value.contains('/../')", message: no parent segment}
                                - {rule: "self.type == 'Pattern' || !self.value.endsWith('/..')", message: no final parent segment}
                                - {rule: "self.type == 'Pattern' || !self.value.lowerAscii().contains('%2f')", message: no escaped slash}
                                - {rule: "self.type == 'Pattern' || self.value.matches('^([A-Za-z0-9/._~-]|%[0-9A-Fa-f]{2})+$')", message: escape other characters}
                              properties:
                                type: {type: string, default: Prefix, enum: [Exact, Prefix, Pattern]}
                                value: {type: string, default: /, maxLength: 512}
                            headers: &headers
                              type: array
                              maxItems: 16
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys: [name]
                              items:
                                type: object
                                required: [name, value]
                                properties:
                                  name: {type: string, maxLength: 128, pattern: "^[A-Za-z0-9_-]+$"}
                                  value: {type: string, minLength: 1, maxLength: 1024}
                      filters:
                        type: array
                        maxItems: 8
                        x-kubernetes-validations:
                          - rule: "!(self.exists(f, f.type == 'Redirect') && self.exists(f, f.type == 'Rewrite'))"
                            message: redirect or rewrite, not both
                          - rule: "['Headers', 'Redirect', 'Rewrite'].all(t, self.filter(f, f.type == t).size() <= 1)"
                            message: use each filter once
                        items:
                          type: object
                          required: [type]
                          x-kubernetes-validations:
                            - {rule: "has(self.setHeaders) == (self.type == 'Headers')", message: setHeaders goes with Headers}
                            - {rule: "has(self.redirect) == (self.type == 'Redirect')", message: redirect goes with Redirect}
                            - {rule: "has(self.rewrite) == (self.type == 'Rewrite')", message: rewrite goes with Rewrite}
                          properties:
                            type: {type: string, enum: [Headers, Redirect, Rewrite]}
                            setHeaders: *headers
                            redirect:
                              type: object
                              properties:
                                scheme: {type: string, enum: [http, https]}
                                code: {type: integer, default: 302, enum: [301, 302]}
                            rewrite:
                              type: object
                              properties:
                                prefix: {type: string, maxLength: 512}
                      backends:
                        type: array
                        maxItems: 16
                        items:
                          type: object
                          required: [name]
                          x-kubernetes-validations:
                            - {rule: "self.kind != 'Service' || has(self.port)", message: a Service needs a port}
                          properties:
                            kind: {type: string, default: Service, maxLength: 63, pattern: "^[A-Z][A-Za-z0-9]*$"}
                            name: {type: string, minLength: 1, maxLength: 253}
                            port: {type: integer, format: int32, minimum: 1, maximum: 65535}
                            weight: {type: integer, format: int32, default: 1, minimum: 0, maximum: 1000}
                      timeouts:
                        type: object
                        x-kubernetes-validations:
                          - rule: "!has(self.request) || !has(self.backend) || duration(self.backend) <= duration(self.request)"
                            message: a backend cannot have longer than the request
                        properties:
                          request: {type: string, maxLength: 16, pattern: "^([0-9]+(h|m|s|ms))+$"}
                          backend: {type: string, maxLength: 16, pattern: "^([0-9]+(h|m|s|ms))+$"}
