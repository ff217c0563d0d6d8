//! `leastway check` for a grid: follows routes, and says which steps lost.

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use leastway::chiton::{Cave, Cell, Error, Grid, Judge, Leg, Legs, Search, Verdict};
use leastway::{Control, Direction, Puzzle, Route, Stopped};

use super::args::{Args, ForGrid};
use super::report::{Loss, Report};
use crate::cli::input::Input;
use crate::cli::picture::{Picture, SpreadScene};
use crate::cli::question::{Question, explain};
use crate::cli::solve::Part;
use crate::cli::walk::legs::{self, MAX_SPELLED_STEPS};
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
    let routes = match legs::from_json(&attempt.bytes) {
        Some(routes) => routes.with_context(|| attempt.name.clone())?,
        None => attempt.parse(|bytes| Legs::parse_all(bytes, written_start))?,
    };

    let mut status = ExitCode::SUCCESS;
    for legs in routes.into_iter().map(|legs| if *xy { mirrored(&legs) } else { legs }) {
        let part = args.part.or_else(|| part_of(&legs, &grid, question));
        let tiles = question.tiles(part);
        let cave = grid.tiled(tiles.down, tiles.across)?;
        let ends = [start, question.goal(cave)];
        let judged = args.resources.watch("searching", |control| {
            Judged::new(cave, ends, &legs, picture.is_some(), control)
        });
        let other_way = (!xy).then(|| cave.follow(start, &mirrored(&legs)).ok()).flatten();
        let other_way = other_way.filter(|&(end, _)| end == ends[1]).map(|(_, total)| total);
        let judged = match judged {
            Ok(judged) => judged,
            Err(error @ Error::Leaves { .. }) => {
                let help = match other_way {
                    Some(_) => "\n  = help: if its cells are x,y, add --xy",
                    None if args.part.is_some() || question.tiles.is_some() => "",
                    None => "\n  = help: if it is for a tiled grid, add --part 2 or --tiles",
                };
                status = console::fail(&anyhow!("{}: {error}{help}", attempt.name));
                continue;
            }
            Err(error @ (Error::NoRepeat { .. } | Error::Overflow)) => {
                return Err(error).with_context(|| attempt.name.clone());
            }
            Err(error) => return Err(explain(error, &grid)).context("cannot find the optimum"),
        };

        if args.json {
            judged.report().print()?;
        } else {
            let (rows, columns) = (cave.rows(), cave.columns());
            let title = format!("{}, across {rows} x {columns} cells\n", attempt.name);
            output::print((title + &judged.text(&legs, other_way)?).as_bytes())?;
        }
        if let Some(picture) = picture.take() {
            let (route, verdict) = (judged.by_step.as_ref())
                .context("--picture: the cave or the route is too large to judge step by step")?;
            picture.save(&SpreadScene::attempt(cave, question.walk(cave, route), verdict))?;
        }
    }
    Ok(status)
}

/// Part 2 for a route that ends where that part does.
fn part_of(legs: &Legs, grid: &Grid, question: &Question) -> Option<Part> {
    let tiles = question.tiles(Some(Part::Two));
    let cave = grid.tiled(tiles.down, tiles.across).ok()?;
    (cave.follow(question.start(), legs).ok()?.0 == cave.last()).then_some(Part::Two)
}

/// The route with rows and columns changing places.
fn mirrored(legs: &Legs) -> Legs {
    let mirror = |route: &Route| route.steps().iter().map(|step| step.transposed()).collect();
    legs.legs().iter().map(|leg| Leg { route: mirror(&leg.route), repeat: leg.repeat }).collect()
}

/// A route's price beside the best.
struct Judged {
    total: u64,
    optimum: u64,
    end: Cell,
    /// The least risk from there to the goal.
    remaining: u64,
    /// The route in full and what each step lost, where that was wanted and fits in memory.
    by_step: Option<(Route, Verdict)>,
}

impl Judged {
    fn new(
        cave: Cave<'_>,
        [start, goal]: [Cell; 2],
        legs: &Legs,
        is_drawn: bool,
        control: Control<'_>,
    ) -> Result<Self, Error> {
        let (end, total) = cave.follow(start, legs)?;
        let least = |from| Search::new(cave).from(from).to(goal).control(control).solve();
        let (optimum, remaining) = (least(start)?.risk, least(end)?.risk);
        let mut judged = Self { total, optimum, end, remaining, by_step: None };
        if (judged.lost() > 0 || is_drawn) && legs.step_count() <= MAX_SPELLED_STEPS {
            judged.by_step = match Judge::new(cave, goal, control) {
                Err(Error::TooManyCells { .. } | Error::Stopped(Stopped::MemoryLimit { .. })) => {
                    None
                }
                judge => {
                    let route = legs.steps().collect();
                    let verdict = judge?.verdict(start, &route)?;
                    Some((route, verdict))
                }
            };
        }
        Ok(judged)
    }

    fn lost(&self) -> u128 {
        u128::from(self.total) + u128::from(self.remaining) - u128::from(self.optimum)
    }

    fn report(&self) -> Report<Option<Vec<Loss>>> {
        let losses = self.by_step.iter().flat_map(|(_, verdict)| &verdict.losses);
        let losses = losses.map(|loss| Loss { step: loss.step, loss: Some(loss.loss) });
        Report {
            total: self.total,
            optimum: Some(self.optimum),
            losses: (self.lost() == 0 || self.by_step.is_some()).then(|| losses.collect()),
            finished: self.remaining == 0,
        }
    }

    /// `other_way` is the risk of the mirrored route, if that is a finished one.
    fn text(&self, legs: &Legs, other_way: Option<u64>) -> Result<String> {
        let (&Self { total, optimum, end, remaining, .. }, lost) = (self, self.lost());
        let steps = |count: u128| format!("{count} step{}", if count == 1 { "" } else { "s" });
        let mut text = format!("  total:   {total} in {}", steps(legs.step_count()));
        match remaining {
            0 => writeln!(text, ", to the goal")?,
            _ => writeln!(text, ", to {end}, and the goal is {remaining} further")?,
        }
        writeln!(text, "  optimum: {optimum}")?;
        if lost == 0 {
            let praise = if remaining == 0 { "That is optimal" } else { "It is still in reach" };
            return Ok(format!("{text}  {praise}.\n"));
        }
        let Some((route, Verdict { losses, best, .. })) = &self.by_step else {
            let why = "Naming the steps that lost would take too much memory";
            return Ok(format!("{text}  It lost {lost}. {why}.\n"));
        };

        writeln!(text, "  {} lost {lost}:", steps(losses.len() as u128))?;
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
        if let Some(risk) = other_way.filter(|risk| 4 * u128::from(risk - optimum) < lost) {
            writeln!(text, "  Mirrored, this route costs {risk}. If its cells are x,y, add --xy.")?;
        } else if turns_back(best) && !turns_back(route) && remaining == 0 {
            writeln!(text, "  This route never goes up or left, and the best one does.")?;
        }
        Ok(text)
    }
}
