//! What a template's code is shown, and what it answers.

use std::fmt::Display;

use super::matching::{MatchCriteria, Selected, Whereabouts};
use crate::{
    admission::{
        AdmissionRequest, Subject,
        policy::input::{PolicyInput, Stage},
    },
    field::FieldPath,
};

/// One object under review: that of the request, or one that an expansion has made of it.
pub struct ObjectReview<'s> {
    pub input: PolicyInput<'s>,
    subject: &'s dyn Subject,
    place: Whereabouts<'s>,
}

/// A violation, or the reason why there may be one.
pub struct Violation {
    pub at: FieldPath,
    pub message: Option<String>,
    /// Why the answer is not sure.
    pub doubt: Option<String>,
}

impl<'s> ObjectReview<'s> {
    pub fn new(request: &'s AdmissionRequest<'s>, subject: &'s dyn Subject, is_generated: bool) -> Self {
        let input = PolicyInput::new(request, subject, request.resource, Stage::Validating);
        Self { input, subject, place: Whereabouts::of(request, is_generated) }
    }

    pub fn request(&self) -> &'s AdmissionRequest<'s> {
        self.input.request
    }

    /// It is enough that the old object matches.
    pub fn is_selected_by(&self, criteria: &MatchCriteria) -> Selected {
        let both = self.subject.metadata().into_iter().chain(self.subject.old_metadata());
        both.map(|metadata| criteria.selects(&self.place, metadata)).max().unwrap_or(Selected::No)
    }
}

impl Violation {
    pub fn unknown(why: impl Display) -> Self {
        Self { at: FieldPath::default(), message: None, doubt: Some(why.to_string()) }
    }
}
