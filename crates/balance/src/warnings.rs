//! What is legal in balance data, but unmeant or easy to do by mistake.

use std::collections::HashMap;

use bottomwell_core::{Effect, Modifier, Modifiers, Skill, SkillTree};
use bottomwell_document::{Diagnostic, Entry, Node, Source, Value, dotted, identity_of, is_slip_for};

use crate::{BY_ID, Balance, Cause, Warning, spelling::usual_key};

fn effects_of_skills(balance: &Balance) -> impl Iterator<Item = Effect> {
    balance.tree().skills().iter().flat_map(Skill::all_effects)
}

fn buffs_of_walls(balance: &Balance) -> impl Iterator<Item = Effect> {
    balance.rules().walls.iter().flat_map(|wall| wall.reward.buff.iter().copied())
}

/// What all skills add up to, and what all walls' buffs do. Each is held to the caps by itself.
pub fn effect_sums(balance: &Balance) -> [Modifiers; 2] {
    [Modifiers::sum(effects_of_skills(balance)), Modifiers::sum(buffs_of_walls(balance))]
}

/// The warnings about a balance, placed where its `data` was written.
pub(crate) fn about(balance: &Balance, data: &Node) -> Vec<Warning> {
    let most = Modifiers::sum(effects_of_skills(balance).chain(buffs_of_walls(balance)));
    let [skills, buffs] = effect_sums(balance);

    let mut warnings = Vec::new();
    for problem in [balance.rules().warnings(most.wall_damage), balance.rules().tool_warnings(&most)].concat()
    {
        warnings.push(Warning::new(data.locate(&problem.path).0.at.says(&problem.message)));
    }
    for &modifier in Modifier::ALL {
        let cap = balance.rules().caps.get(modifier);
        for (who, sum) in [("skills", skills.get(modifier)), ("walls' buffs", buffs.get(modifier))] {
            if sum > cap {
                let message =
                    format!("is {cap}, but the {who} add up to {sum}; the cap swallows {}", sum - cap);
                let path = ["caps".into(), modifier.key().into()];
                warnings.push(Warning(data.blame(&path, &message), Cause::CapSwallows));
            }
        }
    }
    warnings.extend(unreachable_skills(balance.tree(), data));
    warnings.extend(skills_never_on_sale(balance, data));
    warnings.extend(circles(balance, most.wall_damage, data));
    warnings.extend(idle_growth(balance.tree(), data));
    find_dotted_thousands(data, &mut warnings);
    warnings
}

/// A warning for each wall that is sound with `all_damage`, but not with the damage that can be had before it falls.
fn circles(balance: &Balance, all_damage: u64, data: &Node) -> Vec<Warning> {
    let (rules, tree) = (balance.rules(), balance.tree());
    let hurts_walls = |skill: &&Skill| Modifiers::sum(skill.all_effects()).wall_damage > 0;
    let hurting: Vec<_> = tree.skills().iter().filter(hurts_walls).collect();
    let paths: Vec<_> = hurting.iter().map(|skill| tree.with_prerequisites([skill.id.as_str()])).collect();
    let circle = |index: usize| {
        let (above, from_here) = rules.walls.split_at(index);
        let mut effects: Vec<_> = above.iter().flat_map(|wall| wall.reward.buff.iter().copied()).collect();
        let mut locks = Vec::new();
        for (skill, path) in hurting.iter().zip(&paths) {
            let mut needed = path.iter().flat_map(|it| &it.requires_walls);
            match needed.find(|id| from_here.iter().any(|wall| wall.id == **id)) {
                Some(wall) => locks.push(format!("`{}` is on sale only once `{wall}` is broken", skill.id)),
                None => effects.extend(skill.all_effects()),
            }
        }
        let buffing =
            from_here.iter().filter(|wall| Modifiers::sum(wall.reward.buff.iter().copied()).wall_damage > 0);
        locks.extend(buffing.map(|wall| format!("the buff of `{}` comes only once that is broken", wall.id)));
        let doubt = |damage| rules.warnings(damage).into_iter().find(|it| it.path[1] == index.to_string());
        let problem = doubt(Modifiers::sum(effects).wall_damage).filter(|_| doubt(all_damage).is_none())?;
        let message = format!("{}; more wall damage would do, but {}", problem.message, locks.join(", and "));
        let found = data.locate(&problem.path).0.at.says(message);
        Some(Warning::new(
            found.help("that is a circle: weaken the wall, or let that damage be had before it"),
        ))
    };
    (0..rules.walls.len()).filter_map(circle).collect()
}

/// Each step of a cost's growth is rounded down, so a small cost never moves.
fn idle_growth(tree: &SkillTree, data: &Node) -> Vec<Warning> {
    let warning = |(i, skill): (usize, &Skill)| {
        let Skill { cost, ranks, cost_growth_percent: percent, .. } = *skill;
        (ranks > 1 && cost > 0 && percent > 0 && skill.cost_after(1) == cost && cost < 100).then(|| {
            let message = format!("{percent}% of {cost} rounds to nothing, so all {ranks} ranks cost {cost}");
            let help = format!(
                "it grows from a cost of {}, or at {}%",
                100u64.div_ceil(percent),
                100u64.div_ceil(cost)
            );
            Warning::new(
                data.blame(&["skills".into(), i.to_string(), "cost_growth_percent".into()], &message)
                    .help(help),
            )
        })
    };
    tree.skills().iter().enumerate().filter_map(warning).collect()
}

