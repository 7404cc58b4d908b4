//! Kernel parameters that a pod sets.

use super::tolerated::Tolerated;
use crate::{
    model::core_v1::{PodSpec, Sysctl},
    rules::prelude::*,
};

const SYSCTL_NAME: Format = Format {
    max_len: 253,
    matches: |text| text.split(['.', '/']).all(is_word),
    hint: "use lower-case words of letters, digits, '-' and '_', joined by '.' or '/', such as \"net.core.somaxconn\"",
};

/// The parameters under `kernel` that belong to the IPC namespace.
const IPC_PARAMETERS: &[&str] =
    &["msg", "msgmax", "msgmnb", "msgmni", "sem", "shm", "shm_rmid_forced", "shmall", "shmmax", "shmmni"];

pub fn validate(e: &mut Errors, at: Path, sysctls: &[Sysctl], spec: &PodSpec, tolerated: &Tolerated) {
    let mut names = Seen::default();
    for (at, Sysctl { name, .. }) in at.each(sysctls) {
        let at = at.field("name");
        if e.required_format(at, name, &SYSCTL_NAME) {
            e.unique(at, name, &mut names);
        }
        if let Some(field) = shared_namespace(name, spec).filter(|_| !tolerated.host_sysctls) {
            e.invalid(at, name, format_args!("with {field} this would change the node itself; remove one of the two"));
        }
    }
}

/// The field by which the pod shares the parameter's namespace with its node.
pub fn shared_namespace(name: &str, spec: &PodSpec) -> Option<&'static str> {
    // The first separator decides which of the two the name uses; the other is part of a word.
    let separator = name.chars().find(|c| matches!(c, '.' | '/'))?;
    let (top, rest) = name.split_once(separator)?;
    let is_ipc = match top {
        "kernel" => IPC_PARAMETERS.contains(&rest),
        "fs" => rest.split_once(separator).is_some_and(|(second, _)| second == "mqueue"),
        _ => false,
    };
    (top == "net" && spec.host_network).then_some("hostNetwork").or((is_ipc && spec.host_ipc).then_some("hostIPC"))
}

/// Lower-case letters and digits, with '-' and '_' inside.
pub fn is_word(text: &str) -> bool {
    let is_end = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    text.starts_with(is_end) && text.ends_with(is_end) && text.chars().all(|c| is_end(c) || c == '-' || c == '_')
}
