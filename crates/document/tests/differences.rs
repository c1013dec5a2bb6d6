//! The one comparison of two sets of data.

use bottomwell_document::{differences, key_of, paths_to_rewrite, pointer_of};
use serde_json::{Value as Json, json};

fn in_words(old: &Json, new: &Json) -> Vec<String> {
    let text = |value: Option<&Json>| value.map_or("absent".into(), Json::to_string);
    differences(old, new)
        .iter()
        .map(|it| format!("{}: {} {}", it.key(), text(it.old), text(it.new)))
        .collect()
}

#[test]
fn entries_are_matched_by_id_wherever_they_stand() {
    let old = json!({ "walls": [{ "id": "a", "hp": 1 }, { "id": "b", "hp": 2 }] });
    let new = json!({ "walls": [{ "id": "b", "hp": 3 }] });
    assert_eq!(in_words(&old, &new), ["walls.a.id: \"a\" absent", "walls.a.hp: 1 absent", "walls.b.hp: 2 3"]);
    assert_eq!(pointer_of(&differences(&old, &new)[2].path), "/walls/0/hp");
}

#[test]
fn entries_without_ids_are_matched_by_position() {
    assert_eq!(in_words(&json!({ "a": [5, 6] }), &json!({ "a": [5, 7, 8] })), ["a.1: 6 7", "a.2: absent 8"]);
    assert_eq!(in_words(&json!({}), &json!({ "a": [] })), ["a: absent []"]);
}

#[test]
fn the_order_of_a_list_is_a_difference_and_the_order_of_keys_is_none() {
    let old = json!([{ "id": "a" }, { "id": "b" }]);
    let new = json!([{ "id": "b" }, { "id": "a" }]);
    assert!(matches!(&differences(&old, &new)[..], [only] if only.is_of_order()));
    assert_eq!(in_words(&json!({ "a": 1, "b": 2, "c": 3 }), &json!({ "b": 2, "a": 1, "c": 4 })), ["c: 3 4"]);
}

#[test]
fn a_table_that_is_not_alike_is_rewritten_whole_and_once() {
    let old = json!({ "hp": 1, "mode": { "type": "x", "rows": 1 } });
    let new = json!({ "hp": 2, "mode": { "type": "y", "events": 4 } });
    let paths = paths_to_rewrite(&old, &new, |old, new| old["type"] == new["type"]);
    assert_eq!(paths.iter().map(|path| key_of(path)).collect::<Vec<_>>(), ["hp", "mode"]);
}
