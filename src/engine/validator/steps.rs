//! The steps of the pipeline that depend on an object's kind.

use crate::{
    admission::{AdmissionRequest, Subject},
    field::{Findings, Warnings},
    manifest::{FieldValidation, Node},
    merge::Layout,
};

/// How the objects of one kind enter the pipeline.
pub trait Validator: Send + Sync {
    /// Decodes and defaults the request's objects. Nothing when a value is lost, as the rules would then judge an
    /// object that nobody wrote.
    fn decode<'a>(
        &'a self,
        request: &AdmissionRequest<'a>,
        reading: Reading<'a>,
        findings: &mut Findings,
    ) -> Decoded<'a>;

    /// How its objects merge.
    fn layout(&self, _: crate::release::Release) -> Layout<'_> {
        Layout::Any
    }

    /// Whether only the `status` subresource writes the status.
    fn keeps_status_apart(&self) -> bool {
        true
    }

    /// Where the `scale` subresource finds the wanted and the present count.
    fn replicas_paths(&self) -> [&str; 2] {
        [".spec.replicas", ".status.replicas"]
    }
}

pub type Decoded<'a> = Option<Box<dyn Candidate + 'a>>;

#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub field_validation: FieldValidation,
    /// For an object that names none; empty for a cluster-scoped kind.
    pub namespace: &'a str,
    /// The object comes of server-side apply, which reads a custom one in a way of its own.
    pub is_applied: bool,
}

impl<'a> Reading<'a> {
    pub fn new(field_validation: FieldValidation, namespace: &'a str) -> Self {
        Self { field_validation, namespace, is_applied: false }
    }
}

/// An object on its way to being stored, with the steps that depend on its kind.
pub trait Candidate: Subject {
    /// Sets what the server sets, and takes out what a client may not.
    fn prepare(&mut self, request: &AdmissionRequest, w: &mut Warnings);

    fn validate(&mut self, request: &AdmissionRequest, findings: &mut Findings);

    /// Gives a valid object the form in which it is stored.
    fn settle(&mut self, _request: &AdmissionRequest) {}

    fn to_json(&self, sent: &Node) -> String;
}
