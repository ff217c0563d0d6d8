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
    pub(crate) height: f64,
    pub(crate) width: f64,
    /// Whether the search takes each step against the way that it is travelled.
    pub(crate) is_reversed: bool,
}

impl Rules {
    /// Steps up, down, left and right.
    pub const fn four() -> Self {
        Self {
            diagonals: false,
            diagonal: SQRT_2,
            mean: false,
            cuts_corners: true,
            height: 1.0,
            width: 1.0,
            is_reversed: false,
        }
    }

    /// Diagonal steps too, which are √2 long and may cut corners.
    pub const fn eight() -> Self {
        Self::four().diagonals(true)
    }

    /// Whether there are diagonal steps, and so eight neighbours.
    pub const fn diagonals(self, allowed: bool) -> Self {
        Self { diagonals: allowed, ..self }
    }

    /// Sets the length of a diagonal step, as a multiple of the side of a square cell. It must be
    /// positive and finite.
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

    /// Sets the length of a step up or down, and of one to the left or right. Both must be positive
    /// and finite. Where they differ, a diagonal step is the hypotenuse, and can have no other length.
    pub const fn cell_size(self, height: f64, width: f64) -> Self {
        Self { height, width, ..self }
    }

    /// Whether there are diagonal steps.
    pub const fn has_diagonals(&self) -> bool {
        self.diagonals
    }

    /// Whether a step pays for the mean of its two cells.
    pub const fn is_mean(&self) -> bool {
        self.mean
    }

    /// Whether a diagonal step may pass a wall.
    pub const fn cuts_corners(&self) -> bool {
        self.cuts_corners
    }

    /// A cell's height and width.
    pub const fn size(&self) -> (f64, f64) {
        (self.height, self.width)
    }

    pub(crate) fn steps(&self) -> Steps {
        let (is_square, aspect) = (self.height == self.width, self.width / self.height);
        let diagonal = if is_square { self.diagonal } else { (1.0 + aspect * aspect).sqrt() };
        Steps {
            diagonals: self.diagonals,
            cuts_corners: self.cuts_corners || !self.diagonals,
            pays_left: self.mean || self.is_reversed,
            pays_entered: self.mean || !self.is_reversed,
            unit: if self.mean { 0.5 * self.height } else { self.height },
            lengths: [1.0, aspect, if self.diagonals { diagonal } else { 1.0 }],
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::four()
    }
}

/// What each step adds to the row and to the column. The first four are in the order of
/// [`Direction::ALL`](crate::Direction::ALL), and the rest are diagonal.
pub(crate) const OFFSETS: [(isize, isize); 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// The index in [`Steps::lengths`] for a step of these offsets.
#[inline(always)]
pub(crate) fn slant((down, across): (isize, isize)) -> usize {
    usize::from(across != 0) + usize::from(across != 0 && down != 0)
}

/// [`Rules`] as the engines use them.
#[derive(Clone, Copy)]
pub(crate) struct Steps {
    pub(crate) diagonals: bool,
    pub(crate) cuts_corners: bool,
    /// Whether a step pays for the cell that the search leaves, and for the one that it enters.
    pub(crate) pays_left: bool,
    pub(crate) pays_entered: bool,
    /// What a cell's cost is multiplied by, to give its part in a step up or down.
    pub(crate) unit: f64,
    /// The length of a vertical, a horizontal and a diagonal step, over that of a vertical one.
    pub(crate) lengths: [f64; 3],
}

impl Steps {
    pub(crate) fn offsets(&self) -> &'static [(isize, isize)] {
        &OFFSETS[..if self.diagonals { 8 } else { 4 }]
    }

    /// What a step of this [`slant`] costs across cells that all cost 1.
    pub(crate) fn length(&self, slant: usize) -> f64 {
        let cells = u8::from(self.pays_left) + u8::from(self.pays_entered);
        self.unit * f64::from(cells) * self.lengths[slant]
    }

    /// Whether every step costs exactly what one of its cells does.
    pub(crate) fn are_whole(&self) -> bool {
        self.pays_left != self.pays_entered && self.unit == 1.0 && self.lengths == [1.0; 3]
    }

    /// The total after a step between open cells of these costs.
    ///
    /// Every engine adds the same terms in the same order, so they round alike. Each sum also rises
    /// with `total`, which is all that they need in order to be exact.
    #[inline(always)]
    pub(crate) fn after(&self, mut total: f64, (left, entered): (f64, f64), slant: usize) -> f64 {
        if self.pays_left {
            total += left * self.unit * self.lengths[slant];
        }
        if self.pays_entered {
            total += entered * self.unit * self.lengths[slant];
        }
        total
    }
}
