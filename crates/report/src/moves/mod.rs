//! What moved from each baseline to each variant. This ranking is the only one, and every output follows it.

mod shift;

use bottomwell_document::split_key;
use bottomwell_results::{
    Metric::{self, Income, Mean, Milestone, Rows, TopOutRate, Wall},
    Number::{Coins, Depth, Lines, Money, Ore, Score},
    RowMeasure,
};
use itertools::Itertools;

pub(crate) use self::shift::{Shift, Standing, reached_share, value_in_words};
use crate::view::{ExperimentView, Group, VariantView};

/// If no more walls and skills than this were edited, their own figures come first.
const FEW_ENTRIES: usize = 6;

/// How much a change in a headline counts, for its size. Those that count for 1 or more are the chief ones.
fn importance(metric: &Metric) -> f64 {
    match metric {
        Milestone(id, _) if id == "first_skill" => 0.5,
        Income | Mean(Money) | TopOutRate | Wall(..) | Milestone(..) => 2.0,
        Mean(Depth) | Rows(_) => 1.0,
        Mean(Score) => 0.3,
        _ => 0.5,
    }
}

/// One figure, in a baseline and in a variant.
pub(crate) struct Move<'a> {
    pub(crate) experiment: &'a ExperimentView<'a>,
    pub(crate) pair: [&'a VariantView<'a>; 2],
    pub(crate) shift: Shift,
    /// Whether it is of a wall or a skill that was edited or varied.
    is_edited: bool,
    /// How much it matters.
    weight: f64,
}

impl<'a> Move<'a> {
    /// Those of some experiments: first of what was edited, then the sure ones, and among those the weightiest. One
    /// that may be noise is among them only if its wall or skill was edited.
    pub(crate) fn ranked(experiments: impl IntoIterator<Item = &'a ExperimentView<'a>>) -> Vec<Self> {
        let mut moves = Vec::new();
        for experiment in experiments {
            let edited = experiment.edited_entries();
            let headlines = experiment.headlines();
            for pair in experiment.pairs() {
                let figures = pair[1].figures;
                let of_metric = |metric: &Metric| Self::of(metric, experiment, pair, &edited);
                let of_edited = edited.iter().map(|id| figures.arrival(id)).collect_vec();
                let mut own = headlines.iter().chain(&of_edited).unique().filter_map(of_metric).collect_vec();
                // Other figures are worth telling only if the headlines are known to be steady.
                if !own.iter().any(Self::is_sure) && experiment.first_unsettled(pair[1]).is_none() {
                    let arrivals = figures.milestones.iter().map(|row| figures.arrival(&row.id));
                    let others = arrivals.chain(figures.summary.iter().map(|row| row.metric.clone()));
                    own.extend(others.filter_map(|metric| of_metric(&metric)).filter(Self::is_sure));
                }
                moves.extend(own.into_iter().filter(|it| it.is_sure() || it.is_edited));
            }
        }
        let order = |it: &Self| (!it.is_edited, !it.is_sure());
        moves.sort_by(|a, b| order(a).cmp(&order(b)).then(b.weight.total_cmp(&a.weight)));
        moves
    }

    fn of(
        metric: &Metric,
        experiment: &'a ExperimentView<'a>,
        pair: [&'a VariantView<'a>; 2],
        edited: &[String],
    ) -> Option<Self> {
        let shift = Shift::of(metric, pair[1].figures)?;
        Some(Self {
            experiment,
            pair,
            shift,
            is_edited: is_of_any(metric, edited),
            weight: weight(metric, pair),
        })
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.shift.standing == Standing::Changed
    }

    /// Whether players would feel it as better. None if it may be noise, or if they would not feel it either way.
    pub(crate) fn is_better(&self) -> Option<bool> {
        let wants_more = match &self.shift.metric {
            _ if !self.is_sure() => return None,
            TopOutRate | Milestone(..) => false,
            Income | Wall(..) | Rows(RowMeasure::Ore | RowMeasure::Coins) => true,
            Mean(Money | Depth | Ore | Coins | Score) => true,
            _ => return None,
        };
        Some(wants_more == self.shift.is_rise())
    }
}

/// Whether a metric is of a wall or a skill that has one of these ids.
fn is_of_any(metric: &Metric, ids: &[String]) -> bool {
    matches!(metric, Wall(id, _) | Milestone(id, _) if ids.contains(id))
}

/// Two variants of a group whose intervals of a metric do not meet, if there are any.
fn furthest_apart<'a>(group: &Group<'a>, metric: &Metric) -> Option<[&'a VariantView<'a>; 2]> {
    let known =
        || group.variants.iter().filter_map(|&variant| Some((variant, variant.figure(metric)?.interval?)));
    let (lowest, (_, high)) = known().min_by(|(_, a), (_, b)| a.1.total_cmp(&b.1))?;
    let (highest, (low, _)) = known().max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))?;
    (high < low).then_some([lowest, highest])
}

