//! `--picture`: draws a solution as a PNG, or animates it as a GIF.
//!
//! A [`Scene`] is built from a finished result, so no search knows that it is being drawn. Its
//! size on screen is bounded whatever the size of the puzzle.

mod burrow;
mod canvas;
mod cave;
mod colour;
mod encode;
mod map;
mod maze;
mod raster;
mod spread;

use std::path::Path;

use anyhow::Result;

use super::console;
use super::destination::Destination;
pub use burrow::BurrowScene;
use canvas::Canvas;
pub use maze::MazeScene;
pub use spread::SpreadScene;

/// Hundredths of a second for an ordinary frame, for a pause, and for the end.
const TICK: u16 = 5;
const PAUSE: u16 = 60;
const HOLD: u16 = 300;

/// Frames of one size, each with the hundredths of a second that it stays. They are drawn one at
/// a time, as the encoder asks for them.
type Frames<'a> = Box<dyn Iterator<Item = (Canvas, u16)> + 'a>;

/// Something to draw.
pub trait Scene {
    /// The whole solution in one picture.
    fn still(&self) -> Canvas;

    /// The solution as it unfolds, in at least one frame.
    fn frames(&self) -> Frames<'_>;
}

/// A picture file that was found to be writable.
#[derive(Debug)]
pub struct Picture {
    destination: Destination,
    animated: bool,
}

impl Picture {
    /// The one output of a command that reads `inputs`.
    pub fn new(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        Self::at(path, Destination::new(path, inputs)?)
    }

    /// Takes the format from the extension of `path`.
    pub fn at(path: &Path, destination: Destination) -> Result<Self> {
        let animated = match path.extension().unwrap_or_default() {
            extension if extension.eq_ignore_ascii_case("gif") => true,
            extension if extension.eq_ignore_ascii_case("png") => false,
            _ => return Err(console::usage("--picture needs a name that ends in .png or .gif")),
        };
        Ok(Self { destination, animated })
    }

    pub fn is_animated(&self) -> bool {
        self.animated
    }

    /// Draws the scene, and replaces the file with it.
    pub fn save(&self, scene: &dyn Scene) -> Result<()> {
        let bytes =
            if self.animated { encode::gif(scene.frames()) } else { encode::png(&scene.still()) };
        self.destination.write(&bytes?)
    }
}
