//! The answer for one object. It serializes as the JSON form of the protobuf message.

use std::fmt::Write;

use serde::Serialize;

use crate::{
    field::{FieldError, Note, Position, Refusal, Warning},
    model::group_of,
};

/// What the API server would answer for one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the object would be accepted.
    pub outcome: Outcome,
    /// Whether it was judged as a create, an update or a delete.
    pub operation: Operation,
    /// Which object this is about, as far as it could be read.
    pub object: ObjectReference,
    /// The name of the bundle's source that holds the object.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
    /// Where the object starts in its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// Why the object is refused: the first 100 errors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<FieldError>,
    /// How many more errors there are.
    #[serde(skip_serializing_if = "is_zero")]
    pub omitted_errors: u32,
    /// What is accepted but probably not meant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// When asked for, JSON text of a valid object as the server would store it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normalized: Option<String>,
    /// The name of the cluster that it was judged for, where there are several.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cluster: String,
    /// In the service, which state of that cluster it was judged by. It goes up with each change.
    #[serde(skip_serializing_if = "is_zero")]
    pub state_revision: u32,
    /// The Kustomizations, HelmReleases or Applications that lead to the object, the outermost first. A
    /// kustomization or a chart that is built by itself has no apiVersion, and its file for a name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deployed_by: Vec<ObjectReference>,
    /// For the summary.
    #[serde(skip)]
    pub(crate) notes: Vec<Note>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// Whether an object would be accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Outcome {
    /// The server would accept it.
    #[serde(rename = "OUTCOME_VALID")]
    Valid,
    /// The server would refuse it.
    #[serde(rename = "OUTCOME_INVALID")]
    Invalid,
    /// It was not judged.
    #[serde(rename = "OUTCOME_SKIPPED")]
    Skipped,
}

/// What an object was judged as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Operation {
    /// A new object.
    #[serde(rename = "OPERATION_CREATE")]
    Create,
    /// The replacement of an old object.
    #[serde(rename = "OPERATION_UPDATE")]
    Update,
    /// The removal of an old object.
    #[serde(rename = "OPERATION_DELETE")]
    Delete,
}

/// The identity of an object. What could not be read is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObjectReference {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// The namespace that it was judged in; empty for a cluster-scoped kind.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// Its name as written; empty when the server would generate it.
    pub name: String,
}

impl ObjectReference {
    /// The API group; empty for the core group.
    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }
}

/// Kubernetes' `Status` of a refusal, which kubectl and client libraries read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    /// Always `Status`.
    pub kind: &'static str,
    /// Always `v1`.
    pub api_version: &'static str,
    /// Always `Failure`.
    pub status: &'static str,
    /// The object and its errors in one line.
    pub message: String,
    /// `Invalid`, or such as `Forbidden` when admission or a conflict refuses first.
    pub reason: &'static str,
    /// The object and its errors, one by one.
    pub details: StatusDetails,
    /// The HTTP status that goes with the reason, such as 422.
    pub code: u16,
}

/// The object that a [`Status`] is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StatusDetails {
    /// Its name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Its API group.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// Its kind.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// One cause per error.
    pub causes: Vec<StatusCause>,
}

/// One error in Kubernetes' form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StatusCause {
    /// The error's type, such as `FieldValueInvalid`.
    pub reason: &'static str,
    /// The error's text without its path.
    pub message: String,
    /// The error's path.
    pub field: String,
}

impl Status {
    pub(crate) fn invalid(message: String, details: StatusDetails) -> Self {
        Self { kind: "Status", api_version: "v1", status: "Failure", message, reason: "Invalid", details, code: 422 }
    }
}

impl Verdict {
    /// Without any finding.
    pub(crate) fn new(outcome: Outcome, operation: Operation, object: ObjectReference) -> Self {
        Self {
            outcome,
            operation,
            object,
            source: String::new(),
            position: None,
            errors: Vec::new(),
            omitted_errors: 0,
            warnings: Vec::new(),
            normalized: None,
            cluster: String::new(),
            state_revision: 0,
            deployed_by: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(crate) fn refuse(&mut self, error: FieldError) {
        (self.outcome, self.normalized) = (Outcome::Invalid, None);
        self.errors.push(error);
    }

    /// For an invalid object, the answer to hand to a Kubernetes client.
    pub fn status(&self) -> Option<Status> {
        if self.outcome != Outcome::Invalid {
            return None;
        }
        let cause = |error: &FieldError| StatusCause {
            reason: error.error_type.reason(),
            message: error.to_string(),
            field: error.field.clone(),
        };
        let causes: Vec<_> = self.errors.iter().map(cause).collect();
        let ObjectReference { kind, name, .. } = &self.object;
        // Errors are in the order in which the server would meet them.
        let refusal = self.errors.first().and_then(|first| first.refusal).unwrap_or_default();
        let (code, reason) = refusal.status();
        let mut message = match self.position {
            _ if refusal != Refusal::Invalid => format!("{kind} {name:?} is refused"),
            _ if !kind.is_empty() => format!("{kind} {name:?} is invalid"),
            Some(Position { line, column }) => format!("the document is invalid at line {line}, column {column}"),
            None => "the document is invalid".to_owned(),
        };
        for (index, StatusCause { field, message: why, .. }) in causes.iter().enumerate() {
            message.extend([
                if index == 0 { ": " } else { " | " },
                field,
                if field.is_empty() { "" } else { ": " },
                why,
            ]);
        }
        if self.omitted_errors > 0 {
            write!(message, " | and {} more", self.omitted_errors).ok()?;
        }
        let group = self.object.group().to_owned();
        let details = StatusDetails { name: name.clone(), group, kind: kind.clone(), causes };
        Some(Status { code, reason, ..Status::invalid(message, details) })
    }
}
