//! Files through one interface, be they in a folder or in a commit.

mod assembly;
mod blob;
mod commit;
mod git;
pub mod named;
mod naming;
pub mod path;
mod provider;
mod tree;
mod work_tree;

pub use assembly::Assembly;
pub use blob::{Blob, fingerprint};
pub use commit::Commit;
pub use git::Git;
pub use naming::{Naming, shown};
pub use tree::{File, FileTree, Resolved};
pub use work_tree::WorkTree;
