//! `leastway amphipod`: the least energy that sorts a burrow.

use std::borrow::Cow;
use std::fmt::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use leastway::amphipod::{
    Attempt, Backend, Burrow, Engine, Error, Move, MoveList, Search, Solution, Stage,
};
use leastway::{Control, ParseError, Puzzle, Warning};

use crate::cli::output::paint;
use crate::cli::picture::{BurrowScene, Scene};
use crate::cli::solve::{self, Answer, Options, Part, Solver};
use crate::cli::values::one_of;

/// As many burrows stand side by side as fit this many characters.
const LINE_WIDTH: usize = 80;
const GAP: usize = 3;

const EXAMPLES: &str = "\
A fresh start with four rooms, two deep, has both parts. Any other burrow is solved as drawn.

Examples:
  leastway amphipod day23.txt                        both parts
  leastway amphipod day23.txt --path > moves.txt     the moves, as `leastway check` reads them
  leastway amphipod day23.txt --picture home.gif     the amphipods walking home
  leastway amphipod halfway.txt                      the best finish of a game in progress";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    solver: Amphipod,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, Default, clap::Args)]
pub(super) struct Amphipod {
    /// Search on one thread or on many; auto takes threads only where they win [default: auto]
    #[arg(long, value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Option<Engine>,

    /// The SIMD instructions to use [default: the widest that this CPU has]
    #[arg(long, value_parser = one_of(Backend::ALL, Backend::name))]
    backend: Option<Backend>,
}

pub fn run(Args { solver, options }: Args) -> Result<ExitCode> {
    solve::run_as(&solver, &options)
}

pub(super) struct Solved {
    part: Option<Part>,
    solution: Solution,
    /// Empty unless they were asked for.
    moves: Vec<Move>,
}

impl Solved {
    fn game(&self, burrow: &Burrow) -> Attempt {
        let mut game = Attempt::new(&start(burrow, self.part));
        let spots: Vec<_> = self.moves.iter().map(Move::spots).collect();
        game.play_all(&spots).expect("the search's moves are legal");
        game
    }
}

/// The burrow that a part asks about.
fn start(burrow: &Burrow, part: Option<Part>) -> Cow<'_, Burrow> {
    let unfolded = if part == Some(Part::Two) { burrow.unfolded() } else { None };
    unfolded.map_or(Cow::Borrowed(burrow), Cow::Owned)
}

impl Solver for Amphipod {
    const PUZZLE: Puzzle = Puzzle::Amphipod;
    type Parsed = Burrow;
    type Solved = Solved;

    fn parse(bytes: &[u8]) -> Result<(Burrow, Vec<Warning>), ParseError> {
        Burrow::parse_with_warnings(bytes)
    }

    fn solve(
        &self,
        burrow: &Burrow,
        options: &Options,
        control: Control<'_>,
    ) -> Result<[Option<Solved>; 2]> {
        let solve = |part| {
            let start = start(burrow, part);
            let search = Search::new(&start).engine(self.engine.unwrap_or(Engine::Auto));
            let search = self.backend.into_iter().fold(search, Search::backend).control(control);
            let found = if options.wants_way(part) {
                search.moves()
            } else {
                search.solve().map(|solution| (solution, Vec::new()))
            };
            found.map(|(solution, moves)| Solved { part, solution, moves }).map_err(explain)
        };
        if burrow.is_puzzle_start() {
            return options.each_part(|part| solve(Some(part)));
        }
        // A burrow that is drawn unfolded is part 2 as it stands.
        let part = options.part.filter(|&part| part == Part::Two);
        ensure!(
            part.is_none() || (burrow.rooms(), burrow.depth()) == (4, 4),
            "only a fresh start with four rooms, two deep, unfolds for part 2\n  \
             = help: this burrow is solved as drawn, and --part 1 prints its bare answer"
        );
        Ok([Some(solve(part)?), None])
    }

