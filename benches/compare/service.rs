//! A gRPC server under measurement, and the load put on it.

use std::{
    env,
    path::Path,
    process::{Command, Stdio},
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http2::{SendRequest, handshake};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::{
    io::{copy_bidirectional_with_sizes, duplex},
    net::TcpStream,
    runtime::Runtime,
    sync::Semaphore,
    task::JoinSet,
};

use crate::{
    apiserver::{Process, free_port},
    empty,
    load::{self, Call, Load},
    objects::Objects,
    program::PROGRAM,
    rounds,
    usage::Usage,
};

const CONNECTIONS: usize = 2;
/// Below what the service sheds at. After a stall of the machine, the calls that are overdue wait here, on the clock.
const MOST_IN_FLIGHT: usize = 512;
const PIPE_BYTES: usize = 64 << 10;

pub struct Service {
    pub process: Process,
    pub address: String,
    /// From the start of the process to its first answer.
    pub start_up: Duration,
}

pub fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

/// Starts a server, with a free address after its arguments.
pub fn spawn(program: &Path, arguments: &[&str]) -> (Process, String) {
    let (mut command, address) = (Command::new(program), format!("127.0.0.1:{}", free_port()));
    command.args(arguments).arg(&address).stdout(Stdio::null()).stderr(Stdio::null());
    (Process(command.spawn().unwrap()), address)
}

impl Service {
    /// The real program, with its default middleware.
    pub fn kubeverdict(flags: &[&str]) -> Self {
        let http = format!("127.0.0.1:{}", free_port());
        let arguments = [&["serve", "--http-listen", &http], flags, &["--listen"]].concat();
        Self::start(&PROGRAM, &arguments, &Load::json(&Objects::read("mix.yaml")))
    }

    pub fn empty() -> Self {
        Self::start(&env::current_exe().unwrap(), &[empty::VALIDATOR], &Load::empty())
    }

    fn start(program: &Path, arguments: &[&str], first: &Load) -> Self {
        let started = Instant::now();
        let (process, address) = spawn(program, arguments);
        runtime().block_on(async { Connection::open(&address, first).await.call(&first.calls[0]).await });
        Self { process, address, start_up: started.elapsed() }
    }

    /// Makes the first call of a load.
    pub fn call_once(&self, load: &Load) {
        runtime().block_on(async { Connection::open(&self.address, load).await.call(&load.calls[0]).await });
    }

    /// Calls as fast as the answers come.
    pub fn saturate(&self, load: &Load, duration: Duration) -> Usage {
        let work = async {
            let (connections, end) = (self.connect(load).await, Instant::now() + duration);
            let mut callers = JoinSet::new();
            for (index, connection) in connections.iter().cycle().take(load.in_flight).enumerate() {
                let (mut connection, calls) = (connection.clone(), load.calls.clone());
                callers.spawn(async move {
                    let mut verdicts = 0;
                    for call in calls.iter().cycle().skip(index).take_while(|_| Instant::now() < end) {
                        connection.call(call).await;
                        verdicts += call.expected.len().max(1);
                    }
                    verdicts
                });
            }
            callers.join_all().await.iter().sum()
        };
        Usage::of(&self.process, || runtime().block_on(work))
    }

    /// Calls at a steady rate whatever the answers do, and times each from when it was due.
    pub fn p99_micros(&self, load: &Load, per_second: f64, duration: Duration) -> f64 {
        let latencies = runtime().block_on(async {
            let (connections, mut calls, start) = (self.connect(load).await, JoinSet::new(), Instant::now());
            let turns = Arc::new(Semaphore::new(MOST_IN_FLIGHT));
            let count = (per_second * duration.as_secs_f64()) as usize;
            for (index, (call, connection)) in
                load.calls.iter().cycle().zip(connections.iter().cycle()).take(count).enumerate()
            {
                let due = start + Duration::from_secs_f64(index as f64 / per_second);
                // Timers tick in milliseconds, which would bunch the calls.
                while Instant::now() < due {
                    tokio::task::yield_now().await;
                }
                let (mut connection, call, turns) = (connection.clone(), call.clone(), turns.clone());
                calls.spawn(async move {
                    let _turn = turns.acquire().await.unwrap();
                    connection.call(&call).await;
                    due.elapsed()
                });
            }
            calls.join_all().await
        });
        rounds::p99_micros(latencies)
    }

    async fn connect(&self, load: &Load) -> Vec<Connection> {
        let mut connections = Vec::new();
        for _ in 0..CONNECTIONS {
            connections.push(Connection::open(&self.address, load).await);
        }
        connections
    }
}

#[derive(Clone)]
struct Connection {
    sender: SendRequest<Full<Bytes>>,
    method: &'static str,
    uri: http::Uri,
}

impl Connection {
    async fn open(address: &str, load: &Load) -> Self {
        let deadline = Instant::now() + Duration::from_secs(30);
        let mut socket = loop {
            match TcpStream::connect(address).await {
                Ok(socket) => break socket,
                Err(error) => assert!(Instant::now() < deadline, "{address}: {error}"),
            }
            std::thread::sleep(Duration::from_micros(200));
        };
        socket.set_nodelay(true).unwrap();
        // h2 makes a system call for each body but the empty call's. Through a pipe, the calls that are ready together
        // leave together, as they do from grpc-go and nghttp2.
        let (near, mut far) = duplex(PIPE_BYTES);
        tokio::spawn(async move { copy_bidirectional_with_sizes(&mut far, &mut socket, PIPE_BYTES, PIPE_BYTES).await });
        let (sender, connection) = handshake(TokioExecutor::new(), TokioIo::new(near)).await.unwrap();
        tokio::spawn(connection);
        let uri = format!("http://{address}/kubeverdict.v1.ValidationService/{}", load.method).parse().unwrap();
        Self { sender, method: load.method, uri }
    }

    async fn call(&mut self, call: &Call) {
        let request = http::Request::post(self.uri.clone())
            .header(http::header::CONTENT_TYPE, const { http::HeaderValue::from_static("application/grpc") })
            .header(http::header::TE, const { http::HeaderValue::from_static("trailers") });
        let response = self.sender.send_request(request.body(Full::new(call.body.clone())).unwrap()).await.unwrap();
        let (head, body) = response.into_parts();
        let body = body.collect().await.unwrap();
        assert!(body.trailers().is_some_and(|trailers| trailers["grpc-status"] == "0"), "{:?}", head.headers);
        assert_eq!(load::outcomes(self.method, body.to_bytes()), call.expected);
    }
}
