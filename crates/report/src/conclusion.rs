//! The answer to the question that a command asks.

use bottomwell_results::{
    Kind, Outcome, Search, entry_name,
    rows::{SkillValue, SkillVerdict, TacticVerdict, Verdict},
};
use itertools::Itertools;

use crate::{
    changes::{NamedChange, changes_in_words},
    checks::{CheckGroup, CheckView},
    comparison::{Move, edits_of_varied_keys},
    data::{ExperimentView, VariantView},
    review::payback_of,
    rhythm::Rhythm,
    shift::Shift,
    words::{counted, known, listed, plain},
};

const MOST_DETAILS: usize = 4;

pub(crate) struct Conclusion {
    /// None if the answer is neither good nor bad.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) headline: String,
    pub(crate) details: Vec<String>,
}

impl Conclusion {
    /// None if the command asks only what happens, which its findings tell. `moves` are those of
    /// [`Move::all`].
    pub(crate) fn of<'a>(
        outcome: &'a Outcome,
        all: &'a [ExperimentView<'a>],
        moves: &[Move],
    ) -> Option<Self> {
        let groups = CheckGroup::all(outcome, all);
        let checks = groups.iter().flat_map(|group| &group.0).collect_vec();
        let mut conclusion = match (&outcome.manifest.search, outcome.manifest.shard, all) {
            (_, Some(shard), _) => {
                let headline = format!(
                    "This is only shard {shard}. Merge all the shards for verdicts and whole figures."
                );
                return Some(Self::new(Verdict::Unclear, headline));
            }
            (Some(Search::Price { .. }), ..) => {
                let rhythm = Rhythm::of(outcome)?;
                let (verdict, headline) = rhythm.verdict();
                Self { details: rhythm.remarks(), ..Self::new(verdict, headline) }
            }
            (Some(Search::Tune { met, trials, .. }), ..) => tuned(outcome, *met, *trials, &checks),
            _ if outcome.manifest.is_comparison => compared(outcome, all, &checks, moves),
            _ if !checks.is_empty() => checked(&checks),
            (.., [only]) if only.is_audit() => return Some(audited(only)),
            (.., [only]) if matches!(only.experiment.kind, Kind::Skills { .. }) => return buys(only),
            _ => return None,
        };
        // Nothing may look like a pass while players can break it.
        if let Some(flaws) = flaws(all.iter().flat_map(ExperimentView::judged)) {
            conclusion.verdict = conclusion.verdict.filter(|verdict| *verdict != Verdict::Pass);
            let place = all
                .first()
                .filter(|_| outcome.manifest.is_comparison)
                .map(|data| format!(" in the {} design", data.sides()[1]));
            conclusion.headline += &format!(" The audit finds {flaws}{}.", place.unwrap_or_default());
        }
        Some(conclusion)
    }

    fn new(verdict: Verdict, headline: String) -> Self {
        Self { verdict: Some(verdict), headline, details: Vec::new() }
    }
}

/// `2 exploits and 1 dead end`, if there are any.
fn flaws<'a>(variants: impl Iterator<Item = &'a VariantView<'a>>) -> Option<String> {
    let (mut exploits, mut dead_ends) = (0, 0);
    for VariantView { figures, .. } in variants {
        exploits += figures.exploits.iter().filter(|row| row.verdict == TacticVerdict::Exploit).count();
        dead_ends += figures.dead_ends.len();
    }
    let found = [(exploits, "exploit"), (dead_ends, "dead end")].into_iter().filter(|(count, _)| *count > 0);
    Some(listed(found.map(|(count, noun)| counted(count, noun)), 2)).filter(|words| !words.is_empty())
}

