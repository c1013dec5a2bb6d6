//! Commands, as text to copy.

/// A command as this platform's shells would take it.
pub fn shell_line(words: &[String]) -> String {
    let quoted = if cfg!(windows) { quoted_for_windows } else { quoted_for_sh };
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

fn is_bare(word: &str, harmless: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || harmless.contains(c))
}

fn quoted_for_sh(word: &str) -> String {
    if is_bare(word, "-_=.,/:+%@") { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// PowerShell and cmd.exe read double quotes alike, but each acts on some characters inside them. Those are escaped for
/// the shell that would act. The other shell then passes a wrong word, but runs nothing.
fn quoted_for_windows(word: &str) -> String {
    if is_bare(word, r"-_=./\:+") {
        return word.into();
    }
    let mut quoted = String::from('"');
    let add_quote = |quoted: &mut String, quote: &str| {
        // A program halves the backslashes that come before a quote.
        let backslashes = quoted.len() - quoted.trim_end_matches('\\').len();
        *quoted += &("\\".repeat(backslashes) + quote);
    };
    for (index, c) in word.char_indices() {
        match c {
            '"' => add_quote(&mut quoted, r#""""#),
            // At the end of a word, as in `money=1%`, it cannot begin the name of a variable.
            '%' if index + 1 < word.len() => add_quote(&mut quoted, r#""^%""#),
            '$' | '`' | '“' | '”' | '„' => quoted.extend(['`', c]),
            _ => quoted.push(c),
        }
    }
    add_quote(&mut quoted, "\"");
    quoted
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
    use super::*;

    #[test]
    fn a_word_stays_text_in_a_shell() {
        assert_eq!(["--set", "a=$(b) 'c'"].map(quoted_for_sh), ["--set", r"'a=$(b) '\''c'\'''"]);
    }

    #[test]
    fn a_word_stays_text_in_both_shells_of_windows() {
        for (word, quoted) in [
            (r"out\tuned.toml", r"out\tuned.toml"),
            ("casual,keen", r#""casual,keen""#),
            (r"my folder\", r#""my folder\\""#),
            (r#"name="a" & b"#, r#""name=""a"" & b""#),
            ("money=1%", r#""money=1%""#),
            ("%PATH%", r#"""^%"PATH%""#),
            ("$(calc)", r#""`$(calc)""#),
        ] {
            assert_eq!(quoted_for_windows(word), quoted);
        }
    }
}
