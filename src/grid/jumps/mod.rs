//! Jump point search (Harabor and Grastien), for one cost, eight neighbours and no corner cutting.
//!
//! Of all the equally short routes, one takes each diagonal step as early as it can. That route
//! turns off a straight line only just past the corner of a wall, at a *jump point*:
//!
//! ```text
//!      # # # a b       Coming from the left, only at x can a best route turn up to a, or
//!      . . . x .       diagonally to b. Anywhere else, an earlier diagonal is as short.
//! ```
//!
//! So this is A* between jump points. It walks each diagonal, and queues only what the straight
//! jumps from it find. `planes.rs` makes those jumps, and `ring.rs` is the queue.

mod planes;
mod ring;

pub(crate) use planes::Planes;
use planes::{FORWARD, Word};
use ring::{NONE, RING, Ring};

use super::{Rules, Spot};
use crate::limits::memory::Claim;
use crate::limits::pages::Pages;
use crate::simd::{Cpu, with_vectors};
use crate::{Control, Stopped};

/// The lengths of the two steps, as whole numbers. Their ratio is a convergent of √2, so no fraction
/// with a lesser denominator lies between the two. Routes of fewer than `STRAIGHT` steps therefore
/// compare exactly as their true lengths do, and their totals are below 2⁶².
const STRAIGHT: u64 = 1_311_738_121;
const DIAGONAL: u64 = 1_855_077_841;
const MOST_CELLS: u64 = 1 << 30;

/// A diagonal is put off once it has taken this many steps that do not lead straight towards the
/// goal, so that open ground far from the route is not scanned.
const PUT_OFF_AFTER: usize = 24;
const NODES_PER_REPORT: usize = 1 << 16;

/// How a node was reached. The values below 4 are straight, as in [`FORWARD`]. The next four are the
/// diagonals between each of those and the one after it.
const SLANTED: u8 = 4;
const START: u8 = 8;
const GOAL: u8 = 9;

/// One way to a cell. A better way is a new node.
#[derive(Clone, Copy)]
struct Node {
    distance: u64,
    row: u32,
    column: u32,
    parent: u32,
    /// The next node in its bucket.
    next: u32,
    way: u8,
}

impl Node {
    fn spot(&self) -> Spot {
        (self.row as usize, self.column as usize)
    }
}

/// The memory of a search, which the next can use again.
#[derive(Default)]
pub(crate) struct Jumps {
    nodes: Vec<Node>,
    ring: Option<Box<Ring>>,
    /// For each cell, `base` plus the number of its best node. Older searches left lesser values.
    slots: Option<Pages<u32>>,
    base: u32,
    /// The node of the goal, or `NONE`.
    arrival: u32,
}

/// What one search must find.
#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub(crate) starts: &'a [Spot],
    pub(crate) goal: Spot,
    /// No route longer than this many straight steps is wanted.
    pub(crate) longest: f64,
}

