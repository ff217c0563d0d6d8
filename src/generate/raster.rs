//! Seeded terrain: hills that are dear to cross, and lakes that cannot be crossed.
//!
//! The height is value noise, a sum of layers that each blend random numbers on a lattice. It is
//! all in whole numbers, so that every platform makes the same terrain.

use super::rng::Rng;
use super::{SizeError, room_for};

/// The lattice spacings of the layers. Each layer's share of the height is its spacing.
const SPACINGS: [usize; 5] = [48, 24, 12, 6, 3];
/// Heights and blends run from 0 to this.
const ONE: usize = 1 << 10;
/// Ground below this height is under water.
const SHORE: usize = ONE * 39 / 100;

/// The costs of some terrain, row after row: from 1 on a shore up to 255 on the highest hills, and
/// 0, a wall, in the lakes. The edge is never a wall, so a route joins any two corners.
///
/// ```
/// let costs = leastway::generate::raster(200, 300, 7)?;
/// assert!(costs.len() == 200 * 300 && costs[0] > 0 && costs.contains(&0));
/// # Ok::<(), leastway::generate::SizeError>(())
/// ```
///
/// # Errors
///
/// No cells, more than a billion, or more than memory holds.
pub fn raster(rows: usize, columns: usize, seed: u64) -> Result<Vec<u8>, SizeError> {
    // Every spacing divides this, so each piece of a row starts on every lattice.
    const PIECE: usize = 16 * SPACINGS[0];
    let mut costs = room_for(rows, columns, 0)?;
    for row in 0..rows {
        for first in (0..columns).step_by(PIECE) {
            let heights = &mut [0; PIECE][..PIECE.min(columns - first)];
            SPACINGS.iter().for_each(|&spacing| add_layer(heights, (row, first), spacing, seed));
            costs.extend(heights.iter().zip(first..).map(|(sum, column)| {
                let is_edge = row == 0 || column == 0 || row == rows - 1 || column == columns - 1;
                cost(sum / SPACINGS.iter().sum::<usize>()).max(is_edge.into())
            }));
        }
    }
    Ok(costs)
}

/// Adds one layer to the heights of a row from column `first`.
fn add_layer(heights: &mut [usize], (row, first): (usize, usize), spacing: usize, seed: u64) {
    let layer = Rng::new(seed ^ spacing as u64).below(1 << 30) as u64;
    // Rows and columns are below 2³², so each lattice point of a layer has its own seed.
    let point = |y: usize, x: usize| {
        Rng::new(((y as u64) << 32 | x as u64).wrapping_add(layer << 30 | layer)).below(ONE)
    };
    let eased: [usize; SPACINGS[0]] = std::array::from_fn(|along| {
        let share = ONE.min(along * ONE / spacing);
        share * share / ONE * (3 * ONE - 2 * share) / ONE
    });
    let blend = |a: usize, b: usize, at: usize| (a * (ONE - eased[at]) + b * eased[at]) / ONE;
    let y = row / spacing;
    let on_lattice = |x| blend(point(y, x), point(y + 1, x), row % spacing);
    for (cells, x) in heights.chunks_mut(spacing).zip(first / spacing..) {
        let (left, right) = (on_lattice(x), on_lattice(x + 1));
        for (along, height) in cells.iter_mut().enumerate() {
            *height += spacing * blend(left, right, along);
        }
    }
}

fn cost(height: usize) -> u8 {
    height.checked_sub(SHORE).map_or(0, |above| (1 + above * above / ONE).min(255) as u8)
}
