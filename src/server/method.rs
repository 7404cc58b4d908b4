//! The names of calls in metrics and spans. They are a closed set, so a caller cannot make one up.

use http::{HeaderMap, header::CONTENT_TYPE};
use tonic::Code;

use super::grpc::proto::SERVICE_NAME;

/// What comes before the name of an RPC in a path, on either port.
pub const RPC_PREFIX: &str = "/kubeverdict.v1.ValidationService/";
pub const HTTP_VALIDATE_PATH: &str = "/v1/validate";
pub const GUARD_PATH: &str = "/v1/guard";
pub const ADMISSION_REVIEW_PATH: &str = "/v1/admission-review";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Validate,
    ValidateUpdate,
    ValidatePatch,
    ValidateBundle,
    ValidateStream,
    ListKinds,
    EnvoyCheck,
    EnvoyProcess,
    HttpValidate,
    Guard,
    AdmissionReview,
    Unknown,
}

impl Method {
    pub const ALL: [Self; 12] = [
        Self::Validate,
        Self::ValidateUpdate,
        Self::ValidatePatch,
        Self::ValidateBundle,
        Self::ValidateStream,
        Self::ListKinds,
        Self::EnvoyCheck,
        Self::EnvoyProcess,
        Self::HttpValidate,
        Self::Guard,
        Self::AdmissionReview,
        Self::Unknown,
    ];

    pub fn of(path: &str) -> Self {
        let name = path.strip_prefix(RPC_PREFIX).unwrap_or(path);
        if name.strip_prefix(GUARD_PATH).is_some_and(|original| original.starts_with('/')) {
            return Self::Guard;
        }
        Self::ALL.into_iter().find(|method| method.name() == name).unwrap_or(Self::Unknown)
    }

    /// The gRPC service and its method. Nothing for a call over plain HTTP.
    pub fn rpc(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::HttpValidate | Self::Guard | Self::AdmissionReview | Self::Unknown => None,
            Self::EnvoyCheck | Self::EnvoyProcess => self.name().trim_start_matches('/').split_once('/'),
            _ => Some((SERVICE_NAME, self.name())),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Validate => "Validate",
            Self::ValidateUpdate => "ValidateUpdate",
            Self::ValidatePatch => "ValidatePatch",
            Self::ValidateBundle => "ValidateBundle",
            Self::ValidateStream => "ValidateStream",
            Self::ListKinds => "ListKinds",
            Self::EnvoyCheck => "/envoy.service.auth.v3.Authorization/Check",
            Self::EnvoyProcess => "/envoy.service.ext_proc.v3.ExternalProcessor/Process",
            Self::HttpValidate => HTTP_VALIDATE_PATH,
            Self::Guard => GUARD_PATH,
            Self::AdmissionReview => ADMISSION_REVIEW_PATH,
            Self::Unknown => "unknown",
        }
    }
}

pub fn has_grpc_media_type(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_TYPE).is_some_and(|media| media.as_bytes().starts_with(b"application/grpc"))
}

/// gRPC's names of its status codes, by number.
pub const CODE_NAMES: [&str; 17] = [
    "OK",
    "CANCELLED",
    "UNKNOWN",
    "INVALID_ARGUMENT",
    "DEADLINE_EXCEEDED",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "FAILED_PRECONDITION",
    "ABORTED",
    "OUT_OF_RANGE",
    "UNIMPLEMENTED",
    "INTERNAL",
    "UNAVAILABLE",
    "DATA_LOSS",
    "UNAUTHENTICATED",
];

pub fn code_name(code: Code) -> &'static str {
    CODE_NAMES[code as usize]
}
