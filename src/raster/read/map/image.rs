//! Decodes one image of a TIFF, through the `tiff` crate.
//!
//! That crate decodes pictures: it refuses palettes and masks, inverts some greys and drops some
//! bands. So each strip or tile is handed to it as a small grey TIFF of its own, whose numbers come
//! back as they were stored.

use std::io::{Cursor, Read};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use tiff::decoder::{Decoder, IfdDecoder, Limits};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use crate::raster::Number;
use crate::raster::map::header::Header;
use crate::raster::read::size::{Room, Size, broken};
use crate::{Control, ParseError};

const UNCOMPRESSED: u16 = 1;
const PACK_BITS: u16 = 32773;
const ZSTANDARD: u16 = 50000;
/// What the highest level of Zstandard asks for. Only the part that a chunk fills is touched.
const GREATEST_WINDOW: u64 = 1 << 27;

/// How an image is stored. A *chunk* is a strip or a tile.
pub(super) struct Image<'a> {
    file: &'a [u8],
    pub(super) size: Size,
    /// The type of a cell once it is decoded. One of under 8 bits becomes a byte.
    pub(super) number: Number,
    pub(super) bands: usize,
    /// Whether the last band says which cells are empty.
    pub(super) has_alpha: bool,
    bits: u16,
    format: u16,
    compression: u16,
    predictor: u16,
    /// The bands that one chunk holds: all of them, or one.
    samples: usize,
    chunk: Size,
    offsets: Vec<u64>,
    lengths: Vec<u64>,
}

pub(super) fn damaged(cause: TiffError) -> ParseError {
    match cause {
        TiffError::UnsupportedError(cause) => {
            unread(&format!("a rare form ({:.80})", cause.to_string()), "")
        }
        TiffError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
            broken("TIFF", "a part of it is cut short")
        }
        cause => broken("TIFF", cause),
    }
}

/// The error for a sound file that GDAL can convert, with these further `options`.
pub(super) fn unread(what: &str, options: &str) -> ParseError {
    ParseError::new(format!("this TIFF has {what}, which is not read")).with_hint(format!(
        "`gdal_translate {options}-co COMPRESS=DEFLATE in.tif out.tif` makes a copy that is"
    ))
}

/// The whole numbers of a tag, which are none if it is absent.
pub(super) fn numbers(tags: &mut IfdDecoder<'_>, tag: Tag) -> Result<Vec<u64>, ParseError> {
    Ok(tags.find_tag_unsigned_vec(tag).map_err(damaged)?.unwrap_or_default())
}

