//! Counts and times calls.

use std::{
    task::{Context, Poll},
    time::Instant,
};

use http::{Request, Response};
use http_body::Body;
use tonic::Code;
use tower::Service;

use super::{Watched, Watcher};
use crate::server::{Shared, method::Method};

#[derive(Clone)]
pub struct Measure<S> {
    pub(super) inner: S,
    pub(super) state: Shared,
}

impl<S: Service<Request<In>, Response = Response<Out>>, In, Out: Body> Service<Request<In>> for Measure<S> {
    type Response = Response<Watched<Out, Stopwatch>>;
    type Error = S::Error;
    type Future = Watched<S::Future, Stopwatch>;

    fn poll_ready(&mut self, cx: &mut Context) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        let stopwatch =
            Stopwatch { state: self.state, method: Method::of(request.uri().path()), start: Instant::now() };
        Watched::new(self.inner.call(request), stopwatch)
    }
}

pub struct Stopwatch {
    state: Shared,
    method: Method,
    start: Instant,
}

impl Watcher for Stopwatch {
    fn end(&mut self, code: Code) {
        self.state.metrics.count_call(self.method, code, self.start.elapsed());
    }
}
