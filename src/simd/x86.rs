//! The x86 instructions that `fearless_simd` has no name for. Its `kernel!` makes them safe to call.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Level, kernel, u8x32, u8x64};

/// [`zip_groups`](super::shuffle::zip_groups) on AVX2 or AVX-512.
#[inline(always)]
pub(super) fn unpack<S: Simd>(a: S::u8s, b: S::u8s, lane_bytes: usize) -> [S::u8s; 2] {
    macro_rules! on {
        ($token:ident, $bytes:ident, $unpack:ident) => {{
            let a_native = $bytes::from_slice($token, a.as_slice()).into();
            let b_native = $bytes::from_slice($token, b.as_slice()).into();
            let [low, high] = $unpack($token, a_native, b_native, lane_bytes);
            let (low, high) = ($bytes::simd_from($token, low), $bytes::simd_from($token, high));
            [S::u8s::from_slice(a.token(), &*low), S::u8s::from_slice(a.token(), &*high)]
        }};
    }
    match a.token().level() {
        Level::Avx512(token) if const { S::u8s::LEN == 64 } => on!(token, u8x64, unpack_512),
        Level::Avx2(token) if const { S::u8s::LEN == 32 } => on!(token, u8x32, unpack_256),
        _ => unreachable!("no other backend has vectors this long"),
    }
}

/// On AVX2, the byte of its own group at each index, or 0 where the index has its top bit set.
#[inline(always)]
pub(super) fn shuffle<S: Simd>(bytes: S::u8s, indices: S::u8s) -> S::u8s {
    let Level::Avx2(token) = bytes.token().level() else { unreachable!("only AVX2 comes here") };
    let native_bytes = u8x32::from_slice(token, bytes.as_slice()).into();
    let native_indices = u8x32::from_slice(token, indices.as_slice()).into();
    let found = u8x32::simd_from(token, shuffle_256(token, native_bytes, native_indices));
    S::u8s::from_slice(bytes.token(), &*found)
}

kernel!(
    #[inline(always)]
    fn shuffle_256(token: Avx2, bytes: __m256i, indices: __m256i) -> __m256i {
        _mm256_shuffle_epi8(bytes, indices)
    }
);

kernel!(
    #[inline(always)]
    fn unpack_256(token: Avx2, a: __m256i, b: __m256i, lane_bytes: usize) -> [__m256i; 2] {
        match lane_bytes {
            1 => [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
            2 => [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)],
            4 => [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)],
            _ => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
        }
    }
);

kernel!(
    #[inline(always)]
    fn unpack_512(token: Avx512, a: __m512i, b: __m512i, lane_bytes: usize) -> [__m512i; 2] {
        match lane_bytes {
            1 => [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)],
            2 => [_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)],
            4 => [_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b)],
            _ => [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)],
        }
    }
);
