//! Grids from numbers and as text, routes from distances and from text, and verdicts on routes.

use fastrand::Rng;
use leastway::chiton::{Backend, Cell, Engine, Error, Grid, Judge, Search};
use leastway::{Control, Direction, Route};

use super::reference::Tile;

const STEPS: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
const ORIGIN: Cell = Cell::new(0, 0);

#[test]
fn a_grid_is_made_from_numbers_and_displays_as_an_input() {
    let grid = Grid::from_risks(3, &[1, 8, 2, 7, 3, 9]).unwrap();
    assert_eq!(grid.to_string(), "182\n739\n");
    assert_eq!(grid.tiled(2, 2).unwrap().to_string(), "182293\n739841\n293314\n841952\n");
    let wide = grid.tiled(1, 7000).unwrap();
    let again: Grid = wide.to_string().parse().unwrap();
    assert!((0..21_000).map(|x| Cell::new(1, x)).all(|c| again.cave().risk(c) == wide.risk(c)));

    for (columns, risks) in [(0, &[][..]), (0, &[1]), (2, &[]), (2, &[1, 2, 3])] {
        assert!(matches!(Grid::from_risks(columns, risks), Err(Error::NotRectangle { .. })));
    }
    for bad in [0, 10] {
        let error = Grid::from_risks(2, &[1, 2, bad, 4]).unwrap_err();
        assert!(matches!(error, Error::NotRisk { cell, .. } if cell == Cell::new(1, 0)));
    }
}

#[test]
fn named_values_display_as_their_names() {
    assert_eq!(
        format!("{:7}|{}|{}", Engine::Sweep, Backend::Avx2, Direction::Up),
        "sweep  |avx2|U"
    );
}

#[test]
fn distances_hold_a_best_route_to_every_cell() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (rows, columns) = (rng.usize(1..20), rng.usize(1..20));
        let tile = Tile::random(&mut rng, rows, columns);
        let (grid, plain) = (tile.grid(), tile.expand(2, 3));
        let from = plain.cell(rng.usize(..rows * columns * 6) * (seed % 2) as usize);
        let distances = Search::new(grid.tiled(2, 3).unwrap()).from(from).distances().unwrap();
        for (index, distance) in plain.distances(from).into_iter().enumerate() {
            let (cell, route) = (plain.cell(index), distances.route(plain.cell(index)).unwrap());
            assert_eq!(plain.replay(from, &route), (cell, distance), "seed {seed}");
            assert_eq!(route.cells(from).nth(route.steps().len()), Some(cell), "seed {seed}");
        }
        assert_eq!(distances.route(Cell::new(plain.rows as u64, 0)), None);
    }
}

#[test]
fn a_verdict_has_what_each_step_of_a_random_walk_lost() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (rows, columns) = (rng.usize(2..9), rng.usize(2..9));
        let tile = Tile::random(&mut rng, rows, columns);
        let (grid, plain) = (tile.grid(), tile.expand(2, 1));
        let cave = grid.tiled(2, 1).unwrap();
        let [start, goal] = [(); 2].map(|()| plain.cell(rng.usize(..rows * columns * 2)));
        let rest = |cell| plain.distances(cell)[plain.index(goal)];

        let (mut steps, mut here, mut losses) = (Vec::new(), start, Vec::new());
        for step in (0..30).map(|_| STEPS[rng.usize(..4)]) {
            let next = Route::from_iter([step]).cells(here).nth(1);
            let Some((next, risk)) = next.and_then(|c| Some((c, cave.risk(c)?))) else { continue };
            steps.push(step);
            losses.push((steps.len(), here, u64::from(risk) + rest(next) - rest(here)));
            here = next;
        }
        losses.retain(|loss| loss.2 > 0);

        let (route, judge) = (Route::from_iter(steps), Judge::new(cave, goal, Control::new()));
        let verdict = judge.unwrap().verdict(start, &route).unwrap();
        assert_eq!((verdict.end, verdict.total), plain.replay(start, &route), "seed {seed}");
        assert_eq!((verdict.optimum, verdict.remaining), (rest(start), rest(here)), "seed {seed}");
        assert_eq!(plain.replay(start, &verdict.best), (goal, rest(start)), "seed {seed}");
        let found: Vec<_> = verdict.losses.iter().map(|l| (l.step, l.from, l.loss)).collect();
        assert_eq!(found, losses, "seed {seed}");
        for loss in verdict.losses {
            let (next, risk) = plain.replay(loss.from, &Route::from_iter(loss.better));
            assert_eq!(risk + rest(next), rest(loss.from), "seed {seed}");
            assert_eq!(loss.better.is_none(), loss.from == goal, "seed {seed}");
        }
    }
}

