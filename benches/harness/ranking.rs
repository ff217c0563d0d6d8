//! Keeps the results of each comparison, and sorts them.

use super::sample::{Failure, Middle, Sample};

/// The contender that the others are measured against: the library with its default engine.
pub const LEASTWAY: &str = "leastway";

/// Two commits differ if their ratio is this many standard errors from 1.
const ERRORS: f64 = 3.5;
/// Where the linker happens to put the same code moves its time by this share, in every round.
const LEAST_NOISE: f64 = 0.03;
/// The machine is called busy once waiting for a core makes the times this many times as long.
const BUSY: f64 = 1.1;

/// Where a contender comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Own,
    Commit,
    Rival,
}

/// One contender's time on one input.
pub struct Time {
    pub input: String,
    /// The time of one run.
    pub seconds: f64,
    /// Half the interquartile range of the samples, as a share of `seconds`.
    pub spread: f64,
    /// The runs in all the samples.
    pub runs: u64,
    pub samples: usize,
    /// How many times as long this is for other programs' use of the cores.
    pub load: f64,
    /// For another commit, the logarithms of its ratio to leastway in each round.
    ratios: Option<Middle>,
}

/// One contender's outcomes on the inputs of a comparison.
struct Entry {
    name: String,
    role: Role,
    times: Vec<Time>,
    /// What went wrong, and on which input.
    failure: Option<(String, Failure)>,
}

impl Entry {
    /// Whether this is a rival that does not do this work at all.
    fn has_declined(&self) -> bool {
        let declined = matches!(self.failure, Some((_, Failure::Declined(_))));
        declined && self.role == Role::Rival && self.times.is_empty()
    }

    fn mean(&self, of: impl Fn(&Time) -> f64) -> f64 {
        self.times.iter().map(of).sum::<f64>() / self.times.len() as f64
    }
}

/// The outcomes of one comparison.
#[derive(Default)]
pub struct Table {
    pub name: String,
    pub about: String,
    entries: Vec<Entry>,
    notes: Vec<String>,
}

/// A contender's place in a table: its figures, or why it has none.
pub struct Row<'a> {
    pub name: String,
    pub figures: Result<Figures<'a>, String>,
}

/// The geometric mean of a contender's times, and how it is printed.
pub struct Figures<'a> {
    pub times: &'a [Time],
    pub seconds: f64,
    /// In the unit of the fastest in its table.
    pub time: String,
    /// Empty if leastway was filtered out.
    pub ratio: String,
    pub spread: String,
}

impl Table {
    pub fn new(name: &str, about: &str) -> Self {
        Self { name: name.into(), about: about.into(), ..Self::default() }
    }

    /// Records the samples of the contenders that took turns on `input`.
    pub fn record(&mut self, input: &str, load: f64, timed: Vec<(String, Role, Vec<Sample>)>) {
        let seconds = |samples: &[Sample]| -> Vec<_> {
            samples.iter().map(|sample| sample.seconds(load)).collect()
        };
        let ours = timed.iter().find(|(name, role, _)| name == LEASTWAY && *role == Role::Own);
        let ours = ours.map(|(.., samples)| seconds(samples));
        for (name, role, samples) in &timed {
            let own = seconds(samples);
            let middle = Middle::of(own.iter().copied());
            let mut time = Time {
                input: input.into(),
                seconds: middle.mean,
                spread: middle.range / 2.0 / middle.mean,
                runs: samples.iter().map(|sample| sample.runs).sum(),
                samples: samples.len(),
                load,
                ratios: None,
            };
            // The two commits are neighbours in every round, so a drift in the machine's speed
            // cancels in their ratio. The other commit's time is taken from that.
            if let Some(ours) = ours.as_ref().filter(|_| *role == Role::Commit) {
                let ratios = Middle::of(own.iter().zip(ours).map(|(own, ours)| (own / ours).ln()));
                time.seconds = Middle::of(ours.iter().copied()).mean * ratios.mean.exp();
                time.ratios = Some(ratios);
            }
            self.entry(name, *role).times.push(time);
        }
    }

    pub fn fail(&mut self, name: &str, role: Role, input: &str, failure: Failure) {
        self.entry(name, role).failure = Some((input.into(), failure));
    }

