//! What the variants moved, in the order of the ranking.

use std::{collections::HashSet, fmt};

use bottomwell_results::{Axis, Figures, rows::Comparison};
use itertools::Itertools;
use serde::Serialize;

use super::members;
use crate::{
    blocks::{Block, Cell, Section, Table},
    claims::{Claim, ClaimKind, Named, Scope, Statement, Weight},
    moves::{Move, ShiftFigures},
    view::{ExperimentView, ResultView, VariantView},
    words::{capitalised, counted, listed, one_or_many},
};

pub(super) const TITLE: &str = "What moved";
/// Of more comparisons than this, only the two weightiest have a sentence.
const MAX_TOLD: usize = 3;

type Pair<'a> = [&'a VariantView<'a>; 2];

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let section = Section::new("moved", TITLE);
    let shifts = members::shifts(experiment);
    // A comparison has one table of what moved for all its experiments.
    if experiment.naming.side.is_some() {
        return Section { tables: shifts, ..section };
    }
    let mut moves = Move::ranked([experiment]);
    moves.retain(Move::is_sure);
    let pairs = experiment.pairs();
    let (title, header) = match pairs[..] {
        [[old, new]] => (
            format!("What moved from “{}” to “{}”", old.name, new.name),
            ["figure", "", "", "from", "to", "by"],
        ),
        _ => ("What moved most, by more than noise".into(), ["figure", "in", "against", "from", "to", "by"]),
    };
    let cells = |it: &Move<'_>, row: &Row| {
        let [old, new] = it.pair;
        let names = [new.name.clone(), experiment.naming.name_beside(old.stored, new.stored)];
        let whose = names.map(|name| if pairs.len() > 1 { Cell::Text(name) } else { Cell::Missing });
        [Cell::Text(capitalised(&row.shift.label))].into_iter().chain(whose).chain(row.cells()).collect()
    };
    Section {
        findings: findings(experiment, &moves),
        tables: vec![table(&title, &header, &moves, 12, cells)],
        details: vec![Block::Fold(
            "Every shift, for each player".into(),
            shifts.into_iter().map(Block::Table).collect(),
        )],
        ..section
    }
}

/// What got better and worse from the old design to the new one. It is empty for any other result.
pub(super) fn of_a_comparison<'a>(result: &'a ResultView<'a>) -> Table {
    let moves = if result.is_comparison() { Move::ranked(&result.experiments) } else { Vec::new() };
    let [old, new] = result.sides();
    let cells = |it: &Move<'_>, row: &Row| {
        let mut whose = it.experiment.name_on_both_sides(it.pair[1]);
        if result.experiments.len() > 1 {
            whose = format!("{}: {whose}", it.experiment.title());
        }
        let judgement = match row.is_better {
            Some(true) => Cell::Tag("better", Weight::Pass),
            Some(false) => Cell::Tag("worse", Weight::Fail),
            None => Cell::text(it.shift.standing.doubt()),
        };
        [Cell::Remarked(capitalised(&row.shift.label), whose)]
            .into_iter()
            .chain(row.cells())
            .chain([judgement])
            .collect()
    };
    let mut table = table("", &["what moved", old, new, "by", ""], &moves, 8, cells);
    if let Some(shift) =
        moves.first().filter(|it| it.is_sure()).and_then(|it| open_question(it.experiment, it.pair, &moves))
    {
        table = table.with_note(&too_few_for(&shift));
    }
    let key = "Better and worse are as a player would feel them: more pay, more walls broken, fewer top-outs, and less waiting.";
    if moves.iter().any(|it| it.is_better().is_some()) { table.with_note(key) } else { table }
}

/// A row of a table of what moved.
#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    step: Step,
    #[serde(flatten)]
    shift: ShiftFigures,
    is_better: Option<bool>,
}

impl Row {
    /// From, to and by.
    fn cells(&self) -> [Cell; 3] {
        let [from, to] = self.shift.ends().map(Cell::Text);
        let by = match (self.shift.size(), self.shift.range()) {
            (Some(size), Some(range)) => Cell::Remarked(size, range),
            (size, _) => size.map_or(Cell::Missing, Cell::Text),
        };
        [from, to, by]
    }
}

impl Statement for Row {
    const KIND: ClaimKind = ClaimKind::Move;

    fn words(&self) -> String {
        let [from, to] = self.shift.ends();
        if self.shift.is_sure {
            format!("{} {}.", self.step, self.shift.clause())
        } else {
            format!("{} takes {} from {from} to {to}, which may be noise.", self.step, self.shift.subject)
        }
    }
}

