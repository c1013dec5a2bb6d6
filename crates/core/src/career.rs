//! Run, pay, shop, and again.

use crate::{BuyError, Game, Payout, Progress, Ruleset, Setup, SkillTree};

/// Where a career stands between two runs: its design, the player's [`Progress`], and the seed of the next run.
///
/// ```
/// use bottomwell_core::{CareerState, Effect, Game, Progress, Rules, Skill, SkillTree};
///
/// let mut rules = Rules::default();
/// rules.money.per_run = 30;
/// let tree = SkillTree::new(vec![Skill::new("magnet", 25, &[], &[Effect::AddOreWeight { points: 2 }])])?;
/// let mut career = CareerState::new(&rules.check()?, &tree, Progress::default(), 42);
///
/// career.settle(Game::new(career.next_setup()));
/// career.buy("magnet")?;
/// assert_eq!(career.progress().money, 5);
/// assert_eq!((career.next_setup().seed(), career.next_setup().modifiers().ore_weight), (43, 2));
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CareerState {
    rules: Ruleset,
    tree: SkillTree,
    progress: Progress,
    next_seed: u64,
    /// The setup of the latest run, for as long as the next one differs from it only in its seed.
    unchanged_setup: Option<Setup>,
}

impl CareerState {
    /// A career that goes on from some progress. Its next run is played on `seed`, and each later one on the next.
    pub fn new(rules: &Ruleset, tree: &SkillTree, progress: Progress, seed: u64) -> Self {
        Self { rules: rules.clone(), tree: tree.clone(), progress, next_seed: seed, unchanged_setup: None }
    }

    /// The rules of the next run.
    pub fn rules(&self) -> &Ruleset {
        &self.rules
    }

    /// The skills that are sold.
    pub fn tree(&self) -> &SkillTree {
        &self.tree
    }

    /// The player's money, skills, walls and buffs.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// What the next run is played with.
    pub fn next_setup(&self) -> Setup {
        match &self.unchanged_setup {
            Some(setup) => setup.with_seed(self.next_seed),
            None => Setup::new(&self.rules, self.progress.loadout(&self.tree), self.next_seed),
        }
    }

    /// Ends a run and banks it, as [`Progress::settle`] does.
    pub fn settle(&mut self, game: Game) -> Payout {
        self.next_seed = self.next_seed.wrapping_add(1);
        self.unchanged_setup = None;
        self.progress.settle(game)
    }

    /// [`CareerState::settle`], for a run that was played with [`CareerState::next_setup`] on any seed, and of which
    /// only the pay and the index of each broken wall were kept.
    #[doc(hidden)]
    pub fn settle_summary(&mut self, setup: Setup, money: u64, walls_broken: &[usize]) {
        self.next_seed = self.next_seed.wrapping_add(1);
        self.unchanged_setup = (walls_broken.is_empty() && self.progress.buffs.is_empty()).then_some(setup);
        self.progress.bank(money, walls_broken.iter().map(|&index| &self.rules.walls[index]));
    }

    /// Buys a rank of a skill, or changes nothing.
    pub fn buy(&mut self, id: &str) -> Result<(), BuyError> {
        self.progress.buy(&self.tree, id)?;
        self.unchanged_setup = None;
        Ok(())
    }

    /// Goes on under another design. The progress is kept as it is, so a skill or a wall that the new design lacks does
    /// nothing, and counts again if a later design has it.
    pub fn rebalance(&mut self, rules: &Ruleset, tree: &SkillTree) {
        *self = Self::new(rules, tree, self.progress.clone(), self.next_seed);
    }

    /// Gives the player money that no run earned.
    pub fn grant(&mut self, money: u64) {
        self.progress.money = self.progress.money.saturating_add(money);
    }

    /// Gives a rank of a skill, whatever it needs, and takes as much of `price` as the player has.
    #[doc(hidden)]
    pub fn give(&mut self, id: &str, price: u64) {
        self.progress.money = self.progress.money.saturating_sub(price);
        self.progress.unlocked.push(id.into());
        self.unchanged_setup = None;
    }
}
