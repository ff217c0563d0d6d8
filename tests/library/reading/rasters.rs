//! Every format of raster reads as the same costs, and a broken file gets a clear error.

use fastrand::Rng;
use leastway::raster::{Cell, Raster, Rules, Scenario};
use png::{BitDepth, ColorType};

use super::checks;
use super::pictures::png;

const TABLE: &str = "15,20,0\n40,255,7\n";
const MAZE: &str = "#####\n#S#E#\n#   #\n## ##\n";
const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.G@\nTS.\n";
const SCENARIOS: &str = "version 1\n0\tmy map.map\t3\t2\t0\t0\t2\t1\t3.00\n";

/// The costs row by row, with 0 for a wall.
#[track_caller]
fn costs(input: impl AsRef<[u8]>) -> Vec<Vec<f64>> {
    costs_of(&Raster::parse(&input).unwrap())
}

pub fn costs_of(raster: &Raster<'_>) -> Vec<Vec<f64>> {
    let cost = |row, column| raster.cost(Cell::new(row as u64, column as u64)).unwrap_or(0.0);
    (0..raster.rows()).map(|row| (0..raster.columns()).map(|x| cost(row, x)).collect()).collect()
}

fn npy(kind: &str, by_column: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if by_column { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

#[test]
fn arrays_of_every_type_and_order_read_alike() {
    type Bytes = fn(u8) -> Vec<u8>;
    macro_rules! kinds {
        ($($name:literal $type:ty),*) => {
            [$(($name, (|cost| (cost as $type).to_le_bytes().to_vec()) as Bytes)),*]
        };
    }
    let kinds = kinds!("u1" u8, "u2" u16, "u4" u32, "u8" u64, "i1" i8, "i2" i16, "i4" i32, "i8" i64, "f4" f32, "f8" f64);
    let mut rng = Rng::with_seed(1);
    for (kind, bytes) in kinds {
        for (rows, columns) in [(1, 1), (1, 70), (65, 2), (64, 129)] {
            let cells: Vec<_> = (0..rows * columns).map(|_| rng.u8(..128)).collect();
            let expected: Vec<Vec<f64>> =
                cells.chunks(columns).map(|row| row.iter().map(|&c| c.into()).collect()).collect();
            for (order, by_column) in [('<', false), ('>', false), ('<', true), ('>', true)] {
                let data = (0..cells.len()).flat_map(|at| {
                    let mut number =
                        bytes(cells[if by_column { at % rows * columns + at / rows } else { at }]);
                    if order == '>' {
                        number.reverse();
                    }
                    number
                });
                let (kind, shape) = (format!("{order}{kind}"), format!("({rows}, {columns})"));
                let file = npy(&kind, by_column, &shape, &Vec::from_iter(data));
                assert_eq!(costs(&file), expected, "{kind} {shape} {by_column}");
                // One byte further on, the numbers are not aligned.
                assert_eq!(costs(&[&[0], &file[..]].concat()[1..]), expected, "{kind} {shape}");
            }
        }
    }
    assert_eq!(costs(npy("|b1", false, "(1, 3)", &[1, 0, 255])), [[1.0, 0.0, 1.0]]);
    // 1.5, the least, the greatest, which is "no data", infinity, NaN and -2.
    let halves = [0x3e00_u16, 1, 0x7bff, 0x7c00, 0x7e00, 0xc000].map(u16::to_le_bytes);
    let expected = [[1.5, 1.0 / 16_777_216.0, 0.0, 0.0, 0.0, 0.0]];
    assert_eq!(costs(npy("<f2", false, "(1, 6)", halves.as_flattened())), expected);
}

#[test]
fn only_a_number_that_is_zero_is_in_doubt() {
    let is_in_doubt = |file: &[u8]| Raster::parse(file).unwrap().check().is_err();
    for file in [TABLE.as_bytes(), b"010\n001", b"[[1, 0.0]]", &npy("|u1", false, "(1, 1)", &[0])] {
        assert!(is_in_doubt(file), "{}", file.escape_ascii());
    }
    let booleans = npy("|b1", false, "(1, 1)", &[0]);
    for file in [MAZE.as_bytes(), MAP.as_bytes(), b"true,false\nNA,1", &booleans] {
        assert!(!is_in_doubt(file), "{}", file.escape_ascii());
    }
    assert_eq!(Raster::parse("0#1\n..1").unwrap().with_zero_cost().walls(), 1);
}

#[test]
fn tables_read_as_people_save_them() {
    for text in [
        "15 20 0\n40 255 7",
        "\u{feff}15;20;-1;\r\n40;255;7;\r\n",
        "15\t20\tinf\n40\t255\t7\n",
        "\"V1\";\"V2\";\"V3\"\n15,0;20,0;NA\n40,0;255;7",
        "\"V1\" \"V2\" \"V3\"\n15 20 NA\n40 255 7",
        "# x0,x1,x2\n15,20,nan\n40,255,7",
        "15\t20\t3.4028235e+38\t\n40\t255\t7\t\n\t\t\t\n",
        "  15.0,  20,  NaN\n\n  4e1, 255,    7\n",
        "\"15\",\"20\",\"NA\"\n\"40\",\"255\",\"7\"",
        "15,0;20,00;0\n40,000;255;7",
        "# costs\na,b,c\n15,20,0\n40,255,7\n,,\n",
        "[[15, 20, null], [40, 255, 7]]",
        "[\n [\n  15,\n  20,\n  0\n ],\n [\n  40,\n  255,\n  7\n ]\n]",
        "array([[ 15,  20,   0],\n       [ 40, 255,   7]], dtype=uint8)",
        "[[ 15.  20.  nan]\n [ 40. 255.   7.]]",
    ] {
        assert_eq!(costs(text), costs(TABLE), "{text:?}");
    }
    assert_eq!(costs(TABLE), [[15.0, 20.0, 0.0], [40.0, 255.0, 7.0]]);
    assert_eq!(costs("nan 1\n2 3\n.5 12345678901"), [[0.0, 1.0], [2.0, 3.0], [0.5, 12345678901.0]]);
    assert_eq!(costs("[[True, False]]"), [[1.0, 0.0]]);
    assert_eq!(costs("1.5,\n2.25,\n"), [[1.5], [2.25]]);
}

#[test]
fn random_tables_and_drawings_read_as_they_were_written() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (rows, columns) = (rng.usize(1..6), rng.usize(2..80));
        let mut write = |gap: &str, cell: &dyn Fn(&mut Rng) -> (String, f64)| {
            let cells: Vec<Vec<_>> =
                (0..rows).map(|_| (0..columns).map(|_| cell(&mut rng)).collect()).collect();
            let line =
                |row: &Vec<(String, _)>| Vec::from_iter(row.iter().map(|c| &c.0[..])).join(gap);
            let text = cells.iter().map(line).collect::<Vec<_>>().join("\n");
            let expected = cells.iter().map(|row| Vec::from_iter(row.iter().map(|cell| cell.1)));
            assert_eq!(costs(&text), Vec::from_iter(expected), "seed {seed}");
        };
        // Most rows take the fast path, and a rare cell turns one back or widens the table.
        write([",", ";", " ", "\t"][seed as usize % 4], &|rng| {
            let cost = match rng.u8(..) {
                0 => rng.u64(..1 << 40) as f64,
                1 => 0.5,
                _ => rng.u8(..).into(),
            };
            (cost.to_string(), cost)
        });
        write("", &|rng| match rng.u8(..) {
            0 => ("█".into(), 0.0),
            1..50 => ("#".into(), 0.0),
            50..100 => (".".into(), 1.0),
            digit => ((digit % 10).to_string(), (digit % 10).into()),
        });
    }
}

