//! Reads a TIFF as GDAL does: one band, with its "no data", masks, scale and place.

use std::io::Cursor;

use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, IfdDecoder};
use tiff::tags::Tag;

use super::beside::{Beside, Overrides, elements, from_centre};
use super::image::{Image, damaged, numbers, unread};
use super::{ON_GROUND, Source, no_band};
use crate::raster::map::crs::{Crs, Keys};
use crate::raster::read::size::{Room, broken, refused};
use crate::raster::{Array, Layout, Place, Raster};
use crate::text::{ParseError, Remedy};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// A map has a few dozen overviews and masks at most, and a damaged chain of them may never end.
const MAX_IMAGES: usize = 256;

pub(super) fn read(
    bytes: &[u8],
    source: Source<'_>,
    room: &mut Room<'_>,
) -> Result<(Raster<'static>, Option<Place>), ParseError> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let image = Image::new(bytes, &mut decoder.image_ifd())?;
    let (band, control) = (choose_band(&image, source)?, source.reader.control);
    let inner_mask = find_mask(bytes, &mut decoder, &image)?;
    let (tags, overrides) = (&mut decoder.image_ifd(), source.files().overrides(band)?);
    let place = place(tags, &image, &overrides, source)?;
    place.iter().try_for_each(|place| source.check_unit(place))?;

    let metadata = string(tags, GDAL_METADATA)?.unwrap_or_default();
    let item = |role| {
        let wanted = [format!("role=\"{role}\""), format!("sample=\"{band}\"")];
        let mut items = elements(&metadata, "Item");
        Some(items.find(|(head, _)| wanted.iter().all(|it| head.contains(it)))?.1.to_owned())
    };
    let no_data = number("\"no data\"", overrides.no_data.or(string(tags, Tag::GdalNodata)?))?;
    let factor = number("scale", overrides.scale.or_else(|| item("scale")))?.unwrap_or(1.0);
    let offset = number("offset", overrides.offset.or_else(|| item("offset")))?.unwrap_or(0.0);
    if !(factor.is_finite() && offset.is_finite()) {
        return Err(broken("TIFF", "its scale or offset is not finite"));
    }

    let cells = image.band(band, no_data.unwrap_or(0.0), control, room)?;
    let layout = Layout::by_row(image.number, image.size.rows, image.size.columns);
    let mut raster = Raster::of(Array::from_bytes(layout, cells).map_err(refused)?);
    raster.scale = Some((factor, offset)).filter(|&scale| scale != (1.0, 0.0));
    match (raster.scale, no_data) {
        // A stored 0 is then not the cost 0, which stays in doubt.
        (Some(_), Some(0.0)) => raster.wall_values.push(0.0),
        _ => raster = raster.with_walls(no_data.as_slice()).map_err(refused)?,
    }

    let outer = source.files().bytes(Beside::Adding("msk"))?;
    let outer_mask = outer.as_deref().map(|bytes| outer_mask(bytes, &image)).transpose()?;
    let masks = inner_mask.iter().chain(&outer_mask).map(|mask| (mask, band.min(mask.bands - 1)));
    let alpha = (image.has_alpha && band + 1 < image.bands).then_some((&image, image.bands - 1));
    for (mask, band) in masks.chain(alpha) {
        let levels = mask.band(band, 0.0, control, room)?;
        let mut empty: Vec<bool> = room.with_capacity(image.size.cells())?;
        empty.extend(levels.chunks(mask.number.bytes()).map(|level| level.iter().all(|&b| b == 0)));
        room.release(levels)?;
        let empty = Array::new(image.size.columns, empty);
        raster = empty.and_then(|empty| raster.with_mask(empty)).map_err(refused)?;
    }
    Ok((raster.with_rules(ON_GROUND), place))
}

/// The band to read, counted from 0.
fn choose_band(image: &Image<'_>, source: Source<'_>) -> Result<usize, ParseError> {
    let several = || ParseError::new(format!("this TIFF has {} bands", image.bands));
    match source.reader.map.band.filter(|_| !source.is_marks) {
        Some(band) if band.get() > image.bands => Err(no_band(band, image.bands)),
        Some(band) => Ok(band.get() - 1),
        None if image.bands - usize::from(image.has_alpha) == 1 => Ok(0),
        None if source.is_marks => {
            Err(several().with_hint("`gdal_translate -b 1 in.tif out.tif` copies the first"))
        }
        None => Err(several().with_remedy(Remedy::Band)),
    }
}

/// The mask among the later images of the file. The smaller ones are overviews.
fn find_mask<'a>(
    bytes: &'a [u8],
    decoder: &mut Decoder<Cursor<&[u8]>>,
    image: &Image<'_>,
) -> Result<Option<Image<'a>>, ParseError> {
    let (mut next, mut mask) = (decoder.image_ifd().directory().next(), None);
    for _ in 0..MAX_IMAGES {
        let Some(pointer) = next else { return Ok(mask) };
        let directory = decoder.read_directory(pointer).map_err(damaged)?;
        let tags = &mut decoder.read_directory_tags(&directory);
        let kind = *numbers(tags, Tag::NewSubfileType)?.first().unwrap_or(&0);
        let is_as_large = numbers(tags, Tag::ImageLength)? == [image.size.rows as u64]
            && numbers(tags, Tag::ImageWidth)? == [image.size.columns as u64];
        // The lowest bit marks an overview, and the third a mask.
        match kind & 0b101 {
            0b100 if is_as_large => mask = Some(Image::new(bytes, tags)?),
            0 if is_as_large => {
                return Err(ParseError::new("this TIFF has several pages")
                    .with_hint("`gdal_translate GTIFF_DIR:1:in.tif out.tif` copies the first"));
            }
            _ => {}
        }
        next = directory.next();
    }
    Err(unread(&format!("a chain of over {MAX_IMAGES} images"), ""))
}

