//! Where results go: standard output, in colour on a terminal, and files written whole or not at all.

use std::fmt::{self, Display};
use std::fs;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::console::display_name;

/// Buffered standard output whose errors say what failed. Pass them up with `?`: a closed pipe
/// then ends the program quietly. End with `flush`, since dropping it would hide a full disk.
#[derive(Debug)]
pub struct Stdout(BufWriter<StdoutLock<'static>>);

/// Locks standard output.
pub fn stdout() -> Stdout {
    Stdout(BufWriter::new(io::stdout().lock()))
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(name_stdout)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(name_stdout)
    }
}

fn name_stdout(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
}

/// Writes all of `bytes` to standard output.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    let mut out = stdout();
    out.write_all(bytes)?;
    out.flush()
}

/// Writes `value` as one line of JSON.
pub fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Whether standard output takes colour: on a terminal without `NO_COLOR`, or with `CLICOLOR_FORCE`.
pub fn colour() -> bool {
    static CHOICE: LazyLock<ColorChoice> =
        LazyLock::new(|| AutoStream::auto(io::stdout()).current_choice());
    *CHOICE == ColorChoice::AlwaysAnsi
}

/// Displays `text` in `style` if standard output takes colour, and plainly if not.
pub fn paint(style: Style, text: impl Display) -> impl Display {
    let style = if colour() { style } else { Style::new() };
    fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
}

/// A path that was found to be writable before the work that fills it.
#[derive(Clone, Debug)]
pub struct Destination(PathBuf);

impl Destination {
    /// Checks that the file can be written, and leaves nothing behind.
    pub fn new(path: &Path) -> Result<Self> {
        // Follow a link, so that its target is replaced and the link stays.
        let destination = Self(path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        destination.draft().with_context(|| format!("cannot write {}", display_name(path)))?;
        Ok(destination)
    }

    /// Writes beside the file and then renames, so it is replaced whole or not at all.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.replace(bytes).with_context(|| format!("cannot write {}", display_name(&self.0)))
    }

    fn replace(&self, bytes: &[u8]) -> Result<()> {
        let mut draft = self.draft()?;
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.0).map_err(|failure| failure.error)?;
        Ok(())
    }

    /// An empty temporary file beside this one, with the permissions that this one should have.
    fn draft(&self) -> Result<NamedTempFile> {
        let old = self.0.metadata().ok();
        if let Some(old) = &old {
            ensure!(old.is_file(), "it is not a regular file");
            ensure!(!old.permissions().readonly(), "it is read-only");
        }
        let folder = self.0.parent().context("it is not a file name")?;
        let draft = tempfile::Builder::new()
            .prefix(".leastway-")
            .make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(draft)
    }
}

/// Replaces a file whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    Destination::new(path)?.write(bytes)
}
