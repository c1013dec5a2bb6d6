//! How much of a result rests on the model of the players.

use bottomwell_results::{Metric, rows::Robustness};
use itertools::Itertools;
use serde::Serialize;

use crate::{
    blocks::{Cell, Section, Table},
    claims::{Claim, ClaimKind, Scope, Statement, Weight},
    moves::as_its_name,
    view::{ExperimentView, VariantView},
    words::{capitalised, counted, known, listed, spelt},
};

const MAX_HEADLINES: usize = 2;
const MAX_CHECKS: usize = 4;
const MAX_ROWS: usize = 24;

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let first = experiment.judged().next();
    let range =
        first.and_then(|it| Some(Claim::new(Weight::Note, Scope::of(experiment, it), &Range::of(it)?)));
    let verdicts = Verdicts::of(experiment).map(|it| {
        let weight = if it.turned.is_empty() { Weight::Note } else { Weight::LesserConcern };
        Claim::new(weight, Scope::of_experiment(experiment), &it)
    });
    Section {
        findings: verdicts.into_iter().chain(range).collect(),
        tables: experiment.listed().iter().map(table).collect(),
        ..Section::new("robustness", "How much rests on the model")
    }
}

/// How the weaker and the stronger players differ from those of the design.
#[derive(Serialize)]
struct Others {
    pace_percent: u64,
    wavering_percent: u64,
}

const OTHERS: Others =
    Others { pace_percent: Robustness::PACE_PERCENT, wavering_percent: Robustness::WAVERING_PERCENT };

impl Others {
    fn words(&self) -> String {
        format!(
            "players {}% slower who waver {}% more, or the reverse",
            self.pace_percent, self.wavering_percent
        )
    }
}

/// A value, or why there is none.
fn in_words(metric: &Metric, value: Option<f64>) -> String {
    match value {
        Some(value) => spelt(metric, value),
        None if metric.is_arrival() => "not reached".into(),
        None => "unknown".into(),
    }
}

#[derive(Serialize)]
struct Headline {
    #[serde(serialize_with = "as_its_name")]
    metric: Metric,
    subject: String,
    value: f64,
    weaker: Option<f64>,
    stronger: Option<f64>,
}

#[derive(Serialize)]
struct Range {
    others: Others,
    headlines: Vec<Headline>,
}

impl Range {
    /// Its first milestone that the median career gets to, and its first other figure.
    fn of(variant: &VariantView<'_>) -> Option<Self> {
        let headline = |row: &Robustness| {
            let metric: Metric = row.metric.parse().ok()?;
            let value = known(row.value).filter(|value| *value > 0.0 || !metric.is_arrival())?;
            let subject = metric.subject(variant.design);
            Some(Headline {
                metric,
                subject,
                value,
                weaker: known(row.weaker),
                stronger: known(row.stronger),
            })
        };
        let all = variant.figures.robustness.iter().filter(|row| row.verdict.is_empty()).filter_map(headline);
        let headlines = all.unique_by(|it| it.metric.is_arrival()).take(MAX_HEADLINES).collect_vec();
        (!headlines.is_empty()).then_some(Self { others: OTHERS, headlines })
    }
}

impl Statement for Range {
    const KIND: ClaimKind = ClaimKind::ModelRange;

    fn words(&self) -> String {
        let sentence = |it: &Headline| {
            let [value, weaker, stronger] =
                [Some(it.value), it.weaker, it.stronger].map(|value| in_words(&it.metric, value));
            format!(
                "{} is {value}, but {weaker} for the weaker and {stronger} for the stronger.",
                capitalised(&it.subject)
            )
        };
        format!("we also tried {}. {}", self.others.words(), self.headlines.iter().map(sentence).join(" "))
    }
}

#[derive(Serialize)]
struct Verdicts<'a> {
    others: Others,
    checks: usize,
    /// The names of those with another verdict for the weaker players or the stronger, in some case.
    turned: Vec<&'a str>,
}

fn has_turned(row: &Robustness) -> bool {
    row.weaker_verdict != row.verdict || row.stronger_verdict != row.verdict
}

impl<'a> Verdicts<'a> {
    fn of(experiment: &'a ExperimentView<'a>) -> Option<Self> {
        let rows = || {
            experiment.judged().flat_map(|it| &it.figures.robustness).filter(|row| !row.verdict.is_empty())
        };
        let checks = rows().unique_by(|row| &row.check).count();
        let turned = rows().filter(|row| has_turned(row)).map(|row| row.check.as_str()).unique().collect();
        (checks > 0).then_some(Self { others: OTHERS, checks, turned })
    }
}

impl Statement for Verdicts<'_> {
    const KIND: ClaimKind = ClaimKind::ModelVerdicts;

    fn words(&self) -> String {
        let (others, checks) = (self.others.words(), counted(self.checks, "check"));
        let turned = listed(self.turned.iter().map(|name| format!("“{name}”")), MAX_CHECKS);
        match turned.as_str() {
            "" => format!("no verdict of {checks} changes with {others}."),
            _ => format!("some verdicts rest on the model. With {others}, they change for {turned}."),
        }
    }
}

/// Its headlines, and the checks whose verdicts change.
fn table(variant: &VariantView<'_>) -> Table {
    let cells = |row: &Robustness| {
        let metric: Metric = row.metric.parse().ok()?;
        let cell = |(value, verdict): (f64, &String)| {
            // A difference or a ratio is not in the metric's unit.
            let own = if row.against.is_empty() { &metric } else { &Metric::Income };
            let words = in_words(own, known(value));
            if verdict.is_empty() { Cell::Text(words) } else { Cell::Remarked(words, verdict.clone()) }
        };
        let label = format!("{} {}", capitalised(&metric.label(variant.design)), row.against);
        let name = if row.verdict.is_empty() {
            Cell::text(label.trim())
        } else {
            Cell::Remarked(row.check.clone(), label.trim().into())
        };
        let values = [
            (row.weaker, &row.weaker_verdict),
            (row.value, &row.verdict),
            (row.stronger, &row.stronger_verdict),
        ];
        Some([name].into_iter().chain(values.map(cell)).collect())
    };
    let rows = variant.figures.robustness.iter().filter(|row| row.verdict.is_empty() || has_turned(row));
    let title = format!("{}: with weaker and stronger players", variant.name);
    Table::new(&title, &["figure", "weaker", "as modelled", "stronger"], rows.filter_map(cells).collect())
        .first(MAX_ROWS, "robustness.csv")
}
