//! Ends a call at the earlier of `--timeout` and its client's deadline. The request carries its `Deadline`.
//!
//! A stream that has begun to answer is ended only by the client's deadline.

use std::{
    pin::Pin,
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};

use http::{HeaderMap, HeaderName, HeaderValue, Request, Response};
use http_body::{Body, Frame, SizeHint};
use pin_project_lite::pin_project;
use tokio::time::{Sleep, sleep_until};
use tower::Service;

use crate::server::failure::deadline_exceeded;

pub static CONNECT_TIMEOUT: HeaderName = HeaderName::from_static("connect-timeout-ms");

#[derive(Clone, Copy)]
pub struct Deadline(pub Instant);

#[derive(Clone)]
pub struct Timeout<S> {
    pub(super) inner: S,
    pub(super) limit: Duration,
}

impl<S: Service<Request<In>, Response = Response<Out>>, In, Out: Default> Service<Request<In>> for Timeout<S> {
    type Response = Response<Expiring<Out>>;
    type Error = S::Error;
    type Future = Timed<S::Future>;

    fn poll_ready(&mut self, cx: &mut Context) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, mut request: Request<In>) -> Self::Future {
        let asked = request.headers().get("grpc-timeout").and_then(parse_grpc_timeout);
        let asked = asked.or_else(|| request.headers().get(&CONNECT_TIMEOUT).and_then(parse_connect_timeout));
        let now = Instant::now();
        let deadline = now + asked.map_or(self.limit, |asked| asked.min(self.limit));
        request.extensions_mut().insert(Deadline(deadline));
        Timed {
            inner: self.inner.call(request),
            deadline,
            clients: asked.and_then(|asked| now.checked_add(asked)),
            timer: None,
        }
    }
}

/// Up to eight digits and a unit, such as `250m`.
fn parse_grpc_timeout(header: &HeaderValue) -> Option<Duration> {
    let (unit, digits) = header.as_bytes().split_last()?;
    let count = u64::from(str::from_utf8(digits).ok()?.parse::<u32>().ok()?);
    match unit {
        b'H' => Some(Duration::from_hours(count)),
        b'M' => Some(Duration::from_mins(count)),
        b'S' => Some(Duration::from_secs(count)),
        b'm' => Some(Duration::from_millis(count)),
        b'u' => Some(Duration::from_micros(count)),
        b'n' => Some(Duration::from_nanos(count)),
        _ => None,
    }
}

/// Up to ten digits of milliseconds.
pub fn parse_connect_timeout(header: &HeaderValue) -> Option<Duration> {
    header.to_str().ok().filter(|digits| digits.len() <= 10)?.parse().ok().map(Duration::from_millis)
}

pin_project! {
    pub struct Timed<F> {
        #[pin]
        inner: F,
        deadline: Instant,
        clients: Option<Instant>,
        // Set only when the call has to wait, which most never do.
        #[pin]
        timer: Option<Sleep>,
    }
}

impl<F: Future<Output = Result<Response<Out>, E>>, Out: Default, E> Future for Timed<F> {
    type Output = Result<Response<Expiring<Out>>, E>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context) -> Poll<Self::Output> {
        let mut this = self.project();
        if Instant::now() < *this.deadline {
            if let Poll::Ready(answer) = this.inner.poll(cx) {
                return Poll::Ready(Ok(answer?.map(|inner| Expiring { inner, deadline: *this.clients, timer: None })));
            }
            if this.timer.is_none() {
                this.timer.set(Some(sleep_until((*this.deadline).into())));
            }
            if let Some(timer) = this.timer.as_pin_mut() {
                ready!(timer.poll(cx));
            }
        }
        Poll::Ready(Ok(deadline_exceeded().into_http()))
    }
}

/// The body of an answer, which ends with DEADLINE_EXCEEDED rather than wait past the client's deadline.
#[derive(Default)]
pub struct Expiring<B> {
    inner: B,
    deadline: Option<Instant>,
    timer: Option<Pin<Box<Sleep>>>,
}

impl<B: Body + Default + Unpin> Body for Expiring<B> {
    type Data = B::Data;
    type Error = B::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<Option<Result<Frame<B::Data>, B::Error>>> {
        let frame = Pin::new(&mut self.inner).poll_frame(cx);
        let Some(deadline) = self.deadline.filter(|_| frame.is_pending()) else { return frame };
        if Instant::now() < deadline {
            ready!(self.timer.get_or_insert_with(|| Box::pin(sleep_until(deadline.into()))).as_mut().poll(cx));
        }
        *self = Self::default();
        let mut trailers = HeaderMap::new();
        deadline_exceeded().add_header(&mut trailers).ok();
        Poll::Ready(Some(Ok(Frame::trailers(trailers))))
    }

    fn is_end_stream(&self) -> bool {
        self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_unit_and_ignores_the_malformed() {
        let nanos = |text| parse_grpc_timeout(&HeaderValue::from_static(text)).map(|timeout| timeout.as_nanos());
        let expected = [3_600_000_000_000, 60_000_000_000, 1_000_000_000, 1_000_000, 1_000, 1];
        assert_eq!(["1H", "1M", "1S", "1m", "1u", "1n"].map(nanos), expected.map(Some));
        assert_eq!(["", "S", "5", "5s", "-5S", "99999999999999999999H"].map(nanos), [None; 6]);
    }
}
