//! A running `kubeverdict serve`, on ports of the system's choice.

use std::{
    fs,
    io::{BufRead, BufReader},
    net::SocketAddr,
    process::{Child, ChildStderr, Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::net::TcpStream;

use crate::client::Client;

/// Far longer than anything should take, even on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Asks again and again until there is an answer.
pub async fn eventually<T>(what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask().await {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub async fn connect(address: SocketAddr) -> TcpStream {
    let socket = TcpStream::connect(address).await.unwrap();
    socket.set_nodelay(true).unwrap();
    socket
}

pub fn command(flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    command.env_clear().arg("serve").args(flags);
    command.env("KUBEVERDICT_LISTEN", "127.0.0.1:0").env("KUBEVERDICT_HTTP_LISTEN", "127.0.0.1:0");
    command
}

/// Starts a server that must fail, and returns what it said.
pub fn failure_of(mut command: Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

/// Those of both ports, once the log has its first line.
fn addresses_in(log: &str) -> Option<[SocketAddr; 2]> {
    let address = regex::Regex::new(r"127\.0\.0\.1:\d+").unwrap();
    let addresses: Vec<_> = address.find_iter(log).map(|found| found.as_str().parse().unwrap()).collect();
    addresses.try_into().ok().filter(|_| log.ends_with('\n'))
}

pub struct Server {
    process: Process,
    pub grpc_address: SocketAddr,
    pub http_address: SocketAddr,
}

struct Process {
    child: Child,
    log: NamedTempFile,
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

impl Server {
    pub async fn start(flags: &[&str]) -> Self {
        Self::spawn(&mut command(flags)).await
    }

    pub async fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut process = Process { child: command.stderr(log.reopen().unwrap()).spawn().unwrap(), log };
        let [grpc_address, http_address] = eventually("the start", async || {
            let log = fs::read_to_string(&process.log).unwrap();
            assert!(process.child.try_wait().unwrap().is_none(), "the server ended: {log}");
            addresses_in(&log)
        })
        .await;
        Self { process, grpc_address, http_address }
    }

    /// A server whose log goes to a pipe, of which only the first line is read.
    pub fn with_piped_log(flags: &[&str]) -> (Self, ChildStderr) {
        let child = command(flags).stderr(Stdio::piped()).spawn().unwrap();
        let mut process = Process { child, log: NamedTempFile::new().unwrap() };
        let (mut pipe, mut line) = (BufReader::new(process.child.stderr.take().unwrap()), String::new());
        pipe.read_line(&mut line).unwrap();
        let [grpc_address, http_address] = addresses_in(&line).unwrap();
        (Self { process, grpc_address, http_address }, pipe.into_inner())
    }

    /// A new HTTP/2 connection to the gRPC port.
    pub async fn grpc(&self) -> Client {
        Client::http2(connect(self.grpc_address).await).await.unwrap()
    }

    /// A new HTTP/1.1 connection to the HTTP port.
    pub async fn http(&self) -> Client {
        Client::http1(connect(self.http_address).await).await
    }

    /// tonic's own client, for the standard services.
    pub async fn channel(&self) -> tonic::transport::Channel {
        tonic::transport::Endpoint::new(format!("http://{}", self.grpc_address)).unwrap().connect().await.unwrap()
    }

    pub async fn metrics(&self) -> String {
        self.http().await.get("/metrics").await.into_body()
    }

    /// Waits for a series, written without its `kubeverdict_`, to have a value.
    pub async fn expect_metric(&self, series: &str, value: usize) {
        let line = format!("kubeverdict_{series} {value}");
        eventually(&line, async || self.metrics().await.lines().any(|found| found == line).then_some(())).await;
    }

    /// What `ListClusters` says of one.
    pub async fn cluster(&self, name: &str) -> Value {
        let answer = self.grpc().await.call("ListClusters", &json!({})).await.unwrap();
        answer["clusters"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
    }

    pub async fn expect_health(&self, cluster: &str, health: &str) {
        let health = format!("CLUSTER_HEALTH_{health}");
        eventually(&health, async || (self.cluster(cluster).await["health"] == health).then_some(())).await;
    }

    /// The verdict on a manifest for a cluster.
    pub async fn verdict(&self, cluster: &str, manifest: &str) -> Result<Value, tonic::Status> {
        let request = json!({"resource": {"manifest": manifest}, "options": {"clusterName": cluster}});
        Ok(self.grpc().await.call("Validate", &request).await?["verdict"].take())
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.process.log).unwrap()
    }

    pub fn hang_up(&self) {
        kill_process(Pid::from_child(&self.process.child), Signal::HUP).unwrap();
    }

    pub fn terminate(&self) {
        kill_process(Pid::from_child(&self.process.child), Signal::TERM).unwrap();
    }

    pub async fn exit_status(&mut self) -> ExitStatus {
        eventually("the exit", async || self.process.child.try_wait().unwrap()).await
    }
}
