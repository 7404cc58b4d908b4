//! Points a verdict and its findings at the user's files, and says what deploys its object.

use std::{cell::LazyCell, collections::HashMap, sync::Arc};

use rayon::prelude::*;

use super::{
    influences::{self, Influence, Leaf},
    judged::{Judged, START},
    outcome::Texts,
    outline::{Line, Outline, line_in_template, numbered_lines, start_of},
};
use crate::{
    engine::{Document, ObjectReference, Verdict},
    field::{ErrorType, FieldPath, FindingMut, Position},
    repository::{
        delivery::{Build, Delivery, StandIns},
        discover::Side,
        files::{Blob, File},
        render::{Manifest, Origin, masked},
        request::Request,
    },
};

const MAY_BE_FILLED_IN: &str = "; if Flux fills in the variable, pass --substitute";

const WITH_DEFAULTS: &str = "a chart that nothing installs is rendered with its defaults; if it gets other values, \
    name its release in the settings";

pub struct Origins<'a> {
    request: &'a Request<'a>,
    stand_ins: &'a StandIns,
    outlines: HashMap<(usize, bool), Outline>,
}

/// A file's content, and whether it is read as a template.
fn key_of(origin: &Origin) -> Option<(usize, bool)> {
    Some((Arc::<Blob>::as_ptr(&origin.file()?.blob).addr(), matches!(origin, Origin::Template(_))))
}

impl<'a> Origins<'a> {
    pub fn new(request: &'a Request, side: &'a Side, all: &[Judged]) -> Self {
        let built = all.iter().filter_map(Judged::manifest).filter(|it| !matches!(it.origin, Origin::Written(_)));
        let deployers = side.groups.iter().flat_map(|group| &group.deliveries).filter_map(|it| it.deployer.as_ref());
        let origins: HashMap<_, _> =
            built.chain(deployers).filter_map(|it| Some((key_of(&it.origin)?, &it.origin))).collect();
        let outlines = origins
            .into_par_iter()
            .filter_map(|(key, origin)| Some((key, Outline::of(origin, request.renderer.limits)?)));
        Self { request, stand_ins: &side.stand_ins, outlines: outlines.collect() }
    }

    /// Gives the texts of the files that it points into.
    pub fn trace(&self, judged: &mut Judged) -> Texts {
        let (manifest, is_delete, mut texts) = (judged.manifest(), judged.is_delete(), Texts::new());
        let (verdict, way) = (&mut judged.verdict, Vec::from_iter(judged.group.way_to(judged.index)));
        verdict.deployed_by = way.iter().rev().filter_map(|it| self.reference(it)).collect();
        let has_fault = !verdict.errors.is_empty() || verdict.warnings.iter().any(|it| it.code == "node-refused");
        if has_fault
            && way.last().is_some_and(|root| root.build == Some(Build::Chart) && !self.request.helm.has_values())
        {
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

        let secrets = way.first().map_or(&[][..], |it| it.secret_values());
        let influences = LazyCell::new(|| self.influences(&way));
        for finding in FindingMut::all(&mut verdict.errors, &mut verdict.warnings) {
            *finding.detail = masked(finding.detail, secrets);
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
            error.bad_value = masked(&error.bad_value, way.first().map_or(&[], |it| it.secret_values()));
            let has_variable = || {
                error.bad_value.contains("${")
                    || manifest.object().locate(&error.path).node.as_str().is_some_and(|it| it.contains("${"))
            };
            let is_of_value = !matches!(error.error_type, ErrorType::UnknownField | ErrorType::Syntax);
            if self.request.variables.is_none()
                && way.iter().all(|it| it.deployer.is_none())
                && is_of_value
                && has_variable()
            {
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
            Origin::Resource(_) => self.as_written(manifest)?.position(path),
            Origin::Template(_) => line_in_template(self.lines_of(manifest), path).map(start_of),
            Origin::Elsewhere => None,
        }
    }

    fn outline(&self, manifest: &Manifest) -> Option<&Outline> {
        self.outlines.get(&key_of(&manifest.origin)?)
    }

    fn lines_of(&self, manifest: &Manifest) -> &[Line] {
        self.outline(manifest).map_or(&[], |outline| outline.lines_of(outline.section_of(manifest)))
    }

    fn as_written<'m>(&self, manifest: &'m Manifest) -> Option<&'m Document<'static>> {
        let index = self.outline(manifest)?.section_of(manifest)?.document?;
        manifest.origin.file()?.blob.documents(self.request.renderer.limits).get(index).map(|it| &**it)
    }

    /// The strongest comes first.
    fn influences<'d>(&self, way: &[&'d Delivery]) -> Vec<Influence<'d>> {
        let of_deployer = |it: &'d Manifest| {
            Some(Influence {
                file: it.origin.file()?,
                document: self.as_written(it),
                lines: self.lines_of(it).to_vec(),
            })
        };
        let of_file = |file: &'d File| {
            let document = file.blob.documents(self.request.renderer.limits).first().map(|it| &**it);
            Influence { file, document, lines: numbered_lines(file) }
        };
        let of_delivery = |it: &&'d Delivery| {
            it.deployer.iter().filter_map(of_deployer).chain(it.trace.influences.iter().rev().map(of_file))
        };
        way.iter().flat_map(of_delivery).collect()
    }

    /// Where a value of a release, a patch or a variable has what the object's own file lacks.
    fn brought_in<'d>(
        &self,
        manifest: &Manifest,
        path: &FieldPath,
        influences: &[Influence<'d>],
    ) -> Option<(&'d File, Position)> {
        // The report would quote the line.
        if manifest.kind().eq_ignore_ascii_case("Secret") && !path.is_within("metadata") {
            return None;
        }
        let mut leaves = Leaf::all_at(manifest.object(), path);
        if let Origin::Template(_) = manifest.origin {
            let lines = self.lines_of(manifest);
            if let Some(found) =
                line_in_template(lines, path).and_then(|line| influences::by_name(line, &leaves, influences))
            {
                return Some(found);
            }
            leaves.retain(|leaf| leaf.under_key(lines).is_none());
        } else if let Some(written) = self.as_written(manifest).and_then(Document::object) {
            let written = Leaf::all_at(written, path);
            leaves.retain(|leaf| !written.contains(leaf));
        }
        influences::by_text(&leaves, influences)
    }
}
