//! What a block search remembers between visits, and which block it visits next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::index::Index;
use super::place::{Edge, Place, STEP, Side, at, home};
use super::visit::{Interior, Visit};
use crate::Stopped;
use crate::grid::{Query, SIDE, Spot};
use crate::limits::memory::{self, Claim};

/// Rounding can make a key exceed the total of the route that it lies on, by one part in 2⁵³ for
/// each step. This factor covers routes of ten thousand million steps.
pub(super) const SLACK: f64 = 1.0 + 1.0 / (1 << 19) as f64;
/// The bytes of interiors that are kept for each queued block, and for so many more. Keeping less
/// makes too many visits start afresh, and more would take a field past nine bytes a cell.
const KEPT_PER_QUEUED: usize = 6 << 10;
const QUEUED_AT_LEAST: usize = 48;

/// A block that the search has reached, or whose edges it has.
struct Node {
    place: Place,
    /// The least key that has changed on its edges since its last visit, or infinity.
    key: f64,
    interior: Option<Interior>,
    /// Its cells that had a distance after its last visit. It is 0 until the first.
    reached: u16,
    /// Whether a thread is visiting it, or writing it out.
    is_busy: bool,
    /// Whether it is in [`Schedule::kept`].
    is_kept: bool,
}

/// A visit that a thread has taken on.
pub(super) struct Job {
    /// The block, the one below it and the one to its right.
    nodes: [usize; 3],
    pub(super) interior: Option<Interior>,
    /// A block that has not been visited for long, whose interior the thread must write out.
    pub(super) retired: Option<(Place, Interior)>,
    retired_node: Option<usize>,
    /// The block that is likely to be visited next.
    pub(super) next: Option<Place>,
}

/// The state of a block search. Threads take turns with it.
#[derive(Default)]
pub(super) struct Schedule {
    /// The rows and columns of blocks.
    size: (usize, usize),
    index: Index,
    nodes: Vec<Node>,
    /// Each node's top edge and left edge. The other two belong to the blocks below and to the right.
    edges: Vec<[Edge; 2]>,
    /// The bits of keys, with their nodes. An entry is stale unless its node still has that key.
    queue: BinaryHeap<(Reverse<u64>, usize)>,
    /// The nodes that have an interior, oldest first, and the bytes of those interiors.
    kept: VecDeque<usize>,
    kept_bytes: usize,
    /// Each goal and its number, after its home, in order.
    goals: Vec<(Place, (Spot, usize))>,
    pub(super) totals: Vec<f64>,
    /// The goals that must yet be reached before their totals set a limit.
    unreached_goals: usize,
    any_goal: bool,
    max_cost: f64,
    /// No key above this can lower a distance that is wanted.
    pub(super) limit: f64,
    /// The jobs that threads have taken and not finished.
    pub(super) under_way: usize,
    pub(super) reached: u64,
    pub(super) work: u64,
    /// The bytes that it has claimed.
    claimed: u64,
}

impl Schedule {
    /// Begins a search, in the memory of the last. Its interiors must have been [taken](Self::take_kept).
    pub(super) fn begin(
        &mut self,
        (rows, columns): (usize, usize),
        query: &Query<'_>,
        claim: &mut Claim<'_>,
    ) -> Result<(), Stopped> {
        self.size = (rows.div_ceil(STEP), columns.div_ceil(STEP));
        self.index.clear();
        self.nodes.clear();
        self.edges.clear();
        self.queue.clear();
        self.goals.clear();
        self.goals.extend(query.goals.iter().zip(0..).map(|(&goal, i)| (home(goal), (goal, i))));
        self.goals.sort_unstable();
        self.totals.clear();
        self.totals.resize(self.goals.len(), f64::INFINITY);
        (self.unreached_goals, self.any_goal) = (self.goals.len(), query.any_goal);
        (self.max_cost, self.limit) = (query.max_cost, query.max_cost);
        (self.kept_bytes, self.under_way, self.reached, self.work, self.claimed) = (0, 0, 0, 0, 0);

        for &start in query.starts {
            let node = self.node(home(start), claim)?;
            self.enqueue(node, 0.0);
        }
        Ok(())
    }

    /// Makes room for every block at once, for a search that will visit them all.
    pub(super) fn expect_all(&mut self, claim: &mut Claim<'_>) -> Result<(), Stopped> {
        let all = (self.size.0 + 1).saturating_mul(self.size.1 + 1);
        if self.nodes.capacity() < all {
            self.count_memory(all, claim)?;
            let (mut nodes, mut edges) = (memory::with_capacity(all)?, memory::with_capacity(all)?);
            nodes.append(&mut self.nodes);
            edges.append(&mut self.edges);
            (self.nodes, self.edges) = (nodes, edges);
        }
        Ok(())
    }

