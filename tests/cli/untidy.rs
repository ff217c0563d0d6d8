//! Inputs as people save and paste them give the clean answers, and broken ones a clear error.

#[path = "../fuzz/checks.rs"]
mod checks;

use insta::assert_snapshot;
use leastway::Puzzle;
use leastway::amphipod::MoveList;
use leastway::chiton::Grid;

use crate::harness::{BURROW, GRID, MAZE, Scratch, droid};

const MOVES: &str = "leastway moves 1\nC-3\nB-C\nB-5\n";

type Forms = Vec<(&'static str, Vec<u8>)>;

fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines().flat_map(|line| (change(line) + "\n").into_bytes()).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
}

/// The forms that any input may take.
fn general(text: &str) -> Forms {
    vec![
        ("clean", text.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("byte-order mark", format!("\u{feff}{text}").into()),
        ("two byte-order marks", format!("\u{feff}\u{feff}{text}").into()),
        ("UTF-16", utf16(text, u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(text, u16::to_be_bytes)),
        ("no final newline", text.trim_end().into()),
        ("Ctrl-Z", format!("{text}\x1a").into()),
        ("Ctrl-Z on the last line", format!("{}\x1a", text.trim_end()).into()),
        ("blank lines around", format!("\n\n{text}\n \n").into()),
        ("double spaced", text.replace('\n', "\n\n").into()),
        ("indented", each_line(text, |line| format!("    {line}"))),
        ("trailing space", each_line(text, |line| format!("{line} \t"))),
        ("no-break spaces", each_line(text, |line| format!(" {line}").replace(' ', "\u{a0}"))),
        ("zero-width spaces", each_line(text, |line| format!("{line}\u{200b}"))),
        ("title", format!("My input, day 15\n\n{text}").into()),
        ("title in Latin-1", [b"Entr\xe9e du jour\n", text.as_bytes()].concat()),
        ("comment", format!("// copied from the site\n{text}").into()),
        ("remark after", format!("{text}\nGood luck!\n").into()),
        ("code fence", format!("```text\n{text}```\n").into()),
        ("fence on the data's lines", format!("```{}```", text.trim_end()).into()),
    ]
}

/// Each form gives these answers, with its puzzle named and with it recognised.
fn check_answers(puzzle: Puzzle, forms: Forms, answers: [u64; 2]) {
    let scratch = Scratch::new();
    for (name, bytes) in forms {
        println!("{puzzle}, {name}");
        assert_eq!(Puzzle::recognise(&bytes), Ok(puzzle));
        scratch.write("input", &bytes);
        assert_eq!(scratch.run(&format!("{puzzle} input --json")).answers(), answers.map(Some));
        assert_eq!(scratch.pipe("--json", &bytes).answers(), answers.map(Some));
    }
}

#[test]
fn untidy_grids() {
    let apart = |gap| each_line(GRID, |line| line.matches(|_| true).collect::<Vec<_>>().join(gap));
    let mut forms = general(GRID);
    forms.extend([
        ("spaces", apart(" ")),
        ("commas", apart(",")),
        ("semicolons", apart(";")),
        ("tabs", apart("\t")),
        ("quoted", each_line(str::from_utf8(&apart("\",\"")).unwrap(), |row| format!("\"{row}\""))),
        ("date", format!("2021-12-15\n{GRID}").into()),
        ("flattened", GRID.replace('\n', " ").into()),
        ("banner", format!("########\n# Cave #\n########\n{GRID}").into()),
    ]);
    check_answers(Puzzle::Chiton, forms, [14, 212]);
}

#[test]
fn untidy_burrows() {
    let mut forms = general(BURROW);
    forms.extend([
        ("lower case", BURROW.to_lowercase().into()),
        ("filled corners", each_line(BURROW, |line| format!("{:#^13}", line.trim()))),
        ("extra walls", format!("#############\n{BURROW}  #########\n").into()),
        ("indentation lost", each_line(BURROW, |line| line.trim().into())),
        ("date", format!("2021-12-23\n{BURROW}").into()),
    ]);
    check_answers(Puzzle::Amphipod, forms, [12521, 44169]);
}

#[test]
fn untidy_programs() {
    let program = droid(&MAZE);
    let mut forms = general(&program);
    forms.extend([
        ("spaces", program.replace(',', ", ").into()),
        ("one a line", program.replace(',', ",\n").into()),
        ("spaces alone", program.replace(',', " ").into()),
        ("line breaks alone", program.replace(',', "\n").into()),
        ("trailing comma", program.replace('\n', ",\n").into()),
        ("brackets", format!("[{}]\n", program.trim()).into()),
    ]);
    check_answers(Puzzle::Oxygen, forms, [5, 10]);
}

#[test]
fn untidy_move_lists() {
    let clean = MoveList::parse(MOVES).unwrap();
    for (name, bytes) in general(MOVES) {
        assert_eq!(MoveList::parse(bytes).expect(name).moves(), clean.moves(), "{name}");
    }
}

#[test]
fn each_skipped_line_is_named_once() {
    let text = format!("Day 15\r\n```\r\n{GRID}\r```\n\x1b]0;title\x07");
    assert_snapshot!(Scratch::new().pipe("--repeat 3", text.as_bytes()).err);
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
                (b"\x1b]0;title\x07\n", "found no"),
                (prose.as_bytes(), "found no"),
            ],
        );
        Scratch::new().run(&format!("{command} .")).fails(1, "directory");
    }
}

