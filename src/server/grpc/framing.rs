//! Checks the size that each gRPC message announces, before tonic sets that much memory aside.
//!
//! It also hides from tonic that a message is gzip. tonic would inflate it on this thread, and under no permit.

use std::{
    future::ready,
    pin::Pin,
    task::{Context, Poll},
};

use bytes::Bytes;
use futures_util::FutureExt;
use http::{Request, Response};
use http_body::{Body as HttpBody, Frame};
use tonic::{Code, Status, body::Body};
use tower::Service;

use crate::server::{failure::internal_error, shedding::Permit};

/// Calls a generated service with the request's messages held against its permit.
pub fn call<S: Service<Request<Announced>, Response = Response<Body>>>(
    service: &mut S,
    request: Request<Body>,
) -> impl Future<Output = Result<Response<Body>, S::Error>> + use<S> {
    let is_gzip = request.headers().get("grpc-encoding").is_some_and(|encoding| encoding == "gzip");
    let Some(permit) = request.extensions().get::<Permit>().cloned() else {
        return ready(Ok(internal_error().into_http())).left_future();
    };
    let prefixes = Prefixes::default();
    service.call(request.map(|body| Announced { body, permit, is_gzip, prefixes, refusal: None })).right_future()
}

/// A request body that fails at the first message for which there is no room.
pub struct Announced {
    body: Body,
    permit: Permit,
    is_gzip: bool,
    prefixes: Prefixes,
    /// Given after the messages that came before the refused one.
    refusal: Option<Status>,
}

impl HttpBody for Announced {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(self: Pin<&mut Self>, cx: &mut Context) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Self { body, permit, is_gzip, prefixes, refusal } = self.get_mut();
        if let Some(refusal) = refusal.take() {
            return Poll::Ready(Some(Err(refusal)));
        }
        let check = |data: Bytes| {
            let data = if *is_gzip { prefixes.clone().without_flags(&data) } else { data };
            let mut rest = &data[..];
            while let Some(len) = prefixes.next_length(&mut rest) {
                if let Err(status) = permit.hold_request(len) {
                    *refusal = Some(status);
                    // Without its last byte, the refused prefix means nothing to tonic.
                    return data.slice(..data.len() - rest.len() - 1);
                }
            }
            data
        };
        match Pin::new(body).poll_frame(cx) {
            // The caller has reset the stream, so hyper is about to drop the call, which counts it as cancelled.
            // Were tonic told, it would answer INTERNAL first, and that counts as a fault of ours.
            Poll::Ready(Some(Err(status))) if status.code() == Code::Cancelled => Poll::Pending,
            frame => frame.map_ok(|frame| frame.map_data(check)),
        }
    }
}

/// Finds the prefix of each message: a flag byte and a 32-bit length, which may be split between chunks.
#[derive(Clone, Default)]
struct Prefixes {
    /// What is left of the current message.
    to_skip: usize,
    seen: u8,
    length: u32,
}

impl Prefixes {
    const BYTES: u8 = 5;

    /// A copy of the chunk in which no message is marked as compressed.
    fn without_flags(mut self, chunk: &[u8]) -> Bytes {
        let (mut copy, mut rest) = (chunk.to_vec(), chunk);
        loop {
            let flag = (chunk.len() - rest.len()).saturating_add(self.to_skip);
            if let Some(flag) = copy.get_mut(flag).filter(|_| self.seen == 0) {
                *flag &= !1;
            }
            if self.next_length(&mut rest).is_none() {
                return copy.into();
            }
        }
    }

    /// Advances `chunk` past the next prefix, or else to its end.
    fn next_length(&mut self, chunk: &mut &[u8]) -> Option<usize> {
        let skipped = self.to_skip.min(chunk.len());
        self.to_skip -= skipped;
        *chunk = &chunk[skipped..];
        while self.seen < Self::BYTES {
            // The flag byte is shifted out again by the four that follow it.
            self.length = self.length << 8 | u32::from(*chunk.split_off_first()?);
            self.seen += 1;
        }
        *self = Self { to_skip: self.length as usize, ..Self::default() };
        Some(self.to_skip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_same_lengths_however_the_bytes_are_split() {
        let bytes = [&[1, 0, 0, 0, 2, 9, 9][..], &[0; 5], &[0, 0, 0, 1, 0], &[9; 256], &[0, 255, 0, 0, 0]].concat();
        for size in 1..=bytes.len() {
            let (mut prefixes, mut lengths, mut unflagged) = (Prefixes::default(), Vec::new(), Vec::new());
            for mut chunk in bytes.chunks(size) {
                unflagged.extend(prefixes.clone().without_flags(chunk));
                lengths.extend(std::iter::from_fn(|| prefixes.next_length(&mut chunk)));
            }
            assert_eq!(lengths, [2, 0, 256, 255 << 24], "in chunks of {size}");
            assert_eq!(unflagged, [&[0], &bytes[1..]].concat(), "in chunks of {size}");
        }
    }
}
