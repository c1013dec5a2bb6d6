//! Text to a checked replay.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use bottomwell_core::{Effect, Input, Loadout, Modifier, Piece, Rules, Setup};
use bottomwell_document::{self as document, Node, Shape, Source, Value};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Error, Outcome, Replay, check::Check};

pub(crate) const FORMAT: &str = "bottomwell-replay";

/// A run of Bottomwell: its setup, its inputs, and what they led to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Bottomwell replay")]
struct File {
    /// Always `bottomwell-replay`.
    #[expect(dead_code, reason = "checked on the tree, before any other key")]
    format: String,
    /// The version of the format.
    version: u32,
    /// The seed of every roll: a number, or above 2^53 a string of digits.
    #[expect(dead_code, reason = "read from the tree, in either form")]
    seed: serde_json::Value,
    /// Every key of the rules.
    rules: Rules,
    /// The ids of the skills owned; a label for `effects`.
    #[serde(default)]
    skills: Vec<String>,
    /// The effects of the skills.
    #[serde(default)]
    effects: Vec<Effect>,
    /// Effects for this run only.
    #[serde(default)]
    buffs: Vec<Effect>,
    /// The ids of walls broken in earlier runs.
    #[serde(default)]
    broken_walls: Vec<String>,
    /// Free-form notes, which never affect the run.
    meta: Option<serde_json::Value>,
    /// Each input with its time in milliseconds, in order.
    inputs: Vec<(u64, Input)>,
    /// When the run is stopped; by default, at the last input.
    end_ms: Option<u64>,
    /// For each lock: time, score, lines, depth, ore, coins, held piece, wall, board hash; from version 2,
    /// [drill charges, bomb charges, spent, ore worth, coin worth]; and optionally the board.
    checks: Option<Vec<serde_json::Value>>,
    /// How the run came out.
    result: Option<Outcome>,
}

static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<File>);

impl Replay {
    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Source::read(path.as_ref(), Self::MAX_BYTES).and_then(|source| parse(&source)).map_err(Error)
    }

    /// Reads the text of a file.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        if text.len() as u64 > Self::MAX_BYTES {
            return Err(Error(document::Error::new(format!(
                "a replay may have at most {} bytes",
                Self::MAX_BYTES
            ))));
        }
        parse(&Source::new("replay", text)).map_err(Error)
    }

    /// The JSON Schema of the format, as text.
    pub fn schema() -> String {
        format!("{:#}", document::file_schema::<File>())
    }
}

fn parse(source: &Arc<Source>) -> document::Result<Replay> {
    quickly(source).unwrap_or_else(|| plainly(source))
}

/// Nearly all of a replay is its two long lists. When they are spelt as we write them, serde reads
/// them, and only the rest becomes a located tree. Anything amiss is left for [`plainly`] to explain.
fn quickly(source: &Source) -> Option<document::Result<Replay>> {
    #[derive(Deserialize)]
    struct Lists<'a> {
        #[serde(borrow)]
        inputs: &'a RawValue,
        #[serde(borrow)]
        checks: &'a RawValue,
    }
    #[derive(Deserialize)]
    struct Row<'a>(
        u64,
        u64,
        u64,
        u64,
        u64,
        u64,
        &'a str,
        Vec<u64>,
        &'a str,
        #[serde(default, borrow)] Option<&'a RawValue>,
        #[serde(default)] Option<String>,
    );

    let text = source.text();
    let lists: Lists<'_> = serde_json::from_str(text).ok()?;
    let inputs: Vec<(u64, &str)> = serde_json::from_str(lists.inputs.get()).ok()?;
    if inputs.len() > Replay::MAX_INPUTS {
        return Some(Err(too_many_inputs(source.name())));
    }
    let inputs: Vec<_> =
        inputs.into_iter().map(|(at, name)| Some((at, name.parse().ok()?))).collect::<Option<_>>()?;
    let rows: Vec<Row<'_>> = serde_json::from_str(lists.checks.get()).ok()?;

    let span = |list: &RawValue| {
        let start = list.get().as_ptr().addr() - text.as_ptr().addr();
        (start, start + list.get().len())
    };
    let (first, second) =
        (span(lists.inputs).min(span(lists.checks)), span(lists.inputs).max(span(lists.checks)));
    let rest = [&text[..first.0], &text[first.1..second.0], &text[second.1..]].join("[]");
    let node = Node::parse_json(&Source::new("", rest)).ok()?;
    let (last, replay) = (inputs.last().map_or(0, |input| input.0), from_tree(&node).ok()?);
    let is_first = node.find("version").and_then(Node::whole)? == 1;
    let check = |row: Row<'_>| {
        let tenth = row.9.map(RawValue::get);
        let (digging, board) = match is_first {
            true if row.10.is_some() => return None,
            true => (None, tenth.map(serde_json::from_str).transpose().ok()?),
            false => (Some(serde_json::from_str(tenth?).ok()?), row.10),
        };
        to_check([row.0, row.1, row.2, row.3, row.4, row.5], row.6, row.7, row.8, digging, board)
    };
    let checks = rows.into_iter().map(check).collect::<Option<_>>()?;
    if is_first && inputs.iter().any(|(_, input): &(u64, Input)| input.tool().is_some()) {
        return None;
    }
    let stated_end = node.find("end_ms").is_some_and(|end| !matches!(end.value, Value::Null));
    let end_ms = if stated_end { replay.end_ms } else { last };
    let sound = inputs.is_sorted_by_key(|input| input.0) && last <= end_ms;
    sound.then(|| Ok(Replay { inputs, checks: Some(checks), end_ms, ..replay }))
}

