//! `bottomwell balance`.

use std::path::{Path, PathBuf};

use bottomwell_balance::{Balance, Layers, balance_schema, save_schema};
use bottomwell_document::{Result, printable, write_atomically};
use bottomwell_lab::{Data, Plan};
use bottomwell_replay::Replay;
use clap::{Subcommand, ValueEnum};

use crate::built_in::{FILES, built_in};
use crate::cli::{
    Exit,
    console::Console,
    flags::DataFlags,
    gate::{FileKind, Gate},
};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a commented, editable copy of the built-in data; never overwrites
    #[command(after_help = "Examples:\n  bottomwell balance init")]
    Init {
        /// The folder to write
        #[arg(default_value = "balance")]
        dir: PathBuf,
    },
    /// Report every mistake in the data, and what is legal but surely unmeant
    #[command(after_help = "Examples:\n  bottomwell balance validate balance tweak.csv --strict")]
    Validate {
        /// Files or folders, as for --balance
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        data: DataFlags,
    },
    /// Print the resolved data, in a form that reads back equal
    #[command(
        after_help = "Examples:\n  bottomwell balance show --format csv > numbers.csv\n  bottomwell balance show --origins"
    )]
    Show {
        /// Files or folders, as for --balance
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The form to print
        #[arg(long, value_enum, default_value = "toml")]
        format: Form,
        /// List each value with the file and line that set it
        #[arg(long, conflicts_with = "format")]
        origins: bool,
        #[command(flatten)]
        data: DataFlags,
    },
    /// Print a JSON Schema, for completion in editors
    #[command(after_help = "Examples:\n  bottomwell balance schema plan > plan.schema.json")]
    Schema {
        /// Which kind of file; `balance` covers rules, skill trees and players
        #[arg(value_enum, default_value = "balance")]
        of: SchemaOf,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Form {
    Toml,
    Json,
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum SchemaOf {
    #[value(aliases = ["rules", "skilltree", "players"])]
    Balance,
    Plan,
    Save,
    Replay,
}

impl Command {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let text = match self {
            Self::Init { dir } => init(&dir)?,
            Self::Validate { paths, data } => {
                let balance = validate(&with_paths(data, paths)?, console)?;
                let [walls, skills, players] =
                    [balance.rules().walls.len(), balance.tree().skills().len(), balance.players().count()];
                format!("valid: {walls} walls, {skills} skills, {players} players\n")
            }
            Self::Show { paths, format, origins, data } => {
                let data = with_paths(data, paths)?;
                let balance = validate(&data, console)?;
                match format {
                    _ if origins => with_origins(&data.layers(&built_in(), None)?, &balance),
                    Form::Toml => balance.to_toml(),
                    Form::Json => balance.to_json(),
                    Form::Csv => balance.to_csv(),
                }
            }
            Self::Schema { of: SchemaOf::Balance } => balance_schema() + "\n",
            Self::Schema { of: SchemaOf::Plan } => Plan::schema() + "\n",
            Self::Schema { of: SchemaOf::Save } => save_schema() + "\n",
            Self::Schema { of: SchemaOf::Replay } => Replay::schema() + "\n",
        };
        console.print(text).map(|()| Exit::Success)
    }
}

fn with_paths(mut flags: DataFlags, paths: Vec<PathBuf>) -> Result<Data> {
    flags.balance.extend(paths);
    flags.data()
}

fn validate(data: &Data, console: &Console) -> Result<Balance> {
    let (balance, remarks) = data.load(&built_in())?;
    console.note_data(&data.sources());
    console.remark(&remarks)?;
    Ok(balance)
}

fn with_origins(layers: &Layers, balance: &Balance) -> String {
    let line = |(key, value): (String, String)| {
        let origin = layers.origin(&key).unwrap_or_else(|| "left out, so the default".into());
        format!("{:<64}  # {}\n", format!("{key} = {value}"), printable(&origin))
    };
    balance.values().into_iter().map(line).collect()
}

fn init(dir: &Path) -> Result<String> {
    let paths = FILES.map(|(name, _)| dir.join(name));
    let mut gate = Gate::default();
    for path in &paths {
        gate.file(path, FileKind::New)?;
    }
    for (count, (path, (_, text))) in paths.iter().zip(FILES).enumerate() {
        if let Err(error) = write_atomically(path, text.as_bytes()) {
            for written in &paths[..count] {
                let _ = std::fs::remove_file(written);
            }
            return Err(error);
        }
    }
    Ok(paths.iter().map(|path| format!("wrote {}\n", printable(&path.display().to_string()))).collect())
}
