//! The explorers against mazes whose answers are known, and against droids that misbehave.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use fastrand::Rng;
use leastway::generate::{self, MazeKind};
use leastway::intcode::{Event, FaultKind, Program};
use leastway::oxygen::{Error, Search, Solution, Strategy};
use leastway::{Control, Stopped};

use crate::intcode_kit::assembler::assemble;
use crate::intcode_kit::mazes::{Encoding, Place, Plan, STEPS, plus};
use crate::intcode_kit::reference::Reference;

fn solve_each_way(program: &Program) -> impl Iterator<Item = Result<Solution, Error>> {
    Strategy::ALL.iter().map(|&strategy| Search::new(program).strategy(strategy).solve())
}

/// Checks the answers, every cell of the maze, and the route.
fn check(solution: &Solution, plan: &Plan) {
    assert_eq!((solution.moves, solution.minutes), plan.answers());
    let maze = &solution.maze;
    let (row, column) = maze.start();
    let to_plan = |at: (usize, usize)| {
        plus(plan.start, (at.0 as i64 - row as i64, at.1 as i64 - column as i64))
    };
    assert_eq!(to_plan(maze.oxygen()), plan.oxygen);
    let cells =
        (0..=maze.rows()).flat_map(|row| (0..=maze.columns()).map(move |column| (row, column)));
    let minutes = cells.filter_map(|at| Some((to_plan(at), maze.minutes_to(at.0, at.1)?)));
    assert_eq!(BTreeMap::from_iter(minutes), plan.minutes());

    let mut here = plan.start;
    for step in maze.route().steps() {
        here = plus(here, step.offset());
        assert!(plan.floor.contains(&here));
    }
    assert_eq!((here, maze.route().steps().len() as u64), (plan.oxygen, solution.moves));
}

#[test]
fn random_mazes_in_every_encoding() {
    for seed in 0..40 {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        // The map's tiles are 64 cells a side, with the start in the middle of one.
        let [rows, columns] = [0; 2].map(|_| rng.choice([3, 4, 9, 31, 33, 39, 66, 100]).unwrap());
        let plan =
            Plan::random(rows, columns, rng.choice([0.0, 0.05, 0.4, 1.0]).unwrap(), &mut rng);
        for encoding in Encoding::ALL {
            let program = plan.droid(encoding);
            solve_each_way(&program).for_each(|solution| check(&solution.unwrap(), &plan));
        }
    }
}

/// Maps a maze by really walking there and back, on the reference interpreter.
fn walk(droid: &mut Reference, here: Place, plan: &mut Plan, seen: &mut BTreeSet<Place>) {
    for (index, step) in STEPS.into_iter().enumerate() {
        let there = plus(here, step);
        if !seen.insert(there) {
            continue;
        }
        droid.inputs.push_back(index as i64 + 1);
        match droid.run(u64::MAX) {
            Ok(Event::Output(0)) => continue,
            Ok(Event::Output(1)) => {}
            Ok(Event::Output(2)) => plan.oxygen = there,
            other => panic!("{other:?}"),
        }
        plan.floor.insert(there);
        walk(droid, there, plan, seen);
        droid.inputs.push_back((index ^ 1) as i64 + 1);
        assert!(matches!(droid.run(u64::MAX), Ok(Event::Output(1 | 2))));
    }
}

#[test]
fn generated_droids_hold_mazes_of_their_kind_and_size() {
    for (seed, (rows, columns)) in
        [(3, 5), (5, 3), (4, 6), (21, 35), (20, 30), (41, 41)].into_iter().enumerate()
    {
        for &kind in MazeKind::ALL {
            println!("{kind:?}, {rows} by {columns}");
            let program =
                Program::parse(generate::droid(kind, rows, columns, seed as u64).unwrap()).unwrap();
            let mut plan = Plan { floor: [(0, 0)].into(), start: (0, 0), oxygen: (0, 0) };
            walk(&mut Reference::new(program.words()), (0, 0), &mut plan, &mut [(0, 0)].into());
            let solution = Search::new(&program).solve().unwrap();
            check(&solution, &plan);
            let tree = 2 * ((rows - 1) / 2) * ((columns - 1) / 2) - 1;
            match kind {
                MazeKind::Perfect => assert_eq!(plan.floor.len(), tree),
                MazeKind::Open => {
                    assert_eq!((solution.maze.rows(), solution.maze.columns()), (rows, columns))
                }
                _ => assert!(plan.floor.len() > tree || rows < 10),
            }
        }
    }
}

