//! The formats that a file's first bytes give away.

use encoding_rs::UTF_8;

use super::line;

/// The start of a text that is enough to hold the header of a map.
const HEADER_BYTES: usize = 4096;
const TO_GEOTIFF: &str = "`gdal_translate FILE out.tif` makes a GeoTIFF of it";

/// The format of a file that holds a raster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signature {
    Npy,
    Png,
    /// PGM, or its twin for colour.
    Pgm,
    MovingAi,
    Map(MapFormat),
    /// A format that people try and that is not read: what it is, and what to do with it.
    Unread(&'static str, &'static str),
}

/// A format that can place a raster on the ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MapFormat {
    Tiff,
    Esri,
    Ros,
}

impl Signature {
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        let starts_with = |signs: &[&[u8]]| signs.iter().any(|sign| bytes.starts_with(sign));
        Some(match bytes {
            [b'P', kind @ b'1'..=b'6', b'\t'..=b'\r' | b' ' | b'#', ..] => match kind {
                b'1' | b'4' => Self::Unread("a PBM picture", "save it as PGM or PNG"),
                _ => Self::Pgm,
            },
            _ if starts_with(&[b"\x93NUMPY"]) => Self::Npy,
            _ if starts_with(&[b"\x89PNG"]) => Self::Png,
            _ if starts_with(&[b"type octile"]) => Self::MovingAi,
            _ if starts_with(&[b"PK\x03\x04"]) => Self::Unread(
                "a ZIP archive, such as .npz or .xlsx",
                "save one array as .npy or CSV",
            ),
            _ if starts_with(&[b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"]) => {
                Self::Map(MapFormat::Tiff)
            }
            _ if starts_with(&[b"EHFA_HEADER", b"SQLite format", b"<VRTDataset"]) => {
                Self::Unread("an Erdas, GeoPackage or VRT file", TO_GEOTIFF)
            }
            _ if starts_with(&[b"CDF\x01", b"CDF\x02", b"\x89HDF"]) => {
                Self::Unread("a netCDF or HDF file", TO_GEOTIFF)
            }
            _ if starts_with(&[b"\xff\xd8\xff", b"GIF8"]) => {
                Self::Unread("a JPEG or GIF picture", "save it as a PNG")
            }
            _ => return Self::of_header(&bytes[..bytes.len().min(HEADER_BYTES)]),
        })
    }

    /// The maps whose text starts with names and their values, in any order.
    fn of_header(bytes: &[u8]) -> Option<Self> {
        // Each has a letter that no number has.
        bytes.iter().find(|byte| matches!(byte.to_ascii_lowercase(), b'o' | b's'))?;
        let head = UTF_8.decode(bytes).0.to_ascii_lowercase();
        let has = |name: &str| {
            line::split(&head)
                .take(16)
                .any(|line| line.text.split_whitespace().next() == Some(name))
        };
        let has_key = |key| {
            head.split(key)
                .skip(1)
                .any(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
        };
        if has("ncols") || has("nrows") {
            Some(Self::Map(MapFormat::Esri))
        } else if ["image", "resolution", "origin", "_thresh"]
            .into_iter()
            .filter(|&key| has_key(key))
            .count()
            > 2
        {
            Some(Self::Map(MapFormat::Ros))
        } else {
            (has("north:") && has("rows:") || has("dsaa"))
                .then_some(Self::Unread("an ASCII grid of GRASS or Surfer", TO_GEOTIFF))
        }
    }
}