    fn answer(&self, burrow: &Burrow, solved: &Solved, options: &Options) -> Answer {
        let start = start(burrow, solved.part);
        let game = (options.path && solved.solution.energy.is_some()).then(|| solved.game(burrow));
        let shape = format!("{} rooms, {} deep", start.rooms(), start.depth());
        Answer {
            part: solved.part.map(|part| part as u8),
            answer: solved.solution.energy.map_or(solve::Number::Unsolvable, solve::Number::Whole),
            engine: solved.solution.engine.name(),
            moves: game.as_ref().map(|game| game.moves().iter().map(record).collect()),
            drawing: game.as_ref().filter(|_| !options.json).map(draw),
            meaning: match solved.solution.energy {
                Some(_) => format!("least energy to sort {shape}"),
                None => format!("no moves sort these {shape}"),
            },
            ..Answer::default()
        }
    }

    fn scene(&self, burrow: &Burrow, solved: &Solved, _: bool, _: Control<'_>) -> Box<dyn Scene> {
        Box::new(BurrowScene::new(&solved.game(burrow)))
    }
}

fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::Stopped(cause) => solve::stopped(cause),
        other => other.into(),
    }
}

fn record(&Move { pod, from, to, energy, .. }: &Move) -> solve::Move {
    let [from, to] = [from, to].map(|place| [place.row, place.column]);
    solve::Move { pod: pod.letter(), from, to, energy }
}

/// The start, then each move above the burrow that it leaves and the energy so far.
///
/// All of it is a move list: to that format, the later burrows and the energies are comments.
fn draw(game: &Attempt) -> String {
    let stages: Vec<_> = game.stages().collect();
    let energy = |stage: &Stage| format!("# {} spent", stage.spent);
    let width = stages
        .iter()
        .map(|stage| energy(stage).len())
        .fold(game.start().hallway_len() + 2, usize::max);
    let mut text = format!("{}\n", MoveList::HEADER);
    write_strip(&mut text, &[diagram(&stages[0])], width);
    for strip in stages[1..].chunks(((LINE_WIDTH + GAP) / (width + GAP)).max(1)) {
        let panel = |stage: &Stage| {
            let notation =
                stage.last.iter().map(|last| styled(&last.to_string(), Style::new().bold()));
            notation.chain(diagram(stage)).chain([styled(&energy(stage), Style::new())]).collect()
        };
        text.push('\n');
        write_strip(&mut text, &strip.iter().map(panel).collect::<Vec<_>>(), width);
    }
    text
}

/// A line of text that may hold colour codes, with its width on screen.
type Styled = (String, usize);

fn styled(text: &str, style: Style) -> Styled {
    (paint(style, text).to_string(), text.len())
}

/// The lines of a burrow, with the amphipod that has just moved picked out.
fn diagram(stage: &Stage) -> Vec<Styled> {
    // The walls take one row above the hallway and one column left of it.
    let moved = stage.last.map(|last| (last.to.row + 1, last.to.column + 1));
    let symbol = |place, symbol: char| match symbol {
        _ if moved == Some(place) => paint(AnsiColor::Yellow.on_default().bold().invert(), symbol),
        'A'..='Z' => paint(Style::new().bold(), symbol),
        _ => paint(Style::new().dimmed(), symbol),
    };
    let line = |(row, line): (usize, &str)| {
        let symbols = line.char_indices().map(|(column, c)| symbol((row, column), c).to_string());
        (symbols.collect(), line.len())
    };
    stage.burrow.to_string().lines().enumerate().map(line).collect()
}

/// Writes panels of equal height side by side.
fn write_strip(text: &mut String, panels: &[Vec<Styled>], width: usize) {
    for row in 0..panels[0].len() {
        let mut padding = 0;
        for (line, used) in panels.iter().map(|panel| &panel[row]) {
            let _ = write!(text, "{:padding$}{line}", "");
            padding = width + GAP - used;
        }
        text.push('\n');
    }
}
