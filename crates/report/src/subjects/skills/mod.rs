//! What each skill is worth, and which are out of line.

mod charts;
mod findings;

use bottomwell_results::{
    Kind, Metric, Question,
    rows::{Context, SkillLimits, SkillValue, SkillVerdict},
    skill_name,
};
use itertools::Itertools;

pub(super) use self::findings::tolls;
use super::members::from_to;
use crate::{
    blocks::{Cell, Section, Table},
    claims::{Conclusion, at_most},
    view::{ExperimentView, ResultView, VariantView},
    words::{Measured, known, plain},
};

const MAX_VARIANTS: usize = 5;
const MAX_FINDINGS: usize = 12;
const MAY_BE_DEAD: &str = "may be dead";

impl<'a> VariantView<'a> {
    /// Its skills' values in one context, in the metric that they are judged on.
    fn values_in(&self, context: Context) -> Vec<&'a SkillValue> {
        let metric = self.figures.skill_metric();
        self.figures.skills.iter().filter(|row| row.metric == metric && row.context == context).collect()
    }

    /// Its skills are judged where careers buy them or, if it has no careers, where they are bought first.
    fn judged_context(&self) -> Context {
        let has_careers = self.figures.skills.iter().any(|row| row.context == Context::Career);
        if has_careers { Context::Career } else { Context::First }
    }

    pub(super) fn judged_values(&self) -> Vec<&'a SkillValue> {
        self.values_in(self.judged_context())
    }

    /// `income a minute`.
    fn skill_metric_name(&self) -> String {
        self.figures.skill_metric().label(self.design)
    }
}

pub(super) fn section(experiment: &ExperimentView<'_>) -> Section {
    let findings = experiment.judged().flat_map(|variant| findings::all(experiment, variant)).collect();
    let mut section = Section {
        findings: at_most(findings, MAX_FINDINGS, "findings on skills", "skills.csv"),
        lead: experiment
            .chart_each(|variant| Some(charts::gains(experiment, variant, variant.judged_context()))),
        tables: experiment.listed().iter().map(table).collect(),
        details: experiment.each_alone(|variant| charts::all(experiment, variant)),
        ..Section::new("skills", "Skills")
    };
    if matches!(experiment.stored.kind, Kind::Skills(_)) {
        section.question = Some(format!("What is each skill worth to {}?", experiment.players()));
        let buys =
            experiment.variants.iter().filter_map(|variant| findings::buys(experiment, variant)).collect();
        let mut buys = at_most(buys, MAX_VARIANTS, "variants", "skills.csv").into_iter();
        section.conclusion =
            buys.next().map(|first| Conclusion { sentences: vec![first], details: buys.collect() });
    } else if !experiment.has_summary() || is_priced(experiment) {
        // The skills were valued on the way to another answer.
        section.set_tables_aside();
    }
    section
}

/// The conclusion of `price` judges each rank of each skill.
fn is_priced(experiment: &ExperimentView<'_>) -> bool {
    matches!(experiment.outcome.manifest.question, Question::Price { .. })
}

/// Some skills from the one that gives most back for its cost. Those that were not measured are last.
fn best_first(mut rows: Vec<&SkillValue>) -> Vec<&SkillValue> {
    let worth = |row: &SkillValue| row.return_on_cost().unwrap_or(f64::NEG_INFINITY);
    rows.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    rows
}

fn table(variant: &VariantView<'_>) -> Table {
    let others = Context::ALL.iter().filter(|context| **context != variant.judged_context()).collect_vec();
    let other_values = others.iter().map(|&&context| variant.values_in(context)).collect_vec();
    let row = |value: &SkillValue| {
        let name = Cell::Named { id: value.skill.clone(), name: skill_name(variant.design, &value.skill) };
        let mut cells = vec![
            name,
            Cell::text(value.cost),
            Cell::amount(value.gain),
            Cell::Text(payback(Some(value), variant.skill_limits())),
        ];
        for values in &other_values {
            cells.push(
                values
                    .iter()
                    .find(|it| it.skill == value.skill)
                    .map_or(Cell::Missing, |it| Cell::amount(it.gain)),
            );
        }
        cells.push(
            Measured::of(value.runs_saved)
                .filter(|saved| saved.value != 0.0)
                .map_or(Cell::Missing, Cell::Amount),
        );
        cells.push(Cell::text(&value.counted_with));
        cells
    };
    let mut header = ["skill", "cost", "gain", "payback"].map(String::from).to_vec();
    header.extend(others.iter().map(|context| format!("gain if {}", context.name())));
    header.extend(["runs saved at walls", "counted with"].map(String::from));
    let place =
        if variant.judged_context() == Context::Career { "where careers buy it" } else { "bought first" };
    let title =
        format!("{}: the gain in {}, and the payback, {place}", variant.name, variant.skill_metric_name());
    let (unbought, bought): (Vec<_>, Vec<_>) =
        variant.judged_values().into_iter().partition(|it| it.purchases == Some(0));
    Table::new(&title, &header, bought.into_iter().map(row).collect())
        .first(200, "skills.csv")
        .with_note(&unbought_note(unbought.len()))
}

/// What is said where `count` skills are left out, which no career bought.
fn unbought_note(count: usize) -> String {
    match count {
        0 => String::new(),
        1 => "One skill that no career bought is left out.".into(),
        _ => format!("{count} skills that no career bought are left out."),
    }
}

/// A skill's payback, or why it has none.
pub(super) fn payback(value: Option<&SkillValue>, limits: SkillLimits) -> String {
    let Some(value) = value else { return "-".into() };
    match value.payback() {
        (time, unit) if value.may_be_dead(limits) && time.is_finite() => {
            format!("{} {unit}, {MAY_BE_DEAD}", plain(time))
        }
        _ if value.may_be_dead(limits) => MAY_BE_DEAD.into(),
        payback => payback_in_words(value.purchases != Some(0), value.verdict, payback),
    }
}

pub(super) fn payback_in_words(is_bought: bool, verdict: SkillVerdict, (time, unit): (f64, &str)) -> String {
    match verdict {
        _ if !is_bought => "not bought".into(),
        SkillVerdict::Dead | SkillVerdict::Trap => verdict.name().into(),
        SkillVerdict::Runaway => format!("{} {unit}, runaway", plain(time)),
        SkillVerdict::Sound => {
            known(time).map_or(MAY_BE_DEAD.into(), |time| format!("{} {unit}", plain(time)))
        }
    }
}

/// Each skill's id and its payback, in the first variant that values its skills and in any old side of that.
pub(crate) fn paybacks(result: &ResultView<'_>) -> Vec<(String, String)> {
    let variants = result.experiments.iter().flat_map(|it| it.judged().map(move |variant| (it, variant)));
    let Some((experiment, new)) =
        variants.into_iter().find(|(_, variant)| !variant.figures.skills.is_empty())
    else {
        return Vec::new();
    };
    let sides = [experiment.old_side_of(new).unwrap_or(new), new];
    let words = |id: &str| {
        from_to(sides.map(|variant| payback(variant.figures.skill_in_career(id), variant.skill_limits())))
    };
    new.judged_values().iter().map(|row| (row.skill.clone(), words(&row.skill))).collect()
}

/// `minute`, or `run`: what a variant's gains are for.
fn gain_unit(variant: &VariantView<'_>) -> &'static str {
    if variant.figures.skill_metric() == Metric::Income { "minute" } else { "run" }
}
