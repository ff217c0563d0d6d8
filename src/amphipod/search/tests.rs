//! What the public API cannot reach: the two bounds side by side.

use super::game::{Child, Game};
use super::general::bound::{self as general, DEAD};
use super::puzzle::bound::{self as puzzle, MAX_LANES};
use super::state::{General, Layout, Puzzle, State};
use crate::Control;
use crate::amphipod::Burrow;
use crate::simd::{Backend, Cpu, with_vectors};

/// The puzzle's bound of some positions.
fn cut_down(backend: Backend, game: &Game<Puzzle>, positions: &[State<Puzzle>]) -> Vec<u32> {
    let cpu = Cpu::new(Some(backend)).unwrap();
    let bound = with_vectors!(cpu, simd => puzzle::Bound::new(simd, game));
    let mut all = Vec::new();
    for positions in positions.chunks(MAX_LANES) {
        let mut states = [State::sorted(); MAX_LANES];
        states[..positions.len()].copy_from_slice(positions);
        let bounds = with_vectors!(cpu, simd => bound.of(simd, &states, positions.len()));
        let least = |lane: usize| {
            if bounds.live >> lane & 1 == 1 { bounds.least[lane].into() } else { DEAD }
        };
        all.extend((0..positions.len()).map(least));
    }
    all
}

fn children<L: Layout>(game: &Game<L>, state: State<L>) -> Vec<State<L>> {
    let mut children = Vec::new();
    let parent = Child { state, spent: 0 };
    game.children(parent, |child| children.push(game.send_home(child.state, |_| ())));
    children
}

#[test]
fn the_puzzles_bound_is_the_general_bound_with_its_costs_cut_down() {
    let account = Control::new().account();
    for seed in 0..100 {
        let text = crate::generate::burrow(4, 1 + seed as usize % 4, 2, seed).unwrap();
        let burrow = Burrow::parse(text).unwrap();
        let games = (Game::new(Puzzle, &burrow), Game::new(General::of(&burrow), &burrow));
        let wide = general::Bound::new(Cpu::new(None).unwrap(), &games.1, &account).unwrap();
        let mut level = (
            vec![games.0.send_home(games.0.start, |_| ())],
            vec![games.1.send_home(games.1.start, |_| ())],
        );
        while !level.0.is_empty() {
            for backend in Backend::available() {
                let cut_down = cut_down(backend, &games.0, &level.0);
                for (cut, whole) in
                    cut_down.into_iter().zip(level.1.iter().map(|&state| wide.least(state)))
                {
                    let is_right = cut == whole || cut < whole && whole > 8190;
                    assert!(is_right, "seed {seed}, {backend:?}: {cut} and {whole}");
                }
            }
            let narrow = level.0.iter().flat_map(|&state| children(&games.0, state));
            let mut next: Vec<_> =
                narrow.zip(level.1.iter().flat_map(|&state| children(&games.1, state))).collect();
            fastrand::Rng::with_seed(seed).shuffle(&mut next);
            next.sort_by_cached_key(|&(_, state)| wide.least(state) == DEAD);
            level = next.into_iter().take(MAX_LANES).unzip();
        }
    }
}

#[test]
fn the_bounds_agree_on_every_hallway() {
    // All 5^7 hallways, over one closed room and three open ones.
    let burrow = Burrow::parse("#############\n#...........#\n###B#A#D#C###\n  #########").unwrap();
    let account = Control::new().account();
    let wide = general::Bound::new(
        Cpu::new(None).unwrap(),
        &Game::new(General::of(&burrow), &burrow),
        &account,
    )
    .unwrap();
    fn position<L: Layout>(number: usize) -> State<L> {
        let kind = |stop| Some((stop, (number / 5usize.pow(stop as u32) % 5).checked_sub(1)?));
        let rooms = State::sorted().with_leaving(number % 4, 1);
        (0..7).filter_map(kind).fold(rooms, |state, (stop, kind)| state.with(stop, kind))
    }
    let positions: Vec<_> = (0..5usize.pow(7)).map(position).collect();
    let narrow = cut_down(Backend::Portable, &Game::new(Puzzle, &burrow), &positions);
    for (number, cut) in narrow.into_iter().enumerate() {
        let whole = wide.least(position(number));
        assert!(cut == whole || whole == DEAD, "hallway {number}: {cut} and {whole}");
    }
}
