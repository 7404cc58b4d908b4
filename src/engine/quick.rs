//! Judging only what is sure to be quick, for a thread that has other callers to serve.

use super::{
    calls::SingleCall,
    document::{Document, Input},
    error::RequestError,
    options::{Apply, Options},
    pipeline::Old,
    registry::CUSTOM,
    setup::Engine,
    verdict::Verdict,
};
use crate::{field::ErrorType, manifest::Limits, model::group_of};

/// Ordinary objects are far below these. A short text can pass them through its aliases.
const QUICK_OBJECT_BYTES: usize = 32 << 10;
const QUICK_VALUES: usize = 4096;

/// The groups whose kinds hold CEL or regular expressions to compile.
const GROUPS_WITH_EXPRESSIONS: [&str; 3] = ["apiextensions.k8s.io", "admissionregistration.k8s.io", "resource.k8s.io"];

impl Engine {
    /// What `validate` or, given an old object and a subresource, `validate_update` would answer. Nothing when an
    /// object is large or the work is not bounded by its size.
    pub(crate) fn validate_if_quick(
        &self,
        object: Input,
        old: Option<(Input, &str)>,
        options: &Options,
    ) -> Result<Option<Verdict>, RequestError> {
        let call = SingleCall::new(self, options)?;
        // A server-side apply judges its object a few times at most. kubectl's merge compares whole lists.
        if options.apply.is_some_and(|apply| apply != Apply::ServerSide) || call.admits {
            return Ok(None);
        }
        let Some(object) = self.read_if_small(object, "resource")? else { return Ok(None) };
        if let Ok(node) = &object.tree {
            let (api_version, kind) = call.pipeline.discovery.type_of(node, &object.form);
            let mut namesakes = self.registry.of_kind(kind).map(|entry| &entry.info);
            let is_custom = namesakes.any(|info| info.release == CUSTOM && info.api_version == api_version);
            let is_listed = || self.catalog.entry(&self.registry, api_version, kind).is_some();
            if is_custom || is_listed() || GROUPS_WITH_EXPRESSIONS.contains(&group_of(api_version)) {
                return Ok(None);
            }
        }
        let Some((old, subresource)) = old else { return call.judge(&object, None).map(Some) };
        let Some(old) = self.read_if_small(old, "old_resource")? else { return Ok(None) };
        call.judge(&object, Some(Old::new(&old, subresource)?)).map(Some)
    }

    fn read_if_small<'a>(&self, input: Input<'a>, role: &str) -> Result<Option<Document<'a>>, RequestError> {
        let limits = Limits {
            object_bytes: self.limits.object_bytes.min(QUICK_OBJECT_BYTES),
            values: self.limits.values.min(QUICK_VALUES),
            ..self.limits
        };
        let document = input.read(role, limits)?;
        let refusal = document.tree.as_ref().err().map(|unreadable| unreadable.error_type);
        Ok((!matches!(refusal, Some(ErrorType::TooLong | ErrorType::TooMany))).then_some(document))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quick(manifest: &str) -> Option<Verdict> {
        Engine::new().validate_if_quick(Input::Manifest(manifest), None, &Options::default()).unwrap()
    }

    #[test]
    fn an_ordinary_object_gets_its_usual_verdict() {
        let manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {name: Settings}}";
        assert_eq!(quick(manifest), Engine::new().validate(Input::Manifest(manifest), &Options::default()).ok());
    }

    #[test]
    fn a_short_text_that_aliases_make_large_is_declined() {
        let (scalars, aliases) = ("x,".repeat(100), "*a,".repeat(100));
        assert_eq!(quick(&format!("a: &a [{scalars}]\nb: [{aliases}]")), None);
    }

    #[test]
    fn a_kind_with_expressions_is_declined() {
        assert_eq!(quick("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition}"), None);
    }
}
