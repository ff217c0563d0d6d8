//! What the user sets through the environment.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);

/// Where the inputs and rivals are, and where the results go.
pub struct Settings {
    /// A file or folder of puzzle inputs.
    pub inputs: Option<PathBuf>,
    /// A folder of arrays and game maps.
    pub maps: Option<PathBuf>,
    /// A folder of executables.
    pub rivals: Option<PathBuf>,
    /// A commit to enter, as the user named it.
    pub against: Option<String>,
    /// The checkout that has that commit, and the folder that it is built in.
    pub repository: PathBuf,
    pub builds: PathBuf,
    /// How long a rival may take for one run.
    pub timeout: Duration,
    /// Criterion's output folder.
    pub output: PathBuf,
    /// Whether there are times to rank.
    pub is_timing: bool,
}

impl Settings {
    /// Reads the variables that docs/benchmarks.md lists.
    pub fn from_environment() -> io::Result<Self> {
        if env::var_os("CARGO_CRITERION_PORT").is_some() {
            return Err(io::Error::other("cargo-criterion cannot take turns; use `cargo bench`"));
        }
        let timeout = env::var("LEASTWAY_TIMEOUT").map_or(Ok(DEFAULT_TIMEOUT), |text| {
            let seconds = text.parse().ok().filter(|seconds| (0.001..1e6).contains(seconds));
            seconds.map(Duration::from_secs_f64).ok_or_else(|| {
                io::Error::other(format!("LEASTWAY_TIMEOUT is {text:?}, not a number of seconds"))
            })
        })?;
        let in_target = |name| Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name(name);
        Ok(Self {
            inputs: existing("LEASTWAY_INPUTS")?,
            maps: existing("LEASTWAY_MAPS")?,
            rivals: existing("LEASTWAY_RIVALS")?,
            against: env::var("LEASTWAY_AGAINST").ok().filter(|name| !name.is_empty()),
            repository: top(),
            builds: in_target("against"),
            timeout,
            output: path("CRITERION_HOME").unwrap_or_else(|| in_target("criterion")),
            is_timing: is_timing(),
        })
    }
}

/// The path in a variable. Cargo runs benchmarks in this package's folder, so a relative path is
/// taken from the shell's folder, or else from the top of the repository.
fn path(variable: &str) -> Option<PathBuf> {
    let path = env::var_os(variable).filter(|value| !value.is_empty())?;
    Some(env::var_os("PWD").map_or_else(top, PathBuf::from).join(path))
}

fn top() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn existing(variable: &str) -> io::Result<Option<PathBuf>> {
    match path(variable) {
        Some(path) if !path.exists() => {
            Err(io::Error::other(format!("{variable} names {path:?}, which does not exist")))
        }
        path => Ok(path),
    }
}

/// Whether `cargo bench` is timing, as opposed to listing the contenders or running each once.
fn is_timing() -> bool {
    env::args().any(|arg| arg == "--bench")
        && !env::args().any(|arg| arg == "--test" || arg == "--list")
}

/// The size to time, or a small one when the benchmarks only run as tests.
pub fn size<T>(timed: T, tested: T) -> T {
    if is_timing() { timed } else { tested }
}
