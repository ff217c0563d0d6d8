//! `leastway chiton`: the route of least risk across a grid.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, anyhow};
use clap::ValueHint;
use leastway::chiton::{Backend, Cave, Cell, Engine, Error, Grid, Legs, Search, Solution};
use leastway::{Control, Direction, ParseError, Puzzle, Warning};

use crate::cli::array::ArrayFile;
use crate::cli::destination::Destination;
use crate::cli::output::{self, paint};
use crate::cli::picture::{Scene, SpreadScene};
use crate::cli::question::{Question, explain};
use crate::cli::solve::{self, Answer, Bounds, Job, Number, Options, Part, Solver};
use crate::cli::values::{Tiles, one_of};
use crate::cli::walk::legs::{self, MAX_SPELLED_STEPS};
use crate::cli::walk::{self, Mark, Walk};

/// The largest cave whose spreading search is animated. That needs every cell's distance.
const MAX_SPREAD_CELLS: u64 = 1 << 25;
/// The largest cave that `--write-grid` writes, so that a slip in `--tiles` does not fill a disk.
const MAX_WRITTEN_CELLS: u64 = 100_000_000_000;
/// The longest proved route that the JSON also spells out.
const MAX_JSON_STEPS: u128 = 1_000_000;

const EXAMPLES: &str = "\
Examples:
  leastway chiton day15.txt                      both parts
  leastway chiton day15.txt --part 1 --path      the route, marked on the grid
  leastway chiton day15.txt --tiles 1000000      a million tiles each way
  leastway chiton day15.txt --tiles 9x1000000 --path
  leastway chiton day15.txt --from 0,99 --to 99,0
  leastway chiton day15.txt --part 2 --distances table.csv --write-grid tiled.txt
  leastway chiton day15.txt --tiles 50 --engine bucket --repeat 5";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    solver: Chiton,

    /// Write the least risk from the start to every cell, as .npy or .csv
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    distances: Option<PathBuf>,

    /// Write the risks of the tiled grid, as a puzzle input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    write_grid: Option<PathBuf>,

    #[command(flatten)]
    options: Options,
}

#[derive(Debug, Default, clap::Args)]
pub(super) struct Chiton {
    #[command(flatten)]
    question: Question,

    /// The method; every one is exact [default: auto]
    ///
    /// sweep relaxes many cells at once with SIMD. bucket and radix are Dijkstra's algorithm over
    /// two kinds of queue. periodic proves the answer and a route for any tiling, however large,
    /// without visiting it all. auto picks the fastest.
    #[arg(long, value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Option<Engine>,

    /// The SIMD instructions to use [default: the widest that this CPU has]
    #[arg(long, value_parser = one_of(Backend::ALL, Backend::name))]
    backend: Option<Backend>,
}

pub fn run(Args { solver, distances, write_grid, mut options }: Args) -> Result<ExitCode> {
    solver.question.check(options.part)?;
    let distances = options.array("--distances", distances.as_deref())?;
    let risks = write_grid.map(|path| options.destination("--write-grid", &path)).transpose()?;
    solve::run(&options, &|job| {
        let mut report = job.run(&solver)?;
        let open = report.results.iter().find_map(|result| match (result.answer, &result.bounds) {
            (Number::Unproved, Some(Bounds { lower, upper })) => Some(anyhow!(
                "{}: no proof was found within the memory limit: the least risk is at least {lower} \
                 and at most {upper}\n  = help: --max-memory raises the limit",
                job.input.name
            )),
            _ => None,
        });
        let written = solver.write(job, risks.as_ref(), distances.as_ref());
        report.failure = report.failure.or(open).or(written.err());
        Ok(report)
    })
}

pub(super) struct Solved {
    part: Option<Part>,
    tiles: Tiles,
    /// The answer, or the bounds of a proof that stayed open.
    solution: Result<Solution, leastway::chiton::Bounds>,
    legs: Option<Legs>,
}

impl Solved {
    fn cave<'a>(&self, grid: &'a Grid) -> Cave<'a> {
        grid.tiled(self.tiles.down, self.tiles.across).expect("this tiling was solved")
    }
}

impl Chiton {
    fn search<'a>(&self, cave: Cave<'a>, control: Control<'a>) -> Search<'a> {
        let search = Search::new(cave).from(self.question.start()).to(self.question.goal(cave));
        let search = search.engine(self.engine.unwrap_or(Engine::Auto)).control(control);
        match self.backend {
            Some(backend) => search.backend(backend),
            None => search,
        }
    }

