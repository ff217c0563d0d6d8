//! Draws the ranking as an SVG: a bar for each contender, on a log scale that all tables share.

use super::ranking::{LEASTWAY, Table};

const WIDTH: f64 = 820.0;
const MARGIN: f64 = 16.0;
const ROW: f64 = 22.0;
/// Where the bars start, and the length of the longest.
const BARS: (f64, f64) = (190.0, 450.0);
/// The length of each table's shortest bar, in powers of ten.
const SHORTEST: f64 = 0.25;
/// The characters that fit a line, and a contender's name.
const LINE_LENGTH: usize = 118;
const NAME_LENGTH: usize = 24;

const STYLE: &str = "text{font:13px sans-serif;fill:#1f2328}.title{font-size:15px;font-weight:bold}\
    .note{font-size:12px;fill:#59636e}.name{text-anchor:end}.failure{fill:#b3400a}";

/// The chart of every table.
pub fn svg(machine: &str, tables: &[Table]) -> String {
    let rows: Vec<_> = tables.iter().map(Table::rows).collect();
    // Each bar's length in powers of ten.
    let lengths: Vec<Vec<f64>> = (rows.iter())
        .map(|rows| {
            let times = rows.iter().filter_map(|(_, figures)| figures.as_ref().ok());
            let powers: Vec<_> = times.map(|figures| figures.seconds.log10()).collect();
            powers.iter().map(|power| power - powers[0] + SHORTEST).collect()
        })
        .collect();
    let scale = BARS.1 / lengths.iter().flatten().copied().fold(1.0, f64::max);

    let mut page = Page { body: String::new(), y: 4.0 };
    for ((table, rows), lengths) in tables.iter().zip(&rows).zip(&lengths) {
        page.line("title", &table.name);
        page.line("note", &shortened(&table.about, LINE_LENGTH));
        page.y += 2.0;
        for (index, (name, figures)) in rows.iter().enumerate() {
            page.y += ROW;
            page.text("name", BARS.0 - 8.0, &shortened(name, NAME_LENGTH));
            match figures {
                Ok(figures) => {
                    let length = lengths[index] * scale;
                    page.bar(length, if *name == LEASTWAY { "#0072b2" } else { "#aab4be" });
                    let ratio = format!("\u{2003}{}", figures.ratio);
                    let ratio = if *name == LEASTWAY { "" } else { &ratio };
                    page.text("", BARS.0 + length + 6.0, &format!("{}{ratio}", figures.time));
                }
                Err(why) => page.text("failure", BARS.0, &shortened(why, LINE_LENGTH * 3 / 4)),
            }
        }
        page.y += ROW / 2.0;
    }
    page.line("note", "Shorter is faster. The scale is logarithmic, and ratios are to leastway.");
    page.line("note", machine);
    let (height, body) = (page.y + MARGIN, page.body);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\">\n<style>{STYLE}</style>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

/// The elements so far, and the baseline of the last row.
struct Page {
    body: String,
    y: f64,
}

impl Page {
    fn line(&mut self, class: &str, text: &str) {
        self.y += if class == "title" { 24.0 } else { 17.0 };
        self.text(class, MARGIN, text);
    }

    fn text(&mut self, class: &str, x: f64, text: &str) {
        let (y, text) =
            (self.y, text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));
        self.body += &format!("<text class=\"{class}\" x=\"{x:.0}\" y=\"{y}\">{text}</text>\n");
    }

    fn bar(&mut self, length: f64, colour: &str) {
        let (x, y) = (BARS.0, self.y - 13.0);
        self.body += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{length:.0}\" height=\"16\" fill=\"{colour}\"/>\n"
        );
    }
}

fn shortened(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
