//! What a report is made of. Claims and tables are drawn in every output, and the other blocks only on pages.

use serde_json::Value as Json;

use crate::{
    chart::Drawing,
    claims::{Claim, Conclusion, Weight},
    view::Game,
    words::Measured,
};

/// All that is said of a result.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) title: String,
    /// Who played.
    pub(crate) caveat: &'static str,
    /// The answer to the command's own question, unless that was only what happens.
    pub(crate) conclusion: Option<Conclusion>,
    /// Of a comparison: what moved.
    pub(crate) moves: Table,
    /// From the one that a designer would act on first.
    pub(crate) findings: Vec<Claim>,
    /// From the one that says most.
    pub(crate) charts: Vec<Chart>,
    pub(crate) checks: Vec<Claim>,
    pub(crate) chapters: Vec<Chapter>,
    /// The first line of each. What follows that is advice for the command line.
    pub(crate) warnings: Vec<String>,
}

impl Report {
    /// The findings that lead, and the rest, which a page folds away.
    pub(crate) fn split_findings(&self) -> (&[Claim], &[Claim]) {
        self.findings.split_at(self.findings.len().min(5))
    }
}

/// One experiment, or something about the whole result.
#[derive(Default)]
pub(crate) struct Chapter {
    pub(crate) anchor: String,
    pub(crate) title: String,
    /// How much was played.
    pub(crate) size: String,
    pub(crate) sections: Vec<Section>,
}

impl Chapter {
    /// One that is a single section, with no heading of its own.
    pub(crate) fn of(anchor: &str, title: &str, section: Section) -> Self {
        Self { anchor: anchor.into(), title: title.into(), size: String::new(), sections: vec![section] }
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = &Table> {
        self.sections.iter().flat_map(|section| &section.tables).filter(|table| !table.is_empty())
    }
}

/// What one subject has to say.
#[derive(Default)]
pub(crate) struct Section {
    pub(crate) anchor: String,
    pub(crate) title: &'static str,
    /// Whether a page shows it only on a click.
    pub(crate) is_folded: bool,
    /// If its experiment is all about this subject: the question that it asks, and the answer.
    pub(crate) question: Option<String>,
    pub(crate) conclusion: Option<Conclusion>,
    pub(crate) findings: Vec<Claim>,
    /// The charts that could stand for its whole experiment.
    pub(crate) lead: Vec<Chart>,
    pub(crate) tables: Vec<Table>,
    /// What only a page has room for.
    pub(crate) details: Vec<Block>,
}

impl Section {
    pub(crate) fn new(anchor: &str, title: &'static str) -> Self {
        Self { anchor: anchor.into(), title, ..Self::default() }
    }

    /// Leaves its tables to pages.
    pub(crate) fn set_tables_aside(&mut self) {
        self.details.splice(0..0, self.tables.drain(..).map(Block::Table));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tables.iter().all(Table::is_empty) && self.details.iter().all(Block::is_empty)
    }
}

/// Keeps the first `max` of some things, and gives a sentence that says so. That is empty if none is left out.
pub(crate) fn keep_first<T>(all: &mut Vec<T>, max: usize, elsewhere: &str) -> String {
    let count = all.len();
    all.truncate(max);
    if count > max {
        format!("These are the first {max} of {count}; the rest are in {elsewhere}.")
    } else {
        String::new()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Table {
    pub(crate) title: String,
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
    /// What is to be said under it, or in its place.
    pub(crate) note: String,
    /// If its rows pass judgement: the claim of each.
    pub(crate) claims: Vec<Claim>,
}

impl Table {
    /// A column that has nothing in any row is left out.
    pub(crate) fn new(title: &str, header: &[impl AsRef<str>], mut rows: Vec<Vec<Cell>>) -> Self {
        let mut header: Vec<String> = header.iter().map(|heading| heading.as_ref().into()).collect();
        for column in (0..header.len()).rev() {
            if rows.iter().all(|row| row[column].is_empty()) {
                header.remove(column);
                rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        Self { title: title.into(), header, rows, ..Self::default() }
    }

    /// Keeps only `max` rows, and says so. The rest are in `elsewhere`.
    pub(crate) fn first(mut self, max: usize, elsewhere: &str) -> Self {
        let note = keep_first(&mut self.rows, max, elsewhere);
        self.with_note(&note)
    }

    pub(crate) fn with_note(self, note: &str) -> Self {
        Self { note: format!("{} {note}", self.note).trim().into(), ..self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.note.is_empty()
    }
}

#[derive(Clone)]
pub(crate) enum Cell {
    /// There is no value.
    Missing,
    Text(String),
    /// Some text, and a lesser remark on it.
    Remarked(String, String),
    Amount(Measured),
    Share(Measured),
    /// A word that passes judgement.
    Tag(&'static str, Weight),
    /// A terminal has the `id` that a command would take, and the others have the `name`.
    Named {
        id: String,
        name: String,
    },
    /// The same for a variant, with the class of its colour in charts.
    Variant {
        id: String,
        name: String,
        class: String,
    },
    /// A member of the crowd in the row above.
    Member {
        name: String,
        share: f64,
    },
    /// The anchor of a player of games, and the name and position of some of its games.
    Films(String, Vec<(&'static str, usize)>),
    /// The anchor of a section, and the words that lead to it.
    Link(String, &'static str),
}

impl Cell {
    pub(crate) fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub(crate) fn amount(estimate: bottomwell_results::Estimate) -> Self {
        Measured::of(estimate).map_or(Self::Missing, Self::Amount)
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Missing => true,
            Self::Text(text) => text.is_empty(),
            _ => false,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Chart {
    pub(crate) title: String,
    pub(crate) note: String,
    /// Where its values stand: `FILE:COLUMN:`, and the `COLUMN=TEXT` that picks the rows.
    pub(crate) source: String,
    /// None if there was nothing to draw.
    pub(crate) drawing: Option<Drawing>,
}

impl Chart {
    pub(crate) fn new(title: &str, note: &str, source: String, drawing: Option<Drawing>) -> Self {
        Self { title: title.into(), note: note.trim().into(), source, drawing }
    }
}

pub(crate) enum Block {
    Table(Table),
    /// Charts side by side.
    Charts(Vec<Chart>),
    Note(String),
    /// Text that keeps its lines, such as a warning or a player's remark.
    Quote(String),
    /// A command line to copy.
    Command(String),
    Games(Vec<Game>),
    /// The anchor of a player, and the games that it plays.
    Films(String, Vec<Json>),
    /// Groups of blocks side by side, each in a frame.
    Cards(Vec<Vec<Self>>),
    /// Blocks under a line that unfolds them.
    Fold(String, Vec<Self>),
}

impl Block {
    /// A note, if `is_needed`.
    pub(crate) fn note_if(is_needed: bool, text: impl Into<String>) -> Self {
        Self::Note(if is_needed { text.into() } else { String::new() })
    }

    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Table(table) => table.is_empty(),
            Self::Charts(charts) => charts.iter().all(|chart| chart.drawing.is_none()),
            Self::Note(text) | Self::Quote(text) | Self::Command(text) => text.is_empty(),
            Self::Games(games) => games.is_empty(),
            Self::Films(_, films) => films.is_empty(),
            Self::Cards(cards) => cards.is_empty(),
            Self::Fold(_, blocks) => blocks.iter().all(Self::is_empty),
        }
    }
}
