//! Prints each row of a scaling run as soon as it is measured.

use std::io::Write;

use anstyle::Style;
use anyhow::Result;
use leastway::chiton::Engine::{Bucket, Radix};
use serde::Serialize;

use super::row::{Contender, MEBIBYTE, Row, Setting};
use crate::cli::output::{self, paint};
use crate::cli::timing;
use crate::cli::values::Tiles;

/// The reason for a skip goes on a line of its own if the row would be wider than this.
const LINE_WIDTH: usize = 80;
/// The headings and widths of the columns that hold a measurement.
const MEASURED: [(&str, usize); 7] = [
    ("answer", 9),
    ("time", 7),
    ("CPU", 7),
    ("runs", 5),
    ("spread", 6),
    ("ns/cell", 7),
    ("MiB", 5),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Markdown,
    Csv,
    Json,
}

/// A row as CSV and JSON have it. New fields go last, since scripts count the columns of CSV.
#[derive(Debug, Serialize)]
struct Record<'a> {
    tiles: String,
    cells: u128,
    engine: &'static str,
    threads: usize,
    used: Option<&'static str>,
    answer: Option<u64>,
    time_ns: Option<u64>,
    ns_per_cell: Option<f64>,
    peak_bytes: Option<u64>,
    skipped: Option<String>,
    backend: &'static str,
    runs: Option<u64>,
    median_ns: Option<u64>,
    spread: Option<f64>,
    file: &'a str,
    cpu: &'a str,
    cpu_ns: Option<u64>,
    busy: Option<bool>,
}

impl<'a> Record<'a> {
    fn new(row: &Row, setting: &'a Setting) -> Self {
        let measured = row.outcome.as_ref().ok();
        Self {
            tiles: row.tiles.to_string(),
            cells: row.cells,
            engine: row.contender.engine.name(),
            threads: row.contender.threads.get(),
            used: measured.map(|m| m.used.name()),
            answer: measured.map(|m| m.answer),
            time_ns: measured.map(|m| m.timing.min_ns),
            ns_per_cell: measured.map(|m| m.timing.min_ns as f64 / row.cells as f64),
            peak_bytes: measured.map(|m| m.peak_bytes),
            skipped: row.outcome.as_ref().err().map(ToString::to_string),
            backend: row.contender.backend.name(),
            runs: measured.map(|m| m.timing.runs),
            median_ns: measured.map(|m| m.timing.median_ns),
            spread: measured.map(|m| m.spread()),
            file: &setting.file,
            cpu: &setting.cpu,
            cpu_ns: measured.map(|m| m.cpu_ns),
            busy: measured.map(|m| m.is_busy),
        }
    }
}

/// A column that says what a row is of.
#[derive(Debug)]
struct Column {
    heading: &'static str,
    width: usize,
    text: fn(&Row) -> String,
}

#[derive(Debug)]
pub struct Table<'a> {
    format: Format,
    setting: &'a Setting,
    columns: Vec<Column>,
    /// The input, the CPU, and whatever has no column because it is the same in every row.
    caption: String,
    needs_headings: bool,
}

