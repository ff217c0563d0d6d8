//! A* for the puzzle's hallway over rooms up to four deep. These searches are too short for threads,
//! and a first run waits longer for fresh pages than for the search, so all of it is small.
//!
//! It expands a few [`position`]s at a time, until their children fill a vector for the [`bound`].
//! That makes a bound cheaper than a look-up, so every live child joins the [`frontier`] as it is.
//! Sending its amphipods home and looking it up wait for its turn, which for many never comes.

pub(super) mod bound;
mod frontier;
pub(super) mod position;

use fearless_simd::prelude::*;

use self::bound::{Bound, MAX_LANES};
use self::frontier::{Frontier, NO_NODE, NodeId};
use self::position::{MAX_DEPTH, Moves, Position, ROOMS, STOPS};
use super::game::{Game, Path};
use super::state::members;
use crate::amphipod::Burrow;
use crate::{Control, Stopped};

/// No position has more children than this: one for each room and stop.
const MAX_CHILDREN: usize = (ROOMS * STOPS).next_power_of_two();
/// Progress is reported once in so many expansions.
const REPORT_EVERY: usize = 1024;
/// The nodes to make room for at first.
const FIRST_NODES: usize = 512;
/// The slots of [`Search::seen`].
const SEEN: usize = 2048;

/// Whether this search can take a burrow.
#[inline]
pub(super) fn fits(burrow: &Burrow) -> bool {
    burrow.has_puzzle_hallway() && burrow.depth() <= MAX_DEPTH
}

/// Searches to the end, and gives a best game if there is one. Its positions are listed only
/// `with_states`. The outer `None` means that the search needs more nodes than it can number.
#[inline(always)]
pub(super) fn search<S: Simd>(
    simd: S,
    game: &Game,
    with_states: bool,
    control: &Control<'_>,
) -> Result<Option<Option<Path>>, Stopped> {
    let (account, moves) = (control.account(), Moves::new(game));
    let mut bound: Bound = bytemuck::Zeroable::zeroed();
    bound.fill(simd, game);
    let (mut heads, mut seen) = ([NO_NODE; _], [0; _]);
    let mut frontier = Frontier::new(&mut heads, &account)?;
    frontier.make_room(FIRST_NODES)?;
    frontier.push(Position::of(game.start), (0, NO_NODE), 0);
    let mut search = Search { frontier, seen: &mut seen, goal: NO_NODE, best: u16::MAX };

    // A batch of more than one vector would make no bound cheaper, and would expand more positions
    // out of turn. But it must not be so small that the children left over pile up.
    let batch = S::u8s::LEN.max(MAX_CHILDREN);
    // The children that wait for the bound, with what each has spent and its parent. There is room
    // for a batch, and for those of one more position.
    let (mut children, mut origins) = ([Position::SORTED; 2 * MAX_LANES], [(0, 0); 2 * MAX_LANES]);
    let (mut len, mut expanded) = (0, 0);
    loop {
        // The batches double in size, which wastes little in a short search.
        let before = expanded;
        while len < batch && expanded <= 2 * before {
            let Some((position, spent, id)) = search.next(&moves) else { break };
            expanded += 1;
            moves.children(
                position,
                #[inline(always)]
                |child, cost| {
                    (children[len], origins[len]) = (child, (spent + cost, id));
                    len += 1;
                },
            );
        }
        if len == 0 && expanded == before {
            return Ok(Some(search.path(with_states)));
        } else if !search.frontier.make_room(batch)? {
            return Ok(None);
        } else if expanded / REPORT_EVERY > before / REPORT_EVERY {
            control.report(expanded as u64, None)?;
        }
        let count = len.min(batch);
        let bounds = bound.of(simd, children.first_chunk().expect("it holds two vectors"), count);
        for lane in members(bounds.live) {
            search.frontier.push(children[lane], origins[lane], bounds.least[lane]);
        }
        children.copy_within(batch..batch + MAX_CHILDREN, 0);
        origins.copy_within(batch..batch + MAX_CHILDREN, 0);
        len -= count;
    }
}

struct Search<'a> {
    frontier: Frontier<'a>,
    /// By hash, the node that was expanded last. A position that is forgotten is only expanded
    /// again, and the search still ends, since every move takes an amphipod out of a room.
    seen: &'a mut [NodeId; SEEN],
    /// The node and the cost of the best game known.
    goal: NodeId,
    best: u16,
}

impl Search<'_> {
    /// The next position that might lead to a better game than the best known, with what it has
    /// spent and its node.
    #[inline(always)]
    fn next(&mut self, moves: &Moves) -> Option<(Position, u16, NodeId)> {
        loop {
            let id = self.frontier.pop(self.best)?;
            let node = &mut self.frontier.nodes[usize::from(id)];
            if node.estimate >= self.best {
                continue;
            }
            node.position = moves.send_home(node.position);
            let (position, spent) = (node.position, node.spent);
            if position == Position::SORTED {
                (self.goal, self.best) = (id, spent);
                continue;
            }
            // A fresh slot names the start, which no other node can equal.
            let slot = &mut self.seen[(position.hash() >> (u64::BITS - SEEN.ilog2())) as usize];
            let known = &self.frontier.nodes[usize::from(*slot)];
            if known.position != position || spent < known.spent || id == 0 {
                *slot = id;
                return Some((position, spent, id));
            }
        }
    }

    #[inline(always)]
    fn path(&self, with_states: bool) -> Option<Path> {
        let node = |id: NodeId| self.frontier.nodes.get(usize::from(id));
        let nodes = std::iter::successors(Some(node(self.goal)?), |last| node(last.parent));
        let states =
            if with_states { nodes.map(|node| node.position.state()).collect() } else { vec![] };
        Some(Path { cost: self.best.into(), states })
    }
}
