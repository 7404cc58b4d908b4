//! A client that speaks gRPC in its JSON form, and that can also send what no well-behaved client would.

use std::io::Write;

use bytes::{Buf, Bytes, BytesMut};
use flate2::{Compression, write::GzEncoder};
use http::{HeaderMap, Request, Response};
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::{
    body::Incoming,
    client::conn::{http1, http2},
};
use hyper_util::rt::{TokioExecutor, TokioIo};
use prost::Message;
use prost_reflect::DynamicMessage;
use serde_json::Value;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::mpsc,
    time::timeout,
};
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};
use tonic::{Code, Status, body::Body};

use crate::{
    process::PATIENCE,
    support::{PROTOS, message},
};

pub type Headers<'a> = &'a [(&'a str, &'a str)];

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn encode(method: &str, request: &Value) -> Vec<u8> {
    message(&format!("{method}Request"), request).unwrap().encode_to_vec()
}

pub fn decode(method: &str, bytes: &[u8]) -> Value {
    let descriptor = PROTOS.get_message_by_name(&format!("kubeverdict.v1.{method}Response")).unwrap();
    serde_json::to_value(DynamicMessage::decode(descriptor, bytes).unwrap()).unwrap()
}

/// What comes before each gRPC message.
pub fn prefix(is_compressed: bool, len: usize) -> Vec<u8> {
    [&[u8::from(is_compressed)][..], &u32::try_from(len).unwrap().to_be_bytes()].concat()
}

pub fn frame(is_compressed: bool, message: &[u8]) -> Vec<u8> {
    [&prefix(is_compressed, message.len()), message].concat()
}

pub fn path_of(method: &str) -> String {
    format!("/kubeverdict.v1.ValidationService/{method}")
}

pub fn json_of(response: &Response<String>) -> Value {
    serde_json::from_str(response.body()).unwrap()
}

#[track_caller]
pub fn assert_refused(result: Result<Value, Status>, code: Code, words: &str) {
    let status = result.unwrap_err();
    assert!(status.code() == code && status.message().contains(words), "not {code:?} with {words:?}: {status}");
}

/// A body that is sent piece by piece, and ends when the sender is dropped.
pub fn open_body() -> (mpsc::UnboundedSender<Vec<u8>>, Body) {
    let (sender, pieces) = mpsc::unbounded_channel::<Vec<u8>>();
    let frames = UnboundedReceiverStream::new(pieces).map(|piece| Ok::<_, Status>(Frame::data(Bytes::from(piece))));
    (sender, Body::new(StreamBody::new(frames)))
}

pub fn whole_body(bytes: impl Into<Vec<u8>>) -> Body {
    Body::new(Full::new(Bytes::from(bytes.into())))
}

pub enum Client {
    Http1(http1::SendRequest<Body>),
    Http2(http2::SendRequest<Body>),
}

impl Client {
    pub async fn http1(socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> Self {
        let (sender, connection) = http1::handshake(TokioIo::new(socket)).await.unwrap();
        tokio::spawn(connection);
        Self::Http1(sender)
    }

    pub async fn http2(socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> hyper::Result<Self> {
        let (sender, connection) = http2::handshake(TokioExecutor::new(), TokioIo::new(socket)).await?;
        tokio::spawn(connection);
        Ok(Self::Http2(sender))
    }

    pub async fn send(
        &mut self,
        method: &str,
        path: &str,
        headers: Headers<'_>,
        body: Body,
    ) -> hyper::Result<Response<Incoming>> {
        let request = headers.iter().fold(Request::builder(), |request, &(name, value)| request.header(name, value));
        let request = request.method(method).uri(format!("http://localhost{path}")).body(body).unwrap();
        let response = async {
            match self {
                Self::Http1(sender) => sender.ready().await.and(sender.send_request(request).await),
                Self::Http2(sender) => sender.send_request(request).await,
            }
        };
        timeout(PATIENCE, response).await.unwrap()
    }

    pub async fn fetch(&mut self, method: &str, path: &str, headers: Headers<'_>, body: Body) -> Response<String> {
        let (head, body) = self.send(method, path, headers, body).await.unwrap().into_parts();
        Response::from_parts(head, String::from_utf8(body.collect().await.unwrap().to_bytes().into()).unwrap())
    }

    pub async fn get(&mut self, path: &str) -> Response<String> {
        self.fetch("GET", path, &[], Body::empty()).await
    }

    pub async fn post(&mut self, path: &str, body: &str) -> Response<String> {
        self.fetch("POST", path, &[], whole_body(body)).await
    }

    /// Starts a gRPC call, and waits for the headers of its answer.
    pub async fn start(&mut self, method: &'static str, headers: Headers<'_>, body: Body) -> Answers {
        let headers = [headers, &[("content-type", "application/grpc"), ("te", "trailers")]].concat();
        let (head, body) = self.send("POST", &path_of(method), &headers, body).await.unwrap().into_parts();
        Answers { method, headers: head.headers, body, buffer: BytesMut::new() }
    }

    pub async fn call_with(&mut self, method: &'static str, headers: Headers<'_>, request: &Value) -> Answers {
        self.start(method, headers, whole_body(frame(false, &encode(method, request)))).await
    }

    pub async fn call(&mut self, method: &'static str, request: &Value) -> Result<Value, Status> {
        self.call_with(method, &[], request).await.only().await
    }

    pub async fn stream(&mut self) -> (Items, Answers) {
        let (sender, body) = open_body();
        (Items(sender), self.start("ValidateStream", &[("grpc-encoding", "gzip")], body).await)
    }
}

/// The sending half of a `ValidateStream`. Dropping it ends the stream.
pub struct Items(mpsc::UnboundedSender<Vec<u8>>);

impl Items {
    pub fn send(&self, item: &Value) {
        self.send_bytes(frame(false, &encode("ValidateStream", item)));
    }

    pub fn send_bytes(&self, bytes: Vec<u8>) {
        self.0.send(bytes).unwrap();
    }
}

pub struct Answers {
    method: &'static str,
    pub headers: HeaderMap,
    body: Incoming,
    buffer: BytesMut,
}

impl Answers {
    /// The next message, or else the status that the call ended with, even if that is OK.
    pub async fn next(&mut self) -> Result<Value, Status> {
        if let Some(status) = Status::from_header_map(&self.headers) {
            return Err(status);
        }
        loop {
            if let Some(len) = self.buffer.get(1..5).map(|mut len| len.get_u32() as usize)
                && self.buffer.len() >= 5 + len
            {
                return Ok(decode(self.method, &self.buffer.split_to(5 + len)[5..]));
            }
            let frame = timeout(PATIENCE, self.body.frame()).await.unwrap().unwrap();
            match frame.map_err(|error| Status::unknown(error.to_string()))?.into_data() {
                Ok(data) => self.buffer.extend(data),
                Err(frame) => return Err(Status::from_header_map(frame.trailers_ref().unwrap()).unwrap()),
            }
        }
    }

    /// The last message of a call that must then end with OK.
    pub async fn only(mut self) -> Result<Value, Status> {
        let message = self.next().await?;
        assert_refused(self.next().await, Code::Ok, "");
        Ok(message)
    }
}
