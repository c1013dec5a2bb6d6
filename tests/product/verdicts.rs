//! Verdicts against a known truth: how often a false one is given, and a plain one withheld.

use bottomwell_core::Noise;
use bottomwell_lab::stats::{Fate, Incidence, Sums, holm};

use crate::harness::*;

#[test]
fn equal_values_do_not_prove_a_small_mean() {
    let desk = Desk::new();
    // With no time to play there are no quads. Of n zeros, 3/n of one step may be hidden.
    let plan = |games, bound: &str| {
        let sweep = format!("[[sweep]]\ngames = {games}\nset = {{ 'timing.round_ms' = 100 }}");
        desk.write("plan.toml", format!("{sweep}\n[[check]]\nmetric = 'quads'\n{bound}"));
        desk.judges("run plan.toml");
        desk.column("out/checks.csv", &[], "verdict").remove(0)
    };
    assert_eq!(plan(20, "max = 0.01"), "unclear");
    assert_eq!(plan(20, "max = 0.2"), "pass");
    assert_eq!(plan(400, "max = 0.01"), "pass");
    assert_eq!(plan(20, "max = 0\nevery = true"), "pass");
    assert_eq!(desk.row("out/sweep/summary.csv", &["metric=quads"]).text("ci_high"), "0");
}

const SAMPLES: u64 = 400;

fn draw<T: Clone>(population: &[T], nth: u64, size: u64) -> Vec<T> {
    let mut noise = Noise::new(nth, 0);
    (0..size).map(|i| population[noise.rolls(i, [population.len() as u32; 4])[0] as usize].clone()).collect()
}

/// Every number of each game of a variant.
fn numbers(desk: &Desk, variant: &str) -> Vec<Vec<f64>> {
    let all = |row: &Row| {
        row.0.iter().filter(|(name, _)| *name != "seed").filter_map(|(_, it)| it.parse().ok()).collect()
    };
    desk.rows("out/games.csv", &[variant]).iter().map(all).collect()
}

/// In how many samples of two sets of games some number is marked as changed.
fn times_changed(own: &[Vec<f64>], other: &[Vec<f64>], games: u64) -> usize {
    let is_changed = |&nth: &u64| {
        let pairs: Vec<_> =
            draw(own, 2 * nth, games).into_iter().zip(draw(other, 2 * nth + 1, games)).collect();
        let p_value = |column: usize| {
            let mut sums = Sums::default();
            pairs.iter().for_each(|(a, b)| sums.add([a[column], 1.0], [b[column], 1.0]));
            sums.difference(false).1
        };
        holm(&(0..own[0].len()).map(p_value).collect::<Vec<_>>()).contains(&true)
    };
    (0..SAMPLES).filter(is_changed).count()
}

#[test]
fn in_small_samples_a_plain_difference_is_found_and_a_false_one_is_rare() {
    let desk = Desk::new();
    desk.ok("sweep --player casual,keen,crowd --games 1000");
    let [casual, keen, crowd] =
        ["casual", "keen", "crowd"].map(|name| numbers(&desk, &format!("player={name}")));
    for games in [3, 5, 10, 30] {
        let [of_one, of_a_crowd] = [&casual, &crowd].map(|same| times_changed(same, same, games));
        let found = times_changed(&keen, &casual, games);
        println!(
            "{games} games, of {SAMPLES}: {of_one} and {of_a_crowd} false changes, {found} plain ones found"
        );
        // A true 5% of 400 is above 28 one time in thirty.
        assert!(of_one <= 28 && of_a_crowd <= 28 && (games < 10 || found >= 396), "{games} games");
    }
}

