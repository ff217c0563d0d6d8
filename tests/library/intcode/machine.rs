//! The machine, the parser and the disassembler, through the public API.

use std::collections::BTreeMap;

use fastrand::Rng;
use leastway::Stopped;
use leastway::intcode::{Engine, Event, FaultKind, Machine, Overflow, Program};

fn machine(text: &str) -> Machine {
    Machine::new(&Program::parse(text).unwrap())
}

/// The outputs of a program that halts.
fn outputs(text: &str, inputs: &[i64]) -> Vec<i64> {
    let mut machine = machine(text);
    machine.extend(inputs.iter().copied());
    let mut outputs = Vec::new();
    loop {
        match machine.run().unwrap() {
            Event::Output(value) => outputs.push(value),
            Event::Halted => return outputs,
            event => panic!("{event:?}"),
        }
    }
}

#[test]
fn far_memory_starts_as_zero() {
    assert_eq!(outputs("1101,20,22,1000000,4,1000000,4,2000000,99", &[]), [42, 0]);
    let last = i64::MAX;
    assert_eq!(outputs(&format!("1101,20,22,{last},4,{last},4,{},99", last - 1), &[]), [42, 0]);
}

#[test]
fn an_opcode_can_be_rewritten() {
    let text = "1101,6,7,30,4,30,1005,31,20,1101,1102,0,0,1101,1,0,31,1105,1,0,99";
    assert_eq!(outputs(text, &[]), [13, 42]);
}

#[test]
fn values_are_not_cut_to_bytes_or_to_32_bits() {
    let text = "3,20,1007,20,0,21,4,21,4,20,104,255,104,3000000000,99";
    assert_eq!(outputs(text, &[200]), [0, 200, 255, 3_000_000_000]);
}

#[test]
fn each_fault_names_its_address_and_has_no_effect() {
    use FaultKind::*;
    for (instruction, kind) in [
        ("0", BadOpcode(0)),
        ("42", BadOpcode(42)),
        ("-1", BadOpcode(-1)),
        ("301,0,0,0", BadMode(301)),
        ("11101,0,0,0", BadMode(11101)),
        ("103,0", BadMode(103)),
        ("1104,0", BadMode(1104)),
        ("199", BadMode(199)),
        ("100001,0,0,0", BadMode(100_001)),
        ("3,-1", NegativeAddress(-1)),
        ("204,-3", NegativeAddress(-2)),
        ("1105,1,-5", NegativeAddress(-5)),
        ("1101,9223372036854775807,1,0", Overflow),
        ("1102,4294967296,4294967296,0", Overflow),
        ("109,9223372036854775807", AddressOverflow),
        ("204,9223372036854775807", AddressOverflow),
    ] {
        let mut machine = machine(&format!("109,1,{instruction}"));
        machine.input(7);
        let fault = machine.run().unwrap_err();
        assert_eq!((fault.address, fault.kind), (2, kind));
        assert!(fault.to_string().starts_with("at address 2: "));
        assert_eq!(machine.run(), Err(fault));
        assert_eq!((machine.steps(), machine.base(), machine.read(0)), (1, 1, 109));
    }
}

#[test]
fn a_jump_that_is_not_taken_does_not_read_its_target() {
    assert_eq!(outputs("105,0,-1,104,5,99", &[]), [5]);
}

#[test]
fn wrapping_remembers_where_it_first_happened() {
    let mut machine = machine("109,0,1002,9,3,9,1105,1,2,1").overflow(Overflow::Wrap);
    machine.set_budget(2001);
    assert_eq!(machine.run(), Ok(Event::OutOfSteps));
    assert_eq!((machine.read(9), machine.first_overflow()), (3i64.wrapping_pow(1000), Some(2)));

    let mut machine = machine.overflow(Overflow::Error);
    machine.set_budget(1000);
    assert_eq!(machine.run().unwrap_err().kind, FaultKind::Overflow);
}

#[test]
fn a_budget_of_exactly_enough_steps_reaches_the_halt() {
    let mut machine = machine("109,1,109,1,99");
    machine.set_budget(1);
    assert_eq!((machine.run(), machine.run()), (Ok(Event::OutOfSteps), Ok(Event::OutOfSteps)));
    machine.set_budget(1);
    assert_eq!((machine.run(), machine.run()), (Ok(Event::Halted), Ok(Event::Halted)));
    assert_eq!(machine.steps(), 2);
}

#[test]
fn both_engines_meet_the_memory_limit_at_the_same_step() {
    for stride in [1, 1000, 1 << 30] {
        let ends = Engine::ALL.iter().map(|&engine| {
            let hoarder = machine(&format!("109,20,21101,1,1,0,109,{stride},1105,1,2"));
            let mut hoarder = hoarder.engine(engine).memory_limit(1 << 20);
            let fault = hoarder.run().unwrap_err();
            assert!(matches!(fault.kind, FaultKind::Memory(Stopped::MemoryLimit { .. })));
            assert!(hoarder.write(u64::MAX, 1).is_err());
            (fault, hoarder.steps())
        });
        let ends: Vec<_> = ends.collect();
        assert_eq!(ends[0], ends[1]);
    }
}

