//! Balance files as a git revision has them.

use std::{
    process::{Command, Stdio},
    sync::Arc,
};

use bottomwell_balance::{Layers, MAX_FILE_BYTES};
use bottomwell_document::{Diagnostic, Error, MIB, Result, Source, bail};

use crate::files::{FileSet, PRESETS_FOLDER, preset_name};

/// What git prints, or else what it says is wrong.
fn git(arguments: &[&str]) -> Result<Result<Vec<u8>, String>> {
    let missing = |cause| {
        Diagnostic::new(format!("cannot run git: {cause}")).help("install git, or name a folder or a file")
    };
    let output = Command::new("git").args(arguments).stdin(Stdio::null()).output().map_err(missing)?;
    let complaint = String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ").to_owned();
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(complaint) })
}

fn git_text(arguments: &[&str]) -> Result<Result<String, String>> {
    Ok(git(arguments)?.map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\n').into()))
}

/// The id of the tree of a revision.
fn tree_of(revision: &str) -> Result<String> {
    git(&["rev-parse", "--git-dir"])?.map_err(Error::new)?;
    let unknown = |_| {
        let help = "name a commit, a branch or a tag; a shallow clone may have to fetch it first";
        Diagnostic::new(format!("git has no revision `{revision}`")).help(help)
    };
    let tree = format!("{revision}^{{tree}}");
    Ok(git_text(&["rev-parse", "--verify", "--quiet", "--end-of-options", &tree])?.map_err(unknown)?)
}

/// The balance files at a path of a revision. The path starts in the working folder or, if
/// nothing is there, at the top of the repository.
pub(crate) fn stored_files(revision: &str, path: &str) -> Result<FileSet> {
    let tree = tree_of(revision)?;
    let path = path.trim_end_matches('/');
    let find =
        |start: &str| git_text(&["rev-parse", "--verify", "--quiet", &format!("{tree}:{start}{path}")]);
    let absent = |_| {
        Diagnostic::new(format!("that revision has no `{path}`")).help("write git:REV:PATH for another place")
    };
    let object = find("./")?.or(find("")?).map_err(absent)?;
    let name = format!("git:{revision}:{path}");
    let Some(mut files) = blobs_in(&object)? else {
        return Ok(FileSet {
            path: path.into(),
            sources: vec![stored_file(&name, &object)],
            presets: Vec::new(),
        });
    };
    files.retain(|(file, _)| Layers::turn_in_folder(file).is_some());
    files.sort_by_key(|(file, _)| Layers::turn_in_folder(file));
    let sources: Vec<_> =
        files.iter().map(|(file, object)| stored_file(&format!("{name}/{file}"), object)).collect();
    let preset = |(file, object): &(String, String)| {
        Some((preset_name(file)?.into(), stored_file(&format!("{name}/{PRESETS_FOLDER}/{file}"), object)))
    };
    let presets: Vec<_> =
        blobs_in(&format!("{object}:{PRESETS_FOLDER}"))?.iter().flatten().filter_map(preset).collect();
    if sources.is_empty() && presets.is_empty() {
        bail!("`{path}` has no balance files (.toml, .json or .csv) in that revision");
    }
    Ok(FileSet { path: path.into(), sources, presets })
}

/// The name and the id of each file in a tree, in order of name. None if the object is not a tree.
fn blobs_in(tree: &str) -> Result<Option<Vec<(String, String)>>> {
    let blob = |entry: &str| {
        let (about, file) = entry.split_once('\t')?;
        Some((file.into(), about.split_once(" blob ")?.1.into()))
    };
    let listing = git_text(&["ls-tree", "--full-tree", "-z", tree])?.ok();
    Ok(listing.map(|listing| listing.split('\0').filter_map(blob).collect()))
}

fn stored_file(name: &str, object: &str) -> Result<Arc<Source>> {
    let size = git_text(&["cat-file", "-s", object])?.map_err(Error::new)?;
    if size.parse::<u64>().is_ok_and(|size| size > MAX_FILE_BYTES) {
        bail!("{name} is larger than the limit of {} MiB", MAX_FILE_BYTES / MIB);
    }
    Source::decode(name, &git(&["cat-file", "blob", object])?.map_err(Error::new)?)
}
