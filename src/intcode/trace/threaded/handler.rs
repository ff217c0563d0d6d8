//! The code that runs operations. The parent module has the rules that make it safe.
//!
//! A handler never raises a fault. If an operation meets anything unusual, it yields to the
//! stepper before it has had any effect that the program could see.

#[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
use std::arch::asm;
use std::hint::{black_box, cold_path};

use crate::intcode::layout::{LOW_SLOT, Region};
use crate::intcode::stepper::State;
use crate::intcode::trace::op::{Action, Kind, Location, Op, action_of, locations_of};

/// A `match` on a constant, whose other arms never reach the optimiser. With a plain one, the
/// handlers are half of all the code that it gets from this crate.
macro_rules! match_const {
    ($value:expr; $($pattern:pat => $arm:expr,)*) => {
        $(if const { matches!($value, $pattern) } { $arm } else)* { unreachable!() }
    };
}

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
    /// The cells that relative operands can use.
    pub(super) frame: Region,
    /// The cells in the low region.
    pub(super) low_len: usize,
    /// The step count, less the meter.
    pub(super) steps_at_zero: u64,
    /// What goes with a [`Stop`].
    pub(super) output: i64,
    pub(super) stopped_at: usize,
}

/// Why the handlers returned. They always bring the base up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Stop {
    /// The program wrote a value, and its state is up to date.
    Output,
    /// The state is up to date, at an address that has no trace, or with no fuel or stack.
    Jumped,
    /// An exit has no link, fuel or stack. Its site has the address, and the steps still to add.
    Exited,
    /// An operation needs the stepper. Its site has the same.
    Yielded,
}

struct Registers<'a> {
    at: *const Compiled,
    context: &'a mut Context,
    /// The first cell of the frame. Absolute operands are counted from it too.
    cells: *mut i64,
    /// The base less the start of the frame, which may wrap.
    base: i64,
    last: i64,
    /// It has risen by the steps before this trace.
    meter: i64,
}

/// Where to go after an operation.
enum Flow {
    Next,
    Leave,
}

/// Traces run only while the base is 2³⁴ away from overflow. Offsets have 32 bits, and one supply
/// of fuel allows under 2¹⁵ shifts of 2¹⁵, so no sum of them with the base can overflow.
#[inline(always)]
pub(super) fn has_margin(base: i64) -> bool {
    ((i64::MIN >> 34) + 1..i64::MAX >> 34).contains(&(base >> 34))
}

/// Defines all that depends on the calling convention.
macro_rules! with_convention {
    ($abi:literal) => {
        /// Takes the fields of [`Registers`], one by one so that they travel in registers.
        pub(super) type Handler =
            unsafe extern $abi fn(*const Compiled, &mut Context, *mut i64, i64, i64, i64) -> Stop;

        /// Runs operations of up to six kinds, and goes on. `COPY` only tells equal handlers apart.
        ///
        /// # Safety
        ///
        /// `at` points into `context.code`, at operations of these kinds. `cells` is the start of
        /// the context's frame, and the three rules hold.
        pub(super) unsafe extern $abi fn handler<
            const A: Kind, const B: Kind, const C: Kind, const D: Kind, const E: Kind, const F: Kind,
            const COPY: i64,
        >(
            at: *const Compiled, context: &mut Context, cells: *mut i64, base: i64, last: i64, meter: i64,
        ) -> Stop {
            keep_apart::<COPY>();
            // SAFETY: the caller promises what `run` needs.
            unsafe { Registers { at, context, cells, base, last, meter }.run::<A, B, C, D, E, F>() }
        }

        /// Stops at an operation that yields, or at an exit whose cost has been put on the meter.
        /// Hiding the result keeps the call to this a jump, so that handlers need no stack frame.
        #[cold]
        #[inline(never)]
        pub(super) extern $abi fn stop<const EXITS: bool>(
            at: *const Compiled, context: &mut Context, _: *mut i64, base: i64, _: i64, meter: i64,
        ) -> Stop {
            context.stopped_at = (at.addr() - context.code.as_ptr().addr()) / size_of::<Compiled>();
            let op = context.code[context.stopped_at].op;
            let refund = if EXITS { op.leave.cost().into() } else { 0 };
            context.put_back(base.wrapping_add(op.leave.shift().into()), meter - refund);
            black_box(if EXITS { Stop::Exited } else { Stop::Yielded })
        }
    };
}

// Windows' own convention has only four arguments in registers, which would make each jump a call.
#[cfg(target_arch = "x86_64")]
with_convention!("sysv64");
#[cfg(not(target_arch = "x86_64"))]
with_convention!("Rust");

/// About where the stack ends. It grows downwards on every target of Rust.
#[inline(always)]
pub(super) fn stack_pointer() -> i64 {
    let pointer: usize;
    // SAFETY: the assembly only copies a register. The address of a variable would do as well, but
    // taking one turns the jump to the next handler into a call.
    #[allow(unused_unsafe, reason = "other targets have no assembly")]
    unsafe {
        cfg_select! {
            all(target_arch = "x86_64", not(miri)) => {
                asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
            }
            all(target_arch = "aarch64", not(miri)) => {
                asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
            }
            miri => { pointer = 0; }
            _ => { pointer = std::ptr::from_ref(&black_box(0u8)).addr(); }
        }
    }
    pointer as i64
}

