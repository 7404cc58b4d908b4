//! Gathers the files that a kustomization reads. Each path in it is checked, and rewritten to lead to the copy.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{
    capabilities::Capabilities,
    fetch::GitReference,
    kustomization::{FILE_NAMES, Kustomization, Reference, each_string, split_key},
    output::{Built, Manifest, Origin, Role, Trace, Unbuilt},
    programs::StagedFiles,
    remote::Remote,
    renderer::Renderer,
};
use crate::repository::{
    files::{Blob, File, FileTree, Resolved, path},
    yaml::{self, items, json_of, text},
};

/// The folder of the repository's files among the staged ones.
pub const OWN: &str = "repository";
/// In the folder of each kustomization, for what does not lie below it.
const BROUGHT_IN: &str = ".elsewhere";
const MAX_DEPTH: usize = 64;
/// The fields in which the settings of kustomize's own plugins name files.
const PLUGIN_FILES: [&str; 6] = ["path", "paths", "files", "envs", "replacements.path", "targetFilePath"];

pub struct KustomizeRequest<'a> {
    pub tree: &'a FileTree,
    /// A real path.
    pub folder: &'a str,
    /// With what the tool adds to it.
    pub kustomization: Kustomization,
    pub capabilities: &'a Capabilities,
    /// A kustomization may name files outside its folder.
    pub may_leave_folder: bool,
    pub may_inflate_charts: bool,
}

#[derive(Default)]
pub struct Staged {
    pub files: StagedFiles,
    /// Of the objects in each file.
    pub origins: HashMap<String, (Origin, Role)>,
}

impl Staged {
    /// Gives each object a file of its own, so that it keeps its origin. Returns their paths from the folder.
    pub fn add_objects(&mut self, folder: &str, manifests: &[Manifest]) -> Built<Vec<String>> {
        let add = |manifest: &Manifest| {
            let object = manifest.document.tree.as_ref().map_err(|it| Unbuilt::fails(it.detail.clone()))?;
            let name = format!("{BROUGHT_IN}/{}.yaml", self.files.len());
            self.files.insert(path::child(folder, &name), Blob::new(yaml::from_json(&json_of(object))));
            let origin = manifest.origin.file().map_or(Origin::Elsewhere, |file| Origin::Template(file.clone()));
            self.origins.insert(path::child(folder, &name), (origin, manifest.role));
            Ok(name)
        };
        manifests.iter().map(add).collect()
    }
}

/// A real folder of some tree, and where that tree's files are staged.
#[derive(Clone, Copy)]
struct Site<'a> {
    tree: &'a FileTree,
    prefix: &'a str,
    folder: &'a str,
}

impl Site<'_> {
    fn staged(&self, real: &str) -> String {
        path::child(self.prefix, real)
    }
}

struct Staging<'a> {
    renderer: &'a Renderer,
    request: &'a KustomizeRequest<'a>,
    trace: &'a mut Trace,
    staged: Staged,
    /// The staged folders that are being gathered, and those that have been.
    way: Vec<String>,
    done: HashSet<String>,
    /// The gathering goes on after it, so that all inputs are traced.
    problem: Option<Unbuilt>,
}

pub fn stage(renderer: &Renderer, request: &KustomizeRequest, trace: &mut Trace) -> Built<Staged> {
    let (staged, way, done) = Default::default();
    let mut staging = Staging { renderer, request, trace, staged, way, done, problem: None };
    staging
        .kustomization(Site { tree: request.tree, prefix: OWN, folder: request.folder }, request.kustomization.clone());
    staging.problem.map_or(Ok(staging.staged), Err)
}

