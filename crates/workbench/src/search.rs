//! `price` and `tune`, started from a tab's edits.

use bottomwell_document::Result;
use bottomwell_lab::{BuiltIn, CachedSource, Job, Plan, Pricing, Spec, Tuning};
use bottomwell_report::listed;
use bottomwell_results::{Kind, rows::KeyChange};
use serde::{Deserialize, Serialize};

use crate::{
    design::{Question, SavedDesign},
    task::Task,
};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Search {
    Price { every: f64 },
    Tune,
}

#[derive(Debug, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(crate) enum Progress {
    Working { done: u64, most: u64 },
    Found { account: String, changes: Vec<KeyChange> },
}

pub(crate) fn search(
    search: Search,
    saved: &SavedDesign,
    question: &Question,
    built_in: &BuiltIn,
    task: &Task<Progress>,
) -> Result<()> {
    let edits = question.assignments()?;
    saved.edited(&edits)?;
    let mut plan = saved.plan_for(question);
    for spec in &mut plan.specs {
        // A search cannot move what `--set` gives, so edits stand as a file unless a preset would hide them.
        let layer = if spec.data.has_presets() { &mut spec.data.sets } else { &mut spec.data.tuned };
        layer.extend(edits.iter().cloned());
    }
    let report = |done: u64, most: u64| {
        task.give_up_if_forgotten();
        task.publish(Progress::Working { done, most });
    };
    let mut source = CachedSource::forgetful(&task.stop);
    task.publish(match search {
        Search::Price { every } => {
            let pricing = Pricing::new(campaign_of(&plan), every, None, None, built_in)?;
            let priced = pricing.run(&mut source, &|rounds| report(rounds, Pricing::ROUNDS))?;
            let mut account = format!("{}, in the median career.", priced.proposal.plan.title);
            if !priced.left.is_empty() {
                account += &format!(" Never bought, and so not priced: {}.", listed(&priced.left, 20));
            }
            Progress::Found { account, changes: priced.proposal.plan.changes }
        }
        Search::Tune => {
            let tuning = Tuning::new(&plan, &Job::new(&plan, built_in, None)?.0, built_in, None)?;
            let most = tuning.budget();
            let tuned = tuning.run(&mut source, &|trials| report(trials, most))?;
            Progress::Found { account: tuned.account, changes: tuned.proposal.plan.changes }
        }
    });
    Ok(())
}

/// The first variant of the plan's first campaign, or else the crowd on the plan's data.
fn campaign_of(plan: &Plan) -> Spec {
    let campaign = plan.specs.iter().find(|spec| matches!(spec.kind, Kind::Campaign { .. }));
    let like = campaign.unwrap_or(&plan.specs[0]);
    let mut spec = Spec {
        data: like.data.clone(),
        plan_sets: like.plan_sets.clone(),
        players: vec![like.players.first().map_or("crowd", String::as_str).into()],
        policies: like.policies.iter().take(1).cloned().collect(),
        ..Spec::new(Kind::Campaign { runs: Spec::RUNS })
    };
    spec.data.sets.retain(|set| !(set.key.starts_with("skills.") && set.key.contains(".cost")));
    spec
}
