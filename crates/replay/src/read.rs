//! Text to a checked replay.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use bottomwell_core::{Effect, Input, Loadout, Modifier, Rules, Setup};
use bottomwell_document::{self as document, Node, Shape, Source, Value, error};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{
    Career, Error, Outcome, Replay,
    parts::{self, Tenth, at, check_input_count, located},
    start::{BadStart, Start},
};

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
    /// The state to begin from, in version 3: a snapshot without its version, seed, rules and loadout.
    start: Option<serde_json::Value>,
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
    /// The `format` of its file.
    pub const FORMAT: &str = "bottomwell-replay";

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Source::read(path.as_ref(), Self::MAX_BYTES).and_then(|source| parse(&source)).map_err(Error)
    }

    /// Reads the text of a file.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        parse(&Source::new("replay", text)).map_err(Error)
    }

    /// The JSON Schema of the format, as text.
    pub fn schema() -> String {
        format!("{:#}", document::file_schema::<File>())
    }
}

pub(crate) fn parse(source: &Arc<Source>) -> document::Result<Replay> {
    source.check_size(Replay::MAX_BYTES)?;
    quickly(source).unwrap_or_else(|| plainly(source))
}

/// Only what is outside its two long lists becomes a located tree. None if anything is amiss.
fn quickly(source: &Source) -> Option<document::Result<Replay>> {
    #[derive(Deserialize)]
    struct Lists<'a> {
        #[serde(borrow)]
        inputs: &'a RawValue,
        #[serde(borrow)]
        checks: &'a RawValue,
    }

    let text = source.text();
    let lists: Lists<'_> = serde_json::from_str(text).ok()?;
    let inputs = parts::quick_inputs(lists.inputs)?;
    if let Err(too_many) = check_input_count(inputs.len(), source.name()) {
        return Some(Err(too_many));
    }
    let mut spans = [lists.inputs, lists.checks].map(|list| parts::span(list, text));
    spans.sort_by_key(|span| span.start);
    let rest =
        [&text[..spans[0].start], &text[spans[0].end..spans[1].start], &text[spans[1].end..]].join("[]");
    let node = Node::parse_json(&Source::new("", rest)).ok()?;
    let replay = from_tree(&node).ok()?;

    let version = node.find("version").and_then(Node::whole)?;
    let checks = parts::quick_checks(lists.checks, Tenth::in_replay_of(version))?;
    let stated_end = node.find("end_ms").is_some_and(|end| !matches!(end.value, Value::Null));
    let end_ms = inputs.last().filter(|_| !stated_end).map_or(replay.end_ms, |last| last.0);
    let start_ms = replay.start().map_or(0, |start| start.now());
    let is_sound = parts::misplaced_input(&inputs, start_ms, end_ms).is_none()
        && (version > 1 || inputs.iter().all(|(_, input)| input.tool().is_none()));
    is_sound.then(|| Ok(Replay { inputs, checks: Some(checks), end_ms, ..replay }))
}

fn plainly(source: &Arc<Source>) -> document::Result<Replay> {
    from_tree(&Node::parse_json(source)?)
}

fn check_format(node: &Node) -> document::Result<()> {
    let refusal = match node.find("format").and_then(Node::text) {
        Some(Replay::FORMAT) => return node.check_version("replay", Replay::VERSION),
        Some(Career::FORMAT) => node
            .at
            .says("this is a career, and not the replay of one run")
            .help("`replay cut --run N` makes a replay of one of its runs"),
        _ => node
            .at
            .says("this is not a Bottomwell replay")
            .help(format!("a replay has \"format\": \"{}\"", Replay::FORMAT)),
    };
    Err(refusal.into())
}

fn from_tree(node: &Node) -> document::Result<Replay> {
    check_format(node)?;
    check_input_count(node.find("inputs").map_or(0, |inputs| inputs.items().len()), &node.at)?;
    let (file, node) = SHAPE.read::<File>(node)?;
    check_version(&file, &node)?;

    let seed = parts::read_seed(at(&node, "seed"))?;
    let rules = file.rules.check().map_err(|invalid| located(&invalid, at(&node, "rules")))?;
    let mut loadout = Loadout::default();
    (loadout.skills, loadout.effects, loadout.buffs, loadout.broken_walls) =
        (file.skills, file.effects, file.buffs, file.broken_walls);
    let setup = Setup::new(&rules, loadout, seed);
    let start = file.start.map(|state| read_start(state, &setup, at(&node, "start"))).transpose()?;

    let start_ms = start.as_ref().map_or(0, |start| start.0.now());
    let end_ms = file.end_ms.unwrap_or(file.inputs.iter().map(|input| input.0).fold(start_ms, u64::max));
    if end_ms < start_ms {
        return Err(at(&node, "end_ms")
            .at
            .says(format!("`end_ms` is before `start`, which is at {start_ms} ms"))
            .into());
    }
    parts::check_times(&file.inputs, start_ms, end_ms, at(&node, "inputs"))?;
    let tenth = Tenth::in_replay_of(file.version.into());
    Ok(Replay {
        setup,
        start,
        meta: file.meta.unwrap_or_else(|| serde_json::json!({})),
        inputs: file.inputs,
        end_ms,
        checks: file.checks.map(|_| parts::read_checks(at(&node, "checks"), tenth)).transpose()?,
        result: file.result,
        flaw: None,
    })
}

/// Turns each `12.0` into 12, as a tool that knows only doubles may have written it.
fn make_whole(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Array(items) => items.iter_mut().for_each(make_whole),
        serde_json::Value::Object(keys) => keys.values_mut().for_each(make_whole),
        serde_json::Value::Number(number) => {
            if let Some(whole) = document::whole(number).and_then(serde_json::Number::from_i128) {
                *number = whole;
            }
        }
        _ => {}
    }
}

fn read_start(mut state: serde_json::Value, setup: &Setup, node: &Node) -> document::Result<Start> {
    make_whole(&mut state);
    Start::from_json(state, setup).map_err(|bad| match bad {
        BadStart::Malformed(why) => error!(at = node.at, "`start` is malformed: {why}"),
        BadStart::Impossible(invalid) => located(&invalid, node).within("in `start`"),
    })
}

/// Refuses what a replay's version does not have.
fn check_version(file: &File, node: &Node) -> document::Result<()> {
    let version = file.version;
    let refusal = match &file.start {
        Some(_) if version < 3 => at(node, "start")
            .at
            .says(format!("`start` belongs to version 3, and this replay says that it is version {version}")),
        None if version == 3 => {
            at(node, "version").at.says("only a replay with a `start` is of version 3").help("write 2")
        }
        _ => match of_second_version(file, node).filter(|_| version == 1) {
            Some((what, place)) => place
                .at
                .says(format!("{what} belongs to version 2, and this replay says that it is version 1"))
                .help("version 2 also needs a tenth entry in each check; delete `checks`, and `replay rerun` writes them"),
            None => return Ok(()),
        },
    };
    Err(refusal.into())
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Recorder;

    #[test]
    fn the_quick_reader_agrees_with_the_plain_one_or_stands_aside() {
        for (keys, first_lock) in [(&Input::ALL[..8], 1), (Input::ALL, 1), (Input::ALL, 2)] {
            let mut recorder =
                Recorder::new(Setup::new(&Rules::default().check().unwrap(), Loadout::default(), u64::MAX));
            for (i, &input) in keys.iter().cycle().take(30).enumerate() {
                recorder.apply(i as u64 * 90, input).unwrap();
            }
            let text = recorder.finish().refreshed(true).cut(first_lock..).unwrap().to_json();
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
