//! Does each run of a career follow from the runs before it?

use std::fmt;

use bottomwell_core::{BuyError, CareerState, Setup};
use bottomwell_document::printable;

use super::Career;
use crate::{Divergence, Error, Replay, VerifyError};

/// A run that is out of its place is looked for this many seeds to either side.
const MAX_SEEDS_AWAY: i64 = 8;
/// Looking for a cause stops once about this many inputs have been played.
const MAX_INPUTS_TRIED: usize = 3_000_000;

/// The first place where a career does not follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CareerDivergence {
    /// The run, from 1.
    pub run: u64,
    /// What is wrong with it.
    pub cause: Cause,
    /// Where its play parts from its record, unless it is a purchase after it that is wrong.
    pub divergence: Option<Box<Divergence>>,
    /// How many locks were compared, in all runs.
    pub compared: u64,
}

/// Why a run does not follow from those before it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The skill with this id could not have been bought after it.
    Purchase(String, BuyError),
    /// It plays as recorded only with the skill that has this id, which had not been bought.
    UnboughtSkill(String),
    /// It was played on the seed of the run that is this many later, or earlier if this is below 0.
    OutOfPlace(i64),
    /// Nothing but its payout differs.
    Payout,
    /// It was played with other effects, rules, keys or seed than its record gives. A run that is left out comes to this
    /// if it changed the player's skills by more than one.
    Unknown,
}

impl Career {
    /// Plays each run with what the runs before it give, and makes each purchase. Gives the number of locks compared.
    ///
    /// It cannot prove the [head start](Career::head_start), the [changes of design](Career::rebalancings), the
    /// [grants](Career::grants), the pauses or the choice of seed, nor that no run was tried twice or dropped from the end.
    pub fn verify(&self) -> Result<u64, CareerDivergence> {
        self.state_after(self.runs.len()).map(|_| self.checks_in(self.runs.len()))
    }

    /// Each run as a replay, once it and its purchases are verified. It ends with the first that does not follow.
    pub fn replays(&self) -> impl Iterator<Item = Result<Replay, CareerDivergence>> {
        let mut state = Some(self.first_state());
        (0..self.runs.len()).map_while(move |index| {
            let followed = self.follow(state.as_mut()?, index);
            state.take_if(|_| followed.is_err());
            Some(followed)
        })
    }

    /// One run, counted from 1, as a replay. The runs before it must follow, but it need not verify itself.
    pub fn run(&self, number: u64) -> Result<Replay, Error> {
        let count = self.runs.len();
        if !(1..=count as u64).contains(&number) {
            return Err(Error::new(format!("there is no run {number}: the career has {count}")));
        }
        let index = number as usize - 1;
        let state = self.state_after(index).map_err(|earlier| {
            Error::new(format!("the setup of run {number} is not known, since {}", earlier.in_short()))
        })?;
        Ok(self.replay(&state, index))
    }

    pub(super) fn state_after(&self, runs: usize) -> Result<CareerState, CareerDivergence> {
        let mut state = self.first_state();
        for index in 0..runs {
            self.follow(&mut state, index)?;
        }
        Ok(state)
    }

    /// The number of checks in its first `runs`.
    fn checks_in(&self, runs: usize) -> u64 {
        self.runs[..runs].iter().flat_map(|run| &run.checks).map(|checks| checks.len() as u64).sum()
    }

