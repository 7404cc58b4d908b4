//! The group `storage.k8s.io`.

mod classes;
mod csi_driver;
mod csi_node;
mod csi_storage_capacity;
mod volume_attachment;
