//! The largest shapes, the memory limit, progress and cancellation.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use leastway::amphipod::{Backend, Burrow, Engine, Error, Search};
use leastway::{Control, Progress, Stopped, generate};

use super::search::check;

fn hard() -> Burrow {
    Burrow::parse(generate::burrow(6, 6, 5, 1).unwrap()).unwrap()
}

/// Eight rooms that are sorted but for their top row.
fn widest(hallway: &str, top: &str, depth: usize) -> Burrow {
    let (wall, end) = ("#".repeat(hallway.len() + 2), "#".repeat((hallway.len() - 13) / 2));
    let sorted = format!("{end}A#B#C#D#E#F#G#H{end}\n").repeat(depth - 1);
    Burrow::parse(format!("{wall}\n#{hallway}#\n{end}{top}{end}\n{sorted}{wall}")).unwrap()
}

#[test]
fn eight_rooms_ten_deep_with_ends_of_six() {
    // H walks 16 steps home. A steps aside by one, which costs two more.
    let burrow = widest(&".".repeat(27), "H#B#C#D#E#F#G#A", 10);
    check(&burrow, Some(160_000_000 + 18), 2, "swapped");
}

#[test]
fn the_longest_hallway_and_the_deepest_rooms() {
    let hallway = format!("H{}A", ".".repeat(29));
    check(&widest(&hallway, ".#B#C#D#E#F#G#.", Burrow::MAX_DEPTH), Some(230_000_023), 2, "apart");
}

#[test]
fn the_dearest_kinds_in_the_deepest_rooms() {
    // Fifteen of G and of H change places over the longest ends that eight rooms allow.
    let (wall, left) = ("#".repeat(34), "#A#B#C#D#E#F#");
    let row = format!("{left}H#G{}\n", "#".repeat(18));
    let text = format!("{wall}\n#{}#\n{}{wall}", ".".repeat(32), row.repeat(15));
    let burrow = Burrow::parse(text).unwrap();
    let (solution, _) = Search::new(&burrow).moves().unwrap();
    assert!(solution.energy > Some(2_700_000_000), "{solution:?}");
    check(&burrow, solution.energy, 2, "changing places");
}

#[test]
fn the_memory_limit_ends_a_search() {
    for &engine in Engine::ALL {
        for limit in [0, 1 << 10, 8 << 20] {
            let control = Control::new().threads(2).memory_limit(limit);
            let error = Search::new(&hard()).engine(engine).control(control).solve().unwrap_err();
            let is_limit = matches!(error, Error::Stopped(Stopped::MemoryLimit { needed, .. }) if needed > limit);
            assert!(is_limit, "{engine:?} with {limit} bytes: {error}");
        }
    }
}

#[test]
fn an_observer_hears_of_progress_and_can_cancel() {
    for &engine in Engine::ALL {
        let calls = AtomicU64::new(0);
        let observer = |progress: Progress| {
            calls.fetch_add(1, Ordering::Relaxed);
            if progress.done < 10_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let control = Control::new().threads(2).observer(&observer);
        let outcome = Search::new(&hard()).engine(engine).control(control).solve();
        assert_eq!(outcome, Err(Error::Stopped(Stopped::Cancelled)), "{engine:?}");
        assert!(calls.into_inner() > 5, "{engine:?}");
    }
}

#[test]
fn threads_start_only_as_the_search_grows() {
    let caller = std::thread::current().id();
    let observer = |progress: Progress| {
        assert!(rayon::current_thread_index().is_none() || rayon::current_num_threads() == 2);
        let is_alone = std::thread::current().id() == caller;
        assert!(is_alone || progress.done > 1_000, "{progress:?}");
        assert!(!is_alone || progress.done < 2_500, "{progress:?}");
        if progress.done < 4_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let control = Control::new().threads(256).observer(&observer);
    let outcome = Search::new(&hard()).engine(Engine::Parallel).control(control).solve();
    assert_eq!(outcome, Err(Error::Stopped(Stopped::Cancelled)));
}

#[test]
fn a_backend_that_the_cpu_lacks_is_an_error() {
    let lacking = Backend::ALL.iter().find(|&&it| Backend::available().all(|other| other != it));
    let outcome = Search::new(&hard()).backend(*lacking.unwrap()).solve();
    assert_eq!(outcome.err(), lacking.copied().map(Error::Unavailable));
}

#[test]
fn the_generator_keeps_to_the_limits() {
    for (rooms, depth, ends) in
        [(0, 2, 2), (9, 2, 2), (4, 0, 2), (4, 16, 2), (8, 2, 9), (4, 2, usize::MAX)]
    {
        assert!(generate::burrow(rooms, depth, ends, 1).is_err(), "{rooms} {depth} {ends}");
    }
    for (rooms, depth, ends) in [(1, 1, 0), (8, 15, 8), (2, 1, 11)] {
        let burrow = Burrow::parse(generate::burrow(rooms, depth, ends, 1).unwrap()).unwrap();
        assert_eq!((burrow.rooms(), burrow.depth(), burrow.doors()[0]), (rooms, depth, ends));
    }
}
