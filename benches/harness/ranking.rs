//! Sorts the results of each comparison, and writes them as Markdown that also reads as plain text.

use std::time::Duration;

/// The contender that the others are measured against: the library with its default engine.
pub const LEASTWAY: &str = "leastway";

/// What the figures mean.
const KEY: &str = "A time is the median of Criterion's samples, ± half their interquartile range.";

/// The time of one run.
#[derive(Clone, Copy)]
pub struct Time {
    pub seconds: f64,
    /// Half the interquartile range of the samples, as a share of `seconds`.
    pub spread: f64,
}

impl Time {
    /// Sums up at least one sample.
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let (seconds, quarter) = (samples[samples.len() / 2], samples.len() / 4);
        let range = samples[samples.len() - 1 - quarter] - samples[quarter];
        Self { seconds, spread: range / 2.0 / seconds }
    }

    /// The geometric mean of times on several inputs, with their mean spread.
    fn mean(times: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> f64| times.iter().map(of).sum::<f64>() / times.len() as f64;
        Self { seconds: mean(|time| time.seconds.ln()).exp(), spread: mean(|time| time.spread) }
    }
}

/// Why a contender has no time.
#[derive(Clone)]
pub enum Failure {
    Wrong(String),
    Crashed(String),
    Hung(Duration),
    /// It does not solve this puzzle, and is left out of the table.
    Declined,
}

impl Failure {
    pub fn describe(&self, input: Option<&str>) -> String {
        let place = input.map(|input| format!(" on {input}")).unwrap_or_default();
        match self {
            Self::Wrong(how) => format!("wrong{place}: {how}"),
            Self::Crashed(how) => format!("crashed{place}: {how}"),
            Self::Hung(limit) => format!("hung{place}: timed out after {limit:.1?}"),
            Self::Declined => format!("declined{place}"),
        }
    }
}

/// One contender's outcomes on the inputs of a comparison.
struct Entry {
    name: String,
    times: Vec<Time>,
    /// What went wrong, and on which input.
    failure: Option<(Option<String>, Failure)>,
}

/// The outcomes of one comparison.
pub struct Table {
    pub name: String,
    pub about: String,
    /// Whether a contender other than a rival failed.
    pub is_broken: bool,
    entries: Vec<Entry>,
}

/// A contender's place in a table: its figures, or why it has none.
pub type Row<'a> = (&'a str, Result<Figures, String>);

/// A time, and how it is printed.
pub struct Figures {
    pub seconds: f64,
    pub time: String,
    /// Empty if leastway was filtered out.
    pub ratio: String,
    pub spread: String,
}

impl Table {
    pub fn new(name: &str, about: &str) -> Self {
        Self { name: name.into(), about: about.into(), is_broken: false, entries: Vec::new() }
    }

    pub fn record(&mut self, name: &str, input: Option<String>, outcome: Result<Time, Failure>) {
        let entry = match self.entries.iter().position(|entry| entry.name == name) {
            Some(index) => &mut self.entries[index],
            None => {
                self.entries.push_mut(Entry { name: name.into(), times: vec![], failure: None })
            }
        };
        match outcome {
            Ok(time) => entry.times.push(time),
            Err(failure) => entry.failure = Some((input, failure)),
        }
    }

    /// Whether a contender has failed here already. It has no mean, whatever its other inputs give.
    pub fn is_out(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name && entry.failure.is_some())
    }

    pub fn has_rows(&self) -> bool {
        !self.rows().is_empty()
    }

    /// The fastest first, all in the unit that suits it, and then those that failed.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let (mut timed, mut failed) = (Vec::new(), Vec::new());
        for Entry { name, times, failure } in &self.entries {
            match failure {
                None => timed.push((name.as_str(), Time::mean(times))),
                Some((_, Failure::Declined)) if times.is_empty() => {}
                Some((input, failure)) => {
                    failed.push((name.as_str(), Err(failure.describe(input.as_deref()))));
                }
            }
        }
        timed.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
        let fastest = timed.first().map_or(1.0, |(_, time)| time.seconds);
        let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
        let (scale, unit) =
            units.into_iter().find(|unit| fastest >= unit.0).unwrap_or((1e-9, "ns"));
        let ours = timed.iter().find(|(name, _)| *name == LEASTWAY).map(|(_, time)| time.seconds);
        let figures = |Time { seconds, spread }| Figures {
            seconds,
            time: format!("{} {unit}", rounded(seconds / scale)),
            ratio: ours.map(|ours| format!("{}×", rounded(seconds / ours))).unwrap_or_default(),
            spread: format!("±{:.0}%", spread * 100.0),
        };
        timed.into_iter().map(|(name, time)| (name, Ok(figures(time)))).chain(failed).collect()
    }

    fn markdown(&self) -> String {
        let mut lines =
            vec![["Contender", "Time", "Ratio to leastway", "Spread"].map(String::from)];
        let mut notes = String::new();
        for (name, figures) in self.rows() {
            let name = name.replace('|', "\\|");
            lines.push(match figures {
                Ok(Figures { time, ratio, spread, .. }) => [name, time, ratio, spread],
                Err(why) => {
                    notes += &format!("- {name}: {why}\n");
                    let word = why.split([' ', ':']).next().unwrap_or_default();
                    [name, word.into(), String::new(), String::new()]
                }
            });
        }
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
        let [a, b, c, d] = [0, 1, 2, 3].map(|column| width(column).unwrap_or(0));
        let rule = |width: usize| format!("{}:", "-".repeat(width - 1));
        lines.insert(1, ["-".repeat(a), rule(b), rule(c), rule(d)]);
        let mut text = format!("\n## {}\n\n{}\n\n", self.name, self.about);
        for [name, time, ratio, spread] in lines {
            text += &format!("| {name:<a$} | {time:>b$} | {ratio:>c$} | {spread:>d$} |\n");
        }
        if notes.is_empty() { text } else { format!("{text}\n{notes}") }
    }
}

/// The whole ranking.
pub fn markdown(machine: &str, tables: &[Table]) -> String {
    let tables: String = tables.iter().map(Table::markdown).collect();
    format!("# Ranking\n\n{machine}.\n{KEY}\n{tables}")
}

/// A number to at least three significant digits.
fn rounded(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}
