//! Draws the ranking: a bar for each contender, over one axis of time that all tables share.

use std::io;
use std::ops::RangeInclusive;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::ranking::{self, LEASTWAY, Row, Table};

const WIDTH: i32 = 860;
const MARGIN: i32 = 16;
/// The heights of a table's title, of a bar's row, and of a line of small text.
const TITLE: i32 = 32;
const ROW: i32 = 22;
const LINE: i32 = 18;
/// Where the axis starts and ends. The labels of the longest bars go to the right of it.
const AXIS: (i32, i32) = (190, 720);
/// The characters that fit a line, and a contender's name.
const LINE_LENGTH: usize = 122;
const NAME_LENGTH: usize = 24;

/// A size, a weight and a colour of text.
type Font = (i32, FontStyle, RGBColor);
const HEADING: Font = (19, FontStyle::Bold, RGBColor(31, 35, 40));
const PLAIN: Font = (16, FontStyle::Normal, HEADING.2);
const SMALL: Font = (15, FontStyle::Normal, RGBColor(89, 99, 110));
const FAILURE: Font = (15, FontStyle::Normal, RGBColor(179, 64, 10));
const OUR_BAR: RGBColor = RGBColor(0, 114, 178);
const OTHER_BAR: RGBColor = RGBColor(170, 180, 190);
const GRID: RGBColor = RGBColor(222, 226, 230);

type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

/// The chart of every table.
pub fn svg(machine: &str, tables: &[Table]) -> io::Result<String> {
    let tables_and_rows = tables.iter().map(|table| (table, table.rows()));
    let shown: Vec<_> = tables_and_rows.filter(|(_, rows)| !rows.is_empty()).collect();
    let mut notes = ranking::absentees(tables);
    notes.push("Shorter is faster. The axis is logarithmic, and ratios are to leastway.".into());
    notes.push(machine.into());

    let figures = shown.iter().flat_map(|(_, rows)| rows).flat_map(|row| &row.figures);
    let powers: Vec<_> = figures.map(|figures| figures.seconds.log10()).collect();
    // The shortest bar is at least a tenth of a power of ten long.
    let first = powers.iter().map(|power| (power - 0.1).floor() as i32).min().unwrap_or(-3);
    let last = powers.iter().map(|power| power.ceil() as i32).max().unwrap_or(0);

    let heights = shown.iter().map(|(table, rows)| {
        TITLE + ROW * rows.len() as i32 + LINE * (2 + table.notes().len() as i32)
    });
    let height = heights.sum::<i32>() + LINE * notes.len() as i32 + 2 * MARGIN;
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
    let mut page = Page { area, powers: first..=last, y: 0 };
    let drawn = page.area.fill(&WHITE).and_then(|()| {
        shown.iter().try_for_each(|(table, rows)| page.table(table, rows))?;
        page.y += MARGIN;
        notes.iter().try_for_each(|note| page.line(note))?;
        page.area.present()
    });
    drop(page);
    drawn.map(|()| svg).map_err(io::Error::other)
}

struct Page<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    /// The powers of ten of seconds that the axis spans.
    powers: RangeInclusive<i32>,
    /// The top of what is drawn next.
    y: i32,
}

impl Page<'_> {
    fn table(&mut self, table: &Table, rows: &[Row<'_>]) -> Drawn {
        self.y += TITLE - LINE;
        self.text(&table.name, HEADING, MARGIN, HPos::Left)?;
        self.y += LINE;
        self.line(&table.about)?;

        let (top, bottom) = (self.y, self.y + ROW * rows.len() as i32);
        self.y = bottom;
        for power in self.powers.clone() {
            let (x, seconds) = (self.x(power.into()), 10f64.powi(power));
            let (scale, unit) = ranking::unit(seconds * 2.0);
            self.area.draw(&PathElement::new([(x, top), (x, bottom)], GRID))?;
            self.text(&format!("{:.0} {unit}", seconds / scale), SMALL, x, HPos::Center)?;
        }
        self.area.draw(&PathElement::new([(AXIS.0, bottom), (AXIS.1, bottom)], SMALL.2))?;

        self.y = top;
        for Row { name, figures } in rows {
            self.text(&shortened(name, NAME_LENGTH), PLAIN, AXIS.0 - 8, HPos::Right)?;
            match figures {
                Ok(figures) => {
                    let (end, is_ours) = (self.x(figures.seconds.log10()), name == LEASTWAY);
                    let colour = if is_ours { OUR_BAR } else { OTHER_BAR };
                    let corners = [(AXIS.0, self.y + 2), (end, self.y + ROW - 4)];
                    self.area.draw(&Rectangle::new(corners, colour.filled()))?;
                    let (scale, unit) = ranking::unit(figures.seconds);
                    let ratio = if is_ours { "" } else { &figures.ratio };
                    self.text(
                        &format!(
                            "{} {unit}\u{2003}{ratio}",
                            ranking::rounded(figures.seconds / scale)
                        ),
                        PLAIN,
                        end + 6,
                        HPos::Left,
                    )?;
                }
                Err(why) => {
                    self.text(
                        &shortened(why, LINE_LENGTH * 3 / 4),
                        FAILURE,
                        AXIS.0 + 6,
                        HPos::Left,
                    )?;
                }
            }
            self.y += ROW;
        }
        self.y += LINE;
        table.notes().iter().try_for_each(|note| self.line(note))
    }

    fn x(&self, power: f64) -> i32 {
        let (first, last) = (f64::from(*self.powers.start()), f64::from(*self.powers.end()));
        AXIS.0 + ((power - first) / (last - first) * f64::from(AXIS.1 - AXIS.0)).round() as i32
    }

    fn line(&mut self, text: &str) -> Drawn {
        self.text(&shortened(text, LINE_LENGTH), SMALL, MARGIN, HPos::Left)?;
        self.y += LINE;
        Ok(())
    }

    fn text(&self, text: &str, (size, weight, colour): Font, x: i32, side: HPos) -> Drawn {
        let style = ("sans-serif", size, weight).into_font().color(&colour);
        self.area.draw_text(text, &style.pos(Pos::new(side, VPos::Center)), (x, self.y + ROW / 2))
    }
}

fn shortened(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
