//! The note by which a recording is known to be a model's, and that model ready to play again.

use bottomwell_balance::Balance;
use bottomwell_bots::Profile;
use bottomwell_core::Progress;
use bottomwell_document::{Result, error};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{PlayerChoice, Policy, Variant};

/// `meta.model`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Model {
    pub(crate) name: String,
    pub(crate) profile: Profile,
    /// How it shops, if it plays a career.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) policy: Option<String>,
}

impl Model {
    /// It as the only player of a variant, whatever player has its name in the balance.
    pub(crate) fn variant(&self, balance: &Balance, start: Progress) -> Result<Variant> {
        let mut data = balance.data();
        data["players"][&self.name] = json!(self.profile);
        let mut balance = balance.with_part_of(&data, "players");
        if data["crowds"].get(&self.name).is_some() {
            balance = balance.and_then(|it| it.with_part_of(&json!({ "crowds": {} }), "crowds"));
        }
        let balance = balance.ok_or_else(|| error!("the profile of `{}` is not allowed", self.name))?;
        let policy = self.policy.as_ref().map(|name| Policy::parse(name, balance.tree())).transpose()?;
        let choice =
            PlayerChoice { policy: policy.unwrap_or_default(), ..PlayerChoice::of(&self.name, Vec::new()) };
        Variant::new(&self.name, balance, start, choice)
    }
}

impl Variant {
    /// The note of one of its members, after some time of a career. None if that is not one of our players.
    pub(super) fn model_note(&self, member: usize, practice_ms: u64, policy: Option<&str>) -> Option<Json> {
        let member = &self.mix.members[member];
        let mut profile = member.profile_after(practice_ms);
        // Its policy is noted apart. Only a career needs the player that it learns from, which a later balance may lack.
        (profile.patience_min, profile.policy) = Default::default();
        if policy.is_none() {
            profile.learns = Default::default();
        }
        let model = Model { name: member.name.clone(), profile, policy: policy.map(String::from) };
        member.external.is_none().then(|| json!(model))
    }
}