/// Makes each copy of a handler different, so that the compiler does not fold them into one.
#[inline(always)]
fn keep_apart<const COPY: i64>() {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    // SAFETY: the assembly is only a comment.
    unsafe {
        if cfg!(target_os = "linux") {
            asm!("/* {} */", const COPY, options(nomem, nostack, preserves_flags));
        } else {
            // Other systems' linkers fold equal machine code, so this costs one instruction.
            asm!("/* {} */", in(reg) COPY, options(nomem, nostack, preserves_flags));
        }
    }
}

impl Context {
    pub(super) fn new(state: State) -> Self {
        Self {
            state,
            code: Vec::new(),
            entries: Vec::new(),
            deadline: 0,
            frame: Region::default(),
            low_len: 0,
            steps_at_zero: 0,
            output: 0,
            stopped_at: 0,
        }
    }

    /// The index of the trace that starts at an address.
    #[inline(always)]
    pub(super) fn entry(&self, address: u64) -> Option<usize> {
        let index = *self.entries.get(usize::try_from(address).ok()?)? as usize;
        (index < self.code.len()).then_some(index)
    }

    /// Moves what the registers held back into the state.
    #[inline(always)]
    fn put_back(&mut self, base: i64, meter: i64) {
        self.state.base = base.wrapping_add_unsigned(self.frame.start);
        self.state.steps = self.steps_at_zero.wrapping_add(meter as u64);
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
                        Some(Flow::Leave) => return self.leave::<$kind>(),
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
        unsafe { handler(self.at, self.context, self.cells, self.base, self.last, self.meter) }
    }

    #[inline(always)]
    unsafe fn dispatch(self) -> Stop {
        // SAFETY: `at` points to an operation, which has its own handler by rule 1.
        unsafe {
            let handler = (*self.at).handler;
            self.call(handler)
        }
    }

    /// Pays for the trace, which ends at the current operation, and goes on if it may.
    #[inline(always)]
    unsafe fn leave<const KIND: Kind>(mut self) -> Stop {
        // SAFETY: `at` points to an operation. Links and entries lead to one, by rule 2.
        unsafe {
            match_const! { action_of(KIND);
                Action::Output | Action::Jump => {
                    let leave = (*self.at).op.leave;
                    self.meter += i64::from(leave.cost());
                    self.base = self.base.wrapping_add(leave.shift().into());
                    if const { matches!(action_of(KIND), Action::Jump) }
                        && let Some(first) = self.context.entry(self.last as u64)
                        && self.may_go_on()
                    {
                        return Self { at: self.context.code.as_ptr().add(first), ..self }.dispatch();
                    }
                    self.context.state.address = self.last as u64;
                    self.context.put_back(self.base, self.meter);
                    if const { matches!(action_of(KIND), Action::Jump) } { Stop::Jumped } else { Stop::Output }
                },
                Action::Exit | Action::ExitIfZero | Action::ExitIfSet | Action::ExitIfChanged => {
                    let leave = (*self.at).op.leave;
                    self.meter += i64::from(leave.cost());
                    if !self.may_go_on() {
                        return self.call(stop::<true>);
                    }
                    self.base = self.base.wrapping_add(leave.shift().into());
                    Self { at: self.at.byte_offset(leave.link()), ..self }.dispatch()
                },
            }
        }
    }

    #[inline(always)]
    fn may_go_on(&self) -> bool {
        self.meter < stack_pointer()
    }

    /// Runs one operation, or gives `None` to yield.
    #[inline(always)]
    unsafe fn perform<const KIND: Kind>(&mut self) -> Option<Flow> {
        // SAFETY: `at` points to an operation.
        let op = unsafe { &(*self.at).op };
        let (a, d) = op.a_and_d.get();
        // SAFETY: these are the operation's own locations and numbers.
        let (a, b) = unsafe { (self.read::<KIND, 0>(a, op)?, self.read::<KIND, 1>(op.b, op)?) };
        let value = match_const! { action_of(KIND);
            Action::Move => a,
            Action::Add => a.checked_add(b)?,
            Action::Multiply => a.checked_mul(b)?,
            Action::WrappingAdd => a.wrapping_add(b),
            Action::WrappingMultiply => a.wrapping_mul(b),
            Action::Less => (a < b) as i64,
            Action::Greater => (a > b) as i64,
            Action::Equal => (a == b) as i64,
            Action::Load | Action::LoadRelative => self.load::<KIND>(self.address::<KIND>(a, b)?)?,
            Action::Input => self.context.state.inputs.peek()?,
            Action::Store | Action::StoreRelative => return self.store::<KIND>(self.address::<KIND>(a, b)?),
            Action::Rebase => return self.rebase(a),
            Action::Output => {
                self.context.output = a;
                return self.go_to(b);
            },
            Action::ExitIfSet | Action::ExitIfChanged => return Some(if a != b { Flow::Leave } else { Flow::Next }),
            Action::ExitIfZero => return Some(if a == 0 { Flow::Leave } else { Flow::Next }),
            Action::Exit => return Some(Flow::Leave),
            Action::Jump => return if a >= 0 { self.go_to(a) } else { None },
            _ => return None,
        };
        match_const! { locations_of(KIND)[2];
            // SAFETY: the slot exists, by rule 3.
            Location::Absolute => unsafe { *self.cells.offset(d as isize) = value },
            // SAFETY: the frame has its cells and marks, by rule 3.
            _ => unsafe { self.write(self.in_frame(d)?, value)? },
        }
        if const { matches!(action_of(KIND), Action::Input) } {
            self.context.state.inputs.pop();
        }
        self.last = value;
        Some(Flow::Next)
    }

