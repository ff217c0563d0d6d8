//! A game's history: the moves made from a start, which can be undone and redone.

use super::{Burrow, Illegal, Move, Spot};

/// Legal moves from a start. They need not sort the burrow, and may waste energy.
///
/// ```
/// use leastway::amphipod::{Attempt, Burrow, MoveList};
///
/// let mut attempt = Attempt::new(&Burrow::parse("#######\n#.....#\n##B#A##\n #####")?);
/// attempt.play_all(MoveList::parse("A-0 B-4")?.moves())?;
/// assert_eq!(attempt.spent(), 22);
/// attempt.undo();
/// assert_eq!(attempt.spent(), 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Attempt {
    start: Burrow,
    burrow: Burrow,
    moves: Vec<Move>,
    /// The moves that were undone, latest last.
    undone: Vec<Move>,
}

/// The burrow at one point of an [`Attempt`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// Who stands where.
    pub burrow: Burrow,
    /// The move that led here, unless this is the start.
    pub last: Option<Move>,
    /// The energy of all the moves so far.
    pub spent: u64,
}

impl Stage {
    /// The stage after a move that is legal here.
    pub(super) fn after(mut self, step: &Move) -> Self {
        self.burrow.shift(step.from, step.to);
        Self { last: Some(*step), spent: self.spent + step.energy, ..self }
    }
}

impl Attempt {
    /// An attempt with no moves yet.
    pub fn new(start: &Burrow) -> Self {
        Self { start: start.clone(), burrow: start.clone(), moves: Vec::new(), undone: Vec::new() }
    }

    /// The burrow before the first move.
    pub fn start(&self) -> &Burrow {
        &self.start
    }

    /// The burrow after the last move.
    pub fn burrow(&self) -> &Burrow {
        &self.burrow
    }

    /// The moves, without those that were undone.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The energy of the moves.
    pub fn spent(&self) -> u64 {
        self.moves.iter().map(|step| step.energy).sum()
    }

    /// The start, and then a stage for each move.
    pub fn stages(&self) -> impl Iterator<Item = Stage> + '_ {
        let mut moves = self.moves.iter();
        let next = move |stage: &Stage| Some(stage.clone().after(moves.next()?));
        std::iter::successors(Some(self.first_stage()), next)
    }

    pub(super) fn first_stage(&self) -> Stage {
        Stage { burrow: self.start.clone(), last: None, spent: 0 }
    }

    /// Makes a move. Unless it is the one that was undone last, there is nothing left to redo.
    ///
    /// # Errors
    ///
    /// Names the rule that the move breaks, and leaves the attempt as it was.
    pub fn play(&mut self, from: Spot, to: Spot) -> Result<Move, Illegal> {
        let step = self.burrow.play(from, to)?;
        self.moves.push(step);
        if self.undone.pop() != Some(step) {
            self.undone.clear();
        }
        Ok(step)
    }

    /// Makes moves in turn, such as those of a [`MoveList`](super::MoveList).
    ///
    /// # Errors
    ///
    /// Names the rule that the first illegal move breaks. The moves before it stay made.
    pub fn play_all(&mut self, moves: &[(Spot, Spot)]) -> Result<(), Illegal> {
        moves.iter().try_for_each(|&(from, to)| self.play(from, to).map(drop))
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let step = self.moves.pop()?;
        self.burrow.shift(step.to, step.from);
        self.undone.push(step);
        Some(step)
    }

    /// Makes the move that was undone last, if there is one.
    pub fn redo(&mut self) -> Option<Move> {
        let (from, to) = self.undone.last()?.spots();
        self.play(from, to).ok()
    }
}
