//! Probes and lifecycle hooks, and the actions that they run.

use super::{port_or_name, spec::PodContext, stop_signal};
use crate::{
    model::core_v1::{
        Container, ExecAction, GRPCAction, HTTPGetAction, LifecycleHandler, Probe, SleepAction, TCPSocketAction,
    },
    rules::prelude::*,
};

const HEADER_NAME: Format = Format {
    max_len: usize::MAX,
    matches: |text| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'),
    hint: "use only letters, digits and '-' in a header's name",
};

/// `at` is the path of the container.
pub fn hooks_and_probes(e: &mut Errors, at: Path, container: &Container, scope: &PodContext) {
    let may_be_zero = e.has(Feature::PodLifecycleSleepActionAllowZero) || scope.tolerated.zero_sleep;
    let seconds = [(!may_be_zero).into(), scope.spec.termination_grace_period_seconds.unwrap_or_default()];
    for (field, handler) in container.hooks() {
        hook(e, at.field(field), handler, seconds);
    }
    stop_signal::validate(e, at.field("lifecycle"), container, scope.spec);
    for (field, checked) in container.probes() {
        probe(e, at.field(field), checked, field == "readinessProbe");
    }
}

/// `seconds` are the shortest and the longest sleep.
fn hook(e: &mut Errors, at: Path, hook: &LifecycleHandler, seconds: [i64; 2]) {
    let actions = [
        ("exec", hook.exec.as_deref().map(Action::Exec)),
        ("httpGet", hook.http_get.as_deref().map(Action::HttpGet)),
        ("tcpSocket", hook.tcp_socket.as_deref().map(Action::TcpSocket)),
        ("sleep", hook.sleep.as_deref().map(|sleep| Action::Sleep { sleep, seconds })),
    ];
    one_action(e, at, actions, "exec, httpGet or sleep");
}

fn probe(e: &mut Errors, at: Path, probe: &Probe, is_for_readiness: bool) {
    let actions = [
        ("exec", probe.exec.as_deref().map(Action::Exec)),
        ("httpGet", probe.http_get.as_deref().map(Action::HttpGet)),
        ("tcpSocket", probe.tcp_socket.as_deref().map(Action::TcpSocket)),
        ("grpc", probe.grpc.as_deref().map(Action::Grpc)),
    ];
    one_action(e, at, actions, "exec, httpGet, tcpSocket or grpc");
    e.not_negative(at.field("initialDelaySeconds"), probe.initial_delay_seconds);
    e.not_negative(at.field("timeoutSeconds"), probe.timeout_seconds);
    e.not_negative(at.field("periodSeconds"), probe.period_seconds);
    e.not_negative(at.field("failureThreshold"), probe.failure_threshold);

    let (at_success, at_grace) = (at.field("successThreshold"), at.field("terminationGracePeriodSeconds"));
    if is_for_readiness {
        e.not_negative(at_success, probe.success_threshold);
        if let Some(seconds) = probe.termination_grace_period_seconds {
            e.invalid(at_grace, seconds, "a readiness probe never stops the container; remove this");
        }
    } else {
        if probe.success_threshold != 1 {
            e.invalid(at_success, probe.success_threshold, "use 1; only a readiness probe can wait for more successes");
        }
        e.at_least(at_grace, probe.termination_grace_period_seconds, 1);
    }
}

impl Container {
    /// The seconds of each hook that sleeps.
    pub(super) fn sleeps(&self) -> impl Iterator<Item = i64> {
        self.hooks().flat_map(|(_, hook)| &hook.sleep).map(|sleep| sleep.seconds)
    }
}

enum Action<'a> {
    Exec(&'a ExecAction),
    HttpGet(&'a HTTPGetAction),
    TcpSocket(&'a TCPSocketAction),
    Grpc(&'a GRPCAction),
    Sleep { sleep: &'a SleepAction, seconds: [i64; 2] },
}

/// Checks the first action that is set, and forbids the others.
fn one_action(e: &mut Errors, at: Path, actions: [(&str, Option<Action>); 4], choices: &str) {
    let mut set = actions.into_iter().filter_map(|(field, action)| Some((field, action?)));
    let Some((first, action)) = set.next() else {
        return e.required(at, format_args!("say what to do, with {choices}"));
    };
    action.validate(e, at.field(first));
    for (field, _) in set {
        e.forbidden(at.field(field), format_args!("only one action can run; keep {first} or {field}"));
    }
}

impl Action<'_> {
    fn validate(self, e: &mut Errors, at: Path) {
        match self {
            Self::Exec(exec) => {
                e.not_empty(at.field("command"), &exec.command);
            }
            Self::HttpGet(get) => {
                port_or_name(e, at.field("port"), &get.port);
                e.one_of(at.field("scheme"), &get.scheme, &["HTTP", "HTTPS"]);
                for header in &get.http_headers {
                    e.format(at.field("httpHeaders"), &header.name, &HEADER_NAME);
                }
                http_protocol(e, at, get);
            }
            Self::TcpSocket(socket) => port_or_name(e, at.field("port"), &socket.port),
            Self::Grpc(grpc) => {
                e.port(at.field("port"), grpc.port);
                if let Some(mode) = &grpc.mode {
                    e.one_of(at.field("mode"), mode, &["Plaintext", "TLS"]);
                }
            }
            Self::Sleep { sleep, seconds: [least, most] } => {
                if !(least..=most).contains(&sleep.seconds) {
                    let why = format_args!("use {least} to {most} seconds, or raise terminationGracePeriodSeconds");
                    e.invalid(at, sleep.seconds, why);
                }
            }
        }
    }
}

fn http_protocol(e: &mut Errors, at: Path, get: &HTTPGetAction) {
    let Some(protocol) = &get.protocol else { return };
    e.one_of(at.field("protocol"), protocol, &["HTTP1", "HTTP2"]);
    if protocol == "HTTP2" && get.scheme != "HTTP" {
        e.invalid(at.field("protocol"), protocol, "the kubelet speaks HTTP2 only without TLS; use the scheme HTTP");
    } else if protocol == "HTTP2" && !get.host.is_empty() {
        e.invalid(at.field("host"), &get.host, "HTTP2 reaches only the pod's own address; remove this");
    }
}
