//! A route that is too long to spell out, as stretches that repeat.

use super::{Direction, Route};

/// Some steps, taken a number of times in a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leg {
    /// The steps of one time.
    pub route: Route,
    /// How many times they are taken.
    pub repeat: u64,
}

/// A route of any length, as one [`Leg`] after another.
///
/// ```
/// use leastway::chiton::{Cell, Legs};
///
/// let (routes, _) = Legs::parse_all("R2 (D2 R1)x3", Cell::new(0, 0))?;
/// assert_eq!(routes[0].legs()[1].repeat, 3);
/// assert_eq!(routes[0].step_count(), 11);
/// assert_eq!(routes[0].steps().map(|step| step.letter()).collect::<String>(), "RRDDRDDRDDR");
/// # Ok::<(), leastway::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legs {
    legs: Vec<Leg>,
}

impl Legs {
    /// The legs, first to last. Each has a step, and is taken at least once.
    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }

    /// The number of steps, repeats included.
    pub fn step_count(&self) -> u128 {
        self.legs.iter().map(|leg| leg.route.steps.len() as u128 * u128::from(leg.repeat)).sum()
    }

    /// Every step, repeats included. These collect into a [`Route`], if they are few enough.
    pub fn steps(&self) -> impl Iterator<Item = Direction> + '_ {
        self.legs.iter().flat_map(|leg| (0..leg.repeat).flat_map(|_| leg.route.steps())).copied()
    }
}

/// Leaves out the legs that go nowhere, and joins neighbours that are each taken once.
impl FromIterator<Leg> for Legs {
    fn from_iter<I: IntoIterator<Item = Leg>>(given: I) -> Self {
        let mut legs = Vec::<Leg>::new();
        for leg in given.into_iter().filter(|leg| leg.repeat > 0 && !leg.route.steps.is_empty()) {
            match legs.last_mut() {
                Some(last) if last.repeat == 1 && leg.repeat == 1 => {
                    last.route.steps.extend(leg.route.steps);
                }
                _ => legs.push(leg),
            }
        }
        Self { legs }
    }
}

impl From<Route> for Legs {
    fn from(route: Route) -> Self {
        Self::from_iter([Leg { route, repeat: 1 }])
    }
}
