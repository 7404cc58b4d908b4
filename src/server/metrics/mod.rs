//! Prometheus metrics. Each series is looked up once, and no label takes a value that a caller made up.

mod batch;
mod clusters;
mod files;

use std::{
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use arc_swap::ArcSwap;
use clap::ValueEnum;
use foldhash::HashMap;
use metrics::{Counter, Histogram, counter, describe_counter, describe_gauge, describe_histogram, gauge, histogram};
use metrics_exporter_prometheus::{BuildError, PrometheusBuilder, PrometheusHandle};
use tonic::Code;

pub use clusters::{ClusterMetrics, StateOrigin, Tally};
pub use files::{Reloads, set_certificate_expiry};

use super::{
    guard::Unjudged,
    method::{CODE_NAMES, Method, code_name},
    shedding::Load,
};
use crate::{Engine, ErrorType, Release, Verdict};
use batch::{Batches, Sample};

const CALLS: &str = "kubeverdict_calls_total";
const CALL_DURATION: &str = "kubeverdict_call_duration_seconds";
const CALLS_IN_FLIGHT: &str = "kubeverdict_calls_in_flight";
const BYTES_IN_FLIGHT: &str = "kubeverdict_in_flight_bytes";
const VERDICTS: &str = "kubeverdict_verdicts_total";
const FIELD_ERRORS: &str = "kubeverdict_field_errors_total";
const SHED: &str = "kubeverdict_shed_total";
const UNJUDGED: &str = "kubeverdict_unjudged_total";
const SHADOW_REFUSALS: &str = "kubeverdict_shadow_refusals_total";
const PANICS: &str = "kubeverdict_panics_total";
const DROPPED_LOG_LINES: &str = "kubeverdict_dropped_log_lines_total";
const DROPPED_DECISIONS: &str = "kubeverdict_dropped_decisions_total";
const BUILD_INFO: &str = "kubeverdict_build_info";

const DURATION_BUCKETS: [f64; 19] = [
    1e-5, 2.5e-5, 5e-5, 1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0,
];

/// These series start at zero, so that `rate` sees their first increase.
const ALERTED_CODES: [Code; 4] = [Code::Ok, Code::DeadlineExceeded, Code::ResourceExhausted, Code::Internal];

/// The label of every kind that the server was never given.
const OTHER_KIND: &str = "other";

pub struct Metrics {
    exporter: PrometheusHandle,
    batches: Batches,
    calls: [[OnceLock<Counter>; CODE_NAMES.len()]; Method::ALL.len()],
    durations: [Histogram; Method::ALL.len()],
    /// It only grows: a series outlives the definition of its kind.
    kinds: ArcSwap<HashMap<&'static str, &'static OfKind>>,
    other_kinds: OfKind,
    /// Held while kinds are added, which several clusters may do at once.
    adding_kinds: Mutex<()>,
    unjudged: Vec<Counter>,
    field_errors: [OnceLock<Counter>; ErrorType::Syntax as usize + 1],
    pub shed_calls: Counter,
    pub shed_bytes: Counter,
    pub shed_connections: Counter,
    pub panics: Counter,
    pub dropped_log_lines: Counter,
    pub dropped_decisions: Counter,
}

struct OfKind {
    label: &'static str,
    by_outcome: [OnceLock<Counter>; Tally::COUNT],
}

impl Metrics {
    pub fn install(shadow_version: Option<Release>) -> Result<Self, BuildError> {
        let exporter = PrometheusBuilder::new().set_buckets(&DURATION_BUCKETS)?.install_recorder()?;
        describe_counter!(CALLS, "Calls that have ended, by method and gRPC code.");
        describe_histogram!(CALL_DURATION, "Seconds from the headers of a call to the end of its answer.");
        describe_gauge!(CALLS_IN_FLIGHT, "Calls that count against --max-calls-in-flight.");
        describe_gauge!(BYTES_IN_FLIGHT, "Bytes that count against --max-bytes-in-flight.");
        describe_counter!(VERDICTS, "Verdicts, by kind and outcome.");
        describe_counter!(FIELD_ERRORS, "Errors reported in verdicts, by type.");
        describe_counter!(SHED, "Calls and connections refused for overload, by the limit that was reached.");
        describe_counter!(UNJUDGED, "Requests on which the guard had no verdict, by the reason.");
        describe_counter!(SHADOW_REFUSALS, "Accepted objects that --shadow-version would refuse, by kind.");
        describe_counter!(PANICS, "Panics. Each cost one call or stream item.");
        describe_counter!(DROPPED_LOG_LINES, "Lines of the log that standard error did not take in time.");
        describe_counter!(DROPPED_DECISIONS, "Lines that the file of --decision-log did not take in time.");
        describe_gauge!(BUILD_INFO, "Always 1, with the version of the program as a label.");
        gauge!(BUILD_INFO, "version" => env!("CARGO_PKG_VERSION")).set(1);
        files::describe();
        clusters::describe();
        if let Some(release) = shadow_version {
            shadow_refusals(release, OTHER_KIND).increment(0);
        }
        let unjudged = |reason: &Unjudged| counter!(UNJUDGED, "reason" => reason.describe().0);

        let metrics = Self {
            exporter,
            batches: Batches::default(),
            calls: Default::default(),
            durations: Method::ALL.map(|method| histogram!(CALL_DURATION, "method" => method.name())),
            kinds: ArcSwap::default(),
            other_kinds: OfKind { label: OTHER_KIND, by_outcome: Default::default() },
            adding_kinds: Mutex::default(),
            unjudged: Unjudged::value_variants().iter().map(unjudged).collect(),
            field_errors: Default::default(),
            shed_calls: counter!(SHED, "limit" => "calls"),
            shed_bytes: counter!(SHED, "limit" => "bytes"),
            shed_connections: counter!(SHED, "limit" => "connections"),
            panics: counter!(PANICS),
            dropped_log_lines: counter!(DROPPED_LOG_LINES),
            dropped_decisions: counter!(DROPPED_DECISIONS),
        };
        for method in Method::ALL {
            for code in ALERTED_CODES {
                metrics.calls(method, code).increment(0);
            }
        }
        Ok(metrics)
    }

    /// Takes in the kinds of an engine that is about to serve.
    pub fn add_kinds(&self, engine: &Engine) {
        let _turn = self.adding_kinds.lock();
        let mut kinds = HashMap::clone(&self.kinds.load());
        for info in engine.kinds() {
            if !kinds.contains_key(info.kind.as_str()) {
                let label = &*info.kind.clone().leak();
                kinds.insert(label, Box::leak(Box::new(OfKind { label, by_outcome: Default::default() })));
            }
        }
        self.kinds.store(Arc::new(kinds));
    }

    fn of_kind(&'static self, verdict: &Verdict) -> &'static OfKind {
        self.kinds.load().get(verdict.object.kind.as_str()).copied().unwrap_or(&self.other_kinds)
    }

    pub fn count_unjudged(&self, reason: Unjudged) {
        self.unjudged[reason as usize].increment(1);
    }

    pub fn count_shadow_refusal(&'static self, release: Release, verdict: &Verdict) {
        shadow_refusals(release, self.of_kind(verdict).label).increment(1);
    }

    fn calls(&self, method: Method, code: Code) -> &Counter {
        self.calls[method as usize][code as usize]
            .get_or_init(|| counter!(CALLS, "method" => method.name(), "code" => code_name(code)))
    }

    pub fn count_call(&'static self, method: Method, code: Code, duration: Duration) {
        self.batches
            .add([Sample::Count(self.calls(method, code)), Sample::Time(&self.durations[method as usize], duration)]);
    }

    /// Counts a verdict and its errors, and returns its `kind` label.
    pub fn count_verdict(
        &'static self,
        cluster: &'static ClusterMetrics,
        verdict: &Verdict,
        tally: Tally,
    ) -> &'static str {
        let &OfKind { label: kind, ref by_outcome } = self.of_kind(verdict);
        let verdicts =
            by_outcome[tally as usize].get_or_init(|| counter!(VERDICTS, "kind" => kind, "outcome" => tally.label()));
        let errors = verdict.errors.iter().map(|error| self.field_errors(error.error_type));
        self.batches.add(errors.chain([verdicts, cluster.verdicts(tally)]).map(Sample::Count));
        kind
    }

    /// `plugin` is empty for validation. `rule` must not be a name that a caller made up.
    pub fn count_refusal(
        &self,
        cluster: &'static ClusterMetrics,
        (plugin, rule): (&'static str, &str),
        is_waived: bool,
    ) {
        if plugin.is_empty() && rule.is_empty() && !is_waived {
            self.batches.add([Sample::Count(&cluster.invalid)]);
        } else {
            cluster.count_refusal(plugin, rule, is_waived);
        }
    }

    fn field_errors(&self, error_type: ErrorType) -> &Counter {
        self.field_errors[error_type as usize]
            .get_or_init(|| counter!(FIELD_ERRORS, "type" => format!("{error_type:?}")))
    }

    /// The text for a scrape.
    pub fn render(&self, load: &Load) -> String {
        self.batches.flush();
        gauge!(CALLS_IN_FLIGHT).set(load.calls() as f64);
        gauge!(BYTES_IN_FLIGHT).set(load.bytes() as f64);
        self.exporter.render()
    }

    /// Folds samples into their buckets, where they would otherwise pile up until a scrape.
    pub async fn keep_up(&self) {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            self.exporter.run_upkeep();
        }
    }
}

fn shadow_refusals(release: Release, kind: &'static str) -> Counter {
    counter!(SHADOW_REFUSALS, "release" => release.name(), "kind" => kind)
}
