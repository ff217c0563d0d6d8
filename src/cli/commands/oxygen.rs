//! `leastway oxygen`: runs a repair droid's program, maps its maze, and fills it with oxygen.

use std::fmt::Write;
use std::process::ExitCode;
use std::rc::Rc;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use leastway::intcode::Program;
use leastway::oxygen::{Error, Maze, Search, Solution, Strategy};
use leastway::{Control, Direction, ParseError, Puzzle, Route, Warning};

use crate::cli::output::{self, paint};
use crate::cli::picture::{MazeScene, Scene};
use crate::cli::resources::admit_program;
use crate::cli::solve::{self, Answer, Options, Part, Solver};
use crate::cli::values::one_of;
use crate::cli::walk::{Mark, Walk};

const EXAMPLES: &str = "\
Examples:
  leastway oxygen day15.txt                      both parts
  leastway oxygen day15.txt --path               the maze, with the droid's route
  leastway oxygen day15.txt --picture fill.gif   oxygen filling the maze
  leastway oxygen day15.txt --strategy backtrack --repeat 100";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    solver: Oxygen,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, Default, clap::Args)]
pub(super) struct Oxygen {
    /// How to explore; every way finds the same maze [default: auto]
    ///
    /// backtrack goes depth first, and restores a snapshot at each dead end. frontier goes breadth
    /// first, and forks the machine at each cell. auto backtracks, and changes to frontier in a
    /// large maze with loops, where that saves memory.
    #[arg(long, value_parser = one_of(Strategy::ALL, Strategy::name))]
    strategy: Option<Strategy>,
}

pub fn run(Args { solver, options }: Args) -> Result<ExitCode> {
    solve::run_as(&solver, &options)
}

/// One exploration answers both parts.
pub(super) struct Solved {
    part: Part,
    solution: Rc<Solution>,
    route: Option<Route>,
}

impl Solver for Oxygen {
    const PUZZLE: Puzzle = Puzzle::Oxygen;
    type Parsed = Program;
    type Solved = Solved;

    fn admit(bytes: &[u8], options: &Options) -> Result<()> {
        options.resources.max_memory.map_or(Ok(()), |limit| admit_program(bytes, limit))
    }

    fn parse(bytes: &[u8]) -> Result<(Program, Vec<Warning>), ParseError> {
        Program::parse_with_warnings(bytes)
    }

    fn solve(
        &self,
        program: &Program,
        options: &Options,
        control: Control<'_>,
    ) -> Result<[Option<Solved>; 2]> {
        let search = Search::new(program).strategy(self.strategy.unwrap_or(Strategy::Auto));
        let solution = Rc::new(search.control(control).solve().map_err(explain)?);
        options.each_part(|part| {
            let route = (options.path && part == Part::One).then(|| solution.maze.route());
            Ok(Solved { part, solution: Rc::clone(&solution), route })
        })
    }

    fn answer(&self, _: &Program, solved: &Solved, options: &Options) -> Answer {
        let (solution, route) = (&solved.solution, solved.route.as_ref());
        let (answer, meaning) = match solved.part {
            Part::One => (solution.moves, "fewest moves to the oxygen system"),
            Part::Two => (solution.minutes, "minutes until oxygen fills the maze"),
        };
        Answer {
            part: Some(solved.part as u8),
            answer: solve::Number::Whole(answer),
            engine: solution.strategy.name(),
            route: route.filter(|_| options.json).map(Route::to_string),
            drawing: route.filter(|_| !options.json).map(|route| draw(&solution.maze, route)),
            meaning: meaning.to_owned(),
            ..Answer::default()
        }
    }

    fn scene(&self, _: &Program, solved: &Solved, _: bool, _: Control<'_>) -> Box<dyn Scene> {
        let maze = &solved.solution.maze;
        Box::new(MazeScene::new(&solved.solution, walk(maze, &maze.route())))
    }
}

fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::Stopped(cause) => solve::stopped(cause),
        other => other.into(),
    }
}

fn walk<'a>(maze: &Maze, route: &'a Route) -> Walk<'a> {
    let start = (maze.start().0 as u64, maze.start().1 as u64);
    Walk { rows: maze.rows() as u64, columns: maze.columns() as u64, start, route }
}

/// Each cell is two characters wide, so that the maze looks square.
fn draw(maze: &Maze, route: &Route) -> String {
    let colour = |colour: AnsiColor| Style::new().bold().fg_color(Some(colour.into()));
    let wall = if output::colour() { "██" } else { "##" };
    let walk = walk(maze, route);
    walk.text(2, |text, cell, mark| {
        let is_open = maze.minutes_to(cell.0 as usize, cell.1 as usize).is_some();
        let (style, symbol) = match mark {
            Mark::Off if is_open => (Style::new(), "  "),
            Mark::Off => (Style::new().dimmed(), wall),
            Mark::End => (colour(AnsiColor::Cyan).invert(), "O2"),
            _ if cell == walk.start => (colour(AnsiColor::Yellow).invert(), "D "),
            Mark::Leaves(step) => (colour(AnsiColor::Yellow), arrow(step)),
        };
        let _ = write!(text, "{}", paint(style, symbol));
    })
}

fn arrow(step: Direction) -> &'static str {
    match step {
        Direction::Up => "^ ",
        Direction::Down => "v ",
        Direction::Left => "< ",
        Direction::Right => "> ",
    }
}
