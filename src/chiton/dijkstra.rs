//! Dijkstra's search over a flat copy of the risks.
//!
//! A cell costs the same from every side, so the first neighbour to be settled gives it its best
//! distance. Each cell is queued once, and zeroing its risk marks that. A border of zeros stands in
//! for tests at the edges, and no distances are stored.

use super::field::Field;
use super::queue::{BATCH, Queue};
use super::view::{Spot, View};
use crate::{Control, Stopped, memory};

const CELLS_PER_REPORT: u64 = 1 << 20;

/// The bytes that a search of `view` needs, leaving out the queue, which holds only the frontier.
pub(super) fn bytes(view: &View<'_>) -> u64 {
    (view.rows as u64 + 2) * (view.columns as u64 + 1)
}

/// The distance from `start` to `goal`. With a `field`, the search goes on to fill it all.
pub(super) fn search<Q: Queue>(
    view: &View<'_>,
    start: Spot,
    goal: Spot,
    mut field: Option<&mut Field>,
    control: &Control<'_>,
) -> Result<u64, Stopped> {
    // One zero between rows serves as the border on both sides.
    let stride = view.columns + 1;
    let mut risks = memory::zeroed::<u8>(stride.saturating_mul(view.rows + 2))?;
    for (row, out) in risks[stride..].chunks_mut(stride).take(view.rows).enumerate() {
        view.fill(row, &mut out[..view.columns]);
    }
    let index = |(row, column): Spot| (row + 1) * stride + column;
    let (start, goal) = (index(start), index(goal));
    risks[start] = 0;

    let (mut queue, mut batch, mut fresh) = (Q::new(start), [0; BATCH], [(0, 0); 4 * BATCH]);
    let (mut answer, mut settled, mut next_report) = (0, 0, CELLS_PER_REPORT);
    while let Some((distance, count)) = queue.pop(&mut batch) {
        let batch = &batch[..count];
        if risks[goal] == 0 && batch.contains(&goal) {
            answer = distance;
            if field.is_none() {
                break;
            }
        }
        // Whether a neighbour is new cannot be predicted, so each is written down, and counted only
        // if it is new. Without a branch, the cache misses of a whole batch overlap.
        let mut found = 0;
        for &cell in batch {
            for next in [cell - stride, cell - 1, cell + 1, cell + stride] {
                let risk = std::mem::take(&mut risks[next]);
                fresh[found % fresh.len()] = (next, risk);
                found += usize::from(risk != 0);
            }
        }
        for &(cell, risk) in &fresh[..found] {
            queue.push(distance + u64::from(risk), cell);
        }
        if let Some(field) = &mut field {
            for &cell in batch {
                field.row_mut(cell / stride - 1)[cell % stride] = distance as u8;
            }
        }
        settled += count as u64;
        if settled >= next_report {
            next_report += CELLS_PER_REPORT;
            control.report(settled, Some(view.cells()))?;
        }
    }
    Ok(answer)
}
