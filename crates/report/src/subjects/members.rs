//! How much the choice of model matters: a crowd, member by member.

use bottomwell_results::{Figures, Metric, Number, rows::SkillLimits, skill_name};
use itertools::Itertools;
use serde::Serialize;

use super::{moved::Step, skills::payback};
use crate::{
    blocks::{Cell, Section, Table, keep_first},
    claims::{Claim, ClaimKind, Scope, Statement, Weight, at_most},
    moves::{Shift, ShiftFigures, Standing, value_in_words},
    view::{ExperimentView, Member, VariantView},
    words::{capitalised, counted, listed},
};

const MAX_DISAGREEMENTS: usize = 5;
const MAX_NAMES: usize = 4;
const MAX_COMPARED: usize = 12;

/// Its figures are in the tables of the summary, and of what moved.
pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let all = experiment.pairs().into_iter().filter_map(|pair| disagreement(experiment, pair)).collect();
    Section {
        findings: at_most(all, MAX_DISAGREEMENTS, "disagreements", "members.csv"),
        ..Section::default()
    }
}

#[derive(Serialize)]
struct MemberShift<'a> {
    member: &'a str,
    #[serde(flatten)]
    shift: ShiftFigures,
}

#[derive(Serialize)]
struct Disagreement<'a> {
    #[serde(flatten)]
    step: Step,
    rises: Vec<MemberShift<'a>>,
    falls: Vec<MemberShift<'a>>,
}

impl Statement for Disagreement<'_> {
    const KIND: ClaimKind = ClaimKind::Disagreement;

    fn words(&self) -> String {
        let told = |it: &MemberShift<'_>| format!("{} ({})", it.member, it.shift.size().unwrap_or_default());
        let [rises, falls] = [&self.rises, &self.falls].map(|all| listed(all.iter().map(told), MAX_NAMES));
        let metric = &self.rises[0].shift.subject;
        format!("the members disagree: {} raises {metric} for {rises}, but lowers it for {falls}.", self.step)
    }
}

/// Each member that two variants both have, with its figures in each.
fn shared_members<'a>(
    [old, new]: [&'a VariantView<'_>; 2],
) -> impl Iterator<Item = (&'a str, [&'a Figures; 2])> {
    let with_its_twin = |member: &'a Member| {
        let twin = old.members.iter().find(|twin| twin.name == member.name)?;
        Some((member.name.as_str(), [&twin.figures, &member.figures]))
    };
    new.members.iter().filter_map(with_its_twin)
}

/// The first chief headline that surely rose for one member and surely fell for another.
fn disagreement<'a>(experiment: &ExperimentView<'a>, pair: [&VariantView<'a>; 2]) -> Option<Claim> {
    // Against another player, members differ by being different players, which is no news.
    if pair[0].player() != pair[1].player() {
        return None;
    }
    experiment.chief_headlines().iter().find_map(|metric| {
        let shifts =
            shared_members(pair).filter_map(|(member, sides)| Some((member, Shift::of(metric, sides)?)));
        let sure = shifts.filter(|(_, it)| it.is_sure() && !it.is_mean_wait).collect_vec();
        let [rises, falls] = [true, false].map(|is_rise| {
            let own = sure.iter().filter(|(_, it)| it.is_rise() == is_rise);
            own.map(|(member, it)| MemberShift { member, shift: it.figures(pair[1].design) }).collect_vec()
        });
        (!rises.is_empty() && !falls.is_empty()).then(|| {
            let disagreement = Disagreement { step: Step::of(experiment, pair), rises, falls };
            Claim::new(Weight::Concern, Scope::of_pair(experiment, pair), &disagreement)
        })
    })
}

/// For each of the first few comparisons: each chief figure in the baseline and in the variant, for each player.
pub(super) fn shifts(experiment: &ExperimentView<'_>) -> Vec<Table> {
    let mut pairs = experiment.pairs();
    let more = keep_first(&mut pairs, MAX_COMPARED, "the CSV files");
    let mut tables = pairs.into_iter().map(|pair| shifts_of(experiment, pair)).collect_vec();
    if let Some(last) = tables.pop() {
        let key = "A star marks a shift that is more than noise, and a question mark one that the sample is too small to judge.";
        tables.push(last.with_note(key).with_note(&more));
    }
    tables
}

