//! `leastway raster`: least-cost routes and fields on any raster of costs.

mod advice;
mod args;
mod beside;
mod ground;
mod layer;
mod outcome;
mod route;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use leastway::raster::{Beside, Engine, Error, Layer, Place, Raster, Reading, Scenario, Search};
use leastway::{Control, Puzzle};

pub use self::args::Args;
use self::args::{Meaning, Query};
use self::ground::Assumed;
use self::layer::LayerFile;
use self::outcome::{Outcome, Routes};
use self::route::RouteFile;
use crate::cli::input::Input;
use crate::cli::picture::SpreadScene;
use crate::cli::solve::{self, Job, Part, Report};
use crate::cli::{console, timing};

/// The marks of more starts than this would hide the map, and the field shows where they are.
const MAX_MARKED_STARTS: usize = 100;

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { meaning, query, sources, distances, nearest, route, scenarios, options } = args;
    if options.part == Some(Part::Two) {
        return Err(console::usage("a raster has no part 2; --part 1 prints its bare answers"));
    }
    meaning.check()?;
    for (option, path) in [("--sources", &sources), ("--scenarios", &scenarios)] {
        path.as_deref().map(|path| options.input(option, path)).transpose()?;
    }
    let read = |path: Option<PathBuf>| path.as_deref().map(Input::read).transpose();
    let layer = |option, path: Option<PathBuf>| {
        path.map(|path| LayerFile::new(option, &path, &options)).transpose()
    };
    let command = Command {
        distances: layer("--distances", distances)?,
        nearest: layer("--nearest", nearest)?,
        route: route.map(|path| RouteFile::new(&path, &options)).transpose()?,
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
    distances: Option<LayerFile>,
    nearest: Option<LayerFile>,
    route: Option<RouteFile>,
    scenarios: Option<Input>,
}

impl Command {
    fn solve(&self, job: Job<'_>) -> Result<Report> {
        let Job { input, options, .. } = job;
        let work = || {
            let map = self.read(job)?;
            let solved = self
                .query
                .placed(map.place.as_ref())
                .and_then(|query| Ok((self.search(&map, &query, job)?, query)));
            // A skipped line may be why the search failed.
            let solved =
                solved.inspect_err(|_| map.warnings.iter().for_each(|line| job.warn(line)));
            anyhow::Ok((solved.with_context(|| input.name.clone())?, map))
        };
        let (((outcome, query), map), timing) = match options.repeat {
            Some(runs) => timing::repeat(runs, work).map(|(done, timing)| (done, Some(timing)))?,
            None => (work()?, None),
        };

        let raster = &map.raster;
        if query.has_idle_options(raster) {
            job.warn("there are no diagonal steps without --neighbours 8");
        }
        let assumed = map.place.as_ref().map(|place| query.assumed(raster, place));
        assumed.iter().filter_map(Assumed::warning).for_each(|warning| job.warn(warning));
        let outcome = outcome.completed(raster.columns(), self.routes(raster, job));
        let outcome = outcome.map_err(|error| advice::on_search(error, &map, &query))?;
        let failure = self.write(&map, &outcome, job).err();
        let walls = raster.walls();
        let counts = [("walls", Some(walls)), ("matched", outcome.matched())].into_iter();
        let counts = counts.filter_map(|(key, n)| Some((key.into(), n?.into())));
        Ok(Report {
            file: input.path.clone(),
            puzzle: Puzzle::Raster.name(),
            facts: counts.chain(assumed.iter().flat_map(Assumed::facts)).collect(),
            results: text::answers(&map, walls, &query, &outcome, options),
            timing,
            warnings: map.warnings,
            failure,
        })
    }

