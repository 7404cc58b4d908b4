//! Runs `helm` and `kustomize` on copies of their inputs, once for each set of inputs.

use std::{
    collections::{BTreeMap, HashMap},
    env,
    fs::OpenOptions,
    io::{self, Read, Seek, Write},
    path::Path,
    process::{Command, Stdio},
    sync::{Arc, Mutex, OnceLock, PoisonError, mpsc},
    thread,
    time::Duration,
};

use super::cache::{Cache, create_private};
use crate::repository::files::{Blob, fingerprint};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const MAX_OUTPUT_BYTES: u64 = 256 << 20;
/// Nothing can listen on it, so a program that heeds the usual variables reaches no network.
const NO_PROXY_SERVER: &str = "http://127.0.0.1:0";
/// In an argument, it stands for the folder of the staged files.
pub const STAGE: &str = "\0";

/// By their paths in the temporary folder.
pub type StagedFiles = BTreeMap<String, Arc<Blob>>;

#[derive(Clone)]
pub enum RunError {
    /// It ran, and this is its complaint.
    Refused(String),
    /// The cause and the mend.
    CannotRun(String),
}

pub struct Invocation<'a> {
    pub program: &'static str,
    pub files: &'a StagedFiles,
    pub arguments: Vec<String>,
    /// The user gave arguments that may do anything, so it runs in their folder, with the network and without the cache.
    pub is_unconfined: bool,
}

/// Computes each value once, while others that want it wait. `make` must not use rayon, whose threads take on other
/// work while they wait.
pub struct Memo<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&self, key: &str, make: impl FnOnce() -> T) -> T {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key.to_owned()).or_default().clone();
        cell.get_or_init(make).clone()
    }
}

pub struct Programs {
    pub cache: Cache,
    versions: Memo<Result<String, RunError>>,
    outputs: Memo<Result<Arc<Blob>, RunError>>,
}

impl Programs {
    pub fn new(cache: Cache) -> Self {
        Self { cache, versions: Memo::default(), outputs: Memo::default() }
    }

    pub fn version(&self, program: &'static str) -> Result<String, RunError> {
        self.versions.get(program, || match finish(offline(command(program).arg("version"))) {
            Ok(output) => Ok(String::from_utf8_lossy(&output).into_owned()),
            Err(RunError::Refused(why) | RunError::CannotRun(why)) => Err(RunError::CannotRun(why)),
        })
    }

    pub fn run(&self, invocation: &Invocation) -> Result<Arc<Blob>, RunError> {
        let key = fingerprint([self.version(invocation.program)?.as_bytes(), invocation.fingerprint().as_bytes()]);
        self.outputs.get(&key, || {
            if invocation.is_unconfined {
                return invocation.run().map(Blob::new);
            }
            let run = || invocation.run().inspect(|output| self.cache.keep_rendered(&key, output));
            self.cache.rendered(&key).map_or_else(run, Ok).map(Blob::new)
        })
    }
}

impl Invocation<'_> {
    pub fn fingerprint(&self) -> String {
        let files = self.files.iter().flat_map(|(path, blob)| [path.as_bytes(), blob.digest()]);
        fingerprint(self.arguments.iter().map(String::as_bytes).chain([self.program.as_bytes()]).chain(files))
    }

    fn run(&self) -> Result<Vec<u8>, RunError> {
        let trouble = |cause| RunError::CannotRun(format!("temporary files cannot be written: {cause}"));
        let scratch = tempfile::tempdir().map_err(trouble)?;
        let stage = scratch.path().canonicalize().map_err(trouble)?.join("stage");
        create_private(&stage).and_then(|()| self.write_files(&stage)).map_err(trouble)?;
        let (mut command, prefix) = (command(self.program), format!("{}/", stage.display()));
        command.args(self.arguments.iter().map(|argument| argument.replace(STAGE, &prefix)));
        if self.is_unconfined {
            command.current_dir(env::current_dir().map_err(trouble)?);
        } else {
            offline(&mut command).env("HELM_PLUGINS", scratch.path().join("no-plugins"));
        }
        finish(&mut command).map_err(|error| match error {
            RunError::Refused(complaint) => RunError::Refused(complaint.replace(&prefix, "")),
            other => other,
        })
    }

    fn write_files(&self, stage: &Path) -> io::Result<()> {
        for (path, blob) in self.files {
            let path = stage.join(path);
            path.parent().map_or(Ok(()), create_private)?;
            let mut options = OpenOptions::new();
            // The user has allowed plugins, and any of these may be one.
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, if self.is_unconfined { 0o700 } else { 0o600 });
            options.write(true).create(true).truncate(true).open(path)?.write_all(blob.bytes)?;
        }
        Ok(())
    }
}

/// It knows of no cluster, and does not start in the repository, where a version manager would read its settings.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    let is_of_cluster =
        |name: &str| ["HELM_KUBE", "HELM_NAMESPACE", "HELM_DEBUG", "KUBERNETES_"].iter().any(|it| name.starts_with(it));
    env::vars_os()
        .filter(|(name, _)| is_of_cluster(&name.to_string_lossy()))
        .for_each(|(name, _)| _ = command.env_remove(name));
    command.env("KUBECONFIG", if cfg!(windows) { "NUL" } else { "/dev/null" }).current_dir(env::temp_dir());
    command
}

fn offline(command: &mut Command) -> &mut Command {
    for name in ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"] {
        command.env(name, NO_PROXY_SERVER);
    }
    command.env_remove("NO_PROXY").env_remove("no_proxy").env("GIT_ALLOW_PROTOCOL", "")
}

/// Runs a command within the limits on time and output.
pub fn finish(command: &mut Command) -> Result<Vec<u8>, RunError> {
    let program = command.get_program().to_string_lossy().into_owned();
    let cannot_run = |cause: io::Error| {
        RunError::CannotRun(match cause.kind() {
            io::ErrorKind::NotFound => format!("{program} is not on PATH; install it"),
            _ => format!("{program} cannot be run: {cause}"),
        })
    };
    let mut complaints = tempfile::tempfile().map_err(cannot_run)?;
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(complaints.try_clone().map_err(cannot_run)?);
    let mut child = command.spawn().map_err(cannot_run)?;
    let (stdout, (sender, receiver)) = (child.stdout.take(), mpsc::channel());
    thread::spawn(move || {
        let mut output = Vec::new();
        let read = stdout.map_or(Ok(0), |stdout| stdout.take(MAX_OUTPUT_BYTES).read_to_end(&mut output));
        sender.send(read.map(|_| output)).ok();
    });
    let output = receiver.recv_timeout(TIME_LIMIT).ok().and_then(Result::ok);
    let Some(output) = output.filter(|output| (output.len() as u64) < MAX_OUTPUT_BYTES) else {
        child.kill().and_then(|()| child.wait()).ok();
        let (seconds, mebibytes) = (TIME_LIMIT.as_secs(), MAX_OUTPUT_BYTES >> 20);
        return Err(RunError::CannotRun(format!("{program} took more than {seconds} s or wrote over {mebibytes} MiB")));
    };
    let status = child.wait().map_err(cannot_run)?;
    if status.success() {
        return Ok(output);
    }
    let mut complaint = Vec::new();
    complaints.rewind().and_then(|()| complaints.take(1 << 20).read_to_end(&mut complaint)).map_err(cannot_run)?;
    match status.code() {
        Some(_) => Err(RunError::Refused(String::from_utf8_lossy(&complaint).into_owned())),
        None => Err(RunError::CannotRun(format!("{program} was stopped: {status}"))),
    }
}
