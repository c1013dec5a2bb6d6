//! The careers that people sent back, and how they stand beside the crowd's.
//!
//! Each person is a variant. The samples are unequal and unpaired, so a career is not set against one of the crowd's,
//! but against the band of all of them.

mod crowd;
mod games;
mod recordings;

use std::sync::Arc;

use bottomwell_document::{Result, bail};
use bottomwell_people::SentCareer;
use bottomwell_results::{
    Figures, Kind, Table,
    rows::{CareerEvents, CareerRun, CareerSummary, PassedUp, PlayedDesign, Remark, Surprise},
    skill_name, wall_name,
};
use itertools::Itertools;

use self::crowd::{Band, Crowd};
pub use self::recordings::Recordings;
use crate::{
    design::{Analysis, Experiment, Remarks, Request, Study, Terms},
    measure::figures_of_careers,
    play::{Batch, Harness, Lineup, Moment, Number, Run, SampleUnit, Variant, in_minutes},
};

/// The crowd plays no more designs than this.
const MAX_DESIGNS_MODELLED: usize = 20;
/// The last runs of no more careers than this are kept.
const MAX_LAST_RUNS: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Playtest {
    /// For each design that was played.
    crowds: Vec<Variant>,
    /// For each variant. Those of one design come together.
    people: Vec<Person>,
}

#[derive(Debug)]
struct Person {
    design: usize,
    careers: Vec<Arc<SentCareer>>,
}

impl Study for Playtest {
    fn kind(&self) -> Kind {
        Kind::Playtest
    }

    fn terms(&self) -> Terms {
        Terms::of(SampleUnit::CAREER)
    }

    fn tables(&self, _: &Experiment) -> Vec<Table> {
        use Table::*;
        vec![
            Milestones,
            Economy,
            Clock,
            Careers,
            CareerEvents,
            CareerSummary,
            Surprises,
            Remarks,
            Designs,
            PassedUp,
        ]
    }

    fn analysis<'a>(&'a self, request: Request<'a>) -> Result<Box<dyn Analysis + 'a>> {
        let variants = &request.experiment.variants;
        if variants.len() != self.people.len() {
            bail!("recorded careers cannot be played again");
        }
        Ok(Box::new(Careers { playtest: self, variants, careers: vec![Vec::new(); variants.len()] }))
    }
}

struct Careers<'a> {
    playtest: &'a Playtest,
    variants: &'a [Variant],
    /// For each variant, the runs of each of its careers.
    careers: Vec<Vec<Vec<Run>>>,
}

impl Analysis for Careers<'_> {
    fn variants(&self) -> &[Variant] {
        self.variants
    }

    fn add(&mut self, _: &Lineup<'_>, batch: &Batch) {
        for (_, cells) in batch.units() {
            for (careers, played) in
                self.careers.iter_mut().zip(cells).filter(|(_, played)| !played.runs.is_empty())
            {
                careers.push(played.runs.clone());
            }
        }
    }

    fn figures(&self) -> Vec<Figures> {
        let own = self.variants.iter().zip(&self.careers);
        own.map(|(variant, careers)| figures_of_careers(variant, careers.iter().map(Vec::as_slice))).collect()
    }

    fn finish(&self, harness: &Harness<'_>, _: &mut Remarks) -> Result<Vec<Figures>> {
        let Playtest { crowds, people } = self.playtest;
        let mut all = self.figures();
        let mut careers_so_far = 0;
        for (design, models) in crowds.iter().enumerate() {
            let own = people.iter().positions(|person| person.design == design).collect_vec();
            let careers = own.iter().flat_map(|&person| &self.careers[person]).collect_vec();
            let crowd = if design < MAX_DESIGNS_MODELLED {
                Crowd::play(models, careers.iter().map(|runs| runs.len()).max().unwrap_or(0), harness)?
            } else {
                Crowd::absent(format!("it plays only the first {MAX_DESIGNS_MODELLED} designs"))
            };
            let (bands, passed_up) = (crowd.earnings(), passed_up(models, &careers));
            let about = PlayedDesign {
                design: design as u64 + 1,
                difference: difference(&people[0].careers[0], &people[own[0]].careers[0]),
                shortfall: crowd.shortfall.clone(),
            };
            for person in own {
                let (variant, figures) = (&self.variants[person], &mut all[person]);
                (figures.designs, figures.passed_up) = (vec![about.clone()], passed_up.clone());
                for (nth, (sent, runs)) in (1..).zip(people[person].careers.iter().zip(&self.careers[person]))
                {
                    let is_only = self.careers[person].len() == 1;
                    let name =
                        if is_only { variant.label.clone() } else { format!("{} ({nth})", variant.label) };
                    let mut summary =
                        CareerSummary { name, ..add_career(figures, variant, sent, runs, &crowd, &bands) };
                    careers_so_far += 1;
                    if careers_so_far <= MAX_LAST_RUNS {
                        summary.last_run = format!("last_runs/{careers_so_far}.json");
                        figures
                            .replays
                            .push((summary.last_run.clone(), sent.career.run(runs.len() as u64)?.to_json()));
                    }
                    figures.career_summary.push(summary);
                }
            }
        }
        Ok(all)
    }
}

