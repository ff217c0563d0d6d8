//! What the public API cannot reach: the puzzle's moves and bound beside the general ones.

use super::game::{Child, Game};
use super::general::bound::{self as general, DEAD};
use super::puzzle::bound::{self as puzzle, MAX_LANES};
use super::puzzle::position::{Moves, Position};
use super::state::State;
use crate::Control;
use crate::amphipod::Burrow;
use crate::simd::{Backend, Cpu, with_vectors};

/// Checks that on every backend, the puzzle's bound is the general one with its costs cut down.
/// Gives the positions that are not dead.
fn compare_bounds(game: &Game, states: &[State], case: &str) -> Vec<State> {
    let account = Control::new().account();
    let general = general::Bound::new(Cpu::new(None).unwrap(), game, &account).unwrap();
    for cpu in Backend::available().map(|backend| Cpu::new(Some(backend)).unwrap()) {
        let mut bound: puzzle::Bound = bytemuck::Zeroable::zeroed();
        with_vectors!(cpu, simd => bound.fill(simd, game));
        for states in states.chunks(MAX_LANES) {
            let positions = std::array::from_fn(|lane| Position::of(states[lane % states.len()]));
            let bounds = with_vectors!(cpu, simd => bound.of(simd, &positions, states.len()));
            for (lane, whole) in states.iter().map(|&state| general.least(state)).enumerate() {
                let is_live = bounds.live >> lane & 1 == 1;
                let cut = if is_live { bounds.least[lane].into() } else { DEAD };
                let is_right = cut == whole || cut < whole && whole > 8190;
                assert!(is_right, "{case}, {cpu:?}: {cut} and {whole}");
            }
        }
    }
    states.iter().copied().filter(|&state| general.least(state) != DEAD).collect()
}

#[test]
fn moves_and_bounds_agree_along_random_games() {
    for seed in 0..100 {
        let text = crate::generate::burrow(4, 1 + seed as usize % 4, 2, seed).unwrap();
        let game = Game::new(&Burrow::parse(text).unwrap());
        let (moves, mut states) = (Moves::new(&game), vec![game.start]);
        while !states.is_empty() {
            let (mut children, mut theirs) = (Vec::new(), Vec::new());
            for state in compare_bounds(&game, &states, &format!("seed {seed}")) {
                let position = moves.send_home(Position::of(state));
                let state = game.send_home(state, |_| ());
                assert!(position.state() == state, "seed {seed}");
                game.children(Child { state, spent: 0 }, |it| children.push((it.state, it.spent)));
                moves.children(position, |child, cost| theirs.push((child.state(), cost.into())));
            }
            assert!(children == theirs, "seed {seed}");
            fastrand::Rng::with_seed(seed).shuffle(&mut children);
            states = children.into_iter().take(100).map(|(state, _)| state).collect();
        }
    }
}

#[test]
fn the_bounds_agree_on_every_hallway() {
    // All 5^7 hallways, over one closed room and three open ones.
    let burrow = Burrow::parse("#############\n#...........#\n###B#A#D#C###\n  #########").unwrap();
    let position = |number: usize| {
        let kind = |stop| Some((stop, (number / 5usize.pow(stop as u32) % 5).checked_sub(1)?));
        let rooms = State::SORTED.with_leaving(number % 4, 1);
        (0..7).filter_map(kind).fold(rooms, |state, (stop, kind)| state.with(stop, kind))
    };
    let states: Vec<_> = (0..5usize.pow(7)).map(position).collect();
    assert!(compare_bounds(&Game::new(&burrow), &states, "hallways").len() > 10_000);
}
