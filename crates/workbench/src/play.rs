//! The design as it is edited, as a game to play.

use bottomwell_document::{Result, bail, error};
use bottomwell_lab::Spec;
use bottomwell_pages::{PlayableDesign, game_html};
use bottomwell_results::{Kind, Length};

use crate::{design::SavedDesign, page::LATEST_STAGE, question::Question};

/// `others` is the rest of the address's query, which may have the `run` to start from.
pub(crate) fn page(saved: &SavedDesign, question: Question, others: Vec<(String, String)>) -> Result<String> {
    let mut run = 1;
    for (name, value) in others {
        if name != "run" {
            bail!("`{name}` is not `run`, `player`, `preset` or `set=KEY=VALUE`");
        }
        let number = value.parse().ok().filter(|run| (1..=LATEST_STAGE).contains(run));
        run = number.ok_or_else(|| error!("the run must be from 1 to {LATEST_STAGE}"))?;
    }
    let stack = saved.edited(&saved.patch(&question)?);
    let balance = stack.resolve()?;
    let mut spec = Spec::new(Kind::Campaign, stack).lasting(Length::Runs(run));
    spec.players.extend(Some(question.player).filter(|player| !player.is_empty()));
    let from = spec.resolve()?.0.variants[0].typical_progress(run)?;
    Ok(game_html(PlayableDesign { rules: balance.rules(), tree: balance.tree(), from: &from, seed: None }))
}
