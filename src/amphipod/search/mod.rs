//! The search for the least energy: A* over a pruned game.
//!
//! | File | Job |
//! | --- | --- |
//! | [`state`] | Packs a position of any shape into one word. |
//! | [`game`] | Gives the moves that are worth trying. |
//! | [`table`] | Explains the bound, and makes its tables. |
//! | [`puzzle`] | Searches the puzzle's shape, with the bounds of many positions in one vector. |
//! | [`general`] | Searches any shape, on one thread or on many. |
//! | [`moves`] | Turns the best path into legal moves. |
//!
//! | Term | Meaning |
//! | --- | --- |
//! | stop | A hallway cell that is not outside a door. To *park* is to move to one. |
//! | end, mouth | The stops beyond an outer door, and the one nearest that door. |
//! | leaver | An amphipod that must leave the room where it starts. |
//! | open | A room with no leavers left, which its own kind may enter. |
//! | detour | The steps to a stop beyond an amphipod's two doors. Costs count only these. |
//! | bound | No more than the cost that is still to pay. A *dead* position has none. |
//! | estimate | The cost so far plus the bound. The search takes the least first. |
//! | node | A position, and a way to it. To *expand* it is to make its *children*. |
//! | frontier | The nodes that wait to be expanded. |

mod game;
mod general;
mod moves;
mod puzzle;
mod state;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;

use self::game::Game;
use super::{Burrow, Move};
use crate::simd::{Backend, Cpu, with_vectors};
use crate::{Control, Stopped};

/// How to search. Every engine gives the same energy. It displays as its [`name`](Self::name).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Starts on one thread, and adds the others if the search grows large.
    #[default]
    Auto,
    /// A* on one thread.
    Serial,
    /// A* that deals its positions among many threads. They join as the search grows.
    Parallel,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Serial, Self::Parallel];

    /// Its name in lower case, such as `serial`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Serial => "serial",
            Self::Parallel => "parallel",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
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
    /// The CPU lacks the instructions of the chosen backend.
    #[error("this CPU cannot run the {} backend", .0.name())]
    Unavailable(Backend),
}

/// A search for the least energy that sorts a burrow.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search<'a> {
    burrow: &'a Burrow,
    engine: Engine,
    backend: Option<Backend>,
    control: Control<'a>,
}

impl<'a> Search<'a> {
    /// A search of this burrow as it stands, with [`Engine::Auto`] and the default [`Control`].
    pub fn new(burrow: &'a Burrow) -> Self {
        Self { burrow, engine: Engine::Auto, backend: None, control: Control::new() }
    }

    /// Chooses the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Chooses the vector instructions, in place of the widest that the CPU has.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Sets the threads, the memory limit and the observer. Progress counts positions expanded.
    pub fn control(self, control: Control<'a>) -> Self {
        Self { control, ..self }
    }

    /// Finds the least energy.
    ///
    /// # Errors
    ///
    /// If the search passes the memory limit or is cancelled, or the CPU lacks the backend.
    pub fn solve(self) -> Result<Solution, Error> {
        Ok(self.run(false)?.0)
    }

    /// Finds the least energy and moves that spend it. An unsolvable burrow has none.
    ///
    /// # Errors
    ///
    /// If the search passes the memory limit or is cancelled, or the CPU lacks the backend.
    pub fn moves(self) -> Result<(Solution, Vec<Move>), Error> {
        self.run(true)
    }

    fn run(self, with_moves: bool) -> Result<(Solution, Vec<Move>), Error> {
        let Self { burrow, engine, backend, control } = self;
        let cpu = Cpu::new(backend).map_err(Error::Unavailable)?;
        let game = Game::new(burrow);
        let mut outcome = None;
        if puzzle::fits(burrow) && engine != Engine::Parallel {
            let found =
                with_vectors!(cpu, simd => puzzle::search(simd, &game, with_moves, &control));
            outcome = found?.map(|found| (Engine::Serial, found));
        }
        let (engine, found) = match outcome {
            Some(outcome) => outcome,
            None => general::search(cpu, &game, engine, &control)?,
        };
        let energy = found.as_ref().map(|path| game.energy(path.cost));
        let moves =
            found.filter(|_| with_moves).map(|path| moves::along(burrow, &game, &path.states));
        Ok((Solution { energy, engine }, moves.unwrap_or_default()))
    }
}
