//! Reads a raster from the bytes of a file, whose content tells its format.
//!
//! | File | Reads |
//! | --- | --- |
//! | `npy.rs` | NumPy arrays. |
//! | `png.rs`, `pgm.rs` | Pictures, whose pixels `picture.rs` turns into costs and walls. |
//! | `table.rs` | Numbers between separators, and nested lists. |
//! | `drawing.rs` | Rows of characters. |
//! | `moving_ai.rs` | The maps of the Moving AI benchmarks, and their scenarios. |
//! | `map/` | GeoTIFF, Esri ASCII grids and ROS maps, with the `maps` feature. |
//! | `size.rs` | What they share: the checks on a header's size, and the count of memory. |

mod drawing;
#[cfg(feature = "maps")]
mod map;
mod moving_ai;
mod npy;
mod pgm;
mod picture;
mod png;
mod size;
mod table;

#[cfg(feature = "maps")]
pub use map::Beside;
pub use moving_ai::Scenario;
pub use picture::Pixels;

use self::drawing::Legend;
use self::size::Room;
use super::Raster;
use crate::Control;
pub use crate::text::{Names, Remedy};
use crate::text::{ParseError, Signature, Text, Warning};

/// The lines that are weighed to tell one kind of text from another.
const SAMPLED_LINES: usize = 32;

/// Reads rasters in any of these formats. An array or a raw PGM is used where it lies.
///
/// | Format | A cell's cost |
/// | --- | --- |
/// | NumPy `.npy`, in two dimensions | Its integer, float or boolean. |
/// | PNG or PGM | As [`pixels`](Self::pixels) says. |
/// | A table of numbers, or nested lists | Its number. `NA`, `null`, `None` and `false` are walls. |
/// | Rows of characters | A digit's value. `#` and `█` are walls. `.` and a space cost 1, as do the start `S` or `D` and the goal `E` or `O`. |
/// | A Moving AI map | 1 for `.`, `G` and `S`. `@`, `O`, `T` and `W` are walls. It sets its own [`rules`](Raster::rules). |
/// | GeoTIFF or an Esri ASCII grid | Its number, after any scale and offset, for each unit of length. "No data" is a wall. It sets 8 neighbours, the mean and its cell size. |
/// | A ROS map | 1 where it is free. It sets 8 neighbours, no corner cutting and its resolution. |
///
/// The last two rows need the cargo feature `maps`. A number that is 0 stays in doubt, as in [`Raster::of`].
///
/// ```
/// use leastway::raster::{Pixels, Reader, Remedy, Search};
///
/// let picture = "P2 3 2 255  250 30 250  250 250 250";
/// assert_eq!(Reader::new().read(picture).unwrap_err().remedy(), Some(Remedy::Pixels));
/// let maze = Reader::new().pixels(Pixels::OpenLight).read(picture)?.raster;
/// assert_eq!((maze.walls(), Search::new(&maze).solve()?.totals[0]), (1, Some(3.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Reader<'c> {
    pixels: Option<Pixels>,
    names: Option<Names>,
    control: Control<'c>,
    #[cfg(feature = "maps")]
    map: map::Settings<'c>,
}

/// What a [`Reader`] found in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<'a> {
    /// The cells and their walls, with the file's own rules and ends.
    pub raster: Raster<'a>,
    /// Where a map lies on the ground.
    #[cfg(feature = "maps")]
    pub place: Option<super::Place>,
    /// The lines that were skipped.
    pub warnings: Vec<Warning>,
    /// The memory that the raster holds, beside the bytes of the file.
    pub bytes: u64,
}

impl<'c> Reader<'c> {
    /// A reader that refuses pictures and tables with names, and has the default memory limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says what the pixels of a picture mean.
    pub fn pixels(self, pixels: Pixels) -> Self {
        Self { pixels: Some(pixels), ..self }
    }

    /// Says which names a table has. Words above its columns need no saying.
    pub fn names(self, names: Names) -> Self {
        Self { names: Some(names), ..self }
    }

    /// Sets the limit on the memory of decoded cells, and the observer of a map's reading.
    pub fn control(self, control: Control<'c>) -> Self {
        Self { control, ..self }
    }

