//! A copy of a front's window, for finding out when its distances repeat.

use super::front::Front;
use super::kernel::{FAR, Striped};
use crate::Stopped;
use crate::limits::memory;

/// Every diagonal of every strip in a window, with its base.
#[derive(Default)]
pub(in crate::chiton) struct Snapshot(Vec<(i64, Striped)>);

impl Snapshot {
    pub(in crate::chiton) fn take(&mut self, front: &Front<'_>) -> Result<(), Stopped> {
        self.0.clear();
        memory::reserve(&mut self.0, front.diagonals().count())?;
        self.0.extend(front.diagonals().map(|(base, values)| (base, *values)));
        Ok(())
    }

    /// The amount by which every distance has risen since, if the windows are alike in all else.
    pub(in crate::chiton) fn even_rise(&self, front: &Front<'_>) -> Option<i64> {
        let (mut rise, mut now) = (None, front.diagonals());
        for (old_base, old) in &self.0 {
            let (base, new) = now.next()?;
            let pairs = || old.0.into_iter().zip(new.0);
            let gain = |(old, new): (u16, u16)| i32::from(new) - i32::from(old);
            let first = pairs().find(|&(old, _)| old != FAR).map(gain);
            let is_alike = |(old, new): (u16, u16)| {
                ((old == FAR) == (new == FAR))
                    & ((old == FAR) | (gain((old, new)) == first.unwrap_or(0)))
            };
            if !pairs().fold(true, |all, pair| all & is_alike(pair)) {
                return None;
            }
            let here = first.map(|first| base - old_base + i64::from(first));
            if here.is_some_and(|here| *rise.get_or_insert(here) != here) {
                return None;
            }
        }
        rise.filter(|_| now.next().is_none())
    }
}