#[test]
fn nothing_moved_is_said_only_of_a_sample_that_could_have_shown_it() {
    let desk = Desk::new();
    assert_says(
        &desk.ok("sweep --player casual,expert --games 10").out,
        &["What moved from “casual” to “expert”", "  Money a run  "],
    );
    assert_eq!(desk.row("out/summary.csv", &["player=expert", "metric=money"]).text("changed"), "true");

    // Half as many pieces again a second pay far more, for each member and in short careers too.
    for size in ["sweep --games 2", "sweep --games 4", "campaign --campaigns 3 --runs 2"] {
        for seed in 0..10 {
            let said = desk.ok(&format!("{size} --seed {seed} --vary timing.round_ms=40000,60000")).out;
            assert!(
                !said.contains("no figure by more")
                    && !desk.read("out/report.html").contains("no figure by more"),
                "{said}"
            );
            let has_moved = ["money", "lines"].iter().any(|it| said.contains(&format!("raises {it} a run")));
            assert!(has_moved || said.contains("few were played to tell"), "{said}");
        }
    }
    let idle = "--player regular --vary walls.bedrock.hp=28,29";
    assert_says(&desk.ok(&format!("sweep {idle} --games 100")).out, &["moves no figure by more than noise"]);
    assert_says(&desk.ok(&format!("sweep {idle} --games 1")).out, &["too few were played to tell"]);
}

fn plan(experiment: &str, checks: &[(&str, String)]) -> String {
    let check = |(metric, bounds): &(&str, String)| format!("[[check]]\nmetric = '{metric}'\n{bounds}\n");
    format!("{experiment}\n{}", checks.iter().map(check).collect::<String>())
}

fn verdicts(desk: &Desk, flags: &str) -> Vec<String> {
    desk.judges(&format!("run plan.toml {flags}"));
    desk.column("out/checks.csv", &[], "verdict")
}

#[test]
fn a_bound_beyond_the_end_of_the_careers_is_unclear() {
    let desk = Desk::new();
    let run = "milestones.all_skills.run_p50";
    let cases = [
        (run, "min = 30", "unclear"),
        (run, "max = 30", "unclear"),
        (run, "min = 11", "pass"),
        (run, "max = 10", "fail"),
        ("milestones.all_skills.minutes_p50", "min = 15", "unclear"),
        ("milestones.all_skills.minutes_p50", "min = 5", "pass"),
        ("career.longest_purchase_gap", "max = 10", "unclear"),
        ("career.longest_purchase_gap", "min = 12", "unclear"),
        ("career.longest_purchase_gap", "max = 8", "pass"),
        ("career.runs_with_nothing_left", "max = 10", "unclear"),
    ];
    let careers = "[[campaign]]\nplayer = 'average'\nruns = 10\ncampaigns = 20";
    desk.write("plan.toml", plan(careers, &cases.map(|(metric, bounds, _)| (metric, bounds.into()))));
    assert_eq!(verdicts(&desk, ""), cases.map(|case| case.2));
    for note in desk.column("out/checks.csv", &["verdict=unclear"], "note") {
        assert_says(&note, &["end after run 10"]);
    }
    desk.write("plan.toml", plan(careers, &[("milestones.all_skills.by_run_30", "max = 0.5".into())]));
    desk.refuses("run plan.toml", &["they end after run 10", "raise `runs`"]);
}

#[test]
#[ignore = "slow: hundreds of small experiments"]
fn checks_that_are_just_false_seldom_pass_in_small_samples_and_short_careers() {
    let desk = Desk::new();
    desk.ok("campaign --campaigns 3000 --runs 45");
    let mean = |metric: &str| desk.row("out/economy.csv", &["run=3"]).number(metric);
    let median = |id: &str| desk.row("out/milestones.csv", &[&format!("id={id}")]).number("run_p50");
    let mut checks = Vec::new();
    for (metric, truth, by) in [
        ("economy.3.money_mean", mean("money_mean"), 0.01),
        ("economy.3.top_out_rate", mean("top_out_rate"), 0.001),
        ("milestones.all_walls.run_p50", median("all_walls"), 1.0),
        ("milestones.all_skills.run_p50", median("all_skills"), 1.0),
    ] {
        checks.extend([(metric, format!("min = {}", truth + by)), (metric, format!("max = {}", truth - by))]);
    }
    desk.write("plan.toml", plan("[[campaign]]", &checks));
    for (careers, runs) in [(5, 5), (5, 30), (20, 5), (20, 30)] {
        let mut passes = vec![0; checks.len()];
        for seed in 1..=200 {
            let found = verdicts(&desk, &format!("--campaigns {careers} --runs {runs} --seed {seed}"));
            passes
                .iter_mut()
                .zip(found)
                .for_each(|(count, verdict)| *count += usize::from(verdict == "pass"));
        }
        println!("{careers} careers of {runs} runs: false passes in 200 samples, by check: {passes:?}");
        assert!(passes.iter().all(|&count| count <= 20) && passes.iter().sum::<usize>() <= 48, "{passes:?}");
    }
}

