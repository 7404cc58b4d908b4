//! Makes `docs/flags.md` of the program's help. `UPDATE_DOCS=1 cargo test --test cli flags_page` rewrites it.

use std::{env, fmt::Write, fs};

use regex::Regex;

use crate::Folder;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/flags.md");
const INTRODUCTION: &str = "\
# Flags

This page is made from the program's `--help`. A variable that is empty counts as unset. The flags of `check` and
`upgrade` can also stand in [the settings file](check.md#the-settings-file). `upgrade` and `render` list only those that
`check` lacks.
";

#[test]
fn the_page_is_made_from_the_help() {
    let flag = Regex::new(r"(?m)^ +((?:-\w, )?--\S+(?: <\S+>)?)\s+(\S.*)").unwrap();
    let continuation = Regex::new(r"\n {10,}").unwrap();
    let variable = Regex::new(r" ?\[env: (\w+)=\]").unwrap();
    let (mut page, mut of_check) = (INTRODUCTION.to_owned(), String::new());
    for command in ["check", "upgrade", "render", "snapshot", "serve"] {
        let help = Folder::with::<&str>(&[]).run(&format!("{command} -h"), "").out;
        let help = continuation.replace_all(&help, " ").into_owned();
        let about = help.lines().next().unwrap();
        write!(page, "\n## {command}\n\n{about}.\n\n| Flag | Meaning | Variable |\n|---|---|---|\n").unwrap();
        for (_, [name, meaning]) in flag.captures_iter(&help).map(|found| found.extract()) {
            if name != "-h, --help" && !(["upgrade", "render"].contains(&command) && of_check.contains(name)) {
                let own = variable.captures(meaning).map_or(String::new(), |found| format!("`{}`", &found[1]));
                writeln!(page, "| `{name}` | {} | {own} |", variable.replace(meaning, "").replace('|', "\\|")).unwrap();
            }
        }
        if command == "check" {
            of_check = help;
        }
    }
    assert!(page.contains("| `--fetch` |") && page.contains("| `--watch <NAME=CONTEXT>` |"), "{page}");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, page).unwrap();
    } else {
        assert!(
            fs::read_to_string(PAGE).unwrap() == page,
            "docs/flags.md is out of date; run this test with UPDATE_DOCS=1"
        );
    }
}
