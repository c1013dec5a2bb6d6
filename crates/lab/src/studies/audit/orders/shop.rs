//! What a variant has left to buy and to break, and the orders in which it can buy.

use bottomwell_core::{Modifier, Modifiers, Noise, Setup, Skill};
use itertools::Itertools;

use crate::play::{Policy, RandomStream, Variant};

/// Indices into the tree, each once for a rank, and each after its prerequisites.
pub(super) type Purchases = Vec<usize>;

/// The rolls of one search.
pub(super) struct Dice {
    noise: Noise,
    rolled: u64,
}

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self { noise: RandomStream::Auditing.of(seed), rolled: 0 }
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.rolled += 1;
        self.noise.rolls(self.rolled, [bound as u32; 4])[0] as usize
    }

    /// From 0 up to 1.
    pub(super) fn share(&mut self) -> f64 {
        const STEPS: usize = 1 << 24;
        self.below(STEPS) as f64 / STEPS as f64
    }
}

/// All that decides how a run goes: the skills' effects after their caps, and the walls that have fallen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct State {
    /// Of each modifier that the purchases change.
    pub(super) levels: Vec<u64>,
    /// How many of the walls that stood at the start.
    pub(super) walls: usize,
}

pub(super) struct Shop<'a> {
    pub(super) variant: &'a Variant,
    /// Every purchase, from the cheapest.
    pub(super) cheapest_first: Purchases,
    /// The indices of the walls that stand at the start, in the order in which they fall.
    pub(super) walls: Vec<usize>,
    /// For each skill: the prerequisites that are not owned at the start, each after its own.
    needs: Vec<Vec<usize>>,
    /// For each skill: what each rank that is left costs.
    costs: Vec<Vec<u64>>,
    /// For each skill: how many walls must fall before it is on sale, if it ever is.
    walls_before_sale: Vec<Option<usize>>,
    modifiers: Vec<Modifier>,
}

impl<'a> Shop<'a> {
    pub(super) fn new(variant: &'a Variant) -> Self {
        let (tree, rules, start) = (variant.balance.tree(), variant.balance.rules(), &variant.start);
        let walls = variant.standing_walls().to_vec();
        let needs = |skill: &Skill| {
            let all = tree.with_prerequisites([skill.id.as_str()]).into_iter();
            let lacking = all.filter(|it| it.id != skill.id && !start.owns(&it.id));
            lacking.filter_map(|it| tree.position(&it.id)).collect()
        };
        let costs =
            |skill: &Skill| (start.rank(skill)..skill.ranks).map(|owned| skill.cost_after(owned)).collect();
        let walls_before_sale = |skill: &Skill| {
            let falls = |id: &String| {
                walls.iter().position(|&it| rules.walls[it].id == *id && !rules.walls[it].returns)
            };
            let mut awaited = skill.requires_walls.iter().filter(|id| !start.broken_walls.contains(id));
            awaited.try_fold(0, |most: usize, id| Some(most.max(falls(id)? + 1)))
        };
        let mut shop = Self {
            variant,
            cheapest_first: Vec::new(),
            needs: tree.skills().iter().map(needs).collect(),
            costs: tree.skills().iter().map(costs).collect(),
            walls_before_sale: tree.skills().iter().map(walls_before_sale).collect(),
            walls,
            modifiers: Modifier::ALL.into(),
        };
        shop.cheapest_first = shop.by_cost(|| 1.0);
        let [least, most] = shop.level_ranges();
        shop.modifiers = (0..least.len()).filter(|&i| least[i] < most[i]).map(|i| Modifier::ALL[i]).collect();
        shop
    }

    /// Every purchase by its cost times a factor. What is never on sale comes last.
    pub(super) fn by_cost(&self, mut factor: impl FnMut() -> f64) -> Purchases {
        let mut all = Vec::new();
        for (skill, costs) in self.costs.iter().enumerate() {
            let is_stuck =
                self.needs[skill].iter().chain([&skill]).any(|&it| self.walls_before_sale[it].is_none());
            all.extend(costs.iter().map(|&cost| (is_stuck, cost as f64 * factor(), skill)));
        }
        all.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.repaired(&all.into_iter().map(|(.., skill)| skill).collect_vec())
    }

