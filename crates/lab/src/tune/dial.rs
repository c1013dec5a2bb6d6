//! The values that one key may take, in order, around today's.

use bottomwell_balance::BY_ID;
use bottomwell_document::{Assignment, Error, Result, flatten, fold};

use crate::{BuiltIn, Plan, Spec, Vary};

pub(super) struct Choice {
    pub(super) label: String,
    /// None for today's value.
    pub(super) change: Option<Assignment>,
    /// How big a change it is: a share of the key's range, or 1 for a value that is not a number.
    pub(super) distance: f64,
}

pub(super) struct Dial {
    pub(super) key: String,
    pub(super) choices: Vec<Choice>,
    pub(super) today: usize,
}

/// A tuned value is laid under `set` and `vary`, so it is wasted on a key that they give in every experiment.
fn refuse_if_fixed(range: &Vary, plan: &Plan) -> Result<()> {
    let Some((_, tuned)) = range.values.first() else { return Ok(()) };
    let fixes = |spec: &Spec| {
        let varied = spec.vary.iter().flat_map(|vary| vary.values.first()).map(|(_, set)| set);
        spec.plan_sets
            .iter()
            .chain(&spec.sets)
            .chain(varied)
            .any(|set| tuned.identity(&BY_ID).starts_with(&set.identity(&BY_ID)))
    };
    if !plan.specs.iter().all(fixes) {
        return Ok(());
    }
    let message = format!("`{}` cannot be tuned while `set` or `vary` gives its value", range.key);
    Err(tuned.value.at.says(message).help("to start from another value, put it in a --balance file").into())
}

impl Dial {
    pub(super) fn new(range: &Vary, plan: &Plan, built_in: &BuiltIn) -> Result<Self> {
        refuse_if_fixed(range, plan)?;
        let layers = plan.specs[0].layers(built_in)?;
        let today = layers.resolve()?;
        let with = |change: &Assignment| {
            let mut layers = layers.clone();
            layers.assign(change);
            layers.resolve()
        };
        // A value may only be legal together with another key's change, but one must be legal alone.
        let resolved: Vec<_> = range.values.iter().map(|(_, change)| with(change)).collect();
        if let [Err(error), ..] = &resolved[..]
            && resolved.iter().all(Result::is_err)
        {
            return Err(Error::from(error.clone()));
        }
        let data = today.data();
        let now =
            flatten(&data).into_iter().find(|(key, _)| fold(key) == fold(&range.key)).map(|(_, value)| value);
        let number = |label: &str| label.parse::<f64>().ok();
        let mut choices = vec![Choice {
            label: now.map_or("as it is".into(), |it| it.as_str().map_or(it.to_string(), String::from)),
            change: None,
            distance: 0.0,
        }];
        for ((label, change), _) in
            range.values.iter().zip(&resolved).filter(|(_, it)| it.as_ref().map_or(true, |it| *it != today))
        {
            choices.push(Choice { label: label.clone(), change: Some(change.clone()), distance: 1.0 });
        }
        if let Some(numbers) = choices.iter().map(|choice| number(&choice.label)).collect::<Option<Vec<_>>>()
        {
            let span = numbers.iter().copied().fold(f64::MIN, f64::max)
                - numbers.iter().copied().fold(f64::MAX, f64::min);
            choices.iter_mut().zip(&numbers).for_each(|(choice, it)| {
                choice.distance = (it - numbers[0]).abs() / span.max(f64::MIN_POSITIVE)
            });
            choices.sort_by(|a, b| {
                number(&a.label).partial_cmp(&number(&b.label)).unwrap_or(std::cmp::Ordering::Equal)
            });
        }
        Ok(Self {
            key: range.key.clone(),
            today: choices.iter().position(|it| it.change.is_none()).unwrap_or(0),
            choices,
        })
    }
}
