//! A rectangle of numbers of any type, read where they lie. It knows nothing of what they mean.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use bytemuck::{NoUninit, Pod};
use half::f16;

use super::Error;
use crate::grid::{Cell, Spot};
use crate::simd::{Cpu, with_vectors};

/// The type of an [`Array`]'s cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the Rust type of that name")]
pub enum Number {
    /// One byte, which is true unless it is 0.
    Bool,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
}

impl Number {
    /// The bytes of one cell.
    pub const fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// What a cell holds if `value` is stored in it. People write a float as its shortest decimal,
    /// which is another `f64`.
    pub(super) fn round(self, value: f64) -> f64 {
        match self {
            Self::F16 => f16::from_f64(value).into(),
            Self::F32 => (value as f32).into(),
            _ => value,
        }
    }
}

/// A Rust type that an [`Array`] can be made from: `bool`, `f32`, `f64` or an integer of up to 64
/// bits. An integer above 2⁵³ is rounded to an `f64`.
pub trait Cost: sealed::Stored {}

mod sealed {
    pub trait Stored: super::NoUninit {
        const NUMBER: super::Number;
        /// A type of the same size that may hold any bits.
        type Bits: super::Pod + Send + Sync;
    }
}

macro_rules! costs {
    ($($type:ty: $number:ident as $bits:ty),*) => {$(
        impl Cost for $type {}
        impl sealed::Stored for $type {
            const NUMBER: Number = Number::$number;
            type Bits = $bits;
        }
    )*};
}
costs!(bool: Bool as u8, u8: U8 as u8, i8: I8 as u8, u16: U16 as u16, i16: I16 as u16);
costs!(u32: U32 as u32, i32: I32 as u32, f32: F32 as u32);
costs!(u64: U64 as u64, i64: I64 as u64, f64: F64 as u64);

/// Where an [`Array`]'s cells lie among its bytes. They need not be aligned, and may overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The type of a cell.
    pub number: Number,
    /// Whether a cell's most significant byte comes first.
    pub big_endian: bool,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The first byte of the top left cell.
    pub offset: usize,
    /// The bytes from a cell to the one below it, and to the one on its right.
    pub strides: [isize; 2],
}

impl Layout {
    /// Row after row from the first byte, in this machine's byte order.
    pub const fn by_row(number: Number, rows: usize, columns: usize) -> Self {
        let strides = [columns.wrapping_mul(number.bytes()) as isize, number.bytes() as isize];
        Self { number, big_endian: cfg!(target_endian = "big"), rows, columns, offset: 0, strides }
    }

    /// Column after column, as Fortran and R keep them.
    pub const fn by_column(number: Number, rows: usize, columns: usize) -> Self {
        let [across, down] = Self::by_row(number, columns, rows).strides;
        Self { strides: [down, across], ..Self::by_row(number, rows, columns) }
    }

    fn is_swapped(&self) -> bool {
        self.big_endian != cfg!(target_endian = "big") && self.number.bytes() > 1
    }

    /// Whether there are cells, few enough to number, and all within `len` bytes.
    fn fits(&self, len: usize) -> bool {
        let cells = self.rows.checked_mul(self.columns);
        if cells.is_none_or(|cells| cells == 0 || cells > isize::MAX as usize / 8) {
            return false;
        }
        let down = (self.rows as i128 - 1) * self.strides[0] as i128;
        let across = (self.columns as i128 - 1) * self.strides[1] as i128;
        let (offset, size) = (self.offset as i128, self.number.bytes() as i128);
        offset + down.min(0) + across.min(0) >= 0
            && offset + down.max(0) + across.max(0) + size <= len as i128
    }

    /// The first byte of a cell. The layout [fits](Self::fits), so the wrapped sum is the true one.
    #[inline(always)]
    fn place(&self, (row, column): Spot) -> usize {
        let [down, across] = self.strides.map(isize::cast_unsigned);
        self.offset.wrapping_add(row.wrapping_mul(down)).wrapping_add(column.wrapping_mul(across))
    }
}

/// A rectangle of numbers, borrowed or owned. It is never empty, and a clone shares its cells.
///
/// ```
/// use leastway::raster::{Array, Cell, Layout, Number};
///
/// let mut layout = Layout::by_column(Number::U16, 2, 2);
/// layout.big_endian = true;
/// let array = Array::from_bytes(layout, &[0, 1, 0, 2, 1, 0, 0, 4])?;
/// assert_eq!(array.get(Cell::new(0, 1)), Some(256.0));
/// # Ok::<(), leastway::raster::Error>(())
/// ```
#[derive(Clone)]
pub struct Array<'a> {
    storage: Storage<'a>,
    layout: Layout,
}

