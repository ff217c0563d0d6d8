//! The work that a proof has done, against the most that it may do.

use crate::limits::memory::Account;
use crate::{Control, Stopped};

/// The work between two reports of progress.
const REPORT_EVERY: u64 = 1 << 18;

/// Why a stage of the proof ended with no result.
#[derive(Debug)]
pub(super) enum Halt {
    /// It used up its work, or its numbers grew too large.
    GaveUp,
    Stopped(Stopped),
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}

/// What a proof may use. A unit of work is one cell in one pass of the search for a toll.
pub(super) struct Meter<'a> {
    pub(super) control: Control<'a>,
    pub(super) account: &'a Account,
    pub(super) done: u64,
    pub(super) limit: u64,
}

impl Meter<'_> {
    #[inline]
    pub(super) fn spend(&mut self, work: u64) -> Result<(), Halt> {
        let before = self.done;
        self.done += work;
        if before / REPORT_EVERY != self.done / REPORT_EVERY {
            self.control.report(self.done, None)?;
        }
        if self.done > self.limit { Err(Halt::GaveUp) } else { Ok(()) }
    }
}
