//! Every engine, on every backend and under every rule, gives the reference's distances and routes.

use std::f64::consts::SQRT_2;

use fastrand::Rng;
use leastway::Control;
use leastway::raster::{Backend, Cell, Engine, Field, Raster, Search, Workspace};

use super::forms::Form;
use super::reference::{Plain, PlainRules, is_close};

/// Both queues, `auto`, and the block search on each backend that the CPU has.
fn searches<'a>(raster: &'a Raster<'a>) -> impl Iterator<Item = Search<'a>> {
    let blocks = Backend::available()
        .map(|backend| Search::new(raster).engine(Engine::Blocks).backend(backend));
    blocks.chain(
        [Engine::Auto, Engine::Bucket, Engine::Radix]
            .map(|engine| Search::new(raster).engine(engine)),
    )
}

fn random_rules(rng: &mut Rng) -> PlainRules {
    let lengths = [
        None,
        None,
        Some(1.0),
        Some(1.0),
        Some(SQRT_2),
        Some(SQRT_2),
        Some(0.3),
        Some(2.0),
        Some(7.5),
    ];
    let sizes = [(30.0, 30.0), (0.05, 0.05), (1.0, 2.5), (31.5, 0.7), (1.0, 1.5)];
    let size = if rng.bool() { (1.0, 1.0) } else { rng.choice(sizes).unwrap() };
    PlainRules {
        size,
        reverse: rng.u8(..3) == 0,
        diagonal: rng
            .choice(lengths)
            .unwrap()
            .map(|length| if size.0 == size.1 { length } else { SQRT_2 }),
        mean: rng.bool(),
        cuts_corners: rng.bool(),
    }
}

/// A raster whose sides are often next to a multiple of 31 or 32. Its first cell is open.
fn random_raster(rng: &mut Rng) -> Plain {
    let mut side = || match rng.bool() {
        true => rng.choice([1, 2, 30, 31, 32, 33, 61, 62, 63, 64, 65, 93, 94]).unwrap(),
        false => rng.usize(1..130),
    };
    let (rows, columns, kind) = (side(), side(), rng.u8(..7));
    let walls = rng.choice([0.0, 0.05, 0.25, 0.4]).unwrap();
    let free = rng.choice([0.0, 0.0, 0.0, 0.1, 0.6, 1.0]).unwrap();
    let plain = Plain::from_fn(rows, columns, |row, column| match kind {
        _ if row + column > 0 && rng.f64() < walls => {
            rng.choice([0.0, -0.0, -3.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY]).unwrap()
        }
        _ if rng.f64() < free => 0.0,
        0 => 1.0,
        1 => rng.u8(1..=9).into(),
        2 => rng.u8(1..).into(),
        3 => {
            if (row / 7 + column / 11) % 3 == 0 {
                2.0
            } else {
                255.0
            }
        }
        4 => rng.f64() + 0.01,
        5 => rng.u32(1..).into(),
        // Most of these are lost when they are added to the rest.
        _ => rng.choice([1e-300, 1e-30, 1e-30, 1e-30, 1.0, 1e20]).unwrap(),
    });
    Plain { zero_cost: free > 0.0, ..plain }
}

fn open_cells(plain: &Plain, rng: &mut Rng, count: usize) -> Vec<Cell> {
    let any = |_| {
        Some(plain.cell(rng.usize(..plain.costs.len()))).filter(|&cell| plain.open(cell).is_some())
    };
    (0..count).map(any).map(Option::unwrap_or_default).collect()
}

fn assert_field(field: &Field, expected: &[f64], context: &str) {
    assert_eq!(field.distances().len(), expected.len());
    let wrong = field
        .distances()
        .iter()
        .zip(expected)
        .position(|(&got, &expected)| !is_close(got, expected));
    assert_eq!(wrong.map(|i| (i, field.distances()[i], expected[i])), None, "{context}");
}

/// Jump point search sums a route in another order. Every other engine gives a field's own bits.
fn agree(total: Option<f64>, in_field: Option<f64>, engine: Engine) -> bool {
    total == in_field
        || engine == Engine::Jumps && total.zip(in_field).is_some_and(|(a, b)| is_close(a, b))
}