#[derive(Clone)]
enum Storage<'a> {
    Borrowed(&'a [u8]),
    Shared(Arc<dyn Buffer>),
}

trait Buffer: Send + Sync {
    fn bytes(&self) -> &[u8];
    fn bytes_mut(&mut self) -> &mut [u8];
}

impl<T: Pod + Send + Sync> Buffer for Vec<T> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

impl<'a> Storage<'a> {
    fn of<T: Cost>(cells: Cow<'a, [T]>) -> Self {
        match cells {
            Cow::Borrowed(cells) => Self::Borrowed(bytemuck::cast_slice(cells)),
            Cow::Owned(cells) => Self::Shared(Arc::new(bytemuck::cast_vec::<T, T::Bits>(cells))),
        }
    }
}

impl<'a> Array<'a> {
    /// An array of `cells`, row after row: a slice, a reference to an array, or a `Vec`.
    ///
    /// # Errors
    ///
    /// [`Error::Shape`] unless there are one or more whole rows.
    pub fn new<T: Cost>(columns: usize, cells: impl Into<Cow<'a, [T]>>) -> Result<Self, Error> {
        let cells = cells.into();
        if cells.is_empty() || !cells.len().is_multiple_of(columns) {
            return Err(Error::Shape { cells: cells.len(), columns });
        }
        let layout = Layout::by_row(T::NUMBER, cells.len() / columns, columns);
        Ok(Self { storage: Storage::of(cells), layout })
    }

    /// An array whose cells lie among `bytes` as `layout` says.
    ///
    /// # Errors
    ///
    /// [`Error::Layout`] if it has no cells, or one lies outside the bytes.
    pub fn from_bytes(layout: Layout, bytes: impl Into<Cow<'a, [u8]>>) -> Result<Self, Error> {
        let bytes = bytes.into();
        if !layout.fits(bytes.len()) {
            let Layout { rows, columns, .. } = layout;
            return Err(Error::Layout { rows, columns, bytes: bytes.len() });
        }
        Ok(Self { storage: Storage::of(bytes), layout })
    }

    /// Its size, its type, and where its cells lie.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The number in `cell`, or `None` outside the array.
    pub fn get(&self, cell: Cell) -> Option<f64> {
        let mut number = [0.0];
        self.read(self.spot(cell)?, 1, &mut number);
        Some(number[0])
    }

    #[inline]
    pub(super) fn size(&self) -> (usize, usize) {
        (self.layout.rows, self.layout.columns)
    }

    #[inline]
    pub(super) fn spot(&self, cell: Cell) -> Option<Spot> {
        (cell.row < self.layout.rows as u64 && cell.column < self.layout.columns as u64)
            .then_some((cell.row as usize, cell.column as usize))
    }

    #[inline]
    fn bytes(&self) -> &[u8] {
        match &self.storage {
            Storage::Borrowed(bytes) => bytes,
            Storage::Shared(buffer) => buffer.bytes(),
        }
    }

    /// The cells as a slice, if they lie row after row, aligned and in this machine's byte order.
    pub(super) fn as_slice<T: Pod>(&self) -> Option<&[T]> {
        let Layout { number, rows, columns, offset, strides, .. } = self.layout;
        let [down, across] = Layout::by_row(number, rows, columns).strides;
        let in_order = (rows == 1 || strides[0] == down) && (columns == 1 || strides[1] == across);
        let bytes = (in_order && !self.layout.is_swapped())
            .then(|| &self.bytes()[offset..][..rows * columns * number.bytes()])?;
        bytemuck::try_cast_slice(bytes).ok()
    }

