//! A source that plays no run twice, for asking nearly the same question over and over.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use bottomwell_document::{Error, Result};

use super::{LiveSource, Source, Study, UnitRuns};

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

/// Plays until it is told to stop. The runs of the design without its edits go on a cache that outlasts it.
#[derive(Debug)]
pub struct CachedSource<'a> {
    saved: Option<&'a RunCache>,
    own: Option<RunCache>,
    stop: &'a AtomicBool,
    live: LiveSource,
}

impl<'a> CachedSource<'a> {
    /// For one job and its sketches.
    pub fn new(saved: &'a RunCache, stop: &'a AtomicBool) -> Self {
        Self { saved: Some(saved), own: Some(RunCache::default()), ..Self::forgetful(stop) }
    }

    /// For a search, whose data changes from trial to trial.
    pub fn forgetful(stop: &'a AtomicBool) -> Self {
        Self { saved: None, own: None, stop, live: LiveSource::default() }
    }
}

impl Source for CachedSource<'_> {
    fn next(&mut self, study: &Study<'_>, cells: Range<u64>) -> Result<Vec<UnitRuns>> {
        let Self { saved, own, stop, live } = self;
        live.next_by(study, cells, &|cells| {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::new("the run was stopped"));
            }
            let (unit, index) = study.place_of(cells.start);
            let variant = &study.variants[index];
            let cache = if variant.unedited.is_some() { *saved } else { own.as_ref() };
            let Some(cache) = cache.filter(|_| study.unit.is_played()) else { return study.play(cells) };
            let key = Key {
                experiment: study.name.into(),
                variant: variant.unedited.unwrap_or(index),
                values_skills: variant.values_skills,
                career_runs: variant.career_runs,
                first_seed: study.seeds_of(unit)[0],
            };
            Ok(vec![cache.get_or(key, || Ok(study.play(cells)?.swap_remove(0)))?])
        })
    }
}
