//! Which data lies over which, and where a designer's work on a preset is kept.

use crate::harness::*;

fn shown(desk: &Desk, flags: &str) -> String {
    desk.ok(&format!("balance show --format csv {flags}")).out
}

#[test]
fn a_tweak_lies_over_the_nearest_folder_and_over_a_preset() {
    let desk = Desk::new();
    desk.write("balance/rules.toml", "earth.stone = 17\nmoney.per_run = 1");
    desk.write("tweak.toml", "money.per_run = 77");
    assert_says(&shown(&desk, "--balance tweak.toml"), &["earth.stone,17", "money.per_run,77"]);
    assert_says(
        &shown(&desk, "--balance tweak.toml --preset frontier"),
        &["money.per_run,77", "biomes.clay"],
    );
    desk.write("other/rules.toml", "");
    assert_eq!(shown(&desk, "--balance other"), shown(&Desk::new(), ""));
}

#[test]
fn the_nearest_folder_is_looked_for_up_to_the_top_of_the_work_tree_only() {
    let desk = Desk::new();
    desk.write("balance/rules.toml", "earth.stone = 17");
    desk.write("plans/deep/note.txt", "");
    let is_used = || {
        let output =
            desk.command("balance show --format csv").current_dir(desk.path("plans/deep")).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap().contains("earth.stone,17")
    };
    assert!(!is_used());
    desk.write(".git/HEAD", "");
    assert!(is_used());
    desk.write("plans/.git", "gitdir: elsewhere");
    assert!(!is_used());
}

#[test]
fn none_drops_every_preset_before_it_in_flags_and_in_plans() {
    let desk = Desk::new();
    assert_eq!(shown(&desk, "--preset frontier --preset none"), shown(&desk, ""));
    desk.write("plan.toml", "preset = ['frontier', 'none', 'arcade', 'classic']\nsweep = [{ games = 2 }]");
    assert_says(&desk.ok("run plan.toml").err, &["data: built-in data + preset arcade + preset classic\n"]);
    assert_says(&desk.ok("run plan.toml --preset none").err, &["data: built-in data\n"]);
}

#[test]
fn a_tweak_that_no_variant_plays_is_warned_of_with_the_layer_that_hides_it() {
    let desk = Desk::new();
    desk.write("tweak.toml", "money.per_line = 7");
    desk.write("own.toml", "money.per_line = 8");
    let said = |flags: &str| desk.ok(&format!("sweep --games 2 --balance tweak.toml {flags}")).err;
    assert_says(
        &said("--set money.per_line=2"),
        &["`money.per_line` of tweak.toml is not played: --set", "tweak.toml:1"],
    );
    assert_says(&said("--vary money.per_line=2,3"), &["is not played: `vary`"]);
    assert_says(&said("--balance own.toml"), &["is not played: own.toml"]);
    assert!(!said("--variant a --variant b=own.toml").contains("not played"));
}

#[test]
fn what_was_tuned_under_a_preset_is_applied_to_that_preset() {
    let desk = Desk::new();
    desk.ok("balance init");
    let before = files(&desk.path("balance"));
    let plan = "preset = 'frontier'\nsweep = [{ games = 30 }]\ncheck = [{ metric = 'money_per_run', min = 300 }]\n\
                tune = { 'money.per_run' = [100, 500] }";
    desk.write("plan.toml", plan);
    desk.exits(1, "run plan.toml");
    desk.ok(&printed_command(&desk.ok("tune plan.toml --out tuned").out));
    assert_says(&desk.ok("balance apply tuned/tuned.toml").out, &["wrote balance/presets/frontier.toml"]);
    desk.ok("run plan.toml");
    let after = files(&desk.path("balance"));
    assert!(after.keys().filter(|name| before[*name] != after[*name]).eq(["presets/frontier.toml"]));

    desk.ok("balance init first");
    assert_says(
        &desk.exits(1, "balance diff first balance").out,
        &["preset frontier: money.per_run:", "-> 500"],
    );
    let compare = "compare first balance --games 30 --campaigns 2 --runs 2";
    assert_says(&desk.ok(compare).err, &["the preset `frontier` differs too, but is not played"]);
    desk.ok(&format!("{compare} --preset frontier"));
    assert_eq!(desk.column("out/changes.csv", &["key=money.per_run"], "new"), ["500"]);
}

