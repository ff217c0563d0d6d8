//! The same costs in every way that a caller may hold them: any type, layout and kind of wall.

use fastrand::Rng;
use leastway::raster::{Array, Layout, Number, Raster};

use super::reference::Plain;

/// The bytes of a raster, and how its walls are declared.
pub struct Form {
    cells: (Layout, Vec<u8>),
    mask: Option<(Layout, Vec<u8>)>,
    wall: Option<f64>,
    zero_cost: bool,
    is_owned: bool,
}

/// A number as the little-endian bytes of a type, if the type holds it exactly.
fn encode(value: f64, number: Number) -> Option<Vec<u8>> {
    macro_rules! exactly {
        ($type:ty) => {{
            let stored = value as $type;
            let back = stored as f64;
            (back == value || back.is_nan()).then(|| stored.to_le_bytes().to_vec())
        }};
    }
    match number {
        Number::U8 => exactly!(u8),
        Number::I8 => exactly!(i8),
        Number::U16 => exactly!(u16),
        Number::I16 => exactly!(i16),
        Number::U32 => exactly!(u32),
        Number::I32 => exactly!(i32),
        Number::U64 => exactly!(u64),
        Number::I64 => exactly!(i64),
        Number::F32 => exactly!(f32),
        _ => exactly!(f64),
    }
}

/// Lays `values` out by row or by column, either way round, with gaps and in either byte order.
fn lay_out(
    values: &[f64],
    columns: usize,
    number: Number,
    rng: &mut Rng,
) -> Option<(Layout, Vec<u8>)> {
    let rows = values.len() / columns;
    let mut layout = Layout::by_row(number, rows, columns);
    let mut len = values.len() * number.bytes();
    if rng.bool() {
        layout = if rng.bool() { layout } else { Layout::by_column(number, rows, columns) };
        let (gap, shift) = (rng.usize(1..3), rng.usize(..2));
        (layout.offset, layout.big_endian, len) = (shift, rng.bool(), len * gap + shift);
        for (stride, count) in layout.strides.iter_mut().zip([rows, columns]) {
            *stride *= gap as isize;
            if rng.bool() {
                layout.offset += (count - 1) * *stride as usize;
                *stride = -*stride;
            }
        }
    }
    let mut bytes = vec![0xff; len];
    for (i, &value) in values.iter().enumerate() {
        let mut cell = encode(value, number)?;
        if layout.big_endian {
            cell.reverse();
        }
        let [down, across] = layout.strides;
        let moved = (i / columns) as isize * down + (i % columns) as isize * across;
        bytes[layout.offset.wrapping_add_signed(moved)..][..cell.len()].copy_from_slice(&cell);
    }
    Some((layout, bytes))
}

impl Form {
    pub fn random(plain: &Plain, rng: &mut Rng) -> Self {
        use Number::*;
        let is_wall = |i| plain.open(plain.cell(i)).is_none();
        let marks: Vec<_> =
            (0..plain.costs.len()).map(|i| if is_wall(i) { 200.0 } else { 0.0 }).collect();
        loop {
            let number = rng
                .choice([U8, U8, U8, I8, U16, I16, U32, I32, U64, I64, F32, F32, F64, F64])
                .unwrap();
            // The walls stay as they are, or all take one value, or a mask hides them.
            let (filler, is_masked) = (
                rng.choice([None, Some(0.0), Some(100.0), Some(255.0)]).unwrap(),
                rng.u8(..3) == 0,
            );
            let wall = filler.filter(|_| !is_masked);
            if (0..marks.len()).any(|i| !is_wall(i) && Some(plain.costs[i]) == wall) {
                continue;
            }
            let stored = |(i, &cost)| filler.filter(|_| is_wall(i)).unwrap_or(cost);
            let values: Vec<_> = plain.costs.iter().enumerate().map(stored).collect();
            if let Some(cells) = lay_out(&values, plain.columns, number, rng) {
                let mask = lay_out(&marks, plain.columns, U8, rng).filter(|_| is_masked);
                let wall = wall.or(Some(0.0).filter(|_| !plain.zero_cost));
                return Self {
                    cells,
                    mask,
                    wall,
                    zero_cost: plain.zero_cost,
                    is_owned: rng.u8(..4) == 0,
                };
            }
        }
    }

    pub fn raster(&self) -> Raster<'_> {
        let mut raster = Raster::of(Array::from_bytes(self.cells.0, &self.cells.1).unwrap());
        raster = raster.with_walls(self.wall.as_slice()).unwrap();
        if let Some((layout, bytes)) = &self.mask {
            raster = raster.with_mask(Array::from_bytes(*layout, bytes).unwrap()).unwrap();
        }
        raster = if self.zero_cost { raster.with_zero_cost() } else { raster };
        if self.is_owned { raster.into_owned().unwrap() } else { raster }
    }
}
