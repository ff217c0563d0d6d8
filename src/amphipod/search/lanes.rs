//! Vectors of bytes, in the widest form that the CPU has.
//!
//! A value of a [`Lanes`] type proves that the CPU has its instructions. The `unsafe` here is what
//! lets a plain build use them: the search is several times faster with AVX2 or AVX-512 on x86-64.

use wide::{i16x8, u8x16, u16x8};

/// The most lanes in any vector.
pub(super) const MAX_LANES: usize = 64;
/// The entries of a [`Table`] that may be other than 0.
pub(super) const TABLE_ENTRIES: usize = 80;

/// Bytes to look up. An index below [`TABLE_ENTRIES`] finds its entry, and one from -48 to -1 finds 0.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Table(pub(super) [[u8; 16]; 8]);

/// An instruction set. Operations work on bytes unless they say `words`, which have 16 bits.
pub(super) trait Lanes: Copy + Send + Sync {
    type Vector: bytemuck::Pod;
    const LANES: usize = size_of::<Self::Vector>();

    /// Runs `work`, compiled for this instruction set. Only code that is inlined into it gains,
    /// which is why the search is `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn splat(self, byte: u8) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn saturating_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// All ones where the bytes are equal, and 0 elsewhere.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Looks up each index below 16. One from 128 up finds 0.
    fn shuffle(self, table: &[u8; 16], indices: Self::Vector) -> Self::Vector;

    /// Joins bytes into words. Of every 16 lanes, the first 8 go to one vector and the rest to the other.
    fn words(self, low: Self::Vector, high: Self::Vector) -> [Self::Vector; 2];
    fn shift_words_right(self, a: Self::Vector, bits: u8) -> Self::Vector;
    fn saturating_add_words(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min_words(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The top bit of each of these [`words`](Self::words), in the order of the original lanes.
    fn top_bits(self, words: [Self::Vector; 2]) -> u64;

    #[inline(always)]
    fn look_up(self, table: &Table, indices: Self::Vector) -> Self::Vector {
        let mut found = self.splat(0);
        for row in 0..TABLE_ENTRIES / 16 {
            // An index outside this row comes to 128 or more.
            let within = self.xor(indices, self.splat(16 * row as u8));
            let within = self.saturating_add(within, self.splat(128 - 16));
            found = self.or(found, self.shuffle(&table.0[row], within));
        }
        found
    }
}

/// Writes the methods of [`Lanes`] that take two vectors.
macro_rules! binary {
    (|$a:ident, $b:ident| $($name:ident => $body:expr,)*) => {$(
        #[inline(always)]
        fn $name(self, $a: Self::Vector, $b: Self::Vector) -> Self::Vector {
            $body
        }
    )*};
}

/// What every CPU of the target has. On aarch64 that is NEON.
#[derive(Clone, Copy)]
pub(super) struct Portable;

fn as_words(bytes: u8x16) -> u16x8 {
    bytemuck::cast(bytes)
}

impl Lanes for Portable {
    type Vector = u8x16;

    binary! { |a, b|
        and => a & b,
        or => a | b,
        xor => a ^ b,
        add => a + b,
        saturating_add => a.saturating_add(b),
        min => a.min(b),
        equal => a.simd_eq(b),
        saturating_add_words => bytemuck::cast(as_words(a).saturating_add(as_words(b))),
        min_words => bytemuck::cast(as_words(a).min(as_words(b))),
    }

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn splat(self, byte: u8) -> u8x16 {
        u8x16::splat(byte)
    }

    #[inline(always)]
    fn shuffle(self, table: &[u8; 16], indices: u8x16) -> u8x16 {
        u8x16::from_array(*table).shuffle_zeroing(indices & u8x16::splat(0x8f))
    }

    #[inline(always)]
    fn words(self, low: u8x16, high: u8x16) -> [u8x16; 2] {
        let (first, second) =
            if cfg!(target_endian = "little") { (low, high) } else { (high, low) };
        [u8x16::interleave_low(first, second), u8x16::interleave_high(first, second)]
    }

    fn shift_words_right(self, a: u8x16, bits: u8) -> u8x16 {
        bytemuck::cast(as_words(a) >> u32::from(bits))
    }

    fn top_bits(self, words: [u8x16; 2]) -> u64 {
        let [first, second]: [i16x8; 2] = bytemuck::cast(words);
        u64::from(first.to_bitmask()) | u64::from(second.to_bitmask()) << 8
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use x86::{Avx2, Avx512};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Lanes, Table};

    /// Calls intrinsics in a method of [`Avx2`] or [`Avx512`].
    macro_rules! proved {
        ($call:expr) => {
            // SAFETY: `self` exists only if `detect` found the features that these intrinsics need,
            // and they take no pointers.
            unsafe { $call }
        };
    }

    #[derive(Clone, Copy)]
    pub(crate) struct Avx2(());

    impl Avx2 {
        pub(crate) fn detect() -> Option<Self> {
            let found = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt");
            found.then_some(Self(()))
        }
    }

    impl Lanes for Avx2 {
        type Vector = __m256i;

        binary! { |a, b|
            and => proved!(_mm256_and_si256(a, b)),
            or => proved!(_mm256_or_si256(a, b)),
            xor => proved!(_mm256_xor_si256(a, b)),
            add => proved!(_mm256_add_epi8(a, b)),
            saturating_add => proved!(_mm256_adds_epu8(a, b)),
            min => proved!(_mm256_min_epu8(a, b)),
            equal => proved!(_mm256_cmpeq_epi8(a, b)),
            saturating_add_words => proved!(_mm256_adds_epu16(a, b)),
            min_words => proved!(_mm256_min_epu16(a, b)),
        }

        #[inline(always)]
        fn run<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            proved!(enabled(work))
        }

        #[inline(always)]
        fn splat(self, byte: u8) -> __m256i {
            proved!(_mm256_set1_epi8(byte as i8))
        }

        #[inline(always)]
        fn shuffle(self, table: &[u8; 16], indices: __m256i) -> __m256i {
            proved!(_mm256_shuffle_epi8(
                _mm256_broadcastsi128_si256(bytemuck::cast(*table)),
                indices
            ))
        }

        #[inline(always)]
        fn words(self, low: __m256i, high: __m256i) -> [__m256i; 2] {
            proved!([_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)])
        }

        #[inline(always)]
        fn shift_words_right(self, a: __m256i, bits: u8) -> __m256i {
            proved!(_mm256_srl_epi16(a, _mm_cvtsi32_si128(bits.into())))
        }

        #[inline(always)]
        fn top_bits(self, [first, second]: [__m256i; 2]) -> u64 {
            proved!(_mm256_movemask_epi8(_mm256_packs_epi16(first, second))).cast_unsigned().into()
        }
    }

