//! Long Intcode programs: both tiers of leastway's interpreter beside a crate's.

use std::hint::black_box;

use leastway::intcode::{Engine, Event, Machine, Overflow, Program};

use crate::harness::{Bench, LEASTWAY};
use crate::intcode_kit::assembler::assemble;
use crate::intcode_kit::programs::{FIBONACCI, PRIMES, RESTLESS};

/// Takes the text of a program that needs no input, and gives its one output.
type Interpreter = fn(&str) -> i64;

/// Add a line here to enter your own interpreter.
const CONTENDERS: &[(&str, Interpreter)] = &[
    (LEASTWAY, |text| run(text, Engine::Traces)),
    ("stepper", |text| run(text, Engine::Stepper)),
    // Day 9 asks only for a program's output.
    ("advent-of-code", |text| advent_of_code::solve(2019, 9, 2, text).unwrap().parse().unwrap()),
];

fn run(text: &str, engine: Engine) -> i64 {
    let machine = Machine::new(&Program::parse(black_box(text)).unwrap());
    match machine.engine(engine).overflow(Overflow::Wrap).run() {
        Ok(Event::Output(value)) => value,
        other => panic!("the program gave no output: {other:?}"),
    }
}

/// A program's source, with a constant in place of its one input.
fn with_input(source: &str, value: i64) -> String {
    source.replacen("in   ", &format!("add {value} 0 "), 1)
}

/// Every contender on each program that it can run.
pub fn all(bench: &mut Bench) {
    // The crate's memory ends at about 10,000 cells, so it cannot run the last two.
    for (name, source, argument, answer, contenders) in [
        ("fibonacci", FIBONACCI, 25, 75_025, CONTENDERS),
        ("primes", PRIMES, 9000, 1117, CONTENDERS),
        ("primes", PRIMES, 1_000_000, 78_498, &CONTENDERS[..2]),
        ("restless", RESTLESS, 50_000, 1_250_000_000, &CONTENDERS[..2]),
    ] {
        let source = with_input(source, argument);
        let text = Program::from(assemble(&source)).to_string();
        let mut comparison = bench.compare(
            &format!("intcode/{name} {argument}"),
            &format!(
                "Parsing and running inputs/intcode-{name}.txt, with {argument} for its input."
            ),
        );
        for (name, run) in contenders {
            comparison.contend(name, || answer, || run(&text));
        }
    }
    far_and_wrapping(bench);
}

/// Each loop beside the same one with its cells far away, or with sums that wrap.
fn far_and_wrapping(bench: &mut Bench) {
    const SUMS: &str = "
        top:    add  [x] [y] [t]
                add  [y] 0 [x]
                add  [t] 0 [y]
                add  [n] -1 [n]
                jnz  [n] top
                out  [x]
        n:      data 300000
        t:      data 0
        x:      data 0
        y:      data";
    let far = |near: String, answer| {
        [(near.clone(), answer), (near.replace("end", "1000000000000"), answer)]
    };
    let (wrapped, _) = (0..300_000).fold((0, 1), |(x, y): (i64, i64), _| (y, x.wrapping_add(y)));
    for (variant, pair) in [
        ("far stack", far(with_input(FIBONACCI, 25), 75_025)),
        ("far array", far(with_input(PRIMES, 100_000), 9592)),
        ("wrapping sums", [(format!("{SUMS} 0"), 0), (format!("{SUMS} 1"), wrapped)]),
    ] {
        let about = format!("A plain loop, and the same in leastway with one change: {variant}.");
        let mut comparison = bench.compare(&format!("intcode/{variant}"), &about);
        for (name, (source, answer)) in [LEASTWAY, variant].into_iter().zip(pair) {
            let text = Program::from(assemble(&source)).to_string();
            comparison.contend(name, || answer, || run(&text, Engine::Traces));
        }
    }
}
