//! The tactics that beat honest play.

use bottomwell_results::{
    rows::{Exploit, LeaveKind, TacticKind, TacticVerdict},
    wall_name,
};
use itertools::Itertools;

use super::{MAX_NAMES, options};
use crate::{
    blocks::{Block, Cell, Chart, Claim, Section, Table, Weight},
    chart::{Dot, Ruler, dots},
    subjects::{
        answer::{flaws, players},
        parts::Instance,
    },
    view::{ExperimentView, Game, VariantView},
    words::{Measured, capitalised, counted, duration, known, listed, plain},
};

/// A tactic, and the variant that played it.
type Tried<'a> = (&'a VariantView<'a>, &'a Exploit);

pub(in crate::subjects) fn exploits<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let section = Section::new("exploits", "Exploits");
    let Some(options) = options(experiment) else { return section };
    let all = experiment.variants.iter().flat_map(|it| it.figures.exploits.iter().map(move |row| (it, row)));
    let all =
        all.sorted_by(|a, b| b.1.advantage_or_endless().value.total_cmp(&a.1.advantage_or_endless().value));
    // Of a comparison, only the new side is found fault with.
    let (tried, old): (Vec<_>, Vec<_>) = all.partition(|(variant, _)| experiment.is_judged(variant));
    let exploits = with_verdict(&tried, TacticVerdict::Exploit);
    let games = exploits.iter().take(60).filter_map(|&(variant, row)| {
        let words = format!("{} in run {}: {}", in_words(variant, row), row.run, variant.name);
        Some(Game { words, ..variant.game_of_exploit(row)? })
    });
    let mut section = Section {
        question: Some(format!("How would {} break this design?", players(experiment))),
        conclusion: Some(conclusion(experiment, &tried, options.quick)),
        findings: findings(experiment, &tried, &with_verdict(&old, TacticVerdict::Exploit), options.quick),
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

fn conclusion(experiment: &ExperimentView<'_>, tried: &[Tried<'_>], is_quick: bool) -> Claim {
    let trials = format!("{} of a tactic", counted(tried.len(), "trial"));
    let (weight, text) =
        match (flaws(std::slice::from_ref(experiment)), with_verdict(tried, TacticVerdict::Unclear).len()) {
            (Some(flaws), _) => {
                (Weight::Fail, format!("This design can be broken: the audit finds {flaws}."))
            }
            (None, 0) if is_quick => {
                (Weight::Unclear, format!("A quick search finds no exploit in {trials}."))
            }
            (None, 0) => (Weight::Pass, format!("The audit finds no dead end, and no exploit in {trials}.")),
            (None, unclear) => (
                Weight::Unclear,
                format!("The audit finds no sure exploit, but cannot rule one out in {unclear} of {trials}."),
            ),
        };
    Claim::new(weight, text)
}

/// `tried` is in the order of what they gain.
fn findings(
    experiment: &ExperimentView<'_>,
    tried: &[Tried<'_>],
    old_exploits: &[Tried<'_>],
    is_quick: bool,
) -> Vec<Claim> {
    let main_key = |(_, row): &Tried<'_>| row.keys.split(", ").next().map(String::from);
    let exploits = with_verdict(tried, TacticVerdict::Exploit);
    let mut found = Vec::new();
    for greatest in exploits.iter().unique_by(|it| main_key(it)) {
        let is_alike = |other: &&Tried<'_>| main_key(other) == main_key(greatest);
        let old = old_exploits.iter().find(is_alike).map(|&old| exploit(old, 0));
        found.push(
            exploit(*greatest, exploits.iter().filter(is_alike).count() - 1)
                .beside_the_old(old.as_ref(), experiment),
        );
    }

    let mut unclear = with_verdict(tried, TacticVerdict::Unclear);
    // A quick search leaves much unclear, and says that it is quick. It tells only what surely beats honest play.
    if is_quick {
        unclear.retain(|(_, row)| {
            exploits.is_empty() && row.advantage.value > Exploit::LIMIT && row.advantage.low > 1.0
        });
    }
    if let Some(&likeliest) = unclear.first() {
        let next = if is_quick { "A whole audit would tell" } else { "That is too near the limit to tell" };
        let others = if unclear.len() > 1 {
            format!(", and it is the likeliest of {} such tactics", unclear.len())
        } else {
            String::new()
        };
        found.push(Claim::new(
            Weight::Concern,
            format!("There may be an exploit: {}. {next}{others}.", deed(likeliest)),
        ));
    }

    if let (Some(&best), true) = (tried.first(), found.is_empty()) {
        let [old, new] = experiment.sides();
        let place = if old_exploits.is_empty() {
            String::new()
        } else {
            format!(" in the {new} design, though the {old} one has one")
        };
        found.push(Claim::note(if is_quick {
            format!("A quick search found no exploit{place}. The command `bottomwell audit` looks harder.")
        } else {
            format!("No tactic is an exploit{place}. At best, {}.", deed(best))
        }));
    }
    found
}

/// The claim of an exploit, whose key pays for some `smaller` ones too.
fn exploit((variant, row): Tried<'_>, smaller: usize) -> Instance {
    let keys = listed(row.keys.split(", ").map(|key| format!("`{key}`")), MAX_NAMES);
    let cure =
        row.cured_at_ms.map(|ms| format!(", and would stop paying with about {} between runs", duration(ms)));
    let others = match smaller {
        0 => String::new(),
        1 => " One smaller exploit is paid in the same way.".into(),
        _ => format!(" {smaller} smaller exploits are paid in the same way."),
    };
    let text = format!(
        "{}. It is paid through {keys}{}.{others}",
        capitalised(&deed((variant, row))),
        cure.unwrap_or_default()
    );
    let gist = known(row.advantage.value).map(|times| format!("{} times", plain(times))).unwrap_or_default();
    Instance {
        claim: Claim::new(Weight::Flaw, text).shown_by(variant.game_of_exploit(row)),
        gist,
        severity: 0.0,
    }
}

/// What a tactic does, and how its income stands to honest play's.
fn deed((variant, row): Tried<'_>) -> String {
    let own = plain(row.income_per_min.value);
    let earnings = match known(row.advantage.value) {
        Some(times) => format!(
            "{} times what honest play does: {own} a minute against {}",
            plain(times),
            plain(row.honest_per_min)
        ),
        None => format!("{own} a minute where honest play earns nothing"),
    };
    format!("in run {}, {} earns {} {earnings}", row.run, in_words(variant, row), variant.whom())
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
            Cell::Text(plain(best.income_per_min.value)),
            Cell::Text(plain(best.honest_per_min)),
            Cell::amount(best.advantage),
            Cell::Tag(best.verdict.name(), weight_of(best).0),
        ]
    };
    let bests = variant.figures.exploits.chunk_by(|a, b| a.run == b.run).filter_map(Exploit::best_of);
    let header = ["tactic", "run", "skills", "income/min", "honest", "advantage", "verdict"];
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
            "A ring is honest play on the same seeds. An exploit surely earns over {} times that.",
            Exploit::LIMIT
        ),
        experiment.source("exploits", "income_per_min", &format!("run={}", best.run)),
        dots(Ruler::new("income a minute"), &all),
    )
}
