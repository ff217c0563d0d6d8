//! Replays games in a burrow, and marks each move that lost energy.

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use leastway::Puzzle;
use leastway::amphipod::{Attempt, Burrow, Loss, MoveList, Verdict};

use super::args::Args;
use super::report::{self, Report};
use crate::cli::game::{count_moves, part_of, replay};
use crate::cli::input::Input;
use crate::cli::solve::Part;
use crate::cli::{console, output};

/// An attempt that was read from a file.
struct Game {
    attempt: Attempt,
    /// The line of each move, or of the first diagram that shows it made.
    lines: Vec<usize>,
}

pub fn run(puzzle: &Input, input: &Input, args: &Args) -> Result<ExitCode> {
    let burrow = puzzle.parse_as(Puzzle::Amphipod, Burrow::parse_with_warnings)?;
    let games = read_games(&burrow, input, args)?;
    let (mut status, count) = (ExitCode::SUCCESS, games.len());
    for (number, game) in (1..).zip(games) {
        let Ok(game) = game.map_err(|foul| status = console::fail(&foul)) else { continue };
        let verdict = args.resources.watch("searching", |control| game.attempt.verdict(control));
        let verdict = verdict.context("cannot find the optimum")?;
        if args.json {
            game.report(&verdict).print()?;
            continue;
        }
        let mut title = input.name.clone();
        if count > 1 {
            write!(title, ", list {number}")?;
        }
        if burrow.is_puzzle_start() {
            write!(title, ", part {}", if *game.attempt.start() == burrow { 1 } else { 2 })?;
        }
        let (moves, summary) = (game.table(&verdict)?, game.summary(&verdict)?);
        output::print(format!("{title}\n{moves}{summary}").as_bytes())?;
    }
    Ok(status)
}

/// Each game in a file, or the rule that it breaks.
fn read_games(burrow: &Burrow, input: &Input, args: &Args) -> Result<Vec<Result<Game>>> {
    // In a file with moves, every diagram after the first is a comment.
    let has_moves = MoveList::parse_all(&input.bytes)
        .is_ok_and(|(lists, _)| lists.iter().any(|list| !list.moves().is_empty()));
    if !has_moves && let Some(series) = Burrow::parse_series(&input.bytes).transpose() {
        return play_series(burrow, &series.map_err(|error| input.explain(&error))?, input, args);
    }
    let play = |list: &MoveList| {
        let start = match (list.start(), list.part()) {
            (Some(start), _) if Some(start) == burrow.unfolded().as_ref() => start.clone(),
            (Some(start), _) if start != burrow => {
                bail!("{}: these moves are for another burrow:\n{start}", input.name)
            }
            (None, Some(2)) => part_of(burrow, Some(Part::Two))?,
            (None, None) => part_of(burrow, args.part)?,
            _ => burrow.clone(),
        };
        let attempt = replay(&start, list, &input.name).map_err(|foul| {
            match burrow.unfolded().map(|part2| replay(&part2, list, "")) {
                Some(Ok(_)) => {
                    anyhow!("{foul}\nAll these moves are legal in part 2: add --part 2.")
                }
                _ => foul,
            }
        })?;
        Ok(Game { attempt, lines: (0..).map_while(|index| list.line(index)).collect() })
    };
    Ok(input.parse(MoveList::parse_all)?.iter().map(play).collect())
}

/// Joins diagrams by the cheapest moves.
fn play_series(
    burrow: &Burrow,
    series: &[(usize, Burrow)],
    input: &Input,
    args: &Args,
) -> Result<Vec<Result<Game>>> {
    let play = |(start, diagrams): (Burrow, &[(usize, Burrow)])| {
        let mut game = Game { attempt: Attempt::new(&start), lines: Vec::new() };
        for (line, drawn) in diagrams {
            let place = format!("{}:{line}", input.name);
            let search = args.resources.watch("searching", |c| game.attempt.play_to(drawn, c));
            if !search.with_context(|| format!("{place}: cannot find the moves to this diagram"))? {
                let before = game.attempt.burrow();
                let rule =
                    before.rule_against(drawn).map_or(String::new(), |rule| format!(": {rule}"));
                bail!("{place}: no legal moves lead to this diagram{rule}\n{before}\nto\n{drawn}");
            }
            game.lines.resize(game.attempt.moves().len(), *line);
        }
        Ok(game)
    };
    Ok(burrow.games_in(series).into_iter().map(play).collect())
}

