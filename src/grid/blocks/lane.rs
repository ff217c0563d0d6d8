//! The two types of number that the kernel relaxes, and the vectors that hold them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u16x32};

use super::SIDE;

/// A number for each cell of a block.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Square<T>(pub(super) [[T; SIDE]; SIDE]);

// SAFETY: a square holds only values of `T`, so it may be all zeros if they may.
unsafe impl<T: Zeroable> Zeroable for Square<T> {}

/// A distance or a cost, as the kernel holds it.
pub(super) trait Lane: Pod + PartialOrd {
    /// As a distance, no route is known. As a cost, the cell is a wall. A sum with it stays so.
    const FAR: Self;
    /// 64 bytes of lanes, which is several instructions' worth on most backends.
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
    /// The lanes of one instruction.
    type Native<S: Simd>: SimdBase<S, Element = Self, ByteVector = S::u8s>;

    fn add<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;

    /// What these costs come to on a diagonal step of this `length`.
    fn stretch<S: Simd>(costs: Self::Vector<S>, length: f64) -> Self::Vector<S>;

    fn from_distance(distance: f64, scale: Scale) -> Self;

    fn to_distance(self, scale: Scale) -> f64;
}

/// A 16-bit lane stands for the distance `(base + lane) * unit`.
#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    pub(super) base: f64,
    /// 1, or a half where a step pays the mean of two cells.
    pub(super) unit: f64,
    pub(super) per_unit: f64,
}

/// For byte costs and steps of length 1. Sums saturate, and a visit checks that none did.
impl Lane for u16 {
    const FAR: Self = Self::MAX;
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

    /// A distance that is too great becomes the greatest that is not `FAR`. If nothing lowers it,
    /// the visit's check fails.
    #[inline(always)]
    fn from_distance(distance: f64, scale: Scale) -> Self {
        let most = f64::from(if distance < f64::INFINITY { Self::FAR - 1 } else { Self::FAR });
        let lane = distance * scale.per_unit - scale.base;
        super::low_bits(if lane < most { lane } else { most }) as Self
    }

    #[inline(always)]
    fn to_distance(self, scale: Scale) -> f64 {
        let lane = f64::from(self);
        if lane < f64::from(Self::FAR) { (scale.base + lane) * scale.unit } else { f64::INFINITY }
    }
}

/// For any costs. A lane is the distance itself.
impl Lane for f64 {
    const FAR: Self = Self::INFINITY;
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
    fn from_distance(distance: f64, _: Scale) -> Self {
        distance
    }

    #[inline(always)]
    fn to_distance(self, _: Scale) -> f64 {
        self
    }
}
