//! What the page can ask for.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use bottomwell_document::{Error, Result, bail, shell_line};
use bottomwell_edit::Pending;
use bottomwell_lab::RunCache;
use bottomwell_report::{Showing, numbers_html, plain, report_html, viewer_html};
use bottomwell_results::rows::Pick;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{
    answer::{Answer, work_out},
    design::{Question, WatchedFiles},
    locked, play, save,
    search::{Progress, SearchKind, search},
    task::Running,
};

/// Beyond this many tabs, the work of one that has been closed is dropped.
const TABS_KEPT: usize = 6;
/// A tab that has not asked for this long is taken to be closed. Browsers let a hidden one ask once a minute.
const SILENCE: Duration = Duration::from_secs(90);
/// Beyond this many, the one that asked longest ago is dropped all the same, and starts again if it asks.
const MOST_TABS: usize = 64;

/// The body of any request from the page.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct PageRequest {
    tab: String,
    /// Grows with each edit, so that a request which was overtaken starts nothing.
    turn: u64,
    question: Question,
    /// The version of the result that the tab has.
    seen: u64,
    /// The stamp of the files that it has shown.
    stamp: String,
    search: Option<SearchKind>,
}

#[derive(Default)]
struct Tab {
    id: String,
    last_heard: Option<Instant>,
    turn: u64,
    asked: (String, Question),
    answer: Option<Running<Answer>>,
    search: Option<Running<Progress>>,
}

pub(crate) struct Routes {
    design: WatchedFiles,
    /// The one that asked last is last.
    tabs: Mutex<Vec<Tab>>,
    /// The saved design's runs, with the stamp and the player that they are of.
    cache: Mutex<([String; 2], Arc<RunCache>)>,
    saving: Mutex<()>,
}

impl Routes {
    pub(crate) fn new(design: WatchedFiles) -> Self {
        Self { design, tabs: Mutex::default(), cache: Mutex::default(), saving: Mutex::default() }
    }

    /// None if there is no such route.
    pub(crate) fn post(&self, route: &str, asked: &PageRequest) -> Option<Json> {
        let reply = match route {
            "numbers" => self.numbers(),
            "answer" => Ok(self.answer(asked)),
            "search" => self.search(asked),
            "cancel" => {
                Ok(self.with_tab(&asked.tab, |tab| json!({ "stopped": tab.search.take().is_some() })))
            }
            "preview" => self.save(asked, false),
            "save" => self.save(asked, true),
            _ => return None,
        };
        Some(reply.unwrap_or_else(|error| json!({ "error": error.to_string() })))
    }

    fn with_tab<T>(&self, id: &str, use_it: impl FnOnce(&mut Tab) -> T) -> T {
        let mut tabs = locked(&self.tabs);
        let known = tabs.iter().position(|tab| tab.id == id).map(|index| tabs.remove(index));
        let mut tab = known.unwrap_or_else(|| Tab { id: id.into(), ..Tab::default() });
        let result = use_it(&mut tab);
        tab.last_heard = Some(Instant::now());
        tabs.push(tab);
        let is_closed = |tab: &Tab| tab.last_heard.is_some_and(|then| then.elapsed() > SILENCE);
        while tabs.len() > MOST_TABS || tabs.len() > TABS_KEPT && is_closed(&tabs[0]) {
            tabs.remove(0);
        }
        result
    }

    fn numbers(&self) -> Result<Json> {
        let (stamp, saved) = self.design.saved();
        let saved = saved?;
        let crowds = saved.balance.crowds().map(|(name, _)| name);
        let players: Vec<_> = crowds.chain(saved.balance.players().map(|(name, _)| name)).collect();
        let schema = serde_json::from_str(&bottomwell_balance::balance_schema()).unwrap_or_default();
        Ok(json!({
            "stamp": stamp,
            "title": saved.plan.title,
            "sources": saved.plan.specs[0].sources().join(" + "),
            "players": players,
            "canBeTuned": saved.plan.can_be_tuned(),
            "html": numbers_html(&saved.balance.data(), &schema),
        }))
    }

    fn cache_for(&self, key: [String; 2]) -> Arc<RunCache> {
        let mut cache = locked(&self.cache);
        if cache.0 != key {
            *cache = (key, Arc::default());
        }
        cache.1.clone()
    }

