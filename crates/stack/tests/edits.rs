//! Whatever a file's layout, an edit changes only the bytes that it must.

use std::{fs, sync::LazyLock};

use bottomwell_balance::Layers;
use bottomwell_stack::Pending;
use bottomwell_stack::{BuiltIn, Layer, Stack, Tier};
use proptest::{
    prelude::*,
    sample::subsequence,
    test_runner::{Config, RngSeed},
};

static BUILT_IN: LazyLock<BuiltIn> =
    LazyLock::new(|| BuiltIn { layers: Layers::default(), files: &[], presets: &[] });

const KEYS: [(&str, &str); 8] = [
    ("money", "per_line"),
    ("money", "ore"),
    ("money", "coin"),
    ("timing", "round_ms"),
    ("timing", "gravity_ms"),
    ("score", "ore"),
    ("score", "coin"),
    ("walls.roots", "hp"),
];

/// How a file is written. `styles` has one for each table: dotted keys, a header, or braces.
#[derive(Clone, Debug)]
struct Layout {
    keys: Vec<(&'static str, &'static str)>,
    styles: [u8; 4],
    gap: &'static str,
    line_end: &'static str,
    has_last_line_end: bool,
}

impl Layout {
    fn text(&self, value_of: impl Fn(&(&str, &str)) -> u64) -> String {
        let tables = ["money", "timing", "score", "walls.roots"];
        let pair = |key: &(&str, &str)| format!("{}{1}={1}{2}", key.1, self.gap, value_of(key));
        let pairs = |table| self.keys.iter().filter(move |key| key.0 == table).map(pair);
        let styled =
            |style| tables.into_iter().zip(self.styles).filter(move |it| it.1 == style).map(|it| it.0);
        let mut lines = vec!["# the file".to_owned(), String::new()];
        for key in self.keys.iter().filter(|key| styled(0).any(|table| table == key.0)) {
            lines.extend([format!("# above {}", key.1), format!("{}.{} # beside", key.0, pair(key))]);
        }
        for table in styled(1) {
            lines.push(format!("{table} = {{ {} }} # braces", pairs(table).collect::<Vec<_>>().join(" , ")));
        }
        for table in styled(2) {
            lines.extend([format!("# about {table}"), format!("[ {table} ] # header")]);
            lines.extend(pairs(table).map(|pair| format!("  {pair}\t# beside")));
        }
        lines.join(self.line_end) + if self.has_last_line_end { self.line_end } else { "" }
    }
}

fn layouts() -> impl Strategy<Value = Layout> {
    let keys = subsequence(KEYS.to_vec(), 0..=KEYS.len()).prop_shuffle();
    let gap = prop::sample::select(vec!["", " ", "   "]);
    let line_end = prop::sample::select(vec!["\n", "\r\n"]);
    (keys, [0..3u8, 0..3, 0..3, 0..3], gap, line_end, any::<bool>()).prop_map(
        |(keys, styles, gap, line_end, has_last_line_end)| Layout {
            keys,
            styles,
            gap,
            line_end,
            has_last_line_end,
        },
    )
}

fn applied(before: &str, changed: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [target, change] = ["a.toml", "change.toml"].map(|name| folder.path().join(name));
    fs::write(&target, before).unwrap();
    fs::write(
        &change,
        changed.iter().map(|(table, key)| format!("{table}.{key} = 777\n")).collect::<String>(),
    )
    .unwrap();
    let stack = Stack::new(&BUILT_IN).with([Layer::files(Tier::File, &target)]);
    Pending::applying(&change, &stack).unwrap().write().unwrap();
    fs::read_to_string(target).unwrap()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(200) })]

    #[test]
    fn every_other_byte_stays(layout in layouts(), changed in subsequence(KEYS.to_vec(), 1..=4)) {
        let after = applied(&layout.text(|_| 66), &changed);
        let replaced = layout.text(|key| if changed.contains(key) { 777 } else { 66 });
        if changed.iter().all(|key| layout.keys.contains(key)) {
            prop_assert_eq!(&after, &replaced);
        }
        // New keys only add bytes, and stand between no comment and what it describes.
        let mut rest = after.chars();
        prop_assert!(replaced.chars().all(|wanted| rest.any(|it| it == wanted)), "{}", after);
        prop_assert_eq!(after.matches("777").count(), changed.len());
        let lines: Vec<_> = replaced.split(layout.line_end).collect();
        for pair in lines.windows(2).filter(|pair| pair[0].starts_with("# ab")) {
            prop_assert!(after.contains(&pair.join(layout.line_end)), "{}", after);
        }
        prop_assert_eq!(after.ends_with('\n'), replaced.ends_with('\n'));
    }
}
