//! Searches that are called from the user's own rayon pool.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use leastway::Control;
use leastway::chiton::{Engine, Grid, Search};
use rayon::prelude::*;

/// A worker that ran its pool's other jobs during a search would deadlock on any lock that it held.
#[test]
fn a_worker_runs_nothing_else_while_its_search_does() {
    let grid = Grid::parse(include_str!("../../inputs/chiton.txt")).unwrap();
    let search = Search::new(grid.tiled(18, 18).unwrap()).engine(Engine::Sweep);
    let (running, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| {
        (0..4).into_par_iter().with_max_len(1).for_each(|_| {
            most.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
            search.control(Control::new().threads(2)).solve().unwrap();
            running.fetch_sub(1, SeqCst);
        });
    });
    assert_eq!(most.into_inner(), 1);
}