    pub(super) fn queued(&self) -> usize {
        self.queue.len()
    }

    /// No block that is queued has a lesser key. It is infinite if none is worth a visit.
    #[inline(always)]
    pub(super) fn least_key(&self) -> f64 {
        let key = self.queue.peek().map(|&(Reverse(key), _)| f64::from_bits(key));
        key.filter(|&key| key <= self.limit * SLACK).unwrap_or(f64::INFINITY)
    }

    pub(super) fn has_goal(&self, place: Place) -> bool {
        !at(&self.goals, place).is_empty()
    }

    /// Each [`Side`] of a block, where anything is known of it.
    #[inline(always)]
    pub(super) fn edges_of(&self, (row, column): Place) -> [Option<&Edge>; 4] {
        let edges = |place| self.index.get(place).map(|node| &self.edges[node]);
        let (this, below, right) =
            (edges((row, column)), edges((row + 1, column)), edges((row, column + 1)));
        [(this, 0), (below, 0), (this, 1), (right, 1)].map(|(edges, edge)| Some(&edges?[edge]))
    }

    /// Takes the block with the least key that `is_wanted` accepts, and puts its edges in `visit`.
    /// Gives `None` if no block is worth a visit now.
    #[inline(always)]
    pub(super) fn take(
        &mut self,
        visit: &mut Visit,
        claim: &mut Claim<'_>,
        is_wanted: impl Fn(&Self, Place) -> bool,
    ) -> Result<Option<Job>, Stopped> {
        let this = loop {
            let Some(&(Reverse(key), index)) = self.queue.peek() else { return Ok(None) };
            if f64::from_bits(key) > self.limit * SLACK {
                return Ok(None);
            }
            self.queue.pop();
            // A busy block keeps its key, and is queued again when it is released.
            if self.nodes[index].key.to_bits() == key && !self.nodes[index].is_busy {
                // A block that holds a start may have nothing on its edges yet.
                if key == 0 || is_wanted(self, self.nodes[index].place) {
                    break index;
                }
                self.nodes[index].key = f64::INFINITY;
            }
        };
        let (row, column) = self.nodes[this].place;
        let nodes =
            [this, self.node((row + 1, column), claim)?, self.node((row, column + 1), claim)?];
        visit.place = (row, column);
        for side in Side::ALL {
            visit.edges[side as usize] = *self.edge(nodes, side);
        }
        let node = &mut self.nodes[this];
        (node.key, node.is_busy) = (f64::INFINITY, true);
        let interior = node.interior.take();
        self.kept_bytes -= interior.as_ref().map_or(0, Interior::bytes);
        self.under_way += 1;

        // A block without an interior will want the memory of one.
        let retired_node = if interior.is_none() { self.retire() } else { None };
        let retired = retired_node.and_then(|index| {
            let node = &mut self.nodes[index];
            (node.is_busy, node.is_kept) = (true, false);
            Some((node.place, node.interior.take()?))
        });
        self.kept_bytes -= retired.as_ref().map_or(0, |(_, interior)| interior.bytes());
        let next = self.queue.peek().map(|&(_, index)| self.nodes[index].place);
        Ok(Some(Job { nodes, interior, retired, retired_node, next }))
    }

    /// The oldest block with an interior, once there are more than the front is likely to revisit.
    fn retire(&mut self) -> Option<usize> {
        if self.kept_bytes <= (QUEUED_AT_LEAST + self.queue.len()) * KEPT_PER_QUEUED {
            return None;
        }
        let oldest = self.kept.pop_front()?;
        if self.nodes[oldest].is_busy {
            self.kept.push_back(oldest);
            return None;
        }
        Some(oldest)
    }

