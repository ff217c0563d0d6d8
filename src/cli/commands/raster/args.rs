//! The arguments of `leastway raster`, and the search that they describe.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use leastway::Control;
use leastway::raster::{
    Backend, Cell, Engine, Names, Pixels, Place, Raster, Reader, Rules, Search,
};

use super::ground::{self, Assumed};
use crate::cli::console;
use crate::cli::solve::Options;
use crate::cli::values::one_of;

const EXAMPLES: &str = "\
It reads GeoTIFF, Esri ASCII grids, ROS maps, NumPy arrays, PNG and PGM pictures, tables of numbers,
nested lists, drawn mazes and Moving AI maps. A negative cost, an infinity and a NaN are walls. A 0
needs --wall 0 or --zero-cost, and a picture needs --levels or --open.

Examples:
  leastway raster costs.npy --from 10,20 --to 150,280 --path
  leastway raster costs.npy --wall 0 --neighbours 8 --mean --cell-size 30 --picture route.png
  leastway raster costs.csv --sources roads.csv --distances far.npy --nearest which.npy
  leastway raster maze.png --open light --from 40,40 --to 90,300 --to 5,300 --any
  leastway raster cost.tif --from-xy 303660,4152660 --to-xy 333800,4119540 --route trail.geojson
  leastway raster arena.map --scenarios arena.map.scen";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("files", |files| files.help("Rasters; with none, or with -, standard input")))]
#[command(mut_arg("part", |part| part.value_name("1").help("Print only the bare numbers")))]
pub struct Args {
    #[command(flatten)]
    pub(super) meaning: Meaning,

    #[command(flatten)]
    pub(super) query: Query,

    /// Start at each cell that is above 0 in this raster of whole numbers, unless it is a wall
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["from", "from_xy"])]
    pub(super) sources: Option<PathBuf>,

    /// Write the least cost of every cell, as .npy, .csv, .tif or .asc; with no --to, the result is
    /// the greatest
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) distances: Option<PathBuf>,

    /// Write which start is cheapest for every cell, as .npy, .csv, .tif or .asc: its number in
    /// --sources, or which --from, counted from 0
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) nearest: Option<PathBuf>,

    /// Write the routes, as .csv or, on a map, as .geojson
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) route: Option<PathBuf>,

    /// Solve each problem of a Moving AI .scen file, and compare it with its published length
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["from", "to", "sources", "any", "reverse", "distances", "nearest"])]
    #[arg(conflicts_with_all = ["from_xy", "to_xy"])]
    pub(super) scenarios: Option<PathBuf>,

    #[command(flatten)]
    pub(super) options: Options,
}

// What a file's values mean. A doc comment here would replace the summary in the command's help.
#[derive(Debug, clap::Args)]
pub(super) struct Meaning {
    /// Cells of this value are walls, such as 0 or a map's "no data"; repeat it for several
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    wall: Vec<f64>,

    /// Cells of 0 are ground that costs nothing
    #[arg(long)]
    zero_cost: bool,

    /// A picture's level of grey is its cost, and a fully transparent pixel is a wall
    #[arg(long)]
    levels: bool,

    /// A picture's lighter or darker pixels cost 1, and the rest are walls
    #[arg(long, value_name = "light|dark", hide_possible_values = true, conflicts_with = "levels")]
    #[arg(value_parser = one_of(&[Pixels::OpenLight, Pixels::OpenDark], shade))]
    open: Option<Pixels>,

    /// Which names a table has beside its costs [default: refuse one that seems to have any]
    #[arg(long, value_parser = one_of(&[Names::None, Names::Rows, Names::Columns, Names::Both], which))]
    names: Option<Names>,

    /// Which band of a TIFF holds the costs, counted from 1
    #[arg(long, value_name = "N")]
    band: Option<NonZero<usize>>,
}

fn shade(pixels: Pixels) -> &'static str {
    if pixels == Pixels::OpenLight { "light" } else { "dark" }
}

fn which(names: Names) -> &'static str {
    match names {
        Names::None => "none",
        Names::Rows => "rows",
        Names::Columns => "columns",
        Names::Both => "both",
    }
}

impl Meaning {
    /// Refuses options that would undo each other.
    pub(super) fn check(&self) -> Result<()> {
        if self.zero_cost && self.wall.contains(&0.0) {
            return Err(console::usage("give only one of --wall 0 and --zero-cost"));
        }
        // Black is a wall among light ground in any case.
        let is_idle = |&wall: &f64| wall == 0.0 && self.open == Some(Pixels::OpenLight);
        if self.open.is_some() && !self.wall.iter().all(is_idle) {
            return Err(console::usage("--open decides every wall; --wall goes with --levels"));
        }
        Ok(())
    }

    pub(super) fn reader<'a>(&self, control: Control<'a>) -> Reader<'a> {
        let (reader, pixels) = (Reader::new(), self.open.or(self.levels.then_some(Pixels::Levels)));
        let reader = pixels.map_or(reader, |pixels| reader.pixels(pixels));
        let reader = self.band.map_or(reader, |band| reader.band(band));
        self.names.map_or(reader, |names| reader.names(names)).control(control)
    }

    pub(super) fn declare<'a>(&self, raster: Raster<'a>) -> Result<Raster<'a>> {
        let raster = raster.with_walls(&self.wall)?;
        Ok(if self.zero_cost { raster.with_zero_cost() } else { raster })
    }
}

#[derive(Clone, Debug, clap::Args)]
pub(super) struct Query {
    /// A start, counted from 0; repeat it to set out from the nearest of several [default: the cell
    /// drawn as S or D, or else the top left]
    #[arg(long, value_name = "ROW,COLUMN")]
    pub(super) from: Vec<Cell>,

