//! What got better and worse from one design to another.

use std::collections::HashSet;

use bottomwell_document::split_key;
use bottomwell_results::{
    Metric, Number, Outcome, RowMeasure, key_name,
    rows::{KeyChange, MilestoneKind},
};
use itertools::Itertools;

use crate::{
    data::{ExperimentView, VariantView, arrival},
    moved::weight,
    shift::{Shift, value_in_words},
    standing::Standing,
    words::{capitalised, listed},
};

/// If no more walls, or skills, than this were edited, their own figures come first.
const FEW_ENTRIES: usize = 3;

/// What `better` and `worse` mean.
pub(crate) const KEY_TO_MOVES: &str = "Better and worse are as a player would feel them: more pay, more walls broken, fewer top-outs, and less waiting.";

/// One figure of one variant, in both designs.
pub(crate) struct Move {
    pub(crate) what: String,
    /// Its variant and its experiment.
    pub(crate) whose: String,
    pub(crate) old: String,
    pub(crate) new: String,
    pub(crate) shift: Shift,
    /// Whether it is of a wall or a skill that was edited.
    is_edited: bool,
    weight: f64,
}

impl Move {
    /// Those of a comparison, the weightiest first. One that may be noise is among them only if its wall or skill
    /// was edited, or if nothing surely moved.
    pub(crate) fn all<'a>(outcome: &Outcome, all: &'a [ExperimentView<'a>]) -> Vec<Self> {
        if !outcome.manifest.is_comparison {
            return Vec::new();
        }
        let edited = ["walls", "skills"].map(|list| edited_entries(outcome, list)).concat();
        let pairs = || all.iter().flat_map(|data| data.compared().into_iter().map(move |pair| (data, pair)));
        let mut moves = Vec::new();
        for (data, pair) in pairs() {
            let is_told = |kind, id: &String| kind != MilestoneKind::Skill || edited.contains(id);
            let milestones = pair.0.figures.milestones.iter().filter(|row| is_told(row.kind, &row.id));
            let metrics = data
                .must_be_steady()
                .into_iter()
                .chain(milestones.map(|row| arrival(&row.id, pair.0.figures)));
            // The last wall is told by its own name.
            let metrics =
                metrics.filter(|metric| !matches!(metric, Metric::Milestone(id, _) if id == "all_walls"));
            moves.extend(metrics.unique().filter_map(|metric| Self::of(&metric, data, pair, &edited)));
        }
        if !moves.iter().any(Self::is_sure) {
            for (data, pair) in pairs() {
                let lesser = Shift::all_sure(pair.0.figures).into_iter();
                moves.extend(lesser.filter_map(|shift| Self::of(&shift.metric, data, pair, &edited)));
            }
        }
        let has_sure = moves.iter().any(Self::is_sure);
        let is_usual = |metric: &Metric| {
            matches!(metric, Metric::Income | Metric::Mean(Number::Money) | Metric::Rows(_))
        };
        moves.retain(|it| it.is_sure() || it.is_edited || !has_sure && is_usual(&it.shift.metric));
        let order = |it: &Self| (!it.is_edited, !it.is_sure());
        moves.sort_by(|a, b| order(a).cmp(&order(b)).then(b.weight.total_cmp(&a.weight)));
        // Each figure is told for one variant before any is told for a second.
        let mut told = HashSet::new();
        let (firsts, repeats): (Vec<_>, Vec<_>) =
            moves.into_iter().partition(|it| told.insert(it.what.clone()));
        firsts.into_iter().chain(repeats).collect()
    }

