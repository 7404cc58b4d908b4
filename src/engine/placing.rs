//! Where in its object a finding belongs. The server's path is not always the one that was written.

use crate::{
    field::{FieldPath, Path, Path::Root},
    manifest::{Located, Node},
};

const VERSION: Path = Path::Index(&Root("spec.versions"), 0);

/// A kind, the start of a path that the server reports, and how the object may have spelled it.
const RESPELLINGS: &[(&str, &str, Path)] = &[
    // `stringData` is merged into `data` before the keys are looked at.
    ("Secret", "data", Root("stringData")),
    // What all versions share is moved up.
    ("CustomResourceDefinition", "spec.validation", Path::Field(&VERSION, "schema")),
    ("CustomResourceDefinition", "spec.subresources", Path::Field(&VERSION, "subresources")),
    ("CustomResourceDefinition", "spec.additionalPrinterColumns", Path::Field(&VERSION, "additionalPrinterColumns")),
    ("CustomResourceDefinition", "spec.selectableFields", Path::Field(&VERSION, "selectableFields")),
];

pub fn locate<'n>(object: &'n Node, path: &FieldPath) -> Located<'n> {
    let as_reported = object.locate(path);
    let respelled = RESPELLINGS.iter().find_map(|(kind, reported, written)| {
        let rest = (object.text_of("kind") == *kind).then(|| path.below(reported))??;
        Some(object.locate(&FieldPath::from(*written).join(&rest))).filter(|found| found.missing.len() <= rest.len())
    });
    respelled.filter(|found| found.missing.len() <= as_reported.missing.len()).unwrap_or(as_reported)
}
