//! The tests that `tests.rs` runs.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use super::harness::ranking::{Role, Table};
use super::harness::sample::{self, Sample};
use super::{CONTENDERS, GRID};

pub fn run_all() {
    macro_rules! run {
        ($($test:ident),*) => {$(
            $test();
            println!("test {} ... ok", stringify!($test));
        )*};
    }
    run!(
        rivals_that_fail_are_listed_with_the_cause,
        contenders_take_turns_with_samples_of_like_length,
        inputs_are_found_and_cleaned_and_rivals_take_them_in_turn,
        a_rival_reads_binary_files_and_may_round,
        a_wrong_contender_fails_the_run,
        another_commit_is_built_and_judged,
        waiting_for_a_core_makes_no_commit_differ
    );
}

/// A script that is right about Chiton, and sleeps for as long as it says: `each` ns a run.
fn rival(each: u64, more: &str) -> String {
    let sleep = format!("t=$(($3 * {each})); sleep $t'e-9'");
    format!("#!/bin/sh\n[ $1 = chiton ] || exit 2\n{sleep}\na='14 100'\n{more}\necho $a $t")
}

/// A fresh folder of executable files, where a benchmark runs.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str, files: &[(&str, &str)]) -> Self {
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        fs::remove_dir_all(&folder.0).ok();
        ["inputs", "rivals"].iter().for_each(|n| fs::create_dir_all(folder.0.join(n)).unwrap());
        for (name, text) in files {
            let path = folder.0.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        folder
    }

    /// Runs the benchmark, and gives its standard error if it fails.
    fn bench(&self, contenders: &str, filter: &str, against: &str) -> Result<String, String> {
        let output = Command::new(env::current_exe().unwrap())
            .args(["--bench", "--warm-up-time=0.02", "--measurement-time=0.2", "--sample-size=10"])
            .arg(filter)
            .current_dir(&self.0)
            .envs([
                (CONTENDERS, contenders),
                ("LEASTWAY_AGAINST", against),
                ("LEASTWAY_TIMEOUT", "2"),
            ])
            .envs(
                ["inputs", "rivals"]
                    .map(|n| (format!("LEASTWAY_{}", n.to_uppercase()), self.0.join(n))),
            )
            .envs([("CRITERION_HOME", self.0.join("out")), ("CARGO", self.0.join("cargo"))])
            .output()
            .unwrap();
        match output.status.success() {
            true => Ok(self.read("out/summary.md")),
            false => Err(String::from_utf8_lossy(&output.stderr).into()),
        }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

/// The cells of every row of every table.
fn rows(summary: &str) -> Vec<Vec<&str>> {
    let is_row = |line: &&str| line.starts_with("| ") && !line.starts_with("| Contender");
    let lines = summary.lines().filter(is_row).filter(|line| !line.starts_with("| --"));
    lines.map(|row| row.split('|').skip(1).map(str::trim).collect()).collect()
}

fn rivals_that_fail_are_listed_with_the_cause() {
    let files = [
        ("inputs/grid.txt", GRID),
        ("rivals/a-slower", &rival(4_000_000, "")),
        ("rivals/b-slow", &rival(2_000_000, "echo a remark")),
        ("rivals/boasting", &rival(1_000_000, "t=$((t / 1000))")),
        ("rivals/crashing", "#!/bin/sh\nprintf 'no such\\033 module' >&2; exit 3"),
        ("rivals/hanging", "#!/bin/sh\n(sleep 3; touch \"$0.survived\") & sleep 600"),
        ("rivals/mistyped", "#!/bin/sh\necho \"can't open file 'dya15.py'\" >&2; exit 2"),
        ("rivals/modest", &rival(1_000_000, "t=$((t * 100000))")),
        ("rivals/mute", "#!/bin/sh\necho 14 100"),
        ("rivals/tiring", "#!/bin/sh\n[ ! -e \"$0.ran\" ] && touch \"$0.ran\" && echo 14 100 1000"),
        ("rivals/unrepeating", "#!/bin/sh\necho 14 100 9000"),
        ("rivals/wrong<&>", "#!/bin/sh\necho 14 99 1000"),
    ];
    let folder = Folder::new("rivals", &files);
    let summary = folder.bench("quick", "puzzle", "").unwrap();
    let rows = rows(&summary);
    assert_eq!([rows[0][0], rows[0][2]], ["leastway", "1.00×"], "{summary}");
    assert_eq!([rows[1][0], rows[2][0]], ["b-slow", "a-slower"], "{summary}");
    let failed: Vec<_> = rows[3..].iter().map(|row| row[..2].join(" ")).collect();
    let expected = "boasting mistimed, crashing crashed, hanging hung, modest mistimed, mute wrong, \
                    tiring crashed, unrepeating mistimed, wrong<&> wrong";
    assert_eq!(failed.join(", "), expected, "{summary}");
    has(&summary, &["wrong on grid.txt: 14 and 99, not 14 and 100", "no such? module", "rustc "]);
    has(
        &summary,
        &["- mistyped declined everything", "can't open file 'dya15.py'", "its elapsed time"],
    );
    has(&folder.read("out/summary.csv"), &["\npuzzle/chiton,b-slow,grid.txt,2000000,"]);

    let chart = folder.read("out/summary.svg");
    has(&chart, &["wrong&lt;&amp;&gt;", "hung on grid.txt", "mistyped declined"]);
    // A bar ends where the axis has its time.
    let number = |element: &str, key: &str| -> f64 {
        element
            .split(&format!(" {key}=\""))
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap()
            .parse()
            .unwrap()
    };
    let label = |text| chart.split("<text").find(|element| element.contains(text)).unwrap();
    let [one, ten] = ["\n1 ms\n", "\n10 ms\n"].map(|text| number(label(text), "x"));
    let bars: Vec<_> = chart.split("<rect").skip(2).collect();
    assert_eq!(bars.len(), 3);
    for (bar, milliseconds) in bars[1..].iter().zip([2f64, 4.0]) {
        let end = number(bar, "x") + number(bar, "width");
        assert!((end - one - (ten - one) * milliseconds.log10()).abs() < 2.0, "{chart}");
    }
    thread::sleep(Duration::from_secs(1));
    assert!(!folder.0.join("rivals/hanging.survived").exists(), "its children are killed too");
}

fn contenders_take_turns_with_samples_of_like_length() {
    let logging = rival(1_000_000, "basename $0 >> log");
    let folder = Folder::new("turns", &[("rivals/a", &logging), ("rivals/b", &logging)]);
    folder.bench("quick chatty", "puzzle", "").unwrap();
    let log = folder.read("log").replace('\n', "");
    assert!(log.contains(&"abba".repeat(4)), "{log}");

    let csv = folder.read("out/summary.csv");
    assert!(csv.starts_with("comparison,contender,input,nanoseconds,iterations,"), "{csv}");
    let rows: Vec<Vec<_>> = csv.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 4, "{csv}");
    assert_eq!(rows[0][..3], ["puzzle/chiton", "leastway", "the sample"]);
    // Had the slow reference used up the warm-up, each sample would be a single run.
    assert!(rows[0][4].parse::<u64>().unwrap() > 1000, "{csv}");
    let criterion = folder.read("out/puzzle_chiton/leastway/the sample/new/sample.json");
    has(&criterion, &["Flat"]);
}

