//! `leastway check`, through the real binary.

#![cfg(feature = "cli")]

use std::fs;
use std::process::Command;

const EXAMPLE: &str = "#############\n#...........#\n###B#C#B#D###\n  #A#D#C#A#\n  #########\n";
const BEST: &str = "C-3 B-C B-5 3-B A-B D-7 D-9 7-D 5-D 9-A";

/// Runs the binary beside `burrow.txt` and `moves.txt`, and gives its status, output and errors.
fn run(burrow: &str, moves: &str, args: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("burrow.txt"), burrow).unwrap();
    fs::write(folder.path().join("moves.txt"), moves).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_leastway"));
    let done = command.args(args.split(' ')).current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (done.status.code().unwrap(), text(done.stdout), text(done.stderr))
}

fn check(moves: &str) -> (i32, String, String) {
    run(EXAMPLE, moves, "check burrow.txt moves.txt")
}

#[test]
fn an_optimal_game() {
    let verdict = "moves.txt, part 1\n  total:   12521 in 10 moves, sorted\n  optimum: 12521\n  That is optimal.\n";
    assert_eq!(check(BEST), (0, verdict.into(), String::new()));
}

#[test]
fn the_first_move_that_gave_the_optimum_away() {
    let (status, out, _) = check(&BEST.replace('9', "10").replace(' ', "\n"));
    assert_eq!(status, 0);
    assert_eq!(
        out,
        "moves.txt, part 1
  total:   12523 in 10 moves, sorted
  optimum: 12521
  Move 7 on line 7, D-10, gave it away: then the best total is 12523.
  D-9 would have kept it, from here:
    #############
    #.....D.D...#
    ###.#B#C#.###
      #A#B#C#A#
      #########
"
    );
}

#[test]
fn unfinished_lost_and_overplayed_games() {
    for (moves, words) in [
        ("C-3", "total:   40 in 1 move, not yet sorted\n  optimum: 12521\n  It is still in reach."),
        ("C-3 B-C B-5 D-7 D-10 A-0 A-1", "After the last move, the best total is"),
        ("A-3 C-5 D-7", "the game is lost"),
        (&format!("{BEST} A-0 0-A"), "The burrow was sorted already"),
    ] {
        let (_, out, errors) = check(moves);
        assert!((out.clone() + &errors).contains(words), "{moves}: {out}{errors}");
    }
}

#[test]
fn the_first_illegal_move_and_why() {
    let (status, out, errors) = check("C-3\n\nB-0 9-A");
    assert_eq!((status, &*out), (1, ""));
    let first = "error: moves.txt:3: move 2, B-0, is illegal: amphipods cannot pass each other, and B is in the way at 3\n";
    assert!(errors.starts_with(first) && errors.contains("#...B.......#"), "{errors}");
}

#[test]
fn what_path_prints_is_optimal() {
    let unsolvable = "#############\n#...........#\n###A#A#D#B###\n  #C#C#D#B#\n  #########\n";
    let begun = "#########\n#.B.....#\n###.#A###\n  #####\n";
    for (burrow, options, optimal) in [
        (EXAMPLE, "", 2),
        (EXAMPLE, " --part 1", 1),
        (EXAMPLE, " --part 2", 1),
        (unsolvable, "", 1),
        (begun, "", 1),
    ] {
        let (_, moves, _) = run(burrow, "", &format!("amphipod burrow.txt --path{options}"));
        let (status, out, errors) = run(burrow, &moves, "check burrow.txt moves.txt");
        assert_eq!((status, out.matches("That is optimal").count()), (0, optimal), "{out}{errors}");
    }
}

#[test]
fn the_part_comes_from_the_list_or_the_option() {
    let moves = "D-10 D-0 C-9 C-7 C-1 B-C";
    let (status, _, errors) = check(moves);
    assert!(status == 1 && errors.contains("add --part 2"), "{errors}");
    let (_, by_option, _) = run(EXAMPLE, moves, "check burrow.txt moves.txt --part 2");
    assert!(by_option.contains("part 2") && by_option.contains("optimum: 44169"), "{by_option}");
    assert_eq!(check(&format!("part 2\n{moves}")).1, by_option);
}

#[test]
fn a_game_saved_in_version_1() {
    let (status, out, _) = check(include_str!("play/version-1.moves"));
    assert_eq!(status, 0);
    assert!(out.contains("list 1, part 1\n  total:   12521 in 10 moves, sorted"), "{out}");
    assert!(out.contains("list 2, part 1\n  total:   440 in 2 moves, not yet sorted"), "{out}");
}

#[test]
fn bad_input_is_refused() {
    let other = EXAMPLE.replace("B#C#B", "C#B#B") + "A-0";
    for (moves, words) in [
        ("C-3\nB-x", "moves.txt:2:1: \"B-x\" is not a move"),
        (&other, "for another burrow"),
        ("", "empty"),
    ] {
        let (status, _, errors) = check(moves);
        assert!(status == 1 && errors.contains(words), "{errors}");
    }
    assert_eq!(run(EXAMPLE, "", "check - -").0, 2);
}
