//! Hands a raster's costs to the engines, which read rows of bytes, `f32` or `f64`.
//!
//! A raster whose cells lie so already is *plain*. Any other is converted a block at a time, or
//! is *packed*: copied into the narrowest plain form that holds it.

use std::sync::OnceLock;

use super::model::{Zeros, is_no_data};
use super::summary::Summary;
use super::{Array, Cost, Error, Number, Raster};
use crate::grid::blocks::low_byte;
use crate::grid::{Cell, Cells, Costs, Flat, NO_BYTE, SIDE, Spot};
use crate::limits::memory;
use crate::simd::{Cpu, with_vectors};

impl Raster<'_> {
    /// The same raster with cells of its own, in the form that searches fastest. Its
    /// [`array`](Self::array) then holds costs, and no longer the numbers that it was made from.
    ///
    /// Fields share those cells, and so need no copy of them.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if the system refuses the memory.
    pub fn into_owned(self) -> Result<Raster<'static>, Error> {
        self.owned()
    }

    /// Changes the cost of one cell. A negative cost, an infinity or a NaN makes it a wall.
    ///
    /// The raster first takes a copy of cells that it borrows, shares with a field or a clone, or
    /// holds in too narrow a type. Otherwise this takes no longer for a larger raster.
    ///
    /// # Errors
    ///
    /// If the cell is outside, the cost is a 0 in doubt, or the system refuses the copy.
    pub fn set(&mut self, cell: Cell, cost: f64) -> Result<(), Error> {
        let spot = self.spot(cell)?;
        if cost == 0.0 && self.zeros == Zeros::InDoubt {
            return Err(Error::Zeros { count: 1 });
        }
        let cost = if cost >= self.floor() && !is_no_data(cost) { cost } else { f64::INFINITY };
        let summary = self.summary().with_floats(&[cost], 0.0);
        if !self.write(spot, cost) {
            let is_single = f64::from(cost as f32) == cost && self.fits_singles();
            *self = self.packed(summary, is_single)?;
            assert!(self.write(spot, cost), "the copy has room for the cost");
        }
        if let Some(planes) = self.planes.get_mut() {
            planes.set(spot, cost.is_finite());
        }
        self.summary = Summary { is_plain: true, ..summary }.into();
        Ok(())
    }

    /// Stores a cost in place, if the cells are the raster's alone and their type holds it.
    fn write(&mut self, spot: Spot, cost: f64) -> bool {
        let is_boolean = self.array.layout().number == Number::Bool;
        let (byte, single) = (cost as u8, cost as f32);
        let bytes: &[u8] = match self.flat().map(|flat| flat.cells) {
            Some(Cells::Bytes(_, wall)) if cost.is_infinite() && wall != NO_BYTE => &[wall as u8],
            Some(Cells::Bytes(_, wall))
                if f64::from(byte) == cost && u16::from(byte) != wall && !is_boolean =>
            {
                &[byte]
            }
            Some(Cells::Singles(..)) if f64::from(single) == cost => &single.to_ne_bytes(),
            Some(Cells::Doubles(..)) => &cost.to_ne_bytes(),
            _ => return false,
        };
        self.array.cell_mut(spot).map(|cell| cell.copy_from_slice(bytes)).is_some()
    }

    /// The stored cells, if the engines' own test for a wall is all that was declared.
    pub(super) fn stored_cells(&self) -> Option<Cells<'_>> {
        if !self.masks.is_empty() || self.scale.is_some() {
            return None;
        }
        let open = self.floor()..f64::INFINITY;
        let mut walls = self.wall_values.iter().filter(|wall| open.contains(wall));
        match self.array.layout().number {
            Number::U8 | Number::Bool => {
                let zero = (self.zeros == Zeros::Walls).then_some(&0.0);
                let mut walls = walls.chain(zero).filter(|&&wall| f64::from(wall as u8) == wall);
                let wall = walls.next().map_or(NO_BYTE, |&wall| wall as u16);
                let is_one = walls.all(|&other| other as u16 == wall);
                Some(Cells::Bytes(self.array.as_slice().filter(|_| is_one)?, wall))
            }
            _ if walls.next().is_some() => None,
            Number::F32 => Some(Cells::Singles(self.array.as_slice()?, self.floor())),
            Number::F64 => Some(Cells::Doubles(self.array.as_slice()?, self.floor())),
            _ => None,
        }
    }

    /// The cells of a plain raster. Floats that would fit bytes search faster as bytes, so they
    /// do not count.
    pub(super) fn flat(&self) -> Option<Flat<'_>> {
        let (summary, (rows, columns)) = (self.summary(), self.array.size());
        let cells = summary.is_plain.then(|| self.stored_cells())??;
        (matches!(cells, Cells::Bytes(..)) || summary.spare_byte().is_none()).then_some(Flat {
            cells,
            rows,
            columns,
            least: summary.least,
        })
    }

    /// A plain raster with no lifetime. It shares these cells if it can.
    pub(super) fn owned(&self) -> Result<Raster<'static>, Error> {
        let array = match (self.flat().map(|flat| flat.cells), self.array.shared()) {
            (None, _) => return self.packed(*self.summary(), self.fits_singles()),
            (Some(_), Some(array)) => array,
            (Some(Cells::Bytes(cells, _)), None) => self.copy_of(cells)?,
            (Some(Cells::Singles(cells, _)), None) => self.copy_of(cells)?,
            (Some(Cells::Doubles(cells, _)), None) => self.copy_of(cells)?,
        };
        Ok(self.around(array, self.wall_values.clone(), *self.summary()))
    }

    /// The bytes that [`owned`](Self::owned) takes.
    pub(super) fn bytes_to_own(&self) -> u64 {
        let each = match self.flat() {
            Some(_) if self.array.shared().is_some() => 0,
            Some(_) => self.array.layout().number.bytes(),
            None if self.summary().spare_byte().is_some() => 1,
            None if self.fits_singles() => 4,
            None => 8,
        };
        self.rows() as u64 * self.columns() as u64 * each as u64
    }

    fn fits_singles(&self) -> bool {
        let (summary, number) = (self.summary(), self.array.layout().number);
        summary.is_whole && summary.greatest <= f64::from(1 << f32::MANTISSA_DIGITS)
            || self.scale.is_none() && matches!(number, Number::F16 | Number::F32)
    }

    fn copy_of<T: Cost>(&self, cells: &[T]) -> Result<Array<'static>, Error> {
        let mut copy = memory::with_capacity(cells.len())?;
        copy.extend_from_slice(cells);
        Array::new(self.columns(), copy)
    }

    /// A copy in the narrowest type that `summary` allows.
    fn packed(&self, summary: Summary, is_single: bool) -> Result<Raster<'static>, Error> {
        let wall = summary.spare_byte();
        let array = match wall {
            Some(wall) => self.converted(move |cost| to_byte(cost, wall)),
            None if is_single => self.converted(|cost| cost as f32),
            None => self.converted(|cost| cost),
        }?;
        Ok(self.around(array, wall.map(f64::from).into_iter().collect(), summary))
    }

    fn converted<T: Cost + bytemuck::Zeroable>(
        &self,
        convert: impl Fn(f64) -> T + Copy,
    ) -> Result<Array<'static>, Error> {
        let (rows, columns) = self.array.size();
        let mut cells = memory::zeroed(rows * columns)?;
        self.for_each_piece(&mut |(top, left), width, costs| {
            with_vectors!(Cpu::fastest(), _simd => for (row, costs) in (top..).zip(costs.chunks(width)) {
                convert_row(costs, &mut cells[row * columns + left..], convert);
            });
        });
        Array::new(columns, cells)
    }

    /// This raster's defaults round a plain `array`.
    fn around(&self, array: Array<'static>, walls: Vec<f64>, summary: Summary) -> Raster<'static> {
        let Self { zeros, start, goal, rules, .. } = *self;
        let summary = OnceLock::from(Summary { is_plain: true, ..summary });
        Raster { wall_values: walls, zeros, summary, start, goal, rules, ..Raster::of(array) }
    }
}

