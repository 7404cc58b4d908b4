//! From what callers send to the model: JSON, YAML and protobuf each fill one tree, which one decoder reads.

mod decode;
mod documents;
pub mod dotted;
mod embedded;
#[cfg(feature = "cli")]
mod emit;
mod json;
mod limits;
mod lines;
mod lists;
mod locate;
mod server_tree;
pub mod sorted;
mod tree;
mod wire;
mod yaml;
mod yaml_scalar;
mod yaml_slips;

pub use decode::{Decode, Decoder, FieldValidation, Record};
pub use documents::{Piece, Text};
pub(crate) use embedded::embedded_structs;
pub use embedded::read_embedded;
#[cfg(feature = "cli")]
pub use emit::to_yaml;
pub use limits::Limits;
pub use lines::Lines;
pub use locate::Located;
pub use server_tree::server_tree;
pub use tree::{Entry, FEW_ENTRIES, Node, Origin, Parsed, Place, Unreadable, Value};
pub use wire::{WireResource, read_resource};
pub use yaml::DROPPED;
