//! How CustomResourceDefinitions reach the engine, and what hostile ones can cost.

use kubeverdict::{Bundle, Engine, Input, Options, Outcome, RequestError, Source, Verdict};
use serde_json::{Value, json};

use crate::support;

/// A kind whose `spec` has this schema.
fn definition(spec: Value) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "pots.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": "Pot", "plural": "pots"},
            "versions": [
                {"name": "v1", "served": true, "storage": true, "schema": schema},
                {"name": "v2", "schema": schema},
            ],
        },
    })
}

fn with_rules(mut schema: Value, rule: &str, times: usize) -> Value {
    schema["x-kubernetes-validations"] = vec![json!({"rule": rule}); times].into();
    schema
}

/// It takes about three megabytes once compiled, and holds below 5000.
fn long_rule() -> String {
    format!("self < size([{}])", "{1:1},".repeat(5000))
}

fn pot(spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Pot", "metadata": {"name": "tea"}, "spec": spec})
}

fn text_of(documents: &[Value]) -> String {
    documents.iter().map(Value::to_string).collect::<Vec<_>>().join("\n---\n")
}

fn engine_with(documents: &[Value]) -> Engine {
    Engine::new().with_crds(&[Source { name: "crds.yaml", text: &text_of(documents) }]).unwrap()
}

fn judge(engine: &Engine, spec: Value) -> Verdict {
    engine.validate(Input::Manifest(&pot(spec).to_string()), &support::options(&Value::Null)).unwrap()
}

fn outcomes(engine: &Engine, documents: &[Value]) -> Vec<Outcome> {
    let sources = [Source { name: "all.yaml", text: &text_of(documents) }];
    let verdicts = engine.validate_bundle(&Bundle::new(&sources), &Options::default()).unwrap();
    verdicts.iter().map(|verdict| verdict.outcome).collect()
}

#[test]
fn served_versions_are_listed_once_and_the_later_definition_holds() {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [definition(json!({"type": "integer"}))]});
    let engine = engine_with(&[definition(json!({"type": "string"})), pot(json!("passed over")), list]);
    let custom: Vec<_> = engine.kinds().filter(|kind| kind.release == "custom").collect();
    assert!(matches!(custom[..], [kind] if kind.api_version == "example.com/v1" && !kind.namespaced));
    assert_eq!(judge(&engine, json!(1)).outcome, Outcome::Valid);
}

#[test]
fn a_fault_in_a_definition_names_its_source_line_and_field() {
    let load = |text| Engine::new().with_crds(&[Source { name: "crds.yaml", text }]).err().unwrap().to_string();
    let text = include_str!("../crds/kilns.yaml").replace("scope: Namespaced", "scope: Global");
    assert!(load(&text).starts_with("crds.yaml:7:3: spec.scope: use "), "{}", load(&text));
    assert!(load("a: b\n---\n[").starts_with("crds.yaml:"));
}

#[test]
fn text_that_kubectl_would_drop_is_refused_with_its_line() {
    let text = format!("{}\n...\nnotes: none\n", include_str!("../crds/kilns.yaml"));
    let error = Engine::new().with_crds(&[Source { name: "crds.yaml", text: &text }]).err().unwrap();
    assert!(error.detail.contains("kubectl drops the text") && error.position.is_some(), "{error}");
}

#[test]
fn a_fault_in_a_shared_schema_is_placed_in_the_first_version() {
    let text = include_str!("../crds/kilns.yaml").replace("vented: {type: boolean}", "vented: {type: bool}");
    let line = text.lines().position(|line| line.contains("vented")).unwrap() + 1;
    let error = Engine::new().with_crds(&[Source { name: "crds.yaml", text: &text }]).err().unwrap();
    assert_eq!(error.position.unwrap().line as usize, line, "{error}");
}

#[test]
fn a_bundles_valid_definitions_hold_for_that_call_wherever_they_stand() {
    use Outcome::{Invalid, Valid};
    let engine = engine_with(&[definition(json!({"type": "string"}))]);
    let (number, text) = (pot(json!(1)), pot(json!("a")));
    let documents = [number.clone(), definition(json!({"type": "integer"})), text];
    assert_eq!(outcomes(&engine, &documents), [Valid, Valid, Invalid]);
    assert_eq!(outcomes(&engine, &[number, definition(json!({}))]), [Invalid, Invalid]);
}

#[test]
fn a_loaded_definition_may_be_of_any_release() {
    let engine = engine_with(&[definition(with_rules(json!({"type": "integer"}), "lists.range(2).sum() == self", 1))]);
    let details = |release: &str, spec: i32| {
        let options = support::options(&json!({"kubernetesVersion": release}));
        let verdict = engine.validate(Input::Manifest(&pot(spec.into()).to_string()), &options).unwrap();
        verdict.errors.into_iter().map(|error| error.detail).collect::<String>()
    };
    assert_eq!(details("1.34", 1), "");
    assert!(details("1.37", 2).starts_with("breaks the rule"));
    assert!(details("1.33", 1).ends_with("from Kubernetes 1.35 on"), "{}", details("1.33", 1));
}