#[test]
fn the_default_maps_an_open_floor_in_little_memory() {
    let program = generate::droid(MazeKind::Open, 601, 601, 1).unwrap().parse().unwrap();
    let search = Search::new(&program).control(Control::new().memory_limit(16 << 20));
    let [auto, frontier] =
        [Strategy::Auto, Strategy::Frontier].map(|way| search.strategy(way).solve().unwrap());
    assert_eq!((auto.moves, auto.minutes), (frontier.moves, frontier.minutes));
    assert_eq!(auto.strategy.to_string(), "frontier");
}

#[test]
fn the_default_changes_its_order_midway_in_every_encoding() {
    let plan = Plan::random(230, 230, 0.9, &mut Rng::with_seed(1));
    for encoding in Encoding::ALL {
        let solution = Search::new(&plan.droid(encoding)).solve().unwrap();
        assert_eq!(
            ((solution.moves, solution.minutes), solution.strategy),
            (plan.answers(), Strategy::Frontier)
        );
    }
}

#[test]
fn the_generator_makes_the_sample_and_refuses_absurd_sizes() {
    let sample = include_str!("../../inputs/oxygen.txt");
    assert_eq!(generate::droid(MazeKind::Perfect, 41, 41, 3).unwrap(), sample);
    for (rows, columns) in [(0, 9), (2, 9), (4, 4), (usize::MAX, usize::MAX), (1 << 14, 1 << 14)] {
        assert!(generate::droid(MazeKind::Open, rows, columns, 1).is_err());
    }
}

#[test]
fn a_staircase_takes_memory_for_its_length_and_not_its_area() {
    // The floor is where 0 <= x - y <= 1 and 0 <= y <= 50,000, with oxygen at the far end.
    let source = "
        next:   in   [t]
                add  downs+-1 [t] [down+1]
                add  rights+-1 [t] [right+1]
        down:   add  [0] [y] [new_y]
        right:  add  [0] [x] [new_x]
                mul  [new_y] -1 [t]
                add  [t] [new_x] [t]
                mul  [t] [t] [u]
                eq   [t] [u] [t]
                lt   -1 [new_y] [u]
                mul  [t] [u] [t]
                lt   [new_y] 50001 [u]
                mul  [t] [u] [t]
                jz   [t] reply
                add  [new_y] 0 [y]
                add  [new_x] 0 [x]
                eq   [x] 50001 [t]
                add  [t] 1 [t]
        reply:  out  [t]
                jz   0 next
        downs:  data -1 1 0 0
        rights: data 0 0 -1 1
        x:      data 0
        y:      data 0
        new_x:  data 0
        new_y:  data 0
        t:      data 0
        u:      data 0";
    let program = Program::from(assemble(source));
    for &strategy in Strategy::ALL {
        let search = Search::new(&program).control(Control::new().memory_limit(32 << 20));
        let solution = search.strategy(strategy).solve().unwrap();
        assert_eq!((solution.moves, solution.minutes), (100_001, 100_001));
        assert_eq!((solution.maze.rows(), solution.maze.columns()), (50_003, 50_004));
        assert_eq!(solution.maze.minutes_to(50_001, 50_001), Some(1));
        assert_eq!(solution.maze.route().to_string(), "RD".repeat(50_000) + "R");
    }
}

/// A droid that looks its maze up in the table that follows.
const TABLE_DROID: &str = "3,30,1001,30,33,7,1,0,31,32,1001,32,38,15,1001,0,0,33,4,33,1006,33,0,\
                           1001,32,0,31,1105,1,0,0";

#[test]
fn the_short_way_round_a_loop_is_found() {
    let ring = "22,0,0,-7,7,-1,1,0,0,0,0,0,0,0,0,1,1,1,1,1,0,0,1,0,0,0,1,0,0,1,1,2,1,1";
    let program = Program::parse(format!("{TABLE_DROID},{ring}")).unwrap();
    for solution in solve_each_way(&program).map(Result::unwrap) {
        assert_eq!((solution.moves, solution.minutes), (2, 6));
        assert_ne!(solution.strategy, Strategy::Auto);
    }
}

/// The error of every strategy.
fn refusal(text: &str) -> Error {
    let program = Program::parse(text).unwrap();
    let errors: Vec<_> = solve_each_way(&program).map(Result::unwrap_err).collect();
    assert!(errors.iter().all(|error| *error == errors[0]), "{errors:?}");
    errors[0]
}

