//! The tactics that beat honest play.

use bottomwell_results::{
    rows::{Exploit, LeaveKind, TacticKind, TacticVerdict},
    wall_name,
};
use itertools::Itertools;
use serde::Serialize;

use super::{Flaws, MAX_NAMES, options};
use crate::{
    blocks::{Block, Cell, Chart, Section, Table},
    chart::{Dot, Ruler, dots},
    claims::{Claim, ClaimKind, Conclusion, Condition, Scope, Statement, Weight},
    view::{ExperimentView, Game, VariantView},
    words::{Measured, duration, known, listed, plain, times},
};

/// A tactic, and the variant that played it.
type Tried<'a> = (&'a VariantView<'a>, &'a Exploit);

pub(in crate::subjects) fn exploits<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let section = Section::new("exploits", "Exploits");
    let is_searched = experiment.stored.has(bottomwell_results::Table::Exploits);
    let Some(options) = options(experiment).filter(|_| is_searched) else { return section };
    // Of a comparison, only the new side is found fault with.
    let (tried, flaws) = (tried_by(experiment.judged()), Flaws::of(std::slice::from_ref(experiment)));
    let exploits = with_verdict(&tried, TacticVerdict::Exploit);
    let games = exploits.iter().take(60).filter_map(|&(variant, row)| {
        let words = format!("{} in run {}: {}", in_words(variant, row), row.run, variant.name);
        Some(Game { words, ..variant.game_of_exploit(row)? })
    });
    let mut section = Section {
        question: Some(format!("How would {} break this design?", experiment.players())),
        conclusion: Some(Conclusion::of(Claim::of_the_result(flaws.weight(), &flaws))),
        findings: findings(experiment, &tried, options.quick),
        lead: Vec::from_iter(
            tried.iter().min_by(|a, b| a.1.cmp_best_first(b.1)).map(|&best| chart(experiment, best)),
        ),
        tables: experiment.listed().iter().map(table).collect(),
        details: vec![Block::Games(games.collect())],
        ..section
    };
    // Its findings say all that a quick audit has to say.
    if options.quick && !tried.is_empty() {
        section.set_tables_aside();
        let note = "This was a quick search, which leaves a tactic unclear unless it looks like an exploit. `bottomwell audit` settles them.";
        section.details.insert(0, Block::Note(note.into()));
    }
    section
}

fn with_verdict<'a>(tried: &[Tried<'a>], verdict: TacticVerdict) -> Vec<Tried<'a>> {
    tried.iter().copied().filter(|(_, row)| row.verdict == verdict).collect()
}

/// The tactics of some variants, from the one that gains most.
fn tried_by<'a>(variants: impl Iterator<Item = &'a VariantView<'a>>) -> Vec<Tried<'a>> {
    let all = variants.flat_map(|it| it.figures.exploits.iter().map(move |row| (it, row)));
    all.sorted_by(|a, b| b.1.advantage_or_endless().value.total_cmp(&a.1.advantage_or_endless().value))
        .collect()
}

/// Those of the old design of a comparison. Any other experiment has none.
pub(super) fn tried_by_the_old<'a>(experiment: &'a ExperimentView<'a>) -> Vec<Tried<'a>> {
    tried_by(experiment.variants.iter().filter(|variant| !experiment.is_judged(variant)))
}

/// The keys that pay for what a tactic gains, from the one that pays most.
fn keys(row: &Exploit) -> impl Iterator<Item = &str> {
    row.keys.split(", ").filter(|key| !key.is_empty())
}

fn main_key(row: &Exploit) -> Option<&str> {
    keys(row).next()
}

/// The best of the `old` tactics that is played or is paid in the same way as this one.
fn old_twin<'a>(row: &Exploit, old: &[Tried<'a>]) -> Option<Deed<'a>> {
    let alike =
        old.iter().copied().filter(|(_, old)| old.tactic == row.tactic || main_key(old) == main_key(row));
    alike.min_by_key(|(_, old)| old.verdict != TacticVerdict::Exploit).map(Deed::of)
}

