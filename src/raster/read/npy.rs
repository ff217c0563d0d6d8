//! Reads NumPy's `.npy` arrays, whose numbers are used where they lie.
//!
//! The crates for this format bring a parser of all Python's literals, which is slow to build. The
//! header of an array of numbers is only three plain fields, so it is read here.

use std::borrow::Cow;

use bytemuck::Pod;

use super::size::{Size, broken, copy_of, numbers, room};
use crate::ParseError;
use crate::raster::{Cost, Raster};

/// NumPy itself refuses a longer header.
const MAX_HEADER_BYTES: usize = 10_000;
/// The side of the squares in which an array is transposed, so that each stays in the cache.
const SQUARE: usize = 32;

pub(super) fn read(bytes: &[u8]) -> Result<Raster<'_>, ParseError> {
    let (header, data) =
        split(bytes).ok_or_else(|| broken("array", "its header is cut short or too long"))?;
    let lacks = |key| broken("array", format_args!("its header gives no {key}"));
    let kind = field(&header, "descr").ok_or_else(|| lacks("type"))?;
    let kind = kind.strip_prefix('\'').and_then(|kind| Some(kind.split_once('\'')?.0));
    let kind = kind.ok_or_else(|| not_numbers("records"))?;
    let by_column = match field(&header, "fortran_order") {
        Some(order) if order.starts_with("True") => true,
        Some(order) if order.starts_with("False") => false,
        _ => return Err(lacks("order")),
    };
    let size = match shape(&header).ok_or_else(|| lacks("shape"))?[..] {
        [rows, columns] => Size::new(rows, columns)?,
        ref shape => {
            let message = format!("a raster has 2 dimensions, and this array has {}", shape.len());
            return Err(ParseError::new(message)
                .with_hint("save one layer of it, or reshape it to rows and columns"));
        }
    };
    let is_swapped = kind.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' });
    let array = Array { data, size, is_swapped, by_column };
    match kind.strip_prefix(['<', '>', '|', '=']).unwrap_or(kind) {
        "b1" | "u1" => array.raster::<u8>(),
        "u2" => array.raster::<u16>(),
        "u4" => array.raster::<u32>(),
        "u8" => array.raster::<u64>(),
        "i1" => array.raster::<i8>(),
        "i2" => array.raster::<i16>(),
        "i4" => array.raster::<i32>(),
        "i8" => array.raster::<i64>(),
        "f2" => size.raster(copy_of(array.numbers()?.iter().map(half_float))?),
        "f4" => array.raster::<f32>(),
        "f8" => array.raster::<f64>(),
        _ => Err(not_numbers(&format!("type {}", ParseError::quote(kind)))),
    }
}

/// The header, with no white space and one kind of quote, and the bytes after it.
fn split(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (length, rest) = match *bytes.strip_prefix(b"\x93NUMPY")? {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return None,
    };
    let (header, data) = rest.split_at_checked(length as usize)?;
    let plain = header.iter().filter(|byte| !byte.is_ascii_whitespace());
    let plain = plain.map(|&byte| if byte == b'"' { '\'' } else { byte.into() });
    (header.len() <= MAX_HEADER_BYTES).then(|| (plain.collect(), data))
}

/// The header from the value of `key` on.
fn field<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.split_once(&format!("'{key}':"))?.1)
}

fn shape(header: &str) -> Option<Vec<u64>> {
    let (sides, _) = field(header, "shape")?.strip_prefix(['(', '['])?.split_once([')', ']'])?;
    // Python 2 wrote an L after a long integer.
    sides.split_terminator(',').map(|side| side.trim_end_matches('L').parse().ok()).collect()
}

fn not_numbers(what: &str) -> ParseError {
    ParseError::new(format!("this is an array of {what}, which cannot be costs"))
        .with_hint("save integers, booleans or floats of up to 64 bits, as from `.astype(float)`")
}

/// The cost that a 16-bit float stands for. Every kind of wall becomes 0.
fn half_float(&bits: &u16) -> f32 {
    // With its exponent and fraction in the places of an `f32`'s, only the bias is wrong: by 112.
    const INFINITY: u16 = 0x7c00;
    let rebias = f32::from_bits((127 + 112) << 23);
    if bits < INFINITY { f32::from_bits(u32::from(bits) << 13) * rebias } else { 0.0 }
}

/// The bytes after the header, and how they are laid out.
struct Array<'a> {
    data: &'a [u8],
    size: Size,
    is_swapped: bool,
    by_column: bool,
}

impl<'a> Array<'a> {
    fn raster<T: Cost + Pod>(&self) -> Result<Raster<'a>, ParseError> {
        self.size.raster(self.numbers::<T>()?)
    }

    /// The numbers, row after row.
    fn numbers<T: Pod>(&self) -> Result<Cow<'a, [T]>, ParseError> {
        self.size.check_length("array", size_of::<T>(), self.data.len())?;
        let numbers = numbers(self.data, self.is_swapped)?;
        Ok(if self.by_column { transposed(&numbers, self.size)?.into() } else { numbers })
    }
}

fn transposed<T: Pod>(by_column: &[T], size: Size) -> Result<Vec<T>, ParseError> {
    let Size { rows, columns } = size;
    let (mut by_row, mut square) = (room(size.cells())?, [[T::zeroed(); SQUARE]; SQUARE]);
    for top in (0..rows).step_by(SQUARE) {
        let height = SQUARE.min(rows - top);
        by_row.resize((top + height) * columns, T::zeroed());
        for left in (0..columns).step_by(SQUARE) {
            let width = SQUARE.min(columns - left);
            for (x, column) in square[..width].iter_mut().enumerate() {
                column[..height].copy_from_slice(&by_column[(left + x) * rows + top..][..height]);
            }
            for y in 0..height {
                let cells = &mut by_row[(top + y) * columns + left..][..width];
                (0..width).for_each(|x| cells[x] = square[x][y]);
            }
        }
    }
    Ok(by_row)
}
