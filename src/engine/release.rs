use std::str::FromStr;

use super::RequestError;

/// A Kubernetes release whose rules are known. Parsed from `1.34`, `v1.34` or `v1.34.3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release(&'static str);

impl Release {
    pub(crate) const V0_4: Self = Self("0.4");
    pub(crate) const V1_1: Self = Self("1.1");
    pub(crate) const V1_26: Self = Self("1.26");
    pub(crate) const V1_34: Self = Self("1.34");
    const ALL: [Self; 4] = [Self::V1_34, Self::V1_26, Self::V1_1, Self::V0_4];

    /// Such as `1.34`.
    pub fn name(self) -> &'static str {
        self.0
    }
}

impl Default for Release {
    fn default() -> Self {
        Self::V1_34
    }
}

impl FromStr for Release {
    type Err = RequestError;

    fn from_str(text: &str) -> Result<Self, RequestError> {
        // Providers add to the patch number, as in `v1.34.1-gke.100`.
        let is_patch = |rest: &str| matches!(rest.as_bytes(), [] | [b'.', b'0'..=b'9', ..]);
        let version = text.strip_prefix('v').unwrap_or(text);
        Self::ALL.into_iter().find(|release| version.strip_prefix(release.0).is_some_and(is_patch)).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            RequestError::invalid(format_args!("unknown Kubernetes version {text:.40?}; the known ones are {known}"))
        })
    }
}
