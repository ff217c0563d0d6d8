//! A* for the puzzle's hallway over rooms up to four deep. These searches are too short for threads.
//!
//! It expands a few positions at a time, until their children fill a vector for the [`bound`].
//! That makes a bound cheaper than a look-up, so every live child joins the [`frontier`] as it is.
//! Sending its amphipods home and looking it up wait for its turn, which for many never comes.

pub(super) mod bound;
mod frontier;

use fearless_simd::Simd;

use self::bound::{Bound, MAX_LANES};
use self::frontier::{Frontier, NO_NODE, NodeId};
use super::game::{Child, Game, Path};
use super::seen::Seen;
use super::state::{Puzzle, State, members};
use crate::amphipod::Burrow;
use crate::memory::Claim;
use crate::{Control, Stopped};

/// Progress is reported once in so many expansions.
const REPORT_EVERY: u64 = 1024;
/// A batch expands one position, and one more for every so many before. That fills the vectors in
/// a long search, and wastes little in a short one.
const GROWTH: u64 = 3;
/// One vector's worth of children, and those of one more position.
const BATCH: usize = MAX_LANES + Game::<Puzzle>::MAX_CHILDREN;

/// Whether this search can take a burrow.
pub(super) fn fits(burrow: &Burrow) -> bool {
    burrow.has_puzzle_hallway() && burrow.depth() <= bound::MAX_DEPTH
}

/// Searches to the end, and gives a best game if there is one.
#[inline(always)]
pub(super) fn search(
    simd: impl Simd,
    game: &Game<Puzzle>,
    control: &Control<'_>,
) -> Result<Option<Path<Puzzle>>, Stopped> {
    let (account, bound) = (control.account(), Bound::new(simd, game));
    let mut search = Search {
        game,
        frontier: Frontier::new(&account)?,
        seen: Seen::default(),
        seen_memory: account.claim(0)?,
        goal: NO_NODE,
        best: u32::MAX,
    };
    let is_small = (0..4).all(|room| game.start.leaving(room) <= 2);
    let (nodes, seen) = if is_small { (256, 128) } else { (2048, 2048) };
    search.make_room(nodes, seen)?;
    search.frontier.push(game.start, 0, 0, NO_NODE);

    let mut batch = Batch { states: [State::sorted(); _], origins: [(0, 0); _], len: 0 };
    let mut expanded = 0;
    loop {
        search.make_room(MAX_LANES, MAX_LANES)?;
        let more = search.fill(&mut batch, (1 + expanded / GROWTH).min(MAX_LANES as u64));
        if batch.len > 0 {
            batch.drain(simd, &bound, &mut search.frontier);
        } else if more == 0 {
            return Ok(search.path());
        }
        expanded += more;
        if expanded % REPORT_EVERY < more {
            control.report(expanded, None)?;
        }
    }
}

struct Search<'a> {
    game: &'a Game<Puzzle>,
    frontier: Frontier<'a>,
    /// The cheapest node of each position that was expanded.
    seen: Seen,
    seen_memory: Claim<'a>,
    /// The node and the cost of the best game known.
    goal: NodeId,
    best: u32,
}

/// The children that wait for the bound.
struct Batch {
    states: [State<Puzzle>; BATCH],
    /// What each has spent, and its parent.
    origins: [(u32, NodeId); BATCH],
    len: usize,
}

impl Search<'_> {
    /// Makes room for so many more nodes, and so many more positions seen.
    #[inline(always)]
    fn make_room(&mut self, nodes: usize, seen: usize) -> Result<(), Stopped> {
        let seen = self.seen.len() + seen;
        if seen > self.seen.capacity() {
            self.seen_memory.resize((seen.next_power_of_two() * Seen::BYTES_PER_NODE) as u64)?;
            self.seen.grow(seen.next_power_of_two())?;
        }
        self.frontier.make_room(nodes)
    }

    /// Expands up to `most` positions, until the batch fills a vector, and says how many.
    #[inline(always)]
    fn fill(&mut self, batch: &mut Batch, most: u64) -> u64 {
        let (mut len, mut expanded) = (batch.len, 0);
        while len < MAX_LANES && expanded < most {
            let Some((position, id)) = self.next() else { break };
            expanded += 1;
            self.game.children(
                position,
                #[inline(always)]
                |child| {
                    // Sixteen detours of at most nine steps at 1,000 fit easily.
                    (batch.states[len], batch.origins[len]) =
                        (child.state, (child.spent as u32, id));
                    len += 1;
                },
            );
        }
        batch.len = len;
        expanded
    }

    /// The next position that might lead to a better game than the best known.
    #[inline(always)]
    fn next(&mut self) -> Option<(Child<Puzzle>, NodeId)> {
        loop {
            let id = self.frontier.pop(self.best)?;
            let nodes = &mut self.frontier.nodes;
            let node = &mut nodes[id as usize];
            if node.estimate >= self.best {
                continue;
            }
            node.state = self.game.send_home(node.state, |_| ());
            let (state, spent) = (node.state, node.spent);
            if state == State::sorted() {
                (self.goal, self.best) = (id, spent);
                continue;
            }
            let (at, known) = self.seen.find(state.hash(), |known| nodes[known].state == state);
            if known.is_none_or(|known| spent < nodes[known].spent) {
                self.seen.set(at, state.hash(), id as usize);
                return Some((Child { state, spent: spent.into() }, id));
            }
        }
    }

    fn path(&self) -> Option<Path<Puzzle>> {
        let node = |id: NodeId| self.frontier.nodes.get(id as usize);
        let nodes = std::iter::successors(Some(node(self.goal)?), |last| node(last.parent));
        Some(Path { cost: self.best.into(), states: nodes.map(|node| node.state).collect() })
    }
}

impl Batch {
    /// Takes out up to [`MAX_LANES`] children, and queues each that is not dead.
    #[inline(always)]
    fn drain(&mut self, simd: impl Simd, bound: &Bound, frontier: &mut Frontier<'_>) {
        let count = self.len.min(MAX_LANES);
        let bounds = bound.of(simd, self.states.first_chunk().expect("BATCH is larger"), count);
        for lane in members(bounds.live) {
            let (spent, parent) = self.origins[lane];
            frontier.push(self.states[lane], spent, spent + u32::from(bounds.least[lane]), parent);
        }
        self.states.copy_within(count..self.len, 0);
        self.origins.copy_within(count..self.len, 0);
        self.len -= count;
    }
}
