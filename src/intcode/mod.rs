//! Intcode, the machine language of Advent of Code 2019: a parser, an interpreter and a
//! disassembler.
//!
//! A [`Machine`] runs a [`Program`] until it has something to say, and says it as an [`Event`].
//!
//! ```
//! use leastway::intcode::{Event, Machine, Program};
//!
//! // Reads a number, writes its double, and halts.
//! let program = Program::parse("3,9,1002,9,2,9,4,9,99,0")?;
//! let mut machine = Machine::new(&program);
//! assert_eq!(machine.run()?, Event::NeedsInput);
//!
//! let mut twin = machine.clone();
//! machine.input(21);
//! twin.input(500);
//! assert_eq!(machine.run()?, Event::Output(42));
//! assert_eq!(twin.run()?, Event::Output(1000));
//! assert_eq!(machine.run()?, Event::Halted);
//! assert_eq!((machine.read(9), machine.steps()), (42, 3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The interpreter has two tiers. A plain stepper defines what a program means and raises every
//! fault. Code that runs often is decoded once into traces, which leave anything unusual to the
//! stepper. No program can tell the two apart, however it rewrites itself.

mod disassemble;
mod fault;
mod history;
mod instruction;
mod machine;
mod memory;
mod parse;
mod program;
mod stepper;
mod trace;

pub use fault::{Fault, FaultKind};
pub(crate) use history::Block;
pub use machine::{Engine, Event, Machine, Overflow};
pub use program::Program;
