//! What the public API cannot reach: each instruction set, and the two bounds side by side.

use super::bound::{DEAD, Sifted};
use super::game::Child;
use super::lanes::MAX_LANES;
use super::state::State;
use super::*;

/// Calls a generic function with each instruction set that this CPU has.
macro_rules! with_all_lanes {
    ($test:ident) => {
        $test(Portable);
        #[cfg(target_arch = "x86_64")]
        {
            lanes::Avx2::detect().map_or_else(|| eprintln!("skipped AVX2"), $test);
            lanes::Avx512::detect().map_or_else(|| eprintln!("skipped AVX-512"), $test);
        }
    };
}

fn start(depth: usize, seed: u64) -> Burrow {
    Burrow::parse(crate::generate::burrow(4, depth, 2, seed).unwrap()).unwrap()
}

fn children<L: Layout>(game: &Game<L>, state: State<L>) -> Vec<State<L>> {
    let mut children = Vec::new();
    game.children(Child { state, spent: 0 }, |child| {
        children.push(game.settle(child.state, |_| ()))
    });
    children
}

fn bounds<L: Layout>(bound: &impl Bound<L>, states: &[State<L>]) -> Vec<u32> {
    let mut lanes = [State::sorted(); MAX_LANES];
    lanes[..states.len()].copy_from_slice(states);
    let mut sifted = Sifted { live: 0, least: [0; _] };
    bound.sift(&lanes, states.len(), &mut sifted);
    let least = |(lane, &state): (usize, _)| match sifted.live >> lane & 1 {
        0 => DEAD,
        _ => bound.refine(state, sifted.least[lane].into()),
    };
    states.iter().enumerate().map(least).collect()
}

#[test]
fn the_dense_bound_is_the_sparse_bound_with_its_costs_cut_down() {
    fn test<V: Lanes>(lanes: V) {
        let control = Control::new();
        for seed in 0..100 {
            let burrow = start(1 + seed as usize % 4, seed);
            let (narrow, wide) =
                (Game::new(Puzzle, &burrow), Game::new(General::of(&burrow), &burrow));
            let dense = Dense::new(&narrow, lanes, &control).unwrap();
            let sparse = Sparse::new(&wide, lanes, &control).unwrap();
            let mut level =
                (vec![narrow.settle(narrow.start, |_| ())], vec![wide.settle(wide.start, |_| ())]);
            while !level.0.is_empty() {
                for (lane, (dense, sparse)) in
                    bounds(&dense, &level.0).into_iter().zip(bounds(&sparse, &level.1)).enumerate()
                {
                    assert!(dense <= sparse, "seed {seed}, lane {lane}: {dense} > {sparse}");
                    assert!(
                        dense == sparse || sparse > 8190,
                        "seed {seed}, lane {lane}: {dense} < {sparse}"
                    );
                }
                let narrow = level.0.iter().flat_map(|&state| children(&narrow, state));
                let wide = level.1.iter().flat_map(|&state| children(&wide, state));
                let mut next: Vec<_> = narrow.zip(wide).collect();
                fastrand::Rng::with_seed(seed).shuffle(&mut next);
                next.sort_by_cached_key(|&(_, state)| bounds(&sparse, &[state]) == [DEAD]);
                level = next.into_iter().take(MAX_LANES).unzip();
            }
        }
    }
    with_all_lanes!(test);
}

#[test]
fn every_instruction_set_and_layout_finds_the_same_energy() {
    fn test<V: Lanes>(lanes: V) {
        for seed in 0..100 {
            let burrow = start(2, seed).unfolded().unwrap();
            let search = Search::new(&burrow).engine(Engine::Serial);
            let general = search.run_on::<_, Sparse<V>, Heap>(General::of(&burrow), lanes, false);
            assert_eq!(search.run_with(lanes, false).unwrap().0, general.unwrap().0, "seed {seed}");
            assert_eq!(
                search.run_with(lanes, false).unwrap().0,
                search.solve().unwrap(),
                "seed {seed}"
            );
        }
    }
    with_all_lanes!(test);
}

#[test]
fn the_bounds_agree_on_every_hallway() {
    // All 5^7 hallways, over one closed room and three open ones.
    let burrow = Burrow::parse("#############\n#...........#\n###B#A#D#C###\n  #########").unwrap();
    let (narrow, wide) = (Game::new(Puzzle, &burrow), Game::new(General::of(&burrow), &burrow));
    let dense = Dense::new(&narrow, Portable, &Control::new()).unwrap();
    let sparse = Sparse::new(&wide, Portable, &Control::new()).unwrap();
    for number in 0..5usize.pow(7) {
        let (mut narrow, mut wide) = (State::sorted(), State::sorted());
        (narrow, wide) = (narrow.with_leaving(number % 4, 1), wide.with_leaving(number % 4, 1));
        for stop in 0..7 {
            if let Some(kind) = (number / 5usize.pow(stop as u32) % 5).checked_sub(1) {
                (narrow, wide) = (narrow.with(stop, kind), wide.with(stop, kind));
            }
        }
        let (dense, sparse) = (bounds(&dense, &[narrow])[0], bounds(&sparse, &[wide])[0]);
        assert!(dense == sparse || sparse == DEAD, "hallway {number}: {dense} and {sparse}");
    }
}