impl Staging<'_> {
    fn kustomization(&mut self, site: Site, mut kustomization: Kustomization) {
        let (here, file) = (site.staged(site.folder), kustomization.file.clone());
        self.way.push(here.clone());
        let mut literals = Vec::new();
        each_string(&mut kustomization.fields, "secretGenerator.literals", &mut |it| literals.push(it.clone()));
        literals.iter().for_each(|literal| self.keep_secret(literal));
        for field in ["generators", "transformers", "validators"] {
            let inline = yaml::texts(&kustomization.fields[field]).filter(|text| text.contains('\n'));
            for checked in inline.map(|text| self.plugin(site, &Blob::new(text))).collect::<Vec<_>>() {
                self.note(checked, file.as_ref(), field);
            }
        }
        kustomization.each_reference(|reference, written| match self.reference(site, reference, written) {
            Ok(rewritten) => *written = rewritten,
            Err(problem) => self.note(Err(problem), file.as_ref(), written),
        });
        let inflated = self.inflate(site, &mut kustomization);
        self.note(inflated, file.as_ref(), "helmCharts");
        if self.renderer.kustomize_arguments.unconfined.is_some() {
            let all = self.whole_folder(site);
            self.note(all, file.as_ref(), "");
        }
        let name = path::child(&here, FILE_NAMES[0]);
        self.staged.files.insert(name.clone(), Blob::new(yaml::from_json(&kustomization.fields)));
        if let Some(file) = file {
            self.trace.influenced_by(&file);
            self.staged.origins.insert(name, (Origin::of(Origin::Resource, &file), Role::Ordinary));
        }
        self.done.extend(self.way.pop());
    }

    /// A failure counts for more than something that cannot be built here.
    fn note(&mut self, outcome: Built<()>, file: Option<&File>, words: &str) {
        if let Err(problem) = outcome
            && self.problem.as_ref().is_none_or(|first| problem.is_failure && !first.is_failure)
        {
            self.problem = Some(match file.filter(|_| problem.place.is_none()) {
                Some(file) => problem.at_words(file, words),
                None => problem,
            });
        }
    }

    /// Stages what a path leads to, and gives the path of the copy.
    fn reference(&mut self, site: Site, reference: Reference, written: &str) -> Built<String> {
        let (key, relative) = split_key(reference, written);
        let may_be_folder = matches!(reference, Reference::Resource | Reference::Plugin);
        let here = site.staged(site.folder);
        let staged = match (site.tree.resolve(site.folder, relative), Remote::parse(relative)) {
            _ if reference == Reference::Values => return Ok(written.to_owned()),
            (Resolved::File(real), _) => self.file(site, reference, &real)?,
            (Resolved::Folder(real), _) if may_be_folder => {
                let staged = self.folder(Site { folder: &real, ..site })?;
                // Plugins that a folder yields read their files from here.
                let inside = self
                    .staged
                    .files
                    .iter()
                    .filter(|(it, _)| reference == Reference::Plugin && path::is_within(it, &staged));
                let of_plugins: Vec<_> =
                    inside.map(|(_, blob)| blob.clone()).filter(|it| it.text().contains("builtin")).collect();
                of_plugins.iter().try_for_each(|settings| self.plugin(site, settings))?;
                staged
            }
            (Resolved::Folder(_), _) => return Err(Unbuilt::fails(format!("{relative} is a folder; name a file"))),
            (Resolved::Missing, Some(remote)) if may_be_folder => self.remote(&here, remote)?,
            (Resolved::Missing, Some(_)) => {
                return Err(Unbuilt::not_rendered(
                    "a patch or data on the web is not fetched; put it in the repository",
                ));
            }
            (Resolved::Missing, None) => {
                return Err(Unbuilt::fails(format!("{relative} does not exist; mend the path")));
            }
            (Resolved::Hidden(real), _) => {
                self.trace.left_out.insert(real);
                return Err(Unbuilt::fails(format!("{relative} is left out of the source, as by .sourceignore")));
            }
            (Resolved::Outside, _) => return Err(Unbuilt::fails(format!("{relative} lies outside the repository"))),
        };
        let key = key.map_or(String::new(), |key| format!("{key}="));
        Ok(format!("{key}./{}", path::relative(&here, &staged)))
    }

    fn folder(&mut self, site: Site) -> Built<String> {
        let (staged, name) = (site.staged(site.folder), site.tree.name_of(site.folder));
        if self.way.contains(&staged) || self.way.len() > MAX_DEPTH {
            return Err(Unbuilt::fails(format!("the kustomization of {name} includes itself; break the circle")));
        }
        if !self.done.contains(&staged) {
            let missing = || Unbuilt::fails(format!("{name} holds no kustomization; add one, or name its files"));
            let read = Kustomization::read(site.tree, site.folder).ok_or_else(missing)?;
            let read = read.inspect_err(|problem| problem.place.iter().for_each(|place| self.trace.read(&place.0)));
            self.kustomization(site, read?);
        }
        Ok(staged)
    }

    fn file(&mut self, site: Site, reference: Reference, real: &str) -> Built<String> {
        let file = site.tree.read(real).map_err(Unbuilt::not_rendered)?;
        match reference {
            Reference::Patch | Reference::Plugin | Reference::Data => self.trace.influenced_by(&file),
            _ => self.trace.read(&file),
        }
        match reference {
            Reference::SecretData => file.blob.text().lines().for_each(|line| self.keep_secret(line)),
            Reference::Plugin => self.plugin(site, &file.blob)?,
            Reference::Resource => self.keep_secrets_of(&file),
            _ => {}
        }
        // kustomize is never allowed to leave a folder, so a field that is not known here cannot either.
        let staged = match path::is_within(real, site.folder) && !Kustomization::is_file_name(real) {
            true => site.staged(real),
            false if self.request.may_leave_folder || path::is_within(real, site.folder) => {
                path::child(&site.staged(site.folder), &path::child(BROUGHT_IN, real))
            }
            false => {
                let why = "lies outside the kustomization's folder, and the tool's load restrictor forbids that";
                return Err(Unbuilt::fails(format!("{} {why}", file.name)));
            }
        };
        self.staged.origins.insert(staged.clone(), (Origin::of(Origin::Resource, &file), Role::Ordinary));
        self.staged.files.insert(staged.clone(), file.blob);
        Ok(staged)
    }

    /// kustomize would quote the objects of a file that it cannot read, so their secrets are noted.
    fn keep_secrets_of(&mut self, file: &File) {
        if file.blob.text().contains("Secret") {
            let objects = file.blob.documents(self.renderer.limits).iter().filter_map(|document| document.object());
            let secrets = objects.filter(|object| object.text_of("kind") == "Secret");
            let data = secrets.flat_map(|secret| ["data", "stringData"].map(|key| secret.get(key))).flatten();
            data.for_each(|data| self.trace.keep_secret(&json_of(data), true));
        }
    }

    /// The settings of generators or transformers. Those that are built in may name more files.
    fn plugin(&mut self, site: Site, settings: &Blob) -> Built<()> {
        for object in settings.documents(self.renderer.limits).iter().filter_map(|document| document.object()) {
            let (mut object, mut paths) = (json_of(object), Vec::new());
            let kind = text(&object["kind"]).to_owned();
            let is_built_in = object["apiVersion"] == "builtin" && kind != "HelmChartInflationGenerator";
            if !is_built_in && self.renderer.kustomize_arguments.unconfined.is_none() {
                let mend = "a repository may run no program, so pipe in what `kustomize build` gives";
                return Err(Unbuilt::not_rendered(format!("{kind:.80} is a plugin of kustomize; {mend}")));
            }
            PLUGIN_FILES.iter().for_each(|field| each_string(&mut object, field, &mut |it| paths.push(it.clone())));
            for written in paths.iter().filter(|_| is_built_in) {
                let relative = split_key(Reference::Data, written).1;
                if relative.contains("://") {
                    return Err(Unbuilt::not_rendered("a file on the web is not fetched; put it in the repository"));
                }
                if let Some((file, joined)) =
                    site.tree.find(site.folder, relative).zip(path::join(site.folder, relative))
                {
                    self.trace.influenced_by(&file);
                    self.staged.files.insert(site.staged(&joined), file.blob);
                }
            }
        }
        Ok(())
    }

    fn remote(&mut self, here: &str, remote: Remote) -> Built<String> {
        match remote {
            Remote::Manifest(url) => {
                let staged = format!("{here}/{BROUGHT_IN}/{}.yaml", self.staged.files.len());
                self.staged.files.insert(staged.clone(), self.renderer.fetch_manifest(url)?);
                Ok(staged)
            }
            Remote::Folder { url, reference, path } => {
                let tree = &self.renderer.fetch_git(&url, GitReference::Named(reference))?;
                let missing = || Unbuilt::fails(format!("the remote base has no folder {path} at {reference}"));
                let prefix = &crate::repository::files::fingerprint([url.as_bytes(), reference.as_bytes()])[..12];
                self.folder(Site { tree, prefix, folder: &tree.folder("", path).ok_or_else(missing)? })
            }
        }
    }

    fn inflate(&mut self, site: Site, kustomization: &mut Kustomization) -> Built<()> {
        let mut resources = Vec::new();
        for entry in items(&kustomization.fields["helmCharts"]) {
            if !self.request.may_inflate_charts {
                return Err(Unbuilt::fails("the tool runs kustomize without --enable-helm, so helmCharts fails"));
            }
            let (place, capabilities) = ((site.tree, site.folder), self.request.capabilities);
            let objects = self.renderer.inflate(place, (kustomization, entry), capabilities, self.trace)?;
            resources.extend(self.staged.add_objects(&site.staged(site.folder), &objects)?);
        }
        kustomization.append("resources", resources.into_iter().map(Value::from));
        if let Value::Object(fields) = &mut kustomization.fields {
            fields.retain(|field, _| field != "helmCharts" && field != "helmGlobals");
        }
        Ok(())
    }

    /// A plugin may read anything there.
    fn whole_folder(&mut self, site: Site) -> Built<()> {
        for (below, real) in site.tree.list(site.folder, true).map_err(Unbuilt::not_rendered)?.files {
            if !Kustomization::is_file_name(&below) {
                let blob = site.tree.read(&real).map_err(Unbuilt::not_rendered)?.blob;
                self.staged.files.entry(path::child(&site.staged(site.folder), &below)).or_insert(blob);
            }
        }
        Ok(())
    }

    /// A `KEY=VALUE`, or a line of a file.
    fn keep_secret(&mut self, line: &str) {
        self.trace.secrets.extend([line.split_once('=').map_or(line, |(_, value)| value).trim().to_owned()]);
    }
}
