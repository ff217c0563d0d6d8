//! The code that runs operations.
//!
//! Each handler is compiled for one short pattern of kinds, and ends by calling the next handler.
//! An optimised build turns that call into a jump, with the machine's state in registers. Fuel
//! bounds the chain of calls, so an unoptimised build stays within its stack.
//!
//! A handler never raises a fault. If an operation meets anything unusual, it yields to the
//! stepper before it has had any effect that the program could see.
//!
//! This is the only unsafe code of the interpreter. It rests on what the recorder promises:
//!
//! 1. Every trace ends with an operation that never falls through, each operation's handler is
//!    for the kinds that start there, and each link leads to the start of a trace.
//! 2. An absolute operand is a scratch cell or a dense one. Dense memory never shrinks, and does
//!    not move while handlers run.
//!
//! Every address that the program computes is checked where it is used. Unsafe code is what lets
//! an operation reach its cells and the next handler with no bounds check: handlers are bound by
//! loads, and each check would add one.

use std::hint::cold_path;

use super::Core;
use super::op::{Action, Op, Pattern, Place, action_of, kind_in, places_of};
use crate::intcode::Overflow;
use crate::intcode::memory::Mark;

/// Traces run only while the base is within this of 0. Offsets and changes that are put off have
/// 32 bits, and fuel allows only thousands of them, so none of those sums can overflow.
const MAX_BASE: i64 = 1 << 62;

#[inline(always)]
pub(super) fn is_moderate(base: i64) -> bool {
    (-MAX_BASE..MAX_BASE).contains(&base)
}

/// Why the handlers returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// The state is up to date, and [`Core::output`] has the value. [`Core::fuel`] has the rest.
    Output,
    /// The state is up to date, at an address that may have no trace.
    Jumped,
    /// The exit [`Core::stopped_at`] was taken, and has no link or no fuel.
    Exited,
    /// The operation [`Core::stopped_at`] needs the stepper.
    Yielded,
}

/// Takes the fields of [`Registers`], one by one so that they travel in registers.
pub(super) type Handler = unsafe fn(*const Op, &mut Core, *mut i64, i64, i64, i64) -> Stop;

struct Registers<'a> {
    op: *const Op,
    core: &'a mut Core,
    /// Address 0 of dense memory.
    origin: *mut i64,
    base: i64,
    last: i64,
    /// The state's step count already includes this, and gets back what is left at the end.
    fuel: i64,
}

/// Where to go after an operation.
enum Flow {
    Next,
    Exit { link: i64 },
    Enter(*const Op),
    Return(Stop),
}

/// Runs the operations of one pattern, and goes on. `COPY` only tells equal handlers apart.
///
/// # Safety
///
/// `op` is an operation in the traces of `core`, and `PATTERN` has the kinds that start there.
/// `origin` is that of `core`'s memory, and `base` is moderate.
pub(super) unsafe fn handler<const PATTERN: Pattern, const COPY: i64>(
    op: *const Op,
    core: &mut Core,
    origin: *mut i64,
    base: i64,
    last: i64,
    fuel: i64,
) -> Stop {
    keep_apart::<COPY>();
    // SAFETY: the caller promises what `run` needs.
    unsafe { run::<PATTERN>(op, core, origin, base, last, fuel) }
}

/// Makes each copy of a handler different, so that the compiler does not fold them into one.
#[inline(always)]
fn keep_apart<const COPY: i64>() {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    // SAFETY: the assembly is only a comment.
    unsafe {
        if cfg!(target_os = "linux") {
            std::arch::asm!("/* {} */", const COPY, options(nomem, nostack, preserves_flags));
        } else {
            // Other systems' linkers fold equal machine code, so this costs one instruction.
            std::arch::asm!("/* {} */", in(reg) COPY, options(nomem, nostack, preserves_flags));
        }
    }
}

