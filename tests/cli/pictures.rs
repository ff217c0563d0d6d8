//! `--picture`: each file is decoded, and its pixels are compared with the solution.

use std::io::Cursor;

use crate::harness::{GRID, HALF_SOLVABLE, MAZE, Scratch};

type Colour = [u8; 3];

const ROUTE: Colour = [255, 176, 32];
const ATTEMPT: Colour = [214, 92, 214];
/// The amphipods A to D.
const PODS: [Colour; 4] = [[240, 228, 66], [86, 180, 233], [213, 94, 0], [0, 158, 115]];
/// The pixels across a cell of a small map, and above the map.
const CELL: usize = 48;
const MARGIN: usize = 16;

#[derive(Clone, PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<Colour>,
}

impl Image {
    fn png(scratch: &Scratch, args: &str) -> Self {
        scratch.run(&format!("{args} --picture out.png")).text();
        let mut reader =
            png::Decoder::new(Cursor::new(scratch.read("out.png"))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// What a viewer shows at each frame.
    fn gif(scratch: &Scratch, args: &str) -> Vec<Self> {
        scratch.run(&format!("{args} --picture out.gif")).text();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        options.check_frame_consistency(true);
        let mut decoder = options.read_info(Cursor::new(scratch.read("out.gif"))).unwrap();
        let width = usize::from(decoder.width());
        let mut screen =
            Self { width, pixels: vec![[0; 3]; width * usize::from(decoder.height())] };
        let mut shown = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
            for (index, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate()
            {
                if alpha > 0 {
                    screen.pixels[(top + index / across) * width + left + index % across] =
                        [red, green, blue];
                }
            }
            shown.push(screen.clone());
        }
        shown
    }

    /// A pixel of a cell in a map with this many columns, `inset` from its top left corner.
    fn cell(&self, columns: usize, (row, column): (usize, usize), inset: usize) -> Colour {
        let left = (self.width - columns * CELL) / 2;
        self.pixels[(MARGIN + row * CELL + inset) * self.width + left + column * CELL + inset]
    }

    fn brightness(&self, columns: usize, cell: (usize, usize)) -> u32 {
        self.cell(columns, cell, 2).map(u32::from).iter().sum()
    }

    fn count(&self, colour: Colour) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == colour).count()
    }

    /// The mean distance from the left edge of the pixels in this colour.
    fn centre(&self, colour: Colour) -> usize {
        let places = self.pixels.iter().enumerate().filter(|(_, pixel)| **pixel == colour);
        places.map(|(index, _)| index % self.width).sum::<usize>() / self.count(colour)
    }
}

#[test]
fn a_cave_shows_its_risks_and_its_route() {
    let image = Image::png(&Scratch::new(), "grid");
    for (row, line) in GRID.lines().enumerate() {
        // The route takes every 1 and no 9. The last cell is marked as the goal instead.
        for (column, risk) in line.char_indices().filter(|&(column, _)| (row, column) != (4, 4)) {
            let cell = (row, column);
            assert_eq!(image.cell(5, cell, CELL / 2) == ROUTE, risk == '1', "{cell:?}");
            assert_eq!(image.brightness(5, cell) > image.brightness(5, (0, 0)), risk == '9');
        }
    }
}

#[test]
fn an_attempt_is_drawn_beside_the_best_route() {
    let image = Image::png(&Scratch::with("route", "D4 R4"), "check grid route");
    let on_line = |cell| image.cell(5, cell, CELL / 2);
    assert_eq!([(4, 3), (1, 3), (2, 0)].map(on_line), [ATTEMPT, ROUTE, ROUTE]);
}

