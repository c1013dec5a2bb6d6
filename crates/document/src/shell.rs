//! Commands, as text to copy.

/// A command as a shell would take it.
pub fn shell_line(words: &[String]) -> String {
    let is_bare = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=.,/:+%@".contains(c))
    };
    let quoted = |word: &String| {
        if is_bare(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// Each value that a command gives a flag, as `--flag VALUE` or as `--flag=VALUE`.
pub fn flag_values<'a>(command: &'a [String], flag: &'a str) -> impl DoubleEndedIterator<Item = &'a str> {
    (0..command.len()).filter_map(move |index| match command[index].strip_prefix(flag)? {
        "" => command.get(index + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_command_stays_text_in_a_shell() {
        assert_eq!(super::shell_line(&["--set".into(), "a=$(b) 'c'".into()]), r"--set 'a=$(b) '\''c'\'''");
    }
}
