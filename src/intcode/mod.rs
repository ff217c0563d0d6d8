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

// | File | Job |
// | --- | --- |
// | `program`, `parse`, `disassemble` | A program's words, from text and back to a listing. |
// | `machine`, `instruction` | The public face of all that follows. |
// | `decode`, `stepper`, `fault` | What an instruction means, and how it can fail. |
// | `memory`, `layout` | The cells, and where each is kept. |
// | `history`, `snapshots` | Going back to an earlier moment, for the explorers. |
// | `trace/` | The fast tier. `trace/threaded/` has all the unsafe code, and why it is sound. |
//
// | Term | Meaning |
// | --- | --- |
// | step | One instruction that completes. |
// | address, slot | Where a cell is for the program, and where it is in the vector of memory. |
// | trace | One path through the program, decoded into operations. |
// | exit, link | A place where a trace may be left, and the way from it straight to another. |
// | assume, guess | To take a cell for a constant until it is written, or to check it each time. |
// | yield | To leave a trace before an instruction, so that the stepper runs it. |
// | kind, pattern, handler | What an operation does, a row of kinds, and the function for that row. |
// | region, frame | Cells in a row, and the region that traces expect relative operands in. |
// | fuel, meter | The steps that traces may still run before they return, and their count of those. |
// | command | An input from 1 to 4 that the explorers give, with a trace of its own. |

mod decode;
mod disassemble;
mod fault;
mod history;
mod instruction;
mod layout;
mod machine;
mod memory;
mod parse;
mod program;
mod snapshots;
mod stepper;
mod trace;

pub use fault::{Fault, FaultKind};
pub use instruction::Instruction;
pub use machine::{Engine, Machine};
pub(crate) use parse::is_instruction;
pub use program::Program;
pub(crate) use snapshots::Snapshots;
pub use stepper::{Event, Overflow};
pub(crate) use trace::Pending;
