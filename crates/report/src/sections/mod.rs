//! The parts of a report. Each draws only what its experiment has data for.

mod audit;
mod biomes;
mod careers;
mod checks;
mod compare;
mod earth;
mod games;
mod members;
mod method;
mod prices;
mod runs;
mod sensitivity;
mod skills;
mod summary;
mod walls;

use std::collections::HashMap;

use bottomwell_document::Result;
use bottomwell_results::{Estimate, Figures, Kind, Metric, Outcome, rows::Checked};
pub(crate) use checks::{check_chart, checks};
pub(crate) use games::{Watch, command};
use itertools::Itertools;
use maud::{Markup, html};
pub(crate) use method::method;
pub(crate) use prices::purchases;

use crate::{
    chart::{Dot, Line, ordered_class, series_class},
    data::{ExperimentView, VariantView},
    review::{self, Table},
    rhythm::prices_or_changed_keys,
    words::{Measured, shortened},
};

/// Charts that hold one variant each are drawn for this many.
const MOST_ALONE: usize = 12;

/// How much there is room for.
#[derive(Clone, Copy)]
pub(crate) struct PageBudget {
    pub(crate) variants: usize,
    /// The variants whose sample games are played.
    pub(crate) sampled: usize,
}

pub(crate) struct Part {
    pub(crate) id: &'static str,
    pub(crate) title: &'static str,
    pub(crate) body: Markup,
    /// Whether it is unfolded from the start.
    pub(crate) is_open: bool,
}

/// An experiment, as much of it as is shown.
pub(crate) struct ShownExperiment<'a> {
    data: &'a ExperimentView<'a>,
    variants: &'a [VariantView<'a>],
    /// The colour of each variant, by its label.
    classes: HashMap<&'a str, String>,
    moved: Vec<Metric>,
    checks: &'a [Checked],
    budget: PageBudget,
}

