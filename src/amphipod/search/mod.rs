//! The search for the least energy: A* over a pruned game.
//!
//! [`state`] packs a position, and [`game`] gives the moves worth trying. [`bound`] says how much
//! a position must still cost, from the rooms' [`table`]s. [`sparse`] works that out for any shape,
//! and [`dense`] for the puzzle's, in vector [`lanes`] that a [`batch`] fills. A [`shard`] keeps
//! the positions [`seen`], and its [`frontier`] gives up the most promising. The [`serial`] engine
//! works one shard, and the [`parallel`] engine one for each thread. [`trace`] turns the best path
//! into legal moves.

mod batch;
mod bound;
mod dense;
mod frontier;
mod game;
mod lanes;
mod parallel;
mod seen;
mod serial;
mod shard;
mod sparse;
mod state;
mod table;
#[cfg(test)]
mod tests;
mod trace;

use self::bound::Bound;
use self::dense::Dense;
use self::frontier::{Buckets, Frontier, Heap};
use self::game::Game;
use self::lanes::{Lanes, Portable};
use self::serial::Serial;
use self::shard::{Shard, Task};
use self::sparse::Sparse;
use self::state::{General, Layout, Puzzle};
use super::{Burrow, Move};
use crate::{Control, Stopped};

/// [`Engine::Auto`] starts again on many threads after this many positions. They take about as long
/// as starting the threads, and no start of the puzzle needs so many.
const EXPANSIONS_BEFORE_THREADS: u64 = 4096;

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
        Ok(self.run(false)?.0)
    }

    /// Finds the least energy and moves that spend it. An unsolvable burrow has none.
    ///
    /// # Errors
    ///
    /// If the search passes the memory limit or is cancelled.
    pub fn moves(self) -> Result<(Solution, Vec<Move>), Error> {
        self.run(true)
    }

    fn run(self, trace: bool) -> Result<(Solution, Vec<Move>), Error> {
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = lanes::Avx512::detect() {
            return self.run_with(lanes, trace);
        } else if let Some(lanes) = lanes::Avx2::detect() {
            return self.run_with(lanes, trace);
        }
        self.run_with(Portable, trace)
    }

    fn run_with<V: Lanes>(self, lanes: V, trace: bool) -> Result<(Solution, Vec<Move>), Error> {
        Ok(if self.burrow.has_puzzle_hallway() && self.burrow.depth() <= dense::MAX_DEPTH {
            self.run_on::<_, Dense<V>, Buckets>(Puzzle, lanes, trace)
        } else {
            self.run_on::<_, Sparse<V>, Heap>(General::of(self.burrow), lanes, trace)
        }?)
    }

    fn run_on<L: Layout, B: Bound<L>, F: Frontier>(
        self,
        layout: L,
        lanes: B::Lanes,
        trace: bool,
    ) -> Result<(Solution, Vec<Move>), Stopped> {
        lanes.run(
            #[inline(always)]
            || {
                let game = Game::new(layout, self.burrow);
                let bound = B::new(&game, lanes, &self.control)?;
                let task = Task { game: &game, bound: &bound, control: &self.control };
                let (engine, shards) = self.explore::<L, B, F>(&task)?;
                let goal = shard::goal(&shards);
                let moves = match goal {
                    Some((_, id)) if trace => {
                        trace::moves(self.burrow, &game, &shard::path(&shards, id))
                    }
                    _ => Vec::new(),
                };
                Ok((Solution { energy: goal.map(|(cost, _)| game.energy(cost)), engine }, moves))
            },
        )
    }

    /// Searches to the end, and gives the engine that got there with all that it saw.
    #[inline(always)]
    fn explore<L: Layout, B: Bound<L>, F: Frontier>(
        self,
        task: &Task<'_, L, B>,
    ) -> Result<(Engine, Vec<Shard<L, F>>), Stopped> {
        let mut serial = Serial::new(task)?;
        let alone = match self.engine {
            Engine::Auto => EXPANSIONS_BEFORE_THREADS,
            Engine::Serial => u64::MAX,
            Engine::Parallel => 0,
        };
        for limit in [alone, u64::MAX] {
            if serial.run(limit)? {
                break;
            }
            if let Some(pool) = self.control.pool(Control::MAX_THREADS) {
                return Ok((Engine::Parallel, parallel::search(task, &pool)?));
            }
        }
        Ok((Engine::Serial, vec![serial.into_shard()]))
    }
}
