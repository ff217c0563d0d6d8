//! Where blocks lie.

use crate::grid::{SIDE, Spot};

/// The cells from one block to the next.
pub(super) const STEP: usize = SIDE - 1;

/// A block's row and column among the blocks.
pub(super) type Place = (usize, usize);
/// The distances along one side of a block.
pub(super) type Edge = [f64; SIDE];

#[derive(Clone, Copy)]
pub(super) enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    pub(super) const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];
}

/// The one block that has a cell off its bottom and right edges.
pub(super) fn home((row, column): Spot) -> Place {
    (row / STEP, column / STEP)
}

/// The items at `place`, from a list that is sorted by place.
pub(super) fn at<T>(items: &[(Place, T)], place: Place) -> &[(Place, T)] {
    let rest = &items[items.partition_point(|item| item.0 < place)..];
    &rest[..rest.partition_point(|item| item.0 == place)]
}
