//! A key and the values that it takes.

use bottomwell_document::{Assignment, Diagnostic, Node, Result, Value, bail, split_top_level};
use bottomwell_stack::{Layer, Patch, Tier};

use super::Design;
use crate::limits::MAX_VARIANTS;

/// A key and the values that it takes.
#[derive(Clone, Debug)]
pub struct Vary {
    pub(crate) key: String,
    /// Each value as tables show it, and as a change to the data.
    pub(crate) values: Vec<(String, Assignment)>,
    /// About the ranges whose steps pass over their ends.
    pub(crate) notes: Vec<Diagnostic>,
}

impl Vary {
    /// Reads a list, or text such as `A,B,C` or `FROM..TO:STEP`.
    pub fn new(all: &Assignment) -> Result<Self> {
        let at = &all.value.at;
        let mut nodes = all.value.items().to_vec();
        let mut notes = Vec::new();
        for part in all.value.text().into_iter().flat_map(|text| split_top_level(text, ',')) {
            let mut texts = vec![part.to_owned()];
            if let Some(range) = Range::parse(part) {
                let range = range.map_err(|why| at.says(why))?;
                texts = range.values();
                notes.extend(range.missed_end().map(|missed| at.says(format!("`{part}` {missed}"))));
            }
            nodes.extend(texts.into_iter().map(|text| all.value.with(Value::Bare(text))));
            if nodes.len() > MAX_VARIANTS {
                bail!(at = at, "past the limit of {MAX_VARIANTS} variants");
            }
        }
        if nodes.is_empty() || nodes.iter().any(|node| node.text() == Some("")) {
            let help = "give a list such as `3,4,5`, or a range such as `10..20:5`";
            bail!(at = at, "`{}` needs values", all.key, help = help);
        }
        let value = |node: Node| (node.label(), Assignment { value: node, ..all.clone() });
        Ok(Self { key: all.key.clone(), values: nodes.into_iter().map(value).collect(), notes })
    }

    /// Its values, as those of an axis.
    pub(super) fn designs(&self) -> Vec<Design> {
        let design = |(label, value): &(String, Assignment)| Design {
            name: label.clone(),
            layers: vec![Layer::patch(Tier::Vary, Patch(vec![value.clone()]))],
        };
        self.values.iter().map(design).collect()
    }
}

/// `FROM..TO[:STEP]`, counted in whole units of the last decimal place so that no rounding creeps in.
struct Range {
    from: i128,
    to: i128,
    step: i128,
    places: usize,
}

impl Range {
    /// None if the text is not meant as a range.
    fn parse(text: &str) -> Option<Result<Self, String>> {
        if text.starts_with(['"', '[', '{']) {
            return None;
        }
        let (from, rest) = text.split_once("..")?;
        let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
        let parts = [from, to, step].map(|part| part.trim().split_once('.').unwrap_or((part.trim(), "")));
        let places = parts.iter().map(|(_, fraction)| fraction.len()).max().unwrap_or(0);
        let scaled = |(whole, fraction): (&str, &str)| {
            if places > 9 || whole.len() + fraction.len() == 0 {
                return None;
            }
            format!("{whole}{fraction:0<places$}").replace('_', "").parse::<i64>().ok().map(i128::from)
        };
        let [Some(from), Some(to), Some(step)] = parts.map(scaled) else {
            return Some(Err(format!(
                "`{text}` is not a range; write FROM..TO or FROM..TO:STEP, in numbers"
            )));
        };
        Some(if step <= 0 {
            Err(format!("the step of `{text}` must be above 0"))
        } else if from > to {
            Err(format!("the range `{text}` runs backwards; put the lower end first"))
        } else if (to - from) / step >= MAX_VARIANTS as i128 {
            Err(format!("`{text}` is past the limit of {MAX_VARIANTS} variants"))
        } else {
            Ok(Self { from, to, step, places })
        })
    }

    fn steps(&self) -> i128 {
        (self.to - self.from) / self.step
    }

    fn values(&self) -> Vec<String> {
        (0..=self.steps()).map(|i| self.written(self.from + i * self.step)).collect()
    }

    fn missed_end(&self) -> Option<String> {
        let last = self.from + self.steps() * self.step;
        (last != self.to)
            .then(|| format!("stops at {}, and never plays {}", self.written(last), self.written(self.to)))
    }

    fn written(&self, value: i128) -> String {
        let places = self.places;
        let unit = 10i128.pow(places as u32);
        let sign = if value < 0 { "-" } else { "" };
        let text = format!("{sign}{}.{:0places$}", value.abs() / unit, value.abs() % unit);
        text.trim_end_matches('0').trim_end_matches('.').into()
    }
}

#[cfg(test)]
mod tests {
    use super::Range;

    #[test]
    fn ranges_include_their_ends_and_step_exactly() {
        let values = |text| Range::parse(text).unwrap().unwrap().values().join(" ");
        assert_eq!(values("8..10"), "8 9 10");
        assert_eq!(values("0..100:50"), "0 50 100");
        assert_eq!(values("0.1..0.35:0.1"), "0.1 0.2 0.3");
        assert_eq!(values("-0.5..1:0.5"), "-0.5 0 0.5 1");
        for bad in ["1..5:0", "5..1", "1..5:-1", "1..", "a..b", "0..9000000000000000000"] {
            assert!(Range::parse(bad).unwrap().is_err(), "{bad}");
        }
    }
}