#[inline(always)]
fn convert_row<T>(costs: &[f64], cells: &mut [T], convert: impl Fn(f64) -> T) {
    for (cell, &cost) in cells.iter_mut().zip(costs) {
        *cell = convert(cost);
    }
}

#[inline(always)]
fn to_byte(cost: f64, wall: u16) -> u8 {
    low_byte(if cost < f64::INFINITY { cost } else { wall.into() })
}

/// For a raster that is not plain.
impl Costs for Raster<'_> {
    fn size(&self) -> (usize, usize) {
        self.array.size()
    }

    fn least(&self) -> f64 {
        self.summary().least
    }

    fn cost(&self, spot: Spot) -> f64 {
        self.cost_at(spot)
    }

    fn block<'a>(&'a self, origin: Spot, spare: &'a mut Vec<f64>) -> (Cells<'a>, usize) {
        let (rows, columns) = self.size();
        let (height, width) = (SIDE.min(rows - origin.0), SIDE.min(columns - origin.1));
        spare.resize(SIDE * SIDE + SIDE * SIDE / size_of::<f64>(), 0.0);
        let (costs, bytes) = spare.split_at_mut(SIDE * SIDE);
        self.read(origin, width, &mut costs[..height * width]);
        let Some(wall) = self.summary().spare_byte() else {
            return (Cells::Doubles(costs, 0.0), width);
        };
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(bytes);
        with_vectors!(Cpu::fastest(), _simd => convert_row(costs, bytes, move |cost| to_byte(cost, wall)));
        (Cells::Bytes(bytes, wall), width)
    }

    fn prefetch(&self, _: Spot) {}
}
