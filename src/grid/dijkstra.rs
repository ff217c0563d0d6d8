//! Dijkstra's search for any costs and rules, in eight bytes a cell.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::queue::{BATCH, Buckets, Queue, Radix};
use super::{
    CELLS_PER_REPORT, Cells, Flat, OFFSETS, Query, Rules, Spot, Steps, byte_cost, with_slice,
};
use crate::limits::pages::Pages;
use crate::{Control, Stopped};

/// Enough buckets for the dearest byte on a diagonal of length 2, and for the fractions.
const RING: usize = 512;

/// The best known distance of every cell, and the queues, which are kept for the next search.
#[derive(Default)]
pub(crate) struct Dijkstra {
    table: Table,
    buckets: Option<Box<Buckets<RING>>>,
    radix: Option<Box<Radix>>,
}

/// Each distance is kept as the bits of infinity less its own bits. Zero then means not reached, so
/// fresh memory needs no filling, and a short search touches little of it. A greater value is nearer.
#[derive(Default)]
struct Table {
    values: Option<Pages<f64>>,
    columns: usize,
    /// The least and the greatest cell that was queued. All values outside them are zero.
    used: (usize, usize),
    goals: Vec<usize>,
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
    /// Whether buckets can order this search. Each holds the distances within one step across a
    /// cell of cost 1. So a step must cost at least that much or exactly nothing, and less than the
    /// ring holds.
    pub(crate) fn suits_buckets(has_bytes: bool, least: f64, rules: &Rules) -> bool {
        let steps = rules.steps();
        has_bytes
            && (least >= 1.0 || steps.are_whole())
            && steps.lengths.iter().all(|length| (1.0..=2.0).contains(length))
    }

    /// Answers `query`, with a radix heap or with buckets, which must [suit](Self::suits_buckets) it.
    pub(crate) fn search(
        &mut self,
        flat: &Flat<'_>,
        query: &Query<'_>,
        has_buckets: bool,
        control: &Control<'_>,
    ) -> Result<(), Stopped> {
        self.table.clear(flat)?;
        let Steps { unit, lengths, .. } = query.rules.steps();
        match flat.cells {
            Cells::Bytes(cells, wall) if has_buckets => {
                // A little is added to all but a side of 1, so that rounding shortens no step.
                let side = query.rules.height;
                let scale = if side == 1.0 { 1.0 } else { 1.001 / side };
                // No total of bytes comes near 2⁶³, and a signed conversion is one instruction.
                let key_of = |distance: f64| (distance * scale) as i64 as u64;
                let cost = byte_cost(wall);
                let prices = lengths
                    .map(|length| from_fn::<_, 256, _>(|byte| cost(byte as u8) * unit * length));
                let price = |byte: u8, slant: usize| prices[slant][usize::from(byte)];
                let queue = &mut **self.buckets.get_or_insert_default();
                self.table.run((cells, price), query, (queue, key_of), control)
            }
            // Floats that are not negative order as their bits do.
            cells => with_slice!(cells, (cells, cost) => {
                let price = |number, slant: usize| cost(number) * unit * lengths[slant];
                let queue = &mut **self.radix.get_or_insert_default();
                self.table.run((cells, price), query, (queue, f64::to_bits), control)
            }),
        }
    }

    pub(crate) fn distance(&self, (row, column): Spot) -> f64 {
        let Table { values, columns, .. } = &self.table;
        values
            .as_ref()
            .map_or(f64::INFINITY, |values| decode(values[row * columns + column].to_bits()))
    }

    /// Takes every distance, with infinity for those above `max_cost`.
    pub(crate) fn take_field(&mut self, max_cost: f64) -> Option<Pages<f64>> {
        let (mut values, least) = (self.table.values.take()?, encode(max_cost));
        for value in values.iter_mut() {
            *value = decode(if value.to_bits() < least { 0 } else { value.to_bits() });
        }
        Some(values)
    }
}

impl Table {
    fn clear(&mut self, flat: &Flat<'_>) -> Result<(), Stopped> {
        let (cells, (first, last)) = (flat.rows * flat.columns, self.used);
        match self.values.take().filter(|values| values.len() == cells) {
            Some(values) => self.values.insert(values)[first..=last].fill(0.0),
            None => self.values = Some(Pages::zeroed(cells)?),
        }
        (self.columns, self.used) = (flat.columns, (0, cells - 1));
        Ok(())
    }

