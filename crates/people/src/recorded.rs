//! Reading the games of a playtest, and telling whose they are.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_core::Rules;
use bottomwell_document::{PathText, Result, bail, differences, error, printable};
use bottomwell_replay::{Career, Recording, Replay, VerifyError};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use crate::{Contents, Inbox};

/// Whose a replay is, if it does not say.
const UNNAMED: &str = "unnamed";
/// The name that `play` gives anyone who gives none.
pub const DEFAULT_NAME: &str = "person";
/// The note by which games that have that name are known to be of one account on one computer.
pub const SEAT_NOTE: &str = "seat";

/// A career that verifies, as it was sent. If its balance changes, each part of it is one of these.
#[derive(Debug)]
pub struct SentCareer {
    /// Where it is.
    pub file: PathBuf,
    /// The number there of its first run.
    first_run: u64,
    /// The career.
    pub career: Career,
    /// Its remark, and any other that a shorter copy has.
    pub remarks: Vec<String>,
}

impl SentCareer {
    /// Its file, and its first run there if it is a later part.
    pub fn place(&self) -> String {
        match self.first_run {
            1 => self.file.as_text(),
            run => format!("{} from run {run}", self.file.as_text()),
        }
    }

    /// A note for each change of design and each grant, since they bear on how it compares with others.
    fn notes(&self, parts: &[Arc<Self>]) -> Vec<String> {
        let file = printable(&self.file.as_text()).into_owned();
        let of_part = |part: &Arc<Self>| {
            let run = part.first_run;
            format!("{file} changes its design before run {run}, so that is run 1 of a career of its own")
        };
        let of_grant = |grant| format!("in {file}, {grant}; the crowd gets no grants");
        let later_grants = self.career.grants().iter().filter(|grant| grant.after_run > 0);
        parts.iter().skip(1).map(of_part).chain(later_grants.map(of_grant)).collect()
    }

    /// Each stretch of it under one balance. The last has the remarks.
    fn parts(&self) -> Result<Vec<Arc<Self>>> {
        let parts = self.career.parts().map_err(|why| error!("{}", why.in_short()))?;
        let last = parts.last().map(|(first_run, _)| *first_run);
        let sent = |(first_run, career)| {
            let remarks = if Some(first_run) == last { self.remarks.clone() } else { Vec::new() };
            Arc::new(Self { file: self.file.clone(), first_run, career, remarks })
        };
        Ok(parts.into_iter().map(sent).collect())
    }
}

/// One game that can be trusted.
pub struct Recorded<T> {
    /// Where it is.
    pub file: PathBuf,
    /// Its number there, if that is a career.
    run: Option<u64>,
    career: Option<Arc<SentCareer>>,
    /// What was made of it.
    pub kept: T,
    player: Option<String>,
    /// Two files of one game have the same identity, even if one is a rerun under other rules.
    identity: u64,
    has_checks: bool,
    seat: String,
    /// With no wall that returns, since only a career says which do.
    rules: Rules,
}

impl<T> Recorded<T> {
    fn new(file: &Path, replay: Replay, has_checks: bool, keep: impl Fn(Replay) -> T) -> Self {
        let player = replay.note("player").map(str::trim).filter(|name| !name.is_empty()).map(String::from);
        let mut hasher = DefaultHasher::new();
        (&player, replay.setup().seed(), replay.inputs()).hash(&mut hasher);
        Self {
            file: file.into(),
            run: None,
            career: None,
            player,
            identity: hasher.finish(),
            has_checks,
            seat: replay.note(SEAT_NOTE).unwrap_or_default().into(),
            rules: replay.setup().rules().of_one_run(),
            kept: keep(replay),
        }
    }

    /// Its file, and its run if that is a career.
    pub fn place(&self) -> String {
        let run = self.run.map(|run| format!(" run {run}")).unwrap_or_default();
        format!("{}{run}", self.file.as_text())
    }
}

/// A replay or a career that verifies, with its games.
struct Usable<T> {
    games: Vec<Recorded<T>>,
    career: Option<SentCareer>,
}

/// A file's name, and what it gave or why it cannot be used.
type Read<T> = (PathBuf, Result<Usable<T>, String>);

fn read<T>(
    file: &Path,
    recording: Result<Recording>,
    keep: impl Fn(Replay) -> T,
) -> Result<Usable<T>, String> {
    match recording.map_err(|error| format!("it cannot be read: {error}"))? {
        Recording::Replay(replay) if replay.start().is_some() => {
            Err("it starts from a stored state, so it is not a whole game".into())
        }
        Recording::Replay(replay) => match replay.verify() {
            Err(VerifyError::Diverged(found)) => {
                Err(format!("it does not verify, and diverges {}", found.place()))
            }
            verdict => {
                Ok(Usable { games: vec![Recorded::new(file, *replay, verdict.is_ok(), keep)], career: None })
            }
        },
        Recording::Career(career) if career.runs().is_empty() => Err("it is a career with no runs".into()),
        Recording::Career(career) => {
            let mut games = Vec::new();
            for (run, replay) in (1..).zip(career.replays()) {
                let replay = replay.map_err(|why| format!("it does not verify, since {}", why.in_short()))?;
                let game = Recorded::new(file, replay, true, &keep);
                games.push(Recorded { run: Some(run), seat: career.id.clone(), ..game });
            }
            let remarks = career.remark.iter().filter(|it| !it.trim().is_empty()).cloned().collect();
            Ok(Usable {
                games,
                career: Some(SentCareer { file: file.into(), first_run: 1, career: *career, remarks }),
            })
        }
    }
}

