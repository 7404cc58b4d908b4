//! `envoy.service.ext_proc.v3.ExternalProcessor`, for the `ext_proc` filter.
//!
//! Envoy opens a stream per request, and goes on alone once it is closed. So each is closed as soon as there is nothing
//! more to say, and a watch that lasts an hour is no call in flight.

use std::time::Instant;

use futures_util::{
    StreamExt,
    stream::{BoxStream, try_unfold},
};
use tonic::{Request, Response, Status, Streaming};

use super::{
    Guard, HeaderValue, adopt_ids,
    ext_proc::{
        BodyResponse, BodySendMode, CommonResponse, HeaderMutation, HeadersResponse, HttpBody, HttpHeaders,
        ImmediateResponse, ProcessingRequest, ProcessingResponse, TrailersResponse,
        external_processor_server::ExternalProcessor, processing_request::Request as Part,
        processing_response::Response as Reply,
    },
    header, headers_of, http_status,
};
use crate::{
    engine::Write,
    server::{
        grpc::stream::next_item,
        guard::{Decision, GuardCall, Unjudged},
    },
};

/// What the stream waits for.
enum Stage {
    Head,
    /// With the length that the head announced.
    Body(Write, Option<usize>),
    /// The API server's answer, to add these warnings to.
    Answer(Vec<String>),
    Nothing,
}

#[tonic::async_trait]
impl ExternalProcessor for Guard {
    type ProcessStream = BoxStream<'static, Result<ProcessingResponse, Status>>;

    async fn process(
        &self,
        mut request: Request<Streaming<ProcessingRequest>>,
    ) -> Result<Response<Self::ProcessStream>, Status> {
        let guard = self.open(&mut request)?;
        let replies = try_unfold((guard, request.into_inner(), Stage::Head), async |(mut guard, mut parts, stage)| {
            if matches!(stage, Stage::Nothing) {
                return Ok(None);
            }
            let Some(message) = next_item(&guard.call, &mut parts).await? else { return Ok(None) };
            guard.call.deadline = Instant::now() + guard.call.state.timeouts.timeout;
            let (reply, stage) = step(&mut guard, stage, message).await?;
            Ok(Some((ProcessingResponse { response: Some(reply) }, (guard, parts, stage))))
        });
        Ok(Response::new(replies.boxed()))
    }
}

async fn step(guard: &mut GuardCall, stage: Stage, message: ProcessingRequest) -> Result<(Reply, Stage), Status> {
    // In any other mode the API server would get the body before there is a verdict.
    let is_buffered = message.protocol_config.is_none_or(|config| {
        matches!(config.request_body_mode(), BodySendMode::Buffered | BodySendMode::BufferedPartial)
    });
    Ok(match (stage, message.request) {
        (Stage::Head, Some(Part::RequestHeaders(HttpHeaders { headers, end_of_stream }))) => {
            let header = |name| header(headers.as_ref(), name);
            adopt_ids(&mut guard.call, &|name| super::header(headers.as_ref(), name));
            let go_on = Reply::RequestHeaders(HeadersResponse::default());
            match guard.understand(header(":method"), header(":path"), header("content-type")) {
                Err(reason) => carry_out(guard.without_verdict(reason), go_on),
                Ok(_) if end_of_stream || !is_buffered => carry_out(guard.without_verdict(Unjudged::Truncated), go_on),
                Ok(write) => (go_on, Stage::Body(write, header("content-length").parse().ok())),
            }
        }
        (Stage::Body(write, announced), Some(Part::RequestBody(HttpBody { body, end_of_stream }))) => {
            let is_whole = announced.map_or(end_of_stream, |len| len == body.len());
            let decision = guard.decide(write, is_whole.then_some(body)).await?;
            carry_out(decision, Reply::RequestBody(BodyResponse::default()))
        }
        (stage @ Stage::Answer(_), Some(Part::RequestBody(_))) => (Reply::RequestBody(BodyResponse::default()), stage),
        (stage @ Stage::Answer(_), Some(Part::RequestTrailers(_))) => {
            (Reply::RequestTrailers(TrailersResponse::default()), stage)
        }
        (Stage::Answer(warnings), Some(Part::ResponseHeaders(_))) => {
            let response = Some(CommonResponse { header_mutation: mutation(false, warnings) });
            (Reply::ResponseHeaders(HeadersResponse { response }), Stage::Nothing)
        }
        _ => {
            let why = "set the filter's request_header_mode to SEND, and its request_body_mode to BUFFERED";
            return Err(Status::failed_precondition(why));
        }
    })
}

fn carry_out(Decision { refusal, warnings }: Decision, go_on: Reply) -> (Reply, Stage) {
    match refusal {
        Some((status, body)) => {
            let (status, headers, body) = (http_status(status), mutation(true, warnings), body.into());
            (Reply::ImmediateResponse(ImmediateResponse { status, headers, body }), Stage::Nothing)
        }
        None if warnings.is_empty() => (go_on, Stage::Nothing),
        None => (go_on, Stage::Answer(warnings)),
    }
}

fn mutation(is_refusal: bool, warnings: Vec<String>) -> Option<HeaderMutation> {
    let header = |key, value: String| HeaderValue { key, value: String::new(), raw_value: value.into() };
    Some(HeaderMutation { set_headers: headers_of(is_refusal, warnings, header) })
}
