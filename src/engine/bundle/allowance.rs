//! What a bundle may take in all. Aliases and errors can make a small text cost far more than its size.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Instant,
};

use super::Bundle;
use crate::{
    engine::{RequestError, Verdict, input::Document},
    field::{FieldError, Warning},
};

pub(super) struct Allowance<'a> {
    bundle: &'a Bundle<'a>,
    documents: AtomicUsize,
    memory: AtomicUsize,
}

impl<'a> Allowance<'a> {
    pub fn new(bundle: &'a Bundle) -> Self {
        Self { bundle, documents: AtomicUsize::new(0), memory: AtomicUsize::new(0) }
    }

    pub fn check_deadline(&self) -> Result<(), RequestError> {
        match self.bundle.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(RequestError::DeadlineExceeded),
            _ => Ok(()),
        }
    }

    /// Counts a document that is about to be worked on.
    pub fn admit_document(&self) -> Result<(), RequestError> {
        let max = self.bundle.max_documents;
        self.check_deadline()?;
        if self.documents.fetch_add(1, Relaxed) >= max {
            Err(RequestError::OverLimit(format!("the bundle is over the limit of {max} objects (--max-documents)")))
        } else {
            Ok(())
        }
    }

    pub fn hold_document(&self, document: &Document) -> Result<(), RequestError> {
        self.hold(document.tree.as_ref().map_or(0, |node| node.weight()))
    }

    pub fn hold_verdict(&self, verdict: &Verdict) -> Result<(), RequestError> {
        let error =
            |error: &FieldError| size_of_val(error) + error.field.len() + error.bad_value.len() + error.detail.len();
        let warning = |warning: &Warning| size_of_val(warning) + warning.field.len() + warning.detail.len();
        let findings: usize = verdict.errors.iter().map(error).chain(verdict.warnings.iter().map(warning)).sum();
        self.hold(
            size_of_val(verdict) + verdict.source.len() + findings + verdict.normalized.as_ref().map_or(0, String::len),
        )
    }

    pub fn hold(&self, bytes: usize) -> Result<(), RequestError> {
        let max = self.bundle.max_memory;
        if self.memory.fetch_add(bytes, Relaxed).saturating_add(bytes) > max {
            let why = format!(
                "the bundle's verdicts, old objects and definitions are over the limit of {max} bytes (--max-bundle-memory)"
            );
            return Err(RequestError::OverLimit(why));
        }
        Ok(())
    }
}
