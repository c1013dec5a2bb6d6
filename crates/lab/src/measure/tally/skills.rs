//! What each skill was worth where careers bought it.

use bottomwell_core::{Skill, SkillTree};
use bottomwell_results::rows::{Comparison, Context, RankValue, SkillLimits, SkillValue};
use bottomwell_results::{Metric, Number};

use super::worth::{WorthTally, mean_terms};
use crate::{
    measure::VariantRuns,
    play::{Appraisal, Batch, Lineup, Moment, Variant, in_minutes},
    stats::{Arrivals, Sums},
};

#[derive(Clone, Debug, Default)]
struct OfSkill {
    /// Each metric with the skill, paired with the same without it.
    gains: [Sums; Appraisal::METRICS],
    worth: WorthTally,
    runs_saved: Sums,
    counted_with: String,
    capped_by: String,
    /// Each rank that is left to buy, from the lowest.
    ranks: Vec<OfRank>,
}

#[derive(Clone, Debug, Default)]
struct OfRank {
    worth: WorthTally,
    run: Arrivals,
    ms: Arrivals,
}

/// One entry for each skill of a variant's tree; none if it does not value them.
#[derive(Clone, Debug, Default)]
pub(crate) struct SkillTally(Vec<OfSkill>);

impl SkillTally {
    pub(crate) fn new(variant: &Variant) -> Self {
        let of_skill = |skill: &Skill| {
            let left = skill.ranks - variant.start.rank(skill);
            OfSkill { ranks: vec![OfRank::default(); left as usize], ..OfSkill::default() }
        };
        Self(variant.balance.tree().skills().iter().filter(|_| variant.values_skills).map(of_skill).collect())
    }

    /// Takes in the careers of the variant with this index.
    pub(crate) fn add_batch(&mut self, lineup: &Lineup<'_>, batch: &Batch, index: usize) {
        for (_, cells) in batch.units() {
            self.add(VariantRuns::of(lineup, cells, index), None);
        }
    }

    pub(super) fn add(&mut self, own: VariantRuns<'_>, baseline: Option<VariantRuns<'_>>) {
        let skills = own.variant.balance.tree().skills();
        for (index, (tally, skill)) in self.0.iter_mut().zip(skills).enumerate() {
            let purchases: Vec<_> = own.purchases(&skill.id).collect();
            for (metric, sums) in tally.gains.iter_mut().enumerate() {
                let [with, without] = [0, 1].map(|side| mean_terms(&purchases, |it| it.means(metric)[side]));
                sums.add_dealt(own.stratum, with, without);
            }
            let of_baseline: Vec<_> =
                baseline.into_iter().flat_map(|side| side.purchases(&skill.id)).collect();
            tally.worth.add(own.stratum, &purchases, &of_baseline);
            tally.runs_saved.add_dealt(
                own.stratum,
                mean_terms(&purchases, |it| it.runs_saved as f64),
                [0.0; 2],
            );
            let mut bought_at = own.runs.iter().enumerate().flat_map(|(nth, run)| {
                let ranks = run.career.bought.iter().filter(move |&&bought| bought == index);
                ranks.map(move |_| Moment::after(&own.runs[..=nth]))
            });
            for (nth, rank) in tally.ranks.iter_mut().enumerate() {
                rank.worth.add(own.stratum, purchases.get(nth..=nth).unwrap_or_default(), &[]);
                let moment = bought_at.next();
                rank.run.add(moment.map(|at| at.run), own.end().run + 1);
                rank.ms.add(moment.map(|at| at.ms), own.end().ms);
            }
            for purchase in purchases {
                let paid = &skills[purchase.skills[0]].id;
                if *paid != skill.id {
                    tally.counted_with.clone_from(paid);
                }
                if tally.capped_by.is_empty() {
                    tally.capped_by.clone_from(&purchase.capped_by);
                }
            }
        }
    }

    pub(super) fn ranks(&self, variant: &Variant) -> Vec<RankValue> {
        let mut rows = Vec::new();
        for (skill, tally) in variant.balance.tree().skills().iter().zip(&self.0) {
            for (rank, tally) in (variant.start.rank(skill) + 1..).zip(&tally.ranks) {
                rows.push(RankValue {
                    skill: skill.id.clone(),
                    rank,
                    is_bought: tally.worth.purchases_and_cost()[0] > 0.0,
                    run_p50: tally.run.percentile(50).if_finite().value,
                    minutes_p50: in_minutes(tally.ms.percentile(50).if_finite().value),
                    payback_runs: tally.worth.per_run.payback().value,
                    payback_min: tally.worth.per_minute.payback().value,
                    verdict: tally.worth.verdict(SkillLimits::USUAL),
                });
            }
        }
        rows
    }

    pub(crate) fn rows(&self, variant: &Variant, limits: SkillLimits) -> Vec<SkillValue> {
        let mut rows = Vec::new();
        let skills = variant.balance.tree().skills().iter().zip(&self.0);
        for (skill, tally) in skills.filter(|(skill, _)| skill.id != SkillTree::START) {
            let [purchases, paid] = tally.worth.purchases_and_cost();
            let has_mean_cost = purchases > 0.0 && tally.counted_with.is_empty();
            rows.extend(Appraisal::metrics().zip(&tally.gains).map(|(metric, gain)| SkillValue {
                skill: skill.id.clone(),
                cost: if has_mean_cost { (paid / purchases).round() as u64 } else { skill.cost },
                context: Context::Career,
                metric: metric.clone(),
                gain: gain.difference(false).0,
                payback_runs: tally.worth.per_run.payback(),
                payback_min: tally.worth.per_minute.payback(),
                without: gain.partner(),
                verdict: tally.worth.verdict(limits),
                capped_by: tally.capped_by.clone(),
                counted_with: tally.counted_with.clone(),
                worth: tally.worth.per_run.added(),
                worth_per_min: tally.worth.per_minute.added(),
                runs_saved: tally.runs_saved.estimate(false),
                purchases: Some(purchases as u64),
                against_baseline: match metric {
                    Metric::Mean(Number::RepeatMoney) => tally.worth.against_baseline(),
                    _ => Comparison::default(),
                },
            }));
        }
        rows
    }
}
