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
fn each_folder_of_the_lab_uses_only_those_before_it() {
    let order = ["stats", "play", "measure", "design", "probe", "output", "job", "search"];
    let mut uses = 0;
    for (name, bytes) in files(&project("crates/lab/src")) {
        let Some((folder, _)) = name.split_once('/') else { continue };
        let own =
            order.iter().position(|it| *it == folder).unwrap_or_else(|| panic!("{folder} has no place"));
        let code = String::from_utf8(bytes).unwrap();
        for import in code.split("use crate::").skip(1).map(|rest| rest.split(';').next().unwrap()) {
            for (place, other) in
                order.iter().enumerate().filter(|(_, it)| import.contains(&format!("{it}::")))
            {
                assert!(place <= own, "{name} uses {other}");
                uses += 1;
            }
        }
    }
    assert!(uses > 50, "only {uses} imports were seen");
}
