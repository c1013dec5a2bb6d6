//! The experiment API, and the shape of the lab behind it.

use crate::harness::*;

#[test]
fn a_program_gets_the_data_that_the_command_does() {
    let desk = Desk::new();
    desk.write("mine/tweak.toml", "walls.roots.hp = 20");
    let shown: serde_json::Value =
        serde_json::from_str(&desk.ok("balance show --format json mine").out).unwrap();
    let loaded = bottomwell::load(desk.path("mine")).unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&loaded.to_json()).unwrap(), shown);
}

#[test]
fn each_module_uses_only_those_before_it() {
    let report = "words chart view moves claims blocks subjects render";
    let cli =
        "exit help wildcards terminal console signals command_line gate junit flags output simulate commands";
    for (folder, order) in [
        ("crates/lab/src", "limits stats play measure design store studies plan job search"),
        ("crates/report/src", report),
        ("src/cli", cli),
    ] {
        let order: Vec<_> = order.split(' ').collect();
        let mut uses = 0;
        for (name, bytes) in files(&project(folder)) {
            let module = name.split(['/', '.']).next().unwrap();
            if ["lib", "mod"].contains(&module) {
                continue;
            }
            let own =
                order.iter().position(|it| *it == module).unwrap_or_else(|| panic!("{module} has no place"));
            let code = String::from_utf8(bytes).unwrap();
            // Within a folder, `super` is that folder.
            let code = if name.contains('/') { code } else { code.replace("use super::", "use crate::") };
            for import in code.split("use crate::").skip(1).map(|rest| rest.split(';').next().unwrap()) {
                let starts = import.split([',', '{']).filter_map(|path| path.trim().split("::").next());
                for place in starts.filter_map(|start| order.iter().position(|it| *it == start)) {
                    assert!(place <= own, "{name} uses {}", order[place]);
                    uses += 1;
                }
            }
        }
        assert!(uses > 30, "only {uses} imports were seen in {folder}");
    }
}

#[test]
fn only_a_studys_own_folders_ask_which_kind_an_experiment_is() {
    let kinds = ["Sweep", "Campaign", "Rows", "Audit", "Skills", "Sensitivity", "Playtest"];
    let asks = |line: &str| {
        let is_a_pattern = |kind: &&str| {
            let Some((before, after)) = line.split_once(&format!(" Kind::{kind}")) else { return false };
            before.ends_with("let")
                || before.ends_with("==")
                || before.contains("matches!")
                || after.contains("=>")
        };
        kinds.iter().any(is_a_pattern)
    };
    let sources = ["crates", "src"].into_iter().flat_map(|folder| files(&project(folder)));
    let asking: Vec<_> = sources
        .filter(|(name, bytes)| name.ends_with(".rs") && String::from_utf8_lossy(bytes).lines().any(asks))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(
        asking,
        [
            "lab/src/studies/audit/mod.rs",
            "lab/src/studies/mod.rs",
            "report/src/subjects/audit/mod.rs",
            "report/src/subjects/sensitivity.rs",
            "report/src/subjects/skills/mod.rs",
        ]
    );
}
