//! The numbers with the largest effects.

use bottomwell_results::{Kind, Metric, decimal, rows::Sensitivity};

use super::answer::players;
use crate::{
    blocks::{Block, Cell, Chart, Claim, Section, Table, Weight, at_most},
    chart::{Dot, Ruler, dots},
    moves::Standing,
    view::{ExperimentView, VariantView},
    words::{Measured, capitalised, known, listed, plain},
};

const MAX_VARIANTS: usize = 4;
const MAX_KEYS_DRAWN: usize = 8;
const MAX_KEYS_LISTED: usize = 20;

pub(super) fn section(experiment: &ExperimentView<'_>) -> Section {
    let section = Section::new("sensitivity", "Sensitivity");
    let Kind::Sensitivity(options) = &experiment.stored.kind else { return section };
    let metric = &options.metric.metric;
    let nudges = Nudges { experiment, metric, name: metric.label(experiment.design()) };
    let findings = experiment.judged().filter_map(|variant| nudges.strongest(variant)).collect();
    Section {
        question: Some(format!("Which numbers move {} for {}?", nudges.name, players(experiment))),
        findings: at_most(findings, MAX_VARIANTS, "variants", "sensitivity.csv"),
        lead: experiment.chart_each(|variant| Some(nudges.chart(variant))),
        tables: experiment.listed().iter().map(|variant| nudges.table(variant)).collect(),
        details: experiment.each_alone(|variant| vec![Block::Charts(vec![nudges.chart(variant)])]),
        ..section
    }
}

struct Nudges<'a> {
    experiment: &'a ExperimentView<'a>,
    /// The one that is watched, and its name.
    metric: &'a Metric,
    name: String,
}

impl Nudges<'_> {
    /// What the sample shows of the nudges to one number.
    fn standing(&self, row: &Sensitivity) -> Standing {
        let scale = if self.metric.is_share() { 1.0 } else { row.base };
        let count = self.experiment.stored.seeds.count();
        let allowed = [row.down, row.up].into_iter().filter(|nudge| !nudge.value.is_nan());
        let mut each =
            allowed.map(|nudge| Standing::of(row.changed == Some(true), nudge.difference, scale, count));
        each.find(|standing| *standing != Standing::Steady).unwrap_or(Standing::Steady)
    }

    fn strongest(&self, variant: &VariantView<'_>) -> Option<Claim> {
        let (rows, metric, whom) = (&variant.figures.sensitivity, &self.name, variant.whom());
        let sure = rows.iter().filter(|row| row.changed == Some(true)).take(3);
        let text = match listed(sure.map(|row| self.experiment.naming.key(&row.key)), 3).as_str() {
            "" if rows.is_empty() => return None,
            "" if rows.iter().any(|row| self.standing(row) == Standing::Unsettled) => {
                format!(
                    "There are too few {} to tell what moves {metric} for {whom}.",
                    self.experiment.stored.unit.plural()
                )
            }
            "" => format!("No nudge moves {metric} by more than noise for {whom}."),
            keys => format!("For {whom}, {metric} is moved most by {keys}."),
        };
        Some(Claim::new(Weight::Effect, text))
    }

    fn table(&self, variant: &VariantView<'_>) -> Table {
        let row = |row: &Sensitivity| {
            let name = capitalised(&self.experiment.naming.key(&row.key));
            let mut cells = vec![Cell::Named { id: row.key.clone(), name }, Cell::Text(decimal(row.value))];
            for nudge in [row.down, row.up] {
                cells.extend([
                    Cell::Text(known(nudge.value).map(decimal).unwrap_or_default()),
                    Cell::amount(nudge.difference),
                ]);
            }
            cells.push(Cell::text(self.standing(row).doubt()));
            cells
        };
        let rows = &variant.figures.sensitivity;
        let base = rows.first().and_then(|row| known(row.base)).map_or("unknown".into(), plain);
        let title = format!("{}: effects on {}, which is {base}", variant.name, self.name);
        let header = ["key", "now", "down to", "effect", "up to", "effect", ""];
        Table::new(&title, &header, rows.iter().map(row).collect()).first(MAX_KEYS_LISTED, "sensitivity.csv")
    }

    fn chart(&self, variant: &VariantView<'_>) -> Chart {
        let (rows, naming) = (&variant.figures.sensitivity, &self.experiment.naming);
        let mut all = Vec::new();
        for row in rows.iter().take(MAX_KEYS_DRAWN) {
            for nudge in [row.down, row.up] {
                let Some(difference) = Measured::of(nudge.difference) else { continue };
                let to = naming.key_parts(&row.key).value(&decimal(nudge.value));
                let label =
                    format!("{}\nfrom {} to {to}", capitalised(&naming.key(&row.key)), decimal(row.value));
                all.push(Dot { faint: row.changed != Some(true), ..variant.dot(&label, difference) });
            }
        }
        let ruler =
            format!("difference in {}{}", self.name, if self.metric.is_share() { ", in points" } else { "" });
        let which = format!(
            "The {} of {} numbers with the largest effects",
            rows.len().min(MAX_KEYS_DRAWN),
            rows.len()
        );
        Chart::new(
            &format!("What moves {}: {}", self.name, variant.name),
            &format!("{which}, each nudged down and up. Hollow dots may be noise."),
            self.experiment.source("sensitivity", "", ""),
            dots(Ruler::of(&ruler, self.metric.unit()).signed(), &all),
        )
    }
}
