//! An error or a warning, as every format tells it.

use std::{
    borrow::Cow,
    collections::HashMap,
    fmt::{self, Display},
};

use crate::{
    ObjectReference, Operation, Position, Verdict, Warning,
    cli::{releases, warning_flags::WarningFlags},
    engine::releases::{CANNOT_BE_RECREATED, NEWLY_REFUSED},
    repository::review::{NOT_RENDERED, UNKNOWN_KIND},
};

pub struct Finding<'a> {
    pub verdict: &'a Verdict,
    /// `None` for an error.
    warning: Option<&'a Warning>,
    /// The error's type or the warning's code.
    pub code: &'static str,
    pub rule: &'a str,
    pub field: &'a str,
    pub value: &'a str,
    pub detail: Cow<'a, str>,
    releases: &'a [&'static str],
    /// The file that the position is in.
    pub source: &'a str,
    pub position: Option<Position>,
    pub is_preexisting: bool,
    is_of_unknown_kind: bool,
}

impl<'a> Finding<'a> {
    /// In the order of the text.
    pub fn all_of(verdict: &'a Verdict) -> Vec<Self> {
        let source = |own: &'a str| if own.is_empty() { &verdict.source } else { own };
        let errors = verdict.errors.iter().map(|error| Self {
            verdict,
            warning: None,
            code: error.code(),
            rule: &error.rule,
            field: &error.field,
            value: &error.bad_value,
            detail: match error.plugin {
                "" => Cow::Borrowed(&error.detail),
                plugin => format!("{plugin}: {}", error.detail).into(),
            },
            releases: &error.releases,
            source: source(&error.source),
            position: error.position,
            is_preexisting: error.preexisting,
            is_of_unknown_kind: error.is_unknown_kind,
        });
        let warnings = verdict.warnings.iter().map(|warning| Self {
            verdict,
            warning: Some(warning),
            code: warning.code,
            rule: &warning.rule,
            field: &warning.field,
            value: "",
            detail: Cow::Borrowed(&warning.detail),
            releases: &warning.releases,
            source: source(&warning.source),
            position: warning.position,
            is_preexisting: warning.preexisting,
            is_of_unknown_kind: warning.code == UNKNOWN_KIND,
        });
        let mut findings: Vec<_> = errors.chain(warnings).collect();
        findings.sort_by_key(|finding| finding.position);
        findings.extend((verdict.omitted_errors > 0).then(|| Self {
            verdict,
            warning: None,
            code: "omitted-errors",
            rule: "",
            field: "",
            value: "",
            detail: format!("has {} more errors", verdict.omitted_errors).into(),
            releases: &[],
            source: &verdict.source,
            position: verdict.position,
            is_preexisting: verdict.errors.iter().all(|error| error.preexisting),
            is_of_unknown_kind: false,
        }));
        findings
    }

    /// The findings of each cause, such as one line of a base that ten overlays use, or one unknown kind.
    pub fn by_cause(verdicts: &'a [Verdict]) -> Vec<Vec<Self>> {
        let (mut causes, mut places) = (Vec::<Vec<Self>>::new(), HashMap::new());
        for finding in verdicts.iter().flat_map(Self::all_of) {
            let object = &finding.verdict.object;
            let (source, position, what) = match finding.code {
                _ if finding.is_of_unknown_kind => ("", None, format!("{} {}", object.api_version, object.kind)),
                NOT_RENDERED if finding.rule.is_empty() => ("", None, finding.detail.to_string()),
                NOT_RENDERED => ("", None, String::new()),
                _ => (finding.source, finding.position, finding.detail.to_string() + finding.value),
            };
            let key = (finding.code, finding.rule, finding.releases, finding.is_preexisting, source, position, what);
            let is_same_object =
                |place: &usize| causes[*place].last().is_some_and(|it| std::ptr::eq(it.verdict, finding.verdict));
            match places.get(&key).filter(|place| !is_same_object(place)) {
                Some(place) => causes[*place].push(finding),
                None => {
                    places.insert(key, causes.len());
                    causes.push(vec![finding]);
                }
            }
        }
        causes
    }

