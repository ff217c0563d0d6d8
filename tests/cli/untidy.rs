//! Inputs as people save and paste them give the clean answers, and broken ones a clear error.

use leastway::Puzzle;

use crate::harness::{BURROW, GRID, MAZE, Scratch, droid};

#[test]
fn files_and_standard_input_are_read_as_the_library_reads_them() {
    let program = droid(&MAZE);
    let inputs = [
        ("chiton", GRID, [14, 212]),
        ("amphipod", BURROW, [12521, 44169]),
        ("oxygen", &program, [5, 10]),
    ];
    for (command, text, answers) in inputs {
        let text = format!("\u{feff}My input\n{text}").replace('\n', "\r\n");
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let scratch = Scratch::with("input", &bytes);
        assert_eq!(scratch.run(&format!("{command} input --json")).answers(), answers.map(Some));
        assert_eq!(scratch.pipe("--json", &bytes).answers(), answers.map(Some));
    }
}

#[test]
fn each_skipped_line_is_named_once() {
    let text = format!("Day 15\r\n```\r\n{GRID}\r```\n\x1b[2Jtitle\x07");
    let expected = r#"warning: standard input: skipped line 1: "Day 15"
warning: standard input: skipped line 2: "```"
warning: standard input: skipped line 9: "```"
warning: standard input: skipped line 10: "\u{1b}[2Jtitle\u{7}"
"#;
    assert_eq!(Scratch::new().pipe("--repeat 3", text.as_bytes()).err, expected);
}

/// Each form is refused with these words, in a message that names the file and is safe to show.
fn check_refusals(command: &str, forms: &[(&[u8], &str)]) {
    let scratch = Scratch::new();
    for &(bytes, words) in forms {
        scratch.write("input.txt", bytes);
        let run = scratch.run(&format!("{command} input.txt"));
        run.fails(1, words);
        assert!(run.out.is_empty() && run.err.starts_with("error: input.txt"), "{run:?}");
        assert!(!run.err.contains(|c: char| c.is_control() && c != '\n'), "{run:?}");
    }
}

#[test]
fn the_usual_mistakes() {
    let (every_byte, prose): (Vec<u8>, _) = ((0..=255).collect(), "some words\n".repeat(20_000));
    for command in ["", "chiton", "amphipod", "oxygen"] {
        check_refusals(
            command,
            &[
                (b"", "empty"),
                (b"\xef\xbb\xbf \r\n\x1a", "empty"),
                (&every_byte, "binary"),
                (
                    b"Puzzle inputs differ by user.  Please log in to get your puzzle input.\n",
                    "log in",
                ),
                (b"404 Not Found\n", "web server"),
                (b"<!DOCTYPE html>\n<pre>\n123\n456\n</pre>\n", "web page"),
                (b"{\\rtf1\\ansi\n123\\\n456}", "rich text"),
                (b"\x1b[2Jtitle\x07\n", "found no"),
                (prose.as_bytes(), "found no"),
            ],
        );
        Scratch::new().run(&format!("{command} .")).fails(1, "directory");
    }
}

#[test]
fn another_puzzles_input_is_named_and_never_skipped() {
    // Rows of a few digits after a program would be more of its numbers, so these are long.
    let (grid, program) = (&*"19999191111919119191\n".repeat(5), droid(&MAZE));
    check_refusals("amphipod", &[(format!("{GRID}{BURROW}").as_bytes(), "not part of a burrow")]);
    let inputs = [(Puzzle::Chiton, grid), (Puzzle::Amphipod, BURROW), (Puzzle::Oxygen, &program)];
    for (wanted, own) in inputs {
        for (found, other) in inputs.into_iter().filter(|&(found, _)| found != wanted) {
            let (before, after) = (format!("{other}{own}"), format!("{own}{other}"));
            let advice = format!("`leastway {found}`");
            let forms =
                [(other.as_bytes(), &advice[..]), (before.as_bytes(), ""), (after.as_bytes(), "")];
            check_refusals(wanted.name(), &forms);
        }
    }
}

#[test]
fn other_inputs_point_to_their_command_once() {
    let maze = MAZE.join("\n");
    for (commands, text, advice) in [
        (&["", "chiton", "amphipod", "oxygen"][..], &maze[..], "`leastway raster`"),
        (&["scale -", "raster", "intcode run -"], BURROW, "`leastway amphipod`"),
        (&["", "chiton", "oxygen"], "215,48,730\n66,912,37\n", "`leastway raster`"),
        (&["", "chiton", "oxygen"], "1102,34,12,7,4,7,99,0", "`leastway intcode run`"),
    ] {
        for command in commands {
            let run = Scratch::new().pipe(command, text.as_bytes());
            assert!(run.status == Some(1) && run.err.matches(advice).count() == 1, "{run:?}");
        }
    }
}

#[test]
fn broken_programs_and_droids() {
    let walled_off = droid(&["######", "#D.#O#", "######"]);
    let forms: [(&[u8], _); _] = [
        (b"3,x100,104,1,99\n", ":1:3:"),
        (b"999999999999999999999999999999,3,100\n", "64 bits"),
        (b"3,9,42,0,0,0\n", "42"),
        (b"3,9,304,0,99\n", "mode"),
        (b"3,-1,99\n", "-1"),
        (b"3,9,99\n", "halted"),
        (b"3,9,104,7,1105,1,0\n", "answered 7"),
        (walled_off.as_bytes(), "no oxygen system"),
    ];
    check_refusals("oxygen", &forms);
    check_refusals("", &forms);
}

#[test]
fn droids_that_never_finish() {
    check_refusals(
        "oxygen",
        &[(b"3,9,1105,1,2\n", "no answer"), (b"3,9,104,1,1105,1,0\n", "no end")],
    );
}

#[test]
fn errors_point_at_the_fault() {
    let long = "123456789".repeat(20);
    let inputs = [
        format!("{long}\n{long}\x1b[2J{long}\n"),
        format!("{}\t1234\n\t12", "\n".repeat(9)),
        BURROW.replace("#D#C", "#D#É"),
        "Please log in to get your puzzle input.".to_owned(),
        String::new(),
    ];
    let expected = r#"error: standard input:2:181: expected a risk from 1 to 9, found "\u{1b}"
   |
 2 | ...56789123456789123456789123456789\u{1b}[2J12345678912345678912345678912...
   |                                    ^^^^^^
   = help: a grid holds only the digits 1 to 9; copy the input again

error: standard input:11:4: this row has 2 digits, but the first has 4
    |
 11 |  12
    |    ^
    = help: every row must be as long as the first; copy the whole input again

error: standard input:4:8: "É" is not part of a burrow
   |
 4 |   #A#D#É#A#
   |        ^
   = help: draw walls as #, empty cells as . and amphipods as letters

error: standard input:1:1: this is the site's request to log in, not a puzzle input
   |
 1 | Please log in to get your puzzle...
   | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
   = help: download the input again from a browser that is logged in, or with a fresh cookie

error: standard input: the input is empty
  = help: paste the text into it, and check that it was saved
"#;
    assert_eq!(
        inputs.map(|input| Scratch::new().pipe("", input.as_bytes()).err).join("\n"),
        expected
    );
}
