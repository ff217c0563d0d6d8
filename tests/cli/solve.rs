//! The solving commands, as scripts and people see them.

use std::fs;
use std::path::Path;

use leastway::chiton::Backend;
use serde_json::json;

use crate::harness::{BURROW, GRID, HALF_SOLVABLE, Run, Scratch};

#[test]
fn each_puzzle_is_recognised_and_explained() {
    let scratch = Scratch::with("half", HALF_SOLVABLE);
    let expected = "\
grid: chiton
  part 1:  14  least risk across 5 x 5 cells
  part 2: 212  least risk across 25 x 25 cells
burrow: amphipod
  part 1: 12521  least energy to sort 4 rooms, 2 deep
  part 2: 44169  least energy to sort 4 rooms, 4 deep
droid: oxygen
  part 1:  5  fewest moves to the oxygen system
  part 2: 10  minutes until oxygen fills the maze
queue: amphipod
  answer: 8150  least energy to sort 4 rooms, 2 deep
half: amphipod
  part 1:      11493  least energy to sort 4 rooms, 2 deep
  part 2: unsolvable  no moves sort these 4 rooms, 4 deep
";
    assert_eq!(scratch.run("grid burrow droid queue half").text(), expected);
}

#[test]
fn json_has_the_documented_shape() {
    let report = Scratch::new().run("chiton grid --engine bucket --json").json();
    let results = json!([
        {"part": 1, "answer": 14, "engine": "bucket"},
        {"part": 2, "answer": 212, "engine": "bucket"},
    ]);
    assert_eq!(report, json!({"file": "grid", "puzzle": "chiton", "results": results}));
}

#[test]
fn one_part_is_a_bare_number() {
    let scratch = Scratch::with("half", HALF_SOLVABLE);
    assert_eq!(scratch.run("grid burrow droid queue --part 1").text(), "14\n12521\n5\n8150\n");
    assert_eq!(
        scratch.run("grid burrow droid half --part 2").text(),
        "212\n44169\n10\nunsolvable\n"
    );
    assert_eq!(scratch.run("half --json").answers(), [Some(11493), None]);
    let unfolded = BURROW.replace("  #A", "  #D#C#B#A#\n  #D#B#A#C#\n  #A");
    assert_eq!(scratch.pipe("--part 2", unfolded.as_bytes()).text(), "44169\n");
    scratch.run("queue --part 2").fails(1, "solved as drawn");
}

#[test]
fn standard_input_is_read_without_a_file_or_with_a_dash() {
    for args in ["--json", "- --json", "chiton --json", "chiton - --json"] {
        assert_eq!(Scratch::new().pipe(args, GRID.as_bytes()).answers(), [Some(14), Some(212)]);
    }
}

#[test]
fn another_question_has_one_result_and_no_part() {
    let scratch = Scratch::new();
    for (args, answer) in [
        ("chiton grid --tiles 5", 212),
        ("chiton grid --tiles 1x1", 14),
        ("chiton grid --from 4,0", 10),
        ("chiton grid --tiles 1x2 --from 4,4 --to 4,6", 4),
        ("amphipod queue", 8150),
    ] {
        let run = scratch.run(&format!("{args} --json"));
        assert_eq!(run.answers(), [Some(answer)], "{args}");
        assert!(run.json()["results"][0]["part"].is_null());
    }
    scratch.run("chiton grid --to 5,0").fails(1, "outside");
}

#[test]
fn every_engine_strategy_and_backend_gives_the_same_answers() {
    let scratch = Scratch::new();
    let backends: Vec<_> = Backend::available().map(Backend::name).collect();
    for (args, choices, answers) in [
        ("chiton grid --engine", &["auto", "sweep", "bucket", "radix"][..], [14, 212]),
        ("chiton grid --backend", &backends, [14, 212]),
        ("amphipod burrow --engine", &["auto", "serial", "parallel"], [12521, 44169]),
        ("oxygen droid --strategy", &["auto", "backtrack", "frontier"], [5, 10]),
    ] {
        for choice in choices {
            let run = scratch.run(&format!("{args} {choice} --json"));
            assert_eq!(run.answers(), answers.map(Some), "{args} {choice}");
        }
    }
    let missing = Backend::ALL.iter().find(|backend| !backends.contains(&backend.name())).unwrap();
    scratch
        .run(&format!("chiton grid --engine sweep --backend {}", missing.name()))
        .fails(1, "cannot run");
}

