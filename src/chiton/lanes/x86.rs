//! The AVX-512 and AVX2 backends.
//!
//! Intrinsics need `unsafe`, and make the sweep several times faster than the portable backend,
//! which a plain build must limit to SSE2. None of them reads or writes memory.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Job, Lanes, ROWS};

#[target_feature(enable = "avx512f,avx512bw")]
pub(super) fn run_avx512<J: Job>(job: J) -> J::Output {
    job.run::<_, { ROWS / 32 }>(Avx512)
}

#[target_feature(enable = "avx2")]
pub(super) fn run_avx2<J: Job>(job: J) -> J::Output {
    job.run::<_, { ROWS / 16 }>(Avx2)
}

/// Only [`run_avx512`] makes one.
#[derive(Clone, Copy)]
struct Avx512;

/// Only [`run_avx2`] makes one.
#[derive(Clone, Copy)]
struct Avx2;

impl Lanes for Avx512 {
    type Vector = __m512i;

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        prefetch(value);
    }

    #[inline(always)]
    fn splat(self, value: u16) -> __m512i {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe { _mm512_set1_epi16(value as i16) }
    }

    #[inline(always)]
    fn gather(self, block: impl Fn(usize) -> [u8; 16]) -> __m512i {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe {
            let vector = _mm512_castsi128_si512(cast(block(0)));
            let vector = _mm512_inserti32x4::<1>(vector, cast(block(1)));
            let vector = _mm512_inserti32x4::<2>(vector, cast(block(2)));
            _mm512_inserti32x4::<3>(vector, cast(block(3)))
        }
    }

    #[inline(always)]
    fn min(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe { _mm512_min_epu16(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe { _mm512_adds_epu16(a, b) }
    }

    #[inline(always)]
    fn mark_changes(self, marks: __m512i, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe { _mm512_ternarylogic_epi32::<0xf6>(marks, a, b) }
    }

    #[inline(always)]
    fn any(self, marks: __m512i) -> bool {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe { _mm512_test_epi32_mask(marks, marks) != 0 }
    }

    #[inline(always)]
    fn to_next_lane(self, values: __m512i, fill: u16) -> __m512i {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe {
            _mm512_alignr_epi8::<14>(values, _mm512_alignr_epi64::<6>(values, self.splat(fill)))
        }
    }

    #[inline(always)]
    fn to_previous_lane(self, values: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe {
            _mm512_alignr_epi8::<2>(_mm512_alignr_epi64::<2>(self.splat(u16::MAX), values), values)
        }
    }

    #[inline(always)]
    fn zip(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe { [_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)] }
    }

    #[inline(always)]
    fn wrap_bytes(self, pairs: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe {
            let over = _mm512_sub_epi8(pairs, _mm512_set1_epi8(10));
            _mm512_min_epu8(pairs, _mm512_adds_epu8(over, _mm512_set1_epi8(1)))
        }
    }

    #[inline(always)]
    fn split_bytes(self, pairs: __m512i) -> [__m512i; 2] {
        // SAFETY: `self` proves AVX-512F and AVX-512BW.
        unsafe { [_mm512_and_si512(pairs, self.splat(0xff)), _mm512_srli_epi16::<8>(pairs)] }
    }
}

impl Lanes for Avx2 {
    type Vector = __m256i;

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        prefetch(value);
    }

    #[inline(always)]
    fn splat(self, value: u16) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set1_epi16(value as i16) }
    }

    #[inline(always)]
    fn gather(self, block: impl Fn(usize) -> [u8; 16]) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set_m128i(cast(block(1)), cast(block(0))) }
    }

    #[inline(always)]
    fn min(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_min_epu16(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_adds_epu16(a, b) }
    }

    #[inline(always)]
    fn mark_changes(self, marks: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_or_si256(marks, _mm256_xor_si256(a, b)) }
    }

    #[inline(always)]
    fn any(self, marks: __m256i) -> bool {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_testz_si256(marks, marks) == 0 }
    }

    #[inline(always)]
    fn to_next_lane(self, values: __m256i, fill: u16) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            _mm256_alignr_epi8::<14>(
                values,
                _mm256_permute2x128_si256::<0x02>(values, self.splat(fill)),
            )
        }
    }

    #[inline(always)]
    fn to_previous_lane(self, values: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            _mm256_alignr_epi8::<2>(
                _mm256_permute2x128_si256::<0x21>(values, self.splat(u16::MAX)),
                values,
            )
        }
    }

    #[inline(always)]
    fn zip(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)] }
    }

    #[inline(always)]
    fn wrap_bytes(self, pairs: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let over = _mm256_sub_epi8(pairs, _mm256_set1_epi8(10));
            _mm256_min_epu8(pairs, _mm256_adds_epu8(over, _mm256_set1_epi8(1)))
        }
    }

    #[inline(always)]
    fn split_bytes(self, pairs: __m256i) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_and_si256(pairs, self.splat(0xff)), _mm256_srli_epi16::<8>(pairs)] }
    }
}

#[inline(always)]
fn prefetch<T>(value: &T) {
    // SAFETY: every x86-64 CPU has SSE, and a hint cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(value).cast()) }
}
