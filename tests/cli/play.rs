//! `leastway play`, driven through a pseudo-terminal and read off an emulated screen.

use std::io::Read;
use std::os::fd::AsFd;
use std::time::Duration;

use crate::harness::{BURROW, Scratch};
use crate::terminal::Terminal;

const SAVED: &str = include_str!("version-1.moves");
const LEFT: &str = "\x1b[D";
const RIGHT: &str = "\x1b[C";
const CTRL_C: &str = "\x03";

#[test]
fn a_move_an_undo_a_hint_a_save_and_a_resume() {
    let scratch = Scratch::with("day23.txt", BURROW);
    let mut player = Terminal::start(&scratch, "play day23.txt");
    player.expect("", "Energy: 0 in 0 moves").expect("c", "C-3(40)");
    player.expect("3\r", "Energy: 40 in 1 move").expect("u", "Undid C-3").expect("r", "Redid C-3");
    player.expect("b0\r", "B-0 is illegal: amphipods cannot pass each other");
    player.expect("?", "Hint: try B-C").expect("\r", "Energy: 440 in 2 moves");
    player.expect("s", "Saved to day23.moves").expect("q", "leastway play day23.moves");
    assert_eq!(player.status(), 0);
    assert!(SAVED.ends_with(&scratch.read_text("day23.moves")));

    for file in ["day23.txt", "day23.moves"] {
        let mut player = Terminal::start(&scratch, &format!("play {file}"));
        player
            .expect("", "Resumed after 2 moves")
            .expect("", "Energy: 440")
            .expect("q", "Saved 2 moves");
    }
}

#[test]
fn the_cursor_the_outlook_finishing_and_another_attempt() {
    let scratch = Scratch::with("day23.txt", BURROW);
    let mut player = Terminal::start(&scratch, "play day23.txt");
    player.expect("", "[B]").expect("o", "Best still reachable: 12521, the optimum");
    player.expect(&format!("{RIGHT}\r"), "No move from 3: there is nobody there");
    player.expect(&format!("{LEFT}\r"), "(B)").expect(&format!("{LEFT}\r"), "Played: A-0");
    player.expect("", "over the optimum of 12521").expect("!", "Sorted, for");
    player.expect("n", "Attempt 2   Your best:").expect("a3 c5 d7 ", "The game is lost");
    player
        .expect("uuu!", "Sorted, for 12521")
        .expect("\r\r", "Press n")
        .expect("q", "12521 energy");
    assert_eq!(scratch.read_text("day23.moves").matches("leastway moves 1").count(), 2);
}

#[test]
fn part_2_has_its_own_save() {
    let scratch = Scratch::with("day23.txt", BURROW);
    let mut player = Terminal::start(&scratch, "play day23.txt --part 2");
    player
        .expect("", "Energy: 0")
        .expect("!", "Sorted, for 44169")
        .expect("q", "day23.part2.moves");
}

#[test]
fn a_game_saved_in_version_1_resumes() {
    let scratch = Scratch::with("old.moves", SAVED);
    let mut player = Terminal::start(&scratch, "play old.moves");
    player.expect("", "Energy: 440 in 2 moves   Attempt 2   Your best: 12521");
    player.expect("u", "Undid B-C").expect("r", "Redid").expect("q", "leastway play old.moves");
    assert_eq!(scratch.read_text("old.moves"), SAVED);
}

#[test]
fn comments_stay_through_moves_undoing_and_another_attempt() {
    let scratch = Scratch::with("day23.txt", BURROW);
    let moves =
        "# opening\nC-3 # aside\n  #.#.#\nB-C // home\n# 440 spent\n# try the D first\nThe end\n";
    scratch.write("day23.moves", format!("My game\nleastway moves 1\n{BURROW}{moves}"));
    let play = |file: &str, keys: &str, words: &str| {
        let mut player = Terminal::start(&scratch, &format!("play {file}"));
        player.expect("", "Energy:").expect(keys, words).expect("q", "leastway play day23.moves");
        let start = format!("leastway moves 1\n# My game\n{BURROW}# opening\n");
        scratch.read_text("day23.moves").strip_prefix(&start).unwrap().to_owned()
    };
    let end = "# try the D first\n# The end\n";
    assert_eq!(
        play("day23.txt", "urb5\r", "3 moves"),
        format!("C-3  # aside\n  #.#.#\nB-C  // home\n{end}B-5\n# 3440 spent\n")
    );
    let undone = format!("# C-3  # aside\n// note   #.#.#\n# B-C  // home\n{end}");
    assert_eq!(play("day23.moves", "uuu", "in 0 moves"), format!("{undone}# 0 spent\n"));
    assert_eq!(
        play("day23.moves", "a0\rn", "Attempt 2"),
        format!("{undone}A-0\n# 30 spent\n\nleastway moves 1\n{BURROW}# 0 spent\n")
    );
}

