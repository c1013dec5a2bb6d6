//! `compare` and `balance diff`.

use std::process::Command;

use crate::harness::*;

const PLAN: &str = "[[sweep]]\ngames = 30\nset = { 'timing.piece_limit' = 9 }\n\
    [[check]]\nname = 'a run pays <b>little</b> | @all'\nmetric = 'money_per_run'\nmax = 20";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("balance/rules.toml", "money.per_run = 10");
    desk.write("new.toml", "money.per_run = 30\nwalls.roots.name = 'Ivy'");
    desk.write("plan.toml", PLAN);
    desk
}

fn git(desk: &Desk, line: &str) {
    let mut git = Command::new("git");
    git.current_dir(desk.path("")).args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
    assert!(git.args(line.split(' ')).output().unwrap().status.success(), "git {line}");
}

#[test]
fn diff_prints_each_key_with_both_values() {
    let desk = desk();
    assert_eq!(
        desk.exits(1, "balance diff balance new.toml").out,
        "money.per_run: 10 -> 30\nwalls.roots.name: \"Living Roots\" -> \"Ivy\"\n"
    );
    assert_eq!(desk.ok("balance diff balance balance/rules.toml").out, "");
}

#[test]
fn a_check_that_stops_passing_fails_the_comparison_and_one_that_starts_does_not() {
    let desk = desk();
    let page = desk.exits(1, "compare balance new.toml --plan plan.toml --format md").out;
    assert_says(
        &page,
        &[
            "1 check got worse",
            "| Pay for a run | 10 | 30 | money.per_run |",
            "“a run pays &lt;b>little&lt;/b> \\| @\u{200b}all” now fails:",
            "fixed pay a run is 30 ",
            "Before, pass: 10.",
        ],
    );
    assert_eq!(desk.row("out/sweep/summary.csv", &["design=new", "metric=money"]).text("diff"), "20");
    assert_eq!(desk.column("out/changes.csv", &[], "key"), ["money.per_run", "walls.roots.name"]);
    assert_says(&desk.ok("compare new.toml balance --plan plan.toml").out, &["1 check got better"]);
    assert_says(
        &desk.ok("compare balance balance --plan plan.toml").out,
        &["have the same values", "No check flipped."],
    );
}

#[test]
fn without_a_plan_each_member_has_income_milestones_and_payback() {
    let page = desk().ok("compare balance new.toml --games 12 --campaigns 9 --runs 3 --format md").out;
    assert_says(
        &page,
        &[
            "| crowd | casual | regular | keen |",
            "| Money a run |",
            "| The median time to break Hardpan |",
            "| Income a minute |",
            "the payback of",
        ],
    );
}

#[test]
fn both_sides_are_named_as_the_data() {
    let desk = desk();
    let sources = "old is built-in data + ./balance + new.toml; new is built-in data + balance";
    assert_says(&desk.ok("compare new.toml balance --plan plan.toml").err, &[sources]);
    assert_says(&desk.read("out/report.html"), &[sources]);
}

#[test]
fn a_shift_that_leaves_the_median_alone_has_a_direction_and_what_did_not_move_is_not_listed() {
    let desk = Desk::new();
    desk.write("old.toml", "walls.hardpan.hp = 4");
    desk.write("new.toml", "walls.hardpan.hp = 26");
    desk.write("plan.toml", "[[rows]]\n[[campaign]]\nplayer = 'casual'\nruns = 3");
    let line = |sides| format!("compare {sides} --plan plan.toml --games 20 --campaigns 100");
    for (sides, sign, judgement) in
        [("new.toml old.toml", "-", "better"), ("old.toml new.toml", "+", "worse")]
    {
        let said = desk.ok(&line(sides)).out;
        assert!(!said.contains("  The median time to break Hardpan (Careers"), "{said}");
        let row = said.lines().find(|row| row.contains("The mean wait to break Hardpan")).unwrap();
        let cells: Vec<_> = row.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect();
        let [from, to] = [1, 2].map(|nth| cells[nth].trim_end_matches(" min").parse::<f64>().unwrap());
        assert_eq!((from < to, &cells[3][..1], cells[4]), (sign == "+", sign, judgement));
    }
    assert_eq!(desk.column("out/campaign/milestones.csv", &["id=hardpan"], "run_p50"), ["1", "1"]);
    let page = desk.read("out/report.html");
    assert!(
        !page.split("class=\"moves\"").nth(1).unwrap().split("</table>").next().unwrap().contains("a row")
    );
}

