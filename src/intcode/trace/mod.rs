//! The fast tier: code that runs often is decoded once, into traces. This file chooses when to
//! step, when to [`record`] a trace of [`op`]s, and when to run one as [`threaded`] code.
//!
//! Each address that the stepper jumps back to or resumes at gets a trace after a few visits. When
//! an exit is taken, it is linked to the trace for where it leads, so a hot loop never comes back
//! here.
//!
//! A write to a cell that some trace took for a constant drops all traces. That cell is never
//! assumed again, and recording then waits for longer than the lost work took. So a program that
//! keeps rewriting itself runs at about the speed of the stepper.

mod op;
mod record;
mod threaded;

use super::Fault;
use super::history::History;
use super::stepper::{Event, State};
use op::{Site, Sites, UNLINKED};
use record::{Draft, MAX_OPS_PER_TRACE};
use threaded::{Stop, Threaded};

/// An address gets a trace at this many visits. Recording an instruction takes about as long as
/// stepping through it this many times.
const HOT: u8 = 4;
/// Resuming counts as this many visits, so that a dialogue's trace starts where it resumes.
const VISITS_PER_RESUME: u8 = 2;
/// The steps without recording, for each operation that was dropped.
const WAIT_PER_OP: usize = 32;
/// The operations that there is room for at first, so that a small program never moves them.
const FIRST_OPS: usize = 384;
/// Past this many operations the traces are dropped. They then take 12 MiB.
const MAX_OPS: usize = 1 << 18;
/// A droid's commands are the numbers from 1 to this.
const COMMANDS: usize = 4;
/// The most addresses at which a command has a trace. A program resumes after its last output, and
/// may have an instruction for each answer.
const ADDRESSES: usize = 4;
/// No instruction is at this address, and no trace at this index.
const FREE: (u64, usize) = (u64::MAX, usize::MAX);

type Outcome = Result<Option<Event>, Fault>;

/// How a command's trace stopped, if it ran and gave no answer.
pub(crate) struct Pending(Option<Stop>);

/// A program's state, and both ways to run it.
#[derive(Clone, Debug)]
pub(crate) struct Tiers {
    threaded: Threaded,
    /// For each operation, where the program is if it stops there.
    sites: Vec<Sites>,
    draft: Draft,
    /// The visits to each address, modulo the length. Sharing a count only records a trace sooner.
    visits: [u8; 256],
    /// For each command, some addresses and the indices of its traces there.
    answers: [[(u64, usize); ADDRESSES]; COMMANDS],
    /// Recording starts again at this step count.
    wait_until: u64,
}

impl Tiers {
    pub(super) fn new(state: State) -> Self {
        let (threaded, draft) = (Threaded::new(state), Draft::default());
        Self {
            threaded,
            sites: Vec::new(),
            draft,
            visits: [0; _],
            answers: [[FREE; _]; _],
            wait_until: 0,
        }
    }

    #[inline(always)]
    pub(super) fn state(&self) -> &State {
        self.threaded.state()
    }

    /// [`Self::drop_stale_traces`] must follow a write to memory.
    #[inline(always)]
    pub(super) fn state_mut(&mut self) -> &mut State {
        self.threaded.state_mut()
    }

    #[inline(always)]
    pub(super) fn rewind(&mut self, address: u64, base: i64) -> (&mut [i64], &History) {
        self.threaded.rewind(address, base)
    }

    #[inline(always)]
    pub(super) fn input(&mut self, value: i64) {
        self.threaded.input(value);
    }

    pub(super) fn set_tracing(&mut self, tracing: bool) {
        self.drop_traces();
        self.wait_until = if tracing { 0 } else { u64::MAX };
    }

    #[inline]
    pub(super) fn drop_stale_traces(&mut self) {
        if self.state().memory.is_stale {
            self.drop_traces();
        }
    }

    #[cold]
    fn drop_traces(&mut self) {
        // Clearing the marks and the entries of eight cells takes less than a step.
        let code_cells = self.state_mut().memory.end_assumptions();
        let wait = WAIT_PER_OP * self.sites.len() + code_cells / 8;
        self.wait_until = self.wait_until.max(self.state().steps + wait as u64);
        self.threaded.clear();
        self.sites.clear();
        self.answers = [[FREE; _]; _];
    }

    /// The first entry is inlined, so that a caller in dialogue with a program has a call of its
    /// own that always goes to the same handler.
    #[inline(always)]
    pub(super) fn run(&mut self) -> Result<Event, Fault> {
        match self.enter() {
            Some(Stop::Output) => Ok(Event::Output(self.threaded.output())),
            stop => self.run_on(stop),
        }
    }

    #[inline(always)]
    fn enter(&mut self) -> Option<Stop> {
        self.threaded.enter(self.threaded.entry(self.state().address)?)
    }

