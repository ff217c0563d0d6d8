//! A field as whole arrays that stand alone.

use std::ops::DerefMut;

use super::{Error, Field, fastest};
use crate::grid::{Ground, Tree};
use crate::limits::memory::{self, Account};

impl Field {
    /// Every cell's [`step`](Self::step), row after row, in the caller's own code.
    ///
    /// `codes` is laid out as a cell's neighbours are, so `codes[0][1]` stands for a step up. The
    /// centre stands for a start, and for a cell that is not reached.
    ///
    /// ```
    /// use leastway::raster::{Raster, Search};
    ///
    /// let field = Search::new(&Raster::new(2, &[1, 1, 0, 1])?).field()?;
    /// let arrows = [['↖', '↑', '↗'], ['←', '·', '→'], ['↙', '↓', '↘']];
    /// assert_eq!(field.steps(arrows)?, ['·', '←', '·', '↑']);
    /// # Ok::<(), leastway::raster::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if the codes and one more byte a cell pass the search's memory limit.
    pub fn steps<T: Copy>(&self, codes: [[T; 3]; 3]) -> Result<Vec<T>, Error> {
        let (account, cells) = (Account::new(self.memory_limit), self.distances.len());
        let mut claim = account.claim(self.bytes + cells as u64 * (1 + size_of::<T>() as u64))?;
        let flat = self.raster.flat().expect("a raster that owns its cells is plain");
        let ground = Ground { flat, steps: self.rules.steps(), distances: &self.distances };
        let starts = self.starts.iter().map(|start| start.0);
        let tree = Tree::new(ground, starts, fastest(), &mut claim)?;

        let mut steps = memory::with_capacity(cells)?;
        for row in 0..self.raster.rows() {
            steps.extend((0..self.raster.columns()).map(|column| {
                let next = tree.step((row, column)).unwrap_or((row, column));
                codes[next.0 + 1 - row][next.1 + 1 - column]
            }));
        }
        Ok(steps)
    }

    /// The [`distances`](Self::distances) alone, with no copy, for a caller that will change them.
    pub fn into_distances(self) -> impl DerefMut<Target = [f64]> + Send + Sync + 'static {
        self.distances
    }
}
