//! The answers of the three puzzles.

use std::fmt::Display;

use leastway::amphipod::{self, Burrow};
use leastway::chiton::{self, Grid};
use leastway::intcode::Program;
use leastway::{Control, Puzzle, Warning, oxygen};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::{errors, run};

/// Gives the answers, with `None` for a burrow that cannot be sorted. `warn` hears of each line
/// that is skipped.
#[pyfunction]
pub fn solve(
    py: Python<'_>,
    text: &[u8],
    threads: usize,
    max_memory: Option<u64>,
    warn: &Bound<'_, PyAny>,
) -> PyResult<Vec<Option<u64>>> {
    let limits = Limits(threads, max_memory.unwrap_or(Control::DEFAULT_MEMORY_LIMIT));
    match run::guarded(|| Puzzle::recognise(text).map_err(refused))? {
        Puzzle::Chiton => {
            let grid = parse(warn, || Grid::parse_with_warnings(text))?;
            run::sized(py, text.len().saturating_mul(5 * 5), move |control| {
                let risk = |tiles| {
                    let search = chiton::Search::new(grid.tiled(tiles, tiles)?);
                    Ok(Some(search.control(limits.on(control)).solve()?.risk))
                };
                [1, 5].into_iter().map(risk).collect::<Result<_, _>>().map_err(
                    |error| match error {
                        chiton::Error::Stopped(cause) => errors::stopped(cause),
                        _ => refused(error),
                    },
                )
            })
        }
        Puzzle::Amphipod => {
            let burrow = parse(warn, || Burrow::parse_with_warnings(text))?;
            let size = if burrow.is_puzzle_start() { 0 } else { usize::MAX };
            run::sized(py, size, move |control| {
                let energy = |burrow| match amphipod::Search::new(burrow)
                    .control(limits.on(control))
                    .solve()
                {
                    Ok(solution) => Ok(solution.energy),
                    Err(amphipod::Error::Stopped(cause)) => Err(errors::stopped(cause)),
                    Err(error) => Err(refused(error)),
                };
                let unfolded = burrow.unfolded();
                std::iter::once(&burrow).chain(&unfolded).map(energy).collect()
            })
        }
        Puzzle::Oxygen => {
            let program = parse(warn, || Program::parse_with_warnings(text))?;
            run::here(py, |control| {
                match oxygen::Search::new(&program).control(limits.on(control)).solve() {
                    Ok(solution) => Ok(vec![Some(solution.moves), Some(solution.minutes)]),
                    Err(oxygen::Error::Stopped(cause)) => Err(errors::stopped(cause)),
                    Err(error) => Err(refused(error)),
                }
            })
        }
        other => {
            Err(refused(format!("this is {}, and none of the three puzzles", other.description())))
        }
    }
}

/// The most threads, and the most bytes.
#[derive(Clone, Copy)]
struct Limits(usize, u64);

impl Limits {
    fn on(self, control: Control<'_>) -> Control<'_> {
        control.threads(self.0).memory_limit(self.1)
    }
}

fn parse<T: Send, E: Display>(
    warn: &Bound<'_, PyAny>,
    parse: impl FnOnce() -> Result<(T, Vec<Warning>), E> + Send,
) -> PyResult<T> {
    let (parsed, warnings) = run::here(warn.py(), |_| parse().map_err(refused))?;
    for warning in warnings {
        warn.call1((format!("text: {warning}"),))?;
    }
    Ok(parsed)
}

fn refused(cause: impl Display) -> PyErr {
    PyValueError::new_err(format!("text: {cause}"))
}