    #[inline(never)]
    fn run_on(&mut self, mut stop: Option<Stop>) -> Result<Event, Fault> {
        let mut visits = VISITS_PER_RESUME;
        loop {
            let outcome = match stop {
                None => self.step_or_record(visits),
                Some(Stop::Output) => return Ok(Event::Output(self.threaded.output())),
                Some(Stop::Jumped) => Ok(None),
                Some(Stop::Exited) => self.take_exit(),
                Some(Stop::Yielded) => {
                    self.go_to(self.sites[self.threaded.stopped_at().0].on_yield);
                    self.state_mut().memory.is_stale |= self.threaded.follow_base();
                    // Going on to the next jump limits yields to one for each run of the stepper.
                    self.state_mut().step_to_jump()
                }
            };
            self.drop_stale_traces();
            if let Some(event) = outcome? {
                return Ok(event);
            }
            (stop, visits) = (self.enter(), 1);
        }
    }

    fn go_to(&mut self, site: Site) {
        let state = self.state_mut();
        (state.address, state.steps) = (site.address.into(), state.steps + u64::from(site.steps));
    }

    /// Goes where an exit leads, and links it if that is possible.
    fn take_exit(&mut self) -> Outcome {
        let (exit, op) = self.threaded.stopped_at();
        let target = self.sites[exit].on_exit;
        self.go_to(target);
        let link = |threaded: &mut Threaded, first| threaded.link(exit, first, target.steps);
        match (target.guesses, self.threaded.entry(target.address.into())) {
            (0, Some(first)) => link(&mut self.threaded, first),
            // A branch of hot code is taken for hot too.
            (0, None) => return self.step_or_record(HOT),
            _ if op.leave.cost() == UNLINKED => return self.record(target.guesses, None, link),
            // Only out of fuel. The trace for this address might make the same wrong guess.
            _ => return self.state_mut().step_to_jump(),
        }
        Ok(None)
    }

    fn step_or_record(&mut self, more_visits: u8) -> Outcome {
        let State { address, steps, .. } = *self.state();
        if steps >= self.wait_until && self.threaded.entry(address).is_none() {
            let visits = &mut self.visits[usize::from(address as u8)];
            *visits += more_visits;
            if *visits >= HOT {
                *visits = 0;
                return self
                    .record(0, None, |threaded, first| threaded.set_entry(address as _, first));
            }
        }
        self.state_mut().step_to_loop()
    }

    /// Records a trace from the current address, and tells `publish` the index that it starts at.
    /// With a `command`, the trace may be entered only while that is the next input.
    fn record(
        &mut self,
        guesses: u8,
        command: Option<i64>,
        publish: impl FnOnce(&mut Threaded, usize),
    ) -> Outcome {
        let Some(address) = record::code_address(self.state(), self.state().address) else {
            return self.state_mut().step_to_loop();
        };
        let ops = if self.sites.is_empty() { FIRST_OPS } else { MAX_OPS_PER_TRACE };
        let has_room = self.sites.len() < MAX_OPS
            && self.sites.try_reserve(ops).is_ok()
            && self.threaded.reserve(ops, address as usize);
        if !has_room {
            self.drop_traces();
            return self.state_mut().step_to_jump();
        }
        let start = Site { address, steps: 0, guesses };
        let outcome = self.draft.record(&mut self.threaded, &mut self.sites, start, command);
        let first = self.threaded.add(&self.draft.kinds, &self.draft.ops);
        publish(&mut self.threaded, first);
        outcome
    }
}

/// A short way through a dialogue in which each input is one of a few commands. Each command gets a
/// trace that takes it for a constant, so the tests that tell them apart are made only once.
impl Tiers {
    /// Gives a command to a machine that has no input queued, and runs it. The result is the
    /// output, if the command's own trace reads the command and leads straight to one.
    #[inline(always)]
    pub(crate) fn answer(&mut self, command: usize) -> Result<i64, Pending> {
        self.input(command as i64);
        let mut answers = self.answers[command - 1].iter();
        let &(_, first) = answers.find(|at| at.0 == self.state().address).ok_or(Pending(None))?;
        match self.threaded.enter(first) {
            Some(Stop::Output) if self.state().inputs.peek().is_none() => {
                Ok(self.threaded.output())
            }
            stop => Err(Pending(stop)),
        }
    }

    /// Runs on to the next event. It must follow at once when [`Self::answer`] gives no output.
    pub(crate) fn finish_answer(
        &mut self,
        command: usize,
        pending: Pending,
    ) -> Result<Event, Fault> {
        let Pending(None) = pending else { return self.run_on(pending.0) };
        let (address, steps) = (self.state().address, self.state().steps);
        let answers = &self.answers[command - 1];
        let place = answers.iter().position(|&at| at == FREE || at.0 == address);
        // The first command, at step 0, also runs whatever the program starts with.
        let is_due = |&place: &usize| answers[place] == FREE && steps > self.wait_until;
        if let Some(place) = place.filter(is_due) {
            let mut answer = FREE;
            let outcome =
                self.record(0, Some(command as i64), |_, first| answer = (address, first));
            self.answers[command - 1][place] = answer;
            self.drop_stale_traces();
            if let Some(event) = outcome? {
                return Ok(event);
            }
        }
        self.run()
    }
}