#[test]
fn a_periodic_result_carries_both_bounds() {
    let args = "chiton --tiles 1000000 --engine periodic --json";
    let result = &Scratch::new().pipe(args, b"1").json()["results"][0];
    // On one cell, every shortest walk meets the risks 2, 3, ... 9, 1, 2, ... in turn.
    let risk: u64 = (1..=1_999_998).map(|step| step % 9 + 1).sum();
    assert_eq!(result["answer"], risk);
    assert_eq!(result["bounds"], json!({"lower": risk, "upper": risk}));
}

#[test]
fn repeat_reports_the_timing() {
    let scratch = Scratch::new();
    let timing = &scratch.run("grid --repeat 7 --json").json()["timing"];
    assert_eq!(timing["runs"], 7);
    assert!(timing["min_ns"].as_u64().unwrap() <= timing["median_ns"].as_u64().unwrap());
    assert!(scratch.run("droid --repeat 3").text().contains("median, in 3 runs"));
    assert_eq!(scratch.run("droid --repeat 3 --part 1").text(), "5\n");
}

#[test]
fn files_are_reported_in_order_and_a_bad_one_stops_nothing() {
    let scratch = Scratch::new();
    let files = ["burrow", "grid", "droid", "queue", "grid", "droid"];
    for options in ["--threads 1", "--threads 3", "--repeat 2"] {
        let run = scratch.run(&format!("{0} missing {0} --json {options}", files.join(" ")));
        run.fails(1, "cannot read missing");
        let printed: Vec<_> = run.objects().iter().map(|report| report["file"].clone()).collect();
        assert_eq!(printed, [&files[..], &["missing"], &files].concat());
        let failed = &run.objects()[files.len()];
        assert!(failed["error"].as_str().unwrap().starts_with("cannot read missing"), "{run:?}");
    }
}

#[test]
fn each_warning_is_in_the_json_of_its_own_input() {
    let scratch = Scratch::with("titled", format!("my cave\n{GRID}"));
    scratch.write("small", "my cave\n12\n34\n");
    scratch.write("code", "my program\n104,1,99\n");
    scratch.write("route", "D4 R4");
    let run = scratch.run("chiton grid titled small grid --to 4,4 --json --threads 2");
    let warnings = |report: &serde_json::Value| report["warnings"].as_array().map_or(0, Vec::len);
    assert_eq!(run.objects().iter().map(warnings).collect::<Vec<_>>(), [0, 1, 1, 0], "{run:?}");
    assert!(run.objects()[2]["error"].as_str().unwrap().contains("outside"));
    for args in ["titled", "check titled route", "intcode run code"] {
        let run = scratch.run(&format!("{args} --json"));
        let said = run.err.strip_prefix("warning: ").unwrap().trim_end();
        assert_eq!(run.json()["warnings"], json!([said]), "{args}");
    }
}

#[test]
fn a_game_logged_as_diagrams_is_refused_for_holding_several() {
    let later = BURROW.replace("#...........#\n###B", "#.B.........#\n###.");
    for between in ["2 * 10", "20", "+20", "B moves", "= 20 =", "(2, 10)", "-->", "1 2 3", ""] {
        let log = format!("{BURROW}{between}\n{later}{between}\n");
        for command in ["amphipod", "-"] {
            let run = Scratch::new().pipe(command, log.as_bytes());
            run.fails(1, ":7:1: there seem to be two inputs, and a second burrow diagram starts");
            run.fails(1, "leastway check");
        }
    }
}

#[test]
fn paths_as_json() {
    let scratch = Scratch::new();
    let first = |file| scratch.run(&format!("{file} --path --json")).json()["results"][0].clone();
    assert_eq!(first("grid")["route"], "DDDDRRUUURRDDD");
    assert_eq!(first("droid")["route"], "DRRUU");
    let opening = json!({"pod": "D", "from": [0, 9], "to": [2, 10], "energy": 3000});
    assert_eq!(first("queue")["moves"][0], opening);
}

#[test]
fn paths_as_text() {
    let scratch = Scratch::new();
    let expected = "\
14
1....
1.111
1.1.1
1.1.1
111.1
5
##############
##      ##O2##
##  ##D ##^ ##
##  ##> > ^ ##
##############
8150
leastway moves 1
#################
#..BC.C.D.D.....#
#####A#.#.#.#####
    #A#B#.#.#
    #########

9-D                 7-D                 5-C                 3-C
#################   #################   #################   #################
#..BC.C.D.......#   #..BC.C.........#   #..BC...........#   #..B............#
#####A#.#.#.#####   #####A#.#.#D#####   #####A#.#.#D#####   #####A#.#C#D#####
    #A#B#.#D#           #A#B#.#D#           #A#B#C#D#           #A#B#C#D#
    #########           #########           #########           #########
# 3000 spent        # 7000 spent        # 7500 spent        # 8100 spent

2-B
#################
#...............#
#####A#B#C#D#####
    #A#B#C#D#
    #########
# 8150 spent
";
    assert_eq!(scratch.run("grid droid queue --part 1 --path").text(), expected);
}