    /// Reads the source of this index.
    #[inline(always)]
    unsafe fn read<const KIND: Kind, const INDEX: usize>(
        &self,
        number: i64,
        op: &Op,
    ) -> Option<i64> {
        Some(match_const! { locations_of(KIND)[INDEX];
            Location::Last => self.last,
            Location::Constant => op.b,
            // SAFETY: the slot exists, by rule 3.
            Location::Absolute => unsafe { *self.cells.offset(number as isize) },
            // SAFETY: the frame has its cells, by rule 3.
            Location::Relative => unsafe { *self.cells.offset(self.in_frame(number)?) },
            _ => 0,
        })
    }

    /// The address of a load or a store.
    #[inline(always)]
    fn address<const KIND: Kind>(&self, a: i64, b: i64) -> Option<i64> {
        match_const! { action_of(KIND);
            Action::Load | Action::Store => Some(a),
            _ => self.true_base().checked_add(b)?.checked_add(a),
        }
    }

    /// Writes a cell that exists, if its mark allows.
    #[inline(always)]
    unsafe fn write(&self, index: isize, value: i64) -> Option<()> {
        let Context { state, frame, .. } = &*self.context;
        // SAFETY: the caller promises a cell and a mark.
        unsafe {
            if !state.memory.marks.as_ptr().add(frame.slot).offset(index).read().allows_writing() {
                return None;
            }
            self.cells.offset(index).write(value);
        }
        Some(())
    }

    /// The index from `cells` of a relative operand, if it is in the frame.
    #[inline(always)]
    fn in_frame(&self, offset: i64) -> Option<isize> {
        let index = self.base.wrapping_add(offset) as u64;
        if index < self.context.frame.len as u64 { Some(index as isize) } else { None }
    }

    /// The index from `cells` of an address, if it is in a region that this kind looks in.
    #[inline(always)]
    fn find<const KIND: Kind>(&self, address: i64) -> Option<isize> {
        let Context { state: State { memory, .. }, frame, low_len, .. } = &*self.context;
        if (address as u64) < *low_len as u64 {
            return Some((LOW_SLOT + address as usize).wrapping_sub(frame.slot) as isize);
        }
        if const { matches!(locations_of(KIND)[1], Location::Constant) } {
            for region in memory.layout.far() {
                if let Some(slot) = region.slot_of(address as u64) {
                    let exists = slot < memory.cells.len() && slot < memory.marks.len();
                    return exists.then_some(slot.wrapping_sub(frame.slot) as isize);
                }
            }
        }
        cold_path();
        None
    }

    #[inline(always)]
    fn true_base(&self) -> i64 {
        self.base.wrapping_add_unsigned(self.context.frame.start)
    }

    #[inline(always)]
    fn load<const KIND: Kind>(&self, address: i64) -> Option<i64> {
        let Some(index) = self.find::<KIND>(address) else {
            let memory = &self.context.state.memory;
            let is_all_low = memory.cells.len() == LOW_SLOT + self.context.low_len;
            return if address >= 0 && is_all_low { Some(0) } else { None };
        };
        // SAFETY: `find` gives only cells that exist, by rule 3 or by its own check.
        Some(unsafe { self.cells.offset(index).read() })
    }

    #[inline(always)]
    fn store<const KIND: Kind>(&self, address: i64) -> Option<Flow> {
        // SAFETY: as for a load.
        unsafe { self.write(self.find::<KIND>(address)?, self.last)? };
        Some(Flow::Next)
    }

    #[inline(always)]
    fn rebase(&mut self, change: i64) -> Option<Flow> {
        self.true_base().checked_add(change).filter(|&base| has_margin(base))?;
        self.base = self.base.wrapping_add(change);
        Some(Flow::Next)
    }

    /// Ends the trace. Its last result is of no more use, so that register takes the address.
    #[inline(always)]
    fn go_to(&mut self, address: i64) -> Option<Flow> {
        self.last = address;
        Some(Flow::Leave)
    }
}
