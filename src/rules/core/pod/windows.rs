//! The `windowsOptions` of a security context.

use crate::{
    model::core_v1::{PodSpec, WindowsSecurityContextOptions},
    rules::prelude::*,
};

const MAX_CREDENTIAL_SPEC_BYTES: usize = 64 << 10;

const USER: Format = Format {
    max_len: 104,
    matches: |text| {
        !text.trim_matches(['.', ' ']).is_empty()
            && !text.contains(|c: char| c.is_ascii_control() || "\"/\\:;|=,+*?<>@[]".contains(c))
    },
    hint: "write USER or DOMAIN\\USER, where the user is more than dots and spaces and has none of \"/\\:;|=,+*?<>@[]",
};

const DOMAIN: Format = Format {
    max_len: 255,
    matches: |text| {
        is_netbios_name(text) || text.split('.').all(|label| DNS_LABEL.accepts(&label.to_ascii_lowercase()))
    },
    hint: "put a DNS name, or a NetBIOS name of up to 15 characters, before the '\\'",
};

fn is_netbios_name(text: &str) -> bool {
    (1..=15).contains(&text.chars().count())
        && !text.starts_with('.')
        && !text.contains(|c: char| c.is_ascii_control() || "/:*?\"<>|".contains(c))
}

pub fn options(e: &mut Errors, at: Path, options: Option<&WindowsSecurityContextOptions>) {
    let Some(options) = options else { return };
    if let Some(name) = &options.gmsa_credential_spec_name {
        e.format(at.field("gmsaCredentialSpecName"), name, &DNS_SUBDOMAIN);
    }
    if let Some(spec) = &options.gmsa_credential_spec
        && !(1..=MAX_CREDENTIAL_SPEC_BYTES).contains(&spec.len())
    {
        let why = format_args!("give it 1 to {MAX_CREDENTIAL_SPEC_BYTES} bytes, or leave it out");
        e.invalid(at.field("gmsaCredentialSpec"), spec, why);
    }
    if let Some(name) = &options.run_as_user_name {
        let at = at.field("runAsUserName");
        match name.split_once('\\') {
            Some((domain, user)) => e.format(at, domain, &DOMAIN) && e.format(at, user, &USER),
            None => e.format(at, name, &USER),
        };
    }
}

/// Containers that run as processes of the host: all of a pod's, or none. `at` is the path of the spec.
pub fn host_processes(e: &mut Errors, at: Path, spec: &PodSpec, cx: &Context) {
    let of_pod = spec.security_context.as_ref().and_then(|context| context.windows_options.as_ref()?.host_process);
    let (mut any, mut all) = (false, true);
    spec.each_container(at, |at, container| {
        let own =
            container.security_context.as_ref().and_then(|context| context.windows_options.as_ref()?.host_process);
        if own.zip(of_pod).is_some_and(|(own, of_pod)| own != of_pod) {
            let why = "it contradicts the pod's hostProcess; remove one of the two";
            e.invalid(at.field("securityContext.windowsOptions.hostProcess"), own, why);
        }
        let is_host_process = own.or(of_pod) == Some(true);
        any |= is_host_process;
        all &= is_host_process;
    });
    if !any {
        return;
    }
    if !all {
        e.invalid(at, "", "set windowsOptions.hostProcess for all of the containers, or for none");
    }
    if !spec.host_network {
        e.invalid(at.field("hostNetwork"), false, "hostProcess containers use the host's network; set it to true");
    }
    if cx.deny_privileged {
        e.forbidden(at, "the cluster does not allow privileged containers; remove windowsOptions.hostProcess");
    }
}
