//! Variants' labels as they are printed. Tables and `--label` keep the whole.

use itertools::Itertools;

/// Loadouts of up to this many letters are printed whole.
const LONG: usize = 40;

/// A label in which `…` stands for the skills that every list among an experiment's `loadouts` has, if those
/// are long. `loadout` is the variant's own.
pub fn brief_label(label: &str, loadout: &str, loadouts: &[&str]) -> String {
    let ids = |list: &str| list.split(',').map(|id| id.trim().to_owned()).collect_vec();
    let lists = loadouts.iter().filter(|it| it.contains(',')).unique().map(|it| ids(it)).collect_vec();
    if !loadout.contains(',') || loadouts.iter().all(|it| it.len() <= LONG) {
        return label.into();
    }
    let mut own = ids(loadout);
    let count = own.len();
    for id in ids(loadout).into_iter().unique() {
        // An id that is repeated is another rank, so only as many as every list has are shared.
        let shared = lists.iter().map(|list| list.iter().filter(|it| **it == id).count()).min().unwrap_or(0);
        own.extract_if(.., |it| *it == id).take(shared).for_each(drop);
    }
    let brief = match lists.len() {
        1 => format!("({count} ids)"),
        _ if own.len() == count => return label.into(),
        _ => ["…".to_owned()].into_iter().chain(own).join(","),
    };
    label.replacen(&format!("skills={loadout}"), &format!("skills={brief}"), 1)
}