fn inputs_are_found_and_cleaned_and_rivals_take_them_in_turn() {
    let files = [
        ("inputs/2021/15/input.txt", GRID),
        ("inputs/windows.txt", "\u{feff}Day 15\r\n182\r\n731\r\n564"),
        ("inputs/.git/grid.txt", GRID),
        ("inputs/notes.txt", "Nothing to solve here."),
        ("inputs/2019/05/answer.txt", "5\n"),
        ("inputs/2021/15/answers.txt", "1426\n2854\n"),
        ("rivals/single", &rival(5_000_000, "")),
        ("rivals/=many", &rival(5_000_000, "[ -z \"$LEASTWAY_IN_TURN\" ] || a=\"$a $a\"")),
    ];
    let folder = Folder::new("inputs", &files);
    let summary = folder.bench("quick strict", "puzzle", "").unwrap();
    has(&summary, &["2 inputs: 2021/15/input.txt, windows.txt.", "- single repeats each input"]);
    assert!(!summary.contains("many repeats"), "{summary}");
    let lines = ["in turn,single,,10000000,", "in turn,'=many,,5000000,", "strict,windows.txt,"];
    has(&folder.read("out/summary.csv"), &lines);
}

fn a_rival_reads_binary_files_and_may_round() {
    let answering = |answer| {
        let script = rival(5_000_000, &format!("grep -qa NUMPY \"$2\" && a=\"{answer} inf\""));
        script.replace("chiton", "field")
    };
    let (near, far) = (answering("$(cat \"$2.scen\")"), answering("1.4143"));
    let folder = Folder::new("raster", &[("rivals/near", &near), ("rivals/far", &far)]);
    let summary = folder.bench("quick", "", "").unwrap();
    let rows: Vec<_> = rows(&summary).iter().skip(1).map(|row| row[..2].join(" ")).collect();
    assert_eq!(rows, ["near 5.00 ms", "far wrong"], "{summary}");
    assert!(!summary.contains("declined"), "each does one kind of work: {summary}");
}