#[test]
fn a_step_that_leaves_the_cave_is_named() {
    let grid = Grid::parse("12\n34").unwrap();
    let judge = Judge::new(grid.cave(), Cell::new(1, 1), Control::new()).unwrap();
    for (route, words) in [("RU", "step 2, U from 0,1"), ("DRR", "step 3, R from 1,1")] {
        let error = judge.verdict(ORIGIN, &route.parse().unwrap()).unwrap_err();
        assert!(error.to_string().starts_with(words), "{error}");
    }
}

#[test]
fn every_form_of_a_route_reads_alike() {
    for text in [
        "DDRRU",
        "ddrru\n",
        "D2 R2\nU1",
        "D 2\nR 2\nU 1\n",
        "D2R2U L0",
        "vv>>^",
        "↓ ↓ → → ↑",
        "down -> down -> Right -> Right -> UP",
        "['D', 'D', 'R', 'R', 'U']",
        "My route:\nDD # so far\nRRU",
        "0,0 1,0 2,0 2,1 2,2 1,2",
        "0 0\n1 0\n2 0\n2 1\n2 2\n1 2\n",
        "row,col\r\n0,0\r\n1,0\r\n2,0\r\n2,1\r\n2,2\r\n1,2\r\n",
        "[(1, 0), (2, 0), (2, 1), (2, 2), (1, 2)]",
        "(1,2) -> (2,2) -> (2,1) -> (2,0) -> (1,0) -> (0,0)",
        &"[[1,0],[2,0],[2,1],[2,2],[1,2]]".replace(',', ",\n").replace(']', "\n]"),
        "5\n5 steps from 0,0:\nD2 R2 U1\n",
        "5\n1..\n1.1\n111\n",
        "g: chiton\n  answer: 5  least risk across 3 x 3 cells\n\n1..\n1.1\n111\n\n  note:   none",
    ] {
        assert_eq!(text.parse::<Route>().map(|r| r.to_string()), Ok("DDRRU".into()), "{text:?}");
    }
    let (parts, warnings) = Route::parse_all("Part 1:\nDR\nPart 2:\nD9 R9", ORIGIN).unwrap();
    assert_eq!((parts.len(), parts[1].steps().len(), warnings.len()), (2, 18, 0));
    assert_eq!(Route::default().to_string().parse(), Ok(Route::default()));
}

#[test]
fn a_broken_route_is_located() {
    for (text, words) in [
        ("DDRXRDD", "line 1, column 4: expected U, D, L or R"),
        ("DDRR\nDD?R\nRR", "line 2, column 3"),
        ("D99999999999999999999", "past the limit"),
        ("0,0 0,1 0,3", "column 9: step 2, from 0,1 to 0,3, skips a cell"),
        ("0,0\n1,1\n1,2", "line 2, column 1: step 1, from 0,0 to 1,1, is diagonal"),
        ("0,0 0,1 0,1", "stays in its cell"),
        ("0,0 0,1 -1,1", "leaves the grid"),
        ("1,1 1,2 2,2", "starts at 1,1, and the start is 0,0"),
        ("0,0,0\n0,1,7\n", "line 1, column 5: this row has no column"),
        ("2 steps from 4,4:\nD2", "starts at 4,4"),
        ("11637\n13813\n21365", "do not mark one route"),
        ("14", "found no route"),
    ] {
        let error = Route::parse_all(text, ORIGIN).expect_err(text).to_string();
        assert!(error.contains(words), "{text:?}: {error}");
    }
}
