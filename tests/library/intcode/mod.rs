//! Intcode through the public API.

mod machine;
mod tiers;
