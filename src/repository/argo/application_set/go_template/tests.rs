use serde_json::Value;

use super::{
    super::{
        error::{SetError, WorkLeft},
        value::{GoValue, items_of, text_of},
    },
    Execution, MissingKey,
};
use crate::repository::yaml;

fn render(text: &str, parameters: &Value, missing_key: MissingKey) -> Result<String, SetError> {
    Execution::new(missing_key, &mut WorkLeft::default()).render(text, &GoValue::from(parameters))
}

#[test]
fn renders_as_go_does() {
    let data = yaml::to_json(include_str!("cases.yaml")).unwrap();
    for (group, missing_key) in
        [("default", MissingKey::NoValue), ("zero", MissingKey::Zero), ("error", MissingKey::Error)]
    {
        assert!(!items_of(&data[group]).is_empty());
        for case in items_of(&data[group]) {
            match render(text_of(&case[0]), &data["parameters"], missing_key) {
                Ok(text) => assert_eq!(case[1], text, "{case}"),
                Err(error) => assert!(case[1].is_null() && matches!(error, SetError::Refused(_)), "{case}: {error:?}"),
            }
        }
    }
}

#[test]
fn the_functions_of_argo_cd() {
    let cases = [
        (r#"{{ normalize "-Feat/A_b.c." }}"#, "feat-a-b.c"),
        (r#"{{ slugify "feat/A__b.c" }} {{ slugify 9 "feat/long-name" }}"#, "feat-a-b-c feat-long"),
        (r#"{{ slugify 7 "feat/long" }} {{ slugify 7 false "feat/long" }}"#, "feat feat-lo"),
        (r#"{{ fromYaml "a: 1" | toYaml }} {{ fromYamlArray "[a, b]" | last }}"#, "a: 1 b"),
    ];
    for (text, expected) in cases {
        assert_eq!(render(text, &Value::Null, MissingKey::Error).as_deref(), Ok(expected));
    }
}

#[test]
fn what_is_unknown_or_too_large_is_unsupported() {
    let cases = [
        "{{ if false }}{{ now }}{{ end }}",
        r#"{{ define "a" }}{{ end }}"#,
        r#"{{ set . "a" 1 }}"#,
        r#"{{ repeat 9999999999 "a" }}"#,
        r#"{{ printf "%999999999d" 1 }}"#,
        r#"{{ $a := "a" }}{{ range 99 }}{{ $a = cat $a $a }}{{ end }}"#,
        "{{ $a := 1 }}{{ range 999 }}{{ $a = list $a }}{{ end }}",
        "{{ range 99999999999 }}{{ end }}",
        &format!("{{{{ {} }}}}", "(".repeat(10_000)),
        &"{{ if 1 }}".repeat(10_000),
    ];
    for text in cases {
        let outcome = render(text, &serde_json::json!({}), MissingKey::NoValue);
        assert!(matches!(outcome, Err(SetError::Unsupported(_))), "{text:.80}");
    }
}