impl<'a> ShownExperiment<'a> {
    /// A label has one colour throughout a result, unless it is one of some values that have an order.
    pub(crate) fn all(outcome: &'a Outcome, all: &'a [ExperimentView<'a>], budget: PageBudget) -> Vec<Self> {
        let first_few =
            |data: &'a ExperimentView<'a>| &data.variants[..data.variants.len().min(budget.variants)];
        let labels =
            all.iter().flat_map(first_few).map(|variant| variant.label.as_str()).unique().collect_vec();
        let slots: HashMap<_, _> = labels.into_iter().zip(0..).collect();
        let shown = |data: &'a ExperimentView<'a>| {
            let by_slot = |variant: &'a VariantView<'a>| {
                (variant.label.as_str(), series_class(slots[variant.label.as_str()]))
            };
            let classes =
                ordered_classes(data).unwrap_or_else(|| first_few(data).iter().map(by_slot).collect());
            Self {
                data,
                variants: first_few(data),
                classes,
                moved: data.moved(),
                checks: &outcome.checks,
                budget,
            }
        };
        all.iter().map(shown).collect()
    }

    /// The one chart that says most about it.
    pub(crate) fn lead(&self) -> Markup {
        let data = self.data;
        let Some(first) = self.variants.first() else { return Markup::default() };
        let headlines = data.headlines();
        let metric = self.moved.first().unwrap_or(&headlines[0]);
        let compared = || compare::charts(self, metric).into_iter().next().unwrap_or_default();
        match data.experiment.kind {
            Kind::Audit { .. } => audit::lead(self),
            Kind::Skills { .. } => skills::lead(self, first),
            Kind::Sensitivity { .. } => sensitivity::nudges(self, first).unwrap_or_default(),
            _ if !data.varied_keys().is_empty() => compared(),
            Kind::Campaign { .. } => careers::lead(self),
            Kind::Sweep => runs::pay(self),
            Kind::Rows { .. } => compared(),
        }
    }

    /// The charts that a workbench shows.
    pub(crate) fn panel_charts(&self) -> Vec<Markup> {
        let newest = self.variants.iter().filter(|variant| variant.value_on("edits") != "saved");
        match self.data.experiment.kind {
            Kind::Campaign { .. } => {
                let timelines = newest.map(|variant| careers::timeline(self, variant));
                [careers::income_curve(self)].into_iter().chain(timelines).collect()
            }
            Kind::Sweep => newest.map(|variant| walls::broken(self, variant)).collect(),
            Kind::Audit { .. } => Vec::new(),
            _ => vec![self.lead()],
        }
    }

    fn class(&self, variant: &VariantView<'_>) -> String {
        self.classes.get(variant.label.as_str()).cloned().unwrap_or_default()
    }

    fn baseline_of(&self, variant: &VariantView<'_>) -> Option<&'a VariantView<'a>> {
        variant.stored.baseline.map(|index| &self.data.variants[index])
    }

    /// What the checks ask of a metric itself, if they all ask the same.
    fn bounds_of(&self, metric: &Metric) -> Option<[f64; 2]> {
        let is_of_it = |check: &&Checked| {
            check.experiment == self.data.experiment.name
                && check.metric.parse().is_ok_and(|it: Metric| it == *metric)
                && check.against.is_empty()
        };
        let asked = self.checks.iter().filter(is_of_it).map(|check| [check.min, check.max].map(f64::to_bits));
        Some(asked.dedup().exactly_one().ok()?.map(f64::from_bits))
    }

    /// Where a chart's values stand: `FILE:COLUMN`, and the `COLUMN=TEXT` that picks the rows.
    fn source(&self, table: &str, column: &str, only: &str) -> String {
        format!("{}:{column}:{only}", self.data.experiment.file(&format!("{table}.csv")))
    }

    fn dot(&self, label: &str, variant: &VariantView<'_>, figure: Measured) -> Dot {
        let class = self.class(variant);
        Dot { label: label.into(), variant: variant.label.clone(), class, figure, faint: false, before: None }
    }

    /// A line for each variant, through those of its rows that give a point.
    fn lines<R>(
        &self,
        rows: fn(&Figures) -> &[R],
        point: impl Fn(&R) -> Option<(f64, Estimate)>,
    ) -> Vec<Line> {
        let known_point = |row: &R| point(row).and_then(|(x, y)| Some((x, Measured::of(y)?)));
        let line = |variant: &VariantView<'_>| Line {
            name: variant.label.clone(),
            title: variant.name.clone(),
            class: self.class(variant),
            points: rows(variant.figures).iter().filter_map(known_point).collect(),
        };
        self.variants.iter().map(line).collect()
    }

