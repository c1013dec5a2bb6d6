//! Skills that are dead, run away, or are eaten by a cap.

use bottomwell_results::{
    Kind,
    rows::{SkillValue, SkillVerdict},
};

use crate::{
    data::{Data, distinct},
    words::{listed, plain},
};

const MOST_VARIANTS: usize = 4;
const MOST_NAMES: usize = 8;

pub(super) fn out_of_line(data: &Data<'_>) -> Vec<String> {
    let Kind::Skills { dead_below, runaway_below } = data.experiment.kind else { return Vec::new() };
    let mut texts = Vec::new();
    for variant in data.variants.iter().take(MOST_VARIANTS) {
        let label = &variant.label;
        let rows = variant.skill_values();
        // The skills whose values in all contexts pass a test, in words.
        let skills_where = |test: &dyn Fn(&[&SkillValue]) -> bool| {
            let skills = rows.chunk_by(|a, b| a.skill == b.skill).filter(|contexts| test(contexts));
            let names: Vec<_> = skills.map(|contexts| data.name_of("skills", &contexts[0].skill)).collect();
            (!names.is_empty()).then(|| listed(&names, MOST_NAMES))
        };
        if let Some(dead) =
            skills_where(&|contexts| contexts.iter().all(|row| row.verdict == SkillVerdict::Dead))
        {
            let size = plain(100.0 * dead_below);
            texts.push(format!("Dead for “{label}”, adding under {size}% to repeat money whether bought first or last: {dead}."));
        }
        if let Some(runaway) =
            skills_where(&|contexts| contexts.iter().any(|row| row.verdict == SkillVerdict::Runaway))
        {
            texts.push(format!(
                "Runaway for “{label}”, paying back in under {runaway_below} runs: {runaway}."
            ));
        }
        for cap in
            distinct(rows.iter().map(|row| row.capped_by.as_str())).into_iter().filter(|cap| !cap.is_empty())
        {
            let eaten =
                skills_where(&|contexts| contexts.iter().any(|row| row.capped_by == cap)).unwrap_or_default();
            texts.push(format!("{cap} eats some or all of the effect of {eaten} for “{label}”."));
        }
    }
    if data.variants.len() > MOST_VARIANTS {
        texts.push(format!(
            "Only the first {MOST_VARIANTS} variants' skills are judged here; skills.csv has all."
        ));
    }
    texts
}
