//! What a map adds to a question and its report: points, and the rules that were assumed.

use anyhow::{Result, anyhow};
use leastway::raster::{Cell, Place, Rules, Unit};
use serde_json::json;

use crate::cli::solve::Facts;

/// The cell that holds the `point` of an `option`.
pub(super) fn cell(option: &str, point: [f64; 2], place: Option<&Place>) -> Result<Cell> {
    let place = place.ok_or_else(|| {
        anyhow!(
            "this raster is not placed on the ground, so it has no points\n  \
             = help: give a row and a column with {}",
            option.trim_end_matches("-xy")
        )
    })?;
    place.cell(point).ok_or_else(|| {
        let [[west, south], [east, north]] = place.extent().map(|it| it.map(|n| rounded(n, place)));
        let help = match place.epsg() {
            _ if place.cell([point[1], point[0]]).is_some() => "x comes first, and then y".into(),
            Some(code) => format!("a point is X,Y in the map's own system, EPSG:{code}"),
            None => "a point is X,Y in the map's own coordinates".into(),
        };
        anyhow!(
            "{option} {},{} is outside the map, whose extent is x {west} to {east} and y {south} \
             to {north}\n  = help: {help}",
            point[0],
            point[1]
        )
    })
}

/// The centre of `cell` as it would be typed.
pub(super) fn point(cell: Cell, place: &Place) -> String {
    place.centre(cell).map(|number| rounded(number, place)).join(",")
}

/// A cell for people: its row and column, and on a map its point too.
pub(super) fn name(cell: Cell, place: Option<&Place>) -> String {
    match place {
        Some(place) => format!("{cell} (xy {})", point(cell, place)),
        None => cell.to_string(),
    }
}

/// A coordinate to a thousandth of a cell or finer.
fn rounded(number: f64, place: &Place) -> String {
    let (height, width) = place.cell_size();
    let decimals = (4.0 - height.min(width).log10()).clamp(1.0, 60.0) as usize;
    let text = format!("{number:.decimals$}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The rules of a search on a map.
pub(super) struct Assumed<'a> {
    pub(super) place: &'a Place,
    pub(super) rules: Rules,
    pub(super) diagonal: Option<f64>,
    /// Whether the cell size is the user's, and so in a unit that only they know.
    pub(super) is_size_given: bool,
}

impl Assumed<'_> {
    fn unit(&self) -> Option<&'static str> {
        self.place.unit().filter(|_| !self.is_size_given).map(Unit::name)
    }

    /// Mercator's lengths are true only near the equator, and web maps are drawn in it.
    pub(super) fn warning(&self) -> Option<&'static str> {
        let text = self.place.projection().unwrap_or_default();
        let is_mercator = matches!(self.place.epsg(), Some(3395 | 3857))
            || ["Pseudo-Mercator", "Web_Mercator"].iter().any(|name| text.contains(name));
        (is_mercator && !self.is_size_given).then_some(
            "Mercator's projection overstates lengths away from the equator; project the \
             map with `gdalwarp -t_srs`, or give --cell-size",
        )
    }

    pub(super) fn words(&self) -> String {
        let (rules, (height, width)) = (self.rules, self.rules.size());
        let mut steps = format!("{} neighbours", if rules.has_diagonals() { 8 } else { 4 });
        if rules.has_diagonals() {
            steps += if rules.cuts_corners() { ", corner cutting" } else { ", no corner cutting" };
            steps.extend(self.diagonal.map(|length| format!(", diagonals of {length}")));
        }
        let paid = if rules.is_mean() { "the mean of its two cells" } else { "the cell entered" };
        let unit = match self.unit() {
            Some(unit) => unit,
            None if self.is_size_given => "unit of --cell-size",
            None => "map unit",
        };
        // Seven digits hide the rounding in a file's own numbers.
        let (height, width) = (height as f32, width as f32);
        let system = self.place.epsg().map(|code| format!(", in EPSG:{code}")).unwrap_or_default();
        format!(
            "{steps}; a step costs its length times {paid}\n\
             a cost is per {unit}, and a cell is {height} high and {width} wide{system}"
        )
    }

    pub(super) fn facts(&self) -> Facts {
        let (rules, (height, width)) = (self.rules, self.rules.size());
        let map = json!({
            "neighbours": if rules.has_diagonals() { 8 } else { 4 },
            "mean": rules.is_mean(),
            "corner_cutting": rules.cuts_corners(),
            "cell_size": [height, width],
            "unit": self.unit(),
            "epsg": self.place.epsg(),
        });
        Facts::from_iter([("map".into(), map)])
    }
}