#[test]
fn a_dearer_skill_that_only_delays_purchases_is_not_said_to_change_nothing() {
    let desk = Desk::new();
    desk.ok("campaign --runs 12 --campaigns 40 --vary skills.backfill1.cost=35,50");
    assert_says(&desk.read("out/report.html"), &["cost from 35 to 50 raises the median time to buy"]);
}

#[test]
fn a_change_that_a_preset_hides_is_a_warning() {
    let desk = desk();
    desk.write("new/rules.toml", "money.per_run = 10\nmoney.per_line = 3");
    let said = desk.exits(0, "compare balance new --plan plan.toml --preset arcade");
    assert_says(&said.err, &["the change to `money.per_line` is not played"]);
}

#[test]
fn a_side_may_be_a_revision() {
    let desk = desk();
    let diff = "balance diff git:HEAD balance";
    assert_says(
        &desk.exits_with(2, diff, "GIT_CEILING_DIRECTORIES", desk.path("..")).err,
        &["not a git repository"],
    );
    assert_says(&desk.exits_with(2, diff, "PATH", "").err, &["cannot run git"]);

    for line in ["init -q", "add .", "commit -qm first"] {
        git(&desk, line);
    }
    desk.write("balance/rules.toml", "money.per_run = 12");
    assert_eq!(desk.exits(1, "balance diff git:HEAD balance").out, "money.per_run: 10 -> 12\n");
    desk.ok("balance diff git:HEAD:new.toml new.toml");
    desk.refuses("compare git:nowhere balance", &["git has no revision `nowhere`"]);
    desk.refuses("balance diff git:HEAD:absent balance", &["has no `absent`"]);
    desk.refuses("balance diff git:--output=x balance", &["no revision"]);
}

fn commit(desk: &Desk) {
    for line in ["init -q", "add .", "commit -qm next"] {
        git(desk, line);
    }
}

#[test]
fn each_side_plays_its_own_copy_of_a_plans_file() {
    let desk = desk();
    desk.write("balance/modes/short.toml", "money.per_run = 15");
    desk.write("plan.toml", format!("balance = ['balance/modes/short.toml']\n{PLAN}"));
    commit(&desk);
    files(&desk.path("balance"))
        .into_iter()
        .for_each(|(name, bytes)| desk.write(&format!("old/{name}"), bytes));
    desk.write("balance/modes/short.toml", "money.per_run = 25");
    for old in ["git:HEAD", "old"] {
        desk.exits(1, &format!("compare {old} balance --plan plan.toml"));
        assert_eq!(desk.column("out/checks.csv", &[], "value"), ["15", "25"]);
        assert_eq!(desk.column("out/changes.csv", &[], "new"), ["25"]);
    }
    std::fs::remove_file(desk.path("old/modes/short.toml")).unwrap();
    assert_says(&desk.exits(1, "compare old balance --plan plan.toml").err, &["old has no copy of"]);
}

#[test]
fn another_folders_balance_does_not_stand_in_for_one_that_is_not_committed() {
    let desk = desk();
    desk.write("docs/readme.txt", "");
    commit(&desk);
    desk.write("game2/balance/rules.toml", "money.per_run = 1");
    let diff = |folder: &str, sides: &str| {
        desk.command(&format!("balance diff {sides}")).current_dir(desk.path(folder)).output().unwrap()
    };
    for old in ["git:HEAD", "git:HEAD:balance"] {
        assert_says(
            &String::from_utf8_lossy(&diff("game2", &format!("{old} balance")).stderr),
            &["has no `game2/balance`"],
        );
        assert!(diff("docs", &format!("{old} ../balance")).status.success());
    }
}

#[test]
#[cfg(unix)]
fn a_revision_is_read_as_git_would_check_it_out() {
    use std::os::unix::fs::symlink;
    let desk = Desk::new();
    desk.write("shared/pay.toml", "money.ore = 7");
    desk.write("data/tree.toml", "skills.refinery1.description = \"\"\"\r\none\r\ntwo\"\"\"\r\n");
    desk.write(".gitattributes", "shared/*.toml filter=turned\n");
    symlink("../shared/pay.toml", desk.path("data/rules.toml")).unwrap();
    symlink("data", desk.path("balance")).unwrap();
    for line in [
        "init -q",
        "config core.autocrlf input",
        "config filter.turned.clean tr\ta-z\tb-za",
        "config filter.turned.smudge tr\tb-za\ta-z",
    ] {
        git(&desk, line);
    }
    commit(&desk);
    desk.ok("balance diff git:HEAD balance");

    git(&desk, &format!("update-index --add --cacheinfo 160000,{},vendor", "1".repeat(40)));
    git(&desk, "commit -qm submodule");
    desk.refuses("balance diff git:HEAD:vendor/balance balance", &["`vendor` is a submodule"]);
}
