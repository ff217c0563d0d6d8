//! The three things that can be asked of a raster, goals, a field or scenarios, as one kind of result.

use leastway::raster::{Cell, Engine, Error, Field, Scenario, Search};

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
    /// A trip to each goal, from one search.
    pub(super) fn all(
        search: Search<'_>,
        goals: Vec<Cell>,
        wants_routes: bool,
    ) -> Result<Vec<Self>, Error> {
        let search = search.to(goals.clone());
        let (solution, mut routes) =
            if wants_routes { search.routes()? } else { (search.solve()?, Vec::new()) };
        routes.resize(goals.len(), Vec::new());
        let engine = solution.engine;
        let trip = |((goal, total), route)| Self { goal, total, route, engine, problem: None };
        Ok(goals.into_iter().zip(solution.totals).zip(routes).map(trip).collect())
    }
}

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) trips: Vec<Trip>,
    pub(super) field: Option<Field>,
    pub(super) nearest: Option<Vec<u32>>,
}

impl From<Vec<Trip>> for Outcome {
    fn from(trips: Vec<Trip>) -> Self {
        Self { trips, ..Self::default() }
    }
}

impl Outcome {
    pub(super) fn of_scenarios(
        search: Search<'_>,
        problems: Vec<Scenario>,
        wants_routes: bool,
    ) -> Result<Self, Error> {
        let mut trips = Vec::new();
        for problem in problems {
            let search = search.clone().from([problem.start]);
            let found = Trip::all(search, vec![problem.goal], wants_routes)?;
            trips.extend(found.into_iter().map(|trip| Trip { problem: Some(problem), ..trip }));
        }
        Ok(trips.into())
    }

    /// The whole field, with a trip to each of `goals` that has no route yet.
    pub(super) fn of_field(
        search: Search<'_>,
        goals: &[Cell],
        wants_nearest: bool,
    ) -> Result<Self, Error> {
        let field = search.to(goals.iter().copied()).field()?;
        let nearest = wants_nearest.then(|| field.nearest()).transpose()?;
        let trips = goals.iter().map(|&goal| trip_in(&field, goal)).collect();
        Ok(Self { trips, field: Some(field), nearest })
    }

    /// Adds what is only read from a finished field: its routes, and with no goal its dearest cell.
    pub(super) fn completed(mut self, columns: usize, wants_routes: bool) -> Result<Self, Error> {
        let Some(field) = &self.field else { return Ok(self) };
        if self.trips.is_empty() {
            let reached =
                field.distances().iter().enumerate().filter(|(_, total)| total.is_finite());
            let index = reached.max_by(|a, b| a.1.total_cmp(b.1)).expect("a start is reached").0;
            let dearest = Cell::new((index / columns) as u64, (index % columns) as u64);
            self.trips.push(trip_in(field, dearest));
        }
        for trip in self.trips.iter_mut().filter(|_| wants_routes) {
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
    Trip { goal, total: field.get(goal), route: Vec::new(), engine: field.engine(), problem: None }
}
