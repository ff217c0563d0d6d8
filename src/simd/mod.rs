//! Detects the CPU's vector instructions, and runs any kernel on them.
//!
//! A kernel is written once, as a function generic over `fearless_simd`'s `Simd`, and
//! [`with_vectors`] compiles it for every backend. So a plain build uses the widest vectors of
//! whichever CPU runs it. `shuffle.rs` adds the moves of lanes that the kernels share, and
//! `table.rs` looks up bytes.
//!
//! A *lane* is one number in a vector, and a *group* is 16 bytes of a vector.

mod shuffle;
mod table;
#[cfg(test)]
mod tests;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86;

use std::fmt;

use fearless_simd::Level;
pub(crate) use shuffle::{gather, to_next_lane, to_previous_lane, transpose_groups, zip_groups};
pub(crate) use table::{Table, look_up_16};

/// A set of vector instructions. All give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// x86 with the AVX-512 of Ice Lake or Zen 4: 64 bytes an instruction. Skylake and Cascade Lake
    /// lack its shuffles of bytes, so it is not available there.
    Avx512,
    /// x86 with AVX2: 32 bytes an instruction.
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
        Self::ALL.iter().copied().filter(|&backend| Cpu::detect(backend).is_some())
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

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Vector instructions that this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(pub(crate) Level);

impl Cpu {
    /// The `wanted` backend, or else the fastest. The error is a wanted one that the CPU lacks.
    pub(crate) fn new(wanted: Option<Backend>) -> Result<Self, Backend> {
        match wanted {
            Some(backend) => Self::detect(backend).ok_or(backend),
            None => Ok(Self::fastest()),
        }
    }

    /// The widest vectors that this CPU has.
    #[inline]
    pub(crate) fn fastest() -> Self {
        Self(Level::new())
    }

    fn detect(backend: Backend) -> Option<Self> {
        let level = match backend {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Backend::Avx512 => Level::Avx512(Level::new().as_avx512()?),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Backend::Avx2 => Level::Avx2(Level::new().as_avx2()?),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon => Level::Neon(Level::new().as_neon()?),
            Backend::Portable => Level::baseline(),
            _ => return None,
        };
        Some(Self(level))
    }

    /// The size of a vector.
    pub(crate) fn bytes(self) -> usize {
        fn bytes<S: fearless_simd::Simd>(_: S) -> usize {
            <S::u8s as fearless_simd::SimdBase<S>>::LEN
        }
        with_vectors!(self, simd => bytes(simd))
    }
}

/// Evaluates `$work` with `$simd` as the instructions of a [`Cpu`].
///
/// Only inlined code is compiled with those instructions. So all that `$work` calls must be
/// `#[inline(always)]`, or else must go through `$simd.vectorize` again.
#[cfg(target_feature = "sse2")]
macro_rules! with_vectors {
    // The crate's own macro would compile each kernel once more, for SSE4.2.
    ($cpu:expr, $simd:ident => $work:expr) => {{
        use fearless_simd::{Level, Simd};
        match $cpu.0 {
            Level::Avx512($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ),
            Level::Avx2($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ),
            other => {
                let $simd = other.as_sse2().expect("the target has SSE2");
                Simd::vectorize(
                    $simd,
                    // Inlined, its stack frame would cost page faults on every other backend too.
                    #[inline(never)]
                    || $work,
                )
            }
        }
    }};
}
#[cfg(not(target_feature = "sse2"))]
macro_rules! with_vectors {
    ($cpu:expr, $simd:ident => $work:expr) => {
        fearless_simd::dispatch!($cpu.0, $simd => $work)
    };
}
pub(crate) use with_vectors;

/// Hints that `value` will be used soon. Without it, searches that outgrow the cache wait for memory.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a hint cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(value.cast());
    }
    let _ = value;
}
