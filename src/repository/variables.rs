//! The variables that the user gives.

use std::{collections::HashMap, path::PathBuf};

use globset::GlobSet;

use super::{files::named, flux::is_variable_name};
use crate::manifest::{Limits, Node, Text, Value};

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if is_variable_name(name) => Ok((name.into(), value.into())),
        _ => Err("write NAME=VALUE, with only letters, digits and '_' in the name"),
    }
}

/// The later holds, and a single variable over any file.
pub fn read(paths: &[PathBuf], single: &[(String, String)]) -> Result<HashMap<String, String>, String> {
    let mut values = HashMap::new();
    for path in paths {
        let files = named::read_all(std::slice::from_ref(path), &GlobSet::empty())?;
        let read = files.iter().map(|file| of_text(&file.text).map_err(|why| format!("--vars {}: {why}", file.name)));
        let found = read.collect::<Result<Vec<_>, _>>()?.concat();
        if found.is_empty() {
            return Err(format!("--vars {}: it sets no variable; leave it out", path.display()));
        }
        values.extend(found.into_iter().filter(|(_, value)| !value.starts_with("ENC[")));
    }
    values.extend(single.iter().cloned());
    Ok(values)
}

fn of_text(text: &str) -> Result<Vec<(String, String)>, String> {
    let is_said = |(_, line): &(usize, &str)| !line.is_empty() && !line.starts_with('#');
    let lines = || (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim)).filter(is_said);
    if lines().next().is_some_and(|(_, line)| env_line(line).is_ok()) {
        return lines().map(|(number, line)| env_line(line).map_err(|why| format!("line {number}: {why}"))).collect();
    }
    let mut values = Vec::new();
    for document in Text::new(text).documents(Limits::default()) {
        let document = document.map_err(|unreadable| unreadable.detail)?;
        let data = match document.text_of("kind") {
            "ConfigMap" => document.get("data").map_or(&[][..], Node::entries),
            "Secret" => return Err("a Secret's values would show in findings; leave it out".into()),
            "" if matches!(document.value, Value::Map(_)) => document.entries(),
            _ => return Err("this is no ConfigMap, no YAML map and no list of NAME=VALUE lines".into()),
        };
        for entry in data {
            let value = entry.node.as_str().ok_or_else(|| format!("put the value of {:.60} in quotes", entry.key))?;
            values.push((entry.key.to_string(), value.to_owned()));
        }
    }
    Ok(values)
}

fn env_line(line: &str) -> Result<(String, String), &'static str> {
    let (name, value) = assignment(line.strip_prefix("export ").unwrap_or(line))?;
    let unquoted = ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote));
    Ok((name, unquoted.unwrap_or(&value).to_owned()))
}
