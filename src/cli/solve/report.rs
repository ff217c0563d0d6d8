//! The results for one input, as text or as JSON.

use std::io::{self, Write};
use std::path::Path;

use anstyle::Style;
use anyhow::Result;
use leastway::Warning;
use serde::{Serialize, Serializer};

use super::options::Options;
use crate::cli::console::{self, escaped};
use crate::cli::input::STDIN;
use crate::cli::output::{self, paint};
use crate::cli::timing::Timing;

/// Members of a JSON object that only one command gives.
pub type Facts = serde_json::Map<String, serde_json::Value>;

/// What was found for one input. It serialises as the object of `--json`.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The path as given, which is not yet safe for a terminal.
    pub file: String,
    pub puzzle: &'static str,
    pub results: Vec<Answer>,
    #[serde(flatten)]
    pub facts: Facts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    /// What the parser skipped. Printing them adds them to the JSON.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    /// The answers are still worth printing when a later step fails, such as saving a picture.
    #[serde(rename = "error", serialize_with = "message", skip_serializing_if = "Option::is_none")]
    pub failure: Option<anyhow::Error>,
}

fn message<S: Serializer>(error: &Option<anyhow::Error>, out: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(|error| format!("{error:#}")).serialize(out)
}

/// Prints the line of JSON for an input that failed.
pub(super) fn print_failure(path: &Path, error: &anyhow::Error) -> Result<()> {
    #[derive(Serialize)]
    struct Failure<'a> {
        file: &'a str,
        error: String,
    }
    let file = if path == STDIN { "standard input".into() } else { path.to_string_lossy() };
    let mut out = output::stdout();
    output::json_line(&mut out, &Failure { file: &file, error: format!("{error:#}") })?;
    Ok(out.flush()?)
}

/// One result.
#[derive(Debug, Default, Serialize)]
pub struct Answer {
    pub part: Option<u8>,
    pub answer: Number,
    pub engine: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Move>>,
    /// A route across a raster, as `[row, column]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<Vec<[u64; 2]>>,
    #[serde(flatten)]
    pub facts: Facts,
    /// What the number is, in words.
    #[serde(skip)]
    pub meaning: String,
    /// The text of `--path`, in whole lines.
    #[serde(skip)]
    pub drawing: Option<String>,
    /// A remark for people, which the text gives after the result.
    #[serde(skip)]
    pub note: Option<String>,
}

/// The number of a result. In JSON, the lack of one is `null`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(untagged)]
pub enum Number {
    Whole(u64),
    Fraction(f64),
    #[default]
    Unsolvable,
    Unreached,
    /// A proof stayed open, and only its bounds are known.
    Unproved,
}

/// The two bounds whose meeting proves a periodic answer.
#[derive(Debug, Serialize)]
pub struct Bounds {
    pub lower: u64,
    pub upper: u64,
}

/// An amphipod's move, between places given as `[row, column]`.
#[derive(Debug, Serialize)]
pub struct Move {
    pub pod: char,
    pub from: [usize; 2],
    pub to: [usize; 2],
    pub energy: u64,
}

impl Answer {
    fn number(&self) -> String {
        match self.answer {
            Number::Whole(number) => number.to_string(),
            Number::Fraction(number) => format!("{number:?}"),
            Number::Unsolvable => "unsolvable".to_owned(),
            Number::Unreached => "unreached".to_owned(),
            Number::Unproved => "unproved".to_owned(),
        }
    }
}

impl Report {
    /// Prints the warnings and the results in the form that the options ask for.
    pub fn print(&self, options: &Options) -> Result<()> {
        console::skipped(&escaped(&self.file), &self.warnings);
        if options.stdout_is_taken() {
            return Ok(());
        }
        let mut out = output::stdout();
        if options.json {
            output::json_line(&mut out, self)?;
        } else if options.part.is_some() {
            self.write_bare(&mut out)?;
        } else {
            self.write_text(&mut out)?;
        }
        Ok(out.flush()?)
    }

    fn write_bare(&self, out: &mut impl Write) -> io::Result<()> {
        for result in &self.results {
            write!(out, "{}\n{}", result.number(), result.drawing.as_deref().unwrap_or(""))?;
            if let Some(note) = &result.note {
                out.flush()?;
                console::note(note);
            }
        }
        if let Some(timing) = self.timing {
            console::note(format_args!("{}: {timing}", escaped(&self.file)));
        }
        Ok(())
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
        writeln!(out, "{}: {}", paint(bold, escaped(&self.file)), self.puzzle)?;
        let width = self.results.iter().map(|result| result.number().len()).max().unwrap_or(0);
        for result in &self.results {
            let label = result.part.map_or_else(|| "answer".into(), |part| format!("part {part}"));
            let number = paint(bold, format!("{:>width$}", result.number()));
            writeln!(out, "  {label}: {number}  {}", paint(dim, &result.meaning))?;
            if let Some(drawing) = &result.drawing {
                writeln!(out, "\n{drawing}")?;
            }
            if let Some(note) = &result.note {
                writeln!(out, "  note:   {note}")?;
            }
        }
        if let Some(timing) = self.timing {
            let mut engines: Vec<_> = self.results.iter().map(|result| result.engine).collect();
            engines.dedup();
            let engines = paint(dim, format!("({})", engines.join(", ")));
            writeln!(out, "  time:   {timing} {engines}")?;
        }
        Ok(())
    }
}
