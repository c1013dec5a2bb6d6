//! Skills that are dead, run away, or are eaten by a cap.

use bottomwell_results::rows::{Context, SkillValue, SkillVerdict};

use crate::{
    data::{ExperimentView, distinct},
    words::{listed, plain},
};

const MOST_VARIANTS: usize = 4;
const MOST_NAMES: usize = 8;

pub(super) fn out_of_line(data: &ExperimentView<'_>) -> Vec<String> {
    let limits = data.experiment.kind.skill_limits();
    let valued: Vec<_> = data.variants.iter().filter(|variant| !variant.figures.skills.is_empty()).collect();
    let mut texts = Vec::new();
    for variant in valued.iter().take(MOST_VARIANTS) {
        let label = &variant.name;
        let rows = variant.judged_values();
        let skills_where = |test: &dyn Fn(&SkillValue) -> bool| {
            let names: Vec<_> =
                rows.iter().filter(|row| test(row)).map(|row| data.name_of("skills", &row.skill)).collect();
            (!names.is_empty()).then(|| listed(&names, MOST_NAMES))
        };
        let place = if rows.iter().all(|row| row.context == Context::Career) {
            "where careers buy them"
        } else {
            "if bought first"
        };
        if let Some(dead) = skills_where(&|row| row.verdict == SkillVerdict::Dead) {
            let size = plain(100.0 * limits.dead_below);
            texts.push(format!("Dead for “{label}”, adding under {size}% to repeat money {place}: {dead}."));
        }
        if let Some(runaway) = skills_where(&|row| row.verdict == SkillVerdict::Runaway) {
            let runs = limits.runaway_below;
            texts
                .push(format!("Runaway for “{label}”, paying back in under {runs} runs {place}: {runaway}."));
        }
        if let Some(unbought) = skills_where(&|row| row.purchases == Some(0)) {
            texts.push(format!("No career of “{label}” bought {unbought}, so there is no verdict on them."));
        }
        let all = variant.skill_values();
        for cap in
            distinct(all.iter().map(|row| row.capped_by.as_str())).into_iter().filter(|cap| !cap.is_empty())
        {
            let eaten =
                skills_where(&|row| all.iter().any(|it| it.skill == row.skill && it.capped_by == cap))
                    .unwrap_or_default();
            texts.push(format!("{cap} eats some or all of the effect of {eaten} for “{label}”."));
        }
    }
    if valued.len() > MOST_VARIANTS {
        texts.push(format!(
            "Only the first {MOST_VARIANTS} variants' skills are judged here; skills.csv has all."
        ));
    }
    texts
}
