//! Puts what controllers would make of an object through the server's steps.

use super::{context::ResourceRequest, steps};
use crate::{
    admission::{self, AdmissionRequest, Charges, Ledger, Subject},
    cluster::{ClusterState, ObjectKey},
    dependents::{self, Dependent, NAME, Surge},
    engine::validator::Reading,
    field::{DependentRefusal, Errors, FieldError, FieldPath, Findings, Note, Path::Root, Warning, Warnings},
    interrupt,
    manifest::{FieldValidation, Node},
    model::core_v1::Pod,
};

/// What judging one dependent costs, whatever its size.
const BYTES_PER_DEPENDENT: usize = 2 << 10;

/// What has become of an object's dependents, and of theirs. All paths are those of the object.
#[derive(Default)]
pub struct Dependents {
    /// They are those of an old object, and use their share whatever admission would say of them now.
    exist: bool,
    warnings: Vec<Warning>,
    /// Of those that stay, and of those that end by themselves.
    lasting: Charges,
    passing: Charges,
    /// Of a single one of the Pods.
    one_pod: Charges,
    surge: Option<Surge>,
    notes: Vec<Note>,
}

impl Dependents {
    /// For the object that was sent. The dependents of its old self give back what they use.
    pub fn of_sent(call: &ResourceRequest, subject: &dyn Subject) -> Self {
        let request = &call.request;
        if subject.metadata().is_some_and(|it| dependents::is_made_by_a_workload(request.resource.kind, it)) {
            return Self::default();
        }
        let mut made = Self::of(call, subject, false);
        made.surge = subject.typed().filter(|_| made.has_charges()).and_then(|(new, old)| Surge::of(new, old));
        let held = || request.cluster.as_given().get(request.cluster.judged).map(|held| held.tree());
        if made.has_charges()
            && let Some(object) = request.old.or_else(held)
        {
            made.give_back(call, object);
        }
        made
    }

    /// Takes off what the dependents of an old object use, and gives what that object itself does.
    pub fn give_back(&mut self, call: &ResourceRequest, object: &Node) -> Charges {
        let cluster = ClusterState { judged: ObjectKey::default(), ..call.request.cluster };
        let request = AdmissionRequest { object, old: None, is_delete: false, cluster, ..call.request };
        let reading = Reading { field_validation: FieldValidation::Ignore, ..call.reading };
        let unheard = &mut Findings::new(request.target());
        let Some(mut old) = call.kind.decode(&request, reading, unheard) else { return Charges::default() };
        old.prepare(&request, &mut unheard.warnings);
        let earlier = Self::of(&ResourceRequest { request, ..*call }, &*old, true);
        self.lasting.replace(&earlier.lasting);
        self.passing.replace(&earlier.passing);
        admission::charges(&request, &*old, &mut unheard.errors)
    }

    fn of(owner: &ResourceRequest, subject: &dyn Subject, exist: bool) -> Self {
        let (mut made, budget) = (Self { exist, ..Self::default() }, &owner.pipeline.budget);
        let Some((object, _)) = subject.structs() else { return made };
        if let Some(Pod { spec, .. }) = object.downcast_ref().filter(|_| !exist) {
            let mut warnings = Warnings::new(owner.request.target());
            dependents::node::check(spec, &mut warnings);
            made.warnings = warnings.finish();
        }
        for dependent in dependents::of(object, owner.request.target(), budget) {
            if !interrupt::is_due() && budget.spend(1, BYTES_PER_DEPENDENT) {
                made.add(owner, &dependent);
            }
        }
        made
    }

