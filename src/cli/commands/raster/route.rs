//! The file of `--route`: the routes as GeoJSON or CSV.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use leastway::raster::Place;
use serde_json::json;

use super::outcome::Trip;
use crate::cli::array;
use crate::cli::console::{self, display_name};
use crate::cli::destination::Destination;
use crate::cli::solve::{Job, Options};

/// Longitude and latitude on WGS 84, which GeoJSON means unless it names another system.
const STANDARD: u32 = 4326;

pub(super) struct RouteFile {
    destination: Destination,
    is_geojson: bool,
}

impl RouteFile {
    /// Takes the format from the extension of `path`. One with none, such as a pipe, gets CSV.
    pub(super) fn new(path: &Path, options: &Options) -> Result<Self> {
        let is_geojson = match array::extension(path).as_deref() {
            Some("geojson" | "json") => true,
            Some("csv" | "txt") | None => false,
            _ => {
                let name = display_name(path);
                return Err(console::usage(format!(
                    "{name}: a route's name ends in .geojson or .csv"
                )));
            }
        };
        Ok(Self { destination: options.output("--route", path)?, is_geojson })
    }

    /// Refuses a format that the raster cannot fill, before the search.
    pub(super) fn check(&self, place: Option<&Place>) -> Result<()> {
        ensure!(
            !self.is_geojson || place.is_some(),
            "this raster is not placed on the ground, so its routes have no coordinates\n  \
             = help: write a .csv, which has rows and columns"
        );
        Ok(())
    }

    pub(super) fn write(&self, trips: &[Trip], place: Option<&Place>, job: Job<'_>) -> Result<()> {
        let routes = (1..).zip(trips).filter_map(|(n, trip)| Some((n, trip.total?, trip)));
        self.destination.stream(|out| match place.filter(|_| self.is_geojson) {
            Some(place) => geojson(out, routes, place, job),
            None => Ok(csv(out, routes, place)?),
        })
    }
}

/// The number of a result that was reached, from 1, with its cost and its trip.
type Route<'a> = (usize, f64, &'a Trip);

fn geojson<'a>(
    out: &mut dyn Write,
    routes: impl Iterator<Item = Route<'a>>,
    place: &Place,
    job: Job<'_>,
) -> Result<()> {
    // The standard has dropped this member, but GDAL and QGIS heed it.
    let system = match place.epsg() {
        Some(STANDARD) => None,
        Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
        None => place.projection().filter(|text| text.ends_with(']')).map(str::to_owned),
    };
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    if let Some(name) = system {
        write!(out, r#""crs":{},"#, json!({"type": "name", "properties": {"name": name}}))?;
    } else if place.epsg().is_none() && place.has_coordinate_system() {
        job.warn("GeoJSON cannot name this coordinate system, so give the route's layer the map's");
    }
    write!(out, r#""features":["#)?;
    for (index, (route, cost, trip)) in routes.enumerate() {
        let (comma, properties) =
            (if index > 0 { "," } else { "" }, json!({"route": route, "cost": cost}));
        write!(out, "{comma}\n{{\"type\":\"Feature\",\"properties\":{properties},")?;
        write!(out, r#""geometry":{{"type":"LineString","coordinates":"#)?;
        // A line needs two points, even from a start to itself.
        let cells = trip.route.iter().cycle().take(trip.route.len().max(2));
        serde::Serializer::collect_seq(
            &mut serde_json::Serializer::new(&mut *out),
            cells.map(|&cell| place.centre(cell)),
        )?;
        write!(out, "}}}}")?;
    }
    Ok(writeln!(out, "\n]}}")?)
}

fn csv<'a>(
    out: &mut dyn Write,
    routes: impl Iterator<Item = Route<'a>>,
    place: Option<&Place>,
) -> io::Result<()> {
    writeln!(out, "route,cost,step,row,column{}", if place.is_some() { ",x,y" } else { "" })?;
    for (route, cost, trip) in routes {
        for (step, &cell) in trip.route.iter().enumerate() {
            write!(out, "{route},{cost},{step},{},{}", cell.row, cell.column)?;
            match place.map(|place| place.centre(cell)) {
                Some([x, y]) => writeln!(out, ",{x},{y}"),
                None => writeln!(out),
            }?;
        }
    }
    Ok(())
}
