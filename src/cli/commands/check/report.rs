//! The line that `leastway check --json` prints for each attempt.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use crate::cli::output;

#[derive(Debug, Serialize)]
pub struct Report<L = Vec<Loss>> {
    pub total: u64,
    /// `None` for an unsolvable burrow.
    pub optimum: Option<u64>,
    /// For a grid these are `None` where finding them would take too much memory.
    pub losses: L,
    /// Whether the attempt reaches the goal.
    pub finished: bool,
}

/// A step that raised the best total still within reach.
#[derive(Debug, Serialize)]
pub struct Loss {
    /// Counted from 1.
    pub step: usize,
    /// `None` if the goal is out of reach after it.
    pub loss: Option<u64>,
}

impl<L: Serialize> Report<L> {
    pub fn print(&self) -> Result<()> {
        let mut out = output::stdout();
        output::json_line(&mut out, self)?;
        Ok(out.flush()?)
    }
}
