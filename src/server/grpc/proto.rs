//! The generated messages of `kubeverdict.v1`, and their conversions to and from the engine's types.

#[allow(clippy::large_enum_variant, reason = "the large variant is the usual one")]
mod generated {
    tonic::include_proto!("kubeverdict.v1");
}

mod service {
    use super::generated::*;
    use crate::server::grpc::codec::{Encoded, Verbatim};

    tonic::include_proto!("kubeverdict.v1.ValidationService");
}

pub use generated::*;
pub use service::validation_service_server::{SERVICE_NAME, ValidationService, ValidationServiceServer};

use crate::RequestError;

/// The encoded `FileDescriptorSet` of the API.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

impl TryFrom<Options> for crate::Options {
    type Error = RequestError;

    fn try_from(options: Options) -> Result<Self, RequestError> {
        let Options {
            kubernetes_version,
            namespace,
            field_validation,
            return_normalized,
            skip_unknown_kinds,
            cluster,
            feature_gates,
            admission,
            state_is_complete,
            user,
            apply,
            field_manager,
            force_conflicts,
            cluster_name: _,
        } = options;
        let User { name, groups } = user.unwrap_or_default();
        let field_validation = match FieldValidation::try_from(field_validation) {
            Ok(FieldValidation::Unspecified | FieldValidation::Strict) => crate::FieldValidation::Strict,
            Ok(FieldValidation::Warn) => crate::FieldValidation::Warn,
            Ok(FieldValidation::Ignore) => crate::FieldValidation::Ignore,
            Err(unknown) => return Err(RequestError::invalid(format_args!("options.field_validation: {unknown}"))),
        };
        let apply = match Apply::try_from(apply) {
            Ok(Apply::Unspecified) => None,
            Ok(Apply::ClientSide) => Some(crate::Apply::ClientSide),
            Ok(Apply::ServerSide) => Some(crate::Apply::ServerSide),
            Err(unknown) => return Err(RequestError::invalid(format_args!("options.apply: {unknown}"))),
        };
        let Cluster { deny_privileged, service_cidrs, node_port_range, used_cluster_ips, used_node_ports } =
            cluster.unwrap_or_default();
        let cluster =
            crate::Cluster { deny_privileged, service_cidrs, node_port_range, used_cluster_ips, used_node_ports };
        Ok(Self {
            kubernetes_version,
            namespace,
            field_validation,
            return_normalized,
            skip_unknown_kinds,
            cluster,
            feature_gates: feature_gates.into_iter().collect(),
            admission,
            state_is_complete,
            user: crate::User { name, groups },
            apply,
            field_manager,
            force_conflicts,
        })
    }
}

impl From<crate::Verdict> for Verdict {
    fn from(verdict: crate::Verdict) -> Self {
        let status = verdict.status().map(Status::from);
        let outcome = match verdict.outcome {
            crate::Outcome::Valid => Outcome::Valid,
            crate::Outcome::Invalid => Outcome::Invalid,
            crate::Outcome::Skipped => Outcome::Skipped,
        };
        let operation = match verdict.operation {
            crate::Operation::Create => Operation::Create,
            crate::Operation::Update => Operation::Update,
            crate::Operation::Delete => Operation::Delete,
        };
        Self {
            outcome: outcome.into(),
            operation: operation.into(),
            object: Some(verdict.object.into()),
            source: verdict.source,
            position: verdict.position.map(Position::from),
            errors: verdict.errors.into_iter().map(FieldError::from).collect(),
            omitted_errors: verdict.omitted_errors,
            warnings: verdict.warnings.into_iter().map(Warning::from).collect(),
            status,
            normalized: verdict.normalized.unwrap_or_default(),
            cluster: verdict.cluster,
            state_revision: verdict.state_revision,
            deployed_by: verdict.deployed_by.into_iter().map(ObjectReference::from).collect(),
        }
    }
}

impl From<crate::ObjectReference> for ObjectReference {
    fn from(crate::ObjectReference { api_version, kind, namespace, name }: crate::ObjectReference) -> Self {
        Self { api_version, kind, namespace, name }
    }
}

