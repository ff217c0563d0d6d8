//! Finds the node of a block, in memory that grows with the blocks reached and not with the raster.

use rustc_hash::FxHashMap;

use super::place::Place;
use crate::Stopped;

/// Neighbouring blocks share an entry, this many each way, so the search's front stays in the cache.
const GROUP: usize = 4;
const NONE: u32 = u32::MAX;

type Group = [[u32; GROUP]; GROUP];

/// The number of each block's node.
#[derive(Default)]
pub(super) struct Index(FxHashMap<Place, Group>);

impl Index {
    #[inline]
    pub(super) fn get(&self, (row, column): Place) -> Option<usize> {
        let node = self.0.get(&(row / GROUP, column / GROUP))?[row % GROUP][column % GROUP];
        (node != NONE).then_some(node as usize)
    }

    pub(super) fn insert(&mut self, (row, column): Place, node: usize) -> Result<(), Stopped> {
        let node = u32::try_from(node).ok().filter(|&node| node != NONE);
        let node = node.ok_or(Stopped::IndexFull { what: "blocks", most: NONE.into() })?;
        let group = self.0.entry((row / GROUP, column / GROUP)).or_insert([[NONE; GROUP]; GROUP]);
        group[row % GROUP][column % GROUP] = node;
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(Place, Group)>()
    }
}
