//! Finds the field that an update has changed.

use std::collections::HashMap;

use super::{FieldPath, Path};
use crate::model::{View, Viewed};

/// The path of the innermost field that differs between two values at `at`.
pub fn changed_field(at: Path, new: &dyn Viewed, old: &dyn Viewed) -> FieldPath {
    innermost(at, &new.view(), &old.view())
}

fn innermost(at: Path, new: &View, old: &View) -> FieldPath {
    if let (View::List(new), View::List(old)) = (new, old)
        && new.len() == old.len()
        && let Some(index) = new.iter().zip(old).position(|(new, old)| new != old)
    {
        return innermost(at.index(index), &new[index], &old[index]);
    }
    let is_map = matches!(new, View::Map(_)) || matches!(old, View::Map(_));
    match first_changed_member(new, old) {
        Some((key, new, old)) => innermost(if is_map { at.key(key) } else { at.member(key) }, new, old),
        None => at.into(),
    }
}

fn first_changed_member<'a>(new: &'a View, old: &'a View) -> Option<(&'a str, &'a View<'a>, &'a View<'a>)> {
    let members = |view: &'a View| match view {
        View::Map(entries) | View::Record(entries) => entries.as_slice(),
        _ => &[],
    };
    let by_key = |view| members(view).iter().map(|(key, view)| (*key, view)).collect::<HashMap<_, _>>();
    let (new_members, old_members) = (by_key(new), by_key(old));
    members(new).iter().chain(members(old)).find_map(|(key, _)| {
        let [new, old] = [&new_members, &old_members].map(|members| members.get(key).copied().unwrap_or(&View::Null));
        (new != old).then_some((*key, new, old))
    })
}
