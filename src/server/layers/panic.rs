//! A panic costs one call.

use std::{
    panic::{self, AssertUnwindSafe},
    task::{Context, Poll},
    thread,
};

use futures_util::{
    FutureExt,
    future::{CatchUnwind, Map},
};
use http::{Request, Response};
use tower::Service;
use tracing::error;

use crate::server::{Shared, failure::internal_error};

/// Counts and logs each panic. The message is left out, because it may quote the request.
pub fn report_panics(state: Shared) {
    panic::set_hook(Box::new(move |panic| {
        state.metrics.panics.increment(1);
        error!(location = panic.location().map(tracing::field::display), "panic");
    }));
}

#[derive(Clone)]
pub struct CatchPanic<S> {
    pub(super) inner: S,
}

type Recover<T> = fn(thread::Result<T>) -> T;

impl<S: Service<Request<In>, Response = Response<Out>>, In, Out: Default> Service<Request<In>> for CatchPanic<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = Map<CatchUnwind<AssertUnwindSafe<S::Future>>, Recover<Result<S::Response, S::Error>>>;

    fn poll_ready(&mut self, cx: &mut Context) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        // The engine keeps no state, so an unwinding call leaves nothing half changed.
        let answer = AssertUnwindSafe(self.inner.call(request)).catch_unwind();
        answer.map(|answer| answer.unwrap_or_else(|_| Ok(internal_error().into_http())))
    }
}

#[cfg(test)]
mod tests {
    use std::{convert::Infallible, num::NonZeroUsize, time::Instant};

    use tonic::{Code, Status};
    use tower::service_fn;

    use super::*;
    use crate::server::pool::Pool;

    #[tokio::test]
    async fn a_panic_in_a_handler_costs_only_its_call() {
        let handler = service_fn(async |request: Request<bool>| {
            assert!(request.body(), "a value of a Secret");
            Ok::<_, Infallible>(Response::new(()))
        });
        let mut service = CatchPanic { inner: handler };
        let mut status =
            async |works| Status::from_header_map(service.call(Request::new(works)).await.unwrap().headers());

        let failure = status(false).await.unwrap();
        assert_eq!((failure.code(), failure.message()), (Code::Internal, internal_error().message()));
        assert!(status(true).await.is_none());
    }

    #[tokio::test]
    async fn a_panic_in_the_pool_gives_its_thread_back() {
        let pool = Box::leak(Box::new(Pool::new(NonZeroUsize::MIN)));
        let failure = pool.run::<()>(0, Instant::now(), || panic!("a value of a Secret")).await.unwrap_err();
        assert_eq!((failure.code(), failure.message()), (Code::Internal, internal_error().message()));
        assert_eq!(pool.run(0, Instant::now(), || Ok(1)).await.unwrap(), 1);
    }
}
