//! The fast tier: code that runs often is decoded once, into traces.
//!
//! The stepper counts its visits to each address that it jumps to or resumes at. When one is hot,
//! [`record`] follows the program from there and writes down specialised operations ([`op`]).
//! [`patterns`] gives those their [`handler`]s, which run them. When an exit of a trace is taken
//! and a trace exists for where it leads, the two are linked, so a hot loop never comes back here.
//!
//! A write to a cell that some trace took for a constant drops all traces. That cell is never
//! baked again, and recording then rests for longer than the lost work took. So a program that
//! keeps rewriting itself runs at about the speed of the stepper.

mod handler;
mod op;
mod patterns;
mod record;

use super::stepper::State;
use super::{Event, Fault};
use handler::Stop;
use op::{Kind, Op, Site};
use patterns::Dealer;
use record::{MAX_STEPS, Recorder};

/// An address gets a trace on the visit after this many. Recording an instruction takes about as
/// long as stepping through it this many times.
const VISITS_BEFORE_TRACE: u32 = 3;
/// Past this many operations the traces are dropped. They then take 20 MiB.
const MAX_OPS: usize = 1 << 18;
/// The steps without recording, for each operation that was dropped.
const REST_PER_OP: u64 = 32;
/// The steps in one chain of handlers. Where the compiler does not make their calls into jumps,
/// each handler keeps a frame on the stack until the chain ends.
const FUEL: u64 = if cfg!(debug_assertions) { 128 } else { 2048 };

/// A program's state with its traces.
#[derive(Clone, Debug)]
pub(super) struct Core {
    pub(super) state: State,
    traces: Traces,
    /// Recording starts again at this step count.
    rest_until: u64,
    /// What goes with a [`Stop`].
    output: i64,
    stopped_at: usize,
}

#[derive(Clone, Debug, Default)]
struct Traces {
    /// All traces, end to end.
    ops: Vec<Op>,
    /// For each operation, where the program is if it yields and if it exits.
    sites: Vec<[Site; 2]>,
    /// The kinds in the trace that is being recorded.
    kinds: Vec<Kind>,
    /// For each address, its visits so far, or else [`Self::FIRST_ENTRY`] plus its trace's index.
    entries: Vec<u32>,
    /// The addresses that have a trace.
    heads: Vec<usize>,
    dealer: Dealer,
}

impl Traces {
    const FIRST_ENTRY: u32 = VISITS_BEFORE_TRACE + 1;

    /// The index of the trace that starts at an address.
    #[inline(always)]
    fn entry(&self, address: u64) -> Option<usize> {
        let entry = self.entries.get(usize::try_from(address).ok()?)?;
        entry.checked_sub(Self::FIRST_ENTRY).map(|first| first as usize)
    }

    #[inline(always)]
    fn op(&self, index: usize) -> *const Op {
        self.ops.as_ptr().wrapping_add(index)
    }

    /// Counts a visit to an address with no trace, and says whether it is time for one.
    fn visit(&mut self, address: usize) -> bool {
        if address >= self.entries.len() {
            let len = (address + 1).next_multiple_of(256);
            if self.entries.try_reserve(len - self.entries.len()).is_err() {
                return false;
            }
            self.entries.resize(len, 0);
        }
        let visits = &mut self.entries[address];
        let is_hot = *visits == VISITS_BEFORE_TRACE;
        *visits += u32::from(!is_hot);
        is_hot
    }

    /// Makes room for one more trace, if there may be one.
    fn reserve(&mut self) -> bool {
        // A guess, two loads, an action and a store are the most for one instruction.
        const LONGEST: usize = 5 * MAX_STEPS as usize + 1;
        self.kinds.clear();
        self.ops.len() < MAX_OPS
            && self.ops.try_reserve(LONGEST).is_ok()
            && self.sites.try_reserve(LONGEST).is_ok()
            && self.kinds.try_reserve(LONGEST).is_ok()
    }

    fn push(&mut self, kind: Kind, op: Op, site: Site) -> &mut Op {
        self.kinds.push(kind);
        self.sites.push([site; 2]);
        self.ops.push_mut(op)
    }

    /// Says where the newest operation's exit leads.
    fn set_target(&mut self, target: Site) {
        self.sites[self.ops.len() - 1][1] = target;
    }

    fn link(&mut self, exit: usize, first: usize) {
        // Both indices are near `MAX_OPS` at most, so the distance fits.
        self.ops[exit].d = (first as i32 - exit as i32) * size_of::<Op>() as i32;
        self.ops[exit].cost = self.sites[exit][1].steps.into();
    }

    fn clear(&mut self) {
        self.heads.drain(..).for_each(|address| self.entries[address] = 0);
        self.ops.clear();
        self.sites.clear();
    }
}

impl Core {
    pub(super) fn new(state: State) -> Self {
        Self { state, traces: Traces::default(), rest_until: 0, output: 0, stopped_at: 0 }
    }

