//! Every warning that a case expects is in the table of codes, from which `docs/warnings.md` is made.

use crate::support;

#[test]
fn it_lists_every_code_that_a_case_expects() {
    let (_, page) = include_str!("../../docs/warnings.md").split_once("\n## Warnings\n").unwrap();
    let cases = support::cases::load();
    let codes = cases.iter().flat_map(|case| case.warnings.iter().flatten()).filter_map(|it| it.rsplit(' ').next());
    let missing: Vec<_> = codes.filter(|code| !page.contains(&format!("### `{code}`\n"))).collect();
    assert!(missing.is_empty(), "src/field/codes/table.rs lacks {missing:?}");
}
