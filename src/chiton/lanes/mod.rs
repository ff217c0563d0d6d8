//! The vector operations that the sweep needs, for each instruction set.
//!
//! Code is written once as a [`Job`] over the [`Lanes`] trait. [`Simd::run`] compiles it for every
//! backend, so a plain build uses the widest vectors of whichever CPU runs it.

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::Pod;

use super::Error;

/// The cells of one diagonal that a backend relaxes at a time, in as many vectors as that takes.
pub(super) const ROWS: usize = 128;

/// Operations on vectors of `u16`. A value of the type proves that the CPU has them.
pub(super) trait Lanes: Copy {
    type Vector: Pod;

    fn splat(self, value: u16) -> Self::Vector;
    /// A vector whose blocks of eight lanes hold the bytes of `block(0)`, `block(1)` and so on.
    fn gather(self, block: impl Fn(usize) -> [u8; 16]) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn saturating_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `marks`, with a bit set as well wherever `a` and `b` differ.
    fn mark_changes(self, marks: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn any(self, marks: Self::Vector) -> bool;
    /// Moves each value to the next lane. The first lane takes `fill`.
    fn to_next_lane(self, values: Self::Vector, fill: u16) -> Self::Vector;
    /// Moves each value to the lane before. The last lane takes `u16::MAX`.
    fn to_previous_lane(self, values: Self::Vector) -> Self::Vector;
    /// Within each block of eight lanes, interleaves the first halves of `a` and `b`, and the second.
    fn zip(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// Takes 9 from every byte above 9.
    fn wrap_bytes(self, pairs: Self::Vector) -> Self::Vector;
    /// Each lane's two bytes, in the order that they have in memory.
    fn split_bytes(self, pairs: Self::Vector) -> [Self::Vector; 2];
    /// Hints that `value` will be used soon.
    fn prefetch<T>(self, _value: &T) {}
}

/// Work that can run on any backend. `run` and all that it calls must be `#[inline(always)]`, so
/// that they are compiled with the backend's instructions.
pub(super) trait Job {
    type Output;

    /// `K` vectors hold [`ROWS`] lanes.
    fn run<L: Lanes, const K: usize>(self, lanes: L) -> Self::Output;
}

/// A backend that this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Simd(Backend);

impl Simd {
    /// The `wanted` backend, or the fastest.
    pub(super) fn new(wanted: Option<Backend>) -> Result<Self, Error> {
        let backend = wanted.or_else(|| Backend::available().next()).unwrap_or(Backend::Portable);
        if backend.is_available() { Ok(Self(backend)) } else { Err(Error::Unavailable(backend)) }
    }

    /// The vectors that hold [`ROWS`] lanes.
    pub(super) fn vectors(self) -> usize {
        match self.0 {
            Backend::Avx512 => ROWS / 32,
            Backend::Avx2 => ROWS / 16,
            Backend::Neon | Backend::Portable => ROWS / 8,
        }
    }

    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            // SAFETY: `new` checked that the CPU has AVX-512F and AVX-512BW.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => unsafe { x86::run_avx512(job) },
            // SAFETY: `new` checked that the CPU has AVX2.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => unsafe { x86::run_avx2(job) },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Backend::Neon => neon::run(job),
            _ => portable::run(job),
        }
    }
}

/// An instruction set for the sweep. All give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// x86-64 with AVX-512F and AVX-512BW: 32 cells an instruction.
    Avx512,
    /// x86-64 with AVX2: 16 cells an instruction.
    Avx2,
    /// AArch64: 8 cells an instruction.
    Neon,
    /// Plain arrays, which the compiler vectorises for any CPU.
    Portable,
}

impl Backend {
    /// Every backend, fastest first.
    pub const ALL: &'static [Self] = &[Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The backends that this CPU can run, fastest first. There is always at least one.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|backend| backend.is_available())
    }

    /// The name in lower case, such as `avx2`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2"),
            Self::Neon => cfg!(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            )),
            _ => self == Self::Portable,
        }
    }
}
