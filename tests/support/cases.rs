//! Reads the case files under `tests/cases/`. Their format is in `docs/contributing.md`.

use std::{
    collections::BTreeMap,
    fs,
    iter::once,
    path::{Path, PathBuf},
};

use kubeverdict::{Engine, Release, Source};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

/// One document of a case file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Group {
    base: Value,
    #[serde(default)]
    options: Value,
    /// Definitions that the objects need, as paths under `tests/crds/`.
    #[serde(default)]
    crds: Vec<String>,
    #[serde(default)]
    state: Vec<Value>,
    #[serde(default)]
    policy: Value,
    #[serde(default)]
    binding: Value,
    #[serde(default)]
    needs: Names,
    #[serde(default)]
    without: Names,
    unconfirmed: Option<String>,
    cases: Vec<Case>,
}

impl Group {
    fn completed(&self, file: &str) -> Vec<Case> {
        let object = |patch: &Value, each: Option<&Value>| expand(&filled(patched(&self.base, patch), each), 0);
        let complete = |(case, each): (&Case, Option<&Value>)| Case {
            name: format!("{file}: {}{}", case.name, each.map_or_else(String::new, |each| format!(": {each}"))),
            needs: Names([&self.needs.0[..], &case.needs.0].concat()),
            without: Names([&self.without.0[..], &case.without.0].concat()),
            each: Vec::new(),
            state: self.state_of(case).map(|held| expand(&filled(held, each), 0)).collect(),
            object: object(&case.object, each),
            old: case.old.as_ref().or(case.patch.as_ref().map(|_| &Value::Null)).map(|old| object(old, each)),
            patch: case.patch.as_ref().map(|patch| patch.spelled_out(each)),
            options: patched(&self.options, &case.options),
            crds: self.crds.iter().map(|name| Path::new(TESTS).join("crds").join(name)).collect(),
            unconfirmed: case.unconfirmed.clone().or(self.unconfirmed.clone()),
            ..case.clone()
        };
        self.cases.iter().flat_map(variants).map(complete).collect()
    }

    fn state_of<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = Value> {
        let bound = [patched(&self.policy, &case.policy), patched(&self.binding, &case.binding)];
        self.state.iter().chain(&case.state).cloned().chain(bound.into_iter().filter(Value::is_object))
    }
}

/// One feature, or a list of them.
#[derive(Deserialize, Clone, Default)]
#[serde(from = "OneOrMore")]
pub struct Names(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged)]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl From<OneOrMore> for Names {
    fn from(names: OneOrMore) -> Self {
        match names {
            OneOrMore::One(name) => Self(vec![name]),
            OneOrMore::More(names) => Self(names),
        }
    }
}

#[derive(Deserialize, Serialize, Clone)]
#[serde(rename_all = "camelCase")]
pub enum Patch {
    Json(Value),
    Merge(Value),
    Strategic(Value),
}

impl Patch {
    pub fn body(&self) -> &Value {
        let (Self::Json(body) | Self::Merge(body) | Self::Strategic(body)) = self;
        body
    }

    fn spelled_out(&self, each: Option<&Value>) -> Self {
        let mut patch = self.clone();
        let (Self::Json(body) | Self::Merge(body) | Self::Strategic(body)) = &mut patch;
        *body = expand(&filled(body.take(), each), 0);
        patch
    }
}

/// A case, with its objects and options completed from its group.
#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Case {
    pub name: String,
    /// The features that must hold.
    #[serde(default)]
    pub needs: Names,
    /// The features that must not hold.
    #[serde(default)]
    pub without: Names,
    /// Makes one case of each, in whose objects it stands for the text `$each`.
    #[serde(default)]
    pub each: Vec<Value>,
    #[serde(default)]
    pub object: Value,
    pub old: Option<Value>,
    /// Sent in place of the object.
    #[serde(default, with = "serde_yaml_ng::with::singleton_map")]
    pub patch: Option<Patch>,
    #[serde(default)]
    pub subresource: String,
    /// The JSON form of the `Options` message.
    #[serde(default)]
    pub options: Value,
    #[serde(skip)]
    pub crds: Vec<PathBuf>,
    /// What the cluster holds: the group's objects, then its own. Of two with one name the later holds.
    #[serde(default)]
    pub state: Vec<Value>,
    /// Patches on the group's admission policy and its binding, which end the state.
    #[serde(default)]
    pub policy: Value,
    #[serde(default)]
    pub binding: Value,
    /// All errors, each as `FIELD TYPE` or `FIELD TYPE: part of the detail`.
    #[serde(default)]
    pub errors: Vec<String>,
    /// All warnings, each as `FIELD CODE`. Not compared when left out.
    pub warnings: Option<Vec<String>>,
    /// A part of the normalized object.
    pub contains: Option<Value>,
    /// Why a bare API server cannot confirm this case.
    pub unconfirmed: Option<String>,
}

impl Case {
    /// The release that its options choose, for a case that is about one release.
    pub fn own_release(&self) -> Option<&str> {
        self.options["kubernetesVersion"].as_str()
    }

