//! What a bundle may take in all. Aliases and errors can make a small text cost far more than its size.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{
    engine::{
        document::Document,
        error::RequestError,
        verdict::{ObjectReference, Verdict},
    },
    field::PathStep,
    interrupt,
};

pub struct Allowance {
    max_documents: usize,
    max_memory: usize,
    documents: AtomicUsize,
    memory: AtomicUsize,
}

impl Allowance {
    pub fn new(max_documents: usize, max_memory: usize) -> Self {
        Self { max_documents, max_memory, documents: AtomicUsize::new(0), memory: AtomicUsize::new(0) }
    }

    pub fn check_deadline(&self) -> Result<(), RequestError> {
        if interrupt::is_due_now() { Err(RequestError::DeadlineExceeded) } else { Ok(()) }
    }

    /// Counts a document that is about to be worked on.
    pub fn admit_document(&self) -> Result<(), RequestError> {
        let max = self.max_documents;
        self.check_deadline()?;
        if self.documents.fetch_add(1, Relaxed) >= max {
            Err(RequestError::OverLimit(format!("the bundle is over the limit of {max} objects (--max-documents)")))
        } else {
            Ok(())
        }
    }

    /// Counts a document that stays in memory.
    pub fn keep(&self, document: &Document) -> Result<(), RequestError> {
        self.admit_document()?;
        self.hold_document(document)
    }

    pub fn hold_document(&self, document: &Document) -> Result<(), RequestError> {
        self.hold(document.tree.as_ref().map_or(0, |node| node.weight()))
    }

    pub fn hold_verdict(&self, verdict: &Verdict) -> Result<(), RequestError> {
        let Verdict { object, source, errors, warnings, normalized, notes, .. } = verdict;
        let ObjectReference { api_version, kind, namespace, name } = object;
        let of_errors = errors.iter().flat_map(|error| [&error.field, &error.bad_value, &error.detail]);
        let of_warnings = warnings.iter().flat_map(|warning| [&warning.field, &warning.detail]);
        let texts = [api_version, kind, namespace, name, source]
            .into_iter()
            .chain(of_errors)
            .chain(of_warnings)
            .chain(notes.iter().map(|note| &note.text));
        // An answer repeats the errors in the message and the causes of its `Status`.
        let copies = if errors.is_empty() { 1 } else { 3 };
        let structs = size_of_val(verdict) + size_of_val(&errors[..]) + size_of_val(&warnings[..]);
        let paths = errors.iter().map(|error| &error.path).chain(warnings.iter().map(|warning| &warning.path));
        let of_step =
            |step| size_of::<[String; 2]>() + if let PathStep::Key(key) = step { escaped_len(key) } else { 0 };
        let steps: usize = paths.flat_map(|path| path.steps()).map(of_step).sum();
        self.hold(structs + steps + copies * texts.chain(normalized).map(|text| escaped_len(text)).sum::<usize>())
    }

    pub fn hold(&self, bytes: usize) -> Result<(), RequestError> {
        let max = self.max_memory;
        if self.memory.fetch_add(bytes, Relaxed).saturating_add(bytes) > max {
            let why = format!(
                "the bundle's verdicts, old objects and definitions are over the limit of {max} bytes (--max-bundle-memory)"
            );
            return Err(RequestError::OverLimit(why));
        }
        Ok(())
    }
}

/// The most that a text can take in JSON.
fn escaped_len(text: &str) -> usize {
    let escaped = |byte| match byte {
        ..b' ' => 6,
        b'"' | b'\\' => 2,
        _ => 1,
    };
    text.bytes().map(escaped).sum()
}
