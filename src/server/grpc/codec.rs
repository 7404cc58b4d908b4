//! Messages pass through tonic still encoded. A handler can then decode a large one off the I/O threads, and one that
//! does not decode is an INVALID_ARGUMENT that leaves its stream open.

use std::marker::PhantomData;

use bytes::{Buf, BufMut, Bytes};
use prost::Message;
use tonic::{
    Status,
    codec::{BufferSettings, Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
};

use crate::server::{call::Call, failure::invalid_request, gzip};

/// The bytes of a message of type `T`.
pub struct Encoded<T> {
    pub bytes: Bytes,
    message: PhantomData<T>,
}

impl<T: Message + Default> Encoded<T> {
    pub fn new(message: &T) -> Self {
        Bytes::from(message.encode_to_vec()).into()
    }

    /// No protobuf message starts as gzip does, with a field of wire type 7.
    pub async fn inflated(self, call: &Call) -> Result<Self, Status> {
        if !self.bytes.starts_with(&[0x1f, 0x8b]) {
            return Ok(self);
        }
        Box::pin(gzip::inflate(call, self.bytes)).await.map(Self::from)
    }

    pub fn decode(&self) -> Result<T, Status> {
        T::decode(self.bytes.clone()).map_err(undecodable)
    }
}

pub fn undecodable(error: prost::DecodeError) -> Status {
    invalid_request(error.to_string())
}

impl<T> From<Bytes> for Encoded<T> {
    fn from(bytes: Bytes) -> Self {
        Self { bytes, message: PhantomData }
    }
}

/// The codec of [`Encoded`] messages.
pub struct Verbatim<Out, In>(PhantomData<(Out, In)>);

impl<Out, In> Default for Verbatim<Out, In> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// Room for an ordinary request or answer. A stream's answers go out in batches of up to 32 KiB.
fn buffer_settings() -> BufferSettings {
    BufferSettings::new(2 << 10, 32 << 10)
}

impl<Out: Send + 'static, In: Send + 'static> Codec for Verbatim<Out, In> {
    type Encode = Encoded<Out>;
    type Decode = Encoded<In>;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self::default()
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<Out, In> Encoder for Verbatim<Out, In> {
    type Item = Encoded<Out>;
    type Error = Status;

    fn encode(&mut self, message: Encoded<Out>, buffer: &mut EncodeBuf) -> Result<(), Status> {
        buffer.put_slice(&message.bytes);
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        buffer_settings()
    }
}

impl<Out, In> Decoder for Verbatim<Out, In> {
    type Item = Encoded<In>;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf) -> Result<Option<Encoded<In>>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining()).into()))
    }

    fn buffer_settings(&self) -> BufferSettings {
        buffer_settings()
    }
}
