//! Many documents judged together: paired with their old selves, and checked against each other.

mod allowance;
mod duplicates;
mod pairing;
mod request;

use std::sync::Arc;

use rayon::prelude::*;

pub use request::{Bundle, Source, Summary};

use super::{
    Engine, Options, RequestError, Verdict,
    input::{Document, Form},
    judge::{Judge, Old},
};
use crate::{
    field::Warning,
    manifest::{Limits, Piece, Text},
};
use allowance::Allowance;
use pairing::{Counterpart, OldObjects};

/// Small enough that one large source keeps every core busy.
const PIECE_BYTES: usize = 32 << 10;

pub(super) fn judge(engine: &Engine, bundle: &Bundle, options: &Options) -> Result<Vec<Verdict>, RequestError> {
    let allowance = Allowance::new(bundle);
    let parts = Part::all(bundle.sources);
    let judge = Judge::new(engine, options)?;
    let old_objects = OldObjects::read(bundle, &judge, engine.limits, &allowance)?;
    let run = Run { bundle, judge, old_objects, allowance, limits: engine.limits };

    let mut pools: Vec<Vec<Verdict>> = Vec::new();
    for (part, verdicts) in parts.iter().zip(bundle.map(&parts, |part| run.part(part))?) {
        match pools.last_mut() {
            Some(pool) if bundle.one_cluster || !part.starts_source => pool.extend(verdicts),
            _ => pools.push(verdicts),
        }
    }
    pools.iter_mut().for_each(|pool| duplicates::warn(pool));
    Ok(pools.into_iter().flatten().collect())
}

impl Bundle<'_> {
    /// Works on each item, on all cores if the bundle allows, and keeps their order.
    fn map<'i, I: Sync, O: Send>(
        &self,
        items: &'i [I],
        work: impl Fn(&'i I) -> Result<O, RequestError> + Sync + Send,
    ) -> Result<Vec<O>, RequestError> {
        if self.parallel { items.par_iter().map(work).collect() } else { items.iter().map(work).collect() }
    }
}

/// A piece of a source: the unit of work.
struct Part<'a> {
    source: &'a str,
    starts_source: bool,
    text: Arc<Text<'a>>,
    piece: Piece<'a>,
}

impl<'a> Part<'a> {
    fn all(sources: &[Source<'a>]) -> Vec<Self> {
        let parts_of = |&Source { name, text }: &Source<'a>| {
            let text = Arc::new(Text::new(text));
            let pieces = text.pieces(PIECE_BYTES).enumerate();
            pieces.map(move |(index, piece)| Self {
                source: name,
                starts_source: index == 0,
                text: text.clone(),
                piece,
            })
        };
        sources.iter().flat_map(parts_of).collect()
    }

    fn documents(&self, limits: Limits) -> impl Iterator<Item = Document<'a>> {
        self.piece.objects(limits).map(|tree| Document { tree, form: Form::Text(self.text.clone()) })
    }
}

/// What the objects of one bundle share.
struct Run<'a> {
    bundle: &'a Bundle<'a>,
    judge: Judge<'a>,
    old_objects: OldObjects<'a>,
    allowance: Allowance<'a>,
    limits: Limits,
}

impl Run<'_> {
    fn part(&self, part: &Part) -> Result<Vec<Verdict>, RequestError> {
        let verdicts = part.documents(self.limits).map(|document| self.document(&document, part.source)).collect();
        if let Some(progress) = self.bundle.progress {
            progress(part.piece.as_str().len());
        }
        verdicts
    }

    fn document(&self, document: &Document, source: &str) -> Result<Verdict, RequestError> {
        self.allowance.admit_document()?;
        let kind = document.tree.as_ref().map_or("", |node| node.text_of("kind"));
        let mut verdict = if self.bundle.skip_kinds.iter().any(|skipped| skipped == kind) {
            self.judge.skip(document)
        } else {
            self.create_or_update(document, source)?
        };
        source.clone_into(&mut verdict.source);
        self.allowance.hold_verdict(&verdict)?;
        Ok(verdict)
    }

    fn create_or_update(&self, document: &Document, source: &str) -> Result<Verdict, RequestError> {
        match self.old_objects.counterpart(&self.judge, document, source) {
            Counterpart::None => self.judge.document(document, None),
            Counterpart::Found(old) => self.judge.document(document, Some(Old::new(old, "")?)),
            Counterpart::Unusable(why) => {
                let mut verdict = self.judge.document(document, None)?;
                let detail = format!("judged as a create, because {why}");
                let position = verdict.position;
                verdict.warnings.push(Warning { field: String::new(), code: "unusable-old-object", detail, position });
                Ok(verdict)
            }
        }
    }
}
