//! What the Intcode and Oxygen tests, benchmarks and fuzzer share.

#![allow(dead_code, reason = "each user takes a part of this module")]

pub mod assembler;
pub mod differential;
pub mod mazes;
pub mod programs;
pub mod reference;
