//! Searches over a rectangle of costs. They know nothing of any puzzle.
//!
//! | File | Job |
//! | --- | --- |
//! | `cell.rs`, `rules.rs`, `costs.rs` | A row and a column, the steps allowed, and the source of costs. |
//! | `blocks/` | The block search: vector passes over small squares, nearest first. |
//! | `jumps/` | Jump point search, for maps of one cost. |
//! | `dijkstra.rs` | Dijkstra's search for any costs and rules. |
//! | `queue.rs` | Its two priority queues: a ring of buckets and a radix heap. |
//! | `walk.rs` | A best route, from the distances that a search left. |
//! | `tree.rs` | Every cell's step towards its start, from a whole field. |
//!
//! A cell's *cost* is the price of entering it, and its *distance* is the least total from a start.
//! To *relax* a cell is to lower its distance to what a neighbour offers, and it is *settled* once
//! its distance is known to be final. A *field* is the distance of every cell.

pub(crate) mod blocks;
mod cell;
mod costs;
mod dijkstra;
pub(crate) mod jumps;
mod queue;
mod rules;
mod tree;
mod walk;

pub use cell::Cell;
pub(crate) use costs::{
    Cells, Costs, Flat, NO_BYTE, SIDE, byte_cost, float_cost, prefetch_block, with_slice,
};
pub(crate) use dijkstra::Dijkstra;
pub(crate) use queue::{BATCH, Buckets, Queue, Radix};
pub use rules::Rules;
pub(crate) use rules::{OFFSETS, Steps, slant};
pub(crate) use tree::{Ground, Tree};
pub(crate) use walk::{Level, Walk, squared_distance};

/// A row and a column that both fit an index.
pub(crate) type Spot = (usize, usize);

/// The cells that a search settles between reports of its progress.
pub(crate) const CELLS_PER_REPORT: u64 = 1 << 20;

/// What a search must find.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) rules: Rules,
    /// Open cells, whose distance is 0.
    pub(crate) starts: &'a [Spot],
    /// The search ends once these are settled. With none, it settles every cell.
    pub(crate) goals: &'a [Spot],
    /// Whether the search ends once the cheapest goal is settled.
    pub(crate) any_goal: bool,
    /// Distances above this need not be right, so long as they stay above it.
    pub(crate) max_cost: f64,
}