    fn answer(&self, asked: &PageRequest) -> Json {
        let (stamp, saved) = self.design.saved();
        let wanted = (stamp.clone(), asked.question.clone());
        let found = self.with_tab(&asked.tab, |tab| {
            if asked.turn < tab.turn {
                return None;
            }
            let is_new = tab.asked != wanted || tab.answer.as_ref().is_none_or(|it| it.0.is_stopped());
            if is_new {
                let question = asked.question.clone();
                let cache = self.cache_for([stamp.clone(), question.player.clone()]);
                let work = move |task: &_| work_out(&*saved?, &question, &cache, task);
                tab.answer = Some(Running::start(work));
            }
            tab.turn = asked.turn;
            tab.asked = wanted;
            tab.answer.as_ref().map(|running| (running.0.clone(), is_new))
        });
        let Some((task, is_new)) = found else { return json!({ "state": "overtaken" }) };

        let seen = if is_new { 0 } else { asked.seen };
        let (version, latest) = task.latest(Some(seen));
        let command = shell_line(&self.command_for(&asked.question));
        let mut reply = json!({ "stamp": stamp, "version": version, "state": "waiting", "command": command });
        match latest {
            None => {}
            Some(Err(error)) => {
                let mistake = |it: bottomwell_balance::Mistake| json!({ "key": it.file, "message": it.message, "help": it.help });
                reply["state"] = "invalid".into();
                reply["mistakes"] = error.mistakes().into_iter().map(mistake).collect();
                reply["error"] = error.to_string().into();
            }
            Some(Ok(answer)) => {
                reply["state"] = if answer.is_settled { "settled" } else { "estimate" }.into();
                reply["runs"] = json!(answer.runs.map(|runs| plain(runs as f64)));
                if version != seen {
                    reply["html"] = answer.panel.html.clone().into();
                    reply["paybacks"] = answer.panel.paybacks.iter().cloned().collect();
                }
            }
        }
        reply
    }

    fn command_for(&self, question: &Question) -> Vec<String> {
        [self.design.project.command.clone(), question.flags()].concat()
    }

    /// Starts a search if one is named, and tells how the tab's search stands.
    fn search(&self, asked: &PageRequest) -> Result<Json> {
        let saved = self.design.saved().1;
        let task = self.with_tab(&asked.tab, |tab| {
            if let Some(kind) = asked.search.clone() {
                let question = asked.question.clone();
                let work = move |task: &_| search(kind, &*saved?, &question, task);
                tab.search = Some(Running::start(work));
            }
            tab.search.as_ref().map(|running| running.0.clone()).filter(|task| !task.is_stopped())
        });
        let (version, latest) =
            task.ok_or_else(|| Error::new("the search was stopped"))?.latest(Some(asked.seen));
        let mut reply =
            latest.transpose()?.map_or(json!({ "state": "starting" }), |progress| json!(*progress));
        reply["version"] = version.into();
        Ok(reply)
    }

    fn save(&self, asked: &PageRequest, writes: bool) -> Result<Json> {
        let _alone = locked(&self.saving);
        let (stamp, saved) = self.design.saved();
        let saved = saved?;
        let edits = asked.question.patch()?;
        let pending = Pending::saving(&edits, &saved.stacks())?;
        pending.check()?;
        let diff = save::preview(&pending, &edits, &saved.plan);
        if writes {
            if asked.stamp != self.design.saved().0 {
                bail!("nothing was written: the files have changed since that diff was shown");
            }
            pending.write()?;
        }
        Ok(json!({ "stamp": stamp, "diff": diff }))
    }

    fn latest_answer(&self, tab: &str) -> Result<(Arc<Answer>, Question)> {
        let tabs = locked(&self.tabs);
        let found = tabs
            .iter()
            .find(|it| it.id == tab)
            .and_then(|tab| Some((tab.answer.as_ref()?.0.latest(None).1?, tab)));
        let (answer, tab) = found.ok_or_else(|| Error::new("that tab has no answer yet"))?;
        Ok((answer?, tab.asked.1.clone()))
    }

    pub(crate) fn report(&self, tab: &str) -> Result<String> {
        let (answer, question) = self.latest_answer(tab)?;
        if !answer.is_settled {
            bail!("the report needs an answer that has settled");
        }
        let mut outcome = answer.outcome.clone();
        outcome.manifest.command = self.command_for(&question);
        // There is no folder that a command could make these games from.
        outcome.figures.iter_mut().flatten().for_each(|figures| figures.picks.clear());
        report_html(&outcome)
    }

    pub(crate) fn play(&self, query: &str) -> Result<String> {
        play::page(&*self.design.saved().1?, query)
    }

    /// The page of one game: its experiment, variant, seed, campaign and run.
    pub(crate) fn game(
        &self,
        tab: &str,
        [experiment, variant, seed, campaign, run]: [u64; 5],
    ) -> Result<String> {
        let (answer, _) = self.latest_answer(tab)?;
        let pick = Pick { seed, campaign: Some(campaign), run: Some(run), ..Pick::default() };
        let replay = answer.job.replay_of_pick(experiment as usize, variant as usize, &pick)?;
        let title = format!("{}, seed {seed}", replay.note("variant").unwrap_or_default());
        Ok(viewer_html(&replay, &title, &[], &Showing::default()))
    }
}
