//! Text to a career whose data is sound. Whether its runs follow from one another is for verifying to say.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use bottomwell_core::{Input, Progress, Rules, Skill, SkillTree};
use bottomwell_document::{self as document, Node, Shape, Source, bail, error};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Career, CareerRun};
use crate::{
    Error, Outcome,
    parts::{self, Tenth, at, located},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "some keys are read from the tree")]
struct File {
    format: String,
    version: u32,
    id: String,
    player: String,
    remark: Option<String>,
    seed: serde_json::Value,
    rules: Rules,
    tree: Tree,
    from: Option<Progress>,
    runs: Vec<serde_json::Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Tree {
    nodes: Vec<Skill>,
}

/// A run, with its inputs and its checks in whichever form they are first read.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StoredRun<Inputs, Checks> {
    inputs: Inputs,
    end_ms: u64,
    checks: Option<Checks>,
    result: Outcome,
    #[serde(default)]
    bought: Vec<String>,
    #[serde(default)]
    pause_ms: u64,
}

type PlainRun = StoredRun<Vec<(u64, Input)>, Vec<serde_json::Value>>;

static FILE_SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<File>);
static RUN_SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<PlainRun>);

impl Career {
    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Source::read(path.as_ref(), Self::MAX_BYTES).and_then(|source| parse(&source)).map_err(Error)
    }

    /// Reads the text of a file.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        parse(&Source::new("career", text)).map_err(Error)
    }
}

pub(crate) fn parse(source: &Arc<Source>) -> document::Result<Career> {
    source.check_size(Career::MAX_BYTES)?;
    match quick_runs(source.text()).or_else(|_| quick_runs(&source.as_plain_json())) {
        Ok((runs, rest)) => from_tree(&Node::parse_json(&Source::new(source.name(), rest))?, runs),
        // A long career has more values than a tree may, so that would not get to its end.
        Err(error) if error.is_eof() && !source.text().trim().is_empty() => Err(source.ends_too_soon()),
        Err(_) => from_tree(&Node::parse_json(source)?, Vec::new()),
    }
}

/// Each run that can be read quickly, and the text with a 0 in the place of each of those. Everything else in that
/// text is at the line and the column where it was.
fn quick_runs(text: &str) -> serde_json::Result<(Vec<Option<CareerRun>>, String)> {
    #[derive(Deserialize)]
    struct Runs<'a> {
        #[serde(borrow)]
        runs: Vec<&'a RawValue>,
    }

    let mut runs = Vec::new();
    let mut rest = String::new();
    let mut copied = 0;
    for raw in serde_json::from_str::<Runs<'_>>(text)?.runs {
        let run = quick_run(raw);
        if run.is_some() {
            let span = parts::span(raw, text);
            rest += &text[copied..span.start];
            rest.extend(raw.get().matches('\n'));
            rest.push('0');
            let last_line = raw.get().rsplit('\n').next().unwrap_or_default();
            rest.extend(last_line.chars().skip(1).map(|_| ' '));
            copied = span.end;
        }
        runs.push(run);
        if runs.len() > Career::MAX_RUNS {
            break;
        }
    }
    Ok((runs, rest + &text[copied..]))
}

fn quick_run(raw: &RawValue) -> Option<CareerRun> {
    let StoredRun::<&RawValue, &RawValue> { inputs, end_ms, checks, result, bought, pause_ms } =
        serde_json::from_str(raw.get()).ok()?;
    let inputs = parts::quick_inputs(inputs)?;
    let checks = match checks {
        Some(list) => Some(parts::quick_checks(list, Tenth::Maybe)?),
        None => None,
    };
    let is_sound = parts::misplaced_input(&inputs, 0, end_ms).is_none();
    is_sound.then_some(CareerRun { inputs, end_ms, checks, result, bought, pause_ms })
}

fn plain_run(node: &Node) -> document::Result<CareerRun> {
    let (StoredRun { inputs, end_ms, checks, result, bought, pause_ms }, node) =
        RUN_SHAPE.read::<PlainRun>(node)?;
    parts::check_times(&inputs, 0, end_ms, at(&node, "inputs"))?;
    let checks = checks.map(|_| parts::read_checks(at(&node, "checks"), Tenth::Maybe)).transpose()?;
    Ok(CareerRun { inputs, end_ms, checks, result, bought, pause_ms })
}

/// `read_already` has some of the runs, which the tree then lacks.
fn from_tree(node: &Node, read_already: Vec<Option<CareerRun>>) -> document::Result<Career> {
    if node.find("format").and_then(Node::text) != Some(Career::FORMAT) {
        let help = format!("a career has \"format\": \"{}\"", Career::FORMAT);
        bail!(at = node.at, "this is not a Bottomwell career", help = help);
    }
    node.check_version("career", Career::VERSION)?;
    let (file, node) = FILE_SHAPE.read::<File>(node)?;
    let mut career = Career {
        id: file.id,
        player: file.player,
        remark: file.remark,
        seed: parts::read_seed(at(&node, "seed"))?,
        rules: file.rules.check().map_err(|invalid| located(&invalid, at(&node, "rules")))?,
        tree: SkillTree::new(file.tree.nodes).map_err(|invalid| located(&invalid, at(&node, "tree")))?,
        from: file.from.unwrap_or_default(),
        runs: Vec::new(),
    };
    let runs = at(&node, "runs");
    let past_a_limit = |why: String| error!("{}: {why}", runs.at);
    career.check_room([runs.items().len(), 0, 0]).map_err(past_a_limit)?;
    let mut read_already = read_already.into_iter();
    for (number, run) in (1..).zip(runs.items()) {
        let read = read_already.next().flatten().map_or_else(|| plain_run(run), Ok);
        let read = read.map_err(|error| error.within(&format!("in run {number}")))?;
        parts::check_input_count(read.inputs.len(), format_args!("{}: run {number}", run.at))?;
        career.runs.push(read);
    }
    career.check_room([0; 3]).map_err(past_a_limit)?;
    Ok(career)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CareerRecorder, Recorder};

    #[test]
    fn runs_that_are_read_quickly_are_those_of_the_plain_reader_and_its_mistakes_keep_their_lines() {
        let tree = SkillTree::new(vec![Skill::new("free", 0, &[], &[])]).unwrap();
        let career = Career::new(&Rules::default().check().unwrap(), &tree, Progress::default(), u64::MAX);
        let mut career = CareerRecorder::new(career).unwrap();
        for boards in [false, true] {
            let mut run = Recorder::new(career.next_setup());
            run.play_keys("wait*90 left hold wait*90 drop").unwrap();
            career.add_run(&run.finish().refreshed(boards)).unwrap();
        }
        career.buy("free").unwrap();
        let text = career.career().to_json().unwrap();
        assert_eq!(&Career::from_json(&text).unwrap(), career.career());

        let lines = |read: document::Result<Career>| {
            read.map_err(|error| error.mistakes().into_iter().map(|it| it.line).collect::<Vec<_>>())
        };
        let mut counts = [0, 0];
        for at in text.find("\"runs\"").unwrap()..text.len() {
            for replacement in ["", "7"] {
                let source = Source::new("c.json", [&text[..at], replacement, &text[at + 1..]].concat());
                let plain = lines(Node::parse_json(&source).and_then(|node| from_tree(&node, Vec::new())));
                counts[usize::from(plain.is_ok())] += 1;
                assert_eq!(lines(parse(&source)), plain, "{}", source.text());
            }
        }
        assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
    }
}
