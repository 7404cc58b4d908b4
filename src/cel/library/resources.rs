//! Kyverno's functions that read other objects of the cluster. The code that starts a run answers them.

use super::prelude::*;
use crate::cel::types::record;

#[derive(Clone, Copy, PartialEq)]
pub enum Lookup {
    Get,
    List,
    /// From an apiVersion and a kind to a map with the `Group`, `Version` and `Resource`.
    Resource,
}

pub fn overloads(is_namespaced: bool) -> Vec<Overload> {
    let (object, resource) = (map(Str, Dyn), record("GroupVersionResource", &["Group", "Version", "Resource"], []));
    let namespace = if is_namespaced { &[][..] } else { &[Str] };
    let mut overloads = Vec::new();
    let mut declare = |names: [&'static str; 2], parameters: Vec<Type<'static>>, result: &Type<'static>, lookup| {
        let declared = names.map(|name| function(name, parameters.clone(), result.clone()));
        overloads.extend(declared.map(|overload| match lookup {
            Some(lookup) => overload.prepared(Preparation::Lookup(lookup)),
            None => overload.unanswered("it sends a request to the API server"),
        }));
    };
    for kind in [&[Str, Str][..], std::slice::from_ref(&resource)] {
        declare(["resource.Get", "resource.get"], [kind, namespace, &[Str]].concat(), &object, Some(Lookup::Get));
        for labels in [&[][..], &[map(Str, Str)]] {
            declare(
                ["resource.List", "resource.list"],
                [kind, namespace, labels].concat(),
                &object,
                Some(Lookup::List),
            );
        }
    }
    declare(["resource.ToGVR", "resource.toGVR"], vec![Str, Str], &resource, Some(Lookup::Resource));
    declare(["resource.Post", "resource.post"], vec![Str, Str, object.clone()], &object, None);
    if !is_namespaced {
        declare(["resource.Post", "resource.post"], vec![Str, Str, Str, object.clone()], &object, None);
    }
    overloads
}
