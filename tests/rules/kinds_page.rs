//! Holds `docs/kinds.md` to the engine. `UPDATE_DOCS=1 cargo test --test rules kinds_page` rewrites its lists of kinds.

use std::{collections::BTreeSet, env, fs};

use kubeverdict::{Engine, Input, KindInfo, Options};
use serde_json::json;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/kinds.md");

/// The table under a heading.
fn table_under<'a>(page: &'a str, heading: &str) -> &'a str {
    let (_, section) = page.split_once(&format!("\n## {heading}\n")).unwrap_or_else(|| panic!("no heading {heading}"));
    let table = &section[section.find("\n|").unwrap() + 1..];
    table.split_once("\n\n").map_or(table.trim_end(), |(table, _)| table)
}

fn table_of(mut kinds: Vec<&KindInfo>) -> String {
    kinds.sort_by_key(|info| (info.api_version.contains('/'), &info.api_version, &info.kind));
    let row = |info: &&KindInfo| {
        let KindInfo { api_version, kind, resource_field, .. } = info;
        let scope = if info.namespaced { "namespace" } else { "cluster" };
        format!("\n| `{api_version}` | {kind} | {scope} | `{resource_field}` | {} |", info.subresources.join(", "))
    };
    let header = "| apiVersion | Kind | Scope | Typed member | Subresources |\n|---|---|---|---|---|";
    header.to_owned() + &kinds.iter().map(row).collect::<String>()
}

#[test]
fn it_lists_the_kinds_of_each_release() {
    let (engine, page) = (Engine::new(), fs::read_to_string(PAGE).unwrap());
    let mut wanted = page.clone();
    for release in engine.kinds().map(|kind| kind.release).collect::<BTreeSet<_>>() {
        let heading = if release == "openshift" { "OpenShift".to_owned() } else { format!("Kubernetes {release}") };
        let table = table_of(engine.kinds().filter(|kind| kind.release == release).collect());
        let (start, listed) = (wanted.find(&format!("\n## {heading}\n")).unwrap(), table_under(&wanted, &heading));
        wanted = wanted[..start].to_owned() + &wanted[start..].replacen(listed, &table, 1);
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, wanted).unwrap();
    } else {
        assert!(page == wanted, "docs/kinds.md is out of date; run this test with UPDATE_DOCS=1");
    }
}

#[test]
fn each_removed_api_is_refused_as_it_says() {
    let (engine, page) = (Engine::new(), fs::read_to_string(PAGE).unwrap());
    let mut options = Options::default();
    options.skip_unknown_kinds = true;
    let rows: Vec<_> = table_under(&page, "Removed APIs").lines().skip(2).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        let [_, api_version, kinds, release, replacement, _] = cells[..] else { panic!("{row}") };
        for kind in kinds.split(", ") {
            let object = json!({"apiVersion": api_version, "kind": kind}).to_string();
            let errors = engine.validate(Input::Manifest(&object), &options).unwrap().errors;
            let [error] = &errors[..] else { panic!("{object}: {errors:?}") };
            let says = |words: &str| error.field == "apiVersion" && error.detail.contains(words);
            assert!(says(&format!("Kubernetes {release} removed")) && says(replacement), "{object}: {error}");
        }
    }
}
