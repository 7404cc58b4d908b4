//! Trees as Rego's values, with marks for what only the cluster knows.

use std::collections::BTreeMap;

use regorus::Value;

use super::meter::{RegoStop, stop};
use crate::manifest::{self, Node};

/// The members that may hold a mark, and why each is not known. A program is stopped when it reads one.
const UNKNOWN: [(&str, &str); 6] = [
    ("userInfo", "it asks about the user, whom the option `user` does not name"),
    ("namespaceObject", "it reads the Namespace, which the state lacks"),
    ("uid", SET_BY_THE_SERVER),
    ("creationTimestamp", SET_BY_THE_SERVER),
    ("resourceVersion", SET_BY_THE_SERVER),
    ("nodePort", SET_BY_THE_SERVER),
];
const SET_BY_THE_SERVER: &str = "it reads a field that only the API server fills in";

pub fn value_of(node: &Node) -> Value {
    match &node.value {
        manifest::Value::Null => Value::Null,
        manifest::Value::Bool(value) => (*value).into(),
        manifest::Value::Int(number) => (*number).into(),
        manifest::Value::Float(number) => (*number).into(),
        manifest::Value::String(text) => Value::from(&**text),
        manifest::Value::List(items) => Vec::from_iter(items.iter().map(value_of)).into(),
        manifest::Value::Map(entries) => object(entries.iter().map(|entry| (&*entry.key, value_of(&entry.node)))),
    }
}

pub fn object<'k>(members: impl IntoIterator<Item = (&'k str, Value)>) -> Value {
    BTreeMap::from_iter(members.into_iter().map(|(key, value)| (Value::from(key), value))).into()
}

/// The member of an object, which is added if it is missing. `None` for any other value.
pub fn member_mut<'v>(holder: &'v mut Value, key: &str) -> Option<&'v mut Value> {
    Some(holder.as_object_mut().ok()?.get_or_insert_with(key.into(), Value::new_object))
}

pub fn set(holder: &mut Value, key: &str, value: Value) {
    if let Ok(members) = holder.as_object_mut() {
        members.insert(key.into(), value);
    }
}

pub fn may_be_unknown(key: &str) -> bool {
    UNKNOWN.iter().any(|(name, _)| *name == key)
}

/// The mark is an object whose key is null, which no JSON can spell.
pub fn mark_unknown(holder: &mut Value, key: &str) {
    set(holder, key, BTreeMap::from([(Value::Null, Value::from(key))]).into());
}

/// The value, unless it is a mark.
pub fn known(value: Value) -> Value {
    if let Value::String(key) = &value[&Value::Null]
        && let Some((_, why)) = UNKNOWN.iter().find(|(name, _)| *name == &**key)
    {
        stop(RegoStop::Unknown(why));
    }
    value
}
