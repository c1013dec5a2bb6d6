//! The progress that a player starts with.

use std::iter::repeat_n;

use bottomwell_balance::Balance;
use bottomwell_core::{Progress, SkillTree};
use bottomwell_document::{Error, Result, error, unknown};

use crate::play::split_names;

/// Skills and broken walls to add to saved progress: each `none`, `all`, or ids joined by commas.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start<'a> {
    /// One `--skills`. Prerequisites come along, and an id that is repeated is another rank.
    pub skills: Option<&'a str>,
    /// `--broken`.
    pub broken: Option<&'a str>,
}

impl Start<'_> {
    /// Saved progress with these added.
    pub fn added_to(self, saved: &Progress, balance: &Balance) -> Result<Progress> {
        let tree = balance.tree();
        let mut skill_ids: Vec<_> = tree.skills().iter().map(|skill| skill.id.as_str()).collect();
        skill_ids.push(SkillTree::START);
        let wall_ids: Vec<_> = balance.rules().walls.iter().map(|wall| wall.id.as_str()).collect();

        let mut progress = saved.clone();
        let mut named = chosen("skill", self.skills, &skill_ids)?;
        if self.skills == Some("all") {
            let ranks = tree.skills().iter().map(|skill| repeat_n(skill.id.as_str(), skill.ranks as usize));
            named = ranks.flatten().collect();
        }
        progress.grant(tree, &named).map_err(Error::new)?;
        for id in chosen("wall", self.broken, &wall_ids)? {
            if !progress.broken_walls.iter().any(|broken| broken == id) {
                progress.broken_walls.push(id.into());
            }
        }
        // No career has a wall that returns broken, though a save may be from before it was made to.
        let returns = |id: &String| balance.rules().walls.iter().any(|wall| wall.id == *id && wall.returns);
        progress.broken_walls.retain(|id| !returns(id));
        Ok(progress)
    }
}

fn chosen<'a>(what: &str, typed: Option<&'a str>, known: &[&'a str]) -> Result<Vec<&'a str>> {
    let ids = match typed {
        None | Some("none") => return Ok(Vec::new()),
        Some("all") => return Ok(known.into()),
        Some(list) => split_names(list, ',', known),
    };
    match ids.iter().find(|id| !known.contains(id)) {
        Some(id @ &("all" | "none")) => Err(error!(
            "`{id}` cannot be part of a list of {what}s",
            help = "give it alone; to compare loadouts, repeat the flag: --skills none --skills all"
        )),
        Some(id) => Err(unknown(what, id, known.iter().copied().chain(["all", "none"]))),
        None => Ok(ids),
    }
}
