//! Moves of lanes that `fearless_simd` does not offer for vectors of any width.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

/// Moves each value to the next lane. The first lane takes the last of `before`.
#[inline(always)]
pub(crate) fn to_next_lane<S: Simd, V: SimdBase<S>>(before: V, values: V) -> V {
    const { assert!(matches!(V::LEN, 2 | 4 | 8 | 16 | 32)) };
    // Stable Rust cannot work out a constant argument from `V`, so each length is named.
    if const { V::LEN == 2 } {
        before.slide::<1>(values)
    } else if const { V::LEN == 4 } {
        before.slide::<3>(values)
    } else if const { V::LEN == 8 } {
        before.slide::<7>(values)
    } else if const { V::LEN == 16 } {
        before.slide::<15>(values)
    } else {
        before.slide::<31>(values)
    }
}

/// Moves each value to the lane before. The last lane takes the first of `after`.
#[inline(always)]
pub(crate) fn to_previous_lane<S: Simd, V: SimdBase<S>>(values: V, after: V) -> V {
    values.slide::<1>(after)
}

/// A vector whose groups are `group(0)`, `group(1)` and so on.
#[inline(always)]
pub(crate) fn gather<'a, S: Simd>(simd: S, group: impl Fn(usize) -> &'a [u8; 16]) -> S::u8s {
    const { assert!(matches!(S::u8s::LEN, 16 | 32 | 64)) };
    let first = u8x16::load_array_ref(simd, group(0));
    if const { S::u8s::LEN == 16 } {
        return S::u8s::from_slice(simd, first.as_slice());
    }
    let half = first.combine(u8x16::load_array_ref(simd, group(1)));
    if const { S::u8s::LEN == 32 } {
        return S::u8s::from_slice(simd, half.as_slice());
    }
    let rest = u8x16::load_array_ref(simd, group(2)).combine(u8x16::load_array_ref(simd, group(3)));
    S::u8s::from_slice(simd, half.combine(rest).as_slice())
}

/// Interleaves the lanes in the first half of each group of `a` and `b`, and then those in the
/// second half. On x86 each result is one instruction, where `interleave` takes two.
#[inline(always)]
pub(crate) fn zip_groups<S: Simd, V: SimdBase<S, ByteVector = S::u8s>>(a: V, b: V) -> [V; 2] {
    // `interleave` works across the whole vector, so it is right only where that is one group.
    const { assert!(S::u8s::LEN == 16 || cfg!(any(target_arch = "x86", target_arch = "x86_64"))) };
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if const { S::u8s::LEN > 16 } {
        let [low, high] =
            super::x86::unpack::<S>(a.to_bytes(), b.to_bytes(), size_of::<V::Element>());
        return [V::from_bytes(low), V::from_bytes(high)];
    }
    a.interleave(b).into()
}

/// Transposes one matrix for each group. That group of the `N` vectors in turn holds its rows, of
/// `N` lanes each, and that of result `i` is its column `i`. Each perfect shuffle moves one bit of
/// a lane's place from its row to its column.
#[inline(always)]
pub(crate) fn transpose_groups<S: Simd, V: SimdBase<S, ByteVector = S::u8s>, const N: usize>(
    mut matrix: [V; N],
) -> [V; N] {
    for _ in 0..(16 / size_of::<V::Element>()).ilog2() {
        let before = matrix;
        for i in 0..N / 2 {
            [matrix[2 * i], matrix[2 * i + 1]] = zip_groups(before[i], before[i + N / 2]);
        }
    }
    matrix
}
