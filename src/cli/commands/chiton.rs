//! `leastway chiton`: the route of least risk across a grid.

use std::fmt::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use leastway::chiton::{Backend, Cave, Cell, Engine, Error, Grid, Search, Solution};
use leastway::{Control, ParseError, Puzzle, Route, Warning};

use crate::cli::console;
use crate::cli::output::{self, paint};
use crate::cli::picture::{CaveScene, Scene};
use crate::cli::solve::{self, Answer, Bounds, Options, Part, Solver};
use crate::cli::values::{self, Tiles, one_of};
use crate::cli::walk::{Mark, Walk};

/// The largest cave whose spreading search is animated. That needs every cell's distance.
const MAX_SPREAD_CELLS: u64 = 1 << 25;

const EXAMPLES: &str = "\
Examples:
  leastway chiton day15.txt                      both parts
  leastway chiton day15.txt --part 1 --path      the route, marked on the grid
  leastway chiton day15.txt --tiles 1000000      a million tiles each way
  leastway chiton day15.txt --from 0,99 --to 99,0
  leastway chiton day15.txt --tiles 50 --engine bucket --repeat 5";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    solver: Chiton,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, Default, clap::Args)]
pub(super) struct Chiton {
    /// Repeat the grid N times each way, or ROWSxCOLS times, as part 2 does five times
    #[arg(long, value_name = "N|ROWSxCOLS")]
    tiles: Option<Tiles>,

    /// Start at this cell of the tiled grid, counted from 0 [default: the top left]
    #[arg(long, value_name = "ROW,COLUMN", value_parser = values::cell)]
    from: Option<Cell>,

    /// End at this cell [default: the bottom right]
    #[arg(long, value_name = "ROW,COLUMN", value_parser = values::cell)]
    to: Option<Cell>,

    /// The method; every one is exact [default: auto]
    ///
    /// sweep relaxes many cells at once with SIMD. bucket and radix are Dijkstra's algorithm over
    /// two kinds of queue. periodic proves the answer for a huge tiling without visiting it all.
    /// auto picks the fastest.
    #[arg(long, value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Option<Engine>,

    /// The SIMD instructions to use [default: the widest that this CPU has]
    #[arg(long, value_parser = one_of(Backend::ALL, Backend::name))]
    backend: Option<Backend>,
}

pub fn run(Args { solver, options }: Args) -> Result<ExitCode> {
    if solver.asks_another_question() && options.part == Some(Part::Two) {
        let message = "--tiles, --from and --to ask one question, which has no part 2; \
                       --part 1 prints its bare answer";
        return Err(console::usage(message));
    }
    solve::run_as(&solver, &options)
}

pub(super) struct Solved {
    part: Option<Part>,
    tiles: Tiles,
    solution: Solution,
    route: Option<Route>,
}

impl Solved {
    fn cave<'a>(&self, grid: &'a Grid) -> Cave<'a> {
        grid.tiled(self.tiles.down, self.tiles.across).expect("this tiling was solved")
    }
}

impl Chiton {
    fn asks_another_question(&self) -> bool {
        self.tiles.is_some() || self.from.is_some() || self.to.is_some()
    }

    fn start(&self) -> Cell {
        self.from.unwrap_or(Cell::new(0, 0))
    }

    fn search<'a>(&self, cave: Cave<'a>, control: Control<'a>) -> Search<'a> {
        let search = Search::new(cave).from(self.start()).to(self.to.unwrap_or(cave.last()));
        let search = search.engine(self.engine.unwrap_or(Engine::Auto)).control(control);
        match self.backend {
            Some(backend) => search.backend(backend),
            None => search,
        }
    }

    fn walk<'a>(&self, cave: Cave<'_>, route: &'a Route) -> Walk<'a> {
        let start = (self.start().row, self.start().column);
        Walk { rows: cave.rows(), columns: cave.columns(), start, route }
    }
}

impl Solver for Chiton {
    const PUZZLE: Puzzle = Puzzle::Chiton;
    type Parsed = Grid;
    type Solved = Solved;

    fn parse(bytes: &[u8]) -> Result<(Grid, Vec<Warning>), ParseError> {
        Grid::parse_with_warnings(bytes)
    }

    fn solve(
        &self,
        grid: &Grid,
        options: &Options,
        control: Control<'_>,
    ) -> Result<[Option<Solved>; 2]> {
        let solve = |part, tiles: Tiles| {
            let search = self.search(grid.tiled(tiles.down, tiles.across)?, control);
            let (solution, route) = if options.wants_way(part) {
                search.route().map(|(solution, route)| (solution, Some(route)))?
            } else {
                (search.solve()?, None)
            };
            Ok(Solved { part, tiles, solution, route })
        };
        let solve = |part, tiles| solve(part, tiles).map_err(explain);
        if self.asks_another_question() {
            return Ok([Some(solve(None, self.tiles.unwrap_or(Tiles::square(1)))?), None]);
        }
        options.each_part(|part| {
            solve(Some(part), Tiles::square(if part == Part::One { 1 } else { 5 }))
        })
    }

    fn answer(&self, grid: &Grid, solved: &Solved, options: &Options) -> Answer {
        let (cave, solution) = (solved.cave(grid), &solved.solution);
        let route = solved.route.as_ref().filter(|_| options.path);
        let mut meaning = format!("least risk across {} x {} cells", cave.rows(), cave.columns());
        if self.from.is_some() || self.to.is_some() {
            let (from, to) = (self.start(), self.to.unwrap_or(cave.last()));
            let _ = write!(meaning, ", from {from} to {to}");
        }
        Answer {
            part: solved.part.map(|part| part as u8),
            answer: Some(solution.risk),
            engine: solution.engine.name(),
            bounds: solution.bounds.map(|b| Bounds { lower: b.lower, upper: b.upper }),
            route: route.filter(|_| options.json).map(Route::to_string),
            drawing: route
                .filter(|_| !options.json)
                .map(|route| draw(cave, self.walk(cave, route))),
            meaning,
            ..Answer::default()
        }
    }

    fn scene(
        &self,
        grid: &Grid,
        solved: &Solved,
        animated: bool,
        control: Control<'_>,
    ) -> Box<dyn Scene> {
        let cave = solved.cave(grid);
        let route = solved.route.as_ref().expect("a picture asks for the route");
        // Without the distances, for want of memory too, the animation still shows the route.
        let spreads = animated && cave.rows().saturating_mul(cave.columns()) <= MAX_SPREAD_CELLS;
        let distances = spreads.then(|| self.search(cave, control).distances().ok()).flatten();
        let walk = self.walk(cave, route);
        Box::new(CaveScene::new(cave, walk, solved.solution.risk, distances.as_ref()))
    }
}

fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::Stopped(cause) => solve::stopped(cause),
        other => other.into(),
    }
}

/// The route stands out in colour. Without colour, it alone keeps its digits.
fn draw(cave: Cave<'_>, walk: Walk<'_>) -> String {
    let on_route = Style::new().bold().invert().fg_color(Some(AnsiColor::Yellow.into()));
    walk.text(1, |text, (row, column), mark| {
        let risk = cave.risk(Cell::new(row, column)).unwrap_or_default();
        let _ = match mark {
            Mark::Off if output::colour() => write!(text, "{risk}"),
            Mark::Off => write!(text, "."),
            _ => write!(text, "{}", paint(on_route, risk)),
        };
    })
}
