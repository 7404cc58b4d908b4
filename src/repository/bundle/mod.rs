//! A bundle is the plan of plain texts. This part needs no file, so the library and the service have it too.

mod plan;
mod request;

pub use request::Bundle;
