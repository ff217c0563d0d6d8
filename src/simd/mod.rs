//! Detects the CPU's vector instructions, and runs any kernel on them.
//!
//! A kernel is written once, as a [`Kernel`] over the [`Lanes`] trait. [`Simd::run`] compiles it
//! for every backend, so a plain build uses the widest vectors of whichever CPU runs it.
//!
//! | File | Job |
//! | --- | --- |
//! | `lanes.rs` | The operations that kernels may use. |
//! | `portable.rs` | Those operations on the 16-byte vectors that every CPU of the target has. |
//! | `x86.rs` | The same on AVX2 and AVX-512. |
//!
//! A *lane* is one number in a vector, and a *group* is 16 bytes of a vector.

mod lanes;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use lanes::{Lanes, TABLE_ENTRIES, Table};
use portable::Portable;

/// A set of vector instructions. All give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// x86-64 with AVX-512F and AVX-512BW: 64 bytes an instruction.
    Avx512,
    /// x86-64 with AVX2: 32 bytes an instruction.
    Avx2,
    /// AArch64: 16 bytes an instruction.
    Neon,
    /// Only what every CPU of the target has, such as SSE2 on x86-64.
    Portable,
}

impl Backend {
    /// Every backend, fastest first.
    pub const ALL: &'static [Self] = &[Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The backends that this CPU can run, fastest first. There is always at least one.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&backend| Simd::detect(backend).is_some())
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
}

/// Work that can run on any backend. `run` and all that it calls must be `#[inline(always)]`, or
/// else go through [`Lanes::enable`], to be compiled with the backend's instructions.
pub(crate) trait Kernel {
    type Output;

    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// A backend that this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Simd {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    Portable,
}

impl Simd {
    /// The `wanted` backend, or else the fastest. The error is a wanted one that the CPU lacks.
    pub(crate) fn new(wanted: Option<Backend>) -> Result<Self, Backend> {
        match wanted {
            Some(backend) => Self::detect(backend).ok_or(backend),
            None => Backend::ALL.iter().copied().find_map(Self::detect).ok_or(Backend::Portable),
        }
    }

    fn detect(backend: Backend) -> Option<Self> {
        match backend {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => x86::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => x86::Avx2::detect().map(Self::Avx2),
            // Every AArch64 CPU has NEON, so there the portable vectors are NEON's.
            Backend::Neon if cfg!(target_arch = "aarch64") => Some(Self::Portable),
            _ => (backend == Backend::Portable).then_some(Self::Portable),
        }
    }

    /// The size of a vector.
    pub(crate) fn bytes(self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => x86::Avx512::<false>::BYTES,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => x86::Avx2::BYTES,
            Self::Portable => Portable::BYTES,
        }
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(lanes) => run(lanes, kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(lanes) => run(lanes, kernel),
            Self::Portable => run(Portable, kernel),
        }
    }

    /// Runs a kernel that spends its time in [`Lanes::look_up`]. AVX-512 does that in one
    /// instruction where the CPU has VBMI as well. Without VBMI it gives way to AVX2.
    pub(crate) fn run_with_tables<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(lanes) => match x86::Avx512::<true>::detect() {
                Some(lanes) => run(lanes, kernel),
                None => run(lanes.avx2(), kernel),
            },
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(lanes) => run(lanes, kernel),
            Self::Portable => run(Portable, kernel),
        }
    }
}

#[inline(never)]
fn run<L: Lanes, K: Kernel>(lanes: L, kernel: K) -> K::Output {
    lanes.enable(
        #[inline(always)]
        || kernel.run(lanes),
    )
}
