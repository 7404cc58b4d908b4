//! `networking.k8s.io` and `discovery.k8s.io`, and the rules of addresses and ports that they share with Services.

pub mod address;
mod endpoint_slice;
mod ingress;
mod ingress_class;
mod ip_address;
mod network_policy;
pub mod port;
mod service_cidr;