    /// Writes the files that describe the first cave that was solved. This is off the clock.
    fn write(
        &self,
        job: Job<'_>,
        risks: Option<&Destination>,
        distances: Option<&ArrayFile>,
    ) -> Result<()> {
        if risks.is_none() && distances.is_none() {
            return Ok(());
        }
        let grid = Grid::parse(&job.input.bytes)?;
        let tiles = self.question.tiles(job.options.part);
        let cave = grid.tiled(tiles.down, tiles.across)?;
        let (rows, columns) = (cave.rows(), cave.columns());
        if let Some(file) = risks {
            let cells = u128::from(rows) * u128::from(columns);
            anyhow::ensure!(
                cells <= MAX_WRITTEN_CELLS.into(),
                "--write-grid: {cells} cells are past the limit of {MAX_WRITTEN_CELLS}"
            );
            file.stream(|out| Ok(write!(out, "{cave}")?))?;
        }
        if let Some(file) = distances {
            let table = self.search(cave, job.control).distances();
            let table = table.map_err(|error| explain(error, &grid)).context("--distances")?;
            let cells = (0..rows).flat_map(|row| (0..columns).map(move |x| Cell::new(row, x)));
            // No more than 9 for each cell in memory is far below 2⁵³, so a float holds it exactly.
            file.write((rows, columns), cells.flat_map(|cell| table.get(cell)).map(|d| d as f64))?;
        }
        Ok(())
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
            let found = match options.wants_way(part) {
                true => search.legs().map(|(solution, legs)| (solution, Some(legs))),
                false => search.solve().map(|solution| (solution, None)),
            };
            let (solution, legs) = match found {
                Ok((solution, legs)) => (Ok(solution), legs),
                Err(Error::Unproved(bounds)) if options.picture.is_none() => (Err(bounds), None),
                Err(error) => return Err(explain(error, grid)),
            };
            let steps = legs.as_ref().map_or(0, Legs::step_count);
            anyhow::ensure!(
                options.picture.is_none() || steps <= MAX_SPELLED_STEPS,
                "--picture: the route has {steps} steps, and the limit is {MAX_SPELLED_STEPS}"
            );
            Ok(Solved { part, tiles, solution, legs })
        };
        if self.question.is_asked() {
            return Ok([Some(solve(None, self.question.tiles(options.part))?), None]);
        }
        options.each_part(|part| solve(Some(part), self.question.tiles(Some(part))))
    }

    fn answer(&self, grid: &Grid, solved: &Solved, options: &Options) -> Answer {
        let cave = solved.cave(grid);
        let mut meaning = format!("least risk across {} x {} cells", cave.rows(), cave.columns());
        if let Some((from, to)) = self.question.ends(cave) {
            let _ = write!(meaning, ", from {from} to {to}");
        }
        let (number, engine, bounds) = match solved.solution {
            Ok(solution) => (Number::Whole(solution.risk), solution.engine, solution.bounds),
            Err(open) => {
                let _ = write!(meaning, ": at least {} and at most {}", open.lower, open.upper);
                (Number::Unproved, Engine::Periodic, Some(open))
            }
        };
        let mut answer = Answer {
            part: solved.part.map(|part| part as u8),
            answer: number,
            engine: engine.name(),
            bounds: bounds.map(|b| Bounds { lower: b.lower, upper: b.upper }),
            meaning,
            ..Answer::default()
        };
        let Some(legs) = solved.legs.as_ref().filter(|_| options.path) else { return answer };
        let (start, is_proved) = (self.question.start(), engine == Engine::Periodic);
        if options.json {
            let is_spelled = !is_proved || legs.step_count() <= MAX_JSON_STEPS;
            answer.route = is_spelled.then(|| legs::spelled(legs).to_string());
            answer.facts.extend(is_proved.then(|| ("legs".to_owned(), legs::to_json(legs))));
        } else {
            answer.note = Some(turns_back(cave, start, legs));
            answer.drawing = Some(match walk::fits(cave.rows(), cave.columns(), 1) {
                true => draw(cave, self.question.walk(cave, &legs::spelled(legs))),
                false => legs::text(legs, start),
            });
        }
        answer
    }

    fn scene(
        &self,
        grid: &Grid,
        solved: &Solved,
        animated: bool,
        control: Control<'_>,
    ) -> Box<dyn Scene> {
        let cave = solved.cave(grid);
        let (Ok(solution), Some(legs)) = (&solved.solution, &solved.legs) else {
            unreachable!("a picture asks for the route")
        };
        let route = &legs::spelled(legs);
        // Without the distances, for want of memory too, the animation still shows the route.
        let spreads = animated && cave.rows().saturating_mul(cave.columns()) <= MAX_SPREAD_CELLS;
        let distances = spreads.then(|| self.search(cave, control).distances().ok()).flatten();
        let walk = self.question.walk(cave, route);
        Box::new(SpreadScene::cave(cave, walk, solution.risk, distances.as_ref()))
    }
}

/// Says how many steps go up or left, since a solver that never tries them is the usual mistake.
fn turns_back(cave: Cave<'_>, start: Cell, legs: &Legs) -> String {
    let is_back = |step: &Direction| matches!(step, Direction::Up | Direction::Left);
    let (mut count, mut first) = (0, None);
    for (index, leg) in legs.legs().iter().enumerate() {
        let steps = leg.route.steps();
        count += steps.iter().copied().filter(is_back).count() as u128 * u128::from(leg.repeat);
        first = first.or_else(|| Some((index, steps.iter().position(is_back)?)));
    }
    let Some((index, at)) = first else { return "no step goes up or left".into() };
    let (before, route) =
        (Legs::from_iter(legs.legs()[..index].to_vec()), &legs.legs()[index].route);
    let (leg_start, _) = cave.follow(start, &before).expect("a best route stays in the cave");
    let cell = route.cells(leg_start).nth(at).unwrap_or_default();
    let first =
        format!("step {}, {} from {cell}", before.step_count() + at as u128 + 1, route.steps()[at]);
    match count {
        1 => format!("1 step goes up or left: {first}"),
        _ => format!("{count} steps go up or left; the first is {first}"),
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
