//! Parsers for the values of options.

use std::fmt;
use std::num::NonZero;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Accepts the name of any of `all`, and lists the names in help and completions.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).map(move |word| {
        *all.iter().find(|&&value| name(value) == word).expect("only these names get here")
    })
}

/// How often a grid repeats each way: `N` or `ROWSxCOLS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiles {
    pub down: u64,
    pub across: u64,
}

impl Tiles {
    pub const fn square(side: u64) -> Self {
        Self { down: side, across: side }
    }
}

impl FromStr for Tiles {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = |text: &str| text.trim().replace('_', "").parse().map(NonZero::<u64>::get);
        let (down, across) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (count(down), count(across)) {
            (Ok(down), Ok(across)) => Ok(Self { down, across }),
            _ => Err("expected N or ROWSxCOLS, such as 5 or 3x20, each from 1 and within 64 bits"),
        }
    }
}

impl fmt::Display for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.down, self.across)
    }
}
