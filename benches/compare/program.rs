//! Programs that run to their end.

use std::{
    env,
    path::{self, Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use crate::objects::Object;

/// The program that is measured: the one that the variable `PROGRAM` names, or else the one of this build.
pub static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let named = env::var_os("PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_kubeverdict").into());
    path::absolute(named).unwrap()
});

/// What `check` must say in the end.
#[derive(Clone, Copy)]
pub struct Summary {
    pub valid: usize,
    pub invalid: usize,
    pub skipped: usize,
}

impl Summary {
    pub fn of<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Self {
        let (valid, invalid): (Vec<_>, Vec<_>) = objects.into_iter().partition(|object| object.is_valid);
        Self { valid: valid.len(), invalid: invalid.len(), skipped: 0 }
    }
}

/// Its standard output and its standard error.
pub fn run(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap_or_else(|error| panic!("{}: {error}", command.get_program().display()));
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// Runs `check`, and counts its verdicts.
pub fn check(folder: &Path, arguments: &str, expected: Summary) -> usize {
    finish(&mut Command::new(&*PROGRAM), folder, arguments, expected);
    expected.valid + expected.invalid
}

/// Runs `check` under GNU time, since only a process's parent learns its peak once it has ended.
pub fn peak_mebibytes_of_check(folder: &Path, arguments: &str, expected: Summary) -> f64 {
    let said = finish(Command::new("/usr/bin/time").arg("--format=%M").arg(&*PROGRAM), folder, arguments, expected);
    said.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
}

pub fn finish(command: &mut Command, folder: &Path, arguments: &str, expected: Summary) -> String {
    let (report, said) = run(command.args(["check", "--no-config"]).args(arguments.split(' ')).current_dir(folder));
    let summary = format!(": {} valid, {} invalid, {} skipped", expected.valid, expected.invalid, expected.skipped);
    assert!(
        report.contains(&summary),
        "in {}, check {arguments} lacks {summary:?}\n{said}{report:.2000}",
        folder.display()
    );
    // A policy that could not be evaluated would cost less than it should.
    assert!(!report.contains("unevaluated-rule"), "{report:.2000}");
    said
}
