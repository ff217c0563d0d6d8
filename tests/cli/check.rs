//! `leastway check`, through the real binary.

use serde_json::json;

use crate::harness::{BURROW, HALF_SOLVABLE, Run, Scratch};

const BEST: &str = "C-3 B-C B-5 3-B A-B D-7 D-9 7-D 5-D 9-A";

fn check(moves: &str) -> Run {
    Scratch::with("moves.txt", moves).run("check burrow moves.txt")
}

/// The diagram with this hallway and these rows, such as `...B.......,BC.D,ADCA`.
fn diagram(position: &str) -> String {
    let (hallway, rooms) = position.split_once(',').unwrap();
    let row = |row: &str| format!("##{}##\n", row.split("").collect::<Vec<_>>().join("#"));
    format!(
        "#############\n#{hallway}#\n{}  #########\n",
        rooms.split(',').map(row).collect::<String>()
    )
}

#[test]
fn an_optimal_game() {
    let run = check(BEST);
    let verdict = "  total:   12521 in 10 moves, sorted\n  optimum: 12521\n  That is optimal.\n";
    assert!(run.text().ends_with(verdict) && run.err.is_empty(), "{run:?}");
}

#[test]
fn every_move_and_every_loss() {
    let moves = "C-3 B-C B-5 3-B\nA-B D-7 D-10 7-D 5-D 10-A\nA-1 1-A";
    assert_eq!(
        check(moves).text(),
        "moves.txt, part 1
  move  line  way   who  steps  energy  so far
     1     1  C-3   B        4      40      40
     2     1  B-C   C        4     400     440
     3     1  B-5   D        3    3000    3440
     4     1  3-B   B        3      30    3470
     5     2  A-B   B        4      40    3510
     6     2  D-7   D        2    2000    5510
     7     2  D-10  A        4       4    5514  lost 2; D-9 is best
     8     2  7-D   D        3    3000    8514
     9     2  5-D   D        4    4000   12514
    10     2  10-A  A        9       9   12523
    11     3  A-1   A        2       2   12525  lost 4
    12     3  1-A   A        2       2   12527
  total:   12527 in 12 moves, sorted
  optimum: 12521
  Move 7 on line 2, D-10, gave it away: then the best total is 12523.
  D-9 would have kept it, from here:
    #############
    #.....D.D...#
    ###.#B#C#.###
      #A#B#C#A#
      #########
"
    );
    let json = |moves| Scratch::with("moves", moves).run("check burrow moves --json").json();
    let losses = json!([{"step": 7, "loss": 2}, {"step": 11, "loss": 4}]);
    assert_eq!(
        json(moves),
        json!({"total": 12527, "optimum": 12521, "losses": losses, "finished": true})
    );
    assert_eq!(
        json("D-3 A-1 B-5 C-7")["losses"].as_array().unwrap().last().unwrap()["loss"],
        json!(null)
    );
}

#[test]
fn a_game_drawn_as_diagrams() {
    let game = [
        "...........,BCBD,ADCA",
        "...B.......,BC.D,ADCA",
        ".....D.....,B.CD,ABCA",
        "..........A,.BCD,ABCD",
        "...........,ABCD,ABCD",
    ]
    .map(diagram);
    let side_by_side = (0..5)
        .map(|row| {
            game.iter().map(|text| format!("{:15}", text.lines().nth(row).unwrap())).collect()
        })
        .collect::<Vec<String>>();
    for notes in [
        game.concat(),
        game[1..].join("\n40 + 400 = 440...\n## then B3, #2\n"),
        format!("```\n{}```", game.join("```\n\n```\n")).replace('\n', "\r\n"),
        game.concat().replace(".#\n", ".#   <- 3000\n").replace("\n  ", "\n"),
        side_by_side.join("\n"),
    ] {
        let run = check(&notes);
        let is_right =
            run.text().contains("total:   12523 in 10 moves") && run.out.contains("lost 2;");
        assert!(is_right && run.err.is_empty(), "{notes}\n{run:?}");
    }
    let both = game.concat() + &diagram("..........D,BCB.,DCBA,DBAC,ADCA");
    assert!(check(&both).text().contains("list 2, part 2"));

    for (last, words) in [
        (
            diagram("...B.D.....,.C.D,ADCA").replace("D.....#", "B.....#"),
            "moves.txt:7: no legal moves",
        ),
        (diagram(".B.........,BC.D,ADCA"), "moves next into its own room"),
        (
            game[2].replace("#.....D.....#", "#.....D....."),
            "moves.txt:8:1: this row has no hallway",
        ),
        (game[2].replace('D', "C"), "of C"),
    ] {
        check(&(game[1].clone() + &last)).fails(1, words);
    }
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
    assert!(check(&format!("part 2\n{moves}")).text().contains("optimum: 44169"));
}

#[test]
fn a_game_saved_in_version_1() {
    let out = check(include_str!("version-1.moves")).text().to_owned();
    let (first, second) = out.split_once("list 2, part 1").unwrap();
    assert!(first.contains("total:   12521 in 10 moves, sorted"), "{out}");
    assert!(second.contains("total:   440 in 2 moves, not yet sorted"), "{out}");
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
