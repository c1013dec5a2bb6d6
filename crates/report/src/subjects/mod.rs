//! What is said of a result. Each subject builds its claims, tables and charts once, from whatever an experiment has
//! for it, and is empty if that is nothing.

mod answer;
mod audit;
mod careers;
mod changes;
mod checks;
mod earth;
mod games;
mod keys;
mod members;
mod method;
mod moved;
mod parts;
mod people;
mod prices;
mod robustness;
mod runs;
mod sensitivity;
mod skills;
mod summary;
mod tuning;
mod walls;

use bottomwell_document::Result;
use bottomwell_results::Question;
use itertools::Itertools;

pub(crate) use self::{audit::tests_of_an_audit, checks::CheckView, skills::paybacks};
pub use self::{
    changes::{NamedChange, named_changes},
    checks::sentences_of_checks,
    tuning::{lever_cells, search_account},
};
use crate::{
    blocks::{Chapter, Chart, Report, Section, Table},
    claims::Claim,
    view::{ExperimentView, ResultView},
};

/// Each subject, in the order of a page. Findings of one weight come in this order too.
fn sections<'a>(experiment: &'a ExperimentView<'a>) -> Result<Vec<Section>> {
    Ok(vec![
        audit::exploits(experiment),
        audit::dead_ends(experiment),
        audit::grinds(experiment),
        audit::rewards(experiment),
        audit::orders(experiment),
        sensitivity::section(experiment),
        keys::section(experiment),
        summary::section(experiment),
        moved::section(experiment),
        careers::section(experiment),
        robustness::section(experiment),
        skills::section(experiment),
        walls::section(experiment),
        runs::section(experiment),
        members::section(experiment),
        earth::section(experiment),
        earth::biomes(experiment),
        games::section(experiment)?,
    ])
}

/// All that is said of a result.
pub(crate) fn report<'a>(result: &'a ResultView<'a>) -> Result<Report> {
    let mut report = if result.manifest.question == Question::Playtest {
        people::report(result)?
    } else {
        of_simulations(result)?
    };
    report.chapters.push(method::chapter(result.manifest));
    for chapter in &mut report.chapters {
        chapter.sections.retain(|section| !section.is_empty());
    }
    report.chapters.retain(|chapter| !chapter.sections.is_empty());
    report.charts.retain(|chart| chart.drawing.is_some());
    let first_lines = result.manifest.warnings.iter().filter_map(|warning| warning.text.lines().next());
    report.warnings = first_lines.map(String::from).collect();
    Ok(report)
}

fn of_simulations<'a>(result: &'a ResultView<'a>) -> Result<Report> {
    let checks = CheckView::all(result);
    let mut chapters = vec![changes::chapter(result), prices::chapter(result), tuning::chapter(result)];
    for experiment in &result.experiments {
        chapters.push(chapter(result, experiment)?);
    }
    let of_experiments = &chapters[3..];
    let mut findings = method::findings(result.manifest);
    findings.extend(findings_of(&chapters));
    findings.sort_by_key(|claim| claim.weight);
    let mut charts = chapters[1].sections[0].lead.clone();
    charts.extend(checks::chart(&checks));
    charts.extend(leads(result, of_experiments));
    Ok(Report {
        title: answer::title(result, of_experiments),
        caveat: if result.manifest.has_wider_checks {
            "Played by modelled players, not people. Intervals are 95%, but wider for checks that were settled."
        } else {
            "Played by modelled players, not people. Intervals are 95%."
        },
        conclusion: answer::conclusion(result, &checks, of_experiments),
        moves: moved::of_a_comparison(result),
        findings,
        charts,
        checks: checks::claims(&checks),
        chapters,
        warnings: Vec::new(),
    })
}

fn chapter<'a>(result: &ResultView<'_>, experiment: &'a ExperimentView<'a>) -> Result<Chapter> {
    let mut sections = sections(experiment)?;
    for section in &mut sections {
        section.anchor = experiment.anchor(&section.anchor);
        // A reviewer needs the shifts, and not the whole figures of both designs.
        if result.is_comparison() && experiment.has_summary() && section.title != moved::TITLE {
            section.set_tables_aside();
        }
    }
    let (shown, all) = (experiment.listed().len(), experiment.variants.len());
    let mut preface = Section::default();
    if shown < all {
        let note = format!("Only the first {shown} of {all} variants are shown. The CSV files have all.");
        preface.tables.push(Table::default().with_note(&note));
    }
    sections.insert(0, preface);
    Ok(Chapter {
        anchor: experiment.anchor("top"),
        title: experiment.title().into(),
        size: experiment.size(),
        sections,
    })
}

/// Subject by subject. Each leads to its own section, if a page has that.
fn findings_of(chapters: &[Chapter]) -> Vec<Claim> {
    let sections =
        chapters.iter().flat_map(|chapter| chapter.sections.iter().enumerate().map(move |it| (chapter, it)));
    let mut findings = Vec::new();
    for (chapter, (_, section)) in sections.sorted_by_key(|(_, (subject, _))| *subject) {
        let anchor =
            if section.is_empty() || section.title.is_empty() { &chapter.anchor } else { &section.anchor };
        findings.extend(section.findings.iter().map(|claim| claim.clone().leading_to(anchor)));
    }
    findings
}

/// The charts that stand for each experiment. One that varies a key comes first, and then one of careers.
fn leads(result: &ResultView<'_>, chapters: &[Chapter]) -> Vec<Chart> {
    let mut in_order: Vec<_> = result.experiments.iter().zip(chapters).collect();
    in_order.sort_by_key(|(it, _)| (it.varied_keys().is_empty(), !it.has_summary(), !it.has_careers()));
    let has_a_lead = |section: &&Section| section.lead.iter().any(|chart| chart.drawing.is_some());
    let firsts = in_order.into_iter().filter_map(|(_, chapter)| chapter.sections.iter().find(has_a_lead));
    firsts.flat_map(|section| section.lead.clone()).collect()
}