    /// Some wishes as purchases: whatever one needs is brought forward, or added, to just before it.
    pub(super) fn repaired(&self, wishes: &[usize]) -> Purchases {
        let mut bought = vec![0; self.costs.len()];
        let mut wished = vec![0; self.costs.len()];
        let mut purchases = Vec::with_capacity(wishes.len());
        for &skill in wishes {
            wished[skill] += 1;
            for &it in self.needs[skill].iter().chain([&skill]) {
                let wanted = if it == skill { wished[it].min(self.costs[it].len()) } else { 1 };
                if bought[it] < wanted {
                    bought[it] += 1;
                    purchases.push(it);
                }
            }
        }
        purchases
    }

    /// Whether a skill is another, or cannot be bought without it.
    pub(super) fn depends_on(&self, skill: usize, other: usize) -> bool {
        skill == other || self.needs[skill].contains(&other)
    }

    /// An order with one change among its first `reach` purchases: one is brought forward, or one is put off.
    pub(super) fn changed(&self, order: &[usize], reach: usize, dice: &mut Dice) -> Purchases {
        let mut wishes = order.to_vec();
        let early = dice.below(reach.min(order.len()));
        let left = order.len() - early;
        let span = if dice.below(2) == 0 { left.min(4) } else { left };
        let stretch = &mut wishes[early..=early + dice.below(span)];
        if dice.below(2) == 0 {
            stretch.rotate_right(1);
        } else if dice.below(2) == 0 {
            stretch.rotate_left(1);
        } else {
            let put_off = stretch[0];
            stretch.sort_by_key(|&skill| self.depends_on(skill, put_off));
        }
        self.repaired(&wishes)
    }

    /// Each purchase's cost, and how many walls must fall before it is on sale, if it ever is.
    pub(super) fn terms_of(&self, order: &[usize]) -> Vec<(u64, Option<usize>)> {
        let mut bought = vec![0; self.costs.len()];
        let terms = |&skill: &usize| {
            bought[skill] += 1;
            (self.costs[skill][bought[skill] - 1], self.walls_before_sale[skill])
        };
        order.iter().map(terms).collect()
    }

    fn skills<'b>(&'b self, bought: &'b [usize]) -> impl Iterator<Item = &'a Skill> + 'b {
        bought.iter().map(|&skill| &self.variant.balance.tree().skills()[skill])
    }

    pub(super) fn state(&self, bought: &[usize], walls: usize) -> State {
        let start = self.variant.setup(0);
        let effects =
            start.loadout().effects.iter().chain(self.skills(bought).flat_map(|skill| &skill.effects));
        let capped = Modifiers::sum(effects.copied()).capped(&start.rules().caps);
        State { levels: self.modifiers.iter().map(|&modifier| capped.get(modifier)).collect(), walls }
    }

    /// The levels before any purchase, and after all.
    pub(super) fn level_ranges(&self) -> [Vec<u64>; 2] {
        [&[][..], &self.cheapest_first].map(|bought| self.state(bought, 0).levels)
    }

    /// The setup of a run after some purchases, once the first `walls` have fallen.
    pub(super) fn setup(&self, bought: &[usize], walls: usize) -> Setup {
        let balance = &self.variant.balance;
        let mut progress = self.variant.progress_after(&[]);
        progress.unlocked.extend(self.skills(bought).map(|skill| skill.id.clone()));
        let fallen = self.walls[..walls].iter().map(|&index| &balance.rules().walls[index]);
        progress.broken_walls.extend(fallen.filter(|wall| !wall.returns).map(|wall| wall.id.clone()));
        self.variant.setup_with(&progress)
    }

    /// An order as `--policy` takes it, and as a policy. That names the ranks which are owned at the start too.
    pub(super) fn policy(&self, order: &[usize]) -> (String, Policy) {
        let owned = self.skills(order).unique_by(|skill| &skill.id);
        let owned =
            owned.flat_map(|skill| std::iter::repeat_n(skill, self.variant.start.rank(skill) as usize));
        let ids = owned.chain(self.skills(order)).map(|skill| skill.id.clone()).collect_vec();
        (if ids.is_empty() { "none".into() } else { ids.join("+") }, Policy::InOrder(ids))
    }
}
