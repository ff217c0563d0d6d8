//! Inputs as people save and paste them read as the clean ones, and broken ones get a clear error.

mod burrows;
#[path = "../../fuzz/checks.rs"]
mod checks;
mod damage;
mod forms;
mod grids;
mod move_lists;
mod programs;
mod recognise;

use forms::{GRID, PROGRAM, saved_forms};

use crate::amphipod::EXAMPLE;

#[test]
fn no_damage_makes_a_parser_panic() {
    let texts = [
        GRID,
        EXAMPLE,
        &PROGRAM[..200],
        "leastway moves 1\nC-3\nB-C\n",
        &format!("part 1\n{EXAMPLE}C-3 B-C\n"),
    ];
    let forms: Vec<_> = texts.into_iter().flat_map(saved_forms).collect();
    for seed in 0..20_000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut bytes = rng.choice(&forms).unwrap().1.clone();
        for _ in 0..rng.usize(1..4) {
            let donor = &rng.choice(&forms).unwrap().1;
            let piece = donor.iter().skip(rng.usize(..donor.len())).take(rng.usize(..4));
            let at = rng.usize(..bytes.len());
            bytes.splice(at..bytes.len().min(at + rng.usize(..4)), piece.copied());
        }
        for check in [checks::grid, checks::burrow, checks::move_list, checks::program] {
            assert!(std::panic::catch_unwind(|| check(&bytes)).is_ok(), "seed {seed}: {bytes:?}");
        }
    }
}
