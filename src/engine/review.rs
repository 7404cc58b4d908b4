//! What a live API server cannot say of an object that it is about to store: that a later release would refuse it, or
//! that its Pods will never be made.

use std::borrow::Cow;

use super::{
    calls::SingleCall,
    document::{Document, Form},
    error::RequestError,
    guard::in_any_cluster,
    options::Options,
    pipeline::Old,
    serving::Objection,
    setup::Engine,
    validator::GENERATED_UID,
    verdict::Verdict,
};
use crate::{
    dependents,
    field::{FieldError, Warning},
    manifest::{FieldValidation, Limits, Node, Text},
    release::Release,
};

/// The levels of an `AdmissionReview` above its objects.
const ENVELOPE_DEPTH: usize = 2;

pub(crate) struct Review {
    /// By the cluster's own release.
    pub verdict: Verdict,
    /// Whether only the later release refuses the request.
    pub breaks_later: bool,
    pub concerns: Vec<Concern>,
}

pub(crate) struct Concern {
    pub text: String,
    /// The request brings it in: the old object, if there is one, does not have it.
    pub is_new: bool,
    /// It rests on a state that may have changed since it was read.
    pub is_doubted: bool,
    /// The release that has the problem, and the problem. Its words may change with the count of replicas.
    problem: Option<(Release, Problem)>,
}

enum Problem {
    Refused(FieldError),
    Warned(Warning),
}

impl Concern {
    /// One that no request is denied for.
    pub fn remark(text: String) -> Self {
        Self { text, is_new: false, is_doubted: false, problem: None }
    }

    fn of(release: Release, lead: &str, problem: Problem) -> Self {
        let text = match &problem {
            Problem::Refused(error) => format!("{lead}{}: {error}", error.field),
            Problem::Warned(Warning { field, detail, .. }) => format!("{lead}{field}: {detail}"),
        };
        Self { text, is_new: true, is_doubted: false, problem: Some((release, problem)) }
    }

    pub fn objection(&self) -> Option<Objection<'_>> {
        self.problem.as_ref().map(|(_, problem)| match problem {
            Problem::Refused(error) => error.into(),
            Problem::Warned(Warning { plugin, rule, code, field, .. }) => Objection { plugin, rule, code, field },
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        let Some(((release, ours), (other_release, theirs))) = self.problem.as_ref().zip(other.problem.as_ref()) else {
            return false;
        };
        release == other_release
            && match (ours, theirs) {
                (Problem::Refused(ours), Problem::Refused(theirs)) => ours.is_like(theirs),
                (Problem::Warned(ours), Problem::Warned(theirs)) => ours.is_like(theirs),
                _ => false,
            }
    }
}

impl Engine {
    /// Reviews the objects in the text of an `AdmissionReview`. `uid` is the one that the server gave a new object.
    /// Unless the state `is_trusted`, what rests on its snapshot is doubted.
    pub(crate) fn review(
        &self,
        (text, uid): (&str, Option<&str>),
        options: &Options,
        later: Option<Release>,
        is_trusted: bool,
    ) -> Result<Review, RequestError> {
        let mut review = self.review_by_state((text, uid), options, later)?;
        if !is_trusted
            && review.concerns.iter().any(|concern| concern.is_new)
            && let Some(engine) = self.without_snapshot()
        {
            let lasting = engine.review_by_state((text, uid), options, later)?.concerns;
            review.concerns.iter_mut().for_each(|it| it.is_doubted = !lasting.iter().any(|other| other.is_like(it)));
        }
        Ok(review)
    }