#[test]
fn drawings_and_maps_bring_their_own_ends_and_rules() {
    for text in [
        MAZE,
        &MAZE.replace('#', "█").replace('S', "D").replace('E', "O"),
        &MAZE.replace(' ', "."),
        &format!("# My maze\n```\n  {}```", MAZE.replace('\n', "   \r\n  ")),
    ] {
        let maze = Raster::parse(text).unwrap();
        assert_eq!((maze.start(), maze.goal()), (Cell::new(1, 1), Cell::new(1, 3)), "{text}");
        assert_eq!((maze.walls(), costs(text)), (14, costs(MAZE)), "{text}");
    }
    assert_eq!(costs("  ##\n# # \n"), [[1.0, 1.0, 0.0, 0.0], [0.0, 1.0, 0.0, 1.0]]);
    assert_eq!(costs("190\n.#7\n"), [[1.0, 9.0, 0.0], [1.0, 0.0, 7.0]]);

    let map = Raster::parse(MAP).unwrap();
    assert_eq!(costs(MAP.replace('\n', "\r\n")), [[1.0, 1.0, 0.0], [0.0, 1.0, 1.0]]);
    assert_eq!(map.rules(), Rules::eight().corner_cutting(false));
    let [problem] = Scenario::parse_all(SCENARIOS, &map).unwrap()[..] else { panic!("not one") };
    assert_eq!((problem.start, problem.goal), (Cell::new(0, 0), Cell::new(1, 2)));
    assert!(problem.matches(3.004) && !problem.matches(3.02));
    for (from, to, words) in [
        ("\t3\t2", "\t2\t3", "another map"),
        ("2\t1", "3\t0", "0,3 is outside"),
        ("3.00", "x", "not a"),
    ] {
        let error = Scenario::parse_all(SCENARIOS.replacen(from, to, 1), &map).unwrap_err();
        assert!(error.line() == Some(2) && error.message().contains(words), "{error}");
    }
    let two_maps = format!("{SCENARIOS}0 my other.map 3 2 0 0 2 1 3\n");
    assert_eq!(Scenario::parse_all(two_maps, &map).unwrap_err().line(), Some(3));
}

