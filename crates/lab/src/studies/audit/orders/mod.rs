//! The best and the worst order of purchases, beside the built-in policies.

mod forecast;
mod model;
mod race;
mod search;
mod shop;

use bottomwell_document::Result;
use bottomwell_results::rows::{Needed, Order};
use itertools::Itertools;
pub(super) use race::Goal;

use self::{
    forecast::Wanted,
    race::{Finishes, MAX_RUNS_TO_A_GOAL, Race},
    search::OrderSearch,
    shop::{Purchases, Shop},
};
use super::{Audit, Sample};
use crate::play::{Policy, in_minutes};

/// No order is looked for in a tree with more purchases than this.
const MAX_PURCHASES: u64 = 1000;
/// The orders of the last `FINALISTS` rounds race one another in `FINAL_CAREERS` careers, before one of them is judged.
const FINALISTS: usize = 3;
const FINAL_CAREERS: u64 = 24;
/// A skill is tried in real careers if the forecast with it is this many times better than that without.
const MAY_BE_NEEDED: f64 = 1.08;

/// A policy as `--policy` takes it, with how its fresh careers went.
type Judged = (String, Finishes);

/// The rows of `orders.csv` and of `needed.csv`.
type OrderRows = (Vec<Order>, Vec<Needed>);

impl Audit<'_> {
    /// The orders that were found, or why none is looked for.
    pub(super) fn find_orders(&self, goal: &Goal) -> Result<Result<OrderRows, String>> {
        let give_up = |why: String| Ok(Err(why));
        let purchases = self.variant.skills_in_all() - self.variant.standing_at_start().skills_owned;
        if purchases > MAX_PURCHASES {
            return give_up(format!("there are {purchases} purchases, and the limit is {MAX_PURCHASES}"));
        }
        let Some(race) = Race::new(self, goal)? else {
            return give_up(format!(
                "most `cheapest` careers do not get to the goal in {MAX_RUNS_TO_A_GOAL} runs"
            ));
        };
        let shop = Shop::new(self.variant);
        let (policies, search) =
            rayon::join(|| self.judge_policies(&race), || OrderSearch::run(self, &shop, &race));
        let (policies, mut search) = (policies?, search?);
        let judge = |order: &Purchases| {
            let (text, policy) = shop.policy(order);
            Ok((text, self.judge(&race, &policy)?))
        };
        let best_order = finalist(&shop, &race, &search.best, Wanted::Best)?;
        let worst_order = finalist(&shop, &race, &search.worst, Wanted::Worst)?;
        let found: [Result<Judged>; 2] = [&best_order, &worst_order].map(judge);
        let [found_best, found_worst] = found;
        let (found_best, found_worst) = (found_best?, found_worst?);
        let best = most(Wanted::Best, goal, [&found_best, &found_worst].into_iter().chain(&policies));
        let buying = policies.iter().filter(|(name, _)| name != "none");
        let worst = most(Wanted::Worst, goal, [&found_worst, &found_best].into_iter().chain(buying));

        let row = |kind: &str, (policy, finishes): &Judged| Order {
            kind: kind.into(),
            policy: policy.clone(),
            value: finishes.mean(),
            advantage: race.advantage(finishes, &policies[0].1),
            reached_rate: if matches!(goal, Goal::Earned) { f64::NAN } else { finishes.reached_rate() },
            minutes: in_minutes(race.horizon_ms as f64),
        };
        let mut orders = vec![row(Order::BEST, best), row(Order::WORST, worst)];
        orders.extend(policies.iter().map(|judged| row(&judged.0, judged)));

        let mut needed = Vec::new();
        for (skill, order, forecast) in search.without_each(&best_order) {
            if forecast > MAY_BE_NEEDED {
                let (policy, without) = judge(&order)?;
                let advantage = race.advantage(&best.1, &without);
                if advantage.low > Needed::LIMIT {
                    let skill = self.variant.balance.tree().skills()[skill].id.clone();
                    needed.push(Needed { skill, policy, advantage });
                }
            }
        }
        Ok(Ok((orders, needed)))
    }

    fn judge(&self, race: &Race<'_>, policy: &Policy) -> Result<Finishes> {
        race.run(policy, Sample::Fresh, self.experiment.seeds.count())
    }

    /// Every built-in policy. `cheapest` is the first.
    fn judge_policies(&self, race: &Race<'_>) -> Result<Vec<Judged>> {
        let judge = |name: &str| {
            let shopper = self.variant.shopping_by(Policy::parse(name, self.variant.balance.tree())?);
            Ok((name.into(), self.judge(race, shopper.policy_of(0, &self.harness.cache)?)?))
        };
        Policy::names(self.variant.balance.tree()).into_iter().map(judge).collect()
    }
}

/// The first of some policies whose careers came nearest to what is wanted. There must be at least one.
fn most<'a, T: 'a>(
    wanted: Wanted,
    goal: &Goal,
    all: impl IntoIterator<Item = &'a (T, Finishes)>,
) -> &'a (T, Finishes) {
    let merit = |(_, finishes): &&(T, Finishes)| goal.merit(finishes.mean().value, wanted);
    let all = all.into_iter().collect_vec();
    all.iter().copied().min_by(|a, b| merit(b).total_cmp(&merit(a))).unwrap_or(all[0])
}

/// The one of the last rounds' orders that comes nearest to what is wanted, in real careers.
fn finalist(shop: &Shop<'_>, race: &Race<'_>, rounds: &[Purchases], wanted: Wanted) -> Result<Purchases> {
    let finalists = rounds.iter().rev().take(FINALISTS).unique().collect_vec();
    if let [only] = finalists[..] {
        return Ok(only.clone());
    }
    let run = |order: &Purchases| {
        Ok((order.clone(), race.run(&shop.policy(order).1, Sample::Search, FINAL_CAREERS)?))
    };
    let raced = finalists.into_iter().map(run).collect::<Result<Vec<_>>>()?;
    Ok(most(wanted, race.goal, &raced).0.clone())
}
