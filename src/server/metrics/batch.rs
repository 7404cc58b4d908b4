//! Samples wait on their own thread and reach the shared series in batches, so that cores do not fight over those.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use metrics::{Counter, Histogram};
use thread_local::ThreadLocal;

const BATCH: usize = 512;

pub enum Sample {
    Count(&'static Counter),
    Time(&'static Histogram, Duration),
}

#[derive(Default)]
pub struct Batches(ThreadLocal<Batch>);

/// Locked by its own thread, but for a flush. It has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Batch(Mutex<Vec<Sample>>);

impl Batches {
    pub fn add(&self, samples: impl IntoIterator<Item = Sample>) {
        let mut waiting = self.0.get_or_default().0.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.extend(samples);
        if waiting.len() >= BATCH {
            record(&mut waiting);
        }
    }

    /// After this, the series hold every sample that was added before it.
    pub fn flush(&self) {
        for Batch(waiting) in &self.0 {
            record(&mut waiting.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}

fn record(samples: &mut Vec<Sample>) {
    for sample in samples.drain(..) {
        match sample {
            Sample::Count(counter) => counter.increment(1),
            Sample::Time(histogram, duration) => histogram.record(duration),
        }
    }
}
