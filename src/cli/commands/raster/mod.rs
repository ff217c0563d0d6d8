//! `leastway raster`: least-cost routes and fields on any raster of costs.

mod args;
mod outcome;
mod text;

use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use leastway::raster::{Cell, Error, Raster, Scenario};
use leastway::{Control, Puzzle};

pub use self::args::Args;
use self::args::Query;
use self::outcome::{Outcome, Trip};
use crate::cli::array::ArrayFile;
use crate::cli::console;
use crate::cli::input::{Input, STDIN, with_advice};
use crate::cli::picture::SpreadScene;
use crate::cli::solve::{self, Facts, Job, Part, Report};
use crate::cli::timing::Timing;

pub fn run(Args { query, distances, nearest, scenarios, mut options }: Args) -> Result<ExitCode> {
    if options.part == Some(Part::Two) {
        return Err(console::usage("a raster has no part 2; --part 1 prints its bare answers"));
    }
    let reads_stdin = options.files.is_empty() || options.files.iter().any(|file| file == STDIN);
    if reads_stdin && scenarios.as_deref() == Some(Path::new(STDIN)) {
        return Err(console::usage("only one of the map and the scenarios can be standard input"));
    }
    let command = Command {
        distances: options.array("--distances", distances.as_deref())?,
        nearest: options.array("--nearest", nearest.as_deref())?,
        scenarios: scenarios.as_deref().map(Input::read).transpose()?,
        query,
    };
    solve::run(&options, &|job| command.solve(job))
}

struct Command {
    query: Query,
    distances: Option<ArrayFile>,
    nearest: Option<ArrayFile>,
    scenarios: Option<Input>,
}

impl Command {
    /// A field borrows its raster, so neither can leave the run that made them. The last run goes
    /// on to make the report.
    fn solve(&self, job: Job<'_>) -> Result<Report> {
        let Job { input, options, .. } = job;
        let mut samples = Vec::new();
        loop {
            let started = Instant::now();
            let (raster, warnings) =
                Raster::parse_with_warnings(&input.bytes).map_err(|error| {
                    with_advice(input.explain(&error), input.other_command(Puzzle::Raster))
                })?;
            let raster = raster.with_walls(&self.query.wall)?;
            let outcome = self.search(&raster, job).with_context(|| input.name.clone())?;
            samples.push(started.elapsed().as_nanos() as u64);
            if options.repeat.is_some_and(|runs| (samples.len() as u64) < runs.get()) {
                continue;
            }

            if self.query.has_idle_options(&raster) {
                console::warn("there are no diagonal steps without --neighbours 8");
            }
            let outcome =
                outcome.completed(raster.columns(), options.path || job.picture.is_some());
            let outcome = outcome.map_err(|error| self.explain(error, &raster))?;
            return Ok(Report {
                file: input.path.clone(),
                puzzle: Puzzle::Raster.name(),
                results: text::answers(&raster, &self.query, &outcome, options),
                facts: Facts::from_iter(outcome.matched().map(|n| ("matched".into(), n.into()))),
                timing: options.repeat.map(|_| Timing::of(samples)),
                warnings,
                failure: self.write(&raster, &outcome, job).err(),
            });
        }
    }

    fn search<'a>(&self, raster: &'a Raster<'a>, job: Job<'a>) -> Result<Outcome> {
        let search = self.query.search(raster, job.control);
        let wants_routes = job.options.path || job.picture.is_some();
        let outcome = if let Some(input) = &self.scenarios {
            let problems = Scenario::parse_all(&input.bytes, raster);
            Outcome::of_scenarios(search, problems.map_err(|e| input.explain(&e))?, wants_routes)
        } else if self.distances.is_some() || self.nearest.is_some() {
            Outcome::of_field(search, &self.query.to, self.nearest.is_some())
        } else {
            Trip::all(search, self.query.goals(raster), wants_routes).map(Outcome::from)
        };
        outcome.map_err(|error| self.explain(error, raster))
    }

    /// Writes the arrays and the picture.
    fn write(&self, raster: &Raster<'_>, outcome: &Outcome, job: Job<'_>) -> Result<()> {
        let size = (raster.rows() as u64, raster.columns() as u64);
        if let Some((file, field)) = self.distances.as_ref().zip(outcome.field.as_ref()) {
            file.write(size, field.distances().iter().copied())?;
        }
        if let Some((file, nearest)) = self.nearest.as_ref().zip(outcome.nearest.as_ref()) {
            file.write(size, nearest.iter().map(|start| start.cast_signed()))?;
        }
        match job.picture {
            Some(picture) => picture.save(&self.scene(raster, outcome, job.control)),
            None => Ok(()),
        }
    }

    fn scene(&self, raster: &Raster<'_>, outcome: &Outcome, control: Control<'_>) -> SpreadScene {
        let trips = &outcome.trips;
        let goals = trips.iter().map(|trip| trip.goal).collect();
        let routes = trips.iter().map(|trip| &trip.route[..]);
        if self.scenarios.is_some() {
            let starts = trips.iter().filter_map(|trip| Some(trip.problem?.start)).collect();
            return SpreadScene::raster(raster, None, (starts, goals), routes, "");
        }
        // Without the field, for want of memory too, the picture still shows the routes.
        let made = outcome.field.is_none().then(|| self.query.search(raster, control).field());
        let field = outcome.field.as_ref().or(made.iter().flatten().next());
        let ends = (self.query.starts(raster), goals);
        SpreadScene::raster(raster, field, ends, routes, &text::caption(trips))
    }

    /// An error from a search, with the option that would help.
    fn explain(&self, error: Error, raster: &Raster<'_>) -> anyhow::Error {
        let help = match error {
            Error::Stopped(cause) => return solve::stopped(cause),
            Error::Outside { .. } => "a cell is its row and then its column, both from 0".into(),
            Error::Overflow { greatest, .. } => format!("add --wall {greatest:e}"),
            Error::InWall { cell, .. } => {
                let is_start = self.query.starts(raster).contains(&cell);
                let option = if is_start { "--from" } else { "--to" };
                match nearest_open(raster, cell) {
                    Some(open) => format!("choose an open cell, such as {option} {open}"),
                    None => "every cell is a wall: 0, negative, infinite or NaN".into(),
                }
            }
            _ => return error.into(),
        };
        anyhow!("{error}\n  = help: {help}")
    }
}

/// An open cell near `cell`, from the smallest of some growing squares round it that has one.
fn nearest_open(raster: &Raster<'_>, cell: Cell) -> Option<Cell> {
    let (rows, columns) = (raster.rows() as u64, raster.columns() as u64);
    (0..=rows.max(columns).ilog2() + 1).find_map(|power| {
        let span =
            |at: u64, end: u64| at.saturating_sub(1 << power)..end.min(at + (1 << power) + 1);
        let square = span(cell.row, rows)
            .flat_map(|row| span(cell.column, columns).map(move |column| Cell::new(row, column)));
        (square.filter(|&near| raster.cost(near).is_some()))
            .min_by_key(|near| near.row.abs_diff(cell.row) + near.column.abs_diff(cell.column))
    })
}
