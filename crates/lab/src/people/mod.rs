//! The careers that people sent back: their tables, and how they stand beside the crowd's.

mod crowd;
mod pauses;
mod tables;

use bottomwell_balance::Balance;
use bottomwell_core::{Progress, Rules};
use bottomwell_document::{Error, PathText, Result};
use bottomwell_replay::Career;
use bottomwell_results::{
    Csv,
    playtest::{Pauses, PlayedCareer, PlayedDesign, PlayedRun},
};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use self::{crowd::Crowd, tables::CareerTables};
use crate::play::{Number, PlayerChoice, Policy, Run, Variant, in_minutes};

/// The crowd plays no more designs than this.
const MOST_DESIGNS_MODELLED: usize = 20;

/// A career that verifies, and has some run.
#[derive(Clone, Copy)]
pub struct RecordedCareer<'a> {
    /// Whose it is.
    pub player: &'a str,
    /// Where it came from.
    pub file: &'a std::path::Path,
    /// What its player had to say.
    pub remarks: &'a [String],
    /// The career.
    pub career: &'a Career,
}

/// What some careers come to.
pub struct PeoplesCareers {
    /// Each design that was played, in the order of the players.
    pub designs: Vec<PlayedDesign>,
    /// None unless someone paused between two runs, and that was no break.
    pub pauses: Option<Pauses>,
    /// The tables that [`PeoplesCareers::FILES`] names. There are none if there is no career.
    pub tables: Vec<Csv>,
}

/// A career, with its runs as the lab records them.
struct Replayed<'a> {
    recorded: RecordedCareer<'a>,
    runs: Vec<Run>,
}

impl PeoplesCareers {
    /// The names of its tables.
    pub const FILES: [&str; 4] = ["economy.csv", "milestones.csv", "clock.csv", "careers.csv"];

    /// Plays the crowd of `built_in` under each design that the careers have. Those of one player must come together.
    pub fn of(careers: &[RecordedCareer<'_>], built_in: &Balance) -> Result<Self> {
        let groups = by_design(careers);
        let mut tables = CareerTables::headers();
        let mut designs = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            let variant = variant_of(group[0].career, built_in)?;
            let replay = |&recorded: &RecordedCareer<'_>| {
                let mut runs = variant.runs_of(recorded.career)?;
                pauses::note_in(&mut runs, recorded.career, built_in.between_runs_ms());
                Ok(runs)
            };
            let runs: Vec<_> = group.par_iter().map(replay).collect::<Result<_>>()?;
            let replayed =
                group.iter().zip(runs).map(|(&recorded, runs)| Replayed { recorded, runs }).collect_vec();
            let longest = replayed.iter().map(|it| it.runs.len()).max().unwrap_or(0);
            let crowd = if index < MOST_DESIGNS_MODELLED {
                Crowd::play(&variant, longest)?
            } else {
                Crowd::absent(format!("it plays only the first {MOST_DESIGNS_MODELLED} designs"))
            };
            let bands = crowd.earnings();

            let mut played = Vec::new();
            for own in replayed.chunk_by(|a, b| a.recorded.player == b.recorded.player) {
                let player = own[0].recorded.player;
                let has_other_designs = careers.iter().filter(|it| it.player == player).count() > own.len();
                let label =
                    if has_other_designs { format!("{player}_design{}", index + 1) } else { player.into() };
                tables.add(&label, &variant, own, &bands);
                for (nth, career) in (1..).zip(own) {
                    let name = if own.len() > 1 { format!("{label} ({nth})") } else { label.clone() };
                    played.push(career.played(name, &variant, &crowd)?);
                }
            }
            designs.push(PlayedDesign {
                difference: difference(groups[0][0].career, group[0].career),
                careers: played,
                crowd: bands,
                surprises_by_chance: crowd
                    .surprises_by_chance(&variant, replayed.iter().map(|it| it.runs.len())),
                shortfall: crowd.shortfall,
                passed_up: passed_up(&variant, &replayed),
            });
        }
        let tables = if careers.is_empty() { Vec::new() } else { tables.into_vec() };
        Ok(Self { designs, pauses: pauses::summary(careers), tables })
    }
}