    /// Settles cells in the order of their keys. No step between two cells of one key lowers either,
    /// unless it costs nothing, and then the key is the distance itself.
    ///
    /// `price` gives what a step pays for one of its cells, given the step's slant.
    fn run<T: Copy>(
        &mut self,
        (cells, price): (&[T], impl Fn(T, usize) -> f64),
        query: &Query<'_>,
        (queue, key_of): (&mut impl Queue, impl Fn(f64) -> u64),
        control: &Control<'_>,
    ) -> Result<(), Stopped> {
        let Self { values: Some(values), columns, goals, .. } = self else { return Ok(()) };
        let (columns, values) = (*columns, bytemuck::cast_slice_mut::<_, u64>(values));
        let index = |&(row, column): &Spot| row * columns + column;
        let (mut first, mut last) = (usize::MAX, 0);
        queue.clear();
        for start in query.starts.iter().map(index) {
            values[start] = encode(0.0);
            queue.push(0, start);
            (first, last) = (first.min(start), last.max(start));
        }
        goals.clear();
        goals.extend(query.goals.iter().map(index));
        goals.sort_unstable();

        let (steps, last_key) = (query.rules.steps(), key_of(query.max_cost));
        let (mut batch, mut lowered) = ([0; BATCH], [(0, 0.0); _]);
        let (mut settled, mut next_report) = (0, CELLS_PER_REPORT);
        while let Some((key, count)) = queue.pop(&mut batch) {
            let batch = &batch[..count];
            // Every cell of this key has its last distance, whether or not it has been handed out.
            while !query.any_goal
                && goals.pop_if(|goal| key_of(decode(values[*goal])) <= key).is_some()
            {}
            if query.any_goal && batch.iter().any(|cell| goals.binary_search(cell).is_ok()) {
                goals.clear();
            }
            if key > last_key || goals.is_empty() && !query.goals.is_empty() {
                break;
            }
            let mut found = 0;
            for &cell in batch {
                // A cell that was lowered after it was queued has been settled under a lesser key.
                if key_of(decode(values[cell])) == key {
                    settled += 1;
                    let (ground, lowered) = ((cells, columns, &price), (&mut lowered, &mut found));
                    // The usual case is compiled apart, so that no step tests for it.
                    match steps.pays_entered {
                        true => expand(
                            ground,
                            &Steps { pays_entered: true, ..steps },
                            cell,
                            values,
                            lowered,
                        ),
                        false => expand(ground, &steps, cell, values, lowered),
                    }
                }
            }
            for &(cell, distance) in &lowered[..found] {
                queue.push(key_of(distance), cell);
                (first, last) = (first.min(cell), last.max(cell));
            }
            if settled >= next_report {
                next_report += CELLS_PER_REPORT;
                control.report(settled, Some(cells.len() as u64))?;
            }
        }
        self.used = (first, last);
        Ok(())
    }
}

/// Tries each step out of `cell`, and lists the cells that it lowers, with their new distances.
/// Which those are cannot be predicted, so every one is written down, and only they are counted.
///
/// The sums are those of [`Steps::after`].
#[inline(always)]
fn expand<T: Copy>(
    (cells, columns, price): (&[T], usize, impl Fn(T, usize) -> f64),
    steps: &Steps,
    cell: usize,
    values: &mut [u64],
    (lowered, count): (&mut [(usize, f64); BATCH * OFFSETS.len()], &mut usize),
) {
    let (values, column) = (&mut values[..cells.len()], cell % columns);
    let (total, cost) = (decode(values[cell]), cells[cell]);
    let leaving = |slant| if steps.pays_left { total + price(cost, slant) } else { total };
    // A step off the raster stays where it is, which never helps.
    let up = if cell >= columns { columns.wrapping_neg() } else { 0 };
    let down = if cell + columns < cells.len() { columns } else { 0 };
    let (left, right) = (usize::from(column > 0).wrapping_neg(), (column + 1 < columns).into());
    let offsets = [up, down, left, right];

    let mut offer = |next: usize, before: f64, slant: usize| {
        let price = price(cells[next], slant);
        // An open cell that is not paid for still differs from a wall.
        let distance =
            if steps.pays_entered || price == f64::INFINITY { before + price } else { before };
        let (old, new) = (values[next], encode(distance));
        values[next] = old.max(new);
        lowered[*count % lowered.len()] = (next, distance);
        *count += usize::from(new > old);
    };
    let straight = [leaving(0), leaving(1)];
    for (i, offset) in offsets.into_iter().enumerate() {
        offer(cell.wrapping_add(offset), straight[i / 2], i / 2);
    }
    if steps.diagonals {
        let slanted = leaving(2);
        let is_clear = offsets.map(|offset| {
            let is_open = || price(cells[cell.wrapping_add(offset)], 0) < f64::INFINITY;
            (offset != 0) & (steps.cuts_corners || is_open())
        });
        for (vertical, sideways) in [(0, 2), (0, 3), (1, 2), (1, 3)] {
            let offset = offsets[vertical].wrapping_add(offsets[sideways]);
            let offset = select_unpredictable(is_clear[vertical] & is_clear[sideways], offset, 0);
            offer(cell.wrapping_add(offset), slanted, 2);
        }
    }
}
