//! The content of a file or of a program's output, and what has been made of it.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock, OnceLock},
};

use rayon::prelude::*;
use ring::digest::{Context, Digest, SHA256, digest};

use crate::{
    engine::{Document, Engine, Form, Options},
    manifest::{Limits, Piece, Text},
};

/// Small enough that one large file keeps every core busy.
const PIECE_BYTES: usize = 32 << 10;

pub struct Blob {
    /// They are kept until the program ends, so that trees can borrow their strings wherever they go.
    pub bytes: &'static [u8],
    /// With whether some bytes were no text.
    text: OnceLock<(&'static str, bool)>,
    digest: OnceLock<Digest>,
    documents: OnceLock<Vec<Arc<Document<'static>>>>,
}

impl Blob {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        let (text, digest, documents) = Default::default();
        Arc::new(Self { bytes: bytes.into().leak(), text, digest, documents })
    }

    pub fn text(&self) -> &'static str {
        self.decoded().0
    }

    /// Some bytes were no text, and stand as U+FFFD.
    pub fn is_garbled(&self) -> bool {
        self.decoded().1
    }

    pub fn digest(&self) -> &[u8] {
        self.digest.get_or_init(|| digest(&SHA256, self.bytes)).as_ref()
    }

    /// Its objects, with each list replaced by its items.
    pub fn documents(&self, limits: Limits) -> &[Arc<Document<'static>>] {
        if let Some(documents) = self.documents.get() {
            return documents;
        }
        // Not inside the cell: a thread that waits for others takes on work, which may ask for the same cell.
        let form = Form::of_text(self.text());
        let read = |piece: Piece<'static>| {
            piece.parsed(limits, is_list).map(|parsed| Arc::new(Document::new(parsed, form.clone())))
        };
        let pieces: Vec<_> = Text::new(self.text()).pieces(PIECE_BYTES).collect();
        let documents = pieces.into_par_iter().flat_map_iter(read).collect();
        self.documents.get_or_init(|| documents)
    }

    fn decoded(&self) -> (&'static str, bool) {
        *self.text.get_or_init(|| match encoding_rs::UTF_8.decode(self.bytes) {
            (Cow::Borrowed(text), _, is_garbled) => (text, is_garbled),
            (Cow::Owned(text), _, is_garbled) => (text.leak(), is_garbled),
        })
    }
}

/// Files are read before their cluster's kinds are known, so the list of any custom kind is taken apart.
fn is_list(api_version: &str, item_kind: &str) -> bool {
    static BUILT_IN: LazyLock<Engine> = LazyLock::new(Engine::new);
    (api_version.contains('.') && !item_kind.is_empty())
        || BUILT_IN.discovery(&Options::default()).is_ok_and(|kinds| kinds.serves_list(api_version, item_kind))
}

/// A name, in hexadecimal, for a row of inputs.
pub fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.len() as u64).to_le_bytes());
        context.update(part);
    }
    context.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
