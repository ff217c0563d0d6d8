//! Contenders that are programs, in any language.
//!
//! `RIVAL PUZZLE FILE RUNS` prints `PART1 PART2 NANOSECONDS`, or exits with status 2 if it does
//! not solve that puzzle.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use leastway::Puzzle;

use super::ranking::Failure;

/// Both parts. `None` is unsolvable.
type Answers = [Option<u64>; 2];

const DECLINED: i32 = 2;
const MAX_OUTPUT_BYTES: u64 = 1 << 26;
/// Each process is asked for at least this much work, so that its cold first run counts for little.
const LEAST_WORK: Duration = Duration::from_millis(50);
const POLL: Duration = Duration::from_millis(2);

#[derive(Clone)]
pub struct Rival {
    pub name: String,
    path: PathBuf,
}

impl Rival {
    /// The executables in `folder`, by name.
    pub fn find(folder: &Path) -> io::Result<Vec<Self>> {
        let entries = fs::read_dir(folder).map_err(|error| {
            io::Error::other(format!("LEASTWAY_RIVALS names {folder:?}, not a folder: {error}"))
        })?;
        let mut rivals = Vec::new();
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().replace(char::is_control, "?");
            let path = entry.path();
            if path.is_file() && system::is_executable(&path) {
                rivals.push(Self { name, path });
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

    /// A function from a number of runs on `file` to their total time. Every call checks the
    /// answers, and may last `timeout` more than a few times what the call before leads us to expect.
    pub fn runner(
        &self,
        puzzle: Puzzle,
        file: &Path,
        expected: impl Fn() -> Answers,
        timeout: Duration,
    ) -> impl FnMut(u64) -> Result<Duration, Failure> {
        let (mut each, mut least_runs) = (Duration::ZERO, 1);
        move |wanted| {
            let runs = wanted.max(least_runs);
            let mut command = Command::new(&self.path);
            command.arg(puzzle.name()).arg(file).arg(runs.to_string());
            let (limit, started) = (timeout + each.mul_f64(4.0 * runs as f64), Instant::now());
            let (status, output) = run(&mut command, limit)
                .map_err(|error| Failure::Crashed(error.to_string()))?
                .ok_or(Failure::Hung(limit))?;
            let lasted = started.elapsed();
            match status.code() {
                Some(0) => {}
                Some(DECLINED) => return Err(Failure::Declined),
                _ => return Err(Failure::Crashed(status.to_string())),
            }
            let (answers, total) = parse(&output)?;
            if answers != expected() {
                return Err(Failure::Wrong(format!("{}, not {}", show(answers), show(expected()))));
            }
            // A rival that ignores RUNS comes to this, as it is asked for ever more of them.
            if total < Duration::from_nanos(runs) {
                return Err(Failure::Wrong(format!("{total:?} cannot be the time of {runs} runs")));
            }
            each = total.min(lasted).div_f64(runs as f64);
            least_runs = (LEAST_WORK.div_duration_f64(total) * runs as f64) as u64;
            Ok(total.mul_f64(wanted as f64 / runs as f64))
        }
    }
}

/// The status and output of `command`, or `None` if it outlasts `limit`.
fn run(command: &mut Command, limit: Duration) -> io::Result<Option<(ExitStatus, String)>> {
    let started = Instant::now();
    let mut child = system::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
    let mut stdout = child.stdout.take().expect("it was piped").take(MAX_OUTPUT_BYTES);
    let reader = thread::spawn(move || {
        let mut bytes = Vec::new();
        stdout.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned())
    });
    while started.elapsed() < limit {
        if reader.is_finished()
            && let Some(status) = child.try_wait()?
        {
            system::forget();
            return Ok(Some((status, reader.join().expect("reading does not panic")?)));
        }
        thread::sleep(POLL);
    }
    system::kill(&mut child);
    child.wait().map(|_| None)
}

/// Reads the last line of a rival's output. Any word that is not a number means unsolvable.
fn parse(output: &str) -> Result<(Answers, Duration), Failure> {
    let line = output.trim().lines().last().unwrap_or_default();
    if let [first, second, nanoseconds] = line.split_whitespace().collect::<Vec<_>>()[..]
        && let Ok(nanoseconds) = nanoseconds.parse::<f64>()
        && (0.0..1e15).contains(&nanoseconds)
    {
        let answers = [first.parse().ok(), second.parse().ok()];
        return Ok((answers, Duration::from_nanos(nanoseconds as u64)));
    }
    let start: String = line.chars().take(40).collect();
    Err(Failure::Wrong(format!("printed {start:?}, not PART1 PART2 NANOSECONDS")))
}

fn show(answers: Answers) -> String {
    answers.map(|answer| answer.map_or("unsolvable".into(), |n| n.to_string())).join(" and ")
}

/// A rival is often a script that starts the solver, so it runs in a process group of its own,
/// and the whole group is killed.
#[cfg(unix)]
mod system {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::sync::atomic::AtomicI32;
    use std::sync::atomic::Ordering::SeqCst;

    use super::{Child, Command, Path, io};

    /// The group of the rival that is running, or 0.
    static GROUP: AtomicI32 = AtomicI32::new(0);

    pub fn is_executable(path: &Path) -> bool {
        path.metadata().is_ok_and(|about| about.permissions().mode() & 0o111 != 0)
    }

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        // Ctrl-C no longer reaches a process in another group, so we pass it on.
        for signal in [libc::SIGINT, libc::SIGTERM] {
            // SAFETY: the handler makes only calls that are allowed in one.
            unsafe { libc::signal(signal, on_signal as *const () as libc::sighandler_t) };
        }
        command.process_group(0).spawn().inspect(|child| GROUP.store(child.id() as i32, SeqCst))
    }

    pub fn forget() {
        GROUP.store(0, SeqCst);
    }

    pub fn kill(_: &mut Child) {
        kill_group();
    }

    fn kill_group() {
        let group = GROUP.swap(0, SeqCst);
        if group != 0 {
            // SAFETY: this takes no pointers, and the group is that of our own child.
            unsafe { libc::killpg(group, libc::SIGKILL) };
        }
    }

    extern "C" fn on_signal(signal: libc::c_int) {
        kill_group();
        // SAFETY: both calls are allowed in a handler, and end the process as the signal would have.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

#[cfg(not(unix))]
mod system {
    use super::{Child, Command, Path, io};

    pub fn is_executable(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        ["exe", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub fn forget() {}

    pub fn kill(child: &mut Child) {
        // The only error is that it has just ended by itself.
        child.kill().ok();
    }
}
