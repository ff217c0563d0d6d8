//! Every engine against the unpruned reference, with each move list replayed.

use leastway::amphipod::{Burrow, Engine, Search};
use leastway::{Control, generate};

use super::reference::{Diagram, random_burrow, random_position};

/// Checks each engine's energy and moves. The parallel one runs on `threads`.
pub fn check(burrow: &Burrow, expected: Option<u64>, threads: usize, case: &str) {
    for &engine in Engine::ALL {
        let search = Search::new(burrow).engine(engine).control(Control::new().threads(threads));
        let (solution, moves) = search.moves().unwrap();
        assert_eq!(solution.energy, expected, "{case}, {engine:?}, {threads} threads:\n{burrow}");
        match expected {
            Some(energy) => assert_eq!(Diagram::new(burrow).replay(&moves), energy, "{case}"),
            None => assert_eq!(moves, [], "{case}"),
        }
    }
}

/// Compares so many random burrows, where the reference is quick, and demands that both kinds of
/// answer come up often.
fn compare(cases: u64, mut make: impl FnMut(&mut fastrand::Rng) -> Burrow) {
    let (mut solvable, mut unsolvable) = (0, 0);
    for seed in 0..cases {
        let mut rng = fastrand::Rng::with_seed(seed);
        let burrow = make(&mut rng);
        if let Ok(expected) = Diagram::new(&burrow).least_energy(2500) {
            check(&burrow, expected, rng.usize(1..=3), &format!("seed {seed}"));
            *if expected.is_some() { &mut solvable } else { &mut unsolvable } += 1;
        }
    }
    assert!(solvable > cases / 20 && unsolvable > cases / 20, "{solvable} and {unsolvable}");
}

#[test]
fn small_shapes_of_every_kind() {
    compare(600, |rng| {
        let (rooms, depth) = (rng.usize(1..=3), rng.usize(1..=3));
        random_burrow(rng, rooms, depth, 3)
    });
}

#[test]
fn deep_rooms_and_long_ends() {
    compare(100, |rng| {
        let depth = rng.usize(3..=6);
        random_burrow(rng, 2, depth, 5)
    });
}

#[test]
fn many_rooms() {
    compare(80, |rng| {
        let (rooms, depth) = (rng.usize(4..=6), rng.usize(1..=2));
        random_burrow(rng, rooms, depth, 1)
    });
}

#[test]
fn games_in_progress_in_the_puzzles_hallway() {
    compare(150, |rng| {
        let depth = rng.usize(1..=6);
        random_position(rng, "##.#.#.#.##", depth)
    });
}

/// Too large for the reference, but every position on a best way must agree with the first.
#[test]
fn the_energy_falls_by_each_move_of_a_best_game() {
    for (seed, (rooms, depth, ends)) in
        (0..).zip([(4, 4, 2), (4, 5, 4), (5, 3, 3), (3, 8, 6), (6, 2, 2), (8, 1, 1)])
    {
        let mut burrow =
            Burrow::parse(generate::burrow(rooms, depth, ends, seed).unwrap()).unwrap();
        let (solution, moves) = Search::new(&burrow).engine(Engine::Serial).moves().unwrap();
        let mut rest = solution.energy;
        for threads in [2, 5] {
            check(&burrow, rest, threads, &format!("seed {seed}"));
        }
        for step in moves {
            burrow.apply(step.from, step.to).unwrap();
            rest = rest.map(|rest| rest - step.energy);
            assert_eq!(
                Search::new(&burrow).solve().unwrap().energy,
                rest,
                "seed {seed}:\n{burrow}"
            );
        }
    }
}

#[test]
fn a_solution_names_the_engine_that_found_it() {
    let burrow = super::start("BCBD/ADCA");
    let engine = |engine, threads| {
        let control = Control::new().threads(threads);
        Search::new(&burrow).engine(engine).control(control).solve().unwrap().engine
    };
    assert_eq!(engine(Engine::Auto, 2), Engine::Serial);
    assert_eq!(engine(Engine::Parallel, 2), Engine::Parallel);
    assert_eq!(engine(Engine::Parallel, 1), Engine::Serial);
}
