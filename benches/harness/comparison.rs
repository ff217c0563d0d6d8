//! Checks the contenders of a comparison, and gives them turns.

use std::cell::LazyCell;
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;
use std::{fs, io, mem, thread};

use super::ranking::{LEASTWAY, Role, Table};
use super::rival::{Rival, Task};
use super::sample::{self, Failure, Runner, Sample};
use super::timer::{Id, Timer};
use super::{Bench, Mode, Settings, worker};

/// A sample is taken in this many slices, between those of the others, since a shared machine's
/// speed changes within a sample. The number is odd, so each round starts from the other end.
const SLICES: u64 = 11;

/// The work of a comparison, as a rival is given it.
#[allow(dead_code, reason = "not every set of comparisons has questions for rivals")]
pub struct Question {
    /// The names and contents of files in one folder. The first is the rival's `FILE`.
    pub files: Vec<(&'static str, Vec<u8>)>,
    /// The numbers that it must print, where `None` means that there is no way.
    pub answers: Vec<Option<f64>>,
    /// How far off each may be, as a share of it.
    pub tolerance: f64,
}

/// The contenders that do one piece of work. They take their turns when this is dropped.
pub struct Comparison<'a> {
    bench: &'a mut Bench,
    table: Table,
    input: String,
    waiting: Vec<Entrant>,
}

/// A contender that has been checked and warmed up.
struct Entrant {
    name: String,
    role: Role,
    timer: Timer,
    runner: Runner,
    samples: Vec<Sample>,
    /// The slices so far of the next sample.
    slices: Option<Sample>,
}

impl Entrant {
    /// Takes one slice of the sample that Criterion is waiting for, if there is one. A rival starts
    /// afresh each time that it is asked, so it gives its whole sample in the last slice.
    fn take_turn(&mut self, slice: u64) -> Result<(), Failure> {
        let Some(wanted) = self.timer.wanted else { return Ok(()) };
        let is_last = slice + 1 == SLICES;
        let runs = match self.role {
            Role::Rival => wanted * u64::from(is_last),
            _ => wanted * (slice + 1) / SLICES - wanted * slice / SLICES,
        };
        if runs > 0 {
            let new = (self.runner)(runs)?;
            self.slices = Some(self.slices.map_or(new, |old| old.and(new)));
        }
        if let Some(sample) = self.slices.take_if(|_| is_last) {
            self.samples.push(sample);
            self.timer.answer(sample.scaled_to(wanted));
        }
        Ok(())
    }

    /// Starts Criterion, and answers it for as long as it doubles the runs, which is how it warms
    /// up. Gives the time of one run too.
    ///
    /// Criterion sizes the samples by how long those answers take. So nothing else may happen
    /// within them: no check, no preparing of the input, and no start of a rival.
    fn warm_up(
        id: Id,
        role: Role,
        mut runner: Runner,
        settings: &Settings,
    ) -> Result<(Self, Duration), Failure> {
        let mut last = runner((role == Role::Rival).into())?;
        let (name, mut timer) = (id.contender.clone(), Timer::start(id, settings));
        let mut doubled = timer.wanted;
        while let Some(runs) = timer.wanted.filter(|&runs| Some(runs) == doubled) {
            match role {
                // Nothing of a rival lasts to be warmed, so Criterion only waits for as long.
                Role::Rival => thread::sleep(last.scaled_to(runs)),
                _ => last = runner(runs)?,
            }
            timer.answer(last.scaled_to(runs));
            doubled = Some(2 * runs);
        }
        // With `--quick`, Criterion only doubles, and the last sample is all that there is.
        let samples = if timer.wanted.is_none() { vec![last] } else { Vec::new() };
        Ok((Self { name, role, timer, runner, samples, slices: None }, last.scaled_to(1)))
    }
}

impl<'a> Comparison<'a> {
    pub(super) fn new(bench: &'a mut Bench, table: Table) -> Self {
        Self { bench, table, input: String::new(), waiting: Vec::new() }
    }

    /// Names the input of the contenders that follow, where a comparison has several.
    pub(super) fn input(&mut self, name: &str) {
        self.take_turns();
        self.input = name.into();
    }

