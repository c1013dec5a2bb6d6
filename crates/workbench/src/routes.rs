//! What the page can ask for.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bottomwell_document::{Result, bail, error, shell_line};
use bottomwell_lab::RunCache;
use bottomwell_pages::{Showing, viewer_html};
use bottomwell_replay::Replay;
use bottomwell_report::{plain, report_html};
use bottomwell_results::rows::GameRef;
use bottomwell_stack::Pending;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{
    answer::{Answer, work_out},
    design::{Question, WatchedFiles},
    drafts,
    page::{Shown, numbers_html},
    play,
    reshape::{self, Reshape},
    save,
    search::{Progress, SearchKind, search},
    task::Running,
};

/// Beyond this many tabs, the work of one that has been closed is dropped.
const TABS_KEPT: usize = 6;
/// A tab that has not asked for this long is taken to be closed. Browsers let a hidden one ask once a minute.
const SILENCE: Duration = Duration::from_secs(90);
/// Beyond this many, the one that asked longest ago is dropped all the same, and starts again if it asks.
const MAX_TABS: usize = 64;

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
    reshape: Option<Reshape>,
    /// What is to be kept of its edits.
    draft: Json,
    /// The id of an earlier tab whose draft it has taken up.
    replaces: Option<String>,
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
    cache: RunCache,
    saving: Mutex<()>,
}

impl Routes {
    pub(crate) fn new(design: WatchedFiles) -> Self {
        Self { design, tabs: Mutex::default(), cache: RunCache::for_many_jobs(), saving: Mutex::default() }
    }