#[test]
fn ctrl_c_and_a_signal_lose_nothing_and_restore_the_terminal() {
    let scratch = Scratch::new();
    let mut player = Terminal::start(&scratch, "play");
    player.expect("", "Energy: 0").expect("a0\r", "1 move").expect(CTRL_C, "Saved 1 move");
    assert_eq!(player.status(), 0);

    for (signal, keys, moves) in [("TERM", "b1\r", "2 moves"), ("HUP", "u", "1 move")] {
        let mut player = Terminal::start(&scratch, "play");
        player.expect("", "Resumed after").expect(keys, &format!("in {moves}"));
        assert_eq!(player.signal(signal).expect("", &format!("Saved {moves}")).status(), 0);
    }
}

#[test]
fn a_game_that_cannot_be_saved_is_printed() {
    let scratch = Scratch::with("day23.txt", BURROW);
    let mut player = Terminal::start(&scratch, "play day23.txt --save missing/game.moves");
    player.expect("", "Energy: 0").expect("c3\r", "Not saved: cannot write missing/game.moves");
    player.expect("q", "the game is not saved").expect("", "  ######### C-3 # 40 spent");
    assert_eq!(player.status(), 1);
}

#[test]
fn other_files_are_never_written_over() {
    let notes = format!("{SAVED}# my notes\n");
    let scratch = Scratch::with("notes.moves", &notes);
    scratch.write("day23.txt", BURROW);
    let mut player = Terminal::start(&scratch, "play notes.moves");
    player.expect("", "Resumed").expect("u", "Undid").expect("q", "notes.played.moves");
    for (args, words) in [
        ("--save notes.moves", "for another burrow"),
        ("day23.txt --save day23.txt", "not a saved game"),
    ] {
        assert_eq!(
            Terminal::start(&scratch, &format!("play {args}")).expect("", words).status(),
            1
        );
    }
    assert_eq!(
        (scratch.read_text("notes.moves"), scratch.read_text("day23.txt")),
        (notes, BURROW.into())
    );
}

#[test]
fn a_file_that_another_program_wrote_is_kept() {
    let scratch = Scratch::with("day23.txt", BURROW);
    let [mut first, mut second] = [(); 2].map(|()| Terminal::start(&scratch, "play day23.txt"));
    second.expect("", "Energy: 0");
    first.expect("", "Energy: 0").expect("!", "Sorted, for 12521");
    second.expect("a0\r", "now in day23.2.moves").expect("q", "leastway play day23.2.moves");
    assert!(scratch.read_text("day23.moves").contains("12521 spent"));
    scratch.write("day23.moves", "my shopping list");
    first.expect("u", "now in day23.3.moves");
    assert_eq!(scratch.read_text("day23.moves"), "my shopping list");
    assert!(scratch.read_text("day23.2.moves").contains("A-0"));
}

#[test]
fn the_command_that_resumes_can_be_pasted_into_a_shell() {
    let scratch = Scratch::with("-a$b.txt", BURROW);
    let mut player = Terminal::start(&scratch, "play ./-a$b.txt");
    player.expect("", "Energy: 0").expect("a0\rq", "leastway play './-a$b.moves'");
}

#[test]
fn the_game_ends_when_its_terminal_goes_without_a_signal() {
    let scratch = Scratch::new();
    let (mut terminal, inside) = pty_process::blocking::open().unwrap();
    let stream = || inside.as_fd().try_clone_to_owned().unwrap();
    let mut child = scratch.leastway("play").stdin(stream()).stdout(stream()).spawn().unwrap();
    terminal.read_exact(&mut [0; 200]).unwrap();
    drop(terminal);
    let has_ended = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        child.try_wait().unwrap().is_some()
    });
    let _ = (child.kill(), child.wait());
    assert!(has_ended);
}

#[test]
fn a_long_search_gives_way_to_a_key_but_not_to_a_resize() {
    let scratch = Scratch::with("hard.txt", leastway::generate::burrow(7, 6, 8, 1).unwrap());
    let mut player = Terminal::start(&scratch, "play hard.txt");
    player.expect("", "Energy: 0").expect("?", "Searching...").signal("WINCH");
    assert!(player.stays_still(Duration::from_millis(500)), "{}", player.screen().contents());
    player.expect("a0\r", "1 move");
}

#[test]
fn without_a_terminal_it_says_so() {
    Scratch::new().run("play").fails(1, "needs a terminal");
}
