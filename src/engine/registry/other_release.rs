//! What to say about an API that Kubernetes has at some time, but that the target does not serve.

use std::fmt::{self, Display};

use super::{
    entry::Entry,
    optional,
    removed::{self, Removal},
    suggestions::Suggestions,
};
use crate::{
    engine::verdict::ObjectReference,
    model::group_of,
    release::{Release, Releases},
};

pub(super) struct OtherRelease<'a> {
    reason: Reason,
    release: Release,
    kind: &'a str,
    /// The apiVersion under which the target serves the kind.
    current: Option<&'a str>,
    /// The same kind and apiVersion, where it is judged.
    judged_by: Option<&'a Entry>,
}

enum Reason {
    ClosedGate(&'static str),
    OffByDefault,
    /// The first release that has it.
    NotYet(Release),
    /// The last release that had it.
    ServedUntil(Release),
    LongRemoved(&'static Removal),
    NotKnownOfOldRelease,
}

impl<'a> OtherRelease<'a> {
    pub fn of(lookup: &'a Suggestions, object: &'a ObjectReference) -> Option<Self> {
        let (ObjectReference { api_version, kind, .. }, release) = (object, lookup.target.release());
        let judged_by = lookup.registry.of_kind(kind).find(|entry| entry.info.api_version == *api_version);
        let availability = judged_by.map(|entry| entry.availability);
        let reason = if !release.is_whole() {
            judged_by.map(|_| Reason::NotKnownOfOldRelease)?
        } else if let Some(served) = availability.filter(|it| it.releases.contains(release)) {
            Reason::ClosedGate(served.gate?.gate_name()?)
        } else if let Some(releases) = optional::releases(api_version, kind) {
            if releases.contains(release) { Reason::OffByDefault } else { Reason::outside(releases, release)? }
        } else if let Some(removal) = removed::find(api_version, kind) {
            Reason::LongRemoved(removal)
        } else {
            Reason::outside(availability?.releases, release)?
        };
        let own = || lookup.registry.of_kind(kind).find(|own| own.is_in(lookup.target) && !release.is_whole());
        let current = lookup.namesake(object).or_else(own).map(|entry| &*entry.info.api_version);
        Some(Self { reason, release, kind, current, judged_by })
    }

    /// Some cluster of this release serves it.
    pub fn can_be_switched_on(&self) -> bool {
        matches!(self.reason, Reason::OffByDefault)
    }

    /// What takes the place of a removed API. The object may have named one that never had its kind.
    fn replacement(&self, f: &mut fmt::Formatter, moved_to: Option<&str>) -> fmt::Result {
        let has_moved_along = |moved_to: &&str| self.current.is_none_or(|now| group_of(now) == group_of(moved_to));
        match (moved_to.filter(has_moved_along).or(self.current), removed::successor(self.kind)) {
            (_, Some(successor)) => write!(f, "; use {successor}"),
            (Some(api_version), None) => write!(f, "; use {api_version:?}"),
            (None, None) if self.release < Release::LATEST && !matches!(self.reason, Reason::LongRemoved(_)) => {
                write!(f, "; {} serves no version of this kind by default", self.release)
            }
            (None, None) => f.write_str(" with no replacement; drop the object"),
        }
    }
}

impl Reason {
    fn outside(releases: Releases, release: Release) -> Option<Self> {
        let later = releases.iter().find(|it| *it > release);
        later.map(Self::NotYet).or(releases.iter().next_back().map(Self::ServedUntil))
    }
}

impl Display for OtherRelease<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let release = self.release;
        let use_current = fmt::from_fn(|f| self.current.map_or(Ok(()), |current| write!(f, "use {current:?}, or ")));
        let mut judging_release = self.judged_by.map(|entry| entry.info.release);
        match self.reason {
            Reason::ClosedGate(gate) => {
                return write!(f, "this API is served only while the feature gate {gate} is open");
            }
            Reason::OffByDefault => {
                write!(f, "this API is off by default in Kubernetes {release}; {use_current}")?;
                return f.write_str("skip unknown kinds if the cluster has it switched on");
            }
            Reason::NotYet(first) => {
                write!(f, "Kubernetes {first} has this API, and {release} does not; {use_current}")?;
                judging_release = judging_release.map(|_| first.name());
                if judging_release.is_none() {
                    return f.write_str("leave the object out");
                }
            }
            Reason::NotKnownOfOldRelease => {
                write!(f, "only a few kinds of Kubernetes {release} are known, and this is none; {use_current}")?;
            }
            Reason::ServedUntil(last) => {
                match last.next().filter(|_| last.is_whole()) {
                    Some(next) => write!(f, "Kubernetes {next} removed this API, which was served until {last}")?,
                    None => write!(f, "Kubernetes {release} does not have this API")?,
                }
                self.replacement(f, None)?;
                judging_release.map_or(Ok(()), |_| f.write_str(", or "))?;
            }
            Reason::LongRemoved(removal) => {
                write!(f, "Kubernetes {} removed this API of {}", removal.release, self.kind)?;
                self.replacement(f, removal.replacement)?;
                judging_release.map_or(Ok(()), |_| f.write_str(", or "))?;
            }
        }
        judging_release.map_or(Ok(()), |name| write!(f, "choose Kubernetes version {name} to have it judged"))
    }
}
