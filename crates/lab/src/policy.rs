//! What a player buys between runs.

use bottomwell_core::{Noise, Progress, Skill, SkillTree};
use bottomwell_document::{Diagnostic, Result, suggest};

/// The channel of a run's seed that the `random` policy draws from; the bot has channel 0.
const NOISE: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    Cheapest,
    Random,
    /// These ids in this order, saving up for each, and then nothing.
    InOrder(Vec<String>),
    /// The cheapest of these ids until all are owned, and then the cheapest of the rest.
    First(Vec<String>),
}

impl Policy {
    pub(crate) fn parse(text: &str, tree: &SkillTree) -> Result<Self> {
        let ids = |skills: Vec<&Skill>| skills.into_iter().map(|skill| skill.id.clone()).collect::<Vec<_>>();
        let branches =
            || tree.skills().iter().filter_map(|skill| Some((skill.branch.as_deref()?, skill.id.as_str())));
        let fold = bottomwell_document::fold;
        let in_branch: Vec<_> =
            branches().filter(|(branch, _)| fold(branch) == fold(text)).map(|(_, id)| id).collect();
        match fold(text).as_str() {
            "cheapest" => return Ok(Self::Cheapest),
            "random" => return Ok(Self::Random),
            "none" => return Ok(Self::InOrder(Vec::new())),
            _ if !in_branch.is_empty() => return Ok(Self::First(ids(tree.with_prerequisites(in_branch)))),
            _ => {}
        }
        if let Some(unknown) = text.split('+').map(str::trim).find(|id| tree.get(id).is_none()) {
            let mut known: Vec<_> = ["cheapest", "random", "none"]
                .into_iter()
                .chain(branches().map(|(branch, _)| branch))
                .collect();
            known.dedup();
            known.extend(tree.skills().iter().map(|skill| skill.id.as_str()));
            return Err(Diagnostic::new(format!("unknown policy, branch or skill `{unknown}`"))
                .help(suggest(unknown, known))
                .into());
        }
        Ok(Self::InOrder(text.split('+').flat_map(|id| ids(tree.with_prerequisites([id.trim()]))).collect()))
    }

    /// Spends money after the run with this seed. Gives what was bought, as indices into the tree.
    pub(crate) fn shop(&self, progress: &mut Progress, tree: &SkillTree, seed: u64) -> Vec<usize> {
        let mut bought = Vec::new();
        while let Some(skill) = self.wish(progress, tree, seed, bought.len() as u64)
            && progress.buy(tree, &skill.id).is_ok()
        {
            bought.extend(tree.skills().iter().position(|it| it.id == skill.id));
        }
        bought
    }

    fn wish<'a>(&self, progress: &Progress, tree: &'a SkillTree, seed: u64, nth: u64) -> Option<&'a Skill> {
        let mut for_sale = progress.for_sale(tree);
        match self {
            Self::InOrder(ids) => return tree.get(ids.iter().find(|id| !progress.owns(id))?),
            Self::Random => {
                for_sale.retain(|skill| skill.cost <= progress.money);
                return for_sale
                    .get(Noise::new(seed, NOISE).rolls(nth, [for_sale.len() as u32; 4])[0] as usize)
                    .copied();
            }
            Self::First(ids) if for_sale.iter().any(|skill| ids.contains(&skill.id)) => {
                for_sale.retain(|skill| ids.contains(&skill.id))
            }
            Self::First(_) | Self::Cheapest => {}
        }
        for_sale.into_iter().min_by_key(|skill| skill.cost)
    }
}
