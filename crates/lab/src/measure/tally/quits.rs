//! Who gives up a career, when, and what they were waiting for.

use std::collections::BTreeMap;

use bottomwell_results::rows::Quit;
use itertools::Itertools;

use crate::{
    measure::VariantRuns,
    play::{Awaited, Variant, in_minutes},
    stats::{Counts, wilson},
};

#[derive(Default)]
struct Quitters {
    careers: u64,
    times: Counts,
    wallets: Counts,
}

#[derive(Default)]
pub(super) struct QuitTally {
    /// The careers of each member.
    careers: BTreeMap<usize, u64>,
    /// By member, and by what it waited for.
    quitters: BTreeMap<(usize, Awaited), Quitters>,
}

impl QuitTally {
    pub(super) fn add(&mut self, career: VariantRuns<'_>) {
        let VariantRuns { variant, runs, member, .. } = career;
        *self.careers.entry(member).or_default() += 1;
        if career.has_quit() {
            let quitters = self.quitters.entry((member, variant.awaited(member, runs))).or_default();
            quitters.careers += 1;
            quitters.times.add(career.end().ms);
            quitters.wallets.add(variant.standing_after(runs).wallet);
        }
    }

    /// Member by member, from what most of its quitters waited for.
    pub(super) fn rows(&self, variant: &Variant) -> Vec<Quit> {
        let (skills, walls) = (variant.balance.tree().skills(), &variant.balance.rules().walls);
        let median = |counts: &Counts| counts.percentiles([50])[0].unwrap_or_default();
        let row = |((member, awaited), quitters): (&(usize, Awaited), &Quitters)| {
            let all = self.careers[member] as f64;
            Quit {
                member: variant.mix.members[*member].name.clone(),
                skill: awaited.skill.map(|(skill, _)| skills[skill].id.clone()).unwrap_or_default(),
                price: awaited.skill.map(|(_, price)| price),
                wall: awaited.wall.map(|wall| walls[wall].id.clone()).unwrap_or_default(),
                careers: quitters.careers,
                share: wilson(quitters.careers as f64 / all, all),
                minutes_p50: in_minutes(median(&quitters.times) as f64),
                wallet_p50: median(&quitters.wallets),
            }
        };
        let in_order =
            self.quitters.iter().sorted_by_key(|((member, _), it)| (*member, u64::MAX - it.careers));
        in_order.map(row).collect()
    }
}
