//! Reading the runs that older shards stored.

use bottomwell_core::End;
use serde::Deserialize;

use crate::{
    Manifest, Number, Numbers, SampleUnit,
    runs::{
        Appraisal, BiomeFact, Played, RowFact, RowFacts, RowTotals, Run, Standing, Totals, WallEncounter,
    },
};

impl Manifest {
    /// Reads what one of its shard's variants played in one unit. That variant pauses for `pause_ms` between runs.
    pub fn decode_played(&self, bytes: &[u8], unit: SampleUnit, pause_ms: u64) -> Option<Played> {
        let (runs, spans) = match self.version {
            5.. => return postcard::from_bytes(bytes).ok(),
            ..=1 => (
                postcard::from_bytes::<Vec<RunOfVersion1>>(bytes).ok()?.into_iter().map(Into::into).collect(),
                Vec::new(),
            ),
            2 | 3 => (postcard::from_bytes(bytes).ok()?, Vec::new()),
            // The times of the appraisals' games follow the runs.
            4 => postcard::from_bytes(bytes).ok()?,
        };
        Some(upgraded(runs, spans, unit, pause_ms))
    }
}

/// A row of earth, and the appraisals of a whole career, each stood in a run that was otherwise blank.
#[derive(Deserialize)]
struct RunOfVersion2 {
    seed: u64,
    end: End,
    numbers: Numbers,
    last_lock_ms: u64,
    encounters: Vec<WallEncounter>,
    rows: Vec<RowFacts>,
    row_totals: RowTotals,
    biomes: Vec<[u64; BiomeFact::COUNT]>,
    /// Its time leaves out the pauses.
    career: Standing,
    appraisals: Vec<AppraisalOfVersion2>,
    replay: Option<String>,
}

#[derive(Deserialize)]
struct AppraisalOfVersion2 {
    skills: Vec<usize>,
    cost: u64,
    capped_by: String,
    without: [u64; 11],
    with: [u64; 11],
    runs_saved: i64,
    runs_left: u64,
}

fn upgraded(
    runs: Vec<RunOfVersion2>,
    spans: Vec<[Option<u64>; 2]>,
    unit: SampleUnit,
    pause_ms: u64,
) -> Played {
    let mut spans = spans.into_iter();
    let mut played = Played::default();
    for (count, mut old) in (1u64..).zip(runs) {
        played.appraisals.extend(old.appraisals.into_iter().map(|old| {
            let [span_with, span_without] = spans.next().unwrap_or_default();
            Appraisal {
                skills: old.skills,
                cost: old.cost,
                capped_by: old.capped_by,
                without: Totals { numbers: old.without, span_ms: span_without },
                with: Totals { numbers: old.with, span_ms: span_with },
                runs_saved: old.runs_saved,
                runs_left: old.runs_left,
            }
        }));
        if unit.is_career() {
            old.career.elapsed_ms = old.career.elapsed_ms.saturating_add(count.saturating_mul(pause_ms));
        }
        if !unit.is_played() {
            played.row = Some(facts(old.row_totals.0.map(|total| total as u8)));
        } else if old.end != End::Stopped || old.numbers[Number::Duration] > 0 {
            played.runs.push(Run {
                seed: old.seed,
                end: old.end,
                numbers: old.numbers,
                last_lock_ms: old.last_lock_ms,
                pause_ms,
                encounters: old.encounters,
                rows: old.rows,
                row_totals: old.row_totals,
                biomes: old.biomes,
                career: old.career,
                replay: old.replay,
            });
        }
    }
    played
}

fn facts(counts: impl IntoIterator<Item = u8>) -> RowFacts {
    RowFact::ALL
        .into_iter()
        .zip(counts)
        .fold(RowFacts::default(), |facts, (fact, count)| facts.with(fact, count))
}

#[derive(Deserialize)]
struct RunOfVersion1 {
    seed: u64,
    end: End,
    numbers: [u64; 26],
    last_lock_ms: u64,
    encounters: Vec<WallEncounter>,
    rows: Vec<[u8; 9]>,
    row_totals: [u16; 9],
    career: Standing,
}

impl From<RunOfVersion1> for RunOfVersion2 {
    fn from(old: RunOfVersion1) -> Self {
        Self {
            seed: old.seed,
            end: old.end,
            numbers: Numbers::starting_with(&old.numbers),
            last_lock_ms: old.last_lock_ms,
            encounters: old.encounters,
            rows: old.rows.into_iter().map(facts).collect(),
            row_totals: RowTotals(std::array::from_fn(|i| {
                old.row_totals.get(i).copied().unwrap_or(0).into()
            })),
            biomes: Vec::new(),
            career: old.career,
            appraisals: Vec::new(),
            replay: None,
        }
    }
}
