//! What is particular to reading a program.

use leastway::Puzzle;
use leastway::intcode::Program;

use super::forms::{PROGRAM, check_forms};

#[test]
fn untidy_programs_read_as_the_clean_one() {
    let bare = PROGRAM.trim();
    let words = Vec::from_iter(bare.split(','));
    let rows = Vec::from_iter(words.chunks(16).map(|row| row.join(",")));
    let forms = [
        ("spaces", words.join(", "), 0),
        ("one a line", words.join(",\n"), 0),
        ("line breaks alone", words.join("\r\n"), 0),
        ("spaces alone", words.join(" "), 0),
        ("rows", rows.join("\n"), 0),
        ("trailing comma", format!("{bare},\n"), 0),
        ("brackets", format!("[{bare}]\n"), 0),
        ("brackets apart", format!("[\n  {bare},\n];"), 0),
        ("source code", format!("const CODE: [i64; 9] = [{bare}]; // mine"), 0),
        ("semicolons", words.join(";"), 0),
        ("string", format!("code = \"{bare}\";"), 0),
        ("quoted cells", format!("\"{}\"", words.join("\",\"")), 0),
        ("comments", rows.join(", # more\n\n// 1,2,3\n") + "#end", 0),
        ("comments alone", words.join(" // next\n# 7\n") + " # the last", 0),
        ("answers", format!("Day 15\n{bare}\nAnswers: 212 and 358"), 2),
        ("numbers in a comment", format!("// 1,2,3 copied from the site\n{bare}"), 1),
        ("heading", format!("# 2019\n----\n2019 Day 15\n{bare}"), 3),
    ];
    let forms = forms.map(|(name, text, skipped)| (name, text.into(), skipped));
    check_forms(Puzzle::Oxygen, Program::parse_with_warnings, PROGRAM, forms);
    assert_eq!(Program::parse(PROGRAM).unwrap().to_string(), bare);
}

#[test]
fn bad_programs_get_a_place_a_cause_and_a_fix() {
    let wrapped: Vec<_> = PROGRAM.trim().as_bytes().chunks(80).collect();
    let wrapped = String::from_utf8(wrapped.join(&b'\n')).unwrap();
    let grid = "1163751742\n1381373672\n2136511328\n3694931569\n";
    for (text, place, cause) in [
        ("3,x9,99", Some((1, 3)), "expected a number, found \"x9\""),
        ("3,9,\n4,1.5,99", Some((2, 3)), "expected a number"),
        ("3,9,\n4,9,\n9O", Some((3, 1)), "expected a number"),
        ("3,9,\nand then\n99", Some((3, 1)), "two inputs"),
        ("3,-,99", Some((1, 3)), "expected a number"),
        ("3,9223372036854775808", Some((1, 3)), "does not fit 64 bits"),
        ("3,-9223372036854775809", Some((1, 3)), "does not fit 64 bits"),
        ("3,9,,99", Some((1, 5)), "before this comma"),
        (",3,9", Some((1, 1)), "before this comma"),
        ("[3,9,99", Some((1, 8)), "close the list"),
        ("3,9,99]", Some((1, 5)), "expected a number"),
        ("[]", Some((1, 1)), "no Intcode program"),
        ("3,\"1,033\",99", Some((1, 3)), "expected a number"),
        ("3\n\"1,033\"\n99", Some((2, 1)), "expected a number"),
        ("3,9,#N/A,99", Some((1, 5)), "expected a number"),
        ("3,9,\n#REF!,99", Some((2, 1)), "expected a number"),
        ("3,9,4,9,\n99 is the end", Some((2, 4)), "expected a number"),
        ("104,1,99\n\n212", Some((3, 1)), "two inputs"),
        ("104,1,99\n104,2,99", Some((2, 1)), "two inputs"),
        ("# one\n104,1,99,0\n\n# two\n104,2,99", Some((5, 1)), "two inputs"),
        ("One:\n104,1,99,\nTwo:\n104,2,99", Some((4, 1)), "two inputs"),
        ("[104,1,99]\n[104,2,99]", Some((2, 2)), "two inputs"),
        (&PROGRAM.repeat(2), Some((2, 1)), "two inputs"),
        (grid, Some((1, 1)), "expected an Intcode program"),
        ("123\n456\n", Some((1, 1)), "expected an Intcode program"),
        ("#############\n#...........#\n###B#C#B#D###\n", Some((1, 1)), "no Intcode program"),
        (&wrapped, None, "cut in two"),
        ("", None, "empty"),
    ] {
        let error = Program::parse(text).unwrap_err();
        assert!(error.message().contains(cause), "{text:?}: {error}");
        assert!(error.hint().is_some(), "{text:?}");
        assert!(place.is_none() || error.line().zip(error.column()) == place, "{text:?}: {error}");
    }
}
