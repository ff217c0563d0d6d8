//! Inputs as people save and paste them read as the clean ones, and broken ones get a clear error.

mod burrows;
#[path = "../../fuzz/checks.rs"]
mod checks;
mod damage;
mod forms;
mod grids;
#[cfg(feature = "maps")]
mod maps;
mod move_lists;
mod pictures;
mod programs;
mod rasters;
mod recognise;
mod tables;

use forms::{GRID, PROGRAM, saved_forms};

use crate::amphipod::EXAMPLE;

#[test]
fn no_damage_makes_a_parser_panic() {
    let texts = [
        GRID,
        EXAMPLE,
        &PROGRAM[..200],
        "grid = [[1, 8.0],\n ['7', \"3\"]];\n",
        "code = [104, 42, # out\n\n99] // end\n",
        "a;b\n\"1,0\";8\n;;\n7;3\n",
        "leastway moves 1\nC-3\nB-C\n",
        &format!("part 1\n{EXAMPLE}C-3 B-C\n"),
    ];
    let forms: Vec<_> = texts.into_iter().flat_map(saved_forms).map(|form| form.1).collect();
    check_damaged(
        20_000,
        &forms,
        &[checks::grid, checks::burrow, checks::move_list, checks::program],
    );
    let routes = ["DDRU", "D2 R1", "(0,0) -> (1,0)", "3\n1.\n11\n", "2 steps from 0,0:\n↓ right"];
    check_damaged(3000, &routes.map(Vec::from), &[checks::route]);
}

/// Runs each check on `count` mixtures of these files.
fn check_damaged(count: u64, files: &[Vec<u8>], checks: &[fn(&[u8])]) {
    for seed in 0..count {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut bytes = rng.choice(files).unwrap().clone();
        for _ in 0..rng.usize(1..4) {
            let donor = rng.choice(files).unwrap();
            let piece = donor.iter().skip(rng.usize(..donor.len())).take(rng.usize(..4));
            let at = rng.usize(..bytes.len().max(1));
            bytes.splice(at..bytes.len().min(at + rng.usize(..4)), piece.copied());
        }
        for check in checks {
            assert!(std::panic::catch_unwind(|| check(&bytes)).is_ok(), "seed {seed}: {bytes:?}");
        }
    }
}
