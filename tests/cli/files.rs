//! Outputs that are streams, links or inputs, and pipes and signals that cut a run short.

use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;

use crate::harness::{BINARY, GRID, Run, Scratch};

/// Runs a script in which `$0` is the binary.
fn shell(scratch: &Scratch, script: &str) -> Run {
    Run::of(scratch.command("sh").args(["-c", script, BINARY]), b"")
}

#[test]
fn devices_pipes_and_open_files_are_written_straight() {
    let scratch = Scratch::new();
    let made = scratch.run("generate amphipod").out;
    for script in [
        r#"echo kept; "$0" generate amphipod -o -"#,
        r#"echo kept; "$0" generate amphipod -o /dev/stdout; "$0" generate chiton -o /dev/null"#,
        r#"echo kept > log; "$0" generate amphipod -o /dev/stdout >> log; cat log"#,
        r#"echo kept > log; "$0" generate amphipod -o /dev/fd/3 3>> log; cat log"#,
        r#"echo kept; mkfifo pipe; "$0" generate amphipod -o pipe & cat pipe"#,
    ] {
        assert_eq!(shell(&scratch, script).text(), format!("kept\n{made}"), "{script}");
    }
}

#[test]
fn links_and_permissions_stay() {
    let script = r#"ln -s real link; ln -s link first; "$0" generate amphipod -o first &&
        chmod 640 real && "$0" generate chiton -o first && [ -L first -a -L link ] &&
        stat -c '%a %s' real"#;
    assert_eq!(shell(&Scratch::new(), script).text(), "640 10100\n");
    shell(&Scratch::new(), r#"ln -s a a; "$0" generate chiton -o a"#).fails(1, "circle");
}

#[test]
fn an_input_is_never_an_output() {
    let scratch = Scratch::with("in.png", GRID);
    for script in [
        r#""$0" in.png --picture ./in.png"#,
        r#""$0" --picture in.png < in.png"#,
        r#"ln -s in.png link.svg; "$0" scale in.png --plot link.svg"#,
        r#"ln in.png hard.csv; "$0" chiton in.png --distances hard.csv"#,
        r#""$0" chiton in.png --write-grid - >> in.png"#,
    ] {
        shell(&scratch, script).fails(1, "also an input");
        assert_eq!(scratch.read_text("in.png"), GRID);
    }
}

#[test]
fn two_outputs_never_share_a_file_however_it_is_spelt() {
    let scratch = Scratch::new();
    shell(
        &scratch,
        "ln -s . here; ln -s a.png link.csv; echo old > old.csv; ln old.csv hard; mkfifo pipe",
    )
    .text();
    let files = scratch.count_files();
    for outputs in [
        "--distances a.npy --write-grid ./a.npy",
        "--distances a.npy --write-grid here/here/a.npy",
        "--distances link.csv --picture a.png",
        "--distances old.csv --write-grid hard",
        "--distances pipe --write-grid here/pipe",
    ] {
        scratch.run(&format!("chiton grid {outputs}")).fails(2, "a file of its own");
    }
    for outputs in ["--distances - --write-grid /dev/stdout", "--distances /dev/stdout --json"] {
        scratch.run(&format!("chiton grid {outputs}")).fails(2, "share standard output");
    }
    scratch.run("chiton grid --distances /dev/null --write-grid /dev/null").text();
    assert_eq!(scratch.count_files(), files);
    shell(
        &scratch,
        r#""$0" grid --picture a.png; "$0" grid --picture b.png > b.png; cmp a.png b.png"#,
    )
    .text();
}

#[test]
fn a_signal_during_a_write_leaves_nothing_behind() {
    let scratch = Scratch::with("old", "old");
    let files = scratch.count_files();
    // Passing the limit on a file's size raises a signal in the middle of the write.
    let run = shell(&scratch, r#"ulimit -c 0; ulimit -f 1; exec "$0" generate chiton -o old"#);
    assert_eq!((run.status, scratch.count_files()), (None, files));
    assert_eq!(scratch.read_text("old"), "old");
}

#[test]
fn ctrl_c_keeps_the_trace_so_far_in_whole_lines() {
    // One program waits for input after its first output, and the other never ends.
    for (program, signal, number) in [("104,7,3,0,99", "INT", 2), ("104,7,1105,1,2", "TERM", 15)] {
        let scratch = Scratch::with("code", program);
        let mut child = scratch.spawn("intcode run code --trace steps");
        let _open = child.stdin.take();
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 2]).unwrap();
        shell(&scratch, &format!("kill -s {signal} {}", child.id())).text();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        let trace = scratch.read_text("steps");
        assert!(trace.starts_with("1\t0\t0\t104,7") && trace.ends_with('\n'));
        assert!(trace.lines().all(|line| line.split('\t').count() == 7));
    }
}

#[test]
fn a_trace_and_the_outputs_each_outlast_the_reader_of_the_other() {
    // Counts down from 50,000, and then meets a bad instruction.
    let scratch = Scratch::with("code", "4,10,1001,10,-1,10,1005,10,0,42,50000");
    let run =
        shell(&scratch, r#"{ "$0" intcode run code --trace steps; echo $? > status; } | true"#);
    assert_eq!(scratch.read_text("status"), "1\n", "{run:?}");
    assert_eq!(scratch.read_text("steps").lines().count(), 150_001);
    let script = r#"mkfifo pipe; true < pipe & "$0" intcode run code --trace pipe"#;
    let run = shell(&scratch, script);
    assert_eq!((run.status, run.out.lines().count()), (Some(1), 50_000));
}

#[test]
fn a_closed_pipe_hides_no_failure_and_loses_no_other_output() {
    let scratch = Scratch::with("bad", "?");
    for (args, status) in [
        ("bad grid --threads 1", 1),
        ("grid bad --threads 1", 1),
        ("grid grid grid bad --threads 2", 1),
        ("scale grid --tiles 1 --plot p.svg", 0),
        ("chiton grid --tiles 100 --write-grid - --distances d.npy", 0),
        ("chiton grid --tiles 100 --write-grid - --distances /dev/full", 1),
        ("raster grid --distances - --nearest n.npy --picture p.png", 0),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = scratch.leastway(args).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{args}");
    }
    assert!(scratch.read_text("p.svg").contains("</svg>"));
    assert!(scratch.read("d.npy").len() > 500 * 500 * 8);
    assert!(scratch.path("n.npy").exists() && scratch.path("p.png").exists());
}

/// If this fails, `src/linking.rs` lacks a function: `nm -u` on the binary lists those that it loads.
#[test]
#[cfg(all(target_env = "gnu", target_arch = "x86_64"))]
fn the_binary_loads_neither_libm_nor_libgcc() {
    let run = Run::of(Scratch::new().leastway("").env("LD_TRACE_LOADED_OBJECTS", "1"), b"");
    let loads = |library| run.text().contains(library);
    assert!(loads("libc.so") && !loads("libm.so") && !loads("libgcc_s.so"), "{run:?}");
}
