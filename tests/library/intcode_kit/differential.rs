//! Runs a random self-modifying program on both tiers and on the reference, in step.
//!
//! Every choice comes from one function, so that a seeded generator and a fuzzer can both drive
//! it. Random programs soon fault or halt, so the driver then patches the program and goes on.

use leastway::intcode::{Engine, Event, Machine, Overflow, Program};

use super::reference::Reference;

/// Gives a number below its argument.
pub type Choose<'a> = &'a mut dyn FnMut(usize) -> usize;

const VARIABLES: usize = 8;
const EXTREMES: [i64; 8] =
    [i64::MAX, i64::MIN, 1 << 62, -(1 << 62), 1 << 31, -(1 << 31) - 1, 1 << 40, 5000];

struct Author<'a> {
    choose: Choose<'a>,
    /// The address of each instruction.
    starts: Vec<i64>,
    /// The length of the code, after which the variables come.
    code: i64,
    /// Where the variables are for relative operands, and for every other position.
    far: [i64; 2],
    /// One choice in this many is an odd one.
    calm: usize,
    /// The modes that parameters mostly have, so that runs of like instructions are common.
    modes: &'static [i64],
}

impl Author<'_> {
    fn below(&mut self, bound: usize) -> i64 {
        (self.choose)(bound) as i64
    }

    fn pick(&mut self, from: &[i64]) -> i64 {
        from[(self.choose)(from.len())]
    }

    fn is_odd(&mut self) -> bool {
        self.below(self.calm) == 1
    }

    fn start(&mut self) -> i64 {
        self.starts[(self.choose)(self.starts.len())]
    }

    fn variable(&mut self) -> i64 {
        self.code + self.below(VARIABLES) + self.below(2) * self.far[1]
    }

    /// A value that is of some use as a number, an address, a target or an instruction.
    fn value(&mut self) -> i64 {
        match self.below(8) {
            _ if self.is_odd() => self.pick(&EXTREMES),
            0 => self.start(),
            1 => self.variable(),
            2 => self.pick(&[1, 2, 7, 8, 1001, 1002, 1007, 1008, 1005, 1006, 21101, 22201]),
            _ => self.below(5) - 1,
        }
    }

    fn parameter(&mut self, mode: i64) -> i64 {
        match mode {
            1 => self.value(),
            _ if self.is_odd() => self.below(self.code as usize) - self.code * (mode / 2),
            _ if self.is_odd() && self.below(4) == 0 => self.pick(&EXTREMES),
            0 => self.variable(),
            _ => self.below(VARIABLES),
        }
    }

    fn instruction(&mut self, opcode: i64) -> Vec<i64> {
        let mut words = vec![opcode];
        for index in 0..parameters(opcode) {
            let mut mode = self.pick(self.modes);
            if mode == 1 && (opcode == 3 || index == 2) {
                mode = self.modes[0];
            }
            let is_target = matches!(opcode, 5 | 6) && index == 1 && self.below(4) != 0;
            let (mode, parameter) =
                if is_target { (1, self.start()) } else { (mode, self.parameter(mode)) };
            words[0] += mode * [100, 1000, 10_000][index];
            words.push(if opcode == 9 && mode == 1 && !self.is_odd() {
                self.below(3) - 1
            } else {
                parameter
            });
        }
        words
    }

    /// Sets the base to the variables, and runs random instructions in a loop.
    fn program(&mut self) -> Vec<i64> {
        let count = 1 + self.below(40);
        let menu = [1, 1, 1, 1, 1, 1, 2, 7, 8, 5, 6, 5, 6, 9, 3, 4];
        let menu = &menu[..6 + self.below(11) as usize];
        let opcodes: Vec<_> = (0..count).map(|_| self.pick(menu)).collect();
        self.code = 2;
        for &opcode in &opcodes {
            self.starts.push(self.code);
            self.code += 1 + parameters(opcode) as i64;
        }
        self.code += 3;
        let mut words = vec![109, self.code + self.far[0]];
        opcodes.into_iter().for_each(|opcode| words.extend(self.instruction(opcode)));
        words.extend([1105, 1, 2]);
        words.extend((0..VARIABLES).map(|_| self.value()));
        words
    }
}

fn parameters(opcode: i64) -> usize {
    [3, 3, 1, 1, 2, 2, 3, 3, 1][opcode as usize - 1]
}

/// The machines that must agree with the reference.
struct Race {
    reference: Reference,
    machines: Vec<Machine>,
    /// The step count at which the budget runs out.
    limit: u64,
}

