//! A game in progress, with its history for undo and redo. There is no terminal code here.

use anyhow::{Context, Result};
use leastway::amphipod::{Burrow, Illegal, Move, MoveList, Spot};

use crate::cli::solve::Part;

/// The depth of the puzzle's burrow in part 2.
const UNFOLDED_DEPTH: usize = 4;

/// The burrow to play for a part. One that is drawn unfolded is part 2 as it stands.
pub fn part_of(burrow: &Burrow, part: Option<Part>) -> Result<Burrow> {
    if part != Some(Part::Two) || burrow.depth() == UNFOLDED_DEPTH {
        return Ok(burrow.clone());
    }
    burrow.unfolded().context("only a start with four rooms two deep has a part 2")
}

/// `1 move` or `2 moves`.
pub fn count_moves(count: usize) -> String {
    format!("{count} move{}", if count == 1 { "" } else { "s" })
}

/// Legal moves from a start.
#[derive(Clone, Debug)]
pub struct Attempt {
    start: Burrow,
    burrow: Burrow,
    moves: Vec<Move>,
    /// The moves that were undone, latest last.
    undone: Vec<Move>,
}

/// The first illegal move of a list.
#[derive(Debug)]
pub struct Foul {
    before: Attempt,
    spots: (Spot, Spot),
    line: Option<usize>,
    rule: Illegal,
}

impl Foul {
    /// Names the move and the rule, and draws the burrow that it was tried in.
    pub fn explain(&self, file: &str) -> String {
        let Self { before, spots: (from, to), rule, .. } = self;
        let line = self.line.map_or_else(String::new, |line| format!(":{line}"));
        let number = before.moves.len() + 1;
        format!("{file}{line}: move {number}, {from}-{to}, is illegal: {rule}\n{}", before.burrow)
    }
}

impl Attempt {
    pub fn new(start: &Burrow) -> Self {
        Self { start: start.clone(), burrow: start.clone(), moves: Vec::new(), undone: Vec::new() }
    }

    pub fn replay(start: &Burrow, list: &MoveList) -> Result<Self, Box<Foul>> {
        let mut attempt = Self::new(start);
        for (index, &spots) in list.moves().iter().enumerate() {
            if let Err(rule) = attempt.play(spots) {
                return Err(Box::new(Foul {
                    before: attempt,
                    spots,
                    line: list.line(index),
                    rule,
                }));
            }
        }
        Ok(attempt)
    }

    pub fn burrow(&self) -> &Burrow {
        &self.burrow
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn spent(&self) -> u64 {
        self.moves.iter().map(|step| step.energy).sum()
    }

    pub fn list(&self) -> MoveList {
        MoveList::new(&self.start, &self.moves)
    }

    /// Makes a move. Unless it is the one that was undone last, there is nothing left to redo.
    pub fn play(&mut self, (from, to): (Spot, Spot)) -> Result<Move, Illegal> {
        let step = self.burrow.play(from, to)?;
        self.moves.push(step);
        if self.undone.pop() != Some(step) {
            self.undone.clear();
        }
        Ok(step)
    }

    pub fn undo(&mut self) -> Option<Move> {
        let last = self.moves.len().checked_sub(1)?;
        *self = self.first(last);
        self.undone.last().copied()
    }

    pub fn redo(&mut self) -> Option<Move> {
        self.play(self.undone.last()?.spots()).ok()
    }

    /// This attempt with all but its first `count` moves undone.
    pub fn first(&self, count: usize) -> Self {
        let mut attempt = Self::new(&self.start);
        for step in &self.moves[..count] {
            attempt.play(step.spots()).expect("these moves were legal before");
        }
        attempt.undone =
            self.undone.iter().chain(self.moves[count..].iter().rev()).copied().collect();
        attempt
    }
}
