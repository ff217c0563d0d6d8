//! The backend for any CPU: arrays of 128 bits, in loops that the compiler vectorises.

use std::array::from_fn;

use super::{Job, Lanes, ROWS};

#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<_, { ROWS / 8 }>(Portable)
}

#[derive(Clone, Copy)]
struct Portable;

type Vector = [u16; 8];

impl Lanes for Portable {
    type Vector = Vector;

    #[inline(always)]
    fn splat(self, value: u16) -> Vector {
        [value; 8]
    }

    #[inline(always)]
    fn gather(self, block: impl Fn(usize) -> [u8; 16]) -> Vector {
        bytemuck::cast(block(0))
    }

    #[inline(always)]
    fn min(self, a: Vector, b: Vector) -> Vector {
        from_fn(|lane| a[lane].min(b[lane]))
    }

    #[inline(always)]
    fn saturating_add(self, a: Vector, b: Vector) -> Vector {
        from_fn(|lane| a[lane].saturating_add(b[lane]))
    }

    #[inline(always)]
    fn mark_changes(self, marks: Vector, a: Vector, b: Vector) -> Vector {
        from_fn(|lane| marks[lane] | (a[lane] ^ b[lane]))
    }

    #[inline(always)]
    fn any(self, marks: Vector) -> bool {
        marks != [0; 8]
    }

    #[inline(always)]
    fn to_next_lane(self, values: Vector, fill: u16) -> Vector {
        from_fn(|lane| if lane == 0 { fill } else { values[lane - 1] })
    }

    #[inline(always)]
    fn to_previous_lane(self, values: Vector) -> Vector {
        from_fn(|lane| if lane == 7 { u16::MAX } else { values[lane + 1] })
    }

    #[inline(always)]
    fn zip(self, a: Vector, b: Vector) -> [Vector; 2] {
        let half = |start: usize| from_fn(|lane| [a, b][lane % 2][start + lane / 2]);
        [half(0), half(4)]
    }

    #[inline(always)]
    fn wrap_bytes(self, pairs: Vector) -> Vector {
        let bytes: [u8; 16] = bytemuck::cast(pairs);
        bytemuck::cast(bytes.map(|byte| if byte > 9 { byte - 9 } else { byte }))
    }

    #[inline(always)]
    fn split_bytes(self, pairs: Vector) -> [Vector; 2] {
        let byte = |which: usize| from_fn(|lane| u16::from(pairs[lane].to_ne_bytes()[which]));
        [byte(0), byte(1)]
    }
}
