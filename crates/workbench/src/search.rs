//! `price`, `tune` and the levers of a check, started from a tab's edits.

use bottomwell_document::Result;
use bottomwell_lab::{BalanceSearch, Job, Offer, Plan, Pricing, RunCache, Spec, Steps, Tuning};
use bottomwell_report::{lever_cells, named_changes, search_account};
use bottomwell_results::{Kind, rows::KeyChange};
use bottomwell_stack::{Home, Layer, Patch, Tier};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{
    design::SavedDesign,
    page::{changes_html, levers_html},
    question::Question,
    task::Task,
};

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum SearchKind {
    /// `every` is a number of runs, or any text that `--every` takes.
    Price {
        every: Json,
    },
    Tune,
    /// Those of the checks with this name.
    Levers {
        check: String,
    },
}

#[derive(Debug, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(crate) enum Progress {
    Working {
        done: u64,
        most: u64,
    },
    Found {
        account: String,
        table: String,
        changes: Vec<KeyChange>,
    },
    /// `offers` has the changes of each row of the table.
    Offered {
        account: String,
        table: String,
        offers: Vec<Vec<KeyChange>>,
    },
}

pub(crate) fn search(
    kind: SearchKind,
    saved: &SavedDesign,
    question: &Question,
    cache: &RunCache,
    task: &Task<Progress>,
) -> Result<()> {
    let edits = saved.patch(question)?;
    let names = saved.data_with(question)?;
    let mut plan = saved.plan_for(question);
    // The edits lie where saving would put them, so that the search is free to move them.
    for Spec { stack, .. } in &mut plan.specs {
        let (in_plan, in_files) =
            edits.0.iter().cloned().partition(|it| matches!(stack.home(&it.key), Home::Plan(_)));
        stack.add(Layer::patch(Tier::PlanSet, Patch(in_plan)));
        stack.add(Layer::patch(Tier::Proposal, Patch(in_files)));
    }
    match kind {
        SearchKind::Price { every } => {
            let rhythm = every.as_str().map_or_else(|| every.to_string(), String::from).parse()?;
            drive(Pricing::new(campaign_of(&plan), rhythm, None, None)?, &names, cache, task)
        }
        SearchKind::Tune => {
            drive(Tuning::new(&plan, &Job::new(&plan, None)?.0, Tuning::USUAL_TRIALS)?, &names, cache, task)
        }
        SearchKind::Levers { check } => offer_levers(&plan, &check, &names, cache, task),
    }
}

/// `check` is a name, and `names` is the data of a balance.
fn offer_levers(
    plan: &Plan,
    check: &str,
    names: &Json,
    cache: &RunCache,
    task: &Task<Progress>,
) -> Result<()> {
    let (job, _) = Job::new(plan, None)?;
    let tuning = Tuning::new(plan, &job, Tuning::USUAL_TRIALS)?;
    // It takes far fewer trials than it may, so a bar of those would not fill.
    let offers = task.in_harness(cache, |_| (), |harness| tuning.levers(check, harness))?;
    let row = |offer: &Offer| {
        (offer.row.check.clone(), lever_cells(&offer.row, &job.checks()[offer.check].metric.metric, names))
    };
    let account = if offers.is_empty() {
        "No single change that was tried brings this check much nearer to passing without opening an exploit \
         or only ending careers sooner. Tune also tries several at once."
    } else {
        "Each change was played alone, on top of your edits."
    };
    let table = levers_html(&offers.iter().map(row).collect::<Vec<_>>());
    let offers = offers.into_iter().map(|offer| offer.changes).collect();
    task.publish(Progress::Offered { account: account.into(), table, offers });
    Ok(())
}

/// `names` is the data of a balance.
fn drive(search: impl BalanceSearch, names: &Json, cache: &RunCache, task: &Task<Progress>) -> Result<()> {
    let publish = |steps: Steps| task.publish(Progress::Working { done: steps.done, most: steps.total });
    let found = task.in_harness(cache, publish, |harness| search.run(harness))?;
    let changes = found.plan.changes.clone();
    let named = named_changes(&changes, [names; 2]);
    let mut sentences = search_account(&found.plan.question, &named, names);
    if matches!(found.plan.question, bottomwell_results::Question::Price { .. }) {
        sentences.insert(0, format!("{}, in the median career.", found.plan.title));
    }
    let account = sentences.join("\n");
    task.publish(Progress::Found { account, table: changes_html(&named, &[], ""), changes });
    Ok(())
}

/// The first player and policy of the plan's first campaign, or else of its first experiment.
fn campaign_of(plan: &Plan) -> Spec {
    let campaign = plan.specs.iter().find(|spec| spec.lists_careers());
    let like = campaign.unwrap_or(&plan.specs[0]);
    let mut spec = Spec::new(Kind::Campaign, like.stack.clone());
    spec.players = like.players.iter().take(1).cloned().collect();
    spec.policies = like.policies.iter().take(1).cloned().collect();
    spec
}
