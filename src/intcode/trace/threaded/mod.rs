//! Threaded code: each operation holds the function that runs it, which ends by calling the next.
//! An optimised build turns those calls into jumps, with the machine's state in registers.
//!
//! # Fuel
//!
//! Handlers do not count each step. They carry *fuel*, which is `deadline - steps`, pay for a whole
//! trace when they leave it, and stop when they cannot pay. The deadline is one trace short of the
//! step limit, so that limit is never passed. It is also never far ahead, so a chain of handlers
//! stays within its stack where their calls are not jumps.
//!
//! # Safety
//!
//! This folder holds all the unsafe code of the interpreter, and trusts nothing outside it. Handlers
//! are bound by loads, and a bounds check on each cell and operation would add one. They rely on
//! three rules, which the methods in this file keep, whatever their arguments:
//!
//! 1. An operation's handler is the one for the kinds that start there, or else it only yields.
//!    [`Threaded::add`] chooses them.
//! 2. The last operation never falls through, and each link leads to an operation. `add` and
//!    [`Threaded::link`] check that. So any operation may be entered, with any base and fuel.
//! 3. Every absolute operand, and every cell of the frame, is in a slot below `reach`. `add` and
//!    [`Threaded::enter`] raise `reach`, and each call checks that memory has that many slots.
//!    Handlers never resize memory.
//!
//! Every address that the program computes is checked where it is used.

mod handler;
mod patterns;
mod table;

use super::op::{Action, Kind, Location, MAX_STEPS, Op, action_of, locations_of};
use crate::intcode::memory::Region;
use crate::intcode::stepper::State;
pub(super) use handler::Stop;
use handler::{Compiled, Context};
use patterns::TABLE;
use table::Turns;

/// The most fuel at one time.
const MAX_FUEL: u64 = if cfg!(debug_assertions) { 128 } else { 2048 };

/// A program's state, and its traces in the form that runs.
#[derive(Clone, Debug)]
pub(super) struct Threaded {
    context: Context,
    reach: usize,
    /// An address, and the index of its trace. Comparing with this, and not looking the address
    /// up, lets the processor start early on the next answer of a dialogue.
    resume: Option<(u64, usize)>,
    turns: Turns,
}

impl Threaded {
    pub(super) fn new(state: State) -> Self {
        let (code, entries, frame) = (Vec::new(), Vec::new(), Region::default());
        let context =
            Context { state, code, entries, deadline: 0, frame, output: 0, stopped_at: 0 };
        Self { context, reach: 0, resume: None, turns: Turns::default() }
    }

    #[inline(always)]
    pub(super) fn state(&self) -> &State {
        &self.context.state
    }

    #[inline(always)]
    pub(super) fn state_mut(&mut self) -> &mut State {
        &mut self.context.state
    }

    /// The value of the last [`Stop::Output`].
    #[inline(always)]
    pub(super) fn output(&self) -> i64 {
        self.context.output
    }

    /// The index and the numbers of the operation that last exited or yielded.
    pub(super) fn stopped_at(&self) -> (usize, Op) {
        (self.context.stopped_at, self.context.code[self.context.stopped_at].op)
    }

    /// The index of the trace that starts at an address.
    pub(super) fn entry(&self, address: u64) -> Option<usize> {
        self.context.entry(address)
    }

    /// Makes room for `ops` more operations and for an entry at `address`, if there is memory.
    pub(super) fn reserve(&mut self, ops: usize, address: usize) -> bool {
        let Context { code, entries, .. } = &mut self.context;
        let len = (address + 1).next_multiple_of(256).max(entries.len());
        let fits =
            code.try_reserve(ops).is_ok() && entries.try_reserve(len - entries.len()).is_ok();
        fits.then(|| entries.resize(len, u32::MAX)).is_some()
    }

