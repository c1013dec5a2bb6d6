//! `bottomwell balance`.

use std::path::{Path, PathBuf};

use bottomwell_balance::{Balance, Layers, balance_schema, save_schema};
use bottomwell_document::{Diagnostic, Result, printable, write_atomically};
use bottomwell_lab::Plan;
use bottomwell_replay::Replay;
use clap::{Subcommand, ValueEnum};

use crate::{
    Exit,
    built_in::{FILES, built_in},
    console::Console,
    flags::DataFlags,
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
    pub(crate) fn run(self, console: &Console) -> Result<Exit> {
        let text = match self {
            Self::Init { dir } => init(&dir)?,
            Self::Validate { paths, data } => {
                let (_, balance) = load(paths, data, console)?;
                let [walls, skills, players] =
                    [balance.rules().walls.len(), balance.tree().skills().len(), balance.players().count()];
                format!("valid: {walls} walls, {skills} skills, {players} players\n")
            }
            Self::Show { paths, format, origins, data } => match (load(paths, data, console)?, format) {
                ((layers, balance), _) if origins => with_origins(&layers, &balance),
                ((_, balance), Form::Toml) => balance.to_toml(),
                ((_, balance), Form::Json) => balance.to_json(),
                ((_, balance), Form::Csv) => balance.to_csv(),
            },
            Self::Schema { of: SchemaOf::Balance } => balance_schema() + "\n",
            Self::Schema { of: SchemaOf::Plan } => Plan::schema() + "\n",
            Self::Schema { of: SchemaOf::Save } => save_schema() + "\n",
            Self::Schema { of: SchemaOf::Replay } => Replay::schema() + "\n",
        };
        console.print(text).map(|()| Exit::Success)
    }
}

fn load(paths: Vec<PathBuf>, mut data: DataFlags, console: &Console) -> Result<(Layers, Balance)> {
    data.balance.extend(paths);
    let spec = data.spec()?;
    let layers = spec.layers(&built_in())?;
    let balance = layers.resolve()?;
    console.note_data(&spec.sources());
    console.warn(&layers.warnings(&balance)).map(|()| (layers, balance))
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
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Diagnostic::new(format!("{} already exists; nothing was written", taken.display()))
            .help("name another folder")
            .into());
    }
    for (i, (path, (_, text))) in paths.iter().zip(FILES).enumerate() {
        write_atomically(path, text.as_bytes())
            .inspect_err(|_| paths[..i].iter().for_each(|written| drop(std::fs::remove_file(written))))?;
    }
    Ok(paths.iter().map(|path| format!("wrote {}\n", printable(&path.display().to_string()))).collect())
}