/// Keeps only the longest copy of each career, with the remarks of all. Gives a note for each copy that is dropped.
fn drop_shorter_copies<T>(all: &mut Vec<Read<T>>) -> Vec<String> {
    fn sent<T>((_, read): &Read<T>) -> Option<&SentCareer> {
        read.as_ref().ok()?.career.as_ref()
    }
    let length = |career: &Career| {
        let latest_purchases = career.runs().last().map(|run| run.bought.len());
        (career.runs().len(), latest_purchases, career.rebalancings().len() + career.grants().len())
    };
    let careers = all.iter().enumerate().filter_map(|(index, read)| Some((index, sent(read)?)));
    let mut kept: HashMap<_, Vec<(usize, &SentCareer)>> = HashMap::new();
    let mut copies = BTreeMap::new();
    for (index, copy) in careers.sorted_by_key(|(_, it)| Reverse(length(&it.career))) {
        let alike = kept.entry((&copy.career.id, copy.career.seed())).or_default();
        let Some(&(longest, sent)) = alike.iter().find(|(_, it)| it.career.begins_with(&copy.career)) else {
            alike.push((index, copy));
            continue;
        };
        let how = if length(&sent.career) == length(&copy.career) { "another" } else { "a shorter" };
        let note = format!("{} is {how} copy of {}, which is used", copy.file.as_text(), sent.file.as_text());
        copies.insert(index, (longest, copy.remarks.clone(), note));
    }
    for (longest, remarks, _) in copies.values() {
        if let Ok(Usable { career: Some(sent), .. }) = &mut all[*longest].1 {
            sent.remarks
                .extend(remarks.iter().filter(|it| !sent.remarks.contains(it)).cloned().collect_vec());
        }
    }
    let mut indices = 0..;
    all.retain(|_| indices.next().is_some_and(|index| !copies.contains_key(&index)));
    copies.into_values().map(|(_, _, note)| note).collect()
}

/// The games of some replays and careers.
pub struct Playtest<T> {
    /// Each player's games.
    pub games: BTreeMap<String, Vec<Recorded<T>>>,
    /// A warning for each file that is not used.
    pub left_out: Vec<String>,
    /// A note for each file that lacks its checks or its player, and for how people and balances were told apart.
    pub notes: Vec<String>,
}

impl<T: Send> Playtest<T> {
    /// Holds what `keep` makes of each game. Some game must be usable.
    pub fn read(inbox: &Inbox, keep: impl Fn(Replay) -> T + Sync) -> Result<Self> {
        let read_file = |file: &PathBuf| {
            let contents = Contents::of(file, inbox.wanted);
            let each =
                contents.recordings().map(|(name, recording)| (name.into(), read(name, recording, &keep)));
            (each.collect::<Vec<Read<T>>>(), contents.passed_over)
        };
        let (all, in_zips): (Vec<_>, Vec<_>) = inbox.files.par_iter().map(read_file).unzip();
        let mut all = all.into_iter().flatten().collect();
        let mut notes = drop_shorter_copies(&mut all);
        let mut passed_over = inbox.passed_over.clone();
        in_zips.into_iter().for_each(|others| passed_over.append(others));
        notes.extend(passed_over.notes());

        let mut playtest = Self { games: BTreeMap::new(), left_out: passed_over.warnings(), notes };
        let mut first_places = HashMap::new();
        for (file, usable) in all {
            let file = printable(&file.as_text()).into_owned();
            match usable {
                Ok(Usable { mut games, career }) => {
                    let parts = career.as_ref().map(SentCareer::parts).transpose()?.unwrap_or_default();
                    playtest.notes.extend(career.iter().flat_map(|whole| whole.notes(&parts)));
                    for game in &mut games {
                        game.career = parts.iter().rfind(|part| Some(part.first_run) <= game.run).cloned();
                    }
                    playtest.add(&file, games, &mut first_places);
                }
                Err(why) => playtest.left_out.push(format!("{file} is left out: {why}")),
            }
        }
        if playtest.games.is_empty() {
            bail!("no replay can be used\n{}", playtest.left_out.join("\n"));
        }
        playtest.tell_the_nameless_apart();
        playtest.keep_balances_apart();
        playtest.note_names_with_several_careers();
        Ok(playtest)
    }

    /// Each career, with its player.
    pub fn careers(&self) -> impl Iterator<Item = (&str, &Arc<SentCareer>)> {
        self.games.iter().flat_map(|(player, games)| {
            let careers =
                games.iter().filter_map(|game| game.career.as_ref()).dedup_by(|a, b| Arc::ptr_eq(a, b));
            careers.map(|career| (player.as_str(), career))
        })
    }

