//! Who sends an object, and how.

use super::{
    document::or,
    error::RequestError,
    options::{Apply, Options},
};
use crate::{admission::User, manifest::FieldValidation};

const MAX_MANAGER_BYTES: usize = 128;

#[derive(Clone, Copy)]
pub struct Sender<'a> {
    pub user: &'a User,
    /// The user is the very one whose permissions count, so RBAC is asked.
    pub is_authorized: bool,
    pub method: Method,
    pub field_validation: FieldValidation,
    /// Who applies on the server's side.
    pub manager: &'a str,
    pub forces_conflicts: bool,
    /// It makes a name from `generateName` before it applies.
    pub generates_name: bool,
    /// When an update is refused as invalid or as a conflict, it deletes the old object and creates the new one.
    pub recreates_if_refused: bool,
    /// It takes out the fields that the kind lacks, so a server-side apply does not fail on them.
    pub drops_unknown_fields: bool,
}

/// How a manifest reaches the server.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// It is created, or replaces the old object as a whole.
    Replace,
    ServerSideApply,
    /// As `kubectl apply` does, which keeps a copy of the manifest in an annotation.
    ClientSideApply,
    /// The same merge without that copy, as Helm does on the client's side.
    #[cfg(feature = "cli")]
    ThreeWayMerge,
    /// By one of the two kinds of apply.
    #[cfg(feature = "cli")]
    EitherApply,
}

impl<'a> Sender<'a> {
    /// One that forces nothing, and whose permissions are not asked.
    pub fn new(user: &'a User, method: Method, field_validation: FieldValidation, manager: &'a str) -> Self {
        let [is_authorized, forces_conflicts, generates_name, recreates_if_refused] = [false; 4];
        Self {
            user,
            is_authorized,
            method,
            field_validation,
            manager,
            forces_conflicts,
            generates_name,
            recreates_if_refused,
            drops_unknown_fields: false,
        }
    }

    /// The sender that a call's options describe.
    pub fn of(options: &'a Options) -> Result<Self, RequestError> {
        let manager = or(&options.field_manager, "kubectl");
        if manager.len() > MAX_MANAGER_BYTES || manager.contains(char::is_control) {
            return Err(RequestError::invalid("the fieldManager option: use up to 128 printable characters"));
        }
        if options.force_conflicts && options.apply != Some(Apply::ServerSide) {
            return Err(RequestError::invalid(
                "only server-side apply has conflicts to force; set `apply` to the server too",
            ));
        }
        let method = match options.apply {
            None => Method::Replace,
            Some(Apply::ClientSide) => Method::ClientSideApply,
            Some(Apply::ServerSide) => Method::ServerSideApply,
        };
        let sender = Self::new(&options.user, method, options.field_validation, manager);
        Ok(Self { forces_conflicts: options.force_conflicts, is_authorized: !options.user.name.is_empty(), ..sender })
    }
}
