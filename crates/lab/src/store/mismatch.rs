//! Whether two manifests are of the same games.

use bottomwell_document::differences;
use bottomwell_results::{Manifest, StoredExperiment};

/// What two jobs differ in, in words. Which shard each is does not count.
pub(super) fn mismatch(a: &Manifest, b: &Manifest) -> Option<String> {
    let pairs = || a.experiments.iter().zip(&b.experiments);
    let versions = |it: &Manifest| (it.version, it.program_version.clone(), it.players_version);
    let key_that_differs = |(a, b): (&StoredExperiment, &StoredExperiment)| {
        let [a, b] = [a, b].map(|experiment| experiment.variants[0].balance.data());
        differences(&a, &b).first().map(|difference| difference.key())
    };
    let what = if versions(a) != versions(b) {
        "the version of the program"
    } else if let Some(key) = pairs().find_map(key_that_differs) {
        return Some(format!("their data, at `{key}`"));
    } else if a.shard.map(|shard| shard.count) != b.shard.map(|shard| shard.count) {
        "the number of shards"
    } else if pairs().any(|(a, b)| a.seeds != b.seeds) {
        "their seeds or number of games"
    } else if a.id() != b.id() {
        "their experiments or variants"
    } else if a.outside_players != b.outside_players {
        "the command or the time to think of an outside player"
    } else if a.checks != b.checks {
        "their checks"
    } else {
        return None;
    };
    Some(what.into())
}
