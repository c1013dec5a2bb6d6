//! Costs that give a purchase every so many runs.
//!
//! Each round plays careers that are given their skills on time, for nothing, and prices each purchase
//! at what the median career earns between the one before and it. Prices can change the order in which
//! skills are bought, so that is repeated until they do not.

mod costs;
mod schedule;

use bottomwell_core::SkillTree;
use bottomwell_document::{
    Assignment, Diagnostic, Error, Node, Origin, Result, Value, bail, join_key, printable,
};
use bottomwell_results::{Csv, Figures, Kind, Outcome, Seeds, rows::Price};

use self::{
    costs::Cost,
    schedule::{Earnings, Purchase, Schedule},
};
use super::{
    Harness, Proposal, Proposed, Search,
    proposal::{Edit, check_changeable, edited},
};
use crate::{
    design::{Plan, Spec},
    limits::MAX_RUNS,
    play::{Appraisal, SampleUnit, Source, Study, Variant, seeds},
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
    every: f64,
    /// The runs in the careers of its rounds.
    runs: u64,
}

/// What `price` found.
pub struct Priced {
    /// The costs. Its plan is the campaign that confirms them.
    proposal: Proposal,
    /// The ids of the paid skills that the policy never buys, which keep their costs.
    left: Vec<String>,
    prices: Vec<Price>,
}

impl Pricing {
    /// Prices the one variant of a campaign. The campaign's runs and careers are chosen to suit,
    /// unless they are given.
    pub fn new(
        mut spec: Spec,
        every: f64,
        given_runs: Option<u64>,
        given_careers: Option<u64>,
    ) -> Result<Self> {
        if !(0.1..=1000.0).contains(&every) {
            bail!("the runs from one purchase to the next must be from 0.1 to 1000");
        }
        let [today] = <[Variant; 1]>::try_from(spec.resolve()?.0.variants).map_err(|all| {
            Error::new(format!("these flags make {} variants, but prices are for one", all.len()))
        })?;
        today.check_bounded(true)?;
        let skills =
            today.balance.tree().skills().iter().filter(|it| it.cost > 0 && it.id != SkillTree::START);
        let purchases: u64 = skills.map(|skill| skill.ranks - today.start.rank(skill)).sum();
        if purchases == 0 {
            bail!("there is nothing to price: no skill that is left to buy has a cost");
        }
        let runs = (purchases as f64 * every).ceil() as u64 + 1;
        if runs > MAX_RUNS / 2 {
            let most = MAX_RUNS / 2;
            bail!("{purchases} purchases at that pace take {runs} runs; the limit is {most}");
        }
        // Slower careers than the median should get to the end as well.
        let confirming_runs = given_runs.unwrap_or(runs + runs / 8 + 1);
        let careers = CONFIRMING_GAMES / confirming_runs.saturating_add(purchases * Appraisal::GAMES);
        spec.kind = Kind::Campaign { runs: confirming_runs };
        spec.seeds =
            seeds::another(&spec.seeds, 0, given_careers.unwrap_or((careers / 10 * 10).clamp(40, 200)));
        spec.value_skills = true;
        let title = format!("Prices for a purchase every {every} runs").replace("every 1 runs", "every run");
        Ok(Self { plan: Plan::of(&title, spec), today, every, runs })
    }

    /// The campaign that will confirm its prices, with today's.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }
}

impl Search for Pricing {
    type Found = Priced;
    const STEPS: &'static str = "rounds";

    fn steps(&self) -> u64 {
        ROUNDS
    }

    fn settings(&self) -> Vec<String> {
        vec![self.every.to_string()]
    }

