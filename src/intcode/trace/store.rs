//! The traces of one machine, and the heat of the addresses that have none yet.

use super::op::{Kind, Op, Site};
use super::record::MAX_STEPS;
use super::table::Dealer;

/// An address gets a trace when its heat reaches this. Recording an instruction takes about as
/// long as stepping through it this many times.
pub(super) const HOT: u32 = 4;
/// Past this many operations the traces are dropped. They then take 20 MiB.
const MAX_OPS: usize = 1 << 18;

#[derive(Clone, Debug, Default)]
pub(super) struct Traces {
    /// All traces, end to end.
    pub(super) ops: Vec<Op>,
    /// For each operation, where the program is if it yields and if it exits.
    pub(super) sites: Vec<[Site; 2]>,
    /// The kinds in the trace that is being recorded.
    kinds: Vec<Kind>,
    /// For each address, its heat, or else [`HOT`] plus its trace's index.
    entries: Vec<u32>,
    /// The addresses that have a trace.
    heads: Vec<usize>,
    dealer: Dealer,
}

impl Traces {
    /// The index of the trace that starts at an address.
    #[inline(always)]
    pub(super) fn entry(&self, address: u64) -> Option<usize> {
        let entry = self.entries.get(usize::try_from(address).ok()?)?;
        entry.checked_sub(HOT).map(|first| first as usize)
    }

    #[inline(always)]
    pub(super) fn op(&self, index: usize) -> *const Op {
        self.ops.as_ptr().wrapping_add(index)
    }

    pub(super) fn index(&self, op: *const Op) -> usize {
        (op.addr() - self.op(0).addr()) / size_of::<Op>()
    }

    /// Heats an address that has no trace, and says whether it is time for one.
    pub(super) fn visit(&mut self, address: usize, more_heat: u32) -> bool {
        if address >= self.entries.len() {
            let len = (address + 1).next_multiple_of(256);
            if self.entries.try_reserve(len - self.entries.len()).is_err() {
                return false;
            }
            self.entries.resize(len, 0);
        }
        let heat = self.entries[address] + more_heat;
        self.entries[address] = heat.min(HOT - 1);
        heat >= HOT
    }

    /// Makes room for one more trace, if there may be one.
    pub(super) fn reserve(&mut self) -> bool {
        // A guess, two loads, an action and a store are the most for one instruction.
        const LONGEST: usize = 5 * MAX_STEPS as usize + 1;
        self.kinds.clear();
        self.ops.len() < MAX_OPS
            && self.ops.try_reserve(LONGEST).is_ok()
            && self.sites.try_reserve(LONGEST).is_ok()
            && self.kinds.try_reserve(LONGEST).is_ok()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, kind: Kind, op: Op, site: Site) -> &mut Op {
        self.kinds.push(kind);
        self.sites.push([site; 2]);
        self.ops.push_mut(op)
    }

    /// Says where the newest operation's exit leads.
    pub(super) fn set_target(&mut self, target: Site) {
        self.sites[self.ops.len() - 1][1] = target;
    }

    /// Gives handlers to the trace that has just been recorded from this index.
    pub(super) fn finish(&mut self, first: usize) {
        self.dealer.deal(&self.kinds, &mut self.ops[first..]);
    }

    /// Makes a trace the one for an address that has been visited.
    pub(super) fn publish(&mut self, address: usize, first: usize) {
        self.entries[address] = HOT + first as u32;
        self.heads.push(address);
    }

    pub(super) fn link(&mut self, exit: usize, first: usize) {
        // Both indices are near `MAX_OPS` at most, so the distance fits.
        self.ops[exit].a_d.set_second((first as i64 - exit as i64) * size_of::<Op>() as i64);
        self.ops[exit].b_cost.set_second(self.sites[exit][1].steps.into());
    }

    pub(super) fn clear(&mut self) {
        self.heads.drain(..).for_each(|address| self.entries[address] = 0);
        self.ops.clear();
        self.sites.clear();
    }
}
