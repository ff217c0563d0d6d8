//! What the readers share: the checks on a header's size, and allocations that can fail.

use std::borrow::Cow;
use std::fmt;

use bytemuck::Pod;

use crate::ParseError;
use crate::limits::memory;
use crate::raster::{Cost, Raster};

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
        Raster::new(self.columns, costs).map_err(no_memory)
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

pub(super) fn no_memory(cause: impl fmt::Display) -> ParseError {
    ParseError::new(cause.to_string())
}

/// An empty vector with room for `len` items.
pub(super) fn room<T>(len: usize) -> Result<Vec<T>, ParseError> {
    memory::with_capacity(len).map_err(no_memory)
}

pub(super) fn copy_of<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, ParseError> {
    let mut copy = room(items.len())?;
    copy.extend(items);
    Ok(copy)
}

/// The numbers in some bytes, which are borrowed if they are aligned and need no swapping.
pub(super) fn numbers<T: Pod>(bytes: &[u8], is_swapped: bool) -> Result<Cow<'_, [T]>, ParseError> {
    if let (Ok(numbers), false) = (bytemuck::try_cast_slice(bytes), is_swapped) {
        return Ok(Cow::Borrowed(numbers));
    }
    let number = |bytes| {
        let mut number: T = bytemuck::pod_read_unaligned(bytes);
        if is_swapped {
            bytemuck::bytes_of_mut(&mut number).reverse();
        }
        number
    };
    copy_of(bytes.chunks_exact(size_of::<T>()).map(number)).map(Cow::Owned)
}
