//! What holds of the words of any claim.

use serde_json::Value as Json;

use super::claim::{Claim, items, number, text};

/// Each number that stands alone in some words, how far rounding may have moved it, and the words after it.
fn numbers_in(words: &str) -> Vec<(f64, f64, &str)> {
    let mut found = Vec::new();
    let mut rest = words;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let tail = &rest[start..];
        let end = tail.find(|c: char| !c.is_ascii_digit() && !".,".contains(c)).unwrap_or(tail.len());
        let digits = tail[..end].trim_end_matches(['.', ',']);
        let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        if !rest[..start].ends_with(char::is_alphabetic)
            && let Ok(value) = digits.replace(',', "").parse()
        {
            found.push((value, 0.5001 * 0.1f64.powi(places as i32), &tail[digits.len()..]));
        }
        rest = &tail[end..];
    }
    found
}

/// Each number in some JSON, in its texts too, and the length of each list.
fn figures_in(json: &Json, numbers: &mut Vec<f64>, lengths: &mut Vec<f64>) {
    match json {
        Json::Number(_) => numbers.push(number(json).abs()),
        Json::String(words) => numbers.extend(numbers_in(words).iter().map(|it| it.0)),
        Json::Array(list) => {
            lengths.push(list.len() as f64);
            list.iter().for_each(|it| figures_in(it, numbers, lengths));
        }
        Json::Object(fields) => {
            let own = fields.iter().filter(|(key, _)| !["text", "cases"].contains(&key.as_str()));
            own.for_each(|(_, it)| figures_in(it, numbers, lengths));
        }
        Json::Null | Json::Bool(_) => {}
    }
}

/// Each number in its words is one of its figures, in the unit that follows it.
pub(super) fn has_only_its_own_figures(claim: &Claim<'_>) {
    let (mut numbers, mut lengths) = (Vec::new(), Vec::new());
    figures_in(claim.json, &mut numbers, &mut lengths);
    // A tally names its total.
    numbers.push(["fail", "unclear", "pass"].iter().map(|it| number(&claim.figures[it])).sum());
    for (said, rounding, after) in numbers_in(claim.text) {
        let factors: &[f64] = match after {
            _ if after.starts_with('%') || after.starts_with(" points") || after.starts_with(" to ") => {
                &[1.0, 100.0]
            }
            _ if after.starts_with(" s") || after.starts_with(" min") => &[1.0, 1e-3, 1.0 / 60_000.0],
            _ => &[1.0],
        };
        // A share is never rounded to all or nothing.
        let rounding = if after.starts_with('%') && [0.1, 99.9].contains(&said) { 0.1 } else { rounding };
        let is_a_figure =
            numbers.iter().any(|it| factors.iter().any(|factor| (it * factor - said).abs() <= rounding));
        let is_the_rest_of_a_list = after.starts_with(" more") && lengths.iter().any(|length| *length > said);
        claim.holds(is_a_figure || is_the_rest_of_a_list);
    }
    let is_spelt_badly = ["NaN", " inf", "  ", " 1 times", "at most 0%", "..", " ,", " ."]
        .iter()
        .any(|it| claim.text.contains(it));
    claim.holds(!is_spelt_badly && (claim.text.ends_with('.') || claim.json["cases"].is_array()));
}

/// A claim about some play says how long that was, and who played if that was one player.
pub(super) fn names_its_scope(claim: &Claim<'_>) {
    let follows_another =
        claim.text.starts_with("In these careers") || claim.text.starts_with("The rhythm has no place");
    if !claim.variant.is_empty() {
        claim.holds(claim.each_variant().len() == 1);
    }
    for units in ["runs", "minutes"] {
        let Some(count) = claim.json[units].as_u64().filter(|_| !follows_another) else { continue };
        let is_a_career = |it: &Json| it["unit"]["career"][units] == count || it["kind"][units] == count;
        if claim.stored().any(is_a_career) {
            claim.says_if(true, &format!("careers of {count} {}", units.trim_end_matches('s')));
        } else {
            claim.holds(
                count == 1
                    && claim.stored().any(|it| it["unit"] == "game")
                    && claim.text.contains("single runs"),
            );
        }
    }
    if !claim.member.is_empty() {
        claim.holds(claim.text.starts_with(&format!("In the {} player’s", claim.member)));
    }
}

/// The terminal and the page have all the findings, in their order.
pub(super) fn are_in_order(findings: &Json, terminal: &str, page: &str) {
    let page = page.split("id=\"findings\"").nth(1).unwrap().replace("<code>", "`").replace("</code>", "`");
    let page = page.replace("&gt;", ">").replace("&lt;", "<").replace("&quot;", "\"");
    for mut rest in [terminal, &page] {
        for finding in items(findings).iter().map(|it| text(&it["text"])) {
            rest = rest
                .split_once(finding)
                .unwrap_or_else(|| panic!("{finding:?} is missing, or out of order"))
                .1;
        }
    }
}
