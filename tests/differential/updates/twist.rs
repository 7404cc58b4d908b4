//! Random changes, mostly of the sorts that a merge and a replacement treat differently.

use fastrand::Rng;
use prost_reflect::MessageDescriptor;
use serde_json::{Value, json};

use crate::support::{
    cases::{Case, Patch},
    mutate::{Mutator, message_for},
};

pub struct Twister(Mutator);

/// The JSON pointers of all values but the object's identity and what the server keeps.
fn pointers(object: &Value) -> Vec<String> {
    fn walk(value: &Value, at: String, found: &mut Vec<String>) {
        for (key, member) in value.as_object().into_iter().flatten() {
            walk(member, format!("{at}/{}", key.replace('~', "~0").replace('/', "~1")), found);
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            walk(item, format!("{at}/{index}"), found);
        }
        found.push(at);
    }
    let mut found = Vec::new();
    walk(object, String::new(), &mut found);
    found.retain(|at| match at.split('/').collect::<Vec<_>>()[..] {
        [_] | [_, "apiVersion" | "kind" | "status", ..] => false,
        [_, "metadata", key, ..] => {
            ["labels", "annotations", "finalizers"].contains(&key) && !at.contains("last-applied")
        }
        [_, key, ..] => key != "metadata",
        [] => false,
    });
    found
}

impl Twister {
    pub fn new(seed: u64, examples: &[(Case, MessageDescriptor)]) -> Self {
        Self(Mutator::new(seed, examples))
    }

    pub fn reseed(&mut self, identity: impl std::hash::Hash) {
        self.0.reseed(identity);
    }

    pub fn rng(&mut self) -> &mut Rng {
        &mut self.0.rng
    }

    pub fn pick(&mut self, choices: Value) -> Value {
        self.rng().choice(choices.as_array().unwrap()).unwrap().clone()
    }

    /// A changed copy with the same identity. `kin` are other objects of its kind, to borrow values from.
    pub fn twist(&mut self, object: &Value, kin: &[&Value]) -> Value {
        let (mut twisted, relative) = (object.clone(), *self.rng().choice(kin).unwrap());
        let (roll, own) = (self.rng().u8(..10), pointers(object));
        let lists: Vec<_> = own.iter().filter(|at| object.pointer(at).unwrap().get(0).is_some()).collect();
        match (roll, self.rng().choice(&own), self.rng().choice(lists), message_for(object)) {
            (0, Some(at), ..) => *twisted.pointer_mut(at).unwrap() = Value::Null,
            (1, Some(at), ..) => {
                let (parent, key) = at.rsplit_once('/').unwrap();
                twisted.pointer_mut(parent).unwrap().as_object_mut().map(|members| members.remove(key));
            }
            (2 | 3, _, Some(at), _) => {
                let items = twisted.pointer_mut(at).unwrap().as_array_mut().unwrap();
                match self.rng().u8(..3) {
                    0 => items.reverse(),
                    1 => drop(items.remove(0)),
                    _ => items.push(items[0].clone()),
                }
            }
            (4..7, .., Some(message)) => twisted = self.0.mutate(object, &message),
            _ => self.borrow(&mut twisted, relative),
        }
        for key in ["apiVersion", "kind"] {
            twisted[key] = object[key].clone();
        }
        let is_same = |key: &&str| twisted["metadata"][key] == object["metadata"][key];
        if ["name", "namespace", "generation"].iter().all(is_same) { twisted } else { object.clone() }
    }

    /// Sets a value as the relative has it, where the two differ.
    fn borrow(&mut self, object: &mut Value, relative: &Value) {
        let fits = |at: &String| {
            let parent = object.pointer(at.rsplit_once('/').unwrap().0);
            parent.is_some_and(Value::is_object) && object.pointer(at) != relative.pointer(at) && !at.contains('~')
        };
        let Some(at) = self.rng().choice(pointers(relative).into_iter().filter(fits).collect::<Vec<_>>()) else {
            return;
        };
        let (parent, key) = at.rsplit_once('/').unwrap();
        object.pointer_mut(parent).unwrap()[key] = relative.pointer(&at).unwrap().clone();
    }

