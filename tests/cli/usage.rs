//! Help, and what a slip in the command line is told.

use crate::harness::{Run, Scratch};

#[test]
fn a_slip_is_told_what_to_type() {
    let scratch = Scratch::new();
    for (args, advice) in [
        ("grid --tiles 10", "`leastway chiton grid --tiles 10`"),
        ("--tiles=10 chiton grid", "`leastway chiton --tiles=10 grid`"),
        ("burrow --engine serial", "`leastway amphipod burrow --engine serial`"),
        ("droid --input 1", "`leastway intcode run droid --input 1`"),
        ("chitin grid", "`leastway chiton grid`"),
        ("Chitin grid --tiles 10", "`leastway chiton grid --tiles 10`"),
        ("grid chiton", "`leastway chiton grid`"),
        ("intcode droid", "`leastway intcode run droid`"),
        ("intcode --ascii droid", "`leastway intcode run --ascii droid`"),
        ("run droid", "`leastway intcode run droid`"),
        ("intcode rnu droid", "run"),
    ] {
        scratch.run(args).fails(2, advice);
    }
}

#[test]
fn every_command_has_its_summary_and_examples() {
    let (scratch, mut commands, mut seen) = (Scratch::new(), vec![Default::default()], 0);
    while let Some::<(String, String)>((command, summary)) = commands.pop() {
        let help = scratch.run(&format!("{command} --help")).out;
        let (_, examples) = help.split_once("Examples:").expect(&command);
        assert!(help.starts_with(&summary), "{command}");
        assert!(examples.contains(&format!("leastway{command} ")), "{command}");
        let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
        for (name, summary) in listed.map_while(|line| line.strip_prefix("  ")?.split_once(' ')) {
            if !matches!(name, "" | "help") {
                commands.push((format!("{command} {name}"), summary.trim().to_owned()));
            }
        }
        seen += 1;
    }
    assert!(seen > 15);
}

#[test]
fn no_argument_can_drive_the_terminal() {
    let scratch = Scratch::new();
    for args in ["--x\x1b]0;T\x07", "grid --part \x1b]0;T\x07", "generate \x1b]0;T\x07"] {
        let run = Run::of(scratch.leastway(args).env("CLICOLOR_FORCE", "1"), b"");
        run.fails(2, "\\u{1b}]0;T");
        assert!(!run.err.contains("\x1b]"), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn json_has_the_path_as_given_and_text_has_it_escaped() {
    let scratch = Scratch::with("a\x1bb", crate::harness::GRID);
    assert_eq!(scratch.run("a\x1bb --json").json()["file"], "a\x1bb");
    assert!(scratch.run("a\x1bb").text().starts_with("a\\u{1b}b: chiton"));
}
