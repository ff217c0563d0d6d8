//! The code that runs operations. The parent module has the rules that make it safe.
//!
//! A handler never raises a fault. If an operation meets anything unusual, it yields to the
//! stepper before it has had any effect that the program could see.

use std::hint::{black_box, cold_path};

use crate::intcode::memory::Region;
use crate::intcode::stepper::{Overflow, State};
use crate::intcode::trace::op::{Action, Kind, Location, Op, action_of, locations_of};

/// An operation, ready to run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Compiled {
    /// Runs this operation, and perhaps the next few with it.
    pub(super) handler: Handler,
    pub(super) op: Op,
}

/// All that handlers use and do not keep in registers.
#[derive(Clone, Debug)]
pub(super) struct Context {
    pub(super) state: State,
    /// All traces, end to end.
    pub(super) code: Vec<Compiled>,
    /// For each address, the index of the trace that starts there, or `u32::MAX`.
    pub(super) entries: Vec<u32>,
    /// The step count at which the fuel runs out.
    pub(super) deadline: u64,
    /// The cells that relative operands can read and write with one test.
    pub(super) frame: Region,
    /// What goes with a [`Stop`].
    pub(super) output: i64,
    pub(super) stopped_at: usize,
}

/// Why the handlers returned. They always bring the base up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(in crate::intcode::trace) enum Stop {
    /// The program wrote a value, and its state is up to date.
    Output,
    /// The state is up to date, at an address that has no trace, or with no fuel.
    Jumped,
    /// An exit has no link or no fuel. Its site has the address, and steps that are still to add.
    Exited,
    /// An operation needs the stepper. Its site has the same.
    Yielded,
}

/// Takes the fields of [`Registers`], one by one so that they travel in registers.
pub(super) type Handler = unsafe fn(*const Compiled, &mut Context, *mut i64, i64, i64, i64) -> Stop;

struct Registers<'a> {
    at: *const Compiled,
    context: &'a mut Context,
    /// Slot 0 of memory.
    cells: *mut i64,
    /// The base less the start of the frame, which may wrap.
    base: i64,
    last: i64,
    /// The steps from the start of this trace to the deadline.
    fuel: i64,
}

/// Where to go after an operation.
enum Flow {
    Next,
    Exit,
    Enter(*const Compiled),
    Return(Stop),
}

/// Traces run only while the base is 2³⁴ away from overflow. Offsets have 32 bits, and one supply
/// of fuel allows 2¹⁵ shifts of 2¹⁵, so no sum of them with the base can overflow.
#[inline(always)]
pub(super) fn has_margin(base: i64) -> bool {
    ((i64::MIN >> 34) + 1..i64::MAX >> 34).contains(&(base >> 34))
}

/// Runs operations of up to six kinds, and goes on. `COPY` only tells equal handlers apart.
///
/// # Safety
///
/// `at` points into `context.code`, at operations of these kinds. `cells` is the start of the
/// context's memory, and the three rules hold.
#[rustfmt::skip]
pub(super) unsafe fn handler<
    const A: Kind, const B: Kind, const C: Kind, const D: Kind, const E: Kind, const F: Kind,
    const COPY: i64,
