//! `ValidateStream`. An item is read only when the last answer has been taken, which gives order and back-pressure.

use std::{
    panic::AssertUnwindSafe,
    time::{Duration, Instant},
};

use futures_util::{FutureExt, Stream, stream::try_unfold};
use prost::Message;
use tokio::{task::coop::consume_budget, time::sleep};
use tonic::{Status, Streaming};
use tracing::Span;

use super::{
    codec::Encoded,
    object,
    proto::{Failure, ValidateStreamRequest, ValidateStreamResponse, validate_stream_response::Result as Outcome},
};
use crate::server::{
    Shared,
    call::Call,
    failure::{idle_stream, internal_error, reason_of, shutting_down},
};

type Item = Encoded<ValidateStreamRequest>;
type Answer = Encoded<ValidateStreamResponse>;

/// While the server drains, a stream is ended once it has been quiet for this long.
const IDLE_TIMEOUT_IN_DRAIN: Duration = Duration::from_secs(1);

pub fn answers(call: Call, items: Streaming<Item>) -> impl Stream<Item = Result<Answer, Status>> {
    // A stream has no one kind or outcome to put on its span.
    let call = Call { span: Span::none(), ..call };
    try_unfold(Box::new((call, items)), async |mut stream| {
        let (call, items) = &mut *stream;
        // A client that never pauses must not keep the thread to itself.
        consume_budget().await;
        let Some(item) = next_item(call, items).await? else { return Ok(None) };
        call.deadline = Instant::now() + call.state.timeouts.timeout;
        let item = item.inflated(call).await?;
        Ok(Some((answer(call, item).await, stream)))
    })
}

pub async fn next_item<T>(call: &Call, items: &mut Streaming<T>) -> Result<Option<T>, Status> {
    tokio::select! {
        biased;
        item = items.message() => item,
        status = too_quiet(call.state) => Err(status),
    }
}

async fn too_quiet(state: Shared) -> Status {
    match state.lifecycle.closing.run_until_cancelled(sleep(state.timeouts.idle_timeout)).await {
        Some(()) => idle_stream(),
        None => {
            sleep(IDLE_TIMEOUT_IN_DRAIN).await;
            shutting_down()
        }
    }
}

/// The `id` of an item, which is wanted even when the rest cannot be judged.
#[derive(Message)]
struct ItemId {
    #[prost(string, tag = "1")]
    id: String,
}

async fn answer(call: &Call, item: Item) -> Answer {
    let ItemId { id } = ItemId::decode(&item.bytes[..]).unwrap_or_default();
    let verdict = AssertUnwindSafe(object::judge(call, item)).catch_unwind().await;
    let outcome = match verdict.unwrap_or_else(|_| Err(internal_error())) {
        Ok(verdict) => Outcome::Verdict(verdict),
        Err(status) => Outcome::Failure(Failure {
            code: status.code().into(),
            message: status.message().to_owned(),
            reason: reason_of(&status),
        }),
    };
    Encoded::new(&ValidateStreamResponse { id, result: Some(outcome) })
}