#[test]
fn the_search_spreads_in_order_of_distance_before_the_route_is_drawn() {
    let frames = Image::gif(&Scratch::new(), "grid");
    let reached =
        |cell| frames.iter().position(|f| f.cell(5, cell, 2) != frames[0].cell(5, cell, 2));
    let order = [(1, 0), (4, 0), (2, 2), (1, 4), (4, 4)].map(|cell| reached(cell).unwrap());
    assert!(order.is_sorted_by(|a, b| a < b), "{order:?}");
    assert_eq!(reached((0, 4)), None, "it is further than the goal");
    assert_ne!(frames[order[4]].cell(5, (2, 2), CELL / 2), ROUTE);
    assert_eq!(frames[frames.len() - 1].cell(5, (2, 2), CELL / 2), ROUTE);
}

#[test]
fn a_raster_shows_its_walls_its_field_and_its_diagonal_steps() {
    let scratch = Scratch::with("map", "S..##\n#..#.\n##E##\n");
    let image = Image::png(&scratch, "raster map --neighbours 8");
    let way = [(1, 0), (0, 1), (0, 2)].map(|cell| image.brightness(5, cell));
    assert!(way[0] == 0 && way.is_sorted_by(|a, b| a < b), "{way:?}");
    assert_eq!([0, CELL / 2].map(|inset| image.cell(5, (1, 1), inset)), [ROUTE; 2]);
    let film = Image::gif(&scratch, "raster map --neighbours 8");
    let is_reached = |cell| film[0].cell(5, cell, 2) != image.cell(5, cell, 2);
    assert!(is_reached((0, 2)) && !is_reached((1, 4)) && image.brightness(5, (1, 4)) > 0);
}

#[test]
fn oxygen_fills_the_maze_from_the_system_and_the_film_ends_on_the_still() {
    let (scratch, columns) = (Scratch::new(), MAZE[0].len());
    let (still, frames) = (Image::png(&scratch, "droid"), Image::gif(&scratch, "droid"));
    let way = [(2, 5), (3, 4), (2, 3), (1, 2), (3, 1)];
    assert!(way.map(|cell| still.brightness(columns, cell)).is_sorted_by(|a, b| a > b));
    assert_eq!(
        way.map(|cell| still.cell(columns, cell, CELL / 2) == ROUTE),
        [true, true, true, false, false]
    );
    let filled =
        |cell| frames.iter().position(|f| f.cell(columns, cell, 2) == still.cell(columns, cell, 2));
    assert!(way.map(filled).is_sorted_by(|a, b| a < b));
    assert!(frames[frames.len() - 1] == still);
}

#[test]
fn amphipods_walk_home() {
    let frames = Image::gif(&Scratch::new(), "burrow");
    let centres = |frame: &Image| PODS.map(|pod| frame.centre(pod));
    let is_home = |frame| centres(frame).is_sorted_by(|left, right| left + 80 < *right);
    assert!(frames.len() > 10 && !is_home(&frames[0]) && is_home(&frames[frames.len() - 1]));
}

#[test]
fn a_sheet_has_a_burrow_for_each_move_and_one_if_there_are_none() {
    let scratch = Scratch::new();
    scratch.write("half", HALF_SOLVABLE);
    let (unsolvable, queue) =
        (Image::png(&scratch, "half --part 2"), Image::png(&scratch, "queue"));
    // The four As of one burrow, and the two that stay at home through a start and five moves.
    assert_eq!(queue.count(PODS[0]) / 12, unsolvable.count(PODS[0]) / 4);
    assert_eq!(Image::gif(&scratch, "half --part 2").len(), 1);
}

#[test]
fn caves_of_any_size_and_shape_fit_the_screen() {
    let scratch = Scratch::new();
    for options in ["--tiles 300", "--tiles 1x5000", "--tiles 5000x1", "--to 0,1"] {
        let image = Image::png(&scratch, &format!("chiton grid {options}"));
        let height = image.pixels.len() / image.width;
        assert!(image.width < 1100 && height < 1100 && image.count(ROUTE) > 100, "{options}");
    }
    scratch.write("dot", "7");
    assert!(Image::gif(&scratch, "dot").len() > 1);
}
