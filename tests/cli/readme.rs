//! Holds the README and `docs/` to the program: their commands run as typed, and their links lead somewhere.
//!
//! A `console` block must print what it shows, and `UPDATE_DOCS=1` rewrites it. An `sh` block must not fail.

#[cfg(feature = "server")]
#[path = "../support/apiserver.rs"]
#[allow(dead_code, reason = "the differential test uses the rest")]
mod apiserver;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use regex::Regex;
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Blocks that build, benchmark, or start a gateway or Kyverno.
const NOT_RUN: &[&str] = &["cargo ", "ghz ", "envoy ", "traefik ", "kyverno apply"];
/// Blocks that need a cluster, the service or a tool that `cargo test` cannot count on.
const NEED_TOOLS: &[&str] = &["kubectl ", "kubeverdict snapshot", "kubeverdict serve", "fleet", "gitops", "shop-chart"];

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = docs.chain([Path::new(ROOT).join("README.md")]).collect();
    pages.sort();
    pages
}

struct Block {
    page: PathBuf,
    shows_output: bool,
    text: String,
}

impl Block {
    fn all(need_tools: bool) -> Vec<Self> {
        let fence = Regex::new("(?ms)^```(sh|console)\n(.*?)^```").unwrap();
        let mut blocks = Vec::new();
        for page in pages() {
            for found in fence.captures_iter(&fs::read_to_string(&page).unwrap()) {
                blocks.push(Self { page: page.clone(), shows_output: &found[1] == "console", text: found[2].into() });
            }
        }
        blocks.retain(|block| !block.runs_any(NOT_RUN) && block.runs_any(NEED_TOOLS) == need_tools);
        assert!(!blocks.is_empty());
        blocks
    }

    fn runs_any(&self, words: &[&str]) -> bool {
        self.commands().iter().any(|command| words.iter().any(|word| command.contains(word)))
    }

    /// A command goes on after a line that ends in `\` or `|`.
    fn commands(&self) -> Vec<&str> {
        let prompt = if self.shows_output { r"\$ " } else { "" };
        let command = Regex::new(&format!(r"(?m)^{prompt}((?:.*[\\|]\n)*.+)")).unwrap();
        command.captures_iter(&self.text).map(|found| found.get(1).unwrap().as_str()).collect()
    }

    /// `run` gives a command's output, or else why it failed.
    fn check(&self, mut run: impl FnMut(&str) -> Result<String, String>) {
        let page = self.page.display();
        let mut transcript = String::new();
        for command in self.commands() {
            let output = run(command).unwrap_or_else(|why| panic!("{page}: {command}\n{why}"));
            transcript += &format!("$ {command}\n{output}");
        }
        if !self.shows_output || transcript == self.text {
            return;
        }
        assert!(env::var_os("UPDATE_DOCS").is_some(), "{page} is out of date; UPDATE_DOCS=1 writes:\n{transcript}");
        let [old, new] = [&self.text, &transcript].map(|text| format!("```console\n{text}```"));
        fs::write(&self.page, fs::read_to_string(&self.page).unwrap().replace(&old, &new)).unwrap();
    }
}

/// A folder with a copy of the examples. It is also the home, so no command finds the user's own kubeconfig.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        let shell = Self(TempDir::new().unwrap());
        for folder in ["deploy", "examples"] {
            copy_data(&Path::new(ROOT).join(folder), &shell.0.path().join(folder));
        }
        shell
    }

    fn command(&self, text: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_kubeverdict")).parent().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", text])
            .current_dir(self.0.path())
            .env_clear()
            .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
            .env("HOME", self.0.path())
            .env("KUBECONFIG", self.0.path().join("kubeconfig"))
            .stdin(Stdio::null());
        // So that a commit always gets the same id.
        for role in ["AUTHOR", "COMMITTER"] {
            for (part, value) in [("NAME", "test"), ("EMAIL", "test@example.com"), ("DATE", "2026-01-01T00:00:00Z")] {
                command.env(format!("GIT_{role}_{part}"), value);
            }
        }
        command
    }

    fn run(&self, text: &str) -> Result<String, String> {
        let output = self.command(text).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // Many examples are there to be refused.
        let is_refusal = output.status.code() == Some(1) && err.is_empty() && !out.is_empty();
        if output.status.success() || is_refusal { Ok(out) } else { Err(out + &err) }
    }
}