/// Whether none of the `old` tactics is like this one and looks like an exploit.
pub(super) fn is_new(row: &Exploit, old: &[Tried<'_>]) -> bool {
    !old_twin(row, old).is_some_and(|twin| twin.is_likely())
}

/// `tried` is in the order of what they gain.
fn findings<'a>(experiment: &'a ExperimentView<'a>, tried: &[Tried<'a>], is_quick: bool) -> Vec<Claim> {
    let old = tried_by_the_old(experiment);
    let claim = |weight, own @ (variant, row): Tried<'a>, alike: usize| {
        let claim = Claim::new(
            weight,
            Scope::of_search(experiment, variant),
            &Deed { alike, is_quick, ..Deed::of(own) },
        );
        claim.shown_by(variant.game_of_exploit(row)).beside_the_old(experiment, old_twin(row, &old).as_ref())
    };
    let exploits = with_verdict(tried, TacticVerdict::Exploit);
    let way = |(_, row): &Tried<'a>| (main_key(row), is_new(row, &old));
    let counts = exploits.iter().map(way).counts();
    let greatest = exploits.iter().unique_by(|it| way(it));
    let mut found = greatest.map(|it| claim(Weight::Flaw, *it, counts[&way(it)] - 1)).collect_vec();

    let mut unclear = with_verdict(tried, TacticVerdict::Unclear);
    // A quick search leaves much unclear, and says that it is quick. It tells only what surely beats honest play.
    if is_quick {
        unclear.retain(|(_, row)| {
            exploits.is_empty() && row.advantage.value > Exploit::LIMIT && row.advantage.low > 1.0
        });
    }
    found.extend(unclear.first().map(|&likeliest| claim(Weight::Concern, likeliest, unclear.len() - 1)));

    if found.is_empty() && !tried.is_empty() {
        let is_cured = !with_verdict(&old, TacticVerdict::Exploit).is_empty();
        // A quick search measures too roughly to name one.
        let nearest = tried.first().filter(|(_, row)| !is_quick && row.advantage.value.is_finite());
        let none = NoExploit {
            is_quick,
            cured_in: is_cured.then(|| experiment.sides()[1]),
            nearest: nearest.map(|&it| Deed::of(it)),
            nearest_in: nearest
                .filter(|_| experiment.judged().count() > 1)
                .map(|(variant, _)| variant.name.as_str()),
            limit: Exploit::LIMIT,
        };
        found.push(Claim::new(Weight::Note, Scope::of_searches(experiment), &none));
    }
    found
}

/// What a tactic does, and how its income stands to honest play's.
#[derive(Serialize)]
struct Deed<'a> {
    tactic: TacticKind,
    how: String,
    run: u64,
    /// The pause between runs, if that is shorter than the usual one.
    hurried_ms: Option<u64>,
    income_per_min: f64,
    honest_per_min: f64,
    /// It has none if honest play earns nothing.
    advantage: Option<f64>,
    verdict: TacticVerdict,
    keys: Vec<&'a str>,
    /// How many smaller ones have its verdict and, if they are exploits, are paid in the same way.
    alike: usize,
    #[serde(skip)]
    is_quick: bool,
}

impl<'a> Deed<'a> {
    fn of((variant, row): Tried<'a>) -> Self {
        Self {
            tactic: row.tactic,
            how: in_words(variant, row),
            run: row.run,
            hurried_ms: row.pause_ms.filter(|ms| *ms < variant.design.between_runs_ms()),
            income_per_min: row.income_per_min.value,
            honest_per_min: row.honest_per_min,
            advantage: known(row.advantage.value),
            verdict: row.verdict,
            keys: keys(row).collect(),
            alike: 0,
            is_quick: false,
        }
    }

