//! Outputs that are streams, links or inputs, and pipes and signals that cut a run short.

use std::io;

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
    ] {
        shell(&scratch, script).fails(1, "also an input");
        assert_eq!(scratch.read_text("in.png"), GRID);
    }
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
fn a_closed_pipe_hides_no_failure_and_skips_no_plot() {
    let scratch = Scratch::with("bad", "?");
    for (args, status) in [
        ("bad grid --threads 1", 1),
        ("grid bad --threads 1", 1),
        ("grid grid grid bad --threads 2", 1),
        ("scale grid --tiles 1 --plot p.svg", 0),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = scratch.leastway(args).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{args}");
    }
    assert!(scratch.read_text("p.svg").contains("</svg>"));
}
