//! Contenders that are programs, in any language.
//!
//! `RIVAL KIND FILE RUNS` prints `ANSWER... NANOSECONDS`, or exits with status 2 if it does not do
//! that kind of work.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use super::process;
use super::sample::{Failure, Runner, Sample};

const DECLINED: i32 = 2;
/// The variable that lists several files, one to a line, for a rival to solve in turn.
const IN_TURN: &str = "LEASTWAY_IN_TURN";
/// Each process is asked for at least this much work, so that its cold first run counts for little.
const LEAST_WORK: Duration = Duration::from_millis(50);
/// The runs grow by this factor at most, so a false time shows before it leads to a long wait.
const GROWTH: u64 = 8;
/// How much longer the start of a process may take by chance.
const SLACK: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Rival {
    pub name: String,
    path: PathBuf,
    /// How long it may take for one run.
    timeout: Duration,
}

/// What a rival is asked, and what it must answer.
#[derive(Clone)]
pub struct Task {
    pub kind: String,
    /// One file, or several to be solved in turn.
    pub files: Vec<PathBuf>,
    /// As many for each file. `None` is unsolvable.
    pub answers: Vec<Option<f64>>,
    /// How far off an answer may be, as a share of it.
    pub tolerance: f64,
}

/// What one process printed, and how long it lasted.
struct Reply {
    answers: Vec<Option<f64>>,
    runs: u64,
    reported: Duration,
    elapsed: Duration,
}

impl Rival {
    /// The executables in `folder`, by name.
    pub fn find(folder: &Path, timeout: Duration) -> io::Result<Vec<Self>> {
        let entries = fs::read_dir(folder).map_err(|error| {
            io::Error::other(format!("LEASTWAY_RIVALS names {folder:?}, not a folder: {error}"))
        })?;
        let mut rivals = Vec::new();
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().replace(char::is_control, "?");
            let path = entry.path();
            if path.is_file() && process::is_executable(&path) {
                rivals.push(Self { name, path, timeout });
            } else if path.is_file() {
                eprintln!("note: {name} is not executable, so it is not a rival");
            }
        }
        if rivals.is_empty() {
            eprintln!("note: there are no rivals in {folder:?}");
        }
        rivals.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(rivals)
    }

    /// Times this rival on `task`. One that knows only a file at a time is given each by itself.
    /// The second value says whether that was so.
    pub fn runner(&self, task: &Task) -> Result<(Runner, bool), Failure> {
        let (first, each) =
            (self.ask(task, 1, self.timeout)?, task.answers.len() / task.files.len());
        if task.files.len() == 1 || first.answers.len() != each {
            return Ok((self.clone().calibrated(task.clone(), first)?, false));
        }
        let mut runners = Vec::new();
        for (file, answers) in task.files.iter().zip(task.answers.chunks(each)) {
            let one = Task { files: vec![file.clone()], answers: answers.into(), ..task.clone() };
            runners.push(self.runner(&one)?.0);
        }
        let total = move |runs| {
            let each = runners.iter_mut().map(|run| Ok(run(runs)?.scaled_to(runs)));
            Ok(Sample { runs, elapsed: each.sum::<Result<_, Failure>>()?, cpu: None })
        };
        Ok((Box::new(total), true))
    }

    /// Finds how many runs make [`LEAST_WORK`], and never asks for fewer. Every reply is checked.
    fn calibrated(self, task: Task, first: Reply) -> Result<Runner, Failure> {
        let startup = first.elapsed;
        first.check(&task, startup)?;
        let mut last = first;
        Ok(Box::new(move |wanted| {
            loop {
                let least = LEAST_WORK.div_duration_f64(last.reported) * last.runs as f64;
                let enough = wanted.max(least as u64);
                let runs = enough.min(last.runs * GROWTH);
                let expected = last.elapsed.mul_f64(runs as f64 / last.runs as f64);
                last = self.ask(&task, runs, self.timeout + 4 * expected)?;
                last.check(&task, startup)?;
                if runs == enough {
                    return Ok(Sample { runs, elapsed: last.reported, cpu: None });
                }
            }
        }))
    }

    fn ask(&self, task: &Task, runs: u64, limit: Duration) -> Result<Reply, Failure> {
        let mut command = Command::new(&self.path);
        command.arg(&task.kind).arg(&task.files[0]).arg(runs.to_string()).env_remove(IN_TURN);
        if task.files.len() > 1 {
            let files: Vec<_> = task.files.iter().map(|file| file.as_os_str()).collect();
            command.env(IN_TURN, files.join("\n".as_ref()));
        }
        let ended = process::run(&mut command, limit)?.ok_or(Failure::Hung(limit))?;
        let errors = match ended.errors.trim() {
            "" => "it wrote nothing on standard error".into(),
            errors => format!("it wrote: {errors}"),
        };
        match ended.status.code() {
            Some(0) => {}
            Some(DECLINED) => return Err(Failure::Declined(errors)),
            _ => return Err(Failure::Crashed(format!("{}, and {errors}", ended.status))),
        }
        let line = ended.output.trim().lines().last().unwrap_or_default();
        // Any word that is not a number from 0 up means unsolvable.
        let number = |word: &str| word.parse().ok().filter(|n| (0.0..f64::INFINITY).contains(n));
        let mut answers: Vec<_> = line.split_whitespace().map(number).collect();
        let (all, nanoseconds) = (task.answers.len(), answers.pop().flatten());
        match nanoseconds.filter(|_| [all, all / task.files.len()].contains(&answers.len())) {
            Some(nanoseconds) => {
                let reported = Duration::from_nanos(nanoseconds as u64);
                Ok(Reply { answers, runs, reported, elapsed: ended.elapsed })
            }
            None => Err(Failure::Wrong(format!(
                "printed {:?}, not {} numbers: the answers, and then NANOSECONDS",
                line.chars().take(40).collect::<String>(),
                all + 1,
            ))),
        }
    }
}

