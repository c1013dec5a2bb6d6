//! `bottomwell balance`.

use std::path::{Path, PathBuf};

use bottomwell_balance::{Balance, Layers, balance_schema, save_schema};
use bottomwell_document::{Diagnostic, Result, printable, write_together};
use bottomwell_edit::Files;
use bottomwell_lab::{Data, Plan, Remarks, key_changes};
use bottomwell_replay::Replay;
use bottomwell_results::rows::KeyChange;
use clap::{Subcommand, ValueEnum};

use crate::built_in::{FILES, built_in, layers};
use crate::cli::{
    Exit,
    console::Console,
    flags::DataFlags,
    gate::{FileKind, Gate},
    side::Side,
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
    /// Print each key that differs, with both values; exits 1 if there is any
    #[command(
        after_help = "Each is a folder, a file, git:REV for that revision's balance/, or git:REV:PATH.\n\nExamples:\n  bottomwell balance diff git:HEAD balance"
    )]
    Diff {
        /// The balance before the change
        old: PathBuf,
        /// The balance after it
        new: PathBuf,
    },
    /// Write a file's changes into your own files, keeping their comments, order and spelling
    #[command(after_help = "Examples:\n  bottomwell balance apply out/tuned.toml --to balance")]
    Apply {
        /// The changes: any balance file
        file: PathBuf,
        /// The folder, or the TOML or JSON file, to edit
        #[arg(long, value_name = "PATH", default_value = "balance")]
        to: PathBuf,
        /// Print what would change, but write nothing
        #[arg(long)]
        dry_run: bool,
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
            Self::Diff { old, new } => {
                let changes =
                    key_changes(&Side::read(&old)?.layers.resolve()?, &Side::read(&new)?.layers.resolve()?);
                return console.print(one_a_line(&changes)).map(|()| Exit::passed(changes.is_empty()));
            }
            Self::Apply { file, to, dry_run } => apply(&file, &to, dry_run, console)?,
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

fn one_a_line(changes: &[KeyChange]) -> String {
    changes
        .iter()
        .map(|change| format!("{}: {}\n", printable(&change.key), printable(&change.values().join(" -> "))))
        .collect()
}

fn apply(file: &Path, to: &Path, dry_run: bool, console: &Console) -> Result<String> {
    if !to.exists() {
        let missing = Diagnostic::new(format!("there is no {} to edit", to.display()));
        return Err(missing.help("`bottomwell balance init` writes a folder to start from").into());
    }
    let built_in = layers();
    let mut files = Files::read(to)?;
    let mut laid = files.over(&built_in);
    let before = laid.resolve()?;
    laid.path(file);
    let wanted = laid.resolve()?;
    console.mention(&Remarks::about(&laid, &wanted, &[]));
    files.change_to(&wanted, &built_in)?;
    if !dry_run {
        files.write()?;
    }
    let verb = if dry_run { "would write" } else { "wrote" };
    let written: String = files
        .edited()
        .map(|(path, _)| format!("{verb} {}\n", printable(&path.display().to_string())))
        .collect();
    Ok(if written.is_empty() {
        "nothing to change\n".into()
    } else {
        one_a_line(&key_changes(&before, &wanted)) + &written
    })
}

fn init(dir: &Path) -> Result<String> {
    let paths = FILES.map(|(name, _)| dir.join(name));
    let mut gate = Gate::default();
    for path in &paths {
        gate.file(path, FileKind::New)?;
    }
    let texts = paths.iter().zip(FILES).map(|(path, (_, text))| (path.as_path(), text.into()));
    write_together(&texts.collect::<Vec<_>>())?;
    Ok(paths.iter().map(|path| format!("wrote {}\n", printable(&path.display().to_string()))).collect())
}
