//! The memory of an A* search: the cheapest known way to each position, and which to expand next.
//!
//! The serial engine has one shard. The parallel engine deals positions among several by hash.

use super::bound::{Bound, DEAD};
use super::frontier::Frontier;
use super::game::{Child, Cost, Game};
use super::lanes::MAX_LANES;
use super::state::{Layout, State};
use crate::control::{reserve, zeroed};
use crate::{Control, Stopped};

/// A node's index in its shard, times the number of shards, plus the index of its shard.
pub(super) type NodeId = u32;

/// The parent of the start.
const NO_PARENT: NodeId = NodeId::MAX;

/// A table of more slots, with its nodes, is too large for a core's own cache.
const CACHED_SLOTS: usize = 1 << 15;

/// What all the shards of a search share.
pub(super) struct Task<'a, L: Layout, B> {
    pub(super) game: &'a Game<L>,
    pub(super) bound: &'a B,
    pub(super) control: Control<'a>,
}

impl<L: Layout, B> Copy for Task<'_, L, B> {}

impl<L: Layout, B> Clone for Task<'_, L, B> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A way to a settled position.
#[derive(Clone, Copy)]
pub(super) struct Offer<L: Layout> {
    pub(super) child: Child<L>,
    /// The bound's first look.
    pub(super) least: u32,
    pub(super) parent: NodeId,
}

impl<L: Layout> Offer<L> {
    #[inline(always)]
    pub(super) fn start(game: &Game<L>) -> Self {
        let state = game.settle(game.start, |_| ());
        Self { child: Child { state, spent: 0 }, least: 0, parent: NO_PARENT }
    }
}

#[derive(Clone, Copy)]
struct Node<L: Layout> {
    state: State<L>,
    spent: Cost,
    least: u32,
    parent: NodeId,
}

pub(super) struct Shard<L: Layout, F> {
    nodes: Vec<Node<L>>,
    /// An open-addressed table, at most half full. A slot holds the high half of a state's hash,
    /// which also places it, above its node's index plus one. An empty slot is 0.
    slots: Vec<u64>,
    frontier: F,
    /// The cost of the best game known.
    pub(super) best: Cost,
    /// The node of the sorted burrow, once this shard has it.
    goal: Option<usize>,
    index: usize,
    shards: usize,
}

impl<L: Layout, F: Frontier> Shard<L, F> {
    /// Shard `index` of so many. It holds nothing until it has [made room](Self::make_room).
    #[inline(always)]
    pub(super) fn new(index: usize, shards: usize) -> Self {
        let frontier = F::default();
        Self {
            nodes: Vec::new(),
            slots: Vec::new(),
            frontier,
            best: Cost::MAX,
            goal: None,
            index,
            shards,
        }
    }

    /// Makes room to [`absorb`](Self::absorb) so many more positions.
    #[inline(always)]
    pub(super) fn make_room(
        &mut self,
        more: usize,
        task: &Task<'_, L, impl Bound<L>>,
    ) -> Result<(), Stopped> {
        if 2 * (self.nodes.len() + more) > self.slots.len() {
            self.grow(self.nodes.len() + more, task.bound.bytes(), &task.control)?;
        }
        self.frontier.reserve(more)
    }

