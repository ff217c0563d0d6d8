//! Every engine against the unpruned reference, with each move list replayed.

use leastway::amphipod::{Backend, Burrow, Engine, Search};
use leastway::{Control, generate};

use super::reference::{Diagram, random_burrow, random_position};

/// Checks the energy and moves of each engine, and of each backend. The parallel engine may use `threads`.
pub fn check(burrow: &Burrow, expected: Option<u64>, threads: usize, case: &str) {
    let search = Search::new(burrow).control(Control::new().threads(threads));
    let engines = Engine::ALL.iter().map(|&engine| search.engine(engine));
    for search in engines.chain(Backend::available().skip(1).map(|other| search.backend(other))) {
        let (solution, moves) = search.moves().unwrap();
        assert_eq!(solution.energy, expected, "{case}: {search:?}");
        match expected {
            Some(energy) => assert_eq!(Diagram::new(burrow).replay(&moves), energy, "{case}"),
            None => assert_eq!(moves, [], "{case}"),
        }
    }
}

/// Compares so many random burrows. One that is too slow for the reference is replaced by another,
/// and both kinds of answer must come up often.
fn compare(cases: usize, mut make: impl FnMut(&mut fastrand::Rng) -> Burrow) {
    let compared = (0..3 * cases as u64).filter_map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let burrow = make(&mut rng);
        let expected = Diagram::new(&burrow).least_energy(2500).ok()?;
        check(&burrow, expected, rng.usize(1..=3), &format!("seed {seed}"));
        Some(expected)
    });
    let answers: Vec<_> = compared.take(cases).collect();
    assert_eq!(answers.len(), cases, "the reference gave up on too many burrows");
    let solvable = answers.iter().flatten().count();
    assert!(solvable.min(cases - solvable) > cases / 10, "{solvable} of {cases} are solvable");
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
fn every_backend_and_both_layouts_agree_on_part_2() {
    for seed in 0..100 {
        let burrow = Burrow::parse(generate::burrow(4, 2, 2, seed).unwrap()).unwrap();
        let burrow = burrow.unfolded().unwrap();
        check(&burrow, Search::new(&burrow).solve().unwrap().energy, 2, &format!("seed {seed}"));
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
