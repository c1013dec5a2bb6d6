//! A resolved experiment.

use std::sync::Arc;

use bottomwell_balance::Balance;
use bottomwell_document::{Result, bail, counted};
use bottomwell_results::{Seeds, brief_label, file_in};

use super::{Axis, Keep, Study};
use crate::{
    limits::{MAX_REPLAYS, check_size},
    play::{Lineup, NamedFactory, PlayerChoice, Policy, SampleUnit, Variant},
};

/// Variants, and what to do with them.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// Its folder within the result; empty if it is the only one.
    pub name: String,
    pub(crate) study: Arc<dyn Study>,
    pub(crate) unit: SampleUnit,
    /// Whether the length of its careers was asked for, and is not just the usual one.
    pub(crate) is_length_given: bool,
    /// Whether a precision chooses its count.
    pub(crate) has_precision: bool,
    pub(crate) seeds: Seeds,
    pub(crate) axes: Vec<Axis>,
    pub(crate) keep_replays: Option<Keep>,
    pub(crate) values_skills: bool,
    /// Whether it is also played by weaker players, and by stronger ones.
    pub(crate) tries_other_players: bool,
    /// Its variants.
    pub variants: Vec<Variant>,
}

impl Experiment {
    pub(super) fn check_size(unit: SampleUnit, seeds: &Seeds, variants: usize) -> Result<()> {
        check_size(unit, seeds.count(), variants)?;
        if unit != SampleUnit::Game && matches!(seeds, Seeds::Listed { .. }) {
            bail!("`seeds` names single games; for {} use `seed`", unit.plural());
        }
        Ok(())
    }

    /// Says whether its careers, if it plays any, are to value each skill that they buy. Its study may overrule that.
    pub(crate) fn value_skills(&mut self, is_wanted: bool) {
        let terms = self.study.terms();
        self.values_skills = self.unit.is_career() && !terms.is_aside && (is_wanted || terms.values_skills);
        for variant in &mut self.variants {
            variant.values_skills = self.values_skills;
        }
    }

    /// Refuses what its variants cannot do.
    pub(crate) fn check(&self) -> Result<()> {
        if let Some(keep) = self.keep_replays {
            keep.check_count(&self.lineup())?;
            if !self.study.terms().lists_games {
                bail!("only `sweep` and `campaign` keep replays");
            }
        }
        let recorded = self.variants.iter().filter(|variant| !variant.mix.recorded().is_empty()).count();
        let games = recorded as u64 * self.seeds.count() * self.unit.size();
        if self.records_externals() && games > MAX_REPLAYS {
            bail!(
                "each game of an outside player is kept, and these are {games}; the limit is {MAX_REPLAYS}"
            );
        }

        Ok(())
    }

    /// Whether its result has the replay of each game that some player plays.
    pub(crate) fn records_externals(&self) -> bool {
        self.study.terms().lists_games
            && self.variants.iter().any(|variant| !variant.mix.recorded().is_empty())
    }

    pub(crate) fn has_replays(&self) -> bool {
        self.keep_replays.is_some() || self.records_externals()
    }

    /// Its own variants, on its own seeds.
    pub(crate) fn lineup(&self) -> Lineup<'_> {
        Lineup { name: &self.name, variants: &self.variants, unit: self.unit, seeds: &self.seeds }
    }

    /// Whether some variant has this player.
    pub(crate) fn has_player(&self, external: &NamedFactory) -> bool {
        self.variants.iter().flat_map(|variant| variant.mix.externals()).any(|own| own == external)
    }

    /// Its size in words: `2 variants x 1000 games`.
    pub fn size(&self) -> String {
        let variants = counted(self.variants.len(), "variant");
        let size = format!("{variants} x {} {}", self.seeds.count(), self.unit.plural());
        match self.unit {
            SampleUnit::Career(length) => format!("{size} of {length}"),
            SampleUnit::Game | SampleUnit::Row { .. } => size,
        }
    }

    /// The path of one of its files within the result.
    pub(crate) fn file(&self, name: &str) -> String {
        file_in(&self.name, name)
    }

    /// A variant's label, as messages print it.
    pub(crate) fn brief_label(&self, variant: &Variant) -> String {
        let loadouts: Vec<_> =
            self.variants.iter().filter_map(|it| Axis::Skills.value_among(&self.axes, &it.values)).collect();
        brief_label(
            &variant.label,
            Axis::Skills.value_among(&self.axes, &variant.values).unwrap_or_default(),
            &loadouts,
        )
    }

    /// Reads the player and the policy that a variant's `values` name.
    pub(super) fn choice(
        &self,
        values: &[String],
        balance: &Balance,
        externals: Vec<NamedFactory>,
    ) -> Result<PlayerChoice> {
        let policy =
            Axis::Policy.value_among(&self.axes, values).map(|text| Policy::parse(text, balance.tree()));
        let player = Axis::Player.value_among(&self.axes, values).unwrap_or_default();
        Ok(PlayerChoice {
            policy: policy.transpose()?.unwrap_or_default(),
            ..PlayerChoice::of(player, externals)
        })
    }
}
