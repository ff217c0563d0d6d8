#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| leastway_fuzz::placed(bytes));
