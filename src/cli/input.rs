//! Reads a file or standard input under the size limit, and names it in what its parser says.

use std::fmt::Write;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
use leastway::amphipod::Burrow;
use leastway::chiton::Grid;
use leastway::intcode::Program;
use leastway::raster::Remedy;
use leastway::{ParseError, Puzzle, Warning};

use super::console;

/// The most bytes in one input. It admits 16,000 × 16,000 digits between commas in UTF-16.
pub const MAX_INPUT_BYTES: u64 = 1 << 30;

/// The path that stands for standard input.
pub const STDIN: &str = "-";

/// No file was named and nothing is piped in, so the command shows its help and does not wait.
#[derive(Debug, thiserror::Error)]
#[error("no input")]
pub struct NoInput;

/// The bytes of one input.
#[derive(Debug)]
pub struct Input {
    /// What messages call it, with any control characters escaped.
    pub name: String,
    /// What JSON calls it: the path as given.
    pub path: String,
    /// The file that it came from, if any.
    pub file: Option<PathBuf>,
    pub bytes: Vec<u8>,
}

impl Input {
    /// An input that is already in memory.
    pub fn new(path: &str, bytes: &[u8]) -> Self {
        Self {
            name: console::escaped(path),
            path: path.to_owned(),
            file: None,
            bytes: bytes.to_vec(),
        }
    }

    /// Reads a whole file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let (mut input, bytes) = if path == STDIN {
            (Self::new("standard input", &[]), read_limited(io::stdin().lock(), 0))
        } else {
            (Self::new(&path.to_string_lossy(), &[]), read_file(path))
        };
        input.bytes = bytes.with_context(|| format!("cannot read {}", input.name))?;
        input.file = (path != STDIN).then(|| path.to_owned());
        Ok(input)
    }

    /// Runs a `parse_with_warnings` function, and prints its warnings.
    pub fn parse<'a, T>(
        &'a self,
        parser: impl FnOnce(&'a [u8]) -> Result<(T, Vec<Warning>), ParseError>,
    ) -> Result<T> {
        let (value, warnings) = parser(&self.bytes).map_err(|error| self.explain(&error))?;
        console::skipped(&self.name, &warnings);
        Ok(value)
    }

    /// The same for the input of a puzzle. If it is of another kind, the error names its command.
    pub fn parse_as<'a, T>(
        &'a self,
        wanted: Puzzle,
        parser: impl FnOnce(&'a [u8]) -> Result<(T, Vec<Warning>), ParseError>,
    ) -> Result<T> {
        self.parse(parser).map_err(|error| with_advice(error, self.other_command(wanted)))
    }

    /// What to try, if this is a sound input of another kind than `wanted`.
    pub fn other_command(&self, wanted: Puzzle) -> Option<String> {
        let found = Puzzle::recognise(&self.bytes).ok().filter(|&found| found != wanted)?;
        let (is_sound, or_else) = match found {
            Puzzle::Chiton => (Grid::parse(&self.bytes).is_ok(), ""),
            Puzzle::Amphipod => (Burrow::parse(&self.bytes).is_ok(), ""),
            Puzzle::Oxygen => (Program::parse(&self.bytes).is_ok(), " or `leastway intcode run`"),
            _ => (true, ""),
        };
        let kind = found.description();
        is_sound.then(|| format!("this is more like {kind}; try `leastway {found}`{or_else}"))
    }

    /// Lays an error out as a compiler would: cause, place, excerpt, caret and likely fix.
    pub fn explain(&self, error: &ParseError) -> anyhow::Error {
        let mut text = self.name.clone();
        let mut margin = String::new();
        if let (Some(line), Some(column)) = (error.line(), error.column()) {
            let _ = write!(text, ":{line}:{column}");
            margin = " ".repeat(line.to_string().len());
        }
        let _ = write!(text, ": {}", error.message());
        if let (Some(line), Some((excerpt, marked))) = (error.line(), error.excerpt()) {
            let caret = " ".repeat(marked.start) + &"^".repeat(marked.len());
            let _ = write!(text, "\n {margin} |\n {line} | {excerpt}\n {margin} | {caret}");
        }
        if let Some(hint) = error.hint() {
            let _ = write!(text, "\n {margin} = help: {hint}");
        }
        if error.remedy() == Some(Remedy::Raster) {
            text += "; `leastway raster` takes other costs, and walls";
        }
        anyhow!(text)
    }
}

/// Adds advice to an error, unless that already names the `command` in it.
pub fn with_advice(error: anyhow::Error, advice: Option<String>) -> anyhow::Error {
    let message = format!("{error:#}");
    let is_new = |advice: &String| advice.split('`').nth(1).is_none_or(|it| !message.contains(it));
    advice.filter(is_new).map_or(error, |advice| anyhow!("{message}\nnote: {advice}"))
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    // Windows refuses to open a directory, and Unix refuses only to read it.
    let metadata = path.metadata()?;
    ensure!(!metadata.is_dir(), "it is a directory; name the files inside it");
    read_limited(File::open(path)?, metadata.len())
}

/// Reads to the end. `expected` is the size where that is known, and 0 for a stream.
fn read_limited(source: impl Read, expected: u64) -> Result<Vec<u8>> {
    let too_large = || anyhow!("it is larger than the limit of {}", ByteSize(MAX_INPUT_BYTES));
    ensure!(expected <= MAX_INPUT_BYTES, too_large());
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected as usize).map_err(io::Error::from)?;
    let mut source = source.take(MAX_INPUT_BYTES);
    source.read_to_end(&mut bytes)?;
    ensure!(source.limit() > 0 || source.into_inner().read(&mut [0])? == 0, too_large());
    Ok(bytes)
}
