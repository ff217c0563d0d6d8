//! Expands positions a few at a time, so that the bound can take their children side by side.

use super::bound::{Bound, Sifted};
use super::frontier::Frontier;
use super::game::Cost;
use super::lanes::MAX_LANES;
use super::shard::{Node, NodeId, Shard, Task};
use super::state::{Layout, State, members};
use crate::Stopped;

/// The children that wait for the bound.
pub(super) struct Batch<L: Layout> {
    states: Vec<State<L>>,
    /// What each has spent, and its parent.
    origins: Vec<(Cost, NodeId)>,
    count: usize,
}

impl<L: Layout> Batch<L> {
    /// One vector's worth, and one more position's children.
    const LEN: usize = MAX_LANES + L::MAX_ROOMS * L::MAX_STOPS;

    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            states: vec![State::sorted(); Self::LEN],
            origins: vec![(0, 0); Self::LEN],
            count: 0,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Expands up to `most` of a shard's best positions, until a vector is full. Says how many.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        task: &Task<'_, L, impl Bound<L>>,
        shard: &mut Shard<L, impl Frontier>,
        most: u64,
    ) -> Result<u64, Stopped> {
        let most = most.min(MAX_LANES as u64);
        shard.make_room(0, MAX_LANES + 1, task)?;
        let (states, origins) = (&mut self.states[..Self::LEN], &mut self.origins[..Self::LEN]);
        let (mut count, mut expanded) = (self.count, 0);
        while count < MAX_LANES && expanded < most {
            let Some((parent, id)) = shard.next(task) else { break };
            expanded += 1;
            task.game.children(
                parent,
                #[inline(always)]
                |child| {
                    (states[count], origins[count]) = (child.state, (child.spent, id));
                    count += 1;
                },
            );
        }
        self.count = count;
        Ok(expanded)
    }

    /// Takes out up to [`MAX_LANES`] children, and sends on each that may be alive.
    #[inline(always)]
    pub(super) fn drain<B: Bound<L>>(
        &mut self,
        task: &Task<'_, L, B>,
        mut send: impl FnMut(Node<L>),
    ) {
        let count = self.count.min(MAX_LANES);
        if count == 0 {
            return;
        }
        let states = self.states.first_chunk().expect("there is room for a vector");
        let origins = &self.origins[..MAX_LANES];
        let mut sifted = Sifted { live: 0, least: [0; _] };
        task.bound.sift(states, count, &mut sifted);
        for lane in members(sifted.live) {
            let (spent, parent) = origins[lane];
            let state =
                if B::CHEAP { states[lane] } else { task.game.settle(states[lane], |_| ()) };
            send(Node { state, spent, least: sifted.least[lane].into(), parent });
        }
        self.states.copy_within(count..self.count, 0);
        self.origins.copy_within(count..self.count, 0);
        self.count -= count;
    }
}
