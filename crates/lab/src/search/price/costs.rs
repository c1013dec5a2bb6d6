//! From what each purchase may cost to the numbers that a skill has.

use super::schedule::Purchase;
use crate::{
    design::round_number,
    play::{Policy, Variant},
};

/// No rank costs more than this many percent above the one before.
const STEEPEST_PERCENT: u64 = 400;

pub(super) struct Cost {
    /// An index into the tree.
    pub(super) skill: usize,
    pub(super) first: u64,
    /// None for a skill that is bought once.
    pub(super) growth_percent: Option<u64>,
}

/// The costs of the skills that are bought, in the tree's order.
pub(super) fn fitted(purchases: &[Purchase], mut budgets: Vec<f64>, variant: &Variant) -> Vec<Cost> {
    // Whoever shops by price would take a later purchase first, if it were the cheaper.
    if !matches!(variant.policy_asked_of(variant.mix.commonest()), Policy::InOrder(_)) {
        budgets = never_falling(&budgets);
    }
    let cost = |skill: usize| {
        let own = purchases.iter().zip(&budgets).filter(|(purchase, _)| purchase.skill == skill);
        let ranks: Vec<_> = own.map(|(purchase, budget)| (purchase.rank, budget.max(1.0))).collect();
        let (&(first_rank, first), &(last_rank, last)) = ranks.first().zip(ranks.last())?;
        let growth_percent = (ranks.len() > 1).then(|| {
            let percent = 100.0 * ((last / first).powf(1.0 / (last_rank - first_rank) as f64) - 1.0);
            (round_number(percent).round() as u64).min(STEEPEST_PERCENT)
        });
        let percent = growth_percent.unwrap_or(variant.balance.tree().skills()[skill].cost_growth_percent);
        let shares: f64 =
            ranks.iter().map(|(rank, _)| (1.0 + percent as f64 / 100.0).powi(*rank as i32 - 1)).sum();
        let total: f64 = ranks.iter().map(|(_, budget)| budget).sum();
        Some(Cost { skill, first: (round_number(total / shares).round() as u64).max(1), growth_percent })
    };
    (0..variant.balance.tree().skills().len()).filter_map(cost).collect()
}

/// The nearest values that never fall: each stretch that would is given its mean.
fn never_falling(values: &[f64]) -> Vec<f64> {
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for &value in values {
        let (mut sum, mut count) = (value, 1);
        while let Some(earlier) = pools.pop_if(|(total, size)| *total / *size as f64 > sum / count as f64) {
            sum += earlier.0;
            count += earlier.1;
        }
        pools.push((sum, count));
    }
    pools.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_lump_of_income_is_spread_over_the_purchases_after_it() {
        assert_eq!(super::never_falling(&[10.0, 50.0, 20.0, 20.0, 40.0]), [10.0, 30.0, 30.0, 30.0, 40.0]);
    }
}
