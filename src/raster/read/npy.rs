//! Reads NumPy's `.npy` arrays, whose numbers are used where they lie.
//!
//! The crates for this format bring a parser of all Python's literals, which is slow to build. The
//! header of an array of numbers is only three plain fields, so it is read here.

use super::size::{Size, broken, refused};
use crate::ParseError;
use crate::raster::{Array, Layout, Number, Raster};

/// NumPy itself refuses a longer header.
const MAX_HEADER_BYTES: usize = 10_000;

pub(super) fn read(bytes: &[u8]) -> Result<Raster<'_>, ParseError> {
    let (header, data) =
        split(bytes).ok_or_else(|| broken("array", "its header is cut short or too long"))?;
    let lacks = |key| broken("array", format_args!("its header gives no {key}"));
    let kind = field(&header, "descr").ok_or_else(|| lacks("type"))?;
    let kind = kind.strip_prefix('\'').and_then(|kind| Some(kind.split_once('\'')?.0));
    let kind = kind.ok_or_else(|| not_numbers("records"))?;
    let in_order = match field(&header, "fortran_order") {
        Some(order) if order.starts_with("True") => Layout::by_column,
        Some(order) if order.starts_with("False") => Layout::by_row,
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
    let number = match kind.strip_prefix(['<', '>', '|', '=']).unwrap_or(kind) {
        "b1" => Number::Bool,
        "u1" => Number::U8,
        "u2" => Number::U16,
        "u4" => Number::U32,
        "u8" => Number::U64,
        "i1" => Number::I8,
        "i2" => Number::I16,
        "i4" => Number::I32,
        "i8" => Number::I64,
        "f2" => Number::F16,
        "f4" => Number::F32,
        "f8" => Number::F64,
        _ => return Err(not_numbers(&format!("type {}", ParseError::quote(kind)))),
    };
    size.check_length("array", number.bytes(), data.len())?;
    let mut layout = in_order(number, size.rows, size.columns);
    if kind.starts_with(['<', '>']) {
        layout.big_endian = kind.starts_with('>');
    }
    Array::from_bytes(layout, data).map(Raster::of).map_err(refused)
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
