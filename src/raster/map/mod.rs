//! Where a raster lies on the ground, and the map files that are written to lie over it.
//!
//! | File | Job |
//! | --- | --- |
//! | `place.rs` | Turns cells into points of the map, and back. |
//! | `crs.rs` | The coordinate system, which is carried from file to file and never computed with. |
//! | `write.rs` | Writes a field as a GeoTIFF or an Esri ASCII grid. |
//! | `header.rs` | Lays out the header of a TIFF. |

pub(super) mod crs;
pub(super) mod header;
mod place;
mod write;

pub use crs::Unit;
pub use place::Place;
pub use write::{Layer, Writer};