    /// An engine that has its definitions and its state.
    pub fn engine(&self) -> Engine {
        let text: String = self.state.iter().map(|object| format!("{object}\n")).collect();
        let engine = super::engine_with(&self.crds).with_state(&[Source { name: "state", text: &text }], "");
        engine.unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    /// Whether one engine serves both.
    pub fn shares_engine(&self, other: &Self) -> bool {
        self.crds == other.crds && self.state == other.state
    }

    /// The gates that its options switch.
    pub fn gates(&self) -> BTreeMap<String, bool> {
        Option::deserialize(&self.options["featureGates"]).unwrap().unwrap_or_default()
    }

    /// The same case, with more options.
    pub fn with_options(&self, options: &Value) -> Self {
        Self { options: patched(&self.options, options), ..self.clone() }
    }

    /// The case on each release whose features fit it, the default release first and then the newest.
    pub fn on_each_release(&self) -> impl Iterator<Item = Self> {
        let releases: Vec<Release> = match self.own_release() {
            Some(own) => vec![own.parse().unwrap()],
            None => {
                once(Release::default()).chain(Release::whole().rev().filter(|r| *r != Release::default())).collect()
            }
        };
        let gates = self.gates();
        let fits = move |release: &Release| {
            let needed = self.needs.0.iter().map(|name| (name, true));
            let mut wanted = needed.chain(self.without.0.iter().map(|name| (name, false)));
            let is = |(name, value): (&String, bool)| release.has_feature(name, &gates) == Some(value);
            wanted.all(is) && gates.iter().map(|(name, value)| (name, *value)).all(is)
        };
        releases
            .into_iter()
            .filter(fits)
            .map(|release| self.with_options(&json!({"kubernetesVersion": release.name()})))
    }

    /// Each error as its `FIELD TYPE`, and the part of its detail that is pinned.
    pub fn expected_errors(&self) -> impl Iterator<Item = (&str, &str)> {
        self.errors.iter().map(|error| error.split_once(": ").unwrap_or((error, "")))
    }
}

/// Every case whose file's path holds the text of the variable `CASES`.
pub fn load() -> Vec<Case> {
    load_from("cases")
}

/// The same for the cases that are applied, patched or sent to a subresource other than `status`.
pub fn load_updates() -> Vec<Case> {
    load_from("updates")
}

/// A case that stands alone in some other file, with its `base` and `crds` among its keys.
pub fn single(file: &str, name: &str, mut case: Value) -> Case {
    case["name"] = name.into();
    let [base, crds] = ["base", "crds"].map(|key| case.as_object_mut().unwrap().remove(key));
    let group = Group::deserialize(json!({"base": base, "crds": crds.unwrap_or(json!([])), "cases": [case]}));
    group.unwrap_or_else(|error| panic!("{file}: {name}: {error}")).completed(file).remove(0)
}

fn load_from(folder: &str) -> Vec<Case> {
    let tests = Path::new(TESTS);
    let wanted = std::env::var("CASES").unwrap_or_default();
    let mut cases = Vec::new();
    for path in files(&tests.join(folder)) {
        let file = path.strip_prefix(tests).unwrap().display().to_string();
        if !file.contains(&wanted) {
            continue;
        }
        for document in serde_yaml_ng::Deserializer::from_str(&fs::read_to_string(&path).unwrap()) {
            let group = Group::deserialize(document).unwrap_or_else(|error| panic!("{file}: {error}"));
            cases.extend(group.completed(&file));
        }
    }
    cases
}

fn variants(case: &Case) -> impl Iterator<Item = (&Case, Option<&Value>)> {
    case.each.iter().map(Some).chain(case.each.is_empty().then_some(None)).map(move |each| (case, each))
}

fn filled(value: Value, each: Option<&Value>) -> Value {
    match (value, each) {
        (Value::String(text), Some(each)) if text == "$each" => each.clone(),
        (Value::Array(items), Some(_)) => items.into_iter().map(|item| filled(item, each)).collect(),
        (Value::Object(members), Some(_)) => {
            members.into_iter().map(|(key, value)| (key, filled(value, each))).collect()
        }
        (value, _) => value,
    }
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// A JSON merge patch, in which a map with the keys `0`, `1`, ... patches those items of a list.
fn patched(base: &Value, patch: &Value) -> Value {
    let Value::Object(changes) = patch else {
        return if patch.is_null() { base.clone() } else { patch.clone() };
    };
    if changes.contains_key("$repeat") {
        return patch.clone();
    }
    if let Some(mut items) = base.as_array().cloned().filter(|_| !changes.is_empty())
        && let Ok(indexes) = changes.keys().map(|key| key.parse::<usize>()).collect::<Result<Vec<_>, _>>()
    {
        for (index, change) in indexes.into_iter().zip(changes.values()) {
            items[index] = patched(&items[index], change);
        }
        return items.into();
    }
    let mut members = base.as_object().cloned().unwrap_or_default();
    for (key, change) in changes {
        let before = members.remove(key).unwrap_or_default();
        if !change.is_null() {
            members.insert(key.clone(), patched(&before, change));
        }
    }
    members.into()
}

/// Spells out `{$repeat: N, text: T}`, `{$repeat: N, item: I}` and `{$repeat: N, key: K, value: V}`.
///
/// `$i` in a string is the count of the nearest repeat, from 1; alone it is a number.
fn expand(value: &Value, count: u64) -> Value {
    let text =
        |text: &str, count: u64| if count == 0 { text.to_owned() } else { text.replace("$i", &count.to_string()) };
    match value {
        Value::String(string) if string == "$i" && count > 0 => json!(count),
        Value::String(string) => text(string, count).into(),
        Value::Array(items) => items.iter().map(|item| expand(item, count)).collect(),
        Value::Object(members) => match (value["$repeat"].as_u64(), value["text"].as_str(), value["key"].as_str()) {
            (Some(times), Some(piece), _) => {
                let [before, after] = ["before", "after"].map(|end| value[end].as_str().unwrap_or(""));
                text(&[before, &piece.repeat(times as usize), after].concat(), count).into()
            }
            (Some(times), _, Some(key)) => (1..=times).map(|i| (text(key, i), expand(&value["value"], i))).collect(),
            (Some(times), _, _) => (1..=times).map(|i| expand(&value["item"], i)).collect(),
            _ => members.iter().map(|(key, member)| (text(key, count), expand(member, count))).collect(),
        },
        other => other.clone(),
    }
}
