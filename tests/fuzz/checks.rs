//! What must hold of each parser on any bytes. The fuzz targets and the seeded tests both call these.

use leastway::amphipod::{Burrow, MoveList};
use leastway::chiton::{Cell, Grid};
use leastway::intcode::Program;
use leastway::raster::{Names, Pixels, Raster, Reader, Scenario};
use leastway::{ParseError, Puzzle, Route, Warning};

/// A grid holds only risks, and reads the same when it is written out clean.
pub fn grid(bytes: &[u8]) {
    if let Err(error) = Puzzle::recognise(bytes) {
        check_error(&error);
    }
    let Some(grid) = accepted(Grid::parse_with_warnings(bytes)) else { return };
    assert_eq!(grid.to_string().parse(), Ok(grid));
}

/// A burrow reads the same when it is drawn again, and each of its legal moves can be made.
pub fn burrow(bytes: &[u8]) {
    let Some(burrow) = accepted(Burrow::parse_with_warnings(bytes)) else { return };
    for step in burrow.legal_moves() {
        assert_eq!(burrow.clone().apply(step.from, step.to).ok(), Some(step));
    }
    assert_eq!(Burrow::parse(burrow.to_string()), Ok(burrow));
}

/// A move list reads the same when it is written again, and any of its moves can be judged.
pub fn move_list(bytes: &[u8]) {
    for list in accepted(MoveList::parse_all(bytes)).unwrap_or_default() {
        let again = MoveList::parse(list.to_string()).expect("a written list can be read");
        assert_eq!(
            (again.part(), again.start(), again.moves()),
            (list.part(), list.start(), list.moves())
        );
        let Some(mut burrow) = list.start().cloned() else { continue };
        for &(from, to) in list.moves() {
            if let Ok(step) = burrow.judge(from, to) {
                assert_eq!(burrow.apply(step.from, step.to).ok(), Some(step));
            }
        }
    }
}

/// A program reads the same when it is written out clean.
pub fn program(bytes: &[u8]) {
    let Some(program) = accepted(Program::parse_with_warnings(bytes)) else { return };
    let words: Vec<_> = program.words().iter().map(i64::to_string).collect();
    assert_eq!(Program::parse(words.join(",")), Ok(program));
}

/// A route reads the same when it is written as letters.
pub fn route(bytes: &[u8]) {
    let routes = accepted(Route::parse_all(bytes, Cell::new(0, 0))).unwrap_or_default();
    for route in routes.into_iter().filter(|route| route.steps().len() < 1000) {
        assert_eq!(route.to_string().parse(), Ok(route));
    }
}

/// A raster's ends are inside it, and it reads the same when it is written as nested lists.
pub fn raster(bytes: &[u8]) {
    let read = |reader: Reader<'_>| accepted(reader.read(bytes).map(|it| (it.raster, it.warnings)));
    read(Reader::new().pixels(Pixels::OpenLight));
    read(Reader::new().names(Names::Both));
    let Some(raster) = read(Reader::new().pixels(Pixels::Levels)) else { return };
    let (rows, columns) = (raster.rows() as u64, raster.columns() as u64);
    assert!(
        [raster.start(), raster.goal()].iter().all(|end| end.row < rows && end.column < columns)
    );
    let costs = |raster: &Raster<'_>| -> Vec<Vec<f64>> {
        let cost = |row, column| raster.cost(Cell::new(row, column)).unwrap_or(0.0);
        (0..rows.min(99)).map(|row| (0..columns.min(99)).map(|x| cost(row, x)).collect()).collect()
    };
    let lists = format!("{:?}", costs(&raster));
    assert_eq!(Raster::parse(&lists).map(|again| costs(&again)), Ok(costs(&raster)));
}

/// A map file is read within its memory, has a usable place, and can be written over.
#[cfg(feature = "maps")]
pub fn placed(bytes: &[u8]) {
    use leastway::raster::{Beside, Layer, Writer};

    let image = |file: Beside<'_>| {
        Ok(matches!(file, Beside::Named(_)).then(|| b"P2 2 1 255 0 254".to_vec()))
    };
    let reader = Reader::new().control(leastway::Control::new().memory_limit(1 << 20));
    let reader = reader.band(std::num::NonZero::<usize>::MIN).beside(&image);
    let Ok(map) = reader.read(bytes).inspect_err(check_error) else { return };
    assert!(map.place.iter().flat_map(|place| place.extent()).flatten().all(f64::is_finite));
    let (starts, mut file) = (vec![7; map.raster.rows() * map.raster.columns()], Vec::new());
    Writer::over(&map).geotiff(Layer::Nearest(&starts), &mut file).expect("the size is right");
    assert!(map.raster.walls() <= starts.len() && file.len() > 4 * starts.len());
}

/// A scenario's ends are on the map, and it matches its own length.
pub fn scenarios(bytes: &[u8]) {
    let map = Raster::new(3, &[1_u8, 1, 0, 0, 1, 1]).expect("these are two rows");
    for problem in Scenario::parse_all(bytes, &map).inspect_err(check_error).unwrap_or_default() {
        assert!(map.array().get(problem.start).and(map.array().get(problem.goal)).is_some());
        assert!(problem.matches(problem.length));
    }
}

/// The value, once whatever the parser said has been checked.
fn accepted<T>(outcome: Result<(T, Vec<Warning>), ParseError>) -> Option<T> {
    let (value, warnings) = outcome.inspect_err(check_error).ok()?;
    warnings.iter().for_each(|warning| check_printable(&warning.to_string()));
    Some(value)
}

fn check_error(error: &ParseError) {
    check_printable(&error.to_string());
    if let Some((excerpt, marked)) = error.excerpt() {
        check_printable(excerpt);
        assert!(!marked.is_empty() && marked.end <= excerpt.len() + 1, "{error:?}");
    }
}

/// A message is short, and cannot drive a terminal.
fn check_printable(text: &str) {
    assert!(text.len() < 1000 && !text.contains(char::is_control), "{text:?}");
}
