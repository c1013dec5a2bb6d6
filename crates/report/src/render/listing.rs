//! Sentences and tables that are about no result, for the terminal or for a pull request.

use bottomwell_document::printable;
use itertools::Itertools;

use super::{markdown, text};
use crate::blocks::{Cell, Table};

/// What a command has to say of some files.
#[derive(Default)]
pub struct Listing {
    /// Its heading on a pull request.
    pub title: String,
    /// The answer, in a sentence.
    pub conclusion: String,
    /// A line for each thing that a reader must act on.
    pub concerns: Vec<String>,
    /// From the one that matters most.
    pub tables: Vec<ListingTable>,
}

/// One table of a listing. It is left out if it has no rows.
pub struct ListingTable {
    /// What stands over it.
    pub title: String,
    /// The name of each column.
    pub header: &'static [&'static str],
    /// The cells of each row.
    pub rows: Vec<Vec<String>>,
}

impl Listing {
    fn blocks(&self) -> impl Iterator<Item = Table> {
        self.tables.iter().filter(|table| !table.rows.is_empty()).map(
            |ListingTable { title, header, rows }| {
                let cells = |row: &Vec<String>| row.iter().cloned().map(Cell::Text).collect();
                Table::new(title, header, rows.iter().map(cells).collect())
            },
        )
    }

    /// For the terminal. The conclusion comes last, where it stays in sight.
    pub fn to_text(&self) -> String {
        let concerns: String = self.concerns.iter().map(|line| format!("! {}\n", printable(line))).collect();
        let tables = self.blocks().map(|table| text::table(&table)).collect_vec();
        let end = format!("{concerns}{}\n", printable(&self.conclusion));
        tables.into_iter().rev().chain([end]).join("\n")
    }

    /// As Markdown that fits a comment on a pull request. It says so if rows had to be left out for that.
    pub fn to_markdown(&self) -> String {
        let mut max_rows = usize::MAX;
        loop {
            let page = self.markdown_with(max_rows);
            if page.len() <= markdown::MAX_BYTES {
                return page;
            }
            let longest = self.tables.iter().map(|table| table.rows.len()).chain([self.concerns.len()]).max();
            max_rows = longest.unwrap_or(0).min(max_rows) * 9 / 10;
        }
    }

    fn markdown_with(&self, max_rows: usize) -> String {
        const ELSEWHERE: &str = "what the command prints without --format md";
        let mut concerns = self.concerns.clone();
        let cut = crate::blocks::keep_first(&mut concerns, max_rows, ELSEWHERE);
        let mut parts = vec![
            format!("## {}", markdown::text(&self.title)),
            format!("**{}**", markdown::text(&self.conclusion)),
            concerns.iter().map(|line| format!("- {}", markdown::text(line))).join("\n"),
            cut,
        ];
        parts.extend(self.blocks().map(|table| markdown::table(&table.first(max_rows, ELSEWHERE))));
        parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).join("\n\n") + "\n"
    }
}
