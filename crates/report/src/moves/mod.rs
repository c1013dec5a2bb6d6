//! What moved from each baseline to each variant. This ranking is the only one, and every output follows it.

mod shift;

use bottomwell_document::split_key;
use bottomwell_results::{
    Figures,
    Metric::{self, Income, Mean, Milestone, QuitRate, Rows, TopOutRate, Wall},
    MilestoneMeasure,
    Number::{Coins, Depth, Lines, Money, Ore, Score},
    RowMeasure, Table,
};
use itertools::Itertools;

pub(crate) use self::shift::{Shift, ShiftFigures, Standing, as_its_name, value_in_words};
use crate::{
    view::{ExperimentView, Group, VariantView},
    words::known,
};

/// If no more walls and skills than this were edited, their own figures are told even if they may be noise.
const FEW_ENTRIES: usize = 6;

/// How much a change in a headline counts, for its size. Those that count for 1 or more are the chief ones.
fn importance(metric: &Metric) -> f64 {
    match metric {
        Milestone(id, _) if id == "first_skill" => 0.5,
        Income | Mean(Money) | TopOutRate | QuitRate | Wall(..) | Milestone(..) => 2.0,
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
    pub(crate) is_edited: bool,
}

impl<'a> Move<'a> {
    /// Those of some experiments: the sure ones, from the weightiest, and then those of an edited wall or skill that
    /// may be noise.
    pub(crate) fn ranked(experiments: impl IntoIterator<Item = &'a ExperimentView<'a>>) -> Vec<Self> {
        let mut moves = Vec::new();
        for experiment in experiments {
            let (edited, headlines) = (experiment.edited_entries(), experiment.headlines());
            for pair in experiment.pairs() {
                let shifts = shifts_worth_telling(pair.map(|variant| variant.figures), &headlines, &edited);
                moves.extend(shifts.into_iter().map(|shift| Self {
                    is_edited: is_of_any(&shift.metric, &edited),
                    experiment,
                    pair,
                    shift,
                }));
            }
        }
        let weight = |it: &Self| weight(&it.shift.metric, it.shift.values);
        moves.sort_by(|a, b| b.is_sure().cmp(&a.is_sure()).then(weight(b).total_cmp(&weight(a))));
        moves
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.shift.is_sure()
    }

    pub(crate) fn figures(&self) -> ShiftFigures {
        self.shift.figures(self.pair[1].design)
    }

    /// Whether players would feel it as better. None if it may be noise, or if they would not feel it either way.
    pub(crate) fn is_better(&self) -> Option<bool> {
        let wants_more = match &self.shift.metric {
            _ if !self.is_sure() => return None,
            Milestone(_, MilestoneMeasure::ReachedRate) => true,
            TopOutRate | QuitRate | Milestone(..) => false,
            Income | Wall(..) | Rows(RowMeasure::Ore | RowMeasure::Coins) => true,
            Mean(Money | Depth | Ore | Coins | Score) => true,
            _ => return None,
        };
        Some(wants_more == self.shift.is_rise())
    }
}

/// The headlines that surely moved or, if none did, any other figure that did; and the figures of what was `edited`.
fn shifts_worth_telling(sides: [&Figures; 2], headlines: &[Metric], edited: &[String]) -> Vec<Shift> {
    let new = sides[1];
    let of_milestone = |id: &String| [new.arrival(id), Metric::reached_rate(id)];
    let shifts_of =
        |metrics: Vec<Metric>| metrics.into_iter().unique().filter_map(|it| Shift::of(&it, sides));
    let mut shifts =
        shifts_of(headlines.iter().cloned().chain(edited.iter().flat_map(of_milestone)).collect())
            .collect_vec();

    let ids = || new.milestones.iter().map(|row| &row.id);
    let of_walls = new.wall_summary.iter().map(|row| Metric::break_rate(&row.wall));
    let others =
        new.summary.iter().map(|row| row.metric.clone()).chain(of_walls).chain(ids().flat_map(of_milestone));
    for metrics in [others.collect(), ids().map(|id| Metric::median_run(id)).collect()] {
        if !shifts.iter().any(Shift::is_sure) {
            shifts.extend(shifts_of(metrics).filter(Shift::is_sure));
        }
    }
    let is_worth_telling = |shift: &Shift| match &shift.metric {
        // A mean wait counts the careers that never get there, so it adds nothing to a share that says the same.
        Milestone(id, _) if shift.is_mean_wait => {
            let share = Shift::of(&Metric::reached_rate(id), sides);
            shift.is_sure()
                && !share.is_some_and(|share| share.is_sure() && share.is_rise() != shift.is_rise())
        }
        _ if shift.is_sure() => true,
        // One row is enough to show that an edit did little: the median if there is one, or else the share.
        Milestone(id, _) if edited.contains(id) => {
            let has_median = |it: Shift| !it.is_mean_wait && it.values[1].is_finite();
            shift.metric.is_arrival() == Shift::of(&new.arrival(id), sides).is_some_and(has_median)
        }
        metric => is_of_any(metric, edited),
    };
    shifts.retain(is_worth_telling);
    shifts
}

/// Whether a metric is of a wall or a skill that has one of these ids.
pub(crate) fn is_of_any(metric: &Metric, ids: &[String]) -> bool {
    matches!(metric, Wall(id, _) | Milestone(id, _) if ids.contains(id))
}

/// The values of a metric in two variants of a group whose intervals do not meet, if there are any.
fn furthest_apart(group: &Group<'_>, metric: &Metric) -> Option<[f64; 2]> {
    let all = || {
        group.variants.iter().filter_map(|variant| variant.figure(metric)).filter(|it| it.interval.is_some())
    };
    let lowest = all().min_by(|a, b| a.high().total_cmp(&b.high()))?;
    let highest = all().max_by(|a, b| a.low().total_cmp(&b.low()))?;
    (lowest.high() < highest.low()).then_some([lowest.value, highest.value])
}

/// A share counts by its points, and anything else by the part of it that changed.
fn weight(metric: &Metric, [old, new]: [f64; 2]) -> f64 {
    let scale = if metric.is_share() { 1.0 } else { old.abs().max(new.abs()) };
    known(importance(metric) * (new - old).abs() / scale).unwrap_or(0.0)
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
            let ids = walls.chain(["all_skills", "first_skill"]);
            let arrivals = ids.flat_map(|id| [first.arrival(id), Metric::reached_rate(id)]);
            let quits = self.stored.has(Table::Quits).then_some(QuitRate);
            [first.income()].into_iter().chain(quits).chain(of_runs).chain(arrivals).collect()
        } else {
            [Mean(Money)].into_iter().chain(of_runs).chain(walls.map(Metric::break_rate)).collect()
        }
    }

    /// The headlines that its varied keys surely move, in the order of the ranking. With no such key, they are those
    /// that its variants move.
    pub(crate) fn moved_headlines(&self) -> Vec<Metric> {
        let keys = self.varied_keys();
        let mut pairs = self.pairs();
        pairs.retain(|[old, new]| {
            keys.is_empty() || keys.iter().any(|key| old.value_on(key) != new.value_on(key))
        });
        // Variants are paired along only one axis, so what another key does shows only in their own intervals.
        let groups = if keys.is_empty() { Vec::new() } else { self.groups() };
        let weighed = |metric: Metric| {
            let shifts =
                pairs.iter().filter_map(|pair| Shift::of(&metric, pair.map(|variant| variant.figures)));
            let paired =
                shifts.filter(|shift| shift.is_sure() && !shift.is_mean_wait).map(|shift| shift.values);
            let apart = groups.iter().filter_map(|group| furthest_apart(group, &metric));
            let most = paired.chain(apart).map(|values| weight(&metric, values)).max_by(f64::total_cmp)?;
            Some((most, metric))
        };
        let moved = self.headlines().into_iter().filter_map(weighed);
        moved.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(.., metric)| metric).collect()
    }

    /// The metrics that must be known to be steady before it is said that nothing moved.
    pub(crate) fn chief_headlines(&self) -> Vec<Metric> {
        self.headlines().into_iter().filter(|metric| importance(metric) >= 1.0).collect()
    }

    /// The first of a variant's chief headlines whose change the sample can neither show nor rule out.
    pub(crate) fn first_unsettled(&self, pair: [&VariantView<'_>; 2]) -> Option<Shift> {
        let sides = pair.map(|variant| variant.figures);
        let mut shifts = self.chief_headlines().into_iter().filter_map(|metric| Shift::of(&metric, sides));
        shifts.find(|shift| shift.standing == Standing::Unsettled)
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
