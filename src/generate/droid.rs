//! Seeded droid programs.
