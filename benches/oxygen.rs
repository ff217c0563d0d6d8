//! Oxygen System: leastway's explorers beside a plain one and a crate, and then on large mazes.

mod common;
#[path = "../tests/library/intcode_kit/mod.rs"]
mod intcode_kit;

use std::cell::LazyCell;
use std::collections::HashMap;
use std::hint::black_box;

use common::{contend, group, inputs, is_timing};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use intcode_kit::mazes::{Encoding, Place, Plan, STEPS, plus};
use leastway::Puzzle;
use leastway::intcode::{Engine, Event, Machine, Program};
use leastway::oxygen::{Search, Strategy};

const SAMPLE: &str = include_str!("../inputs/oxygen.txt");

/// Takes the puzzle's text, and gives both answers.
type Solver = fn(&str) -> [u64; 2];

/// Add a line here to race your own solver.
const CONTENDERS: &[(&str, Solver)] = &[
    ("backtrack", |text| both_parts(text, Strategy::Backtrack)),
    ("frontier", |text| both_parts(text, Strategy::Frontier)),
    ("plain", plain),
    ("advent-of-code", |text| {
        let solve = |part| advent_of_code::solve(2019, 15, part, text.trim());
        [solve(1), solve(2)].map(|answer| answer.unwrap().parse().unwrap())
    }),
];

fn both_parts(text: &str, strategy: Strategy) -> [u64; 2] {
    let program = Program::parse(black_box(text)).unwrap();
    let solution = Search::new(&program).strategy(strategy).solve().unwrap();
    [solution.moves, solution.minutes]
}

/// The stepper, a droid that walks back, a hash map, and a search from `pathfinding`.
fn plain(text: &str) -> [u64; 2] {
    let mut droid = Machine::new(&Program::parse(text).unwrap()).engine(Engine::Stepper);
    let mut go = |direction: usize| {
        droid.input(direction as i64 + 1);
        let Ok(Event::Output(status)) = droid.run() else { panic!("the droid gave no answer") };
        status
    };
    let (mut map, mut here, mut trail) = (HashMap::from([((0, 0), 1)]), (0, 0), Vec::new());
    loop {
        if let Some(direction) = (0..4).find(|&way| !map.contains_key(&plus(here, STEPS[way]))) {
            let (there, status) = (plus(here, STEPS[direction]), go(direction));
            map.insert(there, status);
            if status != 0 {
                trail.push(direction ^ 1);
                here = there;
            }
        } else if let Some(back) = trail.pop() {
            go(back);
            here = plus(here, STEPS[back]);
        } else {
            break;
        }
    }
    let (oxygen, _) = map.iter().find(|&(_, &status)| status == 2).unwrap();
    let ways = |&here: &Place| {
        STEPS.into_iter().map(move |step| (plus(here, step), 1)).filter(|way| map[&way.0] != 0)
    };
    let found = pathfinding::prelude::dijkstra_all(oxygen, ways);
    [found[&(0, 0)].1, found.values().map(|&(_, minutes)| minutes).max().unwrap()]
}

fn puzzle(criterion: &mut Criterion) {
    let mut group = group(criterion, "oxygen/parse+solve");
    for (input, text) in inputs(Puzzle::Oxygen, SAMPLE) {
        for (name, solve) in CONTENDERS {
            contend(&mut group, name, &input, || plain(&text), || solve(&text));
        }
    }
}

/// Throughput is in cells of the maze's square, so equal figures mean time in proportion to size.
fn sizes(criterion: &mut Criterion) {
    let sides: &[i64] = if is_timing() { &[41, 501] } else { &[41] };
    for (shape, cleared) in [("perfect", 0.0), ("loops", 0.1)] {
        let mut group = group(criterion, &format!("oxygen/{shape}/parse+solve"));
        for (&side, encoding) in
            sides.iter().flat_map(|side| Encoding::ALL.map(|each| (side, each)))
        {
            let mut rng = fastrand::Rng::with_seed(1);
            let plan = LazyCell::new(|| Plan::random(side - 2, side - 2, cleared, &mut rng));
            let text = LazyCell::new(|| plan.droid(encoding).to_string());
            let input = format!("{encoding:?}-{side}x{side}").to_lowercase();
            group.throughput(Throughput::Elements((side * side) as u64));
            for strategy in [Strategy::Backtrack, Strategy::Frontier] {
                let work = || both_parts(&text, strategy);
                contend(&mut group, strategy.name(), &input, || plan.answers().into(), work);
            }
        }
    }
}

criterion_group!(benches, puzzle, sizes);
criterion_main!(benches);
