//! A raster's results in words, and its routes as text.

use std::collections::HashSet;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use leastway::raster::{Cell, Place, Raster, Reading, Scenario};

use super::args::Query;
use super::ground;
use super::outcome::{Outcome, Trip};
use crate::cli::output::paint;
use crate::cli::solve::{Answer, Facts, Number, Options};
use crate::cli::walk::{MAX_MAP, wrapped};

/// Every whole number below this is exact in a float.
const MAX_WHOLE: f64 = (1_u64 << 53) as f64;

pub(super) fn answers(
    map: &Reading<'_>,
    walls: usize,
    query: &Query,
    outcome: &Outcome,
    options: &Options,
) -> Vec<Answer> {
    let (raster, place) = (&map.raster, map.place.as_ref());
    let name = |cell| ground::name(cell, place);
    let starts = match outcome.starts[..] {
        [start] => name(start),
        ref starts => format!("the nearest of {} starts", starts.len()),
    };
    let (goals, is_dearest) = (query.to.len(), outcome.field.is_some() && query.to.is_empty());
    let is_cheapest = query.any && goals > 1;
    let meaning = |trip: &Trip| {
        let in_wall = |cell| if raster.cost(cell).is_none() { " (a wall)" } else { "" };
        let goal = match trip.total {
            _ if is_dearest => format!("{}, the dearest cell", name(trip.goal)),
            Some(_) if is_cheapest => format!("{}, the cheapest of {goals} goals", name(trip.goal)),
            None if is_cheapest => format!("any of {goals} goals"),
            _ => format!("{}{}", name(trip.goal), in_wall(trip.goal)),
        };
        let way = match trip.problem {
            Some(Scenario { start, .. }) => format!("from {start}{} to {goal}", in_wall(start)),
            None if query.reverse => format!("to {starts} from {goal}"),
            None => format!("from {starts} to {goal}"),
        };
        match (trip.problem, trip.total, query.max_cost) {
            (Some(problem), total, _) => {
                let is_right = total.is_some_and(|total| problem.matches(total));
                let verdict = if is_right { "as published" } else { "but published as" };
                format!("{way}, {verdict}: {}", problem.length)
            }
            (_, Some(_), _) => format!("least cost {way}"),
            (_, None, Some(limit)) => format!("no route {way} within {limit}"),
            (_, None, None) => format!("no route {way}"),
        }
    };
    let answer = |trip: &Trip| {
        let route = Some(&trip.route).filter(|route| options.path && !route.is_empty());
        let pairs = |route: &Vec<Cell>| route.iter().map(|cell| [cell.row, cell.column]).collect();
        let goal = trip.total.filter(|_| query.any).map(|_| [trip.goal.row, trip.goal.column]);
        let mut facts = Facts::from_iter(goal.map(|goal| ("goal".into(), goal.to_vec().into())));
        if let Some(place) = place.filter(|_| options.json) {
            let start = trip.problem.map(|problem| problem.start);
            let start =
                start.or(outcome.starts.first().copied().filter(|_| outcome.starts.len() == 1));
            let goal = Some(trip.goal).filter(|_| trip.total.is_some() || !is_cheapest);
            facts.extend(points(place, start, goal, route));
        }
        Answer {
            facts,
            answer: number(trip.total),
            engine: trip.engine.name(),
            cells: route.filter(|_| options.json).map(pairs),
            drawing: route.filter(|_| !options.json).map(|route| draw(raster, route)),
            meaning: if options.json { String::new() } else { meaning(trip) },
            ..Answer::default()
        }
    };
    let mut answers: Vec<_> = outcome.trips.iter().map(answer).collect();
    if let Some(last) = answers.last_mut().filter(|_| !options.json) {
        let mut note = summary(raster, walls, outcome);
        if let Some(place) = place {
            let indent = if options.part.is_some() { "\n      " } else { "\n          " };
            note.extend(query.assumed(raster, place).words().lines().flat_map(|it| [indent, it]));
        }
        last.note = Some(note);
    }
    answers
}

