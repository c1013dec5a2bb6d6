//! A file that is either a replay or a career.

use std::{path::Path, sync::Arc};

use bottomwell_document::Source;
use serde::Deserialize;

use crate::{Career, Error, Replay, career, read};

/// What a file of recorded play holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recording {
    /// One run, or a part of one.
    Replay(Box<Replay>),
    /// Runs, and the purchases between them.
    Career(Box<Career>),
}

impl Recording {
    /// Reads a file of either kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&Source::read(path.as_ref(), Career::MAX_BYTES).map_err(Error)?)
    }

    /// Reads a text of either kind.
    #[doc(hidden)]
    pub fn parse(source: &Arc<Source>) -> Result<Self, Error> {
        let read = if is_career(source) {
            career::parse(source).map(|career| Self::Career(career.into()))
        } else {
            read::parse(source).map(|replay| Self::Replay(replay.into()))
        };
        read.map_err(Error)
    }
}

fn is_career(source: &Arc<Source>) -> bool {
    #[derive(Deserialize)]
    struct Head {
        format: String,
    }

    // Only a file that names both formats, in a note or a remark, has to be parsed to tell.
    let [names_career, names_replay] =
        [Career::FORMAT, Replay::FORMAT].map(|name| source.text().contains(name));
    let format_in = |text: &str| serde_json::from_str(text).ok().map(|head: Head| head.format);
    let format = || format_in(source.text()).or_else(|| format_in(&source.as_plain_json()));
    names_career && (!names_replay || format().is_some_and(|format| format == Career::FORMAT))
}