>(at: *const Compiled, context: &mut Context, cells: *mut i64, base: i64, last: i64, fuel: i64) -> Stop {
    keep_apart::<COPY>();
    // SAFETY: the caller promises what `run` needs.
    unsafe { Registers { at, context, cells, base, last, fuel }.run::<A, B, C, D, E, F>() }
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

/// Stops at an operation that yields, or at an exit whose cost was taken from too little fuel.
/// Hiding the result keeps the call to this a jump, so that handlers need no stack frame.
#[cold]
#[inline(never)]
pub(super) fn stop<const EXITS: bool>(
    at: *const Compiled,
    context: &mut Context,
    _: *mut i64,
    base: i64,
    _: i64,
    fuel: i64,
) -> Stop {
    context.stopped_at = (at.addr() - context.code.as_ptr().addr()) / size_of::<Compiled>();
    let Op { shift, cost, .. } = context.code[context.stopped_at].op;
    context.put_back(
        base.wrapping_add(shift.into()),
        if EXITS { fuel + i64::from(cost) } else { fuel },
    );
    black_box(if EXITS { Stop::Exited } else { Stop::Yielded })
}

impl Context {
    /// The index of the trace that starts at an address.
    #[inline(always)]
    pub(super) fn entry(&self, address: u64) -> Option<usize> {
        let index = *self.entries.get(usize::try_from(address).ok()?)? as usize;
        (index < self.code.len()).then_some(index)
    }

    /// Moves what the registers held back into the state. The last trace may overdraw the fuel.
    #[inline(always)]
    fn put_back(&mut self, base: i64, fuel: i64) {
        self.state.base = base.wrapping_add_unsigned(self.frame.start);
        self.state.steps = self.deadline.wrapping_sub(fuel as u64);
    }
}

// Every unsafe method needs the fields to be as `handler` needs its arguments.
impl Registers<'_> {
    /// The body of a [`handler`], which is compiled once for all its copies.
    #[inline(always)]
    #[rustfmt::skip]
    unsafe fn run<
        const A: Kind, const B: Kind, const C: Kind, const D: Kind, const E: Kind, const F: Kind,
    >(mut self) -> Stop {
        macro_rules! perform_each {
            ($($kind:ident)*) => {$(
                if const { $kind != 0 } {
                    match self.perform::<$kind>() {
                        Some(Flow::Next) => self.at = self.at.add(1),
                        Some(Flow::Exit) => return self.exit(),
                        Some(Flow::Enter(at)) => return Self { at, ..self }.dispatch(),
                        Some(Flow::Return(stop)) => return stop,
                        None => return self.call(stop::<false>),
                    }
                }
            )*};
        }
        // SAFETY: each operation is performed as its own kind. One that falls through is not the
        // last, by rule 2.
        unsafe {
            perform_each!(A B C D E F);
            self.dispatch()
        }
    }

    #[inline(always)]
    unsafe fn call(self, handler: Handler) -> Stop {
        // SAFETY: the caller gives a handler for the current operation.
        unsafe { handler(self.at, self.context, self.cells, self.base, self.last, self.fuel) }
    }

    #[inline(always)]
    unsafe fn dispatch(self) -> Stop {
        // SAFETY: `at` points to an operation, which has its own handler by rule 1.
        unsafe {
            let handler = (*self.at).handler;
            self.call(handler)
        }
    }

    #[inline(always)]
    unsafe fn exit(mut self) -> Stop {
        // SAFETY: `at` points to an operation, and its link leads to one by rule 2.
        unsafe {
            let op = &(*self.at).op;
            self.fuel -= i64::from(op.cost);
            if self.fuel < 0 {
                return self.call(stop::<true>);
            }
            self.base = self.base.wrapping_add(op.shift.into());
            Self { at: self.at.byte_offset(op.link as isize), ..self }.dispatch()
        }
    }

    /// Runs one operation, or gives `None` to yield.
    #[inline(always)]
    unsafe fn perform<const KIND: Kind>(&mut self) -> Option<Flow> {
        let [in_a, in_b, in_d] = const { locations_of(KIND) };
        // SAFETY: `at` points to an operation.
        let op = unsafe { &(*self.at).op };
        let (a, d) = op.a_and_d.get();
        // SAFETY: these are the operation's own locations and numbers.
        let (a, b) = unsafe { (self.read(in_a, a, op)?, self.read(in_b, op.b, op)?) };
        let exit_if = |taken| Some(if taken { Flow::Exit } else { Flow::Next });
        let value = match const { action_of(KIND) } {
            Action::Move => a,
            Action::Add => a.checked_add(b)?,
            Action::Multiply => self.multiply(a, b)?,
            Action::Less => (a < b).into(),
            Action::Greater => (a > b).into(),
            Action::Equal => (a == b).into(),
            Action::Load => self.load(a)?,
            Action::LoadRelative => self.load(self.true_base().checked_add(b)?.checked_add(a)?)?,
            Action::Input => self.context.state.inputs.peek()?,
            Action::Store => return self.store(a, self.last).and(Some(Flow::Next)),
            Action::StoreRelative => {
                return self
                    .store(self.true_base().checked_add(b)?.checked_add(a)?, self.last)
                    .and(Some(Flow::Next));
            }
            Action::Rebase => return self.rebase(a),
            Action::Output => return Some(self.output(a, b, op)),
            Action::ExitIfZero => return exit_if(a == 0),
            Action::ExitIfSet => return exit_if(a != 0),
            Action::ExitIfChanged => return exit_if(a != b),
            Action::Exit => return exit_if(true),
            Action::Jump => return self.jump(a, op),
            Action::Yield => return None,
        };
        match in_d {
            // SAFETY: the slot exists, by rule 3.
            Location::Absolute => unsafe { self.cells.offset(d as isize).write(value) },
            _ => match self.in_frame(d) {
                // SAFETY: the cell exists, by rule 3.
                Some(cell) => unsafe { cell.write(value) },
                None => self.store(self.true_base() + d, value)?,
            },
        }
        if const { matches!(action_of(KIND), Action::Input) } {
            self.context.state.inputs.pop();
        }
        self.last = value;
        Some(Flow::Next)
    }

    #[inline(always)]
    unsafe fn read(&self, location: Location, number: i64, op: &Op) -> Option<i64> {
        match location {
            Location::Last => Some(self.last),
            Location::Constant => Some(op.b),
            Location::Unused => Some(0),
            // SAFETY: the slot exists, by rule 3.
            Location::Absolute => Some(unsafe { self.cells.add(number as usize).read() }),
            Location::Relative => match self.in_frame(number) {
                // SAFETY: the cell exists, by rule 3.
                Some(cell) => Some(unsafe { cell.read() }),
                None => self.load(self.true_base() + number),
            },
        }
    }

    #[inline(always)]
    fn in_frame(&self, offset: i64) -> Option<*mut i64> {
        let (index, frame) = (self.base.wrapping_add(offset) as u64, &self.context.frame);
        if index >= frame.len as u64 {
            cold_path();
            return None;
        }
        Some(self.cells.wrapping_add(frame.slot).wrapping_add(index as usize))
    }

    #[inline(always)]
    fn true_base(&self) -> i64 {
        self.base.wrapping_add_unsigned(self.context.frame.start)
    }

    #[inline(always)]
    fn load(&self, address: i64) -> Option<i64> {
        let memory = &self.context.state.memory;
        match memory.dense_slot(address as u64) {
            // SAFETY: the slot is checked here.
            Some(slot) => (slot < memory.cells.len()).then(|| unsafe { *self.cells.add(slot) }),
            None => (address >= 0 && !memory.has_scattered_cells()).then_some(0),
        }
    }

    #[inline(always)]
    fn store(&mut self, address: i64, value: i64) -> Option<()> {
        let memory = &self.context.state.memory;
        let slot = memory.dense_slot(address as u64)?;
        (slot < memory.cells.len() && memory.is_writable(slot)).then_some(())?;
        // SAFETY: the slot has just been checked.
        unsafe { self.cells.add(slot).write(value) };
        Some(())
    }

    /// Hashes wrap on nearly every product, and only the first needs the stepper.
    #[inline(always)]
    fn multiply(&self, a: i64, b: i64) -> Option<i64> {
        let (product, wrapped) = a.overflowing_mul(b);
        if wrapped {
            cold_path();
            let state = &self.context.state;
            state.first_overflow.filter(|_| state.overflow == Overflow::Wrap)?;
        }
        Some(product)
    }

    #[inline(always)]
    fn rebase(&mut self, change: i64) -> Option<Flow> {
        self.true_base().checked_add(change).filter(|&base| has_margin(base))?;
        self.base = self.base.wrapping_add(change);
        Some(Flow::Next)
    }

    #[inline(always)]
    fn output(&mut self, value: i64, next: i64, op: &Op) -> Flow {
        (self.context.output, self.context.state.address) = (value, next as u64);
        self.context
            .put_back(self.base.wrapping_add(op.shift.into()), self.fuel - i64::from(op.cost));
        Flow::Return(Stop::Output)
    }

    #[inline(always)]
    fn jump(&mut self, target: i64, op: &Op) -> Option<Flow> {
        let target = u64::try_from(target).ok()?;
        self.base = self.base.wrapping_add(op.shift.into());
        self.fuel -= i64::from(op.cost);
        if let Some(first) = self.context.entry(target).filter(|_| self.fuel >= 0) {
            return Some(Flow::Enter(self.context.code.as_ptr().wrapping_add(first)));
        }
        self.context.state.address = target;
        self.context.put_back(self.base, self.fuel);
        Some(Flow::Return(Stop::Jumped))
    }
}
