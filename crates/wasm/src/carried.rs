//! A career's file, which a player has carried from another browser.
//!
//! The lab's reader of these files would double the module, with its excerpts of mistakes. So only what the player chose
//! is read here. That is played again, and must give the file's own runs.

use bottomwell_core::{Progress, Rules, Skill};
use bottomwell_replay::Career;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::{
    page::Page,
    stored::{Design, StoredCareer, StoredRun},
};

const NOT_A_CAREER: &str = "it is not a career's file, or only a part of one";
const DAMAGED: &str = "it has been damaged or edited";
const OF_ANOTHER_DESIGN: &str =
    "it was played with other rules, other skills or another start than this page has";

/// The career in the text of a file, as the browser keeps it. A page may fix the `seed` of all its careers.
pub(crate) fn career_in(text: &str, design: Design, seed: Option<&str>) -> Result<StoredCareer, String> {
    let file: Json = serde_json::from_slice(text.as_bytes()).map_err(|_| NOT_A_CAREER)?;
    if file["format"] != Career::FORMAT {
        return Err(NOT_A_CAREER.into());
    }
    match file["version"].as_u64().ok_or(DAMAGED)? {
        1 => {}
        version if version > Career::VERSION.into() => {
            return Err("a later version of the game wrote it".into());
        }
        // Later versions than the first hold changes of design and grants, which no page makes.
        _ => return Err(OF_ANOTHER_DESIGN.into()),
    }
    let (own_design, stored) = design_of(&file).zip(choices_in(&file)).ok_or(DAMAGED)?;
    if own_design != design || seed.is_some_and(|seed| seed != stored.seed) {
        return Err(OF_ANOTHER_DESIGN.into());
    }
    let page = Page::open(design, stored, None).map_err(|_| DAMAGED)?;
    let again: Json = serde_json::from_slice(page.file()?.as_bytes()).map_err(|_| DAMAGED)?;
    let differs = |&run: &usize| {
        let differs_in = |key| file["runs"][run].get(key).is_some_and(|own| *own != again["runs"][run][key]);
        ["result", "checks"].into_iter().any(differs_in)
    };
    match (0..page.stored.runs.len()).find(differs) {
        Some(run) => Err(format!("{DAMAGED}: run {} does not play as it says", run + 1)),
        None => Ok(page.stored),
    }
}

fn design_of(file: &Json) -> Option<Design> {
    Some(Design {
        rules: Rules::deserialize(&file["rules"]).ok()?,
        skills: Vec::<Skill>::deserialize(&file["tree"]["nodes"]).ok()?,
        from: file.get("from").map_or(Ok(Progress::default()), Progress::deserialize).ok()?,
    })
}

fn choices_in(file: &Json) -> Option<StoredCareer> {
    let text = |key: &str| file[key].as_str().map(String::from);
    let run = |(number, run): (usize, &Json)| Some(StoredRun { number, ..StoredRun::deserialize(run).ok()? });
    Some(StoredCareer {
        id: text("id")?,
        player: text("player")?,
        seed: text("seed").or(file["seed"].as_u64().map(|seed| seed.to_string()))?,
        remark: text("remark").unwrap_or_default(),
        runs: (1..).zip(file["runs"].as_array()?).map(run).collect::<Option<_>>()?,
        resting_since: None,
    })
}
