//! Finds the handler for a row of kinds, in a trie that is built at compile time.

use crate::intcode::trace::op::Kind;

/// The size of the trie's hash table.
const NODES: usize = 1024;
/// Stands for the empty pattern, which has no node.
const ROOT: usize = NODES;

/// A pattern, or the start of one.
#[derive(Clone, Copy)]
struct Node {
    /// The index of the node before it, and its last kind. It is 0 for a free node.
    key: u32,
    /// The index of its first handler.
    first: u16,
    /// How many copies of that there are: 0 or a power of 2.
    copies: u8,
}

/// Holds up to `N` handlers of type `H`.
pub(super) struct Table<H, const N: usize> {
    nodes: [Node; NODES],
    handlers: [H; N],
    len: usize,
}

/// How often each pattern has been used, modulo 256, so that its copies are taken in turn.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns(Vec<u8>);

impl<H: Copy, const N: usize> Table<H, N> {
    pub(super) const fn new(filler: H) -> Self {
        Self { nodes: [Node { key: 0, first: 0, copies: 0 }; NODES], handlers: [filler; N], len: 0 }
    }

    /// The key of a node's child, and the index where that child is or else belongs.
    #[inline]
    const fn child(&self, parent: usize, kind: Kind) -> (u32, usize) {
        let key = (parent as u32) << Kind::BITS | kind as u32;
        let mut index = (key.wrapping_mul(0x9e37_79b9) >> (32 - NODES.ilog2())) as usize;
        while self.nodes[index].key != key && self.nodes[index].key != 0 {
            index = (index + 1) % NODES;
        }
        (key, index)
    }

    pub(super) const fn insert(&mut self, mut pattern: &[Kind], copies: &[H]) {
        let mut index = ROOT;
        while let [kind, rest @ ..] = pattern {
            let (key, child) = self.child(index, *kind);
            (self.nodes[child].key, index, pattern) = (key, child, rest);
        }
        let node = &mut self.nodes[index];
        assert!(node.copies == 0, "a pattern is listed twice");
        (node.first, node.copies) = (self.len as u16, copies.len() as u8);
        let free = self.handlers.split_at_mut(self.len).1;
        free.split_at_mut(copies.len()).0.copy_from_slice(copies);
        self.len += copies.len();
    }

    /// A handler for the longest pattern that `kinds` starts with, and that pattern's length.
    #[inline]
    pub(super) fn longest(&self, kinds: &[Kind], Turns(turns): &mut Turns) -> (H, usize) {
        let (mut index, mut found) = (ROOT, None);
        for (&kind, len) in kinds.iter().zip(1..) {
            index = self.child(index, kind).1;
            match self.nodes[index] {
                Node { key: 0, .. } => break,
                Node { copies: 0, .. } => {}
                _ => found = Some((index, len)),
            }
        }
        let (index, len) = found.expect("every kind that is recorded has a handler");
        let Node { first, copies, .. } = self.nodes[index];
        turns.resize(NODES, 0);
        turns[index] = turns[index].wrapping_add(1);
        (self.handlers[usize::from(first) + usize::from(turns[index] & (copies - 1))], len)
    }
}
