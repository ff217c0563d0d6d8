//! The saved game: one move list for each attempt, with the one in play last.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use leastway::Puzzle;
use leastway::amphipod::{Attempt, Burrow, MoveList};

use crate::cli::console::display_name;
use crate::cli::destination::{Destination, NO_INPUTS};
use crate::cli::game::{part_of, replay};
use crate::cli::input::{Input, STDIN};
use crate::cli::solve::Part;

const SAMPLE: &str = include_str!("../../../../inputs/amphipod.txt");
/// The most earlier attempts that are kept. The oldest is dropped first, unless it is the best.
const MAX_ATTEMPTS: usize = 200;

/// An attempt, and the list that it was read from.
type Listed = (Attempt, MoveList);

/// All the attempts at one burrow, and the file that holds them.
#[derive(Debug)]
pub struct Record {
    pub current: Attempt,
    /// What the file had for the attempt in play, whose comments are kept.
    listed: MoveList,
    earlier: Vec<Listed>,
    path: PathBuf,
    /// The game as it was last saved, or as it was opened.
    saved: String,
    /// What the file held when this game last read or wrote it.
    on_disk: Vec<u8>,
}

impl Record {
    /// Starts the burrow or the game in `file`, or resumes it if its save exists.
    pub fn open(file: Option<&Path>, part: Option<Part>, save: Option<PathBuf>) -> Result<Self> {
        let input = match file {
            Some(path) => Input::read(path)?,
            None => Input::new("the sample", SAMPLE.as_ref()),
        };
        let file = file.filter(|&path| path != Path::new(STDIN));
        let (start, mut attempts, default) = match game_start(&input) {
            Some(start) => {
                let attempts = read_attempts(&input, &start)?;
                // Only a file that is laid out as `play` would write it is written again.
                let text = text_of(attempts.iter().map(|(attempt, list)| (attempt, list)));
                let own = file.filter(|_| text.as_bytes() == input.bytes);
                (start, attempts, own.map_or_else(|| named(file, "played.moves"), PathBuf::from))
            }
            None => {
                let start =
                    part_of(&input.parse_as(Puzzle::Amphipod, Burrow::parse_with_warnings)?, part)?;
                let ending = if part == Some(Part::Two) { "part2.moves" } else { "moves" };
                (start, Vec::new(), named(file, ending))
            }
        };
        let path = save.unwrap_or(default);
        let mut on_disk = Vec::new();
        if path.metadata().is_ok_and(|saved| saved.len() > 0) {
            (attempts, on_disk) = read_save(&path, &start).with_context(|| {
                format!("cannot resume from {}; name another file with --save", display_name(&path))
            })?;
        }
        let (current, listed) =
            attempts.pop().unwrap_or_else(|| (Attempt::new(&start), MoveList::default()));
        let mut record =
            Self { current, listed, earlier: attempts, path, saved: String::new(), on_disk };
        record.saved = record.text();
        Ok(record)
    }

    /// The file's name, fit for the screen.
    pub fn name(&self) -> String {
        display_name(&self.path)
    }

    pub fn text(&self) -> String {
        let earlier = self.earlier.iter().map(|(attempt, list)| (attempt, list));
        text_of(earlier.chain([(&self.current, &self.listed)]))
    }

    pub fn is_saved(&self) -> bool {
        self.saved == self.text()
    }

    pub fn exists(&self) -> bool {
        self.path.is_file()
    }

    /// Replaces the file whole, or leaves it as it was. If another program has written to the file,
    /// the game moves to a free name beside it, so that neither is lost.
    pub fn save(&mut self) -> Result<()> {
        let _lock = lock_folder_of(&self.path);
        let is_ours = |held: Vec<u8>| held.is_empty() || held == self.on_disk;
        let mut path = self.path.clone();
        if path.is_file() && !fs::read(&path).is_ok_and(is_ours) {
            let mut names = (2..).map(|number| self.path.with_extension(format!("{number}.moves")));
            path = names.find(|name| name.symlink_metadata().is_err()).expect("some name is free");
        }
        let text = self.text();
        Destination::new(&path, NO_INPUTS)?.write(text.as_bytes())?;
        (self.path, self.on_disk, self.saved) = (path, text.clone().into(), text);
        Ok(())
    }

    /// The number of the attempt in play, from 1.
    pub fn number(&self) -> usize {
        self.earlier.len() + 1
    }

    /// The least total of the earlier attempts that sorted the burrow.
    pub fn best(&self) -> Option<u64> {
        self.earlier.iter().filter_map(total).min()
    }

    /// Files the attempt in play and goes back to the start, from where it can be redone.
    pub fn reset(&mut self) {
        self.earlier.push((self.current.clone(), std::mem::take(&mut self.listed)));
        while self.current.undo().is_some() {}
        if self.earlier.len() > MAX_ATTEMPTS {
            let keep_oldest = self.best().is_some() && total(&self.earlier[0]) == self.best();
            self.earlier.remove(usize::from(keep_oldest));
        }
    }
}

/// Keeps other games from saving between our look at a file and our write. A folder that cannot be
/// locked within a second is used as it is.
fn lock_folder_of(path: &Path) -> Option<File> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
    let folder = File::open(path.parent()?).ok()?;
    for _ in 0..100 {
        let Err(TryLockError::WouldBlock) = folder.try_lock() else { break };
        std::thread::sleep(Duration::from_millis(10));
    }
    Some(folder)
}

fn total((attempt, _): &Listed) -> Option<u64> {
    attempt.burrow().is_sorted().then(|| attempt.spent())
}

fn text_of<'a>(attempts: impl IntoIterator<Item = (&'a Attempt, &'a MoveList)>) -> String {
    let text = |(attempt, listed): (&Attempt, _)| {
        let list = MoveList::new(attempt.start(), attempt.moves()).with_comments_of(listed);
        format!("{list:#}# {} spent\n", attempt.spent())
    };
    attempts.into_iter().map(text).collect::<Vec<_>>().join("\n")
}

/// A file in the current directory, named after the one that is played.
fn named(file: Option<&Path>, ending: &str) -> PathBuf {
    let mut name = file.and_then(Path::file_stem).unwrap_or("leastway".as_ref()).to_owned();
    name.push(format!(".{ending}"));
    name.into()
}

/// The start of the last move list, if the input is a game rather than a bare diagram.
fn game_start(input: &Input) -> Option<Burrow> {
    let (lists, _) = MoveList::parse_all(&input.bytes).ok()?;
    let has_moves = lists.iter().any(|list| !list.moves().is_empty());
    let is_game = has_moves || input.bytes.starts_with(MoveList::HEADER.as_bytes());
    lists.iter().rev().find_map(MoveList::start).filter(|_| is_game).cloned()
}

/// Replays each list that starts from this burrow.
fn read_attempts(input: &Input, start: &Burrow) -> Result<Vec<Listed>> {
    let lists = input.parse(MoveList::parse_all)?;
    let replay = |list| Ok((replay(start, &list, &input.name)?, list));
    lists.into_iter().filter(|list| list.start() == Some(start)).map(replay).collect()
}

/// The attempts and the bytes of a file that is about to be written over, and so must hold nothing else.
fn read_save(path: &Path, start: &Burrow) -> Result<(Vec<Listed>, Vec<u8>)> {
    let input = Input::read(path)?;
    let lists = input.parse(MoveList::parse_all)?;
    ensure!(game_start(&input).is_some(), "it is not a saved game");
    ensure!(lists.iter().all(|list| list.start() == Some(start)), "it is for another burrow");
    Ok((read_attempts(&input, start)?, input.bytes))
}
