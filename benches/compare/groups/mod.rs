//! The groups of rows. Each starts its own servers and writes its own files, so that it can run alone.

mod apply;
mod clusters;
mod files;
mod flux;
mod ghz;
mod guard;
mod kyverno;
mod policies;
mod scale;
mod verdicts;
mod webhooks;

/// By the names that the command line takes. ghz is last, because its line is no row of the table.
pub const GROUPS: [(&str, fn()); 13] = [
    ("policies", policies::run),
    ("kyverno", kyverno::run),
    (webhooks::GATEKEEPER, webhooks::of_gatekeeper),
    (webhooks::KYVERNO, webhooks::of_kyverno),
    ("verdicts", verdicts::run),
    ("apply", apply::run),
    ("files", files::against_kubeconform),
    ("releases", files::on_eight_releases),
    ("guard", guard::run),
    ("scale", scale::run),
    (flux::NAME, flux::run),
    ("clusters", clusters::run),
    ("ghz", ghz::run),
];