    #[cold]
    fn grow(
        &mut self,
        nodes: usize,
        other_bytes: u64,
        control: &Control<'_>,
    ) -> Result<(), Stopped> {
        let capacity = nodes.next_power_of_two();
        // Shards fill evenly, so each answers for all. Two new slots and one old serve each node.
        let node_bytes = size_of::<Node<L>>() + F::BYTES_PER_NODE + 3 * size_of::<u64>();
        let all_nodes = capacity as u64 * self.shards as u64;
        let needed = all_nodes * node_bytes as u64 + other_bytes;
        control.admit(needed)?;
        if all_nodes > u64::from(NodeId::MAX) {
            return Err(Stopped::OutOfMemory { needed });
        }
        let more = capacity - self.nodes.len();
        reserve(&mut self.nodes, more)?;
        let old = std::mem::replace(&mut self.slots, zeroed(2 * capacity)?);
        if !self.nodes.is_empty() {
            for slot in old.into_iter().filter(|&slot| slot != 0) {
                let at = self.probe(slot, |_| false);
                self.slots[at] = slot;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// The first slot for this hash that is empty or `matches`.
    #[inline(always)]
    fn probe(&self, hash: u64, matches: impl Fn(u64) -> bool) -> usize {
        let mut at = self.home(hash);
        while self.slots[at] != 0 && !matches(self.slots[at]) {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    /// Takes in ways to positions, for which it has [made room](Self::make_room).
    #[inline(always)]
    pub(super) fn absorb(&mut self, offers: &[Offer<L>], bound: &impl Bound<L>) {
        for offers in offers.chunks(MAX_LANES) {
            if self.slots.len() > CACHED_SLOTS {
                self.prefetch(offers);
            }
            for &offer in offers {
                self.offer(offer, bound);
            }
        }
    }

    /// Reads what these offers will need, in loops so short that the cache misses overlap.
    #[inline(always)]
    fn prefetch(&self, offers: &[Offer<L>]) {
        let mut nodes = [0; MAX_LANES];
        for (node, offer) in nodes.iter_mut().zip(offers) {
            let hash = offer.child.state.hash();
            let slot = self.slots[self.home(hash)];
            *node = if (slot ^ hash) >> 32 == 0 { slot as u32 } else { 0 }.saturating_sub(1);
        }
        let spent = |&node: &u32| self.nodes.get(node as usize).map_or(0, |node| node.spent);
        std::hint::black_box(nodes[..offers.len()].iter().map(spent).sum::<Cost>());
    }

    /// Queues a position, unless it is dead or a way to it that is no dearer is known.
    #[inline(always)]
    fn offer(&mut self, offer: Offer<L>, bound: &impl Bound<L>) {
        let Offer { child: Child { state, spent }, least, parent } = offer;
        let hash = state.hash();
        let node_of = |slot: u64| slot as u32 as usize - 1;
        let at = self.probe(hash, |slot| {
            (slot ^ hash) >> 32 == 0 && self.nodes[node_of(slot)].state == state
        });
        let (index, least) = if self.slots[at] == 0 {
            let least = bound.refine(state, least);
            self.nodes.push(Node { state, spent, least, parent });
            self.slots[at] = hash >> 32 << 32 | self.nodes.len() as u64;
            (self.nodes.len() - 1, least)
        } else {
            let node = &mut self.nodes[node_of(self.slots[at])];
            if node.spent <= spent {
                return;
            }
            (node.spent, node.parent) = (spent, parent);
            (node_of(self.slots[at]), node.least)
        };
        if state == State::sorted() {
            self.goal = Some(index);
            self.best = self.best.min(spent);
        } else if least != DEAD {
            self.frontier.push(spent + Cost::from(least), index as u32);
        }
    }

    /// The next position that might lead to a better game than the best known.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<(Child<L>, NodeId)> {
        loop {
            let (estimate, index) = self.frontier.pop(self.best)?;
            let Node { state, spent, least, .. } = self.nodes[index as usize];
            // A node that was queued again at a lower cost leaves a stale entry behind.
            if estimate == spent + Cost::from(least) && estimate < self.best {
                let id = index as usize * self.shards + self.index;
                return Some((Child { state, spent }, id as NodeId));
            }
        }
    }
}

/// The node of the sorted burrow and its cost, if the search reached it.
pub(super) fn goal<L: Layout, F>(shards: &[Shard<L, F>]) -> Option<(NodeId, Cost)> {
    shards.iter().find_map(|shard| {
        let index = shard.goal?;
        Some(((index * shards.len() + shard.index) as NodeId, shard.nodes[index].spent))
    })
}

/// The positions from the start to this node.
pub(super) fn path<L: Layout, F>(shards: &[Shard<L, F>], mut id: NodeId) -> Vec<State<L>> {
    let mut states = Vec::new();
    while id != NO_PARENT {
        let node = &shards[id as usize % shards.len()].nodes[id as usize / shards.len()];
        states.push(node.state);
        id = node.parent;
    }
    states.reverse();
    states
}
