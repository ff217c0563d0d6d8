//! Reads a raster from the bytes of a file, whose content tells its format.
//!
//! | File | Reads |
//! | --- | --- |
//! | `npy.rs` | NumPy arrays. |
//! | `picture.rs` | PNG and PGM. |
//! | `table.rs` | Numbers between separators, and nested lists. |
//! | `drawing.rs` | Rows of characters. |
//! | `moving_ai.rs` | The maps of the Moving AI benchmarks, and their scenarios. |
//! | `size.rs` | What they share: the checks on a header's size, and allocations that can fail. |

mod drawing;
mod moving_ai;
mod npy;
mod picture;
mod size;
mod table;

pub use moving_ai::Scenario;

use super::Raster;
use crate::text::{ParseError, Signature, Text, Warning};

/// The lines that are weighed to tell one kind of text from another.
const SAMPLED_LINES: usize = 32;

impl<'a> Raster<'a> {
    /// Reads a raster in any of these formats. Bytes in a row-major array or a raw PGM are used
    /// where they lie.
    ///
    /// | Format | A cell's cost |
    /// | --- | --- |
    /// | NumPy `.npy`, in two dimensions | Its integer, float or boolean. |
    /// | Greyscale PNG or PGM | Its level, unscaled. |
    /// | A table of numbers, or nested lists | Its number. |
    /// | Rows of characters | A digit's value. `#` and `█` are walls. `.` and a space cost 1, as do the start `S` or `D` and the goal `E` or `O`. |
    /// | A Moving AI map | 1 for `.`, `G` and `S`. The rest are walls. It sets its own [`rules`](Self::rules). |
    ///
    /// ```
    /// use leastway::raster::{Raster, Search};
    ///
    /// let maze = Raster::parse("S.#E\n#...\n")?;
    /// assert_eq!(Search::new(&maze).solve()?.totals, [Some(5.0)]);
    /// assert_eq!(Raster::parse("[[1.5, 0], [NaN, 200]]")?.walls(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A file that is damaged, in another format, or of more than 2³⁰ cells.
    pub fn parse(input: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<Self, ParseError> {
        Self::parse_with_warnings(input).map(|(raster, _)| raster)
    }

    /// Like [`parse`](Self::parse), and also names the lines that were skipped.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with_warnings(
        input: &'a (impl AsRef<[u8]> + ?Sized),
    ) -> Result<(Self, Vec<Warning>), ParseError> {
        let mut warnings = Vec::new();
        Ok((read(input.as_ref(), &mut warnings)?, warnings))
    }
}

fn read<'a>(bytes: &'a [u8], warnings: &mut Vec<Warning>) -> Result<Raster<'a>, ParseError> {
    match Signature::of(bytes) {
        Some(Signature::Npy) => return npy::read(bytes),
        Some(Signature::Png) => return picture::png(bytes),
        Some(Signature::Pgm) => return picture::pgm(bytes),
        Some(Signature::Unread(what, fix)) => {
            return Err(
                ParseError::new(format!("this is {what}, which is not read")).with_hint(fix)
            );
        }
        Some(Signature::MovingAi) | None => {}
    }

    let text = Text::decode(bytes)?;
    let sample = || text.lines().map(|line| line.text).take(SAMPLED_LINES);
    if sample().any(moving_ai::is_map_header) {
        return moving_ai::map(&text, warnings);
    }
    let drawn = sample().filter(|line| drawing::is_row(line) && !table::is_row(line)).count();
    if drawn > sample().filter(|line| table::is_row(line)).count() {
        drawing::read(&text, warnings)
    } else {
        table::read(&text, None, &crate::Control::new().account(), warnings)
    }
}
