//! Work on all cores, under the caller's deadline.

use rayon::prelude::*;

use crate::{engine::error::RequestError, interrupt::Interrupt};

pub fn map_in_order<I: Send, O: Send>(
    is_parallel: bool,
    items: impl IntoIterator<Item = I> + IntoParallelIterator<Item = I>,
    work: impl Fn(I) -> Result<O, RequestError> + Sync + Send,
) -> Result<Vec<O>, RequestError> {
    if !is_parallel {
        return items.into_iter().map(work).collect();
    }
    let interrupt = Interrupt::current();
    items.into_par_iter().map(|item| interrupt.scope(|| work(item))).collect()
}
