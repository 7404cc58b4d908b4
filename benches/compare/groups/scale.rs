//! `check` on a large repository with a large snapshot, and how that grows.

use std::{path::PathBuf, time::Instant};

use crate::{
    objects,
    program::{self, Summary},
    report, repository,
    rounds::{RUNS, medians, sized},
    snapshot::{self, DEFINITIONS},
};

const OBJECTS: usize = sized(10_000);
const NAMESPACES: usize = sized(100);

pub fn run() {
    let base = Scene::write("base", OBJECTS, 1, NAMESPACES).measure(RUNS);
    let measure =
        format!("`check` on {OBJECTS} objects in {NAMESPACES} namespaces, with {DEFINITIONS} CRDs and 40 policies");
    report::alone(&format!("{measure}: time"), base[0], "ms");
    report::alone("The same: peak memory", base[1], "MiB");

    for (name, count, copies_of_policies, namespaces) in [
        ("objects", OBJECTS * 10, 1, NAMESPACES),
        ("policies", OBJECTS, 10, NAMESPACES),
        ("namespaces", OBJECTS, 1, NAMESPACES * 10),
    ] {
        let [time, memory] = Scene::write(name, count, copies_of_policies, namespaces).measure(1);
        report::times(&format!("Time at ten times the {name}, against that"), time, base[0], "ms");
        report::times(&format!("Peak memory at ten times the {name}, against that"), memory, base[1], "MiB");
    }
}

struct Scene {
    folder: PathBuf,
    expected: Summary,
}

impl Scene {
    fn write(name: &str, count: usize, copies_of_policies: usize, namespaces: usize) -> Self {
        let folder = objects::scratch(&format!("scale/{name}"));
        snapshot::write(&folder.join("cluster.yaml"), namespaces, copies_of_policies, DEFINITIONS);
        Self { expected: repository::write(&folder.join("repository"), count, namespaces), folder }
    }

    /// Milliseconds on the clock, and mebibytes.
    fn measure(&self, runs: usize) -> [f64; 2] {
        medians(runs, || {
            let started = Instant::now();
            let peak = program::peak_mebibytes_of_check(&self.folder, "--state cluster.yaml repository", self.expected);
            [started.elapsed().as_secs_f64() * 1e3, peak]
        })
    }
}