    /// Reads a raster of costs.
    ///
    /// # Errors
    ///
    /// A file that is damaged, in another format, of more than 2³⁰ cells or past the memory limit,
    /// or that could be read in two ways. [`ParseError::remedy`] names any setting that would help.
    pub fn read<'a>(
        &self,
        input: &'a (impl AsRef<[u8]> + ?Sized),
    ) -> Result<Reading<'a>, ParseError> {
        self.read_with(input.as_ref(), false)
    }

    /// Reads a raster whose [`array`](Raster::array) marks the [`sources`](super::Search::sources)
    /// of a search. A picture gives its levels, only digits mark anything in a drawing, and a map's
    /// "no data" marks nothing.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_marks<'a>(
        &self,
        input: &'a (impl AsRef<[u8]> + ?Sized),
    ) -> Result<Reading<'a>, ParseError> {
        self.pixels(Pixels::Levels).read_with(input.as_ref(), true)
    }

    fn read_with<'a>(&self, bytes: &'a [u8], is_marks: bool) -> Result<Reading<'a>, ParseError> {
        let (account, mut warnings) = (self.control.account(), Vec::new());
        let room = &mut Room { account: &account, held: account.claim(0)? };
        let (legend, signature) =
            (if is_marks { Legend::MARKS } else { Legend::COSTS }, Signature::of(bytes));
        #[cfg(feature = "maps")]
        let mut place = None;
        #[cfg(feature = "maps")]
        if !is_marks && signature != Some(Signature::Map(crate::text::MapFormat::Tiff)) {
            self.check_one_band()?;
        }
        let raster = match signature {
            Some(Signature::Png) => png::decode(bytes, self.pixels, room)
                .and_then(|(picture, pixels)| picture.raster(pixels, room)),
            Some(Signature::Pgm) => pgm::decode(bytes, self.pixels, room)
                .and_then(|(picture, pixels)| picture.raster(pixels, room)),
            Some(Signature::Unread(what, fix)) => {
                Err(ParseError::new(format!("this is {what}, which is not read")).with_hint(fix))
            }
            _ if self.pixels.is_some_and(|pixels| pixels != Pixels::Levels) => {
                Err(ParseError::new(
                    "this is not a picture in PNG or PGM, so it has no light and dark pixels",
                ))
            }
            #[cfg(feature = "maps")]
            Some(Signature::Map(format)) => {
                let raster;
                (raster, place) = self.read_map(format, bytes, is_marks, room)?;
                Ok(raster)
            }
            #[cfg(not(feature = "maps"))]
            Some(Signature::Map(_)) => {
                Err(ParseError::new("this is a map file, which is not read")
                    .with_hint("turn on the cargo feature `maps`"))
            }
            Some(Signature::Npy) => npy::read(bytes),
            Some(Signature::MovingAi) | None => self.read_text(bytes, legend, room, &mut warnings),
        }?;
        Ok(Reading {
            raster,
            #[cfg(feature = "maps")]
            place,
            warnings,
            bytes: room.held.bytes(),
        })
    }

    fn read_text(
        &self,
        bytes: &[u8],
        legend: Legend,
        room: &mut Room<'_>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Raster<'static>, ParseError> {
        let text = Text::decode(bytes)?;
        let sample = || text.lines().map(|line| line.text).take(SAMPLED_LINES);
        if sample().any(moving_ai::is_map_header) {
            return moving_ai::map(&text, room, warnings);
        }
        let drawn = sample().filter(|line| drawing::is_row(line) && !table::is_row(line)).count();
        let has_names = self.names.is_some_and(|names| names != Names::None);
        // pandas writes this for a gap in a table of one column, which is otherwise like a drawing.
        let has_gap = || text.lines().any(|line| line.text == "\"\"");
        if !has_names && drawn > sample().filter(|line| table::is_row(line)).count() && !has_gap() {
            drawing::read(&text, legend, room, warnings)
        } else {
            table::read(&text, self.names, room, warnings)
        }
    }
}

impl<'a> Raster<'a> {
    /// Reads a raster as a new [`Reader`] does, which lists the formats.
    ///
    /// ```
    /// use leastway::raster::{Raster, Search};
    ///
    /// let maze = Raster::parse("S.#E\n#...\n")?;
    /// assert_eq!(Search::new(&maze).solve()?.totals, [Some(5.0)]);
    /// assert_eq!(Raster::parse("[[1.5, 0], [NaN, 200]]")?.with_walls(&[0.0])?.walls(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Reader::read`]. A picture is one, since its [`Pixels`] are in doubt.
    pub fn parse(input: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<Self, ParseError> {
        Reader::new().read(input).map(|reading| reading.raster)
    }

    /// Like [`parse`](Self::parse), and also names the lines that were skipped.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with_warnings(
        input: &'a (impl AsRef<[u8]> + ?Sized),
    ) -> Result<(Self, Vec<Warning>), ParseError> {
        Reader::new().read(input).map(|reading| (reading.raster, reading.warnings))
    }
}
