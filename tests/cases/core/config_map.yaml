base: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
cases:
  - name: a plain one is valid, and lands in the default namespace
    contains: {metadata: {namespace: default}}
  - name: a key is a file's name
    object: {data: {a/b: x, ..up: x, .env: x}}
    errors: ["data[a/b] Invalid", "data[..up] Invalid"]
  - name: a key stands in one of the two maps
    object: {binaryData: {mode: aGk=}}
    errors: ["data[mode] Invalid: binaryData"]
  - name: values may come to one mebibyte
    object: {data: {mode: {$repeat: 1048576, text: a}}}
  - name: values may not pass one mebibyte
    object: {data: {mode: {$repeat: 1048577, text: a}}}
    errors: ["[] TooLong"]
  - name: data may change
    old: {}
    object: {data: {mode: slow}}
  - name: a stray character is named
    object: {data: {"a:b": x}}
    errors: ["data[a:b] Invalid: cannot hold ':'"]
  - name: immutable data may not
    old: {immutable: true}
    object: {data: {mode: slow}}
    errors: [immutable Forbidden, "data Forbidden: data[mode]"]
  - name: binary data counts towards the size, and has the same keys
    object: {data: {mode: {$repeat: 1048576, text: a}}, binaryData: {"a b": aGk=}}
    errors: ["[] TooLong", "binaryData[a b] Invalid"]
  - name: absent immutable binary data may not be written as an empty map
    old: {immutable: true}
    object: {immutable: true, binaryData: {}}
    errors: ["binaryData Forbidden: no empty map"]
  - name: immutable binary data may not change, but the labels may
    old: {immutable: true}
    object: {immutable: true, binaryData: {logo: aGk=}, metadata: {labels: {team: web}}}
    errors: ["binaryData Forbidden: binaryData[logo]"]
