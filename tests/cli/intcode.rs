//! `leastway intcode`, as a user runs it.

use std::io::{BufRead, BufReader, Read, Write};

use serde_json::json;

use crate::harness::{Run, Scratch};

/// Writes back each input.
const ECHO: &str = "3,7,4,7,1105,1,0";
/// Overflows at address 2 and again at address 6, and writes the first result.
const OVERFLOWS: &str = "109,0,1102,4611686018427387904,2,20,1002,20,3,21,4,20,99";

fn run(program: &str, options: &str, stdin: impl AsRef<[u8]>) -> Run {
    Scratch::with("code", program).pipe(&format!("intcode run code {options}"), stdin.as_ref())
}

#[test]
fn inputs_come_from_the_option_or_else_from_standard_input() {
    assert_eq!(run(ECHO, "--input -1,2 --input 3", "9").text(), "-1\n2\n3\n");
    let done = run(ECHO, "", "\u{feff}1, -2\r\n\n3\t4");
    assert_eq!(done.text(), "1\n-2\n3\n4\n");
    assert!(done.err.contains("no more inputs") && done.err.contains("address 0"), "{done:?}");
}

#[test]
fn cells_can_be_set_and_shown() {
    let done = run("1,0,0,0,99", "--set 1=5 --set 5=-8 --peek 0 --peek 5,70", "");
    assert_eq!((done.text(), &*done.err), ("[0] = -7\n[5] = -8\n[70] = 0\n", ""));
}

#[test]
fn a_range_of_cells_can_be_shown() {
    let peek = run("104,1,99,5", "--json --peek 1-3,0..2 --peek 3..=4", "").json()["peek"].take();
    assert_eq!(peek, json!([1, 99, 5, 104, 1, 5, 0]));
}

#[test]
fn a_program_with_no_output_suggests_a_peek() {
    assert!(run("1,0,0,0,99", "", "").err.contains("--peek 0"));
    assert_eq!(run("104,1,99", "", "").err, "");
}

#[test]
fn json_says_where_a_run_stopped() {
    for (program, options, end, address) in [
        ("109,4,104,7,42", "", "fault", 4),
        ("109,4,104,7,1105,1,4", "--max-steps 9", "max-steps", 4),
    ] {
        let done = run(program, &format!("--json --peek 1 --repeat 2 {options}"), "");
        done.fails(1, "at address 4");
        let fields =
            ["outputs", "end", "address", "base", "peek"].map(|key| done.objects()[0][key].clone());
        assert_eq!(json!(fields), json!([[7], end, address, 4, [4]]));
    }
}

#[test]
fn a_trace_has_a_line_for_each_instruction_up_to_a_fault() {
    let expected = "\
        1\t0\t0\t109,20\tbase 20\t20\tbase = 20\n\
        2\t2\t20\t203,0\tin [base+0]\t\t[20] = 14\n\
        3\t4\t20\t1202,0,3,7\tmul [base+0], 3, [7]\t14,3\t[7] = 42\n\
        4\t8\t20\t1006,7,0\tjz [7], 0\t42\t\n\
        5\t11\t20\t4,7\tout [7]\t42\toutput 42\n\
        6\t13\t20\t1105,1,7\tjnz 1, 7\t1,7\tjump to 7\n\
        7\t7\t20\t42\tinvalid\t\tfault: 42 is not an instruction: the opcodes are 1 to 9 and 99\n";
    let scratch = Scratch::with("code", "109,20,203,0,1202,0,3,7,1006,7,0,4,7,1105,1,7");
    let done = scratch.pipe("intcode run code --trace steps", b"14");
    assert_eq!(
        (done.status, &*done.out, &*scratch.read_text("steps")),
        (Some(1), "42\n", expected)
    );
    assert_eq!(scratch.run("intcode run code --trace - --input 14 --peek 0").out, expected);
    scratch.run("intcode run code --trace code").fails(1, "also an input");
    assert_eq!(run("99", "--trace -", "").text(), "1\t0\t0\t99\thalt\t\t\n");
}

#[test]
fn json_has_the_outputs_the_end_and_the_timing() {
    let report = |program, options| run(program, options, "5,6").json();
    let expected = json!({"outputs": [5, 6], "end": "needs-input", "peek": [6], "steps": 6, "address": 0, "base": 0});
    assert_eq!(report(ECHO, "--json --peek 7"), expected);
    let timed = report("3,5,4,5,99", "--json --repeat 3 --engine stepper");
    assert_eq!((&timed["outputs"], &timed["end"]), (&json!([5]), &json!("halted")));
    assert_eq!(timed["timing"]["runs"], 3);
    assert!(run(ECHO, "--repeat 2", "5").err.contains("3 steps"));
}

#[test]
fn ascii_passes_bytes_and_puts_other_values_on_their_own_lines() {
    assert_eq!(run(ECHO, "--ascii", b"a\r\n\xc8\xff\0").bytes, b"a\r\n\xc8\xff\0");
    assert_eq!(run("104,65,104,256,104,-1,104,66,99", "--ascii", "").text(), "A\n256\n-1\nB");
}