#[test]
fn a_definition_that_a_cluster_holds_is_not_judged() {
    // From the days of v1beta1: its schema is not structural, and nothing is pruned.
    let mut legacy = definition(json!({"properties": {"size": {"maximum": 3}}}));
    legacy["spec"]["preserveUnknownFields"] = true.into();
    let text = legacy.to_string();
    let sources = [Source { name: "crds.yaml", text: &text }];
    assert!(Engine::new().with_crds(&sources).is_err());
    legacy["metadata"]["uid"] = "4f5fe0e5".into();
    let dump = json!({"apiVersion": "v1", "kind": "List", "items": [legacy], "metadata": {"resourceVersion": ""}});
    for engine in [Engine::new().with_state(&sources, "").unwrap(), engine_with(&[dump])] {
        assert_eq!(judge(&engine, json!({"size": 3, "other": 1})).outcome, Outcome::Valid);
        assert_eq!(judge(&engine, json!({"size": 4})).errors[0].field, "spec.size");
    }
}

#[test]
fn a_schema_of_the_state_is_read_only_for_its_objects() {
    let text = definition(json!({"type": 5})).to_string();
    let engine = Engine::new().with_state(&[Source { name: "state.yaml", text: &text }], "").unwrap();
    let errors = judge(&engine, json!(1)).errors;
    assert!(matches!(&errors[..], [one] if one.detail.contains("properties[spec].type")), "{errors:?}");
}

#[test]
fn a_bundles_definitions_count_towards_its_memory() {
    let text = text_of(&[definition(with_rules(json!({"type": "integer"}), &long_rule(), 1))]);
    let sources = [Source { name: "all.yaml", text: &text }];
    let mut bundle = Bundle::new(&sources);
    bundle.max_memory = 1 << 20;
    assert!(matches!(Engine::new().validate_bundle(&bundle, &Options::default()), Err(RequestError::OverLimit(_))));
}

#[test]
fn a_pattern_too_large_to_compile_gives_a_warning() {
    let engine = engine_with(&[definition(json!({"type": "string", "pattern": "a{1000}".repeat(900)}))]);
    assert_eq!(judge(&engine, json!("a")).warnings[0].code, "unchecked-pattern");
}

#[test]
fn any_number_of_ordinary_patterns_is_checked() {
    let pattern = "[a-j][k-t]".to_owned() + &"abcdefghijklm".repeat(5);
    let schemas = (0..300).map(|n| (format!("p{n}"), json!({"type": "string", "pattern": format!("{pattern}{n}")})));
    let engine = engine_with(&[definition(json!({"type": "object", "properties": Value::from_iter(schemas)}))]);
    let verdict = judge(&engine, (0..300).map(|n| (format!("p{n}"), format!("ak{}{n}", &pattern[10..]))).collect());
    assert!(verdict.errors.is_empty() && verdict.warnings.is_empty(), "{verdict:?}");
    assert!(judge(&engine, json!({"p299": "a"})).errors[0].detail.contains(&format!("`{pattern}299`")));
}

#[test]
fn rules_past_the_memory_of_a_definition_still_run() {
    let mut schema = with_rules(json!({"type": "integer"}), &long_rule(), 8);
    schema["x-kubernetes-validations"][7]["rule"] = format!("{} && self > 0", long_rule()).into();
    let text = text_of(&[definition(schema), pot(json!(0))]);
    let sources = [Source { name: "all.yaml", text: &text }];
    let mut bundle = Bundle::new(&sources);
    bundle.max_memory = 18 << 20;
    let verdicts = Engine::new().validate_bundle(&bundle, &Options::default()).unwrap();
    assert!(matches!(&verdicts[1].errors[..], [one] if one.detail.starts_with("breaks the rule")), "{verdicts:?}");
}

#[test]
fn a_rule_that_cannot_be_run_gives_a_warning_that_names_it() {
    let rule = "'%e'.format([self]) != ''";
    let engine = engine_with(&[definition(json!({"type": "number", "x-kubernetes-validations": [{"rule": rule}]}))]);
    let warnings = judge(&engine, json!(1.5)).warnings;
    assert!(
        matches!(&warnings[..], [one] if one.code == "unevaluated-rule" && one.detail.contains(rule)),
        "{warnings:?}"
    );
}

#[test]
fn a_schema_cannot_multiply_the_work_or_the_size_of_an_object_without_bound() {
    let many_defaults = json!({"type": "string", "default": "a".repeat(100_000)});
    let many_demands = json!({"type": "object", "not": {"required": vec!["a"; 1000]}});
    let many_steps = json!({"type": "string", "pattern": "(a{1000})?".repeat(20)});
    let long_text = vec![json!("b".repeat(100_000))];
    for (items, spec) in
        [(many_defaults, vec![Value::Null; 1000]), (many_demands, vec![json!({}); 31_000]), (many_steps, long_text)]
    {
        let verdict = judge(&engine_with(&[definition(json!({"type": "array", "items": items}))]), spec.into());
        assert!(verdict.errors.iter().any(|error| error.detail.contains("too much work")), "{:?}", verdict.errors);
    }
}

#[test]
fn nulls_go_unless_they_are_allowed() {
    let properties = json!({"kept": {"type": "string", "nullable": true}, "dropped": {"type": "string"}});
    let engine = engine_with(&[definition(json!({"type": "object", "properties": properties}))]);
    let normalized = judge(&engine, json!({"kept": null, "dropped": null})).normalized.unwrap();
    assert_eq!(serde_json::from_str::<Value>(&normalized).unwrap()["spec"], json!({"kept": null}));
}
