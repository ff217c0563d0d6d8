//! Long Intcode programs: both tiers of leastway's interpreter beside a crate's.

use std::hint::black_box;

use leastway::intcode::{Engine, Event, Machine, Program};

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
    match Machine::new(&Program::parse(black_box(text)).unwrap()).engine(engine).run() {
        Ok(Event::Output(value)) => value,
        other => panic!("the program gave no output: {other:?}"),
    }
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
        let source = source.replacen("in   ", &format!("add {argument} 0 "), 1);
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
}
