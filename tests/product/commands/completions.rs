//! `completions` and `--help`.

use crate::harness::*;

const COMMANDS: &str = "run,serve,sweep,campaign,audit,skills,sensitivity,price,compare,tune,train,fit,merge,report,rows,play,playtest,completions,\
    replay record,replay verify,replay show,replay diff,replay cut,replay rerun,replay view,replay stats,\
    balance init,balance validate,balance show,balance diff,balance apply,balance schema";

#[test]
fn short_help_fits_a_screen_and_long_help_has_the_rest() {
    let desk = Desk::new();
    for command in COMMANDS.split(',').chain(["", "replay", "balance"]) {
        let said = desk.command(&format!("{command} -h")).env("COLUMNS", "80").output().unwrap();
        let help = String::from_utf8(said.stdout).unwrap();
        let rows: usize = help.lines().map(|line| line.chars().count().div_ceil(80).max(1)).sum();
        assert!((5..=45).contains(&rows), "{rows} rows:\n{help}");
    }
    let [short, long] = ["-h", "--help"].map(|flag| desk.ok(&format!("campaign {flag}")).out);
    assert_says(&short, &["--minutes", "Examples:", "see more with '--help'"]);
    assert!(!long.contains("--games <"), "it lists a flag that it refuses");
    assert_says(&desk.ok("train --help").out, &["The one player to start from"]);
    for rare in ["--shard", "--outside", "In a career the player"] {
        assert!(long.contains(rare) && !short.contains(rare), "{rare}");
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let desk = Desk::new();
    let script = desk.ok("completions bash").out;
    for command in COMMANDS.split(',') {
        assert_says(
            &desk.ok(&format!("{command} --help")).out,
            &["Examples:", &format!("  bottomwell {command}")],
        );
        let branch = format!("bottomwell__{})", command.replace(' ', "__"));
        assert_says(&script.replace("__subcmd", ""), &[&branch]);
    }
}

#[test]
fn the_help_lists_every_command_once_in_a_group() {
    let desk = Desk::new();
    let script = desk.ok("completions fish").out;
    let offers = script.lines().filter(|line| line.contains("needs_command") && line.contains(" -a "));
    let mut known: Vec<_> =
        offers.map(|line| line.split('"').nth(3).unwrap()).filter(|it| *it != "help").collect();
    let help = desk.ok("--help").out;
    let groups = help.split_once("Start here:").unwrap().1.split_once("Options:").unwrap().0;
    let entries = groups.lines().filter_map(|line| line.strip_prefix("  ")?.split_once("  "));
    let mut listed: Vec<_> =
        entries.filter(|(_, about)| !about.trim().is_empty()).map(|(name, _)| name).collect();
    known.sort_unstable();
    listed.sort_unstable();
    assert!(listed == known && known.len() > 15, "{listed:?} and {known:?}");
}
