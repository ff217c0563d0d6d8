//! Map files give their cells and their place, or are refused with the cause.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use leastway::raster::{
    Beside, Cell, Layer, Raster, Reader, Reading, Remedy, Rules, Search, Unit, Writer,
};
use leastway::{Control, ParseError, Puzzle};

use super::{check_damaged, checks};

const NORTH_UP: [f64; 6] = [500_000.0, 30.0, 0.0, 4_100_000.0, 0.0, -20.0];
const HEADER: &str = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner -50\ncellsize 10\n";
const ROOM: &str = "image: 'a b.pgm'\nresolution: 0.5\norigin: [-1, 2, 0.0]  # metres\nnegate: 0\n\
                    occupied_thresh: 0.65\nfree_thresh: 0.196\n";
const IMAGE: &str = "P2 3 2 255  254 205 0  204 255 40";

/// `tiffs/make.py` writes these files through GDAL.
fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/library/reading/tiffs")
}

fn tiff(name: &str) -> Vec<u8> {
    fs::read(folder().join(name).with_extension("tif")).unwrap()
}

/// Reads `map` beside `files`, each of which is known by its extension or its name.
fn read_among(
    reader: Reader<'_>,
    map: impl AsRef<[u8]>,
    files: &[(&str, &[u8])],
) -> Result<Reading<'static>, ParseError> {
    let open = |file: Beside<'_>| {
        let (Beside::Adding(name) | Beside::Replacing(name) | Beside::Named(name)) = file;
        Ok(files.iter().find(|file| file.0 == name).map(|file| file.1.to_vec()))
    };
    Ok(reader.beside(&open).read(&map)?.into_owned(Control::new()).unwrap())
}

fn read(map: impl AsRef<[u8]>) -> Result<Reading<'static>, ParseError> {
    read_among(Reader::new(), map, &[])
}

/// Row after row, with −1 for a wall.
fn costs(raster: &Raster<'_>) -> Vec<f64> {
    let (rows, columns) = (raster.rows() as u64, raster.columns() as u64);
    let cost = |at| raster.cost(Cell::new(at / columns, at % columns)).unwrap_or(-1.0);
    (0..rows * columns).map(cost).collect()
}

/// What each of the TIFFs holds.
fn expected() -> Vec<f64> {
    let cost =
        |row: u32, column: u32| match (row + 2 * column) % 11 == 5 || row >= 16 && column < 16 {
            true => -1.0,
            false => f64::from((row * 7 + column * 3) % 13 + 1),
        };
    (0..18 * 21).map(|at| cost(at / 21, at % 21)).collect()
}

