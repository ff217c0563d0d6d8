//! The NEON backend. Its intrinsics need `unsafe`, and none of them touches memory.

use std::arch::aarch64::*;

use super::{Job, Lanes, ROWS};

#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<_, { ROWS / 8 }>(Neon)
}

#[derive(Clone, Copy)]
struct Neon;

impl Lanes for Neon {
    type Vector = uint16x8_t;

    #[inline(always)]
    fn splat(self, value: u16) -> uint16x8_t {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { vdupq_n_u16(value) }
    }

    #[inline(always)]
    fn gather(self, block: impl Fn(usize) -> [u8; 16]) -> uint16x8_t {
        bytemuck::cast(block(0))
    }

    #[inline(always)]
    fn min(self, a: uint16x8_t, b: uint16x8_t) -> uint16x8_t {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { vminq_u16(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: uint16x8_t, b: uint16x8_t) -> uint16x8_t {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { vqaddq_u16(a, b) }
    }

    #[inline(always)]
    fn mark_changes(self, marks: uint16x8_t, a: uint16x8_t, b: uint16x8_t) -> uint16x8_t {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { vorrq_u16(marks, veorq_u16(a, b)) }
    }

    #[inline(always)]
    fn any(self, marks: uint16x8_t) -> bool {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u16(marks)) != 0 }
    }

    #[inline(always)]
    fn to_next_lane(self, values: uint16x8_t, fill: u16) -> uint16x8_t {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { vextq_u16::<7>(self.splat(fill), values) }
    }

    #[inline(always)]
    fn to_previous_lane(self, values: uint16x8_t) -> uint16x8_t {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { vextq_u16::<1>(values, self.splat(u16::MAX)) }
    }

    #[inline(always)]
    fn zip(self, a: uint16x8_t, b: uint16x8_t) -> [uint16x8_t; 2] {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { [vzip1q_u16(a, b), vzip2q_u16(a, b)] }
    }

    #[inline(always)]
    fn wrap_bytes(self, pairs: uint16x8_t) -> uint16x8_t {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe {
            let bytes = vreinterpretq_u8_u16(pairs);
            let over = vsubq_u8(bytes, vdupq_n_u8(10));
            vreinterpretq_u16_u8(vminq_u8(bytes, vqaddq_u8(over, vdupq_n_u8(1))))
        }
    }

    #[inline(always)]
    fn split_bytes(self, pairs: uint16x8_t) -> [uint16x8_t; 2] {
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { [vandq_u16(pairs, self.splat(0xff)), vshrq_n_u16::<8>(pairs)] }
    }
}
