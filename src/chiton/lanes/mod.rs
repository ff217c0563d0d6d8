//! The vector operations that the sweep needs, for each instruction set.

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
            Self::Neon => cfg!(all(target_arch = "aarch64", target_feature = "neon")),
            _ => self == Self::Portable,
        }
    }
}
