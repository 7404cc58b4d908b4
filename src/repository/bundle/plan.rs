//! From a bundle's texts to its steps.

use std::{collections::HashSet, sync::Arc};

use super::request::Bundle;
use crate::{
    engine::{
        Action, Allowance, DEFINITION_KIND, Definition, Discovery, Document, Engine, Form, Options, Plan, PlanJudge,
        RequestError, Sender, Source, Step, Verdict, map_in_order,
    },
    interrupt::Interrupt,
    manifest::{Limits, Piece, Text},
    repository::{
        duplicates,
        pairing::{Identity, OldObjects},
    },
};

/// Small enough that one large source keeps every core busy.
const PIECE_BYTES: usize = 32 << 10;

impl Engine {
    /// Judges every object of some texts, and gives one verdict each, in order.
    pub fn validate_bundle(&self, bundle: &Bundle, options: &Options) -> Result<Vec<Verdict>, RequestError> {
        let mut clusters = Interrupt::current().or_at(bundle.deadline).scope(|| judge(self, bundle, options))?;
        clusters.iter_mut().for_each(duplicates::warn);
        Ok(clusters.into_iter().flatten().collect())
    }
}

fn judge<'a>(engine: &Engine, bundle: &Bundle<'a>, options: &'a Options) -> Result<Vec<Vec<Verdict>>, RequestError> {
    let (allowance, sender) = (&Allowance::new(bundle.max_documents, bundle.max_memory), Sender::of(options)?);
    let parts = SourcePiece::all(bundle.sources);
    let extended = engine.extended(definitions(engine, bundle, &parts, options, allowance)?, &[]);
    let engine = extended.as_ref().unwrap_or(engine);
    let (discovery, limits) = (&engine.discovery(options)?, engine.limits);
    let keep = |part: &SourcePiece<'a>| -> Result<Vec<_>, RequestError> {
        let kept = |document: Arc<Document<'a>>| allowance.keep(&document).map(|()| document);
        part.documents(discovery, limits).map(kept).collect()
    };

    let old_parts = SourcePiece::all(bundle.old_sources);
    let read = old_parts.iter().zip(map_in_order(bundle.parallel, &old_parts, keep)?);
    let read = read.flat_map(|(part, documents)| documents.into_iter().map(|document| (part.source, document)));
    let old = &OldObjects::new(discovery, read, bundle.sources.iter().map(|source| source.name));
    let step = |part: &SourcePiece<'a>, document| {
        let mut step = old.step(discovery, document, sender, part.source);
        // A caller cannot avoid the operator's refusal with an annotation that tells Flux to skip the object.
        if engine.protects_state() && matches!(step.action, Action::NotSent) {
            step.action = Action::Create;
        }
        Step { cluster: if bundle.one_cluster { 0 } else { part.source_number }, ..step }
    };

    let admits = engine.admits(options) || !bundle.state_sources.is_empty();
    let judge = PlanJudge { admits, is_parallel: bundle.parallel, ..PlanJudge::new(engine, options, allowance) };
    if !admits && !bundle.prune {
        return judge.judge_as_read(parts.iter().collect(), |part| {
            part.documents(discovery, limits)
                .map(move |document| allowance.admit_document().map(|()| step(part, document)))
        });
    }
    let read = parts.iter().zip(map_in_order(bundle.parallel, &parts, keep)?);
    let mut plan = Plan {
        steps: read.flat_map(|(part, documents)| documents.into_iter().map(|document| step(part, document))).collect(),
        base: old.documents().cloned().collect(),
        stated: engine.read_stated(discovery, bundle.state_sources, allowance)?,
        ..Plan::default()
    };
    // A document that cannot be read may be any old object's new self.
    if bundle.prune && plan.steps.iter().all(|step| step.document.tree.is_ok()) {
        let kept: HashSet<_> = plan.steps.iter().filter_map(|step| Identity::of(discovery, &step.document)).collect();
        let cluster = if bundle.one_cluster { 0 } else { bundle.sources.len() };
        plan.steps.extend(old.pruned(&kept, sender).into_iter().map(|step| Step { cluster, ..step }));
        plan.is_retried = true;
    }
    let pruned = engine.extended(Vec::new(), &Vec::from_iter(plan.steps.iter().filter_map(deleted_kind)));
    PlanJudge { engine: pruned.as_ref().unwrap_or(engine), ..judge }.judge(&plan)
}

/// The group and kind that a step removes from the cluster, if it deletes a definition.
fn deleted_kind<'s>(step: &'s Step) -> Option<(&'s str, &'s str)> {
    let object = step.document.object().filter(|_| matches!(step.action, Action::Delete))?;
    let spec = object.get("spec").filter(|_| object.text_of("kind") == DEFINITION_KIND)?;
    Some((spec.text_of("group"), spec.get("names")?.text_of("kind")))
}

/// The definitions of the state, and the valid ones of the sources. They hold for objects wherever those stand.
fn definitions(
    engine: &Engine,
    bundle: &Bundle,
    parts: &[SourcePiece],
    options: &Options,
    allowance: &Allowance,
) -> Result<Vec<Definition>, RequestError> {
    let target = engine.discovery(options)?.target;
    let of_state = SourcePiece::all(bundle.state_sources);
    let all = of_state.iter().map(|part| (part, true)).chain(parts.iter().map(|part| (part, false)));
    let holding = all.filter(|(part, _)| Definition::may_be_in(part.piece.as_str()));
    let found = map_in_order(bundle.parallel, Vec::from_iter(holding), |(part, is_stored)| {
        let mut found = Vec::new();
        for tree in part.piece.objects(engine.limits) {
            allowance.check_deadline()?;
            let unreadable = |why| RequestError::invalid(format_args!("state_sources: {}: {why}", part.source));
            let definition = match tree.ok().filter(Definition::is_given_by) {
                Some(node) if is_stored => Some(Definition::of_state(&node, target).map_err(unreadable)?),
                Some(node) => Definition::of_input(&node, options.field_validation, target),
                None => None,
            };
            allowance.hold(definition.as_ref().map_or(0, |definition| definition.bytes))?;
            found.extend(definition);
        }
        Ok(found)
    })?;
    Ok(found.into_iter().flatten().collect())
}

/// The unit of work.
struct SourcePiece<'a> {
    source: &'a str,
    source_number: usize,
    form: Form<'a>,
    piece: Piece<'a>,
}

impl<'a> SourcePiece<'a> {
    fn all(sources: &[Source<'a>]) -> Vec<Self> {
        let pieces_of = |(source_number, &Source { name, text }): (usize, &Source<'a>)| {
            let (form, pieces) = (Form::of_text(text), Text::new(text).pieces(PIECE_BYTES));
            pieces.map(move |piece| Self { source: name, source_number, form: form.clone(), piece })
        };
        sources.iter().enumerate().flat_map(pieces_of).collect()
    }

    fn documents(&self, discovery: &Discovery, limits: Limits) -> impl Iterator<Item = Arc<Document<'a>>> {
        let parsed = self.piece.parsed(limits, |api_version, kind| discovery.serves_list(api_version, kind));
        parsed.map(|parsed| Arc::new(Document::new(parsed, self.form.clone())))
    }
}
