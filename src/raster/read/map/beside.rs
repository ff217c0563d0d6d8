//! The files that go with a map. The library opens none, so it asks the caller for their bytes.

use std::{fmt, io};

use encoding_rs::UTF_8;

use crate::ParseError;
use crate::raster::map::crs::Crs;

/// A file that a [`Reader`](crate::raster::Reader) looks for beside a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beside<'a> {
    /// The map's name with this extension in place of its own: `prj` for `dem.prj`.
    Replacing(&'a str),
    /// The map's name with this extension after its own: `msk` for `dem.tif.msk`.
    Adding(&'a str),
    /// A path that the map itself gives, from its own folder. It is as trustworthy as the map.
    Named(&'a str),
}

type Open<'c> = &'c (dyn Fn(Beside<'_>) -> io::Result<Option<Vec<u8>>> + Sync);

#[derive(Clone, Copy, Default)]
pub(super) struct Files<'c>(pub(super) Option<Open<'c>>);

impl Files<'_> {
    pub(super) fn bytes(self, file: Beside<'_>) -> Result<Option<Vec<u8>>, ParseError> {
        let bytes = self.0.map_or(Ok(None), |open| open(file));
        bytes.map_err(|error| ParseError::new(error.to_string()))
    }

    pub(super) fn text(self, file: Beside<'_>) -> Result<Option<String>, ParseError> {
        Ok(self.bytes(file)?.map(|bytes| UTF_8.decode(&bytes).0.into_owned()))
    }

    /// The coordinate system in the map's `.prj`.
    pub(super) fn projection(self) -> Result<Option<Crs>, ParseError> {
        Ok(self.text(Beside::Replacing("prj"))?.as_deref().map(Crs::of_text))
    }

    /// The transform in a TIFF's world file, which gives the centre of the first cell.
    pub(super) fn world(self) -> Result<Option<[f64; 6]>, ParseError> {
        for extension in ["tfw", "tifw", "tiffw", "wld"] {
            if let Some(text) = self.text(Beside::Replacing(extension))? {
                let [a, c, b, d, x, y] = six(text.split_whitespace(), extension)?;
                return Ok(Some(from_centre([x, a, b, y, c, d])));
            }
        }
        Ok(None)
    }

    /// What the map's `.aux.xml` says of it and of one `band`, counted from 0.
    pub(super) fn overrides(self, band: usize) -> Result<Overrides, ParseError> {
        let xml = self.text(Beside::Adding("aux.xml"))?.unwrap_or_default();
        let first = |xml, name| elements(xml, name).next().map(|(_, body)| body.trim());
        let number = format!("band=\"{}\"", band + 1);
        let band = elements(&xml, "PAMRasterBand").find(|(head, _)| head.contains(&number));
        let of_band = |name| Some(first(band?.1, name)?.to_owned());
        let system = first(&xml, "SRS").filter(|text| !text.is_empty());
        let transform = first(&xml, "GeoTransform").map(|text| six(text.split(','), "aux.xml"));
        Ok(Overrides {
            crs: system.map(|text| Crs::of_text(&text.replace("&quot;", "\""))),
            transform: transform.transpose()?,
            has_control_points: xml.contains("<GCP ") || xml.contains("<GeodataXform"),
            no_data: of_band("NoDataValue"),
            scale: of_band("Scale"),
            offset: of_band("Offset"),
        })
    }
}

impl fmt::Debug for Files<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Files").finish_non_exhaustive()
    }
}

/// What GDAL, QGIS and ArcGIS keep in an `.aux.xml`. It counts before the map's own word.
pub(super) struct Overrides {
    pub(super) crs: Option<Crs>,
    pub(super) transform: Option<[f64; 6]>,
    pub(super) has_control_points: bool,
    pub(super) no_data: Option<String>,
    pub(super) scale: Option<String>,
    pub(super) offset: Option<String>,
}

/// The attributes and the content of each element of this `name`, in XML as GDAL writes it.
pub(super) fn elements<'a>(
    xml: &'a str,
    name: &'a str,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let end = format!("</{name}>");
    xml.match_indices('<').filter_map(move |(at, _)| {
        let rest = xml[at + 1..].strip_prefix(name).filter(|rest| rest.starts_with([' ', '>']))?;
        let (head, rest) = rest.split_once('>')?;
        Some((head, if head.ends_with('/') { "" } else { rest.split(&end).next()? }))
    })
}

/// Moves the origin of a transform from the centre of the first cell to its corner.
pub(super) fn from_centre([x, a, b, y, c, d]: [f64; 6]) -> [f64; 6] {
    [x - (a + b) / 2.0, a, b, y - (c + d) / 2.0, c, d]
}

fn six<'a>(words: impl Iterator<Item = &'a str>, extension: &str) -> Result<[f64; 6], ParseError> {
    let numbers: Option<Vec<_>> =
        words.take(6).map(|word| crate::text::number(word.trim())).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
        ParseError::new(format!(
            "the .{extension} beside this map lacks the six numbers of a place"
        ))
    })
}