    /// A goal; repeat it for a result each [default: the cell drawn as E or O, or else the bottom
    /// right]
    #[arg(long, value_name = "ROW,COLUMN")]
    pub(super) to: Vec<Cell>,

    /// A start at this point of a map, in its own coordinates; repeat it for several
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    #[arg(conflicts_with = "from")]
    from_xy: Vec<[f64; 2]>,

    /// A goal at this point of a map; repeat it for a result each
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    #[arg(conflicts_with = "to")]
    to_xy: Vec<[f64; 2]>,

    /// Give one result for all the goals: the cheapest to reach
    #[arg(long)]
    pub(super) any: bool,

    /// Costs and routes run towards the starts, from each goal or from each cell of a field
    #[arg(long)]
    pub(super) reverse: bool,

    /// 8 allows diagonal steps [default: 4, or 8 on a map]
    #[arg(long, alias = "neighbors", value_name = "4|8", hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(["4", "8"]).map(|count| count == "8"))]
    neighbours: Option<bool>,

    /// The length of a diagonal step, in sides of a cell [default: the square root of 2]
    #[arg(long, value_name = "X", value_parser = length, allow_negative_numbers = true)]
    diagonal: Option<f64>,

    /// A step pays for the mean of its two cells, in place of the one that it enters [the default on
    /// a GeoTIFF or an Esri grid]
    #[arg(long)]
    mean: bool,

    /// A step pays for the cell that it enters [the default elsewhere]
    #[arg(long, conflicts_with = "mean")]
    no_mean: bool,

    /// A diagonal step needs both cells beside it to be open [the default on a Moving AI or ROS map]
    #[arg(long)]
    no_corner_cutting: bool,

    /// A diagonal step needs neither [the default elsewhere]
    #[arg(long, conflicts_with = "no_corner_cutting")]
    corner_cutting: bool,

    /// A cell's height and width, or one number for both [default: a map's own, or else 1]
    #[arg(long, value_name = "H,W", value_parser = sides, allow_hyphen_values = true)]
    pub(super) cell_size: Option<(f64, f64)>,

    /// A cell that costs more than this to reach counts as not reached
    #[arg(long, value_name = "X", value_parser = limit, allow_negative_numbers = true)]
    pub(super) max_cost: Option<f64>,

    /// The method; every one is exact [default: auto]
    ///
    /// blocks relaxes small squares with SIMD. bucket and radix are Dijkstra's algorithm over two
    /// kinds of queue. jumps is jump point search, for routes with one cost, 8 neighbours and no
    /// corner cutting. auto picks jumps where it can. Otherwise it starts with blocks, and turns to
    /// Dijkstra's in a narrow maze.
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

fn sides(text: &str) -> Result<(f64, f64), &'static str> {
    let (height, width) = text.split_once([',', 'x']).unwrap_or((text, text));
    Ok((length(height.trim())?, length(width.trim())?))
}

fn point(text: &str) -> Result<[f64; 2], &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let point = text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    point.ok_or("expected X,Y, such as 501399.4,4099976.9")
}

fn limit(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&limit| limit >= 0.0).ok_or("expected a number from 0")
}

impl Query {
    /// The same question with its points turned into cells.
    pub(super) fn placed(&self, place: Option<&Place>) -> Result<Self> {
        let mut query = self.clone();
        for (option, points, cells) in
            [("--from-xy", &self.from_xy, &mut query.from), ("--to-xy", &self.to_xy, &mut query.to)]
        {
            for &point in points {
                cells.push(ground::cell(option, point, place)?);
            }
        }
        Ok(query)
    }

    pub(super) fn assumed<'a>(&self, raster: &Raster<'_>, place: &'a Place) -> Assumed<'a> {
        let (rules, is_size_given) = (self.rules(raster), self.cell_size.is_some());
        Assumed { place, rules, diagonal: self.diagonal, is_size_given }
    }

    /// The file's own rules, as the options change them.
    fn rules(&self, raster: &Raster<'_>) -> Rules {
        let mut rules = raster.rules();
        rules = rules.diagonals(self.neighbours.unwrap_or(rules.has_diagonals()));
        if self.corner_cutting || self.no_corner_cutting {
            rules = rules.corner_cutting(self.corner_cutting);
        }
        if let Some((height, width)) = self.cell_size {
            rules = rules.cell_size(height, width);
        }
        rules = rules.mean(self.mean || rules.is_mean() && !self.no_mean);
        self.diagonal.map_or(rules, |length| rules.diagonal(length))
    }

    /// Whether an option is about diagonal steps, and there are none.
    pub(super) fn has_idle_options(&self, raster: &Raster<'_>) -> bool {
        let is_set = self.diagonal.is_some() || self.corner_cutting || self.no_corner_cutting;
        is_set && !self.rules(raster).has_diagonals()
    }

    pub(super) fn search<'a>(&self, raster: &'a Raster<'a>, control: Control<'a>) -> Search<'a> {
        let mut search = Search::new(raster).rules(self.rules(raster));
        if !self.from.is_empty() {
            search = search.from(self.from.iter().copied());
        }
        if !self.to.is_empty() {
            search = search.to(self.to.iter().copied());
        }
        let search = search.any(self.any).reverse(self.reverse);
        let search = search.max_cost(self.max_cost.unwrap_or(f64::INFINITY));
        let search = search.engine(self.engine.unwrap_or_default()).control(control);
        match self.backend {
            Some(backend) => search.backend(backend),
            None => search,
        }
    }
}