#[test]
fn cells_keep_their_values_as_far_memory_becomes_dense() {
    let mut machine = machine("99");
    let addresses = (0..6_000_000).step_by(37).chain((22..64).map(|power| 1 << power));
    addresses.clone().for_each(|address| machine.write(address, !address as i64).unwrap());
    assert!(addresses.into_iter().all(|address| machine.read(address) == !address as i64));
}

#[test]
fn cells_keep_their_values_as_regions_grow_and_merge() {
    for seed in 0..60 {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let (mut machine, mut cells) = (machine("0").memory_limit(8 << 20), BTreeMap::new());
        let starts = [0, 1 << 21, 1 << 22, 1 << 40, 1 << 63];
        let mut walkers =
            [0; 12].map(|_| rng.choice(starts).unwrap() + rng.u64(..3_000_000) / rng.u64(1..999));
        for value in 1..1500 {
            let (walker, stride) = (&mut walkers[rng.usize(..12)], 1 << rng.u32(..16));
            *walker = walker.saturating_add_signed(rng.i64(-stride..=stride));
            if machine.write(*walker, value).is_ok() {
                cells.insert(*walker, value);
            }
        }
        assert!(cells.len() > 500);
        for at in cells.keys().flat_map(|&at| [at.saturating_sub(1), at, at + 1]) {
            assert_eq!(machine.read(at), cells.get(&at).copied().unwrap_or(0), "cell {at}");
        }
    }
}

#[test]
fn an_instruction_that_will_fault_shows_as_much_as_it_can() {
    let next = machine("1,3,-1,-2").instruction();
    assert_eq!(
        (next.words(), next.reads(), next.destination()),
        (&[1, 3, -1, -2][..], &[-2][..], None)
    );
    assert_eq!(machine("301,0,0,0").instruction().words(), [301]);
    assert_eq!(format!("{:>8}", Engine::Traces), "  traces");
}

#[test]
fn an_empty_program_faults() {
    let fault = Machine::new(&Program::from(Vec::new())).run().unwrap_err();
    assert_eq!(fault.kind, FaultKind::BadOpcode(0));
}

#[test]
fn numbers_of_every_length_survive_their_text() {
    for seed in 0..300 {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let mut words = vec![i64::MIN, i64::MAX, 99_999_999, 100_000_000, 0, -1];
        words.extend((0..rng.usize(..200)).map(|_| rng.i64(..) >> rng.u32(..64)));
        rng.shuffle(&mut words);
        let program = Program::from(words);
        let text = program.to_string();
        assert_eq!(Program::parse(&text).unwrap(), program);
        assert_eq!(Program::parse(text.replace(',', " , ")).unwrap(), program);

        // The neighbours of the digits in ASCII, and bytes that are no text.
        let mut damaged = text.into_bytes();
        let at = rng.usize(..damaged.len());
        damaged[at] = rng.choice(*b"/:x\xb5\xff").unwrap();
        assert!(Program::parse(damaged).is_err());
    }
}

const SAMPLE: &str = include_str!("../../../inputs/oxygen.txt");

#[test]
fn a_listing_has_labels_patches_returns_and_data() {
    let text = "109,30,21101,9,0,0,1105,1,12,204,-1,99,101,23,24,17,4,0,2106,0,0,7,1,2,3";
    let expected = "   0  base  30
   2  add   9, 0, [base+0]
   6  jnz   1, L12
L9:
   9  out   [base-1]
  11  halt
L12:
  12  add   23, [24], [17]
  16  out   [0]  ; patched at 17
  18  jz    0, [base+0]
  21  data  7, 1, 2, 3
";
    assert_eq!(Program::parse(text).unwrap().disassemble().to_string(), expected);
}

#[test]
fn a_listing_marks_a_patched_opcode_even_if_it_is_none_yet() {
    let listing = |text: &str| text.parse::<Program>().unwrap().disassemble().to_string();
    assert!(listing("3,2,1101,5,6,0,99").contains("2  add   5, 6, [0]  ; opcode patched\n"));
    assert!(listing("3,2,1100,55,66,0").contains("2  data  1100  ; opcode patched\n"));
}

#[test]
fn a_droids_table_is_listed_as_data() {
    let listing = Program::parse(SAMPLE).unwrap().disassemble().to_string();
    let table = &listing[listing.find("142  data").unwrap()..];
    assert!(table.lines().all(|line| line.contains("data")), "{table}");
}

#[test]
fn a_listing_shows_every_word_once() {
    let menu = [1, 2, 3, 4, 99, 1105, 1106, 1005, 109, 21101, 0, 5, 9, 20, -1, i64::MAX, i64::MIN];
    for seed in 0..500 {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let words = Vec::from_iter((0..rng.usize(..60)).map(|_| rng.choice(menu).unwrap()));
        let listing = Program::from(words.clone()).disassemble().to_string();
        let mut address = 0;
        for line in listing.lines().filter(|line| !line.starts_with('L')) {
            let fields: Vec<_> = line.split(';').next().unwrap().split_whitespace().collect();
            assert_eq!(fields[0], address.to_string());
            address += fields.len() - 1 - usize::from(fields[1] == "data");
        }
        assert_eq!(address, words.len());
    }
}
