//! From flags and settings to what is asked of a repository.

use std::{
    error::Error,
    io::{self, IsTerminal},
    path::PathBuf,
};

use globset::GlobSet;

use super::{
    console::{announce, warn},
    run_flags::{ApplyMethod, RunFlags, Strictness},
    settings_flags::FromSettings,
};
use crate::{
    Apply, Cluster, FieldValidation, Options, User,
    engine::{Method, Sender},
    repository::{
        BaseChoice, Engines, HelmArguments, KustomizeArguments, Renderer, Request, files::named::STANDARD_INPUT,
        variables,
    },
};

impl RunFlags {
    /// Fills in what the flags leave open, and refuses those that do not go together.
    pub fn complete(&mut self) -> Result<(), &'static str> {
        if self.paths.is_empty() {
            if io::stdin().is_terminal() {
                return Err("no input: name a file or folder, such as '.', or pipe manifests in");
            }
            self.paths.push(STANDARD_INPUT.into());
        }
        let has_standard_input = |paths: &[PathBuf]| paths.iter().any(|path| path == STANDARD_INPUT);
        if has_standard_input(&self.paths) && has_standard_input(&self.old) {
            return Err("standard input cannot be both the old and the new manifests; name a path for one");
        }
        if self.field_manager.is_some() && !matches!(self.apply, Some(ApplyMethod::Server)) {
            warn("--field-manager does nothing without --apply server");
        }
        self.engine.admission.get_or_insert(true);
        Ok(())
    }

    pub fn request<'a>(
        &'a self,
        FromSettings { settings, helm, .. }: &'a FromSettings,
    ) -> Result<Request<'a>, Box<dyn Error>> {
        let (flags, excluded) = (&self.repository, GlobSet::new(&self.exclude)?);
        let engine =
            |state| self.engine.engine_without(&excluded, state, self.namespace.as_deref().unwrap_or_default());
        let given = engine(&self.engine.state)?;
        self.engine.check_definitions(&given)?;
        let with_state = settings.clusters.iter().filter(|it| {
            !it.state.is_empty() && flags.only_cluster.as_ref().is_none_or(|name| *name == it.registration.name)
        });
        let named = with_state
            .map(|it| Ok((it.registration.name.clone(), engine(&it.state)?)))
            .collect::<Result<_, Box<dyn Error>>>()?;

        // The tools of deliveries borrow it until the program ends.
        let options: &Options = Box::leak(Box::new(self.options()));
        let mut sender = Sender::of(options)?;
        if self.apply.is_none() {
            sender.method = Method::EitherApply;
        }
        let substitutes = flags.substitute || !flags.var.is_empty() || !flags.vars.is_empty();
        Ok(Request {
            paths: &self.paths,
            old_paths: &self.old,
            base: self.base.as_deref().map(BaseChoice::from).unwrap_or_default(),
            skipped: &self.skip,
            only_cluster: flags.only_cluster.as_deref(),
            one_cluster: self.one_cluster,
            renders: flags.render != Some(false),
            renderer: Renderer::new(
                given.limits,
                KustomizeArguments::parse(&flags.kustomize_arg),
                flags.fetch,
                announce,
            ),
            helm: helm.clone().unwrap_or_else(|| HelmArguments::parse(&flags.helm_arg)),
            variables: substitutes.then(|| variables::read(&flags.vars, &flags.var)).transpose()?,
            engines: Engines { stateless: given.without_state(), given, named },
            admits: self.engine.admission != Some(false),
            excluded,
            settings,
            options,
            sender,
        })
    }

    fn options(&self) -> Options {
        let cluster = &self.cluster;
        Options {
            namespace: self.namespace.clone().unwrap_or_default(),
            field_validation: match self.field_validation {
                Strictness::Strict => FieldValidation::Strict,
                Strictness::Warn => FieldValidation::Warn,
                Strictness::Ignore => FieldValidation::Ignore,
            },
            skip_unknown_kinds: self.skip_unknown_kinds,
            cluster: Cluster {
                deny_privileged: cluster.deny_privileged,
                service_cidrs: cluster.service_cidrs.clone(),
                node_port_range: cluster.node_port_range.clone().unwrap_or_default(),
                used_cluster_ips: cluster.used_cluster_ips.clone(),
                used_node_ports: cluster.used_node_ports.iter().copied().map(i32::from).collect(),
            },
            user: User { name: self.user.clone().unwrap_or_default(), groups: self.groups.clone() },
            apply: match self.apply {
                Some(ApplyMethod::Client) => Some(Apply::ClientSide),
                Some(ApplyMethod::Server) => Some(Apply::ServerSide),
                Some(ApplyMethod::Replace) | None => None,
            },
            field_manager: self.field_manager.clone().unwrap_or_default(),
            force_conflicts: self.force_conflicts,
            ..Options::default()
        }
    }
}
