//! Dijkstra's search for any costs and rules, in eight bytes a cell.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::queue::{BATCH, Buckets, Queue, Radix};
use super::rules::STEPS;
use super::{CELLS_PER_REPORT, Cells, Flat, Query, Rules, Spot, cost_of, with_slice};
use crate::limits::pages::Pages;
use crate::{Control, Stopped};

/// Enough buckets for the dearest byte on a diagonal of length 2, and for the fractions.
const RING: usize = 512;

/// The best known distance of every cell.
///
/// Each is kept as the bits of infinity less its own bits. Zero then means not reached, so fresh
/// memory needs no filling, and a short search touches little of it. A greater value is nearer.
pub(crate) struct Dijkstra {
    values: Pages<f64>,
    columns: usize,
}

#[inline(always)]
fn encode(distance: f64) -> u64 {
    f64::INFINITY.to_bits() - distance.to_bits()
}

#[inline(always)]
fn decode(value: u64) -> f64 {
    f64::from_bits(f64::INFINITY.to_bits() - value)
}

impl Dijkstra {
    /// Whether buckets can order this search. Each holds the distances with one whole part, so
    /// a step must cost at least 1, and less than the ring holds.
    pub(crate) fn suits_buckets(flat: &Flat<'_>, query: &Query<'_>) -> bool {
        matches!(flat.cells, Cells::Bytes(_))
            && (!query.rules.diagonals || (1.0..=2.0).contains(&query.rules.diagonal))
    }

    /// Answers `query`, with a radix heap or with buckets, which must [suit](Self::suits_buckets) it.
    pub(crate) fn search(
        flat: &Flat<'_>,
        query: &Query<'_>,
        has_buckets: bool,
        control: &Control<'_>,
    ) -> Result<Self, Stopped> {
        let values = Pages::zeroed(flat.rows * flat.columns)?;
        let mut this = Self { values, columns: flat.columns };
        let (share, lengths) = (query.rules.share(), [1.0, query.rules.diagonal]);
        match flat.cells {
            Cells::Bytes(cells) if has_buckets => {
                // No total of bytes comes near 2⁶³, and a signed conversion is one instruction.
                let whole_part = |distance: f64| distance as i64 as u64;
                let prices = lengths.map(|length| {
                    from_fn::<_, 256, _>(|byte| cost_of(byte as u8) * share * length)
                });
                let price =
                    |byte: u8, is_diagonal| prices[usize::from(is_diagonal)][usize::from(byte)];
                this.run((cells, price), query, (Buckets::<RING>::default(), whole_part), control)?;
            }
            // Floats that are not negative order as their bits do.
            cells => with_slice!(cells, cells => {
                let price = |cost, is_diagonal| cost_of(cost) * share * lengths[usize::from(is_diagonal)];
                this.run((cells, price), query, (Radix::default(), f64::to_bits), control)?;
            }),
        }
        Ok(this)
    }

    pub(crate) fn distance(&self, (row, column): Spot) -> f64 {
        decode(self.values[row * self.columns + column].to_bits())
    }

    /// Every distance, with infinity for those above `max_cost`.
    pub(crate) fn into_field(mut self, max_cost: f64) -> Pages<f64> {
        let least = encode(max_cost);
        for value in self.values.iter_mut() {
            *value = decode(if value.to_bits() < least { 0 } else { value.to_bits() });
        }
        self.values
    }

    /// Settles cells in the order of their keys. No step between two cells of one key lowers either.
    ///
    /// `price` gives what a step pays for one of its cells, given whether it is diagonal.
    fn run<T: Copy>(
        &mut self,
        (cells, price): (&[T], impl Fn(T, bool) -> f64),
        query: &Query<'_>,
        (mut queue, key_of): (impl Queue, impl Fn(f64) -> u64),
        control: &Control<'_>,
    ) -> Result<(), Stopped> {
        let (columns, values) =
            (self.columns, bytemuck::cast_slice_mut::<_, u64>(&mut self.values));
        let index = |&(row, column): &Spot| row * columns + column;
        for start in query.starts.iter().map(index) {
            values[start] = encode(0.0);
            queue.push(0, start);
        }
        let mut goals: Vec<usize> = query.goals.iter().map(index).collect();

        let (mut batch, mut lowered) = ([0; BATCH], [(0, 0.0); _]);
        let (mut settled, mut next_report) = (0, CELLS_PER_REPORT);
        while let Some((key, count)) = queue.pop(&mut batch) {
            while goals.pop_if(|goal| key_of(decode(values[*goal])) <= key).is_some() {}
            if key > key_of(query.max_cost) || goals.is_empty() && !query.goals.is_empty() {
                break;
            }
            let mut found = 0;
            for &cell in &batch[..count] {
                // A cell that was lowered after it was queued has been settled under a lesser key.
                if key_of(decode(values[cell])) == key {
                    settled += 1;
                    expand(
                        (cells, columns, &price),
                        &query.rules,
                        cell,
                        values,
                        (&mut lowered, &mut found),
                    );
                }
            }
            for &(cell, distance) in &lowered[..found] {
                queue.push(key_of(distance), cell);
            }
            if settled >= next_report {
                next_report += CELLS_PER_REPORT;
                control.report(settled, Some(cells.len() as u64))?;
            }
        }
        Ok(())
    }
}

/// Tries each step out of `cell`, and lists the cells that it lowers, with their new distances.
/// Which those are cannot be predicted, so every one is written down, and only they are counted.
///
/// The sums are those of [`Rules::after_step`].
#[inline(always)]
fn expand<T: Copy>(
    (cells, columns, price): (&[T], usize, impl Fn(T, bool) -> f64),
    rules: &Rules,
    cell: usize,
    values: &mut [u64],
    (lowered, count): (&mut [(usize, f64); BATCH * STEPS.len()], &mut usize),
) {
    let (values, column) = (&mut values[..cells.len()], cell % columns);
    let (total, cost) = (decode(values[cell]), cells[cell]);
    let leaving = |is_diagonal| if rules.mean { total + price(cost, is_diagonal) } else { total };
    // A step off the raster stays where it is, which never helps.
    let up = if cell >= columns { columns.wrapping_neg() } else { 0 };
    let down = if cell + columns < cells.len() { columns } else { 0 };
    let (left, right) = (usize::from(column > 0).wrapping_neg(), (column + 1 < columns).into());
    let offsets = [up, down, left, right];

    let mut offer = |next: usize, before: f64, is_diagonal: bool| {
        let distance = before + price(cells[next], is_diagonal);
        let (old, new) = (values[next], encode(distance));
        values[next] = old.max(new);
        lowered[*count % lowered.len()] = (next, distance);
        *count += usize::from(new > old);
    };
    let straight = leaving(false);
    for offset in offsets {
        offer(cell.wrapping_add(offset), straight, false);
    }
    if rules.diagonals {
        let slanted = leaving(true);
        let is_clear = offsets.map(|offset| {
            let is_open = || price(cells[cell.wrapping_add(offset)], false) < f64::INFINITY;
            (offset != 0) & (rules.cuts_corners || is_open())
        });
        for (vertical, sideways) in [(0, 2), (0, 3), (1, 2), (1, 3)] {
            let offset = offsets[vertical].wrapping_add(offsets[sideways]);
            let offset = select_unpredictable(is_clear[vertical] & is_clear[sideways], offset, 0);
            offer(cell.wrapping_add(offset), slanted, true);
        }
    }
}
