//! Each form of report, with awkward text in it.

use serde_json::json;

use crate::{BAD_KEY, Folder, valid};

const AWKWARD_NAME: &str = "a, b: <100%>.yaml";
const AWKWARD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n\"x\\n::error::\\e[2J]]>&\\0\": 1\n";

fn awkward(format: &str) -> crate::Run {
    Folder::with(&[(AWKWARD_NAME, AWKWARD)]).run(&format!("check . -o {format}"), "")
}

#[test]
fn text_shows_the_line_a_caret_and_the_mend() {
    let report =
        Folder::with(&[("f.yaml", BAD_KEY.replace("name:", "nmae:").replace("café", "a"))]).run("check f.yaml", "").out;
    let wanted = "\
error[unknown-field]: ConfigMap: metadata.nmae
 --> f.yaml:4:3
  |
4 |   nmae: settings
  |   ^^^^^^^^^^^^^^ there is no such field here; did you mean \"name\"?
";
    assert!(report.contains(wanted), "{report}");
    assert!(!awkward("text").out.contains(['\u{1b}', '\0']));
}

#[test]
fn no_format_shows_a_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n";
    let one_line = json!({"apiVersion": "v1", "kind": "List", "items": [
        {"apiVersion": "v1", "kind": "ConfigMap"},
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "stringData": {"a": "hunter2"}},
    ]});
    let folder = Folder::with(&[
        ("not-base64.yaml", format!("{secret}data:\n  a: hunter2!\n")),
        ("bad-key.yaml", format!("{secret}stringData:\n  a/b: hunter2\n")),
        ("mistyped.yaml", format!("{secret}stringData: [hunter2]\n")),
        ("broken.yaml", format!("{secret}stringData:\n  a: hunter2: x\n")),
        ("one-line.json", one_line.to_string()),
        ("misspelt.json", one_line.to_string().replace("Secret", "Secrets")),
        ("cut-short.json", one_line.to_string().replace("}]", "")),
        ("joined.yaml", format!("{secret}stringData: {{a: hunter2}}\napiVersion: v1\nkind: ConfigMap\n")),
        ("nested.yaml", "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: {kind: Secret, data: {b: hunter2}}".into()),
        ("under-name.yaml", "apiVersion: v1\nkind: Secret\nmetadata:\n  name: {a: hunter2}".into()),
        ("joined-data.yaml", format!("{secret}data: {{a: [hunter2]}}\napiVersion: v1\nkind: ConfigMap\n")),
        ("cut-in-two.yaml", format!("{secret}---\ndata: {{a: hunter2}}\nkind: Pod\napiVersion: v1")),
        ("lone-cr.yaml", format!("{secret}stringData: {{a: hunter2}}\nextra: 1\n").replace('\n', "\r")),
    ]);
    for format in ["text", "json", "sarif", "junit", "github"] {
        let run = folder.run(&format!("check . -o {format}"), "");
        assert!(run.code == 1 && run.out.contains("broken.yaml") && !run.out.contains("hunter2"), "{}", run.out);
    }
}

#[test]
fn every_format_counts_the_errors_that_it_leaves_out() {
    let keys: String = (0..150).map(|index| format!("  a/{index}: x\n")).collect();
    let folder =
        Folder::with(&[("f", format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n{keys}"))]);
    for format in ["text", "json", "sarif", "junit", "github"] {
        assert!(folder.run(&format!("check f -o {format}"), "").out.contains("50 more"), "{format}");
    }
}

#[test]
fn json_is_the_bundle_response() {
    let report = awkward("json").json();
    assert_eq!(report["summary"], json!({"valid": 0, "invalid": 1, "skipped": 0, "warnings": 0}));
    let verdict = &report["verdicts"][0];
    assert_eq!(verdict["errors"][0]["field"], "x\n::error::\u{1b}[2J]]>&\0");
    assert_eq!(verdict["errors"][0]["type"], "ERROR_TYPE_UNKNOWN_FIELD");
    assert_eq!(verdict["status"]["code"], 422);
}

#[test]
fn sarif_locates_each_finding_by_uri() {
    let run = &awkward("sarif").json()["runs"][0];
    let location = json!({"artifactLocation": {"uri": "a%2C%20b%3A%20%3C100%25%3E.yaml"}, "region": {"startLine": 4, "startColumn": 1}});
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], location);
    let rule = &run["tool"]["driver"]["rules"][0];
    assert_eq!(run["results"][0]["ruleId"], rule["id"]);
    assert_eq!(rule["fullDescription"]["text"], "The kind has no such field.");
    assert!(rule["help"]["text"].is_string());

    let braces = Folder::with(&[("f", valid() + "'{0}': 1")]).run("check f -o sarif", "").json();
    assert!(braces["runs"][0]["results"][0]["message"]["text"].as_str().unwrap().contains(": {{0}}: "));
}

#[test]
fn junit_gives_each_case_its_own_name() {
    let elsewhere = valid().replace("name:", "namespace: shop\n  name:");
    let xml = Folder::with(&[("f", [valid(), elsewhere, valid()].join("---\n"))]).run("check f -o junit", "").out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let wanted = ["ConfigMap default/settings", "ConfigMap shop/settings", "ConfigMap default/settings (2)"];
    assert_eq!(cases.filter_map(|case| case.attribute("name")).collect::<Vec<_>>(), wanted);
}

#[cfg(unix)]
#[test]
fn no_name_or_text_becomes_a_command() {
    let name = "::error::a\n::b\u{9b}##[error].yaml";
    let folder = Folder::with(&[(name, valid() + "x: \"\u{202e}##[error]\"\n\"\\x9b\": 1\n")]);
    let is_safe = |text: &str| {
        !text.contains(['\u{9b}', '\u{202e}'])
            && !text.contains("##[")
            && !text.lines().any(|line| line.trim().starts_with("::"))
    };
    for format in ["text", "json", "sarif", "junit"] {
        let run = folder.run(&format!("check . -o {format}"), "");
        assert!(run.code == 1 && is_safe(&run.out), "{}", run.out);
    }
    for arguments in ["check . --crds .", "check gone\u{9b}##[error]", "check --\u{9b}##[error]"] {
        let run = folder.run(arguments, "");
        assert!(run.code == 2 && is_safe(&run.err), "{}", run.err);
    }
}

#[test]
fn junit_is_well_formed() {
    let xml = awkward("junit").out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let element = |name| document.descendants().find(|node| node.has_tag_name(name)).unwrap();
    assert_eq!(element("testsuite").attribute("name"), Some(AWKWARD_NAME));
    assert_eq!(element("testsuite").attribute("failures"), Some("1"));
    assert!(element("failure").text().unwrap().contains("]]>&"));
}

#[test]
fn github_gets_one_command_per_finding() {
    let report = awkward("github").out;
    let start = "::error file=a%2C b%3A <100%25>.yaml,line=4,col=1,title=ConfigMap a::a, b: <100%25>.yaml:4:1: \
        ConfigMap default/a: x%0A::error::";
    assert!(report.starts_with(start) && report.lines().count() == 2, "{report}");
}
