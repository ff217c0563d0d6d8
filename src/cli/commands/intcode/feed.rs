//! Reads a program's inputs from standard input, no sooner than it asks for them.

use std::io::{self, BufRead, BufReader, IsTerminal, StdinLock};

use anyhow::{Context, Result, anyhow};

/// Longer than any number, and short enough to quote.
const MAX_TOKEN_BYTES: usize = 40;

#[derive(Debug)]
pub struct Feed {
    reader: BufReader<StdinLock<'static>>,
    is_terminal: bool,
    line: u64,
}

impl Feed {
    pub fn new() -> Self {
        let stdin = io::stdin();
        Self { is_terminal: stdin.is_terminal(), reader: BufReader::new(stdin.lock()), line: 1 }
    }

    /// The next byte, or `None` at the end. It calls `before_waiting` if none has arrived yet.
    fn next(&mut self, before_waiting: impl FnOnce() -> Result<()>) -> Result<Option<u8>> {
        if self.reader.buffer().is_empty() {
            before_waiting()?;
        }
        let buffer = self.reader.fill_buf().context("cannot read standard input")?;
        let byte = buffer.first().copied();
        self.reader.consume(usize::from(byte.is_some()));
        Ok(byte)
    }

    /// The next byte. A file or a pipe gives its bytes unchanged, and a terminal ends each line
    /// with a line feed alone.
    pub fn byte(&mut self, mut before_waiting: impl FnMut() -> Result<()>) -> Result<Option<i64>> {
        loop {
            match self.next(&mut before_waiting)? {
                Some(b'\r') if self.is_terminal => {}
                byte => return Ok(byte.map(i64::from)),
            }
        }
    }

    /// The next of the numbers between commas or white space.
    pub fn number(
        &mut self,
        mut before_waiting: impl FnMut() -> Result<()>,
    ) -> Result<Option<i64>> {
        let (mut token, mut line) = (Vec::new(), self.line);
        while let Some(byte) = self.next(&mut before_waiting)? {
            self.line += u64::from(byte == b'\n');
            let is_gap = byte == b',' || byte.is_ascii_whitespace();
            if is_gap && !token.is_empty() {
                break;
            } else if is_gap {
                line = self.line;
            } else if token.len() == MAX_TOKEN_BYTES {
                return Err(not_a_number(&token, line));
            } else {
                token.push(byte);
                // A byte-order mark, and the Ctrl-Z that ends a DOS file.
                if token == "\u{feff}".as_bytes() || token == b"\x1a" {
                    token.clear();
                }
            }
        }
        let number = || str::from_utf8(&token).ok()?.trim_end_matches('\x1a').parse().ok();
        (!token.is_empty()).then(|| number().ok_or_else(|| not_a_number(&token, line))).transpose()
    }
}

fn not_a_number(token: &[u8], line: u64) -> anyhow::Error {
    anyhow!(
        "standard input:{line}: expected a number that fits 64 bits, found {:?}\n \
         = help: give numbers between commas or white space, or use --ascii for text",
        String::from_utf8_lossy(token)
    )
}
