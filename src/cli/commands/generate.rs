//! `leastway generate`: seeded inputs of any size.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Subcommand, ValueHint};
use leastway::generate::{self, GridKind, MazeKind};

use crate::cli::array::ArrayFile;
use crate::cli::destination::{Destination, NO_INPUTS};
use crate::cli::values::one_of;

const EXAMPLES: &str = "\
The same arguments always give the same input. The default sizes are the puzzles' own.

Examples:
  leastway generate chiton --seed 7 | leastway
  leastway generate chiton --rows 10000 --columns 10000 --output large.txt
  leastway generate amphipod --rooms 5 --depth 3
  leastway generate oxygen --kind loops --rows 101 --columns 101
  leastway generate raster --rows 8000 --columns 8000 --wall -1 --output terrain.npy";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    shape: Shape,

    /// Each seed gives another input
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Write to this file, whole or not at all; - is standard output
    #[arg(long, short, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(default_value = "-")]
    output: PathBuf,
}

#[derive(Debug, Subcommand)]
enum Shape {
    /// A grid of risks
    #[command(after_help = EXAMPLES)]
    Chiton {
        /// Risks like the puzzle's, evenly spread, or with a best route that winds
        #[arg(long, default_value = "puzzle", value_parser = one_of(GridKind::ALL, GridKind::name))]
        kind: GridKind,
        /// The height in cells
        #[arg(long, value_name = "N", default_value_t = 100)]
        rows: usize,
        /// The width in cells
        #[arg(long, value_name = "N", default_value_t = 100)]
        columns: usize,
    },
    /// A burrow with shuffled amphipods, which may be unsolvable
    #[command(after_help = EXAMPLES)]
    Amphipod {
        /// The number of rooms
        #[arg(long, value_name = "N", default_value_t = 4)]
        rooms: usize,
        /// The amphipods in each room
        #[arg(long, value_name = "N", default_value_t = 2)]
        depth: usize,
        /// The hallway cells beyond the last door at each end
        #[arg(long, value_name = "N", default_value_t = 2)]
        ends: usize,
    },
    /// A droid's Intcode program, with a maze inside it
    #[command(after_help = EXAMPLES)]
    Oxygen {
        /// One way between any two cells, a few loops, rooms, or an open floor
        #[arg(long, default_value = "perfect", value_parser = one_of(MazeKind::ALL, MazeKind::name))]
        kind: MazeKind,
        /// The height in cells, walls included
        #[arg(long, value_name = "N", default_value_t = 41)]
        rows: usize,
        /// The width in cells, walls included
        #[arg(long, value_name = "N", default_value_t = 41)]
        columns: usize,
    },
    /// Terrain with hills and lakes, as CSV, or as a NumPy array if the output ends in .npy
    #[command(after_help = EXAMPLES)]
    Raster {
        /// The height in cells
        #[arg(long, value_name = "N", default_value_t = 200)]
        rows: usize,
        /// The width in cells
        #[arg(long, value_name = "N", default_value_t = 300)]
        columns: usize,
        /// The lakes' value; one below 0 is a wall to any search, and makes an array 16-bit
        #[arg(long, value_name = "VALUE", default_value_t = 0, allow_negative_numbers = true)]
        #[arg(value_parser = clap::value_parser!(i16).range(..=0))]
        wall: i16,
    },
}

pub fn run(Args { shape, seed, output }: Args) -> Result<ExitCode> {
    let destination = Destination::new(&output, NO_INPUTS)?;
    let text = match shape {
        Shape::Chiton { kind, rows, columns } => generate::grid(kind, rows, columns, seed),
        Shape::Amphipod { rooms, depth, ends } => generate::burrow(rooms, depth, ends, seed),
        Shape::Oxygen { kind, rows, columns } => generate::droid(kind, rows, columns, seed),
        Shape::Raster { rows, columns, wall } => {
            let file = ArrayFile::new(&output, destination)?;
            let costs = generate::raster(rows, columns, seed)?.into_iter();
            let size = (rows as u64, columns as u64);
            match wall {
                0 => file.write(size, costs)?,
                _ => {
                    file.write(size, costs.map(|cost| if cost == 0 { wall } else { cost.into() }))?
                }
            }
            return Ok(ExitCode::SUCCESS);
        }
    }?;
    destination.write(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
