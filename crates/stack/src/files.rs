//! Balance files on disk: those of a folder, its presets, and the folder that is used without being named.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_balance::{Layers, MAX_FILE_BYTES};
use bottomwell_document::{Result, Source};

/// Where a design that has no folder yet is saved.
pub const NEW_FOLDER: &str = "./balance";
pub(crate) const PRESETS_FOLDER: &str = "presets";

/// One file, or the files of one folder. A file that cannot be read is a mistake only once it is laid.
#[derive(Debug)]
pub(crate) struct FileSet {
    /// Where it is, or for a git revision where it would be.
    pub(crate) path: PathBuf,
    pub(crate) is_folder: bool,
    pub(crate) sources: Vec<Result<Arc<Source>>>,
    /// A folder's own presets, by name.
    pub(crate) presets: Vec<(String, Result<Arc<Source>>)>,
}

impl FileSet {
    pub(crate) fn read(path: &Path) -> Self {
        let read = |file: &PathBuf| Source::read(file, MAX_FILE_BYTES);
        let presets: Vec<_> = preset_files(path).map(|(name, file)| (name, read(&file))).collect();
        let sources = match Layers::files(path) {
            Ok(files) => files.iter().map(read).collect(),
            // A folder may hold presets alone.
            Err(_) if !presets.is_empty() => Vec::new(),
            Err(error) => vec![Err(error)],
        };
        Self { path: path.into(), is_folder: path.is_dir(), sources, presets }
    }
}

/// The name of the preset that a file of `presets/` holds, if it holds one.
pub(crate) fn preset_name(file_name: &str) -> Option<&str> {
    file_name.strip_suffix(".toml").filter(|name| !name.starts_with(['.', '~']))
}

/// Where a folder keeps its own preset of this name.
pub fn preset_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(PRESETS_FOLDER).join(format!("{name}.toml"))
}

fn preset_files(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let entries = fs::read_dir(folder.join(PRESETS_FOLDER)).into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.filter_map(|entry| preset_name(entry.file_name().to_str()?).map(String::from)).collect();
    names.sort();
    names.into_iter().map(|name| (name.clone(), preset_path(folder, &name)))
}

/// Every file that a layer at this path may read, presets included.
pub fn files_at(path: &Path) -> impl Iterator<Item = PathBuf> {
    Layers::files(path).unwrap_or_default().into_iter().chain(preset_files(path).map(|(_, file)| file))
}

/// The nearest `balance/`, looking from the working folder up to the top of its git work tree. Outside
/// git, only the working folder counts.
pub fn nearest_folder() -> Option<PathBuf> {
    let working = std::env::current_dir().unwrap_or_default();
    let levels = working.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let above = (1..=levels).map(|level| PathBuf::from_iter([".."].repeat(level)).join("balance"));
    [NEW_FOLDER.into()].into_iter().chain(above).find(|folder| folder.is_dir())
}
