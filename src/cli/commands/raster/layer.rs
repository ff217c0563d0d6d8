//! The file of `--distances` or `--nearest`: an array, or a map that lies over the input.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use leastway::raster::{Layer, Place, Reading, Writer};

use crate::cli::array::{self, ArrayFile};
use crate::cli::console::{self, display_name};
use crate::cli::destination::Destination;
use crate::cli::solve::{Job, Options};

const WRITING: &str = "writing";
const CELLS_BETWEEN_REPORTS: usize = 1 << 16;

pub(super) enum LayerFile {
    Array(ArrayFile),
    Tiff(Destination),
    /// An Esri grid, with the path of its `.prj`.
    Esri(Destination, PathBuf),
}

impl LayerFile {
    /// Takes the format from the extension of `path`.
    pub(super) fn new(option: &str, path: &Path, options: &Options) -> Result<Self> {
        let destination = options.output(option, path)?;
        Ok(match array::extension(path).as_deref() {
            Some("tif" | "tiff") => Self::Tiff(destination),
            Some("asc") => Self::Esri(destination, path.with_extension("prj")),
            _ => Self::Array(ArrayFile::new(path, destination).map_err(|_| {
                let ends = "an array's name ends in .npy or .csv, and a map's in .tif or .asc";
                console::usage(format!("{}: {ends}", display_name(path)))
            })?),
        })
    }

    /// Refuses a format that cannot lie over the map, before the search.
    pub(super) fn check(&self, place: Option<&Place>) -> Result<()> {
        ensure!(
            !matches!(self, Self::Esri(..)) || place.is_none_or(Place::is_north_up),
            "an Esri grid cannot lie over a map that is rotated or south up\n  = help: write a .tif"
        );
        Ok(())
    }

    pub(super) fn write(&self, layer: Layer<'_>, map: &Reading<'_>, job: Job<'_>) -> Result<()> {
        let observer = job.observer(WRITING);
        let writer = Writer::over(map).control(job.control.observer(&observer));
        let size = (map.raster.rows() as u64, map.raster.columns() as u64);
        match (self, layer) {
            (Self::Tiff(file), _) => file.stream(|out| Ok(writer.geotiff(layer, out)?)),
            (Self::Esri(file, prj), _) => {
                let beside = file.is_file().then(|| projection(prj, map.place.as_ref(), job));
                let beside = beside.transpose()?.flatten();
                file.stream(|out| Ok(writer.esri_grid(layer, out)?))?;
                beside.map_or(Ok(()), |(file, text)| file.write(text.as_bytes()))
            }
            (Self::Array(file), Layer::Distances(costs)) => file.write(size, watched(costs, job)),
            (Self::Array(file), Layer::Nearest(starts)) => {
                file.write(size, watched(starts, job).map(u32::cast_signed))
            }
            _ => bail!("this layer cannot be written as an array"),
        }
    }
}

/// The `.prj` to write at `path` and its text, unless that is not known or is there already.
fn projection<'a>(
    path: &Path,
    place: Option<&'a Place>,
    job: Job<'_>,
) -> Result<Option<(Destination, &'a str)>> {
    let name = display_name(path);
    let Some(text) = place.and_then(Place::projection) else {
        if path.exists() {
            job.warn(format_args!("{name} was there already, and may misplace the new grid"));
        } else if place.is_some_and(Place::has_coordinate_system) {
            job.warn(format_args!(
                "{name} is not written, since this coordinate system is not known as text; a .tif \
                 keeps it"
            ));
        }
        return Ok(None);
    };
    let is_small = path.metadata().is_ok_and(|old| old.is_file() && old.len() < 1 << 20);
    if is_small && fs::read_to_string(path).is_ok_and(|old| old.trim() == text) {
        return Ok(None);
    }
    Ok(Some((job.options.output("the .prj of an Esri grid", path)?, text)))
}

fn watched<'a, T: Copy>(numbers: &'a [T], job: Job<'a>) -> impl Iterator<Item = T> {
    numbers.chunks(CELLS_BETWEEN_REPORTS).enumerate().flat_map(move |(index, piece)| {
        job.report(WRITING, (index * CELLS_BETWEEN_REPORTS) as u64, Some(numbers.len() as u64));
        piece.iter().copied()
    })
}