fn skills_never_on_sale(balance: &Balance, data: &Node) -> Vec<Warning> {
    let is_never_saved =
        |id: &&String| balance.rules().walls.iter().all(|wall| wall.id != **id || wall.returns);
    let warning = |(i, skill): (usize, &Skill)| {
        let wall = skill.requires_walls.iter().find(is_never_saved)?;
        let message = format!(
            "this skill is never on sale: the wall `{wall}` returns or is not there, so no save has it broken"
        );
        Some(Warning::new(data.blame(&["skills".into(), i.to_string(), "requires_walls".into()], &message)))
    };
    balance.tree().skills().iter().enumerate().filter_map(warning).collect()
}

fn unreachable_skills(tree: &SkillTree, data: &Node) -> Vec<Warning> {
    if tree.get(SkillTree::START).is_none() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for (i, skill) in tree.skills().iter().enumerate() {
        if tree.with_prerequisites([skill.id.as_str()]).iter().all(|needed| needed.id != SkillTree::START) {
            let found =
                data.blame(&["skills".into(), i.to_string()], "no path from `start` reaches this skill");
            let help = "it can be bought all the same; add `start` to a `requires` to join it to the tree";
            warnings.push(Warning::new(found.help(help)));
        }
    }
    warnings
}

/// In much of the world `60.000` is sixty thousand. Nobody writes sixty that way.
fn find_dotted_thousands(node: &Node, warnings: &mut Vec<Warning>) {
    if let Value::Number(number) = &node.value
        && let Some(whole) = number.as_i64().map(i64::unsigned_abs).filter(|whole| (1..1000).contains(whole))
        && node.at.spells(&format!("{whole}.000"))
    {
        let found = node.at.says(format!("{whole}.000 means {whole} here, not {whole} thousand"));
        warnings.push(Warning::new(found.help(format!("write {whole}000 for thousands, or else {whole}"))));
    }
    for child in node.items().iter().chain(node.entries().iter().map(|entry| &entry.node)) {
        find_dotted_thousands(child, warnings);
    }
}

/// A warning if a file has nothing in it, not even a comment.
pub(crate) fn if_empty(file: &Source) -> Option<Warning> {
    let help = "if an editor is saving it, try again; if it is meant to change nothing, put a comment in it";
    let empty = || Diagnostic::new(format!("{} is empty, so the values under it are played", file.name()));
    file.text().trim().is_empty().then(|| Warning::new(empty().help(help)))
}

/// A warning if a new player's name is a slip for a known one.
pub(crate) fn misspelt_player(new: &Entry, known: &[Entry]) -> Option<Warning> {
    let meant = &known.iter().find(|known| is_slip_for(&new.key, &known.key))?.key;
    let found = new.at.says(format!("`{}` is a new player, so `{meant}` is not changed", new.key));
    Some(Warning(found.help(format!("did you mean `{meant}`?")), Cause::MisspeltPlayer(new.key.clone())))
}

pub(crate) fn wall_ids(data: &Node) -> Vec<String> {
    let walls = data.get("walls").into_iter().flat_map(Node::items);
    walls.filter_map(|wall| wall.get("id")?.text()).map(String::from).collect()
}

/// A note if a file's list of walls has dropped earlier ones. An empty list is plainly meant.
pub(crate) fn dropped_walls(file: &str, before: &[String], data: &Node) -> Option<Diagnostic> {
    let now = wall_ids(data);
    let dropped: Vec<_> = before.iter().filter(|id| !now.contains(id)).map(String::as_str).collect();
    if dropped.is_empty() || now.is_empty() || now.len() >= before.len() {
        return None;
    }
    let message = format!("the list of walls in {file} is the whole set, so it drops {}", dropped.join(", "));
    Some(Diagnostic::new(message).help("to edit one wall and keep the rest, write [walls.ID]"))
}

/// Which file of a folder last set each key.
#[derive(Default)]
pub(crate) struct KeysSet(HashMap<String, String>);

impl KeysSet {
    /// Takes in the next file, and gives a note for each earlier one that it overrides.
    pub(crate) fn overridden_by(&mut self, file: &str, layers: &[Node]) -> Vec<Diagnostic> {
        let keys =
            layers.iter().flat_map(Node::leaves).filter_map(|(path, node)| identity_and_key(path, node));
        let mut overridden: Vec<(String, Vec<String>)> = Vec::new();
        for (identity, key) in keys {
            let Some(earlier) = self.0.insert(identity, file.into()).filter(|earlier| earlier != file) else {
                continue;
            };
            match overridden.iter_mut().find(|(name, _)| *name == earlier) {
                Some((_, keys)) => keys.push(key),
                None => overridden.push((earlier, vec![key])),
            }
        }
        let note = |(earlier, keys): (String, Vec<String>)| {
            let more = match keys.len() - 1 {
                0 => String::new(),
                1 => " and 1 more key".into(),
                others => format!(" and {others} more keys"),
            };
            Diagnostic::new(format!("{earlier} and {file} both set `{}`{more}; {file} wins", keys[0]))
        };
        overridden.into_iter().map(note).collect()
    }
}

/// A plain value's key: without the differences of spelling, and as it was written.
pub(crate) fn identity_and_key(mut path: Vec<String>, node: &Node) -> Option<(String, String)> {
    if path.len() < 2 || matches!(node.value, Value::List(_)) {
        return None;
    }
    path[0] = usual_key(&path[0]).into();
    Some((identity_of(&path, &BY_ID).join("\n"), dotted(&path)))
}
