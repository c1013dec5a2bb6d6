//! Refreshing the replay of one run.

use bottomwell_core::{End, Progress, Setup};
use bottomwell_document::Result;
use bottomwell_people::SEAT_NOTE;
use bottomwell_replay::{Outcome, Replay, setup_changes};

use super::{Action, Refreshed, Refresher, no_model};
use crate::play::{GameSpec, Model, Variant};

impl Refresher<'_> {
    pub(super) fn refresh_replay(&self, old: &Replay) -> Result<Refreshed> {
        let setup = self.rebalance.setup(old.setup(), self.start)?;
        let boards = self.boards || old.has_boards();
        let mut same_keys = old.clone().under(setup.clone()).refreshed(boards);
        let no_models_game = why_no_models_game(old);
        let name = old.note("member").or(old.note("player"));
        let model = if no_models_game.is_some() { None } else { self.model(old.model(), name)? };

        let (action, new) = match (same_keys.flaw(), why_keys_fail(old, &same_keys, model.is_some()), model) {
            (Some(flaw), ..) => (Action::Left { why: flaw.into() }, None),
            (None, None, _) => (Action::KeptKeys, Some(same_keys)),
            (None, Some(why), _) if self.same_keys => {
                same_keys.set_model(None);
                (Action::Forced { why }, Some(same_keys))
            }
            (None, Some(why), Some(model)) => {
                let new = self.play_again(&model, old, setup.clone(), boards)?;
                (Action::PlayedAgain { model: model.name, why }, Some(new))
            }
            (None, Some(why), None) => {
                let why_not = no_models_game.map_or_else(|| no_model(name), String::from);
                (Action::Left { why: format!("{why}, and {why_not}") }, None)
            }
        };
        let text = new.as_ref().map(Replay::to_readable_json).transpose()?;
        Ok(Refreshed {
            action,
            changes: setup_changes(old.setup(), &setup),
            old: vec![outcome(old)],
            new: new.iter().map(outcome).collect(),
            text: text.filter(|text| *text != old.to_json()),
        })
    }

    fn play_again(&self, model: &Model, old: &Replay, setup: Setup, boards: bool) -> Result<Replay> {
        let variant =
            model.variant(&self.rebalance.balance_for(old.setup().rules())?, Progress::default())?;
        variant.check_bounded(true)?;
        let played =
            variant.record(&GameSpec { setup, member: 0, practice_ms: 0 }, Variant::WHOLE_GAME, boards)?;
        let note = played.model().cloned();
        let mut new = played.with_notes_of(old);
        new.set_model(note);
        Ok(new)
    }
}

/// Why it cannot be a whole game that a model played in its usual way, whatever name it has.
fn why_no_models_game(replay: &Replay) -> Option<&'static str> {
    if replay.start().is_some() || replay.note("cut").is_some() || outcome(replay).end == End::Stopped {
        Some("it is only a part of a game")
    } else if replay.note("tactic").is_some() {
        Some("it shows a tactic")
    } else {
        replay.note(SEAT_NOTE).map(|_| "a person played it")
    }
}

fn outcome(replay: &Replay) -> Outcome {
    replay.result().cloned().unwrap_or_else(|| Outcome::of(&replay.play(&mut ())))
}

/// Why the `new` replay, which has the keys of the `old` one, is not the same game. A model's game must also stay whole.
fn why_keys_fail(old: &Replay, new: &Replay, is_a_models: bool) -> Option<String> {
    let diff = old.diff(new);
    if let Some(lock) = diff.strays[0] {
        return Some(format!("it does not play as recorded from lock {lock}, even under its own rules"));
    }
    if let Some(parting) = diff.derailment {
        return Some(format!("its keys stop making sense at lock {}", parting.lock));
    }
    let is_cut_short = is_a_models && diff.outcomes[1].end == End::Stopped;
    is_cut_short.then(|| "its keys run out before the run ends".into())
}
