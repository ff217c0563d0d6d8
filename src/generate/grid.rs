//! Seeded Chiton grids.

use std::fmt;

use super::rng::Rng;
use super::{SizeError, room_for};

/// How a generated grid's risks are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GridKind {
    /// Like a real input: 1 and 9 are the most common, and the middle risks the least.
    #[default]
    Puzzle,
    /// Every risk equally likely.
    Uniform,
    /// A cheap corridor that snakes through dear ground, so that best routes often run leftwards.
    Winding,
}

impl GridKind {
    /// Every kind.
    pub const ALL: &'static [Self] = &[Self::Puzzle, Self::Uniform, Self::Winding];

    /// The name in lower case, such as `winding`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Puzzle => "puzzle",
            Self::Uniform => "uniform",
            Self::Winding => "winding",
        }
    }
}

impl fmt::Display for GridKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A grid of digits, one row a line.
///
/// ```
/// use leastway::chiton::Grid;
/// use leastway::generate::{GridKind, grid};
///
/// let text = grid(GridKind::Uniform, 20, 30, 7)?;
/// assert_eq!(Grid::parse(text)?.columns(), 30);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// No cells, more than a billion, or more than memory holds.
pub fn grid(kind: GridKind, rows: usize, columns: usize, seed: u64) -> Result<String, SizeError> {
    let (mut text, mut rng) = (room_for(rows, columns, 1)?, Rng::new(seed));
    // Real inputs lean either low or high.
    let weights = if seed % 2 == 1 {
        [23, 13, 11, 9, 8, 7, 8, 8, 13]
    } else {
        [9, 7, 6, 7, 8, 9, 11, 17, 26]
    };
    let urn: Vec<u8> =
        (1..).zip(weights).flat_map(|(risk, weight)| [risk].repeat(weight)).collect();
    for row in 0..rows {
        text.extend((0..columns).map(|column| {
            b'0' + match kind {
                GridKind::Puzzle => urn[rng.below(urn.len())],
                GridKind::Uniform => 1 + rng.below(9) as u8,
                GridKind::Winding if on_corridor(row, column, rows, columns) => 1,
                GridKind::Winding => 8 + rng.below(2) as u8,
            }
        }));
        text.push(b'\n');
    }
    Ok(String::from_utf8(text).expect("digits are ASCII"))
}

/// The corridor swings right and left on its way down, and then runs along the last row. Its lanes
/// are a third of their length apart, which makes following it cheaper than cutting across.
fn on_corridor(row: usize, column: usize, rows: usize, columns: usize) -> bool {
    let swing = (columns - 1).min(rows / 2);
    let gap = swing / 3 + 2;
    let turn = if (row / gap).is_multiple_of(2) { swing } else { 0 };
    row.is_multiple_of(gap) && column <= swing || column == turn || row == rows - 1
}
