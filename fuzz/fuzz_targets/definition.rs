//! A CustomResourceDefinition with its objects, in any release. Random text would seldom be a valid definition, so the
//! bytes choose the parts of one.
#![no_main]

use kubeverdict::{Bundle, Engine, Input, Outcome, Source};
use kubeverdict_fuzz::{ENGINE, check, options, schema::Chooser};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut chooser = Chooser::new(bytes);
    let options = options(chooser.one_of("1.30 1.31 1.32 1.33 1.34 1.35 1.36 1.37 1.38"));
    let schema = chooser.schema(0);
    let definition = definition(&schema).to_string();
    let [new, old] = [(); 2].map(|()| pot(chooser.value(&schema, 0)).to_string());

    let sources = [Source { name: "crd", text: &definition }, Source { name: "pot", text: &new }];
    let verdicts = ENGINE.validate_bundle(&Bundle::new(&sources), &options).unwrap();
    verdicts.iter().for_each(check);

    // A state takes even a definition that the server would refuse.
    let Ok(engine) = Engine::new().with_state(&sources[..1], "") else { return };
    let created = engine.validate(Input::Manifest(&new), &options).unwrap();
    check(&created);
    if verdicts[0].outcome == Outcome::Valid {
        assert_eq!((&created.errors, &created.normalized), (&verdicts[1].errors, &verdicts[1].normalized));
    }
    check(&engine.validate_update(Input::Manifest(&new), Input::Manifest(&old), "", &options).unwrap());
});

fn definition(spec: &Value) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "pots.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": "Pot", "plural": "pots"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

fn pot(spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Pot", "metadata": {"name": "tea"}, "spec": spec})
}
