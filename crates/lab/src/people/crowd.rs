//! What the models predict of a career, and where a person's falls outside that.

use bottomwell_core::End;
use bottomwell_document::Result;
use bottomwell_results::{
    Length, Seeds,
    playtest::{Band, MODEL_CAREERS, Surprise, SurpriseTopic},
};
use itertools::Itertools;
use rayon::prelude::*;

use crate::{
    limits::MAX_RUNS,
    play::{Run, RunCache, Variant, seeds},
};

/// So many of the crowd's careers lie at or beyond each end of a band, which is 2.5% of them.
const TAIL: usize = MODEL_CAREERS as usize / 40;
/// The crowd plays no more runs than this, and no more than take about so many pieces in all.
const MOST_RUNS: usize = 200;
const MOST_PIECES: u64 = 20_000_000;

/// Careers of the models, all of one length.
pub(super) struct Crowd {
    careers: Vec<Vec<Run>>,
    /// Why they are shorter than was asked.
    pub(super) shortfall: Option<String>,
}

impl Crowd {
    pub(super) fn absent(why: String) -> Self {
        Self { careers: Vec::new(), shortfall: Some(why) }
    }

    /// The careers that `campaign` plays, for so many runs.
    pub(super) fn play(variant: &Variant, wanted: usize) -> Result<Self> {
        let affordable = MOST_PIECES / MODEL_CAREERS / variant.most_pieces(true).max(1);
        let runs = wanted.min(MOST_RUNS).min(affordable as usize);
        if runs == 0 {
            return Ok(Self::absent("a run under these rules has no limit, or could last too long".into()));
        }
        let sample = Seeds::Sample { seed: 0, count: MODEL_CAREERS };
        let play = |nth| {
            variant.play_career(
                seeds::of_career(&sample, nth),
                Length::Runs(runs as u64),
                MAX_RUNS,
                &RunCache::default(),
                |_| (),
            )
        };
        Ok(Self {
            careers: (0..MODEL_CAREERS).into_par_iter().map(play).collect::<Result<_>>()?,
            shortfall: (runs < wanted).then(|| format!("it plays at most {runs} runs of this design")),
        })
    }

    fn runs(&self) -> usize {
        self.careers.first().map_or(0, Vec::len)
    }

    fn band(&self, figure: impl Fn(&[Run]) -> u64) -> Band {
        let sorted = self.careers.iter().map(|career| figure(career)).sorted().collect_vec();
        Band {
            low: sorted[TAIL - 1],
            middle: sorted[sorted.len() / 2 - 1],
            high: sorted[sorted.len() - TAIL],
        }
    }

    /// What has been earned after each run.
    pub(super) fn earnings(&self) -> Vec<Band> {
        (0..self.runs()).map(|run| self.band(|career| career[run].career.earned)).collect()
    }

    /// The bands of a career of so many runs, over as many of them as the crowd played.
    fn expectations(&self, variant: &Variant, runs: usize) -> Expectations {
        let runs = runs.min(self.runs());
        let walls = variant.standing_walls().into_iter().map(Figure::Wall);
        let figures = [Figure::Earned].into_iter().chain(walls).chain([
            Figure::TopOuts,
            Figure::Stops,
            Figure::Purchases,
        ]);
        let with_band = |figure: Figure| (figure, self.band(|career| figure.of(&career[..runs])));
        Expectations { runs, bands: if runs == 0 { Vec::new() } else { figures.map(with_band).collect() } }
    }

    pub(super) fn surprises(&self, variant: &Variant, career: &[Run]) -> Vec<Surprise> {
        self.expectations(variant, career.len()).surprises(variant, career)
    }

    /// How many careers of these lengths would have a surprise, on average, if they were the crowd's own.
    pub(super) fn surprises_by_chance(&self, variant: &Variant, lengths: impl Iterator<Item = usize>) -> f64 {
        let share = |runs: usize| {
            let expected = self.expectations(variant, runs);
            let surprising =
                self.careers.iter().filter(|career| !expected.surprises(variant, career).is_empty());
            surprising.count() as f64 / MODEL_CAREERS as f64
        };
        lengths.sorted().dedup_with_count().map(|(careers, runs)| careers as f64 * share(runs)).sum()
    }
}

/// A number of a career. [`SurpriseTopic`] says what each is.
#[derive(Clone, Copy)]
enum Figure {
    Earned,
    Wall(usize),
    TopOuts,
    Stops,
    Purchases,
}

impl Figure {
    fn of(self, runs: &[Run]) -> u64 {
        let last = runs.len() - 1;
        let count = match self {
            Self::Earned => return runs[last].career.earned,
            Self::Wall(wall) => runs.iter().position(|run| run.breaks(wall)).unwrap_or(runs.len()) + 1,
            Self::TopOuts => runs.iter().filter(|run| run.end.is_top_out()).count(),
            Self::Stops => runs.iter().filter(|run| run.end == End::Stopped).count(),
            Self::Purchases => runs[..last].iter().map(|run| run.career.bought.len()).sum(),
        };
        count as u64
    }

    fn topic(self, variant: &Variant) -> SurpriseTopic {
        match self {
            Self::Earned => SurpriseTopic::Earned,
            Self::Wall(wall) => SurpriseTopic::Wall(variant.balance.rules().walls[wall].name.clone()),
            Self::TopOuts => SurpriseTopic::TopOuts,
            Self::Stops => SurpriseTopic::Stops,
            Self::Purchases => SurpriseTopic::Purchases,
        }
    }
}

struct Expectations {
    runs: usize,
    bands: Vec<(Figure, Band)>,
}

impl Expectations {
    fn surprises(&self, variant: &Variant, career: &[Run]) -> Vec<Surprise> {
        let mut surprises = Vec::new();
        let mut is_stuck = false;
        for &(figure, band) in &self.bands {
            let value = figure.of(&career[..self.runs]);
            if let Figure::Wall(_) = figure {
                // Nothing needs to be said of the walls under one that still stands.
                if is_stuck {
                    continue;
                }
                is_stuck = value > self.runs as u64;
            }
            if !(band.low..=band.high).contains(&value) {
                surprises.push(Surprise {
                    about: figure.topic(variant),
                    runs: self.runs as u64,
                    value,
                    band,
                });
            }
        }
        surprises
    }
}
