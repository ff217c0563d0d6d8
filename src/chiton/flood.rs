//! Dijkstra's search in one byte a cell, for byte costs and four neighbours.
//!
//! A cell costs the same from every side, so the first neighbour to be settled gives it its best
//! distance. Each cell is queued once, and zeroing its cost marks that. A border of zeros stands in
//! for tests at the edges, and no distances are stored.

use super::field::ByteField;
use crate::grid::{BATCH, CELLS_PER_REPORT, Queue, Spot};
use crate::limits::pages::Pages;
use crate::{Control, Stopped};

/// Costs from 1 to 255 inside a border of zeros. One zero between rows serves both of its sides.
pub(crate) struct ByteCosts {
    costs: Pages<u8>,
    stride: usize,
    cells: u64,
}

impl ByteCosts {
    /// The bytes that a search needs, leaving out the queue, which holds only the frontier.
    pub(crate) fn bytes(rows: usize, columns: usize) -> u64 {
        (rows as u64 + 2) * (columns as u64 + 1)
    }

    /// Has `fill` write each row.
    pub(crate) fn new(
        rows: usize,
        columns: usize,
        fill: impl Fn(usize, &mut [u8]),
    ) -> Result<Self, Stopped> {
        let stride = columns + 1;
        let mut costs = Pages::<u8>::zeroed(stride.saturating_mul(rows + 2))?;
        for (row, out) in costs[stride..].chunks_mut(stride).take(rows).enumerate() {
            fill(row, &mut out[..columns]);
        }
        Ok(Self { costs, stride, cells: rows as u64 * columns as u64 })
    }

    /// The distance from `start` to `goal`. With a `field`, the search goes on to fill it all.
    pub(crate) fn search(
        self,
        mut queue: impl Queue,
        (start, goal): (Spot, Spot),
        mut field: Option<&mut ByteField>,
        control: &Control<'_>,
    ) -> Result<u64, Stopped> {
        let Self { mut costs, stride, cells } = self;
        let costs = &mut *costs;
        let [start, goal] = [start, goal].map(|(row, column)| (row + 1) * stride + column);
        costs[start] = 0;
        queue.push(0, start);

        let (mut batch, mut fresh) = ([0; BATCH], [(0, 0); 4 * BATCH]);
        let (mut answer, mut settled, mut next_report) = (0, 0, CELLS_PER_REPORT);
        while let Some((distance, count)) = queue.pop(&mut batch) {
            let batch = &batch[..count];
            if costs[goal] == 0 && batch.contains(&goal) {
                answer = distance;
                if field.is_none() {
                    break;
                }
            }
            // Whether a neighbour is new cannot be predicted, so each is written down, and counted
            // only if it is new. Without a branch, the cache misses of a whole batch overlap.
            let mut found = 0;
            for &cell in batch {
                for next in [cell - stride, cell - 1, cell + 1, cell + stride] {
                    let cost = std::mem::take(&mut costs[next]);
                    fresh[found % fresh.len()] = (next, cost);
                    found += usize::from(cost != 0);
                }
            }
            for &(cell, cost) in &fresh[..found] {
                queue.push(distance + u64::from(cost), cell);
            }
            if let Some(field) = &mut field {
                for &cell in batch {
                    field.row_mut(cell / stride - 1)[cell % stride] = distance as u8;
                }
            }
            settled += count as u64;
            if settled >= next_report {
                next_report += CELLS_PER_REPORT;
                control.report(settled, Some(cells))?;
            }
        }
        Ok(answer)
    }
}
