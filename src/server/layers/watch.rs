//! Follows a call to the end of its answer. A gRPC call's status comes last, in the trailers.

use std::{
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::Bytes;
use http::{HeaderMap, Response};
use http_body::{Body, Frame, SizeHint};
use pin_project_lite::pin_project;
use tonic::{Code, Status};

/// Is told of each stage of one answer.
pub trait Watcher {
    fn headers(&mut self, _headers: &mut HeaderMap) {}

    fn data(&mut self, data: Bytes) -> Bytes {
        data
    }

    /// Called once. A call that its client gave up ends with `Cancelled`.
    fn end(&mut self, _code: Code) {}
}

struct Watch<W: Watcher> {
    watcher: W,
    code: Code,
}

impl<W: Watcher> Drop for Watch<W> {
    fn drop(&mut self) {
        self.watcher.end(self.code);
    }
}

pin_project! {
    /// A response future, or the body that it gives, with its watcher.
    pub struct Watched<T, W: Watcher> {
        #[pin]
        inner: T,
        watch: Option<Watch<W>>,
    }
}

impl<T, W: Watcher> Watched<T, W> {
    pub fn new(future: T, watcher: W) -> Self {
        Self { inner: future, watch: Some(Watch { watcher, code: Code::Cancelled }) }
    }
}

/// The empty body of a refusal.
impl<B: Default, W: Watcher> Default for Watched<B, W> {
    fn default() -> Self {
        Self { inner: B::default(), watch: None }
    }
}

/// An HTTP answer has no gRPC status unless it is a refusal.
fn code_in(headers: Option<&HeaderMap>) -> Code {
    headers
        .and_then(|headers| headers.get(Status::GRPC_STATUS))
        .map_or(Code::Ok, |code| Code::from_bytes(code.as_bytes()))
}

impl<F, B, E, W> Future for Watched<F, W>
where
    F: Future<Output = Result<Response<B>, E>>,
    B: Body,
    W: Watcher,
{
    type Output = Result<Response<Watched<B, W>>, E>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context) -> Poll<Self::Output> {
        let this = self.project();
        let mut response = ready!(this.inner.poll(cx))?;
        let mut watch = this.watch.take();
        if let Some(watch) = &mut watch {
            watch.watcher.headers(response.headers_mut());
            if response.body().is_end_stream() {
                watch.code = code_in(Some(response.headers()));
            }
        }
        Poll::Ready(Ok(response.map(|inner| Watched { inner, watch })))
    }
}

impl<B: Body<Data = Bytes>, W: Watcher> Body for Watched<B, W> {
    type Data = Bytes;
    type Error = B::Error;

    fn poll_frame(self: Pin<&mut Self>, cx: &mut Context) -> Poll<Option<Result<Frame<Bytes>, B::Error>>> {
        let mut this = self.project();
        match (ready!(this.inner.as_mut().poll_frame(cx)), this.watch) {
            (Some(Ok(frame)), Some(watch)) => {
                if frame.is_trailers() || this.inner.is_end_stream() {
                    watch.code = code_in(frame.trailers_ref());
                }
                Poll::Ready(Some(Ok(frame.map_data(|data| watch.watcher.data(data)))))
            }
            (other, _) => Poll::Ready(other),
        }
    }

    fn is_end_stream(&self) -> bool {
        self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}
