//! What a ConstraintTemplate says.

use crate::{
    field::{FieldPath, Path::Root},
    manifest::{
        Node,
        dotted::{flag_at, items_at, text_at, texts_at},
    },
};

pub const SCHEMA: &str = "spec.crd.spec.validation.openAPIV3Schema";
pub const KIND: &str = "spec.crd.spec.names.kind";
const CEL_ENGINE: &str = "K8sNativeValidation";

pub enum TemplateCode<'t> {
    /// The `source`, and its place in `code`.
    Cel(&'t Node<'t>, usize),
    Rego(RegoSource<'t>),
}

#[cfg_attr(not(feature = "rego"), allow(dead_code, reason = "only the interpreter reads it"))]
pub struct RegoSource<'t> {
    /// The template's own module, and then its libraries.
    pub modules: Vec<&'t str>,
    pub is_v1: bool,
    /// Its place in `code`, unless it stands in the target itself.
    place: Option<usize>,
}

impl<'t> TemplateCode<'t> {
    /// Of a template that has both, Gatekeeper runs the CEL.
    pub fn of(template: &'t Node<'t>) -> Option<Self> {
        let target = items_at(template, "spec.targets").first()?;
        let source_for = |engine| {
            let (place, code) =
                items_at(target, "code").iter().enumerate().find(|(_, it)| it.text_of("engine") == engine)?;
            Some((code.get("source")?, place))
        };
        let rego = |source: &'t Node<'t>, place| {
            let modules = [source.text_of("rego")].into_iter().chain(texts_at(source, "libs")).collect();
            Self::Rego(RegoSource { modules, is_v1: source.text_of("version") == "v1", place })
        };
        match source_for(CEL_ENGINE) {
            Some((source, place)) => Some(Self::Cel(source, place)),
            None if !target.text_of("rego").is_empty() => Some(rego(target, None)),
            None => source_for("Rego").map(|(source, place)| rego(source, Some(place))),
        }
    }

    /// Whether Gatekeeper makes a ValidatingAdmissionPolicy of it.
    pub fn generates_policy(&self) -> bool {
        matches!(self, Self::Cel(source, _) if flag_at(source, "generateVAP") != Some(false))
    }
}

#[cfg(feature = "rego")]
impl RegoSource<'_> {
    pub fn bytes(&self) -> usize {
        self.modules.iter().map(|module| module.len()).sum()
    }

    pub fn path_of(&self, module: usize) -> FieldPath {
        let within = match module.checked_sub(1) {
            Some(library) => FieldPath::from(Root("libs").index(library)),
            None => Root("rego").into(),
        };
        path_of_source(self.place).join(&within)
    }
}

pub fn path_of_source(place: Option<usize>) -> FieldPath {
    let targets = Root("spec.targets");
    let target = targets.index(0);
    place.map_or_else(|| target.into(), |place| target.field("code").index(place).field("source").into())
}

pub fn kind_of<'t>(template: &'t Node) -> &'t str {
    text_at(template, KIND)
}

pub fn covers(template: &Node, operation: &str) -> bool {
    let mut named =
        items_at(template, "spec.targets").iter().take(1).flat_map(|it| texts_at(it, "operations")).peekable();
    named.peek().is_none() || named.any(|named| named == "*" || named == operation)
}

/// Before `v1`, parameters may have fields that the schema lacks.
pub fn has_legacy_schema(template: &Node) -> bool {
    flag_at(template, "spec.crd.spec.validation.legacySchema")
        .unwrap_or(!template.text_of("apiVersion").ends_with("/v1"))
}
