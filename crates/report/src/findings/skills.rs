//! Skills that are traps, are dead, run away, or are eaten by a cap.

use bottomwell_results::rows::{SkillValue, SkillVerdict};
use itertools::Itertools;

use super::{Fact, Finding, Untold};
use crate::data::{ExperimentView, VariantView};

const MOST_VARIANTS: usize = 4;

pub(super) fn out_of_line<'a>(data: &'a ExperimentView<'a>) -> Vec<Finding<'a>> {
    let limits = data.experiment.kind.skill_limits();
    let valued: Vec<_> = data.judged().filter(|variant| !variant.figures.skills.is_empty()).collect();
    let mut found = Vec::new();
    for variant in valued.iter().take(MOST_VARIANTS) {
        let judged = variant.judged_values();
        let Some(context) = judged.first().map(|row| row.context) else { continue };
        // Of a comparison, only what is new is told.
        let old = data.old_side_of(variant).map(VariantView::judged_values).unwrap_or_default();
        let is_as_before = |row: &SkillValue| {
            let judgement = |it: &SkillValue| (it.verdict, it.purchases == Some(0), it.capped_by.clone());
            old.iter().any(|it| it.skill == row.skill && judgement(it) == judgement(row))
        };
        let skills_where = |test: &dyn Fn(&SkillValue) -> bool| {
            let told = judged.iter().filter(|row| test(row) && !is_as_before(row));
            let ids = told.map(|row| row.skill.as_str()).collect_vec();
            (!ids.is_empty()).then_some(ids)
        };
        let mut facts = Vec::new();
        for verdict in [SkillVerdict::Trap, SkillVerdict::Dead, SkillVerdict::Runaway] {
            facts.extend(skills_where(&|row| row.verdict == verdict).map(|skills| Fact::OutOfLine {
                skills,
                verdict,
                context,
                limits,
            }));
        }
        facts.extend(skills_where(&|row| row.purchases == Some(0)).map(Fact::Unbought));
        let all = variant.skill_values();
        for cap in all.iter().map(|row| row.capped_by.as_str()).filter(|cap| !cap.is_empty()).unique() {
            let eaten =
                skills_where(&|row| all.iter().any(|it| it.skill == row.skill && it.capped_by == cap));
            facts.extend(eaten.map(|skills| Fact::EatenByCap { skills, cap }));
        }
        found.extend(facts.into_iter().map(|fact| Finding::about(variant, fact, None)));
    }
    if valued.len() > MOST_VARIANTS {
        found.push(Finding::general(Fact::More(valued.len() - MOST_VARIANTS, Untold::Skills)));
    }
    found
}
