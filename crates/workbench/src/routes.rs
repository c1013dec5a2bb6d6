//! What the page can ask for.

use std::{sync::Arc, time::Instant};

use bottomwell_document::{Result, bail, error, join_key, shell_line};
use bottomwell_lab::RunCache;
use bottomwell_pages::{Showing, viewer_html};
use bottomwell_replay::Replay;
use bottomwell_report::{plain, report_html};
use bottomwell_results::rows::GameRef;
use bottomwell_stack::{NO_PRESET, Pending};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{
    answer::{Answer, work_out},
    design::{Reading, WatchedFiles},
    drafts::{self, Presence, SILENCE},
    page::{ENTRIES, Shown, numbers_html},
    play,
    question::Question,
    reshape::{self, Reshape},
    save,
    search::{Progress, SearchKind, search},
    task::Running,
};

/// Beyond this many tabs, the work of one that has been closed is dropped.
const TABS_KEPT: usize = 6;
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
    presence: Presence,
    turn: u64,
    asked: (String, Question),
    answer: Option<Running<Answer>>,
    search: Option<Running<Progress>>,
}

/// A tab's question, carried over to the files as they are at one moment.
struct Asked {
    stamp: String,
    saved: Reading,
    question: Question,
    /// What is to be said of the edits that could not be carried over.
    dropped: Vec<String>,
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

    fn carry_over(&self, question: &Question) -> Asked {
        let (stamp, saved) = self.design.saved(&question.preset);
        let (question, dropped) = match &saved {
            Ok(saved) if !question.base.is_empty() => question.rebased(&saved.balance.data()),
            _ => (question.clone(), Vec::new()),
        };
        Asked { stamp, saved, question, dropped }
    }

    /// None if there is no such route.
    pub(crate) fn post(&self, route: &str, request: &PageRequest) -> Option<Json> {
        let asked = || self.carry_over(&request.question);
        let reply = match route {
            "numbers" => numbers(asked()),
            "reshape" => reshape(request, asked()),
            "command" => Ok(json!({ "command": shell_line(&self.command_for(asked())) })),
            "check" => {
                let Asked { saved, question, .. } = asked();
                saved.and_then(|saved| saved.data_with(&question)).map(|_| json!({}))
            }
            "drafts" => {
                let design = self.design.name(&request.question.preset);
                Ok(
                    json!({ "drafts": drafts::all(), "folder": drafts::folder_id().to_string(), "design": design }),
                )
            }
            "keep" => self.keep(request),
            "answer" => Ok(self.answer(request, asked())),
            "search" => self.search(request, asked()),
            "cancel" => {
                Ok(self.with_tab(&request.tab, |tab| json!({ "stopped": tab.search.take().is_some() })))
            }
            "preview" => self.save(request, false),
            "save" => self.save(request, true),
            _ => return None,
        };
        Some(reply.unwrap_or_else(|error| json!({ "error": error.to_string() })))
    }

    fn keep(&self, request: &PageRequest) -> Result<Json> {
        self.with_tab(&request.tab, |_| drafts::keep(&request.tab, &request.draft))?;
        request.replaces.iter().try_for_each(|earlier| drafts::keep(earlier, &Json::Null))?;
        Ok(json!({}))
    }

    fn with_tab<T>(&self, id: &str, use_it: impl FnOnce(&mut Tab) -> T) -> T {
        let mut tabs = self.tabs.lock();
        let known = tabs.iter().position(|tab| tab.id == id).map(|index| tabs.remove(index));
        let mut tab = known.unwrap_or_else(|| Tab { id: id.into(), ..Tab::default() });
        let result = use_it(&mut tab);
        tab.last_heard = Some(Instant::now());
        tab.presence.renew(id);
        tabs.push(tab);
        let is_closed = |tab: &Tab| tab.last_heard.is_some_and(|then| then.elapsed() > SILENCE);
        while tabs.len() > MAX_TABS || tabs.len() > TABS_KEPT && is_closed(&tabs[0]) {
            tabs.remove(0);
        }
        result
    }

