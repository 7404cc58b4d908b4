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
  - name: immutable data may not
    old: {immutable: true}
    object: {data: {mode: slow}}
    errors: [immutable Forbidden, "data Forbidden: data[mode]"]
