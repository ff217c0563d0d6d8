//! Queries that are refused, and searches that are stopped.

use std::ops::ControlFlow;

use leastway::raster::{Cell, Engine, Error, Raster, Rules, Search};
use leastway::{Control, Stopped};

#[test]
fn each_refusal_names_its_cause() {
    for (columns, cells) in [(0, 0), (3, 0), (0, 3), (2, 3)] {
        assert!(matches!(Raster::new(columns, vec![1u8; cells]), Err(Error::Shape { .. })));
    }
    let raster = Raster::new(2, &[1u8, 1, 1, 0]).unwrap();
    let (search, open) = (Search::new(&raster), [Cell::new(0, 1)]);
    let cases = [
        (search.clone(), "cell 1,1 is a wall"),
        (
            search.clone().to([Cell::new(2, 0)]),
            "cell 2,0 is outside the raster, which runs from 0,0 to 1,1",
        ),
        (search.clone().to(open).rules(Rules::four().cell_size(0.0, 1.0)), "not 0 and 1"),
        (search.clone().to(open).rules(Rules::eight().cell_size(2.0, 1.0).diagonal(1.0)), "oblong"),
        (search.clone().to(open).from([]), "at least one start"),
        (search.clone().to(open).max_cost(f64::NAN), "must be 0 or more, and not NaN"),
        (
            search.clone().to(open).rules(Rules::eight().diagonal(0.0)),
            "positive and finite, and not 0",
        ),
    ];
    for (search, expected) in cases {
        let error = search.solve().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(search.field().unwrap().distances(), [0.0, 1.0, 1.0, f64::INFINITY]);
    let several = search.clone().to([Cell::new(1, 1), open[0]]);
    assert_eq!(several.solve().unwrap().totals, [None, Some(1.0)]);
    assert_eq!(search.clone().to([]).solve().unwrap().totals, []);
    assert_eq!(search.to(open).max_cost(1.0).solve().unwrap().totals, [Some(1.0)]);

    let dear = Raster::new(3, &[1.0, 1e308, 1e308]).unwrap();
    assert!(matches!(Search::new(&dear).solve(), Err(Error::Overflow { .. })));
}

#[test]
fn memory_limits_and_cancellation() {
    let raster = Raster::new(1500, vec![3u8; 1500 * 1500]).unwrap();
    let search = Search::new(&raster).control(Control::new().memory_limit(1 << 20));
    // A short route pays only for the blocks round it.
    let near = search.clone().to([Cell::new(50, 50)]);
    assert_eq!(near.solve().unwrap().totals, [Some(300.0)]);
    for refused in
        [near.engine(Engine::Bucket).solve().err(), search.solve().err(), search.field().err()]
    {
        assert!(
            matches!(refused, Some(Error::Stopped(Stopped::MemoryLimit { .. }))),
            "{refused:?}"
        );
    }
    for engine in [Engine::Auto, Engine::Blocks, Engine::Bucket, Engine::Radix] {
        let cancel = Control::new().observer(&|_| ControlFlow::Break(()));
        assert_eq!(
            search.clone().engine(engine).control(cancel).solve(),
            Err(Stopped::Cancelled.into())
        );
    }
}
