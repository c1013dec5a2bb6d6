//! `completions` and `--help`.

use crate::harness::*;

#[test]
fn every_command_has_examples_and_completions() {
    let desk = Desk::new();
    let script = desk.ok("completions bash").out;
    let commands = "run,serve,sweep,campaign,audit,skills,sensitivity,price,compare,tune,train,fit,merge,report,rows,play,playtest,completions,\
        replay record,replay verify,replay show,replay diff,replay cut,replay rerun,replay view,replay stats,\
        balance init,balance validate,balance show,balance diff,balance apply,balance schema";
    for command in commands.split(',') {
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
