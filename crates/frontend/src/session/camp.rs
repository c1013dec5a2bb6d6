//! What a player is shown between runs: their pay, the shop, and what lies ahead.

use bottomwell_core::{BuyError, CareerState, Modifiers, Skill, WallState};
use bottomwell_document::{grouped, listed};
use bottomwell_replay::{Career, CareerRun};
use serde::Serialize;

use crate::{Payslip, Session, Slab};

/// The screen between two runs.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Camp<'a> {
    /// From the first.
    runs: Vec<PastRun>,
    is_in_a_run: bool,
    money: String,
    payslip: Option<&'a Payslip>,
    /// One for each skill of the tree.
    offers: Vec<Offer>,
    ahead: Vec<String>,
    /// The greatest depth so far, if there is earth to dig.
    best_depth: Option<u64>,
    /// The skill that was bought last, if no run has begun since.
    to_undo: Option<String>,
}

#[derive(Serialize)]
struct PastRun {
    depth: u64,
    lines: u64,
    money: String,
    bought: Vec<String>,
}

#[derive(Serialize)]
struct Offer {
    /// `owned`, `affordable`, `dear` or `locked`.
    state: &'static str,
    rank: u64,
    /// The price of its next rank.
    price: String,
    /// Why it cannot be bought, or would do less than it says.
    remark: Option<String>,
}

impl<'a> Camp<'a> {
    /// That of a session.
    pub fn of(session: &'a Session, is_in_a_run: bool) -> Self {
        let state = session.state();
        let runs = session.career().map_or(&[][..], Career::runs);
        let past = |CareerRun { result, bought, .. }: &CareerRun| PastRun {
            depth: result.depth,
            lines: result.lines,
            money: grouped(result.money),
            bought: bought.iter().map(|id| name_of(id, state)).collect(),
        };
        let latest_purchase = runs.last().and_then(|run| run.bought.last());
        Self {
            runs: runs.iter().map(past).collect(),
            is_in_a_run,
            money: grouped(state.progress().money),
            payslip: session.payslip(),
            offers: state.tree().skills().iter().map(|skill| offer(skill, state)).collect(),
            ahead: ahead(state, runs),
            best_depth: runs.iter().map(|run| run.result.depth).max().filter(|_| state.rules().earth.enabled),
            to_undo: latest_purchase.filter(|_| !is_in_a_run).map(|id| name_of(id, state)),
        }
    }
}

fn name_of(skill: &str, career: &CareerState) -> String {
    career.tree().get(skill).map_or(skill, |it| &it.name).into()
}

/// All that a skill needs first.
fn needs(skill: &Skill, career: &CareerState) -> String {
    let progress = career.progress();
    let skills = skill.requires.iter().filter(|id| !progress.owns(id)).map(|id| name_of(id, career));
    let is_in_the_way =
        |id: &String| skill.requires_walls.contains(id) && !progress.broken_walls.contains(id);
    let walls = career.rules().walls.iter().filter(|wall| is_in_the_way(&wall.id));
    format!(
        "Needs {}.",
        listed(skills.chain(walls.map(|wall| format!("{} broken", wall.name))), usize::MAX - 1)
    )
}

fn offer(skill: &Skill, career: &CareerState) -> Offer {
    let (progress, tree) = (career.progress(), career.tree());
    let capped = || is_capped(skill, career).then(|| "A limit would cut its effect.".into());
    let (state, remark) = match progress.can_buy(tree, &skill.id) {
        Ok(_) => ("affordable", capped()),
        Err(BuyError::Short(_)) => ("dear", capped()),
        Err(BuyError::Requires(_) | BuyError::RequiresWall(_)) => ("locked", Some(needs(skill, career))),
        Err(_) => ("owned", None),
    };
    Offer { state, rank: progress.rank(skill), price: grouped(progress.price(skill)), remark }
}

/// Whether another rank would take one of its modifiers past the cap.
fn is_capped(skill: &Skill, career: &CareerState) -> bool {
    let owned = career.progress().loadout(career.tree()).effects;
    let sums = Modifiers::sum(owned.into_iter().chain(skill.effects.iter().copied()));
    let mut own = skill.effects.iter().filter_map(|effect| effect.adds());
    own.any(|(modifier, _)| sums.get(modifier) > career.rules().caps.get(modifier))
}

/// The next wall that has never been broken, and any buffs.
fn ahead(career: &CareerState, runs: &[CareerRun]) -> Vec<String> {
    let setup = career.next_setup();
    let mut lines = Vec::new();
    if career.rules().earth.enabled && !career.rules().walls.is_empty() {
        let ever_broken = runs.iter().flat_map(|run| &run.result.walls_broken);
        let ever_broken: Vec<_> = ever_broken.chain(&setup.loadout().broken_walls).collect();
        let unbroken = career.rules().walls.iter().filter(|wall| !ever_broken.contains(&&wall.id));
        lines.push(match unbroken.min_by_key(|wall| wall.depth) {
            Some(wall) => format!(
                "Your goal is {}, at depth {} with {} HP. {}",
                wall.name,
                wall.depth,
                grouped(wall.hp),
                Slab::of_wall(wall, WallState::fresh(wall), &setup).advice
            ),
            None => "You have broken every wall.".into(),
        });
    }
    lines.extend(setup.loadout().buffs.iter().map(|buff| format!("For the next run only: {buff}.")));
    lines
}
