//! What one pass over a raster's costs tells the searches of it.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u8x64};

use super::{Number, Raster};
use crate::grid::blocks::TWO_TO_52;
use crate::grid::{Cells, NO_BYTE};
use crate::simd::{Cpu, with_vectors};

/// Limits on a raster's costs. After a cell has changed they still hold, but may not be tight.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// The least and the greatest cost of an open cell.
    pub(super) least: f64,
    pub(super) greatest: f64,
    /// Whether every cost is a whole number. It is right for costs below 2⁵².
    pub(super) is_whole: bool,
    pub(super) has_walls: bool,
    /// Whether the engines can read the stored cells as they are.
    pub(super) is_plain: bool,
}

impl Summary {
    const EMPTY: Self = Self {
        least: f64::INFINITY,
        greatest: 0.0,
        is_whole: true,
        has_walls: false,
        is_plain: false,
    };

    pub(super) fn of(raster: &Raster<'_>) -> Self {
        if let Some(cells) = raster.stored_cells() {
            let summary = match cells {
                Cells::Bytes(bytes, wall) => {
                    with_vectors!(Cpu::fastest(), simd => Self::of_bytes(simd, bytes, wall))
                }
                Cells::Singles(costs, floor) => Self::EMPTY.with_floats(costs, floor),
                Cells::Doubles(costs, floor) => Self::EMPTY.with_floats(costs, floor),
            };
            // Above these lie a true that is not stored as 1, and "no data".
            let most = if raster.array.layout().number == Number::Bool { 1.0 } else { 3.4e38 };
            if summary.greatest <= most {
                return Self { is_plain: true, ..summary };
            }
        }
        let mut summary = Self::EMPTY;
        raster.for_each_piece(&mut |_, _, costs| summary = summary.with_floats(costs, 0.0));
        summary
    }

    #[inline(always)]
    fn of_bytes<S: Simd>(simd: S, bytes: &[u8], wall: u16) -> Self {
        let (chunks, last) = padded(bytes);
        let (none, all) = (u8x64::splat(simd, 0), u8x64::splat(simd, u8::MAX));
        let (mut least, mut greatest, mut walls) = (all, none, none);
        let marker = if wall == NO_BYTE { none } else { all };
        for chunks in [chunks, &[last]] {
            for chunk in chunks {
                let bytes = u8x64::load_array_ref(simd, chunk);
                let is_wall = bytes.simd_eq(wall as u8).select(marker, none);
                (least, greatest) = (least.min(bytes | is_wall), greatest.max(bytes & !is_wall));
                walls |= is_wall;
            }
        }
        let (least, greatest) = (least.reduce_min().into(), greatest.reduce_max().into());
        Self { least, greatest, has_walls: walls.reduce_max() != 0, ..Self::EMPTY }
    }

    /// Takes in more `costs`, of which those below `floor` are walls.
    pub(super) fn with_floats<T: Copy + Into<f64>>(self, costs: &[T], floor: f64) -> Self {
        with_vectors!(Cpu::fastest(), simd => self.with_floats_on(simd, costs, floor))
    }

    #[inline(always)]
    fn with_floats_on<S: Simd, T: Copy + Into<f64>>(
        self,
        simd: S,
        costs: &[T],
        floor: f64,
    ) -> Self {
        let (chunks, last) = padded::<T, 8>(costs);
        let (far, zero) = (f64x8::splat(simd, f64::INFINITY), f64x8::splat(simd, 0.0));
        let (mut least, mut greatest, mut dearest, mut fraction) = (far, zero, zero, zero);
        for chunks in [chunks, &[last]] {
            for chunk in chunks {
                let mut numbers = [0.0; 8];
                for (number, &cost) in numbers.iter_mut().zip(chunk) {
                    *number = cost.into();
                }
                let numbers = f64x8::load_array(simd, numbers);
                let costs = numbers.simd_ge(floor).select(numbers, far);
                let open = costs.simd_lt(far).select(costs, zero);
                (least, greatest, dearest) =
                    (least.min(costs), greatest.max(open), dearest.max(costs));
                // The sum rounds a smaller number. Unlike `as`, that vectorises.
                fraction = fraction.max((open + TWO_TO_52 - TWO_TO_52 - open).abs());
            }
        }
        Self {
            least: self.least.min(least.reduce_min()),
            greatest: self.greatest.max(greatest.reduce_max()),
            is_whole: self.is_whole && fraction.reduce_max() == 0.0,
            has_walls: self.has_walls || dearest.reduce_max() == f64::INFINITY,
            ..self
        }
    }

    /// If every cost fits a byte, a value that none has, which can then stand for the walls.
    pub(super) fn spare_byte(&self) -> Option<u16> {
        match (self.least, self.greatest) {
            _ if !self.is_whole || self.greatest > 255.0 => None,
            (1.0.., _) => Some(0),
            (_, ..255.0) => Some(255),
            _ => (!self.has_walls).then_some(NO_BYTE),
        }
    }
}

/// Whole chunks of `costs`, and one more for the rest. It is filled up with the first cost, which
/// changes nothing by being taken in twice.
#[inline(always)]
fn padded<T: Copy, const N: usize>(costs: &[T]) -> (&[[T; N]], [T; N]) {
    let ((chunks, rest), mut last) = (costs.as_chunks(), [costs[0]; N]);
    last[..rest.len()].copy_from_slice(rest);
    (chunks, last)
}