#[track_caller]
fn refuses(outcome: Result<Reading<'_>, ParseError>, words: &str) {
    let error = outcome.unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn every_layout_gives_the_same_map() {
    let names = "strips lzw deflate zstandard pack-bits palette sparse scaled points alpha cloud \
                 bands planes aux-xml outer-mask";
    for name in names.split(' ') {
        let sides = ["aux.xml", "msk"]
            .map(|end| (end, fs::read(folder().join(format!("{name}.tif.{end}")))));
        let sides: Vec<_> =
            sides.iter().filter_map(|(end, it)| Some((*end, it.as_deref().ok()?))).collect();
        let mut reader = Reader::new();
        if matches!(name, "bands" | "planes") {
            assert_eq!(read(tiff(name)).unwrap_err().remedy(), Some(Remedy::Band));
            reader = reader.band(NonZero::new(3).unwrap());
        }
        let Reading { raster, place, .. } = read_among(reader, tiff(name), &sides).expect(name);
        assert_eq!(costs(&raster), expected(), "{name}");
        assert_eq!(raster.rules(), Rules::eight().mean(true).cell_size(20.0, 30.0), "{name}");
        let place = place.expect(name);
        let found = (place.transform(), place.epsg(), place.unit());
        assert_eq!(found, (NORTH_UP, Some(32612), Some(Unit::Metre)), "{name}");
        assert_eq!(Puzzle::recognise(tiff(name)), Ok(Puzzle::Raster));
    }
}

#[test]
fn points_and_cells_agree_however_a_map_is_turned() {
    for name in ["strips", "rotated", "south-up"] {
        let place = read(tiff(name)).unwrap().place.unwrap();
        for cell in [Cell::new(0, 0), Cell::new(17, 2), Cell::new(3, 20)] {
            assert_eq!(place.cell(place.centre(cell)), Some(cell), "{name}");
        }
        assert_eq!(place.cell(place.centre(Cell::new(18, 0))), None, "{name}");
        assert_eq!(place.is_north_up(), name == "strips");
    }
    let place = read(tiff("strips")).unwrap().place.unwrap();
    assert_eq!(place.extent(), [[500_000.0, 4_099_640.0], [500_630.0, 4_100_000.0]]);
    assert_eq!(place.cell([500_630.0, 4_099_640.0]), Some(Cell::new(17, 20)));
    assert_eq!(place.cell([500_030.0, 4_099_980.0]), Some(Cell::new(1, 1)));
    assert_eq!(place.cell([f64::NAN, 4_099_980.0]), None);
}

#[test]
fn a_tiff_is_an_array_until_something_places_it() {
    let array = read(tiff("unplaced")).unwrap();
    assert!(array.place.is_none() && array.raster.rules() == Rules::four());
    let world = [("tfw", &b"30\r\n0\r\n0\r\n-20\r\n500015\r\n4099990\r\n"[..])];
    let map = read_among(Reader::new(), tiff("unplaced"), &world).unwrap();
    assert_eq!(map.place.unwrap().transform(), NORTH_UP);
    refuses(read_among(Reader::new(), tiff("unplaced"), &[("tfw", b"30 0")]), "six numbers");
}

#[test]
fn what_cannot_be_read_rightly_is_refused() {
    refuses(read(tiff("lzma")), "LZMA compression, which is not read (`gdal_translate");
    refuses(read(tiff("sheared")), "not rectangles");
    refuses(read(tiff("degrees")), "about 27798.8 metres high and 13899.4 wide");
    refuses(Reader::new().band(NonZero::new(4).unwrap()).read(&tiff("bands")), "no band 4");
    refuses(Reader::new().band(NonZero::new(2).unwrap()).read("1,2\n3,4"), "no band 2");
    refuses(read_among(Reader::new(), tiff("strips"), &[("msk", b"II*\0")]), "no mask");
    let sized = read_among(Reader::new().cell_size(2.0, 1.0), tiff("degrees"), &[]).unwrap();
    assert_eq!(sized.raster.rules().size(), (2.0, 1.0));
    assert_eq!(read(tiff("feet")).unwrap().place.unwrap().unit(), Some(Unit::SurveyFoot));
}

#[test]
fn a_size_is_checked_before_its_memory_is_taken() {
    let mut huge = tiff("strips");
    // The first entry of the directory is the width: its type, its count and its value.
    huge[12..22].copy_from_slice(&[4, 0, 1, 0, 0, 0, 0, 0, 0, 64]);
    refuses(read(huge), "not 18 x 1073741824");
    refuses(read(HEADER.replace(" 3", " 30000").replace(" 2", " 30000")), "too short");
    let tight = Reader::new().control(Control::new().memory_limit(1000));
    let error = tight.read(&tiff("deflate")).unwrap_err();
    assert!(matches!(error.remedy(), Some(Remedy::MemoryLimit(_))));
}

#[test]
fn an_esri_grid_is_read_in_each_of_its_forms() {
    let plain = format!("{HEADER}NODATA_value 9999\n1 2 9999\n4 5 255\n");
    let forms = [
        plain.clone(),
        format!("\u{feff}{}", plain.to_uppercase().replace('\n', "\r\n").replace(' ', "\t")),
        format!("{HEADER}nodata_value 0\n 1 2\n0 4\n\n5\n255"),
        format!("{HEADER}nodata_value 1e20\n1,0 2.0 1.00000002e+20 4 5 255"),
        format!("{HEADER}nodata_value nan\n1 2 nan 4 5 255"),
        "nrows 2\nncols 3\nxllcenter 105\nyllcenter -45\ndx 10\ndy 10\n1 2 -9999 4 5 255".into(),
    ];
    for form in forms {
        let map = read(&form).unwrap();
        assert_eq!(costs(&map.raster), [1.0, 2.0, -1.0, 4.0, 5.0, 255.0], "{form}");
        assert_eq!(map.place.unwrap().transform(), [100.0, 10.0, 0.0, -30.0, 0.0, -10.0]);
        assert_eq!(Puzzle::recognise(&form), Ok(Puzzle::Raster));
    }
    refuses(read(format!("{HEADER}1 2 3 4 5")), "5 numbers for 2 x 3");
    refuses(read(format!("{HEADER}1 2 3 4 5 6 7")), "line 6, column 13");
    refuses(read(format!("{HEADER}1 2 3 4 x 6")), "found \"x\"");
    refuses(read(format!("{HEADER}nodata 1\n1 2 3 4 5 6")), "no part of");
    refuses(read(plain.replace("cellsize 10\n", "")), "no cellsize");
}

#[test]
fn a_projection_file_gives_the_unit() {
    let grid = format!("{HEADER}1 2 3 4 5 6");
    let unit = |prj: &str| {
        let map = read_among(Reader::new(), &grid, &[("prj", prj.as_bytes())]);
        map.map(|map| map.place.map(|place| (place.unit(), place.epsg())).unwrap())
    };
    let earth = r#"GEOGCS["g",UNIT["Degree",0.0174532925199433],AUTHORITY["EPSG","4269"]]"#;
    let feet = format!(r#"PROJCS["p",{earth},UNIT["Foot",0.3048,AUTHORITY["EPSG","9002"]]"#);
    assert_eq!(unit(&format!("{feet}]")), Ok((Some(Unit::Foot), None)));
    assert_eq!(
        unit(&format!(r#"{feet},AUTHORITY["EPSG","2222"]]"#)),
        Ok((Some(Unit::Foot), Some(2222)))
    );
    assert_eq!(unit("Projection UTM\nZone 12\nUnits METERS"), Ok((Some(Unit::Metre), None)));
    for degrees in [earth, "Projection    GEOGRAPHIC\nUnits DD"] {
        assert_eq!(unit(degrees).unwrap_err().remedy(), Some(Remedy::CellSize));
    }
    refuses(read(grid.replace("size 10", "size 0.0083333333")), "like degrees");
    assert!(read(grid.replace("size 10", "size 0.05")).is_ok());
}

#[test]
fn a_ros_map_is_free_where_its_server_says_so() {
    let room = |yaml: &str| read_among(Reader::new(), yaml, &[("a b.pgm", IMAGE.as_bytes())]);
    let free = |yaml: &str| -> String {
        costs(&room(yaml).unwrap().raster)
            .iter()
            .map(|&it| if it == 1.0 { '.' } else { '#' })
            .collect()
    };
    assert_eq!(free(ROOM), ".###.#");
    assert_eq!(free(&ROOM.replace("0.196", "0.2")), "..#..#");
    assert_eq!(free(&ROOM.replace("negate: 0", "negate: true")), "##.##.");
    assert_eq!(free(&format!("{ROOM}mode: raw")), "##.###");
    assert_eq!(
        free(&format!(
            "---\nnote: {{image: x}}\n{}",
            ROOM.replace(" [-1, 2, 0.0]", "\n- -1\n- 2\n- 0")
        )),
        ".###.#"
    );

    let Reading { raster, place, .. } = room(ROOM).unwrap();
    assert_eq!(raster.rules(), Rules::eight().corner_cutting(false).cell_size(0.5, 0.5));
    assert_eq!(place.unwrap().centre(Cell::new(1, 0)), [-0.75, 2.25]);
    let turned = room(&ROOM.replace("0.0]", "1.5707963267949]")).unwrap().place.unwrap();
    assert_eq!(turned.cell([-1.25, 3.25]), Some(Cell::new(1, 2)));

    refuses(read(ROOM), "\"a b.pgm\": there is no such file");
    refuses(room(&ROOM.replace("0.196", "19.6")), "free_thresh");
    refuses(room(&format!("{ROOM}resolution: 1")), "twice");
    assert_eq!(Puzzle::recognise(ROOM), Ok(Puzzle::Raster));
}

#[test]
fn no_data_marks_no_start() {
    let grid = format!("{HEADER}nodata_value 99\n0 7 99 99 0 300");
    let marks = Reader::new().read_marks(&grid).unwrap().raster;
    let ground = Raster::new(3, &[1; 6]).unwrap();
    let search = Search::new(&ground).sources(marks.array()).unwrap();
    assert_eq!(search.starts(), [Cell::new(0, 1), Cell::new(1, 2)]);
}

#[test]
fn what_is_written_lies_over_the_map() {
    for name in ["strips", "points", "rotated", "south-up", "feet"] {
        let map = read(tiff(name)).unwrap();
        let (field, place) =
            (Search::new(&map.raster).field().unwrap(), map.place.as_ref().unwrap());
        let (layer, mut files) = (Layer::Distances(field.distances()), vec![Vec::new(); 2]);
        Writer::over(&map).geotiff(layer, &mut files[0]).unwrap();
        assert_eq!(read(&files[0]).unwrap().place.unwrap().epsg(), place.epsg());
        assert_eq!(Writer::over(&map).esri_grid(layer, &mut files[1]).is_ok(), place.is_north_up());
        let wanted: Vec<_> =
            field.distances().iter().map(|&it| if it.is_finite() { it } else { -1.0 }).collect();
        for file in files.iter().filter(|file| !file.is_empty()) {
            let written = read(file).unwrap();
            assert_eq!(costs(&written.raster), wanted, "{name}");
            assert_eq!(written.place.unwrap().transform(), place.transform(), "{name}");
        }
    }
}

#[test]
fn no_damage_makes_a_map_panic_or_hang() {
    let mut paths: Vec<_> = fs::read_dir(folder()).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let tiffs = paths.iter().filter(|path| path.extension().unwrap() == "tif");
    for (seed, path) in tiffs.enumerate() {
        let (file, mut rng) = (fs::read(path).unwrap(), fastrand::Rng::with_seed(seed as u64));
        for round in 0..300 {
            let mut bytes = file.clone();
            for _ in 0..rng.usize(..4) {
                // Half of the damage is to the header.
                let end = if rng.bool() { 300 } else { file.len() };
                let any = rng.u8(..);
                bytes[rng.usize(..end)] = rng.choice([0, 1, 3, 8, 16, 255, any]).unwrap();
            }
            bytes.truncate(if round % 5 == 0 { rng.usize(..file.len()) } else { file.len() });
            let outcome = std::panic::catch_unwind(|| checks::placed(&bytes));
            assert!(outcome.is_ok(), "{path:?}, round {round}");
        }
    }
    let texts = [format!("{HEADER}NODATA_value -9999\n1 2.5 -9999\n4 5 6\n"), ROOM.into()];
    check_damaged(5000, &texts.map(Vec::from), &[checks::placed]);
}