    /// Charts that hold one variant each: the first variant's in view, and the others' under folds.
    fn each_alone(&self, charts: impl Fn(&VariantView<'_>) -> Vec<Markup>) -> Markup {
        let all: Vec<_> = self.variants.iter().take(MOST_ALONE).map(|it| (it, grid(charts(it)))).collect();
        let count = self.data.variants.len();
        html! {
            @for (nth, (variant, charts)) in all.iter().enumerate() {
                @if nth == 0 { (charts) } @else { (fold(&format!("The same for {}", variant.name), false, charts)) }
            }
            @if count > all.len() && all.iter().any(|(_, charts)| !charts.0.is_empty()) {
                p.note { "Charts of one variant are drawn for the first " (all.len()) " of " (count) ". The tables have all." }
            }
        }
    }
}

/// If one key with numbers for values is varied: a colour for each value, and a dash for each group.
fn ordered_classes<'a>(data: &'a ExperimentView<'a>) -> Option<HashMap<&'a str, String>> {
    let [key] = data.varied_keys()[..] else { return None };
    let mut classes = HashMap::new();
    for (nth, mut group) in data.groups().into_iter().enumerate() {
        group.variants.sort_by(|a, b| {
            a.number_on(key).partial_cmp(&b.number_on(key)).unwrap_or(std::cmp::Ordering::Equal)
        });
        for (rank, variant) in group.variants.iter().enumerate() {
            classes.insert(variant.label.as_str(), ordered_class(rank, group.variants.len(), nth));
        }
    }
    data.is_numeric(key).then_some(classes)
}

/// Something under a line that unfolds it, or nothing if it is empty.
pub(crate) fn fold(title: &str, is_open: bool, body: &Markup) -> Markup {
    html! { @if !body.0.is_empty() { details.fold open[is_open] { summary { (title) } (body) } } }
}

pub(crate) fn table(table: &Table) -> Markup {
    html! {
        h3 { (table.title) }
        @if !table.rows.is_empty() {
            div.scroll { table.means {
                thead { tr { @for heading in &table.header { th { (heading) } } } }
                tbody { @for row in &table.rows { tr { th { (row[0]) } @for cell in &row[1..] { td { (cell) } } } } }
            } }
        }
        @if !table.note.is_empty() { p.note { (table.note) } }
    }
}

/// Some sentences, with what they put between backticks as code.
pub(crate) fn prose(text: &str) -> Markup {
    let text = shortened(text, 1000);
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! { @for (nth, part) in text.split(|symbol| is_paired && symbol == '`').enumerate() {
        @if nth % 2 == 1 { code { (part) } } @else { (part) }
    } }
}

/// The values that were changed and, of a comparison, what that did to each player.
pub(crate) fn changes(outcome: &Outcome, all: &[ExperimentView<'_>]) -> Markup {
    let Some(keys) = prices_or_changed_keys(outcome) else {
        return Markup::default();
    };
    html! {
        section #changes {
            h2 { "Changes" }
            (table(&keys))
            @if outcome.manifest.is_comparison { (every_shift(all)) }
        }
    }
}

pub(crate) fn every_shift(all: &[ExperimentView<'_>]) -> Markup {
    let shifts: Vec<_> = all.iter().flat_map(review::shifts).collect();
    let tables = html! {
        @for it in &shifts { (table(it)) }
        @if !shifts.is_empty() { p.note { (review::KEY_TO_SHIFTS) } }
    };
    fold("Every shift, for each player", false, &tables)
}

/// Figures in a grid, or nothing if they are all empty.
pub(crate) fn grid(figures: impl IntoIterator<Item = Markup>) -> Markup {
    let figures: Vec<_> = figures.into_iter().filter(|figure| !figure.0.is_empty()).collect();
    html! { @if !figures.is_empty() { div.figures { @for figure in figures { (figure) } } } }
}

pub(crate) fn parts(shown: &ShownExperiment<'_>, on_top: &Markup) -> Result<Vec<Part>> {
    if shown.variants.is_empty() {
        return Ok(Vec::new());
    }
    let is_campaign = shown.data.is_campaign();
    let asks_of_keys = !shown.data.varied_keys().is_empty();
    let part = |id, title, is_open, body| Part { id, title, body, is_open };
    let mut parts = vec![
        part("exploits", "Exploits", true, audit::exploits(shown)),
        part("dead-ends", "Dead ends", true, audit::dead_ends(shown)),
        part("orders", "Orders of purchases", true, audit::orders(shown)),
        part("compare", "What moves", true, compare::comparisons(shown, on_top)),
        part("summary", "Summary", true, summary::summary(shown)),
        part("members", "By member", !asks_of_keys, members::members(shown)),
        part("sensitivity", "Sensitivity", true, sensitivity::sensitivity(shown, on_top)),
        part("careers", "Careers", true, careers::careers(shown)),
        part("skills", "Skills", true, skills::values(shown, on_top)),
        part("walls", "Walls", !is_campaign, walls::walls(shown)),
        part("runs", "Runs", false, runs::outcomes(shown)),
        part("earth", "Ore and earth", shown.data.is_rows(), earth::earth(shown)),
        part("biomes", "Biomes", false, biomes::biomes(shown)),
        part("games", "Games", false, games::games(shown)?),
    ];
    parts.retain(|part| !part.body.0.is_empty());
    Ok(parts)
}