#[test]
fn a_bound_must_be_within_reach_of_its_metric_and_may_be_a_percent() {
    let desk = Desk::new();
    let sweep = "[[sweep]]\nplayer = ['average', 'keen']\ngames = 60";
    for (metric, bounds, words) in [
        ("top_out_rate", "max = 25", "write 0.25 or \"25%\""),
        ("walls.roots.break_rate", "min = '150%'", "from 0 to 1"),
        ("top_out_rate", "max = 2\nminus = { player = 'average' }", "from -1 to 1"),
        ("money", "max = -1", "never below 0"),
        ("money", "min = '25%'", "not a share"),
        ("money", "min = 'lots'", "must be a number"),
    ] {
        desk.write("plan.toml", plan(sweep, &[(metric, bounds.into())]));
        desk.refuses("run plan.toml", &["plan.toml:6", words]);
    }
    let percents = [
        ("top_out_rate", "max = '7 %'".into()),
        ("money", "min = '50%'\nrelative_to = { player = 'average' }".into()),
    ];
    desk.write("plan.toml", plan(sweep, &percents));
    assert_eq!(verdicts(&desk, ""), ["pass", "fail", "pass"]);
    assert_eq!(desk.column("out/checks.csv", &[], "max"), ["0.07", "0.07", ""]);
}

#[test]
fn the_number_that_would_settle_a_check_is_above_that_played_and_mostly_does() {
    let desk = Desk::new();
    desk.ok("sweep --player regular --games 4000");
    let truth = desk.row("out/summary.csv", &["metric=money"]).number("mean");
    let bounds = [
        format!("min = {}\nmax = {}", truth - 6.0, truth + 40.0),
        format!("min = {}\nmax = {}", truth - 40.0, truth + 6.0),
    ];
    desk.write("plan.toml", plan("[[sweep]]\nplayer = 'regular'", &bounds.map(|it| ("money", it))));
    let mut asked = Vec::new();
    for seed in 1..=20 {
        verdicts(&desk, &format!("--games 40 --seed {seed}"));
        asked.extend(
            desk.column("out/checks.csv", &["verdict=unclear"], "games_needed")
                .iter()
                .filter_map(|it| it.parse::<u64>().ok()),
        );
    }
    asked.sort_unstable();
    assert!(asked.len() > 15 && asked[0] > 40 && asked[asked.len() - 1] <= 4000, "{asked:?}");
    let again = |seed| verdicts(&desk, &format!("--games {} --seed {seed}", asked[asked.len() / 2]));
    let settled = (100..120).flat_map(again).filter(|verdict| verdict == "pass").count();
    assert!((24..40).contains(&settled), "{settled} of 40");
}

#[test]
fn where_half_break_a_wall_is_given_between_values_that_were_played() {
    let desk = Desk::new();
    desk.ok("sweep --vary walls.sinkhole.hp=10,20,30 --player keen --games 200");
    assert_says(&desk.read("out/report.html"), &["Sinkhole HP is between 10 and 20."]);
}

#[test]
fn a_median_that_rests_on_the_last_run_at_a_wall_has_no_narrow_interval() {
    let mut incidence = Incidence::default();
    for time in 1..=152 {
        incidence.add(100 * time, if time % 16 == 0 { Fate::Broken } else { Fate::RanOut }, None);
    }
    incidence.add(24_743, Fate::Broken, None);
    let median = incidence.median();
    assert!(median.value == 24_743.0 && median.low < 15_200.0 && median.high.is_infinite(), "{median:?}");
}

