//! What a shipped game does to a career from outside: it changes the balance, and it gives money.

use std::fmt;

use bottomwell_core::{CareerState, Rules, Ruleset, SkillTree};
use bottomwell_document::{counted, printable};
use serde_json::json;

use super::{Career, CareerDivergence, CareerRun};
use crate::{Change, changes::changes};

/// A change of design in the middle of a career.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rebalancing {
    /// The run that it comes after, from 1.
    pub after_run: u64,
    /// How many of the purchases after that run were made before it.
    pub after_purchases: usize,
    /// The rules from then on.
    pub rules: Ruleset,
    /// The skills that are for sale from then on.
    pub tree: SkillTree,
}

/// Money that no run earned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grant {
    /// The run that it comes after, from 1. If this is 0, the money is a part of what the career began with.
    pub after_run: u64,
    /// How much.
    pub money: u64,
    /// Why, in the game's own words.
    pub reason: String,
}

/// One line: `500 money was granted after run 3: an apology`.
impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = match self.after_run {
            0 => "before run 1".into(),
            run => format!("after run {run}"),
        };
        write!(f, "{} money was granted {when}: {}", self.money, printable(&self.reason))
    }
}

fn design_changes(old: (&Rules, &SkillTree), new: (&Rules, &SkillTree)) -> Vec<Change> {
    let data = |(rules, tree): (&Rules, &SkillTree)| {
        let mut data = json!(rules);
        data["skills"] = json!(tree.skills());
        data
    };
    changes(&data(old), &data(new))
}

impl Career {
    /// Each change of design, in order. Verifying takes them on trust.
    pub fn rebalancings(&self) -> &[Rebalancing] {
        &self.rebalancings
    }

    /// Each gift of money, in order. Verifying takes them on trust.
    pub fn grants(&self) -> &[Grant] {
        &self.grants
    }

    /// The rules and the skill tree after its last change of design.
    pub fn latest_design(&self) -> (&Ruleset, &SkillTree) {
        self.design_before(self.rebalancings.len())
    }

    /// The design that the change with this index replaces.
    pub(super) fn design_before(&self, index: usize) -> (&Ruleset, &SkillTree) {
        self.rebalancings[..index].last().map_or((&self.rules, &self.tree), |it| (&it.rules, &it.tree))
    }

    /// The keys in which some rules and a skill tree differ from its [latest](Career::latest_design).
    pub fn changes_to(&self, rules: &Rules, tree: &SkillTree) -> Vec<Change> {
        let (own_rules, own_tree) = self.latest_design();
        design_changes((own_rules, own_tree), (rules, tree))
    }

    /// A line for each key that each change of design altered, and for each grant, in order of their runs.
    pub fn amendments_in_words(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, Rebalancing { after_run, rules, tree, .. }) in self.rebalancings.iter().enumerate() {
            let (old_rules, old_tree) = self.design_before(index);
            let changes = design_changes((old_rules, old_tree), (rules, tree));
            let what = match changes.len() {
                0 => "no key's value".into(),
                count => counted(count, "key"),
            };
            lines.push((*after_run, format!("the design changed after run {after_run}, in {what}")));
            lines.extend(changes.iter().map(|change| (*after_run, format!("  {change}"))));
        }
        lines.extend(self.grants.iter().map(|grant| (grant.after_run, grant.to_string())));
        lines.sort_by_key(|(run, _)| *run);
        lines.into_iter().map(|(_, line)| line).collect()
    }

    /// The money that was granted between a run, from 1, and the next.
    pub fn granted_after(&self, run: u64) -> u64 {
        self.grants_after(run).iter().map(|grant| grant.money).fold(0, u64::saturating_add)
    }

    pub(super) fn grants_after(&self, run: u64) -> &[Grant] {
        let later = &self.grants[self.grants.partition_point(|it| it.after_run < run)..];
        &later[..later.partition_point(|it| it.after_run == run)]
    }

    /// The indices of the changes of design between a run, from 1, and the next.
    pub(super) fn rebalancings_after(&self, run: u64) -> std::ops::Range<usize> {
        let before = |run: u64| self.rebalancings.partition_point(|it| it.after_run < run);
        before(run)..before(run + 1)
    }

    /// Each stretch of its runs under one balance, as a career of its own, with the number that its first run has here.
    /// A later part begins with all that the player had by its first run. A career whose balance changes must verify.
    pub fn parts(&self) -> Result<Vec<(u64, Self)>, CareerDivergence> {
        if self.rebalancings.is_empty() {
            return Ok(vec![(1, self.clone())]);
        }
        let mut parts: Vec<(u64, Self)> = Vec::new();
        let mut state = self.first_state();
        for (number, run) in (1..).zip(&self.runs) {
            if number == 1 || !self.rebalancings_after(number - 1).is_empty() {
                parts.push((number, self.empty_from(&state)));
            }
            if let Some((first, part)) = parts.last_mut() {
                let change = self.rebalancings[self.rebalancings_after(number)].first();
                let bought = run.bought[..change.map_or(run.bought.len(), |it| it.after_purchases)].into();
                part.runs.push(CareerRun { bought, ..run.clone() });
                let renumbered = |grant: &Grant| Grant { after_run: number + 1 - *first, ..grant.clone() };
                part.grants.extend(self.grants_after(number).iter().map(renumbered));
            }
            self.follow(&mut state, number as usize - 1)?;
        }
        Ok(parts)
    }

    /// A career of its player that begins where it stands, and has no runs.
    fn empty_from(&self, state: &CareerState) -> Self {
        Self {
            id: self.id.clone(),
            player: self.player.clone(),
            ..Self::new(state.rules(), state.tree(), state.progress().clone(), state.next_setup().seed())
        }
    }
}
