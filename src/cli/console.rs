//! How a command speaks, and how it ends.

use std::{
    error::Error,
    fmt::Display,
    io::{self, BufWriter, Write},
    process::ExitCode,
    sync::LazyLock,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

use super::safety::printable;

/// How a command ended. An error is printed as one line.
pub type Exit = Result<ExitCode, Box<dyn Error>>;

/// It shows only on a terminal.
static SPINNER: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::new_spinner);

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    })
}

/// For what concerns the whole run, and no object.
pub fn warn(why: impl Display) {
    // The service has a log, which never blocks a reload.
    #[cfg(feature = "server")]
    if tracing::dispatcher::has_been_set() {
        return tracing::warn!("{why}");
    }
    writeln!(io::stderr(), "warning: {}", printable(&why.to_string())).ok();
}

/// Tells of a step that takes a while.
pub fn announce(step: &str) {
    SPINNER.suspend(|| writeln!(io::stderr(), "{}", printable(step)).ok());
}

/// Shows that work goes on.
pub fn while_busy<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    if let Some(style) = ProgressStyle::with_template("{spinner} {msg} {elapsed}").ok().filter(|_| !SPINNER.is_hidden())
    {
        SPINNER.set_style(style);
        SPINNER.set_message(doing);
        SPINNER.enable_steady_tick(Duration::from_millis(120));
    }
    let result = work();
    SPINNER.finish_and_clear();
    result
}
