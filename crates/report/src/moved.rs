//! Which metrics an experiment moves, and how much.

use bottomwell_results::Metric;
use itertools::Itertools;

use crate::{
    data::{ExperimentView, VariantView, horizon},
    headlines::importance,
    shift::Shift,
    words::Measured,
};

/// How much it matters that a headline is this in one variant and that in another. A share counts by its
/// points, and anything else by the part of it that changed.
pub(crate) fn weight(metric: &Metric, old: &VariantView<'_>, new: &VariantView<'_>) -> f64 {
    let never =
        metric.is_arrival().then(|| horizon(metric, old.figures).max(horizon(metric, new.figures)) + 1.0);
    let [Some(old), Some(new)] = [old, new].map(|it| it.figure(metric).map(|figure| figure.value).or(never))
    else {
        return 0.0;
    };
    let scale = if metric.is_share() { 1.0 } else { old.abs().max(new.abs()).max(f64::MIN_POSITIVE) };
    importance(metric) * (new - old).abs() / scale
}

/// Variants that differ only in the varied keys.
pub(crate) struct Group<'a> {
    pub(crate) name: String,
    pub(crate) variants: Vec<&'a VariantView<'a>>,
}

impl<'a> Group<'a> {
    /// A metric against a key whose values are numbers, in their order.
    pub(crate) fn points(&self, key: &str, metric: &Metric) -> Vec<(f64, Measured)> {
        let points =
            self.variants.iter().filter_map(|variant| variant.number_on(key).zip(variant.figure(metric)));
        points.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect()
    }

    /// Two of it whose intervals do not meet, if there are any.
    fn furthest_apart(&self, metric: &Metric) -> Option<(&'a VariantView<'a>, &'a VariantView<'a>)> {
        let known =
            || self.variants.iter().filter_map(|&variant| Some((variant, variant.figure(metric)?.interval?)));
        let (lowest, (_, high)) = known().min_by(|(_, a), (_, b)| a.1.total_cmp(&b.1))?;
        let (highest, (low, _)) = known().max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))?;
        (high < low).then_some((lowest, highest))
    }
}

impl<'a> ExperimentView<'a> {
    /// The variants, by their values on every axis but the varied keys.
    pub(crate) fn groups(&'a self) -> Vec<Group<'a>> {
        let keys = self.varied_keys();
        let name =
            |variant: &&VariantView<'a>| self.naming.name(variant.stored, |axis| !keys.contains(&axis));
        let mut by_name = self.variants.iter().into_group_map_by(name);
        let group = |name: String| Some(Group { variants: by_name.remove(&name)?, name });
        self.variants.iter().map(|variant| name(&variant)).filter_map(group).collect()
    }

    /// The headlines that the varied keys, or else the variants, surely move: the most moved first. A
    /// wall's own key is about that wall above all.
    pub(crate) fn moved(&'a self) -> Vec<Metric> {
        let keys = self.varied_keys();
        let groups = if keys.is_empty() { Vec::new() } else { self.groups() };
        let mut paired = self.compared();
        paired.retain(|(variant, baseline)| {
            keys.is_empty() || keys.iter().any(|key| variant.value_on(key) != baseline.value_on(key))
        });
        let is_own = |id: &str| keys.iter().any(|key| key.starts_with(&format!("walls.{id}.")));
        let weighed = |metric: Metric| {
            let is_sure = |variant: &VariantView<'_>| {
                Shift::of(&metric, variant.figures).is_some_and(|it| it.comparison.is_change())
            };
            let sure = paired.iter().copied().filter(|(variant, _)| is_sure(variant));
            let apart = groups.iter().filter_map(|group| group.furthest_apart(&metric));
            let most = sure.chain(apart).map(|(a, b)| weight(&metric, a, b)).fold(0.0, f64::max);
            let leads = matches!(&metric, Metric::Wall(id, _) if is_own(id));
            (most > 0.0).then_some((if leads { f64::INFINITY } else { most }, metric))
        };
        let moved = self.headlines().into_iter().filter_map(weighed).sorted_by(|a, b| b.0.total_cmp(&a.0));
        moved.map(|(_, metric)| metric).collect()
    }
}
