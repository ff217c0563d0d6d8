//! A raster: its walls, the field that spreads from its starts, and its routes.

use leastway::raster::{Cell, Field, Raster};

use super::colour;
use super::map::{Flood, Map};
use super::spread::{SpreadScene, dry};

/// The field is drawn in this many bands, darker and lighter by turns, whose edges are lines
/// of equal cost.
const BANDS: f32 = 24.0;
/// Steps of brightness between the least cost and the greatest.
const COST_SHADES: f32 = 8.0;

impl SpreadScene {
    /// Walls are black. Cells are the lighter the dearer: blue where `field` reaches them, paling
    /// with their distance, and grey where not.
    pub fn raster<'a>(
        raster: &Raster<'_>,
        field: Option<&Field>,
        (starts, goals): (Vec<Cell>, Vec<Cell>),
        routes: impl Iterator<Item = &'a [Cell]>,
        caption: &str,
    ) -> Self {
        let map = Map::new(raster.rows() as u64, raster.columns() as u64);
        let cost = |row, column| raster.cost(Cell::new(row, column));
        // A pixel that covers many cells is as bright as its share of open ones.
        let open = map.sample(|row, column| Some(cost(row, column).map_or(0.0, |_| 1.0)));
        let over_walls = |pixel: usize, colour| {
            colour::mix(colour::BLACK, colour, open[pixel].unwrap_or_default())
        };
        // Real costs span orders of magnitude. Free ground has none, and is the darkest.
        let magnitude = |cost: f64| (cost > 0.0).then(|| cost.log2() as f32);
        let costs = map.sample(|row, column| cost(row, column).and_then(magnitude));
        let [least, greatest] = [f32::min, f32::max]
            .map(|pick| costs.iter().flatten().copied().reduce(pick).unwrap_or_default());
        let shade = |pixel: usize| match costs[pixel] {
            Some(cost) if least < greatest => {
                ((cost - least) / (greatest - least) * COST_SHADES).round() / COST_SHADES
            }
            Some(_) => 0.6,
            None => 0.0,
        };

        let search = field.map(|field| {
            let reached = field.distances().iter().copied().filter(|total| total.is_finite());
            let dearest = reached.fold(f64::MIN_POSITIVE, f64::max);
            let share = |total| (total / dearest) as f32;
            let times = map.sample(|row, column| field.get(Cell::new(row, column)).map(share));
            Flood::new(&times, |pixel, at| {
                let band = (at * BANDS).floor();
                let light = 0.6 + 0.3 * shade(pixel) + 0.1 * (band % 2.0);
                over_walls(pixel, colour::mix(colour::NIGHT, colour::water(band / BANDS), light))
            })
        });
        let caption = vec![(caption.to_owned(), colour::WHITE)];
        Self {
            label: format!("Raster {} x {}", raster.rows(), raster.columns()),
            caption: Box::new(move |_| caption.clone()),
            ground: (0..costs.len()).map(|at| over_walls(at, dry(0.3 + 0.7 * shade(at)))).collect(),
            search,
            starts,
            goals,
            routes: routes.map(|route| map.trail(route.iter().copied())).collect(),
            attempt: None,
            map,
        }
    }
}