    pub fn patch(&mut self, object: &Value, kin: &[&Value]) -> Patch {
        let mut twisted = self.twist(object, kin);
        match self.rng().u8(..4) {
            0 => Patch::Json((0..self.rng().usize(1..3)).map(|_| self.operation(object, &twisted)).collect()),
            1 => Patch::Merge(twisted),
            2 => Patch::Strategic(twisted),
            _ => {
                self.direct(&mut twisted);
                Patch::Strategic(twisted)
            }
        }
    }

    fn operation(&mut self, object: &Value, twisted: &Value) -> Value {
        let [from, mut path] = [object, twisted].map(|it| self.rng().choice(pointers(it)).unwrap_or("/none".into()));
        let value = twisted.pointer(&path).cloned();
        if let Some(list) = path.strip_suffix("/0") {
            path = format!("{list}/{}", self.rng().choice(["0", "1", "-", "-1", "-2"]).unwrap());
        }
        let op = self.pick(json!(["add", "add", "replace", "replace", "remove", "test", "copy", "move"]));
        json!({"op": op, "path": path, "from": from, "value": value})
    }

    /// Puts a directive of a strategic merge patch into some map.
    fn direct(&mut self, patch: &mut Value) {
        let maps = pointers(patch).into_iter().filter(|at| patch.pointer(at).unwrap().is_object());
        let Some(at) = self.rng().choice(maps.collect::<Vec<_>>()) else { return };
        let members = patch.pointer_mut(&at).unwrap().as_object_mut().unwrap();
        let list = members.iter().find_map(|(key, value)| Some((key.clone(), value.as_array()?.clone())));
        let (key, value) = match (self.rng().u8(..4), list) {
            (0 | 1, Some((key, mut items))) => {
                self.rng().shuffle(&mut items);
                if self.rng().bool() {
                    members.remove(&key);
                }
                (format!("$setElementOrder/{key}"), items.into())
            }
            (0, _) => ("$retainKeys".into(), members.keys().skip(self.rng().usize(..2)).cloned().collect()),
            _ => ("$patch".into(), self.pick(json!(["delete", "replace"]))),
        };
        members.insert(key, value);
    }

    /// The pod with another amount or two, or another resize policy.
    pub fn with_resources(&mut self, pod: &Value) -> Value {
        let mut pod = pod.clone();
        if pod["spec"]["initContainers"].is_null() && pod["metadata"]["uid"].is_null() && self.rng().u8(..6) == 0 {
            let policy = self.pick(json!(["Always", null]));
            pod["spec"]["initContainers"] = json!([{"name": "first", "image": "first:1", "restartPolicy": policy}]);
        }
        for _ in 0..self.rng().usize(1..4) {
            let holders = [
                "/containers/0",
                "/containers/0",
                "/containers/0",
                "/containers/1",
                "/initContainers/0",
                "/initContainers/0",
                "",
            ];
            let at = self.rng().choice(holders).unwrap();
            let Some(holder) = pod["spec"].pointer_mut(at).filter(|_| !at.is_empty() || self.rng().bool()) else {
                continue;
            };
            let name = self.rng().choice(["cpu", "cpu", "memory", "memory", "memory", "ephemeral-storage"]).unwrap();
            match self.rng().u8(..10) {
                0 if !at.is_empty() => {
                    let policy = self.pick(json!(["NotRequired", "RestartContainer"]));
                    holder["resizePolicy"] = json!([{"resourceName": name, "restartPolicy": policy}]);
                }
                1 => holder["resources"] = self.pick(json!([null, {}, {"limits": {"cpu": "4", "memory": "4"}}])),
                2..6 => holder["resources"]["requests"][name] = self.pick(json!(["1", "2", "4"])),
                _ => holder["resources"]["limits"][name] = self.pick(json!(["2", "4", "8"])),
            }
        }
        pod
    }

    pub fn with_ephemeral_container(&mut self, pod: &Value) -> Value {
        let mut pod = pod.clone();
        let mut container = json!({"name": "look", "image": "shell:1"});
        let lent = pod["spec"]["containers"][0].as_object().into_iter().flatten();
        for (key, value) in lent.filter(|_| self.0.rng.u8(..4) == 0) {
            container[key] = value.clone();
        }
        container["targetContainerName"] = self.pick(json!([null, null, pod["spec"]["containers"][0]["name"], "none"]));
        pod["spec"]["ephemeralContainers"] = json!([container]);
        pod
    }
}