impl<'a> Image<'a> {
    /// Checks all that can be known before any cell is decoded.
    pub(super) fn new(file: &'a [u8], tags: &mut IfdDecoder<'_>) -> Result<Self, ParseError> {
        let extras = numbers(tags, Tag::ExtraSamples)?;
        let is_tiled = tags.find_entry(Tag::TileOffsets).is_some();
        let mut get = |tag, default| numbers(tags, tag).map(|all| *all.first().unwrap_or(&default));
        let (rows, columns) = (get(Tag::ImageLength, 0)?, get(Tag::ImageWidth, 0)?);
        let size = Size::new(rows, columns)?;
        let chunk = match is_tiled {
            true => Size::new(get(Tag::TileLength, 0)?, get(Tag::TileWidth, 0)?),
            false => Size::new(get(Tag::RowsPerStrip, rows)?.min(rows), columns),
        };
        let chunk = chunk.map_err(|_| broken("TIFF", "its strips or tiles have no usable size"))?;
        let (bits, format) = (get(Tag::BitsPerSample, 1)?, get(Tag::SampleFormat, 1)?);
        let number = number(bits, format)?;
        let compression = compression(get(Tag::Compression, 1)?)?;
        // As in libtiff, only the methods that gain from a predictor heed one.
        let predictor = match get(Tag::Predictor, 1)? {
            _ if matches!(compression, UNCOMPRESSED | PACK_BITS) => 1,
            predictor @ (2 | 3) if bits >= 8 => predictor as u16,
            1 => 1,
            _ => return Err(unread("a rare predictor", "")),
        };
        if get(Tag::FillOrder, 1)? != 1 || get(Tag::PhotometricInterpretation, 1)? == 6 {
            return Err(unread("reversed bits or colours in YCbCr", ""));
        }
        let bands @ 1..=0xffff = get(Tag::SamplesPerPixel, 1)? else {
            return Err(broken("TIFF", "it has no usable count of bands"));
        };
        let samples = if get(Tag::PlanarConfiguration, 1)? == 2 { 1 } else { bands };
        if chunk.cells() as u64 * samples * number.bytes() as u64 > isize::MAX as u64 / 8 {
            return Err(unread("a strip or tile too large to address", "-co TILED=YES "));
        }

        let (offsets, lengths) = match is_tiled {
            true => (Tag::TileOffsets, Tag::TileByteCounts),
            false => (Tag::StripOffsets, Tag::StripByteCounts),
        };
        let (offsets, lengths) = (numbers(tags, offsets)?, numbers(tags, lengths)?);
        let count = size.rows.div_ceil(chunk.rows) * size.columns.div_ceil(chunk.columns);
        if offsets.len() as u64 != count as u64 * (bands / samples)
            || lengths.len() != offsets.len()
        {
            return Err(broken(
                "TIFF",
                format_args!("its strips or tiles do not make {size} cells"),
            ));
        }
        for (&offset, &length) in offsets.iter().zip(&lengths) {
            if offset.saturating_add(length) > file.len() as u64 || (offset == 0) != (length == 0) {
                return Err(broken("TIFF", "it is cut short, or some of its cells lie outside it"));
            }
        }
        Ok(Self {
            file,
            size,
            number,
            bands: bands as usize,
            has_alpha: bands > 1 && matches!(extras.last(), Some(1 | 2)),
            bits: bits as u16,
            format: if format == 4 { 1 } else { format as u16 },
            compression,
            predictor,
            samples: samples as usize,
            chunk,
            offsets,
            lengths,
        })
    }

    /// The cells of one `band`, counted from 0, row after row and in this machine's byte order. A
    /// sparse file leaves out chunks, whose cells are all `absent`.
    pub(super) fn band(
        &self,
        band: usize,
        absent: f64,
        control: Control<'_>,
        room: &mut Room<'_>,
    ) -> Result<Vec<u8>, ParseError> {
        let (size, chunk, depth) = (self.size, self.chunk, self.number.bytes());
        let mut cells = room.zeroed(size.cells().saturating_mul(depth))?;
        let mut decoded = room.zeroed(self.row_bytes() * chunk.rows.min(size.rows))?;
        let (mut zstandard, absent) = (FrameDecoder::new(), stored(absent, self.number));
        zstandard.set_max_window_size(GREATEST_WINDOW);
        let across = size.columns.div_ceil(chunk.columns);
        let count = across * size.rows.div_ceil(chunk.rows);
        for at in 0..count {
            control.report(at as u64, Some(count as u64))?;
            let (top, left) = (at / across * chunk.rows, at % across * chunk.columns);
            let (height, width) =
                (chunk.rows.min(size.rows - top), chunk.columns.min(size.columns - left));
            let index = band / self.samples * count + at;
            let data = &self.file[self.offsets[index] as usize..][..self.lengths[index] as usize];
            let decoded = &mut decoded[..self.row_bytes() * height];
            if !data.is_empty() {
                self.decode(data, decoded, &mut zstandard, room)?;
            }
            for (row, decoded) in (top..).zip(decoded.chunks(self.row_bytes())) {
                let out = &mut cells[(row * size.columns + left) * depth..][..width * depth];
                match data {
                    [] => out.chunks_mut(depth).for_each(|cell| cell.copy_from_slice(&absent)),
                    _ => self.pick(decoded, band % self.samples, out),
                }
            }
        }
        room.release(decoded)?;
        Ok(cells)
    }

    /// The bytes of one row of a chunk.
    fn row_bytes(&self) -> usize {
        (self.chunk.columns * self.samples * usize::from(self.bits)).div_ceil(8)
    }