/// Checks fields, totals and routes from every engine, and that all agree to the last bit.
fn assert_engines(
    plain: &Plain,
    rules: PlainRules,
    (starts, goals): (&[Cell], &[Cell]),
    limit: f64,
    case: u64,
) {
    let mut expected = plain.distances(rules, starts);
    expected.iter_mut().filter(|total| **total > limit).for_each(|total| *total = f64::INFINITY);
    let form = Form::random(plain, &mut Rng::with_seed(case));
    let (raster, mut first, mut workspace) = (form.raster(), None, Workspace::default());
    for search in searches(&raster) {
        let search = search.rules(rules.rules()).reverse(rules.reverse).max_cost(limit);
        let search = search.from(starts.to_vec()).to(goals.to_vec());
        let context = format!("case {case}, {search:?}");
        let field = search.field().unwrap();
        assert_field(&field, &expected, &context);
        let first = first.get_or_insert_with(|| field.distances().to_vec());
        let mut filled = vec![f64::NAN; expected.len()];
        search.fill(&mut filled, &mut workspace).unwrap();
        assert!(first == field.distances() && *first == filled, "{context}");

        let assert_route = |route: &[Cell], goal, total: Option<f64>| {
            let Some(total) = total else { return assert!(route.is_empty(), "{context}") };
            let ends = (route[0], route[route.len() - 1]);
            let (start, end) = if rules.reverse { (ends.1, ends.0) } else { ends };
            assert!(starts.contains(&start) && end == goal, "{context}");
            assert!(is_close(plain.replay(rules, route), total), "{context}");
        };
        let (solution, routes) = search.routes_in(&mut workspace).unwrap();
        for ((&goal, &total), route) in goals.iter().zip(&solution.totals).zip(routes) {
            assert!(agree(total, field.get(goal), solution.engine), "{context}");
            assert_route(route, goal, total);
            let mut route = field.route(goal).unwrap().unwrap_or_default();
            assert_route(&route, goal, total);
            if !rules.reverse {
                route.reverse();
            }
            let steps =
                std::iter::successors(total.and(Some(goal)), |&cell| field.step(cell).unwrap());
            assert!(steps.eq(route), "{context}");
        }

        let (solution, routes) = search.clone().any(true).routes().unwrap();
        let least = goals.iter().filter_map(|&goal| field.get(goal)).reduce(f64::min);
        let (mut found, engine) = (solution.totals.iter().flatten().copied(), solution.engine);
        assert!(agree(found.next(), least, engine) && found.next().is_none(), "{context}");
        for ((&goal, total), route) in goals.iter().zip(solution.totals).zip(routes) {
            assert!(total.is_none() || agree(total, field.get(goal), engine), "{context}");
            assert_route(&route, goal, total);
        }
    }
}

#[test]
fn every_rule_and_kind_of_cost_round_block_boundaries() {
    let cases = std::env::var("LEASTWAY_CASES").map_or(100, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let (plain, rules) = (random_raster(rng), random_rules(rng));
        let counts = [(); 2].map(|()| rng.choice([1, 1, 2, 5]).unwrap());
        let [starts, goals] = counts.map(|count| open_cells(&plain, rng, count));
        // A limit lies just off a total, so that rounding cannot decide which side that is on.
        let total = plain.distances(rules, &starts)[plain.index(goals[0])];
        let limit = if rng.u8(..4) == 0 {
            total * rng.choice([0.7001, 1.0001]).unwrap()
        } else {
            f64::INFINITY
        };
        assert_engines(&plain, rules, (&starts, &goals), limit, seed);
    }
}

/// One corridor of dear cells that winds through every other row.
fn serpentine(rows: usize, columns: usize, cost: f64) -> Plain {
    Plain::from_fn(rows, columns, |row, column| {
        let gap = if row % 4 == 1 { columns - 1 } else { 0 };
        if row % 2 == 0 || column == gap { cost } else { 0.0 }
    })
}

