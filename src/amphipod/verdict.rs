//! Finds the moves of an attempt that lost energy.

use super::{Attempt, Error, Move, Search, Stage};
use crate::Control;

/// How an [`Attempt`] compares with the best game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The least energy that sorts the start, or `None` if no moves do.
    pub optimum: Option<u64>,
    /// The best total still within reach after the last move, or `None` if the game is lost.
    pub reachable: Option<u64>,
    /// Each move that raised the best total still within reach, in order.
    pub losses: Vec<Loss>,
}

/// A move that raised the best total still within reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// Its index in [`Attempt::moves`].
    pub index: usize,
    /// How much it raised that total, or `None` if no moves sort the burrow after it.
    pub energy: Option<u64>,
    /// A move that would have lost nothing, or `None` if the burrow was sorted already.
    pub better: Option<Move>,
}

/// The best way on from a stage.
struct Outlook {
    stage: Stage,
    /// The number of moves before the stage.
    index: usize,
    total: Option<u64>,
    best_move: Option<Move>,
}

impl Outlook {
    fn of(stage: Stage, index: usize, control: Control<'_>) -> Result<Self, Error> {
        let (solution, moves) = Search::new(&stage.burrow).control(control).moves()?;
        let total = solution.energy.map(|rest| stage.spent + rest);
        Ok(Self { stage, index, total, best_move: moves.first().copied() })
    }
}

impl Attempt {
    /// Finds the optimum, and every move that lost energy. That takes at most one search for each
    /// stage, and only two if nothing was lost.
    ///
    /// ```
    /// use leastway::Control;
    /// use leastway::amphipod::{Attempt, Burrow, MoveList};
    ///
    /// let mut attempt = Attempt::new(&Burrow::parse("#######\n#.....#\n##B#A##\n #####")?);
    /// attempt.play_all(MoveList::parse("A-0 B-A 0-B")?.moves())?;
    /// let verdict = attempt.verdict(Control::new())?;
    /// assert_eq!((attempt.spent(), verdict.optimum), (64, Some(46)));
    /// assert_eq!((verdict.losses[0].index, verdict.losses[0].energy), (0, Some(18)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a search passes the memory limit or is cancelled.
    pub fn verdict(&self, control: Control<'_>) -> Result<Verdict, Error> {
        let first = Outlook::of(self.first_stage(), 0, control)?;
        let mut verdict = Verdict { optimum: first.total, reachable: first.total, losses: vec![] };
        if first.total.is_some() && !self.moves().is_empty() {
            let last = self.outlook_after(&first, self.moves().len(), control)?;
            verdict.reachable = last.total;
            self.find_losses([&first, &last], control, &mut verdict.losses)?;
        }
        Ok(verdict)
    }

    /// The outlook after the first `index` moves, played on from an earlier one.
    fn outlook_after(
        &self,
        earlier: &Outlook,
        index: usize,
        control: Control<'_>,
    ) -> Result<Outlook, Error> {
        let moves = self.moves()[earlier.index..index].iter();
        Outlook::of(moves.fold(earlier.stage.clone(), Stage::after), index, control)
    }

    /// Bisects the moves between two stages. No move lowers the best total, so if it is the same
    /// at both, none between them has lost anything.
    fn find_losses(
        &self,
        [before, after]: [&Outlook; 2],
        control: Control<'_>,
        losses: &mut Vec<Loss>,
    ) -> Result<(), Error> {
        if before.total == after.total {
            return Ok(());
        }
        if before.index + 1 == after.index {
            let energy = after.total.zip(before.total).map(|(after, before)| after - before);
            losses.push(Loss { index: before.index, energy, better: before.best_move });
            return Ok(());
        }
        let middle = self.outlook_after(before, before.index.midpoint(after.index), control)?;
        self.find_losses([before, &middle], control, losses)?;
        self.find_losses([&middle, after], control, losses)
    }
}
