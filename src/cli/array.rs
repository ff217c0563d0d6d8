//! Writes a number for each cell of a grid, as a NumPy array or as CSV, without holding them all.

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use bytemuck::NoUninit;

use super::console;
use super::destination::Destination;

/// A number that an array can hold.
pub trait Number: NoUninit + Display {
    /// NumPy's name for its type, in little-endian order.
    const TYPE: &'static str;
}

impl Number for u8 {
    const TYPE: &'static str = "|u1";
}

impl Number for i16 {
    const TYPE: &'static str = "<i2";
}

impl Number for i32 {
    const TYPE: &'static str = "<i4";
}

impl Number for f64 {
    const TYPE: &'static str = "<f8";
}

/// A file for an array that was found to be writable.
#[derive(Debug)]
pub struct ArrayFile {
    destination: Destination,
    is_numpy: bool,
}

impl ArrayFile {
    /// Takes the format from the extension of `path`. One with none, such as a pipe, gets CSV.
    pub fn new(path: &Path, destination: Destination) -> Result<Self> {
        let is_numpy = match extension(path).as_deref() {
            Some("npy") => true,
            Some("csv" | "txt") | None => false,
            _ => {
                let name = console::display_name(path);
                return Err(console::usage(format!(
                    "{name}: an array's name ends in .npy or .csv"
                )));
            }
        };
        Ok(Self { destination, is_numpy })
    }

    /// Replaces the file with `numbers`, which come row after row.
    pub fn write<T: Number>(
        &self,
        (rows, columns): (u64, u64),
        mut numbers: impl Iterator<Item = T>,
    ) -> Result<()> {
        self.destination.stream(|out| {
            // The buffer's type is known here, so writing one number is a copy and not a call.
            let mut out = BufWriter::with_capacity(1 << 16, out);
            if self.is_numpy {
                out.write_all(&numpy_header(T::TYPE, rows, columns))?;
                for number in numbers {
                    let bytes = bytemuck::bytes_of(&number);
                    if cfg!(target_endian = "little") {
                        out.write_all(bytes)?;
                    } else {
                        bytes.iter().rev().try_for_each(|&byte| out.write_all(&[byte]))?;
                    }
                }
            } else {
                for column in (0..rows).flat_map(|_| 1..=columns) {
                    let number = numbers.next().expect("there is a number for each cell");
                    write!(out, "{number}{}", if column < columns { ',' } else { '\n' })?;
                }
            }
            Ok(out.flush()?)
        })
    }
}

/// The extension of `path`, in lower case.
pub fn extension(path: &Path) -> Option<String> {
    path.extension().map(|extension| extension.to_string_lossy().to_ascii_lowercase())
}

/// Version 1.0 of the header, padded to 128 bytes as NumPy pads it. Any shape fits.
fn numpy_header(kind: &str, rows: u64, columns: u64) -> Vec<u8> {
    let fields =
        format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{fields:117}\n").as_bytes()].concat()
}