#[test]
fn distances_in_one_block_that_lie_too_far_apart_for_16_bits() {
    for (case, (rows, columns, cost)) in
        (0..).zip([(31, 31, 255.0), (65, 70, 255.0), (41, 400, 9.0), (3, 900, 200.0)])
    {
        let plain = serpentine(rows, columns, cost);
        let ends =
            [plain.cell(0), plain.cell(rows * columns - 1), plain.cell(rows / 2 / 2 * 2 * columns)];
        for rules in [
            PlainRules::FOUR,
            PlainRules { diagonal: Some(1.0), mean: true, cuts_corners: false, ..PlainRules::FOUR },
        ] {
            assert_engines(&plain, rules, (&ends[..1], &ends), f64::INFINITY, case);
            assert_engines(&plain, rules, (&ends[1..], &ends[..1]), f64::INFINITY, case);
        }
    }
}

#[test]
#[ignore = "slow unless optimised, as it is in `.ci/run`"]
fn totals_of_bytes_past_32_bits() {
    let raster = Raster::new(17_000_000, vec![255u8; 17_000_000]).unwrap();
    for search in searches(&raster) {
        assert_eq!(search.solve().unwrap().totals, [Some(16_999_999.0 * 255.0)], "{search:?}");
    }
}

#[test]
fn blocks_that_are_dropped_and_visited_again_on_any_number_of_threads() {
    let rng = &mut Rng::with_seed(1);
    // Long walls with few gaps bring the search back to blocks that it left long before.
    let plain =
        Plain::from_fn(1500, 1400, |row, column| match row % 150 == 75 && column % 700 > 2 {
            true => 0.0,
            false => rng.u8(1..).into(),
        });
    let (raster, cells) = (Raster::new(1400, &plain.costs).unwrap(), open_cells(&plain, rng, 3));
    for rules in
        [PlainRules::FOUR, PlainRules { diagonal: Some(SQRT_2), mean: true, ..PlainRules::FOUR }]
    {
        let search = Search::new(&raster).rules(rules.rules()).from([cells[0]]).to(cells.clone());
        let expected = search.clone().engine(Engine::Bucket).field().unwrap();
        for threads in [1, 3] {
            let search = search.clone().control(Control::new().threads(threads));
            let field = search.field().unwrap();
            assert_eq!(field.engine(), Engine::Blocks);
            assert!(field.distances() == expected.distances(), "{threads} threads, {rules:?}");
            let alone = search.clone().to([cells[1]]).solve().unwrap();
            assert_eq!(alone.totals, [expected.get(cells[1])], "{threads} threads, {rules:?}");
            for (&goal, route) in cells.iter().zip(search.routes().unwrap().1) {
                assert!(is_close(plain.replay(rules, &route), expected.get(goal).unwrap()));
            }
        }
    }
}

#[test]
fn auto_hands_a_narrow_maze_to_dijkstra() {
    // A random walk that backs up at dead ends joins the cells at even rows and columns.
    let (rng, side) = (&mut Rng::with_seed(1), 301);
    let mut plain = Plain::from_fn(side, side, |_, _| 0.0);
    let mut stack = vec![0];
    while let Some(&here) = stack.last() {
        plain.costs[here] = 1.0;
        let steps = [
            (here >= side, -(side as isize)),
            (here / side < side - 1, side as isize),
            (here % side > 0, -1),
            (here % side < side - 1, 1),
        ];
        let ahead = |step: isize| here.wrapping_add_signed(step);
        let new: Vec<_> = steps
            .into_iter()
            .filter(|&(inside, step)| inside && plain.costs[ahead(2 * step)] == 0.0)
            .collect();
        match rng.choice(new) {
            Some((_, step)) => {
                plain.costs[ahead(step)] = 1.0;
                stack.push(ahead(2 * step));
            }
            None => stack.truncate(stack.len() - 1),
        }
    }
    let ends = [plain.cell(0), plain.cell(side * side - 1)];
    let raster = Raster::new(side, &plain.costs).unwrap();
    assert_eq!(Search::new(&raster).field().unwrap().engine(), Engine::Bucket);
    assert_engines(&plain, PlainRules::FOUR, (&ends[..1], &ends[1..]), f64::INFINITY, 0);
}

