//! A lower bound on the detours still to come, which also spots dead ends.
//!
//! Every game opens the rooms in some order. Take the moment when room `r` opens, with the set `S`
//! open before it. Those now in the hallway who cannot get home with only `S` open have not moved,
//! so they fence `r` in, and the [`table`](super::table) gives the least that its amphipods have paid. The
//! hallway must also hold them, the stops that `r` needs, and the *residue*: all who came out of
//! `S` and live outside it. If it cannot, that step is impossible.
//!
//! The bound is the cheapest order of possible steps. It ignores only how those who have yet to
//! park get in each other's way, so it never overestimates. With no such order, the position is dead.

use super::game::Game;
use super::lanes::{Lanes, MAX_LANES};
use super::state::{Layout, State};
use crate::{Control, Stopped};

/// The bound of a dead position.
pub(super) const DEAD: u32 = u32::MAX;

/// The first look at some positions.
pub(super) struct Sifted {
    /// A bit for each that may be alive.
    pub(super) live: u64,
    /// A lower bound for each of those.
    pub(super) least: [u16; MAX_LANES],
}

/// The bound for one burrow. It is worked out in two stages, and either may do most of the work.
pub(super) trait Bound<L: Layout>: Sized + Sync {
    type Lanes: Lanes;
    /// Whether the first look is all there is.
    const CHEAP: bool;

    fn new(game: &Game<L>, lanes: Self::Lanes, control: &Control<'_>) -> Result<Self, Stopped>;

    /// The instruction set to search with.
    fn lanes(&self) -> Self::Lanes;

    /// The memory that it holds.
    fn bytes(&self) -> u64;

    /// Takes a first look at `count` positions, of which there is at least one. This is done for every child.
    fn sift(&self, states: &[State<L>; MAX_LANES], count: usize, sifted: &mut Sifted);

    /// Improves on the first look at a position that proves to be new. Gives no more than the
    /// [`Cost`](super::game::Cost) of sorting it, or [`DEAD`].
    fn refine(&self, _: State<L>, least: u32) -> u32 {
        least
    }
}
