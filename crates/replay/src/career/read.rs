//! Text to a career whose data is sound. Whether its runs follow from one another is for verifying to say.

use std::{
    iter::repeat,
    path::Path,
    sync::{Arc, LazyLock},
};

use bottomwell_core::{Input, Progress, Rules, Ruleset, Skill, SkillTree};
use bottomwell_document::{self as document, Node, Shape, Source, bail, error};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Career, CareerRun, Grant, Rebalancing};
use crate::{
    Error, Outcome,
    check::Check,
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
    meta: Option<serde_json::Map<String, serde_json::Value>>,
    seed: serde_json::Value,
    rules: Rules,
    tree: Tree,
    from: Option<Progress>,
    #[serde(default)]
    granted: Vec<StoredGrant>,
    runs: Vec<serde_json::Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Tree {
    nodes: Vec<Skill>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StoredGrant {
    money: u64,
    reason: String,
}

/// A change of design. A part that it lacks stays as it was.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StoredRebalancing {
    rules: Option<Rules>,
    tree: Option<Tree>,
    after_purchases: Option<usize>,
}

/// A run, with its inputs and its checks in whichever form they are first read.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StoredRun<Inputs, Checks> {
    rules: Option<Rules>,
    tree: Option<Tree>,
    after_purchases: Option<usize>,
    inputs: Inputs,
    end_ms: u64,
    checks: Option<Checks>,
    result: Outcome,
    #[serde(default)]
    granted: Vec<StoredGrant>,
    #[serde(default)]
    bought: Vec<String>,
    #[serde(default)]
    unplayed: Vec<StoredRebalancing>,
    #[serde(default)]
    pause_ms: u64,
}

/// A run that has been read, with the changes of design that are yet to be checked.
struct ReadRun {
    before: Option<StoredRebalancing>,
    run: CareerRun,
    granted: Vec<StoredGrant>,
    unplayed: Vec<StoredRebalancing>,
}