/// Adds the rows of one career to its variant's, and gives its summary.
fn add_career(
    figures: &mut Figures,
    variant: &Variant,
    sent: &SentCareer,
    runs: &[Run],
    crowd: &Crowd,
    bands: &[Band],
) -> CareerSummary {
    let (design, file) = (&variant.balance, sent.place());
    let name_of = |wall: &usize| wall_name(design, &design.rules().walls[*wall].id);
    let mut unbroken = variant.standing_walls().to_vec();
    for (index, (run, as_recorded)) in runs.iter().zip(sent.career.runs()).enumerate() {
        let band = bands.get(index);
        figures.careers.push(CareerRun {
            career: sent.career.id.clone(),
            run: index as u64 + 1,
            money: run.numbers[Number::Money],
            earned: run.career.earned,
            wallet: run.career.wallet,
            bought: as_recorded.bought.join("+"),
            pause_ms: as_recorded.pause_ms,
            crowd_earned_low: band.map(|band| band.low),
            crowd_earned_p50: band.map(|band| band.middle),
            crowd_earned_high: band.map(|band| band.high),
            file: file.clone(),
        });
        figures.career_events.push(CareerEvents {
            file: file.clone(),
            run: index as u64 + 1,
            end: run.end.name().into(),
            depth: run.numbers[Number::Depth],
            new_wall: unbroken
                .extract_if(.., |wall| run.breaks(*wall))
                .last()
                .as_ref()
                .map(name_of)
                .unwrap_or_default(),
            new_skills: as_recorded.bought.iter().map(|id| skill_name(design, id)).join(", "),
        });
    }
    let lines = sent.remarks.iter().flat_map(|remark| remark.lines()).filter(|line| !line.trim().is_empty());
    figures.remarks.extend(lines.map(|line| Remark { file: file.clone(), remark: line.into() }));
    let (surprises, surprise_rate) = crowd.surprises(variant, runs);
    figures
        .surprises
        .extend(surprises.into_iter().map(|surprise| Surprise { file: file.clone(), ..surprise }));

    let progress = variant.progress_after(runs);
    let cheapest = progress.for_sale(design.tree()).into_iter().min_by_key(|skill| progress.price(skill));
    CareerSummary {
        file,
        minutes: in_minutes(Moment::after(runs).ms as f64),
        next_wall: unbroken.first().map(name_of).unwrap_or_default(),
        next_skill: cheapest.map(|skill| skill_name(design, &skill.id)).unwrap_or_default(),
        next_price: cheapest.map(|skill| progress.price(skill)),
        surprise_rate,
        ..CareerSummary::default()
    }
}

fn difference(
    SentCareer { career: first, .. }: &SentCareer,
    SentCareer { career: other, .. }: &SentCareer,
) -> String {
    let changes = first.changes_to(other.rules(), other.tree());
    let mut parts = changes.iter().take(3).map(ToString::to_string).collect_vec();
    if changes.len() > parts.len() {
        parts.push(format!("{} more keys", changes.len() - parts.len()));
    }
    if first.head_start() != other.head_start() {
        parts.push("what a career begins with".into());
    }
    parts.join("; ")
}

/// The skills that were on sale to someone who had the money and played on, and that nobody ever bought.
fn passed_up(variant: &Variant, careers: &[&Vec<Run>]) -> Vec<PassedUp> {
    let tree = variant.balance.tree();
    let mut was_affordable = vec![false; tree.skills().len()];
    for runs in careers {
        let mut progress = variant.start.clone();
        for run in runs.iter().dropping_back(1) {
            variant.carry_over(&mut progress, run);
            for (flag, skill) in was_affordable.iter_mut().zip(tree.skills()) {
                *flag = *flag || progress.can_buy(tree, &skill.id).is_ok();
            }
        }
    }
    for &skill in careers.iter().copied().flatten().flat_map(|run| &run.career.bought) {
        was_affordable[skill] = false;
    }
    let skills = tree.skills().iter().zip(was_affordable).filter(|(_, flag)| *flag);
    skills.map(|(skill, _)| PassedUp { skill: skill.id.clone() }).collect()
}
