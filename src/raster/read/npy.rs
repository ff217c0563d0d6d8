//! Reads NumPy's `.npy` arrays. `npyz` reads the header, and the numbers are used where they lie
//! whenever their type and order allow it.

use std::borrow::Cow;

use bytemuck::Pod;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::size::{MAX_CELLS, Size, broken, copy_of, numbers, room};
use crate::ParseError;
use crate::raster::{Cost, Raster};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy itself refuses a longer header.
const MAX_HEADER_BYTES: usize = 10_000;
/// An array of numbers has two. The header's parser takes twice as long for each one that it is in.
const MAX_BRACKETS: usize = 4;
/// A shape within the limit has fewer. The header's parser multiplies its numbers without a check.
const MAX_DIGITS: usize = 16;
/// The side of the squares in which an array is transposed, so that each stays in the cache.
const SQUARE: usize = 32;

pub(super) fn read(bytes: &[u8]) -> Result<Raster<'_>, ParseError> {
    check_header(bytes)?;
    let mut data = bytes;
    let header = NpyHeader::from_reader(&mut data).map_err(|cause| broken("array", cause))?;
    let size = match *header.shape() {
        [rows, columns] => Size::new(rows, columns)?,
        ref shape => {
            let message = format!("a raster has 2 dimensions, and this array has {}", shape.len());
            return Err(ParseError::new(message)
                .with_hint("save one layer of it, or reshape it to rows and columns"));
        }
    };
    let DType::Plain(kind) = header.dtype() else { return Err(not_numbers("records")) };
    let array = Array {
        data,
        size,
        is_swapped: ![Endianness::of_machine(), Endianness::Irrelevant]
            .contains(&kind.endianness()),
        by_column: header.order() == Order::Fortran,
    };
    match (kind.type_char(), kind.size_field()) {
        (TypeChar::Bool | TypeChar::Uint, 1) => array.raster::<u8>(),
        (TypeChar::Uint, 2) => array.raster::<u16>(),
        (TypeChar::Uint, 4) => array.raster::<u32>(),
        (TypeChar::Uint, 8) => array.raster::<u64>(),
        (TypeChar::Int, 1) => array.raster::<i8>(),
        (TypeChar::Int, 2) => array.raster::<i16>(),
        (TypeChar::Int, 4) => array.raster::<i32>(),
        (TypeChar::Int, 8) => array.raster::<i64>(),
        (TypeChar::Float, 2) => size.raster(copy_of(array.numbers()?.iter().map(half_float))?),
        (TypeChar::Float, 4) => array.raster::<f32>(),
        (TypeChar::Float, 8) => array.raster::<f64>(),
        _ => Err(not_numbers(&format!("type {kind}"))),
    }
}

/// Refuses a header that would make its parser overflow, or allocate or recurse without bound.
fn check_header(bytes: &[u8]) -> Result<(), ParseError> {
    let (length, text) = match bytes[MAGIC.len()..] {
        [1, _, a, b, ref text @ ..] => (u32::from_le_bytes([a, b, 0, 0]), text),
        [_, _, a, b, c, d, ref text @ ..] => (u32::from_le_bytes([a, b, c, d]), text),
        _ => (u32::MAX, bytes),
    };
    let text = text.get(..length as usize).filter(|text| text.len() <= MAX_HEADER_BYTES);
    let text = text.ok_or_else(|| broken("array", "its header is cut short or too long"))?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > MAX_BRACKETS {
        return Err(not_numbers("records"));
    }
    let words = text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    let numbers = words.filter(|word| word.first().is_some_and(u8::is_ascii_digit));
    if numbers.map(<[u8]>::len).sum::<usize>() > MAX_DIGITS {
        let message = format!("this array's shape is past the limit of {MAX_CELLS} cells");
        return Err(ParseError::new(message));
    }
    Ok(())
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
