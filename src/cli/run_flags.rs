//! The flags of the commands that read a repository.

use std::path::PathBuf;

use clap::{Args, ValueEnum, builder::BoolishValueParser};
use globset::Glob;

use super::{engine_flags::EngineFlags, report::Format, warning_flags::WarningFlags};
use crate::repository::variables;

#[derive(Args)]
pub struct RunFlags {
    /// Files, or folders to search for .yaml, .yml and .json files; '-' or none for standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// The commit that is deployed now, or none [default: the merge base with the branch that the change is for]
    #[arg(long, env = "KUBEVERDICT_BASE", value_name = "REF", help_heading = "Change")]
    pub base: Option<String>,

    /// Report, and fail on, only what the base does not have too
    #[arg(long, env = "KUBEVERDICT_ONLY_NEW", help_heading = "Change")]
    pub only_new: bool,

    /// The manifests before the change, in place of a base; an object with a counterpart there is judged as an update
    #[arg(long, env = "KUBEVERDICT_OLD", value_name = "PATH", help_heading = "Change")]
    pub old: Vec<PathBuf>,

    /// How the objects whose tool is not known are sent [default: by either kind of apply]
    #[arg(long, env = "KUBEVERDICT_APPLY", value_name = "HOW", help_heading = "Apply")]
    pub apply: Option<ApplyMethod>,

    /// Who applies on the server's side, such as helm [default: kubectl]
    #[arg(long, env = "KUBEVERDICT_FIELD_MANAGER", value_name = "NAME", help_heading = "Apply")]
    pub field_manager: Option<String>,

    /// Take over the fields that other managers own; needs --apply server
    #[arg(long, env = "KUBEVERDICT_FORCE_CONFLICTS", help_heading = "Apply")]
    pub force_conflicts: bool,

    /// The form of the report
    #[arg(long, short, env = "KUBEVERDICT_OUTPUT", value_name = "FORMAT", default_value = "text")]
    pub output: Format,

    /// The namespace of objects that name none
    #[arg(long, short, env = "KUBEVERDICT_NAMESPACE")]
    pub namespace: Option<String>,

    /// All files that no cluster deploys go to one, so they share names, Service addresses and node ports
    #[arg(long, env = "KUBEVERDICT_ONE_CLUSTER")]
    pub one_cluster: bool,

    /// What unknown and repeated keys lead to
    #[arg(
        long,
        env = "KUBEVERDICT_FIELD_VALIDATION",
        value_name = "MODE",
        default_value = "strict",
        ignore_case = true
    )]
    pub field_validation: Strictness,

    /// Do not judge objects of this kind, such as Secret or apps/v1/Deployment, or of a group such as example.com
    #[arg(long, env = "KUBEVERDICT_SKIP", value_name = "KIND", value_delimiter = ',')]
    pub skip: Vec<String>,

    /// Skip objects of unknown kinds instead of refusing them
    #[arg(long, env = "KUBEVERDICT_SKIP_UNKNOWN_KINDS", visible_alias = "ignore-missing-schemas")]
    pub skip_unknown_kinds: bool,

    /// Leave out files and folders whose path or name matches
    #[arg(long, env = "KUBEVERDICT_EXCLUDE", value_name = "GLOB", value_parser = glob)]
    pub exclude: Vec<Glob>,

    #[command(flatten)]
    pub warnings: WarningFlags,

    /// The settings file [default: .kubeverdict.yaml here, or above in the same repository]
    #[arg(long, env = "KUBEVERDICT_CONFIG", value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Read no settings file
    #[arg(long, env = "KUBEVERDICT_NO_CONFIG")]
    pub no_config: bool,

    /// The user that sends the objects whose tool is not known, for policies and RBAC
    #[arg(long = "as", env = "KUBEVERDICT_AS", value_name = "NAME", help_heading = "Admission")]
    pub user: Option<String>,

    /// A group of that user; may be repeated
    #[arg(long = "as-group", env = "KUBEVERDICT_AS_GROUP", value_name = "GROUP", help_heading = "Admission")]
    pub groups: Vec<String>,

    #[command(flatten)]
    pub engine: EngineFlags,

    #[command(flatten, next_help_heading = "Cluster")]
    pub cluster: ClusterFlags,

    #[command(flatten, next_help_heading = "Repository")]
    pub repository: RepositoryFlags,
}

