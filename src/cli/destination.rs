//! A named output. A file is replaced whole or not at all, and a stream is written as it comes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::console::display_name;

/// The inputs of a command that reads none.
pub const NO_INPUTS: &[&Path] = &[];

/// The path that stands for standard input or output.
const DASH: &str = "-";
/// The most links in a row that Linux follows.
const MAX_LINKS: usize = 40;
const BUFFER_BYTES: usize = 64 << 10;

/// An output that was checked before the work that fills it.
#[derive(Clone, Debug)]
pub struct Destination {
    name: String,
    target: Target,
}

#[derive(Clone, Debug)]
enum Target {
    Stdout,
    /// A device, a pipe, or a file that the shell has opened for us.
    Stream(PathBuf),
    /// A regular file, which may not exist yet. Its path does not end in a link.
    File(PathBuf),
}

impl Destination {
    /// Checks that `path` can be written and is none of the `inputs`, and leaves nothing behind.
    /// `-` is standard output, and among the inputs it is standard input.
    pub fn new(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let name = display_name(path);
        let target = Target::of(path, inputs).with_context(|| format!("cannot write {name}"))?;
        let name = if path == DASH { "to standard output".to_owned() } else { name };
        Ok(Self { name, target })
    }

    /// Whether this is standard output, which a report must then leave to it.
    pub fn is_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
    }

    /// Writes the whole output.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.stream(|out| Ok(out.write_all(bytes)?))
    }

    /// Lets `fill` write the output piece by piece. If it fails, a file stays as it was.
    pub fn stream<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut draft = self.open()?;
        let value = fill(&mut draft)?;
        draft.finish().map(|()| value)
    }

    /// Starts the output. A file stays as it was until [`Draft::finish`].
    pub fn open(&self) -> Result<Draft<'_>> {
        let file = match &self.target {
            Target::Stdout => Handle::stdout().and_then(|stdout| stdout.as_file().try_clone()),
            Target::Stream(path) => File::options().append(true).open(path),
            Target::File(path) => tempfile::tempfile_in(folder_of(path)),
        };
        let file = file.map_err(|error| self.explain(error))?;
        Ok(Draft { destination: self, out: BufWriter::with_capacity(BUFFER_BYTES, file) })
    }

    /// Keeps the kind, by which a closed pipe is known.
    fn explain(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name))
    }
}

impl Target {
    fn of(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        if path == DASH {
            return Ok(Self::Stdout);
        }
        if let Ok(old) = path.metadata() {
            ensure!(!old.is_dir(), "it is a directory");
            if !old.is_file() {
                return Ok(Self::Stream(path.to_owned()));
            }
            if let Some(file) = identify(path) {
                let is_input = |input: &Path| identify(input).as_ref() == Some(&file);
                ensure!(!inputs.iter().map(AsRef::as_ref).any(is_input), "it is also an input");
                if Handle::stdout().is_ok_and(|stdout| stdout == file) {
                    return Ok(Self::Stdout);
                }
            }
            ensure!(!old.permissions().readonly(), "it is read-only");
        }
        // Follow links one by one, so that they stay, even where their target is yet to be made.
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let last = path.as_os_str().as_encoded_bytes().last();
            let is_name = last.is_some_and(|&byte| !std::path::is_separator(byte.into()));
            ensure!(is_name, "it is not a file name");
            let folder = folder_of(&path).canonicalize()?;
            if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
                return Ok(Self::Stream(path));
            }
            match fs::read_link(&path) {
                Ok(next) => path = folder.join(next),
                Err(_) => return Ok(tempfile::tempfile_in(folder).map(|_| Self::File(path))?),
            }
        }
        bail!("its links lead round in a circle")
    }
}

/// A buffered output on its way to its destination.
///
/// A file's draft has no name, so the system removes it however the program ends.
#[derive(Debug)]
pub struct Draft<'a> {
    destination: &'a Destination,
    out: BufWriter<File>,
}

impl Draft<'_> {
    /// Writes what is left, and puts a file in its place.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Target::File(path) = &self.destination.target {
            replace(path, self.out.get_ref()).map_err(|error| self.destination.explain(error))?;
        }
        Ok(())
    }
}

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| self.destination.explain(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.destination.explain(error))
    }
}

/// Gives `draft` a name beside `path`, and then renames it.
fn replace(path: &Path, mut draft: &File) -> io::Result<()> {
    let mut names = tempfile::Builder::new();
    let names = names.prefix(".leastway-");
    draft.sync_all()?;
    let named = match names.make_in(folder_of(path), |name| link(draft, name)) {
        Ok(linked) => linked.into_temp_path(),
        Err(_) => {
            let mut copy = names.make_in(folder_of(path), |name| File::create_new(name))?;
            draft.rewind()?;
            io::copy(&mut draft, copy.as_file_mut())?;
            copy.as_file().sync_all()?;
            copy.into_temp_path()
        }
    };
    if let Ok(old) = path.metadata() {
        fs::set_permissions(&named, old.permissions())?;
    }
    named.persist(path).map_err(|failure| failure.error)
}

/// Names a file that has no name. Only Linux can, so elsewhere the draft is copied.
fn link(file: &File, name: &Path) -> io::Result<()> {
    cfg_select! {
        target_os = "linux" => {
            use rustix::fs::{AtFlags, CWD, linkat};
            let file = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
            Ok(linkat(CWD, file, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
        }
        _ => {
            let _ = (file, name);
            Err(io::ErrorKind::Unsupported.into())
        }
    }
}

/// Which regular file a path leads to. Others are not opened, since opening a pipe would wait.
fn identify(path: &Path) -> Option<Handle> {
    if path == DASH {
        return Handle::stdin().ok();
    }
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}
