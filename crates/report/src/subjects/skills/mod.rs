//! What each skill is worth, and which are out of line.

mod charts;

use bottomwell_results::{
    Kind, Metric, Question,
    rows::{Context, SkillLimits, SkillValue, SkillVerdict},
    skill_name,
};
use itertools::Itertools;

use super::{answer::players, members::from_to};
use crate::{
    blocks::{Cell, Claim, Section, Table, Weight, at_most},
    view::{ExperimentView, ResultView, VariantView},
    words::{Measured, capitalised, counted, known, listed, plain},
};

const MAX_VARIANTS: usize = 4;
const MAX_NAMES: usize = 8;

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
    let valued = experiment.judged().filter(|variant| !variant.figures.skills.is_empty()).collect_vec();
    let options = if let Kind::Skills(options) = &experiment.stored.kind { Some(options) } else { None };
    let limits = options.map_or(SkillLimits::USUAL, |options| options.limits);
    let mut section = Section {
        findings: valued
            .iter()
            .take(MAX_VARIANTS)
            .flat_map(|variant| findings(experiment, variant, limits))
            .collect(),
        lead: experiment
            .chart_each(|variant| Some(charts::gains(experiment, variant, variant.judged_context()))),
        tables: experiment.listed().iter().map(table).collect(),
        details: experiment.each_alone(|variant| charts::all(experiment, variant)),
        ..Section::new("skills", "Skills")
    };
    if valued.len() > MAX_VARIANTS {
        let more = counted(valued.len() - MAX_VARIANTS, "more variant");
        section.findings.push(Claim::new(
            Weight::Concern,
            format!("The skills of {more} are judged only in skills.csv."),
        ));
    }
    if options.is_some() {
        section.question = Some(format!("What is each skill worth to {}?", players(experiment)));
        let buys = experiment.variants.iter().filter_map(best_and_worst).collect();
        let mut buys = at_most(buys, MAX_VARIANTS + 1, "variants", "skills.csv").into_iter();
        section.conclusion = buys.next().map(|first| first.with_details(buys));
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

/// The skills that are traps, are dead, run away, are never bought, or are eaten by a cap. Of a comparison, only what is
/// new is told.
fn findings(experiment: &ExperimentView<'_>, variant: &VariantView<'_>, limits: SkillLimits) -> Vec<Claim> {
    let judgement =
        |row: &SkillValue| (row.skill.clone(), row.verdict, row.purchases == Some(0), row.capped_by.clone());
    let old = experiment
        .old_side_of(variant)
        .iter()
        .flat_map(|old| old.judged_values())
        .map(judgement)
        .collect_vec();
    let mut news = variant.judged_values();
    news.retain(|row| !old.contains(&judgement(row)));
    // Their names, and whether there is only one.
    let those = |is_it: &dyn Fn(&SkillValue) -> bool| {
        let names = news
            .iter()
            .filter(|row| is_it(row))
            .map(|row| skill_name(variant.design, &row.skill))
            .collect_vec();
        (!names.is_empty()).then(|| (listed(&names, MAX_NAMES), names.len() == 1))
    };
    let (whom, income) = (variant.whom(), variant.skill_metric_name());
    let mut sentences = Vec::new();
    let verdicts = [
        (SkillVerdict::Trap, ["a trap", "traps"], "lower", income.clone()),
        (
            SkillVerdict::Dead,
            ["dead", "dead"],
            "add",
            format!("under {}% to {income}", plain(100.0 * limits.dead_below)),
        ),
        (
            SkillVerdict::Runaway,
            ["a runaway", "runaways"],
            "pay",
            format!("back in under the time of {} runs", limits.runaway_below),
        ),
    ];
    for (verdict, [one, many], verb, what) in verdicts {
        let Some((skills, is_one)) = those(&|row| row.verdict == verdict && !is_priced(experiment)) else {
            continue;
        };
        let (is, it_does, it) = if is_one {
            (format!("is {one}"), format!("it {verb}s"), "it")
        } else {
            (format!("are {many}"), format!("they {verb}"), "them")
        };
        let place = if variant.judged_context() == Context::Career {
            format!("where careers buy {it}")
        } else {
            "if bought first".into()
        };
        sentences.push(format!("{skills} {is} for {whom}: {it_does} {what} {place}."));
    }
    if let Some((skills, is_one)) = those(&|row| row.purchases == Some(0)) {
        let (who, them) = (capitalised(&variant.who()), if is_one { "it" } else { "them" });
        sentences
            .push(format!("{who} never buys {skills}{}, so there is no verdict on {them}.", variant.setting));
    }
    let all = &variant.figures.skills;
    for cap in all.iter().map(|row| &row.capped_by).filter(|cap| !cap.is_empty()).unique() {
        let Some((skills, _)) =
            those(&|row| all.iter().any(|it| it.skill == row.skill && it.capped_by == *cap))
        else {
            continue;
        };
        let caps =
            cap.split([' ', ',', '+']).filter(|key| !key.is_empty()).map(|key| experiment.naming.key(key));
        sentences.push(format!(
            "For {whom}, some or all of the effect of {skills} is lost to the {}.",
            listed(caps, 3)
        ));
    }
    sentences.into_iter().map(|text| Claim::new(Weight::Concern, text)).collect()
}

/// Some skills from the one that gives most back for its cost. Those that were not measured are last.
fn best_first(mut rows: Vec<&SkillValue>) -> Vec<&SkillValue> {
    let worth = |row: &SkillValue| row.return_on_cost().unwrap_or(f64::NEG_INFINITY);
    rows.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    rows
}

fn best_and_worst(variant: &VariantView<'_>) -> Option<Claim> {
    let mut ranked = best_first(variant.judged_values());
    ranked.retain(|row| row.return_on_cost().is_some());
    let told = |row: &SkillValue| {
        let worth = match (row.verdict, row.payback()) {
            (SkillVerdict::Trap, _) => "lowers income".into(),
            (SkillVerdict::Dead, _) => "adds next to nothing".into(),
            (_, (time, unit)) if time.is_finite() => format!("pays back in {} {unit}", plain(time)),
            _ => "shows no gain".into(),
        };
        format!(
            "{}, which costs {} and {worth}",
            skill_name(variant.design, &row.skill),
            plain(row.cost as f64)
        )
    };
    Some(Claim::note(match ranked[..] {
        [] => return None,
        [only] => format!("For {}, the only buy that was valued is {}.", variant.whom(), told(only)),
        [best, .., worst] => {
            format!("For {}, the best buy is {}. The worst is {}.", variant.whom(), told(best), told(worst))
        }
    }))
}

fn table(variant: &VariantView<'_>) -> Table {
    let others = Context::ALL.iter().filter(|context| **context != variant.judged_context()).collect_vec();
    let other_values = others.iter().map(|&&context| variant.values_in(context)).collect_vec();
    let row = |value: &SkillValue| {
        let name = Cell::Named { id: value.skill.clone(), name: skill_name(variant.design, &value.skill) };
        let mut cells =
            vec![name, Cell::text(value.cost), Cell::amount(value.gain), Cell::Text(payback(Some(value)))];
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
pub(super) fn payback(value: Option<&SkillValue>) -> String {
    value.map_or("-".into(), |value| {
        payback_in_words(value.purchases != Some(0), value.verdict, value.payback())
    })
}

pub(super) fn payback_in_words(is_bought: bool, verdict: SkillVerdict, (time, unit): (f64, &str)) -> String {
    match verdict {
        _ if !is_bought => "not bought".into(),
        SkillVerdict::Dead | SkillVerdict::Trap => verdict.name().into(),
        SkillVerdict::Runaway => format!("{} {unit}, runaway", plain(time)),
        SkillVerdict::Sound => {
            known(time).map_or("no gain seen".into(), |time| format!("{} {unit}", plain(time)))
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
    let words = |id: &str| from_to(sides.map(|variant| payback(variant.figures.skill_in_career(id))));
    new.judged_values().iter().map(|row| (row.skill.clone(), words(&row.skill))).collect()
}

/// `minute`, or `run`: what a variant's gains are for.
fn gain_unit(variant: &VariantView<'_>) -> &'static str {
    if variant.figures.skill_metric() == Metric::Income { "minute" } else { "run" }
}