    /// Stores what a visit found, and queues the neighbours whose edges it lowered.
    ///
    /// A corner lies on two edges. The blocks across those will pass it on to the fourth.
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        job: Job,
        visit: &Visit,
        interior: Interior,
        claim: &mut Claim<'_>,
    ) -> Result<(), Stopped> {
        for side in Side::ALL {
            let key = visit.keys[side as usize];
            if key == f64::INFINITY {
                continue;
            }
            // Another thread may have lowered this edge meanwhile.
            let (edge, new) = (self.edge(job.nodes, side), &visit.edges[side as usize]);
            for column in 0..SIDE {
                edge[column] = if new[column] < edge[column] { new[column] } else { edge[column] };
            }
            let (row, column) = visit.place;
            let neighbour = match side {
                Side::Top if row > 0 => self.node((row - 1, column), claim)?,
                Side::Left if column > 0 => self.node((row, column - 1), claim)?,
                Side::Bottom => job.nodes[1],
                Side::Right => job.nodes[2],
                _ => continue,
            };
            self.enqueue(neighbour, key);
        }
        self.note_goals(visit.place, &interior);

        let [this, ..] = job.nodes;
        let node = &mut self.nodes[this];
        self.reached += u64::from(
            visit.reached.saturating_sub(std::mem::replace(&mut node.reached, visit.reached)),
        );
        self.work += visit.work;
        self.kept_bytes += interior.bytes();
        node.interior = Some(interior);
        if !std::mem::replace(&mut node.is_kept, true) {
            self.kept.push_back(this);
        }
        for index in [this].into_iter().chain(job.retired_node) {
            self.nodes[index].is_busy = false;
            let key = std::mem::replace(&mut self.nodes[index].key, f64::INFINITY);
            self.enqueue(index, key);
        }
        self.under_way -= 1;
        self.count_memory(self.nodes.capacity(), claim)
    }

    fn note_goals(&mut self, place: Place, interior: &Interior) {
        let goals = at(&self.goals, place);
        for &(_, (goal, number)) in goals {
            let (old, new) = (self.totals[number], interior.distance(goal));
            self.unreached_goals -= usize::from(old.is_infinite() && new.is_finite());
            self.totals[number] = new.min(old);
            if self.any_goal {
                self.limit = self.limit.min(new);
            }
        }
        if !goals.is_empty() && self.unreached_goals == 0 && !self.any_goal {
            self.limit = self.totals.iter().copied().fold(0.0, f64::max).min(self.max_cost);
        }
    }

    fn enqueue(&mut self, index: usize, key: f64) {
        if key < self.nodes[index].key {
            self.nodes[index].key = key;
            self.queue.push((Reverse(key.to_bits()), index));
        }
    }

    #[inline(always)]
    fn edge(&mut self, [this, below, right]: [usize; 3], side: Side) -> &mut Edge {
        let (node, edge) = [(this, 0), (below, 0), (this, 1), (right, 1)][side as usize];
        &mut self.edges[node][edge]
    }

    /// The node of a block, which is made if need be. One just outside the raster only has edges.
    fn node(&mut self, place: Place, claim: &mut Claim<'_>) -> Result<usize, Stopped> {
        if let Some(index) = self.index.get(place) {
            return Ok(index);
        }
        if self.nodes.len() == self.nodes.capacity() {
            let more = 16 + self.nodes.len() / 4;
            self.count_memory(self.nodes.len() + more, claim)?;
            let refused = Stopped::OutOfMemory { needed: claim.bytes() };
            self.nodes
                .try_reserve_exact(more)
                .and(self.edges.try_reserve_exact(more))
                .map_err(|_| refused)?;
        }
        self.index.insert(place, self.nodes.len())?;
        self.edges.extend_from_slice(const { &[[[f64::INFINITY; SIDE]; 2]] });
        self.nodes.push(Node {
            place,
            key: f64::INFINITY,
            interior: None,
            reached: 0,
            is_busy: false,
            is_kept: false,
        });
        Ok(self.nodes.len() - 1)
    }

    fn count_memory(&mut self, nodes: usize, claim: &mut Claim<'_>) -> Result<(), Stopped> {
        let each = size_of::<Node>() + size_of::<[Edge; 2]>();
        let bytes = nodes as u64 * each as u64 + (self.index.bytes() + self.kept_bytes) as u64;
        if bytes != self.claimed {
            claim.resize(claim.bytes() - self.claimed + bytes)?;
            self.claimed = bytes;
        }
        Ok(())
    }

    /// The blocks that were never visited.
    pub(super) fn unvisited(&self) -> impl Iterator<Item = Place> {
        let places =
            (0..self.size.0).flat_map(|row| (0..self.size.1).map(move |column| (row, column)));
        places
            .filter(|&place| self.index.get(place).is_none_or(|node| self.nodes[node].reached == 0))
    }

    /// Takes the interiors that are still kept.
    pub(super) fn take_kept(&mut self) -> impl Iterator<Item = (Place, Interior)> {
        let nodes = &mut self.nodes;
        self.kept
            .drain(..)
            .filter_map(|index| Some((nodes[index].place, nodes[index].interior.take()?)))
    }

    /// Puts the edges of a block in `visit` after the search, unless it was never visited.
    /// Gives up its interior, if that is still kept.
    pub(super) fn recall(
        &mut self,
        (row, column): Place,
        visit: &mut Visit,
    ) -> Option<Option<Interior>> {
        let [this, below, right] = [(row, column), (row + 1, column), (row, column + 1)]
            .map(|place| self.index.get(place));
        let nodes = [this.filter(|&node| self.nodes[node].reached > 0)?, below?, right?];
        visit.place = (row, column);
        visit.edges = Side::ALL.map(|side| *self.edge(nodes, side));
        Some(self.nodes[nodes[0]].interior.take())
    }
}
