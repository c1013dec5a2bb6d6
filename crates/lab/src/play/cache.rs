//! A source that plays no run twice, for asking nearly the same question over and over.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Mutex, PoisonError},
};

use bottomwell_document::Result;

use super::{LiveSource, Source, StopFlag, Study, UnitRuns};

/// A cache takes no more runs than this, which is about 100 MB.
const MOST_RUNS: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Key {
    experiment: String,
    variant: usize,
    values_skills: bool,
    career_runs: Option<u64>,
    first_seed: u64,
}

/// The runs of one plan, with one set of data.
#[derive(Debug, Default)]
pub struct RunCache(Mutex<(HashMap<Key, UnitRuns>, usize)>);

impl RunCache {
    fn get_or(&self, key: Key, play: impl FnOnce() -> Result<UnitRuns>) -> Result<UnitRuns> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cell) = lock().0.get(&key) {
            return Ok(cell.clone());
        }
        let cell = play()?;
        let (cells, runs) = &mut *lock();
        if *runs < MOST_RUNS {
            *runs += cell.len();
            cells.insert(key, cell.clone());
        }
        Ok(cell)
    }
}

/// The source for one job and its sketches. The runs of the design without its edits go in a cache that
/// outlasts it.
#[derive(Debug)]
pub struct CachedSource<'a> {
    saved: &'a RunCache,
    edited: RunCache,
    live: LiveSource,
}

impl<'a> CachedSource<'a> {
    /// Takes from `live` whatever it has not seen.
    pub fn new(saved: &'a RunCache, live: LiveSource) -> Self {
        Self { saved, edited: RunCache::default(), live }
    }
}

impl Source for CachedSource<'_> {
    fn next(&mut self, study: &Study<'_>, cells: Range<u64>) -> Result<Vec<UnitRuns>> {
        let Self { saved, edited, live } = self;
        if !study.unit.is_played() {
            return live.next(study, cells);
        }
        live.next_by(study, cells, &|cells| {
            let (unit, index) = study.place_of(cells.start);
            let variant = &study.variants[index];
            let cache = if variant.unedited.is_some() { *saved } else { &*edited };
            let key = Key {
                experiment: study.name.into(),
                variant: variant.unedited.unwrap_or(index),
                values_skills: variant.values_skills,
                career_runs: variant.career_runs,
                first_seed: study.first_seed(unit),
            };
            Ok(vec![cache.get_or(key, || Ok(study.play(cells)?.swap_remove(0)))?])
        })
    }

    fn stop_flag(&self) -> StopFlag {
        self.live.stop_flag()
    }
}
