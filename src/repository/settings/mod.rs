//! `.kubeverdict.yaml`: what a repository does not say itself, the flags that it always wants, and the findings that it
//! accepts.

mod clusters;
mod file;
mod ignores;
mod reader;

pub use clusters::ReleaseSetting;
pub use file::Settings;
pub use ignores::{Finding, UNUSED_IGNORE};
pub use reader::Reader;