    /// `leaving after 5 s in run 43, with 2 s between runs,`.
    fn subject(&self) -> String {
        let hurry = self.hurried_ms.map(|ms| format!(", with {} s between runs,", plain(ms as f64 / 1000.0)));
        format!("{} in run {}{}", self.how, self.run, hurry.unwrap_or_default())
    }
}

impl Statement for Deed<'_> {
    const KIND: ClaimKind = ClaimKind::Exploit;

    fn words(&self) -> String {
        let (subject, alike) = (self.subject(), &self.alike);
        let [own, honest] = [self.income_per_min, self.honest_per_min].map(plain);
        let deed = match self.advantage {
            Some(factor) => format!(
                "{subject} earns {} what honest play does: {own} a minute against {honest}",
                times(factor)
            ),
            None => format!("{subject} earns {own} a minute where honest play earns nothing"),
        };
        if self.is_sure() {
            let others = match alike {
                0 => String::new(),
                1 => " One smaller exploit is paid in the same way.".into(),
                _ => format!(" {alike} smaller exploits are paid in the same way."),
            };
            format!(
                "{deed}. It is paid through {}.{others}",
                listed(self.keys.iter().map(|key| format!("`{key}`")), MAX_NAMES)
            )
        } else {
            let next =
                if self.is_quick { "A whole audit would tell" } else { "That is too near the limit to tell" };
            let others = if *alike > 0 { format!(", and so it is with {alike} more") } else { String::new() };
            format!("there may be an exploit: {deed}. {next}{others}.")
        }
    }
}

impl Condition for Deed<'_> {
    fn is_sure(&self) -> bool {
        self.verdict == TacticVerdict::Exploit
    }

    fn is_likely(&self) -> bool {
        self.verdict != TacticVerdict::Fine && self.severity() > Exploit::LIMIT
    }

    fn severity(&self) -> f64 {
        self.advantage.unwrap_or(f64::INFINITY)
    }

    fn gist(&self) -> String {
        self.advantage.map(|factor| format!("{} what honest play earns", times(factor))).unwrap_or_default()
    }
}

#[derive(Serialize)]
struct NoExploit<'a> {
    is_quick: bool,
    /// If the old design of a comparison has one: what the other design is called.
    cured_in: Option<&'static str>,
    /// The tactic that does best, and the name of its variant if there are several.
    nearest: Option<Deed<'a>>,
    nearest_in: Option<&'a str>,
    limit: f64,
}

impl Statement for NoExploit<'_> {
    const KIND: ClaimKind = ClaimKind::NoExploit;

    fn words(&self) -> String {
        let place = self
            .cured_in
            .map(|side| format!(" in the {side} design, though the other has one"))
            .unwrap_or_default();
        if self.is_quick {
            format!("a quick search found no exploit{place}. The command `bottomwell audit` looks harder.")
        } else {
            let whose = self.nearest_in.map(|name| format!(", for “{name}”")).unwrap_or_default();
            let nearest = self.nearest.as_ref().map(|deed| {
                let (subject, earns, limit) = (deed.subject(), deed.gist(), self.limit);
                format!(" The nearest{whose}: {subject} earns {earns}. The limit is {limit}.")
            });
            format!("no tactic that was tried is an exploit{place}.{}", nearest.unwrap_or_default())
        }
    }
}

