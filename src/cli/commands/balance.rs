//! `bottomwell balance`.

use std::path::{Path, PathBuf};

use bottomwell_balance::{Balance, Layers, MAX_FILE_BYTES, balance_schema, save_schema};
use bottomwell_document::{
    Diagnostic, EXTRA, PathText, Result, Source, bail, join_key, key_of, listed, printable, write_together,
};
use bottomwell_lab::{Plan, Proposal, Remarks, key_changes, preset_changes, sides_in_words};
use bottomwell_replay::Replay;
use bottomwell_results::rows::KeyChange;
use bottomwell_stack::{BrokenPreset, Layer, Pending, Side, Stack, nearest_folder, preset_path};
use clap::{Subcommand, ValueEnum};

use crate::{
    built_in,
    cli::{
        console::Console,
        exit::Exit,
        flags::{DataFlags, check},
        gate::{FileKind, Gate},
        wildcards,
    },
};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a commented copy of the built-in numbers, for you to edit. It overwrites nothing
    #[command(after_help = "Examples:\n  bottomwell balance init")]
    Init {
        /// The folder to write
        #[arg(default_value = "balance")]
        dir: PathBuf,
    },
    /// Report every mistake in the data, and warn of what is allowed but looks unmeant
    #[command(after_help = "Examples:\n  bottomwell balance validate balance changes.csv --strict")]
    Validate {
        /// Files or folders, as for --balance
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        data: DataFlags,
    },
    /// Print the numbers that would be played, once every file has been applied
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
    /// Print each key that differs, with both values. It exits 1 if any does
    #[command(
        after_help = "Each is a folder, a file, git:REV for that revision's balance/, or git:REV:PATH.\n\nExamples:\n  bottomwell balance diff git:HEAD balance"
    )]
    Diff {
        /// The design before the change
        old: PathBuf,
        /// The design after it
        new: PathBuf,
    },
    /// Write a file's changes into your own files, keeping their comments, order and spelling
    #[command(
        after_help = "Examples:\n  bottomwell balance apply out/tuned.toml --to balance\n  bottomwell balance apply deeper.toml --preset frontier"
    )]
    Apply {
        /// The changes: any balance file
        file: PathBuf,
        /// The folder, or the TOML or JSON file, to edit [default: the nearest balance/]
        #[arg(long, value_name = "PATH")]
        to: Option<PathBuf>,
        /// Edit that folder's preset of this name, or with `none` the folder itself [default: the preset under which `tune` or `price` made FILE]
        #[arg(long, value_name = "NAME")]
        preset: Option<String>,
        /// Let a list in FILE remove the walls, skills or biomes that it leaves out
        #[arg(long)]
        remove: bool,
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
                let stack = with_paths(data, paths)?;
                let balance = validate(&stack, console)?;
                console.remark(&about_presets(&stack))?;
                let [walls, skills, players] =
                    [balance.rules().walls.len(), balance.tree().skills().len(), balance.players().count()];
                format!("valid: {walls} walls, {skills} skills, {players} players\n")
            }
            Self::Show { paths, format, origins, data } => {
                let stack = with_paths(data, paths)?;
                let balance = validate(&stack, console)?;
                match format {
                    _ if origins => with_origins(stack.laid(), &balance),
                    Form::Toml => balance.to_toml(),
                    Form::Json => balance.to_json(),
                    Form::Csv => balance.to_csv(),
                }
            }
            Self::Diff { old, new } => {
                let text = diff(&old, &new, console)?;
                return console.print(&text).map(|()| Exit::passed(text.is_empty()));
            }
            Self::Apply { file, to, preset, remove, dry_run } => {
                apply(&file, &stack_to_edit(&file, to, preset)?, remove, dry_run, console)?
            }
            Self::Schema { of: SchemaOf::Balance } => balance_schema() + "\n",
            Self::Schema { of: SchemaOf::Plan } => Plan::schema() + "\n",
            Self::Schema { of: SchemaOf::Save } => save_schema() + "\n",
            Self::Schema { of: SchemaOf::Replay } => Replay::schema() + "\n",
        };
        console.print(text).map(|()| Exit::Success)
    }
}

fn with_paths(mut flags: DataFlags, mut paths: Vec<PathBuf>) -> Result<Stack> {
    wildcards::expand(&mut paths);
    flags.balance.extend(paths);
    flags.stack()
}

fn validate(stack: &Stack, console: &Console) -> Result<Balance> {
    let (balance, remarks) = check(stack, console)?;
    console.remark(&remarks).map(|()| balance)
}

/// A warning for each of a folder's own presets that cannot be played over it, and a note for each of ours.
fn about_presets(stack: &Stack) -> Remarks {
    let mut remarks = Remarks::default();
    for BrokenPreset { name, is_own, mistake } in stack.presets_broken_over(stack.base().laid()) {
        let help = format!("`--preset {name}` shows the place");
        if is_own {
            remarks.warn(Diagnostic::new(format!("the preset `{name}` has a mistake: {mistake}")).help(help));
        } else {
            remarks.note(format!("the built-in preset `{name}` does not fit this design: {mistake}"));
        }
    }
    remarks
}

