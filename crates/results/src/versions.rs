//! The layouts that results have had, and all that is needed to read the older ones.
//!
//! | version | written by | what it changed |
//! |---|---|---|
//! | 1 | 0.1.0 | |
//! | 2 | 0.2.0, whose manifests still say 1 | Columns for tools, hazards and careers; `picks.csv`; checksums of shards. |
//! | 3 | no release | The manifest names its `folder` and its `proposals`. |
//! | 4 | 0.3.0 | Columns in minutes; `clock.csv`; audits; the pause between runs, which was 0 before; who played a pick, and which game fails a check; what a search came to. |
//!
//! To add a column or a table, raise [`Manifest::VERSION`] and list it here under the new version.

use bottomwell_document::flag_values;

use crate::{Manifest, Topic, figures::Table};

/// Columns that older results lack.
struct AddedColumns {
    /// The first version that has them.
    version: u32,
    /// The names of their tables' files. If there are none, they may be in any table.
    files: &'static [&'static str],
    /// How their names begin, which covers the ends of their intervals too.
    prefixes: &'static [&'static str],
    /// What an older result would have had in each cell.
    cell: &'static str,
}

const ADDED_COLUMNS: [AddedColumns; 5] = [
    // Nothing that these count could happen under the rules of the time.
    AddedColumns {
        version: 2,
        files: &[],
        prefixes: &[
            "drills",
            "bombs",
            "spent",
            "rocks_cracked",
            "explosions",
            "ore_burnt",
            "coins_burnt",
            "money_per_run",
            "money_bonus",
        ],
        cell: "0",
    },
    // These were not measured, so they are unknown.
    AddedColumns {
        version: 2,
        files: &["economy.csv", "milestones.csv", "skills.csv"],
        prefixes: &[
            "repeat_money_",
            "top_out_rate",
            "money_diff",
            "wallet_diff",
            "skills_owned_diff",
            "walls_broken_diff",
            "reached_rate_diff",
            "run_diff",
            "return_diff",
            "p_value",
            "changed",
            "payback_runs_ci",
            "counted_with",
            "worth",
            "runs_saved",
            "purchases",
        ],
        cell: "",
    },
    AddedColumns {
        version: 4,
        files: &["economy.csv", "milestones.csv", "skills.csv"],
        prefixes: &[
            "income_per_min",
            "minutes_p10",
            "minutes_p90",
            "minutes_diff",
            "minutes_p_value",
            "minutes_changed",
            "worth_per_min",
            "payback_min",
        ],
        cell: "",
    },
    AddedColumns { version: 4, files: &["picks.csv"], prefixes: &["member"], cell: "" },
    AddedColumns { version: 4, files: &["checks.csv"], prefixes: &["seed", "campaign", "run"], cell: "" },
];

/// Tables that an older result lacks though its experiments call for them, each with its first version.
const ADDED_TABLES: [(Table, u32); 2] = [(Table::Picks, 2), (Table::Clock, 4)];

impl Manifest {
    /// Fills in what an older manifest left out. Its `version` then says what its layout really is.
    pub(crate) fn upgraded(mut self) -> Self {
        if self.version == 1 && self.program_version != "0.1.0" {
            self.version = 2;
        }
        if self.version < 2 {
            let topic_of = |text: &String| {
                if text.contains("the cap swallows") { Topic::CapSwallows } else { Topic::Other }
            };
            self.warning_topics = self.warnings.iter().map(topic_of).collect();
        }
        if self.version < 3 {
            self.folder = flag_values(&self.command, "--out").next_back().unwrap_or("out").into();
            let proposals = self.files.iter().filter(|name| name.ends_with(".toml"));
            self.proposals = proposals.map(|name| (name.clone(), None)).collect();
        }
        self
    }

    /// What to read in place of a column's cells, if this result is older than the column.
    pub(crate) fn cell_of_absent_column(&self, file: &str, column: &str) -> Option<&'static str> {
        let covers = |added: &&AddedColumns| {
            self.version < added.version
                && (added.files.is_empty() || added.files.iter().any(|name| file.ends_with(name)))
                && added.prefixes.iter().any(|prefix| column.starts_with(prefix))
        };
        ADDED_COLUMNS.iter().find(covers).map(|added| added.cell)
    }

    /// Whether this result is older than a table.
    pub(crate) fn predates(&self, table: Table) -> bool {
        ADDED_TABLES.iter().any(|&(added, version)| added == table && self.version < version)
    }
}
