//! The folder of a result: claimed before any work, and written whole or not at all.

use std::path::{Component, Path, PathBuf};

use bottomwell_document::{Error, PathText, Result, check_writable, error, is_name_of_device};
use bottomwell_lab::Job;
use bottomwell_report::{REPORT_FILE, report_html};
use bottomwell_results::{Draft, Manifest, Outcome};
use bottomwell_stack::files_at;

/// Writes the tables and the report of an outcome into its draft, and commits that.
pub(crate) fn commit(mut draft: Draft, outcome: &mut Outcome) -> Result<()> {
    outcome.round();
    draft.write_outcome(outcome)?;
    draft.write(REPORT_FILE, report_html(outcome)?.as_bytes())?;
    draft.commit(&outcome.manifest)
}

/// The files that some work reads, and those that it writes besides its result. Each is where its path really leads.
#[derive(Clone, Default)]
pub(crate) struct PathsInUse {
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) outputs: Vec<PathBuf>,
}

impl PathsInUse {
    /// For work that reads these files, and the balance files in these folders.
    pub(crate) fn reading(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut inputs = Vec::new();
        for path in paths {
            inputs.push(real(path.as_ref()));
            inputs.extend(files_at(path.as_ref()).map(|file| real(&file)));
        }
        Self { inputs, outputs: Vec::new() }
    }

    /// Claims a folder for a job's result, which will also have some `other_files`.
    pub(crate) fn claim(&self, out: &Path, job: &Job, other_files: &[&str]) -> Result<Draft> {
        let mut names = job.manifest().expected_files();
        names.extend(other_files.iter().chain(&[REPORT_FILE, Manifest::FILE]).map(|&name| name.into()));
        let draft = self.folder(out, &names, |name| job.may_also_write(name))?;
        job.check_other_files(&draft)?;
        Ok(draft)
    }

    /// Claims the folder of a result that has just these files, and any that `may_also_write` allows.
    fn folder(&self, out: &Path, names: &[String], may_also_write: impl Fn(&str) -> bool) -> Result<Draft> {
        const HELP: &str = "choose another --out";
        check_names(out)?;
        let place = real(out);
        if self.inputs.contains(&place) {
            return Err(refuse(out, "it is an input of this command", HELP));
        }
        if out.exists() && !out.is_dir() {
            return Err(refuse(out, "it is a file, and a result is a folder", HELP));
        }
        let name_within = |path: &Path| {
            let parts = path.strip_prefix(&place).ok()?.iter().map(|part| part.to_string_lossy());
            Some(parts.collect::<Vec<_>>().join("/"))
        };
        for other in &self.outputs {
            let clashes = |name: String| {
                may_also_write(&name) || names.iter().any(|ours| Path::new(ours).starts_with(&name))
            };
            if place.starts_with(other) || name_within(other).is_some_and(clashes) {
                return Err(refuse(other, "the result needs that name", "give each output its own name"));
            }
        }
        check_writable(out, &place)?;

        let draft = Draft::begin(out)?;
        if let Some(lost) = self
            .inputs
            .iter()
            .filter_map(|input| name_within(input))
            .find(|name| draft.replaces(name) || names.contains(name))
        {
            let why = format!(
                "the new result would replace {}, which is an input of this command",
                out.join(lost).as_text()
            );
            return Err(refuse(out, &why, HELP));
        }
        names.iter().try_for_each(|name| draft.check_free(name))?;
        Ok(draft)
    }
}

/// Refuses a path of which a part names a device.
pub(crate) fn check_names(path: &Path) -> Result<()> {
    match path.iter().map(|part| part.to_string_lossy()).find(|part| is_name_of_device(part)) {
        Some(name) => {
            Err(refuse(path, &format!("Windows keeps the name `{name}` for a device"), "choose another name"))
        }
        None => Ok(()),
    }
}

pub(crate) fn refuse(path: &Path, why: &str, help: &str) -> Error {
    error!("cannot write {}: {why}", path.as_text(), help = help)
}

/// Where a path leads, through any links, whether or not it exists yet.
pub(crate) fn real(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        if part == Component::ParentDir {
            place.pop();
        } else {
            place.push(part);
            // A drive without its root, as in `X:`, would lead to the working folder there.
            if !matches!(part, Component::Prefix(_)) {
                place = place.canonicalize().unwrap_or(place);
            }
        }
    }
    place
}
