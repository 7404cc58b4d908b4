//! An object of a kind that nothing defines. Whether that is a refusal depends on how much is known of its cluster.

use super::judged::Judged;
use crate::{
    engine::{DEFINITIONS, Outcome},
    field::Warning,
    repository::{
        annotations::has_sync_option,
        change::{Holding, Target},
        discover::is_of_delivery_tool,
    },
};

pub const UNKNOWN_KIND: &str = "unknown-kind";

/// The groups and kinds that ask a controller for definitions which no file holds.
const DEFINITION_MAKERS: [(&str, &str); 6] = [
    ("operators.coreos.com", "Subscription"),
    ("olm.operatorframework.io", "ClusterExtension"),
    ("pkg.crossplane.io", "Provider"),
    ("pkg.crossplane.io", "Configuration"),
    ("apiextensions.crossplane.io", "CompositeResourceDefinition"),
    ("kro.run", "ResourceGraphDefinition"),
];
const MADE_LATER: &str = "objects of kinds that an operator is yet to define are not judged";

pub fn revise(target: &Target, deleted: &[(&str, &str)], all: &mut [Judged]) {
    let is_maker = |it: &Holding| DEFINITION_MAKERS.contains(&(it.manifest.group(), it.manifest.kind()));
    let makers: Vec<_> = Holding::all_in(&target.groups).filter(is_maker).collect();
    let is_certain = target.engine.knows_all(DEFINITIONS.0, DEFINITIONS.1) && !target.has_gaps();
    for Judged { verdict, subject, group, .. } in all {
        let Some(Holding { manifest, delivery, .. }) = subject.map(|it| it.holding) else { continue };
        let Some(place) = verdict.errors.iter().position(|error| error.is_unknown_kind) else { continue };
        // Beside its maker, it stops the whole delivery at the dry run.
        let is_retried = has_sync_option(manifest.object(), "SkipDryRunOnMissingResource=true");
        let may_bring_it = |maker: &Holding| {
            maker.manifest.group() != manifest.group()
                && (is_retried || (!group.name.is_empty() && !std::ptr::eq(maker.delivery, delivery)))
        };
        let (error, is_custom) = (&mut verdict.errors[place], manifest.group().contains('.'));
        let is_custom = is_custom && error.field == "kind";
        if deleted.contains(&(manifest.group(), manifest.kind())) {
            error.detail =
                "this change deletes the kind's definition, and with it this object; keep both, or remove both".into();
            continue;
        } else if makers.iter().any(may_bring_it) && is_custom {
            verdict.notes.push(MADE_LATER.into());
        } else if is_certain || !is_custom {
            if is_custom && !group.name.is_empty() {
                error.detail =
                    "the cluster does not serve this kind, and nothing deploys its definition; add that".into();
            }
            continue;
        } else if delivery.is_named && !is_of_delivery_tool(manifest) {
            continue;
        } else if !is_of_delivery_tool(manifest) {
            let mend = "give it with --state, --crds or --schemas, or pass --skip-unknown-kinds";
            let detail = format!("{} is not judged, as no definition of it is known; {mend}", manifest.kind());
            verdict.warnings.push(Warning::from_error(UNKNOWN_KIND, detail, error));
        }
        verdict.errors.remove(place);
        if verdict.errors.is_empty() {
            verdict.outcome = Outcome::Skipped;
        }
    }
}
