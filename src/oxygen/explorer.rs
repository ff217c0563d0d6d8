//! What every strategy shares: the droid, the map that its answers fill, and the limits.

use super::map::{Cell, Map, known};
use super::{Error, Maze};
use crate::intcode::{Event, Machine, Pending, Program, Snapshots};
use crate::limits::memory::{Account, Claim};
use crate::{Control, Stopped};

/// The most instructions that a droid may take to answer one command.
const MAX_STEPS_PER_MOVE: u64 = 100_000_000;
/// The most instructions that a droid may take in all, plus [`STEPS_PER_WORD`] for each word of
/// its program.
const MAX_STEPS: u64 = 500_000_000;
/// See [`MAX_STEPS`].
const STEPS_PER_WORD: u64 = 10_000;
/// The most floor cells in a maze, plus [`CELLS_PER_WORD`] for each word of its program. So a
/// maze that is stored in its program is never too large, and an endless one is soon refused.
const MAX_CELLS: u64 = 1 << 22;
/// See [`MAX_CELLS`].
const CELLS_PER_WORD: u64 = 64;
/// The limits are checked, and progress is reported, after this many of the droid's instructions.
/// A move takes at least two, so the limits on cells and memory are never passed by much.
const STEPS_PER_CHECK: u64 = 1 << 17;

pub(super) struct Explorer<'a> {
    droid: Machine,
    snapshots: Snapshots<'a>,
    pub(super) map: Map,
    /// Covers the program, the droid, the map, and the lists of forks and runs.
    claim: Claim<'a>,
    /// The oxygen system, and the number of floor cells that were found before it.
    oxygen: Option<(Cell, u32)>,
    floor_cells: u64,
    /// The size of the program, on which the limits depend.
    words: u64,
    control: Control<'a>,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(
        program: &Program,
        control: Control<'a>,
        account: &'a Account,
    ) -> Result<Self, Error> {
        let mut droid = Machine::with_history(program, control.bytes_allowed())?;
        droid.set_budget(STEPS_PER_CHECK);
        let words = program.words().len() as u64;
        let claim = account.claim(8 * words + droid.bytes())?;
        Ok(Self {
            droid,
            map: Map::new(),
            snapshots: Snapshots::new(account.claim(0)?),
            claim,
            oxygen: None,
            floor_cells: 1,
            words,
            control,
        })
    }

    /// The number found so far, which the limit on cells keeps within 32 bits.
    pub(super) fn floor_cells(&self) -> u32 {
        self.floor_cells as u32
    }

    /// Takes the snapshot of this number.
    #[inline(always)]
    pub(super) fn save(&mut self, number: usize) -> Result<(), Stopped> {
        self.snapshots.save(number, &mut self.droid)
    }

    /// Returns the droid to a snapshot, and gives the number of writes that it had to replay.
    #[inline(always)]
    pub(super) fn restore(&mut self, number: usize) -> Result<usize, Stopped> {
        self.snapshots.restore(number, &mut self.droid)
    }

    /// Sends the droid to the unseen cell `there`, in the direction of this index among
    /// [`Direction::ALL`](crate::Direction::ALL). Maps what it finds, and says whether it moved.
    #[inline(always)]
    pub(super) fn try_move(&mut self, direction: usize, there: Cell) -> Result<bool, Error> {
        let status = match self.droid.tiers.answer(direction + 1) {
            Ok(status) => status,
            Err(pending) => self.await_answer(direction + 1, pending)?,
        };
        match status {
            0 => {
                self.map.set(there, known::WALL);
                return Ok(false);
            }
            1 => {}
            _ => self.find_oxygen(status, there)?,
        }
        self.map.set(there, known::FLOOR);
        self.floor_cells += 1;
        Ok(true)
    }

    #[cold]
    fn find_oxygen(&mut self, status: i64, there: Cell) -> Result<(), Error> {
        if status != 2 {
            return Err(Error::BadStatus(status));
        }
        self.oxygen
            .replace((there, self.floor_cells()))
            .map_or(Ok(()), |_| Err(Error::SeveralOxygenSystems))
    }

    /// Carries on with a move that paused before its answer.
    #[cold]
    fn await_answer(&mut self, command: usize, pending: Pending) -> Result<i64, Error> {
        let mut event = self.droid.tiers.finish_answer(command, pending)?;
        let since = self.droid.steps();
        loop {
            match event {
                Event::Output(_) if self.droid.has_input() => return Err(Error::Unasked),
                Event::Output(status) => return Ok(status),
                Event::Halted => return Err(Error::Halted { address: self.droid.address() }),
                Event::NeedsInput => {
                    return Err(Error::Unanswered { address: self.droid.address() });
                }
                Event::OutOfSteps if self.droid.steps() - since >= MAX_STEPS_PER_MOVE => {
                    return Err(Error::NoAnswer { steps: MAX_STEPS_PER_MOVE });
                }
                Event::OutOfSteps => self.check_limits()?,
            }
            self.droid.set_budget(STEPS_PER_CHECK);
            event = self.droid.run()?;
        }
    }

    fn check_limits(&mut self) -> Result<(), Error> {
        // Minutes are counted in 32 bits, and there are fewer of them than floor cells.
        let cells = (MAX_CELLS + CELLS_PER_WORD * self.words).min(u64::from(u32::MAX / 2));
        if self.floor_cells > cells {
            return Err(Error::TooLarge { cells });
        }
        let steps = MAX_STEPS + STEPS_PER_WORD * self.words;
        if self.droid.steps() > steps {
            return Err(Error::TooSlow { steps });
        }
        self.claim.resize(
            8 * self.words + self.droid.bytes() + self.map.bytes() + 4 * self.floor_cells,
        )?;
        Ok(self.control.report(self.floor_cells, None)?)
    }

    /// Gives the finished maze, and the number of floor cells found before its oxygen system.
    pub(super) fn finish(mut self) -> Result<(Maze, u32), Error> {
        let (oxygen, index) = self.oxygen.ok_or(Error::NoOxygen { cells: self.floor_cells })?;
        drop((self.droid, self.snapshots));
        self.claim.resize(
            8 * self.words + 2 * self.map.bytes() + Maze::BYTES_PER_CELL * self.floor_cells,
        )?;
        Ok((Maze::new(self.map, oxygen, self.floor_cells as usize), index))
    }
}
