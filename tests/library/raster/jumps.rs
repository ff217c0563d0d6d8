//! Jump point search gives the reference's totals, and routes that have them.

use std::f64::consts::SQRT_2;

use fastrand::Rng;
use leastway::raster::{Backend, Cell, Engine, Error, Raster, Rules, Search, Workspace};

use super::forms::Form;
use super::reference::{Plain, PlainRules, is_close};

const OCTILE: PlainRules =
    PlainRules { diagonal: Some(SQRT_2), cuts_corners: false, ..PlainRules::FOUR };

/// Scattered walls and long ones, on a map whose sides are often next to a multiple of 64.
fn random_map(rng: &mut Rng) -> Plain {
    let mut side = || {
        let any = rng.usize(1..200);
        rng.choice([1, 2, 7, 63, 64, 65, 127, 128, 129, any, any, any]).unwrap()
    };
    let (rows, columns) = (side(), side());
    let (walls, cost) = (
        rng.choice([0.0, 0.002, 0.03, 0.2, 0.35]).unwrap(),
        rng.choice([1.0, 1.0, 7.0, 0.3]).unwrap(),
    );
    let mut plain =
        Plain::from_fn(rows, columns, |_, _| if rng.f64() < walls { -1.0 } else { cost });
    for _ in 0..rng.choice([0, 5, 30]).unwrap() {
        let (mut row, mut column) = (rng.usize(..rows), rng.usize(..columns));
        let (down, across) = rng.choice([(0, 1), (1, 0), (1, 1), (1, -1)]).unwrap();
        for _ in 0..rng.usize(1..90) {
            if row < rows && column < columns {
                plain.costs[row * columns + column] = -1.0;
            }
            (row, column) = (row + down, column.wrapping_add_signed(across));
        }
    }
    plain.costs[0] = cost;
    plain
}

#[test]
fn every_kind_of_map_round_word_boundaries() {
    let cases = std::env::var("LEASTWAY_CASES").map_or(150, |cases| cases.parse().unwrap());
    let mut workspace = Workspace::default();
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let plain = random_map(rng);
        let size = rng.choice([1.0, 1.0, 0.05]).unwrap();
        let rules =
            PlainRules { mean: rng.bool(), reverse: rng.bool(), size: (size, size), ..OCTILE };
        let open: Vec<_> = (0..plain.costs.len()).filter(|&i| plain.costs[i] > 0.0).collect();
        let counts = [rng.choice([1, 1, 3]).unwrap(), 12];
        let [starts, goals] = counts.map(|count| {
            Vec::from_iter((0..count).map(|_| plain.cell(*rng.choice(&open).unwrap())))
        });
        let expected = plain.distances(rules, &starts);
        let limit =
            if rng.u8(..4) == 0 { expected[plain.index(goals[0])] * 1.0001 } else { f64::INFINITY };

        let form = Form::random(&plain, rng);
        let (raster, backend) =
            (form.raster(), rng.choice(Vec::from_iter(Backend::available())).unwrap());
        let search =
            Search::new(&raster).rules(rules.rules()).reverse(rules.reverse).max_cost(limit);
        let search =
            search.engine(Engine::Jumps).backend(backend).from(starts.clone()).to(goals.clone());
        let (solution, routes) = search.routes_in(&mut workspace).unwrap();
        for ((&goal, total), route) in goals.iter().zip(&solution.totals).zip(routes) {
            let expected = Some(expected[plain.index(goal)])
                .filter(|&total| total.is_finite() && total <= limit);
            assert_eq!(
                (total.is_some(), route.is_empty()),
                (expected.is_some(), expected.is_none()),
                "seed {seed}"
            );
            if let Some((total, expected)) = total.zip(expected) {
                assert!(
                    is_close(total, expected) && is_close(plain.replay(rules, route), total),
                    "seed {seed}"
                );
                let ends = (route[0], route[route.len() - 1]);
                let (start, end) = if rules.reverse { (ends.1, ends.0) } else { ends };
                assert!(starts.contains(&start) && end == goal, "seed {seed}");
            }
        }
    }
}

#[test]
fn walls_may_come_and_go_between_searches() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut plain = random_map(rng);
        let (mut raster, cost) =
            (Raster::new(plain.columns, plain.costs.clone()).unwrap(), plain.costs[0]);
        for _ in 0..6 {
            let expected = plain.distances(OCTILE, &[Cell::default()]);
            let goals = Vec::from_iter((0..40).map(|_| rng.usize(..expected.len())));
            let search = Search::new(&raster).rules(OCTILE.rules()).engine(Engine::Jumps);
            let totals =
                search.to(goals.iter().map(|&goal| plain.cell(goal))).solve().unwrap().totals;
            for (goal, total) in goals.into_iter().zip(totals) {
                assert!(is_close(total.unwrap_or(f64::INFINITY), expected[goal]), "seed {seed}");
            }
            for index in Vec::from_iter(
                (0..expected.len() / rng.usize(20..500)).map(|_| rng.usize(1..expected.len())),
            ) {
                plain.costs[index] = if plain.costs[index] > 0.0 { -1.0 } else { cost };
                raster.set(plain.cell(index), plain.costs[index]).unwrap();
            }
        }
    }
}

#[test]
fn it_is_chosen_where_it_serves_and_refuses_the_rest() {
    let (even, uneven) = (Raster::new(40, &[2u8; 1600]).unwrap(), Raster::new(2, &[1, 2]).unwrap());
    let search = Search::new(&even).rules(OCTILE.rules());
    assert_eq!(search.solve().unwrap().engine, Engine::Jumps);
    let search = search.engine(Engine::Jumps);
    let refusals = [
        (search.clone().rules(Rules::four()).solve().err(), "8 neighbours"),
        (search.clone().rules(Rules::eight()).solve().err(), "corner cutting"),
        (search.clone().rules(OCTILE.rules().diagonal(1.0)).solve().err(), "√2"),
        (search.clone().rules(OCTILE.rules().cell_size(1.0, 2.0)).solve().err(), "square"),
        (
            Search::new(&uneven).rules(OCTILE.rules()).engine(Engine::Jumps).solve().err(),
            "one cost",
        ),
        (search.field().err(), "no field"),
    ];
    for (error, cause) in refusals {
        assert!(
            matches!(error, Some(Error::Unserved(reason)) if reason.contains(cause)),
            "{error:?}"
        );
    }
}
