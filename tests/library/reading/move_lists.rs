//! The move-list format.

use leastway::amphipod::Spot::{Hallway, Room};
use leastway::amphipod::{Burrow, MoveList, Search};

use super::forms::saved_forms;
use crate::amphipod::EXAMPLE;

#[test]
fn a_written_list_reads_back_in_every_saved_form() {
    let burrow = Burrow::parse(EXAMPLE).unwrap().unfolded().unwrap();
    let list = MoveList::new(&burrow, &Search::new(&burrow).moves().unwrap().1);
    for (name, bytes, skipped) in saved_forms(&list.to_string()) {
        let (read, warnings) =
            MoveList::parse_with_warnings(bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!((read.start(), read.moves()), (Some(&burrow), list.moves()), "{name}");
        assert_eq!(warnings.len(), skipped, "{name}");
    }
}

#[test]
fn moves_may_be_typed_in_many_ways() {
    for text in [
        "C-3 B-C 10-D",
        "c3 bc 10d",
        "C-3,B-C;10-D,",
        "C -> 3\nB>C\n10 - D",
        "C\u{2013}3 B\u{2192}C \"10-D\"",
        "######\n# mine\n######\nC-3 # B steps aside\n// then\nB-C\n10-D\n",
        "My best try\nLeastway Moves 1\nPart 1: 12521\nC-3 B-C 10-D\nThat is all.",
    ] {
        let list = MoveList::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let expected = [(Room(2), Hallway(3)), (Room(1), Room(2)), (Hallway(10), Room(3))];
        assert_eq!((list.moves(), list.start()), (&expected[..], None), "{text}");
    }
}

#[test]
fn a_header_or_a_part_starts_another_list() {
    let text =
        format!("part 1\nC-3\npart 2\nleastway moves 1\nD-10\n\nA-0\nleastway moves 1\n{EXAMPLE}");
    let (lists, _) = MoveList::parse_all(&text).unwrap();
    let found: Vec<_> = lists
        .iter()
        .map(|list| (list.part(), list.moves().len(), list.start().is_some()))
        .collect();
    assert_eq!(found, [(Some(1), 1, false), (Some(2), 2, false), (None, 0, true)]);
    assert_eq!(lists[1].line(1), Some(7));
    assert_eq!(MoveList::parse(text).unwrap_err().message(), "found 3 move lists");
}

#[test]
fn a_damaged_move_is_never_skipped() {
    for damaged in
        ["C-", "C-x", "X3", "C 3", "C-3-B", "C-3 40", "1. C-3", "C-300", "C-3.", "-3", "Z-10"]
    {
        for (text, line) in [(format!("{damaged}\nB-C"), 1), (format!("B-C\n{damaged}"), 2)] {
            let error = MoveList::parse(&text).expect_err(&text);
            assert!(error.message().contains("is not a move"), "{text}: {error}");
            assert_eq!(error.line(), Some(line), "{text}");
        }
    }
}

#[test]
fn what_is_no_list_is_refused() {
    for (text, cause) in [
        ("leastway moves 2\nC-3".into(), "cannot read version \"2\""),
        ("Dear diary,\nnothing moved today.".into(), "found no move list"),
        (EXAMPLE.replace('D', "A") + "C-3", "each room holds 2"),
        ("A-0 0-A\n".repeat(MoveList::MAX_MOVES), "limit of 100000 moves"),
        ("leastway moves 1\n".repeat(2000), "more than 1000 move lists"),
    ] {
        let error = MoveList::parse(&text).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn what_is_printed_round_a_list_is_read_in_silence() {
    for above in
        ["46", "12521", "my file: amphipod\n  answer: 46  least energy to sort 2 rooms, 1 deep"]
    {
        let text = format!("{above}\nleastway moves 1\nC-3\n  time:   9 µs in one run (serial)\n");
        let (list, warnings) = MoveList::parse_with_warnings(text).unwrap();
        assert_eq!((list.moves().len(), warnings.len()), (1, 0), "{above}");
    }
}
