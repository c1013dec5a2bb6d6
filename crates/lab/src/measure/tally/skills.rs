//! What each skill was worth where careers bought it.

use bottomwell_core::{Skill, SkillTree};
use bottomwell_results::rows::{Comparison, Context, RankValue, SkillLimits, SkillValue};
use bottomwell_results::{Metric, Number};

use super::summary::comparison;
use crate::{
    measure::{Method, VariantRuns},
    play::{Appraisal, Batch, Study, Variant},
    stats::{Arrivals, Sums},
};

#[derive(Clone, Debug, Default)]
struct OfSkill {
    /// Each metric with the skill, paired with the same without it.
    gains: [Sums; Appraisal::METRICS],
    worth: Sums,
    /// Its worth over its cost, paired with the baseline's.
    returned: Sums,
    runs_saved: Sums,
    counted_with: String,
    capped_by: String,
    /// Each rank that is left to buy, from the lowest.
    ranks: Vec<OfRank>,
}

#[derive(Clone, Debug, Default)]
struct OfRank {
    /// Its worth, paired with the repeat money of a run without it.
    worth: Sums,
    returned: Sums,
    run: Arrivals,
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
    pub(crate) fn add_batch(&mut self, study: &Study<'_>, batch: &Batch, index: usize) {
        for (_, cells) in batch.units() {
            self.add(VariantRuns::of(study, cells, index), None);
        }
    }

    pub(super) fn add(&mut self, own: VariantRuns<'_>, baseline: Option<VariantRuns<'_>>) {
        let skills = own.variant.balance.tree().skills();
        for (index, (tally, skill)) in self.0.iter_mut().zip(skills).enumerate() {
            let purchases: Vec<_> = own.purchases(&skill.id).collect();
            let mean_of = |value: &dyn Fn(&Appraisal) -> f64| {
                [purchases.iter().map(|it| value(it)).sum(), purchases.len() as f64]
            };
            for (metric, sums) in tally.gains.iter_mut().enumerate() {
                sums.add(mean_of(&|it| it.means(metric)[0]), mean_of(&|it| it.means(metric)[1]));
            }
            tally.worth.add(mean_of(&Appraisal::worth), [0.0; 2]);
            tally.runs_saved.add(mean_of(&|it| it.runs_saved as f64), [0.0; 2]);
            let returned = |side: VariantRuns<'_>| side.worth_and_cost(&skill.id);
            tally.returned.add(returned(own), baseline.map_or([0.0; 2], returned));
            let mut bought_after = (1..).zip(own.runs).flat_map(|(number, run)| {
                run.career.bought.iter().filter(move |&&bought| bought == index).map(move |_| number)
            });
            for (nth, rank) in tally.ranks.iter_mut().enumerate() {
                let terms =
                    |of: &dyn Fn(&Appraisal) -> [f64; 2]| purchases.get(nth).map_or([0.0; 2], |it| of(it));
                rank.worth.add(terms(&|it| [it.worth(), 1.0]), terms(&|it| [it.means(0)[1], 1.0]));
                rank.returned.add(terms(&|it| [it.worth(), it.cost as f64]), [0.0; 2]);
                rank.run.add(bought_after.next(), own.runs.len() as u64 + 1);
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
                let returned = tally.returned.estimate(false);
                rows.push(RankValue {
                    skill: skill.id.clone(),
                    rank,
                    is_bought: tally.worth.units_with_a_value() > 0.0,
                    run_p50: tally.run.percentile(50).if_finite().value,
                    payback_runs: Method::Inverse.apply(returned).if_finite().value,
                    verdict: SkillLimits::USUAL.judge(
                        tally.worth.estimate(false),
                        tally.worth.partner(),
                        returned,
                    ),
                });
            }
        }
        rows
    }

    pub(crate) fn rows(&self, variant: &Variant, limits: SkillLimits) -> Vec<SkillValue> {
        let mut rows = Vec::new();
        let skills = variant.balance.tree().skills().iter().zip(&self.0);
        for (skill, tally) in skills.filter(|(skill, _)| skill.id != SkillTree::START) {
            let worth = tally.worth.estimate(false);
            let returned = tally.returned.estimate(false);
            let [_, purchases] = tally.worth.totals();
            let [_, paid] = tally.returned.totals();
            let has_mean_cost = purchases > 0.0 && tally.counted_with.is_empty();
            rows.extend(Appraisal::metrics().zip(&tally.gains).map(|(metric, gain)| SkillValue {
                skill: skill.id.clone(),
                cost: if has_mean_cost { (paid / purchases).round() as u64 } else { skill.cost },
                context: Context::Career,
                metric: metric.to_string(),
                gain: gain.difference(false).0,
                payback_runs: Method::Inverse.apply(returned).if_finite(),
                without: gain.partner(),
                verdict: limits.judge(worth, tally.gains[0].partner(), returned),
                capped_by: tally.capped_by.clone(),
                counted_with: tally.counted_with.clone(),
                worth,
                runs_saved: tally.runs_saved.estimate(false),
                purchases: Some(purchases as u64),
                against_baseline: match metric {
                    Metric::Mean(Number::RepeatMoney) => comparison(&tally.returned, false),
                    _ => Comparison::default(),
                },
            }));
        }
        rows
    }
}