impl<'a> Table<'a> {
    /// A table for the rows of at least one contender.
    pub fn new(
        format: Format,
        setting: &'a Setting,
        tilings: &[Tiles],
        contenders: &[Contender],
    ) -> Self {
        let column = |heading: &'static str, width: usize, text| Column {
            heading,
            width: width.max(heading.len()),
            text,
        };
        let tiles = tilings.iter().map(|tiles| tiles.to_string().len()).max().unwrap_or(0);
        let may_hand_over = contenders.iter().any(|each| !matches!(each.engine, Bucket | Radix));
        let mut columns = vec![
            column("tiles", tiles, (|row| row.tiles.to_string()) as fn(&Row) -> String),
            column("cells", 7, cells),
            column("engine", if may_hand_over { "auto>periodic".len() } else { 0 }, engine),
        ];
        let (first, mut caption) = (contenders[0], format!("{} on {}", setting.name, setting.cpu));
        match contenders.iter().all(|each| each.backend == first.backend) {
            true => caption += &format!(", {}", first.backend),
            false => columns.push(column("backend", 8, |row| row.contender.backend.to_string())),
        }
        match contenders.iter().all(|each| each.threads == first.threads) {
            true => caption += &format!(", {}", first.threads_in_words()),
            false => columns.push(column("threads", 0, |row| row.contender.threads.to_string())),
        }
        Self { format, setting, columns, caption, needs_headings: true }
    }

    pub fn print(&mut self, row: &Row) -> Result<()> {
        let mut text = Vec::new();
        let is_first = std::mem::take(&mut self.needs_headings);
        let headings: Vec<_> = self.layout().map(|(heading, _)| heading.to_owned()).collect();
        let mut fields: Vec<_> = self.columns.iter().map(|column| (column.text)(row)).collect();
        fields.extend(measured(row));
        let skip = row.outcome.as_ref().err().map(|reason| format!("skipped: {reason}"));
        match self.format {
            Format::Json => output::json_line(&mut text, &Record::new(row, self.setting))?,
            Format::Csv => {
                let mut csv =
                    csv::WriterBuilder::new().has_headers(is_first).from_writer(&mut text);
                csv.serialize(Record::new(row, self.setting))?;
                csv.flush()?;
            }
            Format::Markdown => {
                if is_first {
                    let rule = " ---: |".repeat(headings.len());
                    writeln!(text, "{}\n\n| {} |\n|{rule}", self.caption, headings.join(" | "))?;
                }
                fields.extend(skip);
                fields.resize(headings.len(), String::new());
                writeln!(text, "| {} |", fields.join(" | "))?;
            }
            Format::Table => {
                if is_first {
                    let headings = paint(Style::new().bold(), self.aligned(&headings));
                    writeln!(text, "{}\n{headings}", self.caption)?;
                }
                let line = self.aligned(&fields);
                match skip {
                    Some(skip) if line.len() + 1 + skip.len() > LINE_WIDTH => {
                        writeln!(text, "{line}\n  {skip}")?;
                    }
                    Some(skip) => writeln!(text, "{line} {skip}")?,
                    None => writeln!(text, "{line}")?,
                }
            }
        }
        Ok(output::print(&text)?)
    }

    /// The heading and width of every column.
    fn layout(&self) -> impl Iterator<Item = (&'static str, usize)> {
        self.columns.iter().map(|column| (column.heading, column.width)).chain(MEASURED)
    }

    fn aligned(&self, fields: &[String]) -> String {
        let padded = fields.iter().zip(self.layout()).map(|(text, (_, n))| format!("{text:>n$}"));
        padded.collect::<Vec<_>>().join(" ")
    }
}

fn cells(row: &Row) -> String {
    if row.cells < 10_000_000 { row.cells.to_string() } else { format!("{:.2e}", row.cells) }
}

fn engine(row: &Row) -> String {
    let asked = row.contender.engine;
    match row.outcome {
        Ok(measured) if measured.used != asked => format!("{asked}>{}", measured.used),
        _ => asked.to_string(),
    }
}

/// The fields under [`MEASURED`], or none if the row was skipped.
fn measured(row: &Row) -> Vec<String> {
    let Ok(measured) = &row.outcome else { return Vec::new() };
    vec![
        measured.answer.to_string(),
        timing::duration(measured.timing.min_ns),
        timing::duration(measured.cpu_ns),
        measured.timing.runs.to_string(),
        // Runs that are all held up alike have a small spread, which would pass for a good sign.
        if measured.is_busy {
            "busy".into()
        } else {
            format!("+{:.0}%", measured.spread() * 100.0)
        },
        short(measured.timing.min_ns as f64 / row.cells as f64),
        short(measured.peak_bytes as f64 / MEBIBYTE),
    ]
}

/// About three significant digits.
fn short(value: f64) -> String {
    match value {
        ..0.001 => format!("{value:.1e}"),
        ..1.0 => format!("{value:.3}"),
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}
