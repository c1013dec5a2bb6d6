//! The commands in the docs, run as a reader would.
//!
//! In a `sh` block, each line that starts with `bottomwell` is run, and must exit 0 or as its
//! `# exits N` says. A block marked `slow` is run only by the ignored test, and one marked
//! `by-hand` never. A block marked `file=NAME` is saved under that name first.

use crate::harness::*;

const GUIDE: &str = "docs/guide.md";

fn pages() -> Vec<(String, String)> {
    let docs = files(&project("docs"))
        .into_keys()
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"));
    docs.chain(["README.md".into()])
        .map(|name| (std::fs::read_to_string(project(&name)).unwrap().replace('\r', ""), name))
        .collect()
}

fn run_line(desk: &Desk, line: &str) {
    let (command, comment) = line.split_once(" #").unwrap_or((line, ""));
    let (command, file) =
        command.split_once(" > ").map_or((command, None), |(command, file)| (command, Some(file.trim())));
    let code = comment.split_once("exits ").map_or(0, |(_, code)| code[..1].parse().unwrap());
    let said = desk.exits(code, &command.replace(" --open", ""));
    file.into_iter().for_each(|file| desk.write(file, &said.out));
}

fn run_pages(pages: Vec<(String, String)>, slow: bool) -> usize {
    let mut count = 0;
    for (page, _) in pages {
        let desk = Desk::with(&["balance", "plans", "replays"]);
        for (info, body) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
        {
            if let Some((_, name)) = info.split_once("file=") {
                desk.write(name, body);
            } else if info == "sh" || (slow && info == "sh slow") {
                let body = body.replace("\\\n", " ").replace("cargo run --", "bottomwell");
                count += body
                    .lines()
                    .filter_map(|line| line.strip_prefix("bottomwell "))
                    .map(|line| run_line(&desk, line))
                    .count();
            }
        }
    }
    count
}

#[test]
fn the_quick_commands_work() {
    assert!(run_pages(pages().into_iter().filter(|(_, name)| name != GUIDE).collect(), false) > 20);
}

#[test]
fn the_guides_commands_work() {
    assert!(run_pages(pages().into_iter().filter(|(_, name)| name == GUIDE).collect(), false) > 10);
}

#[test]
#[ignore = "slow: full-size experiments"]
fn all_commands_work() {
    assert!(run_pages(pages(), true) > 30);
}

#[test]
fn the_readmes_first_screen_shows_what_its_example_gives() {
    let text = |name| std::fs::read_to_string(project(name)).unwrap();
    let (readme, example) = (text("README.md"), text("examples/what_if.rs"));
    let block = |kind| readme.split_once(&format!("```{kind}\n")).unwrap().1.split_once("```").unwrap().0;
    assert!(block("rust").lines().all(|line| example.contains(line)));

    let desk = Desk::new();
    desk.ok("sweep --vary walls.roots.hp=14,28");
    let (header, shown) = block("csv").split_once('\n').unwrap();
    let in_brief = |row: &Row| header.split(',').map(|column| row.text(column)).collect::<Vec<_>>().join(",");
    let first_rows: Vec<_> = desk.rows("out/games.csv", &[]).iter().take(4).map(in_brief).collect();
    assert_eq!(first_rows, shown.lines().collect::<Vec<_>>());
    let money = &desk.rows("out/summary.csv", &["metric=money", "walls.roots.hp=28"])[0];
    let [change, low, high] =
        ["diff", "diff_ci_low", "diff_ci_high"].map(|it| money.text(it).parse::<f64>().unwrap());
    assert_says(block("rust"), &[&format!("// {change:+.1} ({low:+.1} to {high:+.1})")]);
}

#[test]
fn links_lead_somewhere() {
    for (page, name) in pages() {
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { project(&name) } else { project(&name).with_file_name(file) };
            assert!(target.exists(), "{name} links to {link}");
            let has_heading =
                || std::fs::read_to_string(&target).unwrap().lines().any(|it| anchor(it) == heading);
            assert!(heading.is_empty() || has_heading(), "{name} links to {link}");
        }
    }
}

#[test]
fn the_manual_has_one_word_for_each_thing() {
    for (page, name) in pages() {
        let prose: String =
            page.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2)).collect();
        for word in prose.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
            assert!(
                !["campaign", "campaigns", "base", "tweak", "tweaks"].contains(&word),
                "{name} says {word}"
            );
        }
    }
}

/// What GitHub calls a line of Markdown in links, if it is a heading.
fn anchor(line: &str) -> String {
    let title = line.strip_prefix('#').unwrap_or_default().trim_start_matches(['#', ' ']).to_lowercase();
    title.chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c)).collect::<String>().replace(' ', "-")
}

#[test]
fn every_table_and_column_is_documented() {
    let (desk, page) = (Desk::new(), std::fs::read_to_string(project("docs/results.md")).unwrap());
    desk.write("plan.toml", "preset = 'frontier'\n[[campaign]]\ncampaigns = 2\nruns = 2\nplayer = ['crowd']\nvalue_skills = true\n[[skills]]\ngames = 2",
    );
    desk.ok("run plan.toml --out out/plan");
    desk.ok("sensitivity --games 2 --keys money --out out/sensitivity");
    desk.write("bare.toml", "walls = []\nskills = []\ntiming.round_ms = 2000\nmoney.per_run = 1");
    desk.ok(
        "campaign --campaigns 2 --runs 2 --robustness --set players.casual.patience_min=1 --out out/ways",
    );
    desk.judges("audit --balance bare.toml --runs 1 --campaigns 2 --out out/audit");
    desk.ok("replay record --runs 2 --out career.json");
    desk.ok("replay stats out/plan/campaign/samples career.json --out out/stats");
    let tables: Vec<_> =
        files(&desk.path("out")).into_iter().filter(|(name, _)| name.ends_with(".csv")).collect();
    assert!(tables.len() > 10);
    for (name, bytes) in tables {
        let header = str::from_utf8(&bytes).unwrap().lines().next().unwrap();
        let heading = format!("`{}`", name.rsplit('/').next().unwrap());
        // The models' habits have the columns of the people's.
        let heading = heading.replace("model_habits", "habits");
        let row = page.lines().find(|line| line.starts_with(&format!("| {heading}")));
        let section = row.or_else(|| page.split("\n### ").find(|section| section.starts_with(&heading)));
        let section = section.unwrap_or_else(|| panic!("nothing on {heading}"));
        let like = section
            .split_once("then as ")
            .map(|(_, other)| other.split(',').next().unwrap().trim_end_matches(" |"));
        let like = like.and_then(|other| page.lines().find(|line| line.starts_with(&format!("| {other}"))));
        let section = [section, like.unwrap_or_default()].concat();
        for word in header.split(',').filter(|it| !["variant", "player", "skills", "policy"].contains(it)) {
            let wanted = match word.strip_suffix("_ci_low").or(word.strip_suffix("_ci_high")) {
                Some(column) => format!("`{column}`†"),
                None => format!("`{word}`"),
            };
            assert!(section.contains(&wanted), "{wanted} of {name}");
        }
    }
}