#[test]
fn a_preset_that_a_folder_lacks_starts_from_ours() {
    let desk = Desk::new();
    desk.write("mine/rules.toml", "");
    desk.write("edit.toml", "biomes.clay.from_row = 7");
    desk.refuses("balance apply edit.toml --to mine --preset fronter", &["did you mean `frontier`?"]);
    desk.ok("balance apply edit.toml --to mine --preset frontier");
    assert_eq!(shown(&desk, "mine --preset frontier"), shown(&desk, "edit.toml --preset frontier"));
    assert_eq!(desk.read("mine/rules.toml"), "");
}

#[test]
fn giving_a_built_in_player_its_own_value_changes_nothing_and_applying_one_key_changes_only_that() {
    let desk = Desk::new();
    let built_in = shown(&desk, "");
    desk.write("same.toml", "[players.regular]\npps = 1.21");
    assert_eq!(shown(&desk, "same.toml"), built_in);
    desk.ok("balance init");
    desk.write("slow.toml", "[players.regular]\npps = 1.1");
    desk.ok("balance apply slow.toml");
    assert_eq!(shown(&desk, ""), built_in.replace("players.regular.pps,1.21", "players.regular.pps,1.1"));
}

#[test]
fn validating_a_folder_warns_of_a_mistake_in_a_preset_of_its_own() {
    let desk = Desk::new();
    desk.ok("balance init");
    desk.ok("balance validate --strict");
    desk.write("balance/presets/mine.toml", "walls.roots.hp = 0");
    desk.refuses("balance validate --strict", &["the preset `mine` has a mistake"]);
    desk.refuses("balance validate --preset mine", &["mine.toml:1"]);
}

#[test]
fn an_edit_of_a_whole_file_is_played_over_its_preset_and_one_that_would_undo_the_preset_is_refused() {
    let desk = Desk::new();
    for format in ["csv", "toml", "json"] {
        let export = |flags: &str| desk.ok(&format!("balance show --format {format} {flags}")).out;
        desk.write(&format!("edited.{format}"), export("--preset frontier --set walls.hardpan.hp=500"));
        let played = shown(&desk, &format!("--preset frontier --balance edited.{format}"));
        assert_eq!(played, shown(&desk, "--preset frontier --set walls.hardpan.hp=500"));

        desk.write(&format!("base/plain.{format}"), export(""));
        let line = format!("sweep --preset frontier --balance base/plain.{format}");
        desk.refuses(
            &line,
            &["would undo the preset `frontier`", "move it into a folder", "balance show --preset frontier"],
        );
    }
    assert_eq!(shown(&desk, "--preset frontier --balance base"), shown(&desk, "--preset frontier"));
}

#[test]
fn a_file_means_the_same_to_compare_as_to_run() {
    let desk = Desk::new();
    desk.write("balance/rules.toml", "money.per_line = 2");
    desk.write("t.toml", "walls.hardpan.hp = 500");
    let check = "check = [{ metric = 'walls.hardpan.break_rate', min = 0.5 }]";
    desk.write(
        "p.toml",
        format!("preset = 'frontier'\nsweep = [{{ games = 40, player = 'keen' }}]\n{check}"),
    );
    desk.exits(1, "run p.toml --balance t.toml --out run");
    assert_says(&desk.exits(1, "compare balance t.toml --plan p.toml").out, &["1 check got worse"]);
    let pay = |folder: &str, only: &[&str]| desk.column(&format!("{folder}/sweep/games.csv"), only, "money");
    assert_eq!(pay("out", &["design=new"]), pay("run", &[]));
}

#[test]
fn a_change_that_breaks_a_preset_is_told_when_it_is_applied_and_when_it_is_validated() {
    let desk = Desk::new();
    desk.ok("balance init balance");
    desk.write("balance/presets/mine.toml", "walls.sinkhole.hp = 3");
    desk.write("change.toml", "walls.sinkhole = 'removed'");
    assert_says(&desk.ok("balance apply change.toml").err, &["`mine`", "`frontier`"]);
    assert!(!shown(&desk, "").contains("sinkhole"));
    assert_says(
        &desk.exits(2, "balance validate --strict").err,
        &["the preset `mine` has a mistake", "`frontier`"],
    );
}

#[test]
fn an_empty_file_is_a_warning_for_the_command_and_for_a_program() {
    let desk = Desk::new();
    desk.write("balance/rules.toml", "");
    desk.refuses("balance validate --strict", &["rules.toml", "empty"]);
    let warnings = bottomwell::load(desk.path("balance")).unwrap().warnings().to_vec();
    assert_says(&format!("{warnings:?}"), &["rules.toml", "empty"]);
}