    /// Enters `work`, once it has given the `expected` answer, and returns about how long one run
    /// takes. Neither closure is called if the benchmark is filtered out.
    pub fn contend<T: PartialEq + Debug>(
        &mut self,
        name: &str,
        expected: impl Fn() -> T,
        mut work: impl FnMut() -> T,
    ) -> Option<Duration> {
        let id = self.id(name);
        let (own, against) = match &self.bench.mode {
            Mode::Working(job) if job.0 == id => worker::serve(&self.table.about, expected, work),
            Mode::Working(_) => return None,
            Mode::Testing(_) => (None, None),
            Mode::Timing { own, against } => (Some(own.runner(&id)), against.clone()),
        };
        let time = self.enter(name, Role::Own, || {
            let check = AssertUnwindSafe(|| worker::check(&expected, &mut work));
            let checked = panic::catch_unwind(check).or(Err(Failure::Crashed("a panic".into())))?;
            checked.map_err(Failure::Wrong)?;
            Ok(own)
        })?;
        if let Some((commit, binary)) = against.filter(|_| name == LEASTWAY) {
            let mut theirs = None;
            self.enter(&commit, Role::Commit, || {
                theirs = Some(binary.check(&id)?);
                Ok(Some(binary.runner(&id)))
            });
            if let Some(about) = theirs.filter(|about| *about != self.table.about) {
                self.table.note(format!("{commit} may not do the same work. It says: {about}"));
            }
        }
        Some(time)
    }

    /// Enters every rival, as `RIVAL KIND FILE RUNS`. The question is made only if one is asked it.
    #[allow(dead_code, reason = "not every set of comparisons has questions for rivals")]
    pub fn rivals(&mut self, kind: &str, question: impl FnOnce() -> Question) {
        let Some(scratch) = &self.bench.scratch else { return };
        let folder = scratch.path().join(self.bench.tables.len().to_string());
        self.enter_rivals(&self.bench.rivals.clone(), || {
            let Question { files, answers, tolerance } = question();
            fs::create_dir_all(&folder)?;
            files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?;
            Ok(Task { kind: kind.into(), files: vec![folder.join(files[0].0)], answers, tolerance })
        });
    }

    pub(super) fn enter_rivals(
        &mut self,
        rivals: &[Rival],
        task: impl FnOnce() -> io::Result<Task>,
    ) {
        let task = LazyCell::new(|| task().map_err(Failure::from));
        for rival in rivals {
            let mut is_by_file = false;
            self.enter(&rival.name, Role::Rival, || {
                let runner;
                (runner, is_by_file) = rival.runner(task.as_ref().map_err(Failure::clone)?)?;
                Ok(Some(runner))
            });
            if is_by_file {
                let name = &rival.name;
                self.table.note(format!("{name} repeats each input by itself, which favours it."));
            }
        }
    }

    fn id(&self, name: &str) -> Id {
        Id {
            comparison: self.table.name.clone(),
            contender: name.into(),
            input: self.input.clone(),
        }
    }

    /// Calls `check` and warms up the runner that it gives, unless the contender is filtered out or
    /// has failed on another input. No runner is needed where nothing is timed.
    fn enter(
        &mut self,
        name: &str,
        role: Role,
        check: impl FnOnce() -> Result<Option<Runner>, Failure>,
    ) -> Option<Duration> {
        if self.table.is_out(name, role) {
            return None;
        }
        let id = self.id(name);
        let outcome = if let Mode::Testing(criterion) = &mut self.bench.mode {
            let mut is_wanted = false;
            id.bench(criterion, |_| {
                is_wanted = true;
                Duration::ZERO
            });
            is_wanted.then(check)?.map(|_| Duration::ZERO)
        } else {
            // Another commit runs wherever leastway does.
            (role == Role::Commit || id.is_selected(&self.bench.settings)).then_some(())?;
            check().and_then(|runner| {
                let runner = runner.expect("a timed contender has a runner");
                let (entrant, time) = Entrant::warm_up(id, role, runner, &self.bench.settings)?;
                self.waiting.push(entrant);
                Ok(time)
            })
        };
        outcome.map_err(|failure| self.fail(name, role, failure)).ok()
    }

    fn fail(&mut self, name: &str, role: Role, failure: Failure) {
        eprintln!("\n{}/{name}: {}", self.table.name, failure.describe(&self.input));
        self.table.fail(name, role, &self.input, failure);
    }

    /// Runs rounds until Criterion has all its samples, and records them.
    fn take_turns(&mut self) {
        let mut entrants = mem::take(&mut self.waiting);
        while entrants.iter().any(|entrant| entrant.timer.wanted.is_some()) {
            for slice in 0..SLICES {
                entrants.retain_mut(|entrant| {
                    let turn = entrant.take_turn(slice);
                    turn.map_err(|failure| self.fail(&entrant.name, entrant.role, failure)).is_ok()
                });
                // Nobody is then always first, or always after the same neighbour.
                entrants.reverse();
            }
        }
        let load = sample::load(entrants.iter().flat_map(|entrant| &entrant.samples));
        let timed = entrants.into_iter().map(|each| (each.name, each.role, each.samples));
        self.table.record(&self.input, load, timed.collect());
    }
}

impl Drop for Comparison<'_> {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.take_turns();
        }
        self.bench.tables.push(mem::take(&mut self.table));
    }
}
