//! Amphipod: a sheet of the burrow after each move, or the amphipods walking home.

use std::cmp::Ordering;
use std::iter;

use leastway::amphipod::{Attempt, Burrow, Move, Place, Pod, Stage};

use super::canvas::{Canvas, GLYPH, Point};
use super::{Frames, HOLD, PAUSE, Scene, TICK, colour};

/// The side of a cell in pixels: small on a sheet, and large in an animation.
const SHEET_CELL: i32 = 28;
const FILM_CELL: i32 = 44;
/// A sheet has as many burrows in a row as fit this many pixels.
const SHEET_WIDTH: i32 = 1600;
/// The frames for one step of an amphipod, while a whole animation stays within the most.
const FRAMES_PER_STEP: usize = 2;
const MAX_WALKING_FRAMES: usize = 600;
/// Hundredths of a second between moves.
const REST: u16 = 30;
/// Room for the caption under a narrow burrow.
const MIN_WIDTH: i32 = 30 * GLYPH.0;

/// A burrow, and the moves that sort it.
#[derive(Debug)]
pub struct BurrowScene {
    stages: Vec<Stage>,
    solvable: bool,
}

impl BurrowScene {
    /// `best` is a best game, which has no moves if the burrow cannot be sorted.
    pub fn new(best: &Attempt) -> Self {
        Self { stages: best.stages().collect(), solvable: best.burrow().is_sorted() }
    }

    /// The burrow when the mover has come `share` of its way to stage `index`.
    fn draw(&self, index: usize, share: f32, cell: i32) -> Canvas {
        let Stage { burrow, last, spent, .. } = &self.stages[index];
        let mut panel = Panel::new(burrow, cell);
        let mut spent = *spent;
        if let Some(last) = last {
            let way = way(last);
            let walked = (way.len() - 1) as f32 * share;
            spent -=
                (last.energy / (way.len() as u64 - 1)) * (way.len() as u64 - 1 - walked as u64);
            panel.walker(last.pod, &way, walked);
        }
        for place in places(burrow).filter(|&place| last.is_none_or(|last| last.to != place)) {
            if let Some(pod) = burrow.get(place) {
                panel.pod(pod, panel.centre(place));
            }
        }
        let label = match index {
            0 => "Amphipod".to_owned(),
            _ => format!("move {index} of {}", self.stages.len() - 1),
        };
        let value = if self.solvable { format!("energy {spent}") } else { "unsolvable".into() };
        panel.finish(&label, &value)
    }
}

impl Scene for BurrowScene {
    fn still(&self) -> Canvas {
        let Canvas { width, height, .. } = self.draw(0, 1.0, SHEET_CELL);
        let count = self.stages.len() as i32;
        let across = (SHEET_WIDTH / width).clamp(1, count);
        let mut sheet = Canvas::new(across * width, (count + across - 1) / across * height);
        for index in 0..count {
            let corner = (index % across * width, index / across * height);
            sheet.paste(corner, &self.draw(index as usize, 1.0, SHEET_CELL));
        }
        sheet
    }

    fn frames(&self) -> Frames<'_> {
        let steps = |stage: &Stage| stage.last.map_or(0, |last| way(&last).len() - 1);
        let all_steps: usize = self.stages.iter().map(steps).sum();
        let budget = MAX_WALKING_FRAMES.min(all_steps * FRAMES_PER_STEP);
        Box::new(self.stages.iter().enumerate().flat_map(move |(index, stage)| {
            let count = (steps(stage) * budget / all_steps.max(1)).max(1);
            let at_end = match index {
                _ if index + 1 == self.stages.len() => HOLD,
                0 => 2 * PAUSE,
                _ => REST,
            };
            (1..=count).map(move |frame| {
                let canvas = self.draw(index, frame as f32 / count as f32, FILM_CELL);
                (canvas, if frame < count { TICK - 1 } else { at_end })
            })
        }))
    }
}

/// Every cell of the hallway and the rooms.
fn places(burrow: &Burrow) -> impl Iterator<Item = Place> {
    let hallway = (0..burrow.hallway_len()).map(|column| Place { row: 0, column });
    let room = |column| (1..=burrow.depth()).map(move |row| Place { row, column });
    hallway.chain(burrow.doors().iter().copied().flat_map(room))
}