    /// The input, with all its walls declared.
    fn read<'a>(&self, job: Job<'a>) -> Result<Reading<'a>> {
        let open = |file: Beside<'_>| beside::open(job.input, file, job.options);
        let observer = job.observer("reading");
        let reader = self.meaning.reader(job.control.observer(&observer)).beside(&open);
        let reader = self.query.cell_size.map_or(reader, |size| reader.cell_size(size.0, size.1));
        let mut map =
            reader.read(&job.input.bytes).map_err(|error| advice::on_reading(&error, job.input))?;
        map.raster = self.meaning.declare(map.raster)?;
        if map.place.is_none() || self.layers().next().is_none() {
            return Ok(map);
        }
        // The decoded cells and their masks give way to the one copy that a field keeps.
        let owned = map.into_owned(job.control).map_err(|error| match error {
            Error::Stopped(cause) => solve::stopped(cause),
            error => error.into(),
        });
        owned.with_context(|| job.input.name.clone())
    }

    fn layers(&self) -> impl Iterator<Item = &LayerFile> {
        self.distances.iter().chain(&self.nearest)
    }

    fn routes(&self, raster: &Raster<'_>, job: Job<'_>) -> Routes {
        Routes::of(raster, job, self.route.is_some())
    }

    fn search(&self, map: &Reading<'_>, query: &Query, job: Job<'_>) -> Result<Outcome> {
        let (raster, place) = (&map.raster, map.place.as_ref());
        self.layers().try_for_each(|file| file.check(place))?;
        self.route.iter().try_for_each(|file| file.check(place))?;
        let (control, routes) = (job.control.holding(map.bytes), self.routes(raster, job));
        let explain = |error| advice::on_search(error, map, query);
        raster.check().map_err(explain)?;
        let search = self.with_sources(query.search(raster, control), place, control, job)?;
        let outcome = if let Some(input) = &self.scenarios {
            let problems = Scenario::parse_all(&input.bytes, raster);
            let problems = problems.map_err(|error| input.explain(&error))?;
            Outcome::of_scenarios(search, control, problems, routes)
        } else if self.layers().next().is_some() {
            Outcome::of_field(&search, &query.to, self.nearest.is_some())
        } else {
            Outcome::of_goals(&search, routes)
        };
        let outcome = outcome.map_err(explain)?;
        Ok(if query.any { outcome.cheapest() } else { outcome })
    }

    fn with_sources<'a>(
        &self,
        search: Search<'a>,
        place: Option<&Place>,
        control: Control<'_>,
        job: Job<'_>,
    ) -> Result<Search<'a>> {
        let Some(input) = &self.sources else { return Ok(search) };
        let open = |file: Beside<'_>| beside::open(input, file, job.options);
        let marks = self.meaning.reader(control).beside(&open).read_marks(&input.bytes);
        let marks = marks.map_err(|error| advice::on_reading(&error, input))?;
        marks.warnings.iter().for_each(|line| job.warn(format_args!("{}: {line}", input.name)));
        let search = search.sources(marks.raster.array()).with_context(|| input.name.clone())?;
        ensure!(
            marks.place.zip(place).is_none_or(|(marks, place)| marks.lies_over(place)),
            "{} does not lie over this map\n  = help: give both one extent, as with `gdalwarp -te`",
            input.name
        );
        Ok(search)
    }

    /// Writes the layers, the routes and the picture.
    fn write(&self, map: &Reading<'_>, outcome: &Outcome, job: Job<'_>) -> Result<()> {
        if let Some((file, field)) = self.distances.as_ref().zip(outcome.field.as_ref()) {
            file.write(Layer::Distances(field.distances()), map, job)?;
        }
        if let Some((file, nearest)) = self.nearest.as_ref().zip(outcome.nearest.as_ref()) {
            file.write(Layer::Nearest(nearest), map, job)?;
        }
        if let Some(file) = &self.route {
            file.write(&outcome.trips, map.place.as_ref(), job)?;
        }
        let control = job.control.holding(map.bytes);
        match job.picture {
            Some(picture) => picture.save(&self.scene(&map.raster, outcome, control)),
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
        // Not every engine makes fields, so the choice is left open.
        let search = self.query.search(raster, control).engine(Engine::Auto);
        let search = || search.from(starts.iter().copied()).field();
        let made = outcome.field.is_none().then(search);
        let field = outcome.field.as_ref().or(made.iter().flatten().next());
        let marked = if starts.len() > MAX_MARKED_STARTS { Vec::new() } else { starts.clone() };
        SpreadScene::raster(raster, field, (marked, goals), routes, &text::caption(trips))
    }
}
