//! What goes wrong because an object is pruned, or because it is pruned too late.

use super::{
    holdings::{Holding, Sides},
    removals::Removals,
    steps::Subject,
};
use crate::{
    cluster::ObjectKey,
    engine::{Action, Step},
    field::{ErrorType, FieldError, Path::Root},
    manifest::{Node, sorted},
    repository::{
        delivery::{Delivery, HealthCheck},
        render::Manifest,
        yaml::json_of,
    },
};

/// Refuses each Service that wants the node port of one which its own delivery prunes only after that has succeeded.
pub fn refuse_held_node_ports(sides: &Sides, removals: &Removals, subjects: &[Subject], steps: &mut [Step]) {
    for (Holding { group, delivery: before, manifest: pruned, .. }, _) in &removals.deletes {
        let now = sides.head.delivery(&group.key, &before.key).filter(|_| pruned.is("", "Service"));
        let Some(now) = now.filter(|now| now.tool.prunes_last(pruned) && !now.is_reinstalled(before)) else { continue };
        let is_held = |port: &Node| node_ports(pruned).any(|(_, held)| sorted::equal(held, port));
        for (Subject { holding, .. }, step) in subjects.iter().zip(&mut *steps) {
            if std::ptr::eq(holding.delivery, now)
                && holding.manifest.is("", "Service")
                && matches!(step.action, Action::Create | Action::Update(_))
                && let Some((index, _)) = node_ports(holding.manifest).find(|(_, port)| is_held(port))
            {
                let why = format!(
                    "the Service {} has this port, and is pruned only once this one is applied; remove it in an earlier change",
                    pruned.name()
                );
                let error = FieldError::new(ErrorType::Invalid, why, None);
                step.errors.push(error.at(Root("spec.ports").index(index).field("nodePort")));
            }
        }
    }
}

/// Each with the index of its port. Zero leaves the choice to the server.
fn node_ports(service: &Manifest) -> impl Iterator<Item = (usize, &Node<'static>)> {
    let ports = service.object().get("spec").and_then(|spec| spec.get("ports")).map_or(&[][..], Node::items);
    let chosen = ports.iter().enumerate().filter_map(|(index, port)| Some((index, port.get("nodePort")?)));
    chosen.filter(|(_, port)| json_of(port).as_u64().is_some_and(|number| number > 0))
}

/// The errors of the health checks whose objects the change deletes. One that is only missing may be an operator's.
pub fn faults_of_health_checks<'a>(
    sides: &Sides<'a>,
    removals: &Removals<'a>,
    delivery: &'a Delivery,
) -> Vec<FieldError> {
    let fault = |(index, HealthCheck { group, kind, namespace, name }): (usize, &'a HealthCheck)| {
        let identity = (&*delivery.destination, ObjectKey { group, kind, namespace, name });
        (removals.deleted.contains(&identity) && sides.head.anywhere(identity).next().is_none()).then(|| {
            let why = format!("this change deletes the {kind} {name}, so the check never passes; mend or remove it");
            FieldError::new(ErrorType::NotFound, why, None).at(Root("spec.healthChecks").index(index).field("name"))
        })
    };
    delivery.health_checks.iter().enumerate().filter_map(fault).collect()
}
