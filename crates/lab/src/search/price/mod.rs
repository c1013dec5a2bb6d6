//! Costs that give a purchase at even steps of runs or minutes.
//!
//! Each round plays careers that are given their skills on time, for nothing, and prices each purchase
//! at what the median career earns between the one before and it. Prices can change the order in which
//! skills are bought, so that is repeated until they do not.

mod costs;
mod earnings;
mod rhythm;
mod schedule;

use bottomwell_core::SkillTree;
use bottomwell_document::{Assignment, Node, Origin, Result, Value, bail, error, join_key};
use bottomwell_results::{Figures, Length, Outcome, Question, Seeds, rows::Price};

pub use self::rhythm::Rhythm;
use self::{
    costs::Cost,
    earnings::Earnings,
    schedule::{Purchase, Schedule},
};
use super::{
    BalanceSearch, Proposal,
    proposal::{Edit, check_changeable, edited},
};
use crate::{
    design::Spec,
    limits::MAX_RUNS,
    plan::Plan,
    play::{Appraisal, Harness, Lineup, SampleUnit, Variant, seeds},
};

/// The most rounds, each of which plays about this many runs.
const ROUNDS: u64 = 5;
const RUNS_A_ROUND: u64 = 4000;
/// About how many games the confirming campaign plays, unless its size is given.
const CONFIRMING_GAMES: u64 = 24_000;
/// The rounds are played on this sample, counted from that of the confirming campaign.
const SEARCH_SAMPLE: u64 = 1000;

/// A search for prices.
pub struct Pricing {
    plan: Plan,
    today: Variant,
    rhythm: Rhythm,
    /// That of the careers of its rounds.
    length: Length,
}

impl Pricing {
    /// Prices the one variant of a campaign. The length and the number of its careers are chosen to suit,
    /// unless they are given.
    pub fn new(
        mut spec: Spec,
        rhythm: Rhythm,
        given_length: Option<Length>,
        given_careers: Option<u64>,
    ) -> Result<Self> {
        let [today] = <[Variant; 1]>::try_from(spec.resolve()?.0.variants)
            .map_err(|all| error!("these flags make {} variants, but prices are for one", all.len()))?;
        today.check_bounded(true)?;
        let skills =
            today.balance.tree().skills().iter().filter(|it| it.cost > 0 && it.id != SkillTree::START);
        let purchases: u64 = skills.map(|skill| skill.ranks - today.start.rank(skill)).sum();
        if purchases == 0 {
            bail!("there is nothing to price: no skill that is left to buy has a cost");
        }
        let length = rhythm.length((purchases as f64 * rhythm.every()).ceil() as u64 + 1);
        if length.count() > MAX_RUNS / 2 {
            let most = MAX_RUNS / 2;
            bail!("{purchases} purchases at that pace take {length}; the limit is {most}");
        }
        // Slower careers than the median should get to the end as well.
        let confirming = given_length.unwrap_or(rhythm.length(length.count() + length.count() / 8 + 1));
        let careers = CONFIRMING_GAMES / confirming.count().saturating_add(purchases * Appraisal::GAMES);
        spec = spec.lasting(confirming);
        spec.seeds =
            seeds::another(&spec.seeds, 0, given_careers.unwrap_or((careers / 10 * 10).clamp(40, 200)));
        spec.value_skills = true;
        let mut plan = Plan::of(&format!("Prices for a purchase {rhythm}"), spec);
        plan.look_for_exploits();
        Ok(Self { plan, today, rhythm, length })
    }

    /// The campaign that will confirm its prices, with today's.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }
}

impl BalanceSearch for Pricing {
    const FILE: &str = "priced.toml";
    const TABLE: &str = Outcome::PRICES;

    fn settings(&self) -> Vec<String> {
        vec![self.rhythm.to_string()]
    }

    fn run(self, harness: &Harness<'_>) -> Result<Proposal> {
        let careers = (RUNS_A_ROUND / self.length.count()).clamp(30, 200);
        let sample = seeds::another(&self.plan.specs[0].seeds, SEARCH_SAMPLE, careers);
        let mut variant = self.today.clone();
        let cache = harness.cache.clone();
        let mut schedule =
            Schedule::of(&variant, self.rhythm, &vec![0; variant.balance.rules().walls.len()], &cache)?;
        let mut round = 0;
        harness.report(round, ROUNDS, "rounds");
        loop {
            let given = variant.with_endless_patience()?.shopping_by(schedule.granting.clone());
            let earnings = self.earnings(&given, &sample, harness)?;
            let budgets = earnings.budgets(&schedule.purchases, variant.start.money);
            let edits = self.edits(&costs::fitted(&schedule.purchases, budgets, &variant))?;
            variant = edited(&self.plan, &edits).specs[0].resolve()?.0.variants.swap_remove(0);
            round += 1;
            harness.report(round, ROUNDS, "rounds");
            let next = Schedule::of(&variant, self.rhythm, &earnings.falls, &cache)?;
            if next.granting == schedule.granting || round == ROUNDS {
                return Ok(self.finish(&variant, &schedule.purchases, &earnings, &edits));
            }
            schedule = next;
        }
    }
}

