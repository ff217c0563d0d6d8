//! Turns the cells of a map into points of its coordinate system, and back.

use super::crs::{Crs, Unit};
use crate::ParseError;
use crate::grid::Cell;

/// Lengths and angles that differ by less than this share differ only by a file's rounding.
const ROUNDING: f64 = 1e-9;

/// Where a raster lies on the ground. A point is its x and then its y, in the map's coordinates.
///
/// ```
/// use leastway::raster::{Cell, Reader};
///
/// let grid = "ncols 3\nnrows 2\nxllcorner 500\nyllcorner -20\ncellsize 10\n1 2 3\n4 5 6";
/// let place = Reader::new().read(grid)?.place.expect("an Esri grid has a place");
/// assert_eq!(place.cell([527.0, -1.0]), Some(Cell::new(0, 2)));
/// assert_eq!(place.centre(Cell::new(0, 2)), [525.0, -5.0]);
/// # Ok::<(), leastway::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Place {
    pub(in crate::raster) transform: [f64; 6],
    pub(in crate::raster) crs: Crs,
    rows: f64,
    columns: f64,
}

impl Place {
    /// Refuses cells that are not rectangles of a usable size.
    pub(in crate::raster) fn new(
        (rows, columns): (usize, usize),
        transform: [f64; 6],
        crs: Crs,
    ) -> Result<Self, ParseError> {
        let place = Self { transform, crs, rows: rows as f64, columns: columns as f64 };
        let ((height, width), [x, a, b, y, c, d]) = (place.cell_size(), transform);
        if ![height, width].iter().all(|side| (1e-50..=1e50).contains(side)) {
            let message = format!("this map's cells are {height:?} x {width:?}, which is no size");
            return Err(ParseError::new(message));
        }
        if !(x.abs() < 1e60 && y.abs() < 1e60) {
            return Err(ParseError::new(format!("this map's corner, {x:?},{y:?}, is no point")));
        }
        if (a * b + c * d).abs() > ROUNDING * height * width {
            return Err(ParseError::new(
                "this map is rotated so that its cells are not rectangles",
            )
            .with_hint("`gdalwarp in.tif out.tif` makes a copy with north up"));
        }
        Ok(place)
    }

    /// GDAL's six numbers: the x of the first cell's outer corner and what a column and a row add
    /// to it, and then the same for y.
    pub fn transform(&self) -> [f64; 6] {
        self.transform
    }

    /// A cell's height and width, in the map's [`unit`](Self::unit).
    pub fn cell_size(&self) -> (f64, f64) {
        let [_, a, b, _, c, d] = self.transform;
        // `hypot` would make every command load the system's library of mathematics.
        let length = |x: f64, y: f64| (x * x + y * y).sqrt();
        let (height, width) = (length(b, d), length(a, c));
        if (height - width).abs() <= 1e-3 * ROUNDING * width {
            (width, width)
        } else {
            (height, width)
        }
    }

    /// The unit of the coordinates, if the map says.
    pub fn unit(&self) -> Option<Unit> {
        self.crs.unit
    }

    /// The EPSG code of the coordinate system, if the map gives one.
    pub fn epsg(&self) -> Option<u32> {
        self.crs.epsg
    }

    /// The coordinate system as the text of a `.prj` file. It is known if the map came with one,
    /// and for WGS 84 and the zones of UTM on WGS 84, NAD83 and ETRS89.
    pub fn projection(&self) -> Option<&str> {
        self.crs.text.as_deref()
    }

    /// Whether the map says what its coordinate system is, in any way.
    pub fn has_coordinate_system(&self) -> bool {
        self.crs.keys.is_some() || self.crs.text.is_some()
    }

    /// Whether rows run from north to south, and columns from west to east.
    pub fn is_north_up(&self) -> bool {
        let [_, a, b, _, c, d] = self.transform;
        a > 0.0 && d < 0.0 && b == 0.0 && c == 0.0
    }

    /// The point in the middle of `cell`.
    pub fn centre(&self, cell: Cell) -> [f64; 2] {
        self.point(cell.row as f64 + 0.5, cell.column as f64 + 0.5)
    }

    /// The cell that holds `point`, or `None` outside the map. A point between two cells is in
    /// the later one, and the map's own edges are inside it.
    pub fn cell(&self, point: [f64; 2]) -> Option<Cell> {
        let [row, column] = self.position(point);
        // Rounding must not move a point that was typed as an edge to the cell before it.
        let index = |at: f64, count: f64| {
            (-1e-7..=count + 1e-7).contains(&at).then(|| (at + 1e-7).min(count - 1.0) as u64)
        };
        Some(Cell::new(index(row, self.rows)?, index(column, self.columns)?))
    }

    /// The least x and y of the map's corners, and the greatest.
    pub fn extent(&self) -> [[f64; 2]; 2] {
        let corners = self.corners().map(|[row, column]| self.point(row, column));
        [f64::min, f64::max].map(|pick| {
            [0, 1].map(|axis| corners.iter().map(|at| at[axis]).fold(corners[0][axis], pick))
        })
    }

    /// Whether each cell of this map lies on the same cell of `other`, to a tenth of its side.
    pub fn lies_over(&self, other: &Self) -> bool {
        self.corners().into_iter().zip(other.corners()).all(|([row, column], wanted)| {
            let found = other.position(self.point(row, column));
            found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() <= 0.1)
        })
    }

    fn corners(&self) -> [[f64; 2]; 4] {
        [[0.0, 0.0], [0.0, self.columns], [self.rows, 0.0], [self.rows, self.columns]]
    }

    fn point(&self, row: f64, column: f64) -> [f64; 2] {
        let [x, a, b, y, c, d] = self.transform;
        [x + a * column + b * row, y + c * column + d * row]
    }

    /// The row and the column of a point, with their fractions.
    fn position(&self, point: [f64; 2]) -> [f64; 2] {
        let [x, a, b, y, c, d] = self.transform;
        let (east, north, area) = (point[0] - x, point[1] - y, a * d - b * c);
        [(a * north - c * east) / area, (d * east - b * north) / area]
    }
}
