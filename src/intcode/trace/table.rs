//! Finds the handler for a row of operations, in a table that is built at compile time.

use super::handler::Handler;
use super::op::{Kind, LONGEST, Op, Pattern, kind_in};
use super::patterns::TABLE;

/// The size of the hash table of edges.
const SLOTS: usize = 2048;
const MAX_PATTERNS: usize = 1024;
const MAX_HANDLERS: usize = 2048;

/// A trie of patterns. Node 0 is the empty pattern, and the edges are in a hash table.
pub(super) struct Table {
    /// A node and a kind as one key, with the node that they lead to. Key 0 is an empty slot.
    edges: [(u32, u16); SLOTS],
    /// For each node, the index of its first handler and the number of copies: 0 or a power of 2.
    copies: [(u16, u8); MAX_PATTERNS],
    nodes: usize,
    handlers: [Handler; MAX_HANDLERS],
    len: usize,
}

impl Table {
    pub(super) const fn new() -> Self {
        let handlers = [super::handler::give_way as Handler; MAX_HANDLERS];
        Self { edges: [(0, 0); SLOTS], copies: [(0, 0); MAX_PATTERNS], nodes: 1, handlers, len: 0 }
    }

    /// The key of an edge, and the slot that has it or else the empty one where it belongs.
    #[inline]
    const fn edge(&self, node: usize, kind: Kind) -> (u32, usize) {
        let key = (node as u32) << Kind::BITS | kind as u32;
        let mut slot = (key.wrapping_mul(0x9e37_79b9) >> (32 - SLOTS.ilog2())) as usize;
        while self.edges[slot].0 != key && self.edges[slot].0 != 0 {
            slot = (slot + 1) % SLOTS;
        }
        (key, slot)
    }

    pub(super) const fn insert(&mut self, pattern: Pattern, copies: &[Handler]) {
        let (mut node, mut index) = (0, 0);
        while index < LONGEST && kind_in(pattern, index) != 0 {
            let (key, slot) = self.edge(node, kind_in(pattern, index));
            if self.edges[slot].0 == 0 {
                self.edges[slot] = (key, self.nodes as u16);
                self.nodes += 1;
            }
            (node, index) = (self.edges[slot].1 as usize, index + 1);
        }
        assert!(self.copies[node].1 == 0, "a pattern is listed twice");
        self.copies[node] = (self.len as u16, copies.len() as u8);
        let free = self.handlers.split_at_mut(self.len).1;
        free.split_at_mut(copies.len()).0.copy_from_slice(copies);
        self.len += copies.len();
    }

    /// The node and the length of the longest pattern that `kinds` starts with.
    fn longest(&self, kinds: &[Kind]) -> (usize, usize) {
        let (mut node, mut found) = (0, None);
        for (&kind, len) in kinds.iter().zip(1..) {
            node = self.edges[self.edge(node, kind).1].1.into();
            if node == 0 {
                break;
            }
            if self.copies[node].1 > 0 {
                found = Some((node, len));
            }
        }
        found.expect("every kind that is recorded has a handler")
    }
}

/// Deals out the copies of each handler in turn.
#[derive(Clone, Debug, Default)]
pub(super) struct Dealer {
    /// How often each pattern has been dealt, modulo 256. It is empty until the first.
    dealt: Vec<u8>,
}

impl Dealer {
    /// Covers a trace with patterns, and gives the first operation of each its handler.
    pub(super) fn deal(&mut self, kinds: &[Kind], ops: &mut [Op]) {
        self.dealt.resize(TABLE.nodes, 0);
        let mut index = 0;
        while index < kinds.len() {
            let (node, len) = TABLE.longest(&kinds[index..]);
            let (first, count) = TABLE.copies[node];
            let copy = self.dealt[node] & (count - 1);
            self.dealt[node] = self.dealt[node].wrapping_add(1);
            ops[index].handler = TABLE.handlers[usize::from(first) + usize::from(copy)];
            index += len;
        }
    }
}
