//! One recorded career.

use bottomwell_core::End;
use bottomwell_frontend::ending;
use bottomwell_results::rows::{CareerSummary, PlayedDesign};
use itertools::Itertools;

use super::findings::surprise;
use crate::{
    blocks::{Block, Cell, Chart, Table},
    chart::{self, PlayedRun},
    view::VariantView,
    words::{counted, duration, grouped, plain, shortened},
};

const LONGEST_REMARK: usize = 1000;

/// Some minutes, to a tenth.
pub(super) fn in_tenths(minutes: f64) -> String {
    plain((minutes * 10.0).round() / 10.0)
}

pub(super) struct Career<'a> {
    /// The person who played it.
    pub(super) variant: &'a VariantView<'a>,
    pub(super) design: &'a PlayedDesign,
    pub(super) summary: &'a CareerSummary,
    pub(super) runs: Vec<PlayedRun<'a>>,
}

impl<'a> Career<'a> {
    pub(super) fn all_of(variant: &'a VariantView<'a>) -> Vec<Self> {
        let figures = variant.figures;
        let runs = figures.careers.iter().into_group_map_by(|row| &row.file);
        let events = figures.career_events.iter().into_group_map_by(|row| &row.file);
        let career = |summary: &'a CareerSummary| {
            let runs =
                runs.get(&summary.file)?.iter().copied().zip(events.get(&summary.file)?.iter().copied());
            Some(Self { variant, design: figures.designs.first()?, summary, runs: runs.collect() })
        };
        figures.career_summary.iter().filter_map(career).collect()
    }

    /// The pauses that a run followed, breaks included.
    pub(super) fn pauses(&self) -> impl Iterator<Item = u64> {
        self.runs.iter().dropping_back(1).map(|(run, _)| run.pause_ms)
    }

    fn minutes(&self) -> String {
        in_tenths(self.summary.minutes)
    }

    /// Where it stopped.
    fn stop(&self) -> String {
        let CareerSummary { next_wall, next_skill, next_price, .. } = self.summary;
        let wall =
            if next_wall.is_empty() { String::new() } else { format!(", before breaking {next_wall}") };
        let wallet = grouped(self.runs.last().map_or(0, |(run, _)| run.wallet));
        let shop = next_price.map_or("No skill was on sale.".into(), |price| {
            format!("{wallet} money was left, and the cheapest skill was {next_skill} at {}.", grouped(price))
        });
        format!("Stopped after {} and {} min{wall}. {shop}", counted(self.runs.len(), "run"), self.minutes())
    }

    /// `slot` gives it its colour.
    pub(super) fn card(&self, slot: usize) -> Vec<Block> {
        let CareerSummary { name, file, .. } = self.summary;
        let chart = Chart::new(
            name,
            &self.stop(),
            "careers.csv:earned".into(),
            chart::career(name, &self.runs, slot),
        );
        let remarks = self
            .variant
            .figures
            .remarks
            .iter()
            .filter(|row| row.file == *file)
            .map(|row| &row.remark)
            .join("\n");
        vec![
            Block::Charts(vec![chart]),
            Block::Note(surprise(self).map(|claim| claim.text().into()).unwrap_or_default()),
            Block::Quote(shortened(&remarks, LONGEST_REMARK)),
            Block::note_if(remarks.chars().count() > LONGEST_REMARK, "The whole remark is in remarks.csv."),
            Block::Fold(
                "Run by run".into(),
                vec![Block::Table(self.table().with_note(&format!("From {file}")))],
            ),
        ]
    }

    fn table(&self) -> Table {
        let row = |(run, events): &PlayedRun<'_>| {
            let end = events
                .end
                .parse()
                .map_or(&*events.end, |end: End| if end.is_top_out() { "Topped out" } else { ending(end) });
            let pause = if run.run < self.runs.len() as u64 { duration(run.pause_ms) } else { String::new() };
            let cells = [
                run.run.to_string(),
                grouped(run.money),
                events.depth.to_string(),
                end.into(),
                pause,
                events.new_skills.clone(),
            ];
            cells.map(Cell::Text).into()
        };
        let header = ["run", "paid", "depth", "ending", "paused", "bought"];
        Table::new("", &header, self.runs.iter().map(row).collect()).first(200, "careers.csv")
    }
}
