//! Messages that say where, what, and what would be right.

use std::{borrow::Cow, fmt, panic::RefUnwindSafe, sync::Arc};

use annotate_snippets::{AnnotationKind, Element, Group, Level, Renderer, Snippet};

use crate::{Origin, PathText, fold, printable};

/// A result whose error is a list of diagnostics.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An [`Error`] of one mistake. It takes `at = PLACE` if that is known, then the arguments of `format!`, and then
/// `help = TEXT` to say what would be right.
#[macro_export]
macro_rules! error {
    (at = $at:expr, $($rest:tt)*) => { $crate::error!($($rest)*).at(&$at) };
    (@ [$($message:tt)*] $(,)?) => { $crate::Error::new(format!($($message)*)) };
    (@ [$($message:tt)*], help = $help:expr $(,)?) => {
        $crate::Error::from($crate::Diagnostic::new(format!($($message)*)).help($help))
    };
    (@ [$($message:tt)*], $argument:expr $(, $($rest:tt)*)?) => {
        $crate::error!(@ [$($message)*, $argument] $(, $($rest)*)?)
    };
    ($message:literal $($rest:tt)*) => { $crate::error!(@ [$message] $($rest)*) };
}

/// Returns an [`error!`].
#[macro_export]
macro_rules! bail {
    ($($arguments:tt)*) => { return Err($crate::error!($($arguments)*)) };
}

/// Defines the error type of a public crate: an [`Error`] that shows only what that crate promises.
#[macro_export]
macro_rules! public_error {
    ($(#[$doc:meta])*) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct Error(pub(crate) $crate::Error);

        impl Error {
            /// What kind of thing went wrong first.
            pub fn kind(&self) -> $crate::ErrorKind {
                self.0.kind()
            }

            /// Each mistake, with its file and line.
            pub fn mistakes(&self) -> Vec<$crate::Mistake> {
                self.0.mistakes()
            }
        }

        impl std::fmt::Display for Error {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&self.0, f)
            }
        }

        /// A test or a `main` that returns an error prints this, so it reads as the message does.
        impl std::fmt::Debug for Error {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&self.0, f)
            }
        }

        impl std::error::Error for Error {
            fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
                std::error::Error::source(&self.0)
            }
        }

        #[doc(hidden)]
        impl From<Error> for $crate::Error {
            fn from(error: Error) -> Self {
                error.0
            }
        }
    };
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file is not there, as on a first launch.
    NotFound,
    /// It is there, but could not be read or written.
    Io,
    /// A later release wrote it.
    TooNew,
    /// What it holds is damaged or mistaken.
    Invalid,
}

/// One mistake or doubt.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    kind: ErrorKind,
    message: String,
    at: Option<Origin>,
    help: Option<String>,
}

impl Diagnostic {
    /// A message about no place in particular.
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, message: message.into(), at: None, help: None }
    }

    /// Points it at a place.
    #[must_use]
    pub fn at(self, at: &Origin) -> Self {
        Self { at: Some(at.clone()), ..self }
    }

    /// Adds what would be right.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Puts a few words of context in front of the message.
    #[must_use]
    pub fn within(self, context: &str) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// The message, without its place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl From<String> for Diagnostic {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

/// One of the things that an error is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// What is wrong, without its place.
    pub message: String,
    /// The name of the file or text, if it is about a place in one.
    pub file: Option<String>,
    /// The line there, from 1.
    pub line: Option<usize>,
    /// What would be right, if that is known.
    pub help: Option<String>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Whoever prints it says whether it is an error, a warning or a note.
        let title = Level::ERROR.no_name().primary_title(printable_start(&self.message));
        let help = self.help.iter().map(|help| Level::HELP.message(printable_start(help)));
        let group = Group::with_title(title).elements(self.at.as_ref().map(excerpt)).elements(help);
        let text = Renderer::plain().render(&[group]);
        // With no excerpt there is nothing for a rule to set apart.
        let has_excerpt = self.at.as_ref().is_some_and(|at| matches!(excerpt(at), Element::Cause(_)));
        let lines = text.lines().filter(|line| has_excerpt || line.trim() != "|");
        f.write_str(&lines.map(printable).collect::<Vec<_>>().join("\n"))
    }
}

/// The line that a place is on, with the word there underlined.
fn excerpt(at: &Origin) -> Element<'_> {
    const LONGEST_LINE: usize = 2000;
    let (before, after) = at.line();
    if at.source.is_flag || !(1..=LONGEST_LINE).contains(&(before.len() + after.len())) {
        return annotate_snippets::Origin::path(printable(&at.to_string()).into_owned()).into();
    }
    let word = after.find(|c: char| c.is_whitespace() || ",;=".contains(c)).unwrap_or(after.len());
    Snippet::source(format!("{before}{after}"))
        .path(printable(&at.source.name))
        .line_start(at.line_number())
        .annotation(AnnotationKind::Primary.span(before.len()..before.len() + word))
        .into()
}

