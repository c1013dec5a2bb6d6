//! The numbers with the largest effects.

use bottomwell_results::{
    Kind, Metric, Unit, decimal,
    rows::{Nudge, Sensitivity},
};
use serde::Serialize;

use crate::{
    blocks::{Block, Cell, Chart, Section, Table},
    chart::{Dot, Ruler, dots},
    claims::{Claim, ClaimKind, Named, Scope, Statement, Weight, at_most},
    moves::Standing,
    view::{ExperimentView, VariantView},
    words::{Measured, capitalised, known, listed, spelt},
};

const MAX_VARIANTS: usize = 4;
const MAX_LEVERS: usize = 3;
const MAX_KEYS_DRAWN: usize = 8;
const MAX_KEYS_LISTED: usize = 20;

pub(super) fn section(experiment: &ExperimentView<'_>) -> Section {
    let section = Section::new("sensitivity", "Sensitivity");
    let Kind::Sensitivity(options) = &experiment.stored.kind else { return section };
    let metric = &options.metric.metric;
    let nudges = Nudges { experiment, metric, name: metric.label(experiment.design()) };
    let findings = experiment.judged().filter_map(|variant| nudges.strongest(variant)).collect();
    Section {
        question: Some(format!("Which numbers move {} for {}?", nudges.name, experiment.players())),
        findings: at_most(findings, MAX_VARIANTS, "variants", "sensitivity.csv"),
        lead: experiment.chart_each(|variant| Some(nudges.chart(variant))),
        tables: experiment.listed().iter().map(|variant| nudges.table(variant)).collect(),
        details: experiment.each_alone(|variant| vec![Block::Charts(vec![nudges.chart(variant)])]),
        ..section
    }
}

/// The value that a row's key has.
fn now(row: &Sensitivity) -> String {
    if row.setting.is_empty() { decimal(row.value) } else { row.setting.clone() }
}

/// The two values that a row tried, each with what came of it. One that was not played is empty.
fn tried(row: &Sensitivity) -> [(String, Nudge); 2] {
    let [down, mut up] =
        [row.down, row.up].map(|nudge| (known(nudge.value).map(decimal).unwrap_or_default(), nudge));
    if !row.up.difference.value.is_nan() && !row.switched_to.is_empty() {
        up.0.clone_from(&row.switched_to);
    }
    [down, up]
}

#[derive(Serialize)]
struct Lever {
    key: Named,
    effect: f64,
}

#[derive(Serialize)]
struct Levers {
    subject: String,
    /// The strongest of those whose effect is more than noise.
    sure: Vec<Lever>,
    /// One that looks stronger than all of those or, if there are none, the first that the sample cannot judge.
    unsettled: Option<Lever>,
}

impl Statement for Levers {
    const KIND: ClaimKind = ClaimKind::Levers;

    fn words(&self) -> String {
        let (subject, keys) = (&self.subject, listed(self.sure.iter().map(|it| &it.key), MAX_LEVERS));
        match (&self.sure[..], &self.unsettled) {
            ([], None) => format!("no nudge moves {subject} by more than noise."),
            ([], Some(_)) => format!("too few were played to tell what moves {subject}."),
            (_, None) => format!("{subject} is moved most by {keys}."),
            (_, Some(Lever { key, .. })) => format!(
                "{key} may move {subject} most, but too few were played to tell. Nudges to {keys} surely move it."
            ),
        }
    }
}

struct Nudges<'a> {
    experiment: &'a ExperimentView<'a>,
    /// The one that is watched, and its name.
    metric: &'a Metric,
    name: String,
}

impl<'a> Nudges<'a> {
    /// What the sample shows of the nudges to one number.
    fn standing(&self, row: &Sensitivity) -> Standing {
        let scale = if self.metric.is_share() { 1.0 } else { row.base };
        let count = self.experiment.stored.seeds.count();
        let allowed = tried(row).into_iter().filter(|(to, _)| !to.is_empty());
        let mut each =
            allowed.map(|(_, nudge)| Standing::of(row.changed == Some(true), nudge.difference, scale, count));
        each.find(|standing| *standing != Standing::Steady).unwrap_or(Standing::Steady)
    }

    fn strongest(&self, variant: &VariantView<'a>) -> Option<Claim> {
        let rows = &variant.figures.sensitivity;
        let lever =
            |row: &Sensitivity| Lever { key: self.experiment.naming.named_key(&row.key), effect: row.effect };
        let is_sure = |row: &&Sensitivity| row.changed == Some(true);
        let mut stronger = rows.iter().take_while(|row| !is_sure(row));
        let is_open = |row: &&Sensitivity| {
            rows.iter().any(|it| is_sure(&it)) || self.standing(row) == Standing::Unsettled
        };
        let levers = Levers {
            subject: self.metric.subject(variant.design),
            sure: rows.iter().filter(is_sure).take(MAX_LEVERS).map(lever).collect(),
            unsettled: stronger.find(is_open).map(lever),
        };
        (!rows.is_empty()).then(|| Claim::new(Weight::Effect, Scope::of(self.experiment, variant), &levers))
    }

    fn table(&self, variant: &VariantView<'_>) -> Table {
        let row = |row: &Sensitivity| {
            let name = capitalised(&self.experiment.naming.key(&row.key));
            let mut cells = vec![Cell::Named { id: row.key.clone(), name }, Cell::Text(now(row))];
            for (to, nudge) in tried(row) {
                cells.extend([Cell::Text(to), Cell::amount(nudge.difference)]);
            }
            cells.push(Cell::text(self.standing(row).doubt()));
            cells
        };
        let rows = &variant.figures.sensitivity;
        let base = rows
            .first()
            .and_then(|row| known(row.base))
            .map_or("not known".into(), |base| spelt(self.metric, base));
        let unit = match self.metric.unit() {
            Unit::Share => ", as shares of 1",
            Unit::Millisecond => ", in ms",
            _ => "",
        };
        let title =
            format!("{}: {} is {base}, and these are the effects on it{unit}", variant.name, self.name);
        let header = ["key", "now", "down to", "effect", "up or over to", "effect", ""];
        Table::new(&title, &header, rows.iter().map(row).collect()).first(MAX_KEYS_LISTED, "sensitivity.csv")
    }

    fn chart(&self, variant: &VariantView<'_>) -> Chart {
        let (rows, naming) = (&variant.figures.sensitivity, &self.experiment.naming);
        let mut all = Vec::new();
        for row in rows.iter().take(MAX_KEYS_DRAWN) {
            for (to, nudge) in tried(row) {
                let Some(difference) = Measured::of(nudge.difference) else { continue };
                let to = naming.key_parts(&row.key).value(&to);
                let label = format!("{}\nfrom {} to {to}", capitalised(&naming.key(&row.key)), now(row));
                all.push(Dot { faint: row.changed != Some(true), ..variant.dot(&label, difference) });
            }
        }
        let ruler =
            format!("difference in {}{}", self.name, if self.metric.is_share() { ", in points" } else { "" });
        let which =
            format!("The {} of {} keys with the largest effects", rows.len().min(MAX_KEYS_DRAWN), rows.len());
        Chart::new(
            &format!("What moves {}: {}", self.name, variant.name),
            &format!("{which}, each nudged down and up or else switched. Hollow dots may be noise."),
            self.experiment.source("sensitivity", "", ""),
            dots(Ruler::of(&ruler, self.metric.unit()).signed(), &all),
        )
    }
}