    /// Verifies one run, pays it, and goes through the grants, the purchases and the changes of design after it.
    pub(super) fn follow(&self, state: &mut CareerState, index: usize) -> Result<Replay, CareerDivergence> {
        let run = index as u64 + 1;
        let replay = self.replay(state, index);
        match replay.verified_game() {
            Ok(game) => drop(state.settle(game)),
            Err(error) => {
                let divergence = if let VerifyError::Diverged(found) = error { Some(found) } else { None };
                let cause =
                    divergence.as_ref().map_or(Cause::Unknown, |found| self.cause(state, replay, found));
                let in_this = divergence
                    .as_ref()
                    .filter(|_| self.runs[index].checks.is_some())
                    .map_or(0, |it| it.compared);
                return Err(CareerDivergence {
                    run,
                    cause,
                    divergence,
                    compared: self.checks_in(index) + in_this,
                });
            }
        }
        state.grant(self.granted_after(run));
        let buy = |state: &mut CareerState, ids: &[String]| {
            ids.iter().try_for_each(|id| {
                state.buy(id).map_err(|why| CareerDivergence {
                    run,
                    cause: Cause::Purchase(id.clone(), why),
                    divergence: None,
                    compared: self.checks_in(index + 1),
                })
            })
        };
        let (bought, mut made) = (&self.runs[index].bought, 0);
        for change in &self.rebalancings[self.rebalancings_after(run)] {
            buy(state, &bought[made..change.after_purchases])?;
            state.rebalance(&change.rules, &change.tree);
            made = change.after_purchases;
        }
        buy(state, &bought[made..])?;
        Ok(replay)
    }

    /// Plays a run that has diverged on nearby seeds, and with each skill more, to find what it was played with.
    fn cause(&self, state: &CareerState, mut replay: Replay, found: &Divergence) -> Cause {
        let (progress, seed) = (state.progress(), replay.setup.seed());
        let with_skill = |id: &str| {
            let mut richer = progress.clone();
            richer.unlocked.push(id.into());
            Setup::new(state.rules(), richer.loadout(state.tree()), 0)
        };
        let unowned = state.tree().skills().iter().filter(|skill| progress.rank(skill) < skill.ranks);
        let mut setups = vec![(None, replay.setup.clone())];
        setups.extend(unowned.map(|skill| (Some(&skill.id), with_skill(&skill.id))));

        let shifts = [0].into_iter().chain((1..=MAX_SEEDS_AWAY).flat_map(|away| [away, -away]));
        let guesses =
            shifts.flat_map(|shift| setups.iter().map(move |(skill, setup)| (shift, *skill, setup)));
        for (shift, skill, setup) in guesses.take(MAX_INPUTS_TRIED / (replay.inputs.len() + 100)) {
            replay.setup = setup.with_seed(seed.wrapping_add_signed(shift));
            match (replay.verify(), skill) {
                (Ok(_), Some(id)) if shift == 0 => return Cause::UnboughtSkill(id.clone()),
                (Ok(_), _) => return Cause::OutOfPlace(shift),
                // A run that is left out may have broken a wall too, but the board at lock 1 shows the seed.
                (Err(VerifyError::Diverged(later)), _)
                    if shift != 0 && found.lock == Some(1) && later.lock != Some(1) =>
                {
                    return Cause::OutOfPlace(shift);
                }
                _ => {}
            }
        }
        if found.mismatches.iter().all(|it| it.field == "money") { Cause::Payout } else { Cause::Unknown }
    }
}

impl CareerDivergence {
    /// One sentence, without the lock and its board.
    pub fn in_short(&self) -> String {
        let run = self.run;
        match &self.cause {
            Cause::Purchase(id, why) => {
                printable(&format!("`{id}` could not have been bought after run {run}: {why}")).into()
            }
            Cause::UnboughtSkill(id) => {
                format!(
                    "run {run} plays as recorded with a rank of `{}` that was not paid for",
                    printable(id)
                )
            }
            Cause::OutOfPlace(away @ 1..) => format!(
                "run {run} was played on the seed of run {}, so a run before it is left out or out of order",
                run.saturating_add_signed(*away)
            ),
            Cause::OutOfPlace(_) => {
                format!("run {run} was played on an earlier seed, so it is repeated or out of order")
            }
            Cause::Payout => format!("the payout of run {run} is not what it earned"),
            Cause::Unknown => format!(
                "run {run} does not follow: it was played with other effects, rules or keys, or a run before it is left out"
            ),
        }
    }
}

impl fmt::Display for CareerDivergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_short())?;
        self.divergence.iter().try_for_each(|divergence| write!(f, "; it {divergence}"))
    }
}

impl std::error::Error for CareerDivergence {}
