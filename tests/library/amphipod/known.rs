//! Burrows whose answers come from other solvers.

use leastway::amphipod::{Burrow, Engine, Search};
use leastway::{Control, generate};

use super::search::check;
use super::{puzzle_burrow, start};

fn check_parts(burrow: &Burrow, part1: u64, part2: Option<u64>) {
    check(burrow, Some(part1), 2, "part 1");
    check(&burrow.unfolded().unwrap(), part2, 2, "part 2");
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

#[test]
fn the_example() {
    check_parts(&start("BCBD/ADCA"), 12521, Some(44169));
}

#[test]
fn a_start_that_people_get_wrong_by_hand() {
    check_parts(&start("ACBB/DDAC"), 18170, Some(50208));
}

#[test]
fn a_start_that_invites_deadlock_and_costs_more_than_16_bits() {
    check_parts(&start("BADC/BADC"), 11514, Some(67340));
}

#[test]
fn a_start_with_no_part_2() {
    check_parts(&start("AADB/CCDB"), 11493, None);
}

#[test]
fn the_sample_is_generated() {
    let sample = include_str!("../../../inputs/amphipod.txt");
    assert_eq!(generate::burrow(4, 2, 2, 3).unwrap(), sample);
    check_parts(&Burrow::parse(sample).unwrap(), 18273, Some(50185));
}

#[test]
fn every_start_of_the_puzzle() {
    assert_eq!(rows(include_str!("starts.tsv")).count(), 2520);
    for row in rows(include_str!("starts.tsv")) {
        let burrow = start(&row[..2].join("/"));
        let energy = |burrow: &Burrow| {
            let solution = Search::new(burrow).control(Control::new().threads(2)).solve().unwrap();
            assert_eq!(solution.engine, Engine::Serial, "{row:?} is not worth threads");
            solution.energy
        };
        assert_eq!(energy(&burrow), row[2].parse().ok(), "{row:?}");
        assert_eq!(energy(&burrow.unfolded().unwrap()), row[3].parse().ok(), "{row:?}");
    }
}

#[test]
fn positions_that_are_deep_begun_sorted_or_lost() {
    for row in rows(include_str!("positions.tsv")) {
        check(&puzzle_burrow(row[0], row[1]), row[2].parse().ok(), 2, "a listed position");
    }
}
