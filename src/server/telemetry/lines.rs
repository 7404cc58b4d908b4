//! Lines that a thread of their own writes, so that a reader who stops reading holds up no call.

use std::{
    io::{self, Write},
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
    time::{Duration, Instant},
};

use metrics::Counter;

/// How many lines may wait. Those that come while it is full are dropped.
const CAPACITY: usize = 4096;

const FULL_QUEUE_PAUSE: Duration = Duration::from_millis(1);

enum Entry {
    Line(Vec<u8>),
    /// Answered once all lines before it are written.
    Flush(SyncSender<()>),
}

pub struct LineQueue {
    entries: SyncSender<Entry>,
    dropped: Counter,
}

impl LineQueue {
    /// `dropped` counts the lines for which there was no room, and those that `output` refused.
    pub fn start(output: impl Write + Send + 'static, dropped: Counter) -> io::Result<Self> {
        let ((entries, waiting), refused) = (mpsc::sync_channel(CAPACITY), dropped.clone());
        thread::Builder::new().name("log".to_owned()).spawn(move || write_all(&waiting, output, &refused))?;
        Ok(Self { entries, dropped })
    }

    /// Waits until the lines so far are written, but no longer than `patience`.
    pub fn wait_until_written(&self, patience: Duration) {
        let (deadline, (done, written)) = (Instant::now() + patience, mpsc::sync_channel(1));
        while self.entries.try_send(Entry::Flush(done.clone())).is_err() && Instant::now() < deadline {
            thread::sleep(FULL_QUEUE_PAUSE);
        }
        written.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
    }
}

/// Each write is one line, which is kept or dropped as a whole.
impl Write for &LineQueue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.entries.try_send(Entry::Line(line.to_vec())).is_err() {
            self.dropped.increment(1);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_all(entries: &Receiver<Entry>, mut output: impl Write, refused: &Counter) {
    for entry in entries {
        match entry {
            Entry::Line(line) => output.write_all(&line).unwrap_or_else(|_| refused.increment(1)),
            Entry::Flush(done) => done.send(()).unwrap_or_default(),
        }
    }
}
