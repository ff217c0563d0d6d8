//! The price of a route's end: from a corner of the cave to each cell of a diagonal near it.

use crate::Stopped;
use crate::chiton::sweep::{Overrun, Region, RiskTable, Sweeper};
use crate::chiton::view::View;

/// How far the sweep goes past the diagonal, to find the routes that come back to it.
pub(super) const OVERSHOOT: usize = 192;

/// Limits on one distance.
#[derive(Clone, Copy)]
pub(super) struct Price {
    /// No route costs less.
    pub(super) at_least: i64,
    /// The cost of a real route.
    pub(super) at_most: i64,
}

/// The prices of a diagonal's cells, by their rows from the corner.
pub(super) struct Corner(pub(super) Vec<Price>);

impl Corner {
    /// Prices diagonal `cut` of `view`, whose sides are longer than `cut + OVERSHOOT`.
    pub(super) fn sweep(
        risks: &RiskTable<'_>,
        view: &View<'_>,
        cut: usize,
        sweeper: &mut Sweeper<'_>,
    ) -> Result<Option<Self>, Stopped> {
        let (last, control) = (cut + OVERSHOOT, sweeper.control);
        sweeper.deepen(
            Region::plane(risks, view),
            256,
            |row| (row == 0).then_some(0),
            |mut front| {
                control.report(0, None)?;
                front.advance(last + 1)?;
                // The sweep saw every route that stays within its diagonals. Any other reaches the
                // last of them first, and then pays at least 1 for each diagonal on its way back.
                let nearest =
                    (0..=last).filter_map(|row| front.distance(row, last)).min().ok_or(Overrun)?;
                let unseen = nearest + OVERSHOOT as i64;
                let price = |at_most: i64| Price { at_least: at_most.min(unseen), at_most };
                let prices = (0..=cut).map(|row| front.distance(row, cut).map(price));
                Ok(Self(prices.collect::<Option<_>>().ok_or(Overrun)?))
            },
        )
    }

    /// The prices of walking the other way, which pays for the corner in place of the cell.
    pub(super) fn turned(mut self, view: &View<'_>) -> Self {
        let (cut, risk) = (self.cut(), |spot| i64::from(view.risk(spot)));
        for (row, price) in self.0.iter_mut().enumerate() {
            let change = risk((0, 0)) - risk((row, cut - row));
            *price = Price { at_least: price.at_least + change, at_most: price.at_most + change };
        }
        self
    }

    /// The diagonal, counted from the corner.
    pub(super) fn cut(&self) -> usize {
        self.0.len() - 1
    }
}
