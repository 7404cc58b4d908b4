//! The signal that stops a container.

use crate::{
    model::core_v1::{Container, PodSpec},
    rules::prelude::*,
};

const ON_WINDOWS: &[&str] = &["SIGKILL", "SIGTERM"];

#[rustfmt::skip]
const ON_LINUX: &[&str] = &[
    "SIGABRT", "SIGALRM", "SIGBUS", "SIGCHLD", "SIGCLD", "SIGCONT", "SIGFPE", "SIGHUP", "SIGILL", "SIGINT", "SIGIO",
    "SIGIOT", "SIGKILL", "SIGPIPE", "SIGPOLL", "SIGPROF", "SIGPWR", "SIGQUIT", "SIGSEGV", "SIGSTKFLT", "SIGSTOP",
    "SIGSYS", "SIGTERM", "SIGTRAP", "SIGTSTP", "SIGTTIN", "SIGTTOU", "SIGURG", "SIGUSR1", "SIGUSR2", "SIGVTALRM",
    "SIGWINCH", "SIGXCPU", "SIGXFSZ", "SIGRTMIN", "SIGRTMIN+1", "SIGRTMIN+2", "SIGRTMIN+3", "SIGRTMIN+4",
    "SIGRTMIN+5", "SIGRTMIN+6", "SIGRTMIN+7", "SIGRTMIN+8", "SIGRTMIN+9", "SIGRTMIN+10", "SIGRTMIN+11",
    "SIGRTMIN+12", "SIGRTMIN+13", "SIGRTMIN+14", "SIGRTMIN+15", "SIGRTMAX-14", "SIGRTMAX-13", "SIGRTMAX-12",
    "SIGRTMAX-11", "SIGRTMAX-10", "SIGRTMAX-9", "SIGRTMAX-8", "SIGRTMAX-7", "SIGRTMAX-6", "SIGRTMAX-5",
    "SIGRTMAX-4", "SIGRTMAX-3", "SIGRTMAX-2", "SIGRTMAX-1", "SIGRTMAX",
];

impl Container {
    pub(super) fn stop_signal(&self) -> Option<&str> {
        self.lifecycle.as_ref()?.stop_signal.as_deref()
    }
}

/// `at` is the path of the lifecycle.
pub fn validate(e: &mut Errors, at: Path, container: &Container, spec: &PodSpec) {
    let (at, Some(signal)) = (at.field("stopSignal"), container.stop_signal()) else { return };
    match spec.os.as_ref().map(|os| os.name.as_str()) {
        None => e.forbidden(at, "signals depend on the system; set the pod's os.name"),
        Some("linux") => _ = e.one_of(at, signal, ON_LINUX),
        Some("windows") => _ = e.one_of(at, signal, ON_WINDOWS),
        Some(_) => {}
    }
}