    fn answer(&self, request: &PageRequest, Asked { stamp, saved, question, .. }: Asked) -> Json {
        let (wanted, layout) = ((stamp.clone(), question.clone()), layout(&stamp, &question));
        let found = self.with_tab(&request.tab, |tab| {
            if request.turn < tab.turn {
                return None;
            }
            let is_new = tab.asked != wanted || tab.answer.as_ref().is_none_or(|it| it.0.is_stopped());
            if is_new {
                let question = question.clone();
                let cache = self.cache.clone();
                let work = move |task: &_| work_out(&*saved?, &question, &cache, task);
                tab.answer = Some(Running::start(work));
            }
            tab.turn = request.turn;
            tab.asked = wanted;
            tab.answer.as_ref().map(|running| (running.0.clone(), is_new))
        });
        let Some((task, is_new)) = found else { return json!({ "state": "overtaken" }) };

        let seen = if is_new { 0 } else { request.seen };
        let (version, latest) = task.latest(Some(seen));
        let mut reply = json!({ "layout": layout, "version": version, "state": "waiting" });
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
                    reply["games"] = format!("game?files={stamp}&{}", question.to_query()).into();
                    reply["capped"] = answer.capped.iter().cloned().collect();
                    reply["paybacks"] = answer.panel.paybacks.iter().cloned().collect();
                }
            }
        }
        reply
    }

    fn command_for(&self, Asked { saved, question, .. }: Asked) -> Vec<String> {
        let question = saved.map(|saved| saved.rewired(&question)).unwrap_or(question);
        [self.design.project.command.clone(), question.flags()].concat()
    }

    /// Starts a search if one is named, and tells how the tab's search stands.
    fn search(&self, request: &PageRequest, Asked { saved, question, .. }: Asked) -> Result<Json> {
        let task = self.with_tab(&request.tab, |tab| {
            if let Some(kind) = request.search.clone() {
                let cache = self.cache.clone();
                let work = move |task: &_| search(kind, &*saved?, &question, &cache, task);
                tab.search = Some(Running::start(work));
            }
            tab.search.as_ref().map(|running| running.0.clone()).filter(|task| !task.is_stopped())
        });
        let (version, latest) =
            task.ok_or_else(|| error!("the search was stopped"))?.latest(Some(request.seen));
        let mut reply =
            latest.transpose()?.map_or(json!({ "state": "starting" }), |progress| json!(*progress));
        reply["version"] = version.into();
        Ok(reply)
    }

    fn save(&self, request: &PageRequest, writes: bool) -> Result<Json> {
        let _alone = self.saving.lock();
        let Asked { stamp, saved, question, .. } = self.carry_over(&request.question);
        let saved = saved?;
        // With files that its plan cannot play, `serve` would not start again.
        saved.job_for(&Question { player: String::new(), ..question.clone() })?;
        let edits = saved.patch(&question)?;
        let pending = Pending::saving(&edits, &saved.stacks())?;
        pending.check()?;
        let mut preview = save::preview(&pending, &edits, &saved)?;
        if writes {
            if request.stamp != stamp || stamp != self.design.saved(&question.preset).0 {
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
        outcome.manifest.command = self.command_for(self.carry_over(&question));
        report_html(&outcome)
    }

    pub(crate) fn play(&self, query: &str) -> Result<String> {
        let (question, others) = Question::from_query(query);
        play::page(&*self.design.saved(&question.preset).1?, question, others)
    }

    /// The page of one game. The query has a question, the stamp of the `files` that it was asked of, and either a
    /// `game` (its experiment, variant, seed, campaign and run) or an `exploit` (its experiment, variant and position).
    pub(crate) fn game(&self, query: &str) -> Result<String> {
        let (question, others) = Question::from_query(query);
        let given =
            |name: &str| others.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value);
        let numbers =
            |name: &str| given(name).split('/').map_while(|it| it.parse().ok()).collect::<Vec<u64>>();
        let (stamp, saved) = self.design.saved(&question.preset);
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

/// The fields, and the tab's edits as they are to be from now on, with the entries that they are then made on.
fn numbers(Asked { stamp, saved, question, dropped }: Asked) -> Result<Json> {
    let saved = saved?;
    let crowds = saved.balance.crowds().map(|(name, _)| name);
    let players: Vec<_> = crowds.chain(saved.balance.players().map(|(name, _)| name)).collect();
    let schema = serde_json::from_str(&bottomwell_balance::balance_schema()).unwrap_or_default();
    let (reshaping, as_saved, stack) = (question.reshaping(), saved.balance.data(), saved.stacks()[0]);
    // A new entry may fit only among values that are edited too.
    let reshaped = saved
        .data_with(&reshaping)
        .or_else(|_| saved.data_with(&question))
        .unwrap_or_else(|_| as_saved.clone());
    let presets = [vec![NO_PRESET], stack.preset_names()].concat();
    let rewired = saved.rewired(&reshaping);
    let keys: Vec<_> = rewired.edits.iter().map(|(key, _)| key.as_str()).collect();
    let in_words =
        |edit: &(String, String)| (edit.0.clone(), reshape::in_words(edit, [&as_saved, &reshaped]));
    let entries = ENTRIES.into_iter().flat_map(|(list, _)| {
        let own = as_saved[list].as_array().into_iter().flatten();
        own.map(move |entry| (join_key(list, entry["id"].as_str().unwrap_or_default()), entry.clone()))
    });
    Ok(json!({
        "edits": question.edits,
        "dropped": dropped,
        "entries": entries.collect::<Json>(),
        "stamp": stamp,
        "reshaped": reshaping.edits.iter().map(in_words).collect::<Json>(),
        "title": saved.plan.title,
        "sources": stack.describe().join(" + "),
        "players": players,
        "presets": presets,
        "canBeTuned": saved.plan.has_checks(),
        "html": numbers_html(Shown { saved: &as_saved, reshaped: &reshaped, reshaped_keys: &keys }, &schema),
    }))
}

/// The key that it names is one of the fields that the tab shows, so those must be of the files as they are.
fn reshape(request: &PageRequest, Asked { stamp, saved, question, .. }: Asked) -> Result<Json> {
    let reshape = request.reshape.as_ref().ok_or_else(|| error!("say what to add or remove"))?;
    if !request.stamp.is_empty() && request.stamp != stamp {
        bail!("the files have just changed, so nothing was done; look again, and repeat it");
    }
    Ok(json!({ "edits": reshape.apply(&*saved?, &question)? }))
}
