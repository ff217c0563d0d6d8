//! Finds the best toll for a direction, and the two laps that it makes free.
//!
//! Among the laps known so far, the simplex method picks the cheapest pair to go that way by. Their
//! rate goes to Bellman-Ford's search, which lowers levels until no step has a negative excess. If
//! some lap makes a profit, that never happens, and the lap turns up as a cycle among the steps
//! that last lowered each cell. It joins the known laps, and the pair is picked again.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

use super::ground::{Ground, Place};
use super::meter::{Halt, Meter};
use super::point::Point;
use super::toll::{Lap, Rate, Toll};
use crate::Direction::{self, Down, Left, Right, Up};
use crate::chiton::grid::MAX_RISK;
use crate::limits::memory::{self, Claim};

/// The mean risk along a straight lap, which meets each cell of its line once at every lift.
const MEAN_RISK: i64 = 5;
/// Levels stay within this, so any two can be subtracted.
const MAX_LEVEL: i64 = 1 << 60;
/// A tile is narrow if it is this many times as high as it is wide.
const NARROW: usize = 16;
/// The work of one cell that is taken singly, and not in its row.
const SINGLE_CELL: u64 = 4;

/// The search for a toll on one ground. It keeps its laps and levels from one direction to the next.
pub(super) struct Survey<'a> {
    ground: &'a Ground<'a>,
    pub(super) toll: Toll<'a>,
    /// The cheapest known lap for each shift. The first four go down, right, up and left.
    laps: Vec<Lap>,
    /// The step that last lowered each cell.
    entered: Vec<Option<Direction>>,
    /// The number of the last trace that passed each cell, and the last number given out.
    traced: Vec<u32>,
    traces: u32,
    /// The rows with a cell that fell since the steps out of it were tried.
    is_stale: Vec<bool>,
    claim: Claim<'a>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(ground: &'a Ground<'a>, meter: &Meter<'a>) -> Result<Self, Halt> {
        let cells = ground.risks.len();
        // Each cell has a step and a trace, each row a flag, and there are four straight laps.
        let straight = 2 * (ground.rows as u64 + u64::from(MAX_RISK) * ground.columns as u64);
        let claim = meter.account.claim(5 * cells as u64 + ground.rows as u64 + straight)?;
        let toll = Toll::none(ground, meter.account)?;
        let straight = |step| {
            let length = match (step, ground.twist) {
                (Up | Down, _) => ground.rows,
                (_, Some(twist)) => ground.rows / twist * ground.columns,
                // A strip has no lap sideways, so a step that way gets no refund.
                (_, None) => return Lap::barring(step.into()),
            };
            let (shift, cost) = (Point::from(step) * length as i64, MEAN_RISK * length as i64);
            Lap { start: (0, 0), steps: vec![step; length], shift, cost }
        };
        let (laps, is_stale) =
            ([Down, Right, Up, Left].map(straight).into(), vec![true; ground.rows]);
        let mut entered = memory::with_capacity(cells)?;
        entered.resize(cells, None);
        let traced = memory::zeroed(cells)?;
        Ok(Self { ground, toll, laps, entered, traced, traces: 0, is_stale, claim })
    }

    /// Keeps every later toll from refunding a move by `shift`.
    pub(super) fn bar(&mut self, shift: Point) {
        self.laps.push(Lap::barring(shift));
    }

    /// Finishes the toll that refunds most for going `way`, and gives a free lap on each side of
    /// that. A lap that goes exactly that way counts as on side `tie`.
    pub(super) fn best_for(
        &mut self,
        way: Point,
        tie: usize,
        meter: &mut Meter<'_>,
    ) -> Result<[Lap; 2], Halt> {
        let side = |lap: &Lap| match lap.shift.cross(way) {
            0 => tie,
            cross => usize::from(cross < 0),
        };
        let mut pair = (0..4)
            .map(|first| [first, (first + 1) % 4])
            .find(|pair| pair.map(|lap| side(&self.laps[lap])) == [0, 1])
            .expect("every way lies between two straight laps");
        loop {
            let rate =
                Rate::freeing(&self.laps[pair[0]], &self.laps[pair[1]]).ok_or(Halt::GaveUp)?;
            let profits = self.laps.iter().map(|lap| rate.profit(lap)).zip(0..);
            if let Some((1.., best)) = profits.max() {
                pair[side(&self.laps[best])] = best;
                continue;
            }
            self.set_rate(rate)?;
            loop {
                self.pass(meter)?;
                if !self.is_stale.contains(&true) {
                    debug_assert!(self.toll.is_finished(self.ground));
                    return Ok(pair.map(|lap| self.laps[lap].clone()));
                }
                if self.learn_laps(meter)? {
                    break;
                }
            }
        }
    }

    /// Any levels will do to start from, and those of a rate nearby are nearly right.
    fn set_rate(&mut self, rate: Rate) -> Result<(), Halt> {
        // No straight lap makes a profit, so a step's net cost is under 16 times the scale. A pass
        // takes a level through the rows once and through the columns ten times at most, so with
        // this bound it changes by a small part of `MAX_LEVEL`.
        let span = (self.ground.rows + 10 * self.ground.columns) as i64;
        if rate.scale > MAX_LEVEL / 256 / span {
            return Err(Halt::GaveUp);
        }
        let (ratio, base) = (rate.scale as f64 / self.toll.rate.scale as f64, self.toll.levels[0]);
        let most = 16 * span * rate.scale;
        for level in &mut self.toll.levels {
            *level = (((*level - base) as f64 * ratio) as i64).clamp(-most, most);
        }
        self.toll.rate = rate;
        self.is_stale.fill(true);
        Ok(())
    }

    /// Goes down the stale rows, and tries every step out of each.
    fn pass(&mut self, meter: &mut Meter<'_>) -> Result<(), Halt> {
        let (ground, rate, mut behind) = (self.ground, self.toll.rate, VecDeque::new());
        let columns = ground.columns;
        // On smooth ground a step up can lower every row above, row after row. Past this many cells,
        // that is left to the next pass, which does it once.
        let mut allowance = ground.risks.len() / 16;
        for row in order_of_rows(ground) {
            if !std::mem::take(&mut self.is_stale[row]) {
                continue;
            }
            let cells = row * columns..(row + 1) * columns;
            let (levels, risks) =
                (&mut self.toll.levels[cells.clone()], &ground.risks[cells.clone()]);
            let entered = &mut self.entered[cells];
            scan(rate, Right, levels.iter_mut().zip(&mut *entered).zip(risks));
            scan(rate, Left, levels.iter_mut().zip(entered).zip(risks).rev());
            if levels[0] < -MAX_LEVEL / 2 {
                return Err(Halt::GaveUp);
            }

            // Few steps up help, so what they lower is spread cell by cell.
            let (above, mut column) = (row.checked_sub(1).unwrap_or(ground.rows - 1), 0);
            while let Some(skipped) = self.first_help(row, above, column) {
                self.try_step((row, column + skipped), Up, row, &mut behind);
                column += skipped + 1;
            }
            let mut work = columns as u64 + SINGLE_CELL;
            allowance += columns.div_ceil(4);
            while let Some(place) = behind.pop_front() {
                if allowance == 0 {
                    self.is_stale[place.0] = true;
                    continue;
                }
                allowance -= 1;
                for step in Direction::ALL {
                    self.try_step(place, step, row, &mut behind);
                }
                work += SINGLE_CELL;
            }
            self.try_step((row, 0), Left, row, &mut behind);
            self.try_step((row, columns - 1), Right, row, &mut behind);
            self.step_down(row);
            meter.spend(work)?;
        }
        Ok(())
    }

    /// How many cells of `row`, from `column` on, come before one from which a step up would help.
    #[inline(always)]
    fn first_help(&self, row: usize, above: usize, column: usize) -> Option<usize> {
        let cells =
            |row: usize| row * self.ground.columns + column..(row + 1) * self.ground.columns;
        let Toll { rate, levels, .. } = &self.toll;
        (levels[cells(row)].iter().zip(&levels[cells(above)]).zip(&self.ground.risks[cells(above)]))
            .position(|((&from, &to), &risk)| from + rate.net(Up, risk) < to)
    }

    /// Tries one step. A cell that it lowers joins `behind` if the pass has got to its row, which
    /// is at most `reached`, and no fold lies between. Otherwise that row is stale.
    #[inline(always)]
    fn try_step(
        &mut self,
        from: Place,
        step: Direction,
        reached: usize,
        behind: &mut VecDeque<Place>,
    ) {
        let Some(to) = self.ground.step(from, step) else { return };
        let index = self.ground.index(to);
        let excess = self.toll.excess(self.ground, self.ground.index(from), step, index);
        if excess < 0 {
            self.toll.levels[index] += excess;
            self.entered[index] = Some(step);
            let (down, across) = step.offset();
            let unfolded =
                (from.0.wrapping_add(down as usize), from.1.wrapping_add(across as usize));
            if to == unfolded && to.0 <= reached {
                behind.push_back(to);
            } else {
                self.is_stale[to.0] = true;
            }
        }
    }

    /// Tries every step down from `row`.
    fn step_down(&mut self, row: usize) {
        let (columns, below) = (self.ground.columns, (row + 1) % self.ground.rows);
        let cells = |row: usize| row * columns..(row + 1) * columns;
        let [from, to] = (self.toll.levels.get_disjoint_mut([cells(row), cells(below)]))
            .expect("a ground has at least nine rows");
        let (entered, risks) = (&mut self.entered[cells(below)], &self.ground.risks[cells(below)]);
        let (rate, mut fell) = (self.toll.rate, false);
        for (((level, entered), &risk), above) in to.iter_mut().zip(entered).zip(risks).zip(from) {
            fell |= lower(level, entered, *above + rate.net(Down, risk), Down);
        }
        self.is_stale[below] |= fell;
    }

    /// Adds the profitable cycles among the steps that lowered cells, and says if there were any.
    /// A walk that crosses no fold gets no refund when it closes, so each has a cell in the first
    /// row or the first column.
    fn learn_laps(&mut self, meter: &mut Meter<'_>) -> Result<bool, Halt> {
        let ground = self.ground;
        if self.traces as usize > (u32::MAX as usize).saturating_sub(ground.rows + ground.columns) {
            self.traced.fill(0);
            self.traces = 0;
        }
        let (earlier, mut learnt, mut work) = (self.traces, false, 0);
        let first_column = (0..ground.twist.map_or(0, |_| ground.rows)).map(|row| (row, 0));
        for mut here in (0..ground.columns).map(|column| (0, column)).chain(first_column) {
            self.traces += 1;
            while self.traced[ground.index(here)] <= earlier {
                self.traced[ground.index(here)] = self.traces;
                work += 1;
                let Some((_, before)) = self.step_into(here) else { break };
                here = before;
                if self.traced[ground.index(here)] == self.traces {
                    learnt |= self.learn(self.cycle_at(here))?;
                }
            }
        }
        meter.spend(work)?;
        Ok(learnt)
    }

    /// The step that last lowered a cell, and the cell that it left.
    #[inline(always)]
    fn step_into(&self, place: Place) -> Option<(Direction, Place)> {
        let step = self.entered[self.ground.index(place)]?;
        Some((step, self.ground.step(place, step.reverse())?))
    }

    fn cycle_at(&self, start: Place) -> Lap {
        let (mut lap, mut here) =
            (Lap { start, steps: vec![], shift: Point::default(), cost: 0 }, start);
        while lap.steps.is_empty() || here != start {
            let (step, before) = self.step_into(here).expect("the cell is on a cycle");
            lap.steps.push(step);
            lap.shift = lap.shift + step.into();
            lap.cost += i64::from(self.ground.risks[self.ground.index(here)]);
            here = before;
        }
        lap.steps.reverse();
        lap
    }

    fn learn(&mut self, lap: Lap) -> Result<bool, Halt> {
        if self.toll.rate.profit(&lap) <= 0 {
            return Ok(false);
        }
        self.claim.resize(self.claim.bytes() + lap.steps.capacity() as u64)?;
        match self.laps.iter_mut().find(|known| known.shift == lap.shift) {
            Some(known) if known.cost <= lap.cost => {}
            Some(known) => *known = lap,
            None => self.laps.push(lap),
        }
        Ok(true)
    }
}

