//! Refreshing a career.

use bottomwell_balance::Balance;
use bottomwell_core::End;
use bottomwell_document::{Error, Result, bail};
use bottomwell_replay::{Career, CareerRecorder, CareerRerun, Outcome, RerunError};

use super::{Action, Refreshed, Refresher, no_model};
use crate::play::{Model, Moment, Policy, RunCache, balance_with_design};

impl Refresher<'_> {
    pub(super) fn refresh_career(&self, old: &Career) -> Result<Refreshed> {
        if self.start.skills.is_some() || self.start.broken.is_some() {
            bail!("--skills and --broken are for replays; a career buys its skills and breaks its walls");
        }
        let balance = self.rebalance.balance_for_career(old)?;
        let model = if old.version() == 1 { self.model(old.model(), Some(&old.player))? } else { None };

        let rerun = old.rerun(balance.rules(), balance.tree(), self.boards);
        let (action, new) = match (why_keys_fail(&rerun, model.is_some()), rerun, model) {
            (None, rerun, _) => (Action::KeptKeys, rerun.ok().map(|it| it.career)),
            (Some(why), Ok(CareerRerun { mut career, .. }), _) if self.same_keys => {
                career.set_model(None);
                (Action::Forced { why }, Some(career))
            }
            (Some(why), ..) if self.same_keys => (Action::Left { why }, None),
            (Some(why), _, Some(model)) => match with_its_policy(model, old, &balance)? {
                Ok(model) => {
                    let new = self.play_career_again(&model, old, &balance)?;
                    (Action::PlayedAgain { model: model.name, why }, Some(new))
                }
                Err(why_not) => (Action::Left { why: format!("{why}, and {why_not}") }, None),
            },
            (Some(why), _, None) if old.version() > 1 => (Action::Left { why }, None),
            (Some(why), _, None) => {
                (Action::Left { why: format!("{why}, and {}", no_model(Some(&old.player))) }, None)
            }
        };
        Ok(Refreshed {
            action,
            changes: old.changes_to(balance.rules(), balance.tree()),
            old: outcomes(old),
            new: new.as_ref().map(outcomes).unwrap_or_default(),
            text: new.filter(|new| new != old).map(|new| new.to_json()).transpose()?,
        })
    }

    fn play_career_again(&self, model: &Model, old: &Career, balance: &Balance) -> Result<Career> {
        let variant = model.variant(balance, old.first_progress().clone())?;
        variant.check_bounded(true)?;
        let boards = self.boards || old.run(1).is_ok_and(|first| first.has_boards());
        let policy = model.policy.as_deref().unwrap_or_default();
        let played = variant.record_career(old.seed(), old.runs().len() as u64, Some(policy), boards)?;
        let note = played.model().cloned();
        let mut new = played.with_notes_of(old);
        new.set_model(note);
        Ok(new)
    }
}

fn outcomes(career: &Career) -> Vec<Outcome> {
    career.runs().iter().map(|run| run.result.clone()).collect()
}

/// Why a career's keys and purchases no longer make the same career. Each of a model's runs must also stay whole.
fn why_keys_fail(rerun: &Result<CareerRerun, RerunError>, is_a_models: bool) -> Option<String> {
    match rerun {
        Err(why) => Some(why.to_string()),
        Ok(CareerRerun { derailment: Some((run, lock)), .. }) => {
            Some(format!("its keys stop making sense at lock {lock} of run {run}"))
        }
        Ok(CareerRerun { career, .. }) if is_a_models => {
            let stopped = career.runs().iter().position(|run| run.result.end == End::Stopped)?;
            Some(format!("its keys run out before run {} ends", stopped + 1))
        }
        Ok(_) => None,
    }
}

/// The model with a policy that suits a `balance`, or why it has none. An older file notes none, so the policy is the
/// first that makes its very purchases.
fn with_its_policy(model: Model, old: &Career, balance: &Balance) -> Result<Result<Model, String>> {
    let mut policy = model.policy.clone();
    if policy.is_none() {
        let own = balance_with_design(balance, old.rules(), old.tree())?;
        for name in Policy::names(old.tree()) {
            if shops_alike(&Model { policy: Some(name.into()), ..model.clone() }, old, &own)? {
                policy = Some(name.into());
                break;
            }
        }
    }
    Ok(match policy {
        None => Err("no policy makes its purchases".into()),
        Some(name) if Policy::parse(&name, balance.tree()).is_err() => {
            Err(format!("its policy `{name}` names what the tree no longer has"))
        }
        policy => Ok(Model { policy, ..model }),
    })
}

fn shops_alike(model: &Model, career: &Career, own: &Balance) -> Result<bool> {
    let variant = model.variant(own, career.first_progress().clone())?;
    let policy = variant.policy_of(0, &RunCache::default())?;
    let blank = Career::new(career.rules(), career.tree(), career.first_progress().clone(), career.seed());
    let mut recorder = CareerRecorder::new(blank).map_err(Error::new)?;
    let mut now = Moment::default();
    for (replay, run) in career.replays().zip(career.runs()) {
        let Ok(replay) = replay else { return Ok(false) };
        recorder.add_run(&replay)?;
        now = now.after_a_run_of(replay.end_ms().saturating_add(run.pause_ms));
        let bought = policy.shop(&mut recorder.state().clone(), now, replay.setup().seed());
        if !bought.iter().map(|&skill| &career.tree().skills()[skill].id).eq(&run.bought) {
            return Ok(false);
        }
        run.bought.iter().try_for_each(|id| recorder.buy(id))?;
    }
    Ok(true)
}
