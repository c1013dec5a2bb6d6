//! What saving a tab's edits would do, for the designer to read before anything is written.

use bottomwell_document::{PathText, Result, capitalised, listed};
use bottomwell_lab::{Plan, Spec};
use bottomwell_report::named_changes;
use bottomwell_results::{key_name, rows::KeyChange};
use bottomwell_stack::{Patch, Tier};
use bottomwell_stack::{Pending, Rewrite};
use serde_json::{Value as Json, json};
use similar::TextDiff;

use crate::{design::SavedDesign, page::changes_html};

/// A table of each change and its file, and an account of whatever that does not show.
pub(crate) fn preview(pending: &Pending, edits: &Patch, saved: &SavedDesign) -> Result<Json> {
    let [old, new] = [saved.balance.data(), saved.edited(edits).resolve()?.data()];
    let changes = named_changes(&KeyChange::between(&old, &new), [&old, &new]);
    let files_of = |key: &str| listed(pending.files_of(key).iter().map(|path| path.as_text()), 8);
    let files: Vec<_> = changes.iter().map(|change| files_of(&change.key)).collect();

    let mut account = Vec::from_iter(creation(pending));
    account.extend(
        pending.presets_broken(saved.stacks()[0]).iter().map(|warning| format!("{}.", capitalised(warning))),
    );
    if pending.rewrites().is_empty() {
        account.push("The files have these values already.".into());
    }
    account.extend(kept_by_variants(edits, &saved.plan).into_iter().map(|key| {
        format!(
            "A variant of the plan has its own {}, and will play that again once this is saved.",
            key_name(&new, key)
        )
    }));
    Ok(json!({ "account": account.join("\n"), "table": changes_html(&changes, &files, &diff(pending)) }))
}

fn creation(pending: &Pending) -> Option<String> {
    let created: Vec<_> =
        pending.rewrites().iter().filter(|it| !it.path.exists() && !it.old.is_empty()).collect();
    let path = &created.first()?.path;
    let place = if created.len() == 1 { path } else { path.parent().unwrap_or(path) };
    Some(format!("This creates {}, as a copy of the built-in data with these changes.", place.as_text()))
}

fn diff(pending: &Pending) -> String {
    let of_a_file = |Rewrite { path, old, new }: &Rewrite| {
        let name = path.as_text();
        TextDiff::from_lines(old, new).unified_diff().context_radius(1).header(&name, &name).to_string()
    };
    pending.rewrites().iter().map(of_a_file).collect()
}

/// The edited keys to which a design of the plan gives a value of its own.
fn kept_by_variants<'a>(edits: &'a Patch, plan: &Plan) -> Vec<&'a str> {
    let stacks: Vec<_> =
        plan.specs.iter().filter(|spec| !spec.designs.is_empty()).flat_map(Spec::stacks).collect();
    let is_kept = |key: &&str| {
        let mut givers = stacks.iter().filter_map(|stack| stack.giver(key));
        givers.any(|layer| matches!(layer.tier, Tier::VariantFile | Tier::VariantSet))
    };
    edits.0.iter().map(|edit| edit.key.as_str()).filter(is_kept).collect()
}
