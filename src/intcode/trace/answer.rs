//! A short way through a dialogue in which each input is one of a few commands.
//!
//! Each command gets a trace that takes it for a constant. So the tests by which the program tells
//! one command from another are made only once, while recording.

use super::threaded::Stop;
use super::{Event, Fault, Tiers};

/// The commands are the numbers from 1 to this.
const COMMANDS: usize = 4;
/// The most addresses at which a command has a trace. A program resumes after its last output, and
/// may have an instruction for each answer.
const ADDRESSES: usize = 4;
const FREE: (u64, usize) = (u64::MAX, usize::MAX);

/// For each command, some addresses and the indices of their traces.
pub(super) type Answers = [[(u64, usize); ADDRESSES]; COMMANDS];

pub(super) const NO_ANSWERS: Answers = [[FREE; _]; _];

/// How a command's trace stopped, if it ran and gave no answer.
pub(crate) struct Pending(Option<Stop>);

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