/// `going for ore alone and leaving at depth 8`.
fn in_words(variant: &VariantView<'_>, row: &Exploit) -> String {
    let wall = || wall_name(variant.design, &row.leaves_at);
    let leaving = match row.leaves {
        LeaveKind::Never => None,
        LeaveKind::Time => match row.leaves_at.parse().unwrap_or(0.0) {
            0.0 => Some("quitting at once".into()),
            ms => Some(format!("leaving after {} s", plain(ms / 1000.0))),
        },
        LeaveKind::Depth => Some(format!("leaving at depth {}", row.leaves_at)),
        LeaveKind::WallReached => Some(format!("leaving on reaching {}", wall())),
        LeaveKind::WallBroken => Some(format!("leaving once {} falls", wall())),
    };
    let sparing =
        format!("never breaking {} but clearing lines at it", wall_name(variant.design, &row.spared_wall));
    let playing = match row.tactic {
        TacticKind::Quit | TacticKind::LeaveAtTime | TacticKind::LeaveAtDepth | TacticKind::LeaveAtWall => {
            None
        }
        TacticKind::Idle => Some("pressing no key"),
        TacticKind::TopOut => Some("pressing only the hard drop key"),
        TacticKind::HardDrops => Some("hard-dropping left and right without looking"),
        TacticKind::SoftDrops => Some("soft-dropping left and right without looking"),
        TacticKind::SoftDropsInPlay => Some("soft-dropping every piece"),
        TacticKind::StallAtWall => Some("clearing lines at a wall without trying to break it"),
        TacticKind::SpareWall => Some(sparing.as_str()),
        TacticKind::Score => Some("going for score alone"),
        TacticKind::Lines => Some("taking every line at once"),
        TacticKind::BigClears => Some("waiting for big clears"),
        TacticKind::Depth => Some("going for depth alone"),
        TacticKind::Ore => Some("going for ore alone"),
        TacticKind::Coins => Some("going for coins alone"),
        TacticKind::Walls => Some("going for the walls alone"),
        TacticKind::Charges => Some("spending the tools’ charges at once"),
    };
    playing.map(String::from).into_iter().chain(leaving).join(" and ")
}

fn weight_of(row: &Exploit) -> (Weight, &'static str) {
    match row.verdict {
        TacticVerdict::Exploit => (Weight::Fail, "fail"),
        TacticVerdict::Unclear => (Weight::Unclear, "unclear"),
        TacticVerdict::Fine => (Weight::Pass, "pass"),
    }
}

fn table(variant: &VariantView<'_>) -> Table {
    let row = |best: &Exploit| {
        vec![
            Cell::Text(in_words(variant, best)),
            Cell::text(best.run),
            Cell::text(best.skills_owned),
            best.pause_ms.map_or(Cell::Missing, |ms| Cell::Text(duration(ms))),
            Cell::Text(plain(best.income_per_min.value)),
            Cell::Text(plain(best.honest_per_min)),
            Cell::amount(best.advantage),
            Cell::Tag(best.verdict.name(), weight_of(best).0),
        ]
    };
    let bests = variant.figures.exploits.chunk_by(|a, b| a.run == b.run).filter_map(Exploit::best_of);
    let header = ["tactic", "run", "skills", "pause", "income/min", "honest", "advantage", "verdict"];
    Table::new(&format!("{}: the best tactic at each stage", variant.name), &header, bests.map(row).collect())
}

/// Every tactic at the stage, and in the variant, at which one does best.
fn chart(experiment: &ExperimentView<'_>, (variant, best): Tried<'_>) -> Chart {
    let dot = |row: &Exploit| {
        let dot = Dot::new(
            &row.tactic.name().replace('_', " "),
            &variant.label,
            weight_of(row).1,
            Measured::of(row.income_per_min)?,
        );
        Some(Dot { before: Some(row.honest_per_min), ..dot })
    };
    let mut all =
        variant.figures.exploits.iter().filter(|row| row.run == best.run).filter_map(dot).collect_vec();
    all.sort_by(|a, b| b.figure.value.total_cmp(&a.figure.value));
    Chart::new(
        &format!("Tactics in run {}: {}", best.run, variant.name),
        &format!(
            "A ring is honest play on the same seeds, with the same pause between runs. An exploit surely earns over {} times that.",
            Exploit::LIMIT
        ),
        experiment.source("exploits", "income_per_min", &format!("run={}", best.run)),
        dots(Ruler::new("income a minute"), &all),
    )
}
