//! What a player is shown between runs: their pay, the shop, and what lies ahead.

use bottomwell_core::{BuyError, CareerState, Modifiers, Skill, WallState};
use bottomwell_document::grouped;
use bottomwell_replay::{Career, CareerRun};
use serde::Serialize;

use crate::{Payslip, Session, Slab};

/// The screen between two runs.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Camp<'a> {
    runs: usize,
    is_in_a_run: bool,
    money: String,
    payslip: Option<&'a Payslip>,
    /// One for each skill of the tree.
    offers: Vec<Offer>,
    ahead: Vec<String>,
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
        Self {
            runs: runs.len(),
            is_in_a_run,
            money: grouped(state.progress().money),
            payslip: session.payslip(),
            offers: state.tree().skills().iter().map(|skill| offer(skill, state)).collect(),
            ahead: ahead(state, runs),
        }
    }
}

fn offer(skill: &Skill, career: &CareerState) -> Offer {
    let (progress, tree) = (career.progress(), career.tree());
    let capped = || is_capped(skill, career).then(|| "A limit would cut its effect.".into());
    let (state, remark) = match progress.can_buy(tree, &skill.id) {
        Ok(_) => ("affordable", capped()),
        Err(BuyError::Short(_)) => ("dear", capped()),
        Err(BuyError::Requires(id)) => {
            ("locked", Some(format!("Needs {}.", tree.get(&id).map_or(&id, |it| &it.name))))
        }
        Err(BuyError::RequiresWall(id)) => {
            let wall = career.rules().walls.iter().find(|wall| wall.id == id);
            ("locked", Some(format!("Break {} first.", wall.map_or(&id, |wall| &wall.name))))
        }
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
