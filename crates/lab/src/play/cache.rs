//! Runs that have been played, so that none is played twice.
//!
//! A built-in player's run follows from its seed, its modifiers, the player's profile and the rules. Costs and the
//! names of skills play no part. Nor does any wall, band or biome below the deepest row that the run came to. So a run
//! is filed under all but the rules of the deep, and serves any setup that agrees with its own as far down as it got.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use bottomwell_bots::Profile;
use bottomwell_core::{Modifiers, Rules, Ruleset, Setup, Wall};
use quick_cache::{OptionsBuilder, Weighter, sync::Cache};

use super::{Number, Run};

const MEGABYTE: u64 = 1 << 20;
/// About what one run takes up, with its place in the cache.
const USUAL_BYTES: u64 = 1200;
/// The most runs that are kept under one key, which differ only in the deep. Those that were last used stay.
const MAX_ALIKE: usize = 8;
/// Each takes a few kilobytes.
const MAX_STEPS: usize = 1024;

/// A store of runs, of a bounded size. A clone shares it, and the default keeps nothing.
#[derive(Clone, Default)]
pub struct RunCache {
    runs: Option<Arc<Cache<Key, Alike, Bytes>>>,
    /// What the steps of searches came to, by the hash of all that they depend on.
    pub(super) steps: Option<Arc<Cache<u128, Arc<[u8]>>>>,
    /// Whether a later job may want the runs of this one.
    outlasts_a_job: bool,
}

impl RunCache {
    /// A small one, for variants that are played side by side.
    pub fn for_one_job() -> Self {
        Self::of_size(8 * MEGABYTE)
    }

    /// A large one, for asking nearly the same question over and over.
    pub fn for_many_jobs() -> Self {
        Self { outlasts_a_job: true, ..Self::of_size(128 * MEGABYTE) }
    }

    fn of_size(bytes: u64) -> Self {
        let mut options = OptionsBuilder::new();
        // A run that has been used only once stays until half the room has been filled again.
        options
            .weight_capacity(bytes)
            .estimated_items_capacity((bytes / USUAL_BYTES) as usize)
            .hot_allocation(0.5);
        let cache = |options| Cache::with_options(options, Bytes, Default::default(), Default::default());
        Self {
            runs: options.build().ok().map(cache).map(Arc::new),
            steps: Some(Arc::new(Cache::new(MAX_STEPS))),
            outlasts_a_job: false,
        }
    }

    /// Whether it is worth keeping runs that the job in hand will not ask for again.
    pub(super) fn outlasts_a_job(&self) -> bool {
        self.outlasts_a_job
    }

    /// The part of it for one player under some rules. None if it keeps nothing.
    pub(super) fn part_for(&self, scope: impl FnOnce() -> Scope) -> Option<CachedRuns> {
        self.runs.clone().map(|runs| CachedRuns { runs, scope: scope() })
    }
}

impl fmt::Debug for RunCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunCache").field("keys", &self.runs.as_ref().map(|runs| runs.len())).finish()
    }
}

/// A profile, and the rules that any run may read. Only runs of equal scopes can stand for each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Scope {
    checksum: u32,
    /// Being written out whole, it takes in any key that the rules or a profile gain.
    text: Arc<str>,
}

impl Scope {
    pub(super) fn of(profile: &Profile, rules: &Rules) -> Self {
        // Caps act only through the modifiers. A player rounds the worth of loot differently where there are biomes.
        let mut shallow = Rules::clone(rules);
        (shallow.walls, shallow.earth.bands, shallow.biomes, shallow.caps) = Default::default();
        let text = format!("{profile:?} {shallow:?} {}", rules.biomes.is_empty());
        Self { checksum: crc32fast::hash(text.as_bytes()), text: text.into() }
    }
}

impl Hash for Scope {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.checksum.hash(hasher);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Key {
    seed: u64,
    modifiers: Modifiers,
    is_first_version: bool,
    scope: Scope,
}

/// The runs under one key, with the last used first.
type Alike = Arc<[Arc<Kept>]>;

struct Kept {
    rules: Ruleset,
    run: Run,
}

impl Kept {
    /// Whether a setup with the same key would give the same run.
    fn serves(&self, setup: &Setup) -> bool {
        let (own, other) = (&self.rules, setup.rules());
        let depth = self.run.numbers[Number::Depth];
        let rows = depth.saturating_add(setup.floor().into());
        let stands_in_reach = |(_, wall): &(usize, &Wall)| {
            wall.depth <= depth && !setup.loadout().broken_walls.contains(&wall.id)
        };
        let is_met_alike = |(index, wall): (usize, &Wall)| {
            self.run.encounters.iter().any(|met| met.wall == index) && own.walls[index] == *wall
        };
        let walls = || other.walls.iter().enumerate().filter(stands_in_reach);
        let [own_bands, bands] = [own, other].map(|it| it.earth.bands.iter().filter(|it| it.from_row < rows));
        let [own_biomes, biomes] = [own, other].map(|it| it.biomes.iter().filter(|it| it.from_row < rows));
        walls().count() == self.run.encounters.len()
            && walls().all(is_met_alike)
            && own_bands.eq(bands)
            && own_biomes.eq(biomes)
    }
}

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, Alike> for Bytes {
    fn weight(&self, _: &Key, alike: &Alike) -> u64 {
        let bytes = |kept: &Arc<Kept>| {
            let Run { encounters, rows, biomes, .. } = &kept.run;
            size_of::<Kept>()
                + size_of_val(&encounters[..])
                + size_of_val(&rows[..])
                + size_of_val(&biomes[..])
        };
        // The table has spare room, and each allocation has a head.
        (3 * size_of::<Key>() + alike.iter().map(bytes).sum::<usize>()) as u64
    }
}

/// The runs of one [`Scope`].
pub(crate) struct CachedRuns {
    runs: Arc<Cache<Key, Alike, Bytes>>,
    scope: Scope,
}

impl CachedRuns {
    /// The run of a setup whose rules are of this scope.
    pub(super) fn get_or_play(&self, setup: Setup, play: impl FnOnce(Setup) -> Run) -> Run {
        let key = Key {
            seed: setup.seed(),
            modifiers: *setup.modifiers(),
            is_first_version: setup.is_first_version(),
            scope: self.scope.clone(),
        };
        let alike = self.runs.get(&key).unwrap_or_default();
        let (run, first) = match alike.iter().position(|kept| kept.serves(&setup)) {
            Some(0) => return alike[0].run.clone(),
            Some(nth) => (alike[nth].run.clone(), alike[nth].clone()),
            None => {
                let rules = setup.rules().clone();
                let run = play(setup);
                // A clone has no spare capacity, so that is the one to keep.
                let kept = Arc::new(Kept { rules, run: run.clone() });
                (run, kept)
            }
        };
        let others = alike.iter().filter(|kept| !Arc::ptr_eq(kept, &first)).cloned();
        self.runs.insert(key, [first.clone()].into_iter().chain(others).take(MAX_ALIKE).collect());
        run
    }
}

#[cfg(test)]
mod tests;
