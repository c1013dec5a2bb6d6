//! Reading what replays and careers both have: a seed, rules, inputs and checks.
//!
//! Nearly all of either file is its inputs and its checks. When those are spelt as we write them, serde reads them
//! quickly. Anything amiss is left for the plain readers to explain, from a tree that knows its lines.

use bottomwell_core::{Input, Invalid, Piece};
use bottomwell_document::{self as document, Node, Value, error};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Replay, check::Check};

/// Whether a check has the tenth entry that came with version 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tenth {
    Never,
    Always,
    /// A career's runs may be of either version.
    Maybe,
}

impl Tenth {
    pub(crate) fn in_replay_of(version: u64) -> Self {
        if version == 1 { Self::Never } else { Self::Always }
    }

    fn allows(self, is_there: bool) -> bool {
        self != if is_there { Self::Never } else { Self::Always }
    }
}

pub(crate) fn quick_inputs(list: &RawValue) -> Option<Vec<(u64, Input)>> {
    let inputs: Vec<(u64, &str)> = serde_json::from_str(list.get()).ok()?;
    inputs.into_iter().map(|(at, name)| Some((at, name.parse().ok()?))).collect()
}

pub(crate) fn quick_checks(list: &RawValue, tenth: Tenth) -> Option<Vec<Check>> {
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

    let check = |row: Row<'_>| {
        let (digging, board) = match row.9.map(RawValue::get) {
            Some(list) if list.starts_with('[') => (Some(serde_json::from_str(list).ok()?), row.10),
            _ if row.10.is_some() => return None,
            board => (None, board.map(serde_json::from_str).transpose().ok()?),
        };
        let numbers = [row.0, row.1, row.2, row.3, row.4, row.5];
        to_check(numbers, row.6, row.7, row.8, digging, board).filter(|_| tenth.allows(digging.is_some()))
    };
    serde_json::from_str::<Vec<Row<'_>>>(list.get()).ok()?.into_iter().map(check).collect()
}

/// Where in a text a part of it lies.
pub(crate) fn span(part: &RawValue, text: &str) -> std::ops::Range<usize> {
    let start = part.get().as_ptr().addr() - text.as_ptr().addr();
    start..start + part.get().len()
}

/// The value at a key of a table, or else the table, for want of a better place to point at.
pub(crate) fn at<'a>(table: &'a Node, key: &str) -> &'a Node {
    table.get(key).unwrap_or(table)
}

pub(crate) fn read_seed(seed: &Node) -> document::Result<u64> {
    let wrong = "`seed` must be a whole number from 0 to 2^64 - 1, or such a number as a string";
    seed.whole().or_else(|| seed.text()?.parse().ok()).ok_or_else(|| seed.at.says(wrong).into())
}

/// What the game refuses in some data, each problem at its place there.
pub(crate) fn located(invalid: &Invalid, data: &Node) -> document::Error {
    let mut errors = document::Error::default();
    for problem in invalid.problems() {
        errors.push(data.blame(&problem.path, &problem.message));
    }
    errors
}

pub(crate) fn check_input_count(count: usize, place: impl std::fmt::Display) -> document::Result<()> {
    if count > Replay::MAX_INPUTS {
        document::bail!("{place} has more inputs than the limit of {}", Replay::MAX_INPUTS);
    }
    Ok(())
}

/// The first input that is out of order or outside a span of time, and what is wrong with it.
pub(crate) fn misplaced_input(
    inputs: &[(u64, Input)],
    start_ms: u64,
    end_ms: u64,
) -> Option<(usize, String)> {
    inputs.iter().enumerate().find_map(|(index, &(time, _))| {
        let fault = match index.checked_sub(1).map(|before| inputs[before].0) {
            Some(before) if time < before => {
                format!("comes before the one at {before} ms; times must never decrease")
            }
            _ if time < start_ms => format!("comes before `start`, which is at {start_ms} ms"),
            _ if time > end_ms => format!("comes after `end_ms`, which is {end_ms}"),
            _ => return None,
        };
        Some((index, format!("the input at {time} ms {fault}")))
    })
}

/// Refuses the first such input, at its place in a `list`.
pub(crate) fn check_times(
    inputs: &[(u64, Input)],
    start_ms: u64,
    end_ms: u64,
    list: &Node,
) -> document::Result<()> {
    let Some((index, fault)) = misplaced_input(inputs, start_ms, end_ms) else { return Ok(()) };
    Err(at(list, &index.to_string()).at.says(fault).into())
}

pub(crate) fn read_checks(list: &Node, tenth: Tenth) -> document::Result<Vec<Check>> {
    list.items().iter().map(|check| read_check(check, tenth).ok_or_else(|| malformed(check, tenth))).collect()
}

fn read_check(node: &Node, tenth: Tenth) -> Option<Check> {
    let (numbers, [held, wall, hash, rest @ ..]) = node.items().split_at_checked(6)? else { return None };
    let wholes = |nodes: &[Node]| nodes.iter().map(Node::whole).collect::<Option<Vec<_>>>();
    let (digging, board) = match rest {
        [Node { value: Value::List(digging), .. }, board @ ..] => {
            (Some(wholes(digging)?.try_into().ok()?), board)
        }
        _ => (None, rest),
    };
    let board = match board {
        [] | [Node { value: Value::Null, .. }] => None,
        [board] => Some(board.text()?.into()),
        _ => return None,
    };
    let Value::List(wall) = &wall.value else { return None };
    to_check(wholes(numbers)?.try_into().ok()?, held.text()?, wholes(wall)?, hash.text()?, digging, board)
        .filter(|_| tenth.allows(digging.is_some()))
}

fn malformed(check: &Node, tenth: Tenth) -> document::Error {
    let (version, tenth) = match tenth {
        Tenth::Never => ("in version 1", ""),
        _ => ("from version 2 on", ", [drill charges, bomb charges, spent, ore worth, coin worth]"),
    };
    let form = format!(
        r#"{version} a check is [time, score, lines, depth, ore, coins, "held piece or .", [wall], "16 hex digits"{tenth}]"#
    );
    error!(at = check.at, "this check is malformed", help = form)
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
