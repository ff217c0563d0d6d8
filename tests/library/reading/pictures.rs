//! A picture is read only as its reader is told to, and a broken one gets a clear error.

use leastway::Control;
use leastway::raster::{Cell, Error, Pixels, Raster, Reader, Remedy};
use png::BitDepth::{self, *};
use png::ColorType::{self, *};

use super::rasters::costs_of;

/// One row. A palette has dark grey, light grey, a colour and a transparent white.
pub fn png(columns: u32, kind: (ColorType, BitDepth), data: &[u8]) -> Vec<u8> {
    with_palette(columns, kind, data, &[7, 7, 7, 200, 200, 200, 1, 2, 3, 255, 255, 255])
}

fn with_palette(columns: u32, kind: (ColorType, BitDepth), data: &[u8], colours: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, columns, 1);
    encoder.set_color(kind.0);
    encoder.set_depth(kind.1);
    if kind.0 == Indexed {
        encoder.set_palette(colours);
        encoder.set_trns(&[255, 255, 255, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

#[track_caller]
fn costs(pixels: Pixels, file: &[u8]) -> Vec<f64> {
    costs_of(&Reader::new().pixels(pixels).read(file).unwrap().raster).concat()
}

#[test]
fn levels_are_the_stored_ones_and_what_is_transparent_is_a_wall() {
    for (kind, data, levels) in [
        ((Grayscale, One), &[0b1000_0000][..], [1, 0]),
        ((Grayscale, Two), &[0b1011_0000], [2, 3]),
        ((Grayscale, Four), &[0x9f], [9, 15]),
        ((Grayscale, Eight), &[0, 200], [0, 200]),
        ((Grayscale, Sixteen), &[1, 2, 255, 255], [258, 65535]),
        ((GrayscaleAlpha, Eight), &[5, 255, 6, 9], [5, 6]),
        ((GrayscaleAlpha, Eight), &[5, 0, 6, 9], [0, 6]),
        ((Rgb, Eight), &[5, 5, 5, 6, 6, 6], [5, 6]),
        ((Rgba, Eight), &[5, 5, 5, 1, 255, 0, 0, 0], [5, 0]),
        ((Rgba, Sixteen), &[1, 0, 1, 0, 1, 0, 9, 9, 0, 3, 0, 3, 0, 3, 9, 9], [256, 3]),
        ((Indexed, One), &[0b1011_1111], [200, 7]),
        ((Indexed, Two), &[0b0100_0000], [200, 7]),
        ((Indexed, Eight), &[3, 1], [0, 200]),
    ] {
        assert_eq!(costs(Pixels::Levels, &png(2, kind, data)), levels.map(f64::from), "{kind:?}");
    }
    for (file, levels) in [
        (&b"P5 2 1 255\n\n "[..], [10, 32]),
        (b"P5\r\n# by hand\r\n2 1\r\n100\r\n#\t", [35, 9]),
        (b"P5#a\n2#b\n1#c\n255#d\nab", [97, 98]),
        (b"P5 2 1 255\r\n\x07", [10, 7]),
        (b"P5 2 1 255\nab\n", [97, 98]),
        (b"P5 2 1 999\n\x01\x02\x00\x03", [258, 3]),
        (b"P6 2 1 255\naaabbb", [97, 98]),
        (b"P2\n2 1\n# levels\n999\n300# one\n 0\n", [300, 0]),
    ] {
        assert_eq!(costs(Pixels::Levels, file), levels.map(f64::from), "{}", file.escape_ascii());
    }

    let file = png(3, (GrayscaleAlpha, Eight), &[0, 255, 0, 0, 9, 0]);
    let raster = Reader::new().pixels(Pixels::Levels).read(&file).unwrap().raster;
    assert!(matches!(raster.check(), Err(Error::Zeros { count: 1, .. })));
    assert_eq!(raster.with_zero_cost().walls(), 2);
    let marks = Reader::new().read_marks(&file).unwrap().raster;
    assert_eq!(marks.array().get(Cell::new(0, 2)), Some(0.0));
}

#[test]
fn each_shade_is_open_as_it_is_seen_on_its_paper() {
    for (file, light, dark) in [
        (png(2, (Grayscale, Eight), &[127, 128]), [0, 1], [1, 0]),
        (png(2, (Grayscale, One), &[0b0100_0000]), [0, 1], [1, 0]),
        (png(2, (Grayscale, Sixteen), &[127, 255, 128, 0]), [0, 1], [1, 0]),
        (png(2, (Rgb, Eight), &[0, 0, 255, 255, 255, 0]), [0, 1], [1, 0]),
        (png(2, (GrayscaleAlpha, Eight), &[0, 0, 255, 0]), [1, 1], [1, 1]),
        (png(2, (GrayscaleAlpha, Eight), &[0, 200, 255, 200]), [0, 1], [1, 0]),
        (png(2, (Indexed, Eight), &[2, 3]), [0, 1], [1, 1]),
        (b"P2 2 1 9 4 5".into(), [0, 1], [1, 0]),
    ] {
        assert_eq!(costs(Pixels::OpenLight, &file), light.map(f64::from), "{file:?}");
        assert_eq!(costs(Pixels::OpenDark, &file), dark.map(f64::from), "{file:?}");
        assert_eq!(Raster::parse(&file).unwrap_err().remedy(), Some(Remedy::Pixels));
    }
    assert!(Reader::new().pixels(Pixels::OpenDark).read("1,2\n3,4").is_err());
}

#[test]
fn a_broken_picture_is_refused_with_its_cause() {
    let mut huge = png(2, (Grayscale, Eight), &[1, 2]);
    // A width and a height of 30,000, and then the header's new checksum.
    huge[16..24].copy_from_slice(&[0, 0, 0x75, 0x30, 0, 0, 0x75, 0x30]);
    huge[29..33].copy_from_slice(&0x434c_a766_u32.to_be_bytes());
    for (bytes, words) in [
        (huge, "too short for 30000 x 30000"),
        (png(2, (Indexed, Eight), &[0, 2]), "0,1 is in colour"),
        (png(2, (Indexed, Eight), &[0, 4]), "has no colour 4"),
        (with_palette(2, (Indexed, Eight), &[0, 0], &[5; 13]), "damaged"),
        (png(2, (Grayscale, Eight), &[1, 2])[..45].into(), "damaged"),
        (b"P5 30000 30000 255\nabc".into(), "and it has 3"),
        (b"P2 2 2 9\n1 2 3".into(), "3 levels for 2 x 2"),
        (b"P2 2 1 9\n1 10".into(), "10 is above 9"),
        (b"P5 2 1 97\nab".into(), "98 is above 97"),
        (b"P5 1 1 256\n\x01\x01".into(), "257 is above 256"),
    ] {
        let error = Reader::new().pixels(Pixels::Levels).read(&bytes).expect_err(words);
        assert!(error.to_string().contains(words), "{words}: {error}");
    }
}

#[test]
fn decoded_cells_count_against_the_memory_limit() {
    let files = [
        (png(5000, (Grayscale, Eight), &[1; 5000]), 5000),
        (format!("{}\n", "#.".repeat(500)).repeat(5).into(), 5000),
        (format!("{}\n", "0.5,".repeat(100)).repeat(50).into(), 40_000),
    ];
    for (file, bytes) in files {
        let read = |limit| {
            let reader = Reader::new().control(Control::new().memory_limit(limit));
            reader.pixels(Pixels::Levels).read(&file).map(|reading| reading.bytes)
        };
        assert_eq!(read(2 * bytes), Ok(bytes));
        assert!(matches!(read(bytes - 1).unwrap_err().remedy(), Some(Remedy::MemoryLimit(_))));
    }
}
