//! Expands positions a few at a time, so that the bound can take their children side by side.

use super::bound::{Bound, Sifted};
use super::frontier::Frontier;
use super::game::{Child, Cost};
use super::lanes::MAX_LANES;
use super::shard::{NodeId, Offer, Shard, Task};
use super::state::{Layout, State, members};

/// The children that wait for the bound.
pub(super) struct Batch<L: Layout> {
    /// These two have room for one vector's worth, and one more position's children.
    states: Vec<State<L>>,
    origins: Vec<(Cost, NodeId)>,
    count: usize,
}

impl<L: Layout> Batch<L> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let len = MAX_LANES + L::MAX_ROOMS * L::MAX_STOPS;
        Self { states: vec![State::sorted(); len], origins: vec![(0, 0); len], count: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Expands up to `most` of a shard's best positions, until a vector is full. Says how many.
    #[inline(always)]
    pub(super) fn fill<B, F: Frontier>(
        &mut self,
        task: &Task<'_, L, B>,
        shard: &mut Shard<L, F>,
        most: u64,
    ) -> u64 {
        let len = MAX_LANES + L::MAX_ROOMS * L::MAX_STOPS;
        let (states, origins) = (&mut self.states[..len], &mut self.origins[..len]);
        let (mut count, mut expanded) = (self.count, 0);
        while count < MAX_LANES && expanded < most {
            let Some((parent, id)) = shard.next() else { break };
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
        expanded
    }

    /// Takes out up to [`MAX_LANES`] children, and settles and sends on each that might beat `best`.
    #[inline(always)]
    pub(super) fn drain(
        &mut self,
        task: &Task<'_, L, impl Bound<L>>,
        best: Cost,
        mut send: impl FnMut(Offer<L>),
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
            let ((spent, parent), least) = (origins[lane], u32::from(sifted.least[lane]));
            if spent + Cost::from(least) < best {
                let state = task.game.settle(states[lane], |_| ());
                send(Offer { child: Child { state, spent }, least, parent });
            }
        }
        self.states.copy_within(count..self.count, 0);
        self.origins.copy_within(count..self.count, 0);
        self.count -= count;
    }
}
