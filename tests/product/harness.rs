//! A scratch folder to run the binary in.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use proptest::{prelude::ProptestConfig, test_runner::RngSeed};

/// The command under test: this build's, or the one that `BOTTOMWELL` names.
pub(crate) fn binary() -> String {
    std::env::var("BOTTOMWELL").unwrap_or_else(|_| env!("CARGO_BIN_EXE_bottomwell").into())
}

/// Flags for a desk made by [`Desk::pinned`].
pub(crate) const PINNED: &str = "--balance pinned";

/// So many cases of a property test, the same each time.
pub(crate) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// A file of the project.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files under a folder, by their names within it.
pub(crate) fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            found.extend(
                files(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row(pub(crate) BTreeMap<String, String>);

impl Row {
    #[track_caller]
    pub(crate) fn text(&self, column: &str) -> &str {
        self.0.get(column).unwrap_or_else(|| panic!("no column {column} in {self:?}"))
    }

    #[track_caller]
    pub(crate) fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap_or_else(|_| panic!("no number for {column} in {self:?}"))
    }
}

#[derive(Debug)]
pub(crate) struct Said {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Said {
    fn by(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }
}

#[track_caller]
pub(crate) fn assert_says(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}"));
}

/// Tests that run in the background start with signals ignored, and would hand that on to the
/// command. A signal that is handled here has its default action there.
#[cfg(unix)]
fn hear_signals() {
    use signal_hook::{consts, flag::register_conditional_default};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [consts::SIGINT, consts::SIGHUP] {
            register_conditional_default(signal, std::sync::Arc::new(true.into())).unwrap();
        }
    });
}

pub(crate) struct Desk(tempfile::TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        #[cfg(unix)]
        hear_signals();
        Self(tempfile::tempdir().unwrap())
    }

    /// A desk with copies of some of the project's folders.
    pub(crate) fn with(folders: &[&str]) -> Self {
        let desk = Self::new();
        for folder in folders {
            files(&project(folder))
                .into_iter()
                .for_each(|(name, bytes)| desk.write(&format!("{folder}/{name}"), bytes));
        }
        desk
    }

    /// A desk with a balance in `pinned/` that no designer's edit changes.
    pub(crate) fn pinned() -> Self {
        let desk = Self::new();
        for (name, bytes) in files(&project("tests/compat/0.1.0/balance")) {
            desk.write(&format!("pinned/{name}"), bytes);
        }
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(binary());
        command.current_dir(self.0.path()).args(shlex::split(line).unwrap());
        command
    }

    /// Runs a command line, which must end with this exit status.
    #[track_caller]
    pub(crate) fn exits(&self, code: i32, line: &str) -> Said {
        Self::ends_with(code, line, self.command(line))
    }

    /// Runs a command line with one variable set in its environment. It must end with this exit status.
    #[track_caller]
    pub(crate) fn exits_with(&self, code: i32, line: &str, name: &str, value: impl AsRef<OsStr>) -> Said {
        let mut command = self.command(line);
        command.env(name, value);
        Self::ends_with(code, line, command)
    }

    /// Runs a command line as this platform's own shell reads it. It must end with this exit status.
    #[track_caller]
    pub(crate) fn pastes(&self, code: i32, line: &str) -> Said {
        let line = format!("\"{}\" {line}", binary());
        let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
        #[cfg(windows)]
        std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/D /S /C \"{line}\""));
        #[cfg(unix)]
        shell.args(["-c", &line]);
        shell.current_dir(self.0.path());
        Self::ends_with(code, &line, shell)
    }

    #[track_caller]
    fn ends_with(code: i32, line: &str, command: Command) -> Said {
        let said = Said::by(command);
        assert_eq!(said.code, code, "{line}\n{}\n{}", said.out, said.err);
        said
    }

    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> Said {
        self.exits(0, line)
    }

    /// Runs a command line whose checks may pass or fail. Any other ending, such as a crash, fails the test.
    #[track_caller]
    pub(crate) fn judges(&self, line: &str) -> Said {
        let said = Said::by(self.command(line));
        assert!(matches!(said.code, 0 | 1), "{line} exits {}\n{}\n{}", said.code, said.out, said.err);
        said
    }

    #[track_caller]
    pub(crate) fn refuses(&self, line: &str, phrases: &[&str]) {
        assert_says(&self.exits(2, line).err, phrases);
    }

    /// The rows of a table that have these values, given as `column=text`.
    pub(crate) fn rows(&self, name: &str, wanted: &[&str]) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let has = |row: &Row| {
            wanted.iter().map(|it| it.split_once('=').unwrap()).all(|(column, text)| row.text(column) == text)
        };
        reader.deserialize().map(|row| Row(row.unwrap())).filter(has).collect()
    }

    #[track_caller]
    pub(crate) fn row(&self, name: &str, wanted: &[&str]) -> Row {
        let [row] = <[Row; 1]>::try_from(self.rows(name, wanted)).unwrap();
        row
    }

    pub(crate) fn column(&self, name: &str, wanted: &[&str], column: &str) -> Vec<String> {
        self.rows(name, wanted).iter().map(|row| row.text(column).into()).collect()
    }

    /// Asserts that two results have the same tables and replays, byte for byte.
    #[track_caller]
    pub(crate) fn assert_same_results(&self, a: &str, b: &str) {
        let [a, b] = [a, b].map(|folder| {
            let mut files = files(&self.path(folder));
            files.retain(|name, _| !["manifest.json", "report.html"].contains(&name.as_str()));
            files
        });
        assert!(a.len() > 1 && a.keys().eq(b.keys()), "{:?} and {:?}", a.keys(), b.keys());
        a.iter().for_each(|(name, bytes)| assert!(*bytes == b[name], "{name} differs"));
    }
}

pub(crate) fn total(rows: &[Row], column: &str) -> f64 {
    rows.iter().map(|row| row.number(column)).sum()
}

/// A mean, and the half width of its interval for this multiple of the standard error.
pub(crate) fn mean_and_margin(values: &[f64], t: f64) -> (f64, f64) {
    let n = values.len() as f64;
    let mean = values.iter().sum::<f64>() / n;
    (mean, t * (values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (n - 1.0) / n).sqrt())
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-4 * expected.abs().max(1.0), "{found} is not {expected}");
}

/// The one line of some output that is a command, without the program's name. A finding's game is passed over.
#[track_caller]
pub(crate) fn printed_command(text: &str) -> String {
    let commands = text.lines().filter_map(|line| line.trim().strip_prefix("bottomwell "));
    let commands: Vec<_> = commands.filter(|command| !command.starts_with("replay view ")).collect();
    assert_eq!(commands.len(), 1, "{text}");
    commands[0].into()
}

#[cfg(unix)]
pub(crate) fn signal(name: &str, process: u32) {
    assert!(Command::new("kill").args([name, &process.to_string()]).status().unwrap().success());
}
