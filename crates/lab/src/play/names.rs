//! Lists of ids, as flags and plans give them.

/// Splits a list at each `separator`. An id that has a `,` or a `+` in it stays whole, unless each
/// of its parts is an id too.
pub(crate) fn split_names<'a>(list: &'a str, separator: char, ids: &[&str]) -> Vec<&'a str> {
    const SEPARATORS: [char; 2] = [',', '+'];
    let stays_whole = |id: &&str| id.split(SEPARATORS).any(|part| !ids.contains(&part.trim()));
    let compound: Vec<_> =
        ids.iter().copied().filter(|id| id.contains(SEPARATORS)).filter(stays_whole).collect();
    let length_of_name = |text: &str| {
        let is_first = |id: &&&str| {
            text.strip_prefix(**id)
                .is_some_and(|rest| rest.trim().is_empty() || rest.trim().starts_with(SEPARATORS))
        };
        let skipped = compound.iter().filter(is_first).map(|id| id.len()).max().unwrap_or(0);
        text[skipped..].find(SEPARATORS).map_or(text.len(), |at| skipped + at)
    };

    let mut names = Vec::new();
    let mut start = 0;
    let mut at = 0;
    while at <= list.len() {
        let rest = list[at..].trim_start();
        let end = list.len() - rest.len() + length_of_name(rest);
        if end == list.len() || list[end..].starts_with(separator) {
            names.push(list[start..end].trim());
            start = end + 1;
        }
        at = end + 1;
    }
    names
}

#[cfg(test)]
mod tests {
    use super::split_names;

    #[test]
    fn an_id_may_hold_a_separator() {
        let ids = ["ore+1", "a,b", "c", "d", "c,d"];
        assert_eq!(split_names("ore+1+a,b+c", '+', &ids), ["ore+1", "a,b", "c"]);
        assert_eq!(split_names("none, a,b+c ,ore+1", ',', &ids), ["none", "a,b+c", "ore+1"]);
        assert_eq!(split_names("c,d,", ',', &ids), ["c", "d", ""]);
    }
}
