//! The rules: which moves are legal, and what is said of the others.

use leastway::Control;
use leastway::amphipod::Spot::{Hallway, Room};
use leastway::amphipod::{Attempt, Burrow, Illegal, Place};

use super::reference::{Diagram, drawn, random_burrow};
use super::{puzzle_burrow, start};

#[test]
fn the_legal_moves_are_the_references() {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (rooms, depth) = (rng.usize(1..=6), rng.usize(1..=4));
        let burrow = random_burrow(&mut rng, rooms, depth, 3);
        let mut expected = Diagram::new(&burrow).moves();
        expected.sort();
        let mut listed: Vec<_> = burrow.legal_moves().iter().map(drawn).collect();
        listed.sort();
        assert_eq!(listed, expected, "seed {seed}:\n{burrow}");

        // `apply` takes these and no others, walls and cells past the edge included.
        let places = || {
            (0..depth + 2).flat_map(|row| {
                (0..=burrow.hallway_len()).map(move |column| Place::new(row, column))
            })
        };
        let pairs = places().flat_map(|from| places().map(move |to| (from, to)));
        let applied = pairs.filter_map(|(from, to)| burrow.clone().apply(from, to).ok());
        assert_eq!(applied.map(|step| drawn(&step)).collect::<Vec<_>>(), expected, "seed {seed}");
    }
}

#[test]
fn a_player_may_make_moves_that_the_search_prunes() {
    let mut burrow = start("ABCD");
    assert_eq!(burrow.play(Room(0), Hallway(10)).unwrap().energy, 9);
    assert!(!burrow.is_sorted());
    assert_eq!(burrow.play(Hallway(10), Room(0)).unwrap().to_string(), "10-A");
    assert!(burrow.is_sorted());
}

#[test]
fn an_illegal_move_names_its_rule_and_changes_nothing() {
    let before = puzzle_burrow("...B.......", "BC.D/ADCA");
    for (from, to, words) in [
        (Room(4), Hallway(0), "no such place"),
        (Room(0), Hallway(usize::MAX), "no such place"),
        (Hallway(0), Room(0), "nobody there"),
        (Room(1), Room(1), "somewhere else"),
        (Room(1), Hallway(6), "outside a door"),
        (Hallway(3), Hallway(5), "moves next into its own room"),
        (Hallway(3), Room(2), "only its own room, and this one's is room B"),
        (Hallway(3), Room(1), "no stranger is in it, and C still is"),
        (Room(1), Hallway(0), "B is in the way at 3"),
    ] {
        let mut burrow = before.clone();
        let rule = burrow.play(from, to).unwrap_err().to_string();
        assert!(rule.contains(words), "{from}-{to}: {rule}");
        assert_eq!(burrow, before);
    }
}

#[test]
fn rooms_are_stacks() {
    let mut burrow = puzzle_burrow("A.........A", ".BCD/.BCD");
    assert_eq!(burrow.apply(Place::new(0, 0), Place::new(1, 2)), Err(Illegal::StopsShort));
    let buried = burrow.apply(Place::new(2, 4), Place::new(0, 3));
    assert!(matches!(buried, Err(Illegal::Blocked(_, Place { row: 1, column: 4 }))), "{buried:?}");
}

#[test]
fn only_a_puzzle_start_unfolds() {
    assert_eq!(start("BCBD/ADCA").unfolded(), Some(start("BCBD/DCBA/DBAC/ADCA")));
    assert_eq!(start("BCBD/DCBA/DBAC/ADCA").unfolded(), None);
    assert_eq!(puzzle_burrow("...B.......", "BC.D/ADCA").unfolded(), None);
}

#[test]
fn the_moves_between_two_positions_are_no_dearer_than_any_game() {
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (rooms, depth) = (rng.usize(1..=4), rng.usize(1..=2));
        let start = random_burrow(&mut rng, rooms, depth, 2);
        let (mut played, mut found) = (Attempt::new(&start), Attempt::new(&start));
        for _ in 0..rng.usize(..7) {
            let Some(step) = rng.choice(played.burrow().legal_moves()) else { break };
            played.play_all(&[step.spots()]).unwrap();
        }
        assert!(found.play_to(played.burrow(), Control::new()).unwrap(), "seed {seed}");
        assert!(
            found.burrow() == played.burrow() && found.spent() <= played.spent(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_damaged_series_is_refused_or_keeps_every_diagram() {
    let game = [start("BCBD/ADCA"), puzzle_burrow("...B.......", "BC.D/ADCA"), start("ABCD/ABCD")];
    let clean: Vec<char> =
        game.iter().flat_map(|burrow| format!("{burrow}\n").into_bytes()).map(char::from).collect();
    for seed in 0..3000 {
        let (mut rng, mut text) = (fastrand::Rng::with_seed(seed), clean.clone());
        let (at, stray) =
            (rng.usize(..text.len()), rng.choice(['#', '.', 'A', ' ', 'x', '\n', 'é']).unwrap());
        text.splice(at..at + rng.usize(..2), rng.bool().then_some(stray));
        let text: String = text.into_iter().collect();
        if let Ok(series) = Burrow::parse_series(&text) {
            assert_eq!(series.map(|series| series.len()), Some(game.len()), "{text}");
        }
    }
}
