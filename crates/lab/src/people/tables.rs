//! The tables of recorded careers, in which each player is a variant.

use bottomwell_document::PathText;
use bottomwell_results::{
    Csv, Row,
    playtest::Band,
    rows::{CareerRun, Economy, Milestone, Minute},
};

use super::Replayed;
use crate::{
    measure::figures_of_careers,
    output::{AXES, skills_cell},
    play::{Number, Variant},
};

pub(super) struct CareerTables {
    economy: Csv,
    milestones: Csv,
    clock: Csv,
    careers: Csv,
}

fn add_rows(table: &mut Csv, start: &Csv, rows: Vec<impl Row>) {
    for mut row in rows {
        table.append(start).row(&mut row);
    }
}

impl CareerTables {
    pub(super) fn headers() -> Self {
        let axes = AXES.map(String::from);
        Self {
            economy: Csv::variant_header(&axes, Economy::default()),
            milestones: Csv::variant_header(&axes, Milestone::default()),
            clock: Csv::variant_header(&axes, Minute::default()),
            careers: Csv::variant_header(&axes, CareerRun::default()),
        }
    }

    /// Adds one player's careers of one design.
    pub(super) fn add(&mut self, label: &str, variant: &Variant, own: &[Replayed<'_>], crowd: &[Band]) {
        let start =
            Csv::variant_cells(label, &[own[0].recorded.player.into(), skills_cell(&variant.setup(0))]);
        let figures = figures_of_careers(variant, own.iter().map(|career| &career.runs[..]));
        add_rows(&mut self.economy, &start, figures.economy);
        add_rows(&mut self.milestones, &start, figures.milestones);
        add_rows(&mut self.clock, &start, figures.clock);
        for career in own {
            add_rows(&mut self.careers, &start, runs_of(career, crowd));
        }
    }

    /// In the order of [`PeoplesCareers::FILES`](super::PeoplesCareers::FILES).
    pub(super) fn into_vec(self) -> Vec<Csv> {
        vec![self.economy, self.milestones, self.clock, self.careers]
    }
}

fn runs_of(Replayed { recorded, runs }: &Replayed<'_>, crowd: &[Band]) -> Vec<CareerRun> {
    let mut rows = Vec::new();
    for (index, (run, as_recorded)) in runs.iter().zip(recorded.career.runs()).enumerate() {
        let band = crowd.get(index);
        rows.push(CareerRun {
            career: recorded.career.id.clone(),
            run: index as u64 + 1,
            money: run.numbers[Number::Money],
            earned: run.career.earned,
            wallet: run.career.wallet,
            bought: as_recorded.bought.join("+"),
            pause_ms: as_recorded.pause_ms,
            crowd_earned_low: band.map(|it| it.low),
            crowd_earned_p50: band.map(|it| it.middle),
            crowd_earned_high: band.map(|it| it.high),
            file: recorded.file.as_text(),
        });
    }
    rows
}
