//! How help is laid out. `-h` fits a screen of 45 lines, and `--help` has the rest.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Start here", &["run", "serve", "balance"]),
    ("Measure a design", &["sweep", "campaign", "skills", "sensitivity", "audit", "compare"]),
    ("Find better numbers", &["price", "tune"]),
    ("Play it, and model your players", &["play", "playtest", "fit", "train"]),
    ("Look at single games", &["replay", "rows"]),
    ("Housekeeping", &["report", "merge", "completions"]),
];

const SHORT_ENDING: &str = "`bottomwell --help` has examples, and `bottomwell COMMAND -h` a command's flags.";

const ENDING: &str = "\
Examples:
  bottomwell run --open                             See the game as it is.
  bottomwell serve --open                           Change its numbers in a browser.
  bottomwell sweep --vary walls.roots.hp=10..22:4   Ask what a change of one number does.
  bottomwell balance init                           Make a copy of the numbers to edit.
  bottomwell replay verify replays                  Check that stored games still play the same.

A run is one game. A career is one player's runs, with shopping between them. A variant is one design \
with one player, and its baseline is the variant that it is compared with. The players are models, not \
measured people. `bottomwell COMMAND --help` explains a command.

The exit status is 0 for success, 1 if a check did not pass or something differs, 2 for bad input or a \
failed write, and 130 after Ctrl-C.";

/// Gives the whole command a page of help that lists its subcommands by what they are for.
pub(super) fn arranged(command: Command) -> Command {
    let (heading, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{heading}{title}:{heading:#}\n");
        for name in names {
            let about =
                command.find_subcommand(name).and_then(Command::get_about).cloned().unwrap_or_default();
            list += &format!("  {literal}{name:<13}{literal:#}{about}\n");
        }
        list.push('\n');
    }
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    command
        .help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"))
        .after_help(SHORT_ENDING)
        .after_long_help(ENDING)
        .mut_subcommands(keep_prose_for_long_help)
}

/// A command's help ends with some prose and then its examples. `-h` gets only the examples.
fn keep_prose_for_long_help(command: Command) -> Command {
    let command = command.mut_subcommands(keep_prose_for_long_help);
    let ending = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    match ending.find("Examples:") {
        Some(start) => command.after_help(ending[start..].to_owned()).after_long_help(ending),
        None => command,
    }
}
