//! A program: the words that a machine's memory starts with.

use std::fmt;
use std::str::FromStr;

use super::disassemble::Listing;
use super::parse;
use crate::{ParseError, Warning};

/// An Intcode program. It displays as its numbers between commas.
///
/// ```
/// use leastway::intcode::Program;
///
/// let program = Program::parse("[104, -7,\n 99]")?;
/// assert_eq!(program, Program::from(vec![104, -7, 99]));
/// assert_eq!(program.to_string(), "104,-7,99");
/// # Ok::<(), leastway::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    words: Vec<i64>,
}

impl Program {
    /// Reads numbers between commas or white space, with or without brackets round the list.
    /// `#` and `//` start a comment.
    ///
    /// # Errors
    ///
    /// If the input holds no program or two, something that is no number, or a number that does not
    /// fit 64 bits.
    pub fn parse(input: impl AsRef<[u8]>) -> Result<Self, ParseError> {
        Self::parse_with_warnings(input).map(|(program, _)| program)
    }

    /// Like [`parse`](Self::parse), and also names each title or comment that was skipped.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with_warnings(
        input: impl AsRef<[u8]>,
    ) -> Result<(Self, Vec<Warning>), ParseError> {
        let mut warnings = Vec::new();
        let words = parse::words(input.as_ref(), &mut warnings)?;
        Ok((Self { words }, warnings))
    }

    /// The words, from address 0.
    pub fn words(&self) -> &[i64] {
        &self.words
    }

    /// A listing for people to read, with labels for jump targets and data shown as data.
    /// Telling code from data is a guess, and the layout may change between releases. With
    /// `{:#}`, each instruction also shows its raw words.
    ///
    /// ```
    /// let program = leastway::intcode::Program::parse("4,5,1105,1,0,42")?;
    /// let listing = program.disassemble().to_string();
    /// assert_eq!(listing, "L0:\n  0  out   [5]\n  2  jnz   1, L0\n  5  data  42\n");
    /// # Ok::<(), leastway::ParseError>(())
    /// ```
    pub fn disassemble(&self) -> impl fmt::Display {
        Listing::new(&self.words)
    }
}

impl FromStr for Program {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

impl From<Vec<i64>> for Program {
    fn from(words: Vec<i64>) -> Self {
        Self { words }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.words.split_first() else { return Ok(()) };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|word| write!(f, ",{word}"))
    }
}