impl From<crate::PathStep<'_>> for PathStep {
    fn from(step: crate::PathStep) -> Self {
        let step = match step {
            crate::PathStep::Key(key) => path_step::Step::Key(key.to_owned()),
            crate::PathStep::Index(index) => path_step::Step::Index(index.try_into().unwrap_or(u32::MAX)),
        };
        Self { step: Some(step) }
    }
}

impl From<crate::Position> for Position {
    fn from(crate::Position { line, column }: crate::Position) -> Self {
        Self { line, column }
    }
}

impl From<crate::FieldError> for FieldError {
    fn from(error: crate::FieldError) -> Self {
        Self {
            field: error.field,
            r#type: ErrorType::from(error.error_type).into(),
            bad_value: error.bad_value,
            detail: error.detail,
            position: error.position.map(Position::from),
            plugin: error.plugin.to_owned(),
            releases: error.releases.into_iter().map(Into::into).collect(),
            rule: error.rule,
            path: error.path.steps().map(PathStep::from).collect(),
            source: error.source,
            preexisting: error.preexisting,
        }
    }
}

impl From<crate::ErrorType> for ErrorType {
    fn from(error_type: crate::ErrorType) -> Self {
        match error_type {
            crate::ErrorType::Required => Self::Required,
            crate::ErrorType::Invalid => Self::Invalid,
            crate::ErrorType::NotSupported => Self::NotSupported,
            crate::ErrorType::Duplicate => Self::Duplicate,
            crate::ErrorType::NotFound => Self::NotFound,
            crate::ErrorType::Forbidden => Self::Forbidden,
            crate::ErrorType::TooLong => Self::TooLong,
            crate::ErrorType::TooMany => Self::TooMany,
            crate::ErrorType::TypeInvalid => Self::TypeInvalid,
            crate::ErrorType::Internal => Self::Internal,
            crate::ErrorType::UnknownField => Self::UnknownField,
            crate::ErrorType::Syntax => Self::Syntax,
        }
    }
}

impl From<crate::Warning> for Warning {
    fn from(warning: crate::Warning) -> Self {
        Self {
            field: warning.field,
            code: warning.code.to_owned(),
            detail: warning.detail,
            position: warning.position.map(Position::from),
            releases: warning.releases.into_iter().map(Into::into).collect(),
            plugin: warning.plugin.to_owned(),
            rule: warning.rule,
            path: warning.path.steps().map(PathStep::from).collect(),
            source: warning.source,
            preexisting: warning.preexisting,
            stops_pod: warning.stops_pod,
        }
    }
}

impl From<crate::Status> for Status {
    fn from(status: crate::Status) -> Self {
        let crate::StatusDetails { name, group, kind, causes } = status.details;
        let cause =
            |crate::StatusCause { reason, message, field }| StatusCause { reason: reason.to_owned(), message, field };
        Self {
            kind: status.kind.to_owned(),
            api_version: status.api_version.to_owned(),
            status: status.status.to_owned(),
            message: status.message,
            reason: status.reason.to_owned(),
            details: Some(StatusDetails { name, group, kind, causes: causes.into_iter().map(cause).collect() }),
            code: status.code.into(),
        }
    }
}

impl Summary {
    pub fn of(verdicts: &[crate::Verdict]) -> Self {
        let crate::Summary { valid, invalid, skipped, warnings } = crate::Summary::of(verdicts);
        let notes = crate::Summary::notes(verdicts).into_iter().map(str::to_owned).collect();
        let [valid, invalid, skipped, warnings] =
            [valid, invalid, skipped, warnings].map(|count| count.try_into().unwrap_or(u32::MAX));
        Self { valid, invalid, skipped, warnings, notes }
    }
}

impl From<&crate::KindInfo> for Kind {
    fn from(info: &crate::KindInfo) -> Self {
        Self {
            api_version: info.api_version.clone(),
            kind: info.kind.clone(),
            namespaced: info.namespaced,
            release: info.release.to_owned(),
            releases: info.releases.iter().map(|&name| name.to_owned()).collect(),
            subresources: info.subresources.iter().map(|&name| name.to_owned()).collect(),
            resource_field: info.resource_field.to_owned(),
        }
    }
}
