//! Starts a worker, and is one.
//!
//! In a process of its own, a contender meets no heap that another has shaped, and another commit
//! is timed exactly as this one is. Commits talk to one another in these lines, so keep them:
//!
//! | Request | Reply, after [`MARK`] |
//! | --- | --- |
//! | `check` | `right ABOUT` or `wrong HOW` |
//! | `RUNS` | `timed ELAPSED [CPU]`, in nanoseconds |
//! | Either, where there is no such contender | `absent` |

use std::env;
use std::fmt::Debug;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{self, Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use super::sample::{Failure, Runner, Sample};
use super::timer::Id;

/// The variable that makes a worker. Its lines are the comparison, the contender and the input.
const JOB: &str = "LEASTWAY_WORKER";
/// The variable that names the folder of clean inputs.
const COPIES: &str = "LEASTWAY_COPIES";
/// Starts a reply, so that whatever a contender prints is passed over.
const MARK: &str = "leastway-worker: ";
/// A new worker first runs for this long off the clock.
const SETTLING: Duration = Duration::from_millis(5);
/// A process can be lucky or unlucky in its addresses for as long as it lives. It is replaced once
/// it has been timed for this many times as long as it took to start.
const LIFETIME: u32 = 4;

/// The one contender that this process is a worker for.
pub struct Job(pub Id);

impl Job {
    /// The job and the folder of inputs, if this process is a worker.
    pub fn from_environment() -> Option<(Self, PathBuf)> {
        let lines = env::var(JOB).ok()?;
        let mut lines = lines.split('\n').map(String::from);
        let id = Id { comparison: lines.next()?, contender: lines.next()?, input: lines.next()? };
        Some((Self(id), env::var_os(COPIES)?.into()))
    }
}

/// Runs `work`, and compares its answer with the `expected` one.
pub fn check<T: PartialEq + Debug>(
    expected: impl FnOnce() -> T,
    work: impl FnOnce() -> T,
) -> Result<(), String> {
    let (answer, expected) = (work(), expected());
    if answer == expected { Ok(()) } else { Err(format!("{answer:?}, not {expected:?}")) }
}

/// Answers requests until there are no more.
pub fn serve<T: PartialEq + Debug>(
    about: &str,
    expected: impl Fn() -> T,
    mut work: impl FnMut() -> T,
) -> ! {
    let mut is_settled = false;
    while let Some(Ok(request)) = { io::stdin().lines().next() } {
        let reply = match request.parse() {
            Ok(runs) => {
                if !std::mem::replace(&mut is_settled, true) {
                    // The first run may also prepare the input.
                    let (first, started) = (Sample::take(1, &mut work).elapsed, Instant::now());
                    while first < 20 * SETTLING && started.elapsed() < SETTLING {
                        Sample::take(1, &mut work);
                    }
                }
                let Sample { elapsed, cpu, .. } = Sample::take(runs, &mut work);
                let cpu = cpu.map(|cpu| cpu.as_nanos().to_string()).unwrap_or_default();
                format!("timed {} {cpu}", elapsed.as_nanos())
            }
            Err(_) => match check(&expected, &mut work) {
                Ok(()) => format!("right {about}"),
                Err(how) => format!("wrong {how}"),
            },
        };
        if say(&reply).is_err() {
            break;
        }
    }
    process::exit(0)
}

/// Tells the parent that this binary has no such contender.
pub fn say_absent() -> io::Result<()> {
    say("absent")
}

fn say(reply: &str) -> io::Result<()> {
    writeln!(io::stdout(), "\n{MARK}{reply}")
}

/// A benchmark binary, and the folder of inputs for its workers.
#[derive(Clone)]
pub struct Binary {
    pub path: PathBuf,
    pub copies: PathBuf,
}

impl Binary {
    /// Has a worker check its own answer, and gives what it says the work is.
    pub fn check(&self, id: &Id) -> Result<String, Failure> {
        self.start(id)?.ask("check")
    }

    /// Times a contender, in one worker after another.
    pub fn runner(&self, id: &Id) -> Runner {
        let (binary, id, mut living) = (self.clone(), id.clone(), None);
        Box::new(move |runs| {
            let started = Instant::now();
            let (mut worker, life) = match living.take() {
                Some((worker, life)) => (worker, Some(life)),
                None => (binary.start(&id)?, None),
            };
            if life.is_none() {
                worker.ask("0")?;
            }
            worker.follow()?;
            let reply = worker.ask(&runs.to_string())?;
            let mut times = reply.split(' ').flat_map(str::parse).map(Duration::from_nanos);
            let elapsed = times.next().ok_or(Failure::Crashed(format!("it replied {reply:?}")))?;
            let life = life.unwrap_or(LIFETIME * started.elapsed().saturating_sub(elapsed));
            living = life.checked_sub(elapsed).map(|life| (worker, life));
            Ok(Sample { runs, elapsed, cpu: times.next() })
        })
    }

    fn start(&self, id: &Id) -> io::Result<Worker> {
        let mut child = Command::new(&self.path)
            .arg("--bench")
            .env(JOB, [&*id.comparison, &id.contender, &id.input].join("\n"))
            .env(COPIES, &self.copies)
            // Criterion would otherwise ask cargo for a folder, which a worker never writes to.
            .env("CRITERION_HOME", &self.copies)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        Ok(Worker { replies: BufReader::new(child.stdout.take().expect("it was piped")), child })
    }
}

struct Worker {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    /// Brings the worker to the core that we are on, and then frees it to use any.
    ///
    /// Left alone, each worker keeps to a core of its own, and one core can be much slower than
    /// another for seconds on end.
    fn follow(&mut self) -> Result<(), Failure> {
        #[cfg(target_os = "linux")]
        // SAFETY: zeros are an empty set, each call is given the size of its set, and the core is
        // checked to lie within one. A refusal only leaves the worker where it is.
        unsafe {
            let [mut all, mut one] = [std::mem::zeroed::<libc::cpu_set_t>(); 2];
            let (id, size, core) =
                (self.child.id() as i32, size_of_val(&all), libc::sched_getcpu());
            if (core as usize) < 8 * size && libc::sched_getaffinity(id, size, &mut all) == 0 {
                libc::CPU_SET(core as usize, &mut one);
                libc::sched_setaffinity(id, size, &one);
                self.ask("0")?;
                libc::sched_setaffinity(id, size, &all);
            }
        }
        Ok(())
    }

    /// The reply to `request`, without its first word.
    fn ask(&mut self, request: &str) -> Result<String, Failure> {
        // If the worker has ended, its output or its status says why.
        writeln!(self.child.stdin.as_mut().expect("it was piped"), "{request}").ok();
        for line in (&mut self.replies).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            let Some(reply) = line.strip_prefix(MARK) else { continue };
            return match reply.split_once(' ') {
                Some(("wrong", how)) => Err(Failure::Wrong(how.into())),
                Some((_, rest)) => Ok(rest.into()),
                None => Err(Failure::Declined("it has no such comparison".into())),
            };
        }
        Err(Failure::Crashed(self.child.wait()?.to_string()))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. It is then gone before the next sample starts.
        self.child.wait().ok();
    }
}
