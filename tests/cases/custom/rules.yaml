crds: [firings.yaml]
base: {apiVersion: pottery.example.com/v1, kind: Firing, metadata: {name: bisque}}
cases:
  - name: rules that hold, and none runs on a null or needs an old value
    object: {range: {low: 1, high: 1}, kiln: big, attempt: 1, loads: {a: 1}, pauses: [null, 1]}
    warnings: []
  - name: a rule at the root sees the name
    object: {metadata: {name: reserved}}
    errors: ["<nil> Invalid: self.metadata.name != 'reserved'"]
  - name: reason, fieldPath and messageExpression shape the error
    object: {range: {low: 200, high: 1}}
    errors: ["range.low Forbidden: far too hot"]
  - name: an empty messageExpression gives way to the message
    object: {range: {low: 2, high: 1}}
    errors: ["range.low Forbidden: keep low under high"]
  - name: a rule that fails to run is Invalid where it stands
    object: {range: {low: 1}}
    errors: [range Invalid]
  - name: the keys of a map stand in brackets
    object: {loads: {a: 0, a.b: 1}}
    errors: ["loads[a] Required", "loads.[a.b] Duplicate"]
  - name: rules run beside an Invalid
    object: {range: {low: 1, high: 1401}, pauses: [0]}
    errors: [range.high Invalid, "pauses[0] Invalid"]
  - name: but not beside a TooLong
    object: {kiln: nine-long, pauses: [0]}
    errors: [kiln TooLong, "<nil> Invalid: only once the other errors are mended"]
  - name: optionalOldSelf runs on a create
    object: {attempt: 2}
    errors: [attempt Invalid]
  - name: oldSelf is the old value
    old: {kiln: big, attempt: 1}
    object: {kiln: small, attempt: 2}
    errors: ["kiln Invalid: cannot move"]
  - name: a value that is new has none
    old: {}
    object: {kiln: small}
  - name: the items of a map list are paired by their keys
    old: {stages: [{name: dry, heat: 100}, {name: fire, heat: 900}]}
    object: {stages: [{name: fire, heat: 800}, {name: dry, heat: 100}, {name: cool, heat: 1}]}
    errors: ["stages[0].heat Invalid"]
  - name: a broken rule on an unchanged value, or in an unchanged list, only warns
    old: {range: {low: 2, high: 1}, pauses: [0]}
    object: {range: {low: 2, high: 1}, pauses: [0], kiln: big}
    warnings: [range.low ratcheted-rule, "pauses[0] ratcheted-rule"]
    unconfirmed: &stored the old object predates the rules
  - name: in a changed list it is an error
    old: {pauses: [0]}
    object: {pauses: [0, 1]}
    errors: ["pauses[0] Invalid"]
    unconfirmed: *stored
