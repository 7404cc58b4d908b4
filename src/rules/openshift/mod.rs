//! OpenShift's `apps.openshift.io/v1`, which older manifests call `v1`.

mod deployment_config;
mod hook;
mod requests;
mod strategy;
mod trigger;

const IMAGE_STREAM_TAG: &str = "ImageStreamTag";
