//! Finds the user's puzzle inputs, and falls back to the samples.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use leastway::amphipod::Burrow;
use leastway::chiton::Grid;
use leastway::intcode::Program;
use leastway::{Puzzle, oxygen};
use walkdir::{DirEntry, WalkDir};

const SAMPLES: [(Puzzle, &str); 3] = [
    (Puzzle::Chiton, include_str!("../../inputs/chiton.txt")),
    (Puzzle::Amphipod, include_str!("../../inputs/amphipod.txt")),
    (Puzzle::Oxygen, include_str!("../../inputs/oxygen.txt")),
];
/// A larger file in a folder is not taken for a puzzle input.
const MAX_BYTES: u64 = 1 << 20;

/// One input, in the layout that the puzzle publishes, since other solvers read no other.
#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub text: String,
    /// A file that holds `text`, for the rivals.
    pub file: PathBuf,
}

/// At least one input for each puzzle.
pub struct Inputs(HashMap<Puzzle, Vec<Input>>);

impl Inputs {
    /// Reads the file or the tree of folders at `source`, and writes clean copies under `copies`.
    pub fn find(source: Option<&Path>, copies: &Path) -> io::Result<Self> {
        let found = source.map_or_else(Vec::new, read_all);
        let mut inputs = HashMap::new();
        for (puzzle, sample) in SAMPLES {
            let own = found.iter().filter(|found| found.0 == puzzle);
            let mut texts: Vec<_> = own.map(|(_, name, text)| (&**name, &**text)).collect();
            if texts.is_empty() {
                match source {
                    Some(path) => {
                        eprintln!("note: no {puzzle} input in {path:?}; using the sample")
                    }
                    None => {
                        eprintln!("note: LEASTWAY_INPUTS is not set; using the {puzzle} sample")
                    }
                }
                texts.push(("the sample", sample));
            }
            for (name, text) in texts {
                let file = copies.join(puzzle.name()).join(name);
                fs::create_dir_all(file.parent().unwrap_or(copies))?;
                fs::write(&file, text)?;
                let input = Input { name: name.into(), text: text.into(), file };
                inputs.entry(puzzle).or_insert_with(Vec::new).push(input);
            }
        }
        Ok(Self(inputs))
    }

    /// Reads the clean copies that another process has written.
    pub fn of_copies(copies: &Path) -> io::Result<Self> {
        let mut inputs = HashMap::new();
        for (puzzle, _) in SAMPLES {
            let (folder, own) =
                (copies.join(puzzle.name()), inputs.entry(puzzle).or_insert(vec![]));
            for entry in WalkDir::new(&folder).sort_by_file_name() {
                let file = entry?.into_path();
                if file.is_file() {
                    let name = file.strip_prefix(&folder).unwrap_or(&file).to_string_lossy().into();
                    own.push(Input { name, text: fs::read_to_string(&file)?, file });
                }
            }
        }
        Ok(Self(inputs))
    }

    pub fn of(&self, puzzle: Puzzle) -> &[Input] {
        &self.0[&puzzle]
    }
}

/// The puzzle, the name and the clean text of each input at `source`.
fn read_all(source: &Path) -> Vec<(Puzzle, String, String)> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_small = entry.metadata().is_ok_and(|about| about.len() <= MAX_BYTES);
        entry.depth() == 0 || (is_small && !name.starts_with('.') && name != "target")
    };
    let base = if source.is_dir() { source } else { source.parent().unwrap_or(source) };
    let walk = WalkDir::new(source).follow_links(true).sort_by_file_name();
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = entry.inspect_err(|error| eprintln!("note: {error}"));
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_file()) else { continue };
        let name = entry.path().strip_prefix(base).unwrap_or(entry.path()).to_string_lossy();
        let name = name.replace(char::is_control, "?");
        let bytes = fs::read(entry.path()).inspect_err(|error| eprintln!("note: {name}: {error}"));
        let bytes = bytes.unwrap_or_default();
        let Ok(puzzle) = Puzzle::recognise(&bytes) else { continue };
        match clean(puzzle, &bytes, entry.depth() > 0) {
            Some(text) => found.push((puzzle, name, text)),
            None if puzzle == Puzzle::Raster => {}
            None => eprintln!("note: leaving out {name}, which is not a whole {puzzle} input"),
        }
    }
    found
}

/// The input as the puzzle would give it, if it is one that has two parts.
fn clean(puzzle: Puzzle, bytes: &[u8], is_in_folder: bool) -> Option<String> {
    let text = match puzzle {
        Puzzle::Chiton => {
            // A file of saved answers is rows of digits too, but the puzzle's grid is a square.
            let is_square = |grid: &Grid| grid.rows() == grid.columns() && grid.rows() > 1;
            Grid::parse(bytes).ok().filter(|grid| !is_in_folder || is_square(grid))?.to_string()
        }
        Puzzle::Amphipod => Burrow::parse(bytes).ok().filter(Burrow::is_puzzle_start)?.to_string(),
        Puzzle::Oxygen => {
            // Only running a program tells a droid from another day's.
            let program = Program::parse(bytes).ok()?;
            oxygen::Search::new(&program).solve().ok()?;
            program.to_string()
        }
        _ => return None,
    };
    Some(format!("{}\n", text.trim_end()))
}
