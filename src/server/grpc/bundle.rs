//! `ValidateBundle`, from its encoded request to its encoded answer.

use std::mem;

use bytes::Bytes;
use prost::{
    Message,
    encoding::{DecodeContext, decode_key, skip_field},
};
use tonic::Status;

use super::{
    codec::{Encoded, undecodable},
    proto::{self, ValidateBundleRequest, ValidateBundleResponse},
};
use crate::{
    Bundle, Source,
    server::{
        call::Call,
        failure::{missing_field, over_limit},
    },
};

/// `one_cluster`, `options` and `prune`.
const FIELDS_BESIDE_SOURCES: usize = 3;

pub fn judge(call: &Call, request: &Encoded<ValidateBundleRequest>) -> Result<Encoded<ValidateBundleResponse>, Status> {
    limit_sources(&request.bytes, call.state.limits.max_documents.get())?;
    let request = request.decode()?;
    if request.sources.is_empty() {
        return Err(missing_field("sources"));
    }
    let (sources, old_sources) = (borrow(&request.sources), borrow(&request.old_sources));
    let state_sources = borrow(&request.state_sources);
    let bundle = Bundle {
        old_sources: &old_sources,
        state_sources: &state_sources,
        one_cluster: request.one_cluster,
        prune: request.prune,
        ..Bundle::new(&sources)
    };
    let mut options = request.options.unwrap_or_default();
    let verdicts = call.judge_bundle(&mem::take(&mut options.cluster_name), bundle, &options.try_into()?)?;

    // Messages in a row read as one, so each verdict is freed as soon as it is encoded.
    let summary = Some(proto::Summary::of(&verdicts));
    let mut answer = ValidateBundleResponse { verdicts: Vec::new(), summary }.encode_to_vec();
    for verdict in verdicts {
        answer.extend(ValidateBundleResponse { verdicts: vec![verdict.into()], summary: None }.encode_to_vec());
    }
    call.permit.hold(answer.len())?;
    Ok(Bytes::from(answer).into())
}

fn borrow(sources: &[proto::Source]) -> Vec<Source<'_>> {
    sources.iter().map(|proto::Source { name, text }| Source { name, text }).collect()
}

/// An empty source takes two bytes on the wire and a hundred times that in memory, so sources are counted first.
fn limit_sources(mut request: &[u8], max: usize) -> Result<(), Status> {
    for _ in 0..=max.saturating_add(FIELDS_BESIDE_SOURCES) {
        if request.is_empty() {
            return Ok(());
        }
        let (number, wire_type) = decode_key(&mut request).map_err(undecodable)?;
        skip_field(wire_type, number, &mut request, DecodeContext::default()).map_err(undecodable)?;
    }
    Err(over_limit(format!("the bundle is over the limit of {max} sources (--max-documents)")))
}
