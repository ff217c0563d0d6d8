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
            ("fractions", apart("", ".0,", ".0"), 0),
            ("a list a line", apart("[", ", ", "]"), 0),
            ("nested", [b"grid = [\n", &apart("  [", ", ", "],")[..], b"]"].concat(), 0),
            ("quoted rows", format!("{:?}", Vec::from_iter(text.lines())).into(), 0),
            ("quoted rows apart", format!("{:#?}", Vec::from_iter(text.lines())).into(), 0),
            ("string", format!("text = \"\"\"\n{text}\"\"\"\n").into(), 2),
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
        "[[1,8,2],[7,3,1],[5,6,4]]",
        "[\n [\n  1,\n  8,\n  2\n ],\n [7, 3,\n 1], [5, 6, 4]\n]",
        "[[1 8 2]\n [7 3 1]\n [5 6 4]]",
        "array([[1., 8., 2.],\n [7., 3., 1.],\n [5., 6., 4.]], dtype=float32)",
        "let grid: Vec<Vec<u8>> = vec![vec![1, 8, 2], vec![7, 3, 1], vec![5, 6, 4]];",
        "int grid[3][3] = {{1, 8, 2}, {7, 3, 1}, {5, 6, 4}};",
        "rows = ['182', '731', '564']",
        "[['1', '8', '2'], ['7', '3', '1'], ['5', '6', '4']]",
        "1,0;8,0;2,0\n7,00\t3,00\t1,00\n\"5,0\",\"6,0\",\"4,0\"",
        "1.000e+00 8E+00 2.000e+00\n731\n564",
        "a,b,c\n1,8,2\n7,3,1\n5,6,4\n,,",
        "1;8;2\n7\t3\t1\n564",
        "\"1\",\"8\",\"2\"\n\"7\",\"3\",\"1\"\n\"564\"",
    ] {
        assert_eq!(Grid::parse(text).as_ref(), Ok(&clean), "{text:?}");
    }
    assert_eq!(Grid::parse("1 8 2"), Grid::parse("182"));
}

#[test]
fn blocks_are_joined_only_where_they_make_a_square() {
    let (grid, warnings) = Grid::parse_with_warnings("182\n\n731\n564\n").unwrap();
    assert_eq!((grid.rows(), warnings.len(), warnings[0].line()), (3, 1, 2));
    for (text, line) in [
        ("182\n731\n564\n\n111\n222\n333", 5),
        ("182\n731\n564\n\n426", 5),
        ("182\n731\n\n16", 4),
        ("182\n\n731\n\n\n111\n\n222", 6),
        ("1,8,2\n7,3,1\n,,\n1,1,1\n2,2,2", 4),
        ("Mine:\n```\n18\n```\nTheirs:\n```\n73\n```", 7),
        ("123\nwords\n456", 3),
        ("[[1,8],[7,3]]\n[[1,1],[2,2]]", 2),
        ("a = [[1,8]]\nb = [[7,3]]", 2),
        ("['18', '73']\n['11', '22']", 2),
    ] {
        let error = Grid::parse(text).expect_err(text);
        assert!(
            error.message().contains("two inputs") && error.line() == Some(line),
            "{text:?}: {error}"
        );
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
        ("1,5;8,5\n7,5;3,5", "line 1, column 1"),
        ("1,5\t8,5\n7,5\t3,5", "line 1, column 1"),
        ("1.0,8.5\n7.0,3.0", "line 1, column 5"),
        ("[1 8 2; 7 3 1]", "line 1, column 2"),
        ("[182, 731]", "line 1, column 2"),
        ("[[1,8],[7,3]", "line 1, column 13"),
        ("[[1,8],2,[7,3]]", "line 1, column 7"),
        ("id,a,b\n1,8,2\n2,3,1", "line 1, column 1"),
        (",left,right\n1,8,2\n2,3,1", "line 1, column 1"),
        ("NaN,NaN\n1,8", "line 1, column 1"),
        ("1 8 2\n#N/A #N/A #N/A", "line 2, column 1"),
        ("182\n731\n... and so on", "line 3, column 1"),
        (&("title\n".repeat(2000) + GRID), "line 1001, column 1"),
        ("input: 182\n731\n564", "line 1, column 1"),
    ];
    for (text, place) in cases {
        let error = Grid::parse(text).expect_err(text).to_string();
        assert!(error.starts_with(place), "{text:?}: {error}");
    }
}
