base: {apiVersion: v1, kind: Secret, metadata: {name: credentials}, data: {token: aGk=}}
cases:
  - name: it is opaque, and stringData is merged over data
    object: {stringData: {token: ho, user: hi}}
    contains: {type: Opaque, data: {token: aG8=, user: aGk=}, stringData: null}
    warnings: []
  - name: a key of stringData is reported under data
    object: {stringData: {a/b: x}}
    errors: ["data[a/b] Invalid"]
  - name: values may come to one mebibyte
    object: {stringData: {token: {$repeat: 1048576, text: a}}}
  - name: values may not pass one mebibyte
    object: {stringData: {token: {$repeat: 1048577, text: a}}}
    errors: [data TooLong]
  - name: an unknown type demands nothing
    object: {type: example.com/anything, data: null}
  - name: a token names its account
    object: {type: kubernetes.io/service-account-token}
    errors: ["metadata.annotations[kubernetes.io/service-account.name] Required"]
  - name: a token that does is valid
    object: {type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: bot}}}
  - name: registry credentials need their key
    object: {type: kubernetes.io/dockercfg}
    errors: ["data[.dockercfg] Required"]
  - name: registry credentials may be any JSON object
    object: {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths": {}}'}}
  - name: registry credentials may not be other JSON
    object: {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '["auths"]'}}
    errors: ["data[.dockerconfigjson] Invalid"]
  - name: basic-auth needs one of its keys
    object: {type: kubernetes.io/basic-auth}
    errors: ["data[username] Required", "data[password] Required"]
  - name: an empty password will do
    object: {type: kubernetes.io/basic-auth, stringData: {password: ""}}
  - name: an empty SSH key will not
    object: {type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: ""}}
    errors: ["data[ssh-privatekey] Required"]
  - name: TLS needs both of its keys
    object: {type: kubernetes.io/tls}
    errors: ["data[tls.crt] Required", "data[tls.key] Required"]
  - name: a placeholder for a certificate only warns
    object: {type: kubernetes.io/tls, stringData: {tls.crt: "", tls.key: ""}}
    warnings: ["data[tls.crt] unusable-tls-pair"]
  - name: data may change, but not the type
    old: {}
    object: {type: example.com/other, data: {token: aG8=}}
    errors: [type Invalid]
  - name: immutable data may be spelled another way
    old: {immutable: true}
    object: {immutable: true, data: null, stringData: {token: hi}}
  - name: absent immutable data may not be written as an empty map
    old: {immutable: true, data: null}
    object: {immutable: true, data: {token: null}}
    errors: ["data Forbidden: no empty map"]
  - name: immutable data may not change
    old: {immutable: true}
    object: {immutable: false, stringData: {token: ho}}
    errors: [immutable Forbidden, "data Forbidden: data[token]"]
