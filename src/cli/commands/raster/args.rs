//! The arguments of `leastway raster`, and the search that they describe.

use std::path::PathBuf;

use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use leastway::Control;
use leastway::raster::{Backend, Cell, Engine, Raster, Rules, Search};

use crate::cli::solve::Options;
use crate::cli::values::one_of;

const EXAMPLES: &str = "\
It reads NumPy arrays, greyscale PNG and PGM, tables of numbers, nested lists, drawn mazes and
Moving AI maps. A cost of 0, a negative one, an infinity and a NaN are all walls.

Examples:
  leastway raster costs.npy --from 10,20 --to 150,280 --path
  leastway raster costs.npy --neighbours 8 --mean --picture route.png
  leastway raster costs.csv --from 0,0 --from 99,99 --distances far.npy --nearest which.npy
  leastway raster floor.pgm --wall 205 --from 40,40 --to 90,300
  leastway raster arena.map --scenarios arena.map.scen";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("files", |files| files.help("Rasters; with none, or with -, standard input")))]
#[command(mut_arg("part", |part| part.value_name("1").help("Print only the bare numbers")))]
pub struct Args {
    #[command(flatten)]
    pub(super) query: Query,

    /// Write the least cost of every cell, as .npy or .csv; with no --to, the result is the greatest
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) distances: Option<PathBuf>,

    /// Write which --from is cheapest for every cell, counted from 0, as .npy or .csv
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) nearest: Option<PathBuf>,

    /// Solve each problem of a Moving AI .scen file, and compare it with its published length
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["from", "to", "distances", "nearest"])]
    pub(super) scenarios: Option<PathBuf>,

    #[command(flatten)]
    pub(super) options: Options,
}

#[derive(Debug, clap::Args)]
pub(super) struct Query {
    /// A start, counted from 0; repeat it to set out from the nearest of several [default: the cell
    /// drawn as S or D, or else the top left]
    #[arg(long, value_name = "ROW,COLUMN")]
    pub(super) from: Vec<Cell>,

    /// A goal; repeat it for a result each [default: the cell drawn as E or O, or else the bottom
    /// right]
    #[arg(long, value_name = "ROW,COLUMN")]
    pub(super) to: Vec<Cell>,

    /// 8 allows diagonal steps [default: 4, or 8 on a Moving AI map]
    #[arg(long, alias = "neighbors", value_name = "4|8", hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(["4", "8"]).map(|count| count == "8"))]
    neighbours: Option<bool>,

    /// The length of a diagonal step [default: the square root of 2]
    #[arg(long, value_name = "X", value_parser = length, allow_negative_numbers = true)]
    diagonal: Option<f64>,

    /// A step pays for the mean of its two cells, in place of the one that it enters
    #[arg(long)]
    mean: bool,

    /// A diagonal step needs both cells beside it to be open [the default on a Moving AI map]
    #[arg(long)]
    no_corner_cutting: bool,

    /// A diagonal step needs neither [the default elsewhere]
    #[arg(long, conflicts_with = "no_corner_cutting")]
    corner_cutting: bool,

    /// Cells of this value are walls too; repeat it for several
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub(super) wall: Vec<f64>,

    /// A cell that costs more than this to reach counts as not reached
    #[arg(long, value_name = "X", value_parser = limit, allow_negative_numbers = true)]
    pub(super) max_cost: Option<f64>,

    /// The method; every one is exact [default: auto]
    ///
    /// blocks relaxes small squares with SIMD. bucket and radix are Dijkstra's algorithm over two
    /// kinds of queue. auto starts with blocks, and turns to Dijkstra's in a narrow maze.
    #[arg(long, value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Option<Engine>,

    /// The SIMD instructions to use [default: the widest that this CPU has]
    #[arg(long, value_parser = one_of(Backend::ALL, Backend::name))]
    backend: Option<Backend>,
}

fn length(text: &str) -> Result<f64, &'static str> {
    let length = text.parse().ok().filter(|length: &f64| length.is_finite() && *length > 0.0);
    length.ok_or("expected a number above 0")
}

fn limit(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&limit| limit >= 0.0).ok_or("expected a number from 0")
}

impl Query {
    pub(super) fn starts(&self, raster: &Raster<'_>) -> Vec<Cell> {
        if self.from.is_empty() { vec![raster.start()] } else { self.from.clone() }
    }

    pub(super) fn goals(&self, raster: &Raster<'_>) -> Vec<Cell> {
        if self.to.is_empty() { vec![raster.goal()] } else { self.to.clone() }
    }

    /// The file's own rules, as the options change them.
    fn rules(&self, raster: &Raster<'_>) -> Rules {
        let mut rules = match self.neighbours {
            Some(false) => Rules::four(),
            Some(true) if raster.rules() == Rules::four() => Rules::eight(),
            _ => raster.rules(),
        };
        if self.corner_cutting || self.no_corner_cutting {
            rules = rules.corner_cutting(self.corner_cutting);
        }
        self.diagonal.map_or(rules, |length| rules.diagonal(length)).mean(self.mean)
    }

    /// Whether an option is about diagonal steps, and there are none.
    pub(super) fn has_idle_options(&self, raster: &Raster<'_>) -> bool {
        let has_diagonals = self.neighbours.unwrap_or(raster.rules() != Rules::four());
        !has_diagonals && (self.diagonal.is_some() || self.corner_cutting || self.no_corner_cutting)
    }

    /// The search from the starts. It has the raster's own goal.
    pub(super) fn search<'a>(&self, raster: &'a Raster<'a>, control: Control<'a>) -> Search<'a> {
        let search = Search::new(raster).from(self.starts(raster)).rules(self.rules(raster));
        let search = search.max_cost(self.max_cost.unwrap_or(f64::INFINITY));
        let search = search.engine(self.engine.unwrap_or_default()).control(control);
        match self.backend {
            Some(backend) => search.backend(backend),
            None => search,
        }
    }
}
