//! `leastway scale`: the time and memory of each Chiton engine as a grid is tiled ever larger.

mod cpu;
mod measure;
mod plot;
mod row;
mod table;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use clap::ValueHint;
use leastway::Puzzle;
use leastway::chiton::{Backend, Engine, Grid};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cli::console;
use crate::cli::destination::Destination;
use crate::cli::input::Input;
use crate::cli::values::{Tiles, one_of};
use measure::Limits;
use row::{Contender, Row, Setting, Skip};
use table::{Format, Table};

const EXAMPLES: &str = "\
Each row has the best time, without parsing, of as many runs as fit a fifth of a second, from 4 to
10,000, and the CPU time of an average run. The spread is how much longer the median run took, or
\"busy\" if other programs had the cores. MiB is the peak memory. The engines must agree on every
answer. A run that would not fit the memory or the time is skipped.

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
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(default_value = "auto,sweep,bucket,radix", value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Vec<Engine>,

    /// The limits on threads
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "1")]
    threads: Vec<NonZero<usize>>,

    /// The SIMD instructions [default: the widest that this CPU has]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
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

    /// End a row after this long. If no run has finished, skip that engine's larger ones too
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
    let setting = Setting { file: input.path, name: input.name, cpu: cpu::name() };

    let format = if args.json { Format::Json } else { args.format };
    let contenders = args.contenders();
    let mut table = Table::new(format, &setting, &args.tiles, &contenders);
    let signal = Arc::new(AtomicUsize::new(0));
    // The rows are printed as they come, so only a plot has to outlive Ctrl-C.
    for number in [SIGINT, SIGTERM].into_iter().filter(|_| plot.is_some()) {
        signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
    }
    let is_interrupted = || signal.load(Relaxed) != 0;
    let time = Duration::from_secs(args.max_seconds);
    let limits = Limits { time, memory: args.max_memory, is_interrupted: &is_interrupted };
    let mut rows = Vec::new();
    'rows: for &tiles in &args.tiles {
        for &contender in &contenders {
            let row = row(&grid, tiles, contender, &limits, &rows);
            if is_interrupted() {
                break 'rows;
            }
            match table.print(&row) {
                // The plot is still wanted when nobody reads the table.
                Err(error) if plot.is_some() && console::is_closed_pipe(&error) => {}
                printed => printed?,
            }
            check_agreement(&row, &rows)?;
            rows.push(row);
        }
    }
    if rows.iter().any(Row::is_busy) {
        console::note("the machine was busy, so trust the CPU time more than the elapsed time");
    }
    let is_measured = rows.iter().any(|row| row.outcome.is_ok());
    if let Some(plot) = plot.filter(|_| is_measured) {
        plot.write(plot::svg(&rows, &setting)?.as_bytes())?;
    }
    if is_interrupted() {
        let plot = if is_measured { "the plot has the finished rows" } else { "no row to plot" };
        console::note(format_args!("interrupted; {plot}"));
        // Ending by the signal lets a shell stop the loop or script that this is part of.
        signal_hook::low_level::emulate_default_handler(signal.load(Relaxed) as i32)?;
    }
    ensure!(is_measured, "every run was skipped");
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
}

fn row(
    grid: &Grid,
    tiles: Tiles,
    contender: Contender,
    limits: &Limits<'_>,
    earlier: &[Row],
) -> Row {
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
        Ok(cave) => measure::row(cave, contender, limits, &format!("{tiles} tiles")),
        Err(error) => Err(Skip::Refused(error)),
    };
    Row { contender, tiles, cells, outcome }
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
    use super::row::Measurement;
    use super::*;
    use crate::cli::timing::Timing;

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
                cpu_ns: 1,
                is_busy: false,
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
