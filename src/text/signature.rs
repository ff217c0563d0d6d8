//! The formats that a file's first bytes give away.

/// The format of a file that holds a raster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signature {
    Npy,
    Png,
    /// PGM, or its twin for colour.
    Pgm,
    MovingAi,
    /// A format that people try and that is not read: what it is, and what to do with it.
    Unread(&'static str, &'static str),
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
                Self::Unread("a TIFF picture", "read its band, and save that as .npy")
            }
            _ if starts_with(&[b"\xff\xd8\xff", b"GIF8"]) => {
                Self::Unread("a JPEG or GIF picture", "save it as a PNG")
            }
            _ => return None,
        })
    }
}
