//! Pods, and the pod templates that controllers embed.

mod affinity;
mod annotations;
mod container;
mod defaults;
mod dns;
mod env;
mod gated;
pub mod image;
mod inherit;
mod label_keys;
mod mounts;
mod os;
mod pod_resources;
mod ports;
mod probe;
mod profiles;
mod security;
mod spec;
mod spread;
mod standalone;
mod sysctl;
mod template;
mod tolerated;
mod toleration;
mod update;
mod walk;
mod warnings;
mod windows;

pub use ports::{PROTOCOLS, port_or_name};
pub use template::{default_template, drop_gated, template, template_metadata, template_warnings};
pub use toleration::{TAINT_EFFECTS, tolerations};
pub use warnings::name_warning;
