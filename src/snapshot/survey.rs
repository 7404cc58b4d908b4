//! Reads a cluster once, kind by kind.

use std::{collections::BTreeSet, error::Error};

use serde_json::Value;

use super::{
    api::{Api, ApiError},
    contents::{Contents, namespaced_name, spelling_of},
    discovery::{self, Apis, SERVICE_CIDRS},
    keep::{KEPT_KINDS, Kept, Needs, is_deciding},
    served::{Query, ServedKind},
};

/// `progress` is told the kind that is being read, and how many of its objects have come so far.
pub fn take(api: &Api, progress: &dyn Fn(&str, usize)) -> Result<Contents, Box<dyn Error>> {
    progress("the APIs", 0);
    let mut survey = Survey { api, progress, contents: Contents::default() };
    survey.contents.header.kubernetes_version = discovery::release(api)?;
    let apis = Apis::discover(api)?;
    survey.gates();
    survey.service_ranges(&apis)?;
    let needs = survey.deciding_kinds(&apis)?;
    for kept in KEPT_KINDS.iter().filter(|kept| !is_deciding((kept.group, kept.kind))) {
        if let Some(kind) = apis.find(kept.group, kept.kind) {
            survey.whole_kind(kind, &needs)?;
        }
    }
    survey.kinds_in_use(&apis, &needs)?;
    survey.contents.set_served(&apis.kinds, &apis.unreachable);
    Ok(survey.contents)
}

struct Survey<'a> {
    api: &'a Api,
    progress: &'a dyn Fn(&str, usize),
    contents: Contents,
}

impl Survey<'_> {
    fn gates(&mut self) {
        let Contents { header, warnings, .. } = &mut self.contents;
        match discovery::gates(self.api) {
            Ok(gates) => header.feature_gates = gates,
            Err(cause) => {
                header.forbidden.insert("the feature gates".into());
                warnings.insert(format!("the snapshot lacks the feature gates: {cause}"));
            }
        }
    }

    /// Servers tell them from 1.33 on.
    fn service_ranges(&mut self, apis: &Apis) -> Result<(), ApiError> {
        let Some(kind) = apis.find(SERVICE_CIDRS.0, SERVICE_CIDRS.1) else { return Ok(()) };
        let ranges = self.list(kind, &Query::default(), Some)?.unwrap_or_default();
        self.contents.header.service_cidrs = discovery::service_cidrs(ranges);
        Ok(())
    }

    /// They decide what is kept of each other too, so all are read before any is trimmed.
    fn deciding_kinds(&mut self, apis: &Apis) -> Result<Needs, ApiError> {
        let mut listed = Vec::new();
        let names = BTreeSet::from_iter(apis.kinds.iter().map(|kind| (kind.group(), &*kind.kind)));
        for kind in
            names.into_iter().filter(|name| is_deciding(*name)).filter_map(|(group, kind)| apis.find(group, kind))
        {
            listed.extend(self.list(kind, &Query::default(), Some)?.map(|objects| (kind, objects)));
        }
        let needs = Needs::of(&listed, &apis.kinds);
        for (kind, objects) in listed {
            let keep = |object| Some((namespaced_name(&object), needs.keep(kind, object)?));
            self.contents.add(kind, objects.into_iter().filter_map(keep).collect());
            self.contents.mark_complete(kind);
        }
        self.contents.header.inventory.clone_from(needs.inventory());
        Ok(needs)
    }

    /// The kinds that bindings take parameters from, those that Gatekeeper's templates read, and those that quotas count.
    fn kinds_in_use(&mut self, apis: &Apis, needs: &Needs) -> Result<(), ApiError> {
        for kind in &apis.kinds {
            let is_read = |survey: &Self| survey.contents.kinds.contains_key(&(kind.group().into(), kind.kind.clone()));
            if !is_read(self) && needs.wants_names(kind) {
                self.whole_kind(kind, needs)?;
            }
            if is_read(self) {
                for query in needs.parameter_queries(kind) {
                    self.add(kind, &query, |object| needs.keep(kind, object))?;
                }
            }
        }
        Ok(())
    }

    fn whole_kind(&mut self, kind: &ServedKind, needs: &Needs) -> Result<(), ApiError> {
        let is_metadata_only = !needs.wants_fields(kind);
        let keep = |object| if is_metadata_only { needs.keep_name(kind, object) } else { needs.keep(kind, object) };
        if self.add(kind, &Query { is_metadata_only, ..Query::default() }, keep)? && needs.wants_all(kind) {
            self.contents.mark_complete(kind);
        }
        Ok(())
    }

    /// Tells whether it was allowed to.
    fn add(
        &mut self,
        kind: &ServedKind,
        query: &Query,
        keep: impl Fn(Value) -> Option<Kept>,
    ) -> Result<bool, ApiError> {
        let kept = self.list(kind, query, |object| Some((namespaced_name(&object), keep(object)?)))?;
        Ok(kept.map(|kept| self.contents.add(kind, kept)).is_some())
    }

    /// What `keep` makes of each object. `None` if the list is forbidden, which the header then says.
    fn list<T>(
        &mut self,
        kind: &ServedKind,
        query: &Query,
        keep: impl Fn(Value) -> Option<T>,
    ) -> Result<Option<Vec<T>>, ApiError> {
        let (name, mut count) = (spelling_of(kind), 0);
        (self.progress)(&name, count);
        let listed = self.api.list(kind, query, |object| {
            count += 1;
            (self.progress)(&name, count);
            keep(object)
        });
        match listed {
            Err(ApiError { code: Some(403), .. }) => {
                self.contents.mark_forbidden(kind);
                Ok(None)
            }
            listed => listed.map(Some),
        }
    }
}
