//! Writes the ranking as Markdown that also reads as plain text, and as CSV.

use std::io;

use super::ranking::{self, Figures, Row, Table};

/// What the figures mean.
const KEY: &str =
    "A time is the mean of the middle half of its samples, ± half their interquartile range.";
const COLUMNS: [&str; 8] =
    ["comparison", "contender", "input", "nanoseconds", "iterations", "samples", "spread", "load"];

/// The whole ranking.
pub fn markdown(machine: &str, tables: &[Table]) -> String {
    let mut text = format!("# Ranking\n\n{machine}.\n{KEY}\n");
    text.extend(tables.iter().filter(|table| !table.rows().is_empty()).map(section));
    let verdict = |table: &Table| Some(format!("{}: {}", table.name, table.verdict()?));
    for (title, items) in [
        ("The other commit beside leastway", tables.iter().filter_map(verdict).collect()),
        ("Rivals that are in no table", ranking::absentees(tables)),
    ] {
        if !items.is_empty() {
            text += &format!("\n## {title}\n{}", list(&items));
        }
    }
    text
}

fn section(table: &Table) -> String {
    let mut lines = vec![["Contender", "Time", "Ratio to leastway", "Spread"].map(String::from)];
    let mut notes = Vec::new();
    for Row { name, figures } in table.rows() {
        let cell = name.replace('|', "\\|");
        lines.push(match figures {
            Ok(Figures { time, ratio, spread, .. }) => [cell, time, ratio, spread],
            Err(why) => {
                notes.push(format!("{name}: {why}"));
                let word = why.split([' ', ':']).next().unwrap_or_default();
                [cell, word.into(), String::new(), String::new()]
            }
        });
    }
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| width(column).unwrap_or(0));
    let rule = |width: usize| format!("{}:", "-".repeat(width - 1));
    lines.insert(1, ["-".repeat(a), rule(b), rule(c), rule(d)]);
    let mut text = format!("\n## {}\n\n{}\n\n", table.name, table.about);
    for [name, time, ratio, spread] in lines {
        text += &format!("| {name:<a$} | {time:>b$} | {ratio:>c$} | {spread:>d$} |\n");
    }
    notes.extend(table.notes());
    if notes.is_empty() { text } else { text + &list(&notes) }
}

fn list(items: &[String]) -> String {
    items.iter().fold("\n".into(), |text, item| text + "- " + item + "\n")
}

/// A line for each contender that has a time, on each input.
pub fn csv(tables: &[Table]) -> io::Result<Vec<u8>> {
    // A spreadsheet would take a name that starts so for a formula.
    let text = |name: &str| match name.starts_with(['=', '+', '-', '@']) {
        true => format!("'{name}"),
        false => name.into(),
    };
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(COLUMNS)?;
    for table in tables {
        for Row { name, figures } in table.rows() {
            for time in figures.map_or(&[][..], |figures| figures.times) {
                csv.write_record([
                    table.name.clone(),
                    text(&name),
                    text(&time.input),
                    format!("{:.0}", time.seconds * 1e9),
                    time.runs.to_string(),
                    time.samples.to_string(),
                    format!("{:.3}", time.spread),
                    format!("{:.2}", time.load),
                ])?;
            }
        }
    }
    csv.into_inner().map_err(|error| error.into_error())
}
