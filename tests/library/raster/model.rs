//! What a raster's numbers mean, what may change, and what a search leaves alone.

use std::alloc::{GlobalAlloc, Layout as Block, System};
use std::cell::Cell as Counter;

use fastrand::Rng;
use leastway::Control;
use leastway::raster::{
    Array, Cell, Cost, Engine, Error, Field, Layout, Number, Raster, Rules, Search, Workspace,
};

use super::reference::{Plain, PlainRules, is_close};

fn across(raster: &Raster<'_>) -> (Option<f64>, usize) {
    (Search::new(raster).solve().unwrap().totals[0], raster.walls())
}

#[test]
fn every_type_of_cost_and_of_wall() {
    fn total<T: Cost>(costs: [T; 4], walls: &[f64]) -> (Option<f64>, usize) {
        across(&Raster::new(2, &costs).unwrap().with_walls(walls).unwrap())
    }
    assert_eq!(total([true, false, true, true], &[]), (Some(2.0), 1));
    assert_eq!(total([1u8, 2, 255, 3], &[2.0, 255.5, -1.0]), (Some(258.0), 1));
    assert_eq!(total([1i8, -2, 100, 3], &[]), (Some(103.0), 1));
    assert_eq!(total([1u16, 65535, 256, 3], &[256.0]), (Some(65538.0), 1));
    assert_eq!(total([1i32, -9999, i32::MAX, 3], &[]), (Some(2147483650.0), 1));
    assert_eq!(total([1u64, 1 << 40, 1 << 41, 3], &[]), (Some(1099511627779.0), 0));
    assert_eq!(total([1i64, i64::MIN, i64::MAX, 1], &[]), (Some(2f64.powi(63)), 1));
    assert_eq!(total([1i64, -1, (1 << 53) - 3, 1], &[]), (Some(2f64.powi(53) - 2.0), 1));
    assert_eq!(total([1f32, 0.1, 0.5, 0.25], &[0.1]), (Some(0.75), 1));
    assert_eq!(total([1f64, f64::NAN, f64::INFINITY, 0.25], &[]), (None, 2));
    assert_eq!(total([1f32, f32::MAX, f32::MAX, 0.5], &[]), (None, 2));
    assert_eq!(total([1f64, f64::MAX, 3.4028235e38, 0.5], &[]), (None, 2));
}

#[test]
fn half_floats_and_booleans_that_are_not_1() {
    // These are 1, then 9999 as it is rounded, then the greatest half float, and then 2.
    let halves: Vec<_> =
        [0x3c00u16, 0x70e2, 0x7bff, 0x4000].into_iter().flat_map(u16::to_ne_bytes).collect();
    let raster = Raster::of(Array::from_bytes(Layout::by_row(Number::F16, 2, 2), halves).unwrap());
    assert_eq!(across(&raster), (Some(10002.0), 1));
    assert_eq!(across(&raster.with_walls(&[9999.0]).unwrap()), (None, 2));
    let pillow =
        Array::from_bytes(Layout::by_row(Number::Bool, 2, 2), &[255, 0, 255, 255]).unwrap();
    assert_eq!(across(&Raster::of(pillow).with_zero_cost()), (Some(2.0), 1));
}

#[test]
fn zeros_under_a_mask_are_not_in_doubt_and_arrays_must_fit() {
    let raster = Raster::of(Array::new(2, &[1, 0, 0, 2]).unwrap());
    assert!(matches!(raster.check(), Err(Error::Zeros { count: 2, .. })));
    let masked = |mask: Vec<bool>| raster.clone().with_mask(Array::new(2, mask).unwrap());
    assert_eq!(across(&masked(vec![false, true, true, false]).unwrap()), (None, 2));
    assert!(matches!(masked(vec![false; 2]), Err(Error::Mismatch { .. })));
    let mut layout = Layout::by_row(Number::U16, 2, 2);
    assert!(matches!(Array::from_bytes(layout, &[0; 7]), Err(Error::Layout { .. })));
    layout.strides[0] = -4;
    assert!(matches!(Array::from_bytes(layout, &[0; 8]), Err(Error::Layout { .. })));
}