    /// Checks a trace, covers it with handlers, and gives the index that it starts at.
    pub(super) fn add(&mut self, kinds: &[Kind], ops: &[Op]) -> usize {
        use Action::{Exit, Jump, Output, Yield};
        assert!(matches!(action_of(kinds[kinds.len() - 1]), Exit | Jump | Output | Yield));
        assert_eq!(kinds.len(), ops.len());
        for (&kind, op) in kinds.iter().zip(ops) {
            let (a, d) = op.a_and_d.get();
            for (location, number) in locations_of(kind).into_iter().zip([a, op.b, d]) {
                let slot = if location == Location::Absolute { number } else { 0 };
                self.reach =
                    self.reach.max(usize::try_from(slot).expect("a slot").saturating_add(1));
            }
        }
        let code = &mut self.context.code;
        let (first, handler) = (code.len(), handler::stop::<false>);
        code.extend(ops.iter().map(|&op| Compiled { handler, op: Op { link: 0, ..op } }));
        let mut index = 0;
        while index < kinds.len() {
            let (handler, len) = TABLE.longest(&kinds[index..], &mut self.turns);
            code[first + index].handler = handler;
            index += len;
        }
        first
    }

    /// Makes a trace the one for an address that has been reserved.
    pub(super) fn set_entry(&mut self, address: usize, first: usize) {
        self.context.entries[address] = first as u32;
    }

    /// Makes an exit lead straight to a trace, at this cost.
    pub(super) fn link(&mut self, exit: usize, first: usize, cost: u8) {
        assert!(first < self.context.code.len());
        let op = &mut self.context.code[exit].op;
        let bytes = (first as isize - exit as isize) * size_of::<Compiled>() as isize;
        (op.link, op.cost) = (bytes.try_into().expect("the code is under 2 GiB"), cost.into());
    }

    /// Drops every trace.
    pub(super) fn clear(&mut self) {
        self.context.code.clear();
        self.context.entries.clear();
        (self.resume, self.reach, self.context.frame) = (None, 0, Region::default());
    }

    /// Makes [`Self::resume`] serve the current address.
    pub(super) fn expect_to_resume_here(&mut self) {
        let address = self.state().address;
        self.resume = self.entry(address).map(|first| (address, first));
    }

    /// Must follow a change of the step limit, which the deadline depends on.
    pub(super) fn forget_deadline(&mut self) {
        self.resume = None;
    }

    /// Runs the expected trace up to the old deadline, if that is where the program is.
    #[inline(always)]
    pub(super) fn resume(&mut self) -> Option<Stop> {
        let (_, first) = self.resume.filter(|&(address, _)| address == self.state().address)?;
        // SAFETY: the index came from `entry`, and is cleared with the code.
        unsafe { self.call(first) }
    }

    /// Runs the trace for the current address with a new deadline, if there is one and it may run.
    #[inline(always)]
    pub(super) fn enter(&mut self) -> Option<Stop> {
        let first = self.entry(self.state().address)?;
        let Context { state, deadline, frame, .. } = &mut self.context;
        let Some(latest) = state.step_limit.checked_sub(MAX_STEPS.into()) else {
            self.forget_deadline();
            return None;
        };
        *deadline = latest.min(state.steps + MAX_FUEL);
        *frame = state.memory.frame();
        self.reach = self.reach.max(frame.slot.saturating_add(frame.len));
        // SAFETY: the index came from `entry`.
        unsafe { self.call(first) }
    }

    /// # Safety
    ///
    /// `first` is the index of an operation.
    #[inline(always)]
    unsafe fn call(&mut self, first: usize) -> Option<Stop> {
        let context = &mut self.context;
        let State { base, steps, ref mut memory, .. } = context.state;
        let fuel = context.deadline.checked_sub(steps)? as i64;
        (self.reach <= memory.cells.len() && handler::has_margin(base)).then_some(())?;
        let (at, cells) = (context.code.as_ptr().wrapping_add(first), memory.cells.as_mut_ptr());
        let base = base.wrapping_sub_unsigned(context.frame.start);
        // SAFETY: `at` is an operation, and memory has just been checked against `reach`.
        Some(unsafe { ((*at).handler)(at, context, cells, base, 0, fuel) })
    }
}