/// Leaves out the example clients, whose folders grow large once they are built.
fn copy_data(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (path, name) = (entry.path(), entry.file_name());
        if !path.is_dir() {
            fs::copy(path, to.join(name)).unwrap();
        } else if !["go", "node", "python"].iter().any(|client| name == *client) {
            copy_data(&path, &to.join(name));
        }
    }
}

#[test]
fn commands_run_as_typed() {
    let shell = Shell::new();
    Block::all(false).iter().for_each(|block| block.check(|command| shell.run(command)));
}

#[cfg(feature = "server")]
#[test]
#[ignore = "needs kube-apiserver, etcd, kubectl, helm, kustomize, curl, grpcurl, jq and openssl on PATH"]
fn commands_that_need_tools_run_as_typed() {
    use std::net::TcpStream;

    use apiserver::{ApiServer, Process, Setup, TOKEN, free_port, wait_until};

    let (shell, server) = (Shell::new(), ApiServer::start_with(&Setup::of("1.34").with_admission()));
    let kubeconfig = serde_json::json!({
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "clusters": [{"name": "test", "cluster": {"server": server.address, "insecure-skip-tls-verify": true}}],
        "users": [{"name": "test", "user": {"token": TOKEN}}],
    });
    fs::write(shell.0.path().join("kubeconfig"), kubeconfig.to_string()).unwrap();
    shell.run("kubectl apply --server-side -f examples/cluster.yaml -f examples/update/main").unwrap();

    for block in Block::all(true) {
        let [grpc, http] = [free_port(), free_port()].map(|port| format!("127.0.0.1:{port}"));
        let mut services = Vec::new();
        // These are for the root of the reader's own repository.
        let start = if block.runs_any(&["snapshot > cluster.yaml"]) { "cd examples/flux && " } else { "" };
        block.check(|command| {
            let Some(serve) = command.strip_suffix(" &") else {
                return shell.run(
                    &(start.to_owned() + command).replace("127.0.0.1:50051", &grpc).replace("127.0.0.1:8080", &http),
                );
            };
            let mut serve = shell.command(&format!("exec {serve} --listen {grpc} --http-listen {http}"));
            services.push(Process(serve.spawn().unwrap()));
            wait_until("the service", || [&grpc, &http].iter().all(|address| TcpStream::connect(address).is_ok()));
            Ok(String::new())
        });
    }

    // The README says that the example stands in for a snapshot, and that a dry run accepts the Deployment.
    let [by_example, by_snapshot] = ["examples/cluster.yaml", "examples/flux/cluster.yaml"]
        .map(|state| shell.run(&format!("kubeverdict check --state {state} examples/shop")).unwrap());
    assert_eq!(by_snapshot, by_example);
    shell.run("kubectl apply --dry-run=server -f examples/shop/deployment.yaml").unwrap();
}

#[test]
fn links_lead_to_a_file_and_its_heading() {
    let [code, link, heading] = ["(?s)```.*?```", r"\]\(([^):]*?)(?:#([^)]*))?\)", "(?m)^#+ (.*)"];
    let [code, link, heading] = [code, link, heading].map(|pattern| Regex::new(pattern).unwrap());
    let prose = |page: &Path| code.replace_all(&fs::read_to_string(page).unwrap(), "").into_owned();
    let anchor =
        |title: &str| title.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "");
    let (mut broken, mut unlinked) = (Vec::new(), pages());
    for page in pages() {
        for found in link.captures_iter(&prose(&page)) {
            let file = if found[1].is_empty() { page.clone() } else { page.parent().unwrap().join(&found[1]) };
            let has = |wanted: &str| heading.captures_iter(&prose(&file)).any(|title| anchor(&title[1]) == wanted);
            if !file.exists() || found.get(2).is_some_and(|wanted| !has(wanted.as_str())) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
            unlinked.retain(|other| *other != file);
        }
    }
    assert_eq!(broken, [""; 0]);
    assert_eq!(unlinked, [Path::new(ROOT).join("README.md")]);
}
