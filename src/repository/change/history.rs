//! What the cluster holds under an object's name when that is sent.

use std::sync::Arc;

use super::{
    holdings::{Holding, Identity, Sides},
    kinds,
    removals::Removals,
};
use crate::{
    cluster::{StoredObject, is_live},
    engine::{Action, Allowance, Document, Engine, Form, Options, Plan, PlanJudge, RequestError, Step, Verdict},
    field::{FieldPath, Path::Root},
    manifest::{Entry, Node, Value, sorted},
    repository::{
        delivery::{Circumstances, Owner},
        discover::Standing,
        pairing::{OTHER_VERSION, OldObjects, api_version},
        render::Role,
    },
};

/// The fields that a snapshot keeps and that no update may change.
const KEPT_IMMUTABLES: [&str; 7] =
    ["spec.selector", "spec.serviceName", "spec.storageClassName", "spec.clusterIP", "roleRef", "value", "handler"];

/// Where old objects come from.
#[derive(Clone, Copy)]
pub enum Past<'a> {
    /// From the base if there is one, and else from the state.
    Recalled,
    /// From the manifests that the user gives, and else from the state.
    Given(&'a OldObjects<'a>),
    /// Every object is created.
    Forgotten,
}

#[derive(Default)]
pub struct Memory<'a> {
    pub old: Option<Arc<Document<'a>>>,
    /// Why an old object that exists cannot be judged by.
    pub unusable: Option<&'static str>,
    /// Without `old`: the new object with what a snapshot tells of the old one.
    pub sketch: Option<Arc<Document<'a>>>,
    pub exists: bool,
    pub owner: Owner,
    /// The base has an object of its name, even if that is deleted first.
    pub was_there: bool,
    pub is_unchanged: bool,
}

pub struct History<'a, 's> {
    pub sides: &'s Sides<'a>,
    pub removals: &'s Removals<'a>,
    pub past: Past<'a>,
    pub options: &'a Options,
}

/// What speaks of an old object, before it is known which of that could have been created.
#[derive(Default)]
struct Traces<'a> {
    former: Option<Holding<'a>>,
    is_unchanged: bool,
    stored: Option<&'a StoredObject<'a>>,
    /// The state's object, if it is whole and may be needed.
    whole: Option<Arc<Document<'a>>>,
}

