//! The names of calls in metrics and spans. They are a closed set, so a caller cannot make one up.

use http::{HeaderMap, header::CONTENT_TYPE};
use tonic::Code;

use super::grpc::proto::SERVICE_NAME;

/// What comes before the name of an RPC in a path, on either port.
pub const RPC_PREFIX: &str = "/kubeverdict.v1.ValidationService/";
const HTTP_VALIDATE_PATH: &str = "/v1/validate";
const GUARD_PATH: &str = "/v1/guard";
const ADMISSION_REVIEW_PATH: &str = "/v1/admission-review";
pub const GUARD_ROUTE: &str = "/guard";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Validate,
    ValidateUpdate,
    ValidatePatch,
    ValidateBundle,
    ValidateStream,
    ListKinds,
    ListClusters,
    EnvoyCheck,
    EnvoyProcess,
    HttpValidate,
    Guard,
    AdmissionReview,
    Unknown,
}

impl Method {
    pub const ALL: [Self; 13] = [
        Self::Validate,
        Self::ValidateUpdate,
        Self::ValidatePatch,
        Self::ValidateBundle,
        Self::ValidateStream,
        Self::ListKinds,
        Self::ListClusters,
        Self::EnvoyCheck,
        Self::EnvoyProcess,
        Self::HttpValidate,
        Self::Guard,
        Self::AdmissionReview,
        Self::Unknown,
    ];

    pub fn of(path: &str) -> Self {
        let name = match path.strip_prefix(RPC_PREFIX) {
            Some(rpc) => rpc,
            None => match cluster_and_route(path) {
                Some((_, "/validate")) => HTTP_VALIDATE_PATH,
                Some((_, "/admission-review")) => ADMISSION_REVIEW_PATH,
                Some((_, route)) if route == GUARD_ROUTE || route.starts_with("/guard/") => GUARD_PATH,
                _ => path,
            },
        };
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
            Self::ListClusters => "ListClusters",
            Self::EnvoyCheck => "/envoy.service.auth.v3.Authorization/Check",
            Self::EnvoyProcess => "/envoy.service.ext_proc.v3.ExternalProcessor/Process",
            Self::HttpValidate => HTTP_VALIDATE_PATH,
            Self::Guard => GUARD_PATH,
            Self::AdmissionReview => ADMISSION_REVIEW_PATH,
            Self::Unknown => "unknown",
        }
    }
}

/// The two parts of `/v1/clusters/NAME/ROUTE`. In `/v1/ROUTE` the name is empty.
pub fn cluster_and_route(path: &str) -> Option<(&str, &str)> {
    let route = path.strip_prefix("/v1")?;
    let Some(named) = route.strip_prefix("/clusters/") else { return Some(("", route)) };
    named.find('/').filter(|end| *end > 0).map(|end| named.split_at(end))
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
