//! Seeded burrows.

use super::SizeError;
use super::rng::Rng;
use crate::amphipod::{Burrow, Place, Pod};

/// A burrow with its amphipods shuffled among the rooms, and `ends` cells at each end of its empty
/// hallway. The puzzle has 4 rooms, depth 2 and ends of 2. Deep burrows with short ends are mostly
/// unsolvable.
///
/// ```
/// let diagram = leastway::generate::burrow(4, 2, 2, 1)?;
/// assert!(leastway::amphipod::Burrow::parse(diagram)?.is_puzzle_start());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If there are no rooms, they have no depth, or the shape is past the limits of [`Burrow`].
pub fn burrow(rooms: usize, depth: usize, ends: usize, seed: u64) -> Result<String, SizeError> {
    if !(1..=Burrow::MAX_ROOMS).contains(&rooms) {
        return Err(SizeError::new(format!("a burrow has 1 to {} rooms", Burrow::MAX_ROOMS)));
    }
    if !(1..=Burrow::MAX_DEPTH).contains(&depth) {
        return Err(SizeError::new(format!("a burrow is 1 to {} deep", Burrow::MAX_DEPTH)));
    }
    let longest = (Burrow::MAX_STOPS - (rooms - 1)) / 2;
    if ends > longest {
        let message = format!("with {rooms} rooms, a hallway's ends have at most {longest} cells");
        return Err(SizeError::new(message));
    }
    let doors: Vec<_> = (0..rooms).map(|room| ends + 2 * room).collect();
    let mut pods: Vec<_> = (0..rooms * depth).map(|index| Pod::of_room(index % rooms)).collect();
    Rng::new(seed).shuffle(&mut pods);
    let mut burrow = Burrow::empty(2 * (ends + rooms) - 1, &doors, depth);
    for (index, pod) in pods.into_iter().enumerate() {
        burrow.set(Place::new(1 + index / rooms, doors[index % rooms]), Some(pod));
    }
    Ok(format!("{burrow}\n"))
}