/// The body of a [`handler`], which is compiled once for all its copies.
#[inline(always)]
unsafe fn run<const PATTERN: Pattern>(
    op: *const Op,
    core: &mut Core,
    origin: *mut i64,
    base: i64,
    last: i64,
    fuel: i64,
) -> Stop {
    let mut r = Registers { op, core, origin, base, last, fuel };
    macro_rules! perform {
        ($($index:literal)*) => {$(
            if const { kind_in(PATTERN, $index) != 0 } {
                match r.perform::<PATTERN, $index>() {
                    Some(Flow::Next) => r.op = r.op.add(1),
                    Some(Flow::Exit { link }) => return r.exit(link),
                    Some(Flow::Enter(op)) => return Registers { op, ..r }.dispatch(),
                    Some(Flow::Return(stop)) => return stop,
                    None => return give_way(r.op, r.core, r.origin, r.base, r.last, r.fuel),
                }
            }
        )*};
    }
    // SAFETY: each operation is performed as its own kind. One that falls through is not the last
    // of its trace, by promise 1.
    unsafe {
        perform!(0 1 2 3 4 5 6 7);
        r.dispatch()
    }
}

/// Yields to the stepper. Hiding the result keeps this a tail call, so handlers need no frame.
#[cold]
#[inline(never)]
pub(super) fn give_way(
    op: *const Op,
    core: &mut Core,
    _: *mut i64,
    base: i64,
    _: i64,
    fuel: i64,
) -> Stop {
    core.stop_at(op, base, fuel);
    std::hint::black_box(Stop::Yielded)
}

/// Returns from an exit whose cost has been taken from `fuel`, though it could not be paid.
#[cold]
#[inline(never)]
fn leave(op: *const Op, core: &mut Core, _: *mut i64, base: i64, _: i64, fuel: i64) -> Stop {
    core.stop_at(op, base, fuel + core.traces.ops[core.traces.index(op)].b_cost.get().1);
    std::hint::black_box(Stop::Exited)
}

