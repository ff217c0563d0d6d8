//! Reads a game that is written as a series of diagrams, among remarks of any kind.

use super::drawings::{Drawing, Drawings};
use super::{Burrow, Illegal, MoveList, Place, diagram};
use crate::ParseError;
use crate::text::Text;

impl Burrow {
    /// Reads a series of diagrams, each with the line of its hallway, counted from 1.
    /// [`Attempt::play_to`](super::Attempt::play_to) finds the moves between them.
    ///
    /// The result is `None` if the input has fewer than two diagrams, or has the header of a
    /// [`MoveList`].
    ///
    /// ```
    /// use leastway::amphipod::Burrow;
    ///
    /// let notes = [
    ///     "#.....#     #..A..#",
    ///     "##B#A##  2  ##B#.##",
    ///     "#######     #######",
    /// ];
    /// let series = Burrow::parse_series(notes.join("\n"))?;
    /// assert_eq!(series.map(|series| series.len()), Some(2));
    /// # Ok::<(), leastway::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a diagram is damaged, or its position is not legal.
    pub fn parse_series(input: impl AsRef<[u8]>) -> Result<Option<Vec<(usize, Self)>>, ParseError> {
        let text = Text::decode(input.as_ref())?;
        let mut drawings = Drawings::default();
        for line in text.lines() {
            if line.text.starts_with(MoveList::HEADER) {
                return Ok(None);
            }
            drawings.read(line, MoveList::MAX_MOVES)?;
        }
        let Drawings { found: drawings, stray, .. } = drawings;
        if drawings.len() + usize::from(stray.is_some()) < 2 {
            return Ok(None);
        }
        if let Some(row) = stray {
            return Err(ParseError::at(&row, row.text, "this row has no hallway above it")
                .with_hint("draw each hallway whole, with its walls, as in #...B.......#"));
        }
        let read = |Drawing { rows, .. }: &Drawing<'_>| Ok((rows[0].number, diagram::read(rows)?));
        drawings.iter().map(read).collect::<Result<_, _>>().map(Some)
    }

    /// Splits a [series](Self::parse_series) for this puzzle into games, each with its start, which
    /// it need not draw. Another game begins where the start is drawn again, or the depth changes.
    pub fn games_in<'a>(&self, series: &'a [(usize, Self)]) -> Vec<(Self, &'a [(usize, Self)])> {
        let unfolded = self.unfolded();
        let start_of = |drawn: &Self| {
            unfolded.as_ref().filter(|unfolded| unfolded.depth() == drawn.depth()).unwrap_or(self)
        };
        let goes_on = |(_, before): &(usize, Self), (_, after): &(usize, Self)| {
            before == after || before.depth() == after.depth() && after != start_of(after)
        };
        series.chunk_by(goes_on).map(|game| (start_of(&game[0].1).clone(), game)).collect()
    }

    /// The rule that forbids going from here to `after`, if the two differ by one illegal move.
    pub fn rule_against(&self, after: &Self) -> Option<Illegal> {
        let row = |row| (0..self.hallway_len()).map(move |column| Place::new(row, column));
        let changed = (0..=self.depth()).flat_map(row).filter(|&at| self.get(at) != after.get(at));
        let (to, from): (Vec<_>, Vec<_>) = changed.partition(|&at| self.get(at).is_none());
        let (&[from], &[to]) = (&from[..], &to[..]) else { return None };
        self.clone().apply(from, to).err()
    }
}