    fn add(&mut self, owner: &ResourceRequest, dependent: &Dependent) {
        let (pipeline, namespace) = (owner.pipeline, owner.request.namespace);
        let Some(entry) = pipeline.discovery.entry(dependent.api_version, dependent.kind) else { return };
        let (object, user) = (Node::from(dependent.object.view()), dependent.user());
        // One Pod represents all replicas, so the request has no key, and a stored Pod of its name earns no credit.
        let request = pipeline.create(entry.resource(), (&object, namespace), &user);
        let ClusterState { source, not_yet, .. } = owner.request.cluster;
        let cluster = ClusterState { source, not_yet, ..request.cluster };
        let call = ResourceRequest {
            kind: &*entry.validator,
            request: AdmissionRequest { cluster, ..request },
            reading: Reading::new(FieldValidation::Ignore, namespace),
            pool: None,
            ..*owner
        };
        let (mut findings, mut charges) = (Findings::new(request.target()), Charges::default());
        let accepted = steps::admit(&call, &mut findings, &mut charges);
        self.notes.extend(findings.notes);
        let unevaluated =
            findings.warnings.kept().iter().filter(|it| it.code == "unevaluated-rule" && !it.rule.is_empty());
        self.notes.extend(unevaluated.map(|it| format!("for a workload's {}, {}", dependent.kind, it.detail).into()));
        let Some(accepted) = accepted.filter(|_| self.exist || findings.errors.is_empty()) else {
            return self.warnings.extend(findings.errors.kept().iter().map(|error| refusal(dependent, error)));
        };

        let Self { warnings, mut lasting, passing, one_pod, notes, .. } = Self::of(&call, &*accepted, self.exist);
        lasting.merge(charges);
        self.one_pod = if dependent.kind == "Pod" { lasting.clone() } else { one_pod };
        let of_owner = |charges: Charges| charges.times(dependent.count).with_paths(|path| dependent.origin_of(path));
        if dependent.is_passing { &mut self.passing } else { &mut self.lasting }.merge(of_owner(lasting));
        self.passing.merge(of_owner(passing));
        self.notes.extend(notes);
        self.warnings.extend(warnings.into_iter().map(|warning| {
            let origin = dependent.origin_of(&warning.path);
            warning.at(origin.at())
        }));
    }

    pub fn has_charges(&self) -> bool {
        !self.lasting.is_empty() || !self.passing.is_empty()
    }

    pub fn only_give_back(&self) -> bool {
        self.lasting.only_give_back() && self.passing.only_give_back()
    }

    /// Hands over what was found without the ledger.
    pub fn report(&mut self, findings: &mut Findings) {
        findings.notes.append(&mut self.notes);
        self.warnings.drain(..).for_each(|warning| findings.warnings.push(warning));
    }

    pub fn commit(&self, ledger: &mut Ledger, w: &mut Warnings) {
        let mut e = Errors::new(w.target());
        // A rollout has one Pod too many at its start, among the old ones, and at its end, among the new ones.
        let mut of_surge = e.scratch();
        if self.surge.is_some_and(|surge| surge.starts_now) {
            ledger.fits(&self.one_pod, &mut of_surge);
        }
        ledger.commit(&self.lasting, &mut e);
        ledger.fits(&self.passing, &mut e);
        if let Some(surge) = self.surge.filter(|_| e.is_empty()) {
            ledger.fits(&self.one_pod, &mut of_surge);
            of_surge.kept().first().into_iter().for_each(|shortfall| w.push(surge.warning(shortfall)));
        }
        for error in e.kept() {
            let detail = format!("ResourceQuota would refuse some of what is made from this, which {}", error.detail);
            w.push(Warning { plugin: "ResourceQuota", ..Warning::from_error(dependents::REFUSED, detail, error) });
        }
    }
}

fn refusal(dependent: &Dependent, error: &FieldError) -> Warning {
    let name = FieldPath::from(Root(NAME));
    let origin = if dependent.is_caused_by_name(error) { name.clone() } else { dependent.origin_of(&error.path) };
    let (kind, by) = (dependent.kind, if error.plugin.is_empty() { "validation" } else { error.plugin });
    // What is made from a name has no line of its own, so it is spelled out.
    let cause = match origin == name && error.plugin.is_empty() {
        true => format!("{} is made from this name, and as {error}", error.field),
        false => error.detail.clone(),
    };
    let detail = format!("{by} would refuse each {kind} made from this: {cause}");
    let refused = DependentRefusal { kind, field: error.field.clone(), error_type: error.error_type };
    Warning { dependent: Some(refused.into()), ..Warning::from_error(dependents::REFUSED, detail, error) }
        .at(origin.at())
}
