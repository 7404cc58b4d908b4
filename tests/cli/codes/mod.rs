//! Runs the example of each code and its mend, and holds `docs/warnings.md` to the table of codes.

mod example;

use std::{env, fmt::Write, fs};

use example::*;
use regex::Regex;

use crate::Folder;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/warnings.md");
const INTRODUCTION: &str = "\
# Errors and warnings

Every finding has a stable code, which [ignores](check.md#the-settings-file) and SARIF's rule ids use. An error
makes an object invalid, and a warning does not. `--deny`, `--allow` and `--fail-on-warnings` say [which warnings fail a
run](check.md). As on the API server, most warnings are given only for a valid object.

Each example shows what gives the code (`-`), and a mend (`+`). The page is made from
[the table of codes](../src/field/codes/table.rs), and a test runs every example.
";

struct Row {
    level: &'static str,
    name: &'static str,
    meaning: &'static str,
    example: Example,
}

macro_rules! codes {
    ($($level:ident $name:literal: $meaning:literal, $example:expr;)*) => {
        vec![$(Row { level: stringify!($level), name: $name, meaning: $meaning, example: $example }),*]
    };
}

fn table() -> Vec<Row> {
    include!("../../../src/field/codes/table.rs")
}

impl Row {
    fn severity(&self) -> &'static str {
        if self.level == "error" { "error" } else { "warning" }
    }

    /// What is wrong with a run of the example, or of its mend.
    fn fault(&self, example: &Example, is_mended: bool) -> Option<String> {
        let (part, times) = example.repeat.unwrap_or(("", 0));
        let files: Vec<_> =
            example.files.iter().map(|(name, text)| (&**name, text.replace(part, &part.repeat(times)))).collect();
        let base: Vec<_> = example.base.iter().map(|(name, text)| (&**name, text)).collect();
        let folder = if base.is_empty() { Folder::with(&files) } else { Folder::with(&base).committed().and(&files) };
        let run = folder.run_with_tools(&example.command);
        let heading = Regex::new(&format!(r"(?m)^{}\[{}[^a-z-]", self.severity(), self.name)).unwrap();
        let fails = !is_mended && self.level != "warning";
        let is_right = (heading.is_match(&run.out), run.code) == (!is_mended, fails.into());
        let which = if is_mended { "mend" } else { "example" };
        (!is_right)
            .then(|| format!("the {which} of {} exits with {}:\n{:.2000}{}", self.name, run.code, run.out, run.err))
    }

    fn section(&self) -> String {
        let (example, mended) = (&self.example, self.example.mended());
        let mut text = format!("\n### `{}`\n\n{}", self.name, self.meaning);
        if self.level == "failing_warning" {
            text += " It fails the run, unless `--allow` names it.";
        }
        if let Some((part, times)) = example.repeat {
            write!(text, " Here `{}` stands for {times} copies of itself.", part.trim()).unwrap();
        }
        text += "\n\n```diff\n";
        text += &diff(&format!("$ kubeverdict {}", example.command), &format!("$ kubeverdict {}", mended.command));
        for ((name, before), (_, after)) in example.files.iter().zip(&mended.files) {
            if example.files.len() + example.base.len() > 1 {
                let is_new = !example.base.is_empty() && example.base.iter().all(|(own, _)| own != name);
                writeln!(text, " # {name}{}", if is_new { ", which the base lacks" } else { "" }).unwrap();
            }
            text += &diff(before, after);
        }
        for (name, before) in example.base.iter().filter(|file| !example.files.contains(file)) {
            write!(text, " # {name}, in the base\n{}", diff(before, before)).unwrap();
        }
        text + "```\n"
    }
}

/// The texts differ in one run of lines at most.
fn diff(before: &str, after: &str) -> String {
    let [before, after] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
    let head = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
    let tail = before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (removed, rest) = before[head..].split_at(before.len() - head - tail);
    let parts = [(" ", &before[..head]), ("-", removed), ("+", &after[head..after.len() - tail]), (" ", rest)];
    parts.iter().flat_map(|(mark, lines)| lines.iter().flat_map(move |line| [mark, *line, "\n"])).collect()
}

fn run_examples(need_tools: bool) {
    let rows = table().into_iter().filter(|row| row.example.needs_tools == need_tools);
    let faults = rows.flat_map(|row| [row.fault(&row.example, false), row.fault(&row.example.mended(), true)]);
    let faults: Vec<_> = faults.flatten().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_example_gives_its_code_and_its_mend_does_not() {
    run_examples(false);
}

#[test]
#[ignore = "needs helm and kustomize on PATH"]
fn so_do_the_examples_that_need_tools() {
    run_examples(true);
}

#[test]
fn the_page_is_made_from_the_table() {
    let mut rows = table();
    let key = |row: &Row| (row.name, row.severity());
    rows.sort_by_key(key);
    assert!(rows.is_sorted_by(|a, b| key(a) < key(b)), "a code is listed twice");
    let mut page = INTRODUCTION.to_owned();
    for (severity, title) in [("error", "Errors"), ("warning", "Warnings")] {
        write!(page, "\n## {title}\n").unwrap();
        page.extend(rows.iter().filter(|row| row.severity() == severity).map(Row::section));
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, page).unwrap();
    } else {
        let is_current = fs::read_to_string(PAGE).unwrap() == page;
        assert!(is_current, "docs/warnings.md is out of date; run this test with UPDATE_DOCS=1");
    }
}