    /// Copies one `sample` of each cell of a decoded `row`.
    fn pick(&self, row: &[u8], sample: usize, out: &mut [u8]) {
        let (bits, depth) = (usize::from(self.bits), self.number.bytes());
        if bits < 8 {
            for (column, cell) in out.iter_mut().enumerate() {
                let at = (column * self.samples + sample) * bits;
                let pair = u16::from_be_bytes([row[at / 8], *row.get(at / 8 + 1).unwrap_or(&0)]);
                *cell = (pair << (at % 8) >> (16 - bits)) as u8;
            }
        } else if self.samples == 1 {
            out.copy_from_slice(&row[..out.len()]);
        } else {
            for (cell, all) in out.chunks_mut(depth).zip(row.chunks(depth * self.samples)) {
                cell.copy_from_slice(&all[sample * depth..][..depth]);
            }
        }
    }

    /// Fills `out` with the first rows of the chunk whose bytes are `data`.
    fn decode(
        &self,
        data: &[u8],
        out: &mut [u8],
        zstandard: &mut FrameDecoder,
        room: &Room<'_>,
    ) -> Result<(), ParseError> {
        let (mut data, mut compression) = (data, self.compression);
        if compression == ZSTANDARD {
            let _window = room.account.claim((out.len() as u64).min(GREATEST_WINDOW))?;
            let mut stream = StreamingDecoder::new_with_decoder(data, zstandard)
                .map_err(|cause| broken("TIFF", cause))?;
            stream.read_exact(out).map_err(|cause| damaged(cause.into()))?;
            (data, compression) = (&*out, UNCOMPRESSED);
        }
        let mut header = Header::new(self.file[0] == b'M');
        header.long(Tag::ImageWidth, self.chunk.columns);
        header.long(Tag::ImageLength, out.len() / self.row_bytes());
        header.shorts(Tag::BitsPerSample, &[self.bits]);
        header.shorts(Tag::SampleFormat, &[self.format]);
        header.shorts(Tag::SamplesPerPixel, &[self.samples as u16]);
        header.shorts(Tag::PhotometricInterpretation, &[1]);
        header.shorts(Tag::Compression, &[compression]);
        header.shorts(Tag::Predictor, &[self.predictor]);
        let _copy = room.account.claim(data.len() as u64)?;
        let mut grey = header.before(&[data.len() as u64]);
        crate::limits::memory::reserve(&mut grey, data.len())?;
        grey.extend_from_slice(data);
        let read: TiffResult<()> = Decoder::new(Cursor::new(&grey[..]))
            .and_then(|grey| grey.with_limits(Limits::unlimited()).read_chunk_bytes(0, out));
        read.map_err(damaged)
    }
}

fn number(bits: u64, format: u64) -> Result<Number, ParseError> {
    Ok(match (format, bits) {
        (1 | 4, 1..=8) => Number::U8,
        (1 | 4, 16) => Number::U16,
        (1 | 4, 32) => Number::U32,
        (1 | 4, 64) => Number::U64,
        (2, 8) => Number::I8,
        (2, 16) => Number::I16,
        (2, 32) => Number::I32,
        (2, 64) => Number::I64,
        (3, 16) => Number::F16,
        (3, 32) => Number::F32,
        (3, 64) => Number::F64,
        (5 | 6, _) => return Err(unread("a type of complex numbers", "-ot Float64 ")),
        _ => return Err(unread(&format!("a type of {bits} bits"), "-ot Float64 ")),
    })
}

fn compression(code: u64) -> Result<u16, ParseError> {
    let name = match code {
        1 | 5 | 8 | 32773 | 32946 | 50000 => return Ok(code as u16),
        2..=4 => "CCITT",
        6 | 7 => "JPEG",
        34887 => "LERC",
        34925 => "LZMA",
        50001 => "WebP",
        50002 | 52546 => "JPEG XL",
        _ => "a rare",
    };
    Err(unread(&format!("{name} compression"), ""))
}

/// The bytes of `value` in a cell of this type.
fn stored(value: f64, number: Number) -> Vec<u8> {
    match number {
        Number::F16 => half::f16::from_f64(value).to_ne_bytes().into(),
        Number::F32 => (value as f32).to_ne_bytes().into(),
        Number::F64 => value.to_ne_bytes().into(),
        Number::U64 => (value as u64).to_ne_bytes().into(),
        _ if cfg!(target_endian = "big") => {
            (value as i64).to_be_bytes()[8 - number.bytes()..].into()
        }
        _ => (value as i64).to_le_bytes()[..number.bytes()].into(),
    }
}