/// Each cell of a move, from its start to its end: up, along the hallway, and down.
fn way(&Move { from, to, .. }: &Move) -> Vec<Place> {
    let next = |&Place { row, column }: &Place| match column.cmp(&to.column) {
        Ordering::Equal => (row < to.row).then_some(Place { row: row + 1, column }),
        _ if row > 0 => Some(Place { row: row - 1, column }),
        Ordering::Less => Some(Place { row, column: column + 1 }),
        Ordering::Greater => Some(Place { row, column: column - 1 }),
    };
    iter::successors(Some(from), next).collect()
}

/// One drawing of a burrow.
struct Panel {
    canvas: Canvas,
    cell: i32,
    /// The centre of the hallway's left end.
    origin: Point,
}

impl Panel {
    /// The empty burrow, with each room tinted in the colour of those who belong there.
    fn new(burrow: &Burrow, cell: i32) -> Self {
        let (columns, rows) = (burrow.hallway_len() as i32, burrow.depth() as i32 + 1);
        let width = ((columns + 1) * cell).max(MIN_WIDTH) + cell;
        let canvas = Canvas::new(width, (rows + 2) * cell + GLYPH.1);
        let origin = ((width - (columns - 1) * cell) / 2, cell * 3 / 2);
        let mut panel = Self { canvas, cell, origin };
        let at = |row, column| panel.centre(Place { row, column });
        let hallway = (at(0, 0), at(0, burrow.hallway_len() - 1));
        let rooms: Vec<_> =
            burrow.doors().iter().map(|&door| (at(0, door), at(burrow.depth(), door))).collect();

        let (wall, floor) = (cell as f32 * 0.95, cell as f32 * 0.5);
        panel.canvas.rounded(hallway.0, hallway.1, wall, colour::WALL);
        panel.canvas.rounded(rooms[0].0, rooms[rooms.len() - 1].1, wall, colour::WALL);
        for (&(door, back), tint) in rooms.iter().zip(colour::PODS) {
            panel.canvas.rounded(door, back, floor, colour::mix(colour::NIGHT, tint, 0.22));
        }
        panel.canvas.rounded(hallway.0, hallway.1, floor, colour::NIGHT);
        for column in (0..burrow.hallway_len()).filter(|&c| burrow.room_at(c).is_none()) {
            panel.canvas.disc(panel.centre(Place { row: 0, column }), 2.5, colour::WALL);
        }
        panel
    }

    fn centre(&self, Place { row, column }: Place) -> Point {
        (self.origin.0 + column as i32 * self.cell, self.origin.1 + row as i32 * self.cell)
    }

    fn pod(&mut self, pod: Pod, (x, y): Point) {
        self.canvas.disc((x, y), self.cell as f32 * 0.43, colour::PODS[pod.room()]);
        let corner = (x - GLYPH.0 / 2, y - GLYPH.1 / 2);
        self.canvas.text(corner, &pod.letter().to_string(), colour::NIGHT);
    }

    /// An amphipod that has walked this many steps of its way, with its trail behind it.
    fn walker(&mut self, pod: Pod, way: &[Place], walked: f32) {
        let mut trail: Vec<_> = way[..=walked as usize].iter().map(|&p| self.centre(p)).collect();
        let (behind, ahead) = (trail[trail.len() - 1], self.centre(way[walked.ceil() as usize]));
        let between = |a: i32, b: i32| a + ((b - a) as f32 * walked.fract()) as i32;
        let here = (between(behind.0, ahead.0), between(behind.1, ahead.1));
        trail.push(here);
        for step in trail.windows(2) {
            self.canvas.rounded(step[0], step[1], 2.0, colour::PODS[pod.room()]);
        }
        self.canvas.disc(trail[0], 5.0, colour::PODS[pod.room()]);
        self.canvas.disc(here, self.cell as f32 * 0.5, colour::WHITE);
        self.pod(pod, here);
    }

    fn finish(mut self, label: &str, value: &str) -> Canvas {
        let edges = (self.cell * 3 / 4, self.canvas.width - self.cell * 3 / 4);
        self.canvas.caption(edges, self.canvas.height - GLYPH.1 - self.cell / 3, label, value);
        self.canvas
    }
}
