//! Chiton: the route over the map of risks, and the search spreading from the start.

use leastway::chiton::{Cave, Cell, Distances};

use super::canvas::Canvas;
use super::colour::{self, Colour};
use super::map::{Flood, Map, shares};
use super::{Frames, HOLD, PAUSE, Scene, TICK};
use crate::cli::walk::Walk;

const SPREAD_FRAMES: u16 = 48;
const ROUTE_FRAMES: u16 = 24;
/// Steps of brightness between the least risk and the most.
const RISK_SHADES: f32 = 8.0;

/// A cave whose cells are the lighter the riskier.
#[derive(Debug)]
pub struct CaveScene {
    map: Map,
    label: String,
    risk: u64,
    /// The colour of each pixel before the search reaches it.
    ground: Vec<Colour>,
    /// The search, which arrives at the goal at 1.
    search: Option<Flood>,
}

impl CaveScene {
    pub fn new(cave: Cave<'_>, walk: Walk<'_>, risk: u64, distances: Option<&Distances>) -> Self {
        let map = Map::new(walk);
        let risks = map.sample(|row, column| cave.risk(Cell::new(row, column)).map(f32::from));
        let shade = |pixel: usize| (risks[pixel].unwrap_or(1.0) - 1.0).round() / RISK_SHADES;
        let ground = (0..risks.len())
            .map(|pixel| colour::mix(colour::NIGHT, colour::STEEL, 0.1 + 0.75 * shade(pixel)))
            .collect();
        let search = distances.map(|distances| {
            let share = |distance| distance as f32 / risk.max(1) as f32;
            let times = map.sample(|row, column| distances.get(Cell::new(row, column)).map(share));
            Flood::new(&times, |pixel, at| {
                colour::mix(colour::NIGHT, colour::water(at), 0.5 + 0.5 * shade(pixel))
            })
        });
        let label = format!("Chiton {} x {}", cave.rows(), cave.columns());
        Self { map, label, risk, ground, search }
    }

    /// The cave when the search has come `spread` of the way, with `walked` of the route on it.
    fn draw(&self, spread: Option<f32>, walked: f32) -> Canvas {
        let pixels = match self.search.as_ref().zip(spread) {
            Some((search, spread)) => search.over(&self.ground, spread),
            None => self.ground.clone(),
        };
        let risk = match spread {
            Some(spread @ ..1.0) => (self.risk as f32 * spread) as u64,
            _ => self.risk,
        };
        let mut canvas = self.map.canvas(pixels, &self.label, &format!("risk {risk}"));
        self.map.draw_route(&mut canvas, walked);
        canvas
    }
}

impl Scene for CaveScene {
    fn still(&self) -> Canvas {
        self.draw(None, 1.0)
    }

    fn frames(&self) -> Frames<'_> {
        let spread = |share| self.search.is_some().then_some(share);
        let search = shares(SPREAD_FRAMES).filter_map(spread).map(|at| (Some(at), 0.0, TICK));
        let walk = shares(ROUTE_FRAMES)
            .map(move |share| (spread(1.0), share, if share < 1.0 { TICK } else { HOLD }));
        let frames = [(spread(0.0), 0.0, PAUSE)].into_iter().chain(search).chain(walk);
        Box::new(frames.map(|(spread, walked, delay)| (self.draw(spread, walked), delay)))
    }
}
