//! Points a verdict and its findings at the user's files, and says what deploys its object.

use std::cell::LazyCell;

use super::{
    judged::{Judged, START},
    outcome::Texts,
    pointing::{Leaf, in_template, numbered_lines, written_as},
};
use crate::{
    engine::{ObjectReference, Verdict},
    field::{ErrorType, FieldPath, FindingMut, Position},
    manifest::Limits,
    repository::{
        delivery::{Build, Delivery, StandIns},
        files::File,
        render::{Manifest, Origin, masked},
    },
};

const MAY_BE_FILLED_IN: &str = "; if Flux fills in the variable, pass --substitute";

const WITH_DEFAULTS: &str = "a chart that nothing installs is rendered with its defaults; if it gets other values, \
    name its release in the settings";

pub struct Origins<'a> {
    pub stand_ins: &'a StandIns,
    pub limits: Limits,
    pub substitutes: bool,
    /// The user gives charts no values.
    pub uses_defaults: bool,
}

impl Origins<'_> {
    /// Gives the texts of the files that it points into.
    pub fn trace(&self, judged: &mut Judged) -> Texts {
        let (manifest, is_delete, mut texts) = (judged.manifest(), judged.is_delete(), Texts::new());
        let (verdict, way) = (&mut judged.verdict, Vec::from_iter(judged.group.way_to(judged.index)));
        verdict.deployed_by = way.iter().rev().filter_map(|it| self.reference(it)).collect();
        let has_fault = !verdict.errors.is_empty() || verdict.warnings.iter().any(|it| it.code == "node-refused");
        if has_fault && way.last().is_some_and(|root| root.build == Some(Build::Chart) && self.uses_defaults) {
            verdict.notes.push(WITH_DEFAULTS.into());
        }
        let Some(manifest) = manifest else {
            texts.extend(
                way.first().and_then(|it| it.defining_file()).map(|file| (file.name.to_string(), file.blob.text())),
            );
            return texts;
        };
        // An object that no file holds is told at what deploys it.
        let holder = std::iter::once(manifest)
            .chain(way.iter().filter_map(|it| it.deployer.as_ref()))
            .find(|it| it.origin.file().is_some());
        let home = holder.and_then(|it| it.origin.file()).or(way.last().and_then(|it| it.file.as_ref()));
        let is_own = holder.is_some_and(|it| std::ptr::eq(it, manifest));
        let start = holder.and_then(|it| self.position(it, &FieldPath::default())).unwrap_or(START);
        verdict.source = home.map_or_else(String::new, |file| file.name.to_string());
        // The file of a deleted object is the base's, so a line of it would mislead.
        verdict.position = (!is_delete).then_some(start);

        let influences = LazyCell::new(|| self.influences(&way));
        for finding in FindingMut::all(&mut verdict.errors, &mut verdict.warnings) {
            *finding.detail =
                way.iter().fold(std::mem::take(finding.detail), |detail, it| masked(&detail, &it.trace.secrets));
            if !finding.source.is_empty() || is_delete {
                *finding.position = finding.position.filter(|_| !is_delete);
                continue;
            }
            let brought_in = || self.brought_in(manifest, finding.path, &influences);
            let (file, position) = match (&manifest.origin, home) {
                (Origin::Written(file), _) => {
                    (file, finding.position.or_else(|| self.position(manifest, finding.path)))
                }
                _ if let Some((file, position)) = brought_in() => (file, Some(position)),
                (_, Some(file)) => (file, self.position(manifest, finding.path).filter(|_| is_own).or(Some(start))),
                (_, None) => continue,
            };
            texts.insert(file.name.to_string(), file.blob.text());
            (*finding.source, *finding.position) = (file.name.to_string(), position);
        }
        self.reword(verdict, manifest, &way);
        FindingMut::all(&mut verdict.errors, &mut verdict.warnings)
            .filter(|it| *it.source == verdict.source)
            .for_each(|it| it.source.clear());
        texts
    }

    /// Puts variables back in the place of their stand-ins, and keeps secret values out.
    fn reword(&self, verdict: &mut Verdict, manifest: &Manifest, way: &[&Delivery]) {
        if manifest.document.unknowns.is_some() {
            let ObjectReference { name, namespace, .. } = &mut verdict.object;
            let details = verdict.errors.iter_mut().flat_map(|it| [&mut it.detail, &mut it.bad_value]);
            details.chain([name, namespace]).for_each(|text| *text = self.stand_ins.as_written(text));
        }
        for error in &mut verdict.errors {
            error.bad_value =
                way.iter().fold(std::mem::take(&mut error.bad_value), |value, it| masked(&value, &it.trace.secrets));
            let has_variable = || {
                error.bad_value.contains("${")
                    || manifest.object().locate(&error.path).node.as_str().is_some_and(|it| it.contains("${"))
            };
            let is_of_value = !matches!(error.error_type, ErrorType::UnknownField | ErrorType::Syntax);
            if !self.substitutes && way.iter().all(|it| it.deployer.is_none()) && is_of_value && has_variable() {
                error.detail.push_str(MAY_BE_FILLED_IN);
            }
        }
    }

    /// Its deployer. A build that has none is known by its file.
    fn reference(&self, delivery: &Delivery) -> Option<ObjectReference> {
        let Some(deployer) = &delivery.deployer else {
            let (kind, name) = (delivery.build?.kind().into(), delivery.key.clone());
            return Some(ObjectReference { kind, name, ..ObjectReference::default() });
        };
        let written = |text: &str| {
            if deployer.document.unknowns.is_some() { self.stand_ins.as_written(text) } else { text.to_owned() }
        };
        let (api_version, kind) = (deployer.object().text_of("apiVersion").into(), deployer.kind().into());
        Some(ObjectReference {
            api_version,
            kind,
            namespace: written(deployer.namespace()),
            name: written(deployer.name()),
        })
    }

    /// In the file that the object came from.
    fn position(&self, manifest: &Manifest, path: &FieldPath) -> Option<Position> {
        match &manifest.origin {
            Origin::Written(_) => manifest.document.position(path),
            Origin::Resource(file) => written_as(file, manifest, self.limits)?.position(path),
            Origin::Template(file) => Some(in_template(file, manifest, path)),
            Origin::Elsewhere => None,
        }
    }

    /// The files that may have set a value, the strongest first, each with the lines that count.
    fn influences<'d>(&self, way: &[&'d Delivery]) -> Vec<(&'d File, Vec<(u32, &'static str)>)> {
        let mut found = Vec::new();
        for delivery in way {
            if let Some((deployer, file)) = delivery.deployer.as_ref().and_then(|it| Some((it, it.origin.file()?))) {
                let first = self.position(deployer, &FieldPath::default()).map_or(1, |position| position.line);
                let own = numbered_lines(file)
                    .skip_while(|(line, _)| *line < first)
                    .take_while(|(line, text)| *line == first || !text.starts_with("---"));
                found.push((file, own.collect()));
            }
            found.extend(delivery.trace.influences.iter().rev().map(|file| (file, numbered_lines(file).collect())));
        }
        found
    }

    /// Where a value of a release, a patch or a variable has what the object's own file lacks.
    fn brought_in<'d>(
        &self,
        manifest: &Manifest,
        path: &FieldPath,
        influences: &[(&'d File, Vec<(u32, &str)>)],
    ) -> Option<(&'d File, Position)> {
        let mut leaves = Leaf::all_at(manifest.object(), path);
        match &manifest.origin {
            Origin::Resource(file) => {
                let written = written_as(file, manifest, self.limits).and_then(|it| it.object());
                let written = written.map_or_else(Vec::new, |object| Leaf::all_at(object, path));
                leaves.retain(|leaf| !written.iter().any(|it| it.is_like(leaf)));
            }
            Origin::Template(file) => leaves.retain(|leaf| leaf.find(numbered_lines(file), true).is_none()),
            _ => {}
        }
        [true, false].into_iter().find_map(|needs_key| {
            influences.iter().find_map(|(file, lines)| {
                Some((*file, leaves.iter().find_map(|leaf| leaf.find(lines.iter().copied(), needs_key))?))
            })
        })
    }
}