fn printable_start(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(1000) {
        Some((end, _)) => format!("{}…", printable(&text[..end])).into(),
        None => printable(text),
    }
}

/// Every mistake found in some input, up to a limit.
#[derive(Clone, Debug, Default)]
pub struct Error {
    found: Vec<Diagnostic>,
    more: bool,
    /// The typed error that it words, if a caller may want that.
    source: Option<Arc<dyn std::error::Error + Send + Sync + RefUnwindSafe>>,
}

impl Error {
    const MAX_MISTAKES: usize = 50;

    /// An error with one message.
    pub fn new(message: impl fmt::Display) -> Self {
        Diagnostic::new(message.to_string()).into()
    }

    /// An error that words another, and has it as its source.
    pub fn of(source: impl std::error::Error + Send + Sync + RefUnwindSafe + 'static) -> Self {
        let worded = Self::new(&source);
        Self { source: Some(Arc::new(source)), ..worded }
    }

    /// A failed read or write.
    pub fn io(doing: &str, path: &std::path::Path, cause: impl fmt::Display) -> Self {
        Diagnostic::new(format!("cannot {doing} {}: {cause}", path.as_text())).of_kind(ErrorKind::Io).into()
    }

    pub(crate) fn unreadable(path: &std::path::Path, cause: std::io::Error) -> Self {
        let mut error = Self::io("read", path, &cause);
        if cause.kind() == std::io::ErrorKind::NotFound {
            error.found[0].kind = ErrorKind::NotFound;
        }
        error
    }

    /// The kind of its first mistake.
    pub fn kind(&self) -> ErrorKind {
        self.found.first().map_or(ErrorKind::Invalid, |first| first.kind)
    }

    /// Each mistake, as data.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let mistake = |found: &Diagnostic| Mistake {
            message: found.message.clone(),
            file: found.at.as_ref().map(|at| at.source_name().into()),
            line: found.at.as_ref().filter(|at| !at.source.is_flag).map(Origin::line_number),
            help: found.help.clone(),
        };
        self.found.iter().map(mistake).collect()
    }

    /// Adds a mistake.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.found.len() < Self::MAX_MISTAKES {
            self.found.push(diagnostic);
        } else {
            self.more = true;
        }
    }

    /// Keeps the mistakes of a result, and gives its value if it has one.
    pub fn absorb<T>(&mut self, result: Result<T>) -> Option<T> {
        let keep = |other: Error| {
            self.more |= other.more;
            other.found.into_iter().for_each(|diagnostic| self.push(diagnostic));
        };
        result.map_err(keep).ok()
    }

    /// Whether the limit has been passed, so that looking further is wasted.
    pub fn is_full(&self) -> bool {
        self.more
    }

    /// Puts a few words of context in front of each message.
    #[must_use]
    pub fn within(self, context: &str) -> Self {
        Self { found: self.found.into_iter().map(|found| found.within(context)).collect(), ..self }
    }

    /// Points each message at a place.
    #[must_use]
    pub fn at(self, at: &Origin) -> Self {
        Self { found: self.found.into_iter().map(|found| found.at(at)).collect(), ..self }
    }

    /// The value if there are no mistakes.
    pub fn or<T>(self, value: T) -> Result<T> {
        if self.found.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { found: vec![diagnostic], ..Self::default() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, diagnostic) in self.found.iter().enumerate() {
            write!(f, "{}{diagnostic}", if i == 0 { "" } else { "\nerror: " })?;
        }
        if self.more { write!(f, "\nerror: stopped after {} mistakes", Self::MAX_MISTAKES) } else { Ok(()) }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}

/// The known name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed.get(..100).unwrap_or(typed));
    let likeness = |name: &str| {
        let name = fold(name);
        let part = typed.len().min(name.len()) > 2 && (name.contains(&typed) || typed.contains(&name));
        strsim::normalized_damerau_levenshtein(&typed, &name) + if part { 0.35 } else { 0.0 }
    };
    let scored = known.into_iter().filter(|name| name.len() < 100).map(|name| (likeness(name), name));
    scored.filter(|(likeness, _)| *likeness >= 0.5).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}

/// Whether `typed` is `known` with one slip of the fingers, and not a name made by adding to it.
pub fn is_slip_for(typed: &str, known: &str) -> bool {
    let is_numbered = typed.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_') == known;
    let slips = || strsim::damerau_levenshtein(&fold(typed), &fold(known));
    !is_numbered && typed.len() < 100 && known.len() > 4 && slips() <= 1
}

/// Help for an unknown name: the nearest known one, or else a list of them.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match (nearest(typed, known.iter().copied()), known.len()) {
        (Some(name), _) => format!("did you mean `{name}`?"),
        (None, 0) => "there are none".into(),
        (None, count) => format!(
            "expected one of: {}{}",
            known[..count.min(30)].join(", "),
            if count > 30 { ", …" } else { "" }
        ),
    }
}

/// The error for a name that was `typed` and is not among the `known` ones. `what` says what it should name.
pub fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    error!("unknown {what} `{typed}`", help = suggest(typed, known))
}
