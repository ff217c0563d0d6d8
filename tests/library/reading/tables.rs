//! A table with names, margins, gaps or marks is read as its writer meant, or refused with its cause.

use fastrand::Rng;
use leastway::chiton::Grid;
use leastway::raster::{Names, Raster, Reader, Remedy};

use super::rasters::costs_of;

/// A seeded table, as some program might save it.
struct Saved {
    text: String,
    /// What was meant, with 0 for a gap.
    cells: Vec<Vec<f64>>,
    /// Whether the columns and the rows have names that could be taken for data.
    has_names: (bool, bool),
    /// Whether a cell is empty, in a margin or among the data.
    has_gaps: bool,
}

fn saved(rng: &mut Rng, greatest: u32) -> Saved {
    let (rows, columns) = (rng.usize(3..8), rng.usize(4..8));
    let gap = *rng.choice(&[",", ";", "\t", " "]).unwrap();
    let mut cells: Vec<Vec<_>> =
        (0..rows).map(|_| (0..columns).map(|_| rng.u32(4..=greatest).into()).collect()).collect();
    // Spaces cannot show a gap. Empty rows and columns after the data are no part of a table.
    let (row, gaps) = (rng.usize(..rows - 1), if gap == " " { 9 } else { rng.u8(..12) });
    match gaps {
        0 => cells[row].fill(0.0),
        1 => cells.iter_mut().for_each(|row| row[0] = 0.0),
        2 => (0..rows).for_each(|y| cells[y][(y + row) % 2 * (columns - 1)] = 0.0),
        3 => cells[row][rng.usize(..columns)] = 0.0,
        _ => {}
    }
    let written = |&cell: &f64| if cell == 0.0 { String::new() } else { cell.to_string() };
    let mut lines: Vec<Vec<_>> =
        cells.iter().map(|row| row.iter().map(written).collect()).collect();

    let (heading, index) = (rng.u8(..8), rng.u8(..6));
    for (y, line) in lines.iter_mut().enumerate().filter(|_| index < 2) {
        line.insert(0, if index == 0 { y.to_string() } else { format!("\"{}\"", y + 1) });
    }
    let name = |x: usize| match heading {
        0 => x.to_string(),
        1 => format!("\"{}\"", x + 1),
        2 => format!("\"V{x}\""),
        _ => format!("x{x}"),
    };
    if heading < 4 {
        let corner = (index < 2 && gap != " ").then(|| ["", "\"\""][usize::from(index)].into());
        lines.insert(0, corner.into_iter().chain((0..columns).map(name)).collect());
    }

    let end = if rng.bool() { "\n" } else { "\r\n" };
    let after = if rng.u8(..4) == 0 { gap } else { "" };
    let mut text = ["", "", end, "Costs of the northern plain, day 2\n"][rng.usize(..4)].to_owned();
    text.extend(lines.iter().map(|line| line.join(gap) + after + end));
    text += &(gap.repeat(columns) + end).repeat(rng.usize(..3));
    let has_names = (heading < 2 || heading < 4 && index < 2, index < 2);
    Saved { text, cells, has_names, has_gaps: gaps < 4 }
}

#[test]
fn seeded_rasters_are_read_rightly_or_refused() {
    for seed in 0..5000 {
        let Saved { text, cells, has_names, has_gaps } = saved(&mut Rng::with_seed(seed), 999);
        match Raster::parse(&text) {
            Ok(raster) => assert_eq!(costs_of(&raster), cells, "seed {seed}: {text:?}"),
            Err(error) => {
                let says = |word| error.to_string().contains(word);
                let is_right = has_gaps || has_names != (false, false) && says("name");
                assert!(is_right && error.line().is_some(), "seed {seed}: {text:?}: {error}");
                assert!(has_gaps || error.remedy() == Some(Remedy::Names), "seed {seed}: {error}");
            }
        }
        let names = match has_names {
            (false, false) => Names::None,
            (false, true) => Names::Rows,
            (true, false) => Names::Columns,
            (true, true) => Names::Both,
        };
        match Reader::new().names(names).read(&text) {
            Ok(reading) => assert_eq!(costs_of(&reading.raster), cells, "seed {seed}: {text:?}"),
            Err(error) => assert!(has_gaps, "seed {seed}: {text:?}: {error}"),
        }
    }
}

#[test]
fn seeded_grids_are_read_rightly_or_refused() {
    for seed in 0..5000 {
        let Saved { text, cells, has_names, has_gaps } = saved(&mut Rng::with_seed(seed), 9);
        // A grid has no walls, so a row or column of gaps is only a margin.
        let digits = |row: &Vec<f64>| row.iter().map(f64::to_string).collect::<String>();
        let mut rows: Vec<_> = cells.iter().map(digits).collect();
        rows.retain(|row| row.contains(|digit| digit != '0'));
        let margin = usize::from(rows.iter().all(|row| row.starts_with('0')));
        let meant = Grid::parse(Vec::from_iter(rows.iter().map(|row| &row[margin..])).join("\n"));
        match Grid::parse(&text) {
            Ok(grid) => assert_eq!(Ok(grid), meant, "seed {seed}: {text:?}"),
            Err(error) => {
                let may_be_short = cells.len().abs_diff(cells[0].len()) == 1;
                let is_right = has_gaps || has_names != (false, false) || may_be_short;
                assert!(is_right, "seed {seed}: {text:?}: {error}");
            }
        }
    }
}

