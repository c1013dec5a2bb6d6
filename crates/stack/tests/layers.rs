//! The order of the layers, which of them gives a key, and where an edit to it belongs.

use std::{fs, path::PathBuf, sync::LazyLock};

use bottomwell_balance::Layers;
use bottomwell_stack::{BuiltIn, Home, Layer, Patch, Stack, Tier, hidden_tweaks};
use tempfile::TempDir;

static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(|| BuiltIn {
    layers: Layers::default(),
    files: &[("rules.toml", "")],
    presets: &[("rich", "money.per_line = 30\nmoney.per_depth = 30"), ("deep", "money.per_depth = 40")],
});

const KEY: &str = "money.per_line";

struct Files(TempDir);

impl Files {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn stack(&self, paths: &[&str], presets: &[&str]) -> Stack {
        let mut stack = Stack::new(&BUILT_IN);
        stack.add_paths(paths.iter().map(|name| self.path(name))).unwrap();
        stack.add_presets(&presets.iter().map(|&name| name.into()).collect::<Vec<_>>()).unwrap();
        stack
    }
}

fn set(tier: Tier, text: &str) -> Layer {
    Layer::patch(tier, Patch::from_flags("--set", &[text.into()]).unwrap())
}

fn per_line(stack: &Stack) -> u64 {
    stack.resolve().unwrap().rules().money.per_line
}

#[test]
fn each_tier_wins_over_those_before_it_in_whatever_order_they_are_added() {
    let mut whole = Layers::default();
    whole.set("money.per_line=20");
    let files = Files::new(&[
        ("base/a.toml", "money.per_line = 10"),
        ("whole.toml", &whole.resolve().unwrap().to_toml()),
        ("tweak.toml", "money.per_line = 40"),
    ]);
    let of_patches = [
        (Tier::Vary, 90),
        (Tier::Set, 80),
        (Tier::VariantSet, 70),
        (Tier::PlanSet, 60),
        (Tier::Proposal, 50),
    ];
    let patches = of_patches.map(|(tier, value)| set(tier, &format!("{KEY}={value}")));
    let mut stack = files.stack(&["whole.toml", "tweak.toml", "base"], &["rich"]).with(patches);
    let of_files = [(Tier::File, 40), (Tier::Preset, 30), (Tier::Folder, 10)];
    for (tier, value) in of_patches.into_iter().chain(of_files) {
        assert_eq!((stack.giver(KEY).unwrap().tier, per_line(&stack)), (tier, value));
        stack = stack.without(|layer| layer.tier == tier);
    }
    assert!(stack.giver(KEY).is_none());
}

#[test]
fn a_layer_gives_a_key_in_any_spelling_even_if_it_repeats_the_value_under_it() {
    let files = Files::new(&[("same.toml", "[money]\nperLine = 30")]);
    let stack = files.stack(&["same.toml"], &["rich"]);
    let givers = [KEY, "Money.perLine", "money.per_depth"].map(|key| stack.giver(key).unwrap().tier);
    assert_eq!(givers, [Tier::File, Tier::File, Tier::Preset]);
}

#[test]
fn none_drops_the_presets_before_it_and_a_base_may_have_its_own() {
    let files =
        Files::new(&[("base/presets/rich.toml", "money.per_line = 33"), ("base/presets/mine.toml", "")]);
    assert!(files.stack(&[], &["rich", "none", "deep"]).presets().eq(["deep"]));
    assert_eq!(per_line(&files.stack(&["base"], &["rich"])), 33);
    assert_eq!(files.stack(&["base"], &[]).preset_names(), ["deep", "mine", "rich"]);
    assert!(files.stack(&[], &["ritch"]).resolve().unwrap_err().to_string().contains("did you mean `rich`?"));
}

#[test]
fn an_edit_belongs_in_the_last_layer_that_can_hold_it() {
    let files = Files::new(&[("base/a.toml", ""), ("tweak.toml", ""), ("tree.json", r#"{"nodes": []}"#)]);
    let home = |paths, presets, key| match files.stack(paths, presets).home(key) {
        Home::Files { path, starts_as, .. } => (path, starts_as.len()),
        Home::Plan(_) => panic!("there is no plan"),
    };
    assert_eq!(home(&[], &[], KEY), ("./balance".into(), 1));
    assert_eq!(home(&["base"], &[], KEY), (files.path("base"), 0));
    assert_eq!(home(&["base"], &["deep"], KEY), (files.path("base/presets/deep.toml"), 1));
    assert_eq!(home(&["tweak.toml", "base"], &["rich"], KEY), (files.path("tweak.toml"), 0));
    assert_eq!(home(&["base", "tree.json"], &[], KEY), (files.path("base"), 0));
    assert_eq!(home(&["base", "tree.json"], &[], "skills.a.cost"), (files.path("tree.json"), 0));

    let planned = files.stack(&["base"], &[]).with([set(Tier::PlanSet, "money.per_line=5")]);
    assert!(matches!(
        [KEY, "money.per_depth"].map(|key| planned.home(key)),
        [Home::Plan(_), Home::Files { .. }]
    ));
}

#[test]
fn a_tweak_is_hidden_only_if_a_later_layer_gives_its_key_in_every_stack() {
    let files = Files::new(&[("tweak.toml", "money.per_line = 4\nmoney.per_depth = 4")]);
    let tweaked = files.stack(&["tweak.toml"], &["rich"]);
    let [by_set, by_search] =
        [Tier::Set, Tier::Proposal].map(|tier| tweaked.with([set(tier, "money.per_line=5")]));
    let [warning] = &hidden_tweaks([by_set.clone()])[..] else { panic!("there should be one warning") };
    assert!(
        warning.message().starts_with("`money.per_line` of")
            && warning.message().ends_with("--set lies over it")
    );
    assert!(hidden_tweaks([by_set, tweaked]).is_empty());
    assert!(hidden_tweaks([by_search]).is_empty());
}

#[test]
fn a_patch_means_the_same_as_a_file() {
    let flags = ["money.perLine=7", "earth.reveal=earth_clears", "timing.round_ms=1_000"].map(String::from);
    let patch = Patch::from_flags("--set", &flags).unwrap();
    let files = Files::new(&[("patch.toml", &patch.to_toml())]);
    let as_patch = files.stack(&[], &[]).with([Layer::patch(Tier::Set, patch)]);
    assert_eq!(per_line(&as_patch), 7);
    assert!(as_patch.resolve().unwrap() == files.stack(&["patch.toml"], &[]).resolve().unwrap());
}
