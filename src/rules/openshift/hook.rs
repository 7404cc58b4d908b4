//! What a DeploymentConfig does before, during and after a rollout.

use std::{cell::OnceCell, collections::HashMap};

use super::IMAGE_STREAM_TAG;
use crate::{
    model::{
        core_v1::{EnvVar, PodTemplateSpec},
        openshift_apps_v1::{ExecNewPodHook, LifecycleHook, TagImageHook},
    },
    rules::{core::pod::image::Reference, prelude::*, retired::variable_name},
};

/// Which containers of a template have an image that can be tagged. It is worked out when a hook first asks.
pub struct Images<'a> {
    template: Option<&'a PodTemplateSpec>,
    is_reference: OnceCell<HashMap<&'a str, bool>>,
}

impl<'a> Images<'a> {
    pub fn of(template: Option<&'a PodTemplateSpec>) -> Self {
        Self { template, is_reference: OnceCell::new() }
    }

    /// `None` when no container has the name.
    fn can_tag(&self, container: &str) -> Option<bool> {
        let spec = &self.template?.spec;
        // Backwards, so that the first container of a name counts.
        let containers = spec.containers.iter().chain(&spec.init_containers).rev();
        let index = || containers.map(|each| (each.name.as_str(), Reference::parse(&each.image).is_some())).collect();
        self.is_reference.get_or_init(index).get(container).copied()
    }
}

/// A hook need not name the container when there is only one.
pub fn set_defaults<const N: usize>(hooks: [&mut Option<Box<LifecycleHook>>; N], template: Option<&PodTemplateSpec>) {
    let Some([only]) = template.map(|template| template.spec.containers.as_slice()) else { return };
    for hook in hooks.into_iter().flatten() {
        if let Some(pod) = &mut hook.exec_new_pod {
            default_text(&mut pod.container_name, &only.name);
        }
        for tag in &mut hook.tag_images {
            default_text(&mut tag.container_name, &only.name);
        }
    }
}

pub fn validate(e: &mut Errors, at: Path, hook: Option<&LifecycleHook>, images: &Images) {
    let Some(hook) = hook else { return };
    e.present(at.field("failurePolicy"), &hook.failure_policy);
    match (&hook.exec_new_pod, hook.tag_images.is_empty()) {
        (Some(_), false) => e.invalid(at, hook, "has both execNewPod and tagImages; keep one"),
        (None, true) => e.invalid(at, hook, "does nothing; give it execNewPod or tagImages"),
        (Some(pod), true) => new_pod(e, at.field("execNewPod"), pod),
        (None, false) => {
            for (at, tag) in at.field("tagImages").each(&hook.tag_images) {
                tag_image(e, at, tag, images);
            }
        }
    }
}

fn new_pod(e: &mut Errors, at: Path, pod: &ExecNewPodHook) {
    e.not_empty(at.field("command"), &pod.command);
    e.present(at.field("containerName"), &pod.container_name);
    variables(e, at.field("env"), &pod.env);
    for (at, name) in at.field("volumes").each(&pod.volumes).filter(|(_, name)| name.is_empty()) {
        e.invalid(at, name, "name a volume of the template, or remove this item");
    }
}

pub fn variables(e: &mut Errors, at: Path, variables: &[EnvVar]) {
    for (at, variable) in at.each(variables) {
        variable_name(e, at.field("name"), &variable.name);
    }
}

fn tag_image(e: &mut Errors, at: Path, tag: &TagImageHook, images: &Images) {
    let (container, name) = (at.field("containerName"), &tag.container_name);
    if e.present(container, name) {
        match images.can_tag(name) {
            None => e.invalid(container, name, "name a container or an init container of the template"),
            Some(false) => e.invalid(container, name, "that container's image is no image reference; mend it"),
            Some(true) => {}
        }
    }
    let to = at.field("to");
    e.among(to.field("kind"), &tag.to.kind, &[IMAGE_STREAM_TAG]);
    e.present(to.field("name"), &tag.to.name);
}
