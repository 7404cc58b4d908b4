use super::protocol;
use crate::{
    model::legacy_v1beta1::{Container, EnvVar, Handler, Port, VolumeMount},
    rules::{prelude::*, retired::variable_name},
};

pub fn set_defaults(container: &mut Container) {
    for port in &mut container.ports {
        default_text(&mut port.protocol, "TCP");
    }
    for variable in &mut container.env {
        default_text(&mut variable.name, &variable.key);
    }
    for mount in &mut container.volume_mounts {
        default_text(&mut mount.mount_path, &mount.path);
    }
}

pub fn containers<'a>(e: &mut Errors, at: Path, containers: &'a [Container], volumes: &Seen<&'a str>, cx: &Context) {
    let (mut names, mut host_ports) = (Seen::default(), Seen::default());
    for (at, container) in at.each(containers) {
        identity(e, at, container, &mut names, cx);
        e.present(at.field("image"), &container.image);
        if let Some(lifecycle) = &container.lifecycle {
            let at = at.field("lifecycle");
            handler(e, at.field("postStart"), lifecycle.post_start.as_deref());
            handler(e, at.field("preStop"), lifecycle.pre_stop.as_deref());
        }
        ports(e, at.field("ports"), &container.ports, &mut host_ports);
        for (at, each) in at.field("env").each(&container.env) {
            variable(e, at, each);
        }
        for (at, each) in at.field("volumeMounts").each(&container.volume_mounts) {
            mount(e, at, each, volumes);
        }
    }
}

/// Only the first fault counts, and a container with one does not take its name.
fn identity<'a>(e: &mut Errors, at: Path, container: &'a Container, names: &mut Seen<&'a str>, cx: &Context) {
    let name = container.name.as_str();
    if !e.required_format(at.field("name"), name, &DNS_LABEL) {
        return;
    }
    if container.privileged && cx.deny_privileged && !names.contains(&name) {
        e.forbidden(at.field("privileged"), "this cluster refuses privileged containers; remove it");
    } else {
        e.unique(at.field("name"), name, names);
    }
}

fn handler(e: &mut Errors, at: Path, handler: Option<&Handler>) {
    let Some(handler) = handler else { return };
    if let Some(exec) = &handler.exec {
        e.not_empty(at.field("exec").field("command"), &exec.command);
    } else if let Some(request) = &handler.http_get {
        e.present(at.field("httpGet").field("path"), &request.path);
    } else if handler.tcp_socket.is_none() {
        e.invalid(at, handler, "does nothing; give it exec or httpGet");
    }
}

fn ports(e: &mut Errors, at: Path, ports: &[Port], host_ports: &mut Seen<i64>) {
    let mut names = Seen::default();
    for (at, port) in at.each(ports) {
        if !port.name.is_empty() && e.format(at.field("name"), &port.name, &DNS_LABEL) {
            e.unique(at.field("name"), port.name.as_str(), &mut names);
        }
        if port.container_port == 0 {
            e.required(at.field("containerPort"), "give the number of the port, from 1 to 65535");
        } else {
            e.port(at.field("containerPort"), port.container_port);
        }
        if port.host_port != 0 {
            e.port(at.field("hostPort"), port.host_port);
            e.unique(at.field("hostPort"), port.host_port, host_ports);
        }
        protocol(e, at.field("protocol"), &port.protocol);
    }
}

fn variable(e: &mut Errors, at: Path, variable: &EnvVar) {
    let is_named_by_key = !variable.key.is_empty() && variable.name == variable.key;
    variable_name(e, at.field(if is_named_by_key { "key" } else { "name" }), &variable.name);
}

fn mount<'a>(e: &mut Errors, at: Path, mount: &'a VolumeMount, volumes: &Seen<&'a str>) {
    if e.present(at.field("name"), &mount.name) && !volumes.contains(&mount.name.as_str()) {
        e.not_found(at.field("name"), &mount.name, "no faultless volume has this name; declare it, or mend it");
    }
    e.present(at.field("mountPath"), &mount.mount_path);
}
