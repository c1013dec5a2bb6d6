//! How a layer adds players and crowds, and whom a new player starts from.

use bottomwell_bots::{Learning, Profile};
use bottomwell_document::{Diagnostic, Entry, Node, Result, Value, bail, fold, suggest, unknown};
use serde_json::{Value as Json, json};

use crate::{MAX_PLAYERS, Warning, warnings};

/// The key by which a player starts as a copy of another.
pub(crate) const LIKE: &str = "like";

/// The keys of a player that are left out of its data while they are off, each with the value that turns it off.
pub fn habits_turned_off() -> Json {
    json!({
        "gap_spread": 0,
        "day_spread": 0,
        "waver": 0,
        "hold_cost": 0,
        "seal_cost": 0,
        "overlook_bp": 0,
        "fluster": 0,
        "weigh_tools_bp": 0,
        "bomb_doubt": 0,
        "learns": Learning::default(),
        "patience_min": 0,
        "policy": "",
    })
}

/// Where some layers come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Writer {
    /// It may name new players and crowds.
    File,
    /// An unknown name in it would be a slip.
    Flag,
}

/// A player that starts from another, with all that its layers say of it.
pub(crate) struct Heir {
    /// Its key, and the value of its `like`.
    pub(crate) like: Entry,
    pub(crate) layers: Vec<Node>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    pub(crate) warnings: Vec<Warning>,
    pub(crate) notes: Vec<Diagnostic>,
}

fn entries_of<'a>(layer: &'a Node, table: &'a str) -> impl Iterator<Item = &'a Entry> {
    layer
        .entries()
        .iter()
        .filter(move |entry| fold(&entry.key) == table)
        .flat_map(|entry| entry.node.entries())
}

fn entries_mut(node: &mut Node) -> Option<&mut Vec<Entry>> {
    if let Value::Table(entries) = &mut node.value { Some(entries) } else { None }
}

/// Takes the players that have a `like` out of a file's layers. They are laid after the rest, so
/// that each starts from the other as this file leaves it, wherever its `like` stands in a sheet.
pub(crate) fn take_heirs(layers: &mut [Node]) -> Vec<Heir> {
    let like = |player: &Entry| Some(Entry { node: player.node.find(LIKE)?.clone(), ..player.clone() });
    let named = layers.iter().flat_map(|layer| entries_of(layer, "players"));
    let mut heirs: Vec<_> = named.filter_map(like).map(|like| Heir { like, layers: Vec::new() }).collect();
    for table in layers.iter_mut().filter_map(entries_mut).flatten().filter(|it| fold(&it.key) == "players") {
        for heir in &mut heirs {
            let Some(players) = entries_mut(&mut table.node) else { continue };
            let Some(index) = players.iter().position(|player| player.key == heir.like.key) else { continue };
            let mut player = players.remove(index);
            if let Some(keys) = entries_mut(&mut player.node) {
                let own_like = keys.iter().position(|entry| fold(&entry.key) == LIKE);
                own_like.map(|index| keys.remove(index));
            }
            let players = Entry::new("players", table.node.with(Value::Table(vec![player])));
            heir.layers.push(table.node.with(Value::Table(vec![players])));
        }
    }
    heirs
}

/// Turns off the habits that a file leaves out of a player whose every other key it gives. Such a player
/// is whole, as `balance show` and `train` write it, and takes nothing from the one that it lies over.
pub(crate) fn drop_inherited_habits(data: &mut Node, layers: &[Node]) {
    let (usual, habits) = (json!(Profile::default()), habits_turned_off());
    for player in data.get_mut("players").and_then(entries_mut).into_iter().flatten() {
        let in_file =
            || layers.iter().flat_map(|layer| entries_of(layer, "players")).filter(|it| it.key == player.key);
        let is_given = |key: &str| in_file().any(|it| it.node.find(key).is_some());
        if usual.as_object().is_some_and(|usual| usual.keys().all(|key| is_given(key)))
            && let Some(keys) = entries_mut(&mut player.node)
        {
            keys.retain(|it| is_given(&it.key) || habits.get(&it.key).is_none());
        }
    }
}

