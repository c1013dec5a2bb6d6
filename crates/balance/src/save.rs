//! Saved progress on disk.

use std::path::Path;

use bottomwell_core::Progress;
use bottomwell_document::{Diagnostic, Node, Shape, Source, write_atomically};

use crate::{Balance, Error, MAX_FILE_BYTES, Warning};

/// Reads a save. Absent keys are empty.
pub fn load_progress(path: impl AsRef<Path>) -> Result<Progress, Error> {
    let read = || {
        let file = Node::parse_json(&Source::read(path.as_ref(), MAX_FILE_BYTES)?)?;
        file.check_version("save", Progress::VERSION)?;
        Ok(Shape::of::<Progress>().read(&file)?.0)
    };
    read().map_err(Error)
}

/// Writes a save, whole or not at all.
pub fn save_progress(path: impl AsRef<Path>, progress: &Progress) -> Result<(), Error> {
    write_atomically(path.as_ref(), format!("{:#}\n", serde_json::json!(progress)).as_bytes()).map_err(Error)
}

/// The ids in a save that a balance does not know. They are kept, and do nothing.
pub fn progress_warnings(progress: &Progress, balance: &Balance) -> Vec<Warning> {
    let known_skill = |id: &str| id == bottomwell_core::SkillTree::START || balance.tree().get(id).is_some();
    let skills = progress.unlocked.iter().filter(|id| !known_skill(id)).map(|id| ("skill", id));
    let walls =
        progress.broken_walls.iter().filter(|id| balance.rules().walls.iter().all(|wall| wall.id != **id));
    let warning = |(kind, id)| {
        Warning::new(Diagnostic::new(format!(
            "the save has the {kind} `{id}`, which this data does not; it is kept"
        )))
    };
    skills.chain(walls.map(|id| ("wall", id))).map(warning).collect()
}
