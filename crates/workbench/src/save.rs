//! Writing a tab's edits into the designer's own files, as `balance apply` does.

use std::path::Path;

use bottomwell_document::{Diagnostic, Result};
use bottomwell_edit::Files;
use bottomwell_lab::{BuiltIn, Data, key_changes};
use similar::TextDiff;

use crate::design::{LOCAL_FOLDER, Project, Question, SavedDesign};

/// The files with the edits made, but not yet written.
pub(crate) struct Pending {
    pub(crate) files: Files,
    /// What would change in them, as a unified diff.
    pub(crate) diff: String,
}

pub(crate) fn prepare(project: &Project, saved: &SavedDesign, question: &Question) -> Result<Pending> {
    let data = &saved.plan.specs[0].data;
    let mut paths: Vec<_> = data.paths().collect();
    let target = paths.pop();
    if saved.plan.specs.iter().any(|spec| spec.data.paths().last() != target) {
        let several = Diagnostic::new(
            "the plan's experiments end in different balance files, so edits have no one home",
        );
        return Err(several.help("start `serve` with a --balance, which lies over them all").into());
    }
    let mut base = project.built_in.layers.clone();
    for path in paths {
        base.path(path);
    }
    let before = match target {
        Some(path) => Files::read(path)?,
        None => Files::new(Path::new(LOCAL_FOLDER), project.starter),
    };

    let edits = question.assignments()?;
    let (on_screen, _) = saved.edited(&edits)?;
    let mut laid = before.over(&base);
    for edit in &edits {
        laid.assign(edit);
    }
    let mut files = before.clone();
    files.change_to(&laid.resolve()?, &base)?;

    let under_presets = BuiltIn { layers: files.over(&base), presets: project.built_in.presets };
    let after =
        Data { presets: data.presets.clone(), ..Data::default() }.layers(&under_presets, None)?.resolve()?;
    if let Some(hidden) = key_changes(&after, &on_screen).first() {
        let covered =
            Diagnostic::new(format!("saving `{}` would have no effect: a preset lies over it", hidden.key));
        return Err(covered
            .help("copy the preset to a file, and start with --preset none --balance FILE")
            .into());
    }
    let created = if target.is_none() {
        "This creates ./balance, as a copy of the built-in data with:\n\n"
    } else {
        ""
    };
    Ok(Pending { diff: created.to_owned() + &diff(&before, &files), files })
}

fn diff(before: &Files, after: &Files) -> String {
    let of_file = |(path, new): (&Path, &str)| {
        let name = path.display().to_string();
        let old = before.text_of(path).unwrap_or_default();
        TextDiff::from_lines(old, new).unified_diff().context_radius(1).header(&name, &name).to_string()
    };
    after.edited().map(of_file).collect()
}
