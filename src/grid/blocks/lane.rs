//! The two types of number that the kernel relaxes, and the vectors that hold them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u16x32, u32x16, u64x8};

use crate::grid::SIDE;

/// A number for each cell of a block.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Square<T>(pub(super) [[T; SIDE]; SIDE]);

// SAFETY: a square holds only values of `T`, so it may be all zeros if they may. The derive macro
// cannot see that for a nested array of any `T`.
unsafe impl<T: Zeroable> Zeroable for Square<T> {}

/// The distances of one row or edge of a block.
pub(super) type Distances<S> = [f64x8<S>; SIDE / 8];

/// Added to a whole number below it, this leaves that number in the low bits of the sum.
pub(crate) const TWO_TO_52: f64 = (1u64 << 52) as f64;

/// A distance or a cost, as the kernel holds it.
pub(super) trait Lane: Pod + PartialOrd {
    /// As a distance, no route is known. As a cost, the cell is a wall. A sum with it stays so.
    const FAR: Self;
    /// Whether it can hold half a cost, or the cost of a diagonal of any length.
    const HAS_FRACTIONS: bool;
    /// 64 bytes of lanes, which is several instructions' worth on most backends.
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
    /// The lanes of one instruction.
    type Native<S: Simd>: SimdBase<S, Element = Self, ByteVector = S::u8s>;

    fn add<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;

    /// What these costs come to on a step of this `length`.
    fn stretch<S: Simd>(costs: Self::Vector<S>, length: f64) -> Self::Vector<S>;

    /// The lanes for these `distances`, in a block with this `base`.
    fn from_distances<S: Simd>(simd: S, distances: &[f64; SIDE], base: f64) -> [Self; SIDE];

    fn to_distances<S: Simd>(simd: S, lanes: &[Self; SIDE], base: f64) -> Distances<S>;
}

/// For byte costs and steps of length 1. A lane is a distance less its block's base. Sums
/// saturate, and a visit checks that none did.
impl Lane for u16 {
    const FAR: Self = Self::MAX;
    const HAS_FRACTIONS: bool = false;
    type Vector<S: Simd> = u16x32<S>;
    type Native<S: Simd> = S::u16s;

    #[inline(always)]
    fn add<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
        a.saturating_add(b)
    }

    #[inline(always)]
    fn stretch<S: Simd>(costs: u16x32<S>, _: f64) -> u16x32<S> {
        costs
    }

    /// A distance that is too great becomes the greatest lane that is not `FAR`. If nothing lowers
    /// that, the visit's check fails.
    #[inline(always)]
    fn from_distances<S: Simd>(simd: S, distances: &[f64; SIDE], base: f64) -> [Self; SIDE] {
        let far = f64x8::splat(simd, TWO_TO_52 + f64::from(Self::FAR));
        let mut bits = [u64x8::splat(simd, 0); 4];
        for (bits, distances) in bits.iter_mut().zip(load(simd, distances)) {
            let lanes = (distances + (TWO_TO_52 - base)).min(far - 1.0);
            *bits = distances.simd_lt(f64::INFINITY).select(lanes, far).bitcast();
        }
        let halves: [u32x16<S>; 2] = [bits[0].narrow(bits[1]), bits[2].narrow(bits[3])];
        halves[0].narrow(halves[1]).to_array()
    }

    #[inline(always)]
    fn to_distances<S: Simd>(simd: S, lanes: &[Self; SIDE], base: f64) -> Distances<S> {
        let (low, high) = u16x32::load_array_ref(simd, lanes).widen();
        let ((a, b), (c, d)) = (low.widen(), high.widen());
        let mut distances = [f64x8::splat(simd, f64::INFINITY); 4];
        for (distances, lanes) in distances.iter_mut().zip([a, b, c, d]) {
            let raised: f64x8<S> = (lanes | TWO_TO_52.to_bits()).bitcast();
            let is_reached = raised.simd_lt(TWO_TO_52 + f64::from(Self::FAR));
            *distances = is_reached.select(raised - (TWO_TO_52 - base), *distances);
        }
        distances
    }
}

/// For any costs. A lane is the distance itself.
impl Lane for f64 {
    const FAR: Self = Self::INFINITY;
    const HAS_FRACTIONS: bool = true;
    type Vector<S: Simd> = f64x8<S>;
    type Native<S: Simd> = S::f64s;

    #[inline(always)]
    fn add<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
        a + b
    }

    #[inline(always)]
    fn stretch<S: Simd>(costs: f64x8<S>, length: f64) -> f64x8<S> {
        costs * length
    }

    #[inline(always)]
    fn from_distances<S: Simd>(_: S, distances: &[f64; SIDE], _: f64) -> [Self; SIDE] {
        *distances
    }

    #[inline(always)]
    fn to_distances<S: Simd>(simd: S, lanes: &[Self; SIDE], _: f64) -> Distances<S> {
        load(simd, lanes)
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, numbers: &[f64; SIDE]) -> Distances<S> {
    let mut vectors = [f64x8::splat(simd, 0.0); 4];
    for (vector, numbers) in vectors.iter_mut().zip(numbers.as_chunks().0) {
        *vector = f64x8::load_array_ref(simd, numbers);
    }
    vectors
}

#[inline(always)]
pub(super) fn store<S: Simd>(vectors: Distances<S>, numbers: &mut [f64; SIDE]) {
    for (vector, numbers) in vectors.into_iter().zip(numbers.as_chunks_mut().0) {
        vector.store_array(numbers);
    }
}

/// The low byte of a whole distance.
#[inline(always)]
pub(crate) fn low_byte(distance: f64) -> u8 {
    (distance + TWO_TO_52).to_bits() as u8
}
