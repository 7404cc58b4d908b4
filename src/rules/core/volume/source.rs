use crate::rules::prelude::*;

/// A place that a volume's data comes from.
pub trait VolumeOrigin {
    /// `at` is the path of the source itself.
    fn check(&self, e: &mut Errors, at: Path);
}

pub fn given<S: VolumeOrigin>(source: &Option<Box<S>>) -> Option<&dyn VolumeOrigin> {
    source.as_deref().map(|source| source as &dyn VolumeOrigin)
}

/// Checks the first source that is set, forbids the others, and returns its name.
///
/// The order of `sources` is the server's, since it decides which of two is blamed.
pub fn exactly_one(
    e: &mut Errors,
    at: Path,
    sources: &[(&'static str, Option<&dyn VolumeOrigin>)],
) -> Option<&'static str> {
    let mut set = sources.iter().filter_map(|(name, source)| Some((*name, (*source)?)));
    let (first, source) = set.next()?;
    source.check(e, at.field(if first == "gcePersistentDisk" { "persistentDisk" } else { first }));
    for (name, _) in set {
        let as_the_server_spells_it = match name {
            "cephfs" => "cephFS",
            "downwardAPI" => "downwarAPI",
            _ => name,
        };
        e.forbidden(at.field(as_the_server_spells_it), format_args!("a volume has one source; keep {first} or {name}"));
    }
    Some(first)
}
