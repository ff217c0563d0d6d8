//! The vector operations that every backend has.

/// The entries of a [`Table`] that may be other than 0.
pub(crate) const TABLE_ENTRIES: usize = 80;

/// Bytes to look up. An index below [`TABLE_ENTRIES`] finds its entry, and one from -48 to -1 finds 0.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Table(pub(crate) [[u8; 16]; 8]);

/// An instruction set. A value of the type proves that the CPU has it.
///
/// A vector is only bytes. The end of an operation's name says how it divides them into lanes.
pub(crate) trait Lanes: Copy + Send + Sync {
    type Vector: bytemuck::Pod;
    const BYTES: usize = size_of::<Self::Vector>();

    /// Runs `work`, compiled for this instruction set. Only code that is inlined into it gains.
    fn enable<T>(self, work: impl FnOnce() -> T) -> T;
    /// Hints that `value` will be used soon.
    fn prefetch<T>(self, _value: &T) {}

    /// A vector whose groups are `group(0)`, `group(1)` and so on.
    fn gather(self, group: impl Fn(usize) -> [u8; 16]) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Whether any bit is set.
    fn any(self, a: Self::Vector) -> bool;

    fn splat_u8(self, value: u8) -> Self::Vector;
    /// Wraps on overflow.
    fn add_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn saturating_add_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// All ones where the lanes are equal, and 0 elsewhere.
    fn equal_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Looks up each index below 16. One from 128 up finds 0.
    fn shuffle_u8(self, table: &[u8; 16], indices: Self::Vector) -> Self::Vector;
    /// Joins bytes into `u16`s. The first half of each group goes to one vector, and the rest to
    /// the other.
    fn join_u8(self, low: Self::Vector, high: Self::Vector) -> [Self::Vector; 2];

    fn splat_u16(self, value: u16) -> Self::Vector;
    fn saturating_add_u16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min_u16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_right_u16(self, a: Self::Vector, bits: u8) -> Self::Vector;
    /// The top bit of each lane of a [`join_u8`](Self::join_u8), in the order of the bytes joined.
    fn top_bits_u16(self, joined: [Self::Vector; 2]) -> u64;
    /// Interleaves the first halves of each group of `a` and `b`, and then the second halves.
    fn zip_u16(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// Moves each value to the next lane. The first lane takes the last of `before`.
    fn to_next_lane_u16(self, before: Self::Vector, a: Self::Vector) -> Self::Vector;
    /// Moves each value to the lane before. The last lane takes the first of `after`.
    fn to_previous_lane_u16(self, a: Self::Vector, after: Self::Vector) -> Self::Vector;

    /// Looks up each byte in a [`Table`].
    #[inline(always)]
    fn look_up(self, table: &Table, indices: Self::Vector) -> Self::Vector {
        look_up_by_rows(self, table, indices)
    }

    /// Transposes the 8 by 8 square of `u16` in each group. Three perfect shuffles do that.
    #[inline(always)]
    fn transpose_u16(self, mut square: [Self::Vector; 8]) -> [Self::Vector; 8] {
        for _ in 0..3 {
            let before = square;
            for i in 0..4 {
                [square[2 * i], square[2 * i + 1]] = self.zip_u16(before[i], before[i + 4]);
            }
        }
        square
    }
}

#[inline(always)]
pub(super) fn look_up_by_rows<L: Lanes>(lanes: L, table: &Table, indices: L::Vector) -> L::Vector {
    let mut found = lanes.splat_u8(0);
    for row in 0..TABLE_ENTRIES / 16 {
        // An index outside this row comes to 128 or more.
        let within = lanes.xor(indices, lanes.splat_u8(16 * row as u8));
        let within = lanes.saturating_add_u8(within, lanes.splat_u8(128 - 16));
        found = lanes.or(found, lanes.shuffle_u8(&table.0[row], within));
    }
    found
}

/// Writes methods of [`Lanes`], each from its signature and one expression. `V` is the vector.
macro_rules! methods {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            $body
        }
    )*};
}
pub(super) use methods;
