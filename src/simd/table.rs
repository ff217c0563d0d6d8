//! Looks up a table of bytes in every lane of a vector.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

/// Up to [`Table::ENTRIES`] bytes in rows of 16, and then rows of zeros.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Table(pub(crate) [[u8; 16]; 8]);

impl Table {
    pub(crate) const ENTRIES: usize = 80;

    /// The entry at each index below [`ENTRIES`](Self::ENTRIES), and 0 at each from -48 to -1.
    #[inline(always)]
    pub(crate) fn look_up<S: Simd>(&self, indices: S::u8s) -> S::u8s {
        let (simd, bytes) = (indices.token(), self.0.as_flattened());
        // `fearless_simd` says what an index out of range finds only for its `_precise` forms. So no
        // other form gets one: modulo 128, a negative index lies in the rows of zeros.
        if const { S::u8s::LEN == 64 } {
            let first = S::u8s::from_slice(simd, &bytes[..64]);
            return first.concat_swizzle_dyn(S::u8s::from_slice(simd, &bytes[64..]), indices & 127);
        }
        if const { S::u8s::LEN == 16 && !cfg!(target_arch = "aarch64") } {
            // SSE2 cannot shuffle bytes.
            return S::u8s::from_fn(simd, |lane| bytes[usize::from(indices[lane]) % 128]);
        }
        let mut found = S::u8s::splat(simd, 0);
        for row in 0..Self::ENTRIES / 16 {
            found |= look_up_or_zero::<S>(&self.0[row], indices ^ (16 * row as u8));
        }
        found
    }
}

/// The entry at each index below 16, and 0 at every other.
#[inline(always)]
fn look_up_or_zero<S: Simd>(table: &[u8; 16], indices: S::u8s) -> S::u8s {
    let simd = indices.token();
    let table = S::u8s::block_splat(u8x16::load_array_ref(simd, table));
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if const { S::u8s::LEN == 32 } {
        // The sum keeps the low four bits of an index below 16, and sets the top bit of any other.
        return super::x86::shuffle::<S>(table, indices.saturating_add(128 - 16));
    }
    // In a longer vector, an index from 16 would find another copy of the table.
    const { assert!(S::u8s::LEN == 16 || cfg!(any(target_arch = "x86", target_arch = "x86_64"))) };
    debug_assert_eq!(S::u8s::LEN, 16);
    table.swizzle_dyn_precise(indices)
}

/// The entry at each index, all of which are below 16.
#[inline(always)]
pub(crate) fn look_up_16<S: Simd>(table: &[u8; 16], indices: S::u8s) -> S::u8s {
    let table = u8x16::load_array_ref(indices.token(), table);
    S::u8s::block_splat(table).swizzle_dyn_within_blocks(indices)
}
