//! The memory of an A* search: the cheapest known way to each position, and which to expand next.
//!
//! The serial engine has one shard. The parallel engine deals positions among several by hash.
//!
//! Many ways lead to one position, and only the cheapest should be expanded. Where the bound is
//! dear, a position is settled and looked up as it arrives, so that its bound is worked out once.
//! Where the bound is [cheap](Bound::CHEAP), that waits for its turn, which for many never comes.

use super::bound::{Bound, DEAD};
use super::frontier::Frontier;
use super::game::{Child, Cost, Game};
use super::lanes::MAX_LANES;
use super::seen::Seen;
use super::state::{Layout, State};
use crate::memory::reserve;
use crate::{Control, Stopped};

/// A node's index in its shard, times the number of shards, plus the index of its shard.
pub(super) type NodeId = u32;

/// The parent of the start.
const NO_PARENT: NodeId = NodeId::MAX;

/// What all the shards of a search share.
pub(super) struct Task<'a, L: Layout, B> {
    pub(super) game: &'a Game<L>,
    pub(super) bound: &'a B,
    pub(super) control: &'a Control<'a>,
}

/// A way to a position.
#[derive(Clone, Copy)]
pub(super) struct Node<L: Layout> {
    pub(super) state: State<L>,
    pub(super) spent: Cost,
    /// No more than what is still to pay.
    pub(super) least: u32,
    pub(super) parent: NodeId,
}

impl<L: Layout> Node<L> {
    #[inline(always)]
    pub(super) fn start(game: &Game<L>) -> Self {
        Self { state: game.settle(game.start, |_| ()), spent: 0, least: 0, parent: NO_PARENT }
    }

    /// No more than the cost of a game that goes this way.
    pub(super) fn estimate(&self) -> Cost {
        self.spent + Cost::from(self.least)
    }
}

/// Aligned, so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct Shard<L: Layout, F> {
    nodes: Vec<Node<L>>,
    seen: Seen,
    frontier: F,
    /// The cost of the best game known.
    pub(super) best: Cost,
    /// The cheapest node of the sorted burrow in this shard.
    goal: Option<usize>,
    index: usize,
    shards: usize,
}

impl<L: Layout, F: Frontier> Shard<L, F> {
    /// Shard `index` of so many.
    #[inline(always)]
    pub(super) fn new(index: usize, shards: usize) -> Self {
        let (nodes, seen, frontier) = Default::default();
        Self { nodes, seen, frontier, best: Cost::MAX, goal: None, index, shards }
    }

    /// The number of nodes.
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Makes room to [`absorb`](Self::absorb) so many nodes.
    #[inline(always)]
    pub(super) fn expect<B: Bound<L>>(
        &mut self,
        nodes: usize,
        task: &Task<'_, L, B>,
    ) -> Result<(), Stopped> {
        self.make_room(nodes, if B::CHEAP { 0 } else { nodes }, task)
    }

    /// Makes room for so many more nodes, and so many more positions seen.
    #[inline(always)]
    pub(super) fn make_room(
        &mut self,
        nodes: usize,
        seen: usize,
        task: &Task<'_, L, impl Bound<L>>,
    ) -> Result<(), Stopped> {
        let (all_nodes, all_seen) = (self.nodes.len() + nodes, self.seen.len() + seen);
        if all_nodes > self.nodes.capacity() || all_seen > self.seen.capacity() {
            self.grow(all_nodes, all_seen, task.bound.bytes(), task.control)?;
        }
        self.frontier.reserve(nodes)
    }

    #[cold]
    fn grow(
        &mut self,
        nodes: usize,
        seen: usize,
        other_bytes: u64,
        control: &Control<'_>,
    ) -> Result<(), Stopped> {
        let nodes = self.nodes.capacity().max(nodes.next_power_of_two());
        let seen = self.seen.capacity().max(seen.next_power_of_two());
        let bytes = nodes as u64 * (size_of::<Node<L>>() + F::BYTES_PER_NODE) as u64
            + seen as u64 * Seen::BYTES_PER_NODE as u64;
        // Shards fill evenly, so each answers for all.
        let needed = bytes * self.shards as u64 + other_bytes;
        control.admit(needed)?;
        if nodes as u64 * self.shards as u64 > u64::from(NodeId::MAX) {
            return Err(Stopped::OutOfMemory { needed });
        }
        let more = nodes - self.nodes.len();
        reserve(&mut self.nodes, more)?;
        if seen > self.seen.capacity() {
            self.seen.grow(seen)?;
        }
        Ok(())
    }

