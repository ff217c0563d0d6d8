//! Lists a program as instructions and data, without running it.
//!
//! Code is what can be reached from address 0 by falling through and by constant jumps. Calls and
//! jump tables hide the rest, so a second pass takes any long enough run of valid instructions for
//! code too. Every word is listed exactly once, so a wrong guess loses nothing.

use std::fmt;

use super::decode::{Decoded, Mode, Opcode};

/// A run of this many valid instructions is code, even if nothing is known to lead there.
const CONVINCING_RUN: usize = 6;
const DATA_PER_LINE: usize = 10;
const PATCHED_OPCODE: &str = "  ; opcode patched";
/// The width of the column of raw words, which holds most instructions.
const WORDS_WIDTH: usize = 22;

/// What is known about one word.
#[derive(Clone, Copy, Default)]
struct Role {
    /// It is part of an instruction.
    is_code: bool,
    is_start: bool,
    /// Code leads here, be this an instruction or not.
    is_reached: bool,
    /// A jump leads here, or may.
    is_target: bool,
    /// An instruction writes it by its address.
    is_written: bool,
}

/// An instruction at its place in a program.
#[derive(Clone, Copy)]
struct Located<'a> {
    address: usize,
    instruction: Decoded,
    parameters: &'a [i64],
}

impl Located<'_> {
    fn next(&self) -> usize {
        self.address + self.instruction.size()
    }

    fn is_jump(&self) -> bool {
        matches!(self.instruction.opcode, Opcode::JumpIfTrue | Opcode::JumpIfFalse)
    }

    fn in_mode(&self, mode: Mode, index: usize) -> Option<i64> {
        (self.instruction.modes[index] == mode).then(|| self.parameters[index])
    }

    fn target(&self) -> Option<usize> {
        self.is_jump().then(|| self.in_mode(Mode::Immediate, 1))??.try_into().ok()
    }

    fn destination(&self) -> Option<usize> {
        let writes = self.instruction.opcode.writes();
        writes.then(|| self.in_mode(Mode::Position, self.parameters.len() - 1))??.try_into().ok()
    }
}

