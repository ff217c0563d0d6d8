//! Runs a rival's process within a time limit.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

pub use system::is_executable;

const MAX_OUTPUT_BYTES: u64 = 1 << 26;
/// The end of standard error is kept, since a traceback names its cause last.
const KEPT_ERROR_BYTES: u64 = 400;
const POLL: Duration = Duration::from_millis(2);

/// A process that ended by itself.
pub struct Ended {
    pub status: ExitStatus,
    pub elapsed: Duration,
    pub output: String,
    /// The end of its standard error.
    pub errors: String,
}

/// Runs `command`, and gives `None` if it outlasts `limit`.
pub fn run(command: &mut Command, limit: Duration) -> io::Result<Option<Ended>> {
    let (mut errors, started) = (tempfile::tempfile()?, Instant::now());
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
    let mut child = system::spawn(command)?;
    let stdout = child.stdout.take().expect("it was piped");
    let reader = thread::spawn(move || text(stdout));
    while started.elapsed() < limit {
        if reader.is_finished()
            && let Some(status) = child.try_wait()?
        {
            system::forget();
            let (elapsed, written) = (started.elapsed(), errors.metadata()?.len());
            errors.seek(io::SeekFrom::Start(written.saturating_sub(KEPT_ERROR_BYTES)))?;
            let output = reader.join().expect("reading does not panic")?;
            return Ok(Some(Ended { status, elapsed, output, errors: text(errors)? }));
        }
        thread::sleep(POLL);
    }
    system::kill(&mut child);
    child.wait().map(|_| None)
}

fn text(stream: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    stream.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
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
