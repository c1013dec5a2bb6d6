//! Findings about how much the choice of model matters.

use bottomwell_results::{
    Metric, Number,
    rows::{PickKind, WallSummary},
};
use itertools::Itertools;

use super::{Fact, Finding, Untold, at_most, worst_case};
use crate::{
    data::{ExperimentView, Member, VariantView},
    headlines::rank,
    shift::Shift,
    words::known,
};

const MOST_DISAGREEMENTS: usize = 5;
/// A member with fewer games or careers than this may have missed a wall by luck.
const FEWEST_FOR_NEVER: u64 = 30;

/// For each comparison in which a headline surely rose for one member and surely fell for another.
pub(super) fn disagreements<'a>(data: &'a ExperimentView<'a>) -> Vec<Finding<'a>> {
    let headlines = data.must_be_steady();
    let finding = |(variant, baseline): (&'a VariantView<'a>, &'a VariantView<'a>)| {
        let of_member = |member: &'a Member| {
            let told = Shift::all_sure(&member.figures)
                .into_iter()
                .filter(|shift| headlines.contains(&shift.metric));
            told.map(move |shift| (member, shift))
        };
        let mut shifts = variant
            .members
            .iter()
            .flat_map(of_member)
            .sorted_by_key(|(_, shift)| rank(&shift.metric))
            .collect_vec();
        let is_disputed = |metric: &Metric| {
            !shifts.iter().filter(|(_, it)| it.metric == *metric).map(|(_, it)| it.is_rise()).all_equal()
        };
        let metric = shifts.iter().map(|(_, shift)| shift.metric.clone()).find(is_disputed)?;
        shifts.retain(|(_, shift)| shift.metric == metric);
        Some(Finding::about(variant, Fact::Disagreement { baseline, shifts }, None))
    };
    // Against another player, members differ by being different players, which is no news.
    let compared =
        data.compared().into_iter().filter(|(variant, baseline)| variant.player() == baseline.player());
    at_most(compared.filter_map(finding).collect(), MOST_DISAGREEMENTS, Untold::Disagreements)
}

/// For each wall that is the first which some member never breaks.
pub(super) fn never_past<'a>(data: &'a ExperimentView<'a>) -> Vec<Finding<'a>> {
    let finding = |wall: &'a str| {
        worst_case(data, |variant| {
            let members = first_unbroken(variant).filter(|(_, row)| row.wall == wall).collect_vec();
            let example = variant.example_where(|pick| {
                pick.kind == PickKind::Stall
                    && pick.wall == wall
                    && members.iter().any(|(it, _)| it.name == pick.member)
            });
            let share: f64 = members.iter().map(|(member, _)| member.share).sum();
            (!members.is_empty())
                .then(|| (share, Finding::about(variant, Fact::NeverPast { wall, members }, example)))
        })
    };
    data.variants
        .iter()
        .flat_map(first_unbroken)
        .map(|(_, row)| row.wall.as_str())
        .unique()
        .filter_map(finding)
        .collect()
}

/// Each member that never breaks some wall, with the first such wall.
fn first_unbroken<'a>(variant: &'a VariantView<'a>) -> impl Iterator<Item = (&'a Member, &'a WallSummary)> {
    let is_unbroken = |row: &&WallSummary| variant.has_standing(&row.wall) && row.broken == 0;
    variant
        .members
        .iter()
        .filter(|member| member.figures.units() >= FEWEST_FOR_NEVER)
        .filter_map(move |member| Some((member, member.figures.wall_summary.iter().find(is_unbroken)?)))
}

/// How far apart the first crowd's members are in what they earn.
pub(super) fn span<'a>(data: &'a ExperimentView<'a>) -> Option<Finding<'a>> {
    let variant = data.judged().find(|variant| !variant.members.is_empty())?;
    let money = |member: &'a Member| {
        Some((member, known(member.figures.compared(&Metric::Mean(Number::Money))?.0.value)?))
    };
    let means = variant.members.iter().filter_map(money).sorted_by(|a, b| a.1.total_cmp(&b.1));
    let [least, .., most] = *means.as_slice() else { return None };
    Some(Finding::about(variant, Fact::MemberSpan([least, most]), None))
}
