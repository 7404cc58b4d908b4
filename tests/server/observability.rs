//! Request ids, logs, metrics and spans.

use std::{
    collections::BTreeSet,
    fs,
    process::Command,
    sync::{Arc, Mutex},
};

use opentelemetry_proto::tonic::{
    collector::trace::v1::{
        ExportTraceServiceRequest, ExportTraceServiceResponse,
        trace_service_server::{TraceService, TraceServiceServer},
    },
    common::v1::any_value,
    trace::v1::{Span, span::SpanKind},
};
use regex::Regex;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tonic::{
    Request, Response, Status,
    transport::{Identity, ServerTlsConfig, server::TcpIncoming},
};

use crate::{
    client::whole_body,
    manifests::{INVALID, VALID, bundle, request},
    process::{Server, command, eventually, failure_of},
    tls::Authority,
};

const TRACE_ID: &str = "0123456789abcdef0123456789abcdef";
const TRACEPARENT: (&str, &str) = ("traceparent", "00-0123456789abcdef0123456789abcdef-00000000000000aa-01");

/// An OTLP receiver. It gives each span the attributes of its resource too.
#[derive(Clone, Default)]
struct Collector(Arc<Mutex<Vec<Span>>>);

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        for batch in request.into_inner().resource_spans {
            for mut span in batch.scope_spans.into_iter().flat_map(|scope| scope.spans) {
                span.attributes.extend(batch.resource.iter().flat_map(|resource| resource.attributes.clone()));
                self.0.lock().unwrap().push(span);
            }
        }
        Ok(Response::new(ExportTraceServiceResponse::default()))
    }
}

fn exporting_to(listener: &TcpListener, flags: &[&str]) -> Command {
    let mut command = command(flags);
    command.env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", listener.local_addr().unwrap()));
    command
}

fn attribute(span: &Span, key: &str) -> String {
    match span.attributes.iter().find(|attribute| attribute.key == key).and_then(|found| found.value.clone()?.value) {
        Some(any_value::Value::StringValue(text)) => text,
        other => format!("{other:?}"),
    }
}

impl Collector {
    async fn with_server(flags: &[&str], variables: &[(&str, &str)]) -> (Self, Server) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Server::spawn(exporting_to(&listener, flags).envs(variables.iter().copied())).await;
        (Self::start(tonic::transport::Server::builder(), listener), server)
    }

    fn start(mut builder: tonic::transport::Server, listener: TcpListener) -> Self {
        let collector = Self::default();
        let routes = builder.add_service(TraceServiceServer::new(collector.clone()));
        tokio::spawn(routes.serve_with_incoming(TcpIncoming::from(listener)));
        collector
    }

    /// Stops the server, which then sends what it has.
    async fn spans_of(self, server: &mut Server) -> Vec<Span> {
        server.terminate();
        server.exit_status().await;
        self.0.lock().unwrap().clone()
    }
}

#[tokio::test]
async fn a_request_id_is_kept_or_made_and_nothing_is_logged_by_default() {
    let server = Server::start(&[]).await;
    let mut client = server.grpc().await;
    let mut id_for =
        async |headers| client.call_with("Validate", headers, &request(VALID)).await.headers["x-request-id"].clone();
    assert_eq!(id_for(&[("x-request-id", "order-17")]).await, "order-17");
    assert_ne!(id_for(&[]).await, id_for(&[]).await);
    let too_long = [("x-request-id", &*"x".repeat(129))];
    assert_eq!(id_for(&too_long).await.len(), 16);

    let response = server.http().await.fetch("PUT", "/v1/validate", &[("x-request-id", "a")], whole_body(VALID)).await;
    assert_eq!(response.headers()["x-request-id"], "a");
    assert_eq!(server.log().lines().count(), 1, "{}", server.log());
}