/// A share counts by its points, and anything else by the part of it that changed.
fn weight(metric: &Metric, pair: [&VariantView<'_>; 2]) -> f64 {
    let [old_end, new_end] = pair.map(|variant| shift::horizon(metric, variant.figures));
    let never = metric.is_arrival().then(|| old_end.max(new_end) + 1.0);
    let value = |variant: &VariantView<'_>| variant.figure(metric).map(|figure| figure.value).or(never);
    let [Some(old), Some(new)] = pair.map(value) else { return 0.0 };
    let scale = if metric.is_share() { 1.0 } else { old.abs().max(new.abs()).max(f64::MIN_POSITIVE) };
    importance(metric) * (new - old).abs() / scale
}

impl ExperimentView<'_> {
    /// The metrics by which its variants are told apart.
    pub(crate) fn headlines(&self) -> Vec<Metric> {
        let of_runs = [TopOutRate, Mean(Depth), Mean(Ore), Mean(Coins), Mean(Lines), Mean(Score)];
        let walls = self.walls_met().into_iter();
        let first = self.variants[0].figures;
        if !self.stored.unit.is_played() {
            [RowMeasure::Ore, RowMeasure::Coins, RowMeasure::Holes, RowMeasure::Continuity].map(Rows).into()
        } else if self.has_careers() {
            let arrivals = walls.chain(["all_skills", "first_skill"]).map(|id| first.arrival(id));
            [first.income()].into_iter().chain(of_runs).chain(arrivals).collect()
        } else {
            [Mean(Money)].into_iter().chain(of_runs).chain(walls.map(Metric::break_rate)).collect()
        }
    }

    /// The headlines that its varied keys surely move, in the order of the ranking. With no such key, they are those
    /// that its variants move.
    pub(crate) fn moved_headlines(&self) -> Vec<Metric> {
        let (keys, edited) = (self.varied_keys(), self.edited_entries());
        let mut pairs = self.pairs();
        pairs.retain(|[old, new]| {
            keys.is_empty() || keys.iter().any(|key| old.value_on(key) != new.value_on(key))
        });
        // Variants are paired along only one axis, so what another key does shows only in their own intervals.
        let groups = if keys.is_empty() { Vec::new() } else { self.groups() };
        let weighed = |metric: Metric| {
            let is_sure = |[_, new]: &[&VariantView<'_>; 2]| {
                Shift::of(&metric, new.figures).is_some_and(|shift| shift.standing == Standing::Changed)
            };
            let apart = groups.iter().filter_map(|group| furthest_apart(group, &metric));
            let sure = pairs.iter().copied().filter(is_sure).chain(apart);
            let most = sure.map(|pair| weight(&metric, pair)).max_by(f64::total_cmp)?;
            Some((is_of_any(&metric, &edited), most, metric))
        };
        let moved = self.headlines().into_iter().filter_map(weighed);
        moved.sorted_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1))).map(|(.., metric)| metric).collect()
    }

    /// The metrics that must be known to be steady before it is said that nothing moved.
    pub(crate) fn chief_headlines(&self) -> Vec<Metric> {
        self.headlines().into_iter().filter(|metric| importance(metric) >= 1.0).collect()
    }

    /// The first of a variant's chief headlines whose change the sample can neither show nor rule out.
    pub(crate) fn first_unsettled(&self, variant: &VariantView<'_>) -> Option<Shift> {
        let shifts =
            self.chief_headlines().into_iter().filter_map(|metric| Shift::of(&metric, variant.figures));
        shifts.into_iter().find(|shift| shift.standing == Standing::Unsettled)
    }

    /// The ids of the walls and skills that were edited or varied or, if those are many, of the ones that were added.
    pub(crate) fn edited_entries(&self) -> Vec<String> {
        let keys: Vec<_> = match self.naming.side {
            Some(_) => self.outcome.manifest.changes.iter().map(|change| split_key(&change.key)).collect(),
            None => self.varied_keys().iter().map(|axis| split_key(axis.name())).collect(),
        };
        let ids = |only_added: bool| {
            let id_of = |path: &Vec<String>| match &path[..] {
                [list, id, key, ..]
                    if ["walls", "skills"].contains(&&**list)
                        && key != "name"
                        && (!only_added || key == "id") =>
                {
                    Some(id.clone())
                }
                _ => None,
            };
            keys.iter().filter_map(id_of).unique().collect_vec()
        };
        let all = ids(false);
        if all.len() <= FEW_ENTRIES { all } else { ids(true) }
    }
}