fn plainly(source: &Arc<Source>) -> document::Result<Replay> {
    from_tree(&Node::parse_json(source)?)
}

fn too_many_inputs(name: &str) -> document::Error {
    document::Error::new(format!("{name} has more inputs than the limit of {}", Replay::MAX_INPUTS))
}

fn from_tree(node: &Node) -> document::Result<Replay> {
    if node.find("format").and_then(Node::text) != Some(FORMAT) {
        return Err(node
            .at
            .says("this is not a Bottomwell replay")
            .help(format!("a replay has \"format\": \"{FORMAT}\""))
            .into());
    }
    node.check_version("replay", Replay::VERSION)?;
    if node.find("inputs").is_some_and(|inputs| inputs.items().len() > Replay::MAX_INPUTS) {
        return Err(too_many_inputs(&node.at.to_string()));
    }
    let (file, node) = SHAPE.read::<File>(node)?;
    let at = |path: &[&str]| path.iter().fold(&node, |node, key| node.get(key).unwrap_or(node));

    if file.version == 1
        && let Some((what, place)) = of_second_version(&file, &node)
    {
        let found =
            place.at.says(format!("{what} belongs to version 2, and this replay says that it is version 1"));
        return Err(found.help("version 2 also needs a tenth entry in each check; delete `checks`, and `replay rerun` writes them").into());
    }
    let seed = at(&["seed"]);
    let seed = seed.whole().or_else(|| seed.text()?.parse().ok()).ok_or_else(|| {
        seed.at.says("`seed` must be a whole number from 0 to 2^64 - 1, or such a number as a string")
    })?;
    let rules = file.rules.check().map_err(|invalid| {
        let mut errors = document::Error::default();
        invalid
            .problems()
            .iter()
            .for_each(|problem| errors.push(at(&["rules"]).blame(&problem.path, &problem.message)));
        errors
    })?;
    let mut loadout = Loadout::default();
    (loadout.skills, loadout.effects, loadout.buffs, loadout.broken_walls) =
        (file.skills, file.effects, file.buffs, file.broken_walls);

    let inputs = file.inputs;
    let end_ms = file.end_ms.unwrap_or(inputs.iter().map(|input| input.0).max().unwrap_or(0));
    for (i, &(time, _)) in inputs.iter().enumerate() {
        let fault = match i.checked_sub(1).map(|before| inputs[before].0) {
            Some(before) if time < before => {
                format!("comes before the one at {before} ms; times must never decrease")
            }
            _ if time > end_ms => format!("comes after `end_ms`, which is {end_ms}"),
            _ => continue,
        };
        return Err(at(&["inputs", &i.to_string()])
            .at
            .says(format!("the input at {time} ms {fault}"))
            .into());
    }
    let checks = file.checks.map(|_| {
        at(&["checks"])
            .items()
            .iter()
            .map(|check| read_check(check, file.version))
            .collect::<document::Result<_>>()
    });
    let meta = file.meta.unwrap_or_else(|| serde_json::json!({}));
    Ok(Replay {
        setup: Setup::new(&rules, loadout, seed),
        meta,
        inputs,
        end_ms,
        checks: checks.transpose()?,
        result: file.result,
        is_partial: false,
    })
}