#[test]
fn a_member_is_compared_only_with_itself_and_the_order_of_members_is_no_change() {
    let desk = Desk::new();
    desk.write("old.toml", "crowds.crowd.members.casual = 29");
    desk.write("new.toml", "crowds.crowd.members.casual = 90");
    desk.ok("compare old.toml new.toml --games 300 --campaigns 12 --runs 3");
    let rows = desk.rows("out/sweep/members.csv", &["design=new", "metric=money"]);
    assert!(rows.len() == 3 && rows.iter().all(|row| row.number("diff") == 0.0), "{rows:?}");
    assert!(desk.rows("out/campaign/member_milestones.csv", &["changed=true"]).is_empty());

    for (name, members) in
        [("a", "keen = 1, novice = 2, average = 3"), ("b", "average = 3, keen = 1, novice = 2")]
    {
        desk.write(&format!("{name}.toml"), format!("crowds.mix.members = {{ {members} }}"));
        desk.ok(&format!("sweep --balance {name}.toml --player mix --games 30 --out {name}"));
    }
    desk.assert_same_results("a", "b");
}

#[test]
fn a_check_that_gets_any_worse_fails_a_comparison() {
    let desk = Desk::new();
    desk.ok("sweep --player regular --games 30");
    let money = desk.row("out/summary.csv", &["metric=money"]).number("mean");
    desk.write(
        "plan.toml",
        plan("[[sweep]]\nplayer = 'regular'\ngames = 30", &[("money", format!("max = {money}"))]),
    );
    desk.write("old.toml", "money.per_run = 0");
    desk.write("new.toml", "money.per_run = 50");
    desk.exits(1, "compare old.toml new.toml --plan plan.toml");
    assert_eq!(desk.column("out/checks.csv", &[], "verdict"), ["unclear", "fail"]);
    desk.ok("compare new.toml old.toml --plan plan.toml");
}

#[test]
fn each_rank_has_its_own_run_and_payback() {
    let desk = Desk::new();
    let skill = "{ id = 'pay', cost = 9, ranks = 3, effects = [{ type = 'add_money_bonus', percent = 50 }] }";
    desk.write(
        "tree.toml",
        format!("skills = [{skill}]\nwalls = []\nmoney = {{ per_run = 100, per_line = 0, score_divisor = 100000000 }}"),
    );
    desk.ok("price --every 2 --balance tree.toml --player casual --campaigns 10");
    // Each rank adds half of 100 to a run.
    for (row, run) in desk.rows("out/prices.csv", &[]).iter().zip([2.0, 4.0, 6.0]) {
        assert_close(row.number("payback_runs"), row.number("cost") / 50.0);
        assert_eq!(row.number("run_p50"), run, "{row:?}");
    }
}

#[test]
fn a_wall_that_careers_meet_once_is_not_rare_and_long_loadouts_print_what_differs() {
    let desk = Desk::new();
    assert!(!desk.ok("campaign --player average --campaigns 10").err.contains("too few to judge"));
    let shared = "oreMagnet3,coinSeams3,refinery2,deepShaft3";
    let said = desk.ok(&format!("sweep --games 5 --skills {shared} --skills {shared},backfill1"));
    assert_says(&said.out, &["from “skills …” to “skills …,backfill1”", "  skills=…,backfill1  "]);
    assert!(
        !said.out.contains(shared)
            && !said.err.contains(shared)
            && desk.read("out/summary.csv").contains(shared)
    );
}

#[test]
fn a_few_games_or_careers_give_no_finding_that_more_would_take_back() {
    let desk = Desk::new();
    let says = |command: &str, words: &str| {
        desk.ok(command);
        desk.read("out/report.html").contains(words)
    };
    // None of three is what a share of a half gives one time in eight.
    let unbreakable = "campaign --player novice --runs 2 --set walls.hardpan.hp=900";
    assert!(!says(&format!("{unbreakable} --campaigns 3"), "breaks Hardpan"));
    assert!(says(&format!("{unbreakable} --campaigns 20"), "none of the 20 breaks Hardpan"));
}