    /// None if there is no such route.
    pub(crate) fn post(&self, route: &str, asked: &PageRequest) -> Option<Json> {
        let reply = match route {
            "numbers" => self.numbers(&asked.question),
            "reshape" => self.reshape(asked),
            "command" => Ok(json!({ "command": shell_line(&self.command_for(&asked.question)) })),
            "drafts" => Ok(json!({ "drafts": drafts::all(), "folder": drafts::folder_id().to_string() })),
            "keep" => keep(asked),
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
        let mut tabs = self.tabs.lock();
        let known = tabs.iter().position(|tab| tab.id == id).map(|index| tabs.remove(index));
        let mut tab = known.unwrap_or_else(|| Tab { id: id.into(), ..Tab::default() });
        let result = use_it(&mut tab);
        tab.last_heard = Some(Instant::now());
        tabs.push(tab);
        let is_closed = |tab: &Tab| tab.last_heard.is_some_and(|then| then.elapsed() > SILENCE);
        while tabs.len() > MAX_TABS || tabs.len() > TABS_KEPT && is_closed(&tabs[0]) {
            tabs.remove(0);
        }
        result
    }

    fn numbers(&self, question: &Question) -> Result<Json> {
        let (stamp, saved) = self.design.saved();
        let saved = saved?;
        let crowds = saved.balance.crowds().map(|(name, _)| name);
        let players: Vec<_> = crowds.chain(saved.balance.players().map(|(name, _)| name)).collect();
        let schema = serde_json::from_str(&bottomwell_balance::balance_schema()).unwrap_or_default();
        let reshaping = question.reshaping();
        let as_saved = saved.balance.data();
        // A new entry may fit only among values that are edited too.
        let reshaped = saved
            .data_with(&reshaping)
            .or_else(|_| saved.data_with(question))
            .unwrap_or_else(|_| as_saved.clone());
        let keys: Vec<_> = reshaping.edits.iter().map(|(key, _)| key.as_str()).collect();
        let in_words =
            |edit: &(String, String)| (edit.0.clone(), reshape::in_words(edit, [&as_saved, &reshaped]));
        Ok(json!({
            "layout": layout(&stamp, question),
            "reshaped": reshaping.edits.iter().map(in_words).collect::<Json>(),
            "title": saved.plan.title,
            "sources": saved.plan.specs[0].stack.describe().join(" + "),
            "players": players,
            "canBeTuned": saved.plan.can_be_tuned(),
            "html": numbers_html(Shown { saved: &as_saved, reshaped: &reshaped, reshaped_keys: &keys }, &schema),
        }))
    }

    fn reshape(&self, asked: &PageRequest) -> Result<Json> {
        let reshape = asked.reshape.as_ref().ok_or_else(|| error!("say what to add or remove"))?;
        Ok(json!({ "edits": reshape.apply(&*self.design.saved().1?, &asked.question)? }))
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
                let cache = self.cache.clone();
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
        let mut reply =
            json!({ "layout": layout(&stamp, &asked.question), "version": version, "state": "waiting" });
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
                    reply["games"] = format!("game?files={stamp}&{}", asked.question.to_query()).into();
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
                let cache = self.cache.clone();
                let work = move |task: &_| search(kind, &*saved?, &question, &cache, task);
                tab.search = Some(Running::start(work));
            }
            tab.search.as_ref().map(|running| running.0.clone()).filter(|task| !task.is_stopped())
        });
        let (version, latest) =
            task.ok_or_else(|| error!("the search was stopped"))?.latest(Some(asked.seen));
        let mut reply =
            latest.transpose()?.map_or(json!({ "state": "starting" }), |progress| json!(*progress));
        reply["version"] = version.into();
        Ok(reply)
    }

    fn save(&self, asked: &PageRequest, writes: bool) -> Result<Json> {
        let _alone = self.saving.lock();
        let (stamp, saved) = self.design.saved();
        let saved = saved?;
        let edits = asked.question.patch()?;
        let pending = Pending::saving(&edits, &saved.stacks())?;
        pending.check()?;
        let mut preview = save::preview(&pending, &edits, &saved)?;
        if writes {
            if asked.stamp != self.design.saved().0 {
                bail!("nothing was written: the files have changed since those changes were shown");
            }
            pending.write()?;
        }
        preview["stamp"] = stamp.into();
        Ok(preview)
    }

    fn latest_answer(&self, tab: &str) -> Result<(Arc<Answer>, Question)> {
        let tabs = self.tabs.lock();
        let found = tabs
            .iter()
            .find(|it| it.id == tab)
            .and_then(|tab| Some((tab.answer.as_ref()?.0.latest(None).1?, tab)));
        let (answer, tab) = found.ok_or_else(|| error!("that tab has no answer yet"))?;
        Ok((answer?, tab.asked.1.clone()))
    }

    pub(crate) fn report(&self, tab: &str) -> Result<String> {
        let (answer, question) = self.latest_answer(tab)?;
        if !answer.is_settled {
            bail!("the report needs an answer that has settled");
        }
        let mut outcome = answer.outcome.clone();
        outcome.manifest.command = self.command_for(&question);
        report_html(&outcome)
    }

    pub(crate) fn play(&self, query: &str) -> Result<String> {
        play::page(&*self.design.saved().1?, query)
    }

    /// The page of one game. The query has a question, the stamp of the `files` that it was asked of, and either a
    /// `game` (its experiment, variant, seed, campaign and run) or an `exploit` (its experiment, variant and position).
    pub(crate) fn game(&self, query: &str) -> Result<String> {
        let (question, others) = Question::from_query(query);
        let given =
            |name: &str| others.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value);
        let numbers =
            |name: &str| given(name).split('/').map_while(|it| it.parse().ok()).collect::<Vec<u64>>();
        let (stamp, saved) = self.design.saved();
        if given("files") != stamp {
            bail!("the files have changed since this address was made, so it would show another game");
        }
        let replay = match (&numbers("game")[..], &numbers("exploit")[..]) {
            (&[experiment, variant, seed, campaign, run], _) => {
                let game = GameRef::of_cells(seed, Some(campaign), Some(run));
                saved?.job_for(&question)?.replay_of(experiment as usize, variant as usize, game)?
            }
            (_, &[experiment, variant, nth]) => {
                self.exploit(&(stamp, question), [experiment, variant, nth].map(|it| it as usize))?
            }
            _ => bail!("there is no such game"),
        };
        let title =
            format!("{}, seed {}", replay.note("variant").unwrap_or("An exploit"), replay.setup().seed());
        Ok(viewer_html(&replay, &title, &[], &Showing::default()))
    }

    /// An exploit takes a search to find, so it is taken from a tab that has the answer.
    fn exploit(&self, asked: &(String, Question), [experiment, variant, nth]: [usize; 3]) -> Result<Replay> {
        let json_in = |tab: &Tab| {
            let answer = tab.answer.as_ref()?.0.latest(None).1?.ok()?;
            Some(answer.outcome.figures.get(experiment)?.get(variant)?.replays.get(nth)?.1.clone())
        };
        let json = self.tabs.lock().iter().filter(|tab| tab.asked == *asked).find_map(json_in);
        Ok(Replay::from_json(
            &json.ok_or_else(|| error!("no tab has the edits that this exploit was found with any more"))?,
        )?)
    }
}

/// What changes whenever the page needs other fields.
fn layout(stamp: &str, question: &Question) -> String {
    format!("{stamp} {}", question.reshaping().to_query())
}

fn keep(asked: &PageRequest) -> Result<Json> {
    drafts::keep(&asked.tab, &asked.draft)?;
    asked.replaces.iter().try_for_each(|earlier| drafts::keep(earlier, &Json::Null))?;
    Ok(json!({}))
}
