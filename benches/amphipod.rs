//! Amphipod: leastway beside a plain Dijkstra and two crates, and its engines on hard burrows.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::hint::black_box;

use leastway::amphipod::{Burrow, Engine, Search};
use leastway::{Control, Puzzle, generate};

use crate::harness::{Bench, Contender, LEASTWAY, size};

/// Add a line here to enter your own solver. An answer of `None` is unsolvable.
const CONTENDERS: &[Contender<Option<u64>>] = &[
    (LEASTWAY, |text| both_parts(text, |burrow| least_energy(burrow, Engine::Auto, 1))),
    ("plain", |text| both_parts(text, |burrow| plain(Cells::new(burrow)))),
    ("pathfinding", |text| both_parts(text, |burrow| with_pathfinding(Cells::new(burrow)))),
    ("advent-of-code", |text| {
        [1, 2].map(|part| advent_of_code::solve(2021, 23, part, text.trim()).ok()?.parse().ok())
    }),
];

/// Rooms, depth, ends and seed of burrows that take the serial engine tens or hundreds of milliseconds.
const HARD: [(usize, usize, usize, u64); 3] = [(4, 8, 6, 1), (5, 6, 4, 1), (6, 4, 4, 1)];

fn both_parts(text: &str, solve: impl Fn(&Burrow) -> Option<u64>) -> [Option<u64>; 2] {
    let burrow = Burrow::parse(text).unwrap();
    [solve(&burrow), solve(&burrow.unfolded().expect("the input is a puzzle start"))]
}

fn least_energy(burrow: &Burrow, engine: Engine, threads: usize) -> Option<u64> {
    let search = Search::new(burrow).engine(engine).control(Control::new().threads(threads));
    black_box(search).solve().unwrap().energy
}

/// The usual state of a plain solver: the hallway, and then each room from the top, filled up to
/// four deep with those who live there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Cells([u8; 27]);

impl Cells {
    const SORTED: Self = Self(*b"...........AAAABBBBCCCCDDDD");

    fn new(burrow: &Burrow) -> Self {
        let mut cells = Self::SORTED;
        for (level, line) in burrow.to_string().lines().skip(2).take(burrow.depth()).enumerate() {
            for room in 0..4 {
                cells.0[11 + 4 * room + level] = line.as_bytes()[3 + 2 * room];
            }
        }
        cells
    }

    /// Each move into or out of a room, with its energy.
    fn moves(&self) -> Vec<(Self, u64)> {
        let mut moves = Vec::new();
        for (room, own) in (0..4).zip(b'A'..) {
            let (door, first) = (2 + 2 * room, 11 + 4 * room);
            let inside = &self.0[first..first + 4];
            let vacant = inside.iter().take_while(|&&cell| cell == b'.').count();
            let is_open = inside[vacant..].iter().all(|&cell| cell == own);
            for stop in [0, 1, 3, 5, 7, 9, 10] {
                let clear =
                    (stop.min(door)..=stop.max(door)).all(|at| at == stop || self.0[at] == b'.');
                if clear && self.0[stop] == if is_open { own } else { b'.' } {
                    let (mut next, level) = (*self, vacant - usize::from(is_open));
                    let pod = if is_open { own } else { inside[level] };
                    next.0.swap(stop, first + level);
                    let steps = (stop.abs_diff(door) + level + 1) as u64;
                    moves.push((next, steps * 10u64.pow((pod - b'A').into())));
                }
            }
        }
        moves
    }

