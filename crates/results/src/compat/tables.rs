//! Reading the tables of older results.

use crate::{Length, Manifest, SampleUnit, StoredExperiment, Table};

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

const ADDED_COLUMNS: [AddedColumns; 8] = [
    // No switch was tried.
    AddedColumns { version: 5, files: &["sensitivity.csv"], prefixes: &["setting", "switched_to"], cell: "" },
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
    AddedColumns {
        version: 5,
        files: &["milestones.csv"],
        prefixes: &["reached_rate_p_value", "reached_rate_changed", "paired_"],
        cell: "",
    },
    AddedColumns {
        version: 5,
        files: &["clock.csv", "wall_summary.csv", "member_walls.csv", "exploits.csv"],
        prefixes: &["playing_rate", "tries", "pause_ms", "spared_wall"],
        cell: "",
    },
];

impl Manifest {
    /// What to read in place of a column's cells, if this result is older than the column.
    pub(crate) fn cell_of_absent_column(&self, file: &str, column: &str) -> Option<&'static str> {
        let covers = |added: &&AddedColumns| {
            self.version < added.version
                && (added.files.is_empty() || added.files.iter().any(|name| file.ends_with(name)))
                && added.prefixes.iter().any(|prefix| column.starts_with(prefix))
        };
        ADDED_COLUMNS.iter().find(covers).map(|added| added.cell)
    }

    /// How many rows a table should have, given how many each variant has in it. Release 0.1.0 did not count them, so
    /// its tables are held to what their experiment implies.
    pub(crate) fn rows_expected(
        &self,
        experiment: &StoredExperiment,
        table: Table,
        found: &[usize],
    ) -> Option<usize> {
        let implied = match (table, experiment.unit) {
            _ if self.shard.is_some() => None,
            (Table::Summary | Table::Endings, _) => found.iter().max().map(|&most| most.max(1)),
            (Table::Economy, SampleUnit::Career(Length::Runs(runs))) => Some(runs as usize),
            _ => None,
        };
        self.row_counts.get(&table.file(experiment)).copied().or(implied.map(|each| each * found.len()))
    }
}