#[test]
fn the_nearest_start_is_one_that_gives_the_distance() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        // Steps are worked out in strips of 1,024 columns.
        let wide = Plain::from_fn(3, 2048 + seed as usize, |_, _| rng.u8(1..).into());
        let (plain, rules) = (if seed < 4 { wide } else { random_raster(rng) }, random_rules(rng));
        let (form, starts) = (Form::random(&plain, rng), open_cells(&plain, rng, 4));
        let each: Vec<_> = starts.iter().map(|&start| plain.distances(rules, &[start])).collect();
        let raster = form.raster();
        let search = Search::new(&raster).rules(rules.rules()).reverse(rules.reverse);
        let field = search.from(starts).field().unwrap();
        for (cell, start) in field.nearest().unwrap().into_iter().enumerate() {
            let distance =
                if start == Field::NO_START { f64::INFINITY } else { each[start as usize][cell] };
            assert!(is_close(distance, field.distances()[cell]), "seed {seed}, cell {cell}");
        }
    }
}

#[test]
fn cheap_roads_are_searched_from_both_ends() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let (rows, columns, scale) =
            (rng.usize(130..300), rng.usize(130..300), rng.choice([1.0, 0.37]).unwrap());
        let plain = Plain::from_fn(rows, columns, |row, column| match rng.u8(100..) {
            _ if row % 70 == 0 || column % 90 == 0 => scale,
            ..130 => -1.0,
            ground => f64::from(ground) * scale,
        });
        let counts = [rng.choice([1, 1, 3]).unwrap(), rng.choice([1, 1, 1, 3]).unwrap()];
        let [starts, goals] = counts.map(|count| open_cells(&plain, rng, count));
        assert_engines(&plain, random_rules(rng), (&starts, &goals), f64::INFINITY, seed);
    }

    // From one end, this search would flood the roads, and need several times the memory.
    let costs = Vec::from_iter(
        (0..1500 * 1500).map(|i| if i / 1500 % 100 == 0 || i % 100 == 0 { 1u8 } else { 200 }),
    );
    let raster = Raster::new(1500, costs).unwrap();
    let search = Search::new(&raster).from([Cell::new(700, 700)]).to([Cell::new(750, 750)]);
    let search = search.control(Control::new().memory_limit(400 << 10));
    assert_eq!(search.solve().unwrap().totals, [Some(50.0 + 50.0 * 200.0)]);
}

#[test]
fn level_ground_that_winds_is_crossed_by_way_of_a_field() {
    let mut plain = serpentine(201, 200, 7.0);
    plain.costs.iter_mut().for_each(|cost| *cost = if *cost == 7.0 { 0.0 } else { -1.0 });
    (plain.costs[1], plain.zero_cost) = (3.0, true);
    let ends = [plain.cell(0), plain.cell(201 * 200 - 1), plain.cell(5)];
    assert_engines(&plain, PlainRules::FOUR, (&ends[..1], &ends[1..]), f64::INFINITY, 0);
}

/// A thread takes the name of the one that started it, so the system's list shows a search's own.
#[test]
#[cfg(target_os = "linux")]
fn a_large_search_starts_threads_and_reports_from_the_callers_own() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    let search = || {
        let (most, caller) = (AtomicUsize::new(0), std::thread::current().id());
        let observer = |_| {
            assert_eq!(std::thread::current().id(), caller);
            let tasks = std::fs::read_dir("/proc/self/task").unwrap().flatten();
            let names = tasks.flat_map(|task| std::fs::read_to_string(task.path().join("comm")));
            most.fetch_max(names.filter(|name| name == "counted\n").count(), Relaxed);
            std::ops::ControlFlow::Continue(())
        };
        let raster = Raster::new(3000, vec![3u8; 3000 * 3000]).unwrap();
        let search = Search::new(&raster).from([Cell::new(1500, 1500)]);
        let field = search.control(Control::new().threads(3).observer(&observer)).field().unwrap();
        assert_eq!(field.get(Cell::new(0, 0)), Some(9000.0));
        most.into_inner()
    };
    let thread = std::thread::Builder::new().name("counted".into()).spawn(search).unwrap();
    assert_eq!(thread.join().unwrap(), 3);
}