    fn of<'a>(
        metric: &Metric,
        data: &ExperimentView<'a>,
        (new, old): (&VariantView<'a>, &VariantView<'a>),
        edited: &[String],
    ) -> Option<Self> {
        let shift = Shift::of(metric, new.figures)?;
        let is_edited =
            matches!(metric, Metric::Wall(id, _) | Metric::Milestone(id, _) if edited.contains(id));
        // Only the new design has the name of an entry that it adds.
        let names = if is_edited { &data.experiment.data_of(new.stored) } else { new.names() };
        let experiment =
            if data.is_one_of_several { format!("{}: ", data.experiment.name) } else { String::new() };
        Some(Self {
            what: metric.label(names),
            whose: experiment + &data.name_on_both_sides(new),
            old: value_in_words(metric, old.figures).unwrap_or_else(|| "none".into()),
            new: value_in_words(metric, new.figures)?,
            weight: weight(metric, old, new),
            is_edited,
            shift,
        })
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.shift.standing == Standing::Changed
    }

    /// None if it may be noise, or if players would not feel it either way.
    pub(crate) fn is_better(&self) -> Option<bool> {
        let wants_more = match &self.shift.metric {
            _ if !self.is_sure() => return None,
            Metric::TopOutRate | Metric::Milestone(..) => false,
            Metric::Income | Metric::Wall(..) | Metric::Rows(RowMeasure::Ore | RowMeasure::Coins) => true,
            Metric::Mean(Number::Money | Number::Depth | Number::Ore | Number::Coins | Number::Score) => true,
            _ => return None,
        };
        Some(wants_more == self.shift.is_rise())
    }

    /// `better`, `worse`, or why it is neither.
    pub(crate) fn judgement(&self) -> &'static str {
        match (self.is_better(), self.shift.standing) {
            (Some(true), _) => "better",
            (Some(false), _) => "worse",
            _ if self.old == "none" => "new",
            (None, Standing::Changed) => "changed",
            (None, Standing::Steady) => "within noise",
            (None, Standing::Unsettled) => "too few to tell",
        }
    }

    /// What is to be said if a sure change does not show in its two values.
    pub(crate) fn hidden_change(&self) -> Option<&'static str> {
        (self.is_sure() && self.old == self.new).then_some(
            match (self.shift.metric.is_arrival(), self.shift.is_rise()) {
                (true, true) => "later on average",
                (true, false) => "sooner on average",
                (false, true) => "slightly higher",
                (false, false) => "slightly lower",
            },
        )
    }
}

/// The ids of the walls or skills that were edited or, if those are many, of the ones that were added.
fn edited_entries(outcome: &Outcome, list: &str) -> Vec<String> {
    let ids = |only_added: bool| {
        let id_of = |change: &KeyChange| match &split_key(&change.key)[..] {
            [of, id, key, ..] if of == list && (!only_added || key == "id") => Some(id.clone()),
            _ => None,
        };
        outcome.manifest.changes.iter().filter_map(id_of).unique().collect_vec()
    };
    Some(ids(false)).filter(|all| all.len() <= FEW_ENTRIES).unwrap_or_else(|| ids(true))
}

/// A sentence for the weightiest moves that are better, and one for those that are worse.
pub(crate) fn moves_in_words(moves: &[Move]) -> Vec<String> {
    let clause = |it: &Move| match it.hidden_change() {
        Some(how) => format!("{} {how} ({})", it.what, it.whose),
        None => format!("{} {} → {} ({})", it.what, it.old, it.new, it.whose),
    };
    let sentence = |judgement: &str| {
        let clauses = listed(moves.iter().filter(|it| it.judgement() == judgement).take(3).map(clause), 3);
        (!clauses.is_empty())
            .then(|| format!("{} for players, above all: {clauses}.", capitalised(judgement)))
    };
    ["better", "worse"].into_iter().filter_map(sentence).collect()
}

/// For each edited key that the plan varies, a sentence that says so.
pub(crate) fn edits_of_varied_keys(outcome: &Outcome, all: &[ExperimentView<'_>]) -> Vec<String> {
    let sentence = |key: &String| {
        let is_it = |axis: &&str| split_key(axis) == split_key(key);
        let data = all.iter().find(|data| data.naming.axes.iter().any(is_it))?;
        let name = key_name(&data.experiment.data, key);
        let [old, new] = data.sides();
        Some(format!(
            "The plan varies {name} itself, so “{}” plays the plan’s values in both the {old} and the {new} design.",
            data.experiment.name
        ))
    };
    outcome
        .manifest
        .changes
        .iter()
        .filter(|_| outcome.manifest.is_comparison)
        .filter_map(|change| sentence(&change.key))
        .collect()
}
