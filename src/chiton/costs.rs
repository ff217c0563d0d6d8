//! Makes a view's risks for the block search, only where that goes.

use super::grid::Lift;
use super::view::View;
use crate::grid::{Cells, Costs, SIDE, Spot, prefetch_block};

/// For a view that is not mirrored.
impl Costs for View<'_> {
    fn size(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    fn least(&self) -> f64 {
        1.0
    }

    fn cost(&self, spot: Spot) -> f64 {
        self.risk(spot).into()
    }

    fn block<'a>(&'a self, origin: Spot, spare: &'a mut Vec<f64>) -> (Cells<'a>, usize) {
        let (grid, (mut row, column, mut lift)) =
            (self.cave.grid, self.cave.locate(self.cell(origin)));
        let (risks, height, width) = (grid.padded_risks(), grid.rows(), grid.columns());
        if !self.is_tiled() {
            return (Cells::Bytes(&risks[row * width + column..], 0), width);
        }
        // There is room for a row's worth written past the end.
        spare.resize((SIDE * SIDE + SIDE) / size_of::<f64>(), 0.0);
        let spare: &mut [u8] = bytemuck::cast_slice_mut(spare);
        for start in (0..SIDE * SIDE).step_by(SIDE) {
            // Each tile writes a whole row's worth, and the next overwrites what was too much.
            let (mut written, mut column, mut across) = (0, column, lift);
            while written < SIDE {
                let source: [u8; SIDE] =
                    *risks[row * width + column..].first_chunk().expect("risks are padded");
                for (out, risk) in spare[start + written..][..SIDE].iter_mut().zip(source) {
                    *out = across.apply(risk);
                }
                (written, column, across) = (written + width - column, 0, across + Lift(1));
            }
            (row, lift) = if row + 1 < height { (row + 1, lift) } else { (0, lift + Lift(1)) };
        }
        (Cells::Bytes(spare, 0), SIDE)
    }

    fn prefetch(&self, origin: Spot) {
        // A small tile stays in the cache by itself.
        let grid = self.cave.grid;
        if grid.padded_risks().len() > 1 << 19 {
            let (row, column, _) = self.cave.locate(self.cell(origin));
            prefetch_block(grid.row(row)[column..].as_ptr(), grid.columns());
        }
    }
}
