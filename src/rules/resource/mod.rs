//! The group `resource.k8s.io`: dynamic resource allocation.

mod capacity;
mod claim;
mod counters;
mod device;
mod device_class;
mod devices;
mod request;
mod selectors;
mod slice;
mod taint;
mod tightened;