fn shifts_of<'a>(experiment: &ExperimentView<'a>, [old, new]: [&VariantView<'a>; 2]) -> Table {
    let mut header = vec![String::new(), new.player()];
    let mut players = vec![[old.figures, new.figures]];
    for (member, sides) in shared_members([old, new]) {
        header.push(member.into());
        players.push(sides);
    }
    let row = |name: String, cell: &dyn Fn([&Figures; 2]) -> Option<String>| {
        let cells = players.iter().map(|&sides| cell(sides).map_or(Cell::Missing, Cell::Text));
        [Cell::Text(capitalised(&name))].into_iter().chain(cells).collect()
    };
    let metrics = [Metric::Income, Metric::Mean(Number::Money)]
        .into_iter()
        .chain(experiment.chief_headlines())
        .unique();
    // A share of careers has a row only if it moved, since a wait that most never end is shown by its share anyway.
    let is_told = |metric: &Metric| match metric {
        Metric::Milestone(..) if metric.is_share() => {
            players.iter().filter_map(|&sides| Shift::of(metric, sides)).any(|it| it.is_sure())
        }
        _ => new.figures.compared(metric).is_some(),
    };
    let measured = metrics.filter(is_told);
    let mut rows = measured
        .map(|metric| row(metric.label(new.design), &|sides| metric_shift(&metric, sides, new)))
        .collect_vec();

    let has_moved = |id: &str, [old, new]: [&Figures; 2]| {
        new.skill_in_career(id)
            .is_some_and(|row| row.against_baseline.is_change() || old.skill_in_career(id).is_none())
    };
    let skills = new.judged_values().into_iter().map(|row| row.skill.as_str());
    let (moved, unmoved): (Vec<_>, Vec<_>) =
        skills.partition(|id| players.iter().any(|&sides| has_moved(id, sides)));
    rows.extend(moved.iter().map(|id| {
        row(format!("the payback of {}", skill_name(new.design, id)), &|sides| payback_shift(id, sides))
    }));

    let title = match experiment.sides() {
        [old, side] if experiment.naming.side.is_some() && experiment.naming.axes.len() > 1 => {
            format!("{}, {side} against {old}", experiment.name_on_both_sides(new))
        }
        _ => format!("{} against {}", new.name, old.name),
    };
    let table = Table::new(&title, &header, rows).first(60, "the CSV files");
    let note = format!(
        "No change was seen in the payback of {}; skills.csv has all.",
        counted(unmoved.len(), "skill")
    );
    if unmoved.is_empty() { table } else { table.with_note(&note) }
}

/// `old → new`, or just one of them if they read alike.
pub(super) fn from_to([old, new]: [String; 2]) -> String {
    if old == new { new } else { format!("{old} → {new}") }
}

fn marked(words: String, standing: Standing) -> String {
    match standing {
        Standing::Changed => words + " *",
        Standing::Steady => words,
        Standing::Unsettled => words + " ?",
    }
}

fn metric_shift(metric: &Metric, sides: [&Figures; 2], variant: &VariantView<'_>) -> Option<String> {
    let shift = Shift::of(metric, sides)?;
    let words = if shift.is_sure() {
        let (figures, mean) =
            (shift.figures(variant.design), if shift.is_mean_wait { "mean wait " } else { "" });
        format!("{mean}{} ({})", from_to(figures.ends()), figures.size()?)
    } else {
        from_to(sides.map(|figures| value_in_words(metric, figures)))
    };
    Some(marked(words, shift.standing))
}

fn payback_shift(id: &str, sides: [&Figures; 2]) -> Option<String> {
    let [old, new] = sides.map(|figures| figures.skill_in_career(id));
    let (words, comparison) =
        ([old, new].map(|value| payback(value, SkillLimits::USUAL)), new?.against_baseline);
    // What is compared is the share of its cost that a skill gives back in a minute.
    let returned = old.map_or(f64::NAN, |old| 1.0 / old.payback().0);
    let standing =
        match Standing::of(comparison.is_change(), comparison.difference, returned, sides[1].units()) {
            Standing::Unsettled if returned.is_nan() && words[0] == words[1] => Standing::Steady,
            standing => standing,
        };
    Some(marked(from_to(words), standing))
}
