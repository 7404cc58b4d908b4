//! An answer from protobuf's binary form to its JSON form.
//!
//! A `DynamicMessage` takes about a kilobyte for each message inside it, so no large one is built.

use std::{collections::BTreeMap, error::Error};

use prost::{
    Message,
    encoding::{DecodeContext, decode_key, skip_field},
};
use prost_reflect::{DynamicMessage, Kind, MessageDescriptor};
use serde::{Serialize, Serializer, ser};
use tonic::Status;

use crate::{
    interrupt,
    server::failure::{deadline_exceeded, internal_error},
};

pub fn from_binary(descriptor: &MessageDescriptor, answer: &[u8]) -> Result<Vec<u8>, Status> {
    let json = || Ok::<_, Box<dyn Error>>(serde_json::to_vec(&Answer::split(descriptor, answer)?)?);
    json().map_err(|_| if interrupt::is_due_now() { deadline_exceeded() } else { internal_error() })
}

/// A message whose lists of messages, such as a bundle's verdicts, are decoded an item at a time.
#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    lists: BTreeMap<String, Vec<EncodedItem<'a>>>,
    #[serde(flatten)]
    others: DynamicMessage,
}

impl<'a> Answer<'a> {
    fn split(descriptor: &MessageDescriptor, mut rest: &'a [u8]) -> Result<Self, prost::DecodeError> {
        let mut answer = Self { lists: BTreeMap::new(), others: DynamicMessage::new(descriptor.clone()) };
        while let record @ [_, ..] = rest {
            let (number, wire_type) = decode_key(&mut rest)?;
            let value = rest;
            skip_field(wire_type, number, &mut rest, DecodeContext::default())?;
            if let Some(field) = descriptor.get_field(number).filter(|field| field.is_list())
                && let Kind::Message(descriptor) = field.kind()
            {
                let item = EncodedItem { descriptor, with_length: &value[..value.len() - rest.len()] };
                answer.lists.entry(field.json_name().to_owned()).or_default().push(item);
            } else {
                answer.others.merge(&record[..record.len() - rest.len()])?;
            }
        }
        Ok(answer)
    }
}

struct EncodedItem<'a> {
    descriptor: MessageDescriptor,
    with_length: &'a [u8],
}

impl Serialize for EncodedItem<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if interrupt::is_due_now() {
            return Err(ser::Error::custom("interrupted"));
        }
        let mut item = DynamicMessage::new(self.descriptor.clone());
        item.merge_length_delimited(self.with_length).map_err(ser::Error::custom)?;
        item.serialize(serializer)
    }
}
