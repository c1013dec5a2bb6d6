//! A mix of players.

use bottomwell_bots::Profile;
use bottomwell_document::{Diagnostic, Node, suggest};
use serde_json::Value as Json;

/// The models of people, from the slowest up.
const BANDS: [&str; 3] = ["casual", "regular", "keen"];

/// Players, each of whom plays some share of the games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crowd {
    members: Vec<(String, u64)>,
}

impl Crowd {
    /// The greatest weight of a member.
    pub const MAX_WEIGHT: u64 = 1_000_000;

    /// Each member's name and weight: our models of people from the slowest up, and then the others by name.
    /// One of weight 0 never plays.
    pub fn members(&self) -> impl Iterator<Item = (&str, u64)> {
        self.members.iter().map(|(name, weight)| (name.as_str(), *weight))
    }

    /// None if the data has another shape.
    pub(crate) fn from_data(data: &Json) -> Option<Self> {
        let member = |(name, weight): (&String, &Json)| Some((name.clone(), weight.as_u64()?));
        let mut members: Vec<_> = data["members"].as_object()?.iter().map(member).collect::<Option<_>>()?;
        // The order decides who plays which seed, so it must not depend on how a file lists them.
        let band = |name: &str| BANDS.iter().position(|it| *it == name).unwrap_or(BANDS.len());
        members.sort_by(|(a, _), (b, _)| (band(a), a).cmp(&(band(b), b)));
        Some(Self { members })
    }

    pub(crate) fn to_data(&self) -> Json {
        serde_json::json!({ "members": self.members().collect::<Json>() })
    }

    /// Whether its weights are allowed.
    pub(crate) fn is_weighed(&self) -> bool {
        self.members().any(|(_, weight)| weight > 0)
            && self.members().all(|(_, weight)| weight <= Self::MAX_WEIGHT)
    }

    /// What is wrong with the crowd of this name, placed where the balance's `data` was written.
    pub(crate) fn mistakes(&self, name: &str, players: &[(String, Profile)], data: &Node) -> Vec<Diagnostic> {
        let blame = |inner: &[&str], message: &str| {
            let path: Vec<_> = ["crowds", name].iter().chain(inner).map(|&part| part.into()).collect();
            data.blame(&path, message)
        };
        let is_in = |table: &str, name: &str| data.get(table).is_some_and(|it| it.get(name).is_some());
        let mut mistakes = Vec::new();
        if is_in("players", name) {
            mistakes.push(blame(&[], "a player has this name too").help("rename one of them"));
        }
        if !self.is_weighed() {
            let range =
                format!("each weight must be from 0 to {}, and at least one above 0", Self::MAX_WEIGHT);
            mistakes.push(blame(&["members"], &range));
        }
        for (member, _) in self.members().filter(|(member, _)| !is_in("players", member)) {
            mistakes.push(if is_in("crowds", member) {
                blame(&["members", member], "a member must be a player, and this is a crowd")
                    .help("list its members here")
            } else {
                let known = players.iter().map(|(name, _)| name.as_str());
                blame(&["members", member], "no player has this name").help(suggest(member, known))
            });
        }
        mistakes
    }
}