#[test]
fn a_dialogue_gets_each_answer_before_it_sends_the_next_line() {
    for options in ["", "--ascii"] {
        let scratch = Scratch::with("code", ECHO);
        let mut child = scratch.spawn(&format!("intcode run code {options}"));
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for line in ["12", "-7"] {
            writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), line);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn output_streams_from_a_program_that_never_ends() {
    let scratch = Scratch::with("code", "104,7,1105,1,2");
    let mut child = scratch.spawn("intcode run code");
    let mut first = [0; 2];
    child.stdout.take().unwrap().read_exact(&mut first).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(&first, b"7\n");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::with("code", "104,7,1105,1,0");
    let mut child = scratch.spawn("intcode run code");
    drop(child.stdout.take());
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
}

#[test]
fn overflow_is_a_fault_unless_told_otherwise() {
    // Multiplies its input by each number below it.
    let factorial = "3,18,2,18,19,19,1001,18,-1,18,1005,18,2,4,19,99,0,0,0,1";
    assert_eq!(run(factorial, "", "20").text(), "2432902008176640000\n");
    let refused = run(factorial, "--json", "21");
    refused.fails(1, "--overflow wrap");
    assert_eq!(refused.objects()[0]["end"], "fault");

    let wrapped = format!("{}\n", i64::MIN);
    let (warned, quiet) =
        (run(OVERFLOWS, "--overflow warn", ""), run(OVERFLOWS, "--overflow wrap", ""));
    assert_eq!((warned.text(), warned.err.lines().count()), (&*wrapped, 1));
    assert!(warned.err.starts_with("warning:") && warned.err.contains("address 2"), "{warned:?}");
    assert_eq!((quiet.text(), &*quiet.err), (&*wrapped, ""));
}

#[test]
fn failures_name_the_place_and_the_fix_and_keep_earlier_output() {
    for (program, options, stdin, stdout, words) in [
        (OVERFLOWS, "--overflow error", "", "", ["address 2", "--overflow wrap"]),
        ("104,1,42", "", "", "1\n", ["address 2", "42 is not an instruction"]),
        ("304,0", "", "", "", ["address 0", "bad mode"]),
        ("109,3,204,-4", "--peek 1", "", "[1] = 3\n", ["204,-4 (out [base-4])", "base: 3"]),
        ("104,1,1105,1,2", "--max-steps 5000000", "", "1\n", ["5000000 steps", "--max-steps"]),
        ("109,99,21101,1,1,0,1105,1,0", "--max-memory 1MiB", "", "", ["address 2", "--max-memory"]),
        (ECHO, "", "1\n\nnorth\x1b", "1\n", ["input:3", "--ascii"]),
        (ECHO, "", &"9".repeat(1000), "", ["input:1", "64 bits"]),
        (ECHO, "--repeat 99999999999", "1", "", ["--repeat", "limit"]),
        ("3,x", "", "", "", [":1:3:", "expected a number"]),
    ] {
        let done = run(program, options, stdin);
        assert_eq!((done.status, &*done.out), (Some(1), stdout), "{program} {options}");
        assert!(words.iter().all(|word| done.err.contains(word)), "{done:?}");
        assert!(!done.err.contains('\x1b'));
    }
    assert_eq!(run("109,1,109,1,99", "--max-steps 2", "").status, Some(0));
}

#[test]
fn the_memory_limit_counts_the_programs_own_cells() {
    let scratch = Scratch::with("code", format!("104,1,99{}", ",0".repeat(99_997)));
    for command in ["intcode run", "oxygen"] {
        scratch.run(&format!("{command} code --max-memory 1MiB")).fails(1, "100000 numbers");
    }
    assert_eq!(scratch.run("intcode run code --max-memory 2MiB").text(), "1\n");
}

#[test]
fn bad_options_are_wrong_usage() {
    for options in [
        "--set 1",
        "--set -1=2",
        "--input 1,x",
        "--peek x",
        "--peek 5-4",
        "--peek 0-9999999",
        "--json --trace -",
        "--overflow no",
        "--repeat 0",
    ] {
        assert_eq!(run(ECHO, options, "").status, Some(2), "{options}");
    }
}

#[test]
fn disassemble_prints_the_listing() {
    let listing = Scratch::with("code", ECHO).run("intcode disassemble code");
    assert_eq!(listing.text(), "L0:\n  0  in    [7]\n  2  out   [7]\n  4  jnz   1, L0\n");
    let raw = Scratch::with("code", "104,7,99,5").run("intcode disassemble code --raw");
    let lines =
        Vec::from_iter(raw.text().lines().map(|line| Vec::from_iter(line.split_whitespace())));
    assert_eq!(lines, [&["0", "104,7", "out", "7"][..], &["2", "99", "halt"], &["3", "data", "5"]]);
}