#[test]
fn another_puzzles_input_is_named_and_never_skipped() {
    // Rows of a few digits after a program would be more of its numbers, so these are long.
    let (grid, program) = (each_line(GRID, |row| row.repeat(4)), droid(&MAZE));
    let grid = str::from_utf8(&grid).unwrap();
    check_refusals("amphipod", &[(format!("{GRID}{BURROW}").as_bytes(), "another puzzle")]);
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
fn broken_grids() {
    let endless_title = "title\n".repeat(2000) + GRID;
    let forms: [(&[u8], _); _] = [
        (b"12O45\n12345\n", ":1:3:"),
        (b"12345\n123l5\n", ":2:4:"),
        (b"12345\r12045\r", ":2:3:"),
        (b"12345\n12345\n12", ":3:3:"),
        (b"12345\n123\n1\n", ":2:4:"),
        (b"1,2,3\n4,,6\n", ":2:3:"),
        (b"123\nwords\n456\n", ":2:1:"),
        (endless_title.as_bytes(), ":1001:1:"),
    ];
    check_refusals("chiton", &forms);
    check_refusals("", &forms);
}

#[test]
fn broken_burrows() {
    let forms: [(&[u8], _); _] = [
        (&BURROW.replacen('A', "B", 1).into_bytes(), "3 of B"),
        (&BURROW.replacen('B', ".", 1).into_bytes(), "1 of B"),
        (b"#############\n#..A........#\n###.#B#C#D###\n  #A#B#C#D#\n  #########\n", "door"),
        (b"#############\n#A..........#\n###A#B#C#D###\n  #.#B#C#D#\n  #########\n", "floats"),
    ];
    check_refusals("amphipod", &forms);
    check_refusals("", &forms);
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
    assert_snapshot!(inputs.map(|input| Scratch::new().pipe("", input.as_bytes()).err).join("\n"));
}

#[test]
fn a_large_untidy_grid_is_read_past_the_part_that_is_sniffed() {
    let clean = format!("{}\n", "123456789".repeat(40)).repeat(360);
    for (name, bytes) in general(&clean) {
        assert!(Grid::parse(bytes).expect(name) == Grid::parse(&clean).unwrap(), "{name}");
    }
}

#[test]
fn no_damage_makes_a_parser_panic() {
    let texts = [GRID, BURROW, &droid(&MAZE), MOVES, &format!("part 1\n{BURROW}C-3 B-C\n")];
    let forms: Forms = texts.into_iter().flat_map(general).collect();
    for seed in 0..20_000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut bytes = rng.choice(&forms).unwrap().1.clone();
        for _ in 0..rng.usize(1..4) {
            let donor = &rng.choice(&forms).unwrap().1;
            let piece = donor.iter().skip(rng.usize(..donor.len())).take(rng.usize(..4));
            let at = rng.usize(..bytes.len());
            bytes.splice(at..bytes.len().min(at + rng.usize(..4)), piece.copied());
        }
        for check in [checks::grid, checks::burrow, checks::move_list, checks::program] {
            assert!(std::panic::catch_unwind(|| check(&bytes)).is_ok(), "seed {seed}: {bytes:?}");
        }
    }
}
