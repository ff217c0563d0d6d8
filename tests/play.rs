//! `leastway play`, driven through a pseudo-terminal and read off an emulated screen.

#![cfg(all(feature = "cli", unix))]

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tempfile::TempDir;

const EXAMPLE: &str = "#############\n#...........#\n###B#C#B#D###\n  #A#D#C#A#\n  #########\n";
const SAVED: &str = include_str!("play/version-1.moves");
const LEFT: &str = "\x1b[D";
const RIGHT: &str = "\x1b[C";
const CTRL_C: &str = "\x03";

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Player {
    child: Box<dyn Child + Send + Sync>,
    terminal: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    first_settings: String,
}

impl Player {
    fn start(folder: &Path, args: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let first_settings = settings(&*pair.master);
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_leastway"));
        command.arg("play");
        command.args(args.split_whitespace());
        command.cwd(folder);
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) =
            (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let (keyboard, emulator) = (pair.master.take_writer().unwrap(), vt100::Parser::default());
        Self { child, terminal: pair.master, keyboard, output, emulator, first_settings }
    }

    /// Types some keys, and waits until the screen shows `words`.
    #[track_caller]
    fn expect(&mut self, keys: &str, words: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        loop {
            let screen = self.emulator.screen().contents();
            if screen.replace('\n', " ").contains(words) {
                return self;
            }
            let bytes = self.output.recv_timeout(PATIENCE);
            self.emulator.process(&bytes.unwrap_or_else(|_| panic!("no {words:?} in\n{screen}")));
        }
    }

    /// Waits for the end, checks that the terminal is as it was, and gives the exit status.
    fn status(&mut self) -> u32 {
        let status = self.child.wait().unwrap().exit_code();
        let screen = self.emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(settings(&*self.terminal), self.first_settings);
        status
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

fn settings(terminal: &dyn MasterPty) -> String {
    format!("{:?}", terminal.get_termios().map(|termios| termios.local_flags))
}

fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_move_an_undo_a_hint_a_save_and_a_resume() {
    let folder = folder_with("day23.txt", EXAMPLE);
    let mut player = Player::start(folder.path(), "day23.txt");
    player.expect("", "Energy: 0 in 0 moves").expect("c", "C-3(40)");
    player.expect("3\r", "Energy: 40 in 1 move").expect("u", "Undid C-3").expect("r", "Redid C-3");
    player.expect("b0\r", "B-0 is illegal: amphipods cannot pass each other");
    player.expect("?", "Hint: try B-C").expect("\r", "Energy: 440 in 2 moves");
    player.expect("s", "Saved to day23.moves").expect("q", "leastway play day23.moves");
    assert_eq!(player.status(), 0);
    assert!(SAVED.ends_with(&read(&folder, "day23.moves")));

    for file in ["day23.txt", "day23.moves"] {
        let mut player = Player::start(folder.path(), file);
        player
            .expect("", "Resumed after 2 moves")
            .expect("", "Energy: 440")
            .expect("q", "Saved 2 moves");
    }
}

#[test]
fn the_cursor_the_outlook_finishing_and_another_attempt() {
    let folder = folder_with("day23.txt", EXAMPLE);
    let mut player = Player::start(folder.path(), "day23.txt");
    player.expect("", "[B]").expect("o", "Best still reachable: 12521, the optimum");
    player.expect(&format!("{RIGHT}\r"), "No move from 3: there is nobody there");
    player.expect(&format!("{LEFT}\r"), "(B)").expect(&format!("{LEFT}\r"), "Played: A-0");
    player.expect("", "over the optimum of 12521").expect("!", "Sorted, for");
    player.expect("n", "Attempt 2   Your best:").expect("a3 c5 d7 ", "The game is lost");
    player
        .expect("uuu!", "Sorted, for 12521")
        .expect("\r\r", "Press n")
        .expect("q", "12521 energy");
    assert_eq!(read(&folder, "day23.moves").matches("leastway moves 1").count(), 2);
}

#[test]
fn part_2_has_its_own_save() {
    let folder = folder_with("day23.txt", EXAMPLE);
    let mut player = Player::start(folder.path(), "day23.txt --part 2");
    player
        .expect("", "Energy: 0")
        .expect("!", "Sorted, for 44169")
        .expect("q", "day23.part2.moves");
}

#[test]
fn a_game_saved_in_version_1_resumes() {
    let folder = folder_with("old.moves", SAVED);
    let mut player = Player::start(folder.path(), "old.moves");
    player.expect("", "Energy: 440 in 2 moves   Attempt 2   Your best: 12521");
    player.expect("u", "Undid B-C").expect("r", "Redid").expect("q", "leastway play old.moves");
    assert_eq!(read(&folder, "old.moves"), SAVED);
}

#[test]
fn ctrl_c_and_a_signal_lose_nothing_and_restore_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = Player::start(folder.path(), "");
    player.expect("", "Energy: 0").expect("a0\r", "1 move").expect(CTRL_C, "Saved 1 move");
    assert_eq!(player.status(), 0);

    let mut player = Player::start(folder.path(), "");
    player.expect("", "Resumed after 1 move").expect("b1\r", "2 moves");
    let id = player.child.process_id().unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill {id}")]).status().unwrap().success());
    assert_eq!(player.expect("", "Saved 2 moves").status(), 0);
}

#[test]
fn a_game_that_cannot_be_saved_is_printed() {
    let folder = folder_with("day23.txt", EXAMPLE);
    let mut player = Player::start(folder.path(), "day23.txt --save missing/game.moves");
    player.expect("", "Energy: 0").expect("c3\r", "Not saved: cannot write missing/game.moves");
    player.expect("q", "the game is not saved").expect("", "  ######### C-3 # 40 spent");
    assert_eq!(player.status(), 1);
}

#[test]
fn other_files_are_never_written_over() {
    let notes = format!("{SAVED}# my notes\n");
    let folder = folder_with("notes.moves", &notes);
    fs::write(folder.path().join("day23.txt"), EXAMPLE).unwrap();
    let mut player = Player::start(folder.path(), "notes.moves");
    player.expect("", "Resumed").expect("u", "Undid").expect("q", "notes.played.moves");
    for (args, words) in [
        ("--save notes.moves", "for another burrow"),
        ("day23.txt --save day23.txt", "not a saved game"),
    ] {
        assert_eq!(Player::start(folder.path(), args).expect("", words).status(), 1);
    }
    assert_eq!((read(&folder, "notes.moves"), read(&folder, "day23.txt")), (notes, EXAMPLE.into()));
}

#[test]
fn a_long_search_gives_way_to_a_key() {
    let folder = folder_with("hard.txt", &leastway::generate::burrow(6, 6, 5, 1).unwrap());
    let mut player = Player::start(folder.path(), "hard.txt");
    player.expect("", "Energy: 0").expect("?", "Searching...").expect("a0\r", "1 move");
}

#[test]
fn without_a_terminal_it_says_so() {
    let done = Command::new(env!("CARGO_BIN_EXE_leastway")).arg("play").output().unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&done.stderr).contains("needs a terminal"));
}
