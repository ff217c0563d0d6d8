//! A named output. A file is replaced whole or not at all, and a stream is written as it comes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use super::console::display_name;
use super::identity::{self, DASH, Identity, folder_of};

/// The inputs of a command that reads none.
pub const NO_INPUTS: &[&Path] = &[];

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
        let name = if path == DASH { "to standard output".to_owned() } else { display_name(path) };
        let target = Target::of(path).with_context(|| format!("cannot write {name}"))?;
        let destination = Self { name, target };
        inputs.iter().try_for_each(|input| destination.spare(input.as_ref()))?;
        Ok(destination)
    }

    /// Refuses to be the same file as `input`.
    pub fn spare(&self, input: &Path) -> Result<()> {
        // One socket or console may be both of the standard streams.
        if self.is_stdout() && input == DASH {
            return Ok(());
        }
        let is_input = self.identity().is_some_and(|it| Some(it) == Identity::of_input(input));
        ensure!(!is_input, "cannot write {}: it is also an input", self.name);
        Ok(())
    }

    /// Whether the two would write to one file or pipe.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.identity().is_some_and(|it| Some(it) == other.identity())
    }

    fn identity(&self) -> Option<Identity> {
        match &self.target {
            Target::Stdout => Identity::of_stdout(),
            Target::Stream(path) | Target::File(path) => Identity::of(path),
        }
    }

    /// Whether this is standard output, which a report must then leave to it.
    pub fn is_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
    }

    /// Whether this is a file, which has nothing of a draft until that is finished.
    pub fn is_file(&self) -> bool {
        matches!(self.target, Target::File(_))
    }

    /// Writes the whole output.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.stream(|out| Ok(out.write_all(bytes)?))
    }

    /// Lets `fill` write the output piece by piece. If it fails, a file stays as it was.
    ///
    /// A pipe that closes ends this output early, and is no failure: its reader has all that it
    /// wanted, and the command goes on to its other outputs.
    pub fn stream(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut draft = self.open()?;
        match fill(&mut draft) {
            Err(error) if !draft.is_closed => Err(error),
            _ => draft.finish(),
        }
    }

    /// Starts the output. A file stays as it was until [`Draft::finish`].
    pub fn open(&self) -> Result<Draft> {
        let file = match &self.target {
            Target::Stdout => Handle::stdout().and_then(|stdout| stdout.as_file().try_clone()),
            Target::Stream(path) => File::options().append(true).open(path),
            Target::File(path) => tempfile::tempfile_in(folder_of(path)),
        };
        let file = file.map_err(|error| self.explain(error))?;
        let out = BufWriter::with_capacity(BUFFER_BYTES, file);
        Ok(Draft { destination: self.clone(), out, is_closed: false })
    }

    /// Keeps the kind, by which a closed pipe is known.
    fn explain(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name))
    }
}

impl Target {
    fn of(path: &Path) -> Result<Self> {
        if path == DASH || Identity::of(path).is_some_and(|it| Some(it) == Identity::of_stdout()) {
            return Ok(Self::Stdout);
        }
        if let Ok(old) = path.metadata() {
            ensure!(!old.is_dir(), "it is a directory");
            if !old.is_file() {
                return Ok(Self::Stream(path.to_owned()));
            }
            ensure!(!old.permissions().readonly(), "it is read-only");
        }
        // The links stay, and the file at their end is replaced.
        let path = identity::follow_links(path)?;
        if identity::is_descriptor(&path) {
            return Ok(Self::Stream(path));
        }
        tempfile::tempfile_in(folder_of(&path))?;
        Ok(Self::File(path))
    }
}

/// A buffered output on its way to its destination.
///
/// A file's draft has no name, so the system removes it however the program ends.
#[derive(Debug)]
pub struct Draft {
    destination: Destination,
    out: BufWriter<File>,
    /// Whether the reader of a pipe has gone. An encoder's own error may not keep that cause.
    is_closed: bool,
}

impl Draft {
    /// Writes what is left, and puts a file in its place. A closed pipe is no failure.
    pub fn finish(mut self) -> Result<()> {
        self.flush().or_else(|error| if self.is_closed { Ok(()) } else { Err(error) })?;
        if let Target::File(path) = &self.destination.target {
            replace(path, self.out.get_ref()).map_err(|error| self.destination.explain(error))?;
        }
        Ok(())
    }

    fn fail(&mut self, error: io::Error) -> io::Error {
        self.is_closed |= error.kind() == io::ErrorKind::BrokenPipe;
        self.destination.explain(error)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| self.fail(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.fail(error))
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
