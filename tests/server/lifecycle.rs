//! The start, health, and the drain on SIGTERM.

use http_body_util::BodyExt;
use prost::Message;
use tokio::net::TcpStream;
use tonic::{Code, Status};
use tonic_health::pb::{
    HealthCheckRequest, HealthCheckResponse, health_check_response::ServingStatus, health_client::HealthClient,
};

use crate::{
    client::{assert_refused, encode, frame, gzip, open_body, whole_body},
    manifests::{VALID, request},
    process::{Server, command, eventually, failure_of},
};

#[tokio::test]
async fn a_port_in_use_is_one_clear_line() {
    let server = Server::start(&[]).await;
    let taken = server.grpc_address.to_string();
    for flag in ["--listen", "--http-listen"] {
        let said = failure_of(command(&[flag, &taken]));
        assert!(said.lines().count() == 1 && said.starts_with(&format!("error: cannot listen on {taken}")), "{said}");
    }
}

#[test]
fn a_bad_flag_is_named() {
    for (flag, value) in [("--timeout", "10"), ("--timeout", "0s"), ("--max-calls-in-flight", "0"), ("--listen", "80")]
    {
        assert!(failure_of(command(&[flag, value])).lines().next().unwrap().contains(flag));
    }
}

#[test]
fn every_flag_has_its_variable_and_is_documented() {
    let help = String::from_utf8(command(&["--help"]).output().unwrap().stdout).unwrap();
    let manual = include_str!("../../docs/operations.md");
    let flags: Vec<_> =
        help.lines().filter_map(|line| line.trim_start().strip_prefix("--")?.split([' ', '[']).next()).collect();
    assert!(flags.contains(&"timeout"));
    for flag in flags {
        assert!(help.contains(&format!("KUBEVERDICT_{}=", flag.to_uppercase().replace('-', "_"))), "{flag}");
        assert!(manual.contains(&format!("`--{flag}`")), "{flag}");
    }
}

#[tokio::test]
async fn health_takes_gzip_and_a_watch_of_an_unknown_name_stays_open_until_its_deadline() {
    let server = Server::start(&[]).await;
    let headers = [("content-type", "application/grpc"), ("grpc-encoding", "gzip"), ("grpc-timeout", "2S")];
    let question = frame(true, &gzip(&HealthCheckRequest { service: "nothing".into() }.encode_to_vec()));
    let answer = server.grpc().await.send("POST", "/grpc.health.v1.Health/Watch", &headers, whole_body(question)).await;
    let answer = answer.unwrap().collect().await.unwrap();
    assert_eq!(Status::from_header_map(answer.trailers().unwrap()).unwrap().code(), Code::DeadlineExceeded);
    let status = HealthCheckResponse::decode(&answer.to_bytes()[5..]).unwrap().status();
    assert_eq!(status, ServingStatus::ServiceUnknown);

    let check = HealthClient::new(server.channel().await).check(HealthCheckRequest { service: "nothing".into() }).await;
    assert_eq!(check.unwrap_err().code(), Code::NotFound);
}

#[tokio::test]
async fn sigterm_turns_readiness_off_and_serves_through_the_delay() {
    let server = Server::start(&["--drain-delay", "1h"]).await;
    let mut health = HealthClient::new(server.channel().await);
    let mut watches = Vec::new();
    for service in ["", "kubeverdict.v1.ValidationService"] {
        let mut watch = health.watch(HealthCheckRequest { service: service.into() }).await.unwrap().into_inner();
        assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::Serving);
        watches.push(watch);
    }
    server.terminate();
    for mut watch in watches {
        assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
    }
    assert_eq!(server.http().await.get("/readyz").await.status(), 503);
    assert_eq!(server.http().await.get("/healthz").await.status(), 200);
    server.grpc().await.call("Validate", &request(VALID)).await.unwrap();
}

#[tokio::test]
async fn the_drain_finishes_calls_and_does_not_wait_for_quiet_streams() {
    let mut server = Server::start(&["--drain-timeout", "1h", "--timeout", "1h"]).await;
    let _watch = HealthClient::new(server.channel().await).watch(HealthCheckRequest::default()).await.unwrap();
    let _silent = TcpStream::connect(server.http_address).await.unwrap();
    let (_items, mut stream) = server.grpc().await.stream().await;
    let (sender, body) = open_body();
    let mut client = server.grpc().await;
    let call = tokio::spawn(async move { client.start("Validate", &[], body).await.only().await });
    server.expect_metric("calls_in_flight", 2).await;

    server.terminate();
    eventually("the port to close", async || TcpStream::connect(server.grpc_address).await.err()).await;
    sender.send(frame(false, &encode("Validate", &request(VALID)))).unwrap();
    drop(sender);
    assert_eq!(call.await.unwrap().unwrap()["verdict"]["outcome"], "OUTCOME_VALID");
    assert_refused(stream.next().await, Code::Unavailable, "shutting down");
    assert!(server.exit_status().await.success());
}

#[tokio::test]
async fn the_drain_ends_at_its_deadline() {
    let mut server = Server::start(&["--drain-timeout", "200ms", "--timeout", "1h"]).await;
    let (_sender, body) = open_body();
    let mut client = server.http().await;
    let call = tokio::spawn(async move { client.send("POST", "/v1/validate", &[("content-length", "9")], body).await });
    server.expect_metric("calls_in_flight", 1).await;
    server.terminate();
    assert!(server.exit_status().await.success());
    assert!(call.await.unwrap().is_err());
    assert!(server.log().contains("--drain-timeout"), "{}", server.log());
}
