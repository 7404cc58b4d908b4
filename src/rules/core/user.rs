use crate::rules::prelude::*;

/// The number of a user or a group.
pub fn user_or_group(e: &mut Errors, at: Path, id: Option<i64>) {
    e.between(at, id, 0, i32::MAX.into());
}
