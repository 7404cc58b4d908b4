//! The group `resource.k8s.io`: dynamic resource allocation.

mod claim;
mod device_class;
mod devices;
mod slice;