/// The first `max` moves, and one for each figure of what was edited. Each figure is told for one variant before any is
/// told for a second.
fn table(
    title: &str,
    header: &[&str],
    moves: &[Move<'_>],
    max: usize,
    cells: impl Fn(&Move<'_>, &Row) -> Vec<Cell>,
) -> Table {
    let mut told = HashSet::new();
    let mut shown =
        moves.iter().sorted_by_cached_key(|it| (!it.is_sure(), !told.insert(&it.shift.metric))).collect_vec();
    let mut rest = shown.split_off(max.min(moves.len()));
    // Whatever else moved more, a designer looks for what was edited.
    let mut told: HashSet<_> = shown.iter().map(|it| &it.shift.metric).collect();
    shown.extend(rest.extract_if(.., |it| it.is_edited && told.insert(&it.shift.metric)));
    let untold = rest.iter().filter(|it| it.is_sure()).count();
    let with_its_claim = |it: &Move<'_>| {
        let row =
            Row { step: Step::of(it.experiment, it.pair), shift: it.figures(), is_better: it.is_better() };
        (cells(it, &row), Claim::new(Weight::Effect, Scope::of_pair(it.experiment, it.pair), &row))
    };
    let (rows, claims) = shown.into_iter().map(with_its_claim).unzip();
    let table = Table { claims, ..Table::new(title, header, rows) };
    if untold > 0 {
        table.with_note(&format!("This leaves out {}.", counted(untold, "more change")))
    } else {
        table
    }
}

/// How a variant differs from its baseline.
#[derive(Serialize)]
pub(super) struct Step {
    baseline: String,
    /// The one key in which they differ, if that is all.
    key: Option<Named>,
    /// What each side has or is, in words.
    sides: [String; 2],
}

impl Step {
    pub(super) fn of<'a>(experiment: &ExperimentView<'a>, pair @ [old, new]: [&VariantView<'a>; 2]) -> Self {
        let naming = &experiment.naming;
        let differs = |axis: &Axis| naming.differ(axis, [old.stored, new.stored]);
        let (key, sides) = match naming.axes.iter().copied().filter(|axis| differs(axis)).collect_vec()[..] {
            [Axis::Player] => (None, pair.map(VariantView::who)),
            [axis @ Axis::Key(key)] => (
                Some(naming.named_key(key)),
                [old.value_on(axis), naming.key_parts(key).value(&new.value_on(axis))],
            ),
            _ => (None, pair.map(|variant| format!("“{}”", naming.name(variant.stored, differs)))),
        };
        Self { baseline: old.label.clone(), key, sides }
    }
}

/// `changing Sinkhole HP from 14 to 28`.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, to] = &self.sides;
        match &self.key {
            Some(key) => write!(f, "changing {key} from {from} to {to}"),
            None => write!(f, "going from {from} to {to}"),
        }
    }
}

/// A chief figure that the sample cannot judge, if the `moves` of a pair are only of lesser ones.
fn open_question<'a>(
    experiment: &ExperimentView<'a>,
    pair: Pair<'a>,
    moves: &[Move<'a>],
) -> Option<ShiftFigures> {
    let chief = experiment.chief_headlines();
    let is_answer =
        |it: &Move<'_>| it.pair[1].place == pair[1].place && it.is_sure() && chief.contains(&it.shift.metric);
    let unsettled = experiment.first_unsettled(pair).filter(|_| !moves.iter().any(is_answer))?;
    Some(unsettled.figures(pair[1].design))
}

fn too_few_for(shift: &ShiftFigures) -> String {
    format!("Too few were played to tell whether {} moves.", shift.subject)
}

#[derive(Serialize)]
struct Effect {
    #[serde(flatten)]
    step: Step,
    /// The weightiest.
    shifts: Vec<ShiftFigures>,
    /// If no chief figure surely moves: one of which too few were played to tell.
    unsettled: Option<ShiftFigures>,
}

impl Statement for Effect {
    const KIND: ClaimKind = ClaimKind::Effect;

    fn words(&self) -> String {
        let doubt = self.unsettled.as_ref().map(|it| format!(" {}", too_few_for(it))).unwrap_or_default();
        format!("{} {}.{doubt}", self.step, self.shifts.iter().map(ShiftFigures::clause).join(", and "))
    }
}

#[derive(Serialize)]
struct NoEffect {
    /// None if it is of a whole comparison.
    #[serde(flatten)]
    step: Option<Step>,
    /// A chief figure whose change the sample can neither show nor rule out.
    unsettled: Option<ShiftFigures>,
    /// The tables of members and of skills in which something did change.
    elsewhere: Vec<&'static str>,
}

impl NoEffect {
    /// That of some pairs of variants, in which no figure of the ranking is sure.
    fn of<'a>(step: Option<Step>, pairs: &[(&ExperimentView<'a>, Pair<'a>)]) -> Self {
        let unsettled =
            pairs.iter().find_map(|(it, pair)| Some(it.first_unsettled(*pair)?.figures(pair[1].design)));
        let elsewhere = pairs.iter().flat_map(|(_, [_, new])| other_tables_with_changes(new.figures));
        Self { step, unsettled, elsewhere: elsewhere.unique().collect() }
    }
}

