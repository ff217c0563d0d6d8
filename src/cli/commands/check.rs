//! `leastway check`: replays move lists, and says where each went wrong.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use leastway::amphipod::{Attempt, Burrow, Loss, MoveList};

use crate::cli::game::{count_moves, part_of, replay};
use crate::cli::input::{Input, STDIN};
use crate::cli::resources::Resources;
use crate::cli::solve::Part;
use crate::cli::{console, output};

const NOTATION: &str = "\
A move names where it starts and stops. Rooms are A, B, C, D from the left, and the hallway's cells
count from 0 at its left end:
  C-3    the top amphipod of room C goes to hallway cell 3
  3-B    the amphipod at 3 goes into room B
  B-C    the top amphipod of room B goes straight into room C
Put spaces, commas or line breaks between moves. # starts a comment.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTATION)]
pub struct Args {
    /// The burrow's diagram
    burrow: PathBuf,

    /// The moves: typed, saved by `play` or printed by `--path`; - for standard input
    moves: PathBuf,

    /// The part that the moves are for, where they do not say [default: the burrow as drawn]
    #[arg(long)]
    part: Option<Part>,

    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.burrow == Path::new(STDIN) && args.moves == Path::new(STDIN) {
        return Err(console::usage("only one of the burrow and the moves can be standard input"));
    }
    let burrow = Input::read(&args.burrow)?.parse(Burrow::parse_with_warnings)?;
    let input = Input::read(&args.moves)?;
    let lists = input.parse(MoveList::parse_all)?;
    let mut status = ExitCode::SUCCESS;
    for (index, list) in lists.iter().enumerate() {
        let start = start_of(list, &burrow, args.part).with_context(|| input.name.clone())?;
        let attempt = match replay(&start, list, &input.name) {
            Ok(attempt) => attempt,
            Err(foul) => {
                let advice = match burrow.unfolded().map(|part2| replay(&part2, list, "")) {
                    Some(Ok(_)) => "\nAll these moves are legal in part 2: add --part 2.",
                    _ => "",
                };
                status = console::fail(&anyhow::anyhow!("{foul}{advice}"));
                continue;
            }
        };
        let mut title = input.name.clone();
        if lists.len() > 1 {
            write!(title, ", list {}", index + 1)?;
        }
        if burrow.is_puzzle_start() {
            write!(title, ", part {}", if start == burrow { 1 } else { 2 })?;
        }
        let verdict = judge(&attempt, list, &args.resources)?;
        output::print(format!("{title}\n{verdict}").as_bytes())?;
    }
    Ok(status)
}

/// The position that a list is for: the burrow, or the burrow unfolded.
fn start_of(list: &MoveList, burrow: &Burrow, part: Option<Part>) -> Result<Burrow> {
    match (list.start(), list.part()) {
        (Some(start), _) if start == burrow || Some(start) == burrow.unfolded().as_ref() => {
            Ok(start.clone())
        }
        (Some(start), _) => bail!("these moves are for another burrow:\n{start}"),
        (None, Some(2)) => part_of(burrow, Some(Part::Two)),
        (None, Some(_)) => Ok(burrow.clone()),
        (None, None) => part_of(burrow, part),
    }
}

/// The total, the optimum, and the first move that gave the optimum away.
fn judge(attempt: &Attempt, list: &MoveList, resources: &Resources) -> Result<String> {
    let verdict = resources.watch("searching", |control| attempt.verdict(control));
    let verdict = verdict.context("cannot find the optimum")?;
    let (played, sorted) = (attempt.moves().len(), attempt.burrow().is_sorted());
    let state = if sorted { "sorted" } else { "not yet sorted" };
    let mut text = format!("  total:   {} in {}, {state}\n", attempt.spent(), count_moves(played));
    let Some(optimum) = verdict.optimum else {
        return Ok(text + "  optimum: unsolvable\n");
    };
    writeln!(text, "  optimum: {optimum}")?;
    let Some(&Loss { index, energy, better, .. }) = verdict.losses.first() else {
        return Ok(text + if sorted { "  That is optimal.\n" } else { "  It is still in reach.\n" });
    };
    let line = list.line(index).map_or_else(String::new, |line| format!(" on line {line}"));
    let (step, after) = (attempt.moves()[index], best_possible(energy.map(|lost| optimum + lost)));
    writeln!(text, "  Move {}{line}, {step}, gave it away: then {after}.", index + 1)?;
    match better {
        Some(better) => writeln!(text, "  {better} would have kept it, from here:")?,
        None => writeln!(text, "  The burrow was sorted already:")?,
    }
    for line in attempt.stages().nth(index).expect("it was played").burrow.to_string().lines() {
        writeln!(text, "    {line}")?;
    }
    if !sorted && index + 1 < played {
        writeln!(text, "  After the last move, {}.", best_possible(verdict.reachable))?;
    }
    Ok(text)
}

fn best_possible(total: Option<u64>) -> String {
    total.map_or_else(|| "the game is lost".into(), |total| format!("the best total is {total}"))
}
