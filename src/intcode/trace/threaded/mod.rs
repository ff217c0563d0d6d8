//! Threaded code: each operation holds the function that runs it, which ends by calling the next.
//! An optimised build turns those calls into jumps, with the machine's state in registers.
//!
//! # Fuel
//!
//! Handlers do not count each step. They pay for a whole trace when they leave it, and stop when
//! they cannot pay. Their *fuel* is `deadline - steps`, and the deadline is one trace short of the
//! step limit, so that limit is never passed.
//!
//! Where the compiler leaves their calls as calls, each handler also keeps a frame on the stack,
//! and each byte of that costs as much as a step. One comparison covers both. The *meter* starts
//! as far below the stack pointer as there is fuel, and rises with the steps until the two meet:
//!
//! ```text
//!      meter -->                           <-- stack pointer
//!   |--- steps ---|------ fuel left ------|--- frames ---|
//! ```
//!
//! # Safety
//!
//! This folder holds all the unsafe code of the interpreter. Handlers are bound by loads, and a
//! bounds check on each cell and operation would add one. They rely on three rules, which the
//! methods in this file keep, whatever their arguments:
//!
//! 1. An operation's handler is the one for the kinds that start there, or else it only yields.
//!    [`Threaded::add`] chooses them.
//! 2. The last operation never falls through, and each link and entry leads to an operation.
//!    `add`, [`Threaded::link`], [`Threaded::entry`] and [`Threaded::enter`] check that. So any
//!    operation may be entered, with any base and fuel.
//! 3. Memory has a cell and a mark for each slot of an absolute operand, of the low region and of
//!    the frame. [`Threaded::refuel`] checks that. Whatever else could change those takes away the
//!    fuel, without which no handler is called.
//!
//! Every address that the program computes is checked where it is used.

mod handler;
mod patterns;
mod table;

use super::op::{Action, Kind, Leave, Location, MAX_STEPS, Op, Pair, action_of, locations_of};
use crate::intcode::history::History;
use crate::intcode::layout::LOW_SLOT;
use crate::intcode::stepper::State;
pub(super) use handler::Stop;
use handler::{Compiled, Context};
use patterns::TABLE;
use table::Turns;

/// The most fuel at one time, which is less than an exit with no link costs. The stack holds as many
/// bytes of frames at most, and those of one more trace.
const MAX_FUEL: u64 = 1 << 14;

/// A program's state, and its traces in the form that runs.
#[derive(Clone, Debug)]
pub(super) struct Threaded {
    context: Context,
    /// The greatest slot of an absolute operand.
    reach: u64,
    /// An address in the region that is to be the frame once the traces have been dropped.
    next_frame: u64,
    turns: Turns,
}

impl Threaded {
    pub(super) fn new(state: State) -> Self {
        let (context, turns) = (Context::new(state), Turns::default());
        Self { context, reach: 0, next_frame: 0, turns }
    }

    #[inline(always)]
    pub(super) fn state(&self) -> &State {
        &self.context.state
    }

    /// Takes away the fuel, so that all that it depends on is checked again.
    #[inline(always)]
    pub(super) fn state_mut(&mut self) -> &mut State {
        self.context.deadline = 0;
        &mut self.context.state
    }

    /// Sets the address and the base, and lends the cells to be written as the history says. That
    /// needs no new fuel, since the number of cells cannot change.
    #[inline(always)]
    pub(super) fn rewind(&mut self, address: u64, base: i64) -> (&mut [i64], &History) {
        let Context { state, deadline, .. } = &mut self.context;
        if !handler::has_margin(base) {
            *deadline = 0;
        }
        (state.address, state.base) = (address, base);
        (&mut state.memory.cells, &state.memory.history)
    }

    /// Queues an input, which needs no new fuel.
    #[inline(always)]
    pub(super) fn input(&mut self, value: i64) {
        self.context.state.inputs.push(value);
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
    #[inline(always)]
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
        let Context { state, code, deadline, frame, .. } = &mut self.context;
        *deadline = 0;
        if code.is_empty() {
            let region = state.memory.layout.region_below(self.next_frame);
            // Absolute operands are counted from the frame, in 32 bits.
            *frame = if region.slot < 1 << 31 { region } else { state.memory.layout.low() };
        }
        let (first, handler) = (code.len(), handler::stop::<false>);
        code.extend(kinds.iter().zip(ops).map(|(&kind, op)| {
            let (a, d) = op.a_and_d.get();
            let mut numbers = [a, op.b, d];
            for (location, number) in locations_of(kind).into_iter().zip(&mut numbers) {
                if location == Location::Absolute {
                    // A negative number becomes a slot that no memory has.
                    self.reach = self.reach.max(*number as u64);
                    *number = number.wrapping_sub(frame.slot as i64);
                }
            }
            let [a, b, d] = numbers;
            let leave = Leave::new(0, op.leave.shift(), op.leave.cost());
            Compiled { handler, op: Op { a_and_d: Pair::new(a as i32, d as i32), b, leave } }
        }));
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
        let link = bytes.try_into().expect("the code is under 2 GiB");
        op.leave = Leave::new(link, op.leave.shift(), cost.into());
    }

    /// Drops every trace.
    pub(super) fn clear(&mut self) {
        self.context.code.clear();
        self.context.entries.clear();
        self.reach = 0;
    }

    /// Says whether a relative operand of the next instruction is in another region than the frame.
    /// If so, that becomes the frame once the traces have been dropped.
    pub(super) fn follow_base(&mut self) -> bool {
        let layout = &self.state().memory.layout;
        let other = self.state().relative_addresses().find(|&address| {
            let region = layout.region_below(address);
            region.slot_of(address).is_some() && region.slot != self.context.frame.slot
        });
        other.inspect(|&address| self.next_frame = address).is_some()
    }

    /// Runs the trace that starts at this index, if it may run.
    #[inline(always)]
    pub(super) fn enter(&mut self, first: usize) -> Option<Stop> {
        (first < self.context.code.len()).then_some(())?;
        let steps = self.state().steps;
        if self.context.deadline <= steps {
            self.refuel()?;
        }
        let context = &mut self.context;
        let meter = handler::stack_pointer() - (context.deadline - steps) as i64;
        context.steps_at_zero = steps.wrapping_sub(meter as u64);
        let (at, state) = (context.code.as_ptr().wrapping_add(first), &mut context.state);
        let cells = state.memory.cells.as_mut_ptr().wrapping_add(context.frame.slot);
        let base = state.base.wrapping_sub_unsigned(context.frame.start);
        // SAFETY: `at` is an operation. There is fuel, so rule 3 holds.
        Some(unsafe { ((*at).handler)(at, context, cells, base, 0, meter) })
    }

    /// Checks all that handlers take for granted, and sets a deadline that is still ahead.
    #[inline(never)]
    fn refuel(&mut self) -> Option<()> {
        let Context { state, deadline, frame, low_len, .. } = &mut self.context;
        let memory = &state.memory;
        *deadline = 0;
        (frame.len, *low_len) =
            (memory.layout.region_below(frame.start).len, memory.layout.low().len);
        let slots = memory.cells.len().min(memory.marks.len());
        let fits = |slot: usize, len: usize| slots.checked_sub(len).is_some_and(|at| slot <= at);
        assert!(
            self.reach < slots as u64 && fits(frame.slot, frame.len) && fits(LOW_SLOT, *low_len)
        );
        let latest = state.step_limit.saturating_sub(MAX_STEPS.into());
        let may_run = latest > state.steps && handler::has_margin(state.base);
        may_run.then(|| *deadline = latest.min(state.steps + MAX_FUEL))
    }
}
