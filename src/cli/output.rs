//! Standard output, in colour on a terminal.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use serde::Serialize;

use super::console;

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

/// Writes a report as one line of JSON, with any `warnings` that were printed since the last.
pub fn json_line(out: &mut impl Write, report: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<T> {
        #[serde(flatten)]
        report: T,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        warnings: Vec<String>,
    }
    serde_json::to_writer(&mut *out, &Line { report, warnings: console::take_warnings() })?;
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