    /// AVX-512 with VBMI, whose byte permutes look up a whole [`Table`] at once.
    #[derive(Clone, Copy)]
    pub(crate) struct Avx512(());

    impl Avx512 {
        pub(crate) fn detect() -> Option<Self> {
            let found = Avx2::detect().is_some()
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512vbmi");
            found.then_some(Self(()))
        }
    }

    impl Lanes for Avx512 {
        type Vector = __m512i;

        binary! { |a, b|
            and => proved!(_mm512_and_si512(a, b)),
            or => proved!(_mm512_or_si512(a, b)),
            xor => proved!(_mm512_xor_si512(a, b)),
            add => proved!(_mm512_add_epi8(a, b)),
            saturating_add => proved!(_mm512_adds_epu8(a, b)),
            min => proved!(_mm512_min_epu8(a, b)),
            equal => proved!(_mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b))),
            saturating_add_words => proved!(_mm512_adds_epu16(a, b)),
            min_words => proved!(_mm512_min_epu16(a, b)),
        }

        #[inline(always)]
        fn run<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,bmi1,bmi2,lzcnt,popcnt")]
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            proved!(enabled(work))
        }

        #[inline(always)]
        fn splat(self, byte: u8) -> __m512i {
            proved!(_mm512_set1_epi8(byte as i8))
        }

        #[inline(always)]
        fn shuffle(self, table: &[u8; 16], indices: __m512i) -> __m512i {
            proved!(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(bytemuck::cast(*table)), indices))
        }

        #[inline(always)]
        fn words(self, low: __m512i, high: __m512i) -> [__m512i; 2] {
            proved!([_mm512_unpacklo_epi8(low, high), _mm512_unpackhi_epi8(low, high)])
        }

        #[inline(always)]
        fn shift_words_right(self, a: __m512i, bits: u8) -> __m512i {
            proved!(_mm512_srl_epi16(a, _mm_cvtsi32_si128(bits.into())))
        }

        #[inline(always)]
        fn top_bits(self, [first, second]: [__m512i; 2]) -> u64 {
            proved!(_mm512_movepi8_mask(_mm512_packs_epi16(first, second)))
        }

        #[inline(always)]
        fn look_up(self, table: &Table, indices: __m512i) -> __m512i {
            let [first, second]: [__m512i; 2] = bytemuck::cast(table.0);
            proved!(_mm512_permutex2var_epi8(first, indices, second))
        }
    }
}
