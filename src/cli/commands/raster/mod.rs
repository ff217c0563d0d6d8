//! `leastway raster`: least-cost routes and fields on any raster of costs.

mod advice;
mod args;
mod outcome;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use leastway::raster::{Raster, Reading, Scenario, Search};
use leastway::{Control, Puzzle};

pub use self::args::Args;
use self::args::{Meaning, Query};
use self::outcome::{Outcome, Routes};
use crate::cli::array::ArrayFile;
use crate::cli::input::Input;
use crate::cli::picture::SpreadScene;
use crate::cli::solve::{self, Facts, Job, Part, Report};
use crate::cli::{console, timing};

/// The marks of more starts than this would hide the map, and the field shows where they are.
const MAX_MARKED_STARTS: usize = 100;

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { meaning, query, sources, distances, nearest, scenarios, mut options } = args;
    if options.part == Some(Part::Two) {
        return Err(console::usage("a raster has no part 2; --part 1 prints its bare answers"));
    }
    meaning.check()?;
    for (option, path) in [("--sources", &sources), ("--scenarios", &scenarios)] {
        path.as_deref().map(|path| options.input(option, path)).transpose()?;
    }
    let read = |path: Option<PathBuf>| path.as_deref().map(Input::read).transpose();
    let command = Command {
        distances: options.array("--distances", distances.as_deref())?,
        nearest: options.array("--nearest", nearest.as_deref())?,
        sources: read(sources)?,
        scenarios: read(scenarios)?,
        meaning,
        query,
    };
    solve::run(&options, &|job| command.solve(job))
}

struct Command {
    meaning: Meaning,
    query: Query,
    sources: Option<Input>,
    distances: Option<ArrayFile>,
    nearest: Option<ArrayFile>,
    scenarios: Option<Input>,
}

impl Command {
    fn solve(&self, job: Job<'_>) -> Result<Report> {
        let Job { input, options, .. } = job;
        let work = || {
            let mut reading = (self.meaning.reader(job.control).read(&input.bytes))
                .map_err(|error| advice::on_reading(&error, input))?;
            reading.raster = self.meaning.declare(reading.raster)?;
            // A skipped line may be why the search failed.
            let outcome = (self.search(&reading, job))
                .inspect_err(|_| reading.warnings.iter().for_each(|line| job.warn(line)));
            anyhow::Ok((outcome.with_context(|| input.name.clone())?, reading))
        };
        let ((outcome, Reading { raster, warnings, bytes, .. }), timing) = match options.repeat {
            Some(runs) => timing::repeat(runs, work).map(|(done, timing)| (done, Some(timing)))?,
            None => (work()?, None),
        };

        if self.query.has_idle_options(&raster) {
            job.warn("there are no diagonal steps without --neighbours 8");
        }
        let outcome = outcome.completed(raster.columns(), Routes::of(&raster, job));
        let outcome = outcome.map_err(|error| advice::on_search(error, &raster, &self.query))?;
        let failure = self.write(&raster, &outcome, job, job.control.holding(bytes)).err();
        let walls = raster.walls();
        let facts = [("walls", Some(walls)), ("matched", outcome.matched())].into_iter();
        Ok(Report {
            file: input.path.clone(),
            puzzle: Puzzle::Raster.name(),
            facts: Facts::from_iter(facts.filter_map(|(key, n)| Some((key.into(), n?.into())))),
            results: text::answers(&raster, walls, &self.query, &outcome, options),
            timing,
            warnings,
            failure,
        })
    }

    fn search(&self, reading: &Reading<'_>, job: Job<'_>) -> Result<Outcome> {
        let Reading { raster, bytes, .. } = reading;
        let (control, routes) = (job.control.holding(*bytes), Routes::of(raster, job));
        let explain = |error| advice::on_search(error, raster, &self.query);
        raster.check().map_err(explain)?;
        let search = self.with_sources(self.query.search(raster, control), control, job)?;
        let outcome = if let Some(input) = &self.scenarios {
            let problems = Scenario::parse_all(&input.bytes, raster);
            let problems = problems.map_err(|error| input.explain(&error))?;
            Outcome::of_scenarios(search, control, problems, routes)
        } else if self.distances.is_some() || self.nearest.is_some() {
            Outcome::of_field(&search, &self.query.to, self.nearest.is_some())
        } else {
            Outcome::of_goals(&search, routes)
        };
        let outcome = outcome.map_err(explain)?;
        Ok(if self.query.any { outcome.cheapest() } else { outcome })
    }

    fn with_sources<'a>(
        &self,
        search: Search<'a>,
        control: Control<'_>,
        job: Job<'_>,
    ) -> Result<Search<'a>> {
        let Some(input) = &self.sources else { return Ok(search) };
        let marks = self.meaning.reader(control).read_marks(&input.bytes);
        let marks = marks.map_err(|error| advice::on_reading(&error, input))?;
        marks.warnings.iter().for_each(|line| job.warn(format_args!("{}: {line}", input.name)));
        search.sources(marks.raster.array()).with_context(|| input.name.clone())
    }

    /// Writes the arrays and the picture.
    fn write(
        &self,
        raster: &Raster<'_>,
        outcome: &Outcome,
        job: Job<'_>,
        control: Control<'_>,
    ) -> Result<()> {
        let size = (raster.rows() as u64, raster.columns() as u64);
        if let Some((file, field)) = self.distances.as_ref().zip(outcome.field.as_ref()) {
            file.write(size, field.distances().iter().copied())?;
        }
        if let Some((file, nearest)) = self.nearest.as_ref().zip(outcome.nearest.as_ref()) {
            file.write(size, nearest.iter().map(|start| start.cast_signed()))?;
        }
        match job.picture {
            Some(picture) => picture.save(&self.scene(raster, outcome, control)),
            None => Ok(()),
        }
    }

    fn scene(&self, raster: &Raster<'_>, outcome: &Outcome, control: Control<'_>) -> SpreadScene {
        let Outcome { starts, trips, .. } = outcome;
        let goals = trips.iter().map(|trip| trip.goal).collect();
        let routes = trips.iter().map(|trip| &trip.route[..]);
        if self.scenarios.is_some() {
            return SpreadScene::raster(raster, None, (starts.clone(), goals), routes, "");
        }
        // Without the field, for want of memory too, the picture still shows the routes.
        let search = || self.query.search(raster, control).from(starts.iter().copied()).field();
        let made = outcome.field.is_none().then(search);
        let field = outcome.field.as_ref().or(made.iter().flatten().next());
        let marked = if starts.len() > MAX_MARKED_STARTS { Vec::new() } else { starts.clone() };
        SpreadScene::raster(raster, field, (marked, goals), routes, &text::caption(trips))
    }
}
