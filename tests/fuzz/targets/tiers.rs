//! Both tiers of the interpreter against the plain reference, on self-modifying programs.

#![no_main]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../library/intcode_kit/differential.rs"]
mod differential;
#[path = "../../library/intcode_kit/reference.rs"]
mod reference;

// Each byte is one choice of the program's author, and the bytes repeat when they run out.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut choices = bytes.iter().cycle();
    differential::compare_tiers(
        &mut |bound| choices.next().map_or(0, |&byte| usize::from(byte) % bound),
        12,
    );
});
