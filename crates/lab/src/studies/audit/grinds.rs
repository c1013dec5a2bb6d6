//! Purchases, and first breaks of walls, that come only after a long lull.

use bottomwell_document::Result;
use bottomwell_results::rows::{DeadEnd, DeadEndKind, Grind};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Audit, Sample, dead_ends::LONG_CAREER_RUNS};
use crate::play::{Policy, Run, Variant, in_minutes, seeds};

/// It is odd, so that one of them is the median.
const CAREERS: usize = 7;

impl Audit<'_> {
    /// From the longest. What is a dead end is not told again.
    pub(super) fn grinds(&self, dead_ends: &[DeadEnd]) -> Result<Vec<Grind>> {
        let variant = self.variant;
        let is_over = |runs: &[Run]| variant.has_everything(runs) || runs.len() >= LONG_CAREER_RUNS;
        // No other policy gets to its next purchase sooner.
        let lulls_in = |nth| {
            let seed = seeds::of_career(&self.sample(Sample::Long), nth as u64);
            Ok(long_lulls(variant, &self.career(&Policy::Cheapest, seed, is_over)?))
        };
        let lulls: Vec<_> = (0..CAREERS).into_par_iter().map(lulls_in).collect::<Result<_>>()?;
        let by_their_ends =
            lulls.into_iter().flatten().into_group_map_by(|it| (it.kind, it.id.clone(), it.rank));
        let longest_first = |a: &Grind, b: &Grind| {
            b.minutes.total_cmp(&a.minutes).then(a.id.cmp(&b.id)).then(a.rank.cmp(&b.rank))
        };
        let medians = by_their_ends
            .into_values()
            .filter_map(|all| all.into_iter().sorted_by(longest_first).nth(CAREERS / 2));
        let is_told = |grind: &Grind| dead_ends.iter().any(|it| it.kind == grind.kind && it.id == grind.id);
        Ok(medians.filter(|grind| !is_told(grind)).sorted_by(longest_first).collect())
    }
}

/// The lulls of one career that are over the limit, each named for what ends it, or would.
fn long_lulls(variant: &Variant, runs: &[Run]) -> Vec<Grind> {
    let mut lulls = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let (before, is_open) = (&runs[..index], !variant.ends_a_lull(&runs[..=index]));
        if is_open && index + 1 < runs.len() {
            continue;
        }
        let minutes = variant.minutes_of_lull(before) + in_minutes(run.span_ms() as f64);
        if minutes <= Grind::LIMIT_MINUTES {
            continue;
        }
        let awaited = variant.awaited_under(&Policy::Cheapest, before);
        let has_broken = run.career.walls_broken > variant.standing_after(before).walls_broken;
        let lull = Grind { minutes, at_least: Some(is_open), ..Grind::default() };
        match (awaited.skill.filter(|_| !has_broken), awaited.wall) {
            (Some((skill, price)), _) => {
                let skill = &variant.balance.tree().skills()[skill];
                let rank = Some(variant.progress_after(before).rank(skill) + 1);
                lulls.push(Grind {
                    kind: DeadEndKind::Skill,
                    id: skill.id.clone(),
                    rank,
                    price: Some(price),
                    ..lull
                });
            }
            (None, Some(wall)) => {
                let id = variant.balance.rules().walls[wall].id.clone();
                lulls.push(Grind { kind: DeadEndKind::Wall, id, ..lull });
            }
            (None, None) => {}
        }
    }
    lulls
}
