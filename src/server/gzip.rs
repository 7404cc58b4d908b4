//! gzip. The requests of both ports are inflated within the limits and, unless they are small, off the I/O threads.

use std::io::Read;

use bytes::Bytes;
use flate2::{
    Compression,
    bufread::{GzEncoder, MultiGzDecoder},
};
use tonic::Status;

use super::{
    call::Call,
    failure::{internal_error, invalid_request},
    pool::SMALL_BYTES,
};

pub async fn inflate(call: &Call, packed: Bytes) -> Result<Bytes, Status> {
    let hold = |call: &Call, bytes: Bytes| call.permit.hold_request(bytes.len()).map(|()| bytes);
    if packed.len() <= SMALL_BYTES
        && let bytes = inflate_past(SMALL_BYTES, &packed)?
        && bytes.len() <= SMALL_BYTES
    {
        return hold(call, bytes);
    }
    let limit = call.state.limits.max_request_bytes.get();
    call.offload(packed.len().max(SMALL_BYTES + 1), move |call| hold(call, inflate_past(limit, &packed)?)).await
}

/// Stops one byte past the limit.
fn inflate_past(limit: usize, packed: &[u8]) -> Result<Bytes, Status> {
    let mut bytes = Vec::new();
    match MultiGzDecoder::new(packed).take((limit as u64).saturating_add(1)).read_to_end(&mut bytes) {
        Ok(_) => Ok(bytes.into()),
        Err(_) => Err(invalid_request("the request is not the gzip that its headers say it is")),
    }
}

pub fn deflate(bytes: &[u8]) -> Result<Vec<u8>, Status> {
    let mut packed = Vec::new();
    GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed).map_err(|_| internal_error())?;
    Ok(packed)
}