impl Pricing {
    fn earnings(&self, variant: &Variant, seeds: &Seeds, harness: &Harness<'_>) -> Result<Earnings> {
        let variants = std::slice::from_ref(variant);
        let earnings = Earnings::of(
            &Lineup { name: "", variants, unit: SampleUnit::Career(self.length), seeds },
            harness,
        )?;
        if earnings.after(self.length.count() as f64).earned == 0.0 {
            bail!(
                "the median career earns nothing in {}, so no prices fit",
                self.length,
                help = "raise what `money` pays for, such as `money.per_run`"
            );
        }
        Ok(earnings)
    }

    /// The values that differ from today's.
    fn edits(&self, costs: &[Cost]) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for cost in costs {
            let skill = &self.today.balance.tree().skills()[cost.skill];
            let growth = cost.growth_percent.unwrap_or(skill.cost_growth_percent);
            let values = [
                ("cost", skill.cost, cost.first),
                ("cost_growth_percent", skill.cost_growth_percent, growth),
            ];
            for (name, old, new) in values.into_iter().filter(|(_, old, new)| old != new) {
                let key = format!("{}.{name}", join_key("skills", &skill.id));
                check_changeable(&self.plan, &key, "priced")?;
                let value = Node { value: Value::Bare(new.to_string()), at: Origin::flag("price", &key) };
                edits.push(Edit { assignment: Assignment::new(&key, value)?, old: old.to_string() });
            }
        }
        Ok(edits)
    }

    fn finish(
        &self,
        priced: &Variant,
        purchases: &[Purchase],
        earnings: &Earnings,
        edits: &[Edit],
    ) -> Proposal {
        let skills = priced.balance.tree().skills();
        let price = |it: &Purchase| {
            let wanted = earnings.after(it.at);
            let since_the_last = earnings.between(it.at - self.rhythm.every(), it.at);
            Price {
                skill: skills[it.skill].id.clone(),
                run: wanted.runs,
                minute: wanted.minutes,
                income: since_the_last.earned / since_the_last.runs,
                income_per_min: since_the_last.earned / since_the_last.minutes,
                cost: skills[it.skill].cost_after(it.rank - 1),
                rank: it.rank,
                old_cost: self.today.balance.tree().skills()[it.skill].cost_after(it.rank - 1),
                ..Price::default()
            }
        };
        let prices: Vec<_> = purchases.iter().map(price).collect();
        let unowned = skills.iter().filter(|it| it.cost > 0 && priced.start.rank(it) < it.ranks);
        let unpriced: Vec<_> = unowned
            .map(|it| it.id.clone())
            .filter(|id| prices.iter().all(|price| price.skill != *id))
            .collect();
        let heading = format!("{}, in the median career.", self.plan.title);
        let mut proposal = Proposal::new(&self.plan, edits, &heading);
        let in_minutes = matches!(self.rhythm, Rhythm::Minutes(_));
        proposal.plan.question = Question::Price { every: self.rhythm.every(), in_minutes, unpriced };
        proposal.complete = Box::new(move |outcome| {
            outcome.prices = prices.iter().map(|price| confirmed(price, &outcome.figures[0][0])).collect();
        });
        proposal
    }
}

/// A purchase's row, with what it came to in the confirming campaign.
fn confirmed(price: &Price, campaign: &Figures) -> Price {
    let value = campaign.rank(&price.skill, price.rank);
    Price {
        payback_runs: value.map_or(f64::NAN, |it| it.payback_runs),
        verdict: value.map(|it| it.verdict).unwrap_or_default(),
        run_p50: value.map_or(f64::NAN, |it| it.run_p50),
        minutes_p50: value.map_or(f64::NAN, |it| it.minutes_p50),
        payback_min: value.map_or(f64::NAN, |it| it.payback_min),
        bought: Some(value.is_some_and(|it| it.is_bought)),
        ..price.clone()
    }
}
