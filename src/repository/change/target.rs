//! One cluster that gets objects.

use std::collections::BTreeSet;

use crate::{
    engine::Engine,
    repository::{
        delivery::Delivery,
        discover::{Group, Standing},
        request::Request,
    },
};

pub struct Target<'a> {
    /// Empty for the loose groups, which are judged together.
    pub name: &'a str,
    pub engine: &'a Engine,
    /// Empty for the cluster that holds the roots.
    pub destination: &'a str,
    pub groups: Vec<&'a Group<'a>>,
    /// The same before the change, if there is a base.
    pub base: Option<Vec<&'a Group<'a>>>,
    /// Beside a cluster, nothing deploys the loose files, so nothing prunes them.
    pub prunes: bool,
}

impl<'a> Target<'a> {
    pub fn all(request: &'a Request, head: &'a [Group<'a>], base: Option<&'a [Group<'a>]>) -> Vec<Self> {
        let is_loose = |group: &&Group| group.standing == Standing::Loose;
        let of_base = |is_it: &dyn Fn(&&Group) -> bool| base.map(|groups| groups.iter().filter(is_it).collect());
        let own = |group: &'a Group<'a>| {
            let base = of_base(&|it| it.key == group.key);
            Self { name: &group.name, engine: group.engine, destination: "", groups: vec![group], base, prunes: true }
        };
        let mut roots: Vec<_> = head.iter().filter(|it| !is_loose(it)).map(own).collect();
        let (groups, prunes) = (Vec::from_iter(head.iter().filter(is_loose)), roots.is_empty());
        let engine = groups.first().map_or(&request.engines.given, |group| group.engine);
        // What is loose now may have had a root before.
        let base = of_base(&|it| is_loose(it) || groups.iter().any(|own| !own.name.is_empty() && own.key == it.key));
        roots.push(Self { name: "", engine, destination: "", groups, base, prunes });

        let mut targets = Vec::new();
        for root in roots {
            let all = root.groups.iter().chain(root.base.iter().flatten()).flat_map(|group| &group.deliveries);
            let destinations: BTreeSet<_> = all.map(|it| &*it.destination).filter(|it| !it.is_empty()).collect();
            let remote = |destination: &'a str| {
                let engine = request.engine_of(destination).unwrap_or(&request.engines.stateless);
                Self {
                    name: destination,
                    engine,
                    destination,
                    groups: root.groups.clone(),
                    base: root.base.clone(),
                    ..root
                }
            };
            let remotes: Vec<_> = destinations.into_iter().map(remote).collect();
            targets.extend(std::iter::once(root).chain(remotes));
        }
        targets.retain(|target| target.is_in_scope());
        targets
    }

    pub fn base_groups(&self) -> &[&'a Group<'a>] {
        self.base.as_deref().unwrap_or_default()
    }

    pub fn deliveries(&self) -> impl Iterator<Item = &'a Delivery> {
        self.groups.iter().flat_map(|group| &group.deliveries).filter(|it| it.destination == self.destination)
    }

    /// Something is deployed to it that could not be built, and may hold any object.
    pub fn has_gaps(&self) -> bool {
        self.deliveries().any(|it| it.is_build() && it.objects.is_err())
    }

    fn is_in_scope(&self) -> bool {
        self.groups.iter().chain(self.base.iter().flatten()).any(|group| group.is_in_scope())
    }
}