pub(super) struct Listing<'a> {
    words: &'a [i64],
    roles: Vec<Role>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(words: &'a [i64]) -> Self {
        let mut listing = Self { words, roles: vec![Role::default(); words.len()] };
        listing.follow(0);
        for address in 0..words.len() {
            if listing.looks_like_code(address) {
                listing.roles[address].is_target = true;
                listing.follow(address);
            }
        }
        listing
    }

    fn at(&self, address: usize) -> Option<Located<'a>> {
        let instruction = Decoded::new(*self.words.get(address)?).ok()?;
        let parameters = self.words.get(address + 1..address + instruction.size())?;
        Some(Located { address, instruction, parameters })
    }

    /// The instruction at an address, if it overlaps none that is known.
    fn unclaimed(&self, address: usize) -> Option<Located<'a>> {
        self.at(address)
            .filter(|at| self.roles[address..at.next()].iter().all(|role| !role.is_code))
    }

    fn falls_through(&self, at: &Located<'_>) -> bool {
        let condition = at.is_jump().then(|| at.in_mode(Mode::Immediate, 0)).flatten();
        match condition.filter(|_| !self.roles[at.address + 1].is_written) {
            Some(value) => (value != 0) != (at.instruction.opcode == Opcode::JumpIfTrue),
            None => at.instruction.opcode != Opcode::Halt,
        }
    }

    /// Marks all that can be reached from an address as code.
    fn follow(&mut self, address: usize) {
        let mut pending = vec![address];
        while let Some(address) = pending.pop() {
            if let Some(role) = self.roles.get_mut(address) {
                role.is_reached = true;
            }
            let Some(at) = self.unclaimed(address) else { continue };
            self.roles[address..at.next()].iter_mut().for_each(|role| role.is_code = true);
            self.roles[address].is_start = true;
            if let Some(role) = at.destination().and_then(|cell| self.roles.get_mut(cell)) {
                role.is_written = true;
            }
            if let Some(target) = at.target().filter(|&target| target < self.words.len()) {
                self.roles[target].is_target = true;
                pending.push(target);
            }
            pending.extend(self.falls_through(&at).then(|| at.next()));
        }
    }

    /// Whether valid instructions run from here to a jump, a halt or known code, or for long
    /// enough. Small numbers in a table often pass for opcodes, but seldom have mode digits.
    fn looks_like_code(&self, mut address: usize) -> bool {
        let mut has_modes = false;
        for _ in 0..CONVINCING_RUN {
            let Some(at) = self.unclaimed(address) else {
                return has_modes && self.roles.get(address).is_some_and(|role| role.is_start);
            };
            let is_inside = |target| target < self.words.len();
            let is_negative =
                |index| at.in_mode(Mode::Position, index).is_some_and(|cell| cell < -1);
            if !at.target().is_none_or(is_inside) || (0..at.parameters.len()).any(is_negative) {
                return false;
            }
            has_modes |= self.words[address] >= 100;
            if !self.falls_through(&at) {
                return has_modes || self.follows_call(address);
            }
            address = at.next();
        }
        has_modes
    }

    /// Whether code ends a few words before this address, as it does at a return from a call.
    fn follows_call(&self, address: usize) -> bool {
        self.roles[address.saturating_sub(3)..address].iter().any(|role| role.is_code)
    }

    /// Whether a word that is no instruction yet is written, and then run.
    fn will_be_code(&self, address: usize) -> bool {
        self.roles[address].is_reached && self.roles[address].is_written
    }

    fn has_label(&self, address: usize) -> bool {
        self.roles
            .get(address)
            .is_some_and(|role| role.is_target && (role.is_start || !role.is_code))
    }

    fn write_instruction(&self, f: &mut fmt::Formatter<'_>, at: &Located<'_>) -> fmt::Result {
        let mnemonic = at.instruction.opcode.mnemonic();
        write!(f, "{mnemonic:width$}", width = if at.parameters.is_empty() { 0 } else { 5 })?;
        for (index, (value, mode)) in at.parameters.iter().zip(at.instruction.modes).enumerate() {
            f.write_str(if index == 0 { " " } else { ", " })?;
            let is_label = index == 1 && at.target().is_some_and(|target| self.has_label(target));
            if is_label { write!(f, "L{value}") } else { write!(f, "{}", mode.show(*value)) }?;
        }
        let is_patched = self.roles[at.address].is_written;
        f.write_str(if is_patched { PATCHED_OPCODE } else { "" })?;
        let patched = (at.address + 1..at.next()).filter(|&cell| self.roles[cell].is_written);
        for (count, cell) in patched.enumerate() {
            write!(f, "{} {cell}", if count == 0 { "  ; patched at" } else { "," })?;
        }
        Ok(())
    }

    /// Writes one line of data, and gives the address after it.
    fn write_data(&self, f: &mut fmt::Formatter<'_>, start: usize) -> Result<usize, fmt::Error> {
        write!(f, "data  {}", self.words[start])?;
        if self.will_be_code(start) {
            return f.write_str(PATCHED_OPCODE).map(|()| start + 1);
        }
        let last = self.words.len().min(start + DATA_PER_LINE);
        let ends_line =
            |&at: &usize| self.roles[at].is_start || self.has_label(at) || self.will_be_code(at);
        let end = (start + 1..last).find(ends_line).unwrap_or(last);
        self.words[start + 1..end].iter().try_for_each(|word| write!(f, ", {word}"))?;
        Ok(end)
    }
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.words.len().max(1).ilog10() as usize + 3;
        let mut address = 0;
        while address < self.words.len() {
            if self.has_label(address) {
                writeln!(f, "L{address}:")?;
            }
            write!(f, "{address:width$}  ")?;
            let at = self.at(address).filter(|_| self.roles[address].is_start);
            if f.alternate() {
                // A line of data shows its words anyway.
                let words = &self.words[address..at.map_or(address, |at| at.next())];
                let words = Vec::from_iter(words.iter().map(i64::to_string)).join(",");
                write!(f, "{words:WORDS_WIDTH$}  ")?;
            }
            address = match at {
                Some(at) => self.write_instruction(f, &at).map(|()| at.next())?,
                None => self.write_data(f, address)?,
            };
            writeln!(f)?;
        }
        Ok(())
    }
}
