//! What the models predict of a career, and where a person's falls outside that.

use bottomwell_core::End;
use bottomwell_document::Result;
use bottomwell_results::{
    Length, Seeds,
    rows::{CareerFigure, CareerRun, Surprise},
};
use itertools::Itertools;

use crate::play::{Harness, Lineup, Run, SampleUnit, Variant};

/// This many of the crowd's careers lie at or beyond each end of a band, which is 2.5% of them.
const TAIL: usize = CareerRun::CROWD_CAREERS as usize / 40;
/// The crowd plays no more runs than this, and no more than take about `MAX_PIECES` in all.
const MAX_RUNS: usize = 200;
const MAX_PIECES: u64 = 20_000_000;

/// The median of the crowd's careers, and the range of the middle 95% of them.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub(super) low: u64,
    pub(super) middle: u64,
    pub(super) high: u64,
}

/// Careers of the models, all of one length.
pub(super) struct Crowd {
    careers: Vec<Vec<Run>>,
    /// Why they are shorter than was asked, if they are.
    pub(super) shortfall: String,
}

impl Crowd {
    pub(super) fn absent(why: String) -> Self {
        Self { careers: Vec::new(), shortfall: why }
    }

    /// The careers that `campaign` plays, for up to `wanted` runs.
    pub(super) fn play(variant: &Variant, wanted: usize, harness: &Harness<'_>) -> Result<Self> {
        let affordable = MAX_PIECES / CareerRun::CROWD_CAREERS / variant.max_pieces(true).max(1);
        let runs = wanted.min(MAX_RUNS).min(affordable as usize);
        if runs == 0 {
            return Ok(Self::absent("a run under these rules has no limit, or could last too long".into()));
        }
        let seeds = &Seeds::Sample { seed: 0, count: CareerRun::CROWD_CAREERS };
        let unit = SampleUnit::Career(Length::Runs(runs as u64));
        let mut careers = Vec::new();
        let lineup = Lineup { name: "", variants: std::slice::from_ref(variant), unit, seeds };
        harness.stream_all(&lineup, |batch| {
            careers.extend(batch.cells.iter().map(|career| career.runs.clone()))
        })?;
        let shortfall = if runs < wanted {
            format!("it plays at most {runs} runs of this design")
        } else {
            String::new()
        };
        Ok(Self { careers, shortfall })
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

    /// The figures of a career that lie outside the crowd's bands, over as many of its runs as the crowd played. Also
    /// gives the share of the crowd's own careers that would have any.
    pub(super) fn surprises(&self, variant: &Variant, career: &[Run]) -> (Vec<Surprise>, f64) {
        use CareerFigure::{Earned, Purchases, Stops, TopOuts, Wall};
        let runs = career.len().min(self.runs());
        if runs == 0 {
            return (Vec::new(), f64::NAN);
        }
        let walls = variant.standing_walls().iter().map(|&wall| (Wall, wall));
        let figures =
            [(Earned, 0)].into_iter().chain(walls).chain([(TopOuts, 0), (Stops, 0), (Purchases, 0)]);
        let with_band =
            |(figure, wall)| (figure, wall, self.band(|career| value_of(figure, wall, &career[..runs])));
        let bands = figures.map(with_band).collect_vec();

        let surprises_in = |career: &[Run]| {
            let mut surprises = Vec::new();
            let mut is_stuck = false;
            for &(figure, wall, Band { low, high, .. }) in &bands {
                let value = value_of(figure, wall, &career[..runs]);
                // Nothing needs to be said of the walls under one that still stands.
                let is_out_of_reach = figure == Wall && is_stuck;
                if !(low..=high).contains(&value) && !is_out_of_reach {
                    let wall = if figure == Wall {
                        variant.balance.rules().walls[wall].id.clone()
                    } else {
                        String::new()
                    };
                    surprises.push(Surprise {
                        file: String::new(),
                        figure,
                        wall,
                        runs: runs as u64,
                        value,
                        crowd_low: low,
                        crowd_high: high,
                    });
                }
                is_stuck |= figure == Wall && value > runs as u64;
            }
            surprises
        };
        let surprising = self.careers.iter().filter(|career| !surprises_in(career).is_empty()).count();
        (surprises_in(career), surprising as f64 / self.careers.len() as f64)
    }
}

/// `wall` is the index of the wall that the figure is about, if it is about one.
fn value_of(figure: CareerFigure, wall: usize, runs: &[Run]) -> u64 {
    let last = runs.len() - 1;
    let count = match figure {
        CareerFigure::Earned => return runs[last].career.earned,
        CareerFigure::Wall => runs.iter().position(|run| run.breaks(wall)).unwrap_or(runs.len()) + 1,
        CareerFigure::TopOuts => runs.iter().filter(|run| run.end.is_top_out()).count(),
        CareerFigure::Stops => runs.iter().filter(|run| run.end == End::Stopped).count(),
        CareerFigure::Purchases => runs[..last].iter().map(|run| run.career.bought.len()).sum(),
    };
    count as u64
}
