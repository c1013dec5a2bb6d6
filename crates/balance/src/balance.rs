//! A checked balance, and the checks that go beyond shapes.

use std::sync::Arc;

use bottomwell_bots::Profile;
use bottomwell_core::{Invalid, Modifier, Modifiers, Rules, Ruleset, Skill, SkillTree};
use bottomwell_document::{self as document, Diagnostic, Node, nearest};
use serde::Deserialize;

/// Rules, a skill tree and players, all checked. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Balance {
    rules: Ruleset,
    tree: Arc<SkillTree>,
    players: Arc<[(String, Profile)]>,
}

impl Balance {
    /// The rules of a run.
    pub fn rules(&self) -> &Ruleset {
        &self.rules
    }

    /// The skill tree.
    pub fn tree(&self) -> &SkillTree {
        &self.tree
    }

    /// The players with their names, in the order of the files.
    pub fn players(&self) -> impl Iterator<Item = (&str, &Profile)> {
        self.players.iter().map(|(name, profile)| (name.as_str(), profile))
    }

    /// The player with this name.
    pub fn player(&self, name: &str) -> Option<&Profile> {
        self.players().find(|(known, _)| *known == name).map(|(_, profile)| profile)
    }

    /// The same balance, sharing its memory with `other` wherever the two are equal.
    #[doc(hidden)]
    #[must_use]
    pub fn sharing(mut self, other: &Self) -> Self {
        if self.tree == other.tree {
            self.tree = other.tree.clone();
        }
        if self.players == other.players {
            self.players = other.players.clone();
        }
        self
    }
}

/// Checks every part that can still be read, even after mistakes of shape, to report all at once.
pub(crate) fn check(data: &Node, mut errors: document::Error) -> document::Result<Balance> {
    let mut json = data.to_json();
    let mut take = |key: &str| json.as_object_mut().and_then(|map| map.shift_remove(key)).unwrap_or_default();
    let (skills, players, _) = (take("skills"), take("players"), take("version"));
    let walls = std::mem::replace(&mut json["walls"], serde_json::json!([]));

    let rules = Rules::deserialize(&json).ok().and_then(|mut rules| {
        rules.walls = Vec::deserialize(&walls).unwrap_or_default();
        rules.check().map_err(|invalid| report(&invalid, data, &mut errors)).ok()
    });
    let skills = Vec::<Skill>::deserialize(&skills).ok();
    let tree = skills.and_then(|skills| {
        SkillTree::new(skills).map_err(|invalid| report(&invalid, data, &mut errors)).ok()
    });
    let mut profiles = Vec::new();
    for (name, profile) in players.as_object().into_iter().flatten() {
        let Ok(profile) = Profile::deserialize(profile) else { continue };
        for problem in profile.problems() {
            let path: Vec<_> =
                ["players", name].into_iter().chain(problem.key.split('.')).map(String::from).collect();
            errors.push(data.blame(&path, &problem.message));
        }
        profiles.push((name.clone(), profile));
    }
    errors.or(())?;
    let (rules, tree) = rules.zip(tree).ok_or_else(|| data.at.says("this is not balance data"))?;
    Ok(Balance { rules, tree: tree.into(), players: profiles.into() })
}

fn report(invalid: &Invalid, data: &Node, errors: &mut document::Error) {
    for problem in invalid.problems() {
        let mut path = problem.path.clone();
        if path[0] == "nodes" {
            path[0] = "skills".into();
        }
        let mistake = data.blame(&path, &problem.message);
        let typed = data
            .locate(&path)
            .0
            .text()
            .filter(|_| path.len() == 4 && path[2] == "requires" && !errors.is_full());
        let ids =
            data.get("skills").into_iter().flat_map(Node::items).filter_map(|skill| skill.get("id")?.text());
        errors.push(match typed.and_then(|typed| nearest(typed, ids)) {
            Some(meant) => mistake.help(format!("did you mean `{meant}`?")),
            None => mistake,
        });
    }
}

pub(crate) fn doubts(balance: &Balance, data: &Node) -> Vec<Diagnostic> {
    let (rules, tree) = (balance.rules(), balance.tree());
    let path = |parts: &[&str]| parts.iter().map(|&part| part.to_owned()).collect::<Vec<_>>();
    let owned = Modifiers::sum(tree.skills().iter().flat_map(|skill| skill.effects.iter().copied()));
    let buffs = Modifiers::sum(rules.walls.iter().flat_map(|wall| wall.reward.buff.iter().copied()));
    let walls = rules.warnings(owned.wall_damage.saturating_add(buffs.wall_damage));
    let mut doubts: Vec<_> =
        walls.iter().map(|doubt| data.locate(&doubt.path).0.at.says(&doubt.message)).collect();

    for &modifier in Modifier::ALL {
        let (key, cap) = (modifier.key(), rules.caps.get(modifier));
        for (who, sum) in [("skills", owned.get(modifier)), ("walls' buffs", buffs.get(modifier))] {
            if sum > cap {
                let message =
                    format!("is {cap}, but the {who} add up to {sum}; the cap swallows {}", sum - cap);
                doubts.push(data.blame(&path(&["caps", key]), &message));
            }
        }
    }
    for (i, skill) in tree.skills().iter().enumerate().filter(|_| tree.get(SkillTree::START).is_some()) {
        if tree.with_prerequisites([skill.id.as_str()]).iter().all(|needed| needed.id != SkillTree::START) {
            let help = "it can be bought all the same; add `start` to a `requires` to join it to the tree";
            doubts.push(
                data.blame(&path(&["skills", &i.to_string()]), "no path from `start` reaches this skill")
                    .help(help),
            );
        }
    }
    doubts
}