impl Jumps {
    /// What keeps this method from a map of this `size` under these `rules`, if anything does.
    pub(crate) fn objection(
        (rows, columns): (usize, usize),
        rules: &Rules,
    ) -> Option<&'static str> {
        Some(match *rules {
            Rules { diagonals: false, .. } => "it needs 8 neighbours",
            Rules { cuts_corners: true, .. } => "it needs corner cutting to be off",
            Rules { height, width, .. } if height != width => "it needs square cells",
            Rules { diagonal, .. } if diagonal != Rules::eight().diagonal => {
                "it needs a diagonal of √2"
            }
            _ if rows as u64 * columns as u64 > MOST_CELLS => "it serves at most 2³⁰ cells",
            _ => return None,
        })
    }

    /// The bytes that a search holds before it has any nodes.
    pub(crate) fn bytes(size: (usize, usize)) -> u64 {
        Planes::bytes(size) + size.0 as u64 * size.1 as u64 * size_of::<u32>() as u64
    }

    /// Searches, and says whether the goal was reached. [`legs`](Self::legs) then gives the route.
    pub(crate) fn search(
        &mut self,
        planes: &Planes,
        trip: Trip<'_>,
        (cpu, control): (Cpu, &Control<'_>),
        claim: &mut Claim<'_>,
    ) -> Result<bool, Stopped> {
        let (rows, columns) = planes.size;
        let base = u64::from(self.base) + self.nodes.len() as u64;
        let slots = match self.slots.take() {
            Some(slots) if slots.len() == rows * columns && base < 1 << 31 => (slots, base as u32),
            _ => (Pages::zeroed(rows * columns)?, 1),
        };
        self.base = slots.1;
        self.nodes.clear();
        let ring = self.ring.get_or_insert_default();
        ring.clear();
        // A jump crosses the map at most once, and raises the key by at most twice its length.
        let widest = 2 * rows.max(columns) as u64 * DIAGONAL / (RING as u64 - 66);
        let mut search = Search {
            planes,
            words: planes.words(),
            nodes: &mut self.nodes,
            ring,
            slots: self.slots.insert(slots.0),
            base: self.base,
            columns,
            goal: trip.goal,
            goal_bits: [0, 1, 2, 3].map(|direction| planes.frame(direction).bit(trip.goal)),
            shift: widest.max(STRAIGHT).ilog2() + 1,
            // This leaves room for any rounding in the caller's limit. The cast saturates.
            bound: (trip.longest * 1.000_001 * STRAIGHT as f64 + 1.0) as u64,
            arrival: NONE,
        };
        let outcome = with_vectors!(cpu, _simd => search.run(trip.starts, control, claim));
        self.arrival = search.arrival;
        outcome.map(|()| self.arrival != NONE)
    }

    /// The route from the goal back to a start, as each straight or diagonal run's step and length.
    pub(crate) fn legs(&self) -> impl Iterator<Item = ((isize, isize), usize)> {
        let parent = |node: &&Node| self.nodes.get(node.parent as usize);
        let nodes = std::iter::successors(self.nodes.get(self.arrival as usize), parent);
        nodes.flat_map(move |node| {
            let (from, to) = (node.spot(), parent(&node).unwrap_or(node).spot());
            let (down, across) = (to.0 as isize - from.0 as isize, to.1 as isize - from.1 as isize);
            let (slanted, step) = (down.abs().min(across.abs()), (down.signum(), across.signum()));
            let (down, across) = (down - slanted * step.0, across - slanted * step.1);
            let straight = ((down.signum(), across.signum()), (down + across).unsigned_abs());
            [straight, (step, slanted.unsigned_abs())]
        })
    }
}

struct Search<'a> {
    planes: &'a Planes,
    words: &'a [Word],
    nodes: &'a mut Vec<Node>,
    ring: &'a mut Ring,
    slots: &'a mut [u32],
    base: u32,
    columns: usize,
    goal: Spot,
    goal_bits: [usize; 4],
    /// A bucket holds the keys that agree above this bit.
    shift: u32,
    /// Only routes shorter than this are still wanted.
    bound: u64,
    arrival: u32,
}

/// A cell that a jump sets out from.
#[derive(Clone, Copy)]
struct Origin {
    spot: Spot,
    distance: u64,
    parent: u32,
}

impl Origin {
    #[inline(always)]
    fn moved(self, (down, across): (isize, isize), steps: usize, length: u64) -> Self {
        let row = self.spot.0.wrapping_add_signed(down * steps as isize);
        let spot = (row, self.spot.1.wrapping_add_signed(across * steps as isize));
        Self { spot, distance: self.distance + steps as u64 * length, ..self }
    }
}

