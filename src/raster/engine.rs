//! The engines that a search can be asked to use.

use std::fmt;

/// A method of search. All are exact. All but `Jumps` also round alike, to the last bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// `Jumps` where that serves, and otherwise `Blocks`, which hands over to `Bucket` where that is
    /// faster, as in a narrow maze.
    #[default]
    Auto,
    /// Vector passes over small squares of the raster, nearest first.
    Blocks,
    /// Dijkstra's search with a ring of buckets. It hands over to `Radix` unless the costs fit
    /// bytes and any diagonal is from 1 to 2 long.
    Bucket,
    /// Dijkstra's search with a radix heap.
    Radix,
    /// Jump point search, for routes with one cost, eight neighbours and no corner cutting. It sums
    /// a route leg by leg, so its totals agree with the others' to rounding.
    Jumps,
}

impl Engine {
    /// Every engine.
    pub const ALL: &'static [Self] =
        &[Self::Auto, Self::Blocks, Self::Bucket, Self::Radix, Self::Jumps];

    /// The name in lower case, such as `blocks`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Blocks => "blocks",
            Self::Bucket => "bucket",
            Self::Radix => "radix",
            Self::Jumps => "jumps",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
