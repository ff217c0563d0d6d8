//! `leastway check`, through the real binary.

use crate::harness::{BURROW, HALF_SOLVABLE, Run, Scratch};

const BEST: &str = "C-3 B-C B-5 3-B A-B D-7 D-9 7-D 5-D 9-A";

fn check(moves: &str) -> Run {
    Scratch::with("moves.txt", moves).run("check burrow moves.txt")
}

#[test]
fn an_optimal_game() {
    let verdict = "moves.txt, part 1\n  total:   12521 in 10 moves, sorted\n  optimum: 12521\n  That is optimal.\n";
    let run = check(BEST);
    assert_eq!((run.text(), &*run.err), (verdict, ""));
}

#[test]
fn the_first_move_that_gave_the_optimum_away() {
    assert_eq!(
        check(&BEST.replace('9', "10").replace(' ', "\n")).text(),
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
        let run = check(moves);
        assert!(run.text().contains(words), "{moves}: {run:?}");
    }
}

#[test]
fn the_first_illegal_move_and_why() {
    let run = check("C-3\n\nB-0 9-A");
    run.fails(1, "#...B.......#");
    let first = "error: moves.txt:3: move 2, B-0, is illegal: amphipods cannot pass each other, and B is in the way at 3\n";
    assert!(run.err.starts_with(first) && run.out.is_empty(), "{run:?}");
}

#[test]
fn what_path_prints_is_optimal() {
    let begun = "#########\n#.B.....#\n###.#A###\n  #####\n";
    for (burrow, options, optimal) in [
        (BURROW, "", 2),
        (BURROW, " --part 1", 1),
        (BURROW, " --part 2", 1),
        (HALF_SOLVABLE, "", 1),
        (begun, "", 1),
    ] {
        let scratch = Scratch::with("burrow", burrow);
        scratch.write("moves", scratch.run(&format!("amphipod burrow --path{options}")).text());
        let run = scratch.run("check burrow moves");
        assert_eq!(run.text().matches("That is optimal").count(), optimal, "{run:?}");
    }
}

#[test]
fn the_part_comes_from_the_list_or_the_option() {
    let moves = "D-10 D-0 C-9 C-7 C-1 B-C";
    check(moves).fails(1, "add --part 2");
    let by_option = Scratch::with("moves.txt", moves).run("check burrow moves.txt --part 2").out;
    assert!(by_option.contains("part 2") && by_option.contains("optimum: 44169"), "{by_option}");
    assert_eq!(check(&format!("part 2\n{moves}")).text(), by_option);
}

#[test]
fn a_game_saved_in_version_1() {
    let out = check(include_str!("version-1.moves")).text().to_owned();
    assert!(out.contains("list 1, part 1\n  total:   12521 in 10 moves, sorted"), "{out}");
    assert!(out.contains("list 2, part 1\n  total:   440 in 2 moves, not yet sorted"), "{out}");
}

#[test]
fn bad_input_is_refused() {
    let other = BURROW.replace("B#C#B", "C#B#B") + "A-0";
    for (moves, words) in [
        ("C-3\nB-x", "moves.txt:2:1: \"B-x\" is not a move"),
        (&other, "for another burrow"),
        ("", "empty"),
    ] {
        check(moves).fails(1, words);
    }
    Scratch::new().run("check - -").fails(2, "standard input");
}
