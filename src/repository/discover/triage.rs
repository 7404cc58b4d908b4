//! What a file found in a folder is: a manifest, another tool's file, or no text.

use crate::{
    engine::Document,
    field::Position,
    manifest::{Limits, Node, Value},
    repository::{
        files::{File, path},
        render::Unbuilt,
    },
};

/// Tools whose own files have an apiVersion and a kind: the start of the one, and the other if it matters.
#[rustfmt::skip]
const TOOL_FILES: &[(&str, &str)] = &[
    ("builtin", ""), ("ctlptl.dev/", ""), ("eksctl.io/", ""), ("k3d.io/", ""), ("kind.x-k8s.io/", ""), ("kpt.dev/", ""),
    ("kubeadm.k8s.io/", ""), ("kubelet.config.k8s.io/", ""), ("kustomize.config.k8s.io/", ""), ("skaffold/", ""),
    ("apiserver.config.k8s.io/", ""), ("audit.k8s.io/", "Policy"), ("backstage.io/", ""), ("v1", "Config"),
    ("meta.pkg.crossplane.io/", ""), ("schema.plugin.fluxcd.io/", ""), ("cli.kyverno.io/", ""),
    ("test.gatekeeper.sh/", ""), ("chainsaw.kyverno.io/", ""), ("kuttl.dev/", ""),
];

/// Whether it holds documents, and none of them is meant for a cluster.
pub fn is_no_manifest(file: &File, limits: Limits) -> bool {
    let name = path::file_name(&file.name);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    // A chart's own files may have one of the two keys, for their own ends.
    let needs_both = stem == "Chart" || stem.starts_with("values") || stem.ends_with("values");
    let is_manifest =
        |has_version, has_kind| if needs_both { has_version && has_kind } else { has_version || has_kind };
    // A chart's values may hold whole objects further in. The NULs are those of UTF-16 without a byte-order mark.
    let has_key = |key: &str| {
        let (text, start) = (format!("\n{}", file.blob.text().replace('\0', "")), if needs_both { "\n" } else { "" });
        text.contains(&format!("{start}{key}:")) || text.contains(&format!("\"{key}\""))
    };
    let has_keys = std::cell::LazyCell::new(|| is_manifest(has_key("apiVersion"), has_key("kind")));
    let is_meant_for_cluster = |document: &Document| match document.object() {
        Some(object @ Node { value: Value::Map(_), .. }) => match ["apiVersion", "kind"].map(|key| object.text_of(key))
        {
            ["", ""] => !needs_both && has_miscased_keys(object),
            [api_version, kind] => {
                !is_of_tool(api_version, kind) && is_manifest(!api_version.is_empty(), !kind.is_empty())
            }
        },
        Some(other) => is_misshapen_manifest(other) && *has_keys,
        None => *has_keys,
    };
    let documents = file.blob.documents(limits);
    !documents.is_empty() && !documents.iter().any(|document| is_meant_for_cluster(document))
}

fn is_of_tool(api_version: &str, kind: &str) -> bool {
    // Talos has no group, and no cluster ever had this version without one.
    let is_of_talos = api_version == "v1alpha1" && kind.ends_with("Config");
    is_of_talos || TOOL_FILES.iter().any(|(api, own)| api_version.starts_with(api) && (own.is_empty() || *own == kind))
}

/// A bare list of objects, or keys without a space after their colon, which YAML reads as one string. Other lists, such
/// as patches and playbooks, hold objects only further in.
fn is_misshapen_manifest(node: &Node) -> bool {
    node.as_str().is_some()
        || node.items().iter().any(|item| item.get("apiVersion").is_some() && item.get("kind").is_some())
}

/// As with `apiversion` and `Kind`.
fn has_miscased_keys(node: &Node) -> bool {
    let has = |key| node.entries().iter().any(|entry| entry.key.replace(['_', '-'], "").eq_ignore_ascii_case(key));
    has("kind") && (has("apiVersion") || has("metadata"))
}

pub fn not_text(file: &File) -> Unbuilt {
    let position = (1..).zip(file.blob.text().lines()).find_map(|(line, text)| {
        let (column, _) = (1..).zip(text.chars()).find(|(_, letter)| *letter == char::REPLACEMENT_CHARACTER)?;
        Some(Position { line, column })
    });
    let unbuilt = Unbuilt::fails("the file is not UTF-8, or UTF-16 with a byte-order mark; save it as UTF-8");
    Unbuilt { place: position.map(|position| Box::new((file.clone(), position))), ..unbuilt }
}

/// For a file that cannot be read because of a template's braces, as one of Ansible's.
pub fn as_template(file: &File, limits: Limits) -> Option<Unbuilt> {
    let position = file.blob.documents(limits).iter().find(|it| it.tree.is_err())?.position(&Default::default())?;
    let line = file.blob.text().lines().nth((position.line as usize).checked_sub(1)?)?;
    let why = "this is a template of no known tool; pipe in what it gives, or exclude it";
    (line.contains("{{") || line.contains("{%")).then(|| Unbuilt::not_rendered(why).in_file(file, position))
}