    fn review_by_state(
        &self,
        (text, uid): (&str, Option<&str>),
        options: &Options,
        later: Option<Release>,
    ) -> Result<Review, RequestError> {
        // What the server derived from its uid, as a Job's selector, must fit the one that stands for it here.
        let uid = uid.filter(|uid| uid.len() == GENERATED_UID.len());
        let text = uid.map_or(text.into(), |uid| Cow::from(text.replace(uid, GENERATED_UID)));
        let (object, old) = self.objects_under_review(&text)?;

        let mut now = in_any_cluster(options);
        (now.admission, now.field_validation, now.skip_unknown_kinds) = (true, FieldValidation::Warn, true);
        let then = later.map(|release| Options { kubernetes_version: release.name().to_owned(), ..now.clone() });
        let call = |options| {
            let mut call = SingleCall::new(self, options)?;
            call.pipeline.forget_service_ranges(options).map(|()| call)
        };
        let reviewers = Reviewers { now: call(&now)?, later: then.as_ref().map(call).transpose()? };

        let mut review = reviewers.review(&object, old.as_ref())?;
        if let Some(old) = old.as_ref().filter(|_| !review.concerns.is_empty()) {
            let earlier = reviewers.review(old, Some(old))?.concerns;
            for concern in &mut review.concerns {
                concern.is_new = !earlier.iter().any(|it| it.is_like(concern));
            }
        }
        Ok(review)
    }

    fn objects_under_review<'a>(&self, text: &'a str) -> Result<(Document<'a>, Option<Document<'a>>), RequestError> {
        let limits = Limits {
            object_bytes: self.limits.object_bytes.saturating_mul(2),
            values: self.limits.values.saturating_mul(2),
            depth: (self.limits.depth + ENVELOPE_DEPTH).min(Limits::DEEPEST),
        };
        let form = Form::of_text(text);
        let review = Text::new(text).json(limits).map_err(|it| RequestError::invalid(it.detail))?;
        let member = |name| {
            let node: &Node = review.get("request")?.get(name).filter(|node| !node.is_null())?;
            Some(Document::new(Ok(node.clone()), form.clone()))
        };
        Ok((member("object").ok_or_else(|| RequestError::invalid("request.object is required"))?, member("oldObject")))
    }
}

struct Reviewers<'a> {
    now: SingleCall<'a>,
    later: Option<SingleCall<'a>>,
}

impl Reviewers<'_> {
    fn review(&self, object: &Document, old: Option<&Document>) -> Result<Review, RequestError> {
        let old = old.map(|old| Old::new(old, "")).transpose()?;
        let judge = |call: &SingleCall, old| call.judge_unbooked(&call.submission(object, old));
        let (verdict, release) = (judge(&self.now, old)?, self.now.pipeline.context.target.release());
        let lead = format!("Kubernetes {release} refuses this: ");
        let mut concerns: Vec<_> =
            errors(&verdict).map(|it| Concern::of(release, &lead, Problem::Refused(it.clone()))).collect();
        let refusals = verdict.warnings.iter().filter(|warning| warning.code == dependents::REFUSED);
        concerns.extend(refusals.map(|warning| Concern::of(release, "", Problem::Warned(warning.clone()))));

        let mut breaks_later = false;
        if let Some(later) = &self.later {
            let release = later.pipeline.context.target.release();
            let (mut breaks, mut lead) = (added(&verdict, &judge(later, old)?), "will refuse this");
            breaks_later = !breaks.is_empty();
            if old.is_some() && !breaks_later {
                (breaks, lead) = (added(&judge(&self.now, None)?, &judge(later, None)?), "could not create this again");
            }
            let lead = format!("Kubernetes {release} {lead}: ");
            concerns.extend(breaks.into_iter().map(|problem| Concern::of(release, &lead, problem)));
        }
        Ok(Review { verdict, breaks_later, concerns })
    }
}

/// The errors of validation. The server has run its own plugins, on a state that is fresher than ours.
fn errors(verdict: &Verdict) -> impl Iterator<Item = &FieldError> {
    verdict.errors.iter().filter(|error| error.plugin.is_empty())
}

/// What `later` refuses and `now` does not. kubectl makes an error of a field that a release no longer has.
fn added(now: &Verdict, later: &Verdict) -> Vec<Problem> {
    let is_unknown = |warning: &&Warning| warning.code == "unknown-field";
    let refused = errors(later).filter(|error| errors(now).all(|it| it.field != error.field));
    let unknown = later.warnings.iter().filter(is_unknown);
    let gone = unknown.filter(|warning| now.warnings.iter().filter(is_unknown).all(|it| it.field != warning.field));
    refused.cloned().map(Problem::Refused).chain(gone.cloned().map(Problem::Warned)).collect()
}
