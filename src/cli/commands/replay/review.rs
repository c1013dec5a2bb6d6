//! What `replay rerun` says of the files that it refreshes.

use std::collections::BTreeMap;

use bottomwell_document::counted;
use bottomwell_lab::{Action, Refreshed};
use bottomwell_replay::{Change, Outcome};
use bottomwell_report::{Listing, ListingTable};

/// The review of some files, each with its name. `is_written` says whether the changes are made.
pub(super) fn review(files: &[(String, Refreshed)], is_written: bool) -> Listing {
    let concern = |(name, file): &(String, Refreshed)| match &file.action {
        Action::Left { why } if is_written => Some(format!("{name} is left as it is: {why}")),
        Action::Left { why } => Some(format!("{name} would be left as it is: {why}")),
        Action::Forced { why } => Some(format!("{name} is no longer the game that it was: {why}")),
        Action::KeptKeys | Action::PlayedAgain { .. } => None,
    };
    let mut rows: Vec<_> = files.iter().collect();
    rows.sort_by_key(|(_, file)| match file.action {
        Action::Left { .. } | Action::Forced { .. } => 0,
        Action::PlayedAgain { .. } => 1,
        Action::KeptKeys => 2 + u8::from(file.text.is_none()),
    });
    Listing {
        title: "Stored games".into(),
        conclusion: conclusion(files, is_written),
        concerns: files.iter().filter_map(concern).collect(),
        tables: vec![
            totals(files),
            changed_keys(files),
            ListingTable {
                title: "Each file, from old to new".into(),
                header: &["file", "keys", "ending", "walls broken", "money"],
                rows: rows.into_iter().map(|(name, file)| row(name, file)).collect(),
            },
        ],
    }
}

fn conclusion(files: &[(String, Refreshed)], is_written: bool) -> String {
    let count = |is_it: fn(&Refreshed) -> bool| files.iter().filter(|(_, file)| is_it(file)).count();
    let verb = if is_written { "rewritten" } else { "would be rewritten by --in-place" };
    let kinds = [
        (count(|it| it.action == Action::KeptKeys && it.text.is_some()), "with the same keys"),
        (count(|it| matches!(it.action, Action::PlayedAgain { .. })), "played again by a model"),
        (count(|it| matches!(it.action, Action::Forced { .. })), "with keys that no longer make sense"),
    ];
    let kinds: Vec<_> =
        kinds.iter().filter(|(count, _)| *count > 0).map(|(n, kind)| format!("{n} {kind}")).collect();
    let mut words = format!("{} of {} replays {verb}", count(|it| it.text.is_some()), files.len());
    if !kinds.is_empty() {
        words += &format!(": {}", kinds.join(", "));
    }
    match count(|it| matches!(it.action, Action::Left { .. })) {
        0 => words + ".",
        left => format!("{words}. {} cannot be brought up to date.", counted(left, "file")),
    }
}

fn row(name: &str, file: &Refreshed) -> Vec<String> {
    let keys = match &file.action {
        Action::KeptKeys if file.text.is_none() => "unchanged".into(),
        Action::KeptKeys => "kept".into(),
        Action::PlayedAgain { model, .. } => format!("played again by {model}"),
        Action::Forced { .. } => "kept, and derailed".into(),
        Action::Left { .. } => "left as it is".into(),
    };
    let cell = |figure: fn(&[Outcome]) -> String| {
        let (old, new) = (figure(&file.old), figure(&file.new));
        if old == new || matches!(file.action, Action::Left { .. }) { old } else { format!("{old} -> {new}") }
    };
    vec![
        name.into(),
        keys,
        cell(endings),
        cell(|runs| runs.iter().map(|run| run.walls_broken.len()).sum::<usize>().to_string()),
        cell(|runs| runs.iter().map(|run| run.money).fold(0, u64::saturating_add).to_string()),
    ]
}

/// `time_up`, or of a career `8 time_up, 2 block_out`.
fn endings(runs: &[Outcome]) -> String {
    if let [only] = runs {
        return only.end.to_string();
    }
    let count = |end| runs.iter().filter(|run| run.end == end).count();
    let each = bottomwell_core::End::ALL.iter().filter(|&&end| count(end) > 0);
    each.map(|&end| format!("{} {end}", count(end))).collect::<Vec<_>>().join(", ")
}

/// How many runs ended in each way and broke each wall, before and after.
fn totals(files: &[(String, Refreshed)]) -> ListingTable {
    let refreshed =
        || files.iter().map(|(_, file)| file).filter(|it| !matches!(it.action, Action::Left { .. }));
    let mut counts: BTreeMap<(bool, String), [usize; 2]> = BTreeMap::new();
    for file in refreshed() {
        for (side, runs) in [&file.old, &file.new].into_iter().enumerate() {
            for run in runs {
                counts.entry((false, format!("ending in {}", run.end))).or_default()[side] += 1;
                for wall in &run.walls_broken {
                    counts.entry((true, format!("breaking {wall}"))).or_default()[side] += 1;
                }
            }
        }
    }
    let title = match files.len() - refreshed().count() {
        0 => "Totals".into(),
        left => format!("Totals, without the {} left", counted(left, "file")),
    };
    let row =
        |((_, what), [old, new]): ((bool, String), [usize; 2])| vec![what, old.to_string(), new.to_string()];
    ListingTable { title, header: &["runs", "old", "new"], rows: counts.into_iter().map(row).collect() }
}

/// Each change of a key, with the number of files that have it.
fn changed_keys(files: &[(String, Refreshed)]) -> ListingTable {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for Change { key, before, after, .. } in files.iter().flat_map(|(_, file)| &file.changes) {
        let [before, after] = [before, after].map(|value| value.as_deref().unwrap_or("(absent)"));
        *counts.entry([key.as_str(), before, after]).or_default() += 1;
    }
    let row = |(cells, count): ([&str; 3], usize)| {
        cells.map(String::from).into_iter().chain([count.to_string()]).collect()
    };
    ListingTable {
        title: "What differs from the files' own setups".into(),
        header: &["key", "old", "new", "files"],
        rows: counts.into_iter().map(row).collect(),
    }
}
