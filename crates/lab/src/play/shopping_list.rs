//! The policy `best_payback`: the order in which a player does best to buy.
//!
//! One career on seeds of its own decides it. That always saves up for the skill which, with the
//! prerequisites that it still lacks, adds the most repeat money for its cost.

use bottomwell_core::{Progress, Setup, Skill};
use bottomwell_document::Result;

use super::{ActivePlayer, Policy, RandomStream, Run, Variant};

/// The games that each loadout is judged by.
const GAMES: u64 = 128;
/// After so many runs the career saves up no longer, and its walls stay as they are.
const MOST_RUNS: u64 = 200;
/// So many of the skills that looked best are looked at again after each purchase.
const SECOND_LOOKS: usize = 3;

impl Variant {
    /// How a member of its mix of players shops.
    pub(crate) fn policy_of(&self, member: usize) -> Result<&Policy> {
        if self.choice.policy != Policy::BestPayback {
            return Ok(&self.choice.policy);
        }
        let work_out = || Shopper::new(self, member)?.list().map(Policy::Ranked);
        self.shopping_lists[member].get_or_init(work_out).as_ref().map_err(Clone::clone)
    }
}

struct Shopper<'a> {
    variant: &'a Variant,
    player: ActivePlayer,
    progress: Progress,
    trial_seeds: Vec<u64>,
    run_seeds: Vec<u64>,
}

impl<'a> Shopper<'a> {
    fn new(variant: &'a Variant, member: usize) -> Result<Self> {
        Ok(Self {
            variant,
            player: variant.mix.members[member].new_player()?,
            progress: variant.start.clone(),
            trial_seeds: RandomStream::Appraising.seeds(u64::MAX, GAMES),
            run_seeds: RandomStream::Appraising.seeds(u64::MAX - 1, MOST_RUNS),
        })
    }

    fn list(mut self) -> Result<Vec<String>> {
        let skills = self.variant.balance.tree().skills();
        // Each skill with the share of its cost that it gave back in a run, when last looked at.
        let mut wishes: Vec<_> = skills.iter().map(|skill| (skill, 0.0)).collect();
        let mut looks = wishes.len();
        let mut list = Vec::new();
        loop {
            wishes.retain(|(skill, _)| self.progress.rank(skill) < skill.ranks);
            if wishes.is_empty() {
                return Ok(list);
            }
            let income = self.income_with(&[])?;
            for (skill, returned) in wishes.iter_mut().take(looks) {
                let path = self.path_to(skill);
                let cost: f64 = path.iter().map(|it| self.progress.price(it) as f64).sum();
                *returned =
                    if cost == 0.0 { f64::INFINITY } else { (self.income_with(&path)? - income) / cost };
            }
            looks = SECOND_LOOKS;
            wishes.sort_by(|a, b| b.1.total_cmp(&a.1));
            for skill in self.path_to(wishes[0].0) {
                self.save_up_for(skill)?;
                list.push(skill.id.clone());
            }
        }
    }

    /// A skill's next rank, after the prerequisites that are not owned.
    fn path_to(&self, skill: &Skill) -> Vec<&'a Skill> {
        let mut path = self.variant.balance.tree().with_prerequisites([skill.id.as_str()]);
        path.retain(|it| it.id == skill.id || !self.progress.owns(&it.id));
        path
    }

    fn income_with(&mut self, skills: &[&Skill]) -> Result<f64> {
        let mut progress = self.progress.clone();
        progress.buffs.clear();
        progress.unlocked.extend(skills.iter().map(|skill| skill.id.clone()));
        let loadout = progress.loadout(self.variant.balance.tree());
        let [repeat_money, ..] = self.variant.totals(loadout, &self.trial_seeds, &mut self.player)?;
        Ok(repeat_money as f64)
    }

    fn save_up_for(&mut self, skill: &Skill) -> Result<()> {
        let balance = &self.variant.balance;
        let price = self.progress.price(skill);
        while self.progress.money < price
            && let Some(seed) = self.run_seeds.pop()
        {
            let setup = Setup::new(balance.rules(), self.progress.loadout(balance.tree()), seed);
            let (_, game) = Run::play(setup, &mut self.player)?;
            self.progress.settle(game);
        }
        self.progress.money = self.progress.money.saturating_sub(price);
        self.progress.unlocked.push(skill.id.clone());
        Ok(())
    }
}
