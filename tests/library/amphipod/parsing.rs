//! Diagrams as people save them, and as they break them.

use leastway::amphipod::Burrow;

use super::EXAMPLE;
use super::reference::random_burrow;

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

/// Forms that any text may take, each with the number of lines that it adds to be skipped.
pub fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>, usize)> {
    let utf16 = format!("\u{feff}{text}").replace('\n', "\r\n");
    let forms = [
        ("CRLF", text.replace('\n', "\r\n"), 0),
        ("CR", text.replace('\n', "\r"), 0),
        ("byte-order mark", format!("\u{feff}{text}"), 0),
        ("no final newline", text.trim_end().into(), 0),
        ("Ctrl-Z", format!("{text}\x1a"), 0),
        ("blank lines", format!("\n \n{}", text.replace('\n', "\n\n")), 0),
        ("indented", each_line(text, |line| format!("\t  {line}")), 0),
        ("trailing space", each_line(text, |line| format!("{line} \t")), 0),
        ("no-break spaces", each_line(text, |line| format!(" {line}").replace(' ', "\u{a0}")), 0),
        ("indentation lost", each_line(text, |line| line.trim().into()), 0),
        ("lower case", text.to_lowercase(), 0),
        ("title", format!("My input, day 23\n\n{text}"), 1),
        ("code fence", format!("```text\n{text}```\n"), 2),
    ];
    let mut forms =
        Vec::from(forms.map(|(name, text, skipped)| (name, text.into_bytes(), skipped)));
    forms.push(("UTF-16", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(), 0));
    forms
}

#[test]
fn untidy_diagrams_read_as_the_clean_one() {
    let drawn = [
        ("filled corners", each_line(EXAMPLE, |line| format!("{:#^13}", line.trim())), 0),
        ("extra wall rows", format!("#############\n{EXAMPLE}#############\n"), 0),
        ("extra wall columns", each_line(EXAMPLE, |line| format!("#{:#^13}#", line.trim())), 0),
        ("no top wall", EXAMPLE[14..].into(), 0),
        ("no shoulders", EXAMPLE.replace("###B#C#B#D###", "  #B#C#B#D#"), 0),
        ("comments", format!("# Day 23\n// mine\n{EXAMPLE}### part 1: 12521 ###\n"), 3),
    ];
    let drawn = drawn.map(|(name, text, skipped)| (name, text.into_bytes(), skipped));
    for (name, bytes, skipped) in saved_forms(EXAMPLE).into_iter().chain(drawn) {
        let (burrow, warnings) =
            Burrow::parse_with_warnings(bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(format!("{burrow}\n"), EXAMPLE, "{name}");
        assert_eq!(warnings.len(), skipped, "{name}");
    }
}

#[test]
fn any_burrow_reads_back_as_drawn() {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (rooms, depth) = (rng.usize(1..=6), rng.usize(1..=Burrow::MAX_DEPTH));
        let burrow = random_burrow(&mut rng, rooms, depth, 4);
        for (name, bytes, _) in saved_forms(&format!("{burrow}\n")) {
            assert_eq!(Burrow::parse(bytes).as_ref(), Ok(&burrow), "seed {seed}, {name}");
        }
    }
}

#[test]
fn a_broken_diagram_gets_a_place_a_cause_and_a_fix() {
    let hallway = |cells| EXAMPLE.replace("...........", cells);
    for (text, place, cause) in [
        (EXAMPLE.replacen('A', "B", 1), (4, 4), "found 1 of A and 3 of B"),
        (EXAMPLE.replacen('B', ".", 1), (3, 4), "found 1 of B"),
        (EXAMPLE.replacen('C', "E", 1), (3, 6), "no room for E"),
        (EXAMPLE.replacen('C', "0", 1), (3, 6), "\"0\" is not part of a burrow"),
        (EXAMPLE.replacen('C', "\u{421}", 1), (3, 6), "not part of a burrow"),
        (hallway("..B........").replacen("#B", "#.", 1), (2, 4), "outside a door"),
        (hallway("A..........").replace("  #A", "  #."), (4, 4), "floats"),
        (hallway(".....#....."), (2, 8), "hallway is broken"),
        (hallway("\u{2026}\u{2026}\u{2026}.."), (2, 2), "not part of a burrow"),
        (hallway(".........."), (3, 4), "doors cannot be placed"),
        (EXAMPLE.replace("###B#C#B#D###", "#B#C#B#D#"), (3, 2), "doors cannot be placed"),
        (EXAMPLE.replace("###B#C#B#D###", "###BC##B#D###"), (3, 5), "no wall on its left"),
        (EXAMPLE.replace("#A#D#C#A#", "#A#D#C#"), (4, 8), "does not match the rooms"),
        (EXAMPLE.replace("#A#D#C#A#", "#A#D#C#A"), (4, 10), "no wall beside it"),
        (EXAMPLE.replace("  #########\n", ""), (4, 12), "without a bottom wall"),
        (EXAMPLE[..28].into(), (2, 14), "without a hallway with rooms"),
        (EXAMPLE.repeat(2), (7, 3), "does not match the rooms"),
        ("123\n456\n".into(), (1, 1), "found no burrow diagram"),
    ] {
        let error = Burrow::parse(&text).unwrap_err();
        assert!(error.message().contains(cause) && error.hint().is_some(), "{error} in\n{text}");
        assert_eq!(error.line().zip(error.column()), Some(place), "{error} in\n{text}");
    }
}

#[test]
fn a_diagram_past_a_limit_is_refused() {
    let draw = |hallway: usize, row: &str, depth| {
        let row = format!("{row:#<width$}\n", width = hallway + 2);
        format!("#{}#\n{}###", ".".repeat(hallway), row.repeat(depth))
    };
    for (text, cause) in [
        (draw(19, "#A#B#C#D#E#F#G#H#I#", 1), "at most 8 rooms"),
        (draw(3, "#A#B#", 16), "at most 15 deep"),
        (draw(27, "#A#B#", 1), "at most 24 cells"),
        (draw(60_000, "#A#B#", 1), "at most 24 cells"),
    ] {
        let error = Burrow::parse(text).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn no_damage_to_one_character_gives_another_burrow() {
    let clean = Burrow::parse(EXAMPLE).unwrap();
    for at in 0..EXAMPLE.len() {
        for damage in ["", "#", ".", "A", "x", " ", "\n", "é"] {
            let text = [&EXAMPLE[..at], damage, &EXAMPLE[at + 1..]].concat();
            // A wall in the hallway's first or last cell draws a shorter hallway.
            let read = Burrow::parse(&text).ok().filter(|burrow| burrow.hallway_len() == 11);
            assert!(read.is_none_or(|burrow| burrow == clean), "{text}");
        }
    }
}