fn other_tables_with_changes(figures: &Figures) -> impl Iterator<Item = &'static str> {
    let of_milestones = figures.member_milestones.iter().map(|it| &it.row);
    let tables: [(_, Vec<Comparison>); 5] = [
        ("skills.csv", figures.skills.iter().map(|row| row.against_baseline).collect()),
        ("members.csv", figures.members.iter().map(|it| it.row.against_baseline).collect()),
        ("member_walls.csv", figures.member_walls.iter().map(|it| it.row.against_baseline).collect()),
        (
            "member_milestones.csv",
            of_milestones
                .flat_map(|it| [it.against_baseline, it.minutes, it.reached_against_baseline()])
                .collect(),
        ),
        ("member_skills.csv", figures.member_skills.iter().map(|it| it.row.against_baseline).collect()),
    ];
    tables.into_iter().filter(|(_, all)| all.iter().any(Comparison::is_change)).map(|(name, _)| name)
}

impl Statement for NoEffect {
    const KIND: ClaimKind = ClaimKind::NoEffect;

    fn words(&self) -> String {
        let step = self.step.as_ref();
        let others = listed(&self.elsewhere, 5);
        let Some(shift) = &self.unsettled else {
            let words = step.map_or("No figure moves".into(), |step| format!("{step} moves no figure"));
            let exception = if others.is_empty() { others } else { format!(", apart from some in {others}") };
            return format!("{words} by more than noise{exception}.");
        };
        let words = step
            .map_or("Too few were played to tell whether the chief figures move".into(), |step| {
                format!("too few were played to tell whether {step} moves the chief figures")
            });
        let range = shift.range().map(|range| format!(": {} may have moved by {range}", shift.subject));
        let exception =
            if others.is_empty() { others } else { format!(" Some figures in {others} do move.") };
        format!("{words}{}.{exception}", range.unwrap_or_default())
    }
}

/// What is said of a comparison in which no figure of the ranking is sure.
pub(super) fn if_nothing_moves<'a>(result: &'a ResultView<'a>) -> Option<Claim> {
    let pairs = result
        .experiments
        .iter()
        .flat_map(|it| it.pairs().into_iter().map(move |pair| (it, pair)))
        .collect_vec();
    let is_still = !pairs.is_empty() && !Move::ranked(&result.experiments).iter().any(Move::is_sure);
    is_still.then(|| Claim::of_the_result(Weight::Note, &NoEffect::of(None, &pairs)))
}

#[derive(Serialize)]
struct EffectTally {
    compared: usize,
    changed: usize,
    /// Of the others, those of which too few were played to rule out a change.
    unsettled: usize,
}

impl Statement for EffectTally {
    const KIND: ClaimKind = ClaimKind::EffectTally;

    fn words(&self) -> String {
        let Self { compared, changed, unsettled } = *self;
        let (count, differ) = match changed {
            0 => ("none".into(), "differs from its baseline"),
            _ => (
                changed.to_string(),
                one_or_many(changed, "differs from its baseline", "differ from their baselines"),
            ),
        };
        let words = format!("{count} of {compared} variants {differ} by more than noise.");
        match (unsettled, changed) {
            (0, _) => words,
            (_, 0) => format!("{words} For {unsettled} of them, too few were played to rule out a change."),
            _ => format!("{words} For {unsettled} more, too few were played to rule out a change."),
        }
    }
}

/// A sentence for each comparison or, if there are many, for the weightiest and one that counts them. The moves are sure.
fn findings<'a>(experiment: &'a ExperimentView<'a>, moves: &[Move<'a>]) -> Vec<Claim> {
    // That better players and more skills earn more is no news, unless it is all that was asked.
    let is_expected = experiment.naming.axes.iter().all(|axis| matches!(axis, Axis::Player | Axis::Skills));
    if is_expected && !experiment.stored.name.is_empty() {
        return Vec::new();
    }
    let changed = moves.iter().map(|it| it.pair).unique_by(|[_, new]| new.place).collect_vec();
    let (compared, mut unchanged) = (experiment.pairs().len(), experiment.pairs());
    unchanged.retain(|[_, new]| changed.iter().all(|[_, other]| other.place != new.place));

    let of_a_change = |&pair: &Pair<'a>| {
        let shifts = moves.iter().filter(|it| it.pair[1].place == pair[1].place).take(2).map(Move::figures);
        let effect = Effect {
            step: Step::of(experiment, pair),
            shifts: shifts.collect(),
            unsettled: open_question(experiment, pair, moves),
        };
        Claim::new(Weight::Effect, Scope::of_pair(experiment, pair), &effect)
    };
    let of_no_change = |&pair: &Pair<'a>| {
        let none = NoEffect::of(Some(Step::of(experiment, pair)), &[(experiment, pair)]);
        Claim::new(Weight::Effect, Scope::of_pair(experiment, pair), &none)
    };
    if compared <= MAX_TOLD {
        return changed.iter().map(of_a_change).chain(unchanged.iter().map(of_no_change)).collect();
    }
    let unsettled = unchanged.iter().filter(|&&pair| experiment.first_unsettled(pair).is_some()).count();
    let tally = EffectTally { compared, changed: changed.len(), unsettled };
    let weight = if unchanged.is_empty() { Weight::Note } else { Weight::Effect };
    changed
        .iter()
        .take(2)
        .map(of_a_change)
        .chain([Claim::new(weight, Scope::of_experiment(experiment), &tally)])
        .collect()
}
