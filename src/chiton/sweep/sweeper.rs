//! Tries a sweep again with deeper rings, within a budget of work.

use super::front::{Front, RingStore};
use super::kernel::{Overrun, ROWS};
use super::region::Region;
use super::strip::MAX_DEPTH;
use crate::chiton::view::View;
use crate::limits::memory::Account;
use crate::simd::Cpu;
use crate::{Control, Stopped};

/// A budget that is never spent.
pub(in crate::chiton) const UNLIMITED: u64 = u64::MAX / 2;
/// The depth of rings that a large cave seldom overruns.
pub(super) const DEEP_RINGS: usize = 256;

/// Why one attempt at a sweep ended early.
pub(in crate::chiton) enum Halt {
    Overrun,
    Stopped(Stopped),
}

impl From<Overrun> for Halt {
    fn from(_: Overrun) -> Self {
        Self::Overrun
    }
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}

/// What a series of sweeps may use.
pub(in crate::chiton) struct Sweeper<'a> {
    pub(in crate::chiton) cpu: Cpu,
    pub(in crate::chiton) control: Control<'a>,
    pub(in crate::chiton) account: &'a Account,
    /// The work still allowed, in diagonals of one strip.
    pub(in crate::chiton) budget: u64,
}

impl Sweeper<'_> {
    /// A budget for `view` that costs less than the block search would: 40 passes over each cell,
    /// where ordinary grids take about 13, and 16 over the lanes that hang off its edges.
    pub(in crate::chiton) fn fair_budget(view: &View<'_>) -> u64 {
        let diagonals = view.rows.div_ceil(ROWS) as u64 * (view.columns + ROWS) as u64;
        24 * view.cells() / ROWS as u64 + 16 * diagonals
    }

    /// Calls `attempt` on a new front with ever deeper rings, from `depth`, until it succeeds.
    /// Gives `None` if the deepest rings or the budget do not suffice.
    pub(in crate::chiton) fn deepen<T>(
        &mut self,
        region: Region<'_>,
        mut depth: usize,
        seed: impl Fn(usize) -> Option<i64>,
        mut attempt: impl FnMut(Front<'_>) -> Result<T, Halt>,
    ) -> Result<Option<T>, Stopped> {
        while self.budget > 0 {
            let mut store = RingStore::new(&region, depth, self.account)?;
            let front = Front::new(region, self.cpu, &mut store, &mut self.budget, &seed);
            match front.map_err(Halt::from).and_then(&mut attempt) {
                Ok(result) => return Ok(Some(result)),
                Err(Halt::Stopped(stopped)) => return Err(stopped),
                Err(Halt::Overrun) if depth == MAX_DEPTH => break,
                Err(Halt::Overrun) => depth = MAX_DEPTH.min(4 * depth),
            }
        }
        Ok(None)
    }
}
