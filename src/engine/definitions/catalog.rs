//! JSON schemas that stand in for definitions, laid out as `{group}/{kind}_{version}.json`.

use foldhash::HashMap;

use super::versions;
use crate::{
    custom::LazySchema,
    engine::registry::{Entry, Registry, plural_of},
    field::formats::LETTER_LABEL,
    model::apiextensions_v1::{
        CustomResourceDefinitionNames as Names, CustomResourceDefinitionSpec as Spec,
        CustomResourceDefinitionVersion as Version, CustomResourceSubresources as Subresources,
    },
    release::Release,
};
#[cfg(feature = "cli")]
use {
    super::stored,
    crate::{
        custom::{Compiler, json_schema},
        field::Path::Root,
        manifest::Node,
    },
};

#[derive(Default)]
pub(crate) struct Catalog {
    /// By `{group}/{kind}_{version}`, in lower case.
    schemas: HashMap<String, LazySchema>,
}

impl Catalog {
    /// For an object that one of its schemas refuses.
    pub(in crate::engine) const CAVEAT: &str = "a catalog's schema may be older or newer than the cluster's; a definition from --crds or --state takes its place";

    /// Adds the file `{group}/{stem}.json`, in place of an earlier one. `read` gives its text once its kind comes up.
    /// `name` is for errors.
    #[cfg(feature = "cli")]
    pub fn add(
        &mut self,
        (group, stem): (&str, &str),
        name: String,
        read: impl Fn() -> Result<String, String> + Send + Sync + 'static,
    ) {
        let compile = move |target| {
            let text = read()?;
            let schema = json_schema::to_open_api(&stored::parse(&text)?);
            Ok(Compiler::for_catalog().root(&stored::decode(&Node::from(&schema), Root(""))?, target))
        };
        let named = move |target| compile(target).map_err(|why: String| format!("{name}: {why}"));
        self.schemas.insert(format!("{group}/{stem}").to_ascii_lowercase(), LazySchema::new(named));
    }

    pub fn is_empty(&self) -> bool {
        self.schemas.is_empty()
    }

    /// An entry for a kind of which the registry knows no version. A catalog tells neither its scope nor its
    /// subresources, so it is taken to be like most: namespaced, and with a status.
    pub(in crate::engine) fn entry(&self, registry: &Registry, api_version: &str, kind: &str) -> Option<Entry> {
        let (group, version) = (!self.is_empty()).then(|| api_version.split_once('/'))??;
        let schema = self.schemas.get(&format!("{group}/{}_{version}", kind.to_ascii_lowercase()))?;
        // A file's name does not tell the case. A kind starts with a capital, unless its schema spells it otherwise.
        let is_spelt_so = || {
            let spellings = schema.get(Release::DEFAULT).ok().and_then(|schema| schema.properties.get("kind"));
            spellings.is_some_and(|it| it.choices.iter().any(|choice| choice.as_str() == Some(kind)))
        };
        let is_kind = LETTER_LABEL.accepts_in_any_case(kind)
            && (kind.starts_with(|first: char| first.is_ascii_uppercase()) || is_spelt_so());
        if !is_kind || registry.named(group, kind).next().is_some() {
            return None;
        }
        let subresources = Some(Box::new(Subresources { status: Some(Default::default()), scale: None }));
        let spec = Spec {
            group: group.to_owned(),
            scope: "Namespaced".into(),
            names: Names { kind: kind.to_owned(), plural: plural_of(kind), ..Names::default() },
            versions: vec![Version { name: version.to_owned(), served: true, subresources, ..Version::default() }],
            ..Spec::default()
        };
        versions::entries(&spec, [schema.clone()]).pop()
    }
}