impl Race {
    fn write(&mut self, address: u64, value: i64) {
        self.reference.memory.insert(address, value);
        self.machines.iter_mut().for_each(|machine| machine.write(address, value).unwrap());
    }

    fn input(&mut self, value: i64) {
        self.reference.inputs.push_back(value);
        self.machines.iter_mut().for_each(|machine| machine.input(value));
    }

    fn set_budget(&mut self, steps: u64) {
        self.limit = self.reference.steps + steps;
        self.machines.iter_mut().for_each(|machine| machine.set_budget(steps));
    }

    fn change_overflow(&mut self) {
        self.reference.wraps ^= true;
        let overflow = if self.reference.wraps { Overflow::Wrap } else { Overflow::Error };
        self.machines = self.machines.drain(..).map(|machine| machine.overflow(overflow)).collect();
    }

    /// Runs one instruction. The next run checks what it did.
    fn step(&mut self) {
        self.set_budget(1);
        let _ = self.reference.run(self.limit);
        for machine in &mut self.machines {
            let _ = machine.step();
            assert_eq!(machine.steps(), self.reference.steps);
        }
    }

    /// Runs all to the next event, and checks everything that can be seen.
    fn run(&mut self) -> Option<Event> {
        let reference = &mut self.reference;
        let expected = reference.run(self.limit);
        for machine in &mut self.machines {
            let outcome = machine.run().map_err(|fault| (fault.address, fault.kind));
            assert_eq!(outcome, expected.map_err(|kind| (reference.address, kind)));
            assert_eq!(
                (machine.address(), machine.base(), machine.steps(), machine.first_overflow()),
                (reference.address, reference.base, reference.steps, reference.first_overflow),
            );
            for address in reference.memory.keys().flat_map(|&at| [at, at + 1]) {
                assert_eq!(machine.read(address), reference.read(address), "cell {address}");
            }
        }
        expected.ok()
    }
}

/// Panics on the first difference, and gives the number of steps that were compared.
pub fn compare_tiers(choose: Choose<'_>, rounds: usize) -> u64 {
    let calm = [1, 6, 20, 60][choose(4)];
    let modes = [&[0, 1][..], &[2, 1], &[0, 1, 2], &[0, 0, 0, 1, 2]][choose(4)];
    let far = [0; 2].map(|_| [0, 0, 0, 3 << 20, 1 << 40][choose(5)]);
    let mut author = Author { choose, starts: Vec::new(), code: 0, far, calm, modes };
    let program = Program::from(author.program());
    let machine = |&engine| Machine::new(&program).engine(engine);
    let mut race = Race {
        reference: Reference::new(program.words()),
        machines: Engine::ALL.iter().map(machine).collect(),
        limit: 0,
    };
    if author.below(2) == 0 {
        race.change_overflow();
    }
    for _ in 0..rounds {
        let budget = author.pick(&[1, 63, 64, 65, 130, 300, 300, 2500]) + author.below(3) - 1;
        race.set_budget(budget as u64);
        // Several outputs come from one budget, since a new one makes a machine start afresh.
        let mut event = race.run();
        for _ in 0..author.below(16) {
            if let Some(Event::Output(_)) = event {
                event = race.run();
            }
        }
        match event {
            Some(Event::Output(_)) => {}
            Some(Event::NeedsInput) => {
                (0..=author.below(20)).for_each(|_| race.input(author.value()))
            }
            Some(Event::OutOfSteps) => match author.below(8) {
                0 => race.machines = race.machines.clone(),
                2 => race.change_overflow(),
                3 => race.step(),
                1 => race.write(author.below(author.code as usize) as u64, author.value()),
                _ => race.write(author.variable() as u64, author.value()),
            },
            Some(Event::Halted) | None => repair(&mut race, &mut author, program.words()),
        }
    }
    race.reference.steps
}

/// Puts back the program as it began, or overwrites the stuck instruction with a jump.
fn repair(race: &mut Race, author: &mut Author<'_>, words: &[i64]) {
    let stuck = race.reference.address;
    if stuck < author.code as u64 && author.below(4) != 0 {
        for (address, &word) in (0..).zip(words) {
            if race.reference.read(address) != word {
                race.write(address, word);
            }
        }
    } else {
        let jump = [1105, 1, author.start()];
        (stuck..).zip(jump).for_each(|(address, word)| race.write(address, word));
    }
}
