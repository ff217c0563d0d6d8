//! NumPy's memory as the library's, and back.

use std::ops::DerefMut;

use leastway::raster::{Array, Cell, Error, Layout, Number};
use numpy::ndarray::{Array2, ArrayView2, ArrayViewMut2};
use numpy::npyffi::_PyArray_GET_ITEM_DATA;
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyReadonlyArray2, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyWeakrefReference;

/// The most cells of an array that repeats its memory, as a broadcast one does. It costs nothing to
/// make, and reading all of it could take years.
const MOST_REPEATED_CELLS: usize = u32::MAX as usize;

/// The cells of a NumPy array, which stay where they are for as long as this lives.
pub struct Lent {
    pub layout: Layout,
    bytes: *const [u8],
    _array: Py<PyUntypedArray>,
    /// NumPy never resizes an array that has a weak reference, even with `refcheck=False`.
    _pin: Py<PyWeakrefReference>,
}

// SAFETY: the bytes are only read, and belong to no one thread.
unsafe impl Send for Lent {}
// SAFETY: as for `Send`.
unsafe impl Sync for Lent {}

impl Lent {
    pub fn array(&self) -> Result<Array<'_>, Error> {
        // SAFETY: the bytes run from the array's lowest cell to its highest, in one allocation that
        // `self` keeps alive and in place. Copying them would cost more than a short search does.
        // Nothing can stop another thread from writing there, but any bits are a number, and the
        // library checks each index that depends on one.
        Array::from_bytes(self.layout, unsafe { &*self.bytes })
    }
}

impl FromPyObject<'_, '_> for Lent {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let array = object.cast::<PyUntypedArray>()?.to_owned();
        let mut owner = array.clone();
        while let Ok(base) = owner.getattr(intern!(array.py(), "base"))?.cast_into() {
            owner = base;
        }
        let pin = PyWeakrefReference::new(&owner)?;

        let dtype = array.dtype();
        let number = number(dtype.kind(), dtype.itemsize())
            .ok_or_else(|| PyTypeError::new_err(format!("cannot read an array of {dtype}")))?;
        let (&[rows, columns], &[down, across], false) =
            (array.shape(), array.strides(), array.is_empty())
        else {
            return Err(PyValueError::new_err("an array must have two dimensions, and cells"));
        };
        let mut layout = Layout::by_row(number, rows, columns);
        layout.big_endian ^= dtype.is_native_byteorder() == Some(false);
        layout.strides = [down, across];
        let reach = [(rows - 1) as isize * down, (columns - 1) as isize * across];
        layout.offset = (reach[0].min(0) + reach[1].min(0)).unsigned_abs();
        let len = reach[0].unsigned_abs() + reach[1].unsigned_abs() + number.bytes();
        if rows * columns > len.max(MOST_REPEATED_CELLS) {
            return Err(PyValueError::new_err(format!(
                "a broadcast array may have {MOST_REPEATED_CELLS} cells, and not {rows} x {columns}"
            )));
        }
        // SAFETY: the pointer is to a live array object.
        let first = unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data }.cast::<u8>();
        let bytes = std::ptr::slice_from_raw_parts(first.wrapping_sub(layout.offset), len);
        Ok(Self { layout, bytes, _array: array.unbind(), _pin: pin.unbind() })
    }
}

fn number(kind: u8, bytes: usize) -> Option<Number> {
    use Number::*;
    let family: &[Number] = match kind {
        b'b' => &[Bool],
        b'u' => &[U8, U16, U32, U64],
        b'i' => &[I8, I16, I32, I64],
        b'f' => &[F16, F32, F64],
        _ => &[],
    };
    family.iter().copied().find(|number| number.bytes() == bytes)
}

/// The cells in the rows of an n×2 array.
pub fn cells(array: &PyReadonlyArray2<'_, i64>) -> Vec<Cell> {
    array.as_array().outer_iter().map(|cell| Cell::new(cell[0] as u64, cell[1] as u64)).collect()
}

/// A result of the library's, with its rows and columns.
pub type Table<T> = ((usize, usize), Vec<T>);

const FITS: &str = "a result has a value for each cell";

pub fn of_cells(cells: &[Cell]) -> Table<i64> {
    let pairs: Vec<_> = cells.iter().map(|cell| [cell.row as i64, cell.column as i64]).collect();
    ((cells.len(), 2), pairs.into_flattened())
}

/// An array that takes over the memory of `values`.
pub fn give<T: Element>(py: Python<'_>, (shape, values): Table<T>) -> Bound<'_, PyArray2<T>> {
    Array2::from_shape_vec(shape, values).expect(FITS).into_pyarray(py)
}

/// Keeps memory alive for the array whose base it is.
#[pyclass(frozen, module = "leastway._core")]
struct Owner {
    _memory: Box<dyn Send + Sync>,
}

/// A read-only array of the distances of `field`, which it keeps alive.
pub fn share(
    py: Python<'_>,
    shape: (usize, usize),
    field: std::sync::Arc<leastway::raster::Field>,
) -> PyResult<Bound<'_, PyArray2<f64>>> {
    let owner = Bound::new(py, Owner { _memory: Box::new(field.clone()) })?;
    let view = ArrayView2::from_shape(shape, field.distances()).expect(FITS);
    // SAFETY: the owner keeps the field, whose distances never move or change. NumPy lets no one
    // make the array writeable again, since its base offers no buffer.
    let array = unsafe { PyArray2::borrow_from_array(&view, owner.into_any()) };
    array.readwrite().make_nonwriteable();
    Ok(array)
}

/// An array that takes over `distances`, which lie on the heap or in a mapping.
pub fn give_distances(
    py: Python<'_>,
    shape: (usize, usize),
    mut distances: impl DerefMut<Target = [f64]> + Send + Sync + 'static,
) -> PyResult<Bound<'_, PyArray2<f64>>> {
    let view = ArrayViewMut2::from_shape(shape, &mut distances).expect(FITS).raw_view_mut();
    let owner = Bound::new(py, Owner { _memory: Box::new(distances) })?;
    // SAFETY: the numbers do not move with their handle, which the owner keeps and never uses.
    Ok(unsafe { PyArray2::borrow_from_array(&view.deref_into_view_mut(), owner.into_any()) })
}
