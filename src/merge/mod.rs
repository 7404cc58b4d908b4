//! How a patch or an applied manifest becomes a whole object. These are pure functions on trees: they know no rule.

pub mod client_side;
mod field_set;
mod json_patch;
mod layout;
mod nodes;
mod server_side;
mod strategic;
pub mod structured;
mod trace;

pub use json_patch::{Cause, PatchFault, json_patch, merge_patch};
pub use layout::Layout;
pub use nodes::set_member;
pub use server_side::{Conflict, Ownership};
pub use strategic::strategic_patch;
pub use trace::{Leftover, adopt_places, leftovers, only_written};
