//! `check` on a Flux repository: a first run against `helm` and `kustomize` alone, and a second against the first.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::{
    controller::without_network,
    objects,
    program::{self, PROGRAM, Summary},
    report,
    rounds::{RUNS, medians, sized},
};

pub const NAME: &str = "flux";

const TEAMS: usize = sized(10);
const RELEASES_PER_TEAM: usize = 20;
const RELEASES: usize = TEAMS * RELEASES_PER_TEAM;
const OBJECTS_PER_CHART: usize = 5;
/// Each team and Flux have a Namespace. Flux's own kinds are skipped, as the repository lacks their definitions.
const EXPECTED: Summary =
    Summary { valid: RELEASES * OBJECTS_PER_CHART + TEAMS + 1, invalid: 0, skipped: RELEASES + TEAMS + 2 };
const CHART_FILES: [&str; 5] =
    ["Chart.yaml", "values.yaml", "templates/_helpers.tpl", "templates/network.yaml", "templates/workload.yaml"];

pub fn run() {
    without_network(NAME, || {
        let folder = objects::scratch(NAME);
        let repository = Repository::write(&folder);
        let [tools, first, second] = medians(RUNS, || {
            let [first, second] = repository.check_twice();
            [milliseconds(|| repository.render_with_tools()), first, second]
        });
        let measure = format!("First `check` of {RELEASES} HelmReleases, against `helm` and `kustomize` alone");
        report::times(&measure, first, tools, "ms");
        report::less("Second `check`, after a change of one line, against the first", second, first, "ms");
    });
}

struct Repository {
    root: PathBuf,
    cache: PathBuf,
    /// A file for each release, as `helm` takes them.
    values: PathBuf,
}

impl Repository {
    /// Each team has a namespace, a chart and a Kustomization.
    fn write(folder: &Path) -> Self {
        let [root, cache, values] = ["repository", "cache", "values"].map(|name| folder.join(name));
        let repository = Self { root, cache, values };
        let source = json!({
            "apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository",
            "metadata": {"name": "flux-system", "namespace": "flux-system"},
            "spec": {"interval": "1m", "url": "https://git.example/fleet", "ref": {"branch": "main"}},
        });
        let flux = [namespace("flux-system"), source, kustomization("flux-system", "./clusters/production")];
        repository.put("clusters/production/flux-system/gotk-sync.yaml", objects::yaml(&flux));
        for team in teams() {
            for name in CHART_FILES {
                let text = fs::read_to_string(objects::path("chart").join(name)).unwrap();
                repository
                    .put(&format!("charts/{team}/{name}"), text.replace("name: service", &format!("name: {team}")));
            }
            let deployer = kustomization(&team, &format!("./apps/{team}"));
            repository.put(&format!("clusters/production/{team}.yaml"), objects::yaml([&deployer]));
            repository.put(&format!("apps/{team}/namespace.yaml"), objects::yaml([&namespace(&team)]));
            let mut resources = vec!["namespace.yaml".to_owned()];
            for name in releases_of(&team) {
                repository.put_release(&team, &name, "2.0.0");
                resources.push(format!("{name}.yaml"));
            }
            let list = json!({"namespace": team, "resources": resources});
            repository.put(&format!("apps/{team}/kustomization.yaml"), objects::yaml([&list]));
        }
        repository.git("init --initial-branch=main");
        repository.git("add .");
        repository.git("-c user.name=benchmark -c user.email=benchmark@example.com commit --message=fleet");
        repository
    }

    fn put(&self, path: &str, text: String) {
        write(&self.root.join(path), text);
    }

    fn put_release(&self, team: &str, name: &str, tag: &str) {
        let values =
            json!({"image": {"repository": format!("registry.example/shop/{name}"), "tag": tag}, "replicas": 3});
        write(&self.values.join(name), objects::yaml([&values]));
        let chart = json!({"chart": format!("./charts/{team}"), "sourceRef": source_reference()});
        let release = json!({
            "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": name},
            "spec": {"interval": "10m", "chart": {"spec": chart}, "values": values},
        });
        self.put(&format!("apps/{team}/{name}.yaml"), objects::yaml([&release]));
    }

    fn git(&self, arguments: &str) {
        assert!(self.command("git").args(arguments.split(' ')).output().unwrap().status.success(), "git {arguments}");
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).env("XDG_CACHE_HOME", &self.cache).env("KUBECONFIG", "/dev/null");
        command
    }

    /// Times a run with an empty cache, and then one after an image's tag has changed.
    fn check_twice(&self) -> [f64; 2] {
        self.git("checkout .");
        fs::remove_dir_all(&self.cache).ok();
        let first = milliseconds(|| self.check());
        self.put_release("team-0", "team-0-service-0", "2.0.1");
        [first, milliseconds(|| self.check())]
    }

    fn check(&self) {
        program::finish(&mut self.command(&*PROGRAM), &self.root, "--base main .", EXPECTED);
    }

    /// As many at once as there are cores.
    fn render_with_tools(&self) {
        let calls = teams().flat_map(|team| {
            let template = |name: String| {
                let values = self.values.join(&name).display().to_string();
                ["helm", "template", &name, &format!("charts/{team}"), "--namespace", &team, "--values", &values]
                    .map(String::from)
                    .to_vec()
            };
            let build = vec!["kustomize".into(), "build".into(), format!("apps/{team}")];
            releases_of(&team).map(template).chain([build]).collect::<Vec<_>>()
        });
        calls.par_bridge().for_each(|words| {
            let (rendered, errors) = program::run(self.command(&words[0]).args(&words[1..]));
            assert!(rendered.contains("kind: "), "{words:?}: {errors}");
        });
    }
}

fn teams() -> impl Iterator<Item = String> {
    (0..TEAMS).map(|index| format!("team-{index}"))
}

fn releases_of(team: &str) -> impl Iterator<Item = String> {
    (0..RELEASES_PER_TEAM).map(move |index| format!("{team}-service-{index}"))
}

fn namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

fn kustomization(name: &str, path: &str) -> Value {
    json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization",
        "metadata": {"name": name, "namespace": "flux-system"},
        "spec": {"interval": "10m", "path": path, "prune": true, "sourceRef": source_reference()},
    })
}

fn source_reference() -> Value {
    json!({"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"})
}

fn write(file: &Path, text: String) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}
