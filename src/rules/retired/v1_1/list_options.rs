use crate::{model::meta_v1::ListOptions, rules::prelude::*};

impl Kind for ListOptions {
    fn validate(&self, e: &mut Errors, _: &Context) {
        if first_to_watch(&self.resource_version).is_none() {
            e.invalid(Root("resourceVersion"), &self.resource_version, "use a version that the server gave, in digits");
        }
    }

    fn canonicalize(&mut self, _: Option<&Self>) {
        if let Some(version) = first_to_watch(&self.resource_version) {
            self.resource_version = version.to_string();
        }
    }
}

/// A watch starts after the version that the client has seen, or at 0 when it has seen none.
fn first_to_watch(seen: &str) -> Option<u64> {
    match seen {
        "" | "0" => Some(0),
        _ if seen.starts_with('+') => None,
        _ => seen.parse::<u64>().ok()?.checked_add(1),
    }
}
