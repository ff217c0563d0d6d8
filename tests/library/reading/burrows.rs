//! Diagrams as people save them, and as they break them.

use leastway::Puzzle;
use leastway::amphipod::Burrow;

use super::forms::{check_forms, each_line, saved_forms};
use crate::amphipod::EXAMPLE;
use crate::amphipod::reference::random_burrow;

#[test]
fn untidy_diagrams_read_as_the_clean_one() {
    let drawn = [
        ("filled corners", each_line(EXAMPLE, |line| format!("{:#^13}", line.trim())), 0),
        ("extra wall rows", format!("#############\n{EXAMPLE}#############\n").into(), 0),
        ("extra wall columns", each_line(EXAMPLE, |line| format!("#{:#^13}#", line.trim())), 0),
        ("no top wall", EXAMPLE[14..].into(), 0),
        ("no shoulders", EXAMPLE.replace("###B#C#B#D###", "  #B#C#B#D#").into(), 0),
        ("answers", format!("{EXAMPLE}12521\n44169\n").into(), 2),
        ("comments", format!("# Day 23\n// mine\n{EXAMPLE}### part 1: 12521 ###\n").into(), 3),
    ];
    check_forms(Puzzle::Amphipod, Burrow::parse_with_warnings, EXAMPLE, drawn);
    assert_eq!(format!("{}\n", Burrow::parse(EXAMPLE).unwrap()), EXAMPLE);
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
        (EXAMPLE.repeat(2), (6, 1), "a second burrow diagram"),
        (format!("{EXAMPLE}Later:\n{EXAMPLE}"), (7, 1), "a second burrow diagram"),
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
