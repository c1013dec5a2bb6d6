//! What the page can ask for. `engine.js` has the same list.

use bottomwell_core::Input;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{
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
    Camp {},
    Buy {
        skill: usize,
    },
    /// Lays out the next run, unless one is under way. It is paused.
    Prepare {},
    Resume {
        now: u64,
        date: u64,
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
        if let Request::Open { design, career, run } = request {
            self.0 = Some(Page::open(*design, career, run)?);
            return written(&());
        }
        let page = self.0.as_mut().ok_or("no career is open")?;
        match request {
            Request::Open { .. } => {}
            Request::Camp {} => return written(&page.camp()),
            Request::Prepare {} => return written(&page.prepare()),
            Request::Frame { now, date } => return written(&page.frame(now, date)?),
            Request::StoredCareer {} => return written(&page.stored),
            Request::StoredRun {} => return written(&page.stored_run()),
            Request::File {} => return written(&page.file()?),
            Request::Buy { skill } => page.buy(skill)?,
            Request::Resume { now, date } => page.resume(now, date)?,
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
