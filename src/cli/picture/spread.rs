//! What caves and rasters share: a search spreads over a map of costs, and then routes are walked.

use leastway::chiton::Cell;

use super::canvas::Canvas;
use super::colour::{self, Colour};
use super::map::{Flood, Map, Trail, shares};
use super::{Frames, HOLD, PAUSE, Scene, TICK};

const SPREAD_FRAMES: u16 = 48;
const ROUTE_FRAMES: u16 = 24;
/// Someone's attempt is drawn under the best route, and this much wider, so that both show.
const ATTEMPT_WIDER: i32 = 6;

/// The values under a picture, when the search has come some share of the way.
type Caption = Box<dyn Fn(f32) -> Vec<(String, Colour)>>;

/// A map of costs, with routes across it. `cave.rs` and `raster.rs` build it.
pub struct SpreadScene {
    pub(super) map: Map,
    pub(super) label: String,
    pub(super) caption: Caption,
    /// The colour of each pixel before the search reaches it.
    pub(super) ground: Vec<Colour>,
    /// The search, which ends at 1.
    pub(super) search: Option<Flood>,
    pub(super) starts: Vec<Cell>,
    pub(super) goals: Vec<Cell>,
    pub(super) routes: Vec<Trail>,
    pub(super) attempt: Option<Trail>,
}

impl SpreadScene {
    /// The map when the search has come `spread` of the way, with `walked` of each route on it.
    fn draw(&self, spread: f32, walked: f32) -> Canvas {
        let pixels = match &self.search {
            Some(search) => search.over(&self.ground, spread),
            None => self.ground.clone(),
        };
        let mut canvas = self.map.canvas(pixels, &self.label, &(self.caption)(spread));
        if let Some(attempt) = &self.attempt {
            self.map.draw_trail(&mut canvas, attempt, walked, (colour::ORCHID, ATTEMPT_WIDER));
        }
        for route in &self.routes {
            self.map.draw_trail(&mut canvas, route, walked, (colour::AMBER, 0));
        }
        self.map.draw_ends(&mut canvas, &self.starts, &self.goals);
        canvas
    }
}

impl Scene for SpreadScene {
    fn still(&self) -> Canvas {
        self.draw(1.0, 1.0)
    }

    fn frames(&self) -> Frames<'_> {
        let (first, count) = if self.search.is_some() { (0.0, SPREAD_FRAMES) } else { (1.0, 0) };
        let search = shares(count).map(|share| (share, 0.0, TICK));
        let walk =
            shares(ROUTE_FRAMES).map(|share| (1.0, share, if share < 1.0 { TICK } else { HOLD }));
        let frames = [(first, 0.0, PAUSE)].into_iter().chain(search).chain(walk);
        Box::new(frames.map(|(spread, walked, delay)| (self.draw(spread, walked), delay)))
    }
}

/// The colour of ground that no search has reached, from 0 for the cheapest to 1 for the dearest.
pub(super) fn dry(dearness: f32) -> Colour {
    colour::mix(colour::NIGHT, colour::STEEL, 0.1 + 0.75 * dearness)
}