fn by_design<'a>(careers: &[RecordedCareer<'a>]) -> Vec<Vec<RecordedCareer<'a>>> {
    let design = |it: &RecordedCareer<'a>| (it.career.rules(), it.career.tree(), it.career.head_start());
    let mut groups: Vec<Vec<_>> = Vec::new();
    for career in careers {
        match groups.iter_mut().find(|group| design(&group[0]) == design(career)) {
            Some(group) => group.push(*career),
            None => groups.push(vec![*career]),
        }
    }
    groups
}

fn difference(first: &Career, other: &Career) -> String {
    let changes = first.changes_to(other.rules(), other.tree());
    let mut parts = changes.iter().take(3).map(ToString::to_string).collect_vec();
    if changes.len() > parts.len() {
        parts.push(format!("{} more keys", changes.len() - parts.len()));
    }
    if first.head_start() != other.head_start() {
        parts.push("what a career begins with".into());
    }
    parts.join("; ")
}

/// The built-in crowd, under a career's own rules and tree, and from its start.
fn variant_of(career: &Career, built_in: &Balance) -> Result<Variant> {
    let rules: &Rules = career.rules();
    let balance = built_in.with_part_of(&json!(rules), "rules");
    let balance =
        balance.and_then(|it| it.with_part_of(&json!({ "skills": career.tree().skills() }), "skills"));
    let choice = PlayerChoice {
        player: "crowd".into(),
        policy: Policy::Cheapest,
        externals: Vec::new(),
        stored_order: Vec::new(),
    };
    let start = career.head_start().cloned().unwrap_or_default();
    Variant::new(
        "crowd",
        balance.ok_or_else(|| Error::new("a career's rules are not allowed"))?,
        start,
        choice,
    )
}

/// The skills that were on sale to someone who had the money and played on, and that nobody ever bought.
fn passed_up(variant: &Variant, careers: &[Replayed<'_>]) -> Vec<String> {
    let tree = variant.balance.tree();
    let mut was_affordable = vec![false; tree.skills().len()];
    let mut was_bought = was_affordable.clone();
    for career in careers {
        let mut progress: Progress = variant.start.clone();
        for (nth, run) in (1..).zip(&career.runs) {
            variant.carry_over(&mut progress, run);
            run.career.bought.iter().for_each(|&skill| was_bought[skill] = true);
            if nth < career.runs.len() {
                for (flag, skill) in was_affordable.iter_mut().zip(tree.skills()) {
                    *flag = *flag || progress.can_buy(tree, &skill.id).is_ok();
                }
            }
        }
    }
    let skills =
        tree.skills().iter().enumerate().filter(|&(index, _)| was_affordable[index] && !was_bought[index]);
    skills.map(|(_, skill)| skill.name.clone()).collect()
}

impl Replayed<'_> {
    fn played(&self, name: String, variant: &Variant, crowd: &Crowd) -> Result<PlayedCareer> {
        let RecordedCareer { file, remarks, career, .. } = self.recorded;
        let tree = career.tree();
        let walls = &career.rules().walls;
        let mut unbroken = variant.standing_walls();
        let mut runs = Vec::new();
        for (nth, (run, recorded)) in (1..).zip(self.runs.iter().zip(career.runs())) {
            let is_broken = |wall: &mut usize| run.breaks(*wall);
            runs.push(PlayedRun {
                end: run.end,
                money: run.numbers[Number::Money],
                earned: run.career.earned,
                depth: run.numbers[Number::Depth],
                walls: unbroken.extract_if(.., is_broken).map(|wall| walls[wall].name.clone()).collect(),
                bought: run.career.bought.iter().map(|&skill| tree.skills()[skill].name.clone()).collect(),
                pause_ms: (nth < self.runs.len()).then_some(recorded.pause_ms),
            });
        }
        let progress = variant.progress_after(&self.runs);
        let cheapest = Policy::Cheapest.wish(&progress, tree, 0, 0);
        Ok(PlayedCareer {
            name,
            file: file.as_text(),
            remarks: remarks.into(),
            surprises: crowd.surprises(variant, &self.runs),
            minutes: in_minutes(variant.moment_after(&self.runs).ms as f64),
            next_wall: unbroken.first().map(|&wall| walls[wall].name.clone()),
            wallet: progress.money,
            next_skill: cheapest.map(|skill| (skill.name.clone(), progress.price(skill))),
            last_run: career.run(runs.len() as u64)?.to_json(),
            runs,
        })
    }
}
