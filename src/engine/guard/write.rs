//! A request on its way to an API server.

use crate::manifest::FieldValidation;

/// What a request's method and path ask of the API.
#[derive(Debug, PartialEq)]
pub(crate) struct Write {
    pub verb: Verb,
    pub api_version: String,
    pub plural: String,
    pub namespace: String,
    pub name: String,
    /// It is for the `status` subresource.
    pub is_status: bool,
    pub is_json: bool,
    pub field_validation: FieldValidation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verb {
    Create,
    Replace,
    /// A server-side apply. Its body may be any part of an object.
    Apply,
}
