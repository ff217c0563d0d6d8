//! `leastway check` for a grid: follows routes, and says which steps lost.

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use leastway::chiton::{Cave, Cell, Error, Grid, Judge, Verdict};
use leastway::{Direction, Puzzle, Route};

use super::args::{Args, ForGrid};
use super::report::{Loss, Report};
use crate::cli::input::Input;
use crate::cli::picture::{Picture, SpreadScene};
use crate::cli::question::{Question, explain};
use crate::cli::solve::Part;
use crate::cli::{console, output};

/// The most losses that the text lists.
const MAX_LISTED: usize = 40;

pub fn run(grid: &Input, attempt: &Input, args: &Args) -> Result<ExitCode> {
    let ForGrid { question, xy, picture } = &args.grid;
    question.check(args.part)?;
    let inputs = [&args.puzzle, &args.attempt];
    let mut picture = picture.as_deref().map(|path| Picture::new(path, &inputs)).transpose()?;
    let grid = grid.parse_as(Puzzle::Chiton, Grid::parse_with_warnings)?;
    let start = question.start();
    let written_start = if *xy { Cell::new(start.column, start.row) } else { start };
    let routes = attempt.parse(|bytes| Route::parse_all(bytes, written_start))?;

    let mut status = ExitCode::SUCCESS;
    for route in routes.into_iter().map(|route| if *xy { mirrored(&route) } else { route }) {
        let part = args.part.or_else(|| part_of(&route, &grid, question));
        let tiles = question.tiles(part);
        let cave = grid.tiled(tiles.down, tiles.across)?;
        let verdict = args.resources.watch("searching", |control| {
            Judge::new(cave, question.goal(cave), control)?.verdict(start, &route)
        });
        let other_way = total_of(&mirrored(&route), cave, question).filter(|_| !xy);
        let verdict = match verdict {
            Ok(verdict) => verdict,
            Err(error @ Error::Leaves { .. }) => {
                let help = match other_way {
                    Some(_) => "\n  = help: if its cells are x,y, add --xy",
                    None if args.part.is_some() || question.tiles.is_some() => "",
                    None => "\n  = help: if it is for a tiled grid, add --part 2 or --tiles",
                };
                status = console::fail(&anyhow!("{}: {error}{help}", attempt.name));
                continue;
            }
            Err(error) => return Err(explain(error, &grid)).context("cannot find the optimum"),
        };

        if args.json {
            report(&verdict).print()?;
        } else {
            let (rows, columns) = (cave.rows(), cave.columns());
            let title = format!("{}, across {rows} x {columns} cells\n", attempt.name);
            output::print((title + &as_text(&verdict, &route, other_way)?).as_bytes())?;
        }
        if let Some(picture) = picture.take() {
            picture.save(&SpreadScene::attempt(cave, question.walk(cave, &route), &verdict))?;
        }
    }
    Ok(status)
}

/// Part 2 for a route that ends where that part does.
fn part_of(route: &Route, grid: &Grid, question: &Question) -> Option<Part> {
    let tiles = question.tiles(Some(Part::Two));
    let last = grid.tiled(tiles.down, tiles.across).ok()?.last();
    (route.cells(question.start()).last() == Some(last)).then_some(Part::Two)
}

/// The route with rows and columns changing places.
fn mirrored(route: &Route) -> Route {
    let mirror = |step: &Direction| match step {
        Direction::Up => Direction::Left,
        Direction::Left => Direction::Up,
        Direction::Down => Direction::Right,
        Direction::Right => Direction::Down,
    };
    route.steps().iter().map(mirror).collect()
}

/// The risk of a route, if it stays in the cave and ends at the goal.
fn total_of(route: &Route, cave: Cave<'_>, question: &Question) -> Option<u64> {
    let cells = || route.cells(question.start());
    cells().nth(route.steps().len()).filter(|&end| end == question.goal(cave))?;
    cells().skip(1).map(|cell| cave.risk(cell).map(u64::from)).sum()
}

fn report(verdict: &Verdict) -> Report {
    let losses = verdict.losses.iter().map(|loss| Loss { step: loss.step, loss: Some(loss.loss) });
    Report {
        total: verdict.total,
        optimum: Some(verdict.optimum),
        losses: losses.collect(),
        finished: verdict.remaining == 0,
    }
}

/// `other_way` is the risk of the mirrored route, if that is a finished one.
fn as_text(verdict: &Verdict, route: &Route, other_way: Option<u64>) -> Result<String> {
    let &Verdict { total, optimum, end, remaining, ref losses, .. } = verdict;
    let steps = |count: usize| format!("{count} step{}", if count == 1 { "" } else { "s" });
    let mut text = format!("  total:   {total} in {}", steps(route.steps().len()));
    match remaining {
        0 => writeln!(text, ", to the goal")?,
        _ => writeln!(text, ", to {end}, and the goal is {remaining} further")?,
    }
    writeln!(text, "  optimum: {optimum}")?;
    if losses.is_empty() {
        let praise = if remaining == 0 { "That is optimal" } else { "It is still in reach" };
        return Ok(format!("{text}  {praise}.\n"));
    }

    let lost = total + remaining - optimum;
    writeln!(text, "  {} lost {lost}:", steps(losses.len()))?;
    writeln!(text, "    {:>7}  {:>11}  went  best  lost", "step", "from")?;
    for loss in losses.iter().take(MAX_LISTED) {
        let better = loss.better.map_or_else(|| "stop".into(), |step| step.to_string());
        let (step, from) = (loss.step, loss.from.to_string());
        writeln!(
            text,
            "    {step:>7}  {from:>11}  {:>4}  {better:>4}  {:>4}",
            loss.taken, loss.loss
        )?;
    }
    if losses.len() > MAX_LISTED {
        writeln!(text, "    and {} more, which --json lists", losses.len() - MAX_LISTED)?;
    }
    let turns_back = |route: &Route| {
        route.steps().iter().any(|step| matches!(step, Direction::Up | Direction::Left))
    };
    if let Some(risk) = other_way.filter(|risk| 4 * (risk - optimum) < lost) {
        writeln!(text, "  Mirrored, this route costs {risk}. If its cells are x,y, add --xy.")?;
    } else if turns_back(&verdict.best) && !turns_back(route) && remaining == 0 {
        writeln!(text, "  This route never goes up or left, and the best one does.")?;
    }
    Ok(text)
}
