//! Whether two manifests are of the same games.

use bottomwell_document::{differences, flag_values};
use bottomwell_results::Manifest;

/// What two jobs differ in, in words. Which shard each is does not count.
pub(super) fn mismatch(a: &Manifest, b: &Manifest) -> Option<String> {
    let pairs = || a.experiments.iter().zip(&b.experiments);
    let versions = |it: &Manifest| (it.version, it.program_version.clone(), it.players_version);
    let what = if versions(a) != versions(b) {
        "the version of the program"
    } else if let Some(first) = pairs().flat_map(|(a, b)| differences(&a.data, &b.data)).next() {
        return Some(format!("their data, at `{}`", first.key()));
    } else if a.shard.map(|shard| shard.count) != b.shard.map(|shard| shard.count) {
        "the number of shards"
    } else if pairs().any(|(a, b)| a.seeds != b.seeds) {
        "their seeds or number of games"
    } else if a.experiments != b.experiments {
        "their experiments or variants"
    } else if outside_flags(a) != outside_flags(b) {
        "the command or the time to think of an outside player"
    } else if a.checks != b.checks {
        "their checks"
    } else {
        return None;
    };
    Some(what.into())
}

/// What stands behind the names of its outside players, which no data file can give.
fn outside_flags(manifest: &Manifest) -> (Vec<&str>, &str) {
    let mut commands: Vec<_> = flag_values(&manifest.command, "--outside").collect();
    commands.sort_unstable();
    (commands, flag_values(&manifest.command, "--think-ms").next_back().unwrap_or("0"))
}
