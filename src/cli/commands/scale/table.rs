//! Prints each row of a scaling run as soon as it is measured.

use std::io::Write;

use anstyle::Style;
use anyhow::Result;
use bytesize::ByteSize;
use serde::Serialize;

use super::row::Row;
use crate::cli::output::{self, paint};
use crate::cli::timing;

const HEADINGS: [&str; 8] =
    ["tiles", "cells", "engine", "threads", "answer", "time", "ns/cell", "memory"];
const WIDTHS: [usize; 8] = [15, 13, 13, 7, 11, 8, 8, 10];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

/// A row as CSV and JSON have it.
#[derive(Debug, Serialize)]
struct Record {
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
}

impl Record {
    fn new(row: &Row) -> Self {
        let measured = row.outcome.as_ref().ok();
        Self {
            tiles: row.tiles.to_string(),
            cells: row.cells,
            engine: row.contender.engine.name(),
            threads: row.contender.threads.get(),
            used: measured.map(|m| m.used.name()),
            answer: measured.map(|m| m.answer),
            time_ns: measured.map(|m| m.nanoseconds),
            ns_per_cell: measured.map(|m| m.nanoseconds as f64 / row.cells as f64),
            peak_bytes: measured.map(|m| m.peak_bytes),
            skipped: row.outcome.as_ref().err().map(ToString::to_string),
        }
    }
}

#[derive(Debug)]
pub struct Table {
    format: Format,
    needs_headings: bool,
}

impl Table {
    pub fn new(format: Format) -> Self {
        Self { format, needs_headings: true }
    }

    pub fn print(&mut self, row: &Row) -> Result<()> {
        let mut text = Vec::new();
        let headings = std::mem::take(&mut self.needs_headings);
        match self.format {
            Format::Json => output::json_line(&mut text, &Record::new(row))?,
            Format::Csv => {
                let mut csv =
                    csv::WriterBuilder::new().has_headers(headings).from_writer(&mut text);
                csv.serialize(Record::new(row))?;
                csv.flush()?;
            }
            Format::Table => {
                if headings {
                    writeln!(text, "{}", paint(Style::new().bold(), aligned(&HEADINGS)))?;
                }
                writeln!(text, "{}", aligned(&fields(row)))?;
            }
        }
        Ok(output::print(&text)?)
    }
}

fn fields(row: &Row) -> Vec<String> {
    let asked = row.contender.engine;
    let engine = match row.outcome {
        Ok(measured) if measured.used != asked => {
            format!("{}>{}", asked.name(), measured.used.name())
        }
        _ => asked.name().to_owned(),
    };
    let cells = match row.cells {
        ..10_000_000_000_000 => row.cells.to_string(),
        cells => format!("{cells:.2e}"),
    };
    let mut fields = vec![row.tiles.to_string(), cells, engine, row.contender.threads.to_string()];
    match &row.outcome {
        Ok(measured) => fields.extend([
            measured.answer.to_string(),
            timing::duration(measured.nanoseconds),
            match measured.nanoseconds as f64 / row.cells as f64 {
                tiny @ ..0.001 => format!("{tiny:.1e}"),
                each => format!("{each:.3}"),
            },
            ByteSize(measured.peak_bytes).to_string(),
        ]),
        Err(reason) => fields.push(format!("skipped: {reason}")),
    }
    fields
}

fn aligned(fields: &[impl AsRef<str>]) -> String {
    let padded =
        fields.iter().zip(WIDTHS).map(|(field, width)| format!("{:>width$}", field.as_ref()));
    padded.collect::<Vec<_>>().join("  ")
}
