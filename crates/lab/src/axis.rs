//! Axes of variants.

use bottomwell_document::{
    Assignment, Diagnostic, Node, Result, Value, fold, split_top_level, suggest, toml_text,
};

use crate::MAX_VARIANTS;

/// A key and the values that it takes.
#[derive(Clone, Debug)]
pub struct Vary {
    pub(crate) key: String,
    /// Each value as tables show it, and as a change to the data.
    pub(crate) values: Vec<(String, Assignment)>,
}

impl Vary {
    /// Reads a list, or text such as `A,B,C` or `FROM..TO:STEP`.
    pub fn new(all: &Assignment) -> Result<Self> {
        let at = &all.value.at;
        let mut nodes = all.value.items().to_vec();
        for part in all.value.text().into_iter().flat_map(|text| split_top_level(text, ',')) {
            let texts =
                range(part).map_or(Ok(vec![part.to_owned()]), |range| range.map_err(|why| at.says(why)))?;
            nodes.extend(texts.into_iter().map(|text| all.value.with(Value::Bare(text))));
            if nodes.len() > MAX_VARIANTS {
                return Err(at.says(format!("past the limit of {MAX_VARIANTS} variants")).into());
            }
        }
        if nodes.is_empty() || nodes.iter().any(|node| node.text() == Some("")) {
            return Err(at
                .says(format!("`{}` needs values", all.key))
                .help("give a list such as `3,4,5`, or a range such as `10..20:5`")
                .into());
        }
        let value = |node: Node| (label(&node), Assignment { value: node, ..all.clone() });
        Ok(Self { key: all.key.clone(), values: nodes.into_iter().map(value).collect() })
    }
}

/// A value as an axis names it.
pub(crate) fn label(node: &Node) -> String {
    node.text().map_or_else(
        || node.whole().map_or_else(|| toml_text(&node.to_json()), |whole| whole.to_string()),
        String::from,
    )
}

/// The values of `FROM..TO[:STEP]`, counted in whole units of the last decimal place so that no
/// rounding creeps in. None if the text is not meant as a range.
fn range(text: &str) -> Option<Result<Vec<String>, String>> {
    let (from, rest) = text.split_once("..").filter(|_| !text.starts_with(['"', '[', '{']))?;
    let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let parts = [from, to, step].map(|part| part.trim().split_once('.').unwrap_or((part.trim(), "")));
    let places = parts.iter().map(|(_, fraction)| fraction.len()).max().unwrap_or(0);
    let scaled = |(whole, fraction): (&str, &str)| {
        let digits = (places <= 9 && whole.len() + fraction.len() > 0)
            .then(|| format!("{whole}{fraction:0<places$}"))?;
        digits.replace('_', "").parse::<i64>().ok().map(i128::from)
    };
    let [Some(from), Some(to), Some(step)] = parts.map(scaled) else {
        return Some(Err(format!("`{text}` is not a range; write FROM..TO or FROM..TO:STEP, in numbers")));
    };
    let written = |value: i128| {
        let unit = 10i128.pow(places as u32);
        let text = format!(
            "{}{}.{:0places$}",
            if value < 0 { "-" } else { "" },
            value.abs() / unit,
            value.abs() % unit
        );
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    Some(match step {
        ..=0 => Err(format!("the step of `{text}` must be above 0")),
        _ if from > to => Err(format!("the range `{text}` runs backwards; put the lower end first")),
        _ if (to - from) / step >= MAX_VARIANTS as i128 => {
            Err(format!("`{text}` is past the limit of {MAX_VARIANTS} variants"))
        }
        _ => Ok((0..=(to - from) / step).map(|i| written(from + i * step)).collect()),
    })
}

/// Whether two spellings name the same value of an axis: `3.0` is `3`, `EveryClear` is `every_clear`.
pub(crate) fn find_value<'a>(
    typed: &str,
    axis: &str,
    values: impl Iterator<Item = &'a str> + Clone,
) -> Result<&'a str> {
    let loosely = |value: &&str| match (typed.parse::<f64>(), value.parse::<f64>()) {
        (Ok(typed), Ok(value)) => typed == value,
        _ => fold(typed) == fold(value),
    };
    values.clone().find(|value| *value == typed).or_else(|| values.clone().find(loosely)).ok_or_else(|| {
        let mut known: Vec<_> = values.collect();
        known.sort_unstable();
        known.dedup();
        Diagnostic::new(format!("no variant has `{typed}` as its `{axis}`"))
            .help(suggest(typed, known))
            .into()
    })
}

/// The position of an axis, however its name is spelt. The axis of `--variant` is `design`.
pub(crate) fn find_axis(typed: &str, axes: &[String]) -> Result<usize> {
    let wanted = if fold(typed) == "variant" { "design".into() } else { fold(typed) };
    let unknown = || {
        Diagnostic::new(format!("unknown axis `{typed}`"))
            .help(suggest(typed, axes.iter().map(String::as_str)))
            .into()
    };
    axes.iter().position(|axis| fold(axis) == wanted).ok_or_else(unknown)
}

#[cfg(test)]
mod tests {
    use super::range;

    #[test]
    fn ranges_include_their_ends_and_step_exactly() {
        let values = |text| range(text).unwrap().unwrap().join(" ");
        assert_eq!(values("8..10"), "8 9 10");
        assert_eq!(values("0..100:50"), "0 50 100");
        assert_eq!(values("0.1..0.35:0.1"), "0.1 0.2 0.3");
        assert_eq!(values("-0.5..1:0.5"), "-0.5 0 0.5 1");
        for bad in ["1..5:0", "5..1", "1..5:-1", "1..", "a..b", "0..9000000000000000000"] {
            assert!(range(bad).unwrap().is_err(), "{bad}");
        }
    }
}