#[test]
fn what_could_be_read_in_two_ways_is_refused_with_its_place() {
    let points = |point: fn(u32, u32) -> String| -> String {
        (0..20).map(|at| point(500_015 + at % 5 * 30, 4_100_015 - at / 5 * 30)).collect()
    };
    for (text, words) in [
        ("\t1\t2\n\t3\t4\n", "line 1, column 1: expected a number, found an empty cell"),
        ("\t\n1\t2\n3\t4\n", "line 1, column 1: expected a number, found an empty cell"),
        ("a,b,c\n,,\n1,2,3\n", "line 2, column 1: expected a number, found an empty cell"),
        ("5,6,7\n,,\n8,9,1\n,,\n5,5,5", "line 2, column 1: expected a number, found an empty"),
        ("5\n\"\"\n7\n", "line 2, column 1: expected a number, found an empty cell"),
        ("5,6\n,\n7,8\n,\n", "line 2, column 1: expected a number, found an empty cell"),
        ("1,2,\n,3,4\n", "line 2, column 1: expected a number, found an empty cell"),
        ("1,2,\n5,3,4\n", "line 1, column 5: expected a number, found an empty cell"),
        ("0,15,7\n1,3,9\n2,8,8\n", "index=False"),
        ("cell,a,b\n1,15,7\n2,3,9\n3,8,8\n", "line 2, column 1: this seems to name or number"),
        ("\tnorth\tsouth\n10\t5\t7\n20\t3\t9\n", "number the rows"),
        ("\"1\" 5 7 3\n\"2\" 4 4 4\n", "number the rows"),
        ("\"10\",\"20\"\n5,7\n3,9\n", "number the columns"),
        ("850\t1.200\n3.100\t900\n", "line 1, column 5: \"1.200\" may be a fraction or thousands"),
        ("850 1\u{a0}200\n3\u{a0}100 900\n", "thousands"),
        ("850\t1 200\n3 100\t900\n", "thousands"),
        (&points(|x, y| format!("{x} {y} 7\n")), "XYZ"),
        (&points(|x, y| format!("{y}.5,{x}.5,{}\n", x % 7)), "XYZ"),
    ] {
        let error = Raster::parse(text).expect_err(text).to_string();
        assert!(error.contains(words), "{text:?}: {error}");
    }
    for (text, cost) in [("1.250 2.000\n3.125 4.500", 1.25), ("1.250,2\n3,4", 1.25)] {
        assert_eq!(costs_of(&Raster::parse(text).unwrap())[0][0], cost, "{text:?}");
    }
}

#[test]
fn a_word_in_place_of_a_row_is_refused() {
    for (text, line) in
        [("Oops\n731\n564\n", 1), ("Day 15\nOops\n731\n564", 2), ("182\n731\nOops", 3)]
    {
        let errors = [Grid::parse(text).unwrap_err(), Raster::parse(text).unwrap_err()];
        for error in errors {
            assert!(error.message().contains("lost row") && error.line() == Some(line), "{error}");
        }
    }
    for text in ["1,8,\n7,3,\n5,6,\n", "1,8,2\n7,3,1\n,,\n"] {
        assert!(Grid::parse(text).is_err(), "{text:?}");
    }
    for text in ["```text\n731\n564\n```", "a,b,c\n7,3,1\n5,6,4"] {
        assert_eq!(Grid::parse(text), Grid::parse("731\n564"), "{text:?}");
    }
}

#[test]
fn names_are_skipped_or_kept_as_declared() {
    let read = |names, text: &str| costs_of(&Reader::new().names(names).read(text).unwrap().raster);
    for (names, text) in [
        (Names::Columns, "a,b\n5,7\n3,9"),
        (Names::Columns, "My costs\n10,20\n5,7\n3,9"),
        (Names::Rows, "north,5,7\nsouth,3,9"),
        (Names::Both, "place a b\nnorth 5 7\nsouth 3 9"),
        (Names::Both, "\tnorth\tsouth\n10\t5\t7\n20\t3\t9"),
        (Names::Both, ",0.5,1.5\n0.5,5,7\n1.5,3,9"),
    ] {
        assert_eq!(read(names, text), [[5.0, 7.0], [3.0, 9.0]], "{text:?}");
    }
    assert_eq!(read(Names::None, "0,1,2\n1,2,3\n2,3,4")[0], [0.0, 1.0, 2.0]);
}
