//! The flags of a settings file. Each holds unless the command line, or its variable, gives the flag too.

use std::{fmt::Display, path::PathBuf, str::FromStr};

use clap::{Arg, ArgMatches, Command, ValueEnum, parser::ValueSource};

use super::{
    run_flags::{RunFlags, glob},
    warning_flags::warning_code,
};
use crate::{
    Options, Release,
    field::DidYouMean,
    manifest::Node,
    repository::{
        HelmArguments, KustomizeArguments,
        settings::{Reader, Settings},
        variables,
    },
};

/// The commands whose flags the file can hold.
const COMMANDS: [&str; 2] = ["check", "upgrade"];

/// What the command line says.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub program: &'a Command,
    pub matches: &'a ArgMatches,
}

/// What the file says beside the flags of every command.
#[derive(Default)]
pub struct FromSettings {
    pub settings: Settings,
    pub from: Option<Release>,
    pub to: Option<Release>,
    /// If the file gives helm's arguments, these are they, with paths from the working folder.
    pub helm: Option<HelmArguments>,
}

impl FromSettings {
    /// Reads the file, and sets its flags. A flag that only another command has is passed over.
    pub fn read(flags: &mut RunFlags, given: Given) -> Result<Self, String> {
        let settings = match &flags.config {
            _ if flags.no_config => Settings::default(),
            Some(path) => Settings::named(path)?,
            None => Settings::found()?,
        };
        let (mut read, reader) = (Self::default(), &settings.reader);
        let flags_of = |name: &str| {
            let flags = given.program.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
            flags.filter(|flag| {
                !flag.is_hide_set()
                    && !["config", "no_config", "help", "show_secrets"].contains(&flag.get_id().as_str())
            })
        };
        for (entry, (command, matches)) in
            settings.flags.iter().flat_map(|entry| Some(entry).zip(given.matches.subcommand()))
        {
            let is_meant =
                |flag: &&Arg| flag.get_long_and_visible_aliases().is_some_and(|names| names.contains(&&*entry.key));
            match flags_of(command).find(is_meant) {
                Some(flag)
                    if matches!(
                        matches.value_source(flag.get_id().as_str()),
                        Some(ValueSource::CommandLine | ValueSource::EnvVariable)
                    ) => {}
                Some(flag) => {
                    read.set(flags, flag.get_long().unwrap_or_default(), Setting { reader, node: &entry.node })?
                }
                None if COMMANDS.into_iter().flat_map(flags_of).any(|flag| is_meant(&flag)) => {}
                None => {
                    let names: Vec<_> = COMMANDS.into_iter().flat_map(flags_of).filter_map(Arg::get_long).collect();
                    return Err(reader.fault(
                        &entry.node,
                        format_args!("there is no flag {:?}{}", entry.key, DidYouMean(&entry.key, &names)),
                    ));
                }
            }
        }
        Ok(Self { settings, ..read })
    }

    fn set(&mut self, flags: &mut RunFlags, name: &str, it: Setting) -> Result<(), String> {
        let RunFlags { engine, cluster, repository, warnings, .. } = flags;
        match name {
            "admission" => engine.admission = Some(it.switch()?),
            "allow" => warnings.allow = it.list(warning_code)?,
            "apply" => flags.apply = Some(it.choice()?),
            "as" => flags.user = Some(it.one()?),
            "as-group" => flags.groups = it.texts()?,
            "base" => flags.base = Some(it.one()?),
            "cluster" => repository.only_cluster = Some(it.one()?),
            "crds" => engine.crds = it.path_list()?,
            "deny" => warnings.deny = it.list(warning_code)?,
            "deny-privileged" => cluster.deny_privileged = it.switch()?,
            "exclude" => flags.exclude = it.globs()?,
            "fail-on-warnings" => warnings.fail_on_warnings = it.switch()?,
            "feature-gates" => engine.feature_gates = it.list(Options::feature_gate)?,
            "fetch" if it.switch()? => {
                repository.fetch = it.reader.needs_trust(it.node, "use the network").map(|()| true)?
            }
            "fetch" => {}
            "field-manager" => flags.field_manager = Some(it.one()?),
            "field-validation" => flags.field_validation = it.choice()?,
            "force-conflicts" => flags.force_conflicts = it.switch()?,
            "from" => self.from = Some(it.one()?),
            "helm-arg" => self.helm = Some(it.helm_arguments()?),
            "kubernetes-version" => engine.kubernetes_version = Some(it.one()?),
            "kustomize-arg" => repository.kustomize_arg = it.kustomize_arguments()?,
            "max-depth" => engine.max_depth = it.limit(crate::Limits::DEEPEST)?,
            "max-object-bytes" => engine.max_object_bytes = it.limit(usize::MAX)?,
            "max-values" => engine.max_values = it.limit(usize::MAX)?,
            "namespace" => flags.namespace = Some(it.one()?),
            "node-port-range" => cluster.node_port_range = Some(it.one()?),
            "old" => flags.old = it.reader.paths(it.node)?,
            "one-cluster" => flags.one_cluster = it.switch()?,
            "only-new" => flags.only_new = it.switch()?,
            "output" => flags.output = it.choice()?,
            "render" => repository.render = Some(it.switch()?),
            "schemas" => engine.schemas = it.path_list()?,
            "service-cidrs" => cluster.service_cidrs = it.list(str::parse)?,
            "skip" => flags.skip = it.list(str::parse)?,
            "skip-unknown-kinds" => flags.skip_unknown_kinds = it.switch()?,
            "state" => engine.state = it.path_list()?,
            "state-is-complete" => engine.state_is_complete = it.switch()?,
            "substitute" => repository.substitute = it.switch()?,
            "to" => self.to = Some(it.one()?),
            "used-cluster-ips" => cluster.used_cluster_ips = it.list(str::parse)?,
            "used-node-ports" => cluster.used_node_ports = it.list(str::parse)?,
            "var" => {
                repository.var =
                    it.texts()?.iter().map(|text| it.checked(variables::assignment(text))).collect::<Result<_, _>>()?
            }
            "vars" => repository.vars = it.reader.paths(it.node)?,
            _ => return Err(it.reader.fault(it.node, "give this flag on the command line")),
        }
        Ok(())
    }
}

