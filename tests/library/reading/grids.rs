//! What is particular to reading a grid.

use leastway::Puzzle;
use leastway::chiton::Grid;

use super::forms::{GRID, check_forms, each_line};

#[test]
fn untidy_grids_read_as_the_clean_one() {
    // The second goes on past the part that tells what kind of input it is.
    for text in [GRID, &format!("{}\n", "123456789".repeat(30)).repeat(270)] {
        let apart = |start: &str, gap: &str, end: &str| {
            each_line(text, |row| {
                [start, &Vec::from_iter(row.matches(|_| true)).join(gap), end].concat()
            })
        };
        let forms = [
            ("spaces", apart("", " ", ""), 0),
            ("commas", apart("", ",", ""), 0),
            ("semicolons", apart("", ";", ""), 0),
            ("tabs", apart("", "\t", ""), 0),
            ("quoted", apart("\"", "\",\"", "\""), 0),
            ("flattened", text.replace('\n', " ").into(), 0),
            ("banner", format!("########\n# Cave #\n########\n{text}").into(), 3),
        ];
        check_forms(Puzzle::Chiton, Grid::parse_with_warnings, text, forms);
    }
}

#[test]
fn digits_may_be_set_apart_or_rows_run_together() {
    let clean = Grid::parse("182\n731\n564\n").unwrap();
    for text in [
        "1,8,2\n7, 3, 1\n5,6,4,",
        "1;8;2\n7\t3\t1\n564",
        "\"1\",\"8\",\"2\"\n\"7\",\"3\",\"1\"\n\"564\"",
    ] {
        assert_eq!(Grid::parse(text).as_ref(), Ok(&clean), "{text:?}");
    }
    assert_eq!(Grid::parse("1 8 2"), Grid::parse("182"));
}

#[test]
fn titles_are_skipped_even_with_numbers_in_them() {
    for title in [
        "Day 15",
        "day 15 2021",
        "# 2021 15",
        "// 2021/15",
        "AoC 2021, day 15:",
        "2021 day 15",
        "Advent of Code 2021, day 15: 100 x 100, saved 2021-12-15 06:00:12",
        "// 2021-12-15 06:00:12 +0100 1639544412",
    ] {
        let (grid, warnings) = Grid::parse_with_warnings(format!("{title}\n182\n731\n")).unwrap();
        assert_eq!((grid.rows(), warnings.len()), (2, 1), "{title}");
    }
}

#[test]
fn damage_is_located_and_never_skipped() {
    let cases = [
        ("1O2\n731\n564", "line 1, column 2"),
        ("l82\n731\n564", "line 1, column 1"),
        ("182\n731\n56x", "line 3, column 3"),
        ("182\n701\n564", "line 2, column 2"),
        ("182\n731\n56", "line 3, column 3"),
        ("182\n7311\n564", "line 2, column 4"),
        ("1,8,2\n7,,1", "line 2, column 3"),
        ("x,8,2\n7,3,1", "line 1, column 1"),
        ("1 8 2\n7 31 1", "line 2, column 3"),
        ("182 73 564", "line 1, column 7"),
        ("1163\n1381\nlOl6", "line 3, column 1"),
        ("ll 6 3 1\n1 3 8 1 1\n2 1 3 6 1", "line 1, column 1"),
        ("3,11,99", "line 1, column 3"),
        ("1823 # top\n7311\n5641", "line 1, column 6"),
        ("182\n731\n564 is the last row", "line 3, column 5"),
        ("12345\r12045\r", "line 2, column 3"),
        ("123\nwords\n456", "line 2, column 1"),
        (&("title\n".repeat(2000) + GRID), "line 1001, column 1"),
        ("input: 182\n731\n564", "line 1, column 1"),
    ];
    for (text, place) in cases {
        let error = Grid::parse(text).expect_err(text).to_string();
        assert!(error.starts_with(place), "{text:?}: {error}");
    }
}