impl Reply {
    /// Checks the answers and the time. `startup` is how long the process lasted for one run, which
    /// bounds whatever it may rightly leave off its clock.
    fn check(&self, task: &Task, startup: Duration) -> Result<(), Failure> {
        let Self { runs, reported, elapsed, .. } = *self;
        let agree = |(given, right): (&Option<f64>, &Option<f64>)| match given.zip(*right) {
            Some((given, right)) => (given - right).abs() <= task.tolerance * right,
            None => given == right,
        };
        let mut pairs = self.answers.iter().zip(&task.answers);
        let missing = (self.answers.len() < task.answers.len()).then_some(self.answers.len());
        if let Some(wrong) = pairs.position(|pair| !agree(pair)).or(missing) {
            // Answers are shown in twos, as a puzzle has them.
            let [given, right] = [&self.answers, &task.answers].map(|all| {
                let word =
                    |answer: &Option<f64>| answer.map_or("unsolvable".into(), |n| n.to_string());
                all.iter().skip(wrong / 2 * 2).take(2).map(word).collect::<Vec<_>>().join(" and ")
            });
            return Err(Failure::Wrong(format!("{given}, not {right}")));
        }
        // A rival may scale up a typical run, so its total can be a little over the elapsed time.
        let is_too_long = reported > 2 * elapsed;
        let working = elapsed.saturating_sub(3 * startup + SLACK);
        // One that ignores RUNS comes to under a nanosecond a run, as it is asked for ever more.
        let is_too_short = reported < working / 4 || reported < Duration::from_nanos(runs);
        if is_too_long || is_too_short {
            return Err(Failure::Mistimed(format!(
                "it reported {reported:.1?} for RUNS = {runs}, but its elapsed time was \
                 {elapsed:.1?}; NANOSECONDS must be the total for that many runs"
            )));
        }
        Ok(())
    }
}