/// The first key, effect or input that version 1 does not have.
fn of_second_version<'a>(file: &File, node: &'a Node) -> Option<(String, &'a Node)> {
    let at = |path: &[&str]| path.iter().try_fold(node, |node, key| node.get(key));
    let caps =
        Modifier::ALL.iter().filter(|it| !it.is_first_version()).map(|it| vec!["rules", "caps", it.key()]);
    let tables = ["biomes", "hazards", "tools"].map(|table| vec!["rules", table]);
    let mut keys =
        [vec!["rules", "money", "per_run"], vec!["result", "spent"]].into_iter().chain(tables).chain(caps);
    let key = keys.find_map(|path| Some((format!("`{}`", path.join(".")), at(&path)?)));

    let buffs: Vec<_> = file.rules.walls.iter().flat_map(|wall| wall.reward.buff.clone()).collect();
    let lists = [(&file.effects, &["effects"][..]), (&file.buffs, &["buffs"]), (&buffs, &["rules", "walls"])];
    let effect = lists.into_iter().find_map(|(effects, path)| {
        Some((format!("the effect \"{}\"", effects.iter().find(|it| !it.is_first_version())?), at(path)?))
    });
    let input = file.inputs.iter().position(|(_, input)| input.tool().is_some());
    key.or(effect).or_else(|| {
        Some((format!("the input `{}`", file.inputs[input?].1), at(&["inputs", &input?.to_string()])?))
    })
}

fn read_check(node: &Node, version: u32) -> document::Result<Check> {
    let read = || {
        let (numbers, [held, wall, hash, rest @ ..]) = node.items().split_at_checked(6)? else {
            return None;
        };
        let wholes = |nodes: &[Node]| nodes.iter().map(Node::whole).collect::<Option<Vec<_>>>();
        let (digging, board) = match rest {
            _ if version == 1 => (None, rest),
            [digging, board @ ..] => (Some(wholes(digging.items())?.try_into().ok()?), board),
            [] => return None,
        };
        let board = match board {
            [] | [Node { value: Value::Null, .. }] => None,
            [board] => Some(board.text()?.into()),
            _ => return None,
        };
        let Value::List(wall) = &wall.value else { return None };
        to_check(wholes(numbers)?.try_into().ok()?, held.text()?, wholes(wall)?, hash.text()?, digging, board)
    };
    let malformed = || {
        let tenth =
            if version == 1 { "" } else { ", [drill charges, bomb charges, spent, ore worth, coin worth]" };
        let form = format!(
            r#"in version {version} a check is [time, score, lines, depth, ore, coins, "held piece or .", [wall], "16 hex digits"{tenth}]"#
        );
        node.at.says("this check is malformed").help(form).into()
    };
    read().ok_or_else(malformed)
}

fn to_check(
    numbers: [u64; 6],
    held: &str,
    wall: Vec<u64>,
    hash: &str,
    digging: Option<[u64; 5]>,
    board: Option<String>,
) -> Option<Check> {
    let digging = digging.unwrap_or(Check::plain_digging(numbers));
    let held = if held == "." { None } else { Some(Piece::from_symbol(held.parse().ok()?)?) };
    let sound = matches!(wall.len(), 0 | 1 | 3) && hash.len() == 16 && !hash.starts_with('+');
    Some(Check {
        numbers,
        held,
        wall,
        hash: u64::from_str_radix(hash, 16).ok().filter(|_| sound)?,
        digging,
        board,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Recorder;

    #[test]
    fn the_quick_reader_agrees_with_the_plain_one_or_stands_aside() {
        for keys in [&Input::ALL[..8], Input::ALL] {
            let mut recorder =
                Recorder::new(Setup::new(&Rules::default().check().unwrap(), Loadout::default(), u64::MAX));
            for (i, &input) in keys.iter().cycle().take(30).enumerate() {
                recorder.apply(i as u64 * 90, input).unwrap();
            }
            let text = recorder.finish().refreshed(true).to_json();
            let mut taken = 0;
            for at in (0..text.len()).filter(|&at| text.as_bytes()[at] != b' ') {
                for replacement in ["", "7"] {
                    let source = Source::new("r.json", [&text[..at], replacement, &text[at + 1..]].concat());
                    if let Some(quick) = quickly(&source) {
                        assert_eq!(quick.unwrap(), plainly(&source).unwrap());
                        taken += 1;
                    }
                }
            }
            assert!(taken > 500, "the quick reader took only {taken} files");
        }
    }
}