impl<'a> History<'a, '_> {
    pub fn recall(&self, holdings: &[Holding<'a>]) -> Result<Vec<Memory<'a>>, RequestError> {
        if let Past::Forgotten = self.past {
            return Ok(holdings.iter().map(|_| Memory::default()).collect());
        }
        let mut traces: Vec<_> = holdings.iter().map(|holding| self.traces(holding)).collect();
        self.forget_uncreatable(holdings, &mut traces)?;
        Ok(holdings.iter().zip(traces).map(|(holding, traces)| self.memory(holding, traces)).collect())
    }

    fn traces(&self, holding: &Holding<'a>) -> Traces<'a> {
        let Some(identity) = self.sides.scopes.identity(holding) else { return Traces::default() };
        let (state, former) = (&self.sides.target.engine.state, self.former(holding, identity));
        let is_unchanged = former.is_some_and(|it| is_same(&it, holding));
        let stored = state.get(identity.1);
        let is_whole = |it: &&StoredObject| !it.is_name_only() && (state.snapshot.is_none() || is_live(it.tree()));
        let whole = stored.filter(is_whole).filter(|_| !is_unchanged && !holding.manifest.is_definition());
        let whole = whole.map(|it| Arc::new(Document::new(Ok(it.tree().clone()), Form::of_text(""))));
        Traces { former, is_unchanged, stored, whole }
    }

    /// The same object in the base. One of a loose file may have come from another.
    fn former(&self, holding: &Holding<'a>, identity: Identity<'a>) -> Option<Holding<'a>> {
        let (Sides { head, base, .. }, group) = (self.sides, holding.group);
        let all = base.in_group(identity, &group.key);
        let own = || all.iter().filter(|it| it.delivery.key == holding.delivery.key);
        let ordinary = || all.iter().find(|it| it.manifest.role == Role::Ordinary).or(all.first());
        let moved = || {
            let mut gone = base.anywhere(identity).filter(|it| head.in_group(identity, &it.group.key).is_empty());
            // One overlay is not the old self of another, nor is a base that of each of its new overlays.
            let is_plain = |it: &Holding| !it.delivery.is_build();
            let is_only_heir =
                |it: &Holding| head.anywhere(identity).nth(1).is_none() && (is_plain(it) || is_plain(holding));
            gone.next().filter(|it| {
                group.standing == Standing::Loose && gone.next().is_none() && (is_only_heir(it) || is_same(it, holding))
            })
        };
        own().find(|it| is_same(it, holding)).or_else(|| own().next_back()).or_else(ordinary).or_else(moved).copied()
    }

    /// An object that no server takes is not in the cluster, whatever git or a written state says.
    fn forget_uncreatable(&self, holdings: &[Holding<'a>], traces: &mut [Traces<'a>]) -> Result<(), RequestError> {
        let (mut steps, mut asked) = (Vec::new(), Vec::new());
        for (index, (holding, Traces { former, is_unchanged, whole, .. })) in holdings.iter().zip(&*traces).enumerate()
        {
            let of_git = former.filter(|_| !is_unchanged).map(|it| (it, it.manifest.document.clone(), true));
            let of_state = whole.clone().filter(|it| !it.object().is_some_and(is_live)).map(|it| (*holding, it, false));
            for (Holding { delivery, manifest, .. }, document, is_of_git) in of_git.into_iter().chain(of_state) {
                let known = Circumstances {
                    is_namespaced: self.sides.scopes.is_namespaced(manifest),
                    ..Circumstances::default()
                };
                steps.push(Step { document, action: Action::Create, ..delivery.tool.step(manifest, &known) });
                asked.push((index, is_of_git));
            }
        }
        let of_base = kinds::of_base(self.sides, &steps);
        let verdicts = judge_apart(of_base.as_ref().unwrap_or(self.sides.target.engine), self.options, steps)?;
        for ((index, is_of_git), verdict) in asked.into_iter().zip(verdicts) {
            let (traces, is_refused) = (&mut traces[index], verdict.errors.iter().any(|error| !error.is_unknown_kind));
            match is_of_git {
                true if is_refused => traces.former = None,
                false if is_refused => traces.whole = None,
                _ => {}
            }
        }
        Ok(())
    }

    fn memory(&self, holding: &Holding<'a>, Traces { former, is_unchanged, stored, whole }: Traces<'a>) -> Memory<'a> {
        let (Holding { manifest, delivery, group, .. }, scopes) = (*holding, &self.sides.scopes);
        let Some(identity) = scopes.identity(holding) else { return Memory::default() };
        if self.removals.deleted.contains(&identity) {
            return Memory { was_there: true, ..Memory::default() };
        }
        let is_defined =
            manifest.defined_kind().is_some_and(|(group, kind)| scopes.discovery.is_namespaced(group, kind).is_some());
        let mut memory = Memory {
            exists: former.is_some() || stored.is_some() || is_defined,
            was_there: former.is_some(),
            is_unchanged,
            ..Memory::default()
        };
        // What has not changed is judged as a create unless it is known to exist, so that the base's faults stay faults.
        memory.old = former.filter(|_| !is_unchanged || stored.is_some()).map(|it| it.manifest.document.clone());
        if let Past::Given(given) = self.past {
            match given.counterpart(&scopes.discovery, &manifest.document, &group.key) {
                Ok(old) => memory.old = old.cloned(),
                Err(why) => memory.unusable = Some(why),
            }
            memory.was_there = memory.old.is_some();
            memory.is_unchanged =
                memory.old.as_ref().and_then(|it| it.object()).is_some_and(|it| sorted::equal(it, manifest.object()));
            memory.exists |= memory.was_there;
        }
        memory.owner = match (former, stored) {
            (Some(former), _)
                if former.delivery.key == delivery.key || former.delivery.tool.prunes(former.manifest) =>
            {
                Owner::Unknown
            }
            (Some(former), _) if former.manifest.role == Role::Ordinary => former.delivery.tool.owner(),
            (None, Some(stored)) => Owner::by_marks(stored.tree(), is_live(stored.tree())),
            _ => Owner::Unknown,
        };
        if let Some(rival) = self.rival(holding, identity) {
            (memory.exists, memory.owner) = (true, rival.delivery.tool.owner());
            if former.is_none_or(|it| it.delivery.key != delivery.key) {
                (memory.old, memory.is_unchanged) =
                    (Some(rival.manifest.document.clone()), sorted::equal(rival.manifest.object(), manifest.object()));
            }
        }
        if memory.old.take_if(|old| api_version(old) != api_version(&manifest.document)).is_some() {
            memory.unusable = Some(OTHER_VERSION);
        } else if memory.old.is_none() && !is_unchanged {
            memory.old = whole.filter(|old| api_version(old) == api_version(&manifest.document)).map(as_live);
            memory.sketch =
                stored.filter(|_| memory.old.is_none()).and_then(|stored| sketch(&manifest.document, stored));
        }
        memory
    }

    /// Another delivery that sends the same object, and has it first.
    fn rival(&self, holding: &Holding<'a>, identity: Identity<'a>) -> Option<Holding<'a>> {
        let key = &holding.group.key;
        let claims = self.sides.head.in_group(identity, key).iter().filter(|it| !it.delivery.tool.is_hook(it.manifest));
        let is_new = |it: &Holding| {
            self.sides.base.in_group(identity, key).iter().all(|old| old.delivery.key != it.delivery.key)
        };
        let first = claims.min_by_key(|it| (it.manifest.role != Role::Ordinary, is_new(it)))?;
        (first.index != holding.index).then_some(*first)
    }
}

