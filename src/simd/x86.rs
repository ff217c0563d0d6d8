//! The AVX2 and AVX-512 backends.
//!
//! Intrinsics need `unsafe`, and make the kernels two or three times as fast as the portable
//! backend, which a plain build must limit to SSE2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::lanes::{Lanes, methods};

/// Calls, in a method of [`Avx2`] or [`Avx512`], something that needs that type's instructions.
macro_rules! detected {
    ($call:expr) => {
        // SAFETY: only `detect` makes a `self`, after it has found the instructions that these
        // calls need. None of them reads or writes through a pointer.
        unsafe { $call }
    };
}

/// [`methods`] whose bodies are intrinsics.
macro_rules! intrinsics {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {
        methods! { $($name($($argument: $type),*) -> $result = detected!($body);)* }
    };
}

/// AVX2, with the scalar bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

/// AVX-512F, BW and VL, and with `VBMI` also the byte permutes that look up a whole table at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512<const VBMI: bool>(Avx2);

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }
}

impl<const VBMI: bool> Avx512<VBMI> {
    pub(super) fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && (!VBMI || is_x86_feature_detected!("avx512vbmi"));
        Avx2::detect().filter(|_| found).map(Self)
    }

    pub(super) fn avx2(self) -> Avx2 {
        self.0
    }
}

mod avx2 {
    use super::{__m256i as V, *};

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn enabled<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    impl Lanes for Avx2 {
        type Vector = V;

        #[inline(always)]
        fn enable<T>(self, work: impl FnOnce() -> T) -> T {
            detected!(enabled(work))
        }

        #[inline(always)]
        fn prefetch<T>(self, value: &T) {
            detected!(_mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(value).cast()));
        }

        intrinsics! {
            gather(group: impl Fn(usize) -> [u8; 16]) -> V =
                _mm256_set_m128i(cast(group(1)), cast(group(0)));
            and(a: V, b: V) -> V = _mm256_and_si256(a, b);
            or(a: V, b: V) -> V = _mm256_or_si256(a, b);
            xor(a: V, b: V) -> V = _mm256_xor_si256(a, b);
            any(a: V) -> bool = _mm256_testz_si256(a, a) == 0;

            splat_u8(value: u8) -> V = _mm256_set1_epi8(value as i8);
            add_u8(a: V, b: V) -> V = _mm256_add_epi8(a, b);
            saturating_add_u8(a: V, b: V) -> V = _mm256_adds_epu8(a, b);
            min_u8(a: V, b: V) -> V = _mm256_min_epu8(a, b);
            equal_u8(a: V, b: V) -> V = _mm256_cmpeq_epi8(a, b);
            shuffle_u8(table: &[u8; 16], indices: V) -> V =
                _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(*table)), indices);
            join_u8(low: V, high: V) -> [V; 2] =
                [_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)];

            splat_u16(value: u16) -> V = _mm256_set1_epi16(value as i16);
            saturating_add_u16(a: V, b: V) -> V = _mm256_adds_epu16(a, b);
            min_u16(a: V, b: V) -> V = _mm256_min_epu16(a, b);
            shift_right_u16(a: V, bits: u8) -> V =
                _mm256_srl_epi16(a, _mm_cvtsi32_si128(bits.into()));
            top_bits_u16(joined: [V; 2]) -> u64 =
                (_mm256_movemask_epi8(_mm256_packs_epi16(joined[0], joined[1])) as u32).into();
            zip_u16(a: V, b: V) -> [V; 2] =
                [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)];
            to_next_lane_u16(before: V, a: V) -> V =
                _mm256_alignr_epi8::<14>(a, _mm256_permute2x128_si256::<0x21>(before, a));
            to_previous_lane_u16(a: V, after: V) -> V =
                _mm256_alignr_epi8::<2>(_mm256_permute2x128_si256::<0x21>(a, after), a);
        }
    }
}

mod avx512 {
    use super::{__m512i as V, *};
    use crate::simd::lanes::{Table, look_up_by_rows};

    #[target_feature(enable = "avx512bw,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
    fn enabled<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,bmi1,bmi2,lzcnt,popcnt")]
    fn enabled_with_vbmi<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    impl<const VBMI: bool> Lanes for Avx512<VBMI> {
        type Vector = V;

        #[inline(always)]
        fn enable<T>(self, work: impl FnOnce() -> T) -> T {
            detected!(if VBMI { enabled_with_vbmi(work) } else { enabled(work) })
        }

        #[inline(always)]
        fn prefetch<T>(self, value: &T) {
            self.0.prefetch(value);
        }

        #[inline(always)]
        fn look_up(self, table: &Table, indices: V) -> V {
            if !VBMI {
                return look_up_by_rows(self, table, indices);
            }
            let [first, second]: [V; 2] = cast(table.0);
            detected!(_mm512_permutex2var_epi8(first, indices, second))
        }

        intrinsics! {
            gather(group: impl Fn(usize) -> [u8; 16]) -> V = {
                let vector = _mm512_castsi128_si512(cast(group(0)));
                let vector = _mm512_inserti32x4::<1>(vector, cast(group(1)));
                let vector = _mm512_inserti32x4::<2>(vector, cast(group(2)));
                _mm512_inserti32x4::<3>(vector, cast(group(3)))
            };
            and(a: V, b: V) -> V = _mm512_and_si512(a, b);
            or(a: V, b: V) -> V = _mm512_or_si512(a, b);
            xor(a: V, b: V) -> V = _mm512_xor_si512(a, b);
            any(a: V) -> bool = _mm512_test_epi32_mask(a, a) != 0;

            splat_u8(value: u8) -> V = _mm512_set1_epi8(value as i8);
            add_u8(a: V, b: V) -> V = _mm512_add_epi8(a, b);
            saturating_add_u8(a: V, b: V) -> V = _mm512_adds_epu8(a, b);
            min_u8(a: V, b: V) -> V = _mm512_min_epu8(a, b);
            equal_u8(a: V, b: V) -> V = _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b));
            shuffle_u8(table: &[u8; 16], indices: V) -> V =
                _mm512_shuffle_epi8(_mm512_broadcast_i32x4(cast(*table)), indices);
            join_u8(low: V, high: V) -> [V; 2] =
                [_mm512_unpacklo_epi8(low, high), _mm512_unpackhi_epi8(low, high)];

            splat_u16(value: u16) -> V = _mm512_set1_epi16(value as i16);
            saturating_add_u16(a: V, b: V) -> V = _mm512_adds_epu16(a, b);
            min_u16(a: V, b: V) -> V = _mm512_min_epu16(a, b);
            shift_right_u16(a: V, bits: u8) -> V =
                _mm512_srl_epi16(a, _mm_cvtsi32_si128(bits.into()));
            top_bits_u16(joined: [V; 2]) -> u64 =
                _mm512_movepi8_mask(_mm512_packs_epi16(joined[0], joined[1]));
            zip_u16(a: V, b: V) -> [V; 2] =
                [_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)];
            to_next_lane_u16(before: V, a: V) -> V =
                _mm512_alignr_epi8::<14>(a, _mm512_alignr_epi64::<6>(a, before));
            to_previous_lane_u16(a: V, after: V) -> V =
                _mm512_alignr_epi8::<2>(_mm512_alignr_epi64::<2>(after, a), a);
        }
    }
}
