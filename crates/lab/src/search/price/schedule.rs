//! What the median career should buy when.

use bottomwell_core::Shelf;
use bottomwell_document::{Result, bail};

use super::Rhythm;

use crate::play::{Policy, RunCache, Variant};

/// One rank of one paid skill, in its turn.
pub(super) struct Purchase {
    /// An index into the tree.
    pub(super) skill: usize,
    /// From 1.
    pub(super) rank: u64,
    /// When it is wanted, in the runs or the minutes of the rhythm.
    pub(super) at: f64,
}

pub(super) struct Schedule {
    pub(super) purchases: Vec<Purchase>,
    /// A policy that is given these purchases, and the free skills, without paying.
    pub(super) granting: Policy,
}

impl Schedule {
    /// The purchases in the order in which a variant's policy makes them at its costs, if each wall
    /// `falls` in the run or the minute that is given for it.
    pub(super) fn of(variant: &Variant, rhythm: Rhythm, falls: &[u64], cache: &RunCache) -> Result<Self> {
        let tree = variant.balance.tree();
        let policy = variant.policy_of(variant.mix.commonest(), cache)?;
        let walls = variant.balance.rules().walls.iter().zip(falls);
        let mut standing = walls.filter(|(wall, _)| !wall.returns).peekable();
        let mut progress = variant.start.clone();
        let mut purchases = Vec::new();
        let mut grants = Vec::new();
        loop {
            let at = rhythm.every() * (purchases.len() + 1) as f64;
            while let Some((wall, _)) = standing.next_if(|(_, falls)| **falls as f64 <= at) {
                progress.broken_walls.push(wall.id.clone());
            }
            progress.money = u64::MAX;
            let shelf = Shelf::new(&progress, tree);
            let wish = policy.wish(&progress, tree, &shelf, 0, progress.unlocked.len() as u64);
            let wish = wish.map(|skill| &tree.skills()[skill]);
            let Some(bought) = wish.filter(|skill| progress.buy(tree, &skill.id).is_ok()) else {
                // What is behind a wall that falls late, or never, comes last.
                let Some((wall, _)) = standing.next() else { break };
                progress.broken_walls.push(wall.id.clone());
                continue;
            };
            let skill = tree.position(&bought.id).unwrap_or_default();
            if bought.cost > 0 {
                purchases.push(Purchase { skill, rank: progress.rank(bought), at });
            }
            grants.push((rhythm.due(purchases.last().map_or(0.0, |it| it.at)), skill));
        }
        if purchases.is_empty() {
            bail!(
                "there is nothing to price: this policy buys no skill that has a cost",
                help = "try --policy cheapest"
            );
        }
        Ok(Self {
            purchases,
            granting: Policy::Granted { grants, owned_at_start: variant.start.unlocked.len() },
        })
    }
}
