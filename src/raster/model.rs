//! A raster: an array, what its numbers mean, and the defaults of a search across it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::Error;
use super::array::{Array, Cost, Number, PIECE, walled};
use super::summary::Summary;
use crate::grid::jumps::Planes;
use crate::grid::{Cell, Rules, Spot};
use crate::simd::{Cpu, with_vectors};

/// A view of an [`Array`] as the costs of crossing its cells, with its walls given apart.
///
/// A negative number, an infinity, a NaN and `false` are always walls. So is the greatest finite
/// value of a float type, which GIS tools write for "no data". Tools disagree about 0, so a search
/// refuses a raster that holds one until [`with_walls`](Self::with_walls) or
/// [`with_zero_cost`](Self::with_zero_cost) has said what it means.
///
/// ```
/// use leastway::raster::{Array, Error, Raster, Search};
///
/// let raster = Raster::of(Array::new(2, &[1, 0, 5, 2])?);
/// assert!(matches!(Search::new(&raster).solve(), Err(Error::Zeros { count: 1, .. })));
/// assert_eq!(Search::new(&raster.clone().with_zero_cost()).solve()?.totals, [Some(2.0)]);
/// assert_eq!(Search::new(&raster.with_walls(&[0.0])?).solve()?.totals, [Some(7.0)]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Raster<'a> {
    pub(super) array: Array<'a>,
    /// The stored numbers that are walls, each once.
    pub(super) wall_values: Vec<f64>,
    pub(super) masks: Vec<Array<'a>>,
    /// What a stored number is multiplied by, and what is then added, to give its cost.
    pub(super) scale: Option<(f64, f64)>,
    pub(super) zeros: Zeros,
    /// It is made by the first search, so that declaring walls reads no cells.
    pub(super) summary: OnceLock<Summary>,
    pub(super) planes: OnceLock<Planes>,
    pub(super) start: Cell,
    pub(super) goal: Cell,
    pub(super) rules: Rules,
}

/// What a cost of 0 means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Zeros {
    InDoubt,
    Walls,
    Free,
}

/// The least `f64` that rounds to the greatest `f32`, and the least that rounds past it. A map of
/// `f32` keeps its "no data" when it is widened or written as text.
const GREATEST_SINGLE: Range<f64> = {
    let half_step = (1u128 << 103) as f64;
    (f32::MAX as f64 - half_step).next_up()..f32::MAX as f64 + half_step
};

impl<'a> Raster<'a> {
    /// A raster from its `costs`, row after row: a slice, a reference to an array, or a `Vec`.
    /// Here 0 is a wall.
    ///
    /// Wider types are copied into bytes if every cost fits one, since bytes search fastest.
    /// [`of`](Self::of) never copies.
    ///
    /// # Errors
    ///
    /// [`Error::Shape`] unless there are one or more whole rows.
    pub fn new<T: Cost>(columns: usize, costs: impl Into<Cow<'a, [T]>>) -> Result<Self, Error> {
        let raster = Self::of(Array::new(columns, costs)?).with_walls(&[0.0])?;
        let narrows = size_of::<T>() > 1 && raster.summary().spare_byte().is_some();
        if narrows { raster.into_owned() } else { Ok(raster) }
    }

    /// A raster that reads `array` where it lies. Its zeros are in doubt, unless it is boolean.
    pub fn of(array: Array<'a>) -> Self {
        let (rows, columns) = array.size();
        let is_boolean = array.layout().number == Number::Bool;
        Self {
            array,
            wall_values: Vec::new(),
            masks: Vec::new(),
            scale: None,
            zeros: if is_boolean { Zeros::Walls } else { Zeros::InDoubt },
            summary: OnceLock::new(),
            planes: OnceLock::new(),
            start: Cell::default(),
            goal: Cell::new(rows as u64 - 1, columns as u64 - 1),
            rules: Rules::four(),
        }
    }

    /// Makes walls of the cells that hold any of these `values`, such as a map's "no data". They
    /// are compared in the cells' own type.
    ///
    /// # Errors
    ///
    /// [`Error::WallValues`] if there are more than 256.
    pub fn with_walls(mut self, values: &[f64]) -> Result<Self, Error> {
        let number = self.array.layout().number;
        for value in values.iter().map(|&value| number.round(value)) {
            if value == 0.0 {
                self.zeros = Zeros::Walls;
            }
            if !self.wall_values.contains(&value) {
                // Each is one more pass over every cell that is read.
                if self.wall_values.len() == 256 {
                    return Err(Error::WallValues);
                }
                self.wall_values.push(value);
            }
            (self.summary, self.planes) = Default::default();
        }
        Ok(self)
    }

    /// Makes walls of the cells where `mask`, an array of booleans or bytes, is not 0.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] if it has another size, and [`Error::Mask`] if it has wider cells.
    pub fn with_mask(mut self, mask: Array<'a>) -> Result<Self, Error> {
        self.check_size("mask", &mask)?;
        if mask.layout().number.bytes() != 1 {
            return Err(Error::Mask);
        }
        self.masks.push(mask);
        Ok(Self { summary: OnceLock::new(), planes: OnceLock::new(), ..self })
    }

