//! What people sent back, as a source of runs.

use std::{ops::Range, sync::Arc};

use bottomwell_balance::Balance;
use bottomwell_document::{Error, Result};
use bottomwell_people::{self as people, Inbox, SentCareer, Yardstick};
use bottomwell_replay as replay;
use bottomwell_results::{Length, Outcome, Seeds, rows::CareerRun};
use itertools::Itertools;
use rayon::prelude::*;

use super::{
    Person, Playtest,
    games::{AXES, RecordedGame, skills_cell, tables_of},
};
use crate::{
    design::Experiment,
    play::{
        Career, Lineup, NamedFactory, Played, PlayerChoice, SampleUnit, Source, Variant, balance_with_design,
        run_of_replay,
    },
};

/// The replays and careers of a playtest.
pub struct Recordings {
    /// A warning for each file that is not used.
    pub left_out: Vec<String>,
    /// What was assumed of the others.
    pub notes: Vec<String>,
    /// It has the tables of single games and of habits, which no experiment makes.
    pub tables: Outcome,
    /// Each person's careers of one design are a variant. There is none if only single runs were recorded.
    pub(crate) experiment: Option<Experiment>,
    playtest: Arc<Playtest>,
}

impl Recordings {
    /// Reads and verifies an inbox. Habits are set beside those of the `built_in` players, and careers beside those of the
    /// `designers` crowd.
    pub fn read(inbox: &Inbox, built_in: &Balance, designers: &Balance) -> Result<Self> {
        let yardstick = Yardstick::of(built_in)?;
        let sent = people::Playtest::read(inbox, |replay| RecordedGame::of(&replay, &yardstick))?;
        let careers = sent.careers().collect_vec();
        let mut playtest = Playtest::default();
        let mut variants = Vec::new();
        for (design, group) in by_design(&careers).into_iter().enumerate() {
            let crowd = crowd_under(&group[0].1.career, designers)?;
            for own in group.chunk_by(|a, b| a.0 == b.0) {
                let player = own[0].0;
                let has_other_designs =
                    careers.iter().filter(|(name, _)| *name == player).count() > own.len();
                let label =
                    if has_other_designs { format!("{player}_design{}", design + 1) } else { player.into() };
                let choice = PlayerChoice::of(player, vec![NamedFactory::absent(player)]);
                let variant = Variant::new(&label, crowd.balance.clone(), crowd.start.clone(), choice)?;
                variants.push(variant.placed(vec![player.into(), skills_cell(&crowd.setup(0))], None));
                playtest
                    .people
                    .push(Person { design, careers: own.iter().map(|(_, sent)| Arc::clone(sent)).collect() });
            }
            playtest.crowds.push(crowd);
        }

        let count = playtest.people.iter().map(|person| person.careers.len() as u64).max();
        let runs = careers.iter().map(|(_, sent)| sent.career.runs().len() as u64).max();
        let playtest = Arc::new(playtest);
        let experiment = count.zip(runs).map(|(count, runs)| Experiment {
            name: String::new(),
            study: playtest.clone(),
            unit: SampleUnit::Career(Length::Runs(runs)),
            is_length_given: true,
            has_precision: false,
            seeds: Seeds::Sample { seed: 0, count },
            axes: AXES.into(),
            keep_replays: None,
            values_skills: false,
            tries_other_players: false,
            variants,
        });
        let (left_out, notes) = (sent.left_out.clone(), sent.notes.clone());
        Ok(Self { left_out, notes, tables: tables_of(sent, &yardstick), experiment, playtest })
    }
}

type PlayersCareer<'a> = (&'a str, &'a Arc<SentCareer>);

fn by_design<'a>(careers: &[PlayersCareer<'a>]) -> Vec<Vec<PlayersCareer<'a>>> {
    let design =
        |&(_, sent): &PlayersCareer<'a>| (sent.career.rules(), sent.career.tree(), sent.career.head_start());
    let mut groups: Vec<Vec<_>> = Vec::new();
    for career in careers {
        match groups.iter_mut().find(|group| design(&group[0]) == design(career)) {
            Some(group) => group.push(*career),
            None => groups.push(vec![*career]),
        }
    }
    groups
}

/// A balance's crowd, under a career's own rules and tree, and from its start. It plays as many runs as the person
/// did, so nobody in it quits. All buy the cheapest skill, since their own policies are for another tree.
fn crowd_under(career: &replay::Career, balance: &Balance) -> Result<Variant> {
    let steady = balance.with_players(|profile| {
        let mut steady = profile.clone();
        (steady.patience_min, steady.policy) = Default::default();
        steady
    });
    Variant::new(
        "crowd",
        balance_with_design(steady.as_ref().unwrap_or(balance), career.rules(), career.tree())?,
        career.head_start().cloned().unwrap_or_default(),
        PlayerChoice::of("crowd", Vec::new()),
    )
}

/// Unit N holds each person's Nth career, and nothing for those who sent fewer.
impl Source for Recordings {
    fn read(&mut self, lineup: &Lineup<'_>, cells: Range<u64>) -> Result<Vec<Played>> {
        let is_the_crowd = lineup.variants[0].mix.are_all_ours();
        if is_the_crowd {
            return Ok(Vec::new());
        }
        let read = |cell: u64| {
            let (unit, person) = lineup.place_of(cell);
            let sent = self.playtest.people[person].careers.get(unit as usize);
            sent.map_or(Ok(Played::default()), |sent| runs_of(&sent.career, &lineup.variants[person]))
        };
        cells.into_par_iter().map(read).collect()
    }
}

/// A break counts as the career's usual pause or, if it has none, as the design's.
fn runs_of(recorded: &replay::Career, variant: &Variant) -> Result<Played> {
    let is_no_break = |ms: &u64| *ms <= CareerRun::LONGEST_PAUSE_MS;
    let pauses =
        recorded.runs().iter().dropping_back(1).map(|run| run.pause_ms).filter(is_no_break).collect_vec();
    let usual_ms = pauses
        .iter()
        .sum::<u64>()
        .checked_div(pauses.len() as u64)
        .unwrap_or(variant.balance.between_runs_ms());

    let mut career = Career::new(variant, variant.start.clone());
    for (number, (replay, as_recorded)) in (1..).zip(recorded.replays().zip(recorded.runs())) {
        let mut run = run_of_replay(&replay.map_err(|why| Error::new(why.in_short()))?);
        run.pause_ms = Some(as_recorded.pause_ms).filter(is_no_break).unwrap_or(usual_ms);
        career.settle(career.state.next_setup(), run);
        career.state.grant(recorded.granted_after(number));
        let bought = as_recorded.bought.iter();
        career.shop(|state, _| {
            bought.filter_map(|id| state.buy(id).ok().and(recorded.tree().position(id))).collect()
        });
    }
    Ok(career.runs.into())
}
