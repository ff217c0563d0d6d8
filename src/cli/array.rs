//! Writes a number for each cell of a grid, as a NumPy array or as CSV, without holding them all.

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use npyz::{DType, WriteOptions, WriterBuilder};

use super::console;
use super::destination::Destination;

/// A number that an array can hold.
pub trait Number: npyz::Serialize + Display {
    /// NumPy's name for its type.
    const TYPE: &'static str;
}

impl Number for u8 {
    const TYPE: &'static str = "|u1";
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
        let extension = path.extension().map(|extension| extension.to_ascii_lowercase());
        let is_numpy = match extension.as_ref().map(|extension| extension.as_encoded_bytes()) {
            Some(b"npy") => true,
            Some(b"csv" | b"txt") | None => false,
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
                let dtype = DType::Plain(T::TYPE.parse()?);
                let options = WriteOptions::new().dtype(dtype).shape(&[rows, columns]);
                let mut array = options.writer(&mut out).begin_nd()?;
                array.extend(numbers)?;
                array.finish()?;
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
