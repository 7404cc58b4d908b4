//! The server names only a quantity that it cannot read. Here the rules that do not read it still run.

use kubeverdict::{Engine, Input, Options};

fn pod(name: &str, port: u32, resources: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}},
          spec: {{containers: [{{name: a, image: a, ports: [{{containerPort: {port}}}], resources: {resources}}}]}}}}"
    )
}

fn fields(manifest: &str, old: Option<&str>) -> Vec<String> {
    let (engine, new, options) = (Engine::new(), Input::Manifest(manifest), &Options::default());
    let verdict = match old {
        None => engine.validate(new, options),
        Some(old) => engine.validate_update(new, Input::Manifest(old), "", options),
    };
    let short = |field: &str| field.trim_start_matches("spec.containers[0].").to_owned();
    verdict.unwrap().errors.iter().map(|error| short(&error.field)).collect()
}

#[test]
fn an_unreadable_quantity_hides_no_other_fault() {
    let lost = "resources.limits[memory]";
    let sent = pod("Web", 70_000, "{limits: {memory: 1GB}}");
    assert_eq!(fields(&sent, None), [lost, "metadata.name", "ports[0].containerPort"]);
    assert_eq!(fields(&sent.replace("image: a, ", ""), None)[2], "image");
    let negative = pod("web", 80, "{limits: {memory: 1GB, cpu: -1}}");
    assert_eq!(fields(&negative, None)[..2], [lost, "resources.limits[cpu]"]);
}

#[test]
fn no_rule_judges_the_value_that_stands_in() {
    for resources in [
        "{limits: {memory: 1GB}, requests: {memory: 512Mi}}",
        "{limits: {example.com/gpu: two}, requests: {example.com/gpu: 2}}",
        "{limits: {hugepages-2Mi: 4MB, cpu: 1}}",
    ] {
        let (sent, old) = (pod("web", 80, resources), pod("web", 80, "{}"));
        assert_eq!([None, Some(&*old)].map(|old| fields(&sent, old).len()), [1, 1], "{resources}");
    }
}