fn audited<'a>(data: &'a ExperimentView<'a>) -> Conclusion {
    let tactics = data.variants.iter().flat_map(|variant| &variant.figures.exploits).collect_vec();
    let tried = format!("{} of a tactic", counted(tactics.len(), "trial"));
    match (
        flaws(data.variants.iter()),
        tactics.iter().filter(|row| row.verdict == TacticVerdict::Unclear).count(),
    ) {
        (Some(flaws), _) => {
            Conclusion::new(Verdict::Fail, format!("This design can be broken: the audit finds {flaws}."))
        }
        (None, 0) if !data.experiment.kind.is_quick_audit() => {
            Conclusion::new(Verdict::Pass, format!("The audit finds no dead end, and no exploit in {tried}."))
        }
        (None, 0) => {
            Conclusion::new(Verdict::Unclear, format!("A quick search finds no exploit in {tried}."))
        }
        (None, unclear) => Conclusion::new(
            Verdict::Unclear,
            format!("The audit finds no sure exploit, but cannot rule one out in {unclear} of {tried}."),
        ),
    }
}

fn checked(checks: &[&CheckView<'_>]) -> Conclusion {
    let count = |verdict| checks.iter().filter(|check| check.row.verdict == verdict).count();
    let of_all = |count: usize, one: &str, many: &str| match checks.len() {
        1 => format!("The check {one}"),
        all if all == count => format!("All {all} checks {many}"),
        all => format!("{count} of {all} checks {}", if count == 1 { one } else { many }),
    };
    match [count(Verdict::Fail), count(Verdict::Unclear)] {
        [0, 0] => Conclusion::new(Verdict::Pass, of_all(checks.len(), "passes", "pass") + "."),
        [0, unclear] => Conclusion::new(Verdict::Unclear, of_all(unclear, "is unclear", "are unclear") + "."),
        [fail, unclear] => {
            let more = match unclear {
                0 => String::new(),
                1 => ", and 1 is unclear".into(),
                _ => format!(", and {unclear} are unclear"),
            };
            Conclusion::new(Verdict::Fail, format!("{}{more}.", of_all(fail, "fails", "fail")))
        }
    }
}

/// A sentence for each of the first few of some checks whose verdicts have changed.
fn flips(flipped: &[&&CheckView<'_>]) -> Vec<String> {
    let sentence = |check: &&&CheckView<'_>| {
        let was = match check.before {
            Some(before) => {
                before.value.map_or("had no value".into(), |it| format!("was {}", check.value_in_words(it)))
            }
            None => "was not measured".into(),
        };
        let verdict = match check.row.verdict {
            Verdict::Pass => "now passes",
            Verdict::Unclear => "is now unclear",
            Verdict::Fail => "now fails",
        };
        let now = known(check.row.value.value)
            .map_or("has no value".into(), |it| format!("is {}", check.value_in_words(it)));
        format!(
            "“{}” {verdict}: {} {was} and {now}, and must be {}.",
            check.row.check,
            check.subject(),
            check.bounds()
        )
    };
    let mut sentences = flipped.iter().take(MOST_DETAILS).map(sentence).collect_vec();
    if flipped.len() > MOST_DETAILS {
        sentences.push(format!(
            "The verdict of {} has changed too.",
            counted(flipped.len() - MOST_DETAILS, "more check")
        ));
    }
    sentences
}

fn tuned(outcome: &Outcome, is_met: bool, trials: usize, checks: &[&CheckView<'_>]) -> Conclusion {
    let changes = changes_in_words(&NamedChange::all(outcome));
    let flipped =
        checks.iter().filter(|check| check.before.is_some() && check.has_flipped() && !changes.is_empty());
    let mut details = flips(&flipped.collect_vec());
    let now = checked(checks);
    if is_met && now.verdict == Some(Verdict::Pass) {
        let headline = match changes.as_str() {
            "" => "Today’s numbers already meet every check, so nothing was changed.".into(),
            _ => format!("Every check is met by changing {changes}."),
        };
        return Conclusion { details, ..Conclusion::new(Verdict::Pass, headline) };
    }
    let nearest =
        if changes.is_empty() { "is today’s numbers".into() } else { format!("changes {changes}") };
    let doubt = if now.verdict == Some(Verdict::Pass) { " That did not hold on other seeds." } else { "" };
    details.insert(
        0,
        format!("The nearest miss {nearest}, and all the figures here are of it. {}{doubt}", now.headline),
    );
    let headline =
        format!("Tuning failed: no values that meet every check were found in {}.", counted(trials, "trial"));
    Conclusion { details, ..Conclusion::new(Verdict::Fail, headline) }
}

fn compared<'a>(
    outcome: &Outcome,
    all: &'a [ExperimentView<'a>],
    checks: &[&CheckView<'_>],
    moves: &[Move],
) -> Conclusion {
    let new = all.first().map_or("new", |data| data.sides()[1]);
    let mut headline = match changes_in_words(&NamedChange::all(outcome)).as_str() {
        "" => "The two designs have the same values.".into(),
        changes => format!("The {new} design changes {changes}."),
    };
    if !moves.is_empty() && !moves.iter().any(Move::is_sure) {
        let is_unsettled = |data: &ExperimentView<'_>| {
            data.compared()
                .iter()
                .any(|(new, _)| Shift::first_unsettled(&data.must_be_steady(), new.figures).is_some())
        };
        headline += if all.iter().any(is_unsettled) {
            " There are too few games to tell whether anything moves."
        } else {
            " No figure moves by more than noise."
        };
    }
    let flipped = checks.iter().filter(|check| check.has_flipped()).collect_vec();
    let worse = flipped.iter().filter(|check| check.row.verdict < check.verdict_before()).count();
    let counts =
        [(worse, "worse"), (flipped.len() - worse, "better")].into_iter().filter(|(count, _)| *count > 0);
    let got = listed(counts.map(|(count, how)| format!("{} got {how}", counted(count, "check"))), 2);
    let now = checked(checks);
    if !checks.is_empty() {
        headline += &format!(" {}. {}", if got.is_empty() { "No check flipped" } else { &got }, now.headline);
    }
    let verdict = if worse > 0 {
        Some(Verdict::Fail)
    } else {
        now.verdict.filter(|it| *it == Verdict::Pass && !checks.is_empty())
    };
    Conclusion { verdict, headline, details: [edits_of_varied_keys(outcome, all), flips(&flipped)].concat() }
}