fn with_origins(layers: &Layers, balance: &Balance) -> String {
    let line = |(key, value): (String, String)| {
        let origin = layers.origin(&key).unwrap_or_else(|| "left out, so the default".into());
        format!("{:<64}  # {}\n", format!("{key} = {value}"), printable(&origin))
    };
    balance.values().into_iter().map(line).collect()
}

fn line_of(change: &KeyChange) -> String {
    format!("{}: {}\n", printable(&change.key), printable(&change.values().join(" -> ")))
}

fn diff(old: &Path, new: &Path, console: &Console) -> Result<String> {
    let (sides, bare) = ([Side::named(old)?, Side::named(new)?], built_in::stack());
    let old = bare.with(sides[0].layers(&sides[1], &bare)?.layers);
    let new = bare.with(sides[1].layers(&sides[0], &bare)?.layers);
    console.note_data(&[sides_in_words([old.describe(), new.describe()])]);
    let changes = KeyChange::between(&old.resolve()?.data_with_extras(), &new.resolve()?.data_with_extras());
    let mut text: String = changes.iter().map(line_of).collect();
    for (preset, change) in preset_changes(&old.base(), &new.base())? {
        text += &format!("preset {}: {}", printable(&preset), line_of(&change));
    }
    Ok(text)
}

/// The data that `apply` edits. Its last layer is the one that is written.
fn stack_to_edit(file: &Path, to: Option<PathBuf>, preset: Option<String>) -> Result<Stack> {
    let nearest = nearest_folder();
    let to = to.or(nearest.clone()).unwrap_or("balance".into());
    let Ok(place) = to.canonicalize() else {
        bail!(
            "there is no {} to edit",
            to.as_text(),
            help = "`bottomwell balance init` writes a folder to start from"
        );
    };
    let presets = match preset {
        Some(name) => vec![name],
        None => Source::read(file, MAX_FILE_BYTES).map_or(Vec::new(), |it| Proposal::presets_in(it.text())),
    };
    if presets.len() > 1 {
        bail!(
            "{} was found under several presets: {}",
            file.as_text(),
            presets.join(", "),
            help = "name the one to edit with --preset, or the folder itself with `none`"
        );
    }
    let mut stack = built_in::stack().with([Layer::of_balance_path(&to)]);
    stack.add_presets(&presets)?;
    if !nearest.and_then(|folder| folder.canonicalize().ok()).is_some_and(|folder| place.starts_with(folder))
    {
        stack.add_nearest_folder();
    }
    Ok(stack)
}

fn apply(file: &Path, stack: &Stack, may_remove: bool, dry_run: bool, console: &Console) -> Result<String> {
    let before = stack.resolve()?;
    let mut laid = stack.laid().clone();
    laid.path(file);
    let after = laid.resolve()?;
    if !may_remove {
        Pending::check_nothing_is_left_out(&before, &laid).map_err(|error| error.within(&file.as_text()))?;
    }
    console.remark(&Remarks::about(&laid, &after, &[])?)?;
    let unapplied = after.extras().iter().filter(|it| before.extra(&key_of(&it.owner)) != Some(&it.table));
    let unapplied = listed(unapplied.map(|it| format!("`{}`", join_key(&key_of(&it.owner), EXTRA))), 8);
    if !unapplied.is_empty() {
        console.warn_always(&[format!(
            "`apply` leaves a game's own data alone, so copy this by hand: {unapplied}"
        )])?;
    }
    let pending = Pending::applying(file, stack)?;
    pending.check()?;
    console.warn_always(&pending.presets_broken(stack))?;
    if pending.rewrites().is_empty() {
        return Ok("nothing to change\n".into());
    }
    if !dry_run {
        pending.write()?;
    }
    let verb = if dry_run { "would write" } else { "wrote" };
    let mut text: String = key_changes(&before, &after).iter().map(line_of).collect();
    for rewrite in pending.rewrites() {
        let path = rewrite.path.strip_prefix(".").unwrap_or(&rewrite.path);
        text += &format!("{verb} {}\n", printable(&path.as_text()));
    }
    Ok(text)
}

fn init(dir: &Path) -> Result<String> {
    let mut files = Vec::from(built_in::FILES.map(|(name, text)| (dir.join(name), text)));
    files.extend(built_in::presets().map(|(name, text)| (preset_path(dir, name), text)));
    let mut gate = Gate::default();
    for (path, _) in &files {
        gate.file(path, FileKind::New)?;
    }
    write_together(&files.iter().map(|(path, text)| (path.as_path(), (*text).into())).collect::<Vec<_>>())?;
    Ok(files.iter().map(|(path, _)| format!("wrote {}\n", printable(&path.as_text()))).collect())
}
