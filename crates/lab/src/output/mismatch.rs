//! Whether two manifests are of the same games.

use bottomwell_document::leaves;
use bottomwell_results::Manifest;

use crate::design::balance_from;

/// What two jobs differ in, in words. Which shard each is does not count.
pub(super) fn mismatch(a: &Manifest, b: &Manifest) -> Option<String> {
    let [a, b] = [a, b].map(with_every_key);
    let (a, b) = (&without_strangers(&a, &b), &without_strangers(&b, &a));
    let pairs = || a.experiments.iter().zip(&b.experiments);
    if let Some((a, b)) = pairs().find(|(a, b)| a.data != b.data) {
        let mut values = leaves(&a.data).into_iter().zip(leaves(&b.data));
        return Some(match values.find(|(a, b)| a.key != b.key || a.value != b.value) {
            Some((leaf, _)) => format!("their data, at `{}`", leaf.key),
            None => "their data".into(),
        });
    }
    let what = if a.program_version != b.program_version || a.players_version != b.players_version {
        "the version of the program"
    } else if a.shard.map(|shard| shard.count) != b.shard.map(|shard| shard.count) {
        "the number of shards"
    } else if pairs().any(|(a, b)| a.seeds != b.seeds) {
        "their seeds or number of games"
    } else if a.experiments != b.experiments {
        "their experiments or variants"
    } else if a.checks != b.checks {
        "their checks"
    } else {
        return None;
    };
    Some(what.into())
}

/// A manifest without the players and crowds that another lacks, as one of an earlier release does.
/// If either had played them, their variants would differ.
fn without_strangers(own: &Manifest, other: &Manifest) -> Manifest {
    let mut own = own.clone();
    for (own, other) in own.experiments.iter_mut().zip(&other.experiments) {
        let Some(data) = own.data.as_object_mut() else { continue };
        data.retain(|table, _| table != "crowds" || !other.data[table].is_null());
        for (table, entries) in
            data.iter_mut().filter(|(table, _)| ["players", "crowds"].contains(&table.as_str()))
        {
            if let Some(entries) = entries.as_object_mut() {
                entries.retain(|name, _| !other.data[table][name].is_null());
            }
        }
    }
    own
}

/// An earlier release left out the keys that it did not have.
fn with_every_key(manifest: &Manifest) -> Manifest {
    let mut manifest = manifest.clone();
    for experiment in manifest.experiments.iter_mut().filter(|it| it.data["tools"].is_null()) {
        if let Ok(balance) = balance_from(&experiment.data) {
            experiment.data = balance.data();
        }
    }
    manifest
}
