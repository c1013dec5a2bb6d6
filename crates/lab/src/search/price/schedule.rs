//! What the median career earns, and what it should buy when.

use std::ops::ControlFlow;

use bottomwell_document::{Result, bail};

use crate::{
    play::{Batch, Policy, Source, Study, Variant},
    stats::{Counts, Fate, NEVER},
};

/// One rank of one paid skill, in its turn.
pub(super) struct Purchase {
    /// An index into the tree.
    pub(super) skill: usize,
    /// From 1.
    pub(super) rank: u64,
    pub(super) run: f64,
}

pub(super) struct Schedule {
    pub(super) purchases: Vec<Purchase>,
    /// A policy that is given these purchases, and the free skills, without paying.
    pub(super) granting: Policy,
}

impl Schedule {
    /// The purchases in the order in which a variant's policy makes them at its costs, if each wall
    /// `falls` in the run that is given for it.
    pub(super) fn of(variant: &Variant, every: f64, falls: &[u64]) -> Result<Self> {
        let tree = variant.balance.tree();
        let members = &variant.mix.members;
        let commonest = (0..members.len()).max_by_key(|&member| members[member].weight).unwrap_or(0);
        let policy = variant.policy_of(commonest)?;
        let walls = variant.balance.rules().walls.iter().zip(falls);
        let mut standing = walls.filter(|(wall, _)| !wall.returns).peekable();
        let mut progress = variant.start.clone();
        let mut purchases = Vec::new();
        let mut grants = Vec::new();
        loop {
            let run = every * (purchases.len() + 1) as f64;
            while let Some((wall, _)) = standing.next_if(|(_, falls)| **falls as f64 <= run) {
                progress.broken_walls.push(wall.id.clone());
            }
            progress.money = u64::MAX;
            let wish = policy.wish(&progress, tree, 0, progress.unlocked.len() as u64);
            let Some(bought) = wish.filter(|skill| progress.buy(tree, &skill.id).is_ok()) else {
                // What is behind a wall that falls late, or never, comes last.
                let Some((wall, _)) = standing.next() else { break };
                progress.broken_walls.push(wall.id.clone());
                continue;
            };
            let skill = tree.skills().iter().position(|it| it.id == bought.id).unwrap_or_default();
            if bought.cost > 0 {
                purchases.push(Purchase { skill, rank: progress.rank(bought), run });
            }
            grants.push((purchases.last().map_or(1, |it| it.run.ceil() as u64), skill));
        }
        if purchases.is_empty() {
            bail!(
                "there is nothing to price: this policy buys no skill that has a cost",
                help = "try --policy cheapest"
            );
        }
        Ok(Self { purchases, granting: Policy::Granted(grants) })
    }
}

pub(super) struct Earnings {
    /// The median of the money earned so far: at the start, and after each run.
    totals: Vec<f64>,
    /// For each wall, the median run in which it falls.
    pub(super) falls: Vec<u64>,
}

impl Earnings {
    /// Plays the careers of a study's one variant.
    pub(super) fn of(study: &Study<'_>, source: &mut dyn Source) -> Result<Self> {
        let mut totals = vec![Counts::default(); study.unit.runs() as usize];
        let mut falls = vec![Counts::default(); study.variants[0].balance.rules().walls.len()];
        let mut take = |batch: &Batch| {
            for career in &batch.cells {
                for (counts, run) in totals.iter_mut().zip(career) {
                    counts.add(run.career.earned);
                }
                for (wall, counts) in falls.iter_mut().enumerate() {
                    let breaks = career.iter().position(|run| {
                        run.encounters.iter().any(|met| met.wall == wall && met.fate == Fate::Broken)
                    });
                    counts.add(breaks.map_or(NEVER, |index| index as u64 + 1));
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        study.stream(source, 0..study.seeds.count(), &mut take).map(drop)?;
        let median = |counts: &Counts| counts.percentiles([50])[0].unwrap_or(0);
        let totals = [0.0].into_iter().chain(totals.iter().map(|counts| median(counts) as f64)).collect();
        Ok(Self { totals, falls: falls.iter().map(median).collect() })
    }

    /// What has been earned after so many runs, which need not be whole.
    pub(super) fn by(&self, runs: f64) -> f64 {
        let whole = (runs as usize).min(self.totals.len() - 2);
        self.totals[whole] + (self.totals[whole + 1] - self.totals[whole]) * (runs - whole as f64)
    }

    /// For each purchase, what is earned since the one before; the first has the money at the `start` too.
    pub(super) fn budgets(&self, purchases: &[Purchase], start: u64) -> Vec<f64> {
        // Shopping follows a run, so a price that is met in mid-run is paid at its end.
        let early = purchases[0].run.min(1.0) / 2.0;
        let mut spent = -(start as f64);
        let budget = |purchase: &Purchase| {
            let earned = self.by(purchase.run - early);
            earned - std::mem::replace(&mut spent, earned)
        };
        purchases.iter().map(budget).collect()
    }
}