/// The ends of a result on a map, as cells and as points, and the points of its route.
fn points(
    place: &Place,
    start: Option<Cell>,
    goal: Option<Cell>,
    route: Option<&Vec<Cell>>,
) -> Facts {
    let mut facts = Facts::new();
    for (key, cell) in [("start", start), ("goal", goal)] {
        let Some(cell) = cell else { continue };
        facts.insert(key.into(), vec![cell.row, cell.column].into());
        facts.insert(format!("{key}_xy"), place.centre(cell).to_vec().into());
    }
    let points =
        |route: &Vec<Cell>| route.iter().map(|&cell| place.centre(cell).to_vec()).collect();
    facts.extend(route.map(|route| ("points".into(), points(route))));
    facts
}

fn number(total: Option<f64>) -> Number {
    match total {
        Some(total) if total < MAX_WHOLE && total as u64 as f64 == total => {
            Number::Whole(total as u64)
        }
        Some(total) => Number::Fraction(total),
        None => Number::Unreached,
    }
}

/// The size, the walls and the scenarios that match.
fn summary(raster: &Raster<'_>, walls: usize, outcome: &Outcome) -> String {
    let (rows, columns) = (raster.rows(), raster.columns());
    let walls = match walls {
        0 => "none is a wall".into(),
        1 => "1 is a wall".into(),
        walls => format!("{walls} are walls"),
    };
    let mut text = format!("of {rows} x {columns} cells, {walls}");
    if let Some(matched) = outcome.matched() {
        let _ = write!(text, "; {matched} of {} match their published length", outcome.trips.len());
    }
    text
}

/// The few words under a picture.
pub(super) fn caption(trips: &[Trip]) -> String {
    match trips {
        [Trip { total: None, .. }] => "no route".into(),
        &[Trip { total: Some(total), .. }] if total == 0.0 || (0.01..1e12).contains(&total) => {
            format!("cost {}", (total * 1000.0).round() / 1000.0)
        }
        [Trip { total: Some(total), .. }] => format!("cost {total:.3e}"),
        _ => {
            let reached = trips.iter().filter(|trip| trip.total.is_some()).count();
            format!("{reached} of {} reached", trips.len())
        }
    }
}

/// A route on its map where that fits a screen, and otherwise the cells at which it turns.
fn draw(raster: &Raster<'_>, route: &[Cell]) -> String {
    let (start, goal) = (route[0], route[route.len() - 1]);
    let (rows, columns) = (raster.rows() as u64, raster.columns() as u64);
    if rows.max(columns) > MAX_MAP {
        let step = |a: Cell, b: Cell| (b.row.wrapping_sub(a.row), b.column.wrapping_sub(a.column));
        let turns = route.array_windows().filter(|&&[a, b, c]| step(a, b) != step(b, c));
        let corners = [start].into_iter().chain(turns.map(|&[_, turn, _]| turn)).chain([goal]);
        let corners = wrapped(corners.map(|cell| cell.to_string()));
        return format!("{} steps, in straight lines through:\n{corners}", route.len() - 1);
    }

    let on_route = Style::new().bold().fg_color(Some(AnsiColor::Yellow.into()));
    let (route, mut text): (HashSet<_>, _) = (route.iter().collect(), String::new());
    for row in 0..rows {
        for cell in (0..columns).map(|column| Cell::new(row, column)) {
            let _ = match raster.cost(cell) {
                _ if cell == start => write!(text, "{}", paint(on_route.invert(), 'S')),
                _ if cell == goal => write!(text, "{}", paint(on_route.invert(), 'E')),
                _ if route.contains(&cell) => write!(text, "{}", paint(on_route, '*')),
                Some(_) => write!(text, "."),
                None => write!(text, "#"),
            };
        }
        text.push('\n');
    }
    text
}
