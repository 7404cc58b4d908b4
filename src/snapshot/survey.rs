//! Reads a cluster, kind by kind.

use std::{
    collections::{BTreeMap, BTreeSet},
    error::Error,
    io::{self, Write},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;

use super::{
    api::{Api, Fault, Query, Resource},
    discovery::{self, Apis},
    kinds::{self, ADMISSION, Keep, WANTED, Wanted},
    parameters::{self, Queries},
    trim::{self, Expressions, items, text},
};
use crate::cluster::SnapshotHeader;

/// All that goes into the file. Every map is sorted, so that the same cluster gives the same bytes.
#[derive(Default)]
pub struct Contents {
    pub header: SnapshotHeader,
    /// By group and kind.
    pub kinds: BTreeMap<(String, String), OfKind>,
    /// By name.
    pub definitions: BTreeMap<String, Value>,
}

pub struct OfKind {
    pub api_version: String,
    /// By namespace and name. `None` where only the name is kept.
    pub objects: BTreeMap<(String, String), Option<Value>>,
}

pub fn take(api: &Api) -> Result<Contents, Box<dyn Error>> {
    let style = ProgressStyle::with_template("reading {msg}: {pos}")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    bar.set_message("the APIs");
    let header = SnapshotHeader { kubernetes_version: discovery::release(api)?, ..SnapshotHeader::default() };
    let (apis, contents) = (&Apis::discover(api)?, Contents { header, ..Contents::default() });
    let mut survey = Survey { api, apis, bar, contents, expressions: Expressions::default() };
    survey.gates()?;
    survey.service_ranges()?;
    WANTED.iter().try_for_each(|wanted| survey.kind(wanted))?;
    survey.counted_kinds()?;
    survey.parameters()?;
    survey.definitions()?;
    survey.served();
    Ok(survey.contents)
}

struct Survey<'a> {
    api: &'a Api,
    apis: &'a Apis,
    bar: ProgressBar,
    contents: Contents,
    expressions: Expressions,
}

