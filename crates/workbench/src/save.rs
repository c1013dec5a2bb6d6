//! What saving a tab's edits would do, for the designer to read before anything is written.

use bottomwell_edit::{Pending, Rewrite};
use bottomwell_lab::{Plan, Spec};
use bottomwell_stack::{Patch, Tier};
use similar::TextDiff;

/// The changes to the files as a unified diff, after whatever that would not show.
pub(crate) fn preview(pending: &Pending, edits: &Patch, plan: &Plan) -> String {
    let mut text = String::new();
    let created: Vec<_> =
        pending.rewrites().iter().filter(|it| !it.path.exists() && !it.old.is_empty()).collect();
    if let Some(Rewrite { path, .. }) = created.first() {
        let place = if created.len() == 1 { path } else { path.parent().unwrap_or(path) };
        text += &format!("This creates {}, as a copy of the built-in data with:\n\n", place.display());
    }
    for Rewrite { path, old, new } in pending.rewrites() {
        let name = path.display().to_string();
        text +=
            &TextDiff::from_lines(old, new).unified_diff().context_radius(1).header(&name, &name).to_string();
    }
    let mut keys: Vec<_> = edits.0.iter().map(|edit| &edit.key).collect();
    for stack in plan.specs.iter().filter(|spec| !spec.designs.is_empty()).flat_map(Spec::stacks) {
        let is_kept = |key: &mut &String| {
            stack.giver(key).is_some_and(|layer| matches!(layer.tier, Tier::VariantFile | Tier::VariantSet))
        };
        for key in keys.extract_if(.., is_kept) {
            text += &format!(
                "\nA variant of the plan has its own `{key}`, and will play that again once this is saved.\n"
            );
        }
    }
    text
}