    /// Adds a sentence to go under the table, once.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn entry(&mut self, name: &str, role: Role) -> &mut Entry {
        let entries = &mut self.entries;
        match entries.iter().position(|entry| entry.name == name && entry.role == role) {
            Some(index) => &mut entries[index],
            None => {
                entries.push_mut(Entry { name: name.into(), role, times: vec![], failure: None })
            }
        }
    }

    /// Whether a contender has failed here already. It has no mean, whatever its other inputs give.
    pub fn is_out(&self, name: &str, role: Role) -> bool {
        self.failed().any(|entry| entry.name == name && entry.role == role)
    }

    /// Whether a contender in this binary failed.
    pub fn is_broken(&self) -> bool {
        self.failed().any(|entry| entry.role == Role::Own)
    }

    pub fn was_run(&self) -> bool {
        !self.entries.is_empty()
    }

    fn failed(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.failure.is_some())
    }

    /// The entry's name, made to differ from that of any contender with a better right to it.
    fn name_of(&self, entry: &Entry) -> String {
        let is_shared = self.entries.iter().filter(|other| other.name == entry.name).count() > 1;
        match entry.role {
            Role::Commit if is_shared => format!("{} (commit)", entry.name),
            Role::Rival if is_shared => format!("{} (rival)", entry.name),
            _ => entry.name.clone(),
        }
    }

    /// The fastest first, all in the unit that suits it, and then those that failed.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let timed = self.entries.iter().filter(|entry| entry.failure.is_none());
        let mut timed: Vec<_> =
            timed.map(|entry| (entry, entry.mean(|time| time.seconds.ln()).exp())).collect();
        timed.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (scale, unit) = unit(timed.first().map_or(1.0, |fastest| fastest.1));
        let ours =
            timed.iter().find(|(entry, _)| entry.name == LEASTWAY && entry.role == Role::Own);
        let timed = timed.iter().map(|&(entry, seconds)| Row {
            name: self.name_of(entry),
            figures: Ok(Figures {
                times: &entry.times,
                seconds,
                time: format!("{} {unit}", rounded(seconds / scale)),
                ratio: ours.map(|ours| rounded(seconds / ours.1) + "×").unwrap_or_default(),
                spread: format!("±{:.0}%", entry.mean(|time| time.spread) * 100.0),
            }),
        });
        let failed = self.failed().filter(|entry| !entry.has_declined()).flat_map(|entry| {
            let why = entry.failure.as_ref().map(|(input, failure)| failure.describe(input));
            why.map(|why| Row { name: self.name_of(entry), figures: Err(why) })
        });
        timed.chain(failed).collect()
    }

    /// The sentences that go under the table.
    pub fn notes(&self) -> Vec<String> {
        let mut notes: Vec<_> = self.verdict().into_iter().chain(self.notes.clone()).collect();
        let times = self.entries.iter().flat_map(|entry| &entry.times);
        let load = times.map(|time| time.load).fold(1.0, f64::max);
        if load >= BUSY {
            notes.push(format!("The machine was busy, which made times up to {load:.1}× as long."));
        }
        notes
    }

    /// Whether the other commit differs from leastway by more than the noise.
    pub fn verdict(&self) -> Option<String> {
        let entry = self.entries.iter().find(|entry| entry.role == Role::Commit)?;
        let (name, ratios) = (&entry.name, entry.times.iter().map(|time| time.ratios));
        if let Some((input, failure)) = &entry.failure {
            return Some(format!("{name} was not compared: {}", failure.describe(input)));
        }
        let ratios: Vec<_> = ratios.collect::<Option<_>>()?;
        let count = ratios.len() as f64;
        let mean = ratios.iter().map(|ratio| ratio.mean).sum::<f64>() / count;
        let error = ratios.iter().map(|ratio| ratio.error.powi(2)).sum::<f64>().sqrt() / count;
        let noise = LEAST_NOISE.max(ERRORS * error);
        let (ratio, percent) = (rounded(mean.exp()), noise.exp_m1() * 100.0);
        let side = if mean > 0.0 { "slower" } else { "faster" };
        Some(match mean.abs() > noise {
            true => format!("{name} is {side}: {ratio}× is beyond the noise of ±{percent:.0}%."),
            false if error.is_infinite() => format!("{name} had too few rounds to be judged."),
            false => {
                format!("{name} is no different: {ratio}× is within the noise of ±{percent:.0}%.")
            }
        })
    }
}

/// A sentence for each rival that is in no table, since it declined all that it was asked.
pub fn absentees(tables: &[Table]) -> Vec<String> {
    let rivals =
        || tables.iter().flat_map(|table| &table.entries).filter(|e| e.role == Role::Rival);
    let mut sentences = Vec::new();
    for entry in rivals() {
        if let Some((_, failure)) = &entry.failure
            && rivals().all(|other| other.name != entry.name || other.has_declined())
        {
            let why = failure.describe("").replacen(':', " everything, with exit status 2, and", 1);
            sentences.push((&entry.name, format!("{} {why}", entry.name)));
        }
    }
    sentences.sort_by_key(|sentence| sentence.0);
    sentences.dedup_by_key(|sentence| sentence.0);
    sentences.into_iter().map(|sentence| sentence.1).collect()
}

/// The size and name of the largest unit that `seconds` has one of.
pub fn unit(seconds: f64) -> (f64, &'static str) {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((1e-9, "ns"))
}

/// A number to at least three significant digits.
pub fn rounded(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}
