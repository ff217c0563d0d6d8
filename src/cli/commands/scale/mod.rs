//! `leastway scale`: the time and memory of each Chiton engine as a grid is tiled ever larger.

mod heap;
mod plot;
mod row;
mod table;

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use clap::ValueHint;
use leastway::chiton::{Backend, Cave, Engine, Error, Grid, Search};
use leastway::{Progress, Puzzle, Stopped};

use crate::cli::console;
use crate::cli::destination::Destination;
use crate::cli::input::Input;
use crate::cli::progress::Bar;
use crate::cli::resources::Resources;
use crate::cli::timing::{Timing, clocked};
use crate::cli::values::{Tiles, one_of};
use row::{Contender, Measurement, Row, Setting, Skip};
use table::{Format, Table};

/// A search is run again until it has had the least runs and the measuring time, or the most runs.
const LEAST_RUNS: usize = 4;
const MOST_RUNS: usize = 10_000;
const MEASURING_TIME: Duration = Duration::from_millis(200);

const EXAMPLES: &str = "\
Each row has the best time, without parsing, of as many runs as fit a fifth of a second, from 4 to
10,000. The spread is how much longer the median run took, and MiB is the peak memory of the
first. The engines must agree on every answer. A run that would not fit the memory or the time is
skipped.

Examples:
  leastway scale day15.txt
  leastway scale day15.txt --tiles 10,100,500 --engine sweep --threads 1,2,4
  leastway scale day15.txt --tiles 1,10,100,1000000 --engine auto,bucket --plot scale.svg
  leastway scale day15.txt --engine sweep --backend avx2,portable --format markdown
  leastway scale day15.txt --format csv > scale.csv";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Chiton grid, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// The tilings, each N or ROWSxCOLS
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "1,2,5,10,20,50")]
    tiles: Vec<Tiles>,

    /// The engines
    #[arg(long, alias = "engines", value_name = "LIST", value_delimiter = ',')]
    #[arg(default_value = "sweep,bucket,radix", value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Vec<Engine>,

    /// The limits on threads
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "1")]
    threads: Vec<NonZero<usize>>,

    /// The SIMD instructions [default: the widest that this CPU has]
    #[arg(long, alias = "backends", value_name = "LIST", value_delimiter = ',')]
    #[arg(value_parser = one_of(Backend::ALL, Backend::name))]
    backend: Vec<Backend>,

    /// How to print the rows
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Also plot time and memory against cells, on log scales, in this .svg file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    plot: Option<PathBuf>,

    /// Skip a run that needs more memory [default: three quarters of what is free]
    #[arg(long, value_name = "SIZE")]
    max_memory: Option<ByteSize>,

    /// Give up a run after this long, and skip that engine's larger ones
    #[arg(long, value_name = "N", default_value_t = 30)]
    max_seconds: u64,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let is_svg = |path: &PathBuf| path.extension().is_some_and(|e| e.eq_ignore_ascii_case("svg"));
    if !args.plot.as_ref().is_none_or(is_svg) {
        return Err(console::usage("--plot needs a name that ends in .svg"));
    }
    let plot =
        args.plot.as_deref().map(|path| Destination::new(path, &[&args.file])).transpose()?;
    let input = Input::read(&args.file)?;
    let grid = input.parse_as(Puzzle::Chiton, Grid::parse_with_warnings)?;
    drop(input.bytes);
    let setting = Setting { file: input.path, name: input.name, cpu: row::cpu_name() };

    let format = if args.json { Format::Json } else { args.format };
    let contenders = args.contenders();
    let mut table = Table::new(format, &setting, &args.tiles, &contenders);
    let mut rows = Vec::new();
    for &tiles in &args.tiles {
        for &contender in &contenders {
            let row = args.row(&grid, tiles, contender, &rows);
            match table.print(&row) {
                // The plot is still wanted when nobody reads the table.
                Err(error) if plot.is_some() && console::is_closed_pipe(&error) => {}
                printed => printed?,
            }
            check_agreement(&row, &rows)?;
            rows.push(row);
        }
    }
    ensure!(rows.iter().any(|row| row.outcome.is_ok()), "every run was skipped");
    if let Some(plot) = plot {
        plot.write(plot::svg(&rows, &setting)?.as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// Every combination of the lists.
    fn contenders(&self) -> Vec<Contender> {
        let widest: Vec<_> = Backend::available().take(1).collect();
        let mut contenders = Vec::new();
        for &engine in &self.engine {
            for &backend in if self.backend.is_empty() { &widest } else { &self.backend } {
                for &threads in &self.threads {
                    contenders.push(Contender { engine, backend, threads });
                }
            }
        }
        contenders
    }

    fn row(&self, grid: &Grid, tiles: Tiles, contender: Contender, earlier: &[Row]) -> Row {
        let tile = grid.rows() as u128 * grid.columns() as u128;
        let cells = tile.saturating_mul(u128::from(tiles.down) * u128::from(tiles.across));
        // Only the periodic engine, which `auto` may pick, can be faster on more cells.
        let hopeless = !matches!(contender.engine, Engine::Auto | Engine::Periodic)
            && earlier.iter().any(|row| {
                let too_slow = matches!(row.outcome, Err(Skip::TooSlow));
                too_slow && row.contender == contender && row.cells <= cells
            });
        let outcome = match grid.tiled(tiles.down, tiles.across) {
            Ok(_) if hopeless => Err(Skip::TooSlow),
            Ok(cave) => self.measure(cave, contender, &format!("{tiles} tiles")),
            Err(error) => Err(Skip::Refused(error)),
        };
        Row { contender, tiles, cells, outcome }
    }

    /// Runs once under watch, for memory, progress and the time limit, and then bare for time.
    fn measure(
        &self,
        cave: Cave<'_>,
        contender: Contender,
        label: &str,
    ) -> Result<Measurement, Skip> {
        let resources = Resources { threads: Some(contender.threads), max_memory: self.max_memory };
        let solve = |control| {
            let search = Search::new(cave).engine(contender.engine).control(control);
            search.backend(contender.backend).solve().map_err(|error| match error {
                Error::Stopped(Stopped::Cancelled) => Skip::TooSlow,
                other => Skip::Refused(other),
            })
        };
        let (control, bar) = (resources.control(), Bar::start(label));
        let started = Instant::now();
        let observer = |progress: Progress| {
            bar.update(progress.done, progress.total);
            match started.elapsed().as_secs() < self.max_seconds {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        };
        let ((solution, nanoseconds), peak_bytes) =
            heap::peak(|| clocked(|| solve(control.observer(&observer))));
        let (solution, mut samples) = (solution?, vec![nanoseconds]);
        let wanted = || if started.elapsed() < MEASURING_TIME { MOST_RUNS } else { LEAST_RUNS };
        while samples.len() < wanted() {
            bar.update(samples.len().min(LEAST_RUNS) as u64, Some(LEAST_RUNS as u64));
            let (again, nanoseconds) = clocked(|| solve(control));
            samples.push(again.map(|_| nanoseconds)?);
        }
        let timing = Timing::of(samples);
        Ok(Measurement { answer: solution.risk, used: solution.engine, timing, peak_bytes })
    }
}

fn check_agreement(row: &Row, earlier: &[Row]) -> Result<()> {
    for other in earlier.iter().filter(|other| other.tiles == row.tiles) {
        if let (Ok(ours), Ok(theirs)) = (&row.outcome, &other.outcome) {
            ensure!(
                ours.answer == theirs.answer,
                "at {} tiles, {} gives {} but {} gives {}; this is a bug in leastway",
                row.tiles,
                ours.used.name(),
                ours.answer,
                theirs.used.name(),
                theirs.answer,
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(side: u64, answer: u64) -> Row {
        Row {
            contender: Contender {
                engine: Engine::Sweep,
                backend: Backend::Portable,
                threads: NonZero::<usize>::MIN,
            },
            tiles: Tiles::square(side),
            cells: 1,
            outcome: Ok(Measurement {
                answer,
                used: Engine::Sweep,
                timing: Timing::of(vec![1]),
                peak_bytes: 1,
            }),
        }
    }

    #[test]
    fn answers_for_one_tiling_must_agree() {
        assert!(check_agreement(&row(5, 315), &[row(1, 40), row(5, 315)]).is_ok());
        assert!(check_agreement(&row(5, 316), &[row(1, 40), row(5, 315)]).is_err());
    }
}