    /// The usual heuristic: the energy to walk everyone home, if they could pass through each other.
    fn estimate(&self) -> u64 {
        let (mut total, mut entering) = (0, [0; 4]);
        let mut walk = |pod: u8, from: usize, steps_out: usize| {
            let home = usize::from(pod - b'A');
            // One who leaves its own room has to step aside and back.
            let along = from.abs_diff(2 + 2 * home).max(if steps_out > 0 { 2 } else { 0 });
            entering[home] += 1;
            total += (steps_out + along + entering[home]) as u64 * 10u64.pow(home as u32);
        };
        for (at, &pod) in self.0[..11].iter().enumerate().filter(|&(_, &pod)| pod != b'.') {
            walk(pod, at, 0);
        }
        for ((room, inside), own) in self.0[11..].chunks(4).enumerate().zip(b'A'..) {
            let leaving = inside.iter().rposition(|&pod| pod != own).map_or(0, |level| level + 1);
            for (level, &pod) in
                inside[..leaving].iter().enumerate().filter(|&(_, &pod)| pod != b'.')
            {
                walk(pod, 2 + 2 * room, level + 1);
            }
        }
        total
    }
}

fn plain(start: Cells) -> Option<u64> {
    let (mut seen, mut queue) = (HashSet::new(), BinaryHeap::from([Reverse((0, start))]));
    while let Some(Reverse((spent, cells))) = queue.pop() {
        if cells == Cells::SORTED {
            return Some(spent);
        }
        if seen.insert(cells) {
            queue.extend(
                cells.moves().into_iter().map(|(next, more)| Reverse((spent + more, next))),
            );
        }
    }
    None
}

fn with_pathfinding(start: Cells) -> Option<u64> {
    let is_sorted = |&cells: &Cells| cells == Cells::SORTED;
    pathfinding::prelude::astar(&start, Cells::moves, Cells::estimate, is_sorted).map(|way| way.1)
}

/// Every contender at puzzle size.
pub fn puzzle(bench: &mut Bench) {
    let reference = |text: &str| both_parts(text, |burrow| plain(Cells::new(burrow)));
    bench.puzzle(Puzzle::Amphipod, CONTENDERS, reference);
}

/// The work that only leastway does in reasonable time.
pub fn large(bench: &mut Bench) {
    every_start(bench);
    hard_burrows(bench);
}

/// Starts differ a hundredfold in work, and one start repeated trains the branch predictor.
fn every_start(bench: &mut Bench) {
    let (mut texts, mut expected) = (Vec::new(), Vec::new());
    let table = include_str!("../tests/library/amphipod/starts.tsv");
    for line in table.lines().skip(1).take(size(usize::MAX, 10)) {
        let row: Vec<_> = line.split('\t').collect();
        let [top, bottom] = [row[0], row[1]].map(|pods| pods.replace("", "#"));
        texts.push(format!("#############\n#...........#\n##{top}##\n  {bottom}\n  #########\n"));
        expected.push([row[2].parse().ok(), row[3].parse().ok()]);
    }
    let (name, solve) = CONTENDERS.iter().find(|contender| contender.0 == LEASTWAY).unwrap();
    let work = || texts.iter().map(|text| solve(text)).collect::<Vec<_>>();
    let about = format!("The total for parsing and both parts of all {} starts.", texts.len());
    bench.compare("amphipod/every start", &about).contend(name, || expected.clone(), work);
}

fn hard_burrows(bench: &mut Bench) {
    let cores = std::thread::available_parallelism().map_or(2, |cores| cores.get().max(2));
    for (rooms, depth, ends, seed) in HARD {
        let depth = size(depth, 2);
        let burrow = Burrow::parse(generate::burrow(rooms, depth, ends, seed).unwrap()).unwrap();
        let mut comparison = bench.compare(
            &format!("amphipod/{rooms} rooms, depth {depth}, ends {ends}"),
            "The search of a generated burrow. leastway may use every core.",
        );
        // No plain solver finishes these, so each engine is checked against the other.
        let serial = || least_energy(&burrow, Engine::Serial, 1);
        comparison.contend(LEASTWAY, serial, || least_energy(&burrow, Engine::Auto, cores));
        comparison.contend("serial", || least_energy(&burrow, Engine::Parallel, 2), serial);
        for threads in (2..=cores).filter(|&count| count.is_power_of_two() || count == cores) {
            let work = || least_energy(&burrow, Engine::Parallel, threads);
            comparison.contend(&format!("parallel, {threads} threads"), serial, work);
        }
    }
}