fn is_same(a: &Holding, b: &Holding) -> bool {
    Arc::ptr_eq(&a.manifest.document, &b.manifest.document) || sorted::equal(a.manifest.object(), b.manifest.object())
}

/// An object of the state is what the cluster holds, and no manifest that was applied, so an apply keeps its fields.
fn as_live(mut document: Arc<Document>) -> Arc<Document> {
    let written = Arc::make_mut(&mut document).tree.as_mut().ok().filter(|object| !is_live(object));
    if let Some(Node { value: Value::Map(entries), .. }) = written.and_then(|object| object.get_mut("metadata")) {
        entries.push(Entry::new("resourceVersion", Value::String("1".into()).into()));
    }
    document
}

/// `None` if the stored object agrees with the new one in all that may not change.
fn sketch<'a>(new: &Document<'a>, stored: &StoredObject<'a>) -> Option<Arc<Document<'a>>> {
    let (mut tree, mut differs) = (None, false);
    for path in KEPT_IMMUTABLES.map(|field| FieldPath::from(Root(field))) {
        let Some(kept) = path.steps().try_fold(stored.tree(), |node, step| node.child(step)) else { continue };
        if let Some(own) = tree.get_or_insert(new.object()?.clone()).descend_mut(path.steps()) {
            differs |= !sorted::equal(own, kept);
            *own = kept.clone();
        }
    }
    tree.filter(|_| differs).map(|tree| Arc::new(Document::new(Ok(tree), Form::of_text(""))))
}

/// Each step by itself, and without admission.
pub fn judge_apart(engine: &Engine, options: &Options, steps: Vec<Step>) -> Result<Vec<Verdict>, RequestError> {
    let steps = steps.into_iter().enumerate().map(|(cluster, step)| Step { cluster, ..step }).collect();
    let allowance = &Allowance::new(usize::MAX, usize::MAX);
    let judge = PlanJudge { admits: false, is_parallel: true, ..PlanJudge::new(engine, options, allowance) };
    Ok(judge.judge(&Plan { steps, ..Plan::default() })?.into_iter().flatten().collect())
}