    fn run(self, harness: &mut Harness<'_>) -> Result<Priced> {
        let careers = (RUNS_A_ROUND / self.runs).clamp(30, 200);
        let sample = seeds::another(&self.plan.specs[0].seeds, SEARCH_SAMPLE, careers);
        let mut variant = self.today.clone();
        let mut schedule = Schedule::of(&variant, self.every, &vec![0; variant.balance.rules().walls.len()])?;
        let mut round = 0;
        loop {
            let mut given = variant.clone();
            given.choice.policy = schedule.granting.clone();
            let earnings = self.earnings(&given, &sample, harness.source)?;
            let budgets = earnings.budgets(&schedule.purchases, variant.start.money);
            let edits = self.edits(&costs::fitted(&schedule.purchases, budgets, &variant))?;
            variant = edited(&self.plan, &edits).specs[0].resolve()?.0.variants.swap_remove(0);
            round += 1;
            (harness.progress)(round);
            let next = Schedule::of(&variant, self.every, &earnings.falls)?;
            if next.granting == schedule.granting || round == ROUNDS {
                return Ok(self.finish(&variant, &schedule.purchases, &earnings, &edits));
            }
            schedule = next;
        }
    }
}

impl Pricing {
    fn earnings(&self, variant: &Variant, seeds: &Seeds, source: &mut dyn Source) -> Result<Earnings> {
        let variants = std::slice::from_ref(variant);
        let earnings = Earnings::of(
            &Study { name: "", variants, unit: SampleUnit::Career { runs: self.runs }, seeds },
            source,
        )?;
        if earnings.by(self.runs as f64) == 0.0 {
            let poor = Diagnostic::new(format!(
                "the median career earns nothing in {} runs, so no prices fit",
                self.runs
            ));
            return Err(poor.help("raise what `money` pays for, such as `money.per_run`").into());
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
    ) -> Priced {
        let skills = priced.balance.tree().skills();
        let price = |it: &Purchase| Price {
            skill: skills[it.skill].id.clone(),
            run: it.run,
            income: (earnings.by(it.run) - earnings.by(it.run - self.every)) / self.every,
            cost: skills[it.skill].cost_after(it.rank - 1),
            rank: it.rank,
            old_cost: self.today.balance.tree().skills()[it.skill].cost_after(it.rank - 1),
            ..Price::default()
        };
        let prices: Vec<_> = purchases.iter().map(price).collect();
        let unowned = skills.iter().filter(|it| it.cost > 0 && priced.start.rank(it) < it.ranks);
        let left = unowned
            .map(|it| it.id.clone())
            .filter(|id| prices.iter().all(|price| price.skill != *id))
            .collect();
        let heading = format!("{}, in the median career.", self.plan.title);
        Priced { proposal: Proposal::new(&self.plan, edits, &heading), left, prices }
    }
}

impl Proposed for Priced {
    const FILE: &str = "priced.toml";
    const TABLE: &str = "prices.csv";

    fn proposal(&self) -> &Proposal {
        &self.proposal
    }

    fn table(&self, confirmed: &Outcome) -> Csv {
        Csv::of(&self.prices(&confirmed.figures[0][0]))
    }

    fn account(&self) -> String {
        let mut account = format!("{}, in the median career.", self.proposal.plan.title);
        account.extend(self.unpriced().map(|sentence| format!(" {sentence}")));
        account
    }
}

impl Priced {
    /// A sentence that names the paid skills which keep their costs, if there are any.
    pub fn unpriced(&self) -> Option<String> {
        let ids = self.left.join(", ");
        (!ids.is_empty())
            .then(|| format!("Never bought by this policy, and so not priced: {}.", printable(&ids)))
    }

    /// The rows of `prices.csv`, given the figures of the confirming campaign.
    pub fn prices(&self, confirmed: &Figures) -> Vec<Price> {
        let row = |price: &Price| {
            let value = confirmed.rank(&price.skill, price.rank);
            Price {
                payback_runs: value.map_or(f64::NAN, |it| it.payback_runs),
                verdict: value.map(|it| it.verdict).unwrap_or_default(),
                run_p50: value.map_or(f64::NAN, |it| it.run_p50),
                ..price.clone()
            }
        };
        self.prices.iter().map(row).collect()
    }
}
