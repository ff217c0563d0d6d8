//! Searches over a flat grid of costs. They know nothing of any puzzle.
//!
//! | File | Job |
//! | --- | --- |
//! | `cell.rs` | A row and a column. |
//! | `dijkstra.rs` | Dijkstra's search over byte costs. |
//! | `queue.rs` | Its two priority queues: a ring of buckets and a radix heap. |
//! | `field.rs` | Every cell's distance in one byte, and the routes that those hold. |
//!
//! A cell's *cost* is the price of entering it, and its *distance* is the least total from a start.
//! A cell is *settled* once its distance is known to be final.

mod cell;
mod dijkstra;
mod field;
mod queue;

pub use cell::Cell;
pub(crate) use dijkstra::ByteCosts;
pub(crate) use field::ByteField;
pub(crate) use queue::{Buckets, Radix};

/// A row and a column of a grid that is in memory.
pub(crate) type Spot = (usize, usize);