#[tokio::test]
async fn the_debug_log_has_a_line_per_call() {
    let server = Server::start(&["--log-level", "debug", "--log-format", "json"]).await;
    let headers = [("x-request-id", "order-17"), TRACEPARENT];
    server.grpc().await.call_with("Validate", &headers, &request(INVALID)).await.only().await.unwrap();
    let has_ended = |log: &String| log.contains("call ended") && log.ends_with('\n');
    let log = eventually("the line", async || Some(server.log()).filter(has_ended)).await;
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let span = &lines.iter().find(|line| line["message"] == "call ended").unwrap()["span"];
    assert_eq!(
        ["method", "request_id", "trace_id", "kind", "outcome", "code"].map(|field| &span[field]),
        ["Validate", "order-17", TRACE_ID, "ConfigMap", "invalid", "OK"]
    );
}

#[tokio::test]
async fn a_log_that_nobody_reads_holds_up_neither_calls_nor_the_exit() {
    // More lines than the pipe and the queue hold together.
    const CALLS: usize = 6000;
    for is_closed in [false, true] {
        let (mut server, pipe) = Server::with_piped_log(&["--log-level", "debug"]);
        let _unread = (!is_closed).then_some(pipe);
        let mut client = server.http().await;
        for _ in 0..if is_closed { 1 } else { CALLS } {
            assert_eq!(client.get("/nothing").await.status(), 404);
        }
        assert_eq!(client.post("/v1/validate", VALID).await.status(), 200);
        let dropped = async || {
            let metrics = server.metrics().await;
            let count = metrics.lines().find_map(|line| line.strip_prefix("kubeverdict_dropped_log_lines_total "));
            (count.unwrap() != "0").then_some(())
        };
        eventually("a dropped line", dropped).await;
        server.terminate();
        assert!(server.exit_status().await.success());
    }
}

