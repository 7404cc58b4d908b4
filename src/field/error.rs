//! Findings as callers get them. They serialize as the JSON form of the protobuf messages.

use std::fmt::{self, Display};

use serde::Serialize;

use super::path::{FieldPath, Path};

/// One reason to refuse an object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FieldError {
    /// The path that the API server reports, such as `spec.containers[0].name`.
    pub field: String,
    /// The steps to the very value in the object as it was sent, where `field` may name a map or another spelling.
    #[serde(skip_serializing_if = "FieldPath::is_empty")]
    pub path: FieldPath,
    /// The class of fault.
    #[serde(rename = "type")]
    pub error_type: ErrorType,
    /// The offending value as JSON, cut short when long. Empty for a map or a list, and near a Secret.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub bad_value: String,
    /// What is wrong and how to mend it. The wording may change.
    pub detail: String,
    /// For text, the nearest node that exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// The admission plugin that refused, such as `PodSecurity`. Empty for validation.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub plugin: &'static str,
    /// The policy, constraint, quota or Pod Security check that objected, by name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rule: String,
    /// In the report of `check`, the file that `position` is in, where that is not the verdict's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
    /// In the report of `check`, whether the base of the change has this finding too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub preexisting: bool,
    /// Where several releases judged, those that have the error.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub releases: Vec<&'static str>,
    /// In a report on an upgrade, what the error means for an object that exists.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub(crate) change: &'static str,
    /// Unset means `Invalid`.
    #[serde(skip)]
    pub(crate) refusal: Option<Refusal>,
    /// The value is wrong whatever else the object holds.
    #[serde(skip)]
    pub(crate) is_of_value: bool,
    /// The kind is not known here, and some cluster may serve it.
    #[serde(skip)]
    pub(crate) is_unknown_kind: bool,
}

/// How the API server answers when an error is the first that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Refusal {
    BadRequest,
    Forbidden,
    NotFound,
    Conflict,
    TooLarge,
    Internal,
    #[default]
    Invalid,
}

impl Refusal {
    /// The `code` and `reason` of Kubernetes' `Status`.
    pub fn status(self) -> (u16, &'static str) {
        match self {
            Self::BadRequest => (400, "BadRequest"),
            Self::Forbidden => (403, "Forbidden"),
            Self::NotFound => (404, "NotFound"),
            Self::Conflict => (409, "Conflict"),
            Self::TooLarge => (413, "RequestEntityTooLarge"),
            Self::Internal => (500, "InternalError"),
            Self::Invalid => (422, "Invalid"),
        }
    }
}

impl FieldError {
    /// About a whole object or text.
    pub(crate) fn new(error_type: ErrorType, detail: impl Into<String>, position: Option<Position>) -> Self {
        Self {
            field: String::new(),
            path: FieldPath::default(),
            error_type,
            bad_value: String::new(),
            detail: detail.into(),
            position,
            plugin: "",
            rule: String::new(),
            source: String::new(),
            preexisting: false,
            releases: Vec::new(),
            change: "",
            refusal: None,
            is_of_value: false,
            is_unknown_kind: false,
        }
    }

    /// Its name in reports and ignores: its type, or what it means for an upgrade.
    #[cfg(feature = "cli")]
    pub(crate) fn code(&self) -> &'static str {
        if self.change.is_empty() { self.error_type.code() } else { self.change }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn at(self, at: Path) -> Self {
        Self { field: at.to_string(), path: at.into(), ..self }
    }

    /// Whether the two are one problem, however each is worded.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (&self.field, self.error_type, self.plugin, &self.rule)
            == (&other.field, other.error_type, other.plugin, &other.rule)
    }
}

/// The error without its path.
impl Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.bad_value.as_str() {
            "" => f.write_str(&self.detail),
            value => write!(f, "{value}: {}", self.detail),
        }
    }
}

/// Something that is accepted but probably not meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// The path of the field.
    pub field: String,
    /// The steps to the very value in the object as it was sent.
    #[serde(skip_serializing_if = "FieldPath::is_empty")]
    pub path: FieldPath,
    /// A stable name for the finding, such as `duplicate-env-name`.
    pub code: &'static str,
    /// What was found. The wording may change.
    pub detail: String,
    /// For text, the nearest node that exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// The admission plugin that warns, or that would refuse what a controller makes of the object.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub plugin: &'static str,
    /// The policy, constraint, quota or Pod Security check that objected, by name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rule: String,
    /// In the report of `check`, the file that `position` is in, where that is not the verdict's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
    /// In the report of `check`, whether the base of the change has this finding too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub preexisting: bool,
    /// Where several releases judged, those that have the warning.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub releases: Vec<&'static str>,
    /// On a `missing-reference`, that a Pod cannot start without it. That fails the run of `check`.
    #[serde(rename = "stopsPod", skip_serializing_if = "std::ops::Not::not")]
    pub stops_pod: bool,
    /// The refusal that it tells of, if that is a dependent's.
    #[serde(skip)]
    pub(crate) dependent: Option<Box<DependentRefusal>>,
}