fn a_wrong_contender_fails_the_run() {
    let folder = Folder::new("wrong", &[]);
    has(&folder.bench("wrong panicking quick", "", "").unwrap_err(), &["a contender failed"]);
    let parts = ["- wrong: wrong on the sample", "- panicking: crashed", "1.00×"];
    has(&folder.read("out/summary.md"), &parts);
}

/// A script stands in for cargo. The commit's binary is this one, with the contenders that the
/// commit lists.
fn another_commit_is_built_and_judged() {
    let cargo = r#"#!/bin/sh
        echo "{\"target\":{\"name\":\"compare\"},\"executable\":\"$PWD/compare\"}""#;
    let compare = format!(
        "#!/bin/sh\n{CONTENDERS}=$(cat \"$0.list\") exec '{}' \"$@\"",
        env::current_exe().unwrap().display()
    );
    let files = [
        ("cargo", cargo),
        ("repository/compare", &compare),
        ("repository/benches/Cargo.toml", ""),
        ("repository/benches/harness/mod.rs", ""),
    ];
    let folder = Folder::new("against", &files);
    let git = |args: &str| {
        let mut git = Command::new("git");
        git.current_dir(folder.0.join("repository")).args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=",
        ]);
        assert!(git.args(args.split(' ')).output().unwrap().status.success(), "git {args}");
    };
    git("init");
    for contenders in ["strict", "slower", "slow"] {
        fs::write(folder.0.join("repository/compare.list"), contenders).unwrap();
        git("add .");
        git("commit --no-gpg-sign -m change");
    }
    fs::write(folder.0.join("repository/benches/harness/worker.rs"), "new").unwrap();

    let summary = folder.bench("slow", "/leastway/", "HEAD~1").unwrap();
    has(&summary, &["| HEAD~1 ", "- puzzle/chiton: HEAD~1 is slower", "beyond the noise"]);
    assert_eq!(folder.read("builds/tree/benches/harness/worker.rs"), "new");
    has(&folder.bench("slower", "/leastway/", "HEAD").unwrap(), &["HEAD is faster"]);
    has(&folder.bench("slow", "/leastway/", "HEAD~2").unwrap(), &["it has no such comparison"]);
    has(&folder.bench("slow", "", "--all").unwrap_err(), &["git knows no such commit"]);
}

/// Every sample of leastway waits as long again as it works, and one in five of the other commit.
fn waiting_for_a_core_makes_no_commit_differ() {
    let samples = |microseconds: u64, waits: u64| -> Vec<_> {
        let sample = |round: u64| {
            let cpu = Duration::from_micros(microseconds + round * waits % 7);
            let factor = if round.is_multiple_of(waits) { 2 } else { 1 };
            Sample { runs: 10, elapsed: factor * cpu, cpu: Some(cpu) }
        };
        (0..40).map(sample).collect()
    };
    for (theirs, verdict) in [(1010, "old is no different: 1.01×"), (1100, "old is slower: 1.10×")]
    {
        let (ours, theirs, mut table) = (samples(1000, 1), samples(theirs, 5), Table::default());
        let load = sample::load(ours.iter().chain(&theirs));
        let timed = [("leastway".into(), Role::Own, ours), ("old".into(), Role::Commit, theirs)];
        table.record("", load, timed.into());
        has(
            &table.notes().join("\n"),
            &[verdict, "The machine was busy, which made times up to 1.6×"],
        );
    }
}
