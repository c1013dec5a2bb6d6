//! What a skill is worth where a career buys it.
//!
//! At each purchase a few more games are played, with and without it, on seeds of their own. They
//! change nothing in the career.

use bottomwell_core::{Loadout, Modifiers, Progress, Skill};
use bottomwell_document::Result;
use bottomwell_results::runs::Totals;
use itertools::Itertools;

use super::{ActivePlayer, Appraisal, Career, RandomStream, Run, Variant};

/// The caps that take some or all of the effects of `skills`, in a loadout that has them.
pub(crate) fn caps_met(skills: &[&Skill], loadout: &Loadout, caps: &Modifiers) -> String {
    let sums = Modifiers::sum(loadout.effects.iter().copied());
    let touched = skills.iter().flat_map(|skill| &skill.effects).filter_map(|effect| effect.adds());
    let met = touched.filter(|&(modifier, _)| sums.get(modifier) > caps.get(modifier));
    met.map(|(modifier, _)| format!("caps.{}", modifier.key())).join(" ")
}

/// Goes through the purchases of a career that has been played.
pub(super) struct Appraiser<'a> {
    variant: &'a Variant,
    player: ActivePlayer,
    seeds: Vec<u64>,
    /// The skills that have been valued so far, and the walls broken.
    progress: Progress,
    /// The free skills among those that the career has yet to take.
    counted_early: Vec<usize>,
    /// One purchase's "with" is mostly the next one's "without".
    last_played: Option<(Loadout, Totals)>,
}

impl<'a> Appraiser<'a> {
    pub(super) fn new(variant: &'a Variant, player: ActivePlayer, first_seed: u64) -> Self {
        let progress = variant.progress_after(&[]);
        let seeds = RandomStream::Appraising.seeds(first_seed, Appraisal::GAMES);
        Self { variant, player, seeds, progress, counted_early: Vec::new(), last_played: None }
    }

    pub(super) fn appraise(mut self, career: &[Run]) -> Result<Vec<Appraisal>> {
        let mut appraisals = Vec::new();
        for index in 0..career.len() {
            self.progress.broken_walls.extend(self.variant.walls_saved(&career[index]));
            for &skill in &career[index].career.bought {
                if let Some(position) = self.counted_early.iter().position(|&it| it == skill) {
                    self.counted_early.swap_remove(position);
                    continue;
                }
                appraisals.push(self.purchase(skill, career, index)?);
            }
        }
        Ok(appraisals)
    }

    /// Values a skill that was bought after the run with this index.
    fn purchase(&mut self, skill: usize, career: &[Run], index: usize) -> Result<Appraisal> {
        let balance = &self.variant.balance;
        let cost = self.progress.price(&balance.tree().skills()[skill]);
        self.practise(career[index].career.elapsed_ms)?;
        let without = self.play()?;
        let skills = self.take_with_free_ones(skill);
        let taken: Vec<_> = skills.iter().map(|&it| &balance.tree().skills()[it]).collect();
        let hurts_walls = Modifiers::sum(taken.iter().flat_map(|it| it.all_effects())).wall_damage > 0;
        Ok(Appraisal {
            cost,
            capped_by: caps_met(&taken, &self.progress.loadout(balance.tree()), &balance.rules().caps),
            without,
            with: self.play()?,
            runs_saved: if hurts_walls { self.runs_saved(&skills, career, index)? } else { 0 },
            runs_left: (career.len() - index - 1) as u64,
            skills,
        })
    }

    /// Both sides of a purchase are played as well as the player did when it was made.
    fn practise(&mut self, practice_ms: u64) -> Result<()> {
        if self.player.learner.is_some() {
            self.last_played = None;
        }
        self.player.practise(practice_ms)
    }

    fn take_with_free_ones(&mut self, skill: usize) -> Vec<usize> {
        let tree = self.variant.balance.tree();
        let on_sale_before = self.progress.for_sale(tree);
        let mut taken = vec![skill];
        self.progress.unlocked.push(tree.skills()[skill].id.clone());
        let is_led_to = |it: &&Skill| it.cost == 0 && !on_sale_before.contains(it);
        while let Some(free) = self.progress.for_sale(tree).into_iter().find(is_led_to) {
            taken.extend(tree.position(&free.id));
            self.progress.unlocked.push(free.id.clone());
        }
        self.counted_early.extend(&taken[1..]);
        taken
    }

    fn play(&mut self) -> Result<Totals> {
        let loadout = self.progress.loadout(self.variant.balance.tree());
        if let Some((_, totals)) = self.last_played.as_ref().filter(|(last, _)| *last == loadout) {
            return Ok(*totals);
        }
        let (setup, mut totals) = (self.variant.setup_with(&self.progress), Totals::default());
        for &seed in &self.seeds {
            totals.add(&self.player.play(setup.with_seed(seed))?);
        }
        self.last_played = Some((loadout, totals));
        Ok(totals)
    }

    /// Plays the rest of the career again without some skills, but with every other purchase as it
    /// was. A wall that then never falls counts as falling in the run after the last.
    fn runs_saved(&mut self, left_out: &[usize], career: &[Run], index: usize) -> Result<i64> {
        let balance = &self.variant.balance;
        let id_of = |&skill: &usize| balance.tree().skills()[skill].id.clone();
        // A free skill that is left out may be taken only later, so each is struck out when it is first seen.
        let mut to_strike: Vec<_> = left_out.iter().map(id_of).collect();
        let mut is_kept = |id: &String| {
            let found = to_strike.iter().position(|other| other == id);
            found.map(|position| to_strike.swap_remove(position)).is_none()
        };
        let mut progress = self.variant.progress_after(&career[..=index]);
        progress.unlocked.retain(&mut is_kept);
        let mut without = Career::new(self.variant, progress).resumed_at(career[index].career.elapsed_ms);

        let rest = &career[index + 1..];
        let mut falls_without = Vec::new();
        for (nth, real) in rest.iter().enumerate() {
            let broken = &without.state.progress().broken_walls;
            if balance.rules().walls.iter().all(|wall| wall.returns || broken.contains(&wall.id)) {
                break;
            }
            without.play(&mut self.player, real.seed)?;
            falls_without.extend(self.variant.walls_saved(&without.runs[nth]).map(|_| nth));
            for id in real.career.bought.iter().map(id_of).filter(&mut is_kept) {
                without.state.give(&id, 0);
            }
        }
        let real_falls =
            rest.iter().enumerate().flat_map(|(nth, run)| self.variant.walls_saved(run).map(move |_| nth));
        let falls_with: Vec<_> = real_falls.collect();
        let furthest = falls_with.len().max(falls_without.len()).saturating_sub(1);
        let when = |falls: &[usize]| falls.get(furthest).copied().unwrap_or(rest.len()) as i64;
        Ok(when(&falls_without) - when(&falls_with))
    }
}