#[test]
fn sources_name_the_nearest_start_and_skip_walls() {
    let raster = Raster::new(6, &[1, 1, 1, 1, 0, 1]).unwrap();
    let from = |marks: Vec<f32>| Search::new(&raster).sources(&Array::new(6, marks).unwrap());
    let field = from(vec![70.0, -1.0, f32::NAN, 9.0, 5.0, 0.0]).unwrap().field().unwrap();
    assert_eq!(field.nearest().unwrap(), [70, 70, 9, 9, Field::NO_START, Field::NO_START]);
    assert!(matches!(from(vec![1.5; 6]), Err(Error::Source { .. })));
    assert_eq!(from(vec![0.0; 6]).unwrap().solve(), Err(Error::NoStart));
}

#[test]
fn a_changed_cell_changes_later_searches_and_no_earlier_field() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut plain = Plain::from_fn(9, 70, |_, _| 1.0);
        plain.zero_cost = rng.bool();
        let ones = if rng.bool() || plain.zero_cost {
            Array::new(70, vec![1u8; 630])
        } else {
            Array::new(70, vec![true; 630])
        };
        let raster = Raster::of(ones.unwrap());
        let mut raster = if plain.zero_cost {
            raster.with_zero_cost()
        } else {
            raster.with_walls(&[0.0]).unwrap()
        };
        let rules =
            PlainRules { diagonal: Some(2f64.sqrt()), cuts_corners: false, ..PlainRules::FOUR };
        let (before, goal) = (Search::new(&raster).field().unwrap(), raster.goal());
        let costs = [-1.0, 0.0, f64::NAN, 1.0, 255.0, 7.0, 0.5, 300.0, 0.1];
        for _ in 0..100 {
            let (index, cost) = (rng.usize(1..629), costs[rng.usize(..=seed as usize % 9)]);
            raster.set(plain.cell(index), cost).unwrap();
            plain.costs[index] = cost;
            let total = Search::new(&raster).rules(rules.rules()).solve().unwrap().totals[0];
            let expected = plain.distances(rules, &[Cell::default()])[629];
            assert!(is_close(total.unwrap_or(f64::INFINITY), expected), "seed {seed}");
        }
        assert_eq!(before.route(goal).unwrap().unwrap().len(), 78);
    }
}

thread_local!(static ALLOCATIONS: Counter<u64> = const { Counter::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Block) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract of this same method.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Block) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract of this same method.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Block) {
        // SAFETY: the caller keeps the contract of this same method, and `System` made the block.
        unsafe { System.dealloc(block, layout) }
    }
}

#[test]
fn a_kept_search_allocates_nothing() {
    let rng = &mut Rng::with_seed(0);
    let raster = Raster::new(
        150,
        (0..150 * 150)
            .map(|i| u8::from(i % 150 % 7 > 0 || rng.bool() || i / 150 % 20 == 0))
            .collect::<Vec<_>>(),
    )
    .unwrap();
    for &engine in Engine::ALL {
        let search = Search::new(&raster).rules(Rules::eight().corner_cutting(false));
        let (mut search, mut workspace) =
            (search.engine(engine).control(Control::new().threads(1)), Workspace::default());
        let mut counts = [0; 2];
        for count in &mut counts {
            let before = ALLOCATIONS.get();
            for row in (0..150).step_by(20) {
                search = search.from([Cell::new(row, 3)]).to([Cell::new(140 - row, 149)]);
                assert!(search.routes_in(&mut workspace).unwrap().1[0].len() > 140);
            }
            *count = ALLOCATIONS.get() - before;
        }
        assert!(counts[0] > 0 && counts[1] == 0, "{engine}: {counts:?}");
    }
}