    pub fn is_error(&self) -> bool {
        self.warning.is_none()
    }

    pub fn fails(&self, flags: &WarningFlags) -> bool {
        self.warning.is_none_or(|warning| flags.fails_on(warning))
    }

    pub fn level(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    /// The releases that have it, what that means in an upgrade, and whether it is new; to follow a sentence.
    pub fn scope(&self) -> String {
        let releases = releases::in_words(self.releases);
        let scope = match self.code {
            _ if releases.is_empty() => releases,
            NEWLY_REFUSED => format!(" (refused in {releases})"),
            CANNOT_BE_RECREATED => format!(" (keeps running and can be updated, but cannot be created in {releases})"),
            _ => format!(" (in {releases})"),
        };
        scope + if self.is_preexisting { " (already in the base)" } else { "" }
    }

    /// `path:line:column`.
    pub fn location(&self) -> String {
        self.position.map_or_else(|| self.source.to_owned(), |at| format!("{}:{}:{}", self.source, at.line, at.column))
    }
}

impl Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for part in [self.field, self.value].iter().filter(|part| !part.is_empty()) {
            write!(f, "{part}: ")?;
        }
        write!(f, "{}{}", self.detail, self.scope())
    }
}

/// Its object, or for a build that gave none, that build.
pub fn subject(verdict: &Verdict) -> &ObjectReference {
    verdict
        .deployed_by
        .last()
        .filter(|it| verdict.object.kind.is_empty() && it.api_version.is_empty())
        .unwrap_or(&verdict.object)
}

/// `Deployment web`, or what is known of it.
pub fn title(object: &ObjectReference) -> String {
    match (&*object.kind, &*object.name) {
        ("", _) => "document".to_owned(),
        (kind, "") => kind.to_owned(),
        (kind, name) => format!("{kind} {name}"),
    }
}

/// `Deployment shop/web`.
pub fn qualified_title(object: &ObjectReference) -> String {
    let ObjectReference { kind, namespace, name, .. } = object;
    if [kind, namespace, name].iter().any(|part| part.is_empty()) {
        title(object)
    } else {
        format!("{kind} {namespace}/{name}")
    }
}

/// The same with its operation, unless that is a create.
pub fn title_with_operation(verdict: &Verdict) -> String {
    let operation = match verdict.operation {
        Operation::Update => " (update)",
        Operation::Delete => " (delete)",
        Operation::Create => "",
    };
    title(subject(verdict)) + operation
}

/// `prod: Kustomization flux-system/apps > HelmRelease shop/web`, or nothing for an object that is judged alone.
pub fn provenance(verdict @ Verdict { cluster, deployed_by, .. }: &Verdict) -> String {
    let way = Vec::from_iter(deployed_by.iter().filter(|it| *it != subject(verdict)).map(qualified_title)).join(" > ");
    [&**cluster, &way].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

/// Names the other objects that have a cause.
pub fn others(findings: &[Finding]) -> Option<String> {
    // What was not rendered is named in full.
    const MOST_NAMED: usize = 5;
    let (first, rest) = findings.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let name = |Finding { verdict, .. }: &Finding| match (
        verdict.object.kind.is_empty(),
        verdict.cluster == first.verdict.cluster,
    ) {
        (true, _) => verdict.source.clone(),
        (false, true) => qualified_title(&verdict.object),
        (false, false) => format!(
            "{} in {}",
            qualified_title(&verdict.object),
            if verdict.cluster.is_empty() { "no cluster" } else { &verdict.cluster }
        ),
    };
    let names: Vec<_> =
        rest.iter().take(if first.code == NOT_RENDERED { usize::MAX } else { MOST_NAMED }).map(name).collect();
    Some(format!(
        "and {} more: {}{}",
        rest.len(),
        names.join(", "),
        if names.len() < rest.len() { ", ..." } else { "" }
    ))
}
