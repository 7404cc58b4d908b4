//! The Kubernetes releases, what differs between them, and which of it holds for a request.
//!
//! A rule asks whether its [`Target`] has a [`Feature`], and never for a version number.

mod changes;
mod feature;
mod gates;
mod target;

pub use feature::Feature;
pub use target::{GateError, Target};

/// Oldest first. Of the releases before 1.30 only a few kinds are known.
const NAMES: [&str; 12] =
    ["0.4", "1.1", "1.26", "1.30", "1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.38"];

/// A Kubernetes release whose rules are known. Parsed from `1.34`, `v1.34`, `v1.34.3` or `latest`. Later is greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(u8);

impl Release {
    pub(crate) const V0_4: Self = Self::called("0.4");
    pub(crate) const V1_1: Self = Self::called("1.1");
    pub(crate) const V1_26: Self = Self::called("1.26");
    /// The oldest release of which every kind is known.
    pub(crate) const OLDEST_WHOLE: Self = Self::called("1.30");
    pub(crate) const DEFAULT: Self = Self::called("1.34");
    pub(crate) const LATEST: Self = Self(NAMES.len() as u8 - 1);

    /// For tables: with an unknown name, a constant does not compile.
    pub(crate) const fn called(name: &str) -> Self {
        let mut index = 0;
        while !NAMES[index].eq_ignore_ascii_case(name) {
            index += 1;
        }
        Self(index as u8)
    }

    /// Reads `1.34`, `v1.34`, `v1.34.3` or `latest`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        // Providers add to the patch number, as in `v1.34.1-gke.100`.
        let is_patch = |rest: &str| matches!(rest.as_bytes(), [] | [b'.', b'0'..=b'9', ..]);
        let version = text.strip_prefix('v').unwrap_or(text);
        let named = Self::all().find(|release| version.strip_prefix(release.name()).is_some_and(is_patch));
        named.or((text == "latest").then_some(Self::LATEST))
    }

    /// Oldest first.
    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..=Self::LATEST.0).map(Self)
    }

    /// The one after it, if that is known.
    pub(crate) fn next(self) -> Option<Self> {
        Self::all().find(|release| *release > self)
    }

    /// Whether every kind of it is known.
    pub(crate) const fn is_whole(self) -> bool {
        self.0 >= Self::OLDEST_WHOLE.0
    }

    /// The `34` of `1.34`.
    pub(crate) fn minor(self) -> u64 {
        self.name().split_once('.').and_then(|(_, minor)| minor.parse().ok()).unwrap_or(0)
    }

    /// Such as `1.34`.
    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }
}

impl Default for Release {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl std::fmt::Display for Release {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl std::fmt::Debug for Release {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Release").field(&self.name()).finish()
    }
}

/// A set of releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Releases(u32);

impl Releases {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    /// This release and all later ones.
    pub const fn since(first: Release) -> Self {
        Self(u32::MAX << first.0)
    }

    /// Those of the set up to this release, which is kept.
    pub const fn until(self, last: Release) -> Self {
        Self(self.0 & !(u32::MAX << last.0 << 1))
    }

    /// The set with `first` and all later releases put in or taken out.
    const fn set_from(self, first: Release, is_in: bool) -> Self {
        let later = Self::since(first).0;
        Self(if is_in { self.0 | later } else { self.0 & !later })
    }

    pub const fn contains(self, release: Release) -> bool {
        self.0 >> release.0 & 1 == 1
    }

    /// Oldest first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Release> + Clone {
        Release::all().filter(move |release| self.contains(*release))
    }
}
