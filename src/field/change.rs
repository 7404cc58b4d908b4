use std::{
    collections::HashMap,
    fmt::{self, Display},
};

use super::Path;
use crate::model::{View, Viewed};

/// Displays the path of the innermost field that differs between two values. It never shows the values.
pub struct Change<'a> {
    at: Path<'a>,
    new: &'a dyn Viewed,
    old: &'a dyn Viewed,
}

impl<'a> Change<'a> {
    pub fn new(at: Path<'a>, new: &'a dyn Viewed, old: &'a dyn Viewed) -> Self {
        Self { at, new, old }
    }
}

impl Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_innermost(f, self.at, &self.new.view(), &self.old.view())
    }
}

fn write_innermost(f: &mut fmt::Formatter, at: Path, new: &View, old: &View) -> fmt::Result {
    if let (View::List(new), View::List(old)) = (new, old)
        && new.len() == old.len()
        && let Some(index) = new.iter().zip(old).position(|(new, old)| new != old)
    {
        return write_innermost(f, at.index(index), &new[index], &old[index]);
    }
    let is_map = matches!(new, View::Map(_)) || matches!(old, View::Map(_));
    match first_changed_member(new, old) {
        Some((key, new, old)) => write_innermost(f, if is_map { at.key(key) } else { at.field(key) }, new, old),
        None => at.fmt(f),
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
