//! Runs a search within its limits of threads, memory and patience.
//!
//! | File | Job |
//! | --- | --- |
//! | `control.rs` | What the caller allows, and who hears of progress. |
//! | `stopped.rs` | The error of a search that its limits ended. |
//! | `pool.rs` | The threads of one search. |
//! | `memory.rs` | The account of a search's memory, and allocations that can fail. |
//! | `pages.rs` | Large zeroed buffers. |

pub(crate) mod control;
pub(crate) mod memory;
pub(crate) mod pages;
pub(crate) mod pool;
pub(crate) mod stopped;