    /// Takes in nodes that have had the bound's first look.
    #[inline(always)]
    pub(super) fn absorb<B: Bound<L>>(
        &mut self,
        nodes: &[Node<L>],
        task: &Task<'_, L, B>,
    ) -> Result<(), Stopped> {
        self.expect(nodes.len(), task)?;
        if B::CHEAP {
            for (node, index) in nodes.iter().zip(self.nodes.len() as u32..) {
                self.frontier.push(node.estimate(), index);
            }
            self.nodes.extend_from_slice(nodes);
            return Ok(());
        }
        for nodes in nodes.chunks(MAX_LANES) {
            self.prefetch(nodes);
            for &node in nodes {
                self.merge(node, task.bound);
            }
        }
        Ok(())
    }

    /// Reads what these nodes will need, in loops so short that the cache misses overlap.
    #[inline(always)]
    fn prefetch(&self, nodes: &[Node<L>]) {
        let mut guesses = [0; MAX_LANES];
        for (guess, node) in guesses.iter_mut().zip(nodes) {
            *guess = self.seen.guess(node.state.hash()).unwrap_or(0);
        }
        let spent = |&guess: &usize| self.nodes.get(guess).map_or(0, |node| node.spent);
        std::hint::black_box(guesses[..nodes.len()].iter().map(spent).sum::<Cost>());
    }

    /// Queues a settled position, unless it is dead or a way to it that is no dearer is known.
    #[inline(always)]
    fn merge(&mut self, mut node: Node<L>, bound: &impl Bound<L>) {
        let hash = node.state.hash();
        let index = match self.seen.find(hash, |known| self.nodes[known].state == node.state) {
            (_, Some(known)) if self.nodes[known].spent <= node.spent => return,
            (_, Some(known)) => {
                node.least = self.nodes[known].least;
                self.nodes[known] = node;
                known
            }
            (at, None) => {
                node.least = bound.refine(node.state, node.least);
                self.seen.set(at, hash, self.nodes.len());
                self.nodes.push(node);
                self.nodes.len() - 1
            }
        };
        if node.least != DEAD {
            self.frontier.push(node.estimate(), index as u32);
        }
    }

    /// Settles a node whose turn has come, and says whether it is the cheapest way there so far.
    #[inline(always)]
    fn claim(&mut self, index: usize, game: &Game<L>) -> bool {
        let node = &mut self.nodes[index];
        node.state = game.settle(node.state, |_| ());
        let (Node { state, spent, .. }, hash) = (*node, node.state.hash());
        let (at, known) = self.seen.find(hash, |known| self.nodes[known].state == state);
        let is_cheapest = known.is_none_or(|known| spent < self.nodes[known].spent);
        if is_cheapest {
            self.seen.set(at, hash, index);
        }
        is_cheapest
    }

    /// The next settled position that might lead to a better game than the best known.
    /// There must be [room](Self::make_room) to see it and the goal.
    #[inline(always)]
    pub(super) fn next<B: Bound<L>>(
        &mut self,
        task: &Task<'_, L, B>,
    ) -> Option<(Child<L>, NodeId)> {
        loop {
            let (estimate, index) = self.frontier.pop(self.best)?;
            let index = index as usize;
            // Merging a cheaper way into a node leaves its earlier entry behind.
            let is_current = || B::CHEAP || estimate == self.nodes[index].estimate();
            if estimate < self.best && is_current() && (!B::CHEAP || self.claim(index, task.game)) {
                let Node { state, spent, .. } = self.nodes[index];
                if state != State::sorted() {
                    return Some((Child { state, spent }, self.id(index)));
                }
                (self.goal, self.best) = (Some(index), spent);
            }
        }
    }

    fn id(&self, index: usize) -> NodeId {
        (index * self.shards + self.index) as NodeId
    }
}

/// The cost of the sorted burrow and its node, if the search reached it.
pub(super) fn goal<L: Layout, F: Frontier>(shards: &[Shard<L, F>]) -> Option<(Cost, NodeId)> {
    let goal = |shard: &Shard<L, F>| shard.goal.map(|at| (shard.nodes[at].spent, shard.id(at)));
    shards.iter().filter_map(goal).min()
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
