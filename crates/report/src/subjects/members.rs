//! How much the choice of model matters: a crowd, member by member.

use bottomwell_results::{
    Figures, Metric, Number,
    rows::{PickKind, WallSummary},
    skill_name, wall_name,
};
use itertools::Itertools;

use super::{
    moved::step_in_words,
    parts::{Instance, worst_case},
    skills::payback,
};
use crate::{
    blocks::{Cell, Claim, Section, Table, Weight, at_most, keep_first},
    moves::{Shift, Standing, value_in_words},
    view::{ExperimentView, Member, VariantView},
    words::{capitalised, counted, listed, plain},
};

const MAX_DISAGREEMENTS: usize = 5;
const MAX_NAMES: usize = 4;
const MAX_COMPARED: usize = 12;
/// A member with fewer games or careers than this may have missed a wall by luck.
const FEWEST_FOR_NEVER: u64 = 30;

/// Its figures are in the tables of the summary, and of what moved.
pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let disagreements =
        experiment.pairs().into_iter().filter_map(|pair| disagreement(experiment, pair)).collect();
    let mut findings = at_most(disagreements, MAX_DISAGREEMENTS, "disagreements", "members.csv");
    let unbroken = experiment.variants.iter().flat_map(first_unbroken).map(|(_, row)| &row.wall).unique();
    findings.extend(unbroken.filter_map(|wall| worst_case(experiment, |variant| never_past(variant, wall))));
    findings.extend(span(experiment));
    Section { findings, ..Section::default() }
}

/// The first chief headline that surely rose for one member and surely fell for another.
fn disagreement<'a>(experiment: &ExperimentView<'a>, [old, new]: [&VariantView<'a>; 2]) -> Option<Claim> {
    // Against another player, members differ by being different players, which is no news.
    if old.player() != new.player() {
        return None;
    }
    experiment.chief_headlines().iter().find_map(|metric| {
        let shifts =
            new.members.iter().filter_map(|member| Some((member, Shift::of(metric, &member.figures)?)));
        let (rises, falls): (Vec<_>, Vec<_>) =
            shifts.filter(|(_, it)| it.comparison.is_change()).partition(|(_, it)| it.is_rise());
        if rises.is_empty() || falls.is_empty() {
            return None;
        }
        let [rises, falls] = [rises, falls].map(|all| {
            listed(all.iter().map(|(member, it)| format!("{} ({})", member.name, it.size())), MAX_NAMES)
        });
        let (step, metric) = (step_in_words(experiment, [old, new]), metric.subject(new.design));
        Some(Claim::new(
            Weight::Concern,
            format!("Members disagree. {step} raises {metric} for {rises}, but lowers it for {falls}."),
        ))
    })
}

/// Each member that never breaks some wall, with the first such wall.
fn first_unbroken<'a>(variant: &'a VariantView<'a>) -> impl Iterator<Item = (&'a Member, &'a WallSummary)> {
    let is_unbroken = |row: &&WallSummary| variant.has_standing(&row.wall) && row.broken == 0;
    let members = variant.members.iter().filter(|member| member.figures.units() >= FEWEST_FOR_NEVER);
    members.filter_map(move |member| Some((member, member.figures.wall_summary.iter().find(is_unbroken)?)))
}

/// The members for which a wall is the first that they never break.
fn never_past<'a>(variant: &'a VariantView<'a>, wall: &str) -> Option<Instance> {
    let (members, rows): (Vec<_>, Vec<_>) =
        first_unbroken(variant).filter(|(_, row)| row.wall == wall).unzip();
    let (never, their) = match members.len() {
        0 => return None,
        1 => ("player never breaks", "its"),
        _ => ("players never break", "their"),
    };
    let runs = plain(rows.iter().map(|row| row.n as f64).sum());
    let reached = match rows.iter().map(|row| row.reached).sum() {
        0 => format!("none of {their} {runs} runs even reaches it"),
        1 => format!("only one of {their} {runs} runs reaches it"),
        count => format!("{} of {their} {runs} runs reach it", plain(count as f64)),
    };
    let names = listed(members.iter().map(|member| &member.name), MAX_NAMES);
    let text =
        format!("The {names} {never} {}{}: {reached}.", wall_name(variant.design, wall), variant.setting);
    let game = variant.game_where(|pick| {
        pick.kind == PickKind::Stall && pick.wall == wall && members.iter().any(|it| it.name == pick.member)
    });
    Some(Instance {
        claim: Claim::new(Weight::LesserConcern, text).shown_by(game),
        gist: format!("for {names}"),
        severity: members.iter().map(|member| member.share).sum(),
    })
}

/// How far apart the first crowd's members are in what they earn.
fn span(experiment: &ExperimentView<'_>) -> Option<Claim> {
    let variant = experiment.judged().find(|variant| variant.members.len() > 1)?;
    let money = |member: &Member| {
        Some(member.figures.compared(&Metric::Mean(Number::Money))?.0.value).filter(|it| it.is_finite())
    };
    let means = variant.members.iter().filter_map(|member| Some((money(member)?, &member.name)));
    let ends: [_; 2] =
        means.minmax_by(|a, b| a.0.total_cmp(&b.0)).into_option().filter(|(a, b)| a.1 != b.1)?.into();
    let [least, most] = ends.map(|(money, name)| format!("{} for the {name} player", plain(money)));
    let over = if experiment.has_careers() { "Over a career" } else { "On average" };
    let text = format!("{over}, a run{} pays from {least} to {most}.", variant.setting);
    Some(Claim::note(text + " These are models, and no interval allows for that."))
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
    for member in &new.members {
        if let Some(twin) = old.members.iter().find(|twin| twin.name == member.name) {
            header.push(member.name.clone());
            players.push([&twin.figures, &member.figures]);
        }
    }
    let row = |name: String, cell: &dyn Fn([&Figures; 2]) -> Option<String>| {
        let cells = players.iter().map(|&sides| cell(sides).map_or(Cell::Missing, Cell::Text));
        [Cell::Text(capitalised(&name))].into_iter().chain(cells).collect()
    };
    let metrics = [Metric::Income, Metric::Mean(Number::Money)]
        .into_iter()
        .chain(experiment.chief_headlines())
        .unique();
    let measured = metrics.filter(|metric| new.figures.compared(metric).is_some());
    let mut rows = measured
        .map(|metric| row(metric.label(new.design), &|sides| metric_shift(&metric, sides)))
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

fn metric_shift(metric: &Metric, sides: [&Figures; 2]) -> Option<String> {
    let shift = Shift::of(metric, sides[1])?;
    let mut words = from_to(sides.map(|figures| value_in_words(metric, figures)));
    if shift.standing == Standing::Changed {
        words += &format!(" ({})", shift.size());
    }
    Some(marked(words, shift.standing))
}

fn payback_shift(id: &str, sides: [&Figures; 2]) -> Option<String> {
    let [old, new] = sides.map(|figures| figures.skill_in_career(id));
    let (words, comparison) = ([old, new].map(payback), new?.against_baseline);
    // What is compared is the share of its cost that a skill gives back in a minute.
    let returned = old.map_or(f64::NAN, |old| 1.0 / old.payback().0);
    let standing =
        match Standing::of(comparison.is_change(), comparison.difference, returned, sides[1].units()) {
            Standing::Unsettled if returned.is_nan() && words[0] == words[1] => Standing::Steady,
            standing => standing,
        };
    Some(marked(from_to(words), standing))
}
