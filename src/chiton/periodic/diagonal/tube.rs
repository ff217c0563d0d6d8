//! The middle of the cave, rolled into a tube, and swept only until its distances repeat.
//!
//! One tile down and one tile left, risks are the same. So along a diagonal they repeat with the
//! tile, and the cave's row `r` can stand for row `r % rows` of a tube that is whole tiles round.

use super::corner::Corner;
use crate::chiton::grid::{Cave, MAX_RISK};
use crate::chiton::sweep::{Front, Halt, Region, RiskTable, Shape, Snapshot, Sweeper};
use crate::{Control, Stopped};

const DEPTH: usize = 256;

/// A cave's two corners, and the risks between them.
pub(super) struct Tube<'a> {
    pub(super) cave: Cave<'a>,
    pub(super) risks: &'a RiskTable<'a>,
    pub(super) start: Corner,
    /// The same distance from its corner as `start`, and further than any tube is round.
    pub(super) goal: Corner,
}

impl Tube<'_> {
    /// The least risk of the routes whose middle keeps to a band, `rows - 1` cells wide, round the
    /// main diagonal. The band is narrower than the corners' diagonals, so it lies within the cave.
    pub(super) fn upper_bound(
        &self,
        rows: usize,
        sweeper: &mut Sweeper<'_>,
    ) -> Result<Option<i128>, Stopped> {
        // These are the rows between two turns of the wall; see `Region::wall`.
        let in_band =
            |row: i128, k: i128| (1..rows as i128).contains(&(k / 2 + rows as i128 / 2 - row));
        let (first, last) = (self.start.cut() as i128, self.last_diagonal());
        let entries = (0..).zip(&self.start.0).filter(|&(row, _)| in_band(row, first));
        let exits = self.goal_rows().zip(&self.goal.0).filter(|&(row, _)| in_band(row, last));
        self.cross(
            rows,
            Shape::Tube { start: self.start.cut(), toll: 0, wall: true },
            entries.map(|(row, price)| (row, price.at_most)),
            exits.map(|(row, price)| (row, i128::from(price.at_most))),
            sweeper,
        )
    }

    /// A total that no route beats, from an open tube with this `toll`.
    ///
    /// A real route in row `r` has crossed the seam `r / rows` more times downwards than upwards,
    /// so those tolls are charged on entry and refunded on exit. A loop round the tube takes at
    /// least `2 * rows` steps, so a toll of at most `rows` either way makes no loop profitable.
    pub(super) fn lower_bound(
        &self,
        rows: usize,
        toll: i64,
        sweeper: &mut Sweeper<'_>,
    ) -> Result<Option<i128>, Stopped> {
        let tolls = |row: i128| row / rows as i128 * i128::from(toll);
        let entries = (0..).zip(&self.start.0);
        let exits = self.goal_rows().zip(&self.goal.0);
        self.cross(
            rows,
            Shape::Tube { start: self.start.cut(), toll, wall: false },
            entries.map(|(row, price)| (row, price.at_least + tolls(row) as i64)),
            exits.map(|(row, price)| (row, i128::from(price.at_least) - tolls(row))),
            sweeper,
        )
    }

    fn last_diagonal(&self) -> i128 {
        2 * i128::from(self.cave.last().row) - self.goal.cut() as i128
    }

    /// The cave's row for each of the goal's prices.
    fn goal_rows(&self) -> impl Iterator<Item = i128> {
        (0..=i128::from(self.cave.last().row)).rev()
    }

    /// The least total of an entry, a way through the tube and an exit. Both lists give a row of
    /// the cave and a price.
    fn cross(
        &self,
        rows: usize,
        shape: Shape,
        entries: impl Iterator<Item = (i128, i64)>,
        exits: impl Iterator<Item = (i128, i128)>,
        sweeper: &mut Sweeper<'_>,
    ) -> Result<Option<i128>, Stopped> {
        let fold = |row: i128| (row % rows as i128) as usize;
        let mut seeds = vec![None; rows];
        for (row, price) in entries {
            seeds[fold(row)] = Some(seeds[fold(row)].map_or(price, |other: i64| other.min(price)));
        }

        // Risks repeat after nine tiles' worth of diagonals, and the wall after two turns' worth.
        let repeat = usize::from(MAX_RISK) * self.cave.grid.rows();
        let turn = if matches!(shape, Shape::Tube { wall: true, .. }) { 2 * rows } else { 1 };
        let multiples = (DEPTH.next_multiple_of(repeat)..).step_by(repeat);
        let period =
            multiples.into_iter().find(|period| period % turn == 0).expect("the range is endless");
        let length = (self.last_diagonal() - self.start.cut() as i128) as u128;

        let (region, control) = (Region { risks: self.risks, rows, shape }, sweeper.control);
        let far_end = sweeper.deepen(
            region,
            DEPTH,
            |row| seeds[row],
            |front| skip_along(front, rows, period, length, &control),
        )?;
        Ok(far_end.and_then(|far_end| {
            exits.filter_map(|(row, price)| Some(far_end[fold(row)]? + price)).min()
        }))
    }
}

/// Moves the front on by `length` diagonals, and returns the distances on the last.
///
/// What happens next depends only on the window and on the risks ahead, which repeat every
/// `period`. So once the window equals an earlier one plus a constant, a whole number of periods
/// later, it will gain that constant over every further stretch of that length, and those need
/// not be swept. Brent's method finds the repeat while keeping only one earlier window.
fn skip_along(
    mut front: Front<'_>,
    rows: usize,
    period: usize,
    length: u128,
    control: &Control<'_>,
) -> Result<Vec<Option<i128>>, Halt> {
    let (mut left, mut gain) = (length, 0);
    let (mut earlier, mut periods_since, mut next_snapshot) = (Snapshot::default(), 0, 1);
    while left > 0 {
        let stretch = left.min(period as u128);
        front.advance(front.window().end + stretch as usize)?;
        control.report(0, None)?;
        (left, periods_since) = (left - stretch, periods_since + 1);

        let cycle = periods_since * period as u128;
        if left < cycle {
            continue;
        }
        if let Some(rise) = earlier.even_rise(&front) {
            gain += (left / cycle) as i128 * i128::from(rise);
            left %= cycle;
        } else if periods_since == next_snapshot {
            earlier.take(&front)?;
            (periods_since, next_snapshot) = (0, 2 * next_snapshot);
        }
    }
    let last = front.window().end - 1;
    Ok((0..rows).map(|row| Some(i128::from(front.distance(row, last)?) + gain)).collect())
}
