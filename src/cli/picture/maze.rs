//! Oxygen System: the droid's route through the maze, and oxygen filling it.

use leastway::chiton::Cell;
use leastway::oxygen::Solution;

use super::canvas::Canvas;
use super::colour::{self, Colour};
use super::map::{Flood, Map, Trail, shares};
use super::{Frames, HOLD, PAUSE, Scene, TICK};
use crate::cli::walk::Walk;

const ROUTE_FRAMES: u16 = 40;
const FILL_FRAMES: u16 = 80;

/// A maze whose cells are the lighter the sooner oxygen reaches them.
#[derive(Debug)]
pub struct MazeScene {
    map: Map,
    route: Trail,
    ends: [Cell; 2],
    moves: u64,
    minutes: u64,
    /// The colour of each pixel before oxygen reaches it.
    ground: Vec<Colour>,
    oxygen: Flood,
}

impl MazeScene {
    pub fn new(solution: &Solution, walk: Walk<'_>) -> Self {
        let map = Map::new(walk.rows, walk.columns);
        let (route, ends) = (map.trail(walk.cells()), walk.ends());
        let times = map.sample(|row, column| {
            let minutes = solution.maze.minutes_to(row as usize, column as usize)?;
            Some(minutes as f32 / solution.minutes.max(1) as f32)
        });
        let ground =
            times.iter().map(|time| time.map_or(colour::NIGHT, |_| colour::ROCK)).collect();
        let oxygen = Flood::new(&times, |_, at| colour::water(1.0 - at));
        Self { map, route, ends, moves: solution.moves, minutes: solution.minutes, ground, oxygen }
    }

    /// The maze with `walked` of the route on it, after `elapsed` of the time.
    fn draw(&self, walked: f32, elapsed: f32) -> Canvas {
        let pixels = self.oxygen.over(&self.ground, elapsed);
        let part = |whole: u64, share: f32| (whole as f64 * f64::from(share)) as u64;
        let (moves, minutes) = (part(self.moves, walked), part(self.minutes, elapsed));
        let value = format!("{moves} moves, {minutes} minutes");
        let mut canvas = self.map.canvas(pixels, "Oxygen System", &[(value, colour::WHITE)]);
        self.map.draw_trail(&mut canvas, &self.route, walked, (colour::AMBER, 0));
        self.map.draw_ends(&mut canvas, &self.ends[..1], &self.ends[1..]);
        canvas
    }
}

impl Scene for MazeScene {
    fn still(&self) -> Canvas {
        self.draw(1.0, 1.0)
    }

    fn frames(&self) -> Frames<'_> {
        let delay = |share, at_end| if share < 1.0 { TICK } else { at_end };
        let walk = shares(ROUTE_FRAMES).map(move |share| (share, 0.0, delay(share, PAUSE)));
        let fill = shares(FILL_FRAMES).map(move |share| (1.0, share, delay(share, HOLD)));
        let frames = [(0.0, 0.0, PAUSE)].into_iter().chain(walk).chain(fill);
        Box::new(frames.map(|(walked, elapsed, delay)| (self.draw(walked, elapsed), delay)))
    }
}
