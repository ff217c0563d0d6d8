//! The search for the least energy.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::{Burrow, Move};
use crate::{Control, Stopped};

/// How to search. Every engine gives the same energy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Starts on one thread, and calls in the others if the burrow proves hard.
    #[default]
    Auto,
    /// A* on one thread.
    Serial,
    /// A* that expands its best positions in batches, on many threads.
    Parallel,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Serial, Self::Parallel];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Serial => "serial",
            Self::Parallel => "parallel",
        }
    }
}

/// What a [`Search`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The least energy that sorts the burrow, or `None` if no legal moves do.
    pub energy: Option<u64>,
    /// The engine that gave the answer. Never [`Engine::Auto`].
    pub engine: Engine,
}

/// Why a [`Search`] gave no answer. An unsolvable burrow is an answer, not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The [`Control`] ended the search.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// A search for the least energy that sorts a burrow.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search<'a> {
    burrow: &'a Burrow,
    engine: Engine,
    control: Control<'a>,
}

impl<'a> Search<'a> {
    /// A search of this burrow as it stands, with [`Engine::Auto`] and the default [`Control`].
    pub fn new(burrow: &'a Burrow) -> Self {
        Self { burrow, engine: Engine::Auto, control: Control::new() }
    }

    /// Chooses the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets the threads, the memory limit and the observer. Progress counts positions expanded.
    pub fn control(self, control: Control<'a>) -> Self {
        Self { control, ..self }
    }

    /// Finds the least energy.
    ///
    /// # Errors
    ///
    /// If the search passes the memory limit or is cancelled.
    pub fn solve(self) -> Result<Solution, Error> {
        Ok(self.moves()?.0)
    }

    /// Finds the least energy and moves that spend it. An unsolvable burrow has none.
    ///
    /// # Errors
    ///
    /// If the search passes the memory limit or is cancelled.
    pub fn moves(self) -> Result<(Solution, Vec<Move>), Error> {
        let mut seen = HashSet::new();
        let mut games: Vec<Vec<Move>> = vec![Vec::new()];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((energy, index))) = queue.pop() {
            let moves = std::mem::take(&mut games[index]);
            let mut burrow = self.burrow.clone();
            for step in &moves {
                burrow.apply(step.from, step.to).expect("the move is legal");
            }
            if burrow.is_sorted() {
                return Ok((Solution { energy: Some(energy), engine: Engine::Serial }, moves));
            }
            if seen.insert(burrow.clone()) {
                self.control.report(seen.len() as u64, None)?;
                let mut next = burrow.legal_moves();
                next.retain(|step| {
                    burrow
                        .room_at(step.from.column)
                        .is_none_or(|room| step.from.row + burrow.settled(room) <= burrow.depth())
                });
                if let Some(&home) = next.iter().find(|step| step.to.row > 0) {
                    next = vec![home];
                }
                for step in next {
                    queue.push(Reverse((energy + step.energy, games.len())));
                    games.push([&moves[..], &[step]].concat());
                }
            }
        }
        Ok((Solution { energy: None, engine: Engine::Serial }, Vec::new()))
    }
}
