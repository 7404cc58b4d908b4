//! The admission that a cluster's own objects configure: policies, which are run, and webhooks, which are only named.
//!
//! `matching` tells what applies to a request, and `bindings` pairs each policy with its bindings. Each pair `runs` once
//! for each of its `parameters`: its `programs`, compiled once, are evaluated in an `activation` on what the `input`
//! shows of the request.

pub mod activation;
mod bindings;
pub mod input;
pub mod matching;
pub mod mutating;
pub mod parameters;
mod patch_values;
pub mod patches;
pub mod programs;
mod runs;
pub mod secrets;
mod terms;
pub mod validating;
pub mod versions;
pub mod webhooks;
