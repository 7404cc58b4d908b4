//! Where each object stands in a file that kustomize or Helm has read.

use std::{collections::HashMap, ops::Range};

use crate::{
    field::{FieldPath, PathStep, Position},
    manifest::Limits,
    repository::{
        files::File,
        render::{Manifest, Origin},
    },
};

/// With its number.
pub type Line = (u32, &'static str);

pub struct Outline {
    pub lines: Vec<Line>,
    sections: Vec<Section>,
    /// By the kind and the name as they are written.
    by_name: HashMap<[String; 2], Vec<usize>>,
}

/// One object of a file.
pub struct Section {
    kind: String,
    name: String,
    namespace: String,
    /// Among the file's documents. A template has none.
    pub document: Option<usize>,
    lines: Range<usize>,
}

impl Outline {
    pub fn of(origin: &Origin, limits: Limits) -> Option<Self> {
        let file = origin.file()?;
        let lines = numbered_lines(file);
        let sections =
            if let Origin::Template(_) = origin { of_template(&lines) } else { of_documents(file, &lines, limits) };
        let mut by_name = HashMap::<_, Vec<_>>::new();
        sections
            .iter()
            .enumerate()
            .for_each(|(index, it)| by_name.entry([it.kind.clone(), it.name.clone()]).or_default().push(index));
        Some(Self { lines, sections, by_name })
    }

    /// A name may have got a prefix and a suffix, or stand in a template only in part.
    pub fn section_of(&self, manifest: &Manifest) -> Option<&Section> {
        let is_in_namespace = |it: &&Section| it.namespace == manifest.namespace();
        if let Some(namesakes) = self.by_name.get(&[manifest.kind(), manifest.name()].map(str::to_owned)) {
            return namesakes.iter().map(|index| &self.sections[*index]).rev().max_by_key(is_in_namespace);
        }
        let likeness = |it: &&Section| {
            let literals = || it.name.split("{{").map(|part| part.rsplit("}}").next().unwrap_or(part));
            literals()
                .all(|part| manifest.name().contains(part))
                .then(|| (literals().map(str::len).sum::<usize>(), is_in_namespace(it)))
        };
        let of_kind = self.sections.iter().filter(|it| it.kind == manifest.kind() || it.kind.contains("{{"));
        of_kind.rev().max_by_key(likeness)
    }

    pub fn lines_of(&self, section: Option<&Section>) -> &[Line] {
        section.and_then(|it| self.lines.get(it.lines.clone())).unwrap_or(&self.lines)
    }
}

pub fn numbered_lines(file: &File) -> Vec<Line> {
    (1..).zip(file.blob.text().lines()).collect()
}

fn of_documents(file: &File, lines: &[Line], limits: Limits) -> Vec<Section> {
    let documents = file.blob.documents(limits);
    let start = |index: usize| Some(documents.get(index)?.position(&FieldPath::default())?.line as usize - 1);
    let section = |index: usize| {
        let (object, first) = (documents[index].object()?, start(index)?);
        let namespace = object.get("metadata").map_or("", |it| it.text_of("namespace")).to_owned();
        let lines = first..start(index + 1).unwrap_or(lines.len()).max(first + 1);
        Some(Section {
            kind: object.text_of("kind").into(),
            name: object.name().into(),
            namespace,
            document: Some(index),
            lines,
        })
    };
    (0..documents.len()).filter_map(section).collect()
}

fn of_template(lines: &[Line]) -> Vec<Section> {
    let section = |own: &[Line]| {
        let value = |key| {
            own.iter()
                .find_map(|(_, text)| text.strip_prefix(key))
                .map(|it| it.trim().trim_matches(['"', '\'']).to_owned())
        };
        let first = own.first()?.0 as usize - 1;
        let (name, namespace) = (value("  name:").unwrap_or_default(), value("  namespace:").unwrap_or_default());
        Some(Section { kind: value("kind:")?, name, namespace, document: None, lines: first..first + own.len() })
    };
    lines.chunk_by(|_, (_, next)| !next.starts_with("---")).filter_map(section).collect()
}

/// A template is no YAML, so the line is guessed: the keys of the path are looked for one below the other.
pub fn line_in_template(lines: &[Line], path: &FieldPath) -> Option<Line> {
    let (mut rest, mut found, mut depth) = (lines, None, None);
    for key in keys_of(path) {
        let has_key = |text: &str| text[indent_of(text)..].strip_prefix(key).is_some_and(|it| it.starts_with(':'));
        if let Some(place) = rest.iter().position(|(_, text)| has_key(text) && Some(indent_of(text)) > depth) {
            (found, depth) = (Some(rest[place]), Some(indent_of(rest[place].1)));
            rest = &rest[place + 1..];
        }
    }
    found.or_else(|| lines.iter().find(|(_, text)| text.starts_with("kind:")).copied())
}

pub fn start_of((line, text): Line) -> Position {
    Position { line, column: indent_of(text) as u32 + 1 }
}

pub fn keys_of(path: &FieldPath) -> impl Iterator<Item = &str> {
    path.steps().filter_map(|step| if let PathStep::Key(key) = step { Some(key) } else { None })
}

fn indent_of(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '-']).len()
}
