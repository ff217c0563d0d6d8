//! A raster: its costs, in the narrowest type that holds them, and the defaults of its file.

use std::borrow::Cow;
use std::fmt;

use super::Error;
use crate::Stopped;
use crate::grid::{Cell, Cells, Costs, Flat, Rules, Spot, cost_of, with_slice};
use crate::limits::memory;

/// A rectangle of costs. It is never empty.
///
/// A cost of 0, a negative one, an infinity and a NaN are all walls.
#[derive(Clone)]
pub struct Raster<'a> {
    stored: Stored<'a>,
    rows: usize,
    columns: usize,
    summary: Summary,
    pub(super) start: Cell,
    pub(super) goal: Cell,
    pub(super) rules: Rules,
}

/// A type that a [`Raster`] can be made from: `bool`, `f32`, `f64` or an integer of up to 64 bits.
/// An integer above 2⁵³ is rounded to an `f64`.
pub trait Cost: sealed::Store {}

mod sealed {
    use super::{Cow, Stopped};

    #[derive(Clone, Debug)]
    pub enum Stored<'a> {
        Bytes(Cow<'a, [u8]>),
        Singles(Cow<'a, [f32]>),
        Doubles(Cow<'a, [f64]>),
    }

    pub trait Store: Copy + 'static {
        fn store(costs: Cow<'_, [Self]>) -> Result<Stored<'_>, Stopped>;
    }
}
use sealed::Stored;

/// Implements [`Cost`] for types that are stored as bytes if they can be, and otherwise as `$wide`.
macro_rules! cost_types {
    ($($type:ty),* => |$costs:ident| $wide:expr) => {$(
        impl Cost for $type {}
        impl sealed::Store for $type {
            #[inline]
            fn store($costs: Cow<'_, [Self]>) -> Result<Stored<'_>, Stopped> {
                match narrowed(&$costs, |cost| cost as f64)? {
                    Some(bytes) => Ok(Stored::Bytes(bytes.into())),
                    None => Ok($wide),
                }
            }
        }
    )*};
}
cost_types!(f32 => |costs| Stored::Singles(costs));
cost_types!(f64 => |costs| Stored::Doubles(costs));
cost_types!(i8, u16, i16 => |costs| Stored::Singles(mapped(&costs, f32::from)?.into()));
cost_types!(u32, i32, u64, i64 => |costs| Stored::Doubles(mapped(&costs, |c| c as f64)?.into()));

impl Cost for u8 {}
impl sealed::Store for u8 {
    fn store(costs: Cow<'_, [Self]>) -> Result<Stored<'_>, Stopped> {
        Ok(Stored::Bytes(costs))
    }
}

impl Cost for bool {}
impl sealed::Store for bool {
    fn store(costs: Cow<'_, [Self]>) -> Result<Stored<'_>, Stopped> {
        Ok(Stored::Bytes(match costs {
            Cow::Borrowed(costs) => bytemuck::cast_slice(costs).into(),
            Cow::Owned(costs) => bytemuck::cast_vec(costs).into(),
        }))
    }
}

fn mapped<T: Copy, U>(costs: &[T], convert: impl Fn(T) -> U) -> Result<Vec<U>, Stopped> {
    let mut converted = memory::with_capacity(costs.len())?;
    converted.extend(costs.iter().map(|&cost| convert(cost)));
    Ok(converted)
}

/// The costs as bytes, if each is a wall or a whole number up to 255. Bytes search fastest.
fn narrowed<T: Copy>(costs: &[T], value: impl Fn(T) -> f64) -> Result<Option<Vec<u8>>, Stopped> {
    // Adding this rounds a small number, and leaves it in the low bits. Unlike `as`, it vectorises.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    let open = |cost| Some(cost_of(value(cost))).filter(|cost| cost.is_finite()).unwrap_or(0.0);
    let fits = |cost| (open(cost) <= 255.0) & (open(cost) + ROUNDER - ROUNDER == open(cost));
    if !costs.chunks(1024).all(|chunk| chunk.iter().fold(true, |all, &cost| all & fits(cost))) {
        return Ok(None);
    }
    mapped(costs, |cost| (open(cost) + ROUNDER).to_bits() as u8).map(Some)
}

impl<'a> Raster<'a> {
    /// A raster from its `costs`, row after row: a slice, a reference to an array, or a `Vec`.
    ///
    /// Bytes and booleans are used where they lie. Other types are copied into bytes if every cost
    /// fits one, since bytes search fastest. Failing that, floats are used where they lie too.
    ///
    /// # Errors
    ///
    /// [`Error::Shape`] unless there are one or more whole rows.
    pub fn new<T: Cost>(columns: usize, costs: impl Into<Cow<'a, [T]>>) -> Result<Self, Error> {
        let costs = costs.into();
        let cells = costs.len();
        if cells == 0 || !cells.is_multiple_of(columns) {
            return Err(Error::Shape { cells, columns });
        }
        Ok(Self::from_stored(T::store(costs)?, cells / columns, columns))
    }

    fn from_stored(stored: Stored<'a>, rows: usize, columns: usize) -> Self {
        let (start, goal) = (Cell::default(), Cell::new(rows as u64 - 1, columns as u64 - 1));
        let summary = Summary::of(&stored);
        Self { stored, rows, columns, summary, start, goal, rules: Rules::four() }
    }

    /// Makes walls of the cells that hold any of these `values`, such as a map's "no data".
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if the system refuses the memory for a copy.
    pub fn with_walls(self, values: &[f64]) -> Result<Self, Error> {
        fn without<T: Cost + Default + PartialEq>(
            costs: Cow<'_, [T]>,
            walls: impl Iterator<Item = T>,
        ) -> Result<Stored<'_>, Stopped> {
            let mut costs = match costs {
                Cow::Borrowed(costs) => mapped(costs, |cost| cost)?,
                Cow::Owned(costs) => costs,
            };
            for wall in walls {
                for cost in &mut costs {
                    *cost = if *cost == wall { T::default() } else { *cost };
                }
            }
            T::store(costs.into())
        }
        if values.is_empty() {
            return Ok(self);
        }
        let values = values.iter().copied();
        let stored = match self.stored {
            Stored::Bytes(costs) => {
                without(costs, values.filter(|&v| f64::from(v as u8) == v).map(|v| v as u8))
            }
            // People write an `f32` as its shortest decimal, which is another `f64`.
            Stored::Singles(costs) => without(costs, values.map(|value| value as f32)),
            Stored::Doubles(costs) => without(costs, values),
        }?;
        Ok(Self { summary: Summary::of(&stored), stored, ..self })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The cost of `cell`, or `None` for a wall and outside the raster.
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        Some(self.flat().cost(self.spot(cell)?)).filter(|cost| cost.is_finite())
    }

    /// The number of cells that are walls.
    pub fn walls(&self) -> usize {
        with_slice!(self.flat().cells, cells => {
            cells.iter().filter(|&&cost| cost_of(cost).is_infinite()).count()
        })
    }

    /// Where a search starts by default: the cell that a drawing marks, or else the top left.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Where a search ends by default: the cell that a drawing marks, or else the bottom right.
    pub fn goal(&self) -> Cell {
        self.goal
    }

    /// A search's default rules: those of the file's format, or else [`Rules::four`].
    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub(super) fn greatest(&self) -> f64 {
        self.summary.greatest
    }

    pub(super) fn spot(&self, cell: Cell) -> Option<Spot> {
        (cell.row < self.rows as u64 && cell.column < self.columns as u64)
            .then_some((cell.row as usize, cell.column as usize))
    }

    pub(super) fn flat(&self) -> Flat<'_> {
        let cells = match &self.stored {
            Stored::Bytes(costs) => Cells::Bytes(costs),
            Stored::Singles(costs) => Cells::Singles(costs),
            Stored::Doubles(costs) => Cells::Doubles(costs),
        };
        Flat { cells, rows: self.rows, columns: self.columns, least: self.summary.least }
    }
}

impl fmt::Debug for Raster<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Raster")
            .field("rows", &self.rows)
            .field("columns", &self.columns)
            .finish_non_exhaustive()
    }
}

/// Limits on the costs of the open cells.
#[derive(Clone, Copy)]
struct Summary {
    least: f64,
    greatest: f64,
}

impl Summary {
    fn of(stored: &Stored<'_>) -> Self {
        match stored {
            Stored::Bytes(costs) => {
                // Taking 1 away wraps a wall round to the top.
                let below =
                    costs.iter().fold(u8::MAX, |least, cost| least.min(cost.wrapping_sub(1)));
                Self { least: f64::from(below) + 1.0, greatest: u8::MAX.into() }
            }
            Stored::Singles(costs) => Self::of_floats(costs),
            Stored::Doubles(costs) => Self::of_floats(costs),
        }
    }

    fn of_floats<T: Copy + Into<f64>>(costs: &[T]) -> Self {
        // Limits are kept for each of several columns, so that the loop vectorises.
        let (mut least, mut greatest) = ([f64::INFINITY; 8], [0.0; 8]);
        let mut take_in = |costs: &[T]| {
            for ((least, greatest), &cost) in least.iter_mut().zip(&mut greatest).zip(costs) {
                let cost = cost_of(cost);
                let open = if cost < f64::INFINITY { cost } else { 0.0 };
                *least = if cost < *least { cost } else { *least };
                *greatest = if open > *greatest { open } else { *greatest };
            }
        };
        let (chunks, rest) = costs.as_chunks::<8>();
        chunks.iter().for_each(|chunk| take_in(chunk));
        take_in(rest);
        Self {
            least: least.into_iter().fold(f64::INFINITY, f64::min),
            greatest: greatest.into_iter().fold(0.0, f64::max),
        }
    }
}
