//! Ends a call at the earlier of `--timeout` and its client's deadline. The request carries its `Deadline`.

use std::{
    pin::Pin,
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};

use http::{HeaderValue, Request, Response};
use pin_project_lite::pin_project;
use tokio::time::{Sleep, sleep_until};
use tonic::Status;
use tower::Service;

#[derive(Clone, Copy)]
pub struct Deadline(pub Instant);

pub fn deadline_exceeded() -> Status {
    Status::deadline_exceeded("there was no verdict before the deadline (the client's, or --timeout)")
}

#[derive(Clone)]
pub struct Timeout<S> {
    pub(super) inner: S,
    pub(super) limit: Duration,
}

impl<S: Service<Request<In>, Response = Response<Out>>, In, Out: Default> Service<Request<In>> for Timeout<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = Timed<S::Future>;

    fn poll_ready(&mut self, cx: &mut Context) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, mut request: Request<In>) -> Self::Future {
        let asked = request.headers().get("grpc-timeout").and_then(parse_grpc_timeout);
        let deadline = Instant::now() + asked.map_or(self.limit, |asked| asked.min(self.limit));
        request.extensions_mut().insert(Deadline(deadline));
        Timed { inner: self.inner.call(request), deadline, timer: None }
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

pin_project! {
    pub struct Timed<F> {
        #[pin]
        inner: F,
        deadline: Instant,
        // Set only when the call has to wait, which most never do.
        #[pin]
        timer: Option<Sleep>,
    }
}

impl<F: Future<Output = Result<Response<Out>, E>>, Out: Default, E> Future for Timed<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context) -> Poll<F::Output> {
        let mut this = self.project();
        if Instant::now() < *this.deadline {
            if let Poll::Ready(answer) = this.inner.poll(cx) {
                return Poll::Ready(answer);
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
