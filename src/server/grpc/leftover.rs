//! Discards what is left of a request that was answered early, as one that is shed is.
//!
//! Dropping it would reset its stream. Under overload there are so many such resets that h2 takes them for an attack
//! and closes the connection, with the admitted calls on it.

use std::{
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use bytes::Bytes;
use http_body::{Body, Frame};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::{runtime::Handle, time::timeout};

/// After this the stream is reset all the same.
const PATIENCE: Duration = Duration::from_secs(1);

/// A request body, which is `None` once it has ended.
pub struct DiscardLeftover(Option<Incoming>);

impl DiscardLeftover {
    pub fn new(body: Incoming) -> Self {
        Self(Some(body))
    }
}

impl Body for DiscardLeftover {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        let frame = self.0.as_mut().map_or(Poll::Ready(None), |body| Pin::new(body).poll_frame(cx));
        if let Poll::Ready(None | Some(Err(_))) = frame {
            self.0 = None;
        }
        frame
    }

    fn is_end_stream(&self) -> bool {
        self.0.as_ref().is_none_or(Body::is_end_stream)
    }
}

impl Drop for DiscardLeftover {
    fn drop(&mut self) {
        if let Some(mut body) = self.0.take().filter(|body| !body.is_end_stream())
            && let Ok(runtime) = Handle::try_current()
        {
            runtime.spawn(timeout(PATIENCE, async move { while let Some(Ok(_)) = body.frame().await {} }));
        }
    }
}