#[tokio::test]
async fn metrics_count_calls_verdicts_and_errors_under_fixed_labels() {
    let server = Server::start(&[]).await;
    let mut client = server.grpc().await;
    for manifest in [VALID, INVALID, "{apiVersion: v1, kind: MadeUp}"] {
        client.call("Validate", &request(manifest)).await.unwrap();
    }
    client.call("Validate", &json!({})).await.unwrap_err();
    client.start("MadeUp", &[], whole_body([])).await.only().await.unwrap_err();
    client.call("ValidateBundle", &bundle(VALID)).await.unwrap();
    client.call_with("ValidateStream", &[], &request(VALID)).await.only().await.unwrap();
    server.http().await.post("/v1/validate", INVALID).await;
    server.http().await.get("/MadeUp").await;

    for (series, value) in [
        (r#"calls_total{method="Validate",code="OK"}"#, 3),
        (r#"calls_total{method="Validate",code="INVALID_ARGUMENT"}"#, 1),
        (r#"calls_total{method="ValidateBundle",code="OK"}"#, 1),
        (r#"calls_total{method="ValidateStream",code="OK"}"#, 1),
        (r#"calls_total{method="/v1/validate",code="OK"}"#, 1),
        (r#"calls_total{method="unknown",code="UNIMPLEMENTED"}"#, 1),
        (r#"calls_total{method="unknown",code="NOT_FOUND"}"#, 1),
        (r#"call_duration_seconds_count{method="Validate"}"#, 4),
        (r#"call_duration_seconds_bucket{method="ListKinds",le="0.00001"}"#, 0),
        (r#"verdicts_total{kind="ConfigMap",outcome="valid"}"#, 3),
        (r#"verdicts_total{kind="ConfigMap",outcome="invalid"}"#, 2),
        (r#"verdicts_total{kind="other",outcome="invalid"}"#, 1),
        (r#"field_errors_total{type="Invalid"}"#, 2),
        ("calls_in_flight", 0),
        ("panics_total", 0),
    ] {
        server.expect_metric(series, value).await;
    }
    assert!(!server.metrics().await.contains("MadeUp"));
}

#[tokio::test]
async fn the_dashboard_alerts_and_manual_name_only_real_metrics() {
    let authority = Authority::new();
    let server = authority.serve(&["--cluster=lab=examples/cluster.yaml", "--shadow-version=latest"]).await;
    let mut client = authority.connect(server.http_address, "h2", None).await.unwrap();
    client.post("/v1/validate", INVALID).await;
    let metrics = client.get("/metrics").await.into_body();
    let [name, label] = ["kubeverdict_[a-z_]+", r#"(\w+)=""#].map(|pattern| Regex::new(pattern).unwrap());
    let names = |text| name.find_iter(text).map(|found| found.as_str()).collect::<BTreeSet<_>>();
    let manual = include_str!("../../docs/operations.md");
    for text in [
        include_str!("../../deploy/grafana/dashboard.json"),
        include_str!("../../deploy/prometheus/alerts.yaml"),
        manual,
    ] {
        assert_eq!(names(text).difference(&names(&metrics)).collect::<Vec<_>>(), [&""; 0]);
    }
    for line in metrics.lines().filter(|line| line.starts_with("# TYPE")) {
        let name = line.split(' ').nth(2).unwrap();
        let row = manual.lines().find_map(|row| row.strip_prefix(&format!("| `{name}` |")));
        let documented = row.unwrap_or_else(|| panic!("not documented: {name}")).split('|').next().unwrap();
        let documented: BTreeSet<_> = documented.split('`').skip(1).step_by(2).collect();
        let series = metrics
            .lines()
            .filter(|it| [format!("{name}{{"), format!("{name}_sum")].iter().any(|start| it.starts_with(start)));
        let labels = series.flat_map(|it| label.captures_iter(it)).map(|found| found.get(1).unwrap().as_str());
        assert_eq!(labels.collect::<BTreeSet<_>>(), documented, "the labels of {name}");
    }
}

#[tokio::test]
async fn a_span_continues_the_callers_trace_and_goes_out_by_otlp() {
    let (collector, mut server) = Collector::with_server(&[], &[]).await;
    server.grpc().await.call_with("Validate", &[TRACEPARENT], &request(INVALID)).await.only().await.unwrap();
    server.http().await.post("/v1/validate", VALID).await;

    let spans = collector.spans_of(&mut server).await;
    assert_eq!(spans.iter().map(|span| &span.name).collect::<Vec<_>>(), ["Validate", "/v1/validate"]);
    let span = &spans[0];
    assert_eq!(span.trace_id, u128::from_str_radix(TRACE_ID, 16).unwrap().to_be_bytes());
    assert_eq!((&span.parent_span_id[..], span.kind()), (&0xaa_u64.to_be_bytes()[..], SpanKind::Server));
    for (key, text) in [
        ("kind", "ConfigMap"),
        ("outcome", "invalid"),
        ("code", "OK"),
        ("rpc.system", "grpc"),
        ("rpc.service", "kubeverdict.v1.ValidationService"),
        ("rpc.method", "Validate"),
        ("rpc.grpc.status_code", "Some(IntValue(0))"),
        ("service.name", "kubeverdict"),
    ] {
        assert_eq!(attribute(span, key), text);
    }
    assert!(spans[1].parent_span_id.is_empty() && attribute(&spans[1], "rpc.system") == "None");
}

#[tokio::test]
async fn the_standard_variables_name_the_service_or_turn_the_export_off() {
    let in_attributes = ("OTEL_RESOURCE_ATTRIBUTES", "team=a,service.name=gate");
    for (variables, names) in [
        (&[("OTEL_SDK_DISABLED", "TRUE")][..], &[][..]),
        (&[("OTEL_TRACES_EXPORTER", "none")], &[]),
        (&[in_attributes], &["gate"]),
        (&[in_attributes, ("OTEL_SERVICE_NAME", "door")], &["door"]),
    ] {
        let (collector, mut server) = Collector::with_server(&[], variables).await;
        server.http().await.post("/v1/validate", VALID).await;
        let spans = collector.spans_of(&mut server).await;
        assert_eq!(spans.iter().map(|span| attribute(span, "service.name")).collect::<Vec<_>>(), names);
    }
}

#[tokio::test]
async fn a_collector_is_trusted_by_the_named_certificate_and_a_failing_export_is_logged() {
    let (ours, other) = (Authority::new(), Authority::new());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("https://localhost:{}", listener.local_addr().unwrap().port());
    let [chain, key] = ["cert", "key"].map(|name| fs::read(ours.file(name)).unwrap());
    let tls = ServerTlsConfig::new().identity(Identity::from_pem(chain, key));
    let collector = Collector::start(tonic::transport::Server::builder().tls_config(tls).unwrap(), listener);
    let call_trusting = async |authority: &Authority| {
        let mut command = command(&[]);
        command.env("OTEL_EXPORTER_OTLP_ENDPOINT", &endpoint).env("OTEL_BSP_SCHEDULE_DELAY", "10");
        let server = Server::spawn(command.env("OTEL_EXPORTER_OTLP_CERTIFICATE", authority.file("ca"))).await;
        server.http().await.post("/v1/validate", VALID).await;
        server
    };
    let server = call_trusting(&other).await;
    eventually("the warning", async || server.log().contains("cannot be exported").then_some(())).await;
    let _server = call_trusting(&ours).await;
    eventually("the span", async || collector.0.lock().unwrap().pop()).await;
}

#[tokio::test]
async fn a_collector_that_never_answers_holds_up_neither_calls_nor_the_exit() {
    let mute = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut server = Server::spawn(&mut exporting_to(&mute, &[])).await;
    let mut client = server.grpc().await;
    // More than the exporter's queue and one batch can hold.
    for _ in 0..3000 {
        client.call("Validate", &request(VALID)).await.unwrap();
    }
    server.terminate();
    assert!(server.exit_status().await.success());
}

#[test]
fn otlp_over_http_is_refused_at_the_start() {
    let mut command = command(&[]);
    command
        .env("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:0")
        .env("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf");
    assert!(failure_of(command).contains("OTEL_EXPORTER_OTLP_PROTOCOL"));
}

#[tokio::test]
async fn no_value_of_a_secret_reaches_an_error_a_log_a_span_or_a_metric() {
    const VALUE: &str = "hunter2";
    let (collector, mut server) = Collector::with_server(&["--log-level", "trace"], &[]).await;
    let (mut grpc, mut http) = (server.grpc().await, server.http().await);
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n";
    let mut seen = String::new();
    for rest in [
        format!("data: {{password: '{VALUE}!'}}"),
        format!("stringData: {{password: [{VALUE}]}}"),
        format!("stringData: {{'bad key': {VALUE}}}"),
        format!("stringData: {VALUE}"),
        format!("stringData: {{password: \"{VALUE}"),
        format!("stringData: {{password: *{VALUE}}}"),
        format!("type: kubernetes.io/dockerconfigjson\nstringData: {{.dockerconfigjson: {VALUE}}}"),
    ] {
        let manifest = format!("{secret}{rest}");
        let answer = grpc.call("Validate", &request(&manifest)).await.unwrap();
        assert_eq!(answer["verdict"]["outcome"], "OUTCOME_INVALID", "{rest}");
        let as_old = json!({"resource": {"manifest": secret}, "oldResource": {"manifest": manifest}});
        let update = grpc.call("ValidateUpdate", &as_old).await;
        seen += &format!("{answer}\n{update:?}\n{:?}\n", http.post("/v1/validate", &manifest).await);
    }
    seen += &server.metrics().await;
    let spans = collector.spans_of(&mut server).await;
    assert_eq!(spans.len(), 21);
    seen += &format!("{spans:?}\n{}", server.log());
    assert_eq!(seen.lines().find(|line| line.contains(VALUE)), None);
}