impl<Inputs, Checks> StoredRun<Inputs, Checks> {
    fn with_lists(self, inputs: Vec<(u64, Input)>, checks: Option<Vec<Check>>) -> ReadRun {
        let Self {
            rules, tree, after_purchases, end_ms, result, granted, bought, unplayed, pause_ms, ..
        } = self;
        let has_change = rules.is_some() || tree.is_some() || after_purchases.is_some();
        ReadRun {
            before: has_change.then_some(StoredRebalancing { rules, tree, after_purchases }),
            run: CareerRun { inputs, end_ms, checks, result, bought, pause_ms },
            granted,
            unplayed,
        }
    }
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
fn quick_runs(text: &str) -> serde_json::Result<(Vec<Option<ReadRun>>, String)> {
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

/// A change of design is left to the plain reader, which can say where a mistake in it is.
fn quick_run(raw: &RawValue) -> Option<ReadRun> {
    let stored: StoredRun<&RawValue, &RawValue> = serde_json::from_str(raw.get()).ok()?;
    let inputs = parts::quick_inputs(stored.inputs)?;
    let checks = match stored.checks {
        Some(list) => Some(parts::quick_checks(list, Tenth::Maybe)?),
        None => None,
    };
    let is_sound = parts::misplaced_input(&inputs, 0, stored.end_ms).is_none();
    let read = stored.with_lists(inputs, checks);
    (is_sound && read.before.is_none() && read.unplayed.is_empty()).then_some(read)
}

fn plain_run(node: &Node) -> document::Result<ReadRun> {
    let (mut stored, node) = RUN_SHAPE.read::<PlainRun>(node)?;
    let inputs = std::mem::take(&mut stored.inputs);
    parts::check_times(&inputs, 0, stored.end_ms, at(&node, "inputs"))?;
    let checks = stored.checks.as_ref().map(|_| parts::read_checks(at(&node, "checks"), Tenth::Maybe));
    Ok(stored.with_lists(inputs, checks.transpose()?))
}

/// The rules of a `table`.
fn checked_rules(rules: Rules, table: &Node) -> document::Result<Ruleset> {
    rules.check().map_err(|invalid| located(&invalid, at(table, "rules")))
}

/// The tree of a `table`.
fn checked_tree(tree: Tree, table: &Node) -> document::Result<SkillTree> {
    SkillTree::new(tree.nodes).map_err(|invalid| located(&invalid, at(table, "tree")))
}

impl Career {
    fn add_read_run(&mut self, read: ReadRun, node: &Node) -> document::Result<()> {
        if let Some(change) = read.before {
            self.add_read_rebalancing(change, node)?;
        }
        self.runs.push(read.run);
        self.add_read_grants(read.granted);
        for (change, node) in
            read.unplayed.into_iter().zip(at(node, "unplayed").items().iter().chain(repeat(node)))
        {
            self.add_read_rebalancing(change, node)?;
        }
        Ok(())
    }

    /// Adds a change of design that comes after the runs so far.
    fn add_read_rebalancing(&mut self, change: StoredRebalancing, node: &Node) -> document::Result<()> {
        let after_run = self.runs.len() as u64;
        let Some(purchases) = self.runs.last().map(|latest| latest.bought.len()) else {
            let help = "the career's own `rules` and `tree` are those of its first run";
            bail!(at = node.at, "the first run cannot change the design", help = help);
        };
        if change.rules.is_none() && change.tree.is_none() {
            bail!(at = node.at, "a change of design needs `rules`, `tree` or both");
        }
        let earlier = self.rebalancings[self.rebalancings_after(after_run)].last();
        let least = earlier.map_or(0, |it| it.after_purchases);
        let after_purchases = change.after_purchases.unwrap_or(purchases);
        if !(least..=purchases).contains(&after_purchases) {
            bail!(
                at = at(node, "after_purchases").at,
                "`after_purchases` is {after_purchases}; it must be from {least} to {purchases}",
                help = format!("it counts the purchases after run {after_run} that came before this change")
            );
        }
        let (rules, tree) = self.latest_design();
        let rules = change.rules.map_or_else(|| Ok(rules.clone()), |rules| checked_rules(rules, node))?;
        let tree = change.tree.map_or_else(|| Ok(tree.clone()), |tree| checked_tree(tree, node))?;
        self.rebalancings.push(Rebalancing { after_run, after_purchases, rules, tree });
        Ok(())
    }

    /// Adds grants that come after the runs so far.
    fn add_read_grants(&mut self, grants: Vec<StoredGrant>) {
        let after_run = self.runs.len() as u64;
        self.grants.extend(grants.into_iter().map(|StoredGrant { money, reason }| Grant {
            after_run,
            money,
            reason,
        }));
    }
}

/// `read_already` has some of the runs, which the tree then lacks.
fn from_tree(node: &Node, read_already: Vec<Option<ReadRun>>) -> document::Result<Career> {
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
        rules: checked_rules(file.rules, &node)?,
        tree: checked_tree(file.tree, &node)?,
        from: file.from.unwrap_or_default(),
        runs: Vec::new(),
        rebalancings: Vec::new(),
        grants: Vec::new(),
        meta: file.meta.unwrap_or_default(),
    };
    career.add_read_grants(file.granted);
    let runs = at(&node, "runs");
    let past_a_limit = |why: String| error!("{}: {why}", runs.at);
    career.check_room([runs.items().len(), 0, 0]).map_err(past_a_limit)?;
    let mut read_already = read_already.into_iter();
    for (number, run) in (1..).zip(runs.items()) {
        let read = read_already.next().flatten().map_or_else(|| plain_run(run), Ok);
        let in_this_run = |error: document::Error| error.within(&format!("in run {number}"));
        let read = read.map_err(in_this_run)?;
        parts::check_input_count(read.run.inputs.len(), format_args!("{}: run {number}", run.at))?;
        career.add_read_run(read, run).map_err(in_this_run)?;
    }
    if career.version() > file.version {
        bail!(
            at = at(&node, "version").at,
            "a change of design or a grant belongs to version 2, and this career says that it is version 1",
            help = "write 2"
        );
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
            career.grant(5, "a gift");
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
