//! Ways to reach all of a pod's containers: init, regular and ephemeral, in that order.

use std::mem::swap;

use crate::{
    field::Path,
    model::core_v1::{Container, EphemeralContainer, LifecycleHandler, PodSpec, Probe},
};

impl PodSpec {
    /// The init and the regular containers, by field name. These are all that a valid new pod has.
    pub fn lasting_containers(&self) -> [(&'static str, &[Container]); 2] {
        [("initContainers", &self.init_containers), ("containers", &self.containers)]
    }

    pub fn container_names(&self) -> impl Iterator<Item = &str> {
        let lasting = self.init_containers.iter().chain(&self.containers).map(|container| &*container.name);
        lasting.chain(self.ephemeral_containers.iter().map(|ephemeral| &*ephemeral.name))
    }

    /// `at` is the path of the spec, here and below.
    pub fn each_lasting_container(&self, at: Path, mut visit: impl FnMut(Path, &Container)) {
        at.field("initContainers").each(&self.init_containers).for_each(|(at, container)| visit(at, container));
        at.field("containers").each(&self.containers).for_each(|(at, container)| visit(at, container));
    }

    pub fn each_container(&self, at: Path, mut visit: impl FnMut(Path, &Container)) {
        self.each_lasting_container(at, &mut visit);
        for (at, ephemeral) in at.field("ephemeralContainers").each(&self.ephemeral_containers) {
            visit(at, &ephemeral.to_container());
        }
    }

    pub(super) fn each_container_mut(&mut self, mut visit: impl FnMut(&mut Container)) {
        self.init_containers.iter_mut().chain(&mut self.containers).for_each(&mut visit);
        for ephemeral in &mut self.ephemeral_containers {
            let mut container = Container::default();
            ephemeral.swap_shared(&mut container);
            visit(&mut container);
            ephemeral.swap_shared(&mut container);
        }
    }

    pub(super) fn any_container(&self, mut test: impl FnMut(&Container) -> bool) -> bool {
        self.init_containers.iter().chain(&self.containers).any(&mut test)
            || self.ephemeral_containers.iter().any(|ephemeral| test(&ephemeral.to_container()))
    }
}

impl EphemeralContainer {
    /// A copy that the rules of containers can read. Few pods have an ephemeral container.
    pub(super) fn to_container(&self) -> Container {
        let mut container = Container::default();
        self.clone().swap_shared(&mut container);
        container
    }

    fn swap_shared(&mut self, container: &mut Container) {
        macro_rules! swap_members {
            ($($member:ident)*) => {
                // The pattern has no `..`, so a new member of `Container` cannot be forgotten.
                let Container { $($member),* } = container;
                $(swap($member, &mut self.$member);)*
            };
        }
        swap_members! {
            name image command args working_dir ports env_from env resources resize_policy restart_policy
            restart_policy_rules volume_mounts volume_devices liveness_probe readiness_probe startup_probe lifecycle
            termination_message_path termination_message_policy image_pull_policy security_context stdin stdin_once tty
            host_cgroup_namespace
        }
    }
}

impl Container {
    /// Whether an init container keeps running beside the regular ones.
    pub fn is_sidecar(&self) -> bool {
        self.restart_policy.as_deref() == Some("Always")
    }

    /// The lifecycle hooks that are set, by their path from the container.
    pub(super) fn hooks(&self) -> impl Iterator<Item = (&'static str, &LifecycleHandler)> {
        (self.lifecycle.iter())
            .flat_map(|it| [("lifecycle.postStart", &it.post_start), ("lifecycle.preStop", &it.pre_stop)])
            .filter_map(|(field, hook)| Some((field, hook.as_deref()?)))
    }

    /// The probes that are set, by field name.
    pub fn probes(&self) -> impl Iterator<Item = (&'static str, &Probe)> {
        [
            ("livenessProbe", &self.liveness_probe),
            ("readinessProbe", &self.readiness_probe),
            ("startupProbe", &self.startup_probe),
        ]
        .into_iter()
        .filter_map(|(name, probe)| Some((name, probe.as_deref()?)))
    }
}