impl Roster {
    /// Makes room in `data` for the players and crowds that a layer names.
    pub(crate) fn admit(&mut self, data: &mut Node, layer: &Node, writer: Writer) -> Result<()> {
        for new in entries_of(layer, "players") {
            let known = data.get("players").map(Node::entries).unwrap_or_default();
            if known.iter().any(|player| player.key == new.key) {
                continue;
            }
            if writer == Writer::Flag {
                return Err(
                    unknown("player", &new.key, known.iter().map(|player| player.key.as_str())).at(&new.at)
                );
            }
            self.warnings.extend(warnings::misspelt_player(new, known));
            let average = known.first().map_or(&new.node, |it| &it.node).clone();
            self.put_player(data, new, average)?;
        }
        for new in entries_of(layer, "crowds") {
            let known = data.get("crowds").and_then(|crowds| crowds.get(&new.key));
            if known.is_none() && writer == Writer::Flag {
                let known = entries_of(data, "crowds").map(|crowd| crowd.key.as_str());
                return Err(unknown("crowd", &new.key, known).at(&new.at));
            }
        }
        Ok(())
    }

    /// Makes a player a copy of the one that its `like` names.
    pub(crate) fn start_like(&mut self, data: &mut Node, like: &Entry) -> Result<()> {
        let name = like.node.text().unwrap_or_default();
        let Some(other) = entries_of(data, "players").find(|player| player.key == name) else {
            let help = suggest(name, entries_of(data, "players").map(|player| player.key.as_str()));
            let message = format!("`like` must name a player that comes before `{}`", like.key);
            return Err(like.node.at.says(message).help(help).into());
        };
        let other = other.node.clone();
        self.put_player(data, like, other)
    }

    /// Gives a name to a player, in place of any player or crowd that has it.
    fn put_player(&mut self, data: &mut Node, name: &Entry, player: Node) -> Result<()> {
        if let Some(crowds) = data.get_mut("crowds").and_then(entries_mut)
            && let Some(index) = crowds.iter().position(|crowd| crowd.key == name.key)
        {
            crowds.remove(index);
            let note = name.at.says(format!("`{}` now means this player, and no longer the crowd", name.key));
            self.notes
                .push(note.help("to keep the crowd, rename this player; to change it, edit its members"));
        }
        let Some(players) = data.get_mut("players").and_then(entries_mut) else { return Ok(()) };
        let is_full = players.len() >= MAX_PLAYERS;
        match players.iter_mut().find(|known| known.key == name.key) {
            Some(known) => known.node = player,
            None if is_full => {
                bail!(at = name.at, "past the limit of {MAX_PLAYERS} players");
            }
            None => players.push(Entry { node: player, ..name.clone() }),
        }
        Ok(())
    }

    /// Notes each member that a file's list leaves out of a crowd, and that plays on.
    pub(crate) fn note_members_kept(&mut self, data: &Node, layers: &[Node]) {
        fn members(crowd: &Node) -> impl Iterator<Item = &Entry> {
            crowd.find("members").into_iter().flat_map(Node::entries)
        }
        for crowd in entries_of(data, "crowds") {
            let edits = || {
                layers.iter().flat_map(|layer| entries_of(layer, "crowds")).filter(|it| it.key == crowd.key)
            };
            let is_named = |name: &str| edits().flat_map(|edit| members(&edit.node)).any(|it| it.key == name);
            let kept = members(&crowd.node).filter(|it| it.node.whole() != Some(0) && !is_named(&it.key));
            let kept: Vec<_> = kept.map(|member| member.key.as_str()).collect();
            if let Some(edit) = edits().next().filter(|_| !kept.is_empty()) {
                let note = edit.at.says(format!("the crowd `{}` still has {}", crowd.key, kept.join(", ")));
                self.notes.push(note.help("a weight of 0 leaves a member out"));
            }
        }
    }
}