    /// The same cells with no lifetime, if they are owned.
    pub(super) fn shared(&self) -> Option<Array<'static>> {
        let Storage::Shared(buffer) = &self.storage else { return None };
        Some(Array { storage: Storage::Shared(buffer.clone()), layout: self.layout })
    }

    /// The bytes of one cell, if nothing else shares or lends them.
    pub(super) fn cell_mut(&mut self, spot: Spot) -> Option<&mut [u8]> {
        let Storage::Shared(buffer) = &mut self.storage else { return None };
        let bytes = Arc::get_mut(buffer)?.bytes_mut();
        Some(&mut bytes[self.layout.place(spot)..][..self.layout.number.bytes()])
    }

    /// Rectangles of up to [`PIECE`] cells that cover the array in an order that suits the cache.
    /// Each is its top left cell, its rows and its columns.
    pub(super) fn pieces(&self) -> impl Iterator<Item = (Spot, usize, usize)> + use<> {
        let Layout { rows, columns, strides: [down, across], .. } = self.layout;
        let is_by_column = across.unsigned_abs() > down.unsigned_abs() && rows > 1;
        let width = columns.min(if is_by_column { PIECE / rows.min(64) } else { PIECE });
        let height = PIECE / width;
        (0..rows).step_by(height).flat_map(move |row| {
            (0..columns).step_by(width).map(move |column| {
                ((row, column), height.min(rows - row), width.min(columns - column))
            })
        })
    }

    /// Fills `out` with the numbers of a rectangle of `width` columns, row after row.
    pub(super) fn read(&self, origin: Spot, width: usize, out: &mut [f64]) {
        macro_rules! read {
            ($($number:ident: $convert:expr,)*) => {
                match self.layout.number {
                    $(Number::$number => self.read_as(origin, width, out, $convert),)*
                }
            };
        }
        read! {
            Bool: |[byte]: [u8; 1]| u8::from(byte != 0).into(),
            U8: |bytes| u8::from_ne_bytes(bytes).into(),
            I8: |bytes| i8::from_ne_bytes(bytes).into(),
            U16: |bytes| u16::from_ne_bytes(bytes).into(),
            I16: |bytes| i16::from_ne_bytes(bytes).into(),
            U32: |bytes| u32::from_ne_bytes(bytes).into(),
            I32: |bytes| i32::from_ne_bytes(bytes).into(),
            U64: |bytes| u64::from_ne_bytes(bytes) as f64,
            I64: |bytes| widened(i64::from_ne_bytes(bytes)),
            F16: |bytes| f16::from_ne_bytes(bytes).into(),
            F32: |bytes| f32::from_ne_bytes(bytes).into(),
            F64: f64::from_ne_bytes,
        }
    }

    /// Makes walls in `out` wherever this array of bytes is not 0, for the same rectangle.
    pub(super) fn mask(&self, origin: Spot, width: usize, out: &mut [f64]) {
        self.merge(origin, width, out, |[byte], old| walled(old, byte != 0));
    }

    fn read_as<const N: usize>(
        &self,
        origin: Spot,
        width: usize,
        out: &mut [f64],
        convert: impl Fn([u8; N]) -> f64,
    ) {
        self.merge(origin, width, out, |cell, _| convert(cell));
    }

    /// Replaces each of `out` by what `merge` makes of it and of its cell's bytes.
    fn merge<const N: usize>(
        &self,
        (top, left): Spot,
        width: usize,
        out: &mut [f64],
        merge: impl Fn([u8; N], f64) -> f64,
    ) {
        let (bytes, layout) = (self.bytes(), self.layout);
        let rows = (top..).zip(out.chunks_exact_mut(width));
        if layout.strides[1] == N as isize && !layout.is_swapped() {
            return with_vectors!(Cpu::fastest(), _simd => for (row, out) in rows {
                merge_row(bytes[layout.place((row, left))..][..width * N].as_chunks().0, out, &merge);
            });
        }
        for (row, out) in rows {
            for (column, out) in (left..).zip(out) {
                let mut cell = [0; N];
                cell.copy_from_slice(&bytes[layout.place((row, column))..][..N]);
                if layout.is_swapped() {
                    cell.reverse();
                }
                *out = merge(cell, *out);
            }
        }
    }
}

/// `number`, or else infinity or NaN if it `is_wall`. A loop that chose between them would store only
/// the walls, with masked stores, which are slow on some CPUs.
#[inline(always)]
pub(super) fn walled(number: f64, is_wall: bool) -> f64 {
    number + if is_wall { f64::INFINITY } else { 0.0 }
}

#[inline(always)]
fn merge_row<T: Copy>(cells: &[T], out: &mut [f64], merge: impl Fn(T, f64) -> f64) {
    for (out, &cell) in out.iter_mut().zip(cells) {
        *out = merge(cell, *out);
    }
}

/// `number as f64`, from its two halves, each set into the digits of a float. Only their sum rounds.
/// Unlike the cast, this vectorises without AVX-512, and it is NumPy's usual integer.
#[inline(always)]
fn widened(number: i64) -> f64 {
    const LOW: f64 = (1u64 << 52) as f64;
    const HIGH: f64 = LOW * (1u64 << 32) as f64;
    let raised = number.cast_unsigned() ^ 1 << 63;
    let (high, low) = (
        f64::from_bits(HIGH.to_bits() | raised >> 32),
        f64::from_bits(LOW.to_bits() | raised & 0xffff_ffff),
    );
    (high - (HIGH + (1u64 << 63) as f64 + LOW)) + low
}

/// The cells that are read at a time. As `f64`, they take a quarter of a small first-level cache.
pub(super) const PIECE: usize = 1024;

impl fmt::Debug for Array<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Array").field("layout", &self.layout).finish_non_exhaustive()
    }
}
