//! Lays out the header of a TIFF whose strips follow it.
//!
//! The encoder of the `tiff` crate must seek, so it cannot stream, and has only one byte order.

use tiff::tags::Tag;

/// The tags of one image.
pub(in crate::raster) struct Header {
    big_endian: bool,
    /// Each tag's number, type, count and bytes.
    fields: Vec<(u16, u16, usize, Vec<u8>)>,
}

impl Header {
    pub(in crate::raster) fn new(big_endian: bool) -> Self {
        Self { big_endian, fields: Vec::new() }
    }

    pub(in crate::raster) fn shorts(&mut self, tag: Tag, values: &[u16]) {
        self.add(tag, 3, 2, values.iter().map(|&value| value.into()));
    }

    pub(in crate::raster) fn long(&mut self, tag: Tag, value: usize) {
        self.add(tag, 4, 4, [value as u64].into_iter());
    }

    pub(super) fn doubles(&mut self, tag: Tag, values: &[f64]) {
        self.add(tag, 12, 8, values.iter().map(|value| value.to_bits()));
    }

    pub(super) fn text(&mut self, tag: Tag, text: &[u8]) {
        self.add(tag, 2, 1, text.iter().chain(&[0]).map(|&byte| byte.into()));
    }

    fn add(&mut self, tag: Tag, kind: u16, width: usize, values: impl Iterator<Item = u64>) {
        let mut bytes = Vec::new();
        values.for_each(|value| self.push(&mut bytes, width, value));
        if !bytes.is_empty() {
            self.fields.push((tag.to_u16(), kind, bytes.len() / width, bytes));
        }
    }

    fn push(&self, out: &mut Vec<u8>, width: usize, value: u64) {
        match self.big_endian {
            true => out.extend(&value.to_be_bytes()[8 - width..]),
            false => out.extend(&value.to_le_bytes()[..width]),
        }
    }

    /// All that comes before strips of these `lengths`. It is a BigTIFF if they need that.
    pub(in crate::raster) fn before(mut self, lengths: &[u64]) -> Vec<u8> {
        // The header takes less than `start`: no entry has over 20 bytes, nor a strip over 16.
        let values: usize = self.fields.iter().map(|field| 28 + field.3.len()).sum();
        let start = (128 + values + 16 * lengths.len()).next_multiple_of(8);
        let is_big = start as u64 + lengths.iter().sum::<u64>() > u32::MAX.into();
        let (kind, word) = if is_big { (16, 8) } else { (4, 4) };
        let offsets = lengths
            .iter()
            .scan(start as u64, |at, length| Some(std::mem::replace(at, *at + length)));
        self.add(Tag::StripOffsets, kind, word, offsets);
        self.add(Tag::StripByteCounts, kind, word, lengths.iter().copied());
        self.fields.sort_by_key(|field| field.0);

        let mut out = Vec::from(if self.big_endian { b"MM" } else { b"II" });
        let count = self.fields.len() as u64;
        let lead: &[_] = match is_big {
            true => &[(2, 43), (2, 8), (2, 0), (8, 16), (8, count)],
            false => &[(2, 42), (4, 8), (2, count)],
        };
        lead.iter().for_each(|&(width, value)| self.push(&mut out, width, value));
        let (end, mut long) = (out.len() + self.fields.len() * (4 + 2 * word) + word, Vec::new());
        for (tag, kind, count, bytes) in &self.fields {
            self.push(&mut out, 2, (*tag).into());
            self.push(&mut out, 2, (*kind).into());
            self.push(&mut out, word, *count as u64);
            if bytes.len() <= word {
                out.extend(bytes);
                out.resize(out.len() + word - bytes.len(), 0);
            } else {
                self.push(&mut out, word, (end + long.len()) as u64);
                long.extend(bytes);
                long.resize(long.len().next_multiple_of(2), 0);
            }
        }
        out.resize(end, 0);
        out.extend(long);
        out.resize(start, 0);
        out
    }
}
