use bottomwell_core::{BuyError, Effect::*, Modifier, Progress, Skill, SkillTree};

use super::*;

#[test]
fn each_modifier_is_the_sum_of_skills_and_buffs_up_to_its_cap() {
    type Adding = fn(u64) -> Effect;
    let caps: [(Adding, Modifier, u64); 13] = [
        (|rows| AddDeepShaftRows { rows }, Modifier::DeepShaftRows, 3),
        (|points| AddOreWeight { points }, Modifier::OreWeight, 6),
        (|points| AddCoinWeight { points }, Modifier::CoinWeight, 3),
        (|points| AddOreScoreValue { points }, Modifier::OreScore, 50),
        (|points| AddCoinScoreValue { points }, Modifier::CoinScore, 120),
        (|points| AddOreMoneyValue { points }, Modifier::OreMoney, 2),
        (|points| AddCoinMoneyValue { points }, Modifier::CoinMoney, 6),
        (|basis_points| AddHolePatchChanceBp { basis_points }, Modifier::HolePatchBp, 10_000),
        (|basis_points| AddHoleAlignChanceBp { basis_points }, Modifier::HoleAlignBp, 10_000),
        (|bonus| AddScoreBonus { bonus }, Modifier::LineScore, 1000),
        (|seconds| AddRoundTimeSeconds { seconds }, Modifier::RoundSeconds, 120),
        (|percent| FasterGravity { percent }, Modifier::GravityPercent, 95),
        (|points| AddWallDamage { points }, Modifier::WallDamage, 10),
    ];
    for (effect, modifier, cap) in caps {
        let value = |buff| {
            let mut loadout = Loadout::default();
            (loadout.effects, loadout.buffs) = (vec![effect(cap - 1), Effect::None], vec![effect(buff)]);
            Setup::new(&rules().check().unwrap(), loadout, 0).modifiers().get(modifier)
        };
        assert_eq!([0, 1, 2, u64::MAX].map(value), [cap - 1, cap, cap, cap], "{modifier:?}");
    }
}

fn tree() -> SkillTree {
    let nodes = [("start", 0, &[][..]), ("a", 10, &["start"]), ("b", 20, &["start"]), ("c", 30, &["a", "b"])];
    SkillTree::new(
        nodes
            .map(|(id, cost, requires)| Skill::new(id, cost, requires, &[AddWallDamage { points: cost }]))
            .into(),
    )
    .unwrap()
}

#[test]
fn a_skill_needs_all_its_prerequisites_and_its_whole_price() {
    let (tree, mut progress) = (tree(), Progress::default());
    progress.money = 59;
    let tries = ["x", "start", "a", "a", "c", "b", "c"].map(|id| progress.buy(&tree, id).err());
    let (needs_b, short) = (Some(BuyError::Requires("b".into())), Some(BuyError::Short(1)));
    assert_eq!(
        tries,
        [
            Some(BuyError::Unknown),
            Some(BuyError::Owned),
            Option::None,
            Some(BuyError::Owned),
            needs_b,
            Option::None,
            short
        ]
    );
    assert_eq!((progress.money, progress.loadout(&tree).uncapped().wall_damage), (29, 30));
    progress.money = 30;
    assert_eq!((progress.buy(&tree, "c"), progress.money, progress.for_sale(&tree).len()), (Ok(()), 0, 0));
}

#[test]
fn prerequisites_come_along_in_order() {
    let tree = tree();
    assert_eq!(
        tree.with_prerequisites(["c"]).iter().map(|skill| &skill.id).collect::<Vec<_>>(),
        ["start", "a", "b", "c"]
    );
}

#[test]
fn a_tree_is_refused_for_twins_missing_prerequisites_and_cycles_all_at_once() {
    let nodes = [("a", &["b"][..]), ("b", &["a"]), ("c", &["gone"]), ("c", &[])];
    let refused =
        SkillTree::new(nodes.map(|(id, requires)| Skill::new(id, 1, requires, &[])).into()).unwrap_err();
    let paths: Vec<_> = refused.problems().iter().map(|problem| problem.path.join(".")).collect();
    assert_eq!(paths, ["nodes.3.id", "nodes.2.requires.0", "nodes.0.requires"]);
    assert!(refused.to_string().contains("a -> b -> a"));
}
