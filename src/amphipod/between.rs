//! Finds the cheapest moves from one position to any other: A* over the legal moves.
//!
//! The pruned [`search`](super::search) cannot serve, since its rules hold only for sorting.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::{Entry, HashMap};

use super::{Attempt, Burrow, Error, Move, Pod, Search};
use crate::Control;

/// What one position takes in the map and in the heap, with room for each to grow.
const BYTES_PER_POSITION: usize = 3 * (size_of::<Burrow>() + 2 * size_of::<Move>());

impl Attempt {
    /// Makes the cheapest legal moves that lead to `target`, and says whether any do.
    ///
    /// ```
    /// use leastway::Control;
    /// use leastway::amphipod::{Attempt, Burrow};
    ///
    /// let mut attempt = Attempt::new(&"#######\n#.....#\n##B#A##\n #####".parse()?);
    /// let later: Burrow = "#######\n#..A..#\n##B#.##\n #####".parse()?;
    /// assert!(attempt.play_to(&later, Control::new())?);
    /// assert_eq!(attempt.moves()[0].to_string(), "B-2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the search passes the memory limit or is cancelled.
    pub fn play_to(&mut self, target: &Burrow, control: Control<'_>) -> Result<bool, Error> {
        let start = self.burrow();
        let walls = |burrow: &Burrow| (burrow.hallway_len(), burrow.depth());
        let moves = if walls(start) != walls(target) || start.doors() != target.doors() {
            None
        } else if target.is_sorted() {
            let (solution, moves) = Search::new(start).control(control).moves()?;
            solution.energy.map(|_| moves)
        } else {
            cheapest(start, target, control)?
        };
        for (from, to) in moves.iter().flatten().map(Move::spots) {
            self.play(from, to).expect("both searches keep the rules");
        }
        Ok(moves.is_some())
    }
}

fn cheapest(
    start: &Burrow,
    target: &Burrow,
    control: Control<'_>,
) -> Result<Option<Vec<Move>>, Error> {
    // Each node is a move and the node before it. The start has neither.
    let mut nodes: Vec<Option<(Move, usize)>> = vec![None];
    // A way is judged by its energy, and then by its number of moves.
    let mut least_spent = HashMap::from([(start.clone(), (0, 0))]);
    let mut frontier = BinaryHeap::from([(Reverse((0, 0)), 0)]);
    let account = control.account();
    let (mut memory, mut expanded) = (account.claim(0)?, 0);
    while let Some((_, node)) = frontier.pop() {
        let back = std::iter::successors(nodes[node], |&(_, before)| nodes[before]);
        let mut moves: Vec<_> = back.map(|(step, _)| step).collect();
        moves.reverse();
        let mut burrow = start.clone();
        moves.iter().for_each(|step| burrow.shift(step.from, step.to));
        let spent: u64 = moves.iter().map(|step| step.energy).sum();
        if burrow == *target {
            return Ok(Some(moves));
        } else if (spent, moves.len()) > least_spent[&burrow] {
            continue;
        }
        for step in burrow.legal_moves() {
            let (mut child, spent) = (burrow.clone(), spent + step.energy);
            child.shift(step.from, step.to);
            let Some(least) = bound(&child, target) else { continue };
            let count = moves.len() + 1;
            match least_spent.entry(child) {
                Entry::Occupied(known) if *known.get() <= (spent, count) => continue,
                entry => entry.insert_entry((spent, count)),
            };
            frontier.push((Reverse((spent + least, count)), nodes.len()));
            nodes.push(Some((step, node)));
        }
        expanded += 1;
        memory.resize((nodes.len() * BYTES_PER_POSITION) as u64)?;
        control.report(expanded, None)?;
    }
    Ok(None)
}

/// No more than the energy that leads to `target`, or `None` if plainly no moves do.
///
/// Cut the burrow between any two cells. If one side has too many of a kind, so many must cross.
fn bound(burrow: &Burrow, target: &Burrow) -> Option<u64> {
    let mut energy = 0;
    let mut cut = |surplus: &mut [i64; Burrow::MAX_ROOMS], now: Option<Pod>, then: Option<Pod>| {
        now.iter().for_each(|pod| surplus[pod.room()] += 1);
        then.iter().for_each(|pod| surplus[pod.room()] -= 1);
        energy += surplus.iter().rev().fold(0, |sum, count| 10 * sum + count.unsigned_abs());
    };
    let mut to_the_left = [0; _];
    for column in 0..burrow.hallway_len() {
        if let Some(room) = burrow.room_at(column) {
            let cells = || burrow.room(room).iter().zip(target.room(room)).rev();
            // Nobody enters a room that holds a stranger, so such a room can only have been emptied.
            let has_stranger = target.room(room).iter().flatten().any(|pod| pod.room() != room);
            if has_stranger && cells().any(|(now, then)| then.is_some() && now != then) {
                return None;
            }
            let mut below = [0; _];
            cells().for_each(|(&now, &then)| cut(&mut below, now, then));
            to_the_left.iter_mut().zip(below).for_each(|(left, below)| *left += below);
        }
        cut(&mut to_the_left, burrow.hallway()[column], target.hallway()[column]);
    }
    Some(energy)
}