/// The value of one flag in the file.
#[derive(Clone, Copy)]
struct Setting<'a> {
    reader: &'a Reader,
    node: &'a Node<'static>,
}

impl Setting<'_> {
    fn checked<T>(self, parsed: Result<T, impl Display>) -> Result<T, String> {
        parsed.map_err(|why| self.reader.fault(self.node, why))
    }

    fn switch(self) -> Result<bool, String> {
        self.reader.switch(self.node)
    }

    fn texts(self) -> Result<Vec<String>, String> {
        self.reader.texts(self.node)
    }

    fn one<T: FromStr<Err: Display>>(self) -> Result<T, String> {
        match &self.texts()?[..] {
            [only] => self.checked(only.parse()),
            _ => Err(self.reader.fault(self.node, "write one value here")),
        }
    }

    fn choice<T: ValueEnum>(self) -> Result<T, String> {
        let names = T::value_variants().iter().filter_map(T::to_possible_value).map(|it| it.get_name().to_owned());
        self.checked(
            T::from_str(&self.one::<String>()?, true)
                .map_err(|_| format!("write one of: {}", Vec::from_iter(names).join(", "))),
        )
    }

    fn limit(self, most: usize) -> Result<usize, String> {
        self.checked(Some(self.one()?).filter(|limit| (1..=most).contains(limit)).ok_or("this limit is out of range"))
    }

    /// As on the command line, a comma parts values too.
    fn list<T, E: Display>(self, parse: impl Fn(&str) -> Result<T, E>) -> Result<Vec<T>, String> {
        self.texts()?.iter().flat_map(|text| text.split(',')).map(|text| self.checked(parse(text))).collect()
    }

    fn path_list(self) -> Result<Vec<PathBuf>, String> {
        self.list(PathBuf::from_str)?.iter().map(|path| self.reader.path(self.node, path)).collect()
    }

    /// Each holds as it is written, and from the file's folder.
    fn globs(self) -> Result<Vec<globset::Glob>, String> {
        let folder = globset::escape(&self.reader.real_folder.to_string_lossy());
        let patterns =
            self.texts()?.into_iter().flat_map(|it| [format!("{folder}/{}", it.trim_start_matches("./")), it]);
        patterns.map(|pattern| self.checked(glob(&pattern))).collect()
    }

    fn helm_arguments(self) -> Result<HelmArguments, String> {
        let arguments = HelmArguments::parse(&self.texts()?);
        self.confined("helm", arguments.unconfined.as_deref())?;
        let values = arguments.values.iter().map(|path| self.reader.path(self.node, path)).collect::<Result<_, _>>()?;
        Ok(HelmArguments { values, ..arguments })
    }

    fn kustomize_arguments(self) -> Result<Vec<String>, String> {
        let texts = self.texts()?;
        self.confined("kustomize", KustomizeArguments::parse(&texts).unconfined.as_deref()).map(|()| texts)
    }

    fn confined(self, program: &str, unconfined: Option<&str>) -> Result<(), String> {
        unconfined
            .map_or(Ok(()), |argument| self.reader.needs_trust(self.node, format_args!("give {program} {argument}")))
    }
}
