//! What the readers share: the checks on a header's size, and the count of memory.

use std::borrow::Cow;
use std::fmt;

use crate::ParseError;
use crate::limits::memory::{self, Account, Claim};
use crate::raster::{Array, Cost, Error, Raster};

/// As many cells as a file of bytes can have within the command line's limit on its size.
pub(super) const MAX_CELLS: u64 = 1 << 30;

/// The rows and columns of a raster that is neither empty nor past the limit.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Size {
    pub(super) fn new(rows: u64, columns: u64) -> Result<Self, ParseError> {
        if !(1..=MAX_CELLS).contains(&rows.saturating_mul(columns)) {
            let message = format!("a raster has 1 to {MAX_CELLS} cells, not {rows} x {columns}");
            return Err(ParseError::new(message));
        }
        Ok(Self { rows: rows as usize, columns: columns as usize })
    }

    pub(super) fn cells(self) -> usize {
        self.rows * self.columns
    }

    /// Checks that a `what` has exactly the bytes for its cells, at `depth` bytes each.
    pub(super) fn check_length(
        self,
        what: &str,
        depth: usize,
        found: usize,
    ) -> Result<(), ParseError> {
        let wanted = self.cells() as u64 * depth as u64;
        if found as u64 == wanted {
            return Ok(());
        }
        Err(broken(what, format_args!("{self} cells take {wanted} bytes, and it has {found}")))
    }

    pub(super) fn raster<'a, T: Cost>(
        self,
        costs: impl Into<Cow<'a, [T]>>,
    ) -> Result<Raster<'a>, ParseError> {
        Array::new(self.columns, costs).map(Raster::of).map_err(refused)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.rows, self.columns)
    }
}

/// The error for a damaged `what`. A crate's `cause` may quote the file, so it is cut to plain text.
pub(super) fn broken(what: &str, cause: impl fmt::Display) -> ParseError {
    let cause: String =
        cause.to_string().chars().take_while(|c| !c.is_control()).take(120).collect();
    ParseError::new(format!("this {what} is damaged: {cause}"))
        .with_hint("save or copy the whole file again")
}

pub(super) fn refused(error: Error) -> ParseError {
    ParseError::new(error.to_string())
}

/// The memory that a reader holds, against its limit.
pub(super) struct Room<'a> {
    pub(super) account: &'a Account,
    pub(super) held: Claim<'a>,
}

impl Room<'_> {
    /// Counts `len` more items.
    pub(super) fn count<T>(&mut self, len: usize) -> Result<(), ParseError> {
        Ok(self.held.resize(self.held.bytes() + len as u64 * size_of::<T>() as u64)?)
    }

    pub(super) fn with_capacity<T>(&mut self, len: usize) -> Result<Vec<T>, ParseError> {
        self.count::<T>(len)?;
        Ok(memory::with_capacity(len)?)
    }

    pub(super) fn zeroed(&mut self, len: usize) -> Result<Vec<u8>, ParseError> {
        self.count::<u8>(len)?;
        Ok(memory::zeroed(len)?)
    }

    /// Frees bytes that were counted.
    pub(super) fn release(&mut self, bytes: Vec<u8>) -> Result<(), ParseError> {
        Ok(self.held.resize(self.held.bytes() - bytes.len() as u64)?)
    }
}
