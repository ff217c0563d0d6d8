//! Limits and failing output end in a message: never a panic, an abort or half a file.

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use crate::harness::Scratch;

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let scratch = Scratch::new();
    File::create(scratch.path("huge")).unwrap().set_len((1 << 30) + 1).unwrap();
    scratch.run("huge").fails(1, "larger than the limit of 1.0 GiB");
}

#[test]
fn the_memory_limit_names_its_option() {
    let scratch = Scratch::new();
    for args in ["chiton grid --tiles 2000 --engine bucket", "amphipod burrow", "oxygen droid"] {
        scratch.run(&format!("{args} --max-memory 100")).fails(1, "--max-memory raises");
    }
}

#[test]
fn a_file_that_outgrows_its_share_of_memory_still_gets_all_of_it() {
    let scratch = Scratch::new();
    let args = "--tiles 40 --engine bucket --part 1 --max-memory";
    let enough = (10..30)
        .map(|power| 1 << power)
        .find(|bytes| scratch.run(&format!("chiton grid {args} {bytes}")).status == Some(0))
        .unwrap();
    let run = scratch.run(&format!("chiton grid grid grid --threads 3 {args} {enough}"));
    assert_eq!(run.text().lines().count(), 3);
}

#[test]
fn a_long_job_gives_an_estimate_without_a_terminal() {
    let scratch = Scratch::new();
    let runs = ["grid --threads 1", "grid grid --threads 2"]
        .map(|args| scratch.spawn(&format!("chiton {args} --tiles 190000 --engine sweep")));
    let notes = runs.map(|mut child| {
        let note = BufReader::new(child.stderr.take().unwrap()).lines().next();
        child.kill().and_then(|()| child.wait()).unwrap();
        note.unwrap().unwrap()
    });
    assert!(notes.iter().all(|note| note.starts_with("note: grid: about ")), "{notes:?}");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = Scratch::new();
    for args in
        ["grid", "grid droid grid --json", "generate chiton", "completions bash", "scale grid"]
    {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = scratch.leastway(args).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args}: {output:?}");
    }
}

#[test]
fn a_bad_output_path_is_found_before_the_work() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("folder.png")).unwrap();
    for (args, words) in [
        ("missing --picture nowhere/a.png", "cannot write nowhere/a.png"),
        ("missing --picture folder.png", "is a directory"),
        ("scale missing --plot nowhere/a.svg", "cannot write nowhere/a.svg"),
        ("generate chiton --rows 0 --output nowhere/a", "cannot write nowhere/a"),
    ] {
        scratch.run(args).fails(1, words);
    }
}

#[cfg(target_os = "linux")]
mod under_caps {
    use crate::harness::{BINARY, Run, Scratch};

    /// Runs a script in which `$0` is the binary, with 20 seconds of CPU and this much memory.
    fn capped(scratch: &Scratch, mebibytes: u64, script: &str) -> Run {
        let script = format!("ulimit -t 20; ulimit -d {}; {script}", mebibytes << 10);
        Run::of(scratch.command("sh").args(["-c", &script, BINARY]), b"")
    }

    #[test]
    fn endless_input_is_refused() {
        capped(&Scratch::new(), 100, r#"yes 123 | "$0""#).fails(1, "cannot read standard input");
    }

    #[test]
    fn absurd_options_are_refused_or_cut_down() {
        let scratch = Scratch::new();
        let run = |args: &str| capped(&scratch, 100, &format!(r#""$0" {args}"#));
        let most = u64::MAX;
        for (args, words) in [
            (format!("chiton grid --tiles {most}"), "64 bits"),
            ("chiton grid --tiles 1000000000 --engine sweep".into(), "limit"),
            ("chiton grid --tiles 1000000 --path --engine sweep".into(), "limit"),
            ("chiton grid --tiles 10000 --engine radix --max-memory 1TiB".into(), "memory"),
            (format!("grid --repeat {most}"), "limit"),
            (format!("generate chiton --rows {most} --columns {most}"), "error"),
        ] {
            run(&args).fails(1, words);
        }
        assert_eq!(run(&format!("burrow --part 2 --threads {most}")).text(), "44169\n");
        let many = run(&format!("{} --part 2 --threads {most}", "grid ".repeat(8)));
        assert_eq!(many.text(), "212\n".repeat(8));
    }

    #[test]
    fn the_inputs_of_a_batch_count_against_the_limit() {
        // Eight of these at once would not fit under the cap.
        let scratch = Scratch::with("large", format!("19\n11{}", " ".repeat(24 << 20)));
        let script =
            format!(r#""$0" {} --threads 8 --part 1 --max-memory 32MiB"#, "large ".repeat(8));
        assert_eq!(capped(&scratch, 70, &script).text(), "2\n".repeat(8));
    }

    #[test]
    fn a_full_disk_is_reported() {
        for args in
            ["grid", "grid droid --json", "generate chiton", "completions zsh", "scale grid"]
        {
            let run = capped(&Scratch::new(), 100, &format!(r#""$0" {args} > /dev/full"#));
            run.fails(1, "cannot write to standard output");
        }
    }

    #[test]
    fn a_failed_write_keeps_the_old_file_and_the_answers() {
        let scratch = Scratch::new();
        scratch.write("old.png", "old");
        let files = scratch.count_files();
        let script = r#"trap '' XFSZ; ulimit -f 1; "$0" grid --part 1 --picture old.png"#;
        let run = capped(&scratch, 100, script);
        run.fails(1, "cannot write");
        assert_eq!((run.out.as_str(), scratch.read("old.png")), ("14\n", b"old".to_vec()));
        assert_eq!(scratch.count_files(), files);
    }
}