#[test]
fn a_broken_raster_is_refused_with_its_cause() {
    let cases: Vec<(Vec<u8>, &str)> = vec![
        (npy("|u1", false, "(2, 2)", &[1; 3]), "take 4 bytes, and it has 3"),
        (npy("|u1", false, "(2, 2)", &[1; 5]), "take 4 bytes, and it has 5"),
        (npy("|u1", false, "(9999999999, 9999999999)", &[]), "cells, not 9999999999 x"),
        (npy("|u1", false, "(99999, 99999)", &[]), "cells, not 99999 x"),
        (npy("|u1", false, "(0, 2)", &[]), "cells, not 0 x 2"),
        (npy("|u1", false, "(2, 1, 2)", &[1; 4]), "this array has 3"),
        (npy("|u1", false, &"(".repeat(50), &[]), "gives no shape"),
        (b"\x93NUMPY\x01\x00\x0c\x00{'descr': [(".into(), "records"),
        (npy("<c8", false, "(1, 1)", &[1; 8]), "type \"<c8\""),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff".into(), "cut short or too long"),
        (b"PK\x03\x04".into(), ".npz"),
        (b"15,20\n40\n".into(), "line 2, column 3: this row has 1"),
        (b"15,20\n40,#REF!\n".into(), "line 2, column 4: expected a number"),
        (b"1\t\t3\n4\t5\n".into(), "an empty cell"),
        (b"1,234;5\n6;7\n".into(), "a fraction or thousands"),
        (b"1.234;5\n6;7\n".into(), "a fraction or thousands"),
        (b"0,1,2\n5,6,7\n".into(), "name or number the columns"),
        (b"[[1 2 ... 8 9]]".into(), "left out"),
        (b"[\"123\", \"456\"]".into(), "list of strings"),
        (b"1 2\n3 4\n\n5 6\n7 8\n".into(), "line 4"),
        (b"#####\n#S.x#\n#####\n".into(), "line 2, column 4: expected a cell"),
        (b"#####\n#S.S#\n#####\n".into(), "second start"),
        (b"#####\n#S E#\n### [truncated]\n".into(), "line 1"),
        (b"1234\n56  \n7891\n".into(), "line 2, column 3: this row has 2"),
        (MAP.replace("height 2", "height 99999999").into(), "2 of its 99999999 rows"),
        (MAP.replace("height 2", "height 1").into(), "past the map's height"),
        (MAP.replace("TS.", "TS").into(), "line 6, column 3"),
        (MAP.replace("TS.", "Tx.").into(), "line 6, column 2: expected a cell"),
    ];
    for (bytes, words) in cases {
        let error = Raster::parse(&bytes).expect_err(words).to_string();
        assert!(error.contains(words), "{words}: {error}");
    }
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let mut files = vec![
        npy(">f4", true, "(2, 3)", &[0x40; 24]),
        png(2, (ColorType::Rgb, BitDepth::Eight), &[5; 6]),
        png(2, (ColorType::Indexed, BitDepth::Two), &[0x70]),
        b"P5 2 1 65535\nabcd".to_vec(),
    ];
    let texts = [
        TABLE,
        MAZE,
        MAP,
        SCENARIOS,
        "P2 2 1 9 1 2",
        "[[1.5, 2], [3, 4]]",
        "1,5;2\n█ █",
        "\"\",\"a\"\n\"1\",5\n2\t1\u{a0}200\t",
    ];
    files.extend(texts.map(Vec::from));
    super::check_damaged(3000, &files, &[checks::raster, checks::scenarios]);
}