    pub(super) fn set_tracing(&mut self, tracing: bool) {
        self.state.memory.unbake_all();
        self.drop_stale_traces();
        self.rest_until = if tracing { 0 } else { u64::MAX };
    }

    /// Must follow every write that was not made by a trace.
    #[inline]
    pub(super) fn drop_stale_traces(&mut self) {
        if self.state.memory.take_stale() {
            let rest = REST_PER_OP * self.traces.ops.len() as u64;
            self.rest_until = self.rest_until.max(self.state.steps.saturating_add(rest));
            self.traces.clear();
        }
    }

    /// The first entry is inlined, so that a caller in dialogue with a program has a call of its
    /// own that always goes to the same handler.
    #[inline(always)]
    pub(super) fn run(&mut self) -> Result<Event, Fault> {
        match self.enter() {
            Some(Stop::Output) => Ok(Event::Output(self.output)),
            stop => self.run_on(stop),
        }
    }

    #[inline(never)]
    fn run_on(&mut self, mut stop: Option<Stop>) -> Result<Event, Fault> {
        loop {
            let outcome = match stop {
                None => self.step_or_record(),
                Some(Stop::Output) => return Ok(Event::Output(self.output)),
                Some(Stop::Jumped) => Ok(None),
                Some(Stop::Exited) => self.take_exit(),
                Some(Stop::Yielded) => {
                    self.resume_at(self.traces.sites[self.stopped_at][0]);
                    // Going on to the next jump limits yields to one for each run of the stepper.
                    self.state.step_to_jump()
                }
            };
            self.drop_stale_traces();
            if let Some(event) = outcome? {
                return Ok(event);
            }
            stop = self.enter();
        }
    }

    /// Runs the trace for the current address, if there is one and it may run.
    #[inline(always)]
    fn enter(&mut self) -> Option<Stop> {
        let op = self.traces.op(self.traces.entry(self.state.address)?);
        let state = &mut self.state;
        // Fuel is checked only between traces, so one whole trace is kept in hand.
        let fuel = (state.step_limit - state.steps).checked_sub(MAX_STEPS.into())?.min(FUEL);
        if !handler::is_moderate(state.base) {
            return None;
        }
        state.steps += fuel;
        let (origin, base) = (state.memory.origin(), state.base);
        // SAFETY: `op` starts a finished trace of this machine, whose memory `origin` is.
        Some(unsafe { ((*op).handler)(op, self, origin, base, 0, fuel as i64) })
    }

    /// Takes back the base and the unused fuel from the handlers. The last trace may overdraw.
    #[inline(always)]
    fn settle(&mut self, base: i64, fuel: i64) {
        self.state.base = base;
        self.state.steps = self.state.steps.wrapping_sub(fuel as u64);
    }

    #[inline(always)]
    fn stop_at(&mut self, op: *const Op, base: i64, fuel: i64) {
        self.stopped_at = (op.addr() - self.traces.op(0).addr()) / size_of::<Op>();
        self.settle(base, fuel);
    }

    fn resume_at(&mut self, site: Site) {
        self.state.address = site.address;
        self.state.base += i64::from(site.shift);
        self.state.steps += u64::from(site.steps);
    }

    /// Goes where an exit leads, and links it if that is possible.
    fn take_exit(&mut self) -> Result<Option<Event>, Fault> {
        let exit = self.stopped_at;
        let target = self.traces.sites[exit][1];
        self.resume_at(target);
        if target.guesses == 0 {
            if let Some(first) = self.traces.entry(target.address) {
                self.traces.link(exit, first);
            }
            return Ok(None);
        }
        if self.traces.ops[exit].cost != op::UNLINKED {
            // Only out of fuel. The trace for this address might make the same wrong guess.
            return self.state.step_to_jump();
        }
        self.record(target.guesses, |traces, first| traces.link(exit, first))
    }

    fn step_or_record(&mut self) -> Result<Option<Event>, Fault> {
        let State { address, steps, ref memory, .. } = self.state;
        let is_hot = steps >= self.rest_until
            && memory.mark(address).is_some()
            && self.traces.entry(address).is_none()
            && self.traces.visit(address as usize);
        if !is_hot {
            return self.state.step_to_jump();
        }
        self.record(0, |traces, first| {
            traces.entries[address as usize] = Traces::FIRST_ENTRY + first as u32;
            traces.heads.push(address as usize);
        })
    }

    /// Records a trace from the current address, and tells `publish` the index that it starts at.
    fn record(
        &mut self,
        guesses: u8,
        publish: impl FnOnce(&mut Traces, usize),
    ) -> Result<Option<Event>, Fault> {
        if !self.traces.reserve() {
            self.state.memory.unbake_all();
            return self.state.step_to_jump();
        }
        let first = self.traces.ops.len();
        let outcome = Recorder::new(self, guesses).record();
        let Traces { dealer, kinds, ops, .. } = &mut self.traces;
        dealer.deal(kinds, &mut ops[first..]);
        publish(&mut self.traces, first);
        outcome
    }
}
