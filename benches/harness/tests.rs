//! Runs the harness as `cargo bench` does, with rivals and inputs made for the purpose.

#![cfg(unix)]

#[path = "mod.rs"]
#[allow(dead_code, unused_imports, reason = "the comparisons use the rest")]
mod harness;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

use harness::{Bench, Contender, LEASTWAY, Settings};
use leastway::Puzzle;

const GRID: &str = "182\n731\n564\n";
const RIGHT: Contender<u64> = (LEASTWAY, |_| [14, 100]);

/// Compares Chiton solvers in a fresh folder of executable `files`, where every answer is 14 and 100.
fn compare(
    name: &str,
    files: &[(&str, &str)],
    contenders: &[Contender<u64>],
) -> (PathBuf, io::Result<()>, String) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(folder.join("rivals")).unwrap();
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let settings = Settings {
        inputs: Some(folder.join("inputs")),
        rivals: Some(folder.join("rivals")),
        timeout: Duration::from_secs(2),
        output: folder.join("out"),
        is_timing: true,
    };
    let brief = Duration::from_millis(5);
    let criterion = harness::criterion().warm_up_time(brief).measurement_time(brief);
    let mut bench = Bench::new(criterion, settings).unwrap();
    bench.puzzle(Puzzle::Chiton, contenders, RIGHT.1);
    let ended = bench.finish();
    let summary = fs::read_to_string(folder.join("out/summary.md")).unwrap();
    (folder, ended, summary)
}

/// One test, since a script cannot be run while another thread's child holds it open for writing.
#[test]
fn the_ranking_holds_every_outcome() {
    rivals_that_fail_are_listed_without_a_time();
    inputs_are_found_in_subfolders_and_cleaned();
    a_wrong_contender_fails_the_run();
}

fn rivals_that_fail_are_listed_without_a_time() {
    let files = [
        ("inputs/grid.txt", GRID),
        ("rivals/a-slower", "#!/bin/sh\necho 14 100 $(($3 * 4000000))"),
        ("rivals/b-slow", "#!/bin/sh\necho a remark; echo 14 100 $(($3 * 2000000))"),
        ("rivals/crashing", "#!/bin/sh\nexit 3"),
        ("rivals/declining", "#!/bin/sh\nexit 2"),
        ("rivals/hanging", "#!/bin/sh\n(sleep 3; touch \"$0.survived\") & sleep 600"),
        ("rivals/mute", "#!/bin/sh\necho 14 100"),
        ("rivals/tiring", "#!/bin/sh\n[ ! -e \"$0.ran\" ] && touch \"$0.ran\" && echo 14 100 1000"),
        ("rivals/unrepeating", "#!/bin/sh\necho 14 100 9000"),
        ("rivals/wrong<&>", "#!/bin/sh\necho 14 99 1000"),
    ];
    let (folder, ended, summary) = compare("rivals", &files, &[RIGHT]);
    ended.unwrap();
    let rows = summary.lines().filter(|line| line.starts_with('|')).skip(2);
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('|').map(str::trim).collect()).collect();
    assert_eq!([rows[0][1], rows[0][3]], [LEASTWAY, "1.00×"], "{summary}");
    assert_eq!([rows[1][1], rows[2][1]], ["b-slow", "a-slower"], "{summary}");
    assert!(rows[1][2].starts_with("2000") && rows[2][2].starts_with("4000"), "{summary}");
    let failed: Vec<_> = rows[3..].iter().map(|row| row[1..4].join(" ")).collect();
    let expected = [
        "crashing crashed ",
        "hanging hung ",
        "mute wrong ",
        "tiring crashed ",
        "unrepeating wrong ",
        "wrong<&> wrong ",
    ];
    assert_eq!(failed, expected);
    assert!(summary.contains("wrong on grid.txt: 14 and 99, not 14 and 100"), "{summary}");
    assert!(summary.contains("rustc "), "{summary}");

    let chart = fs::read_to_string(folder.join("out/summary.svg")).unwrap();
    assert!(chart.contains("wrong&lt;&amp;&gt;") && chart.contains("hung on grid.txt"));
    assert_eq!(chart.matches("<rect x=").count(), 3);
    thread::sleep(Duration::from_secs(2));
    assert!(!folder.join("rivals/hanging.survived").exists(), "its children are killed too");
}

fn inputs_are_found_in_subfolders_and_cleaned() {
    let files = [
        ("inputs/2021/15/input.txt", GRID),
        ("inputs/windows.txt", "\u{feff}Day 15\r\n182\r\n731\r\n564"),
        ("inputs/.git/grid.txt", GRID),
        ("inputs/notes.txt", "Nothing to solve here."),
        ("inputs/2019/05/answer.txt", "5\n"),
        ("inputs/2021/15/answers.txt", "1426\n2854\n"),
    ];
    let strict: Contender<u64> = ("strict", |text| if text == GRID { [14, 100] } else { [0, 0] });
    let (_, ended, summary) = compare("inputs", &files, &[RIGHT, strict]);
    ended.unwrap();
    assert!(summary.contains("2 inputs: 2021/15/input.txt, windows.txt."), "{summary}");
    assert!(summary.contains("## puzzle/chiton in turn"), "{summary}");
}

fn a_wrong_contender_fails_the_run() {
    let (_, ended, summary) = compare("wrong", &[], &[("mine", |_| [14, 0]), RIGHT]);
    assert!(ended.is_err());
    assert!(
        summary.contains("- mine: wrong on the sample") && summary.contains("1.00×"),
        "{summary}"
    );
}
