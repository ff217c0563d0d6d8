//! A share of the positions of a search: the cheapest known way to each, and which to expand next.
//!
//! Many ways lead to one position. Each is looked up as it arrives, so that the position's bound
//! is worked out only once.

use std::collections::BinaryHeap;

use super::bound::{Bound, DEAD};
use super::seen::Seen;
use crate::Stopped;
use crate::amphipod::search::game::{Child, Cost, Game, Path};
use crate::amphipod::search::state::State;
use crate::limits::memory::{Account, Claim, with_capacity};

/// A node's index in its shard, times the number of shards, plus the index of its shard.
type NodeId = u32;

/// The parent of the start.
const NO_PARENT: NodeId = NodeId::MAX;
/// The most nodes in all the shards together, which is what [`NodeId`] and [`Seen`] can number.
const MAX_NODES: u64 = 1 << 31;
/// The nodes whose cache misses are overlapped.
const PREFETCHED: usize = 64;

/// A way to a position.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) state: State,
    pub(super) spent: Cost,
    /// The position's bound, once a shard has taken it in.
    pub(super) least: u32,
    pub(super) parent: NodeId,
}

impl Node {
    pub(super) fn start(game: &Game) -> Self {
        Self { state: game.send_home(game.start, |_| ()), spent: 0, least: 0, parent: NO_PARENT }
    }
}

/// An estimate above a node's index, in one word that is greatest for the least estimate. Among
/// equals the latest comes first, as it is nearest the goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Queued(u64);

impl Queued {
    /// An estimate that is too large is cut down, which only brings its turn forward.
    #[inline]
    fn new(node: &Node, index: usize) -> Self {
        let estimate = (node.spent + Cost::from(node.least)).min(u32::MAX.into());
        Self(!estimate << 32 | index as u64)
    }
}

/// Aligned, so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct Shard<'a> {
    nodes: Vec<Node>,
    seen: Seen,
    frontier: BinaryHeap<Queued>,
    /// The node of the sorted burrow, once its turn has come.
    goal: Option<usize>,
    index: usize,
    shards: usize,
    memory: Claim<'a>,
}

impl<'a> Shard<'a> {
    /// Shard `index` of so many.
    pub(super) fn new(index: usize, shards: usize, account: &'a Account) -> Result<Self, Stopped> {
        let (nodes, seen, frontier) = Default::default();
        Ok(Self { nodes, seen, frontier, goal: None, index, shards, memory: account.claim(0)? })
    }

    pub(super) fn index(&self) -> usize {
        self.index
    }

    /// The number of nodes.
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The cost of the best game that this shard knows.
    pub(super) fn goal_cost(&self) -> Cost {
        self.goal.map_or(Cost::MAX, |goal| self.nodes[goal].spent)
    }

    /// Makes room for so many nodes in all.
    pub(super) fn make_room(&mut self, nodes: usize) -> Result<(), Stopped> {
        if nodes <= self.seen.capacity() {
            return Ok(());
        }
        let nodes = nodes.next_power_of_two();
        let bytes_each = size_of::<Node>() + size_of::<Queued>() + Seen::BYTES_PER_NODE;
        if nodes as u64 * self.shards as u64 > MAX_NODES {
            return Err(Stopped::IndexFull { what: "positions", most: MAX_NODES });
        }
        self.memory.resize(nodes as u64 * bytes_each as u64)?;
        // A fresh vector gets huge pages, where a grown one would not.
        let old = std::mem::replace(&mut self.nodes, with_capacity(nodes)?);
        self.nodes.extend(old);
        self.seen.grow(nodes)
    }

    /// Takes in nodes that there is [room](Self::make_room) for.
    #[inline(always)]
    pub(super) fn take_in(&mut self, nodes: &[Node], bound: &Bound<'_>) -> Result<(), Stopped> {
        let needed = ((self.frontier.len() + nodes.len()) * size_of::<Queued>()) as u64;
        self.frontier.try_reserve(nodes.len()).map_err(|_| Stopped::OutOfMemory { needed })?;
        for nodes in nodes.chunks(PREFETCHED) {
            self.prefetch(nodes);
            for &node in nodes {
                self.merge(node, bound);
            }
        }
        Ok(())
    }

    /// Reads what these nodes will need, in loops so short that the cache misses overlap.
    #[inline(always)]
    fn prefetch(&self, nodes: &[Node]) {
        let mut guesses = [0; PREFETCHED];
        for (guess, node) in guesses.iter_mut().zip(nodes) {
            *guess = self.seen.guess(node.state.hash()).unwrap_or(0);
        }
        let spent = |&guess: &usize| self.nodes.get(guess).map_or(0, |node| node.spent);
        std::hint::black_box(guesses[..nodes.len()].iter().map(spent).sum::<Cost>());
    }

    /// Queues a position, unless it is dead or a way to it that is no dearer is known.
    #[inline(always)]
    fn merge(&mut self, mut node: Node, bound: &Bound<'_>) {
        let hash = node.state.hash();
        let index = match self.seen.find(hash, |known| self.nodes[known].state == node.state) {
            (_, Some(known)) if self.nodes[known].spent <= node.spent => return,
            (_, Some(known)) => {
                node.least = self.nodes[known].least;
                self.nodes[known] = node;
                known
            }
            (at, None) => {
                node.least = bound.least(node.state);
                self.seen.set(at, hash, self.nodes.len());
                self.nodes.push(node);
                self.nodes.len() - 1
            }
        };
        if node.least != DEAD {
            self.frontier.push(Queued::new(&node, index));
        }
    }

    /// The most promising position, if it might lead to a game that costs less than `best`.
    #[inline(always)]
    pub(super) fn next(&mut self, best: Cost) -> Option<(Child, NodeId)> {
        loop {
            let queued = self.frontier.pop()?;
            let (estimate, index) = (!queued.0 >> 32, queued.0 as u32);
            let node = &self.nodes[index as usize];
            if estimate >= best.min(self.goal_cost()) {
                return None;
            } else if node.state == State::SORTED {
                self.goal = Some(index as usize);
            // Merging a cheaper way into a node leaves its earlier entry behind.
            } else if queued == Queued::new(node, index as usize) {
                let id = index * self.shards as NodeId + self.index as NodeId;
                return Some((Child { state: node.state, spent: node.spent }, id));
            }
        }
    }
}

/// The best game in the shards of a finished search.
pub(super) fn found(shards: &[Shard<'_>]) -> Option<Path> {
    let goal = shards.iter().find_map(|shard| Some(&shard.nodes[shard.goal?]))?;
    let parent = |node: &&Node| {
        let id = (node.parent != NO_PARENT).then_some(node.parent as usize)?;
        Some(&shards[id % shards.len()].nodes[id / shards.len()])
    };
    let states = std::iter::successors(Some(goal), parent).map(|node| node.state).collect();
    Some(Path { cost: goal.spent, states })
}
