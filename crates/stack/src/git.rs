//! Balance files as a checkout of a git revision would have them.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
};

use bottomwell_balance::{Layers, MAX_FILE_BYTES};
use bottomwell_document::{Diagnostic, Error, MIB, PathText, Result, Source, bail, error};

use crate::files::{FileSet, PRESETS_FOLDER, nearest_folder, preset_name};

/// A path may lead through this many links.
const MAX_LINKS: usize = 40;

/// What git prints, or else what it says is wrong. Its filters follow the attributes of `tree`, if one is given.
fn git(arguments: &[&str], tree: Option<&str>) -> Result<Result<Vec<u8>, String>> {
    let missing = |cause| {
        Diagnostic::new(format!("cannot run git: {cause}")).help("install git, or name a folder or a file")
    };
    let mut command = Command::new("git");
    command.arg("--literal-pathspecs").args(arguments).envs(tree.map(|tree| ("GIT_ATTR_SOURCE", tree)));
    let output = command.stdin(Stdio::null()).output().map_err(missing)?;
    let complaint = String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ").to_owned();
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(complaint) })
}

fn git_text(arguments: &[&str]) -> Result<Result<String, String>> {
    Ok(git(arguments, None)?.map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\n').into()))
}

/// The way to the nearest `balance/`, or to where it would be.
fn nearest_path() -> String {
    nearest_folder().map_or("balance".into(), |it| it.as_text().trim_start_matches("./").to_owned())
}

/// A file, a folder, a link or a submodule of a revision.
struct Entry {
    /// From the top of the repository.
    path: String,
    mode: String,
    object: String,
    size: u64,
}

impl Entry {
    fn is_folder(&self) -> bool {
        self.mode == "040000"
    }

    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

/// One revision of the repository that the working folder is in.
pub(crate) struct Revision {
    name: String,
    tree: String,
    /// The way from the top of the repository to the working folder, and back.
    down: String,
    up: String,
}

impl Revision {
    pub(crate) fn named(name: &str) -> Result<Self> {
        let down = git_text(&["rev-parse", "--show-prefix"])?.map_err(Error::new)?;
        let unknown = |_| {
            let help = "name a commit, a branch or a tag; a shallow clone may have to fetch it first";
            Diagnostic::new(format!("git has no revision `{name}`")).help(help)
        };
        let tree =
            git_text(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{tree}}")])?;
        Ok(Self {
            name: name.into(),
            tree: tree.map_err(unknown)?,
            up: "../".repeat(down.matches('/').count()),
            down,
        })
    }

    /// The balance files at a path, or else those of the nearest `balance/`. The path starts in the working folder.
    /// Only if nothing is there, in the revision or on the disk, does it start at the top of the repository.
    pub(crate) fn files(&self, path: Option<&str>) -> Result<FileSet> {
        let nearest = nearest_path();
        let path = path.unwrap_or(&nearest).trim_end_matches('/');
        let found = self.files_near(path)?;
        let absent = Diagnostic::new(format!("that revision has no `{}{path}`", self.down));
        found.ok_or_else(|| absent.help("commit it first, or write git:REV:PATH for another place").into())
    }

    /// Its own copy of the nearest `balance/`, if it has one.
    pub(crate) fn nearest_folder(&self) -> Result<Option<FileSet>> {
        self.files_near(&nearest_path())
    }

    fn files_near(&self, path: &str) -> Result<Option<FileSet>> {
        match self.files_at(path)? {
            None if !Path::new(path).exists() => self.files_at(&format!("{}{path}", self.up)),
            found => Ok(found),
        }
    }

    /// What some of its files are called in messages.
    pub(crate) fn name_of(&self, files: &FileSet) -> String {
        format!("git:{}:{}", self.name, files.path.as_text())
    }

    /// The balance files at a path from the working folder, if the revision has anything there.
    pub(crate) fn files_at(&self, path: &str) -> Result<Option<FileSet>> {
        let Some(entry) = self.find(&format!("{}{path}", self.down))? else { return Ok(None) };
        let name = format!("git:{}:{path}", self.name);
        let mut set = FileSet {
            path: PathBuf::from(path),
            is_folder: entry.is_folder(),
            sources: Vec::new(),
            presets: Vec::new(),
        };
        if !entry.is_folder() {
            set.sources.push(self.read(&name, &entry));
            return Ok(Some(set));
        }
        let mut inside = self.list(&entry.path)?;
        inside.sort_by_key(|it| (Layers::turn_in_folder(it.name()), it.path.clone()));
        for file in inside.iter().filter(|it| Layers::turn_in_folder(it.name()).is_some()) {
            set.sources.extend(self.read_through_links(&format!("{name}/{}", file.name()), file));
        }
        let presets = self.find(&format!("{}/{PRESETS_FOLDER}", entry.path))?.filter(Entry::is_folder);
        for file in presets.map_or(Ok(Vec::new()), |folder| self.list(&folder.path))? {
            let Some(preset) = preset_name(file.name()) else { continue };
            let source = self.read_through_links(&format!("{name}/{PRESETS_FOLDER}/{}", file.name()), &file);
            set.presets.extend(source.map(|source| (preset.into(), source)));
        }
        if set.sources.is_empty() && set.presets.is_empty() {
            bail!("`{path}` has no balance files (.toml, .json or .csv) in that revision");
        }
        Ok(Some(set))
    }

    /// What a folder holds. Its path has no links.
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let entry = |line: &str| {
            let (about, name) = line.split_once('\t')?;
            let [mode, _, object, size] = about.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            let path = if folder.is_empty() { name.into() } else { format!("{folder}/{name}") };
            Some(Entry { path, mode: mode.into(), object: object.into(), size: size.parse().unwrap_or(0) })
        };
        let listing =
            git_text(&["ls-tree", "--full-tree", "--long", "-z", &format!("{}:{folder}", self.tree)])?;
        Ok(listing.unwrap_or_default().split('\0').filter_map(entry).collect())
    }

    /// The file or folder that a path from the top leads to. Git can follow links itself, but does not say to
    /// which path, and that decides a file's filters.
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        let top = Entry { path: String::new(), mode: "040000".into(), object: self.tree.clone(), size: 0 };
        let mut way = vec![top];
        let mut ahead: Vec<String> = path.rsplit('/').map(String::from).collect();
        let mut links = 0;
        while let Some(part) = ahead.pop() {
            let entry = match (part.as_str(), &way[..]) {
                ("" | ".", _) => continue,
                ("..", [_]) | (_, []) => bail!("`{path}` leads out of the repository"),
                ("..", _) => {
                    way.pop();
                    continue;
                }
                (name, [.., folder]) => self.list(&folder.path)?.into_iter().find(|it| it.name() == name),
            };
            match entry {
                None => return Ok(None),
                Some(Entry { mode, path, .. }) if mode == "160000" => bail!(
                    "`{path}` is a submodule, whose files are in another repository",
                    help = "run this inside the submodule, with one of its own revisions"
                ),
                Some(link) if link.mode == "120000" => {
                    let target = git_text(&["cat-file", "blob", &link.object])?.map_err(Error::new)?;
                    links += 1;
                    if target.starts_with('/') || links > MAX_LINKS {
                        bail!("`{}` is a link that leads out of the repository, or in a circle", link.path);
                    }
                    ahead.extend(target.rsplit('/').map(String::from));
                }
                Some(entry) => way.push(entry),
            }
        }
        Ok(way.pop())
    }

    /// None for a folder.
    fn read_through_links(&self, name: &str, entry: &Entry) -> Option<Result<Arc<Source>>> {
        if entry.mode.starts_with("100") {
            return Some(self.read(name, entry));
        }
        match self.find(&entry.path) {
            Ok(Some(target)) => (!target.is_folder()).then(|| self.read(name, &target)),
            Ok(None) => Some(Err(error!("{name} is a link to nothing that the revision has"))),
            Err(error) => Some(Err(error)),
        }
    }

    /// A file as a checkout would write it, through filters such as that of Git LFS.
    fn read(&self, name: &str, file: &Entry) -> Result<Arc<Source>> {
        let too_large = || error!("{name} is larger than the limit of {} MiB", MAX_FILE_BYTES / MIB);
        if file.size > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let bytes =
            git(&["cat-file", "--filters", &format!("{}:{}", self.tree, file.path)], Some(&self.tree))?;
        let bytes = bytes.map_err(|why| error!("git cannot check out {name}: {why}"))?;
        if bytes.starts_with(b"version https://git-lfs") {
            bail!("{name} is kept in Git LFS, which is not set up here", help = "run `git lfs install`");
        }
        if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Source::decode(name, &bytes) }
    }
}
