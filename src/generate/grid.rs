//! Seeded grids.
