//! The fast tier: code that runs often is decoded once, into traces.
//!
//! The stepper heats each address that it jumps back to or resumes at. When one is hot,
//! [`record`] follows the program from there and writes down specialised operations ([`op`]).
//! [`table`] gives those their [`handler`]s, which run them. When an exit of a trace is taken
//! and a trace exists for where it leads, the two are linked, so a hot loop never comes back here.
//!
//! A write to a cell that some trace took for a constant drops all traces. That cell is never
//! baked again, and recording then rests for longer than the lost work took. So a program that
//! keeps rewriting itself runs at about the speed of the stepper.

mod handler;
mod op;
mod patterns;
mod record;
mod store;
mod table;

use super::stepper::State;
use super::{Event, Fault};
use handler::Stop;
use op::{Op, Site};
use record::{MAX_STEPS, Recorder};
use store::{HOT, Traces};

/// The heat that an address gets from a jump back to it.
const LOOP_HEAT: u32 = 1;
/// The heat from resuming there. It is more, so that a dialogue's trace starts where it resumes.
const RESUME_HEAT: u32 = 2;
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
    /// Fuel that is left from the last output, so that a dialogue need not work it out again for
    /// each answer. The state's step count includes it. It is 0 while anything else runs.
    fuel: i64,
    /// The address where a run last resumed, and its trace. Comparing with this, and
    /// not looking the address up, lets the processor start on the next answer early.
    prompt: Option<(u64, usize)>,
    /// What goes with a [`Stop`].
    output: i64,
    stopped_at: usize,
}

impl Core {
    pub(super) fn new(state: State) -> Self {
        Self {
            state,
            traces: Traces::default(),
            rest_until: 0,
            fuel: 0,
            prompt: None,
            output: 0,
            stopped_at: 0,
        }
    }

    pub(super) fn steps(&self) -> u64 {
        self.state.steps.wrapping_sub(self.fuel as u64)
    }

    pub(super) fn set_budget(&mut self, steps: u64) {
        self.return_fuel();
        self.state.step_limit = self.state.steps.saturating_add(steps);
    }

    #[inline(always)]
    pub(super) fn move_to(&mut self, address: u64, base: i64) {
        if !handler::is_moderate(base) {
            self.return_fuel();
        }
        (self.state.address, self.state.base) = (address, base);
    }

    #[inline(always)]
    fn return_fuel(&mut self) {
        (self.state.steps, self.fuel) = (self.steps(), 0);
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
            self.rest_until = self.rest_until.max(self.steps().saturating_add(rest));
            self.traces.clear();
            self.prompt = None;
        }
    }

    /// The first entry is inlined, so that a caller in dialogue with a program has a call of its
    /// own that always goes to the same handler.
    #[inline(always)]
    pub(super) fn run(&mut self) -> Result<Event, Fault> {
        match self.resume() {
            Some(Stop::Output) => Ok(Event::Output(self.output)),
            stop => self.run_on(stop),
        }
    }

    #[inline(never)]
    fn run_on(&mut self, mut stop: Option<Stop>) -> Result<Event, Fault> {
        if stop.is_none() {
            let address = self.state.address;
            self.prompt = self.traces.entry(address).map(|first| (address, first));
            stop = self.enter();
        }
        let mut heat = RESUME_HEAT;
        loop {
            let outcome = match stop {
                None => self.step_or_record(heat),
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
            (stop, heat) = (self.enter(), LOOP_HEAT);
        }
    }

    /// Runs the trace of the prompt on the fuel in hand, if that is where the program is.
    #[inline(always)]
    fn resume(&mut self) -> Option<Stop> {
        let (_, first) =
            self.prompt.filter(|&(address, _)| address == self.state.address && self.fuel > 0)?;
        // SAFETY: fuel is returned before the stepper runs, or a restored base is not moderate.
        Some(unsafe { self.call(first, self.fuel) })
    }

    /// Runs the trace for the current address, if there is one and it may run.
    #[inline(always)]
    fn enter(&mut self) -> Option<Stop> {
        self.return_fuel();
        let first = self.traces.entry(self.state.address)?;
        let state = &mut self.state;
        // Fuel is checked only between traces, so one whole trace is kept in hand.
        let fuel = (state.step_limit - state.steps).checked_sub(MAX_STEPS.into())?.min(FUEL);
        if !handler::is_moderate(state.base) {
            return None;
        }
        state.steps += fuel;
        // SAFETY: the base was just checked.
        Some(unsafe { self.call(first, fuel as i64) })
    }

    /// # Safety
    ///
    /// `first` is an entry, and the base has been moderate since this fuel was drawn.
    #[inline(always)]
    unsafe fn call(&mut self, first: usize, fuel: i64) -> Stop {
        let (op, origin, base) =
            (self.traces.op(first), self.state.memory.origin(), self.state.base);
        // SAFETY: `op` starts a finished trace of this machine, whose memory `origin` is.
        unsafe { ((*op).handler)(op, self, origin, base, 0, fuel) }
    }

    /// Takes back the base and the unused fuel from the handlers. The last trace may overdraw.
    #[inline(always)]
    fn settle(&mut self, base: i64, fuel: i64) {
        (self.state.base, self.fuel) = (base, fuel);
        self.return_fuel();
    }

    #[inline(always)]
    fn stop_at(&mut self, op: *const Op, base: i64, fuel: i64) {
        self.stopped_at = self.traces.index(op);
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
            let Some(first) = self.traces.entry(target.address) else {
                // A branch of hot code is taken for hot too.
                return self.step_or_record(HOT);
            };
            self.traces.link(exit, first);
            return Ok(None);
        }
        if self.traces.ops[exit].b_cost.get().1 != op::UNLINKED {
            // Only out of fuel. The trace for this address might make the same wrong guess.
            return self.state.step_to_jump();
        }
        self.record(target.guesses, |traces, first| traces.link(exit, first))
    }

    fn step_or_record(&mut self, more_heat: u32) -> Result<Option<Event>, Fault> {
        let State { address, steps, ref memory, .. } = self.state;
        let is_hot = steps >= self.rest_until
            && memory.mark(address).is_some()
            && self.traces.entry(address).is_none()
            && self.traces.visit(address as usize, more_heat);
        if !is_hot {
            return self.state.step_to_loop();
        }
        self.record(0, |traces, first| traces.publish(address as usize, first))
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
        self.traces.finish(first);
        publish(&mut self.traces, first);
        outcome
    }
}