impl Survey<'_> {
    fn gates(&mut self) -> Result<(), Fault> {
        match discovery::gates(self.api) {
            Ok(gates) => self.contents.header.feature_gates = gates,
            // A proxy in front of the server may not pass the path on at all.
            Err(fault) if fault.is_forbidden() || fault.code == Some(404) => {
                self.contents.header.forbidden.insert("the feature gates".into());
            }
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// Servers tell them from 1.33 on.
    fn service_ranges(&mut self) -> Result<(), Fault> {
        let Some(resource) = self.apis.find("networking.k8s.io", "ServiceCIDR") else { return Ok(()) };
        let mut ranges = self.list(resource, &Query::default(), Some)?.unwrap_or_default();
        ranges.sort_by_key(|range| (range["metadata"]["name"] != "kubernetes", place_of(range)));
        let cidrs = ranges.iter().flat_map(|range| items(&range["spec"]["cidrs"]));
        self.contents.header.service_cidrs = cidrs.map(|cidr| text(cidr).to_owned()).collect();
        Ok(())
    }

    fn kind(&mut self, wanted: &Wanted) -> Result<(), Fault> {
        let Some(resource) = self.apis.find(wanted.group, wanted.kind) else { return Ok(()) };
        let with_quota: BTreeSet<_> = self.contents.objects("", "ResourceQuota").map(|it| place_of(it).0).collect();
        let keep = match wanted.keep {
            Keep::UnderQuota(_) if with_quota.is_empty() => Keep::Name,
            keep => keep,
        };
        let query = Query { is_metadata_only: matches!(keep, Keep::Name), ..Query::default() };
        let listed = self.list(resource, &query, |mut object| {
            let place = (wanted.sift)(&mut object).then(|| place_of(&object))?;
            let fields = match keep {
                Keep::Fields(fields) => Some(fields),
                Keep::UnderQuota(fields) => with_quota.contains(&place.0).then_some(fields),
                Keep::Name => None,
            };
            Some((place, fields.map(|fields| trim::only(&object, fields))))
        })?;
        let Some(mut listed) = listed else { return Ok(()) };
        for object in listed.iter_mut().filter_map(|(_, object)| object.as_mut()) {
            if wanted.group == ADMISSION {
                self.expressions.add(object);
            }
            self.expressions.keep_needed_annotations(object);
        }
        self.contents.of(resource).objects.extend(listed);
        self.contents.header.complete.insert(SnapshotHeader::name_of(wanted.group, wanted.kind));
        Ok(())
    }

    /// The names of what else a quota counts, so that applying such an object again is not charged.
    fn counted_kinds(&mut self) -> Result<(), Fault> {
        let limits = self.contents.objects("", "ResourceQuota").flat_map(|quota| {
            let names = quota["spec"]["hard"].as_object().into_iter().flat_map(|hard| hard.keys());
            names.filter_map(|name| Some((name.strip_prefix("count/")?.to_owned(), place_of(quota).0)))
        });
        let mut namespaces = BTreeMap::<_, BTreeSet<_>>::new();
        limits.for_each(|(name, namespace)| _ = namespaces.entry(name).or_default().insert(namespace));
        for (name, namespaces) in namespaces {
            let (plural, group) = name.split_once('.').unwrap_or((&name, ""));
            let is_it = |it: &&Resource| it.plural == plural && it.group() == group && it.namespaced;
            let is_new = |it: &&Resource| !WANTED.iter().any(|wanted| (wanted.group, wanted.kind) == (group, &it.kind));
            if let Some(resource) = self.apis.resources.iter().find(is_it).filter(is_new) {
                self.names(resource, |object| namespaces.contains(&place_of(object).0) && kinds::has_no_owner(object))?;
            }
        }
        Ok(())
    }

    /// The objects that bindings choose are kept whole, unless they are Secrets, and the others of their kind by name.
    fn parameters(&mut self) -> Result<(), Fault> {
        let mut queries = Queries::new();
        for policy in ["ValidatingAdmissionPolicy", "MutatingAdmissionPolicy"] {
            let bindings = self.contents.objects(ADMISSION, &format!("{policy}Binding"));
            parameters::add_queries(&mut queries, self.contents.objects(ADMISSION, policy), bindings);
        }
        for ((api_version, kind), queries) in queries {
            let is_it = |it: &&Resource| it.api_version == api_version && it.kind == kind;
            let Some(resource) = self.apis.resources.iter().find(is_it) else { continue };
            let name = SnapshotHeader::name_of(resource.group(), &kind);
            if name == "Secret"
                || (!self.contents.header.complete.contains(&name) && !self.names(resource, |_| true)?)
            {
                continue;
            }
            for query in queries {
                for object in self.list(resource, &query, Some)?.unwrap_or_default() {
                    let object = self.expressions.parameter(object);
                    self.contents.of(resource).objects.insert(place_of(&object), Some(object));
                }
            }
            self.contents.of(resource).api_version = api_version;
            self.contents.header.complete.insert(name);
        }
        Ok(())
    }

    fn definitions(&mut self) -> Result<(), Fault> {
        let (group, kind) = ("apiextensions.k8s.io", "CustomResourceDefinition");
        if let Some(resource) = self.apis.find(group, kind)
            && let Some(definitions) = self.list(resource, &Query::default(), |listed| trim::definition(&listed))?
        {
            self.contents.definitions = definitions.into_iter().map(|it| (place_of(&it).1, it)).collect();
            self.contents.header.complete.insert(SnapshotHeader::name_of(group, kind));
        }
        Ok(())
    }

    fn served(&mut self) {
        let Contents { header, definitions, .. } = &mut self.contents;
        let is_defined = |it: &Resource| definitions.contains_key(&format!("{}.{}", it.plural, it.group()));
        let known = self.apis.resources.iter().filter(|it| !is_defined(it)).map(|it| (&it.api_version, &*it.kind));
        for (api_version, kind) in known.chain(self.apis.unreachable.iter().map(|it| (it, SnapshotHeader::ANY_KIND))) {
            header.served.entry(api_version.clone()).or_default().insert(kind.to_owned());
        }
    }

    /// Tells whether it was allowed to.
    fn names(&mut self, resource: &Resource, is_kept: impl Fn(&mut Value) -> bool) -> Result<bool, Fault> {
        let query = Query { is_metadata_only: true, ..Query::default() };
        let places = self.list(resource, &query, |mut object| is_kept(&mut object).then(|| place_of(&object)))?;
        let Some(places) = places else { return Ok(false) };
        let objects = &mut self.contents.of(resource).objects;
        places.into_iter().for_each(|place| _ = objects.entry(place).or_default());
        Ok(true)
    }

    /// What `keep` makes of each object. `None` if the list is forbidden, which the header then says.
    fn list<T>(
        &mut self,
        resource: &Resource,
        query: &Query,
        mut keep: impl FnMut(Value) -> Option<T>,
    ) -> Result<Option<Vec<T>>, Fault> {
        let (name, mut kept) = (SnapshotHeader::name_of(resource.group(), &resource.kind), Vec::new());
        if self.bar.is_hidden() {
            writeln!(io::stderr(), "reading {name}").ok();
        }
        self.bar.set_position(0);
        self.bar.set_message(name.clone());
        let listed = self.api.list(resource, query, |object| {
            self.bar.inc(1);
            kept.extend(keep(object));
        });
        match listed {
            Ok(()) => Ok(Some(kept)),
            Err(fault) if fault.is_forbidden() => {
                self.contents.header.forbidden.insert(name);
                Ok(None)
            }
            Err(fault) => Err(fault),
        }
    }
}

impl Contents {
    pub fn object_count(&self) -> usize {
        self.kinds.values().map(|kind| kind.objects.len()).sum()
    }

    fn of(&mut self, resource: &Resource) -> &mut OfKind {
        let none = || OfKind { api_version: resource.api_version.clone(), objects: BTreeMap::new() };
        self.kinds.entry((resource.group().to_owned(), resource.kind.clone())).or_insert_with(none)
    }

    fn objects<'a>(&'a self, group: &str, kind: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.kinds.get(&(group.to_owned(), kind.to_owned())).into_iter().flat_map(|it| it.objects.values().flatten())
    }
}

/// The namespace and the name.
fn place_of(object: &Value) -> (String, String) {
    let metadata = &object["metadata"];
    (text(&metadata["namespace"]).to_owned(), text(&metadata["name"]).to_owned())
}