/// Why something that a controller makes is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DependentRefusal {
    pub kind: &'static str,
    /// Of the dependent.
    pub field: String,
    pub error_type: ErrorType,
}

impl Warning {
    /// About a whole object or text.
    pub(crate) fn new(code: &'static str, detail: impl Into<String>, position: Option<Position>) -> Self {
        Self {
            field: String::new(),
            path: FieldPath::default(),
            code,
            detail: detail.into(),
            position,
            plugin: "",
            rule: String::new(),
            source: String::new(),
            preexisting: false,
            releases: Vec::new(),
            stops_pod: false,
            dependent: None,
        }
    }

    pub(crate) fn at(self, at: Path) -> Self {
        Self { field: at.to_string(), path: at.into(), ..self }
    }

    /// What an error says, for a verdict that it does not decide.
    pub(crate) fn from_error(code: &'static str, detail: String, error: &FieldError) -> Self {
        let FieldError { field, path, position, plugin, rule, .. } = error.clone();
        Self { field, path, plugin, rule, ..Self::new(code, detail, position) }
    }

    /// Whether the two are one problem, however each is worded.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (&self.field, self.code, self.plugin, &self.rule, &self.dependent)
            == (&other.field, other.code, other.plugin, &other.rule, &other.dependent)
    }
}

/// What errors and warnings have in common, for code that places or rewords either.
pub struct FindingMut<'a> {
    pub field: &'a mut String,
    pub path: &'a mut FieldPath,
    /// Empty for a warning.
    pub bad_value: &'a str,
    pub detail: &'a mut String,
    pub position: &'a mut Option<Position>,
    #[cfg(feature = "cli")]
    pub source: &'a mut String,
}

impl<'a> FindingMut<'a> {
    pub fn all(errors: &'a mut [FieldError], warnings: &'a mut [Warning]) -> impl Iterator<Item = Self> {
        macro_rules! of {
            ($finding:ident, $bad_value:expr) => {
                Self {
                    field: &mut $finding.field,
                    path: &mut $finding.path,
                    bad_value: $bad_value,
                    detail: &mut $finding.detail,
                    position: &mut $finding.position,
                    #[cfg(feature = "cli")]
                    source: &mut $finding.source,
                }
            };
        }
        errors.iter_mut().map(|error| of!(error, &error.bad_value)).chain(warnings.iter_mut().map(|it| of!(it, "")))
    }
}

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Position {
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
}

/// The classes of fault. All but the last two are Kubernetes' own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub enum ErrorType {
    /// A value is missing.
    #[serde(rename = "ERROR_TYPE_REQUIRED")]
    Required,
    /// A value is malformed or out of range.
    #[serde(rename = "ERROR_TYPE_INVALID")]
    Invalid,
    /// A value is not among the choices.
    #[serde(rename = "ERROR_TYPE_NOT_SUPPORTED")]
    NotSupported,
    /// A value or key that must be unique is repeated.
    #[serde(rename = "ERROR_TYPE_DUPLICATE")]
    Duplicate,
    /// A value refers to something that the object lacks.
    #[serde(rename = "ERROR_TYPE_NOT_FOUND")]
    NotFound,
    /// A well-formed value is not allowed here.
    #[serde(rename = "ERROR_TYPE_FORBIDDEN")]
    Forbidden,
    /// A value is too long.
    #[serde(rename = "ERROR_TYPE_TOO_LONG")]
    TooLong,
    /// A list or map has too many items.
    #[serde(rename = "ERROR_TYPE_TOO_MANY")]
    TooMany,
    /// A value has the wrong JSON type.
    #[serde(rename = "ERROR_TYPE_TYPE_INVALID")]
    TypeInvalid,
    /// The API server reports this fault as an internal error.
    #[serde(rename = "ERROR_TYPE_INTERNAL")]
    Internal,
    /// The kind has no such field.
    #[serde(rename = "ERROR_TYPE_UNKNOWN_FIELD")]
    UnknownField,
    /// The text is neither JSON nor YAML.
    #[serde(rename = "ERROR_TYPE_SYNTAX")]
    Syntax,
}

impl ErrorType {
    /// The `reason` of a cause in Kubernetes' `Status`.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Required => "FieldValueRequired",
            Self::Invalid | Self::UnknownField | Self::Syntax => "FieldValueInvalid",
            Self::NotSupported => "FieldValueNotSupported",
            Self::Duplicate => "FieldValueDuplicate",
            Self::NotFound => "FieldValueNotFound",
            Self::Forbidden => "FieldValueForbidden",
            Self::TooLong => "FieldValueTooLong",
            Self::TooMany => "FieldValueTooMany",
            Self::TypeInvalid => "FieldValueTypeInvalid",
            Self::Internal => "InternalError",
        }
    }
}
