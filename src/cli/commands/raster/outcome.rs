//! The three things that can be asked of a raster, goals, a field or scenarios, as one kind of result.

use leastway::Control;
use leastway::raster::{Cell, Engine, Error, Field, Raster, Scenario, Search, Workspace};

use crate::cli::solve::{Answer, Job};
use crate::cli::walk::MAX_MAP;

/// Whether routes are wanted, and the memory that each then takes in the report.
#[derive(Clone, Copy)]
pub(super) struct Routes {
    are_wanted: bool,
    /// The bytes of the map that a route is drawn on as text.
    map_bytes: u64,
}

impl Routes {
    pub(super) fn of(
        raster: &Raster<'_>,
        Job { options, picture, .. }: Job<'_>,
        are_written: bool,
    ) -> Self {
        let (rows, columns) = (raster.rows() as u64, raster.columns() as u64);
        let is_drawn = options.path && !options.json && rows.max(columns) <= MAX_MAP;
        let map_bytes = if is_drawn { rows * (columns + 1) } else { 0 };
        Self { are_wanted: options.path || picture.is_some() || are_written, map_bytes }
    }

    /// The bytes of a trip and of its answer, which has the route again as numbers or as text.
    fn bytes(self, trip: &Trip) -> u64 {
        let fixed = size_of::<(Trip, Answer)>() as u64 + self.map_bytes;
        fixed + 2 * size_of_val(&trip.route[..]) as u64
    }
}

/// The way to one goal.
pub(super) struct Trip {
    pub(super) goal: Cell,
    /// `None` where the goal is not reached.
    pub(super) total: Option<f64>,
    /// Empty where the goal is not reached, or no route is wanted.
    pub(super) route: Vec<Cell>,
    pub(super) engine: Engine,
    pub(super) problem: Option<Scenario>,
}

impl Trip {
    fn new(goal: Cell, total: Option<f64>, engine: Engine) -> Self {
        Self { goal, total, route: Vec::new(), engine, problem: None }
    }
}

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) starts: Vec<Cell>,
    pub(super) trips: Vec<Trip>,
    pub(super) field: Option<Field>,
    pub(super) nearest: Option<Vec<u32>>,
}

impl Outcome {
    /// A trip to each goal, from one search.
    pub(super) fn of_goals(search: &Search<'_>, routes: Routes) -> Result<Self, Error> {
        let (solution, routes) =
            if routes.are_wanted { search.routes()? } else { (search.solve()?, Vec::new()) };
        let mut routes = routes.into_iter();
        let trips = search.goals().iter().zip(solution.totals).map(|(&goal, total)| Trip {
            route: routes.next().unwrap_or_default(),
            ..Trip::new(goal, total, solution.engine)
        });
        Ok(Self { starts: search.starts().to_vec(), trips: trips.collect(), ..Self::default() })
    }

    /// A trip for each problem. Those that are kept count against the memory of the later searches.
    pub(super) fn of_scenarios<'a>(
        mut search: Search<'a>,
        control: Control<'a>,
        problems: Vec<Scenario>,
        routes: Routes,
    ) -> Result<Self, Error> {
        let (mut outcome, mut workspace, mut kept) = (Self::default(), Workspace::default(), 0);
        for problem in problems {
            search = search.from([problem.start]).to([problem.goal]).control(control.holding(kept));
            let found = match routes.are_wanted {
                true => search.routes_in(&mut workspace),
                false => search.solve_in(&mut workspace).map(|solution| (solution, &[][..])),
            };
            let trip = match found {
                Ok((solution, routes)) => Trip {
                    route: routes.first().cloned().unwrap_or_default(),
                    ..Trip::new(problem.goal, solution.totals[0], solution.engine)
                },
                Err(Error::InWall { .. }) => Trip::new(problem.goal, None, Engine::Blocks),
                Err(error) => return Err(error),
            };
            kept += routes.bytes(&trip);
            outcome.starts.push(problem.start);
            outcome.trips.push(Trip { problem: Some(problem), ..trip });
        }
        Ok(outcome)
    }

    /// The whole field, with a trip to each of `goals` that has no route yet.
    pub(super) fn of_field(
        search: &Search<'_>,
        goals: &[Cell],
        wants_nearest: bool,
    ) -> Result<Self, Error> {
        let field = search.field()?;
        let nearest = wants_nearest.then(|| field.nearest()).transpose()?;
        let trips = goals.iter().map(|&goal| trip_in(&field, goal)).collect();
        Ok(Self { starts: search.starts().to_vec(), trips, field: Some(field), nearest })
    }

    /// Keeps only the cheapest trip, or the first if none arrives.
    pub(super) fn cheapest(mut self) -> Self {
        let total = |trip: &Trip| trip.total.unwrap_or(f64::INFINITY);
        let cheapest = self.trips.drain(..).min_by(|a, b| total(a).total_cmp(&total(b)));
        self.trips.extend(cheapest);
        self
    }

    /// Adds what is only read from a finished field: its routes, and with no goal its dearest cell.
    pub(super) fn completed(mut self, columns: usize, routes: Routes) -> Result<Self, Error> {
        let Some(field) = &self.field else { return Ok(self) };
        if self.trips.is_empty() {
            let reached =
                field.distances().iter().enumerate().filter(|(_, total)| total.is_finite());
            let index = reached.max_by(|a, b| a.1.total_cmp(b.1)).expect("a start is reached").0;
            let dearest = Cell::new((index / columns) as u64, (index % columns) as u64);
            self.trips.push(trip_in(field, dearest));
        }
        for trip in self.trips.iter_mut().filter(|_| routes.are_wanted) {
            trip.route = field.route(trip.goal)?.unwrap_or_default();
        }
        Ok(self)
    }

    /// How many scenarios have their published length, if there are any.
    pub(super) fn matched(&self) -> Option<usize> {
        let matches = |trip: &Trip| {
            let problem = trip.problem?;
            Some(usize::from(trip.total.is_some_and(|total| problem.matches(total))))
        };
        self.trips.iter().map(matches).sum()
    }
}

fn trip_in(field: &Field, goal: Cell) -> Trip {
    Trip::new(goal, field.get(goal), field.engine())
}
