//! `flamegraphs/draw.sh`, with small scripts in place of cargo, perf and inferno.

#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const STACKS: &str = "\
leastway;main;std::rt::lang_start;leastway::cli::main;leastway::cli::picture::encode::save;\
<png::encoder::Writer<W> as std::io::Write>::write;<u8 as core::ops::Add>::add;memcpy 30
leastway;leastway::cli::array::write;core::iter::Iterator::fold;write;do_syscall_64_[k] 20
leastway;<leastway::grid::blocks::Block<L>>::relax;leastway::grid::visit::{{closure}} 10
";
const TIDIED: &str = "\
encode::save;png::Writer::write;memcpy 30
array::write;OS kernel 20
Block::relax 10
";

/// One test, since a script cannot be run while another thread's child holds it open for writing.
#[test]
fn every_run_gets_a_graph_that_shows_the_work_of_the_command_line() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("flamegraphs");
    fs::create_dir_all(folder.join("profiling")).unwrap();
    // This perf runs whatever follows `--`, and Ctrl-C reaches the script that started it too.
    let perf = r#"export DRAW=$PPID; while [ $# != 0 ] && [ "$1" != -- ]; do shift; done
        [ $# = 0 ] || { shift; exec "$@"; }"#;
    let leastway = r#"case "$*" in *--help) ;; fail) exit 3 ;; stop) kill -INT $DRAW ;; esac"#;
    for (name, script) in [
        ("cargo", ""),
        ("perf", perf),
        ("profiling/leastway", leastway),
        ("inferno-collapse-perf", &format!("printf %s '{STACKS}'")),
        ("inferno-flamegraph", r#"echo "$2"; for last; do :; done; cat "$last""#),
    ] {
        fs::write(folder.join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    for (argument, status, title) in [
        ("work", 0, "leastway work"),
        ("fail", 3, "leastway fail (failed with status 3)"),
        ("stop", 130, "leastway stop (interrupted)"),
    ] {
        // A shell cannot trap a signal that it was started to ignore, as in a background job.
        let output = Command::new("env")
            .arg("--default-signal=INT")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/flamegraphs/draw.sh"))
            .args(["graph.svg", argument])
            .current_dir(&folder)
            .env("PATH", format!("{}:{}", folder.display(), env::var("PATH").unwrap()))
            .env("CARGO_TARGET_DIR", &folder)
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        let graph = fs::read_to_string(folder.join("graph.svg")).unwrap();
        assert_eq!(graph, format!("{title}\n{TIDIED}"));
    }
}