    fn note_names_with_several_careers(&mut self) {
        let whole = self.careers().dedup_by(|a, b| (a.0, &a.1.file) == (b.0, &b.1.file));
        let counts = whole.map(|(player, _)| player).dedup_with_count();
        let notes = counts.filter(|(count, _)| *count > 1).map(|(count, player)| {
            format!("the {count} careers of `{player}` count as one person's; if they are not, change `player` in their files")
        });
        self.notes.extend(notes.collect_vec());
    }

    /// Takes in those of a file's games that are new. `first_places` says where each identity was first seen.
    fn add(&mut self, file: &str, games: Vec<Recorded<T>>, first_places: &mut HashMap<u64, String>) {
        let (repeated, new): (Vec<_>, Vec<_>) =
            games.into_iter().partition(|game| first_places.contains_key(&game.identity));
        if let Some(game) = repeated.first() {
            let first = &first_places[&game.identity];
            self.left_out.push(match game.run {
                None => {
                    format!("{file} is left out: it is the same game as {first}, with its seed and its keys")
                }
                Some(run) => format!(
                    "{} of the runs of {file} {} left out, as read before: run {run} is {first}",
                    repeated.len(),
                    if repeated.len() == 1 { "is" } else { "are" }
                ),
            });
        }
        if new.iter().any(|game| !game.has_checks) {
            self.notes.push(format!("{file} has no checks, so its keys are taken on trust"));
        }
        if let Some(game) = new.iter().find(|game| game.player.is_none()) {
            let key = if game.run.is_some() { "player" } else { "meta.player" };
            self.notes.push(format!("{file} has no `{key}`, so it counts as `{UNNAMED}`"));
        }
        for game in new {
            first_places.insert(game.identity, printable(&game.place()).into());
            self.games.entry(game.player.clone().unwrap_or(UNNAMED.into())).or_default().push(game);
        }
    }

    /// Gives the games of one name to several, if `part_of` says that they are of several.
    fn split(&mut self, name: &str, part_of: impl Fn(&Recorded<T>) -> String) -> Vec<String> {
        if self.games.get(name).is_none_or(|games| games.iter().map(&part_of).all_equal()) {
            return Vec::new();
        }
        let mut names = Vec::new();
        for (part, games) in self
            .games
            .remove(name)
            .into_iter()
            .flatten()
            .into_group_map_by(part_of)
            .into_iter()
            .sorted_by_key(|it| it.0.clone())
        {
            let mut new = format!("{name}_{part}");
            while self.games.contains_key(&new) {
                new.push('_');
            }
            self.games.insert(new.clone(), games);
            names.push(new);
        }
        names
    }

    /// Games with no name of their own are of one person only if they share a folder and a computer.
    fn tell_the_nameless_apart(&mut self) {
        for name in [DEFAULT_NAME, UNNAMED] {
            let place = |game: &Recorded<T>| {
                (game.file.parent().map(PathBuf::from).unwrap_or_default(), game.seat.clone())
            };
            let places = self.games.get(name).into_iter().flatten().map(place).unique().collect_vec();
            let number =
                |game: &Recorded<T>| places.iter().position(|it| *it == place(game)).unwrap_or(0) + 1;
            for new in self.split(name, |game| number(game).to_string()) {
                let first = self.games[&new][0].file.as_text();
                self.notes.push(format!(
                    "the games of `{name}` come from several folders or computers, so `{new}` is whoever played {first}"
                ));
            }
            if self.games.get(name).is_some_and(|games| games.len() > 1 && games[0].seat.is_empty()) {
                self.notes.push(format!(
                    "the games of `{name}` count as one person's; if they are not, give each person a folder"
                ));
            }
        }
    }

    /// Nobody's games under one set of rules are mixed with their games under another.
    fn keep_balances_apart(&mut self) {
        let mut firsts: Vec<(Rules, PathBuf)> = Vec::new();
        for game in self.games.values().flatten().sorted_by_key(|game| &game.file) {
            if firsts.iter().all(|(rules, _)| *rules != game.rules) {
                firsts.push((game.rules.clone(), game.file.clone()));
            }
        }
        let number =
            |game: &Recorded<T>| firsts.iter().position(|(rules, _)| *rules == game.rules).unwrap_or(0) + 1;
        if firsts.len() < 2 {
            return;
        }
        for name in self.games.keys().cloned().collect_vec() {
            self.split(&name, |game| format!("balance{}", number(game)));
        }
        let of_first = json!(firsts[0].0);
        for (nth, (rules, file)) in (1..).zip(&firsts) {
            let players = self
                .games
                .iter()
                .filter(|(_, games)| number(&games[0]) == nth)
                .map(|(name, _)| name)
                .join(", ");
            let key = differences(&of_first, &json!(rules))
                .first()
                .map(|it| format!(" differs from the first in `{}`, and", it.key()));
            self.notes.push(format!(
                "balance {nth} of {}, that of {},{} was played by {players}",
                firsts.len(),
                file.as_text(),
                key.unwrap_or_default()
            ));
        }
    }
}
