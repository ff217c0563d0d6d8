//! Both tiers of the interpreter against a plain reference.

use fastrand::Rng;
use leastway::intcode::{Engine, Event, FaultKind, Machine, Program};
use leastway::oxygen::{Search, Strategy};

use crate::intcode_kit::assembler::assemble;
use crate::intcode_kit::differential::compare_tiers;
use crate::intcode_kit::programs::{FIBONACCI, PRIMES, RESTLESS};
use crate::intcode_kit::reference::Reference;

#[test]
fn random_self_modifying_programs_agree() {
    let mut steps = 0;
    for seed in 0..400 {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        steps += compare_tiers(&mut |bound| rng.usize(..bound), 40);
    }
    assert!(steps > 1_000_000, "the programs ran only {steps} steps, too few to get hot");
}

/// The outputs of a program that halts.
fn agree(words: &[i64], inputs: &[i64]) -> Vec<i64> {
    let (outputs, end) = run_everywhere(words, inputs);
    assert_eq!(end, Ok(Event::Halted));
    outputs
}

/// Runs a program on each engine and on the reference, and gives its outputs and its end.
fn run_everywhere(words: &[i64], inputs: &[i64]) -> (Vec<i64>, Result<Event, FaultKind>) {
    let mut reference = Reference { inputs: inputs.to_vec().into(), ..Reference::new(words) };
    let program = Program::from(words.to_vec());
    let mut machines =
        Vec::from_iter(Engine::ALL.iter().map(|&e| Machine::new(&program).engine(e)));
    machines.iter_mut().for_each(|machine| machine.extend(inputs.iter().copied()));
    let mut outputs = Vec::new();
    loop {
        let expected = reference.run(1_000_000);
        for machine in &mut machines {
            assert_eq!(machine.run().map_err(|fault| fault.kind), expected);
            assert_eq!((machine.address(), machine.steps()), (reference.address, reference.steps));
        }
        let Ok(Event::Output(value)) = expected else { return (outputs, expected) };
        outputs.push(value);
    }
}

#[test]
fn the_sample_programs_are_their_sources_and_give_their_answers() {
    for (text, source, input, answer) in [
        (include_str!("../../../inputs/intcode-fibonacci.txt"), FIBONACCI, 20, 6765),
        (include_str!("../../../inputs/intcode-primes.txt"), PRIMES, 10_000, 1229),
        (include_str!("../../../inputs/intcode-restless.txt"), RESTLESS, 1000, 499_500 + 500),
    ] {
        assert_eq!(text.trim(), Program::from(assemble(source)).to_string());
        assert_eq!(agree(&assemble(source), &[input]), [answer]);
    }
}

/// `.ci/run` also runs this without optimisation, where each handler really calls the next.
#[test]
fn an_endless_loop_stays_within_a_small_stack() {
    let run = || {
        let patches = "add 0 30 [top+1]\n add 0 30 [top+2]\n add 0 31 [top+3]\n top: ";
        let patched = format!("{patches} add [0] [0] [0]\n jz 0 top");
        // Each instruction here is five operations, none of which shares a handler.
        let patch = |n| format!("add 0 0 [at{n}+1]\n add 0 0 [at{n}+2]\n add 0 0 [at{n}+3]\n");
        let patches: String = (0..30).map(patch).collect();
        let body: String = (0..30).map(|n| format!("at{n}: lt {{0}} {{0}} {{0}}\n")).collect();
        let longest = format!("base end\n {patches} {body} jz 0 at0");
        for source in ["top: jz 0 top", &patched, &longest, FIBONACCI] {
            let mut machine = Machine::new(&Program::from(assemble(source)));
            machine.input(90);
            machine.set_budget(300_000);
            assert_eq!((machine.run(), machine.steps()), (Ok(Event::OutOfSteps), 300_000));
        }
        let droid = include_str!("../../../inputs/oxygen.txt").parse().unwrap();
        for &strategy in Strategy::ALL {
            assert!(Search::new(&droid).strategy(strategy).solve().is_ok());
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn stacks_and_arrays_work_at_any_address() {
    for far in ["2097000", "4000000", "1000000000000", "9223372036854770000"] {
        let (stack, array) = (FIBONACCI.replace("end", far), PRIMES.replace("end", far));
        assert_eq!(agree(&assemble(&stack), &[16]), [987]);
        assert_eq!(agree(&assemble(&array), &[3000]), [430]);
        // The base goes back and forth between two regions, and the far one grows downwards.
        let source = format!(
            "top: base {far}\n add [n] 0 {{0}}\n add {{1}} [sum] [sum]\n base -{far}
                  add {{9000}} 1 {{9000}}\n base -1\n add [n] -1 [n]\n jnz [n] top
                  out [sum]\n halt
             n:   data 900
             sum: data 0"
        );
        assert_eq!(agree(&assemble(&source), &[]), [900 * 901 / 2 - 1]);
    }
}

#[test]
fn a_hot_loop_sees_each_of_its_cells_rewritten() {
    let source = "
        again:  add  100 0 [n]
        loop:   add  [sum] 1 [sum]
                add  [n] -1 [n]
                jnz  [n] loop
                out  [sum]
                in   [poke+3]
                in   [poke+1]
        poke:   add  0 0 [0]
                jz   0 again
        n:      data 0
        sum:    data 0 7";
    // The addend, the opcode, the source and the destination of the instruction at address 4.
    let outputs = agree(&assemble(source), &[6, -1, 4, 1002, 5, 30, 7, 30, 4, 99]);
    assert_eq!(outputs, [100, 0, 0, -7, -7]);
}

#[test]
fn a_function_returns_to_more_callers_than_are_guessed() {
    let call = |n| format!("add back{n} 0 {{0}}\njz 0 twice\nback{n}: add [x] {n} [x]\n");
    let calls: String = (0..12).map(call).collect();
    let source = format!(
        "base end
         top: {calls} add [n] -1 [n]
                jnz [n] top
                out [x]
                halt
         twice: add [x] 2 [x]
                jnz [x] {{0}}
         n:     data 200
         x:     data 0"
    );
    assert_eq!(agree(&assemble(&source), &[]), [200 * (24 + 66)]);
}

#[test]
fn a_hot_loop_faults_at_the_right_step() {
    use FaultKind::*;
    for (body, fault) in [
        ("add [x] 99999999999999999 [x]", Overflow),
        ("add [x] [x] [x]", Overflow),
        ("base -1\n add {90} 0 [x]", NegativeAddress(-1)),
        ("add [next+3] -1 [next+3]\n next: add -42 0 [300]", NegativeAddress(-42)),
        ("base 99999999999999999", AddressOverflow),
        ("add [x] 1 [x]\n lt [x] 50 [x+1]\n add [x+1] -1 [go+2]\n go: jz 0 0", NegativeAddress(-1)),
    ] {
        let source = format!("top: {body}\n jz 0 top\n x: data 1 0");
        assert_eq!(run_everywhere(&assemble(&source), &[]), (vec![], Err(fault)), "{body}");
    }
}

#[test]
fn code_that_is_written_past_the_program_runs() {
    let code = [1001, 5000, 1, 5000, 1007, 5000, 300, 5001, 1005, 5001, 4000, 4, 5000, 99];
    let source = "
        copy:   in   [4000]
                add  [copy+1] 1 [copy+1]
                lt   [copy+1] 4014 [t]
                jnz  [t] copy
                jz   0 4000
        t:      data 0";
    assert_eq!(agree(&assemble(source), &code), [300]);
}
