//! What the page can ask for. `engine.js` has the same list.

use bottomwell_core::{Input, KeyRepeat};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{
    carried::career_in,
    page::Page,
    stored::{Design, StoredCareer, StoredRun},
};

/// Each `now` is a time on the page's own clock, and each `date` one that holds from day to day. Both are in
/// milliseconds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// Takes up a career, and the run that it was in, if any.
    Open {
        design: Box<Design>,
        career: StoredCareer,
        run: Option<StoredRun>,
    },
    /// Gives the career in the text of a file, and takes up nothing. `seed` is that of the page, if it has one.
    Read {
        design: Box<Design>,
        seed: Option<String>,
        text: String,
    },
    Camp {},
    Buy {
        skill: usize,
    },
    /// Takes back the latest purchase, unless a run has begun since.
    Undo {},
    /// Lays out the next run, unless one is under way. It is paused.
    Prepare {},
    Resume {
        now: u64,
        date: u64,
        /// The fields of a [`KeyRepeat`], in their order.
        repeat: [u64; 3],
    },
    Pause {
        now: u64,
    },
    Press {
        now: u64,
        input: Input,
    },
    Release {
        now: u64,
        input: Input,
    },
    /// Plays on to a time. If that ends the run, it is paid.
    Frame {
        now: u64,
        date: u64,
    },
    /// Ends the run early. The next frame pays it.
    Stop {},
    Remark {
        text: String,
    },
    StoredCareer {},
    StoredRun {},
    File {},
}

/// Answers a page's requests.
#[derive(Default)]
pub struct Engine(Option<Page>);

impl Engine {
    /// The reply to a request: `{"ok": ...}`, or `{"error": "why"}`.
    pub fn answer(&mut self, request: &[u8]) -> String {
        // Reading by way of a tree makes the module smaller than reading the bytes directly does.
        let request = serde_json::from_slice(request).and_then(|tree: Json| Request::deserialize(&tree));
        let request = request.map_err(|cause| cause.to_string());
        match request.and_then(|request| self.carry_out(request)) {
            Ok(reply) => format!("{{\"ok\":{reply}}}"),
            Err(why) => json!({ "error": why }).to_string(),
        }
    }

    fn carry_out(&mut self, request: Request) -> Result<String, String> {
        match request {
            Request::Open { design, career, run } => {
                self.0 = Some(Page::open(*design, career, run)?);
                return written(&());
            }
            Request::Read { design, seed, text } => {
                return written(&career_in(&text, *design, seed.as_deref())?);
            }
            _ => {}
        }
        let page = self.0.as_mut().ok_or("no career is open")?;
        match request {
            Request::Open { .. } | Request::Read { .. } => {}
            Request::Camp {} => return written(&page.camp()),
            Request::Prepare {} => return written(&page.prepare()),
            Request::Frame { now, date } => return written(&page.frame(now, date)?),
            Request::StoredCareer {} => return written(&page.stored),
            Request::StoredRun {} => return written(&page.stored_run()),
            Request::File {} => return written(&page.file()?),
            Request::Buy { skill } => page.buy(skill)?,
            Request::Undo {} => page.undo()?,
            Request::Resume { now, date, repeat: [delay_ms, shift_ms, soft_drop_ms] } => {
                page.resume(now, date, KeyRepeat { delay_ms, shift_ms, soft_drop_ms })?;
            }
            Request::Pause { now } => page.run()?.controls.pause(now),
            Request::Press { now, input } => page.run()?.controls.press(now, input),
            Request::Release { now, input } => page.run()?.controls.release(now, input),
            Request::Stop {} => page.run()?.stop(),
            Request::Remark { text } => page.stored.remark = text,
        }
        written(&())
    }
}

fn written(reply: &impl Serialize) -> Result<String, String> {
    serde_json::to_string(reply).map_err(|cause| cause.to_string())
}
