//! Judges a route against the best one, step by step.

use super::{Cave, Cell, Distances, Error, Search};
use crate::{Control, Direction, Route};

/// Knows the least risk from every cell of a cave to one goal, and so what each step of a route
/// gave away. It takes two bytes a cell.
///
/// ```
/// use leastway::Control;
/// use leastway::chiton::{Cell, Grid, Judge};
///
/// let grid = Grid::parse("19999\n19111\n19191\n19191\n11191\n")?;
/// let judge = Judge::new(grid.cave(), grid.cave().last(), Control::new())?;
/// let verdict = judge.verdict(Cell::new(0, 0), &"D4 R4".parse()?)?;
/// assert_eq!((verdict.total, verdict.optimum), (16, 14));
/// assert_eq!((verdict.losses[0].step, verdict.losses[0].loss), (7, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Judge<'a> {
    cave: Cave<'a>,
    goal: Cell,
    from_goal: Distances,
}

/// What a [`Judge`] says of a route. `total + remaining` is `optimum` plus all the losses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The risk of the route. The first cell's is not counted.
    pub total: u64,
    /// The least risk from the start to the goal.
    pub optimum: u64,
    /// A route that has the least risk.
    pub best: Route,
    /// The cell in which the route ends.
    pub end: Cell,
    /// The least risk from there to the goal, which is 0 only for a finished route.
    pub remaining: u64,
    /// Each step that lost, first to last.
    pub losses: Vec<Loss>,
}

/// A step that raised the least total that was still within reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The step, counted from 1.
    pub step: usize,
    /// How much it raised that total.
    pub loss: u64,
    /// The cell that it leaves.
    pub from: Cell,
    /// The way that it goes.
    pub taken: Direction,
    /// A way that loses nothing, or `None` where the route had reached the goal already.
    pub better: Option<Direction>,
}

impl<'a> Judge<'a> {
    /// Searches the whole cave from `goal`.
    ///
    /// # Errors
    ///
    /// As for [`Search::solve`].
    pub fn new(cave: Cave<'a>, goal: Cell, control: Control<'_>) -> Result<Self, Error> {
        let from_goal = Search::new(cave).from(goal).control(control).distances()?;
        Ok(Self { cave, goal, from_goal })
    }

    /// Follows `route` from `start`. It need not reach the goal.
    ///
    /// # Errors
    ///
    /// [`Error::Outside`] for the start, and [`Error::Leaves`] for a step.
    pub fn verdict(&self, start: Cell, route: &Route) -> Result<Verdict, Error> {
        let last = self.cave.last();
        let optimum = self.remaining(start).ok_or(Error::Outside { cell: start, last })?;
        let (mut from, mut total, mut remaining, mut losses) = (start, 0, optimum, Vec::new());
        for (&taken, step) in route.steps().iter().zip(1..) {
            let (to, rest) = (taken.leave(from).and_then(|to| Some((to, self.remaining(to)?))))
                .ok_or(Error::Leaves { step, from, direction: taken, last })?;
            let loss = self.risk(to) + rest - remaining;
            if loss > 0 {
                let better = self.from_goal.way_back(from).next();
                losses.push(Loss { step, loss, from, taken, better });
            }
            (from, total, remaining) = (to, total + self.risk(to), rest);
        }
        let best = self.from_goal.way_back(start).collect();
        Ok(Verdict { total, optimum, best, end: from, remaining, losses })
    }

    /// The least risk from `cell` to the goal. The way from the goal is the same one backwards,
    /// except that it pays for `cell` in place of the goal.
    fn remaining(&self, cell: Cell) -> Option<u64> {
        Some(self.from_goal.get(cell)? + self.risk(self.goal) - self.risk(cell))
    }

    fn risk(&self, cell: Cell) -> u64 {
        self.cave.risk_within(cell).into()
    }
}
