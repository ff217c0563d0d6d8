//! A route whose legs repeat, as text and as JSON.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use leastway::Route;
use leastway::chiton::{Cell, Leg, Legs};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{heading, runs, wrapped};

/// The most steps of legs that are spelled out, at a byte each, to draw or judge them.
pub const MAX_SPELLED_STEPS: u128 = 100_000_000;

/// Every step, as one route.
pub fn spelled(legs: &Legs) -> Cow<'_, Route> {
    match legs.legs() {
        [Leg { route, repeat: 1 }] => Cow::Borrowed(route),
        _ => Cow::Owned(legs.steps().collect()),
    }
}

/// Runs of steps, with each leg from a new line, such as `(D2 R6 D1)x500`.
pub fn text(legs: &Legs, start: Cell) -> String {
    let lines = legs.legs().iter().map(|leg| {
        let mut runs = runs(leg.route.steps()).enumerate().peekable();
        wrapped(std::iter::from_fn(|| {
            let (index, mut run) = runs.next()?;
            if leg.repeat > 1 && index == 0 {
                run.insert(0, '(');
            }
            if leg.repeat > 1 && runs.peek().is_none() {
                run += &format!(")x{}", leg.repeat);
            }
            Some(run)
        }))
    });
    heading(legs.step_count(), start) + &lines.collect::<String>()
}

/// The member `legs` of a result.
pub fn to_json(legs: &Legs) -> Value {
    let leg = |leg: &Leg| json!({"route": leg.route.to_string(), "repeat": leg.repeat});
    legs.legs().iter().map(leg).collect()
}

/// A report, a result or a leg.
#[derive(Default, Deserialize)]
struct Node {
    results: Option<Vec<Node>>,
    legs: Option<Vec<Node>>,
    route: Option<String>,
    repeat: Option<u64>,
}

/// The routes in what `--path --json` prints, in one of its results, or in a list of legs. Gives
/// `None` for any other kind of text.
pub fn from_json(bytes: &[u8]) -> Option<Result<Vec<Legs>>> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let text = text.trim_start();
    let names = ["\"results\"", "\"legs\"", "\"route\""];
    let is_ours = text.starts_with(['{', '[']) && names.iter().any(|name| text.contains(name));
    is_ours.then(|| {
        let node = match text.starts_with('[') {
            true => Node { legs: Some(serde_json::from_str(text)?), ..Node::default() },
            false => serde_json::from_str(text)?,
        };
        let results = node.results.as_deref().unwrap_or(std::slice::from_ref(&node));
        ensure!(!results.is_empty(), "found no route");
        results.iter().map(Node::to_legs).collect()
    })
}

impl Node {
    fn to_legs(&self) -> Result<Legs> {
        let legs = self.legs.as_deref().unwrap_or(std::slice::from_ref(self));
        let leg = |(leg, number): (&Self, usize)| {
            let letters = leg.route.as_ref().context("found no route, which --path asks for")?;
            // Counts would let a short text ask for any amount of memory.
            let stray = letters.chars().find(|letter| !"UDLR".contains(*letter));
            ensure!(
                stray.is_none(),
                "leg {number}: expected U, D, L or R, found {:?}",
                stray.unwrap_or_default()
            );
            Ok(Leg { route: letters.parse()?, repeat: leg.repeat.unwrap_or(1) })
        };
        legs.iter().zip(1..).map(leg).collect()
    }
}