#[derive(Args)]
pub struct RepositoryFlags {
    /// Build kustomizations and charts with your own kustomize and helm, and follow Flux and Argo CD [default: true]
    #[arg(long, env = "KUBEVERDICT_RENDER", value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub render: Option<bool>,

    /// Download the charts, sources and remote bases that the repository names, into your cache
    #[arg(long, env = "KUBEVERDICT_FETCH")]
    pub fetch: bool,

    /// Judge only this one of the repository's clusters; --state is then its state
    #[arg(long = "cluster", env = "KUBEVERDICT_ONLY_CLUSTER", value_name = "NAME")]
    pub only_cluster: Option<String>,

    /// One more argument for `kustomize build`, such as --enable-alpha-plugins; may be repeated
    #[arg(long, env = "KUBEVERDICT_KUSTOMIZE_ARG", value_name = "ARG", allow_hyphen_values = true)]
    pub kustomize_arg: Vec<String>,

    /// One more argument for `helm template` on a chart that nothing installs, such as --set=replicas=2; may be repeated
    #[arg(long, env = "KUBEVERDICT_HELM_ARG", value_name = "ARG", allow_hyphen_values = true)]
    pub helm_arg: Vec<String>,

    /// Fill in ${NAME} as Flux does, in files that no Kustomization is known to deploy
    #[arg(long, env = "KUBEVERDICT_SUBSTITUTE")]
    pub substitute: bool,

    /// The value of a variable; implies --substitute, and may be repeated
    #[arg(long, env = "KUBEVERDICT_VAR", value_name = "NAME=VALUE", value_parser = variables::assignment)]
    pub var: Vec<(String, String)>,

    /// Variables from a ConfigMap, a YAML map or NAME=VALUE lines; implies --substitute, and may be repeated
    #[arg(long, env = "KUBEVERDICT_VARS", value_name = "FILE")]
    pub vars: Vec<PathBuf>,
}

#[derive(Args)]
pub struct ClusterFlags {
    /// Refuse privileged containers
    #[arg(long, env = "KUBEVERDICT_DENY_PRIVILEGED")]
    pub deny_privileged: bool,

    /// The ranges of Service addresses; without them, nothing that depends on them is refused
    #[arg(long, env = "KUBEVERDICT_SERVICE_CIDRS", value_name = "CIDR", value_delimiter = ',', alias = "service-cidr")]
    pub service_cidrs: Vec<String>,

    /// The range of node ports [default: 30000-32767]
    #[arg(long, env = "KUBEVERDICT_NODE_PORT_RANGE", value_name = "FIRST-LAST")]
    pub node_port_range: Option<String>,

    /// Service addresses that are taken
    #[arg(
        long,
        env = "KUBEVERDICT_USED_CLUSTER_IPS",
        value_name = "IP",
        value_delimiter = ',',
        alias = "used-cluster-ip"
    )]
    pub used_cluster_ips: Vec<String>,

    /// Node ports that are taken
    #[arg(
        long,
        env = "KUBEVERDICT_USED_NODE_PORTS",
        value_name = "PORT",
        value_delimiter = ',',
        alias = "used-node-port"
    )]
    pub used_node_ports: Vec<u16>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Strictness {
    Strict,
    Warn,
    Ignore,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ApplyMethod {
    /// As kubectl apply and Argo CD do
    Client,
    /// As Helm 4 and Flux do
    Server,
    /// The old object is replaced as a whole
    Replace,
}

/// `charts/` and `./charts` mean the folder `charts`.
pub fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    Glob::new(pattern.trim_start_matches("./").trim_end_matches('/'))
}
