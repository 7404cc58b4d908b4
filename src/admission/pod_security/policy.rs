//! The labels by which a Namespace chooses its Pod Security Standards.

use std::fmt::{self, Display};

use crate::model::Map;

pub const LEVELS: [&str; 3] = ["privileged", "baseline", "restricted"];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Privileged,
    Baseline,
    Restricted,
}

/// A level as it was defined at some version.
#[derive(Clone, Copy, PartialEq)]
pub struct VersionedLevel {
    pub level: Level,
    /// The `N` of `v1.N`; `None` for `latest`.
    pub pinned: Option<u64>,
}

/// The two labels of `enforce`, `audit` or `warn`.
#[derive(Clone, Copy)]
pub struct Mode {
    pub level: &'static str,
    pub version: &'static str,
}

pub const ENFORCE: Mode =
    Mode { level: "pod-security.kubernetes.io/enforce", version: "pod-security.kubernetes.io/enforce-version" };
const AUDIT: Mode =
    Mode { level: "pod-security.kubernetes.io/audit", version: "pod-security.kubernetes.io/audit-version" };
const WARN: Mode =
    Mode { level: "pod-security.kubernetes.io/warn", version: "pod-security.kubernetes.io/warn-version" };

impl VersionedLevel {
    /// A level that cannot be read is enforced as the strictest.
    pub fn enforced(labels: &Map<String>) -> Self {
        let level = labels.get(ENFORCE.level).map_or(Some(Level::Privileged), |text| level(text));
        Self { level: level.unwrap_or(Level::Restricted), pinned: pinned(labels.get(ENFORCE.version)) }
    }

    /// Without a level of its own, `warn` follows `enforce`.
    pub fn warned(labels: &Map<String>) -> Self {
        let (text, version) = match labels.get(WARN.level) {
            None => (labels.get(ENFORCE.level), labels.get(WARN.version).or(labels.get(ENFORCE.version))),
            own => (own, labels.get(WARN.version)),
        };
        Self { level: text.and_then(|text| level(text)).unwrap_or(Level::Privileged), pinned: pinned(version) }
    }
}

impl Display for VersionedLevel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(LEVELS[self.level as usize])?;
        self.pinned.map_or(Ok(()), |minor| write!(f, ":v1.{minor}"))
    }
}

/// Each label that cannot be read, with its value.
pub fn malformed(labels: &Map<String>) -> Vec<(&String, &String)> {
    let of_mode = |mode: Mode| {
        let level = labels.get_key_value(mode.level).filter(|(_, text)| level(text).is_none());
        let is_version = |text: &String| text == "latest" || pinned(Some(text)).is_some();
        level.into_iter().chain(labels.get_key_value(mode.version).filter(|(_, text)| !is_version(text)))
    };
    [ENFORCE, AUDIT, WARN].into_iter().flat_map(of_mode).collect()
}

fn level(text: &str) -> Option<Level> {
    [Level::Privileged, Level::Baseline, Level::Restricted].into_iter().find(|level| LEVELS[*level as usize] == text)
}

fn pinned(version: Option<&String>) -> Option<u64> {
    let minor = version?.strip_prefix("v1.")?;
    let is_plain = minor == "0" || minor.starts_with(|first| ('1'..='9').contains(&first));
    minor.parse::<i64>().ok().filter(|_| is_plain).map(i64::unsigned_abs)
}