/// The mask in a `.msk` file.
fn outer_mask<'a>(bytes: &'a [u8], image: &Image<'_>) -> Result<Image<'a>, ParseError> {
    let decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged);
    let mask = decoder.and_then(|mut decoder| Image::new(bytes, &mut decoder.image_ifd()));
    let size = |image: &Image<'_>| (image.size.rows, image.size.columns);
    mask.ok().filter(|mask| size(mask) == size(image)).ok_or_else(|| {
        ParseError::new(format!("the .msk beside this TIFF is no mask of {} cells", image.size))
    })
}

fn place(
    tags: &mut IfdDecoder<'_>,
    image: &Image<'_>,
    overrides: &Overrides,
    source: Source<'_>,
) -> Result<Option<Place>, ParseError> {
    let directory = numbers(tags, Tag::GeoKeyDirectoryTag)?;
    let keys = Keys {
        directory: directory.into_iter().map(|number| number as u16).collect(),
        doubles: doubles(tags, Tag::GeoDoubleParamsTag)?,
        text: text_bytes(tags, Tag::GeoAsciiParamsTag)?.unwrap_or_default(),
    };
    let (sides, ties) =
        (doubles(tags, Tag::ModelPixelScaleTag)?, doubles(tags, Tag::ModelTiepointTag)?);
    let matrix = doubles(tags, Tag::ModelTransformationTag)?;
    let own = match (&sides[..], &ties[..], &matrix[..]) {
        // The standard says that such a map is south up, and GDAL that it is not.
        (&[_, ..0.0, ..], ..) if overrides.transform.is_none() => {
            return Err(unread("a negative cell height, for south up or north up", ""));
        }
        (&[width, height, ..], &[column, row, _, x, y, ..], _) if width != 0.0 => {
            Some([x - column * width, width, 0.0, y + row * height, 0.0, -height])
        }
        (_, _, &[a, b, _, x, c, d, _, y, ..]) => Some([x, a, b, y, c, d]),
        _ => None,
    };
    let own = own.map(|own| if keys.is_centred() { from_centre(own) } else { own });
    let transform = match overrides.transform.or(own) {
        None => source.files().world()?,
        transform => transform,
    };
    let crs = match overrides.crs.clone().or_else(|| Crs::of_keys(keys)) {
        None if transform.is_some() => source.files().projection()?,
        crs => crs,
    };
    match transform {
        None if !ties.is_empty() || overrides.has_control_points => Err(ParseError::new(
            "this TIFF is placed by control points, so its cells have no one size",
        )
        .with_hint("`gdalwarp in.tif out.tif` makes a copy with north up")),
        // Programs write this when they copy an array that has no place.
        Some([0.0, 1.0, 0.0, 0.0, 0.0, 1.0]) if crs.is_none() => Ok(None),
        None => Ok(None),
        Some(transform) => {
            let size = (image.size.rows, image.size.columns);
            Place::new(size, transform, crs.unwrap_or_default()).map(Some)
        }
    }
}

fn doubles(tags: &mut IfdDecoder<'_>, tag: Tag) -> Result<Vec<f64>, ParseError> {
    let value = tags.find_tag(tag).and_then(|value| value.map(Value::into_f64_vec).transpose());
    Ok(value.map_err(damaged)?.unwrap_or_default())
}

/// The text of a tag, which old programs wrote in any encoding.
fn text_bytes(tags: &mut IfdDecoder<'_>, tag: Tag) -> Result<Option<Vec<u8>>, ParseError> {
    /// Tables of attributes can make GDAL's metadata large.
    const MAX_BYTES: u64 = 64 << 20;
    let Some(entry) = tags.find_entry(tag) else { return Ok(None) };
    if entry.count() > MAX_BYTES {
        return Err(broken("TIFF", "a text in its header is too long"));
    }
    let mut bytes = vec![0; entry.count() as usize];
    tags.find_tag_bytes(tag, &mut bytes, 0).map_err(damaged)?;
    bytes.truncate(memchr::memchr(0, &bytes).unwrap_or(bytes.len()));
    Ok(Some(bytes))
}

fn string(tags: &mut IfdDecoder<'_>, tag: Tag) -> Result<Option<String>, ParseError> {
    Ok(text_bytes(tags, tag)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
}

fn number(what: &str, text: Option<String>) -> Result<Option<f64>, ParseError> {
    let Some(text) = text.as_deref().map(str::trim).filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    let number = super::number(text).ok_or_else(|| {
        broken("TIFF", format_args!("its {what} is {}, and no number", ParseError::quote(text)))
    });
    number.map(Some)
}