impl Search<'_> {
    /// A node's key is its distance plus the length of an open way to the goal, and never falls along
    /// a route. A bucket is not sorted, so a cell may be reached again by a shorter way, and the
    /// search ends only at a bucket that lies wholly beyond the best route.
    #[inline(always)]
    fn run(
        &mut self,
        starts: &[Spot],
        control: &Control<'_>,
        claim: &mut Claim<'_>,
    ) -> Result<(), Stopped> {
        let mut bucket = u64::MAX;
        for &spot in starts {
            self.make_room(claim)?;
            self.reach(Origin { spot, distance: 0, parent: NONE }, START);
            bucket = bucket.min(self.estimate(spot) >> self.shift);
        }
        let mut next_report = NODES_PER_REPORT;
        while let Some((key, mut number)) = self.ring.take(bucket)
            && key << self.shift < self.bound
        {
            bucket = key;
            while let Some(&node) = self.nodes.get(number as usize) {
                self.make_room(claim)?;
                self.expand(number, node);
                number = node.next;
            }
            if self.nodes.len() >= next_report {
                next_report += NODES_PER_REPORT;
                control.report(self.nodes.len() as u64, None)?;
            }
        }
        Ok(())
    }

    /// Makes room for all the nodes that one expansion can add: at most two for each diagonal step.
    #[inline(always)]
    fn make_room(&mut self, claim: &mut Claim<'_>) -> Result<(), Stopped> {
        let most = 8 * self.planes.size.0.min(self.columns) + 16;
        if self.nodes.capacity() - self.nodes.len() >= most {
            Ok(())
        } else {
            grow(self.nodes, most, claim)
        }
    }

    #[inline(always)]
    fn expand(&mut self, number: u32, node: Node) {
        let (spot, way) = (node.spot(), usize::from(node.way));
        let from = Origin { spot, distance: node.distance, parent: number };
        // One bit for each direction to jump in, as a way is numbered.
        let mut ways = 1u32 << way;
        if node.way < SLANTED {
            if self.slots[spot.0 * self.columns + spot.1] != self.base + number {
                return;
            }
            let frame = self.planes.frame(way);
            let (bit, side) = (frame.bit(spot), frame.offset(FORWARD[(way + 1) % 4]));
            let opens = |bit: usize| u32::from(self.is_open(bit) & !self.is_open(bit - 1));
            ways |= opens(bit.wrapping_add(side)) * (1 << ((way + 1) % 4) | 16 << way);
            ways |= opens(bit.wrapping_sub(side)) * (17 << ((way + 3) % 4));
        } else if node.way == START {
            ways = 0xff;
        }
        let (mut straight, mut slanted) = (ways % 16, ways / 16 % 16);
        while straight != 0 {
            let direction = straight.trailing_zeros() as usize;
            let bit = self.planes.frame(direction).bit(spot);
            if let Some(steps) = self.jump(bit, self.goal_bits[direction % 4]).0 {
                self.land(from, direction, steps);
            }
            straight &= straight - 1;
        }
        while slanted != 0 {
            self.walk_diagonal(from, slanted.trailing_zeros() as usize);
            slanted &= slanted - 1;
        }
    }

    #[inline(always)]
    fn is_open(&self, bit: usize) -> bool {
        self.words[bit / 64].is_open(bit)
    }

    /// The steps straight from `bit` to a jump point or to the `goal`, if one comes before a wall.
    /// It also says whether the first step is open.
    #[inline(always)]
    fn jump(&self, bit: usize, goal: usize) -> (Option<usize>, bool) {
        let (steps, is_open) = self.words[bit / 64].scan(bit);
        // No jump sets out from the goal, and one that lies behind is a long way ahead.
        let to_goal = goal.wrapping_sub(bit);
        ((is_open | (to_goal < steps)).then_some(steps.min(to_goal)), is_open | (steps > 1))
    }

    #[inline(always)]
    fn land(&mut self, from: Origin, direction: usize, steps: usize) {
        self.reach(from.moved(FORWARD[direction % 4], steps, STRAIGHT), direction as u8);
    }

    /// Walks the diagonal between `first` and the direction after it, and jumps both ways from
    /// each cell.
    #[inline(always)]
    fn walk_diagonal(&mut self, from: Origin, first: usize) {
        let directions = [first % 4, (first + 1) % 4];
        let ([a, b], frames) =
            (directions.map(|i| FORWARD[i]), directions.map(|i| self.planes.frame(i)));
        let step = (a.0 + b.0, a.1 + b.1);
        let (mut bits, moves) =
            (frames.map(|frame| frame.bit(from.spot)), frames.map(|frame| frame.offset(step)));
        let goals = directions.map(|i| self.goal_bits[i]);
        let ahead = |goal: usize, at: usize, step: isize| (goal as isize - at as isize) * step;
        let towards =
            ahead(self.goal.0, from.spot.0, step.0).min(ahead(self.goal.1, from.spot.1, step.1));
        let most = towards.max(0) as usize + PUT_OFF_AFTER;

        let mut is_clear = self.is_open(bits[0] + 1) & self.is_open(bits[1] + 1);
        for taken in 1..=most {
            bits = [bits[0].wrapping_add(moves[0]), bits[1].wrapping_add(moves[1])];
            if !(is_clear & self.is_open(bits[0])) {
                return;
            } else if bits[0] == goals[0] {
                return self.reach(from.moved(step, taken, DIAGONAL), GOAL);
            }
            is_clear = true;
            for i in 0..2 {
                let (steps, is_open) = self.jump(bits[i], goals[i]);
                is_clear &= is_open;
                if let Some(steps) = steps {
                    self.land(from.moved(step, taken, DIAGONAL), directions[i], steps);
                }
            }
        }
        // It takes no slot, so the search finds just what it would have without the pause.
        let here = from.moved(step, most, DIAGONAL);
        self.queue(here, SLANTED + first as u8, here.distance + self.estimate(here.spot));
    }

    /// Queues a cell, unless it has been reached as cheaply.
    #[inline(always)]
    fn reach(&mut self, to: Origin, way: u8) {
        let cell = to.spot.0 * self.columns + to.spot.1;
        let known = self.nodes.get(self.slots[cell].wrapping_sub(self.base) as usize);
        let key = to.distance + self.estimate(to.spot);
        if known.is_some_and(|known| known.distance <= to.distance) || key >= self.bound {
            return;
        }
        self.slots[cell] = self.base + self.nodes.len() as u32;
        if to.spot == self.goal {
            (self.bound, self.arrival) = (key, self.nodes.len() as u32);
            return self.queue(to, GOAL, key);
        }
        self.queue(to, way, key);
    }

    #[inline(always)]
    fn queue(&mut self, Origin { spot, distance, parent }: Origin, way: u8, key: u64) {
        let next = self.ring.push(key >> self.shift, self.nodes.len() as u32);
        self.nodes.push(Node {
            distance,
            row: spot.0 as u32,
            column: spot.1 as u32,
            parent,
            next,
            way,
        });
    }

    #[inline(always)]
    fn estimate(&self, (row, column): Spot) -> u64 {
        let (down, across) =
            (row.abs_diff(self.goal.0) as u64, column.abs_diff(self.goal.1) as u64);
        down.max(across) * STRAIGHT + down.min(across) * (DIAGONAL - STRAIGHT)
    }
}

/// With fewer than 2³¹ nodes and a base below 2³¹, a slot cannot overflow.
#[cold]
fn grow(nodes: &mut Vec<Node>, least: usize, claim: &mut Claim<'_>) -> Result<(), Stopped> {
    let more = nodes.len() / 2 + 2 * least;
    if nodes.len() + more >= 1 << 31 {
        return Err(Stopped::IndexFull { what: "jump points", most: 1 << 31 });
    }
    let added = nodes.len() + more - nodes.capacity();
    claim.resize(claim.bytes() + added as u64 * size_of::<Node>() as u64)?;
    nodes.try_reserve_exact(more).map_err(|_| Stopped::OutOfMemory { needed: claim.bytes() })
}