    /// Takes a cost of 0 for ground that costs nothing, unless it was made a wall.
    #[must_use]
    pub fn with_zero_cost(self) -> Self {
        Self { zeros: if self.zeros == Zeros::Walls { Zeros::Walls } else { Zeros::Free }, ..self }
    }

    /// Sets the default rules of a search.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Sets the default start and goal of a search.
    #[must_use]
    pub fn with_ends(self, start: Cell, goal: Cell) -> Self {
        Self { start, goal, ..self }
    }

    /// The numbers that it reads, before any wall is applied.
    pub fn array(&self) -> &Array<'a> {
        &self.array
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.array.size().0
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.array.size().1
    }

    /// The cost of `cell`, or `None` for a wall and outside the raster.
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        Some(self.cost_at(self.array.spot(cell)?)).filter(|cost| cost.is_finite())
    }

    /// The number of cells that are walls.
    pub fn walls(&self) -> usize {
        if self.summary().has_walls { self.count(f64::INFINITY) } else { 0 }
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

    /// Checks that no cell is in doubt, as every search does first.
    ///
    /// # Errors
    ///
    /// [`Error::Zeros`] if a cell holds 0, and nothing has said what that means.
    pub fn check(&self) -> Result<(), Error> {
        if self.zeros == Zeros::InDoubt && self.summary().least == 0.0 {
            return Err(Error::Zeros { count: self.count(0.0) });
        }
        Ok(())
    }

    pub(super) fn check_size(&self, what: &'static str, other: &Array<'_>) -> Result<(), Error> {
        let (size, wanted) = (other.size(), self.array.size());
        if size == wanted { Ok(()) } else { Err(Error::Mismatch { what, size, wanted }) }
    }

    pub(super) fn spot(&self, cell: Cell) -> Result<Spot, Error> {
        let last = Cell::new(self.rows() as u64 - 1, self.columns() as u64 - 1);
        self.array.spot(cell).ok_or(Error::Outside { cell, last })
    }

    pub(super) fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| Summary::of(self))
    }

    /// The least cost that is not a wall.
    pub(super) fn floor(&self) -> f64 {
        if self.zeros == Zeros::Walls { 0f64.next_up() } else { 0.0 }
    }

    /// The cost of a cell, which is infinite for a wall.
    pub(super) fn cost_at(&self, spot: Spot) -> f64 {
        let mut cost = [0.0];
        self.read(spot, 1, &mut cost);
        cost[0]
    }

    /// Fills `out` with the costs of a rectangle of `width` columns, with infinity for walls.
    pub(super) fn read(&self, origin: Spot, width: usize, out: &mut [f64]) {
        self.array.read(origin, width, out);
        self.masks.iter().for_each(|mask| mask.mask(origin, width, out));
        let scale = self.scale.unwrap_or((1.0, 0.0));
        let (number, walls, floor) =
            (self.array.layout().number, &self.wall_values[..], self.floor());
        with_vectors!(Cpu::fastest(), _simd => interpret(out, number, walls, scale, floor));
    }

    /// Gives `visit` every cost, a rectangle at a time, after its top left cell and its width.
    pub(super) fn for_each_piece(&self, visit: &mut dyn FnMut(Spot, usize, &[f64])) {
        let mut costs = [0.0; PIECE];
        for (origin, rows, width) in self.array.pieces() {
            self.read(origin, width, &mut costs[..rows * width]);
            visit(origin, width, &costs[..rows * width]);
        }
    }

    fn count(&self, wanted: f64) -> usize {
        let mut count = 0;
        self.for_each_piece(&mut |_, _, costs| {
            count += costs.iter().filter(|&&cost| cost == wanted).count();
        });
        count
    }
}

/// Turns stored numbers into costs.
#[inline(always)]
fn interpret(
    cells: &mut [f64],
    number: Number,
    walls: &[f64],
    (factor, offset): (f64, f64),
    floor: f64,
) {
    for &wall in walls.iter().filter(|&&wall| wall * factor + offset >= floor) {
        replace(cells, |cell| walled(cell, cell == wall));
    }
    match number {
        Number::F16 => {
            let greatest = f64::from(half::f16::MAX);
            replace(cells, |cell| walled(cell, cell.abs() == greatest));
        }
        Number::F32 | Number::F64 => {
            replace(cells, |cell| walled(cell, is_no_data(cell.abs())));
        }
        _ => {}
    }
    if (factor, offset) != (1.0, 0.0) {
        replace(cells, |cell| cell * factor + offset);
    }
    replace(cells, |cost| if cost >= floor { walled(cost, false) } else { f64::INFINITY });
}

#[inline(always)]
fn replace(cells: &mut [f64], new: impl Fn(f64) -> f64) {
    for cell in cells {
        *cell = new(*cell);
    }
}

/// Whether `number` is the greatest `f32` or `f64`.
#[inline(always)]
pub(super) fn is_no_data(number: f64) -> bool {
    let Range { start, end } = GREATEST_SINGLE;
    // Both tests are always made, so that a loop of them vectorises.
    (number >= start) ^ (number >= end) | (number == f64::MAX)
}

impl fmt::Debug for Raster<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Raster")
            .field("rows", &self.rows())
            .field("columns", &self.columns())
            .finish_non_exhaustive()
    }
}
