//! Five machines in a ring, each feeding the next, as in 2019 day 7.
//!
//! Run it with `cargo run --example feedback_loop`.

use std::error::Error;

use leastway::intcode::{Event, Machine, Program};

/// Reads a phase. Then, three times over, reads a signal and writes `2 * signal + phase`.
const AMPLIFIER: &str = "3,22,3,23,1002,23,2,23,1,22,23,23,4,23,1001,24,-1,24,1005,24,2,99,0,0,3";

/// Passes a signal round the ring until a machine halts, and gives its last value.
fn amplify(program: &Program, phases: &[i64]) -> Result<i64, Box<dyn Error>> {
    let mut ring = vec![Machine::new(program); phases.len()];
    ring.iter_mut().zip(phases).for_each(|(machine, &phase)| machine.input(phase));
    let mut signal = 0;
    loop {
        for machine in &mut ring {
            machine.input(signal);
            match machine.run()? {
                Event::Output(value) => signal = value,
                Event::Halted => return Ok(signal),
                event => return Err(format!("the ring is stuck: {event:?}").into()),
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let phases = [9, 8, 7, 6, 5];
    let signal = amplify(&Program::parse(AMPLIFIER)?, &phases)?;
    assert_eq!(signal, phases.repeat(3).iter().fold(0, |signal, phase| 2 * signal + phase));
    println!("{signal}");
    Ok(())
}
