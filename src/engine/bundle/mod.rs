//! Many documents judged together: paired with their old selves, and checked against each other.

mod allowance;
mod definitions;
mod duplicates;
mod pairing;
mod request;
mod services;

use std::{cell::RefCell, sync::Arc};

use rayon::prelude::*;

pub use request::{Bundle, Source, Summary};

use super::{
    Engine, Options, RequestError, Verdict,
    input::{Document, Form},
    judge::{Judge, Old},
};
use crate::{
    field::Warning,
    manifest::{Limits, Node, Piece, Text},
    rules::allocation::Pool,
};
use allowance::Allowance;
use pairing::{Counterpart, OldObjects};
use services::Waiting;

/// Small enough that one large source keeps every core busy.
const PIECE_BYTES: usize = 32 << 10;

pub(super) fn judge(engine: &Engine, bundle: &Bundle, options: &Options) -> Result<Vec<Verdict>, RequestError> {
    let allowance = Allowance::new(bundle);
    let parts = Part::all(bundle.sources);
    let extended = definitions::extend(engine, bundle, &parts, options, &allowance)?;
    let judge = Judge::new(extended.as_ref().unwrap_or(engine), options)?;
    let old_objects = OldObjects::read(bundle, &judge, engine.limits, &allowance)?;
    let run = Run { bundle, judge, old_objects, allowance, limits: engine.limits };

    let mut clusters: Vec<Batch> = Vec::new();
    for (part, batch) in parts.iter().zip(bundle.map(&parts, |part| run.part(part))?) {
        match clusters.last_mut() {
            Some(cluster) if bundle.one_cluster || !part.starts_source => cluster.append(batch),
            _ => clusters.push(batch),
        }
    }
    let of_services = bundle.map(&clusters, |cluster| services::judge(&run, &cluster.services))?;
    Ok(clusters.into_iter().zip(of_services).flat_map(|(cluster, services)| cluster.finish(services)).collect())
}

/// Consecutive documents that go to one cluster.
#[derive(Default)]
struct Batch<'a> {
    /// `None` keeps the place of a Service.
    verdicts: Vec<Option<Verdict>>,
    services: Vec<Waiting<'a>>,
}

impl Batch<'_> {
    fn append(&mut self, next: Self) {
        self.verdicts.extend(next.verdicts);
        self.services.extend(next.services);
    }

    fn finish(self, of_services: Vec<Verdict>) -> Vec<Verdict> {
        let mut of_services = of_services.into_iter();
        let mut verdicts: Vec<_> =
            self.verdicts.into_iter().filter_map(|place| place.or_else(|| of_services.next())).collect();
        duplicates::warn(&mut verdicts);
        verdicts
    }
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
    fn part<'p>(&self, part: &Part<'p>) -> Result<Batch<'p>, RequestError> {
        let (mut batch, unshared) = (Batch::default(), RefCell::default());
        for document in part.documents(self.limits) {
            self.allowance.admit_document()?;
            if services::is_service(&document) {
                self.allowance.hold_document(&document)?;
                batch.verdicts.push(None);
                batch.services.push(Waiting { document, source: part.source });
            } else {
                batch.verdicts.push(Some(self.document(&document, part.source, &unshared)?));
            }
        }
        if let Some(progress) = self.bundle.progress {
            progress(part.piece.as_str().len());
        }
        Ok(batch)
    }

    fn document(&self, document: &Document, source: &str, pool: &RefCell<Pool>) -> Result<Verdict, RequestError> {
        let is_skipped = |node| self.bundle.skip_kinds.iter().any(|skipped| is_of_kind(node, skipped));
        let mut verdict = if document.tree.as_ref().is_ok_and(is_skipped) {
            self.judge.skip(document)
        } else {
            self.create_or_update(document, source, pool)?
        };
        source.clone_into(&mut verdict.source);
        self.allowance.hold_verdict(&verdict)?;
        Ok(verdict)
    }

    fn create_or_update(
        &self,
        document: &Document,
        source: &str,
        pool: &RefCell<Pool>,
    ) -> Result<Verdict, RequestError> {
        match self.old_objects.counterpart(&self.judge, document, source) {
            Counterpart::None => self.judge.document_in(pool, document, None),
            Counterpart::Found(old) => self.judge.document_in(pool, document, Some(Old::new(old, "")?)),
            Counterpart::Unusable(why) => {
                let mut verdict = self.judge.document_in(pool, document, None)?;
                let detail = format!("judged as a create, because {why}");
                let position = verdict.position;
                verdict.warnings.push(Warning { field: String::new(), code: "unusable-old-object", detail, position });
                Ok(verdict)
            }
        }
    }
}

/// `name` is a kind in any letter case, alone or after its apiVersion and a `/`.
fn is_of_kind(object: &Node, name: &str) -> bool {
    let (api_version, kind) = name.trim().rsplit_once('/').unwrap_or(("", name.trim()));
    !kind.is_empty()
        && object.text_of("kind").eq_ignore_ascii_case(kind)
        && (api_version.is_empty() || object.text_of("apiVersion") == api_version)
}