// Every unsafe method needs the fields to be as `handler` needs its arguments, and the places
// that it is given to be those of the current operation.
impl Registers<'_> {
    #[inline(always)]
    unsafe fn dispatch(self) -> Stop {
        let Self { op, core, origin, base, last, fuel } = self;
        // SAFETY: an operation's handler is the one for it, by promise 1.
        unsafe { ((*op).handler)(op, core, origin, base, last, fuel) }
    }

    #[inline(always)]
    unsafe fn exit(self, link: i64) -> Stop {
        // SAFETY: `op` points to an operation.
        let (shift, cost) = unsafe { (*self.op).b_cost.get() };
        let fuel = self.fuel - cost;
        if fuel < 0 {
            return leave(self.op, self.core, self.origin, self.base, self.last, fuel);
        }
        let base = self.base + shift;
        // SAFETY: no fuel pays for an unlinked exit, so this is a link, by promise 1.
        unsafe { Self { op: self.op.byte_offset(link as isize), base, fuel, ..self }.dispatch() }
    }

    /// Runs one operation, or gives `None` to yield.
    #[inline(always)]
    unsafe fn perform<const PATTERN: Pattern, const INDEX: usize>(&mut self) -> Option<Flow> {
        let [at_a, at_b, at_d] = const { places_of(kind_in(PATTERN, INDEX)) };
        // SAFETY: `op` points to an operation.
        let op = unsafe { &*self.op };
        let (offset_a, offset_d) = op.a_d.get();
        // SAFETY: these are the operation's own places and offsets.
        let a = unsafe { self.read(at_a, offset_a, op)? };
        // SAFETY: as for `a`. Only the actions with two sources call this.
        let b = || unsafe { self.read(at_b, op.b_cost.get().0, op) };
        let exit_if = |taken| Some(if taken { Flow::Exit { link: offset_d } } else { Flow::Next });
        let value = match const { action_of(kind_in(PATTERN, INDEX)) } {
            Action::Set | Action::Move => a,
            Action::Add => a.checked_add(b()?)?,
            Action::Multiply => self.multiply(a, b()?)?,
            Action::Less => (a < b()?).into(),
            Action::Greater => (a > b()?).into(),
            Action::Equal => (a == b()?).into(),
            Action::Load => self.load(self.address(a, at_b, op)?)?,
            Action::Input => self.core.state.inputs.peek()?,
            Action::Store => {
                return self.store(self.address(a, at_b, op)?, self.last).and(Some(Flow::Next));
            }
            Action::Rebase => return self.rebase(a),
            Action::Output => return Some(self.output(a, offset_d, op)),
            Action::ExitIfZero => return exit_if(a == 0),
            Action::ExitIfSet => return exit_if(a != 0),
            Action::ExitIfChanged => return exit_if(a != op.constant),
            Action::Exit => return exit_if(true),
            Action::Jump => return self.jump(a, op),
            Action::Yield | Action::Nothing => return None,
        };
        match at_d {
            // SAFETY: the cell is in memory, by promise 2.
            Place::Absolute => unsafe { self.origin.offset(offset_d as isize).write(value) },
            _ => self.store_in_frame(self.base + offset_d, value)?,
        }
        if const { matches!(action_of(kind_in(PATTERN, INDEX)), Action::Input) } {
            self.core.state.inputs.pop();
        }
        self.last = value;
        Some(Flow::Next)
    }

    #[inline(always)]
    unsafe fn read(&self, place: Place, offset: i64, op: &Op) -> Option<i64> {
        match place {
            Place::Last => Some(self.last),
            // SAFETY: the cell is in memory, by promise 2.
            Place::Absolute => Some(unsafe { self.origin.offset(offset as isize).read() }),
            Place::Relative => self.load_dense(self.base + offset),
            Place::Constant => Some(op.constant),
        }
    }

    #[inline(always)]
    fn is_dense(&self, address: i64) -> bool {
        (address as u64) < self.core.state.memory.len() as u64
    }

    #[inline(always)]
    fn load_dense(&self, address: i64) -> Option<i64> {
        // SAFETY: there is a cell for each dense address.
        self.is_dense(address).then(|| unsafe { self.origin.add(address as usize).read() })
    }

    #[inline(always)]
    fn load(&self, address: i64) -> Option<i64> {
        self.load_dense(address).or_else(|| {
            cold_path();
            (address >= 0 && !self.core.state.memory.has_far_cells()).then_some(0)
        })
    }

    #[inline(always)]
    fn store(&mut self, address: i64, value: i64) -> Option<()> {
        let mark = self.core.state.memory.mark(address as u64)?;
        // SAFETY: there is a cell for each mark.
        (mark <= Mark::Dirty).then(|| unsafe { self.origin.add(address as usize).write(value) })
    }

    /// A stack is nearly always past the program, where there is no need to read a mark.
    #[inline(always)]
    fn store_in_frame(&mut self, address: i64, value: i64) -> Option<()> {
        if self.is_dense(address) && address as usize >= self.core.state.memory.open_from() {
            // SAFETY: there is a cell for each dense address.
            unsafe { self.origin.add(address as usize).write(value) };
            return Some(());
        }
        cold_path();
        self.store(address, value)
    }

    /// The address that a patched parameter stands for.
    #[inline(always)]
    fn address(&self, parameter: i64, mode: Place, op: &Op) -> Option<i64> {
        match mode {
            Place::Relative => parameter.checked_add(self.base + op.b_cost.get().0),
            _ => Some(parameter),
        }
    }

    /// Hashes wrap on nearly every product, and only the first needs the stepper.
    #[inline(always)]
    fn multiply(&self, a: i64, b: i64) -> Option<i64> {
        let (product, wrapped) = a.overflowing_mul(b);
        if wrapped {
            cold_path();
            let state = &self.core.state;
            state.first_overflow.filter(|_| state.overflow == Overflow::Wrap)?;
        }
        Some(product)
    }

    #[inline(always)]
    fn rebase(&mut self, change: i64) -> Option<Flow> {
        self.base = self.base.checked_add(change).filter(|&base| is_moderate(base))?;
        Some(Flow::Next)
    }

    #[inline(always)]
    fn output(&mut self, value: i64, next: i64, op: &Op) -> Flow {
        self.core.output = value;
        let (shift, cost) = op.b_cost.get();
        self.core.state.address = next as u64;
        self.core.state.base = self.base + shift;
        self.core.fuel = self.fuel - cost;
        Flow::Return(Stop::Output)
    }

    #[inline(always)]
    fn jump(&mut self, target: i64, op: &Op) -> Option<Flow> {
        let target = u64::try_from(target).ok()?;
        let (shift, cost) = op.b_cost.get();
        self.base += shift;
        self.fuel -= cost;
        if let Some(first) = self.core.traces.entry(target).filter(|_| self.fuel >= 0) {
            return Some(Flow::Enter(self.core.traces.op(first)));
        }
        self.core.state.address = target;
        self.core.settle(self.base, self.fuel);
        Some(Flow::Return(Stop::Jumped))
    }
}
