//! Which steps a route may take, and what each costs.

use std::f64::consts::SQRT_2;

/// Which steps a route across a raster may take, and what each costs.
///
/// A step costs its length times the cell that it enters, unless [`mean`](Self::mean) is set.
///
/// | To match | Use |
/// | --- | --- |
/// | Chiton; dijkstra3d, pyastar2d and tcod with 4 neighbours | `Rules::four()` |
/// | dijkstra3d and pyastar2d with 8 | `Rules::eight().diagonal(1.0)` |
/// | scikit-image's `MCP_Geometric` | `Rules::eight().mean(true)` |
/// | Moving AI | `Rules::eight().corner_cutting(false)` |
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Rules {
    pub(crate) diagonals: bool,
    pub(crate) diagonal: f64,
    pub(crate) mean: bool,
    pub(crate) cuts_corners: bool,
}

/// What each step adds to the row and to the column. The first four are in the order of
/// [`Direction::ALL`](crate::Direction::ALL), and the rest are diagonal.
pub(super) const STEPS: [(isize, isize); 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];

impl Rules {
    /// Steps up, down, left and right.
    pub const fn four() -> Self {
        Self { diagonals: false, diagonal: SQRT_2, mean: false, cuts_corners: true }
    }

    /// Diagonal steps too, which are √2 long and may cut corners.
    pub const fn eight() -> Self {
        Self { diagonals: true, ..Self::four() }
    }

    /// Sets the length of a diagonal step, which must be positive and finite.
    pub const fn diagonal(self, length: f64) -> Self {
        Self { diagonal: length, ..self }
    }

    /// Whether a step pays for the mean of its two cells, in place of the one that it enters.
    pub const fn mean(self, mean: bool) -> Self {
        Self { mean, ..self }
    }

    /// Whether a diagonal step may pass a wall. If not, both cells beside it must be open.
    pub const fn corner_cutting(self, allowed: bool) -> Self {
        Self { cuts_corners: allowed, ..self }
    }

    pub(super) fn steps(&self) -> &'static [(isize, isize)] {
        &STEPS[..if self.diagonals { 8 } else { 4 }]
    }

    /// The part of a cell's cost that a step pays.
    pub(super) fn share(&self) -> f64 {
        if self.mean { 0.5 } else { 1.0 }
    }

    /// The total after a step between cells of these costs.
    ///
    /// The block search adds the same terms in the same order, so every engine rounds alike. Each
    /// sum also rises with `total`, which is all that the engines need in order to be exact.
    #[inline(always)]
    pub(super) fn after_step(&self, total: f64, (from, to): (f64, f64), is_diagonal: bool) -> f64 {
        let length = if is_diagonal { self.diagonal } else { 1.0 };
        if self.mean {
            total + from * 0.5 * length + to * 0.5 * length
        } else {
            total + to * length
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::four()
    }
}