#[test]
fn a_route_too_large_to_draw_is_given_as_directions() {
    // The one cheap way is a staircase, and then a long run to the right.
    let cheap = |y: usize, x: usize| x / 2 == y || x == 2 * y + 2 || (y == 19 && x > 40);
    let row = |y| (0..250).map(move |x| if cheap(y, x) { '1' } else { '9' }).chain(['\n']);
    let grid: String = (0..20).flat_map(row).collect();
    let expected = "\
268
268 steps from 0,0:
R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R2
D1 R2 D1 R2 D1 R2 D1 R2 D1 R2 D1 R211
";
    assert_eq!(Scratch::new().pipe("--part 1 --path", grid.as_bytes()).text(), expected);
}

#[test]
fn colour_can_be_forced_and_forbidden() {
    let scratch = Scratch::new();
    let mut command = scratch.leastway("grid droid queue --part 1 --path");
    let coloured = Run::of(command.env("CLICOLOR_FORCE", "1"), b"");
    assert!(coloured.text().contains('\x1b'));
    let plain = Run::of(command.env("NO_COLOR", "1"), b"");
    assert!(!plain.text().contains('\x1b'));
}

#[test]
fn wrong_usage_has_its_own_status() {
    let scratch = Scratch::new();
    for (args, words) in [
        ("grid --part 3", "--part"),
        ("grid --repeat 0", "--repeat"),
        ("grid --threads 0", "--threads"),
        ("grid --max-memory lots", "--max-memory"),
        ("chiton grid --tiles 0", "ROWSxCOLS"),
        ("chiton grid --tiles 99999999999999999999", "64 bits"),
        ("chiton grid --from 3", "ROW,COLUMN"),
        ("chiton grid --tiles 3 --part 2", "no part 2"),
        ("amphipod burrow --engine sweep", "serial"),
        ("--json chiton grid", "must come first"),
        ("grid --picture grid.jpg", ".png or .gif"),
        ("grid droid --picture both.png", "one input"),
    ] {
        scratch.run(args).fails(2, words);
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Scratch::new().run(&format!("completions {shell}")).text().contains("max-memory"));
    }
}

#[test]
fn generate_writes_a_file_or_standard_output() {
    let scratch = Scratch::new();
    let args = "generate chiton --rows 3 --columns 7 --seed 5";
    scratch.run(&format!("{args} --output made")).text();
    assert_eq!(scratch.read("made"), scratch.run(args).text().as_bytes());
    assert_eq!(scratch.read("made").len(), 3 * 8);
    assert_ne!(scratch.read("made"), scratch.run(&format!("{args}1")).text().as_bytes());
}

/// The rows of `inputs/answers.tsv`: a file, its two answers, and the command that makes it.
fn samples() -> Vec<(&'static str, Vec<Option<u64>>, &'static str)> {
    let row = |line: &'static str| {
        let fields: Vec<_> = line.split('\t').collect();
        (fields[0], vec![fields[1].parse().ok(), fields[2].parse().ok()], fields[3])
    };
    include_str!("../../inputs/answers.tsv").lines().skip(1).map(row).collect()
}

#[test]
fn every_sample_is_reproduced_and_has_its_listed_answers() {
    let (scratch, inputs) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs"));
    let readme = fs::read_to_string(inputs.join("README.md")).unwrap();
    for (file, answers, command) in samples() {
        let text = fs::read_to_string(inputs.join(file)).unwrap().replace("\r\n", "\n");
        assert!(scratch.run(command.trim_start_matches("leastway")).text() == text, "{command}");
        assert_eq!(scratch.pipe("--json", text.as_bytes()).answers(), answers, "{file}");
        let [one, two] = [answers[0].unwrap(), answers[1].unwrap()];
        assert!(readme.contains(&format!("| `{file}` | {one} | {two} | `{command}` |")), "{file}");
    }
}

#[test]
fn demo_solves_the_samples() {
    let reports = Scratch::new().run("demo --repeat 2 --json").objects();
    assert_eq!(reports.len(), 3);
    for (report, (file, answers, _)) in reports.iter().zip(samples()) {
        assert_eq!(report["file"], format!("inputs/{file}"));
        assert_eq!(answers, [0, 1].map(|part| report["results"][part]["answer"].as_u64()));
        assert_eq!(report["timing"]["runs"], 2);
    }
}
