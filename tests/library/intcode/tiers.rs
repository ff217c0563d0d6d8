//! Both tiers of the interpreter against a plain reference.

use fastrand::Rng;
use leastway::intcode::{Engine, Event, Machine, Program};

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

/// Runs a program to its end everywhere, and gives its outputs.
fn agree(words: &[i64], inputs: &[i64]) -> Vec<i64> {
    let mut reference = Reference { inputs: inputs.to_vec().into(), ..Reference::new(words) };
    let program = Program::from(words.to_vec());
    let mut machines =
        Vec::from_iter(Engine::ALL.iter().map(|&e| Machine::new(&program).engine(e)));
    machines.iter_mut().for_each(|machine| machine.extend(inputs.iter().copied()));
    let mut outputs = Vec::new();
    loop {
        let expected = reference.run(1_000_000);
        assert_ne!(expected, Ok(Event::OutOfSteps));
        for machine in &mut machines {
            assert_eq!(machine.run().map_err(|fault| fault.kind), expected);
            assert_eq!((machine.address(), machine.steps()), (reference.address, reference.steps));
        }
        let Ok(Event::Output(value)) = expected else { return outputs };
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

#[test]
fn an_endless_loop_stays_within_a_small_stack() {
    let run = || {
        let source = format!("top: {} jz 0 top", "add [top+1] [top+2] [top+3]\n".repeat(3));
        for words in [assemble("top: jz 0 top"), assemble(&source), assemble(FIBONACCI)] {
            let mut machine = Machine::new(&Program::from(words));
            machine.input(90);
            machine.set_budget(300_000);
            if let Ok(event) = machine.run() {
                assert_eq!((event, machine.steps()), (Event::OutOfSteps, 300_000));
            }
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap().join().unwrap();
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
    for body in [
        "add [x] 99999999999999999 [x]",
        "add [x] [x] [x]",
        "base -1\n add {90} 0 [x]",
        "add [next+3] -1 [next+3]\n next: add -42 0 [300]",
        "base 99999999999999999",
        "add [x] 1 [x]\n lt [x] 50 [x+1]\n add [x+1] -1 [go+2]\n go: jz 0 0",
    ] {
        let source = format!("top: {body}\n jz 0 top\n x: data 1 0");
        assert_eq!(agree(&assemble(&source), &[]), []);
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
