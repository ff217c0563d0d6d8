//! The backend for any CPU, on the `wide` crate's 16-byte vectors: SSE2, NEON or plain arrays.

use std::array::from_fn;

use bytemuck::cast;
use wide::{i16x8, u8x16 as V, u16x8};

use super::lanes::{Lanes, methods};

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[inline(always)]
fn u16s(vector: V) -> u16x8 {
    cast(vector)
}

/// The vector that starts `skip` bytes into `first` and runs on into `second`.
#[inline(always)]
fn across(first: V, second: V, skip: usize) -> V {
    let both: [u8; 32] = cast([first, second]);
    V::from_array(from_fn(|byte| both[skip + byte]))
}

impl Lanes for Portable {
    type Vector = V;

    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    methods! {
        gather(group: impl Fn(usize) -> [u8; 16]) -> V = V::from_array(group(0));
        and(a: V, b: V) -> V = a & b;
        or(a: V, b: V) -> V = a | b;
        xor(a: V, b: V) -> V = a ^ b;
        any(a: V) -> bool = a.simd_eq(V::splat(0)).to_bitmask() != 0xffff;

        splat_u8(value: u8) -> V = V::splat(value);
        add_u8(a: V, b: V) -> V = a + b;
        saturating_add_u8(a: V, b: V) -> V = a.saturating_add(b);
        min_u8(a: V, b: V) -> V = a.min(b);
        equal_u8(a: V, b: V) -> V = a.simd_eq(b);
        shuffle_u8(table: &[u8; 16], indices: V) -> V =
            V::from_array(*table).shuffle_zeroing(indices & V::splat(0x8f));
        join_u8(low: V, high: V) -> [V; 2] = {
            let (a, b) = if cfg!(target_endian = "little") { (low, high) } else { (high, low) };
            [V::interleave_low(a, b), V::interleave_high(a, b)]
        };

        splat_u16(value: u16) -> V = cast(u16x8::splat(value));
        saturating_add_u16(a: V, b: V) -> V = cast(u16s(a).saturating_add(u16s(b)));
        min_u16(a: V, b: V) -> V = cast(u16s(a).min(u16s(b)));
        shift_right_u16(a: V, bits: u8) -> V = cast(u16s(a) >> u32::from(bits));
        top_bits_u16(joined: [V; 2]) -> u64 = {
            let [first, second]: [i16x8; 2] = cast(joined);
            u64::from(first.to_bitmask()) | u64::from(second.to_bitmask()) << 8
        };
        zip_u16(a: V, b: V) -> [V; 2] = {
            let (a, b) = (u16s(a), u16s(b));
            cast([u16x8::interleave_low(a, b), u16x8::interleave_high(a, b)])
        };
        to_next_lane_u16(before: V, a: V) -> V = across(before, a, 14);
        to_previous_lane_u16(a: V, after: V) -> V = across(a, after, 2);
    }
}
