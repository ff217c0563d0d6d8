//! Runs the real binary in a scratch folder, and holds small inputs with known answers.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{fmt, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_leastway");

/// Its answers are 14 and 212, and part 1 has one best route.
pub const GRID: &str = "19999\n19111\n19191\n19191\n11191\n";

/// Its answers are 12521 and 44169.
pub const BURROW: &str = "#############\n#...........#\n###B#C#B#D###\n  #A#D#C#A#\n  #########\n";

/// Each amphipod blocks the next, so its five moves have one order. They cost 8150.
pub const QUEUE: &str =
    "#################\n#..BC.C.D.D.....#\n#####A#.#.#.#####\n    #A#B#.#.#\n    #########\n";

/// Part 1 is 11493, and part 2 is unsolvable.
pub const HALF_SOLVABLE: &str =
    "#############\n#...........#\n###A#A#D#B###\n  #C#C#D#B#\n  #########\n";

/// Its answers are 5 and 10.
pub const MAZE: [&str; 5] = ["#######", "#...#O#", "#.#D#.#", "#.#...#", "#######"];

/// A droid program that looks each move up in a table of this maze.
pub fn droid(maze: &[&str]) -> String {
    let (width, cells) = (maze[0].len() as i64, maze.concat());
    let (command, place, status, offsets, table) = (30, 31, 32, 33, 37);
    #[rustfmt::skip]
    let code = [
        3, command,                     // Read a command.
        1001, command, offsets - 1, 7,  // Point the next instruction at its offset,
        1, 0, place, 11,                // and the one after at the cell there.
        1001, 0, 0, status,
        4, status,
        1006, status, 0,                // A wall leaves the droid in place.
        1001, 11, 0, place,
        1105, 1, 0,
        0, 0, 0, 0,
        0, table + cells.find('D').expect("the maze has a droid") as i64, 0,
        -width, width, -1, 1,
    ];
    let statuses = cells.chars().map(|cell| i64::from(cell != '#') + i64::from(cell == 'O'));
    code.into_iter().chain(statuses).map(|word| word.to_string()).collect::<Vec<_>>().join(",")
        + "\n"
}

/// A folder that holds `grid`, `burrow`, `queue` and `droid`, and is where the binary runs.
pub struct Scratch(TempDir);

/// How a run of the binary ended.
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
    /// Standard output, where it need not be text.
    pub bytes: Vec<u8>,
}

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        scratch.write("grid", GRID);
        scratch.write("burrow", BURROW);
        scratch.write("queue", QUEUE);
        scratch.write("droid", droid(&MAZE));
        scratch
    }

    /// A folder that also holds this file.
    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let scratch = Self::new();
        scratch.write(name, content);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub fn count_files(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    /// A program that will run in this folder, whatever colours the tester prefers.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// The binary, with arguments between spaces.
    pub fn leastway(&self, args: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(args.split_whitespace());
        command
    }

    /// Starts the binary with a pipe on each of its streams.
    pub fn spawn(&self, args: &str) -> Child {
        spawn(&mut self.leastway(args))
    }

    pub fn run(&self, args: &str) -> Run {
        self.pipe(args, b"")
    }

    pub fn pipe(&self, args: &str, stdin: &[u8]) -> Run {
        Run::of(&mut self.leastway(args), stdin)
    }
}

fn spawn(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

impl Run {
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let mut child = spawn(command);
        // The binary may end before it reads.
        let _ = child.stdin.take().unwrap().write_all(stdin);
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text).into());
        Self { status: output.status.code(), out, err, bytes: output.stdout }
    }

    /// Standard output, after a success.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        &self.out
    }

    /// Each line of standard output as JSON, whatever the status.
    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }

    /// The answers in the output of `--json`.
    #[track_caller]
    pub fn answers(&self) -> Vec<Option<u64>> {
        let json = self.json();
        json["results"].as_array().unwrap().iter().map(|result| result["answer"].as_u64()).collect()
    }

    /// Checks for this status, and for a message that has these words.
    #[track_caller]
    pub fn fails(&self, status: i32, words: &str) {
        assert!(self.status == Some(status) && self.err.contains(words), "{words:?}: {self:?}");
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "status {:?}\nstdout: {}\nstderr: {}", self.status, self.out, self.err)
    }
}