#[test]
fn a_droid_may_overwrite_its_command_in_any_way() {
    // A corridor from -40 to 60, whose droid reads west as east and east as west.
    for swap in ["add [u] 7 [t]", "add [u] 7 {t}", "add t 0 [poke+3]\n poke: add [u] 7 [0]"] {
        let source = format!(
            "next:  in   [t]
                    mul  [t] -1 [u]
                    {swap}
                    lt   4 [t] [u]
                    jnz  [u] wall
                    mul  [t] 2 [u]
                    add  [u] -7 [u]
                    add  [u] [x] [u]
                    eq   [u] -41 [t]
                    jnz  [t] wall
                    eq   [u] 61 [t]
                    jnz  [t] wall
                    add  [u] 0 [x]
                    eq   [x] 50 [t]
                    add  [t] 1 [t]
                    out  [t]
                    jz   0 next
             wall:  out  0
                    jz   0 next
             t:     data 0
             u:     data 0
             x:     data 0"
        );
        for solution in solve_each_way(&Program::from(assemble(&source))).map(Result::unwrap) {
            assert_eq!((solution.moves, solution.minutes), (50, 90));
            assert_eq!(solution.maze.route().to_string(), "L".repeat(50));
        }
    }
}

#[test]
fn a_maze_needs_exactly_one_oxygen_system_in_reach() {
    let maze = |row| refusal(&format!("{TABLE_DROID},7,0,0,-6,6,-1,1,0,0,0,0,0,0,{row}"));
    assert!(matches!(maze("0,1,1,0,2"), Error::NoOxygen { cells: 2, .. }));
    assert_eq!(maze("0,1,2,1,2"), Error::SeveralOxygenSystems);
}

#[test]
fn a_program_that_is_cut_short_is_refused() {
    let sample = include_str!("../../inputs/oxygen.txt");
    for tenths in 1..10 {
        let error = refusal(&sample[..sample.len() * tenths / 10]);
        assert!(matches!(error, Error::NoOxygen { .. } | Error::Fault(_)), "{error}");
    }
}

#[test]
fn a_program_that_is_no_droid_is_refused() {
    assert!(matches!(refusal("3,9,104,1,99"), Error::Halted { address: 4, .. }));
    assert!(matches!(refusal("3,9,1105,1,0"), Error::Unanswered { address: 0, .. }));
    assert_eq!(refusal("104,0,1105,1,0"), Error::Unasked);
    assert_eq!(refusal("3,9,104,0,104,0,1105,1,0"), Error::Unasked);
    assert_eq!(refusal("3,9,104,3,1105,1,0"), Error::BadStatus(3));
    assert_eq!(refusal("3,9,104,-1,1105,1,0"), Error::BadStatus(-1));
    for (text, address, kind) in [
        ("3,9,42,0,0,0", 2, FaultKind::BadOpcode(42)),
        ("3,-1,99", 0, FaultKind::NegativeAddress(-1)),
    ] {
        let Error::Fault(fault) = refusal(text) else { panic!("{text} does not fault") };
        assert_eq!((fault.address, fault.kind), (address, kind));
    }
}

const MUTE: &str = "3,9,1105,1,2";
const ENDLESS: &str = "3,9,104,1,1105,1,0";

#[test]
fn a_mute_droid_is_refused() {
    let program = Program::parse(MUTE).unwrap();
    assert!(matches!(Search::new(&program).solve(), Err(Error::NoAnswer { .. })));
}

#[test]
fn an_endless_floor_is_refused() {
    let program = Program::parse(ENDLESS).unwrap();
    for strategy in [Strategy::Backtrack, Strategy::Frontier] {
        let outcome = Search::new(&program).strategy(strategy).solve();
        assert!(matches!(outcome, Err(Error::TooLarge { .. })), "{outcome:?}");
    }
}

#[test]
fn a_search_obeys_its_control() {
    let hoarder = "3,20,109,1000003,21101,1,1,0,1105,1,2";
    let cancel = |_| ControlFlow::Break(());
    for text in [MUTE, ENDLESS] {
        let program = Program::parse(text).unwrap();
        let outcome = Search::new(&program).control(Control::new().observer(&cancel)).solve();
        assert_eq!(outcome.unwrap_err(), Error::Stopped(Stopped::Cancelled));
    }
    for (text, limit) in [(ENDLESS, 1 << 20), (hoarder, 1 << 20), (ENDLESS, 0)] {
        let program = Program::parse(text).unwrap();
        let outcome = Search::new(&program).control(Control::new().memory_limit(limit)).solve();
        assert!(matches!(outcome, Err(Error::Stopped(Stopped::MemoryLimit { .. }))), "{outcome:?}");
    }
}
