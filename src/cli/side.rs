//! One side of a comparison: a folder, a file, or what git has of either.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
};

use bottomwell_balance::{Layers, MAX_FILE_BYTES};
use bottomwell_document::{Diagnostic, Error, MIB, Result, Source};

use crate::built_in::layers;

pub(super) struct Side {
    /// It, laid over the built-in data alone.
    pub(super) layers: Layers,
    /// Where it is in the working folder, or where it would be.
    pub(super) path: PathBuf,
}

impl Side {
    /// Reads `PATH`, `git:REV` or `git:REV:PATH`.
    pub(super) fn read(name: &Path) -> Result<Self> {
        let mut layers = layers();
        let Some(in_git) = name.to_str().and_then(|name| name.strip_prefix("git:")) else {
            layers.path(name);
            return Ok(Self { layers, path: name.into() });
        };
        let (revision, path) = in_git.split_once(':').unwrap_or((in_git, "balance"));
        let sources =
            stored_files(revision, path).map_err(|error| error.within(&name.display().to_string()))?;
        layers.sources(sources.into_iter().map(Ok));
        Ok(Self { layers, path: path.into() })
    }
}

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

/// The balance files at a path of a revision, in order. The path starts in the working folder or, if
/// nothing is there, at the top of the repository.
fn stored_files(revision: &str, path: &str) -> Result<Vec<Arc<Source>>> {
    let tree = tree_of(revision)?;
    let path = path.trim_end_matches('/');
    let find =
        |start: &str| git_text(&["rev-parse", "--verify", "--quiet", &format!("{tree}:{start}{path}")]);
    let absent = |_| {
        Diagnostic::new(format!("that revision has no `{path}`")).help("write git:REV:PATH for another place")
    };
    let object = find("./")?.or(find("")?).map_err(absent)?;
    let name = format!("git:{revision}:{path}");
    let Ok(listing) = git_text(&["ls-tree", "--full-tree", "-z", &object])? else {
        return Ok(vec![stored_file(&name, &object)?]);
    };
    let mut files = Vec::new();
    for (about, file) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
        if let ([_, "blob", object], Some(turn)) =
            (&about.split(' ').collect::<Vec<_>>()[..], Layers::turn_in_folder(file))
        {
            files.push((turn, file, *object));
        }
    }
    files.sort_unstable();
    if files.is_empty() {
        return Err(Error::new(format!(
            "`{path}` has no balance files (.toml, .json or .csv) in that revision"
        )));
    }
    files.into_iter().map(|(_, file, object)| stored_file(&format!("{name}/{file}"), object)).collect()
}

fn stored_file(name: &str, object: &str) -> Result<Arc<Source>> {
    let size = git_text(&["cat-file", "-s", object])?.map_err(Error::new)?;
    if size.parse::<u64>().is_ok_and(|size| size > MAX_FILE_BYTES) {
        return Err(Error::new(format!("{name} is larger than the limit of {} MiB", MAX_FILE_BYTES / MIB)));
    }
    Source::decode(name, &git(&["cat-file", "blob", object])?.map_err(Error::new)?)
}
