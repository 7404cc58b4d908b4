//! The user's own arguments for `helm` and `kustomize`. Those that are listed here neither read files, nor use the
//! network, nor start programs, so a repository's settings may give them too.

use std::path::PathBuf;

const HELM_SWITCHES: [&str; 6] =
    ["--include-crds", "--skip-crds", "--skip-tests", "--no-hooks", "--is-upgrade", "--skip-schema-validation"];
const HELM_OPTIONS: [&str; 7] =
    ["--set", "--set-string", "--set-json", "--set-literal", "--api-versions", "-a", "--kube-version"];
/// Their effect is had without them: charts are inflated, and files may be anywhere in the repository.
const KUSTOMIZE_NEEDLESS: [&str; 4] =
    ["--enable-helm", "--load-restrictor", "LoadRestrictionsNone", "LoadRestrictionsRootOnly"];
const KUSTOMIZE_HARMLESS: [&str; 4] = ["--reorder", "legacy", "none", "--enable-managedby-label"];

#[derive(Clone, Default)]
pub struct HelmArguments {
    pub release_name: Option<String>,
    pub namespace: Option<String>,
    pub values: Vec<PathBuf>,
    pub others: Vec<String>,
    /// The first that is not known to be harmless.
    pub unconfined: Option<String>,
}

#[derive(Clone, Default)]
pub struct KustomizeArguments {
    pub others: Vec<String>,
    pub unconfined: Option<String>,
}

impl HelmArguments {
    pub fn has_values(&self) -> bool {
        !self.values.is_empty() || self.others.iter().any(|it| it.starts_with("--set"))
    }

    pub fn parse(arguments: &[String]) -> Self {
        let (mut parsed, mut arguments) = (Self::default(), arguments.iter());
        while let Some(argument) = arguments.next() {
            let (flag, joined) = argument.split_once('=').map_or((&**argument, None), |(flag, it)| (flag, Some(it)));
            let mut value = || joined.or_else(|| arguments.next().map(String::as_str)).unwrap_or_default().to_owned();
            match flag {
                "--values" | "-f" => parsed.values.extend(value().split(',').map(PathBuf::from)),
                "--namespace" | "-n" => parsed.namespace = Some(value()),
                "--name-template" => parsed.release_name = Some(value()),
                _ if HELM_OPTIONS.contains(&flag) => parsed.others.push(format!("{flag}={}", value())),
                _ if HELM_SWITCHES.contains(&flag) => parsed.others.push(argument.clone()),
                _ if !flag.starts_with('-') && parsed.unconfined.is_none() => {
                    parsed.release_name = Some(argument.clone());
                }
                _ => {
                    parsed.unconfined.get_or_insert_with(|| flag.to_owned());
                    parsed.others.push(argument.clone());
                }
            }
        }
        parsed
    }
}

impl KustomizeArguments {
    pub fn parse(arguments: &[String]) -> Self {
        let is_among = |argument: &str, words: &[&str]| argument.split('=').all(|word| words.contains(&word));
        let others: Vec<_> = arguments.iter().filter(|it| !is_among(it, &KUSTOMIZE_NEEDLESS)).cloned().collect();
        Self { unconfined: others.iter().find(|it| !is_among(it, &KUSTOMIZE_HARMLESS)).cloned(), others }
    }
}
