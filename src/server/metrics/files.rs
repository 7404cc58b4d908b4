//! The metrics of the operator's files.

use metrics::{Counter, Gauge, counter, describe_counter, describe_gauge, gauge};

const RELOADS: &str = "kubeverdict_reloads_total";
const RELOAD_FAILING: &str = "kubeverdict_reload_failing";
const CERTIFICATE_EXPIRY: &str = "kubeverdict_certificate_expiry_timestamp_seconds";

pub fn describe() {
    describe_counter!(RELOADS, "Attempts to read the files again, by which files and result.");
    describe_gauge!(RELOAD_FAILING, "1 while the files are bad, and the last good ones hold.");
    describe_gauge!(CERTIFICATE_EXPIRY, "The Unix time at which the chain of --tls-cert stops being valid.");
}

pub fn set_certificate_expiry(unix_time: i64) {
    gauge!(CERTIFICATE_EXPIRY).set(unix_time as f64);
}

pub struct Reloads {
    succeeded: Counter,
    failed: Counter,
    is_failing: Gauge,
}

impl Reloads {
    pub fn of(files: &'static str, cluster: Option<&'static str>) -> Self {
        let labels: Vec<_> = [("files", files)].into_iter().chain(cluster.map(|name| ("cluster", name))).collect();
        let counter = |result| counter!(RELOADS, &[&labels[..], &[("result", result)]].concat());
        Self { succeeded: counter("ok"), failed: counter("failed"), is_failing: gauge!(RELOAD_FAILING, &labels) }
    }

    pub fn count(&self, is_ok: bool) {
        self.is_failing.set(u8::from(!is_ok));
        let counter = if is_ok { &self.succeeded } else { &self.failed };
        counter.increment(1);
    }
}
