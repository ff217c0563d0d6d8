//! The comments in a move list, and where they stand among its moves.

use std::fmt;

use super::{Spot, diagram};

#[derive(Clone, Debug)]
pub(super) struct Comment {
    pub(super) position: Position,
    /// It starts with `#` or `//`, perhaps after spaces.
    pub(super) text: String,
}

/// Positions are ordered as they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Position {
    AboveDiagram,
    /// After this many moves.
    After(usize, Layout),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layout {
    BesideMove,
    OwnLine,
}

impl Comment {
    /// This comment on `old` moves, as one on `new` moves. If it stood beside a move that has gone,
    /// it quotes that move.
    pub(super) fn moved(&self, old: &[(Spot, Spot)], new: &[(Spot, Spot)]) -> Self {
        let Position::After(count, layout) = self.position else { return self.clone() };
        let text = match layout {
            Layout::OwnLine => self.text.clone(),
            Layout::BesideMove if new.get(count - 1) == Some(&old[count - 1]) => {
                return self.clone();
            }
            Layout::BesideMove => {
                format!("# {}-{}  {}", old[count - 1].0, old[count - 1].1, self.text)
            }
        };
        Self { position: Position::After(count.min(new.len()), Layout::OwnLine), text }
    }
}

/// Writes what follows the line before it, without a line end of its own.
impl fmt::Display for Comment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Position::After(_, Layout::BesideMove) => write!(f, "  {}", self.text),
            // Before the first move, it would be read as a row of the diagram unless it has a word.
            Position::AboveDiagram | Position::After(0, _)
                if diagram::could_be_row(self.text.trim()) =>
            {
                write!(f, "\n// note {}", self.text)
            }
            _ => write!(f, "\n{}", self.text),
        }
    }
}