/// The best and the worst buy of each of the first few variants.
fn buys(data: &ExperimentView<'_>) -> Option<Conclusion> {
    let mut sentences = data.variants.iter().take(1 + MOST_DETAILS).filter_map(best_and_worst);
    let headline = sentences.next()?;
    let more = data.variants.len().saturating_sub(1 + MOST_DETAILS);
    let rest =
        (more > 0).then(|| format!("The skills of {} are in skills.csv.", counted(more, "more variant")));
    Some(Conclusion { verdict: None, headline, details: sentences.chain(rest).collect() })
}

/// What a skill gives back for its cost, if it is paid for and was measured.
pub(crate) fn return_of(row: &SkillValue) -> Option<f64> {
    let worth = [row.worth_per_min, row.worth, row.gain].into_iter().find_map(|it| known(it.value))?;
    known(worth / row.cost as f64).filter(|_| row.counted_with.is_empty())
}

fn best_and_worst(variant: &VariantView<'_>) -> Option<String> {
    let valued = variant.judged_values().into_iter().filter_map(|row| Some((row, return_of(row)?)));
    let ranked = valued.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(row, _)| row).collect_vec();
    let told = |row: &SkillValue| {
        let (time, unit) = payback_of(row);
        let worth = match (row.verdict, known(time)) {
            (SkillVerdict::Trap, _) => "lowers income".into(),
            (SkillVerdict::Dead, _) => "adds next to nothing".into(),
            (_, Some(time)) => format!("pays back in {} {unit}", plain(time)),
            (_, None) => "shows no gain".into(),
        };
        format!(
            "{}, which costs {} and {worth}",
            entry_name(variant.names(), "skills", &row.skill),
            plain(row.cost as f64)
        )
    };
    Some(match ranked[..] {
        [] => return None,
        [only] => format!("For {}, the only buy that was valued is {}.", variant.whom(), told(only)),
        [best, .., worst] => {
            format!("For {}, the best buy is {}. The worst is {}.", variant.whom(), told(best), told(worst))
        }
    })
}