/// The rows of one pass. A step off the torus's left side leads a tile up, and so waits for the next
/// pass. Laps on a narrow tile take very many such steps, so there the nine tiles are gone down side
/// by side, each row from the first tile to the last and back.
fn order_of_rows(ground: &Ground<'_>) -> impl Iterator<Item = usize> + use<> {
    let (height, tiles) = match ground.twist {
        Some(height) if height >= NARROW * ground.columns => (height, usize::from(MAX_RISK)),
        _ => (ground.rows, 1),
    };
    let there_and_back = (0..tiles).chain((0..tiles - 1).rev());
    (0..height).flat_map(move |row| there_and_back.clone().map(move |tile| row + tile * height))
}

/// Tries the `step` from each cell of a row into the next.
#[inline(always)]
fn scan<'a>(
    rate: Rate,
    step: Direction,
    mut cells: impl Iterator<Item = ((&'a mut i64, &'a mut Option<Direction>), &'a u8)>,
) {
    let Some(((&mut mut before, _), _)) = cells.next() else { return };
    for ((level, entered), &risk) in cells {
        lower(level, entered, before + rate.net(step, risk), step);
        before = *level;
    }
}

/// Takes an offer that is below `level`, without a branch, and says whether it was.
#[inline(always)]
fn lower(level: &mut i64, entered: &mut Option<Direction>, offer: i64, step: Direction) -> bool {
    let is_lower = offer < *level;
    *level = select_unpredictable(is_lower, offer, *level);
    *entered = select_unpredictable(is_lower, Some(step), *entered);
    is_lower
}
