//! Reads Esri ASCII grids: a header of names and numbers, and then cells that may wrap anywhere.

use super::{ON_GROUND, Source, number};
use crate::raster::read::size::{Room, Size, broken, refused};
use crate::raster::{Place, Raster};
use crate::text::{Line, ParseError, Text};

const NAMES: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "xllcenter",
    "yllcorner",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
/// What stands for "no data" while the cells fit bytes.
const GAP: u8 = u8::MAX;
const CELLS_BETWEEN_REPORTS: usize = 1 << 16;

pub(super) fn read(
    bytes: &[u8],
    source: Source<'_>,
    room: &mut Room<'_>,
) -> Result<(Raster<'static>, Option<Place>), ParseError> {
    let text = Text::decode(bytes)?;
    let mut lines = text.lines().peekable();
    let mut header = Header::default();
    let is_header = |line: &Line<'_>| line.text.split_whitespace().next().and_then(cell).is_none();
    while let Some(line) = lines.next_if(is_header) {
        header.add(&line)?;
    }
    let size = Size::new(header.count("nrows")?, header.count("ncols")?)?;
    // Each cell takes a digit and a space.
    if size.cells() > bytes.len() / 2 {
        return Err(broken("grid", format_args!("it is too short for {size} cells")));
    }
    let overrides = source.files().overrides(0)?;
    let crs = source.files().projection()?.or(overrides.crs).unwrap_or_default();
    let place = Place::new((size.rows, size.columns), header.transform(size)?, crs)?;
    source.check_unit(&place)?;

    let no_data = header.get("nodata_value").unwrap_or(f64::NAN);
    let (mut narrow, mut wide) = (room.with_capacity(size.cells())?, Vec::new());
    let mut count = 0;
    for line in lines {
        for word in line.text.split_ascii_whitespace() {
            let found = || format!("expected a number, found {}", ParseError::quote(word));
            let value = cell(word).ok_or_else(|| ParseError::at(&line, word, found()))?;
            if count == size.cells() {
                let message = format!("this is past the {size} cells that the header gives");
                return Err(ParseError::at(&line, word, message));
            }
            if count % CELLS_BETWEEN_REPORTS == 0 {
                source.reader.control.report(count as u64, Some(size.cells() as u64))?;
            }
            count += 1;
            let is_gap = value.is_nan() || is_same(value, no_data);
            if wide.is_empty() {
                if is_gap || f64::from(value as u8) == value && value < GAP.into() {
                    narrow.push(if is_gap { GAP } else { value as u8 });
                    continue;
                }
                wide = room.with_capacity(size.cells())?;
                wide.extend(narrow.iter().map(|&it| if it == GAP { f64::NAN } else { it.into() }));
                narrow.resize(size.cells(), 0);
                room.release(std::mem::take(&mut narrow))?;
            }
            wide.push(if is_gap { f64::NAN } else { value });
        }
    }
    if count < size.cells() {
        return Err(broken("grid", format_args!("it has {count} numbers for {size} cells")));
    }
    let mut raster = match wide.is_empty() {
        true => size.raster(narrow)?.with_walls(&[GAP.into()]).map_err(refused)?,
        false => size.raster(wide)?,
    };
    let [factor, offset] = [overrides.scale, overrides.offset].map(|it| number(&it?));
    raster.scale =
        Some((factor.unwrap_or(1.0), offset.unwrap_or(0.0))).filter(|&it| it != (1.0, 0.0));
    Ok((raster.with_rules(ON_GROUND), Some(place)))
}

/// GRASS and R can write a word for "no data".
fn cell(word: &str) -> Option<f64> {
    number(word).or_else(|| matches!(word, "*" | "NA" | "null").then_some(f64::NAN))
}

/// A map of 32-bit floats may have its "no data" rounded one way in the header, and another in the
/// cells. Whole numbers that could be those of integers are compared exactly.
fn is_same(value: f64, no_data: f64) -> bool {
    value == no_data || f64::from(no_data as i32) != no_data && value as f32 == no_data as f32
}

/// The number for each of [`NAMES`].
#[derive(Default)]
struct Header([Option<f64>; NAMES.len()]);

impl Header {
    fn add(&mut self, line: &Line<'_>) -> Result<(), ParseError> {
        let mut words = line.text.split_whitespace();
        while let Some(name) = words.next() {
            let fault =
                |cause| ParseError::at(line, name, format!("{} {cause}", ParseError::quote(name)));
            let at = NAMES.iter().position(|known| name.eq_ignore_ascii_case(known));
            let at =
                at.ok_or_else(|| fault("is no number, and no part of an Esri grid's header"))?;
            let value =
                words.next().and_then(cell).ok_or_else(|| fault("needs a number after it"))?;
            if self.0[at].replace(value).is_some() {
                return Err(fault("is given twice"));
            }
        }
        Ok(())
    }

    fn get(&self, name: &str) -> Option<f64> {
        self.0[NAMES.iter().position(|&known| known == name)?]
    }

    fn count(&self, name: &str) -> Result<u64, ParseError> {
        let count = self.get(name).filter(|&count| count as u64 as f64 == count);
        count.map(|count| count as u64).ok_or_else(|| lacks(&format!("whole {name}")))
    }

    fn transform(&self, size: Size) -> Result<[f64; 6], ParseError> {
        let side = |name| {
            let side = self.get("cellsize").or(self.get(name)).filter(|&side| side > 0.0);
            side.ok_or_else(|| lacks("cellsize above 0"))
        };
        let (width, height) = (side("dx")?, side("dy")?);
        let edge = |corner, centre, side: f64| {
            let from_centre = self.get(centre).map(|centre| centre - side / 2.0);
            self.get(corner)
                .xor(from_centre)
                .ok_or_else(|| lacks(&format!("one {corner} or {centre}")))
        };
        let (west, south) =
            (edge("xllcorner", "xllcenter", width)?, edge("yllcorner", "yllcenter", height)?);
        Ok([west, width, 0.0, south + size.rows as f64 * height, 0.0, -height])
    }
}

fn lacks(what: &str) -> ParseError {
    broken("grid", format_args!("its header has no {what}"))
}
