//! Oxygen System: leastway's explorers beside a plain one and a crate, and then on large mazes.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::hint::black_box;

use leastway::Puzzle;
use leastway::intcode::Program;
use leastway::oxygen::{Search, Strategy};

use crate::harness::{Bench, Contender, LEASTWAY, size};
use crate::intcode_kit::mazes::{Encoding, Place, Plan, STEPS, plus};

/// Add a line here to enter your own solver.
const CONTENDERS: &[Contender<u64>] = &[
    (LEASTWAY, |text| both_parts(text, Strategy::Auto)),
    ("frontier", |text| both_parts(text, Strategy::Frontier)),
    ("plain", plain),
    ("advent-of-code", |text| {
        let solve = |part| advent_of_code::solve(2019, 15, part, text.trim());
        [solve(1), solve(2)].map(|answer| answer.unwrap().parse().unwrap())
    }),
];

fn both_parts(text: &str, strategy: Strategy) -> [u64; 2] {
    let program = Program::parse(black_box(text)).unwrap();
    let solution = Search::new(&program).strategy(strategy).solve().unwrap();
    [solution.moves, solution.minutes]
}

/// An Intcode machine as most people write it, which decodes each instruction as it meets it.
struct Droid {
    memory: Vec<i64>,
    address: usize,
    base: i64,
}

impl Droid {
    /// The place of the current instruction's parameter, counted from 1.
    fn place(&mut self, parameter: usize) -> usize {
        let own = self.address + parameter;
        let place = match self.memory[self.address] / [100, 1000, 10_000][parameter - 1] % 10 {
            0 => self.memory[own] as usize,
            1 => own,
            _ => (self.base + self.memory[own]) as usize,
        };
        if place >= self.memory.len() {
            self.memory.resize(place + 1, 0);
        }
        place
    }

    fn read(&mut self, parameter: usize) -> i64 {
        let place = self.place(parameter);
        self.memory[place]
    }

    /// Writes to the instruction's last parameter, and moves past it.
    fn write(&mut self, parameter: usize, value: i64) {
        let place = self.place(parameter);
        self.memory[place] = value;
        self.address += parameter + 1;
    }

    /// Runs until the next output.
    fn answer(&mut self, command: i64) -> i64 {
        loop {
            match self.memory[self.address] % 100 {
                opcode @ (1 | 2 | 7 | 8) => {
                    let (a, b) = (self.read(1), self.read(2));
                    let value = match opcode {
                        1 => a + b,
                        2 => a * b,
                        7 => (a < b).into(),
                        _ => (a == b).into(),
                    };
                    self.write(3, value);
                }
                3 => self.write(1, command),
                4 => {
                    let output = self.read(1);
                    self.address += 2;
                    return output;
                }
                opcode @ (5 | 6) => {
                    let jumps = (self.read(1) != 0) == (opcode == 5);
                    self.address = if jumps { self.read(2) as usize } else { self.address + 3 };
                }
                9 => {
                    self.base += self.read(1);
                    self.address += 2;
                }
                opcode => panic!("the droid met opcode {opcode} and gave no answer"),
            }
        }
    }
}

/// A plain interpreter, a droid that walks back, a hash map, and a search from `pathfinding`.
fn plain(text: &str) -> [u64; 2] {
    let memory = text.trim().split(',').map(|word| word.parse().unwrap()).collect();
    let mut droid = Droid { memory, address: 0, base: 0 };
    let mut go = |direction: usize| droid.answer(direction as i64 + 1);
    let (mut map, mut here, mut trail) = (HashMap::from([((0, 0), 1)]), (0, 0), Vec::new());
    loop {
        if let Some(direction) = (0..4).find(|&way| !map.contains_key(&plus(here, STEPS[way]))) {
            let (there, status) = (plus(here, STEPS[direction]), go(direction));
            map.insert(there, status);
            if status != 0 {
                trail.push(direction ^ 1);
                here = there;
            }
        } else if let Some(back) = trail.pop() {
            go(back);
            here = plus(here, STEPS[back]);
        } else {
            break;
        }
    }
    let (oxygen, _) = map.iter().find(|&(_, &status)| status == 2).unwrap();
    let ways = |&here: &Place| {
        STEPS.into_iter().map(move |step| (plus(here, step), 1)).filter(|way| map[&way.0] != 0)
    };
    let found = pathfinding::prelude::dijkstra_all(oxygen, ways);
    [found[&(0, 0)].1, found.values().map(|&(_, minutes)| minutes).max().unwrap()]
}

/// Every contender at puzzle size.
pub fn puzzle(bench: &mut Bench) {
    bench.puzzle(Puzzle::Oxygen, CONTENDERS, plain);
}

/// Large mazes with and without loops, under each way of writing a droid.
pub fn large(bench: &mut Bench) {
    let side = size(501, 41);
    for (shape, cleared) in [("no loops", 0.0), ("loops", 0.1)] {
        for encoding in Encoding::ALL {
            let mut rng = fastrand::Rng::with_seed(1);
            let plan = LazyCell::new(|| Plan::random(side - 2, side - 2, cleared, &mut rng));
            let text = LazyCell::new(|| plan.droid(encoding).to_string());
            let mut comparison = bench.compare(
                &format!("oxygen/{shape}, {encoding:?} droid").to_lowercase(),
                &format!("Parsing and both parts of a generated maze of {side}×{side} cells."),
            );
            for &strategy in Strategy::ALL {
                let name = if strategy == Strategy::Auto { LEASTWAY } else { strategy.name() };
                comparison.contend(name, || plan.answers().into(), || both_parts(&text, strategy));
            }
        }
    }
}