impl Game {
    fn report(&self, verdict: &Verdict) -> Report {
        let loss = |loss: &Loss| report::Loss { step: loss.index + 1, loss: loss.energy };
        Report {
            total: self.attempt.spent(),
            optimum: verdict.optimum,
            losses: verdict.losses.iter().map(loss).collect(),
            finished: self.attempt.burrow().is_sorted(),
        }
    }

    /// Every move with its cost, the running total, and what it lost.
    fn table(&self, verdict: &Verdict) -> Result<String> {
        let mut text = String::new();
        if self.lines.is_empty() {
            return Ok(text);
        }
        let width = self.attempt.spent().to_string().len().max("so far".len());
        writeln!(
            text,
            "  move  line  way   who  steps  {:>width$}  {:>width$}",
            "energy", "so far"
        )?;
        let (mut total, mut losses) = (0, verdict.losses.iter().peekable());
        for (index, (step, line)) in self.attempt.moves().iter().zip(&self.lines).enumerate() {
            let (number, pod, energy) = (index + 1, step.pod, step.energy);
            total += energy;
            write!(
                text,
                "  {number:4}  {line:4}  {step:4}  {pod:3}  {:5}",
                energy / pod.step_energy()
            )?;
            write!(text, "  {energy:width$}  {total:width$}")?;
            if let Some(loss) = losses.next_if(|loss| loss.index == index) {
                let lost = loss.energy.map_or("the game".into(), |energy| energy.to_string());
                write!(text, "  lost {lost}")?;
                loss.better.iter().try_for_each(|better| write!(text, "; {better} is best"))?;
            }
            text.push('\n');
        }
        Ok(text)
    }

    /// The total, the optimum, and the first move that gave the optimum away.
    fn summary(&self, verdict: &Verdict) -> Result<String> {
        let attempt = &self.attempt;
        let (played, sorted) = (attempt.moves().len(), attempt.burrow().is_sorted());
        let state = if sorted { "sorted" } else { "not yet sorted" };
        let mut text =
            format!("  total:   {} in {}, {state}\n", attempt.spent(), count_moves(played));
        let Some(optimum) = verdict.optimum else {
            return Ok(text + "  optimum: unsolvable\n");
        };
        writeln!(text, "  optimum: {optimum}")?;
        let Some(&Loss { index, energy, better, .. }) = verdict.losses.first() else {
            return Ok(
                text + if sorted { "  That is optimal.\n" } else { "  It is still in reach.\n" }
            );
        };
        let (number, line, step) = (index + 1, self.lines[index], attempt.moves()[index]);
        let after = best_possible(energy.map(|lost| optimum + lost));
        writeln!(text, "  Move {number} on line {line}, {step}, gave it away: then {after}.")?;
        match better {
            Some(better) => writeln!(text, "  {better} would have kept it, from here:")?,
            None => writeln!(text, "  The burrow was sorted already:")?,
        }
        for line in attempt.stages().nth(index).expect("it was played").burrow.to_string().lines() {
            writeln!(text, "    {line}")?;
        }
        if !sorted && number < played {
            writeln!(text, "  After the last move, {}.", best_possible(verdict.reachable))?;
        }
        Ok(text)
    }
}

fn best_possible(total: Option<u64>) -> String {
    total.map_or_else(|| "the game is lost".into(), |total| format!("the best total is {total}"))
}
