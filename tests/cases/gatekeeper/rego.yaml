unconfirmed: it needs Gatekeeper
options: {admission: true, stateIsComplete: true, user: {name: admin}}
base: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {tier: web}}, data: {size: 2Gi}}
policy:
  apiVersion: templates.gatekeeper.sh/v1
  kind: ConstraintTemplate
  metadata: {name: probe}
  spec:
    crd: {spec: {names: {kind: Probe}}}
    targets: [{target: admission.k8s.gatekeeper.sh, rego: $each}]
binding:
  apiVersion: constraints.gatekeeper.sh/v1beta1
  kind: Probe
  metadata: {name: probe}
  spec: {match: {kinds: [{apiGroups: [""], kinds: [ConfigMap]}]}}
cases:
  - name: these hold
    errors: [" Forbidden: denies this: no"]
    warnings: []
    each:
      - 'package p violation[{"msg": "no"}] { not input.review.object.nothing }'
      - 'package p violation[{"msg": "no"}] { not input.review.object.nothing == 1 }'
      - 'package p violation[{"msg": "no"}] { not startswith(input.review.name, "x"); not startswith(input.review.kind, "x") }'
      - 'package p violation[{"msg": "no"}] { input.parameters == {}; input.review.oldObject == null }'
      - 'package p violation[{"msg": "no"}] { r := input.review; [r.operation, r.namespace, r.kind.kind] == ["CREATE", "default", "ConfigMap"] }'
      - 'package p violation[{"msg": "no"}] { input.review.userInfo.username == "admin" }'
      - 'package p violation[{"msg": "no"}] { input.review.namespaceObject.metadata.name == "default" }'
      - 'package p violation[{"msg": "no"}] { any([false, true]); all({true}); all([]); not any([]) }'
      - 'package p violation[{"msg": "no"}] { re_match(`^\w+$`, "abc"); not regex.match(`^\w$`, "é"); not regex.is_valid("(") }'
      - 'package p violation[{"msg": "no"}] { regex.split(",+", "a,,b") == ["a", "b"]; regex.find_n("[0-9]", "a1b2", -1) == ["1", "2"] }'
      - 'package p violation[{"msg": "no"}] { glob.match("*.a.io", [], "x.a.io"); not glob.match("*.a.io", [], "y.x.a.io") }'
      - 'package p violation[{"msg": "no"}] { glob.match("r/**", ["/"], "r/a/b"); glob.match("{a,b}[0-9]?", null, "b1.") }'
      - 'package p violation[{"msg": "no"}] { units.parse_bytes(input.review.object.data.size) > 2000 * 1000 * 1000 }'
      - 'package p violation[{"msg": "no"}] { to_number("007") == 7; to_number("1.5") * 2 == 3; 7 / 2 == 3.5; 7 % 4 - 5 == -2 }'
      - 'package p violation[{"msg": "no"}] { ({1, 2} - {1}) | ({3, 4} & {4}) == {2, 4}; count(set()) == 0 }'
      - 'package p violation[{"msg": "no"}] { [a, b] := split("x=y", "="); [c, _] = [b, a]; count(c, 1) }'
      - 'package p violation[{"msg": "no"}] { walk(input.review.object, [path, "2Gi"]); path == ["data", "size"] }'
      - 'package p violation[{"msg": "no"}] { net.cidr_contains("10.0.0.0/8", "10.1.2.3"); not net.cidr_is_valid("10.0.0.1") }'
      - 'package p violation[{"msg": "no"}] { json.unmarshal(`{"a\"b": [1]}`)["a\"b"][0] == 1; not json.is_valid("{") }'
      - 'package p violation[{"msg": "no"}] { {k: v | v := input.review.object.metadata.labels[k]} == {"tier": "web"} }'
      - 'package p violation[{"msg": "no"}] { sprintf("%v %q %d %.1f %v", [["a"], "b", 3, 0.25 * 2, {1}]) == `["a"] "b" 3 0.5 {1}` }'
      - 'package p violation[{"msg": "no"}] { is_string(sprintf("%d %v", ["a"])); print(input.nothing) }'
      - 'package p violation[{"msg": "no"}] { f(1) == "a"; f(2) == "b" } f(x) = "a" { x == 1 } else = "b"'
      - 'package p violation[{"msg": "no"}] { f(2) } f(x) { x == 1 } { x == 2 }'
      - 'package p violation[{"msg": m}] { false; m := "a" } { false; m := "b" } { m := "no" }'
      - 'package p f(x) = x[0] { false } { true } violation[{"msg": m}] { m := f(["no"]) }'
      - "package p violation[{\"msg\": \"no\"}] { input.review.name\n(3 - 1) == 2 }"
      - 'package p violation[{"msg": "no"}] { not ok; names["a"]; sizes.b == 1 } default ok = false names[n] { n := ["a"][_] } sizes[k] = 1 { k := "b" }'
      - 'package p violation[{"msg": "no"}] { is_one with input as 1 } is_one { input == 1 }'
      - 'package p import future.keywords violation contains {"msg": "no"} if { some k, v in {"a": 1}; k in ["a"]; every n in [v] { n == 1 } }'
      - 'package p violation[{"msg": msg}] { msg = concat("", parts); parts = ["n", "o"] }'
  - name: these do not
    warnings: []
    each:
      # An undefined operand fails the rule, and is not negated.
      - 'package p violation[{"msg": "no"}] { not startswith(input.review.object.nothing, "x") }'
      - 'package p violation[{"msg": "no"}] { not f(input.review.object.nothing) } f(x) { x == 1 }'
      - 'package p violation[{"msg": "no"}] { not count(input.review.object.nothing) == 0 }'
      - 'package p violation[{"msg": "no"}] { not input.review.object.nothing > 1 }'
      - 'package p violation[{"msg": "no"}] { not input.review.object.data[input.review.object.nothing] }'
      - 'package p import future.keywords violation[{"msg": "no"}] { not "a" in input.review.object.nothing }'
      # So does one of the wrong type.
      - 'package p violation[{"msg": "no"}] { input.review.name * 2 > 0 }'
      - 'package p violation[{"msg": "no"}] { 1 / count([]) > 0 }'
      - 'package p import future.keywords violation[{"msg": "no"}] { some x in input.review.oldObject }'
      - 'package p import future.keywords violation[{"msg": "no"}] { every x in input.review.object.nothing { x } }'
      - 'package p violation[found] { found := input.review.kind }'
      - 'package p violation[{"msg": "no"}] { input.review.operation == "UPDATE"; time.now_ns() > 0 }'
  - name: two results of one function deny
    each: ['package p violation[{"msg": "no"}] { f(1) == 3 } f(x) = 1 { x } f(x) = 2 { x }']
    errors: [" Forbidden: two different results"]
  - name: a library's function is imported
    policy:
      spec:
        targets:
          "0":
            rego: |
              package p
              import data.lib.labels.has_label
              import data.lib.labels as l
              violation[{"msg": "give it an owner among its labels"}] {
                has_label("tier")
                not l.has_label(data.lib.labels.wanted)
              }
            libs:
              - |
                package lib.labels
                wanted := "owner"
                has_label(key) { input.review.object.metadata.labels[key] }
    errors: ["metadata.labels Forbidden: give it an owner"]
  - name: Rego v1
    policy:
      spec:
        targets:
          - target: admission.k8s.gatekeeper.sh
            code:
              - engine: Rego
                source:
                  version: v1
                  rego: |
                    package p
                    violation contains {"msg": sprintf("%v is too much", [size])} if {
                      some size in input.review.object.data
                      contains(size, "Gi")
                    }
    errors: ["data.size Forbidden: 2Gi is too much"]
  - name: what only the cluster knows is not guessed
    options: {user: null}
    warnings: [" unevaluated-rule"]
    each:
      - 'package p violation[{"msg": "no"}] { time.now_ns() > 0 }'
      - 'package p violation[{"msg": "no"}] { input.review.userInfo.username != "root" }'
      - 'package p violation[{"msg": "no"}] { object.get(input.review, "userInfo", {}) != {} }'
      - 'package p violation[{"msg": "no"}] { input.review.object.metadata.creationTimestamp > "2020" }'
  - name: work and memory are bounded
    warnings: [" unevaluated-rule"]
    each:
      - 'package p violation[{"msg": "no"}] { count(numbers.range(1, 1000000000)) > 0 }'
      - 'package p violation[{"msg": "no"}] { r := numbers.range(1, 9000); count([r | r[_]]) > 0 }'
      - 'package p violation[{"msg": "no"}] { f(f(f(f("a")))) } f(s) = replace(s, "", concat("", [s, s, s, s]))'
      - 'package p violation[{"msg": "no"}] { g(g(g(1))) } g(x) = f(f(f(f(x)))) f(x) = y { y = [x, x, x, x, x, x] }'
      - 'package p violation[{"msg": "no"}] { g(g(g(g(3)))) } g(x) = f(f(f(f(f(f(f(f(x)))))))) f(x) = x * x'
      - 'package p violation[{"msg": "no"}] { f(1) } f(x) { f(x) } f(x) { f(x) }'
      - 'package p violation[{"msg": "no"}] { units.parse("1e999999999") > 0 }'
      - 'package p violation[{"msg": "no"}] { 1e999999999 > 0 }'
      - {$repeat: 30, text: "[", before: 'package p violation[{"msg": "no"}] { '}
      - {$repeat: 20000, text: "+1", before: 'package p violation[{"msg": "no"}] { 1', after: " }"}
